#include "pg/fdw/lost_grouping.h"

#include <algorithm>
#include <array>
#include <utility>

#include "pg/fdw/expressions.h"

extern "C" {
#include <miscadmin.h>
#include <utils/lsyscache.h>
}

namespace coa::pg {
namespace {

// They hand back every value as it is.
bool onlyCollects(Oid aggregate) {
  constexpr std::array<std::string_view, 7> kNames = {"array_agg",        "json_agg",   "jsonb_agg", "json_object_agg",
                                                      "jsonb_object_agg", "string_agg", "xmlagg"};
  return std::ranges::find(kNames, builtInName(aggregate)) != kNames.end();
}

// In a set of columns, stands for all of them.
constexpr int kEveryColumn = 0;

bool includes(const Bitmapset* columns, int number) {
  return number == 0 ? !bms_is_empty(columns)
                     : number > 0 && (bms_is_member(number, columns) || bms_is_member(kEveryColumn, columns));
}

class MetricTrail {
 public:
  MetricTrail(PlannedStmt* statement, ForeignScan* source, Bitmapset* metrics)
      : statement_(statement),
        source_(source),
        metrics_(metrics),
        subplans_(static_cast<Bitmapset**>(palloc0(sizeof(Bitmapset*) * (list_length(statement->subplans) + 1)))) {}

  // Parameters and subplans carry values against the order of the tree, so it is walked until nothing more is reached.
  const char* findAggregate() {
    while (std::exchange(grew_, false)) {
      for (int id = 1; id <= list_length(statement_->subplans); ++id) {
        grow(subplans_[id], outputsOf(static_cast<Plan*>(list_nth(statement_->subplans, id - 1))));
      }
      outputsOf(statement_->planTree);
    }
    return found_;
  }

 private:
  // The columns of a node's inputs that hold a metric, or something computed from one.
  struct Inputs {
    Bitmapset* outer;
    Bitmapset* inner;
    Bitmapset* scanned;
  };

  void grow(Bitmapset*& set, const Bitmapset* more) {
    grew_ |= !bms_is_subset(more, set);
    set = bms_add_members(set, more);
  }

  void markParameter(int id) { grow(parameters_, bms_make_singleton(id)); }

  bool carries(void* expression, const Inputs& inputs) {
    return containsNode(expression, [&](Node* node) {
      if (IsA(node, Var)) {
        const int input = as<Var>(node).varno;
        return includes(input == OUTER_VAR   ? inputs.outer
                        : input == INNER_VAR ? inputs.inner
                                             : inputs.scanned,
                        as<Var>(node).varattno);
      }
      if (IsA(node, Param)) {
        return as<Param>(node).paramkind == PARAM_EXEC && bms_is_member(as<Param>(node).paramid, parameters_);
      }
      return IsA(node, SubPlan) && returnsValues(as<SubPlan>(node));
    });
  }

  bool returnsValues(const SubPlan& subplan) const {
    const SubLinkType type = subplan.subLinkType;
    return (type == EXPR_SUBLINK || type == ARRAY_SUBLINK) && !bms_is_empty(subplans_[subplan.plan_id]);
  }

  void checkAggregate(Oid function, List* arguments, const Inputs& inputs) {
    if (onlyCollects(function) || !carries(arguments, inputs)) {
      return;
    }
    auto* first = static_cast<Node*>(linitial(arguments));
    first = IsA(first, TargetEntry) ? reinterpret_cast<Node*>(as<TargetEntry>(first).expr) : first;
    if (builtInName(function) != "count" || !type_is_rowtype(exprType(first))) {
      found_ = get_func_name(function);
    }
  }

  void inspect(Node* node, const Inputs& inputs) {
    if (IsA(node, Aggref)) {
      checkAggregate(as<Aggref>(node).aggfnoid, as<Aggref>(node).args, inputs);
    } else if (IsA(node, WindowFunc) && as<WindowFunc>(node).winagg) {
      checkAggregate(as<WindowFunc>(node).winfnoid, as<WindowFunc>(node).args, inputs);
    } else if (IsA(node, SubPlan)) {
      const SubPlan& subplan = as<SubPlan>(node);
      for (int i = 0; i < list_length(subplan.args); ++i) {
        if (carries(list_nth(subplan.args, i), inputs)) {
          markParameter(list_nth_int(subplan.parParam, i));
        }
      }
      if (returnsValues(subplan)) {
        std::ranges::for_each(eachInt(subplan.setParam), [this](int id) { markParameter(id); });
      }
    }
  }

  Bitmapset* outputsOfAll(const List* plans) {
    Bitmapset* outputs = nullptr;
    for (Plan* plan : each<Plan>(plans)) {
      outputs = bms_add_members(outputs, outputsOf(plan));
    }
    return outputs;
  }

  Inputs inputsOf(Plan* plan) {
    Inputs inputs{.outer = outputsOf(plan->lefttree)};
    if (IsA(plan, NestLoop)) {
      for (NestLoopParam* parameter : each<NestLoopParam>(as<NestLoop>(plan).nestParams)) {
        if (carries(parameter->paramval, inputs)) {
          markParameter(parameter->paramno);
        }
      }
    }
    inputs.inner = outputsOf(plan->righttree);
    const auto scanEverythingIf = [&](bool condition) {
      inputs.scanned = condition ? bms_make_singleton(kEveryColumn) : nullptr;
    };
    switch (nodeTag(plan)) {
      case T_ForeignScan:
        inputs.scanned = plan == &source_->scan.plan ? metrics_ : nullptr;
        if (!bms_is_empty(inputs.outer) && as<ForeignScan>(plan).fs_server == source_->fs_server) {
          found_ = "sum";  // They are the outside values of another view's groups.
        }
        break;
      case T_SubqueryScan:
        inputs.scanned = outputsOf(as<SubqueryScan>(plan).subplan);
        break;
      case T_CteScan:
        inputs.scanned = subplans_[as<CteScan>(plan).ctePlanId];
        break;
      case T_Append:
        inputs.outer = outputsOfAll(as<Append>(plan).appendplans);
        break;
      case T_MergeAppend:
        inputs.outer = outputsOfAll(as<MergeAppend>(plan).mergeplans);
        break;
      case T_RecursiveUnion:
        inputs.outer = bms_union(inputs.outer, inputs.inner);
        if (!bms_is_empty(inputs.outer)) {
          markParameter(as<RecursiveUnion>(plan).wtParam);
        }
        break;
      case T_WorkTableScan:
        scanEverythingIf(bms_is_member(as<WorkTableScan>(plan).wtParam, parameters_));
        break;
      case T_FunctionScan:
        scanEverythingIf(carries(as<FunctionScan>(plan).functions, inputs));
        break;
      case T_TableFuncScan:
        scanEverythingIf(carries(as<TableFuncScan>(plan).tablefunc, inputs));
        break;
      case T_ValuesScan:
        scanEverythingIf(carries(as<ValuesScan>(plan).values_lists, inputs));
        break;
      case T_CustomScan:
        scanEverythingIf(!bms_is_empty(bms_union(inputs.outer, outputsOfAll(as<CustomScan>(plan).custom_plans))));
        break;
      default:
        break;
    }
    return inputs;
  }

  Bitmapset* outputsOf(Plan* plan) {
    if (plan == nullptr) {
      return nullptr;
    }
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    const Inputs inputs = inputsOf(plan);
    containsNode(listOf({plan->initPlan, plan->targetlist, plan->qual}), [&](Node* node) {
      inspect(node, inputs);
      return false;
    });
    Bitmapset* outputs = nullptr;
    for (TargetEntry* output : each<TargetEntry>(plan->targetlist)) {
      if (carries(output->expr, inputs)) {
        outputs = bms_add_member(outputs, output->resno);
      }
    }
    return outputs;
  }

  PlannedStmt* statement_;
  ForeignScan* source_;
  Bitmapset* metrics_;
  Bitmapset** subplans_;  // Their outputs, by plan id.
  Bitmapset* parameters_ = nullptr;
  bool grew_ = true;
  const char* found_ = nullptr;
};

}  // namespace

const char* aggregateOverRows(PlannedStmt* statement, ForeignScan* scan, Bitmapset* metrics) {
  return MetricTrail(statement, scan, metrics).findAggregate();
}

}  // namespace coa::pg
