#include "relational/keys.h"

#include <algorithm>

#include "base/cancellation.h"
#include "base/overloaded.h"
#include "relational/nullability.h"

namespace coa::relational {
namespace {

const ExprPtr& withoutLosslessCasts(const ExprPtr& expr) {
  const ExprPtr* inner = &expr;
  while ((*inner)->traits.injective) {
    inner = (*inner)->arguments.data();
  }
  return *inner;
}

bool isLoose(const Type& type) { return type.detail && type.detail->looseEquality; }

// Other pairs are converted before they are compared, which can make different values equal.
bool compareAsThemselves(const Type& left, const Type& right) {
  return (left.isInteger() && right.isInteger()) || (left == right && isLoose(left) == isLoose(right));
}

void addColumnsOf(const Relation& relation, ColumnSet& columns) {
  const auto addAll = [&](const auto& fields) {
    std::ranges::for_each(fields, [&](const auto& field) { columns.insert(field.id); });
  };
  std::visit(base::Overloaded{
                 [&](const Scan& scan) {
                   for (ColumnId id = scan.firstColumn; id <= scan.rowNumberId(); ++id) {
                     columns.insert(id);
                   }
                 },
                 [&](const Select& select) { addAll(select.outputs); },
                 [&](const auto& other) { addAll(other.fields); },
             },
             relation.node);
}

bool isKnown(const ExprPtr& value, const ColumnSet& known) {
  return isConstant(value) || (value->kind == ExprKind::Column && known.contains(value->id));
}

// Whether at most one row of the relation has given values in the known columns.
bool identifiesRow(const Relation& relation, const ColumnSet& known, const ColumnSet& nonNull) {
  base::checkpoint();
  if (const auto* scan = relation.as<Scan>()) {
    return std::ranges::any_of(keysOf(*scan), [&](const std::vector<int>& key) {
      return std::ranges::all_of(key, [&](int index) {
        return known.contains(scan->firstColumn + index) && nonNull.contains(scan->firstColumn + index);
      });
    });
  }
  const auto* select = relation.as<Select>();
  if (select == nullptr) {
    const auto* unionAll = relation.as<UnionAll>();
    return unionAll != nullptr && unionAll->uniqueRows &&
           std::ranges::all_of(unionAll->fields, [&](const Field& field) { return known.contains(field.id); });
  }
  Exprs values;
  for (const Output& output : select->outputs) {
    if (known.contains(output.id) || isConstant(output.value)) {
      values.push_back(output.value);
    }
  }
  return (select->limit && *select->limit <= 1) || (select->distinct && values.size() == select->outputs.size()) ||
         rowsDifferIn(*select, values);
}

struct Determined {
  ColumnSet columns;
  std::vector<RelationPtr> openInputs;
};

// All that follows from some values, through the block's equalities and the keys of its inner inputs.
Determined determinedBy(const Select& select, const Exprs& values) {
  ColumnSet known;
  for (const ExprPtr& value : values) {
    if (const ExprPtr& bare = withoutLosslessCasts(value); bare->kind == ExprKind::Column) {
      known.insert(bare->id);
    }
  }
  std::vector<std::pair<ExprPtr, ExprPtr>> implications;
  for (const ExprPtr& condition : select.where) {
    if (const auto pair = equatedBy(condition)) {
      implications.insert(implications.end(), {*pair, {pair->second, pair->first}});
    }
  }
  const ColumnSet nonNull = nonNullAfterWhere(select);
  std::vector<RelationPtr> open = select.from;
  for (bool progress = true; progress;) {
    progress = false;
    for (const auto& [from, to] : implications) {
      progress |= to->kind == ExprKind::Column && isKnown(from, known) && known.insert(to->id).second;
    }
    progress |= std::erase_if(open, [&](const RelationPtr& input) {
                  const bool identified = identifiesRow(*input, known, nonNull);
                  if (identified) {
                    addColumnsOf(*input, known);
                  }
                  return identified;
                }) > 0;
  }
  return {std::move(known), std::move(open)};
}

}  // namespace

std::vector<std::vector<int>> keysOf(const Scan& scan) {
  std::vector<std::vector<int>> keys = scan.table->keys;
  keys.insert(keys.end(), scan.assertedKeys.begin(), scan.assertedKeys.end());
  keys.push_back({scan.rowNumberId() - scan.firstColumn});
  return keys;
}

std::optional<std::pair<ExprPtr, ExprPtr>> equatedBy(const ExprPtr& condition) {
  if (condition->kind != ExprKind::Operator || (condition->text != "=" && !condition->text.ends_with(".=)")) ||
      !compareAsThemselves(condition->arguments[0]->type, condition->arguments[1]->type)) {
    return std::nullopt;
  }
  const ExprPtr& left = withoutLosslessCasts(condition->arguments[0]);
  const ExprPtr& right = withoutLosslessCasts(condition->arguments[1]);
  const auto isSimple = [](const ExprPtr& side) { return side->kind == ExprKind::Column || isConstant(side); };
  return isSimple(left) && isSimple(right) ? std::optional(std::pair(left, right)) : std::nullopt;
}

void Equalities::add(const Exprs& conditions) {
  for (const ExprPtr& condition : conditions) {
    if (const auto pair = equatedBy(condition)) {
      const int left = classOf(nodeOf(pair->first));
      const int right = classOf(nodeOf(pair->second));
      if (left != right) {
        parents_[std::max(left, right)] = std::min(left, right);
      }
    }
  }
}

int Equalities::classOf(ColumnId column) const {
  for (auto parent = parents_.find(column); parent != parents_.end(); parent = parents_.find(column)) {
    column = parent->second;
  }
  return column;
}

std::vector<int> Equalities::classesOf(const Scan& scan, const std::vector<int>& key) const {
  std::vector<int> classes;
  for (const int index : key) {
    classes.insert(classes.end(), {index, classOf(scan.firstColumn + index)});
  }
  return classes;
}

int Equalities::nodeOf(const ExprPtr& value) {
  if (value->kind == ExprKind::Column) {
    return value->id;
  }
  const int next = -1 - static_cast<int>(constants_.size());
  return constants_.try_emplace({value->kind == ExprKind::Parameter ? value->id : -1, value->text}, next).first->second;
}

std::vector<RelationPtr> inputsThatMayRepeat(const Select& select, const Exprs& values) {
  Determined determined = determinedBy(select, values);
  for (const LeftJoin& join : select.leftJoins) {
    if (determined.openInputs.empty() && !matchesAtMostOnce(join, determined.columns)) {
      determined.openInputs.push_back(join.input);
    }
  }
  return std::move(determined.openInputs);
}

bool rowsDifferIn(const Select& select, const Exprs& values) {
  if (!select.groupBy) {
    return inputsThatMayRepeat(select, values).empty();
  }
  const ColumnSet known = determinedBy(select, values).columns;
  return std::ranges::all_of(*select.groupBy, [&](const ExprPtr& key) {
    return isKnown(key, known) || std::ranges::any_of(values, [&](const ExprPtr& value) { return same(value, key); });
  });
}

bool matchesAtMostOnce(const LeftJoin& join, ColumnSet known) {
  for (const ExprPtr& condition : join.on) {
    if (const auto pair = equatedBy(condition)) {
      const bool firstIsInput = mentions(pair->first, *join.input);
      if (firstIsInput != mentions(pair->second, *join.input)) {
        known.insert((firstIsInput ? pair->first : pair->second)->id);
      }
    }
  }
  ColumnSet nonNull;
  addNonNullOutputs(*join.input, nonNull);
  addNonNullWhenTrue(join.on, nonNull);
  return identifiesRow(*join.input, known, nonNull);
}

}  // namespace coa::relational
