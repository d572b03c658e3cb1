#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "ask/stand_in/language.h"
#include "base/version.h"
#include "metric/definition.h"
#include "text/words.h"

namespace coa::ask {

// Why some words lead to a metric, strongest first. The last two hold only in a question that asks for a count.
enum class Evidence : std::uint8_t {
  Name,
  Synonym,
  CountedName,  // "visit", from "number of visits".
  Class,        // A class whose rows the metric counts.
};

struct MetricSense {
  const metric::Definition* metric = nullptr;
  Evidence evidence = Evidence::Name;
  std::string phrase;  // The name or synonym as the steward wrote it. Empty for a class.
};

struct WordSense {
  const Language* language = nullptr;  // Null for punctuation.
  Role role = Role::Filler;
  Place place = Place::Anywhere;
};

struct Senses {
  std::vector<MetricSense> metrics;
  std::vector<WordSense> words;
};

struct Match {
  std::size_t end = 0;  // One past the last unit.
  const Senses* senses = nullptr;
};

// Every phrase that a question to one version may use, as a trie over units. Finding a match takes a time that does
// not grow with the catalog, bar a logarithm.
class Lexicon {
 public:
  explicit Lexicon(const base::Version& version);
  Lexicon(const Lexicon&) = delete;
  Lexicon& operator=(const Lexicon&) = delete;

  std::vector<Match> matchesAt(const text::Phrase& question, std::size_t first) const;
  std::vector<std::string> nearestMetrics(const std::string& words) const;
  std::size_t metricCount() const { return metrics_.size(); }

 private:
  Senses& entry(const text::Phrase& phrase, std::size_t first, std::size_t last);
  void addWords(const Language* language, const WordGroup& group);
  void addName(const metric::Definition& metric, const std::string& name, Evidence evidence);
  void addCountedNames(const text::Phrase& phrase, const MetricSense& sense);
  void addClasses(const base::Version& version);

  std::vector<metric::Definition> metrics_;
  std::vector<Senses> nodes_{1};
  std::map<std::pair<std::size_t, std::string>, std::size_t> children_;
  std::set<std::string> insideWords_;
  std::vector<std::string> spellings_;  // Of every name and synonym, for finding the nearest.
  std::multimap<std::string, const metric::Definition*> metricsBySpelling_;
};

}  // namespace coa::ask
