#pragma once

#include <string>

#include "reader/language/language.h"
#include "reader/meaning/frame.h"

namespace coa::reader {

// Says a query back in a language, with the catalog's words in that language where it has any.
class Wording {
 public:
  Wording(const Model& model, const Language& language) : model_(model), language_(language) {}

  std::string ofQuery(const Query& query) const;
  // Short, for the heading of a column.
  std::string labelOf(const Term& term) const;

 private:
  std::string plainLabelOf(const Term& term) const;
  std::string inLanguage(const std::string& label, const std::vector<std::string>& synonyms) const;
  std::string ofTable(int table) const;
  std::string ofPlace(int root, const Path& path, const Path& home) const;
  std::string ofTerm(int root, const Term& term, const Path& home) const;
  std::string withAggregates(const Term& term, std::string text) const;
  std::string ofTerms(int root, const std::vector<Term>& terms, const Path& home) const;
  std::string ofConstant(const Term& subject, const Constant& constant) const;
  std::string ofTest(int root, const Condition& test, const Path& home) const;
  std::string ofCondition(int root, const Condition& condition, const Path& home) const;
  std::string ofConditions(int root, const Conditions& conditions, const Path& home,
                           std::string_view separator = "and") const;

  const Model& model_;
  const Language& language_;
};

}  // namespace coa::reader
