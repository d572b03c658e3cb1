#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "metric/library.h"
#include "metric/scope.h"
#include "relational/relation.h"

namespace coa::metric {

// One aggregate over the rows of one table. Formulas name its result as the column `id`.
struct Measure {
  relational::ColumnId id = 0;
  std::string name;  // Of the metric that it was first met in.
  relational::ExprPtr aggregate;
  relational::Exprs conditions;
  Nature nature = Nature::Other;
};

struct Fact {
  relational::Scan scan;
  std::vector<Measure> measures;
};

struct BoundMetric {
  std::string name;
  relational::ExprPtr formula;  // Over measures.
  TableSet tables;
  std::vector<std::string> metrics;  // Those that its own expression names.
};

// Resolves the names in metrics and writes out their formulas. Each table is one fact, however many metrics use it.
class Binder {
 public:
  Binder(Library& library, schema::Catalog& catalog, std::optional<std::string> now)
      : library_(library), catalog_(catalog), now_(std::move(now)) {}

  BoundMetric bind(const std::string& name);

  const std::vector<Fact>& facts() const { return facts_; }
  relational::ColumnIds& ids() { return ids_; }
  // Set when the caller may not read something that was bound.
  const std::optional<base::Error>& denial() const { return denial_; }

 private:
  class Formula;
  class Rows;

  // A metric that is being written out. Its filter and time column hold for every aggregate below it.
  struct Frame {
    const Metric* metric = nullptr;
    Scope scope;
    std::optional<schema::TableName> onlyTable;  // Set when all its names fit one table.
    BoundMetric bound;
  };

  BoundMetric expand(const Metric& metric);
  const Metric& metricNamed(const std::string& name);
  relational::ExprPtr reference(const sqltext::Node& name);
  relational::ExprPtr measure(const sqltext::Node& call);
  Fact& factOf(const schema::TableName& table);

  Library& library_;
  schema::Catalog& catalog_;
  std::optional<std::string> now_;
  relational::ColumnIds ids_;
  std::vector<Fact> facts_;
  std::vector<Frame> frames_;
  int uses_ = 0;
  std::optional<base::Error> denial_;
};

}  // namespace coa::metric
