// Takes over the grouping of a query that aggregates a metric. README.md has the method.

#include <utility>

#include "pg/fdw/expressions.h"
#include "pg/fdw/planner.h"

extern "C" {
#include <catalog/pg_type.h>
#include <nodes/makefuncs.h>
#include <optimizer/optimizer.h>
#include <optimizer/pathnode.h>
#include <optimizer/planner.h>
#include <optimizer/tlist.h>
#include <rewrite/rewriteManip.h>
#include <utils/lsyscache.h>
}

namespace coa::pg {
namespace {

class Takeover {
 public:
  Takeover(PlannerInfo* root, RelOptInfo* view)
      : root_(root),
        view_(view),
        scan_(*plannedScanOf(view)),
        plan_{.kind = ScanPlan::Kind::Groups, .table = scan_.plan.table, .conditions = scan_.plan.conditions},
        matched_(bms_copy(scan_.testedLater)) {}

  void replacePaths(RelOptInfo* joined, RelOptInfo* grouped) {
    checkRows();
    keys_ = get_sortgrouplist_exprs(root_->parse->groupClause, root_->processed_tlist);
    collectOutputs(reinterpret_cast<Node*>(listOf({grouped->reltarget->exprs, root_->parse->havingQual})), this);
    planKeys();
    planAggregates();
    plan_.countsRows = countsRows(grouped->reltarget->exprs);
    Path* outer = planOuterPath(joined);
    if (obstacle_ != nullptr) {
      scan_.plan.obstacle = obstacle_;
      return;
    }
    if (outer != nullptr) {
      scan_.plan.kind = ScanPlan::Kind::Distinct;
      scan_.plan.columns = plan_.columns;
      scan_.plan.metrics = readsRows_ ? NIL : plan_.metrics;
    }
    ForeignPath* path = newForeignPath(grouped);
    path->fdw_outerpath = outer;
    path->fdw_private = listOf({plan_.pack(), root_->parse->havingQual, scanOutputs()});
    grouped->serverid = view_->serverid;
    grouped->fdwroutine = view_->fdwroutine;
    grouped->pathlist = lappend(NIL, path);
    grouped->partial_pathlist = NIL;
  }

 private:
  void refuseIf(bool condition, const char* obstacle) {
    if (condition && obstacle_ == nullptr) {
      obstacle_ = obstacle;
    }
  }

  bool readsMetric(const Bitmapset* columns) const {
    return bms_overlap(columns, scan_.metrics) || bms_is_member(0, columns);
  }

  void checkRows() {
    refuseIf(readsMetric(scan_.testedLater), "A WHERE or join condition tests a metric. Test its sum in HAVING.");
    refuseIf(contain_volatile_functions(reinterpret_cast<Node*>(root_->parse->jointree)),
             "A condition calls a volatile function.");
  }

  static bool collectOutputs(Node* node, void* closure) {
    auto& self = as<Takeover>(closure);
    if (node == nullptr || list_member(self.keys_, node)) {
      return false;
    }
    if (IsA(node, Aggref) || IsA(node, GroupingFunc)) {
      self.aggregates_ = list_append_unique(self.aggregates_, node);
    } else if (IsA(node, Var) || IsA(node, PlaceHolderVar)) {
      self.keys_ = lappend(self.keys_, node);  // It depends on a grouped primary key, so it splits no group.
    } else {
      expression_tree_walker(node, asCallback(collectOutputs), closure);
    }
    return false;
  }

  // An expression over one row of the join. What the metric query cannot compute, the outer plan does.
  Node* rowValue(void* expression) {
    const Bitmapset* columns = attributesIn(expression, view_->relid);
    refuseIf(readsMetric(columns), "A metric is grouped by, or stands inside an expression that is not linear.");
    if (expression == nullptr || isShippable(expression, view_->relid)) {
      return shipped(expression, view_->relid);
    }
    auto* node = static_cast<Node*>(expression);
    refuseIf(contain_volatile_functions(node), "A key or an aggregate calls a volatile function.");
    matched_ = bms_add_members(matched_, columns);
    outside_ = list_append_unique(outside_, node);
    return reinterpret_cast<Node*>(makeVar(kOutsideValue, static_cast<AttrNumber>(positionIn(outside_, node) + 1),
                                           exprType(node), exprTypmod(node), exprCollation(node), 0));
  }

  List* keyPositions(const List* references) const {
    List* positions = NIL;
    for (const int reference : eachInt(references)) {
      positions =
          lappend_int(positions, positionIn(keys_, get_sortgroupref_tle(reference, root_->processed_tlist)->expr));
    }
    return positions;
  }

  // Since 18 a key is marked as one that grouping sets can make null, which it is not yet in the rows that are grouped.
  static Node* beforeGrouping([[maybe_unused]] const PlannerInfo* root, Node* key) {
#if PG_VERSION_NUM >= 180000
    if (root->group_rtindex > 0) {
      return remove_nulling_relids(key, bms_make_singleton(root->group_rtindex), nullptr);
    }
#endif
    return key;
  }

  void planKeys() {
    List* all = NIL;
    for (Node* key : each<Node>(keys_)) {
      refuseIf(isFixed(key) && root_->parse->groupingSets != NIL, "A grouping set has a constant in it.");
      refuseIf(expression_returns_set(key), "A key returns a set.");
      all = lappend_int(all, list_length(plan_.keys));
      plan_.keys = lappend(plan_.keys, rowValue(beforeGrouping(root_, key)));
    }
    // The planner has written out ROLLUP and CUBE by now.
    for (const List* set : each<List>(root_->parse->groupingSets)) {
      plan_.groupingSets = lappend(plan_.groupingSets, keyPositions(set));
    }
    if (plan_.groupingSets == NIL) {
      plan_.groupingSets = lappend(NIL, all);
    }
  }

  void planAggregates() {
    for (Node* original : each<Node>(aggregates_)) {
      void* copy = copyObjectImpl(original);
      if (IsA(copy, GroupingFunc)) {
        as<GroupingFunc>(copy).refs = keyPositions(as<GroupingFunc>(copy).refs);
        as<GroupingFunc>(copy).args = NIL;
      } else if (bms_overlap(attributesIn(as<Aggref>(copy).args, view_->relid), scan_.metrics)) {
        planMeasure(as<Aggref>(copy));
      } else {
        planRowAggregate(as<Aggref>(copy));
      }
      plan_.aggregates = lappend(plan_.aggregates, copy);
    }
  }

  bool countsRows(List* outputs) const {
    List* read = list_copy(outputs);
    for (Node* condition : each<Node>(reinterpret_cast<List*>(root_->parse->havingQual))) {
      read = asksForAnyRow(condition) ? read : lappend(read, condition);
    }
    return containsNode(read, [this](Node* node) {
      return IsA(node, Aggref) && !ignoresDuplicates(as<Aggref>(node)) &&
             !readsMetric(attributesIn(as<Aggref>(node).args, view_->relid));
    });
  }

  // Leaves a pivot's CASE as a FILTER, and its ELSE 0 as a COALESCE.
  void planMeasure(Aggref& aggregate) {
    const Measure measure = measureOf(aggregate, view_->relid, scan_.metrics);
    refuseIf(measure.value == nullptr || !isShippable(measure.value, view_->relid),
             "Only sum() and coa.measure() give the value of a metric, or of a linear expression over metrics.");
    if (obstacle_ != nullptr) {
      return;
    }
    Expr*& argument = as<TargetEntry>(linitial(aggregate.args)).expr;
    Node* value = shipped(measure.value, view_->relid);
    if (measure.zeroIfNone) {
      CoalesceExpr orZero{.xpr = {T_CoalesceExpr},
                          .coalescetype = exprType(value),
                          .args = listOf({value, as<CaseExpr>(argument).defresult})};
      value = static_cast<Node*>(copyObjectImpl(&orZero));
    }
    argument = reinterpret_cast<Expr*>(value);
    aggregate.aggfilter = reinterpret_cast<Expr*>(rowValue(measure.condition));
    const Bitmapset* metrics = attributesIn(value, kViewColumn);
    for (int number = 0; (number = bms_next_member(metrics, number)) > 0;) {
      plan_.metrics = list_append_unique_int(plan_.metrics, number);
    }
  }

  void planRowAggregate(Aggref& aggregate) {
    readsRows_ = true;
    refuseIf(contain_var_clause(reinterpret_cast<Node*>(aggregate.aggdirectargs)) ||
                 !isShippable(aggregate.aggdirectargs, view_->relid),
             "An ordered-set aggregate has a direct argument that is not a constant.");
    for (TargetEntry* argument : each<TargetEntry>(aggregate.args)) {
      argument->expr = reinterpret_cast<Expr*>(rowValue(argument->expr));
    }
    aggregate.aggfilter = reinterpret_cast<Expr*>(rowValue(aggregate.aggfilter));
  }

  // The query's FROM and WHERE, returning the matched dimensions and the outside values. Null if the view is all of it.
  Path* planOuterPath(RelOptInfo* joined) {
    if ((joined == view_ && scan_.localConditions == NIL && outside_ == NIL) || obstacle_ != nullptr) {
      return nullptr;
    }
    PathTarget* target = create_empty_pathtarget();
    for (int number = 0; (number = bms_next_member(matched_, number)) > 0;) {
      plan_.columns = lappend_int(plan_.columns, number);
      add_column_to_pathtarget(target, &columnOf(view_, scan_, number)->xpr, 0);
    }
    for (Expr* value : each<Expr>(outside_)) {
      add_column_to_pathtarget(target, value, 0);
    }
    for (const Node* value : each<Node>(target->exprs)) {
      refuseIf(!OidIsValid(get_array_type(exprType(value))) || get_typtype(exprType(value)) == TYPTYPE_PSEUDO,
               "A join or subquery matches on an array or a record, or supplies one.");
    }
    return &create_projection_path(root_, joined, joined->cheapest_total_path, target)->path;
  }

  static bool isFixed(const Node* key) { return IsA(key, Const) || IsA(key, Param); }

  // The server looks for these in the outputs and in HAVING. It must not find a parameter, which it evaluates for us.
  List* scanOutputs() const {
    List* outputs = NIL;
    for (Node* node : each<Node>(list_concat_copy(keys_, aggregates_))) {
      void* value = isFixed(node) ? makeNullConst(exprType(node), -1, exprCollation(node)) : copyObjectImpl(node);
      outputs = lappend(outputs, makeTargetEntry(static_cast<Expr*>(value),
                                                 static_cast<AttrNumber>(list_length(outputs) + 1), nullptr, false));
    }
    return outputs;
  }

  PlannerInfo* root_;
  RelOptInfo* view_;
  PlannedScan& scan_;
  ScanPlan plan_;
  Bitmapset* matched_;
  List* keys_ = NIL;
  List* aggregates_ = NIL;
  List* outside_ = NIL;
  bool readsRows_ = false;
  const char* obstacle_ = nullptr;
};

create_upper_paths_hook_type earlierUpperPathsHook = nullptr;

void planUpperPaths(PlannerInfo* root, UpperRelationKind stage, RelOptInfo* input, RelOptInfo* output, void* extra) {
  if (earlierUpperPathsHook != nullptr) {
    earlierUpperPathsHook(root, stage, input, output, extra);
  }
  if (stage != UPPERREL_GROUP_AGG || IS_OTHER_REL(output) || is_dummy_rel(input)) {
    return;
  }
  RelOptInfo* summed = nullptr;
  for (RelOptInfo* relation : std::span(root->simple_rel_array, root->simple_rel_array_size)) {
    PlannedScan* scan = plannedScanOf(relation);
    if (scan == nullptr || !scan->isSummed) {
      continue;
    }
    if (summed != nullptr) {
      scan->plan.obstacle = plannedScanOf(summed)->plan.obstacle = "One GROUP BY aggregates the metrics of two views.";
      return;
    }
    summed = relation;
  }
  if (summed != nullptr) {
    Takeover(root, summed).replacePaths(input, output);
  }
}

}  // namespace

void installGroupingHook() {
  static bool installed = false;
  if (!std::exchange(installed, true)) {
    earlierUpperPathsHook = std::exchange(create_upper_paths_hook, planUpperPaths);
  }
}

}  // namespace coa::pg
