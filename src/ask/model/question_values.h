#pragma once

#include <map>
#include <string>
#include <vector>

#include "ask/model/slice.h"

// The values that a question gives, against those that a model's query uses.
namespace coa::ask {

struct ValueUse {
  std::map<std::string, bool> given;  // The numbers, quoted words and names, and whether the query has each.
  std::vector<std::string> assumed;   // Text that the query looks for, and that neither the user nor a steward gave.
};

// `usersValues` count as given, whatever they look like.
ValueUse compareValues(const CheckedQuery& query, const std::vector<std::string>& usersValues, const Slice& slice,
                       const Inquiry& inquiry);

// The quoted strings of a query, which need not parse, that the question has too.
std::vector<std::string> valuesFromQuestion(std::string_view query, const Inquiry& inquiry);

// The query's constants, each with the words that the catalog has for it.
std::string constantsText(const CheckedQuery& query, const Outline& outline);

}  // namespace coa::ask
