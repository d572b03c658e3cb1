// From a target's IRI back to its row.

#include <nlohmann/json.hpp>

#include "base/cancellation.h"
#include "mapping/rules.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/catalog/version.h"

namespace coa::pg {
namespace {

// Null unless the rule can give that subject.
nlohmann::json rowGiving(const mapping::Rule& rule, const std::string& iri) {
  const mapping::Template* pattern = rule.subject.parsed.get();
  if (pattern == nullptr || rule.subject.map.kind != rdf::TermKind::Iri || !mapping::isInvertible(pattern->fragments)) {
    return {};
  }
  const std::optional<std::vector<std::string>> values = mapping::invert(pattern->fragments, iri);
  if (!values) {
    return {};
  }
  nlohmann::json row;
  for (std::size_t i = 0; i < values->size(); ++i) {
    row["key"][pattern->columns.at(i)] = values->at(i);
  }
  if (const mapping::RuleTable& table = rule.tables.at(rule.subject.table); !table.query) {
    row["schema"] = table.name.schema;
    row["table"] = table.name.name;
  }
  return row;
}

nlohmann::json rowAmong(const mapping::Rules& rules, const std::string& iri) {
  nlohmann::json row;
  for (auto rule = rules.begin(); rule != rules.end() && row.is_null(); ++rule) {
    base::checkpoint();
    row = rowGiving(**rule, iri);
  }
  return row;
}

}  // namespace

// (namespace, class, targets) gives {iri, schema, table, key} for each, with what is known of that. Keys are text.
COA_FUNCTION(coa_rows_of_targets) {
  mapping::RuleIndex rules(openVersion(optionalText(fcinfo, 0), AccessLevel::Reader));
  const std::string type(textOf(PG_GETARG_DATUM(1)));
  nlohmann::json rows = nlohmann::json::array();
  for (const std::string& iri : textArray(fcinfo, 2)) {
    nlohmann::json row = rowAmong(rules.ofClass(type), iri);
    if (row.is_null()) {
      row = rowAmong(rules.all(), iri);  // The class may have its members from an ontology.
    }
    row["iri"] = iri;
    rows.push_back(std::move(row));
  }
  return jsonbDatum(rows.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

}  // namespace coa::pg
