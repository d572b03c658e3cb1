#include "ask/stand_in/lexicon.h"

#include <algorithm>

#include "base/cancellation.h"
#include "ontology/terms.h"
#include "text/nearest.h"

namespace coa::ask {
namespace {

constexpr WordGroup kPunctuation[] = {
    {Role::Filler, Place::Anywhere, "?|.|,|:|;|。|、|¿|¡"},
    {Role::Filler, Place::After, "!|~"},
    {Role::Conjunction, Place::After, ",|;|、|&"},
};

// Spaces do not count towards nearness, as underscores do not.
std::string spellingOf(std::string_view words) {
  std::string spelling(words);
  std::erase(spelling, ' ');
  return spelling;
}

bool saysCount(const Senses& senses, Place place) {
  return std::ranges::any_of(senses.words, [place](const WordSense& word) {
    return (word.role == Role::CountOf || word.role == Role::HowMany) && word.place == place;
  });
}

}  // namespace

Lexicon::Lexicon(const base::Version& version) {
  for (const WordGroup& group : kPunctuation) {
    addWords(nullptr, group);
  }
  for (const Language* language : languages()) {
    for (const WordGroup& group : language->words) {
      addWords(language, group);
    }
  }
  for (const base::Item& item : version.items(base::item_kind::kMetric)) {
    base::checkpoint();
    metrics_.push_back(metric::definitionFrom(item.name, item.definition));
  }
  for (const metric::Definition& metric : metrics_) {
    addName(metric, metric.name, Evidence::Name);
    for (const std::string& synonym : metric.synonyms) {
      addName(metric, synonym, Evidence::Synonym);
    }
  }
  addClasses(version);
}

Senses& Lexicon::entry(const text::Phrase& phrase, std::size_t first, std::size_t last) {
  std::size_t node = 0;
  for (std::size_t i = first; i < last; ++i) {
    const auto [child, isNew] = children_.try_emplace({node, phrase.units[i].key}, nodes_.size());
    if (isNew) {
      nodes_.emplace_back();
    }
    node = child->second;
  }
  return nodes_[node];
}

void Lexicon::addWords(const Language* language, const WordGroup& group) {
  for (std::size_t start = 0; start < group.phrases.size();) {
    const std::size_t end = std::min(group.phrases.find('|', start), group.phrases.size());
    const text::Phrase phrase = text::splitPhrase(group.phrases.substr(start, end - start));
    if (group.place == Place::Inside) {
      insideWords_.insert(phrase.key());
    } else {
      entry(phrase, 0, phrase.units.size()).words.push_back({language, group.role, group.place});
    }
    start = end + 1;
  }
}

void Lexicon::addName(const metric::Definition& metric, const std::string& name, Evidence evidence) {
  for (const text::Phrase& phrase : text::phrasesOfName(name)) {
    entry(phrase, 0, phrase.units.size()).metrics.push_back({&metric, evidence, name});
    if (metric.nature <= metric::Nature::WholeSum) {
      addCountedNames(phrase, {&metric, Evidence::CountedName, name});
    }
  }
  spellings_.push_back(spellingOf(name));
  metricsBySpelling_.emplace(spellings_.back(), &metric);
}

// What is left of the name without its longest word for counting, at either end.
void Lexicon::addCountedNames(const text::Phrase& phrase, const MetricSense& sense) {
  const std::size_t size = phrase.units.size();
  std::size_t first = 0;
  for (const Match& match : matchesAt(phrase, 0)) {
    first = saysCount(*match.senses, Place::Before) ? match.end : first;
  }
  std::size_t last = size;
  for (std::size_t start = size - 1; start > first; --start) {
    for (const Match& match : matchesAt(phrase, start)) {
      last = match.end == size && saysCount(*match.senses, Place::After) ? start : last;
    }
  }
  if (first < last && last - first < size) {
    entry(phrase, first, last).metrics.push_back(sense);
  }
}

void Lexicon::addClasses(const base::Version& version) {
  std::map<schema::TableName, const metric::Definition*> counters;
  for (const metric::Definition& metric : metrics_) {
    if (metric.nature == metric::Nature::RowCount) {
      counters.try_emplace(metric.tables.at(0), &metric);  // Any others on the table give the same number.
    }
  }
  for (const auto& [table, counter] : counters) {
    for (const base::Item& item : version.itemsMentioning(base::item_kind::kClass, ontology::tableMention(table))) {
      const ontology::Class term = ontology::classFrom(item.name, item.definition);
      std::vector<std::string> names = term.words.synonyms;
      names.push_back(term.label);
      for (const std::string& name : names) {
        for (const text::Phrase& phrase : text::phrasesOfName(name)) {
          entry(phrase, 0, phrase.units.size()).metrics.push_back({counter, Evidence::Class, {}});
        }
      }
    }
  }
}

std::vector<Match> Lexicon::matchesAt(const text::Phrase& question, std::size_t first) const {
  std::vector<Match> matches;
  std::set<std::size_t> reached = {0};
  std::set<std::size_t> skipping;  // Reached a unit earlier, with a word such as "the" passed over.
  for (std::size_t i = first; i < question.units.size() && !(reached.empty() && skipping.empty()); ++i) {
    base::checkpoint();
    const text::Unit& unit = question.units[i];
    std::set<std::size_t> next;
    for (const auto* nodes : {&reached, &skipping}) {
      for (const std::size_t node : *nodes) {
        if (const auto child = children_.find({node, unit.key}); child != children_.end()) {
          next.insert(child->second);
          matches.push_back({i + 1, &nodes_[child->second]});
        }
      }
    }
    // A syllable that starts a word is part of that word, whatever it looks like.
    const bool startsLongerWord =
        !unit.continuesWord && i + 1 < question.units.size() && question.units[i + 1].continuesWord;
    skipping.clear();
    if (i > first && insideWords_.contains(unit.key) && !startsLongerWord) {
      skipping = std::move(reached);
    }
    reached = std::move(next);
  }
  return matches;
}

std::vector<std::string> Lexicon::nearestMetrics(const std::string& words) const {
  constexpr std::size_t kMost = 3;
  std::vector<std::string> names;
  for (const std::string& spelling : text::nearestNames(spellingOf(words), spellings_, 3 * kMost)) {
    const auto [first, last] = metricsBySpelling_.equal_range(spelling);
    for (auto entry = first; entry != last && names.size() < kMost; ++entry) {
      if (std::ranges::find(names, entry->second->name) == names.end()) {
        names.push_back(entry->second->name);
      }
    }
  }
  return names;
}

}  // namespace coa::ask
