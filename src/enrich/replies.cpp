#include "enrich/replies.h"

#include <algorithm>
#include <set>

#include "enrich/limits.h"
#include "llm/structured.h"
#include "text/clip.h"
#include "text/names.h"
#include "text/trim.h"
#include "text/unicode.h"

namespace coa::enrich {
namespace {

using llm::Json;

std::string oneLine(std::string_view written, std::size_t longest) {
  std::string line;
  for (const char byte : written) {
    if (static_cast<unsigned char>(byte) > ' ') {
      line += byte;
    } else if (!line.empty() && line.back() != ' ') {
      line += ' ';
    }
  }
  return text::trimmed(text::firstCharacters(line, longest));
}

std::string keyOf(const std::string& name) { return text::toLower(text::joinWords(text::splitName(name), " ")); }

}  // namespace

std::vector<Json> batchesOf(const Json& table, std::size_t columnsPerRequest) {
  Json empty = table;
  empty.erase("id");
  empty["columns"] = Json::array();
  std::vector<Json> batches = {empty};
  for (const Json& column : table.at("columns")) {
    if (batches.back().at("columns").size() == columnsPerRequest) {
      batches.push_back(empty);
    }
    batches.back()["columns"].push_back(column);
    if (batches.size() > 1) {
      batches.front()["other_columns"].push_back(column.at("name"));
    }
  }
  return batches;
}

Json columnsSchema(const Json& batch, const Json& eachColumn) {
  Json columns = Json::object();
  for (const Json& column : batch.at("columns")) {
    columns[column.at("name").get<std::string>()] = eachColumn;
  }
  return llm::objectSchema(std::move(columns));
}

Json phrasesSchema() { return llm::arraySchema(llm::stringSchema(kPhraseLength), kPhrases); }

std::string textIn(const Json& object, const std::string& name, std::size_t longest) {
  return oneLine(llm::memberOf(object, name, Json::value_t::string).get_ref<const std::string&>(), longest);
}

std::vector<std::string> phrasesIn(const Json& object, const std::string& name, const Json& batch) {
  std::vector<std::string> phrases;
  std::set<std::string> seen = {keyOf(""), keyOf(batch.at("name"))};
  for (const Json& column : batch.at("columns")) {
    seen.insert(keyOf(column.at("name")));
  }
  for (const Json& entry : llm::memberOf(object, name, Json::value_t::array)) {
    if (!entry.is_string()) {
      throw llm::unusableReply("has other things than strings in " + llm::dump(name));
    }
    std::string phrase = oneLine(entry.get_ref<const std::string&>(), kPhraseLength);
    std::ranges::replace(phrase, '_', ' ');
    if (phrases.size() < kPhrases && seen.insert(keyOf(phrase)).second) {
      phrases.push_back(std::move(phrase));
    }
  }
  return phrases;
}

std::string descriptionIn(const Json& object, const Json& subject) {
  const std::string description = textIn(object, "description", kDescriptionLength);
  return keyOf(description) == keyOf(subject.at("name")) ? "" : description;
}

void suggest(Json& suggestions, const std::string& column, const char* kind, const std::string& name, Json value) {
  if (!(value.is_string() ? value.get_ref<const std::string&>().empty() : value.empty())) {
    suggestions.push_back({{"column", column.empty() ? Json() : Json(column)},
                           {"kind", kind},
                           {"name", name},
                           {"value", std::move(value)}});
  }
}

Json failureOf(const base::Error& error) {
  return {{"error", llm::toJson(error)}, {"stops", llm::stopsAllRequests(error)}};
}

}  // namespace coa::enrich
