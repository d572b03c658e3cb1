#include "document/proposed_terms.h"

#include "document/terms.h"
#include "llm/structured.h"
#include "text/names.h"

namespace coa::document {
namespace {

constexpr std::size_t kTermsOfPassage = 8;

llm::Json termsSchema() {
  llm::Json term = {
      {"quote", llm::stringSchema(300)}, {"name", llm::stringSchema(60)}, {"description", llm::stringSchema(300)}};
  const llm::Json classes = llm::arraySchema(llm::objectSchema(term), kTermsOfPassage);
  term["from"] = term["to"] = llm::stringSchema(60);
  return llm::objectSchema(
      {{"classes", classes}, {"relations", llm::arraySchema(llm::objectSchema(term), kTermsOfPassage)}});
}

// So that a quote may differ from its passage in case, spacing and punctuation.
std::string wordsOnly(std::string_view text) {
  std::string words;
  for (const Word& word : wordsOf(text)) {
    words += word.key;
  }
  return words;
}

std::string textIn(const llm::Json& term, const char* member) {
  return llm::memberOf(term, member, llm::Json::value_t::string).get<std::string>();
}

std::string classNamed(const std::string& name) {
  return text::upperCamel(text::withSingularEnd(text::splitName(name)));
}

// Null for one that cannot be used.
llm::Json checkedTerm(const llm::Json& term, bool isClass, const llm::Json& passage) {
  const std::string name = textIn(term, "name");
  const std::string quote = wordsOnly(textIn(term, "quote").substr(0, 4000));
  if (name.size() > 180 || wordsOnly(name).empty() || quote.empty() || textIn(term, "description").size() > 2000 ||
      wordsOnly(passage.at("text").get<std::string>()).find(quote) == std::string::npos) {
    return nullptr;
  }
  const text::NameWords words = isClass ? text::withSingularEnd(text::splitName(name)) : text::splitName(name);
  return {{"passage", passage.at("id")},
          {"kind", isClass ? "class" : "relation"},
          {"name", isClass ? text::upperCamel(words) : text::lowerCamel(words)},
          {"label", text::joinWords(words, " ")},
          {"description", textIn(term, "description")},
          {"quote", textIn(term, "quote")},
          {"domain", isClass ? llm::Json() : llm::Json(classNamed(textIn(term, "from")))},
          {"range", isClass ? llm::Json() : llm::Json(classNamed(textIn(term, "to")))}};
}

}  // namespace

llm::Json proposeTerms(llm::Model& model, const llm::Prompt& prompt, const llm::Json& passages,
                       const llm::Json& knownClasses) {
  std::vector<llm::ChatRequest> requests;
  for (const llm::Json& passage : passages) {
    requests.push_back(llm::jsonRequest(
        prompt, {{"known_classes", knownClasses}, {"heading", passage.at("heading")}, {"passage", passage.at("text")}},
        termsSchema()));
  }
  std::vector<std::vector<llm::Json>> replies(requests.size());
  const auto errors = llm::askForObjects(model, std::move(requests), [&](std::size_t index, const llm::Json& reply) {
    std::vector<llm::Json> terms;
    for (const bool isClass : {true, false}) {
      const llm::Json& listed = llm::memberOf(reply, isClass ? "classes" : "relations", llm::Json::value_t::array);
      for (std::size_t i = 0; i < std::min(listed.size(), kTermsOfPassage); ++i) {
        terms.push_back(checkedTerm(listed[i], isClass, passages[index]));
      }
    }
    replies[index] = std::move(terms);
  });

  llm::Json terms = llm::Json::array();
  int dropped = 0;
  int failed = 0;
  for (std::size_t i = 0; i < replies.size(); ++i) {
    if (errors[i] && llm::stopsAllRequests(*errors[i])) {
      throw base::Error(*errors[i]);
    }
    failed += errors[i] ? 1 : 0;
    for (const llm::Json& term : replies[i]) {
      if (term.is_null()) {
        ++dropped;
      } else {
        terms.push_back(term);
      }
    }
  }
  return {{"terms", terms}, {"dropped", dropped}, {"failed", failed}};
}

}  // namespace coa::document
