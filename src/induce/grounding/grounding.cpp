#include "induce/grounding/grounding.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/cancellation.h"
#include "llm/structured.h"
#include "text/clip.h"

namespace coa::induce::grounding {
namespace {

using llm::Json;

constexpr std::size_t kNearestByEmbedding = 5;
constexpr std::size_t kShortlist = 6;
constexpr std::size_t kTextsPerReport = 512;
constexpr std::size_t kTablesPerReport = 32;
constexpr std::size_t kColumnsShown = 20;
constexpr std::size_t kDescriptionBytes = 200;
constexpr double kSameEmbedding = 0.8;
constexpr double kChosenByModel = 0.65;

// By Relation.
constexpr std::array<const char*, 4> kSkosNames = {"relatedMatch", "closeMatch", "broadMatch", "exactMatch"};
constexpr std::array<const char*, 4> kVerdicts = {"related", "close", "broader", "same"};

using Ranking = std::vector<std::pair<std::size_t, Candidate>>;  // Best first.

std::string shortened(std::string_view description) {
  return std::string(text::firstBytes(description, kDescriptionBytes));
}

text::NameWords columnWordsOf(const OwnTable& table) {
  text::NameWords words;
  for (std::size_t i = 0; i < std::min(table.columns.size(), kColumnsShown); ++i) {
    words.push_back(text::joinWords(text::splitName(table.columns[i].name), " "));
  }
  return words;
}

std::vector<llm::Embedding> embedAll(const std::vector<std::string>& texts, llm::EmbeddingUse use, const Steps& steps) {
  std::vector<llm::Embedding> embeddings;
  while (embeddings.size() < texts.size()) {
    steps.progress("embed", embeddings.size(), texts.size());
    const auto first = texts.begin() + std::ssize(embeddings);
    const auto count = static_cast<std::ptrdiff_t>(std::min(kTextsPerReport, texts.size() - embeddings.size()));
    std::ranges::move(steps.embedder->embed({first, first + count}, use, std::nullopt), std::back_inserter(embeddings));
  }
  return embeddings;
}

// Models differ in how close they put unrelated texts, so a cosine counts by how far it stands above the mean.
void addByEmbedding(const llm::Embedding& own, const std::vector<llm::Embedding>& foreign, Candidates& candidates) {
  std::vector<double> cosines;
  std::ranges::transform(foreign, std::back_inserter(cosines), [&](auto& each) { return llm::cosine(own, each); });
  const double mean = std::reduce(cosines.begin(), cosines.end()) / static_cast<double>(cosines.size());
  std::vector<std::size_t> nearest(foreign.size());
  std::iota(nearest.begin(), nearest.end(), 0);
  const auto last = nearest.begin() + static_cast<std::ptrdiff_t>(std::min(kNearestByEmbedding, nearest.size()));
  std::ranges::partial_sort(nearest, last, std::greater(), [&](std::size_t place) { return cosines[place]; });
  std::for_each(nearest.begin(), last,
                [&](std::size_t place) { candidates.try_emplace(place, Candidate{Relation::Related}); });
  for (auto& [place, candidate] : candidates) {
    if (cosines[place] > mean + 0.005) {
      candidate.add(kSameEmbedding * std::min(1.0, (cosines[place] - mean) / (1 - mean)),
                    "their embeddings have a cosine of " + std::to_string(std::lround(100 * cosines[place])) + "%");
      candidate.byModel = true;
    }
  }
}

std::vector<Ranking> rankingsOf(const std::vector<OwnTable>& tables, const Vocabulary& vocabulary,
                                const Matcher& matcher, const Steps& steps) {
  std::vector<llm::Embedding> own;
  std::vector<llm::Embedding> foreign;
  if (steps.embedder != nullptr && !vocabulary.classes.empty()) {
    std::vector<std::string> texts;
    texts.reserve(std::max(tables.size(), vocabulary.classes.size()));
    for (const OwnTable& table : tables) {
      texts.push_back(
          table.label + ": " +
          (table.description.empty() ? text::joinWords(columnWordsOf(table), ", ") : shortened(table.description)));
    }
    own = embedAll(texts, llm::EmbeddingUse::Query, steps);
    texts.clear();
    for (const ForeignClass& term : vocabulary.classes) {
      texts.push_back(term.label + ": " + shortened(term.description));
    }
    foreign = embedAll(texts, llm::EmbeddingUse::Document, steps);
  }

  std::vector<Ranking> rankings;
  for (const OwnTable& table : tables) {
    base::checkpoint();
    Candidates candidates;
    if (steps.labels) {
      matcher.addByLabels(table, candidates);
    }
    if (steps.structure) {
      matcher.addByStructure(table, candidates);
    }
    if (!own.empty()) {
      addByEmbedding(own[rankings.size()], foreign, candidates);
    }
    std::erase_if(candidates, [&](const auto& entry) {
      return steps.rejected.contains({table.id, vocabulary.classes[entry.first].iri});
    });
    Ranking& ranking = rankings.emplace_back(candidates.begin(), candidates.end());
    std::ranges::sort(ranking, {}, [](const auto& entry) { return std::pair(-entry.second.score, entry.first); });
    ranking.resize(std::min(ranking.size(), kShortlist));
  }
  return rankings;
}

llm::ChatRequest rerankRequest(const OwnTable& table, const Ranking& ranking, const Vocabulary& vocabulary,
                               const llm::Prompt& prompt) {
  Json data = {
      {"table",
       {{"label", table.label}, {"description", shortened(table.description)}, {"columns", columnWordsOf(table)}}}};
  Json choices;
  for (const auto& [place, candidate] : ranking) {
    const ForeignClass& term = vocabulary.classes[place];
    data["candidates"].push_back(
        {{"iri", term.iri}, {"label", term.label}, {"description", shortened(term.description)}});
    choices.push_back(term.iri);
  }
  choices.push_back("none");
  return llm::jsonRequest(
      prompt, data,
      llm::objectSchema({{"iri", llm::choiceSchema(choices)}, {"relation", llm::choiceSchema(kVerdicts)}}));
}

// Leaves the model's choice alone in the ranking.
void readChoice(const Json& reply, const Vocabulary& vocabulary, Ranking& ranking) {
  const std::string iri = llm::memberOf(reply, "iri", Json::value_t::string);
  if (iri == "none") {
    ranking.clear();
    return;
  }
  const std::string relation = llm::memberOf(reply, "relation", Json::value_t::string);
  const auto* const verdict = std::ranges::find(kVerdicts, relation);
  const auto chosen =
      std::ranges::find(ranking, iri, [&](const auto& entry) { return vocabulary.classes[entry.first].iri; });
  if (chosen == ranking.end() || verdict == kVerdicts.end()) {
    throw llm::unusableReply("names a class or a relation that it was not offered");
  }
  ranking = {*chosen};
  Candidate& candidate = ranking.front().second;
  candidate.relation = static_cast<Relation>(verdict - kVerdicts.begin());
  candidate.byModel = true;
  candidate.add(kChosenByModel, "the reranker chose it as " + relation);
}

void rerank(const std::vector<OwnTable>& tables, const Vocabulary& vocabulary, const Steps& steps,
            std::vector<Ranking>& rankings) {
  for (std::size_t next = 0; next < tables.size();) {
    steps.progress("rerank", next, tables.size());
    std::vector<std::size_t> asked;
    std::vector<llm::ChatRequest> requests;
    for (; next < tables.size() && asked.size() < kTablesPerReport; ++next) {
      if (!rankings[next].empty()) {
        asked.push_back(next);
        requests.push_back(rerankRequest(tables[next], rankings[next], vocabulary, steps.rerankPrompt));
      }
    }
    const auto read = [&](std::size_t index, const Json& reply) {
      readChoice(reply, vocabulary, rankings[asked[index]]);
    };
    for (std::optional<base::Error>& error : llm::askForObjects(*steps.reranker, std::move(requests), read)) {
      if (error) {
        throw std::move(*error);
      }
    }
  }
}

double rounded(double score) { return std::round(score * 100) / 100; }

}  // namespace

std::vector<Match> ground(const std::vector<OwnTable>& tables, const Vocabulary& vocabulary, const Steps& steps) {
  const Matcher matcher(vocabulary);
  std::vector<Ranking> rankings = rankingsOf(tables, vocabulary, matcher, steps);
  if (steps.reranker != nullptr) {
    rerank(tables, vocabulary, steps, rankings);
  }
  std::vector<Match> matches;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    base::checkpoint();
    const ForeignClass* matched = nullptr;
    if (!rankings[i].empty() && rounded(rankings[i].front().second.score) >= steps.minScore) {
      const auto& [place, best] = rankings[i].front();
      matched = &vocabulary.classes[place];
      matches.push_back({.table = tables[i].id,
                         .target = matched->iri,
                         .relation = kSkosNames.at(static_cast<std::size_t>(best.relation)),
                         .subclass = rounded(best.score) >= steps.subclassScore && best.relation != Relation::Related,
                         .score = rounded(best.score),
                         .byModel = best.byModel,
                         .evidence = text::joinWords(best.evidence, "; ")});
    }
    for (PropertyMatch& match : matcher.propertiesOf(tables[i], matched)) {
      if (steps.labels && match.score >= steps.minScore) {
        matches.push_back({.table = tables[i].id,
                           .column = std::move(match.column),
                           .target = vocabulary.properties[match.property].iri,
                           .relation = "closeMatch",
                           .score = match.score,
                           .evidence = std::move(match.evidence)});
      }
    }
  }
  return matches;
}

}  // namespace coa::induce::grounding
