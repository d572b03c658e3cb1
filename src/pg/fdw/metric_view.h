#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "base/version.h"
#include "metric/definition.h"
#include "metric/query.h"
#include "pg/fdw/scan_plan.h"

namespace coa::pg {

struct ViewColumn {
  AttrNumber number = 0;
  std::string name;
  Oid type = InvalidOid;
  bool isMetric = false;
  std::string expression;  // As query_metrics takes it, less its grain and alias.
  std::string grain;
  metric::Nature nature = metric::Nature::Other;
};

// A dimension, perhaps at another grain; or else an expression over dimensions.
struct ViewKey {
  AttrNumber column = 0;
  std::string grain;
  Node* expression = nullptr;

  bool operator==(const ViewKey& other) const {
    return column == other.column && grain == other.grain && equal(expression, other.expression);
  }
};

struct ViewQuery {
  std::vector<ViewKey> keys;
  std::vector<Node*> conditions;
  std::vector<AttrNumber> metrics;
  bool withEveryMetric = false;  // Adds the others that the caller may read, for the rows that they bring.
};

// A metric view's foreign table, read against the current version of its namespace for the caller.
class MetricView {
 public:
  explicit MetricView(Oid table);

  const std::vector<ViewColumn>& columns() const { return columns_; }
  const ViewColumn& column(AttrNumber number) const { return columns_.at(number - 1); }
  std::vector<AttrNumber> dimensions() const;

  // The grain whose groups are those of the column cut to the server's own `period`. Empty when there is none.
  std::string grainFor(AttrNumber time, const std::string& period) const;
  // Raises unless the aggregate of `value` can stand for a metric. coa.measure has no built-in name.
  void checkAggregate(std::string_view builtInName, Node* value, AttrNumber metric) const;

  // A SELECT of the keys and then the metrics.
  std::string compile(const ViewQuery& request);
  std::string rollupsUsed() const;

 private:
  metric::Query metricQuery(const ViewQuery& request) const;
  std::string dimensionText(AttrNumber number, const std::string& grain = "") const;
  std::string checkedSqlText(Node* expression, metric::Query& query) const;
  std::string conditionText(Node* condition, metric::Query& query) const;
  void addReadableMetrics(ViewQuery& request) const;
  void checkTypes(const ViewQuery& request, const std::string& sql) const;

  std::vector<ViewColumn> columns_;
  metric::Query settings_;
  std::shared_ptr<const base::Version> version_;
  bool hasRollups_ = false;
  std::set<std::string> rollups_;
};

}  // namespace coa::pg
