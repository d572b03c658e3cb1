#include "metric/binder.h"

#include <algorithm>

#include "base/limits.h"
#include "metric/allowlist.h"
#include "metric/grain.h"
#include "metric/translator.h"
#include "schema/quoting.h"

namespace coa::metric {
namespace {

namespace rel = relational;
using rel::ExprPtr;
using rel::Exprs;
using sqltext::Node;
using sqltext::NodeKind;

Nature natureOfAggregate(const Node& call, const rel::Expr& aggregate) {
  if (call.text == "count") {
    return aggregate.arguments.empty() ? Nature::RowCount : Nature::Count;
  }
  if (call.text == "sum") {
    return aggregate.arguments.at(0)->type.isInteger() ? Nature::WholeSum : Nature::Sum;
  }
  if (call.text == "min" || call.text == "max") {
    return call.text == "min" ? Nature::Minimum : Nature::Maximum;
  }
  return call.text == "avg" ? Nature::Average : Nature::Other;
}

bool isNotNullColumn(const rel::Scan& scan, const ExprPtr& value) {
  return value->kind == rel::ExprKind::Column && scan.table->columns.at(value->id - scan.firstColumn).notNull;
}

}  // namespace

// Outside aggregates, where a name is another metric.
class Binder::Formula final : public Translator {
 public:
  explicit Formula(Binder& binder) : Translator(binder.now_), binder_(binder) {}

 protected:
  ExprPtr name(const Node& node) override { return binder_.reference(node); }
  ExprPtr aggregate(const Node& node) override { return binder_.measure(node); }

 private:
  Binder& binder_;
};

// Inside an aggregate or a filter, where a name is a column of one table.
class Binder::Rows final : public Translator {
 public:
  Rows(Binder& binder, const Frame& frame, const rel::Scan& scan)
      : Translator(binder.now_), binder_(binder), frame_(frame), scan_(scan) {}

  Measure measure(const Node& node) {
    if (node.kind == NodeKind::Filtered) {
      Measure result = measure(node.arguments[0]);
      rel::addCondition(result.conditions, condition(node.arguments[1]));
      return result;
    }
    if (node.kind == NodeKind::WithinGroup) {
      const Node& call = node.arguments[0];
      return {.aggregate = callOrderedAggregate(call.text, values(call.arguments), value(node.arguments[1]))};
    }
    if (!isAggregate(node.text)) {
      throw base::notSupported("aggregate " + node.text + " in a metric");
    }
    const bool wholeRows = !frame_.scope.counted(node).empty() || (node.star && node.text == "count");
    if (node.arguments.empty() && !wholeRows) {
      throw base::Error(sqlstate::kUndefinedFunction, "aggregate " + node.text + " needs an argument");
    }
    const Exprs arguments = wholeRows ? Exprs() : values(node.arguments);
    const ExprPtr call = callAggregate(node.text, arguments, node.distinct);
    const bool everyRow = node.text == "count" && !node.distinct && !wholeRows &&
                          (isNotNullColumn(scan_, arguments[0]) || arguments[0]->kind == rel::ExprKind::Literal);
    return {.aggregate = call, .nature = everyRow ? Nature::RowCount : natureOfAggregate(node, *call)};
  }

  void checkTimeColumn(const Node& node) {
    if (node.kind != NodeKind::Name) {
      throw base::Error(sqlstate::kInvalidParameterValue, "time column must be the name of a column");
    }
    const rel::Type& type = scan_.table->columns[positionOf(node)].type;
    if (type.kind != rel::TypeKind::Date && type.kind != rel::TypeKind::Timestamp &&
        type.kind != rel::TypeKind::TimestampTz) {
      throw base::Error(sqlstate::kDatatypeMismatch,
                        "time column " + sqltext::spell(node) + " is of type " + type.sqlName())
          .withHint("It must be a date or a timestamp.");
    }
  }

 protected:
  ExprPtr name(const Node& node) override {
    const int position = positionOf(node);
    if (!scan_.table->columns[position].readable && !binder_.denial_) {
      binder_.denial_ = base::Error(sqlstate::kInsufficientPrivilege, "permission denied for column " + fullName(node));
    }
    return scan_.columnAt(position);
  }

  ExprPtr aggregate(const Node& /*node*/) override {
    throw base::Error(sqlstate::kGroupingError, "an aggregate cannot stand in a filter or inside another aggregate");
  }

 private:
  std::string fullName(const Node& column) const {
    return schema::quoteTable(scan_.table->name) + "." + schema::quoteIdentifier(column.name.back());
  }

  int positionOf(const Node& column) const {
    if (!frame_.scope.owners(column).contains(scan_.table->name)) {
      throw joinNotSupported(frame_.metric->definition.name);
    }
    const std::optional<int> position = scan_.table->find(column.name.back());
    if (!position) {
      throw base::Error(sqlstate::kUndefinedColumn, "column " + fullName(column) + " no longer exists");
    }
    return *position;
  }

  Binder& binder_;
  const Frame& frame_;
  const rel::Scan& scan_;
};

BoundMetric Binder::bind(const std::string& name) { return expand(metricNamed(name)); }

const Metric& Binder::metricNamed(const std::string& name) {
  if (const Metric* metric = library_.find(name)) {
    return *metric;
  }
  std::vector<std::string> known = library_.version().names(base::item_kind::kMetric);
  std::ranges::transform(known, known.begin(), schema::quoteIdentifier);
  throw base::Error(sqlstate::kUndefinedObject, "metric \"" + name + "\" does not exist")
      .withDetail("Outside an aggregate such as sum(...), a name stands for a metric.")
      .withHint(suggestion(name, known, "The namespace has no metrics yet."));
}

BoundMetric Binder::expand(const Metric& metric) {
  const std::string& name = metric.definition.name;
  if (const auto first = std::ranges::find(frames_, &metric, &Frame::metric); first != frames_.end()) {
    std::string cycle;
    std::for_each(first, frames_.end(), [&](const Frame& frame) { cycle += frame.bound.name + " -> "; });
    throw base::Error(sqlstate::kInvalidObjectDefinition, "metric \"" + name + "\" depends on itself")
        .withDetail("The cycle is " + cycle + name + ".");
  }
  if (std::ssize(frames_) >= limits::kMetricNesting || ++uses_ > limits::kMetricUses) {
    throw base::Error(sqlstate::kStatementTooComplex, "formulas over metrics are too complex")
        .withDetail("They may be nested " + std::to_string(limits::kMetricNesting) + " deep, and use metrics " +
                    std::to_string(limits::kMetricUses) + " times once written out.");
  }
  const Scope scope(library_.tables(), metric.definition.tables);
  frames_.push_back({&metric, scope, onlyTableOf(metric, scope), {.name = name}});
  ExprPtr formula = Formula(*this).value(metric.expression);
  BoundMetric bound = std::move(frames_.back().bound);
  frames_.pop_back();
  if (bound.tables.empty()) {
    throw base::Error(sqlstate::kGroupingError, "metric \"" + name + "\" aggregates nothing")
        .withHint("Give an aggregate such as sum(table.column), or a formula over other metrics.");
  }
  bound.formula = std::move(formula);
  return bound;
}

ExprPtr Binder::reference(const Node& name) {
  if (name.name.size() > 1 || name.star) {
    throw base::Error(sqlstate::kGroupingError, "column " + sqltext::spell(name) + " must be inside an aggregate")
        .withHint("A metric is one number for many rows, such as sum(" + sqltext::spell(name) + ").");
  }
  const BoundMetric inner = expand(metricNamed(name.name[0]));
  BoundMetric& outer = frames_.back().bound;
  outer.tables.insert(inner.tables.begin(), inner.tables.end());
  if (std::ranges::find(outer.metrics, inner.name) == outer.metrics.end()) {
    outer.metrics.push_back(inner.name);
  }
  return inner.formula;
}

ExprPtr Binder::measure(const Node& call) {
  Frame& own = frames_.back();
  const schema::TableName table = own.onlyTable ? *own.onlyTable : tableOfAggregate(call, *own.metric, own.scope);
  own.bound.tables.insert(table);
  Fact& fact = factOf(table);
  Measure wanted = Rows(*this, own, fact.scan).measure(call);
  for (const Frame& frame : frames_) {
    Rows rows(*this, frame, fact.scan);
    if (frame.metric->filter) {
      rel::addCondition(wanted.conditions, rows.condition(*frame.metric->filter));
    }
    if (frame.metric->timeColumn) {
      rows.checkTimeColumn(*frame.metric->timeColumn);
    }
  }
  if (wanted.nature == Nature::RowCount && !wanted.conditions.empty()) {
    wanted.nature = Nature::Count;
  }
  auto found = std::ranges::find_if(fact.measures, [&](const Measure& known) {
    return rel::same(known.aggregate, wanted.aggregate) &&
           std::ranges::equal(known.conditions, wanted.conditions, rel::same);
  });
  if (found == fact.measures.end()) {
    wanted.id = ids_.next();
    wanted.name = own.bound.name;
    found = fact.measures.insert(found, std::move(wanted));
  }
  return rel::column(found->id, found->aggregate->type);
}

Fact& Binder::factOf(const schema::TableName& table) {
  const auto found = std::ranges::find_if(facts_, [&](const Fact& fact) { return fact.scan.table->name == table; });
  if (found != facts_.end()) {
    return *found;
  }
  schema::TablePtr live = catalog_.table(table);
  if (!live) {
    throw base::Error(sqlstate::kUndefinedTable, "table " + schema::quoteTable(table) + " no longer exists");
  }
  if (!live->readable && !denial_) {
    denial_ = base::Error(sqlstate::kInsufficientPrivilege, "permission denied for table " + schema::quoteTable(table));
  }
  return facts_.emplace_back(Fact{ids_.scan(std::move(live)), {}});
}

}  // namespace coa::metric
