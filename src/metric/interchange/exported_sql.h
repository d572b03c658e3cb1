#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "metric/interchange/sql_text.h"
#include "metric/library.h"
#include "metric/scope.h"

namespace coa::metric::interchange {

// coa's expressions as an OSI document needs them, where tables go by the names of their datasets.
class ExportedSql {
 public:
  explicit ExportedSql(Library& library);

  const std::string& datasetOf(const ModelTable& table) const { return datasets_.at(&table); }

  // Part of a definition in coa's own language, to be imported again.
  std::string exact(const std::string& sql, const std::vector<schema::TableName>& pinned) const;
  // One standard aggregate expression, with the metric's filter and the metrics that it names written out. What SQL
  // cannot say, such as a rolling window, stays in coa's language, so that other tools refuse it rather than misread
  // it.
  std::string standard(const Definition& definition) const;
  // The same for a computed dimension, whose own table's columns are bare.
  std::string standard(const ComputedDimension& dimension) const;

 private:
  std::string writtenOut(const Definition& definition, const std::string& formula,
                         const std::optional<std::string>& filter, std::vector<std::string> conditions) const;
  std::optional<std::string> column(const Reference& name, const Scope& scope, const Tables& homes) const;
  std::optional<std::string> rows(const Reference& name, const Scope& scope, const Tables& homes) const;
  std::optional<std::string> withDataset(const Reference& name, const std::vector<schema::TableName>& pinned) const;

  Library& library_;
  const Model& model_;
  std::map<const ModelTable*, std::string> datasets_;
};

}  // namespace coa::metric::interchange
