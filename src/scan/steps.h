#pragma once

#include <string>
#include <string_view>

#include "scan/survey.h"

// A scan, and its steps. docs/discovery.md states what each infers.
namespace coa::scan {

// Samples each table once, and keeps only what later steps need of it.
void runSurvey(Survey& survey, RowSource& source);

// From what coa_internal.survey_input() returns to five JSON lists: of tables, columns, keys, joins and suggestions.
std::vector<std::string> surveyFromJson(std::string_view input, std::size_t sampleRows, RowSource& source,
                                        Progress report);

// What the rows say of a join between the input's tables, as {values, found, confidence, evidence}.
struct JoinEnds {
  std::int64_t fromTable = 0;
  std::vector<std::string> fromColumns;
  std::int64_t toTable = 0;
  std::vector<std::string> toColumns;
};
std::optional<std::string> weighJoinFromJson(std::string_view input, const JoinEnds& ends, RowSource& source);

// While a table's sample is at hand.
void inferKeys(Table& table, const Sample& sample);
void suggestRules(Table& table, const Sample& sample);

// Once all tables are profiled, in this order.
void inferJoins(Survey& survey, RowSource& source);
void suggestRulesAcrossJoins(Table& table, const Survey& survey, RowSource& source);
void suggestMeanings(Survey& survey);
void suggestFiltersAndClasses(Table& table);
void suggestMetrics(Survey& survey);

// Whether no two rows of the sample agree in all these columns, and none has a null there.
bool isUniqueTogether(const Sample& sample, const ColumnIndexes& columns);

// The codes that a comment explains, as in "O = open, R = recalled".
Meanings meaningsInComment(std::string_view comment, const std::vector<std::string>& knownCodes);

}  // namespace coa::scan
