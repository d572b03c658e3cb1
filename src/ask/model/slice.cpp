#include "ask/model/slice.h"

#include <algorithm>
#include <deque>

#include "ask/limits.h"
#include "ask/model/embedding_search.h"
#include "ask/routes.h"
#include "base/cancellation.h"
#include "metric/compiler.h"
#include "text/names.h"

namespace coa::ask {
namespace {

constexpr std::size_t kMostSeeds = 6;
constexpr double kLeastShareOfBest = 0.15;
constexpr std::size_t kLongestJoinPath = 5;

std::vector<std::size_t> ranked(const WordIndex::Scores& scores) {
  std::vector<std::size_t> order;
  for (const auto& entry : scores) {
    order.push_back(entry.first);
  }
  std::ranges::stable_sort(order, std::greater<>(), [&](std::size_t index) { return scores.at(index); });
  return order;
}

std::size_t sharedWords(const std::set<std::string>& words, std::string_view text) {
  return std::ranges::count_if(indexWords(text), [&](const std::string& word) { return words.contains(word); });
}

class Slicer {
 public:
  explicit Slicer(Inquiry& inquiry)
      : inquiry_(inquiry),
        knowledge_(inquiry.session.knowledge),
        catalog_(inquiry.session.database.catalog()),
        topics_(knowledge_.outline().topics()) {}

  Slice cut() {
    gatherWords();
    reader::Relevance relevance = relevanceOf(inquiry_);
    slice_.values = std::move(relevance.values);
    chooseMetrics();
    chooseExamples();
    const std::vector<std::size_t> seeds = chooseSeeds(relevance.classes);
    for (const std::size_t seed : seeds) {
      slice_.namedTables.insert(topics_[seed].tables.begin(), topics_[seed].tables.end());
      addPathTo(seed);
    }
    for (const std::size_t index : std::vector(chosen_)) {
      std::ranges::for_each(topics_[index].neighbours, [this](std::size_t next) { addIfRoom(next); });
    }
    if (chosen_.empty()) {
      addBestConnected();
    }
    for (const std::size_t index : chosen_) {
      slice_.topics.push_back(&topics_[index]);
    }
    return std::move(slice_);
  }

 private:
  bool isReadable(std::size_t index) { return mayRead(topics_[index], catalog_); }
  bool isChosen(std::size_t index) const { return std::ranges::count(chosen_, index) > 0; }

  void gatherWords() {
    const Options& options = inquiry_.options;
    std::string text = inquiry_.question + " " + text::joinWords(options.selection, " ");
    for (const Turn& turn : inquiry_.recentTurns()) {
      text += " " + turn.question;
    }
    for (const reader::Dimension& dimension : options.dimensions) {
      text += " " + dimension.name;
    }
    slice_.words = indexWords(text);
  }

  // A formula names columns, so it is shown only to a role that could have it computed.
  void chooseMetrics() {
    const WordIndex& index = knowledge_.wordIndex();
    std::deque<std::string> wanted;
    for (const std::size_t each : ranked(index.scoreMetrics(slice_.words))) {
      wanted.push_back(index.metrics()[each].name);
    }
    for (std::size_t tries = 0; !wanted.empty() && tries < 2 * limits::kPromptMetrics; ++tries) {
      const auto metric = std::ranges::find(index.metrics(), wanted.front(), &metric::Definition::name);
      wanted.pop_front();
      if (metric != index.metrics().end() && slice_.metrics.size() < limits::kPromptMetrics &&
          std::ranges::count(slice_.metrics, &*metric) == 0 && isComputable(*metric)) {
        slice_.metrics.push_back(&*metric);
        wanted.insert(wanted.begin(), metric->metrics.begin(), metric->metrics.end());
      }
    }
  }

  bool isComputable(const metric::Definition& metric) {
    try {
      metric::compile({.metrics = {metric.name}}, knowledge_.library(), catalog_);
      return true;
    } catch (const base::Error&) {
      return false;
    }
  }

  void chooseExamples() {
    const std::vector<SavedQuestion>& saved = knowledge_.savedQuestions();
    WordIndex::Scores scores;
    for (std::size_t i = 0; inquiry_.options.usesVerified && i < saved.size(); ++i) {
      for (const std::string& word : indexWords(saved[i].question)) {
        if (slice_.words.contains(word)) {
          scores[i] += knowledge_.wordIndex().names(word) ? 1 : 0.1;
        }
      }
    }
    const std::vector<std::size_t> order = ranked(scores);
    for (std::size_t i = 0; i < std::min(order.size(), 2 * limits::kPromptExamples) && scores[order[i]] >= 0.3; ++i) {
      try {
        slice_.examples.push_back(
            {saved[order[i]].question, checkQuery(saved[order[i]].query, inquiry_.session, std::nullopt)});
      } catch (const base::Error&) {
        continue;  // It is broken, or not for this role's eyes.
      }
    }
  }

  std::vector<std::size_t> chooseSeeds(const std::vector<std::string>& classesRead) {
    WordIndex::Scores scores = knowledge_.wordIndex().scoreTopics(slice_.words);
    std::set<schema::TableName> pointedAt;
    for (const reader::FoundValue& value : slice_.values) {
      pointedAt.insert(value.table);
    }
    if (!slice_.metrics.empty()) {
      pointedAt.insert(slice_.metrics[0]->tables.begin(), slice_.metrics[0]->tables.end());
    }
    const double bonus = scores.empty() ? 1 : scores.at(ranked(scores)[0]) / 2;
    for (std::size_t index = 0; !pointedAt.empty() && index < topics_.size(); ++index) {
      if (!topics_[index].term.condition &&
          std::ranges::any_of(topics_[index].tables, [&](const auto& table) { return pointedAt.contains(table); })) {
        scores[index] += bonus;
      }
    }
    for (const std::string& iri : classesRead) {
      if (const Topic* topic = knowledge_.outline().topicOf(iri)) {
        scores[topic - topics_.data()] += bonus;
      }
    }
    std::vector<std::size_t> seeds;
    for (const std::size_t index : ranked(scores)) {
      if (seeds.size() == kMostSeeds || (!seeds.empty() && scores[index] < kLeastShareOfBest * scores[seeds[0]])) {
        break;
      }
      if (isReadable(index)) {
        seeds.push_back(index);
      }
    }
    for (const std::size_t index : nearestByEmbedding(inquiry_)) {
      if (std::ranges::count(seeds, index) == 0) {
        seeds.push_back(index);
      }
    }
    return seeds;
  }

  // With the shortest chain of links from it to what is chosen already.
  void addPathTo(std::size_t seed) {
    std::map<std::size_t, std::size_t> cameFrom = {{seed, seed}};
    std::vector<std::size_t> frontier = {seed};
    for (std::size_t hops = 0; hops < kLongestJoinPath && !chosen_.empty() && !isChosen(seed); ++hops) {
      std::vector<std::size_t> further;
      for (const std::size_t index : frontier) {
        base::checkpoint();
        if (std::ranges::any_of(topics_[index].neighbours, [this](std::size_t next) { return isChosen(next); })) {
          for (std::size_t step = index; !isChosen(step); step = cameFrom.at(step)) {
            chosen_.push_back(step);
          }
          return;
        }
        for (const std::size_t next : topics_[index].neighbours) {
          if (cameFrom.try_emplace(next, index).second && isReadable(next)) {
            further.push_back(next);
          }
        }
      }
      frontier = std::move(further);
    }
    addIfRoom(seed);
  }

  void addIfRoom(std::size_t index) {
    if (chosen_.size() < limits::kPromptClasses && !isChosen(index) && isReadable(index)) {
      chosen_.push_back(index);
    }
  }

  void addBestConnected() {
    WordIndex::Scores links;
    for (std::size_t index = 0; index < topics_.size(); ++index) {
      links[index] = static_cast<double>(topics_[index].neighbours.size());
    }
    std::ranges::for_each(ranked(links), [this](std::size_t index) { addIfRoom(index); });
  }

  Inquiry& inquiry_;
  Knowledge& knowledge_;
  schema::Catalog& catalog_;
  const std::vector<Topic>& topics_;
  std::vector<std::size_t> chosen_;
  Slice slice_;
};

}  // namespace

Slice sliceFor(Inquiry& inquiry) {
  Slice slice = Slicer(inquiry).cut();
  std::vector<std::string> names;
  names.reserve(slice.topics.size());
  for (const Topic* topic : slice.topics) {
    names.push_back(inquiry.session.knowledge.outline().spell(topic->term.iri));
  }
  inquiry.finishStep("context", "ok",
                     (names.empty() ? "no class" : text::joinWords(names, ", ")) + "; " +
                         counted(slice.metrics.size(), "metric") + "; " +
                         counted(slice.examples.size(), "verified question"));
  return slice;
}

std::vector<const Member*> shownMembers(const Topic& topic, const Slice& slice, schema::Catalog& catalog) {
  std::vector<const Member*> members;
  for (const Member& member : topic.members) {
    if (mayRead(member.reads, catalog)) {
      members.push_back(&member);
    }
  }
  if (members.size() > limits::kPromptProperties) {
    std::ranges::stable_partition(members, [&](const Member* member) {
      const ontology::PropertyShape& shape = member->shape;
      return shape.link || shape.role == ontology::ColumnRole::Identifier || shape.role == ontology::ColumnRole::Name ||
             sharedWords(slice.words, shape.label + " " + text::joinWords(shape.columns, " ") + " " +
                                          text::joinWords(shape.words.synonyms, " ")) > 0;
    });
    members.resize(limits::kPromptProperties);
  }
  return members;
}

}  // namespace coa::ask
