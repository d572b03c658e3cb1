#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ask/inquiry.h"

namespace coa::ask {

// Looks for words among the values of text columns, as the caller and within one cap on time.
class StoredValues {
 public:
  explicit StoredValues(const Session& session) : session_(session) {}

  bool areText(const std::vector<ColumnName>& columns) const;
  // The words themselves if they are stored; else the codes that they mean, or the values that differ only in case.
  // Nothing, when the time ran out.
  std::optional<std::vector<std::string>> find(const std::string& words, const std::vector<ColumnName>& columns);
  std::vector<std::string> nearest(const std::string& words, const std::vector<ColumnName>& columns);

  void report(Inquiry& inquiry);

 private:
  std::vector<std::string> fromCatalog(const std::string& words, const std::vector<ColumnName>& columns) const;
  // The distinct values among the first rows that pass. In the test, {0} is the column and {1} the value.
  std::vector<std::string> select(const ColumnName& column, const std::string& test, const std::string& value,
                                  int rows);

  const Session& session_;
  reader::LookUps lookUps_;
};

// The words that the catalog has for a stored code.
std::vector<std::string> meaningsOf(const QueryConstant& code, const Outline& outline);

}  // namespace coa::ask
