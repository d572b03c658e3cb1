#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace coa::document {

// How a passage holds a query's tokens.
struct Occurrences {
  std::vector<int> weights;  // For each token; 0 if it is missing.
  std::vector<bool> pairs;   // For each two that are neighbours in the query, whether they are here too.
};

// What is searched for, and how rare each of its tokens is among the passages that the caller may read.
class Query {
 public:
  explicit Query(std::string_view text);

  const std::vector<std::string>& tokens() const { return tokens_; }
  void countPassages(std::int64_t count) { passages_ += count; }
  void countHolders(std::size_t token, std::int64_t count) { holders_[token] += count; }

  // False for most texts that hold no token, at a fraction of the cost of finding out.
  bool mayOccurIn(std::string_view text) const;
  Occurrences find(std::string_view context, std::string_view text) const;

  // What a token's weight is multiplied by.
  double importance(std::size_t token) const;
  // BM25 with a bonus for neighbours, from 0 to 1.
  double score(const Occurrences& found) const;
  // The share of the query's words that are there, with the rare ones counting for more and the light ones for less.
  double relevance(const Occurrences& found) const;

 private:
  struct Pair {
    std::size_t first = 0;
    std::size_t second = 0;
    std::size_t distance = 0;
  };

  // A word that counts. A code such as BX-12 is one, and so is a run of syllables.
  struct SoughtWord {
    std::vector<std::size_t> tokens;
    bool isLight = false;
  };

  std::size_t add(const std::string& token, double boost);
  double rarity(std::size_t token) const;

  std::vector<std::string> tokens_;
  std::unordered_map<std::string, std::size_t> places_;
  std::vector<double> boosts_;
  std::vector<SoughtWord> words_;
  std::vector<Pair> pairs_;
  std::vector<std::int64_t> holders_;
  std::int64_t passages_ = 0;
};

}  // namespace coa::document
