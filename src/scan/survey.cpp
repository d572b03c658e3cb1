#include <nlohmann/json.hpp>

#include "base/cancellation.h"
#include "scan/legacy_names.h"
#include "scan/limits.h"
#include "scan/profile.h"
#include "scan/roles.h"
#include "scan/sampling.h"
#include "scan/steps.h"

namespace coa::scan {
namespace {

void suggestLabel(Table& table, const std::string& column, const Name& reading) {
  if (!reading.label.empty()) {
    table.suggestions.push_back({.kind = "label",
                                 .column = column,
                                 .value = nlohmann::json(reading.label).dump(),
                                 .confidence = 0.85,
                                 .evidence = "the name, split and spelled out"});
  }
}

void studyTable(Table& table, Sampler& sampler) {
  Sample sample = sampler.take(table);
  for (std::size_t i = 0; table.sampled && i < table.columns.size(); ++i) {
    if (table.columns[i].readable) {
      table.columns[i].profile = profileOf(table.columns[i].family, sample[i]);
    }
  }
  classifyColumns(table);
  inferKeys(table, sample);
  suggestRules(table, sample);
  if (table.whole && table.rows <= limits::kLookupRows && table.columns.size() <= limits::kLookupColumns) {
    for (std::size_t i = 0; i < sample.size(); ++i) {
      const Column& column = table.columns[i];
      const bool isKeyPart =
          std::ranges::any_of(table.keys, [i](const Key& key) { return std::ranges::count(key.columns, i) > 0; });
      const bool wanted = !column.personal && (isKeyPart || column.family == Family::Text);
      table.lookupCells.push_back(wanted ? std::move(sample[i]) : std::vector<Cell>());
    }
  }
}

}  // namespace

void runSurvey(Survey& survey, RowSource& source) {
  readNames(survey);
  Sampler sampler(survey.sampleRows, source);
  for (std::size_t i = 0; i < survey.tables.size(); ++i) {
    base::checkpoint();
    survey.report("profiling", i, survey.tables.size());
    studyTable(survey.tables[i], sampler);
  }
  survey.report("profiling", survey.tables.size(), survey.tables.size());
  inferJoins(survey, source);
  for (Table& table : survey.tables) {
    base::checkpoint();
    classifyColumns(table);  // Again, now that keys and joins are known.
    suggestRulesAcrossJoins(table, survey, source);
    suggestLabel(table, "", table.reading);
    for (const Column& column : table.columns) {
      suggestLabel(table, column.name, column.reading);
    }
  }
  suggestMeanings(survey);
  for (Table& table : survey.tables) {
    base::checkpoint();
    suggestFiltersAndClasses(table);
  }
  suggestMetrics(survey);
}

}  // namespace coa::scan
