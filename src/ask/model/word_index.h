#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ask/outline.h"
#include "llm/model.h"
#include "metric/definition.h"

namespace coa::ask {

// The words of a text, folded so that forms of one word meet. In a script without spaces, each pair of syllables.
std::set<std::string> indexWords(std::string_view text);

// From words to the classes and metrics whose names, synonyms, code meanings and descriptions hold them.
class WordIndex {
 public:
  using Scores = std::map<std::size_t, double>;

  WordIndex(const Outline& outline, const base::Version& version);

  // By index in the outline. A rare word counts for more, and a name for more than a description.
  Scores scoreTopics(const std::set<std::string>& words) const { return score(topics_, topicCount_, words); }
  Scores scoreMetrics(const std::set<std::string>& words) const { return score(metricWords_, metrics_.size(), words); }
  // Whether a name or synonym has the word.
  bool names(const std::string& word) const { return names_.contains(word); }
  const std::vector<metric::Definition>& metrics() const { return metrics_; }

  // By model and text. A text holds only what one role may read, so no role learns from another's.
  std::map<std::pair<std::string, std::string>, llm::Embedding>& embeddings() { return embeddings_; }

 private:
  using Postings = std::map<std::string, Scores>;

  static Scores score(const Postings& postings, std::size_t count, const std::set<std::string>& words);
  void add(Postings& postings, std::size_t index, std::string_view text, double weight, bool isName);
  void addTerm(std::size_t topic, const std::string& name, const std::string& label, const ontology::Words& words,
               double weight);

  std::size_t topicCount_;
  Postings topics_;
  Postings metricWords_;
  std::set<std::string> names_;
  std::vector<metric::Definition> metrics_;
  std::map<std::pair<std::string, std::string>, llm::Embedding> embeddings_;
};

}  // namespace coa::ask
