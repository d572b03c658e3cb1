#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "metric/model.h"
#include "sqltext/expression.h"

namespace coa::metric {

using Qualifiers = std::span<const std::string>;

struct Reached {
  Path path;
  const ModelTable* table = nullptr;
  std::string column;
};

// What the names of one definition, or of a query, stand for.
class Scope {
 public:
  // Where a name fits several tables, the pinned ones are preferred.
  explicit Scope(const Model& model, const std::vector<schema::TableName>& pinned = {});

  // "[link.]*table.column" or a bare column, as seen from the rows of a table.
  Reached column(const ModelTable& from, const sqltext::Node& name) const;
  // The table that links and tables lead to, one after the other.
  Reached table(const ModelTable& from, Qualifiers qualifiers) const;

  // The tables from which a column's name, or a path, may start. Having none is an error with the nearest names.
  Tables homesOf(const sqltext::Node& name) const;
  Tables homesOf(Qualifiers qualifiers) const;
  // The tables whose rows a call such as count(t) or count(t.*) may count. Empty for any other call.
  Tables counted(const sqltext::Node& call) const;

  // The shortest qualifiers, each followed by a dot, that stand for exactly this path.
  std::string spell(const ModelTable& from, const Path& path) const;

  const Tables& pinned() const { return pinned_; }
  const Model& model() const { return model_; }

 private:
  Tables preferPinned(Tables tables) const;
  Tables takeTable(Qualifiers& qualifiers) const;
  std::vector<Path> pathsTo(const ModelTable& from, const Tables& tables) const;
  std::vector<Path> pathsAlong(const ModelTable& from, const std::vector<Step>& steps) const;
  std::vector<Path> follow(const ModelTable& from, Qualifiers qualifiers, Qualifiers& rest) const;
  Reached choose(const ModelTable& from, const std::vector<Path>& paths, const std::string& wanted,
                 const std::string& ending) const;
  Reached walk(const ModelTable& from, Qualifiers qualifiers, const std::string& column) const;
  base::Error unknownTable(Qualifiers qualifiers, const ModelTable* from) const;
  static base::Error unknownColumn(const sqltext::Node& name, const Tables& tables);

  const Model& model_;
  Tables pinned_;
};

}  // namespace coa::metric
