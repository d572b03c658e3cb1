#include "ask/model/embedding_search.h"

#include <algorithm>

#include "ask/limits.h"
#include "text/names.h"

namespace coa::ask {
namespace {

constexpr std::size_t kNearestTopics = 3;
constexpr float kLeastShareOfNearest = 0.8F;
constexpr std::size_t kTextCharacters = 1000;
constexpr std::size_t kTextsAtOnce = 256;  // What has come back is kept, even if time runs out later.
constexpr std::size_t kKeptEmbeddings = 10000;

std::string textOf(const Topic& topic, const Outline& outline, schema::Catalog& catalog) {
  const auto nameOf = [&](const std::string& label, const std::string& iri) {
    return label.empty() ? outline.spell(iri) : label;
  };
  std::vector<std::string> parts = topic.term.words.synonyms;
  parts.insert(parts.begin(), nameOf(topic.term.label, topic.term.iri));
  if (!topic.term.words.description.empty()) {
    parts.push_back(clipped(topic.term.words.description, limits::kPromptNoteCharacters));
  }
  for (const Member& member : topic.members) {
    if (mayRead(member.reads, catalog)) {
      parts.push_back(nameOf(member.shape.label, member.iri()));
    }
  }
  return clipped(text::joinWords(parts, ", "), kTextCharacters);
}

std::vector<std::size_t> searchWith(llm::Model& model, Inquiry& inquiry) {
  const Session& session = inquiry.session;
  const Outline& outline = session.knowledge.outline();
  auto& known = session.knowledge.wordIndex().embeddings();
  if (known.size() > kKeptEmbeddings) {
    known.clear();
  }
  std::map<std::size_t, std::string> texts;
  std::vector<std::string> missing;
  for (std::size_t index = 0; index < outline.topics().size(); ++index) {
    if (mayRead(outline.topics()[index], session.database.catalog())) {
      texts[index] = textOf(outline.topics()[index], outline, session.database.catalog());
      if (!known.contains({model.name(), texts[index]})) {
        missing.push_back(texts[index]);
      }
    }
  }
  // Half of the time is kept for writing the query.
  const llm::Deadline deadline =
      session.deadline ? llm::Deadline(Clock::now() + (*session.deadline - Clock::now()) / 2) : std::nullopt;
  while (!missing.empty()) {
    const auto first = missing.end() - static_cast<std::ptrdiff_t>(std::min(missing.size(), kTextsAtOnce));
    const std::vector<std::string> batch(first, missing.end());
    missing.erase(first, missing.end());
    std::vector<llm::Embedding> embeddings = model.embed(batch, llm::EmbeddingUse::Document, deadline);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      known[{model.name(), batch[i]}] = std::move(embeddings.at(i));
    }
  }
  const llm::Embedding question = model.embed({inquiry.question}, llm::EmbeddingUse::Query, deadline).at(0);
  std::multimap<float, std::size_t, std::greater<>> byNearness;
  for (const auto& [index, text] : texts) {
    byNearness.emplace(llm::cosine(question, known.at({model.name(), text})), index);
  }
  std::vector<std::size_t> nearest;
  for (const auto& [nearness, index] : byNearness) {
    if (nearest.size() < kNearestTopics && nearness > kLeastShareOfNearest * byNearness.begin()->first) {
      nearest.push_back(index);
    }
  }
  return nearest;
}

}  // namespace

std::vector<std::size_t> nearestByEmbedding(Inquiry& inquiry) {
  try {
    llm::Model* model = inquiry.session.database.model(llm::Purpose::Embedding);
    if (model == nullptr) {
      return {};
    }
    std::vector<std::size_t> nearest = searchWith(*model, inquiry);
    inquiry.finishStep("embed", "ok", "model " + model->name() + " found " + counted(nearest.size(), "class name"));
    return nearest;
  } catch (const base::Error& error) {
    inquiry.finishStep("embed", "failed", error.message());
    inquiry.cutShort = true;
    return {};
  }
}

}  // namespace coa::ask
