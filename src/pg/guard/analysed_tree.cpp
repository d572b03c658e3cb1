// The check that has the last word: every node of the analysed tree, by OID. A kind of node not named here is refused.

#include "pg/bridge/errors.h"
#include "pg/guard/allowlist.h"
#include "pg/guard/relations.h"
#include "pg/guard/tree.h"

extern "C" {
#include <access/transam.h>
#include <nodes/nodeFuncs.h>
}

namespace coa::pg {
namespace {

// Nodes that call nothing themselves, or only the comparisons of an operator class.
bool isInertNode(const Node* node) {
  switch (nodeTag(node)) {
    case T_ArrayExpr:
    case T_BoolExpr:
    case T_BooleanTest:
    case T_CaseExpr:
    case T_CaseTestExpr:
    case T_CaseWhen:
    case T_CoalesceExpr:
    case T_CoerceToDomainValue:
    case T_CollateExpr:
    case T_CommonTableExpr:
    case T_ConvertRowtypeExpr:
    case T_CTECycleClause:
    case T_CTESearchClause:
    case T_FieldSelect:
    case T_FromExpr:
    case T_GroupingFunc:
    case T_JoinExpr:
    case T_List:
    case T_MinMaxExpr:
    case T_NamedArgExpr:
    case T_NullTest:
    case T_Param:
    case T_RangeTblEntry:
    case T_RangeTblFunction:
    case T_RangeTblRef:
    case T_RowExpr:
    case T_SetOperationStmt:
    case T_SubLink:
    case T_SubscriptingRef:
    case T_TargetEntry:
    case T_Var:
    case T_WindowClause:
#if PG_VERSION_NUM >= 160000
    case T_JsonConstructorExpr:
    case T_JsonIsPredicate:
    case T_JsonValueExpr:
#endif
#if PG_VERSION_NUM >= 170000
    case T_JsonBehavior:
    case T_JsonExpr:
#endif
      return true;
    default:
      return false;
  }
}

base::Error unknownConstruct(const Node* node) {
  const bool isXml = IsA(node, XmlExpr) || IsA(node, TableFunc);
  return denial(isXml ? "XML expressions and table expressions" : "an expression of this kind")
      .withDetail("The SQL guard does not know node type " + std::to_string(nodeTag(node)) + ".");
}

}  // namespace

void Allowlist::checkTree(Node* node) {
  checkNode(node);
  for (Node* child : childrenOf(node)) {
    checkTree(child);
  }
}

void Allowlist::checkNode(Node* node) {
  switch (nodeTag(node)) {
    case T_Query:
      checkQuery(as<Query>(node));
      break;
    case T_FuncExpr:
      checkCall(as<FuncExpr>(node));
      break;
    case T_Aggref:
      checkFunction(as<Aggref>(node).aggfnoid);
      break;
    case T_WindowFunc:
      checkFunction(as<WindowFunc>(node).winfnoid);
      break;
    case T_OpExpr:
    case T_DistinctExpr:
    case T_NullIfExpr:
      checkOperator(as<OpExpr>(node).opno);
      break;
    case T_ScalarArrayOpExpr:
      checkOperator(as<ScalarArrayOpExpr>(node).opno);
      break;
    case T_RowCompareExpr:
      for (int i = 0; i < list_length(as<RowCompareExpr>(node).opnos); ++i) {
        checkOperator(list_nth_oid(as<RowCompareExpr>(node).opnos, i));
      }
      break;
    case T_SortGroupClause:
      checkOperator(as<SortGroupClause>(node).sortop);
      break;
    case T_Const:
    case T_ArrayCoerceExpr:
    case T_CoerceToDomain:
    case T_CoerceViaIO:
    case T_RelabelType:
      checkType(guarded([node] { return exprType(node); }));
      break;
    case T_SQLValueFunction:
      if (as<SQLValueFunction>(node).op == SVFOP_CURRENT_CATALOG ||
          as<SQLValueFunction>(node).op == SVFOP_CURRENT_SCHEMA) {
        throw denial("current_catalog and current_schema");
      }
      break;
    case T_TableSampleClause:
      throw denial("TABLESAMPLE").withDetail("A sample has no single answer.");
    default:
      if (!isInertNode(node)) {
        throw unknownConstruct(node);
      }
  }
}

void Allowlist::checkCall(const FuncExpr& call) {
  const bool isCast = call.funcformat == COERCE_EXPLICIT_CAST || call.funcformat == COERCE_IMPLICIT_CAST;
  if (!isCast || call.funcid >= FirstNormalObjectId) {
    checkFunction(call.funcid);
  }
  // Functions such as jsonb_populate_record make values of whatever type they are given.
  checkType(call.funcresulttype);
}

void Allowlist::checkQuery(Query& query) {
  if (query.commandType != CMD_SELECT || query.utilityStmt != nullptr || query.hasModifyingCTE ||
      query.rowMarks != NIL) {
    throw denial("a statement other than a plain SELECT");
  }
  for (RangeTblEntry* entry : elementsOf<RangeTblEntry>(query.rtable)) {
    if (entry->rtekind == RTE_RELATION) {
      checkRelation(entry->relid, policy_);
      for (const AttrNumber number : columnsRead(query, *entry)) {
        checkColumn(entry->relid, number, policy_);
      }
    } else if (entry->rtekind == RTE_NAMEDTUPLESTORE) {
      throw denial("a transition table");
    }
  }
}

}  // namespace coa::pg
