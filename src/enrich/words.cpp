// The first pass of enrichment: words for each table and column.

#include "enrich/limits.h"
#include "enrich/passes.h"
#include "enrich/replies.h"
#include "llm/structured.h"
#include "text/unicode.h"

namespace coa::enrich {
namespace {

using llm::Json;

struct WordsRequest {
  std::size_t table = 0;
  bool first = false;  // Only the first batch is asked about the table itself.
  Json batch;
  Json suggestions;
};

Json wordsSchema(const WordsRequest& request) {
  const Json description = llm::stringSchema(kDescriptionLength);
  Json members = Json::object();
  if (request.first) {
    const Json term = llm::objectSchema({{"term", llm::stringSchema(kPhraseLength)}, {"definition", description}});
    members = {{"description", description},
               {"synonyms", phrasesSchema()},
               {"tags", phrasesSchema()},
               {"glossary", llm::arraySchema(term, kPhrases)}};
  }
  members["columns"] =
      columnsSchema(request.batch, llm::objectSchema({{"description", description}, {"synonyms", phrasesSchema()}}));
  return llm::objectSchema(std::move(members));
}

// A description that a steward or a comment gives would outrank the model's, so there is nothing to review.
void readWords(const Json& batch, const Json& subject, const std::string& column, const Json& words,
               Json& suggestions) {
  const std::string description = descriptionIn(words, subject);
  if (!subject.contains("description")) {
    if (description.empty() && column.empty()) {
      throw llm::unusableReply("does not describe the table");
    }
    suggest(suggestions, column, "description", "", description);
  }
  suggest(suggestions, column, "synonyms", "", phrasesIn(words, "synonyms", batch));
}

void readGlossaryAndTags(const Json& reply, Json& suggestions) {
  std::vector<std::string> tags = phrasesIn(reply, "tags", {{"name", ""}, {"columns", Json::array()}});
  std::ranges::transform(tags, tags.begin(), text::toLower);
  suggest(suggestions, "", "tags", "", tags);
  std::size_t terms = 0;
  for (const Json& entry : llm::memberOf(reply, "glossary", Json::value_t::array)) {
    if (const std::string term = textIn(entry, "term", kPhraseLength); !term.empty() && ++terms <= kPhrases) {
      suggest(suggestions, "", "glossary", term, textIn(entry, "definition", kDescriptionLength));
    }
  }
}

Json wordSuggestionsIn(const WordsRequest& request, const Json& reply) {
  Json suggestions = Json::array();
  if (request.first) {
    readWords(request.batch, request.batch, "", reply, suggestions);
    readGlossaryAndTags(reply, suggestions);
  }
  const Json& columns = llm::memberOf(reply, "columns", Json::value_t::object);
  for (const Json& column : request.batch.at("columns")) {
    const std::string name = column.at("name");
    readWords(request.batch, column, name, llm::memberOf(columns, name, Json::value_t::object), suggestions);
  }
  return suggestions;
}

}  // namespace

Json describeTables(llm::Model& model, const llm::Prompt& prompt, const Json& tables, std::size_t columnsPerRequest) {
  std::vector<WordsRequest> parts;
  std::vector<llm::ChatRequest> requests;
  for (std::size_t table = 0; table < tables.size(); ++table) {
    bool first = true;
    for (Json& batch : batchesOf(tables[table], columnsPerRequest)) {
      parts.push_back({table, std::exchange(first, false), std::move(batch)});
      requests.push_back(llm::jsonRequest(prompt, parts.back().batch, wordsSchema(parts.back())));
    }
  }
  const auto errors = llm::askForObjects(model, std::move(requests), [&](std::size_t index, const Json& reply) {
    parts[index].suggestions = wordSuggestionsIn(parts[index], reply);
  });

  Json results = Json::array_t(tables.size(), {{"suggestions", Json::array()}});
  for (std::size_t i = 0; i < parts.size(); ++i) {
    Json& result = results[parts[i].table];
    if (errors[i] && !result.value("stops", false)) {
      result = failureOf(*errors[i]);
    } else if (result.contains("suggestions")) {
      std::ranges::move(parts[i].suggestions, std::back_inserter(result["suggestions"]));
    }
  }
  return results;
}

}  // namespace coa::enrich
