// Runs a scan of a metric view: compiles one SELECT for it, and runs that as the reader.

#include "pg/bridge/errors.h"
#include "pg/bridge/snapshot.h"
#include "pg/bridge/spi.h"
#include "pg/fdw/expressions.h"
#include "pg/fdw/lost_grouping.h"
#include "pg/fdw/planner.h"
#include "pg/fdw/statement.h"

extern "C" {
#include <commands/explain.h>
#if PG_VERSION_NUM >= 180000
#include <commands/explain_format.h>
#include <commands/explain_state.h>
#endif
#include <executor/executor.h>
#include <executor/spi.h>
#include <executor/tstoreReceiver.h>
#include <miscadmin.h>
#include <nodes/makefuncs.h>
#include <utils/lsyscache.h>
#include <utils/memutils.h>
}

namespace coa::pg {
namespace {

struct RunningScan {
  List* parameters;       // The states of fdw_exprs.
  MemoryContext memory;   // For one run.
  Tuplestorestate* rows;  // Null until the statement has run.
  TupleTableSlot* row;
  const char* sql;
  const char* rollups;
};

ForeignScan& planOf(ForeignScanState* node) { return as<ForeignScan>(node->ss.ps.plan); }
RunningScan& stateOf(ForeignScanState* node) { return as<RunningScan>(node->fdw_state); }

void refuseLostGrouping(ForeignScanState* node, const ScanPlan& plan) {
  Bitmapset* metrics = nullptr;
  const Bitmapset* all = metricColumnsOf(plan.table);
  for (const int column : eachInt(plan.columns)) {
    metrics = bms_is_member(column, all) ? bms_add_member(metrics, column) : metrics;
  }
  const char* aggregate =
      metrics != nullptr ? aggregateOverRows(node->ss.ps.state->es_plannedstmt, &planOf(node), metrics) : nullptr;
  if (aggregate != nullptr) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("cannot apply %s() to the rows of a metric view here, because the result would not be the metric",
                   aggregate),
            errdetail("%s", *plan.obstacle != '\0'
                                ? plan.obstacle
                                : "The rows are computed first: for a window, a LIMIT, DISTINCT, UNION or GROUP BY in "
                                  "a subquery, a materialized CTE or a security_barrier view."),
            errhint("Write sum(metric) or coa.measure(metric) with its GROUP BY directly over the view, and do the "
                    "rest in an outer query."));
  }
}

void beginScan(ForeignScanState* node, int /*flags*/) {
  if (const ScanPlan plan = ScanPlan::unpack(planOf(node).fdw_private); plan.kind == ScanPlan::Kind::Rows) {
    refuseLostGrouping(node, plan);
  }
  // A value may outgrow the length that its column had when the view was made.
  TupleDesc types = CreateTupleDescCopy(node->ss.ss_ScanTupleSlot->tts_tupleDescriptor);
  for (int i = 0; i < types->natts; ++i) {
    TupleDescAttr(types, i)->atttypmod = -1;
  }
  as<RunningScan>(node->fdw_state = palloc(sizeof(RunningScan))) = {
      .parameters = ExecInitExprList(planOf(node).fdw_exprs, &node->ss.ps),
      .memory = AllocSetContextCreateInternal(CurrentMemoryContext, "coa metric view", ALLOCSET_DEFAULT_SIZES),
      .row = ExecInitExtraTupleSlot(node->ss.ps.state, types, &TTSOpsMinimalTuple)};
}

// With constants in place of parameters, the compiler sees periods and the planner sees values.
List* withValues(ForeignScanState* node, List* expressions, const std::vector<Node*>& outsideValues) {
  return reinterpret_cast<List*>(replaceNodes(expressions, [&](Node* part) -> void* {
    if (IsA(part, Var) && as<Var>(part).varno == kOutsideValue) {
      return outsideValues[as<Var>(part).varattno - 1];
    }
    if (!IsA(part, Param)) {
      return nullptr;
    }
    Const* value = makeNullConst(exprType(part), exprTypmod(part), exprCollation(part));
    auto* state = static_cast<ExprState*>(list_nth(stateOf(node).parameters, positionIn(planOf(node).fdw_exprs, part)));
    value->constvalue = ExecEvalExpr(state, node->ss.ps.ps_ExprContext, &value->constisnull);
    return value;
  }));
}

void compileStatement(ForeignScanState* node) {
  ScanPlan plan = ScanPlan::unpack(planOf(node).fdw_private);
  const Matches matches = outerPlanState(node) != nullptr ? readMatches(outerPlanState(node), plan.columns) : Matches{};
  guarded([&] {
    for (List** expressions : {&plan.conditions, &plan.keys, &plan.aggregates}) {
      *expressions = withValues(node, *expressions, matches.outsideValues);
    }
    for (Node* condition : matches.conditions) {
      plan.conditions = lappend(plan.conditions, condition);
    }
  });
  MetricView view(plan.table);
  const std::string sql = statementFor(plan, view, matches.repeatsRows);
  const std::string rollups = view.rollupsUsed();
  guarded([&] {
    stateOf(node).sql = pstrdup(sql.c_str());
    stateOf(node).rollups = pstrdup(rollups.c_str());
  });
}

void runStatement(RunningScan& scan) {
  scan.rows = guarded([] { return tuplestore_begin_heap(false, false, work_mem); });
  const SpiConnection connection;
  guardedQuery([&] {
    SPIExecuteOptions options{.read_only = true, .dest = CreateDestReceiver(DestTuplestore)};
    SetTuplestoreDestReceiverParams(options.dest, scan.rows, scan.memory, false, scan.row->tts_tupleDescriptor,
                                    "a metric view's columns do not have the types of its metrics and dimensions");
    SPI_execute_extended(scan.sql, &options);
  });
}

void forgetRows(RunningScan& scan) {
  if (scan.rows != nullptr) {
    ExecClearTuple(scan.row);
    tuplestore_end(std::exchange(scan.rows, nullptr));
  }
}

TupleTableSlot* nextRow(ForeignScanState* node) {
  RunningScan& scan = stateOf(node);
  MemoryContext outer = MemoryContextSwitchTo(scan.memory);
  if (scan.rows == nullptr) {
    scan.sql = nullptr;
    MemoryContextReset(scan.memory);
    atBoundary([&] {
      compileStatement(node);
      runStatement(scan);
    });
  }
  const bool found = tuplestore_gettupleslot(scan.rows, true, false, scan.row);
  MemoryContextSwitchTo(outer);
  return found ? ExecCopySlot(node->ss.ss_ScanTupleSlot, scan.row) : ExecClearTuple(node->ss.ss_ScanTupleSlot);
}

void restartScan(ForeignScanState* node) {
  if (node->ss.ps.chgParam != nullptr) {
    forgetRows(stateOf(node));
  } else if (stateOf(node).rows != nullptr) {
    tuplestore_rescan(stateOf(node).rows);
  }
}

void endScan(ForeignScanState* node) { forgetRows(stateOf(node)); }

void explainScan(ForeignScanState* node, ExplainState* explanation) {
  const RunningScan& scan = stateOf(node);
  if (scan.sql == nullptr && outerPlanState(node) == nullptr && scan.parameters == NIL) {
    atBoundary([node] { compileStatement(node); });
  }
  if (scan.sql != nullptr && *scan.rollups != '\0') {
    ExplainPropertyText("Rollups", scan.rollups, explanation);
  }
  if (scan.sql != nullptr && explanation->verbose) {
    ExplainPropertyText("Metric SQL", scan.sql, explanation);
  }
}

}  // namespace

COA_FUNCTION(coa_metric_view_handler) {
  installGroupingHook();
  auto& routine = as<FdwRoutine>(guarded([] { return palloc0(sizeof(FdwRoutine)); }));
  routine.type = T_FdwRoutine;
  setPlannerCallbacks(routine);
  routine.BeginForeignScan = beginScan;
  routine.IterateForeignScan = nextRow;
  routine.ReScanForeignScan = restartScan;
  routine.EndForeignScan = endScan;
  routine.ExplainForeignScan = explainScan;
  return PointerGetDatum(&routine);
}

}  // namespace coa::pg
