#include "relational/relation.h"

#include <algorithm>

#include "base/limits.h"
#include "base/overloaded.h"
#include "relational/traversal.h"

namespace coa::relational {
namespace {

template <class Node>
RelationPtr weighed(Node node) {
  Relation relation{std::move(node)};
  forEachInput(relation, [&](const RelationPtr& input) { relation.weight += input->weight; });
  forEachExpr(relation, [&](const ExprPtr& expr) { relation.weight += expr->weight; });
  checkWeight(relation.weight);
  return std::make_shared<const Relation>(std::move(relation));
}

}  // namespace

RelationPtr makeRelation(Scan scan) { return weighed(std::move(scan)); }
RelationPtr makeRelation(Values values) { return weighed(std::move(values)); }
RelationPtr makeRelation(UnionAll unionAll) { return weighed(std::move(unionAll)); }
RelationPtr makeRelation(WorkTable workTable) { return weighed(std::move(workTable)); }
RelationPtr makeRelation(Select select) { return weighed(std::move(select)); }

void checkWeight(std::size_t weight) {
  if (weight > limits::kSqlNodes) {
    throw base::Error(sqlstate::kStatementTooComplex, "query is too complex")
        .withDetail("Its SQL would have more than " + std::to_string(limits::kSqlNodes) + " parts.")
        .withHint("Split it, or name the classes of its variables so that fewer tables can match.");
  }
}

bool provides(const Relation& relation, ColumnId id) {
  const auto among = [id](const auto& columns) {
    return std::ranges::any_of(columns, [id](const auto& candidate) { return candidate.id == id; });
  };
  return std::visit(base::Overloaded{
                        [&](const Scan& scan) { return scan.provides(id); },
                        [&](const Select& select) { return among(select.outputs); },
                        [&](const auto& other) { return among(other.fields); },
                    },
                    relation.node);
}

Scan ColumnIds::scan(schema::TablePtr table) {
  Scan result{std::move(table), next_, {}, nullptr};
  next_ = result.rowNumberId() + 1;
  return result;
}

ExprPtr ColumnIds::expose(Select& select, std::string name, ExprPtr value) {
  return select.outputs.emplace_back(Output{next(), std::move(name), std::move(value)}).expr();
}

}  // namespace coa::relational
