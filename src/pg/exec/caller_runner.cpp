#include "pg/exec/caller_runner.h"

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/snapshot.h"
#include "pg/bridge/spi.h"
#include "pg/guard/tree.h"

extern "C" {
#include <access/htup_details.h>
#include <access/transam.h>
#include <catalog/pg_operator.h>
#include <executor/spi.h>
#include <funcapi.h>
#include <miscadmin.h>
#include <nodes/nodeFuncs.h>
#include <parser/analyze.h>
#include <tcop/tcopprot.h>
#include <utils/builtins.h>
#include <utils/regproc.h>
#include <utils/syscache.h>
}

namespace coa::pg {
namespace {

// Operators are printed bare, to stay readable, so one that a user defined could be a closer match than the built-in
// one. Those of extensions, such as citext's, belong to a superuser.
void checkOperator(Oid id) {
  HeapTuple tuple = id < FirstNormalObjectId ? nullptr : SearchSysCache1(OPEROID, ObjectIdGetDatum(id));
  if (!HeapTupleIsValid(tuple)) {
    return;
  }
  const Oid owner = reinterpret_cast<Form_pg_operator>(GETSTRUCT(tuple))->oprowner;
  ReleaseSysCache(tuple);
  if (!superuser_arg(owner)) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("operator %s in a metric is not supported", format_operator_qualified(id)),
            errhint("It is not built in. Take its schema out of search_path."));
  }
}

bool checkOperators(Node* node, void* context) {
  if (node == nullptr) {
    return false;
  }
  if (IsA(node, Query)) {
    return query_tree_walker(reinterpret_cast<Query*>(node), asCallback(checkOperators), context, 0);
  }
  if (IsA(node, OpExpr) || IsA(node, DistinctExpr) || IsA(node, NullIfExpr)) {
    checkOperator(reinterpret_cast<OpExpr*>(node)->opno);
  } else if (IsA(node, ScalarArrayOpExpr)) {
    checkOperator(reinterpret_cast<ScalarArrayOpExpr*>(node)->opno);
  }
  return expression_tree_walker(node, asCallback(checkOperators), context);
}

// A position in generated SQL must not be shown against the caller's own statement.
void pointIntoStatement(void* sql) {
  if (const int position = geterrposition(); position > 0) {
    errposition(0);
    internalerrposition(position);
    internalerrquery(static_cast<const char*>(sql));
  }
}

// Before views and policies are expanded, since what they call is their owners' business.
Query* analyse(const char* sql) {
  ErrorContextCallback callback{error_context_stack, pointIntoStatement, const_cast<char*>(sql)};
  error_context_stack = &callback;
  auto* statement = static_cast<RawStmt*>(linitial(pg_parse_query(sql)));
  Query* query = parse_analyze_fixedparams(statement, sql, nullptr, 0, nullptr);
  error_context_stack = callback.previous;
  checkOperators(reinterpret_cast<Node*>(query), nullptr);
  return query;
}

}  // namespace

std::vector<base::ResultColumn> CallerRunner::describe(const std::string& sql) {
  const SpiConnection connection;  // For its memory context.
  const List* targets = guarded([&] { return analyse(sql.c_str())->targetList; });
  std::vector<base::ResultColumn> columns;
  for (int i = 0; i < list_length(targets); ++i) {
    const auto* target = static_cast<const TargetEntry*>(list_nth(targets, i));
    if (!target->resjunk) {
      const char* type = guarded([target] { return format_type_be(exprType(reinterpret_cast<Node*>(target->expr))); });
      columns.push_back({target->resname, type});
    }
  }
  return columns;
}

std::vector<base::ResultRow> CallerRunner::run(const std::string& sql) {
  const SpiConnection connection;
  guardedQuery([&] { SPI_execute(sql.c_str(), true, 0); });
  const SPITupleTable* table = SPI_tuptable;
  std::vector<base::ResultRow> rows;
  for (TextRow& cells : spiRowsAsText()) {
    const Datum json = guarded([&] {
      return DirectFunctionCall1(row_to_json,
                                 heap_copy_tuple_as_datum(table->vals[rows.size()], BlessTupleDesc(table->tupdesc)));
    });
    rows.push_back({std::move(cells), std::string(textOf(json))});
  }
  return rows;
}

}  // namespace coa::pg
