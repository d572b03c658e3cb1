#include "ask/verified/saved_question.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/cancellation.h"
#include "text/names.h"

namespace coa::ask {
namespace {

using Json = nlohmann::json;

constexpr std::array<std::string_view, 4> kSlotKinds = {"text", "number", "year", "date"};

Json storedSlot(const Slot& slot) {
  Json stored = {{"kind", kSlotKinds.at(static_cast<std::size_t>(slot.kind))},
                 {"words", slot.words},
                 {"spans", Json::array()},
                 {"columns", Json::array()}};
  for (const Span& span : slot.spans) {
    stored["spans"].push_back({span.begin, span.end});
  }
  for (const ColumnName& column : slot.columns) {
    stored["columns"].push_back({column.table.schema, column.table.name, column.column});
  }
  return stored;
}

Slot slotFrom(const Json& stored, const Tokens& question) {
  const std::string kind = stored.at("kind");
  Slot slot{static_cast<Slot::Kind>(std::ranges::find(kSlotKinds, kind) - kSlotKinds.begin()), stored.at("words")};
  for (const Json& span : stored.at("spans")) {
    slot.spans.push_back({span.at(0), span.at(1)});
  }
  for (const Json& column : stored.at("columns")) {
    slot.columns.push_back({{column.at(0), column.at(1)}, column.at(2)});
  }
  const Tokens words(slot.words);
  slot.first = question.find(words).at(0);
  slot.last = slot.first + words.size();
  return slot;
}

}  // namespace

std::string itemNameOf(const SavedQuestion& saved) { return text::joinWords(saved.tokens.keys(), " "); }

std::string upsertOf(const SavedQuestion& saved) {
  Json definition = {{"question", saved.question},
                     {"language", saved.query.language == QueryLanguage::Sql ? "sql" : "sparql"},
                     {"query", saved.query.text},
                     {"slots", Json::array()}};
  for (const Slot& slot : saved.slots) {
    definition["slots"].push_back(storedSlot(slot));
  }
  return Json::array({{{"kind", kVerifiedQuestionItem}, {"name", itemNameOf(saved)}, {"definition", definition}}})
      .dump();
}

std::vector<SavedQuestion> savedQuestionsOf(const base::Version& version) {
  std::vector<SavedQuestion> all;
  for (const base::Item& item : version.items(kVerifiedQuestionItem)) {
    base::checkpoint();
    const Json definition = Json::parse(item.definition);
    SavedQuestion& saved = all.emplace_back(definition.at("question").get<std::string>());
    saved.query = {definition.at("language") == "sql" ? QueryLanguage::Sql : QueryLanguage::Sparql,
                   definition.at("query")};
    for (const Json& slot : definition.at("slots")) {
      saved.slots.push_back(slotFrom(slot, saved.tokens));
    }
  }
  return all;
}

}  // namespace coa::ask
