#include <algorithm>
#include <map>

#include "relational/keys.h"
#include "relational/rewrites/rewrites.h"

namespace coa::relational {
namespace {

// Grouping first pays when the table is large and this many of its rows, at least, become one.
constexpr double kFewestRows = 10000;
constexpr double kLeastReduction = 20;

bool readsOnly(const ExprPtr& expr, const Scan& scan) {
  return std::ranges::all_of(columnsOf(expr), [&](ColumnId id) { return scan.provides(id); });
}

// Splits a block's aggregates into partial ones over one table, and final ones over those.
class AggregateSplitter {
 public:
  AggregateSplitter(const Scan& facts, Select& partial, ColumnIds& ids) : facts_(facts), partial_(partial), ids_(ids) {}

  ExprPtr split(const ExprPtr& expr) {
    if (!isAggregateCall(expr)) {
      return rewriteArguments(expr, [this](const ExprPtr& argument) { return split(argument); });
    }
    const bool isFiltered = expr->kind == ExprKind::Filtered;
    const ExprPtr& call = isFiltered ? expr->arguments[0] : expr;
    const auto partly = [&](const std::string& name, const Type& type) {
      // The server adds up real numbers as real for sum, but in double precision for avg.
      const bool widens = name == "sum" && type.kind == TypeKind::Double;
      const ExprPtr part = aggregate(name, widens ? Exprs{cast(call->arguments[0], type)} : call->arguments, type);
      return ids_.expose(partial_, name, isFiltered ? filtered(part, expr->arguments[1]) : part);
    };
    const std::string& name = call->text;
    const TypeKind total = call->type.isFloat() ? call->type.kind : TypeKind::Numeric;
    possible_ = possible_ && call->kind == ExprKind::Aggregate && !call->traits.distinct && readsOnly(expr, facts_);
    if (name == "count" || name == "sum") {
      return cast(aggregate("sum", {partly(name, call->type)}, total), call->type);
    }
    if (name == "avg" && call->type.isNumber()) {
      // The count is zero only where the sum is null.
      return binary(aggregate("sum", {partly("sum", total)}, total), "/",
                    aggregate("sum", {partly("count", TypeKind::BigInt)}, TypeKind::Numeric), total);
    }
    possible_ = possible_ && (name == "min" || name == "max" || name == "bool_and" || name == "bool_or");
    return aggregate(name, {partly(name, call->type)}, call->type);
  }

  bool possible() const { return possible_; }

 private:
  const Scan& facts_;
  Select& partial_;
  ColumnIds& ids_;
  bool possible_ = true;
};

double rowsOf(const RelationPtr& input) {
  const auto* scan = input->as<Scan>();
  return scan != nullptr ? scan->table->estimatedRows : -1;
}

// The columns by which the table is joined, if they make few groups and no other table narrows the rows. A narrow
// join should come first, so that an index can find them.
std::optional<std::map<ColumnId, ExprPtr>> joinColumns(const Select& select, const Scan& facts) {
  std::map<ColumnId, ExprPtr> columns;
  std::map<const Relation*, double> joined;
  for (const ExprPtr& condition : select.where) {
    if (readsOnly(condition, facts)) {
      continue;
    }
    const Exprs& sides = condition->arguments;
    const auto isColumn = [](const ExprPtr& side) { return side->kind == ExprKind::Column; };
    if ((condition->kind != ExprKind::IsNotNull && !equatedBy(condition)) || !std::ranges::all_of(sides, isColumn)) {
      return std::nullopt;
    }
    for (std::size_t side = 0; side < sides.size(); ++side) {
      if (!facts.provides(sides[side]->id)) {
        continue;
      }
      const auto other = std::ranges::find_if(
          select.from, [&](const RelationPtr& input) { return mentions(sides[1 - side], *input); });
      if (other == select.from.end() || sides[side]->type.detail) {
        return std::nullopt;
      }
      columns.emplace(sides[side]->id, sides[side]);
      joined[other->get()] = rowsOf(*other);
    }
  }
  double groups = 1;
  std::ranges::for_each(joined, [&](const auto& entry) { groups *= entry.second; });
  return !columns.empty() && groups * kLeastReduction <= facts.table->estimatedRows ? std::optional(columns)
                                                                                    : std::nullopt;
}

}  // namespace

void groupEarly(Select& select, ColumnIds& ids) {
  if (!select.groupBy || select.groupBy->empty() || select.from.size() < 2 ||
      std::ranges::any_of(select.from, [](const RelationPtr& input) { return rowsOf(input) < 0; })) {
    return;
  }
  const auto largest = std::ranges::max_element(select.from, {}, rowsOf);
  const Scan& facts = *(*largest)->as<Scan>();
  const auto columns = rowsOf(*largest) >= kFewestRows ? joinColumns(select, facts) : std::nullopt;
  if (!columns) {
    return;
  }
  Select partial{.from = {*largest}, .groupBy = Exprs()};
  for (const auto& [id, column] : *columns) {
    partial.groupBy->push_back(column);
    partial.outputs.push_back(
        {id, id == facts.rowNumberId() ? "row_id" : facts.table->columns[id - facts.firstColumn].name, column});
  }
  Select outer = select;
  outer.where.clear();
  for (const ExprPtr& condition : select.where) {
    (readsOnly(condition, facts) ? partial.where : outer.where).push_back(condition);
  }
  AggregateSplitter splitter(facts, partial, ids);
  rewriteExprs(outer, [&](const ExprPtr& expr) { return splitter.split(expr); });
  const ColumnSet used = columnsOf(outer);
  if (splitter.possible() &&
      std::ranges::none_of(used, [&](ColumnId id) { return facts.provides(id) && !columns->contains(id); })) {
    outer.from[largest - select.from.begin()] = makeRelation(std::move(partial));
    select = std::move(outer);
  }
}

}  // namespace coa::relational
