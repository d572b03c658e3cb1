#include "relational/nullability.h"

#include <algorithm>

#include "base/cancellation.h"
#include "base/overloaded.h"

namespace coa::relational {
namespace {

void addStrictColumns(const ExprPtr& expr, ColumnSet& columns) {
  base::checkpoint();
  if (expr->kind == ExprKind::Column) {
    columns.insert(expr->id);
  } else if (isStrict(*expr)) {
    std::ranges::for_each(expr->arguments, [&](const ExprPtr& argument) { addStrictColumns(argument, columns); });
  }
}

// A group with keys has at least one row, and these have a value for any one value.
bool isNeverNullInGroup(const ExprPtr& expr, const ColumnSet& nonNull) {
  const std::string& name = expr->text;
  return expr->kind == ExprKind::Aggregate && (name == "sum" || name == "avg" || name == "min" || name == "max") &&
         isNeverNull(expr->arguments[0], nonNull);
}

std::vector<bool> nonNullPositions(const Select& select) {
  const ColumnSet nonNull = nonNullAfterWhere(select);
  const bool keyed = select.groupBy && !select.groupBy->empty();
  std::vector<bool> positions;
  positions.reserve(select.outputs.size());
  for (const Output& output : select.outputs) {
    positions.push_back(isNeverNull(output.value, nonNull) || (keyed && isNeverNullInGroup(output.value, nonNull)));
  }
  return positions;
}

std::vector<bool> nonNullPositions(const UnionAll& unionAll) {
  std::vector<bool> positions(unionAll.fields.size(), true);
  for (const RelationPtr& input : unionAll.inputs) {
    const std::vector<bool> inInput = nonNullPositions(*input->as<Select>());
    for (std::size_t i = 0; i < positions.size(); ++i) {
      positions[i] = positions[i] && inInput[i];
    }
  }
  return positions;
}

std::vector<bool> nonNullPositions(const Values& values) {
  std::vector<bool> positions;
  positions.reserve(values.fields.size());
  for (std::size_t i = 0; i < values.fields.size(); ++i) {
    positions.push_back(
        std::ranges::all_of(values.rows, [i](const Exprs& cells) { return isNeverNull(cells[i], {}); }));
  }
  return positions;
}

}  // namespace

void addNonNullOutputs(const Relation& relation, ColumnSet& columns) {
  base::checkpoint();
  const auto add = [&](const auto& fields, const std::vector<bool>& positions) {
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (positions[i]) {
        columns.insert(fields[i].id);
      }
    }
  };
  std::visit(base::Overloaded{
                 [&](const Scan& scan) {
                   columns.insert(scan.rowNumberId());
                   for (std::size_t i = 0; i < scan.table->columns.size(); ++i) {
                     if (scan.table->columns[i].notNull) {
                       columns.insert(scan.firstColumn + static_cast<int>(i));
                     }
                   }
                 },
                 [](const WorkTable& /*workTable*/) {},
                 [&](const Select& select) { add(select.outputs, nonNullPositions(select)); },
                 [&](const auto& other) { add(other.fields, nonNullPositions(other)); },
             },
             relation.node);
}

void addNonNullWhenTrue(const Exprs& conditions, ColumnSet& columns) {
  for (const ExprPtr& condition : conditions) {
    addStrictColumns(condition->kind == ExprKind::IsNotNull ? condition->arguments[0] : condition, columns);
  }
}

ColumnSet nonNullInputs(const Select& select) {
  ColumnSet columns;
  for (const RelationPtr& input : select.from) {
    addNonNullOutputs(*input, columns);
  }
  return columns;
}

ColumnSet nonNullAfterWhere(const Select& select) {
  ColumnSet columns = nonNullInputs(select);
  addNonNullWhenTrue(select.where, columns);
  return columns;
}

bool isNeverNull(const ExprPtr& expr, const ColumnSet& nonNull) {
  base::checkpoint();
  const auto holds = [&](const ExprPtr& argument) { return isNeverNull(argument, nonNull); };
  if (expr->kind == ExprKind::Column) {
    return nonNull.contains(expr->id);
  }
  if (expr->kind == ExprKind::Coalesce) {
    return std::ranges::any_of(expr->arguments, holds);
  }
  const bool followsArguments = expr->traits.nulls == Nulls::FromArguments || expr->kind == ExprKind::And ||
                                expr->kind == ExprKind::Or || expr->kind == ExprKind::IfThenElse;
  return expr->traits.nulls == Nulls::Never || (followsArguments && std::ranges::all_of(expr->arguments, holds));
}

}  // namespace coa::relational
