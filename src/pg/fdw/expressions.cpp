#include "pg/fdw/expressions.h"

#include <algorithm>

extern "C" {
#include <catalog/namespace.h>
#include <catalog/pg_namespace.h>
#include <catalog/pg_type.h>
#include <commands/defrem.h>
#include <foreign/foreign.h>
#include <miscadmin.h>
#include <nodes/makefuncs.h>
#include <optimizer/optimizer.h>
#include <parser/parse_coerce.h>
#include <utils/lsyscache.h>
}

namespace coa::pg {
namespace {

// The planner may have simplified a WHEN of "CASE x" into something that has no spelling.
bool isPrintableCase(const CaseExpr& expression) {
  return expression.arg == nullptr || std::ranges::all_of(each<CaseWhen>(expression.args), [](CaseWhen* arm) {
           return IsA(arm->expr, OpExpr) && list_length(as<OpExpr>(arm->expr).args) == 2 &&
                  IsA(strip_implicit_coercions(static_cast<Node*>(linitial(as<OpExpr>(arm->expr).args))), CaseTestExpr);
         });
}

bool isShippableNode(Node* node, Index view) {
  switch (nodeTag(node)) {
    case T_Var:
      return static_cast<Index>(as<Var>(node).varno) == view && as<Var>(node).varattno > 0;
    case T_PlaceHolderVar:  // Any other may have been set to null by an outer join.
      return bms_is_member(static_cast<int>(view), as<PlaceHolderVar>(node).phrels) &&
             bms_num_members(as<PlaceHolderVar>(node).phrels) == 1;
    case T_Const:
    case T_Param:
      return get_typtype(exprType(node)) != TYPTYPE_PSEUDO;
    case T_RelabelType: {  // The planner writes COLLATE as one of these, which would print without it.
      const Oid inner = exprCollation(reinterpret_cast<Node*>(as<RelabelType>(node).arg));
      return !OidIsValid(inner) || inner == exprCollation(node);
    }
    case T_CaseExpr:
      return isPrintableCase(as<CaseExpr>(node));
    case T_ArrayCoerceExpr:
    case T_ArrayExpr:
    case T_BoolExpr:
    case T_BooleanTest:
    case T_CaseTestExpr:
    case T_CoalesceExpr:
    case T_CoerceViaIO:
    case T_DistinctExpr:
    case T_FuncExpr:
    case T_List:
    case T_MinMaxExpr:
    case T_NullIfExpr:
    case T_NullTest:
    case T_OpExpr:
    case T_SQLValueFunction:
    case T_ScalarArrayOpExpr:
      return true;
    default:
      return false;
  }
}

Node* firstOf(const List* arguments) { return static_cast<Node*>(linitial(arguments)); }
Node* lastOf(const List* arguments) { return static_cast<Node*>(llast(arguments)); }

bool isNumber(Node* node) { return TypeCategory(exprType(node)) == TYPCATEGORY_NUMERIC; }

bool isZero(Node* node) {
  if (!IsA(node, Const) || as<Const>(node).constisnull || !isNumber(node)) {
    return false;
  }
  Oid output = InvalidOid;
  bool isVarlena = false;
  getTypeOutputInfo(exprType(node), &output, &isVarlena);
  const std::string_view digits = OidOutputFunctionCall(output, as<Const>(node).constvalue);
  return digits.find_first_not_of("0.") == std::string_view::npos;
}

// Adding up a linear expression row by row is the same as applying it to the sums, so that is what its writer means.
bool isLinear(Node* node, Index view, const Bitmapset* metrics) {
  check_stack_depth();
  const auto linear = [&](void* part) { return isLinear(static_cast<Node*>(part), view, metrics); };
  switch (nodeTag(node)) {
    case T_Var:
      return isShippableNode(node, view) && bms_is_member(as<Var>(node).varattno, metrics);
    case T_PlaceHolderVar:
      return isShippableNode(node, view) && linear(as<PlaceHolderVar>(node).phexpr);
    case T_RelabelType:
      return linear(as<RelabelType>(node).arg);
    case T_FuncExpr: {
      const FuncExpr& call = as<FuncExpr>(node);
      const bool isCast = call.funcformat == COERCE_EXPLICIT_CAST || call.funcformat == COERCE_IMPLICIT_CAST;
      return isCast && isNumber(node) && linear(firstOf(call.args));
    }
    case T_CoalesceExpr: {
      const List* arguments = as<CoalesceExpr>(node).args;
      return list_length(arguments) == 2 && linear(firstOf(arguments)) && isZero(lastOf(arguments));
    }
    case T_OpExpr: {
      const OpExpr& operation = as<OpExpr>(node);
      const std::string_view name = builtInName(get_opcode(operation.opno)).empty() ? "" : get_opname(operation.opno);
      Node* left = firstOf(operation.args);
      Node* right = lastOf(operation.args);
      if (name == "+" || name == "-") {
        return linear(left) && (left == right || linear(right));
      }
      return ((name == "*" || name == "/") && !contain_var_clause(right) && linear(left)) ||
             (name == "*" && !contain_var_clause(left) && linear(right));
    }
    default:
      return false;
  }
}

bool asksForMetric(Oid function) {
  const std::string_view name = builtInName(function);
  return name == "sum" || name == "avg" || name == "min" || name == "max" ||
         (get_func_namespace(function) == get_namespace_oid("coa", true) &&
          std::string_view(get_func_name(function)) == "measure");
}

}  // namespace

Bitmapset* metricColumnsOf(Oid table) {
  Bitmapset* metrics = nullptr;
  for (AttrNumber number = 1; get_attname(table, number, true) != nullptr; ++number) {
    for (const DefElem* option : each<DefElem>(GetForeignColumnOptions(table, number))) {
      if (std::string_view(option->defname) == "metric") {
        metrics = bms_add_member(metrics, number);
      }
    }
  }
  return metrics;
}

std::string_view builtInName(Oid function) {
  return get_func_namespace(function) == PG_CATALOG_NAMESPACE ? get_func_name(function) : "";
}

bool isShippable(void* expression, Index view) {
  return !containsNode(expression, [view](Node* node) { return !isShippableNode(node, view); }) &&
         !contain_volatile_functions(static_cast<Node*>(expression));
}

Node* shipped(void* expression, Index view) {
  return replaceNodes(expression, [view](Node* node) -> void* {
    if (IsA(node, PlaceHolderVar)) {
      return shipped(as<PlaceHolderVar>(node).phexpr, view);
    }
    if (!IsA(node, Var)) {
      return nullptr;
    }
    const Var& column = as<Var>(node);
    return makeVar(kViewColumn, column.varattno, column.vartype, column.vartypmod, column.varcollid, 0);
  });
}

Bitmapset* attributesIn(void* expression, Index relation) {
  Bitmapset* numbers = nullptr;
  containsNode(expression, [&](Node* node) {
    if (IsA(node, Var) && static_cast<Index>(as<Var>(node).varno) == relation && as<Var>(node).varattno >= 0) {
      numbers = bms_add_member(numbers, as<Var>(node).varattno);
    }
    return false;
  });
  return numbers;
}

bool ignoresDuplicates(const Aggref& aggregate) {
  const std::string_view name = builtInName(aggregate.aggfnoid);
  return aggregate.aggdistinct != NIL || name == "min" || name == "max" || name == "bool_and" || name == "bool_or";
}

bool asksForAnyRow(Node* condition) {
  if (!IsA(condition, OpExpr) || builtInName(get_opcode(as<OpExpr>(condition).opno)) != "int84gt") {
    return false;
  }
  Node* count = firstOf(as<OpExpr>(condition).args);
  return IsA(count, Aggref) && builtInName(as<Aggref>(count).aggfnoid) == "count" &&
         isZero(lastOf(as<OpExpr>(condition).args));
}

Measure measureOf(const Aggref& aggregate, Index view, const Bitmapset* metrics) {
  if (list_length(aggregate.args) != 1 || aggregate.aggdistinct != NIL || !asksForMetric(aggregate.aggfnoid)) {
    return {};
  }
  Measure measure{.value = reinterpret_cast<Node*>(as<TargetEntry>(linitial(aggregate.args)).expr),
                  .condition = reinterpret_cast<Node*>(aggregate.aggfilter)};
  // A pivot: CASE WHEN condition THEN metric [ELSE 0] END.
  if (IsA(measure.value, CaseExpr)) {
    const CaseExpr& pivot = as<CaseExpr>(measure.value);
    auto* otherwise = reinterpret_cast<Node*>(pivot.defresult);
    measure.zeroIfNone = builtInName(aggregate.aggfnoid) == "sum" && isZero(otherwise);
    if (list_length(pivot.args) != 1 ||
        !(measure.zeroIfNone || (IsA(otherwise, Const) && as<Const>(otherwise).constisnull))) {
      return {};
    }
    const CaseWhen& arm = as<CaseWhen>(linitial(pivot.args));
    Node* test = replaceNodes(arm.expr, [&](Node* node) -> void* {
      if (IsA(node, CaseExpr) || IsA(node, ArrayCoerceExpr)) {
        return node;  // What it tests is its own.
      }
      return IsA(node, CaseTestExpr) ? pivot.arg : nullptr;
    });
    measure.condition = make_and_qual(measure.condition, test);
    measure.value = reinterpret_cast<Node*>(arm.result);
  }
  return isLinear(measure.value, view, metrics) ? measure : Measure{};
}

}  // namespace coa::pg
