#include "reader/meaning/figures.h"

#include <algorithm>

#include "reader/meaning/amounts.h"
#include "reader/meaning/choices.h"
#include "reader/meaning/phrase.h"
#include "reader/meaning/traversal.h"

namespace coa::reader {
namespace {

bool picksRows(const Context& context, const Frame& frame, const Term& measure) {
  return std::ranges::any_of(frame.conditions, [&](const Condition& test) {
    return test.kind == ConditionKind::Test && test.subject.path == measure.path &&
           (namesRow(context, test.subject) || samePlace(test.subject, measure));
  });
}

bool asksForList(const Frame& frame, const Finishing& finishing) {
  return frame.distinct || frame.isUniversal || !frame.order.empty() || frame.limit > 0 || finishing.saysList;
}

// Whether the conditions choose among the measure's rows by something other than the measure or the row's own name.
bool choosesManyRows(const Context& context, const Frame& frame, const Term& measure) {
  const auto chooses = [](const Condition& test) { return test.kind != ConditionKind::Present; };
  return std::ranges::any_of(frame.conditions, chooses) && !picksRows(context, frame, measure);
}

class FigureFinder {
 public:
  FigureFinder(const Context& context, Frame& frame, const Finishing& finishing)
      : context_(context), model_(context.model), frame_(frame), finishing_(finishing) {}

  std::optional<double> run() && {
    resolveCounts();
    rankByTotal();
    return resolveMeasures() && !lacksFigure() && resolveLimit() && rankPlural() ? std::optional(cost_) : std::nullopt;
  }

 private:
  bool isMany(const Path& from, const Path& to) const { return isToMany(model_, between(from, to)); }

  void resolveCounts() {
    std::optional<Term> count;
    forAllTerms(std::as_const(frame_),
                [&](const Term& term) { count = !count && term.aggregate == Aggregate::Count ? term : count; });
    const auto plain = std::ranges::find_if(frame_.outputs, [](const Term& term) { return !term.isAggregated(); });
    forAllTerms(frame_, [&](Term& term) {
      if (term.kind != TermKind::SomeCount) {
        return;
      }
      if (!count) {
        count =
            rowOf(model_, frame_.root, frame_.thing.value_or(plain == frame_.outputs.end() ? term.path : plain->path));
        count->aggregate = Aggregate::Count;
        cost_ += 0.2;
      }
      term = *count;
    });
    for (Term& output : std::exchange(frame_.outputs, {})) {
      addTerm(frame_.outputs, std::move(output));
    }
  }

  // "the refund amount last month" and "revenue from Kitchen" are one figure, as "the refund amounts" and "the budget"
  // are not.
  bool isTotal(const Term& measure) const {
    const Column& column = context_.columnOf(measure);
    const auto isPeriod = [&](const Condition& test) {
      return test.kind == ConditionKind::Test && test.op != Op::Known && isTime(context_, test.subject) &&
             !context_.columnOf(test.subject).isBirth && context_.columnOf(test.subject).timeCost < 0.65 &&
             !isMany(measure.path, test.subject.path);
    };
    const bool isList = (frame_.isPlural && !isNamedInPlural(column)) || asksForList(frame_, finishing_);
    return !isList && !finishing_.isInner && !hasAnyOf(column.words, lore().intensive) &&
           (recordsEvents(model_, column.table) || std::ranges::any_of(frame_.conditions, isPeriod) ||
            (isNameless(model_, column.table) && choosesManyRows(context_, frame_, measure))) &&
           !picksRows(context_, frame_, measure);
  }

  // "the latest orders" are all of them, from the latest. False where a larger query has to know how many are meant.
  bool rankPlural() {
    if (!finishing_.rankedPlural || frame_.limit > 0 || !frame_.groups.empty() || !frame_.order.empty()) {
      return true;
    }
    const Term& noun = *finishing_.rankedPlural;
    if (noun.isPlain()) {
      listExtremes(noun.id);
      return true;
    }
    const auto isNoun = [&](const Term& owner) { return noun.isRow() && owner.isRow() && owner.id == noun.id; };
    if (const std::optional<Pick>& pick = frame_.pick;
        pick && pick->nth == 0 && !pick->key.term.isAggregated() && isNoun(*pick->owner)) {
      // "Which building has the largest apartments?" still asks for one.
      const bool showsNoun = std::ranges::count(frame_.outputs, pick->owner->path, &Term::path) > 0;
      frame_.limit = showsNoun || isTime(context_, pick->key.term) ? kAllRows : 0;
    }
    return std::ranges::none_of(frame_.conditions, [&](const Condition& own) {
      return own.kind == ConditionKind::Among && own.query->withTies && own.query->nth == 0 && isNoun(*own.owner) &&
             (isTime(context_, own.query->order[0].term) || samePlace(own.query->order[0].term, frame_.outputs[0]));
    });
  }

  // "the highest prices"
  void listExtremes(int column) {
    Term figure = frame_.outputs[0];
    if (!frame_.isField() || frame_.pick || figure.kind != TermKind::Column || figure.id != column ||
        figure.overGroups != Aggregate::None || !figure.filter.empty() || isNamedInPlural(model_.columns[column]) ||
        (figure.aggregate != Aggregate::Maximum && figure.aggregate != Aggregate::Minimum)) {
      return;
    }
    const bool descending = std::exchange(figure.aggregate, Aggregate::None) == Aggregate::Maximum;
    frame_.outputs = {rowOf(model_, frame_.root, figure.path)};
    frame_.pick = Pick{{std::move(figure), descending}, frame_.outputs[0]};
    frame_.limit = kAllRows;
  }

  // "stores by revenue" ranks them by their totals.
  void rankByTotal() {
    if (!frame_.isBreakdown || frame_.outputs.size() != 1 || frame_.groups.size() != 1 || frame_.pick ||
        !frame_.order.empty() || frame_.needsGroups || frame_.outputs[0].isAggregated() ||
        !isAdditive(context_, frame_.groups[0])) {
      return;
    }
    Term total = frame_.groups[0];
    if (addsUpFor(context_, {.root = frame_.root, .outputs = frame_.outputs}, total)) {
      total.aggregate = Aggregate::Sum;
      frame_.groups.clear();
      frame_.isBreakdown = false;
      frame_.order = {{total, !frame_.fromBottom}};
      frame_.outputs.push_back(std::move(total));
    }
  }

  // Whether the question asks for the measure by something that has many of them.
  bool isBrokenDown(const Term& measure) const {
    const auto hasMany = [&](const Term& key) {
      return namesRow(context_, key) ? isMany(key.path, measure.path) : !samePlace(key, measure);
    };
    const auto onSameRow = [&](const Term& other) { return other.path == measure.path && namesRow(context_, other); };
    if (std::ranges::any_of(frame_.outputs, onSameRow) || std::ranges::any_of(frame_.groups, onSameRow)) {
      return false;
    }
    if (frame_.pick) {
      return frame_.pick->key.term.aggregate == Aggregate::Sum && samePlace(frame_.pick->key.term, measure);
    }
    return std::ranges::any_of(frame_.groups, hasMany) ||
           (frame_.outputs.size() == 1 && (measure.isTally || isTotal(measure)));
  }

  // "tickets by channel" counts them. "List tickets by channel" and "tickets by number" only say how to arrange them.
  bool resolveBreakdown() {
    Term& rows = frame_.outputs[0];
    const bool isArrangement = std::ranges::any_of(frame_.groups, [&](const Term& key) {
      return key.isPlain() && key.grain == Grain::None &&
             (context_.columnOf(key).isMeasure() || context_.columnOf(key).kind == ValueKind::Time ||
              (key.path == rows.path && namesRow(context_, key)));
    });
    const bool isCounted = model_.tables[rows.id].rowCountMetric >= 0 || frame_.needsGroups;
    if (isCounted || !(isArrangement || finishing_.saysList || frame_.isUniversal || frame_.limit > 0)) {
      if (!isCounted && !takeAmount(context_, frame_)) {
        return false;
      }
      rows.aggregate = rows.isRow() ? Aggregate::Count : Aggregate::Sum;
      cost_ += isCounted ? 0 : 0.1;
      return true;
    }
    if (frame_.order.empty()) {
      std::ranges::transform(frame_.groups, std::back_inserter(frame_.order),
                             [](const Term& key) { return SortKey{key}; });
    }
    return frame_.limit == 0;
  }

  // "the average goals per match" is over matches, and "the most tickets of any account" is by account.
  void settleAverages() {
    const Term& first = frame_.outputs[0];
    const auto isOverRows = [&](const Term& output) {
      return output.aggregate == Aggregate::Average && output.overGroups == Aggregate::None &&
             output.path == first.path;
    };
    if (frame_.isBreakdown && std::ranges::all_of(frame_.outputs, isOverRows)) {
      std::erase_if(frame_.groups, [&](const Term& key) { return key.isRow() && key.path == first.path; });
    }
    const auto isOwner = [&](const Condition& own) {
      return own.kind == ConditionKind::Present && own.subject.path != first.path &&
             !isMany(first.path, own.subject.path);
    };
    if (first.overGroups != Aggregate::None && frame_.groups.empty() &&
        std::ranges::count_if(frame_.conditions, isOwner) == 1) {
      const Path path = std::ranges::find_if(frame_.conditions, isOwner)->subject.path;
      const auto namesIt = [&](const Condition& test) {
        return test.kind == ConditionKind::Test && test.subject.path == path && namesRow(context_, test.subject);
      };
      if (std::ranges::none_of(frame_.conditions, namesIt)) {
        frame_.groups.push_back(rowOf(model_, frame_.root, path));
        cost_ += 0.2;
      }
    }
  }

  // In "hours and expenses for each project", the expenses are a total as well.
  void sumBesideTotals() {
    if (frame_.groups.empty() || std::ranges::count(frame_.outputs, Aggregate::Sum, &Term::aggregate) == 0) {
      return;
    }
    for (Term& output : frame_.outputs) {
      Frame rows{.root = frame_.root, .outputs = {output}};
      const auto hasMany = [&](const Term& key) { return isMany(key.path, output.path); };
      if (output.isRow() && std::ranges::any_of(frame_.groups, hasMany) && takeAmount(context_, rows) &&
          rows.isField()) {
        output = rows.outputs[0];
        output.aggregate = Aggregate::Sum;
      }
    }
  }

  // "the ratio of paid amount to claimed amount" is one of totals, wherever each alone would be a total.
  void sumOperands(Term& formula) const {
    const auto isSummed = [&](const Term& operand) { return isAdditive(context_, operand) && isBrokenDown(operand); };
    if (formula.aggregate == Aggregate::None && formula.operation != '*' && !frame_.thing &&
        std::ranges::all_of(formula.operands, isSummed)) {
      std::ranges::for_each(formula.operands, [](Term& operand) { operand.aggregate = Aggregate::Sum; });
    }
  }

  bool resolveMeasures() {
    for (Term& output : frame_.outputs) {
      if (isAdditive(context_, output) && isBrokenDown(output)) {
        output.aggregate = Aggregate::Sum;
      }
      output.isTally = false;
      sumOperands(output);
    }
    sumBesideTotals();
    for (SortKey& key : frame_.order) {
      const auto shown =
          std::ranges::find_if(frame_.outputs, [&](const Term& term) { return samePlace(term, key.term); });
      if (!key.term.isAggregated() && shown != frame_.outputs.end()) {
        key.term = key.term.asNumber && !shown->isAggregated() ? key.term : *shown;
      } else if (isAdditive(context_, key.term) && isMany(mainPathOf(frame_), key.term.path)) {
        key.term.aggregate = Aggregate::Sum;
      }
      key.term.isTally = false;
    }
    settleAverages();
    return !frame_.isThing() || !frame_.isBreakdown || frame_.pick || resolveBreakdown();
  }

  bool lacksFigure() const {
    return finishing_.saysHowMany && std::ranges::none_of(frame_.outputs, [&](Term term) {
             return !isTime(context_, term) && makeNumeric(context_, term);
           });
  }

  // "the highest price and the name" asks for the row that has it.
  void extremeAsPick() {
    const auto extreme = std::ranges::find_if(frame_.outputs, &Term::isAggregated);
    if (frame_.pick || !frame_.groups.empty() || frame_.outputs.size() < 2 ||
        std::ranges::count_if(frame_.outputs, &Term::isAggregated) != 1 || !extreme->filter.empty() ||
        (extreme->aggregate != Aggregate::Maximum && extreme->aggregate != Aggregate::Minimum)) {
      return;
    }
    const bool descending = extreme->aggregate == Aggregate::Maximum;
    extreme->aggregate = Aggregate::None;
    frame_.pick = Pick{{*extreme, descending}, rowOf(model_, frame_.root, extreme->path)};
    cost_ += 0.3;
  }

  // "the top 5" needs something to be top by.
  bool resolveLimit() {
    extremeAsPick();
    if (frame_.limit > 0 && !frame_.pick && frame_.order.empty()) {
      std::vector<Term> measures;
      std::ranges::copy_if(frame_.outputs, std::back_inserter(measures), [&](const Term& term) {
        return term.isAggregated() || (term.isPlain() && context_.columnOf(term).isMeasure());
      });
      if (measures.size() != 1 || (measures[0].isAggregated() && frame_.outputs.size() + frame_.groups.size() == 1)) {
        return false;
      }
      frame_.pick = Pick{{measures[0], !frame_.fromBottom}};
    }
    Frame head = frame_;
    return adopt(context_, head, frame_);
  }

  const Context& context_;
  const Model& model_;
  Frame& frame_;
  const Finishing& finishing_;
  double cost_ = 0;
};

// "the fees for cash payments" and "the stock of Drives" may be one figure or a list. "The amounts" are a list.
bool mayBeTotal(const Context& context, const Frame& frame, const Finishing& finishing) {
  if (!frame.isField() || !frame.groups.empty() || frame.pick || asksForList(frame, finishing)) {
    return false;
  }
  const Term& measure = frame.outputs[0];
  const auto isByValue = [&](const Condition& test) {
    return test.kind == ConditionKind::Test && test.op == Op::Equal &&
           !isToMany(context.model, between(measure.path, test.subject.path));
  };
  return isAdditive(context, measure) && !measure.isTally && !picksRows(context, frame, measure) &&
         !hasAnyOf(context.columnOf(measure).words, lore().intensive) &&
         std::ranges::any_of(frame.conditions, isByValue) &&
         !(frame.isPlural && fitOf(context.model, measure.id, lore().listed));
}

// "the lowest rated agent" and "the shop with the best reviews" may go by an average, as well as by a single rating.
std::optional<Term> ownerOfManyRatings(const Context& context, const Frame& frame, const Finishing& finishing) {
  const std::optional<Pick>& pick = frame.pick;
  if (!pick || !pick->owner || !pick->key.term.isPlain() || !fitOf(context.model, pick->key.term.id, lore().ratings)) {
    return std::nullopt;
  }
  const Term& owner = finishing.rankedPlural && frame.isThing() ? frame.outputs[0] : *pick->owner;
  const bool hasMany = owner.isRow() && isToMany(context.model, between(owner.path, pick->key.term.path));
  return hasMany ? std::optional(owner) : std::nullopt;
}

}  // namespace

std::optional<double> settleFigures(const Context& context, Frame& frame, const Finishing& finishing) {
  return FigureFinder(context, frame, finishing).run();
}

std::vector<Frame> waysToSummarise(const Context& context, const Frame& frame, const Finishing& finishing) {
  std::vector<Frame> ways = {frame};
  std::ranges::move(rivalsOf(context, frame, finishing), std::back_inserter(ways));
  if (mayBeTotal(context, frame, finishing)) {
    ways.emplace_back(frame).outputs[0].aggregate = Aggregate::Sum;
  }
  if (std::optional<Term> owner = ownerOfManyRatings(context, frame, finishing)) {
    Pick& pick = *ways.emplace_back(frame).pick;
    pick.key.term.aggregate = Aggregate::Average;
    pick.owner = std::move(owner);
  }
  if (!frame.isBreakdown || !frame.isField() || frame.groups.empty() || frame.pick || !frame.order.empty() ||
      frame.distinct || finishing.saysList) {
    return ways;
  }
  const Term& measure = frame.outputs[0];
  const auto hasMany = [&](const Term& key) {
    return !namesRow(context, key) || isToMany(context.model, between(key.path, measure.path));
  };
  if (measure.isPlain() && context.columnOf(measure).isMeasure() && !isAdditive(context, measure) &&
      (!frame.isPlural || isNamedInPlural(context.columnOf(measure))) && std::ranges::all_of(frame.groups, hasMany)) {
    for (const Aggregate aggregate : {Aggregate::Average, Aggregate::Sum}) {
      ways.emplace_back(frame).outputs[0].aggregate = aggregate;
    }
  }
  return ways;
}

}  // namespace coa::reader
