#include "reader/meaning/shown.h"

#include <algorithm>

namespace coa::reader {
namespace {

// "the price of Chai and Chang" has to say which is which.
void addNamesAsked(const Context& context, const Frame& frame, const Query& query, std::vector<Term>& keys) {
  const auto isUnnamed = [&](const Term& output) { return output.isPlain() && !namesRow(context, output); };
  if (query.grouped || frame.distinct || !keys.empty() || !std::ranges::all_of(frame.outputs, isUnnamed)) {
    return;
  }
  for (const Condition& test : frame.conditions) {
    if (test.kind == ConditionKind::Test && test.op == Op::Equal && !test.negated && test.values.size() > 1 &&
        test.subject.isPlain() && test.subject.path == frame.outputs[0].path && namesRow(context, test.subject)) {
      addTerm(keys, test.subject);
    }
  }
}

void chooseDetail(const Context& context, Frame& frame, const Query& query, bool showsMany) {
  for (Term& output : frame.outputs) {
    if (output.isRow() && output.detail == Detail::NameAndKey) {
      const Table& table = context.model.tables[output.id];
      output.detail = table.shown.empty()                         ? (showsMany ? Detail::Key : Detail::Everything)
                      : table.shown.size() > 1 && query.limit > 0 ? Detail::Name
                                                                  : output.detail;
    }
  }
}

}  // namespace

void completeOutputs(const Context& context, Frame& frame, const Query& query) {
  const bool showsMany = frame.outputs.size() > 1 || query.grouped || query.limit > 0;
  if (frame.outputs[0].overGroups != Aggregate::None) {
    return;
  }
  std::vector<Term> keys;
  for (const Term& key : frame.groups) {
    const auto showsIt = [&](const Term& term) {
      return !term.isAggregated() && (key.isRow() ? term.path == key.path && (!query.grouped || namesRow(context, term))
                                                  : samePlace(term, key));
    };
    const auto namesIt = [&](const Term& term) { return term.path == key.path && namesRow(context, term); };
    if (std::ranges::none_of(frame.outputs, showsIt)) {
      keys.push_back(key);
    } else if (key.isRow() && !context.model.tables[key.id].shown.empty() && frame.groups.size() == 1 && !frame.pick &&
               !frame.distinct && std::ranges::none_of(frame.outputs, namesIt)) {
      keys.push_back(key);
      keys.back().detail = Detail::Name;
    }
  }
  addNamesAsked(context, frame, query, keys);
  frame.outputs.insert(frame.outputs.begin(), keys.begin(), keys.end());
  const bool showsRow = std::ranges::any_of(frame.outputs, &Term::isRow);
  if (!query.order.empty() && (frame.pick || showsRow) && (!frame.distinct || query.grouped)) {
    addTerm(frame.outputs, query.order[0].term);
  }
  chooseDetail(context, frame, query, showsMany || !keys.empty());
}

}  // namespace coa::reader
