#include "reader/meaning/context.h"

#include <algorithm>

namespace coa::reader {
namespace {

std::optional<Implied> fitAmong(const Model& model, int column, const std::vector<std::string_view>& notion) {
  constexpr double kNextBest = 0.13;
  const Column& own = model.columns[column];
  double cost = 0.1;
  for (std::string_view word : notion) {
    const int sign = word.starts_with('-') ? -1 : 1;
    word.remove_prefix(sign < 0 ? 1 : 0);
    // The age of a person is not that of the record, and nothing is as old as its date of expiry.
    const Words& noun = model.tables[own.table].words;
    const bool isPersonsAge = notion[0] == "age" && !noun.empty() && lore().people.contains(noun.back());
    const bool isAgeByEnd = notion[0] == "age" && hasAnyOf(own.words, lore().deadlines);
    if (word == "@time" && own.timeCost != kNever && !isPersonsAge && !isAgeByEnd) {
      return Implied{column, sign, cost - 0.1 + own.timeCost};
    }
    if (word == "birth" && own.isBirth && !hasWord(own.words, word)) {
      return Implied{column, sign, cost};
    }
    if (!own.isIdentifier && hasWord(own.words, word)) {
      const Words& table = model.tables[own.table].words;
      const auto qualifies = [&](const std::string& other) {
        return other != word && !hasWord(table, other) && !lore().columnEndings.contains(other) &&
               !lore().connectives.contains(other) && !lore().units.contains(other);
      };
      return Implied{column, sign, cost + 0.15 * static_cast<double>(std::ranges::count_if(own.words, qualifies))};
    }
    cost = std::min(cost + kNextBest, 0.5);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Implied> fitOf(const Model& model, int column, std::string_view notion) {
  return fitAmong(model, column, partsOf(notion, ' '));
}

std::optional<Implied> fitOf(const Model& model, const Term& column, std::string_view notion) {
  if (column.grain == Grain::Age) {
    return notion.starts_with("age") ? std::optional(Implied{column.id}) : std::nullopt;
  }
  return fitOf(model, column.id, notion);
}

std::vector<Implied> impliedBy(const Context& context, std::string_view notion) {
  const std::vector<std::string_view> words = partsOf(notion, ' ');
  std::vector<Implied> found;
  for (const int table : context.routes.tables()) {
    for (const int column : context.model.tables[table].columns) {
      if (std::optional<Implied> fit = fitAmong(context.model, column, words)) {
        fit->cost += context.mentioned.contains(table) ? 0 : 0.15;
        found.push_back(*fit);
      }
    }
  }
  return found;
}

bool makeNumeric(const Context& context, Term& term) {
  if (term.kind != TermKind::Column || term.aggregate == Aggregate::Count) {
    return term.isAggregated() || term.kind == TermKind::Formula;
  }
  if (term.grain > Grain::Year) {
    return term.grain != Grain::Weekday;
  }
  const Column& column = context.columnOf(term);
  term.asNumber = column.kind == ValueKind::Text && !column.isName && context.shapeOf(term.id).holds == Holds::Numbers;
  return term.asNumber || column.kind == ValueKind::Number;
}

bool isTime(const Context& context, const Term& term) {
  return term.kind == TermKind::Column && term.aggregate != Aggregate::Count && term.grain <= Grain::Year &&
         context.columnOf(term).isTime;
}

bool isDate(const Context& context, const Term& term) {
  return isTime(context, term) && !context.columnOf(term).isYear &&
         (context.columnOf(term).kind == ValueKind::Time || context.shapeOf(term.id).holds == Holds::Dates);
}

bool hasNamesakeIn(const Context& context, const Term& term, int table) {
  if (!term.isPlain() || term.isGeneric) {
    return false;
  }
  const Column& own = context.columnOf(term);
  return own.table != table && own.kind == ValueKind::Text && !own.isName && !own.isIdentifier &&
         std::ranges::any_of(context.model.tables[table].columns,
                             [&](int id) { return context.model.columns[id].words == own.words; });
}

bool namesRow(const Context& context, const Term& term) {
  if (!term.isPlain()) {
    return term.isRow();
  }
  const Column& column = context.columnOf(term);
  const std::vector<int>& key = context.model.tables[column.table].key;
  return column.isName || (key.size() == 1 && key[0] == term.id);
}

}  // namespace coa::reader
