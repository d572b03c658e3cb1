#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/error.h"
#include "metric/library.h"

namespace coa::metric {

using TableSet = std::set<schema::TableName>;

// The tables among which the names of one definition resolve.
class Scope {
 public:
  // No pinned tables means every published one.
  Scope(const PublishedTables& published, const std::vector<schema::TableName>& pinned);

  TableSet all() const;
  // The tables that a column name may belong to. Having none is an error with the nearest names.
  TableSet owners(const sqltext::Node& column) const;
  // The tables whose rows a call such as count(t) or count(t.*) may count. Empty for any other call.
  TableSet counted(const sqltext::Node& call) const;

 private:
  void checkComplete() const;
  TableSet named(const std::vector<std::string>& name, std::size_t parts) const;
  base::Error unknownTable(const std::vector<std::string>& name, std::size_t parts) const;
  base::Error unknownColumn(const sqltext::Node& column, const TableSet& tables) const;

  std::vector<const PublishedTables::value_type*> tables_;
  std::optional<schema::TableName> withdrawn_;
};

// "Did you mean a or b?", or the fallback when nothing is known.
std::string suggestion(const std::string& unknown, const std::vector<std::string>& known, const std::string& fallback);

}  // namespace coa::metric
