#include "ask/model/word_index.h"

#include <algorithm>
#include <cmath>

#include "base/cancellation.h"
#include "rdf/local_name.h"
#include "text/unicode.h"
#include "text/words.h"

namespace coa::ask {
namespace {

constexpr double kClassWeight = 4;
constexpr double kPropertyWeight = 1.5;
constexpr double kDescriptionShare = 0.2;
constexpr std::size_t kShortestDescriptiveWord = 4;  // Bytes. Shorter ones are mostly "of" and "the".

bool isSyllable(const text::Unit& unit) {
  return !unit.isSymbol && !text::isAscii(unit.key) && text::countCharacters(unit.key) == 1;
}

}  // namespace

std::set<std::string> indexWords(std::string_view text) {
  std::set<std::string> words;
  for (const text::Phrase& phrase : text::phrasesOfName(text)) {
    const std::vector<text::Unit>& units = phrase.units;
    for (std::size_t i = 0; i < units.size(); ++i) {
      if (isSyllable(units[i]) && i + 1 < units.size() && isSyllable(units[i + 1]) && units[i + 1].continuesWord) {
        words.insert(units[i].key + units[i + 1].key);
      } else if (!units[i].isSymbol && !(isSyllable(units[i]) && units[i].continuesWord)) {
        words.insert(units[i].key);
      }
    }
  }
  return words;
}

WordIndex::WordIndex(const Outline& outline, const base::Version& version) : topicCount_(outline.topics().size()) {
  for (std::size_t index = 0; index < topicCount_; ++index) {
    const Topic& topic = outline.topics()[index];
    addTerm(index, topic.term.iri, topic.term.label, topic.term.words, kClassWeight);
    for (const schema::TableName& table : topic.tables) {
      add(topics_, index, topic.term.condition ? "" : table.name, kClassWeight, true);
    }
    for (const Member& member : topic.members) {
      addTerm(index, member.iri(), member.shape.label, member.shape.words, kPropertyWeight);
      for (const std::string& value : member.shape.allowedValues) {
        add(topics_, index, value, kPropertyWeight, false);
      }
    }
  }
  for (const base::Item& item : version.items(base::item_kind::kMetric)) {
    const std::size_t index = metrics_.size();
    const metric::Definition& metric = metrics_.emplace_back(metric::definitionFrom(item.name, item.definition));
    add(metricWords_, index, metric.name, 1, true);
    for (const std::string& synonym : metric.synonyms) {
      add(metricWords_, index, synonym, 1, true);
    }
  }
}

void WordIndex::addTerm(std::size_t topic, const std::string& name, const std::string& label,
                        const ontology::Words& words, double weight) {
  add(topics_, topic, rdf::localName(name), weight, true);
  add(topics_, topic, label, weight, true);
  for (const std::string& synonym : words.synonyms) {
    add(topics_, topic, synonym, weight, true);
  }
  for (const auto& code : words.meanings) {
    for (const std::string& meaning : code.second) {
      add(topics_, topic, meaning, weight, false);
    }
  }
  for (const std::string& word : indexWords(words.description)) {
    add(topics_, topic, word.size() < kShortestDescriptiveWord ? "" : word, weight * kDescriptionShare, false);
  }
}

void WordIndex::add(Postings& postings, std::size_t index, std::string_view text, double weight, bool isName) {
  base::checkpoint();
  if (text.empty()) {
    return;
  }
  const std::set<std::string> words = indexWords(text);
  for (const std::string& word : words) {
    // "order" says more of the class Order than of OrderLine.
    double& kept = postings[word][index];
    kept = std::max(kept, weight / std::sqrt(words.size()));
    if (isName) {
      names_.insert(word);
    }
  }
}

WordIndex::Scores WordIndex::score(const Postings& postings, std::size_t count, const std::set<std::string>& words) {
  Scores scores;
  for (const std::string& word : words) {
    const auto found = postings.find(word);
    if (found == postings.end()) {
      continue;
    }
    const double rarity = std::log(1 + static_cast<double>(count) / static_cast<double>(found->second.size()));
    for (const auto& [index, weight] : found->second) {
      scores[index] += weight * rarity;
    }
  }
  return scores;
}

}  // namespace coa::ask
