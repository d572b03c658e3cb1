// What the words of a column, and the links on it, tell about its part in the table.

#include <algorithm>

#include "base/cancellation.h"
#include "reader/catalog/identifiers.h"
#include "text/unicode.h"

namespace coa::reader {
namespace {

// Without its table's own words and connectives.
Words ownWordsOf(const Column& column, const Table& table) {
  Words words = column.words;
  std::erase_if(
      words, [&](const std::string& word) { return isWordOfTable(word, table) || lore().connectives.contains(word); });
  return words;
}

void findUnit(Column& column) {
  for (const std::string& word : column.words) {
    column.scale = lore().scales.contains(word) ? lore().scales.at(word) : column.scale;
  }
  const Words described = wordsOf(column.said.description);
  for (const Words* words : {&std::as_const(column.words), &described}) {
    for (const std::string& word : *words) {
      if (const auto unit = lore().units.find(word); unit != lore().units.end() && !column.unit && word.size() > 1) {
        column.unit = unit->second;
      }
    }
  }
}

void classifyTime(Column& column, const Table& table) {
  Words own = ownWordsOf(column, table);
  // One syllable, such as the 일 of 이메일, ends too many words.
  const auto endsName = [&](const std::string& time) {
    return !text::isAscii(time) && text::countCharacters(time) > 1 && column.name.ends_with(time);
  };
  const bool dated =
      column.kind == ValueKind::Text && (hasAnyOf(own, lore().times) || std::ranges::any_of(lore().times, endsName));
  const bool isSpan =
      std::ranges::any_of(lore().spans, [name = text::foldCase(column.name)](const std::string& plural) {
        return name.find(plural) != std::string::npos;
      });
  column.isYear = !isSpan && !column.isReference && column.kind != ValueKind::Time && hasAnyOf(own, lore().years) &&
                  (lore().years.contains(own.back()) || lore().years.contains(own.front())) &&
                  !hasAnyOf(own, lore().counts);
  column.isTime = column.kind == ValueKind::Time || column.isYear || dated;
  column.isBirth = column.isTime && (hasAnyOf(own, lore().births) || lore().births.contains(glued(own)));
  if (!column.isTime) {
    return;
  }
  // Some languages write "order date" as one word.
  for (std::string& word : own) {
    const auto ending =
        std::ranges::find_if(lore().times, [&](const std::string& time) { return word.ends_with(time); });
    if (!text::isAscii(word) && ending != lore().times.end() && word != *ending) {
      word.erase(word.size() - ending->size());
    }
  }
  std::erase_if(own, [&](const std::string& word) {
    return lore().times.contains(word) || lore().years.contains(word) ||
           std::ranges::any_of(table.words, [&](const std::string& name) { return stemOf(name) == stemOf(word); });
  });
  column.isOwnTime = own.empty();
  if (hasAnyOf(own, lore().sideTimes)) {
    return;
  }
  column.timeCost = (own.empty() ? 0 : hasAnyOf(own, lore().ownTimes) ? 0.3 : 0.6) + (dated ? 0.3 : 0);
}

// Lower is better. Nothing, for a column that does not name its table's rows.
std::optional<int> rankAsName(const Column& column, const Table& table) {
  if (column.kind != ValueKind::Text || column.isReference || column.isTime) {
    return std::nullopt;
  }
  const Words own = ownWordsOf(column, table);
  std::string word = glued(own);
  // Some languages write "course name" as one word.
  if (const std::string whose = glued(table.words); !text::isAscii(whose) && word.starts_with(whose)) {
    word.erase(0, whose.size());
  }
  if (lore().names.contains(word)) {
    return word == "title" ? 2 : 0;
  }
  if (hasWord(lore().nameParts, word)) {
    return 1;
  }
  if (own.empty()) {
    return 3;
  }
  if (lore().names.contains(own.back())) {
    return 4;
  }
  const bool ownsNumber = own.size() < column.words.size() && lore().counts.contains(word);
  return ownsNumber ? std::optional(5) : std::nullopt;
}

// As an order is, which its "buyer name" does not name.
bool isDatedDealing(const Model& model, const Table& table) {
  return !table.parents.empty() && !hasAnyOf(table.words, lore().people) &&
         std::ranges::any_of(table.columns,
                             [&](int id) { return model.columns[id].isOwnTime && !model.columns[id].isYear; });
}

void findNames(Model& model, Table& table) {
  std::vector<std::pair<int, int>> ranked;
  const bool isDealing = isDatedDealing(model, table);
  for (const int id : table.columns) {
    if (const std::optional<int> rank = rankAsName(model.columns[id], table); rank && !(isDealing && rank == 4)) {
      ranked.emplace_back(*rank, id);
    }
  }
  std::ranges::sort(ranked);
  for (const auto& [rank, id] : ranked) {
    // A person's title is no name, and neither is the name of something else beside the row's own.
    const bool best = rank == ranked.front().first;
    model.columns[id].isName = best || (rank != 2 && rank != 4);
    if (best && (table.shown.empty() || rank == 1)) {
      table.shown.push_back(id);
    }
  }
  std::ranges::sort(table.shown, {}, [&](int id) {
    return std::ranges::find(lore().nameParts, glued(ownWordsOf(model.columns[id], table)));
  });
}

// Rows that have no names and that nothing refers to are events, and an event's one time is its own, whatever that is
// called.
void favourOnlyTime(Model& model, const Table& table) {
  const auto isTime = [&](int id) { return model.columns[id].timeCost != kNever; };
  if (table.shown.empty() && table.children.empty() && std::ranges::count_if(table.columns, isTime) == 1) {
    Column& time = model.columns[*std::ranges::find_if(table.columns, isTime)];
    time.timeCost = time.isBirth ? time.timeCost : std::min(time.timeCost, 0.3);
  }
}

void classifyLink(Model& model, Link& link) {
  const Table& parent = model.tables[link.parent];
  const Table& child = model.tables[link.child];
  link.role = link.from.size() == 1 ? model.columns[link.from[0]].words : wordsOf(link.label);
  const auto twins = std::ranges::count(child.parents, link.parent, [&](int id) { return model.links[id].parent; });
  const Words& referenced = model.columns[link.to[0]].words;
  std::erase_if(link.role, [&](const std::string& word) {
    return word.size() < 3 || isWordOfTable(word, parent) || lore().identifiers.contains(word) ||
           lore().counts.contains(word) || hasWord(referenced, word) ||
           (link.child != link.parent && hasWord(child.words, word) && (child.words.size() > 1 || twins == 1));
  });
  link.isOneToOne = link.child != link.parent && link.from == child.key;

  link.isObject = twins > 1 && !link.role.empty() && stemOf(link.role.back()) == stemOf(child.words.back());
}

}  // namespace

void classifyColumns(Model& model) {
  for (Table& table : model.tables) {
    base::checkpoint();
    std::size_t payload = 0;
    for (const int id : table.columns) {
      Column& column = model.columns[id];
      const bool numbered = !column.words.empty() && lore().identifiers.contains(column.words.back());
      column.isIdentifier = column.isReference || numbered || table.key == std::vector{id};
      const bool isState = column.isWhole && column.words.size() == 1 && lore().states.contains(column.words[0]);
      column.isFlag = column.kind == ValueKind::Boolean || isState ||
                      (column.words.size() > 1 && hasAnyOf(column.words, lore().flags));
      payload += column.isIdentifier ? 0 : 1;
      classifyTime(column, table);
      findUnit(column);
    }
    table.isJunction = table.parents.size() >= 2 && payload <= 1;
    table.isAside = table.parents.empty() && table.children.empty() && table.key.empty() && !model.links.empty();
    findNames(model, table);
    table.isLookup = table.parents.empty() && table.children.size() == 1 && table.columns.size() == 2 && payload == 1 &&
                     model.columns[table.columns[1]].kind == ValueKind::Text &&
                     (table.shown.empty() || model.columns[table.columns[0]].kind == ValueKind::Text);
    if (table.isLookup && table.shown.empty()) {
      table.shown = {table.columns[1]};
      model.columns[table.columns[1]].isName = true;
    }
    favourOnlyTime(model, table);
  }
  for (Link& link : model.links) {
    classifyLink(model, link);
  }
}

}  // namespace coa::reader
