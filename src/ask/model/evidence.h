#pragma once

#include <string>
#include <vector>

#include "ask/model/slice.h"

// How far a model's query can be believed, from what can be checked. The model's own opinion is never asked.
namespace coa::ask {

struct MissingValue {
  std::string text;
  std::string column;
  std::vector<std::string> nearest;
};

// What came up on the way to a query.
struct Findings {
  int repairs = 0;
  std::vector<std::string> usersValues;  // Words of the question that an earlier attempt had as constants.
  std::vector<MissingValue> missingValues;
};

// Sets the confidence and the rationale of an answer whose query has run, unless nothing was to run.
void weigh(const CheckedQuery& query, const Findings& findings, const Slice& slice, const Inquiry& inquiry,
           Answer& answer);

}  // namespace coa::ask
