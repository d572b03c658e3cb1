// Plans the scan of a metric view's foreign table.

#include "pg/fdw/planner.h"

#include <algorithm>

#include "pg/fdw/expressions.h"

extern "C" {
#include <nodes/makefuncs.h>
#include <optimizer/cost.h>
#include <optimizer/optimizer.h>
#include <optimizer/pathnode.h>
#include <optimizer/planmain.h>
#include <optimizer/restrictinfo.h>
#include <utils/lsyscache.h>
}

namespace coa::pg {
namespace {

// Nothing is known of the facts until the metrics are compiled. The cost is paid once, which favours no join order.
constexpr double kGuessedRows = 1000;
constexpr Cost kGuessedCost = 1000;

template <class Test>
bool hasAggregate(PlannerInfo* root, Test test) {
  return containsNode(listOf({root->processed_tlist, root->parse->havingQual}),
                      [&](Node* node) { return IsA(node, Aggref) && test(as<Aggref>(node)); });
}

bool queryIgnoresDuplicates(PlannerInfo* root) {
  Query* query = root->parse;
  if (contain_volatile_functions(reinterpret_cast<Node*>(listOf({root->processed_tlist, query->jointree})))) {
    return false;
  }
  if (query->hasAggs || query->groupClause != NIL) {
    return !hasAggregate(root, [](const Aggref& aggregate) { return !ignoresDuplicates(aggregate); });
  }
  return query->distinctClause != NIL && !query->hasWindowFuncs;
}

// In these sets 0 stands for the query's outputs.
bool namesOtherRelation(const Bitmapset* relations, Index own) {
  return !bms_is_subset(relations, bms_add_member(bms_make_singleton(0), static_cast<int>(own)));
}

Bitmapset* joinedColumns(PlannerInfo* root, RelOptInfo* view) {
  Bitmapset* columns = nullptr;
  for (int number = 0; number <= view->max_attr; ++number) {
    if (namesOtherRelation(view->attr_needed[number - view->min_attr], view->relid)) {
      columns = bms_add_member(columns, number);
    }
  }
  for (const PlaceHolderInfo* placeholder : each<PlaceHolderInfo>(root->placeholder_list)) {
    if (namesOtherRelation(placeholder->ph_needed, view->relid)) {
      columns = bms_add_members(columns, attributesIn(placeholder->ph_var, view->relid));
    }
  }
  return columns;
}

bool isNullable(PlannerInfo* root, RelOptInfo* view) {
  return std::ranges::any_of(each<SpecialJoinInfo>(root->join_info_list), [view](const SpecialJoinInfo* join) {
    return bms_is_subset(view->relids, join->syn_righthand) ||
           (join->jointype == JOIN_FULL && bms_is_subset(view->relids, join->syn_lefthand));
  });
}

// The joins would drop them, and the grouping needs to see which of their values came through.
void keepAboveJoins(PlannerInfo* root, RelOptInfo* view, const PlannedScan& scan) {
  List* columns = NIL;
  for (int number = 0; (number = bms_next_member(scan.testedLater, number)) > 0;) {
    columns = lappend(columns, columnOf(view, scan, number));
  }
#if PG_VERSION_NUM >= 160000
  add_vars_to_targetlist(root, columns, bms_make_singleton(0));
#else
  add_vars_to_targetlist(root, columns, bms_make_singleton(0), false);
#endif
}

void sizeScan(PlannerInfo* root, RelOptInfo* view, Oid table) {
  auto& scan = as<PlannedScan>(view->fdw_private = palloc0(sizeof(PlannedScan)));
  scan.plan = {.table = table};
  scan.metrics = metricColumnsOf(table);
  for (const RestrictInfo* condition : each<RestrictInfo>(view->baserestrictinfo)) {
    if (isShippable(condition->clause, view->relid) &&
        !bms_overlap(attributesIn(condition->clause, view->relid), scan.metrics)) {
      scan.plan.conditions = lappend(scan.plan.conditions, shipped(condition->clause, view->relid));
    } else {
      scan.localConditions = lappend(scan.localConditions, condition->clause);
    }
  }

  const Bitmapset* read = attributesIn(listOf({view->reltarget->exprs, scan.localConditions}), view->relid);
  for (int number = 1; number <= view->max_attr; ++number) {
    if (bms_is_member(number, read) || bms_is_member(0, read)) {
      scan.plan.columns = lappend_int(scan.plan.columns, number);
    }
  }
  if (!bms_overlap_list(scan.metrics, scan.plan.columns) && queryIgnoresDuplicates(root)) {
    scan.plan.kind = ScanPlan::Kind::Distinct;
  }

  scan.isSummed = view->reloptkind == RELOPT_BASEREL && hasAggregate(root, [&](Aggref& aggregate) {
                    return bms_overlap(attributesIn(&aggregate, view->relid), scan.metrics);
                  });
  if (scan.isSummed && isNullable(root, view)) {
    scan.isSummed = false;
    scan.plan.obstacle = "The view is on the nullable side of an outer join.";
  }
  if (scan.isSummed) {
    scan.testedLater = bms_union(joinedColumns(root, view), attributesIn(scan.localConditions, view->relid));
    keepAboveJoins(root, view, scan);
  }
  view->rows = view->tuples = kGuessedRows;
}

void addScanPath(PlannerInfo* root, RelOptInfo* view, Oid /*table*/) {
  ForeignPath* path = newForeignPath(view);
  path->path.param_info = get_baserel_parampathinfo(root, view, view->lateral_relids);
  add_path(view, &path->path);
}

List* parametersOf(const ScanPlan& plan) {
  List* parameters = NIL;
  containsNode(listOf({plan.conditions, plan.keys, plan.aggregates}), [&](Node* node) {
    if (IsA(node, Param)) {
      parameters = list_append_unique(parameters, node);
    }
    return false;
  });
  return parameters;
}

ForeignScan* makeScanNode(PlannerInfo* /*root*/, RelOptInfo* relation, Oid /*table*/, ForeignPath* path, List* outputs,
                          List* clauses, Plan* outerPlan) {
  if (IS_UPPER_REL(relation)) {
    auto* packed = static_cast<List*>(linitial(path->fdw_private));
    return make_foreignscan(outputs, static_cast<List*>(lsecond(path->fdw_private)), 0,
                            parametersOf(ScanPlan::unpack(packed)), packed,
                            static_cast<List*>(lthird(path->fdw_private)), NIL, outerPlan);
  }
  const PlannedScan& scan = *plannedScanOf(relation);
  List* conditions = NIL;
  for (const RestrictInfo* clause : each<RestrictInfo>(clauses)) {
    const bool isShipped =
        list_member_ptr(relation->baserestrictinfo, clause) && !list_member_ptr(scan.localConditions, clause->clause);
    if (!isShipped && !clause->pseudoconstant) {
      conditions = lappend(conditions, clause->clause);
    }
  }
  return make_foreignscan(outputs, conditions, relation->relid, parametersOf(scan.plan), scan.plan.pack(), NIL, NIL,
                          nullptr);
}

}  // namespace

void setPlannerCallbacks(FdwRoutine& routine) {
  routine.GetForeignRelSize = sizeScan;
  routine.GetForeignPaths = addScanPath;
  routine.GetForeignPlan = makeScanNode;
}

PlannedScan* plannedScanOf(const RelOptInfo* relation) {
  const bool isOurs =
      relation != nullptr && relation->fdwroutine != nullptr && relation->fdwroutine->GetForeignRelSize == sizeScan;
  return isOurs ? static_cast<PlannedScan*>(relation->fdw_private) : nullptr;
}

Var* columnOf(const RelOptInfo* view, const PlannedScan& scan, int number) {
  Var* column = makeVar(static_cast<int>(view->relid), static_cast<AttrNumber>(number), InvalidOid, -1, InvalidOid, 0);
  get_atttypetypmodcoll(scan.plan.table, column->varattno, &column->vartype, &column->vartypmod, &column->varcollid);
  return column;
}

ForeignPath* newForeignPath(RelOptInfo* relation) {
  auto* path = static_cast<ForeignPath*>(palloc0(sizeof(ForeignPath)));
  NodeSetTag(path, T_ForeignPath);
  path->path.pathtype = T_ForeignScan;
  path->path.parent = relation;
  path->path.pathtarget = relation->reltarget;
  path->path.rows = kGuessedRows;
  path->path.startup_cost = kGuessedCost;
  path->path.total_cost = kGuessedCost + kGuessedRows * DEFAULT_CPU_TUPLE_COST;
  return path;
}

}  // namespace coa::pg
