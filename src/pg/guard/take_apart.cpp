#include "pg/guard/take_apart.h"

#include <algorithm>

#include "base/cancellation.h"
#include "base/limits.h"
#include "pg/bridge/errors.h"
#include "pg/guard/deparse.h"
#include "pg/guard/relations.h"
#include "pg/guard/tree.h"

extern "C" {
#include <access/transam.h>
#include <catalog/pg_collation.h>
#include <catalog/pg_type.h>
#include <nodes/nodeFuncs.h>
#include <parser/parsetree.h>
#include <utils/lsyscache.h>
}

namespace coa::pg {
namespace {

bool onlyJoinsAndFilters(const Query& query) {
  return !query.hasAggs && !query.hasWindowFuncs && !query.hasTargetSRFs && !query.hasSubLinks &&
         !query.hasDistinctOn && query.cteList == NIL && query.groupClause == NIL && query.groupingSets == NIL &&
         query.havingQual == nullptr && query.limitCount == nullptr && query.limitOffset == nullptr &&
         query.setOperations == nullptr;
}

// varchar to text, or a domain to its base type: the same value, as the compiler sees types.
Node* withoutRelabelling(Node* node) {
  while (IsA(node, RelabelType)) {
    Node* inner = &as<Node>(as<RelabelType>(node).arg);
    const auto baseOf = [](Node* value) {
      const Oid type = guarded([value] { return getBaseType(exprType(value)); });
      return type == VARCHAROID ? TEXTOID : type;
    };
    if (baseOf(inner) != baseOf(node)) {
      break;
    }
    node = inner;
  }
  return node;
}

// Rewrites the expressions of a query and of its subqueries in FROM, so that each column of a table is a parameter.
class Flattener {
 public:
  std::optional<mapping::SqlQuery> flatten(Query& query) && {
    if (!addQuery(query) || result_.tables.empty()) {
      return std::nullopt;
    }
    for (const TargetEntry* target : elementsOf<TargetEntry>(query.targetList)) {
      if (!target->resjunk) {
        Node* value = substitute(&as<Node>(target->expr), query);
        result_.columns.push_back({target->resname, failed_ ? mapping::SqlFragment() : fragmentOf(value)});
      }
    }
    return failed_ ? std::nullopt : std::optional(std::move(result_));
  }

 private:
  struct Scope {
    Flattener* flattener;
    Query* query;
  };

  bool addQuery(Query& query) { return onlyJoinsAndFilters(query) && addFromItem(&as<Node>(query.jointree), query); }

  bool addFromItem(Node* item, Query& query) {
    base::checkpoint();
    if (IsA(item, FromExpr)) {
      const auto add = [&](Node* each) { return addFromItem(each, query); };
      return std::ranges::all_of(elementsOf<Node>(as<FromExpr>(item).fromlist), add) &&
             addQualifier(as<FromExpr>(item).quals, query);
    }
    if (IsA(item, JoinExpr)) {
      const auto& join = as<JoinExpr>(item);
      return join.jointype == JOIN_INNER && addFromItem(join.larg, query) && addFromItem(join.rarg, query) &&
             addQualifier(join.quals, query);
    }
    const RangeTblEntry* entry = rt_fetch(as<RangeTblRef>(item).rtindex, query.rtable);
    if (entry->rtekind == RTE_SUBQUERY) {
      return !entry->lateral && addQuery(*entry->subquery);
    }
    if (entry->rtekind != RTE_RELATION || !entry->inh) {
      return false;
    }
    tables_[entry] = result_.tables.size();
    result_.tables.push_back(nameOfRelation(entry->relid));
    return true;
  }

  bool addQualifier(Node* qualifier, Query& query) {
    Node* condition = substitute(qualifier, query);
    if (condition != nullptr && !failed_) {
      addCondition(condition);
    }
    return !failed_;
  }

  void addCondition(Node* condition) {
    base::checkpoint();
    if (is_andclause(condition)) {
      for (Node* part : elementsOf<Node>(as<BoolExpr>(condition).args)) {
        addCondition(part);
      }
    } else if (!IsA(condition, OpExpr) || !addJoin(as<OpExpr>(condition))) {
      result_.conditions.push_back(fragmentOf(condition));
    }
  }

  bool addJoin(const OpExpr& comparison) {
    if (list_length(comparison.args) != 2 || comparison.opno >= FirstNormalObjectId ||
        (OidIsValid(comparison.inputcollid) && comparison.inputcollid != DEFAULT_COLLATION_OID) ||
        std::string_view(guarded([&] { return get_opname(comparison.opno); })) != "=") {
      return false;
    }
    const mapping::ColumnReference* left = bareColumn(static_cast<Node*>(linitial(comparison.args)));
    const mapping::ColumnReference* right = bareColumn(static_cast<Node*>(lsecond(comparison.args)));
    if (left == nullptr || right == nullptr) {
      return false;
    }
    result_.joins.emplace_back(*left, *right);
    return true;
  }

  const mapping::ColumnReference* bareColumn(Node* expression) const {
    Node* inner = withoutRelabelling(expression);
    return IsA(inner, Param) ? &columns_.at(as<Param>(inner).paramid - 1) : nullptr;
  }

  mapping::SqlFragment fragmentOf(Node* expression) const {
    const mapping::ColumnReference* column = bareColumn(expression);
    return column != nullptr ? mapping::SqlFragment{{}, {*column}, plainTypeOf(expression).kind}
                             : deparseFragment(expression, columns_);
  }

  static Node* substituteForServer(Node* node, void* scope) {
    return atBoundary([=] { return as<Scope>(scope).flattener->substitute(node, *as<Scope>(scope).query); });
  }

  Node* substitute(Node* node, Query& query) {
    base::checkpoint();
    // A subquery's expression is copied for each use, which nesting makes exponential.
    failed_ |= ++nodes_ > limits::kFlattenedSqlNodes;
    if (node == nullptr || failed_) {
      return node;
    }
    if (IsA(node, Var)) {
      return substituteColumn(as<Var>(node), query);
    }
    Scope scope{this, &query};
    return guarded([&] { return expression_tree_mutator(node, asCallback(substituteForServer), &scope); });
  }

  Node* substituteColumn(Var& column, Query& query) {
    if (column.varattno == InvalidAttrNumber) {
      failed_ = true;
      return &as<Node>(&column);
    }
    const RangeTblEntry* entry = rt_fetch(column.varno, query.rtable);
    if (entry->rtekind == RTE_JOIN) {
      return substitute(static_cast<Node*>(list_nth(entry->joinaliasvars, column.varattno - 1)), query);
    }
    if (entry->rtekind == RTE_SUBQUERY) {
      const TargetEntry* target = get_tle_by_resno(entry->subquery->targetList, column.varattno);
      return substitute(&as<Node>(target->expr), *entry->subquery);
    }
    columns_.push_back({tables_.at(entry), nameOfColumn(entry->relid, column.varattno)});
    Param* parameter = guarded([] { return makeNode(Param); });
    parameter->paramkind = PARAM_EXTERN;
    parameter->paramid = static_cast<int>(columns_.size());
    parameter->paramtype = column.vartype;
    parameter->paramtypmod = column.vartypmod;
    parameter->paramcollid = column.varcollid;
    return &as<Node>(parameter);
  }

  mapping::SqlQuery result_;
  std::map<const RangeTblEntry*, std::size_t> tables_;
  std::vector<mapping::ColumnReference> columns_;  // By parameter.
  std::size_t nodes_ = 0;
  bool failed_ = false;
};

}  // namespace

std::optional<mapping::SqlQuery> takeApart(Query& query) { return Flattener().flatten(query); }

}  // namespace coa::pg
