#include "ask/retrieval/written_answer.h"

#include <algorithm>

#include "ask/tokens.h"
#include "llm/structured.h"
#include "text/words.h"

namespace coa::ask {
namespace {

constexpr std::size_t kAnswerCharacters = 2000;

// Only links between things that the question or a passage names, so that no other stored value leaves the database.
llm::Json linksData(const Inquiry& inquiry, const std::vector<Citation>& passages, const Graph& graph) {
  std::vector<bool> isNamed;
  const Tokens question(inquiry.question);
  std::ranges::transform(graph.entities, std::back_inserter(isNamed), [&](const Entity& entity) {
    return entity.depth == 0 &&
           (question.contains(entity.label) ||
            std::ranges::any_of(passages, [&](const Citation& one) { return holdsName(one, entity.label); }));
  });
  llm::Json links = llm::Json::array();
  for (const Relationship& link : graph.relationships) {
    if (isNamed[link.subject] && isNamed[link.object]) {
      links.push_back({graph.entities[link.subject].label, link.label, graph.entities[link.object].label});
    }
  }
  return links;
}

llm::Json questionData(const Inquiry& inquiry, const std::vector<Citation>& passages,
                       const std::optional<Graph>& graph) {
  llm::Json data;
  for (std::size_t i = 0; i < passages.size(); ++i) {
    data["retrieved_data"]["passages"].push_back(passageData(passages[i], i + 1));
  }
  if (graph) {
    data["retrieved_data"]["links"] = linksData(inquiry, passages, *graph);
  }
  for (const Turn& turn : inquiry.recentTurns()) {
    data["earlier_questions"].push_back(turn.question);
  }
  data["language"] = inquiry.phrases.language;
  data["question"] = inquiry.question;
  return data;
}

}  // namespace

// By script alone. An answer may quote another language, and then has both.
void checkLanguage(const Inquiry& inquiry, std::string_view text) {
  const bool isOtherThroughout =
      &phrasebookFor(text) != &inquiry.phrases && (!text::usesScript(text, inquiry.phrases.script) ||
                                                   !text::usesScript(inquiry.question, phrasebookFor(text).script));
  if (isOtherThroughout && text::usesScript(inquiry.question, inquiry.phrases.script)) {
    throw llm::unusableReply("is not in " + std::string(inquiry.phrases.language));
  }
}

std::optional<CitedText> writeAnswer(Inquiry& inquiry, llm::Model& model, const std::vector<Citation>& passages,
                                     const std::optional<Graph>& graph) {
  const llm::Prompt prompt = inquiry.session.database.prompt("ask.documents");
  const llm::Json schema =
      llm::objectSchema({{"answerable", {{"type", "boolean"}}}, {"answer", llm::stringSchema(kAnswerCharacters)}});
  CitedText written;
  const auto read = [&](const llm::Json& reply) {
    if (!llm::memberOf(reply, "answerable", llm::Json::value_t::boolean).get<bool>()) {
      return;
    }
    const std::string text = llm::memberOf(reply, "answer", llm::Json::value_t::string);
    CitedText checked = checkCitations(clipped(text, 2 * kAnswerCharacters), passages);
    if (checked.citations.empty()) {
      throw llm::unusableReply("cites no passage");
    }
    checkLanguage(inquiry, checked.text);
    written = std::move(checked);
  };
  if (const std::optional<base::Error> error =
          llm::askForObject(model, llm::jsonRequest(prompt, questionData(inquiry, passages, graph), schema),
                            inquiry.session.deadline, read)) {
    inquiry.finishStep("write", "failed", error->message());
    inquiry.cutShort = true;
    return std::nullopt;
  }
  inquiry.finishStep("write", written.text.empty() ? "declined" : "ok",
                     describeCall(model, prompt) + ", " + counted(written.citations.size(), "citation") + " checked");
  return written;
}

}  // namespace coa::ask
