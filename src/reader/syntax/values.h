#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "reader/reader.h"
#include "reader/syntax/question.h"

namespace coa::reader {

// How well a token is accounted for, before any value is looked up.
enum class Known : std::uint8_t { Not, Loosely, AsName, AsGrammar };

// Reads stored values as the caller, within one cap on the time for all of a question.
class ValueFinder {
 public:
  ValueFinder(const Model& model, const Caller& caller);

  // The spans of the question that are stored values. `known` are its other leaves.
  std::vector<Leaf> find(const Question& question, const std::vector<Leaf>& known, const std::vector<int>& tables,
                         const std::set<int>& mentioned);
  const TextShape& shapeOf(int column);
  // The values, and those in the column's first rows that differ from them only in case.
  std::vector<std::string> spellingsOf(int column, std::vector<std::string> values);
  // Some values that start as the words do.
  std::vector<std::string> valuesLike(const std::string& words, const std::vector<int>& tables);

  // The same for queries with the same set of rows. Nothing for one with no rows, or that takes too long.
  std::optional<std::string> digestOf(const std::string& select);

  const LookUps& lookUps() const { return lookUps_; }
  const std::vector<FoundValue>& found() const { return found_; }

 private:
  struct Candidate {
    int begin = 0;
    int end = 0;
    double cost = 0;
    std::string_view notion;
    std::string spelling;
  };
  using Candidates = std::multimap<std::string, Candidate>;  // By what a stored value has to fold to.
  using Hits = std::set<std::pair<int, std::string>>;

  static Candidates candidatesIn(const Question& question, const std::vector<Leaf>& leaves);
  std::vector<int> textColumnsOf(int table) const;
  bool isLarge(int table) const;
  std::string sourceOf(int table, const std::vector<int>& columns, bool sampled) const;
  std::string cellsOf(const std::vector<int>& tables) const;
  std::set<std::string> openSpellings(const Candidates& candidates, std::vector<bool> isOpen, const Hits& hits,
                                      int table) const;
  std::vector<Leaf> leavesOf(const Question& question, const Candidates& candidates, const Hits& hits,
                             const std::vector<Known>& known, const std::set<int>& mentioned);
  void searchWhole(int table, const std::set<std::string>& spellings, Hits& hits);
  void collect(const std::string& sql, Hits& hits);
  std::vector<base::ResultRow> run(const std::string& sql);

  const Model& model_;
  const Caller& caller_;
  LookUps lookUps_;
  std::vector<FoundValue> found_;
  std::map<int, TextShape> shapes_;
  std::map<std::pair<int, std::set<std::string>>, std::vector<std::string>> spellings_;
};

}  // namespace coa::reader
