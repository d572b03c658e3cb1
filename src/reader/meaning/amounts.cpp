#include "reader/meaning/amounts.h"

#include <algorithm>

#include "reader/meaning/joining.h"
#include "text/names.h"
#include "text/unicode.h"

namespace coa::reader {
namespace {

// The dearest time that is still that of the row as a whole.
constexpr double kOwnTime = 0.35;

// Some languages write "refund amount" as one word.
bool hasOrEndsIn(const Words& words, const WordSet& set) {
  return hasAnyOf(words, set) ||
         (!words.empty() && !text::isAscii(words.back()) &&
          std::ranges::any_of(set, [&](const std::string& ending) { return words.back().ends_with(ending); }));
}

// "unit price" and "tax rate" have a word that adds up, and do not. "total price" and "units sold" do.
bool isLevel(const Words& words) {
  const auto tellsLevel = [](const std::string& word) {
    return hasOrEndsIn({word}, lore().intensive) && !lore().additive.contains(word);
  };
  const bool isPerUnit = words.size() > 1 && lore().perUnit.contains(words[0]) && lore().additive.contains(words[1]) &&
                         !lore().counts.contains(words[1]);
  return isPerUnit ||
         (std::ranges::any_of(words, tellsLevel) && !hasAnyOf(words, lore().totals) && !hasAnyOf(words, lore().counts));
}

}  // namespace

bool isNamedInPlural(const Column& column) {
  const std::string last = text::splitName(column.name).back();
  return text::singular(last) != last;
}

bool isAdditive(const Context& context, const Term& term) {
  if (!term.isPlain() || !(context.columnOf(term).isMeasure() || (term.asNumber && term.isTally))) {
    return false;
  }
  const Column& column = context.columnOf(term);
  const Words& words = column.words;
  if (term.isTally || words.empty() || isLevel(words)) {
    return term.isTally;
  }
  return hasOrEndsIn(words, lore().additive) || (words.size() > 1 && isPastForm(words.back())) ||
         (lore().spentUnits.contains(words.back()) && isNamedInPlural(column));
}

bool countsThings(const Context& context, const Term& term) {
  const Column& column = context.columnOf(term);
  return !column.isIdentifier && !column.isTime && !column.words.empty() && !isLevel(column.words) &&
         !fitOf(context.model, term.id, lore().ratings) &&
         (isNamedInPlural(column) || (column.words.size() > 1 && lore().counts.contains(column.words[0])));
}

bool isTakings(const Context& context, const Term& term) {
  return isAdditive(context, term) && fitOf(context.model, term.id, lore().takings);
}

bool isRank(const Context& context, const Term& term) {
  return term.isPlain() && fitOf(context.model, term.id, lore().ranks);
}

bool isNameless(const Model& model, int table) {
  const Table& own = model.tables[table];
  return own.shown.empty() && (own.words.empty() || !lore().people.contains(own.words.back()));
}

bool recordsEvents(const Model& model, int table) {
  return isNameless(model, table) && std::ranges::any_of(model.tables[table].columns, [&](int id) {
           return !model.columns[id].isBirth && model.columns[id].timeCost < kOwnTime;
         });
}

bool addsUpFor(const Context& context, const Frame& head, const Term& measure) {
  const std::optional<Term> owner = ownerIn(context, head, measure.path, false);
  return owner && (owner->isRow() ? isToMany(context.model, between(owner->path, measure.path))
                                  : !samePlace(*owner, measure) && !context.columnOf(*owner).isMeasure());
}

std::optional<Term> startOfRow(const Context& context, int table, int end) {
  std::vector<int> starts;
  std::ranges::copy_if(context.model.tables[table].columns, std::back_inserter(starts), [&](int id) {
    return id != end && context.model.columns[id].timeCost < kOwnTime && isDate(context, columnTerm(id));
  });
  return starts.size() == 1 ? std::optional(columnTerm(starts[0])) : std::nullopt;
}

}  // namespace coa::reader
