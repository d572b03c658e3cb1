#include "reader/meaning/choices.h"

#include <algorithm>

#include "reader/meaning/amounts.h"
#include "reader/meaning/joining.h"
#include "reader/meaning/traversal.h"

namespace coa::reader {
namespace {

// The one column that says how many pieces a row is about, in a table of lines such as those of an order.
std::optional<Term> piecesAt(const Context& context, int root, const Path& path) {
  const int id = tableAt(context.model, root, path);
  const Table& table = context.model.tables[id];
  std::vector<int> found;
  std::ranges::copy_if(table.columns, std::back_inserter(found), [&](int column) {
    return hasAnyOf(context.model.columns[column].words, lore().pieces) && isAdditive(context, columnTerm(column));
  });
  if (found.size() != 1 || table.parents.empty() || !isNameless(context.model, id)) {
    return std::nullopt;
  }
  return Term{.kind = TermKind::Column, .path = path, .id = found[0], .aggregate = Aggregate::Sum};
}

// Of the goods that are counted: on their own rows, or on the lines through which the question reaches them.
std::optional<Term> piecesOf(const Context& context, const Frame& frame, const Term& counted) {
  const Words& words = context.model.tables[counted.id].words;
  if (!hasAnyOf(words, lore().goods)) {
    return std::nullopt;
  }
  // "order items" are the lines themselves, as "items" and "parts used" need not be.
  const bool namesLines = lore().goods.contains(words.back()) && !isPastForm(words.front()) && !frame.isLoose;
  std::optional<Term> pieces = namesLines ? std::nullopt : piecesAt(context, frame.root, counted.path);
  forAllTerms(frame, [&](const Term& term) {
    if (const Path way = between(counted.path, term.path);
        !pieces && !way.empty() && goesDown(way[0]) && lore().goods.contains(words.back())) {
      pieces = piecesAt(context, frame.root, followed(counted.path, way.substr(0, 1)));
    }
  });
  return pieces;
}

// "how many parts were used" may ask for pieces, as well as for different parts.
std::optional<Frame> countingPieces(const Context& context, const Frame& frame) {
  std::vector<Term> figures;
  forAllTerms(frame, [&](const Term& term) {
    if (term.isAggregated()) {
      addTerm(figures, term);
    }
  });
  if (figures.size() != 1 || figures[0].kind != TermKind::Row) {
    return std::nullopt;
  }
  const Term& counted = figures[0];
  std::optional<Term> pieces = piecesOf(context, frame, counted);
  // As "never used" is, which is said of a kind of part.
  const auto isOfKind = [&](const Condition& own) { return own.owner && own.owner->path == counted.path; };
  if (!pieces || std::ranges::any_of(frame.conditions, isOfKind) || std::ranges::any_of(counted.filter, isOfKind)) {
    return std::nullopt;
  }
  pieces->filter = counted.filter;
  pieces->overGroups = counted.overGroups;
  Frame rival = frame;
  bool isTested = false;
  forAllTerms(rival, [&](Term& term) {
    isTested |= term.isPlain() && samePlace(term, *pieces);
    if (term.isAggregated()) {
      term = *pieces;
    }
  });
  return isTested ? std::nullopt : std::optional(std::move(rival));
}

// "ships that carried over 2000 passengers" did so on one voyage, or on all together.
std::optional<Frame> testingTotal(const Context& context, Frame frame) {
  for (Condition& test : frame.conditions) {
    const Term& subject = test.subject;
    if (test.kind != ConditionKind::Test || test.owner || test.query || !subject.isPlain() || test.op == Op::Equal ||
        test.op > Op::Between || !countsThings(context, subject) ||
        !isNameless(context.model, context.columnOf(subject).table)) {
      continue;
    }
    if (std::optional<Term> owner = ownerIn(context, frame, subject.path, true); owner && owner->isRow()) {
      test.owner = std::move(owner);
      test.subject.aggregate = Aggregate::Sum;
      return frame;
    }
  }
  return std::nullopt;
}

// "the average age of men and women" may be one for each.
std::optional<Frame> averagingApart(const Context& context, Frame frame) {
  if (!onlyAggregates(frame) || frame.pick ||
      std::ranges::count(frame.outputs, Aggregate::Average, &Term::aggregate) == 0) {
    return std::nullopt;
  }
  const auto givesValue = [](const Condition& test) {
    return test.kind == ConditionKind::Test && test.op == Op::Equal && !test.negated && test.subject.isPlain() &&
           test.values.size() == 1 && test.values[0].kind == ConstantKind::Text;
  };
  for (const Condition& test : frame.conditions) {
    const auto isAlike = [&](const Condition& other) {
      return givesValue(other) && samePlace(other.subject, test.subject);
    };
    if (std::ranges::count_if(frame.conditions, isAlike) > 1 && !hasTerm(frame.groups, test.subject) &&
        !isToMany(context.model, between(frame.outputs[0].path, test.subject.path))) {
      frame.groups.push_back(test.subject);
      return frame;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Frame> rivalsOf(const Context& context, const Frame& frame, const Finishing& finishing) {
  std::vector<Frame> rivals;
  const auto add = [&](std::optional<Frame> rival) {
    if (rival) {
      rivals.push_back(*std::move(rival));
    }
  };
  add(finishing.saysGoods ? countingPieces(context, frame) : std::nullopt);
  add(testingTotal(context, frame));
  add(averagingApart(context, frame));
  return rivals;
}

}  // namespace coa::reader
