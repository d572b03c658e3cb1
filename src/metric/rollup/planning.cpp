#include "metric/rollup/planning.h"

#include <algorithm>
#include <set>

#include "base/cancellation.h"
#include "metric/aggregates.h"
#include "metric/compiler.h"
#include "metric/rollup/periods.h"
#include "metric/rollup/shape.h"
#include "relational/keys.h"
#include "relational/printer.h"
#include "schema/quoting.h"
#include "sqltext/tokens.h"

namespace coa::metric::rollup {
namespace {

class TablePlanner {
 public:
  TablePlanner(const relational::Select& block, Context& context)
      : speller_(block),
        context_(context),
        stored_{.from = block.from, .leftJoins = block.leftJoins, .groupBy = relational::Exprs()} {
    relational::forEachExpr(block, [this](const relational::ExprPtr& expr) { findAggregates(expr); });
    std::ranges::copy_if(block.where, std::back_inserter(stored_.where),
                         [this](const relational::ExprPtr& condition) { return !onlySkipsUnwantedRows(condition); });
    shape_.inputs = speller_.inputs();
    shape_.conditions = speller_.spellAll(stored_.where);
    for (std::size_t i = 0; i < block.leftJoins.size(); ++i) {
      shape_.joins.insert(speller_.leftJoins()[i]);
      if (!relational::matchesAtMostOnce(block.leftJoins[i])) {
        shape_.repeatingJoins.insert(speller_.leftJoins()[i]);
      }
    }
    for (const relational::ExprPtr& key : *block.groupBy) {
      addKey(key);
    }
    addTotal({rowCount()});
    std::ranges::for_each(aggregates_, [this](const FilteredCall& aggregate) { addTotalsFor(aggregate); });
  }

  const Shape& shape() const { return shape_; }
  relational::RelationPtr rows() const { return relational::makeRelation(stored_); }

 private:
  void addKey(relational::ExprPtr key) {
    // A window's tick is stored as the same period would be for any other metric.
    const std::optional<Periodic> period = periodOf(key, context_.calendar);
    if (period && !context_.calendar.periodicOf(key)) {
      key = context_.calendar.atGrain(period->time, period->grain);
    } else if (key->kind == relational::ExprKind::Cast && key->type.kind == schema::TypeKind::Timestamp &&
               key->arguments[0]->type.kind == schema::TypeKind::Date) {
      key = relational::ExprPtr(key->arguments[0]);
    }
    std::string spelling = speller_.spell(key);
    if (std::ranges::count(shape_.keys, spelling, &Shape::Key::value) > 0) {
      return;
    }
    shape_.keys.push_back({std::move(spelling), std::string(period && period->isStart ? nameOf(period->grain) : "")});
    stored_.groupBy->push_back(key);
    context_.ids.expose(stored_, "key_" + std::to_string(shape_.keys.size()), key);
  }

  void addTotal(const FilteredCall& wanted) {
    Shape::Total total{speller_.spell(wanted.call), shape_.conditions};
    total.conditions.merge(speller_.spellAll(wanted.conditions));
    if (std::ranges::count(shape_.totals, total) == 0) {
      shape_.totals.push_back(std::move(total));
      context_.ids.expose(stored_, "total_" + std::to_string(shape_.totals.size()),
                          relational::filtered(wanted.call, relational::allOf(wanted.conditions)));
    }
  }

  void findAggregates(const relational::ExprPtr& expr) {
    base::checkpoint();
    if (relational::isAggregateCall(expr)) {
      aggregates_.push_back(splitFilter(expr));
    } else {
      std::ranges::for_each(expr->arguments, [this](const relational::ExprPtr& part) { findAggregates(part); });
    }
  }

  // The OR of the metrics' filters would be missing from a query for only one of them.
  bool onlySkipsUnwantedRows(const relational::ExprPtr& condition) const {
    return std::ranges::all_of(aggregates_, [&](const FilteredCall& aggregate) {
      return isImpliedChoice(condition, speller_.spellAll(aggregate.conditions), speller_);
    });
  }

  void addTotalsFor(const FilteredCall& wanted) {
    const relational::Exprs parts = partsOfAverage(wanted.call);
    for (const relational::ExprPtr& call : parts.empty() ? relational::Exprs{wanted.call} : parts) {
      addTotal({call, wanted.conditions});
    }
    addTotal({rowCount(), wanted.conditions});
  }

  Speller speller_;
  Context& context_;
  relational::Select stored_;
  std::vector<FilteredCall> aggregates_;
  Shape shape_;
};

// The server turns these into constants as it parses, where nothing could see them.
void refuseMovingLiterals(const relational::ExprPtr& expr) {
  base::checkpoint();
  const bool concernsTime = std::ranges::any_of(expr->arguments, isTime, &relational::Expr::type) || isTime(expr->type);
  for (const relational::ExprPtr& argument : expr->arguments) {
    const std::string text = concernsTime && relational::isConstant(argument) ? sqltext::folded(argument->text) : "";
    for (const char* word : {"now", "today", "tomorrow", "yesterday"}) {
      if (text.find(word) != std::string::npos) {
        throw base::Error(sqlstate::kFeatureNotSupported, "cannot make a rollup of what depends on '" + text + "'")
            .withDetail("Its value changes while the tables stay the same.");
      }
    }
    refuseMovingLiterals(argument);
  }
}

void addPlans(const relational::RelationPtr& relation, Context& context, std::set<const relational::Relation*>& seen,
              std::vector<TablePlan>& plans) {
  base::checkpoint();
  if (!seen.insert(relation.get()).second) {
    return;
  }
  if (const auto* block = relation->as<relational::Select>(); block != nullptr && isReadOfTable(*block)) {
    const TablePlanner planner(*block, context);
    const relational::RelationPtr rows = planner.rows();
    relational::forEachRelation(
        rows, [](const relational::RelationPtr& part) { relational::forEachExpr(*part, refuseMovingLiterals); });
    plans.push_back({toJson(planner.shape()), relational::printSql(rows)});
    return;
  }
  if (const auto* scan = relation->as<relational::Scan>()) {
    throw base::Error(sqlstate::kFeatureNotSupported, "cannot make a rollup of metrics that need the single rows of " +
                                                          schema::quoteTable(scan->table->name))
        .withDetail("A conversion does, and a window over what cannot be added up, such as a distinct count.");
  }
  relational::forEachInput(*relation,
                           [&](const relational::RelationPtr& input) { addPlans(input, context, seen, plans); });
}

}  // namespace

std::vector<TablePlan> planTables(Query query, Library& library, schema::Catalog& catalog) {
  query.useRollups = false;
  Context context(query, library, catalog);
  const Compiled compiled = compile(context);
  if (compiled.hasSelect) {
    throw base::Error(sqlstate::kFeatureNotSupported, "cannot make a rollup of a metric that is a whole SELECT");
  }
  std::set<const relational::Relation*> seen;
  std::vector<TablePlan> plans;
  addPlans(compiled.relation, context, seen, plans);
  return plans;
}

}  // namespace coa::metric::rollup
