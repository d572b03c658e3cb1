#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "reader/catalog/vocabulary.h"
#include "reader/meaning/finish.h"
#include "reader/syntax/values.h"

namespace coa::reader {

struct Candidate {
  FramePtr frame;
  Query query;
  Price price;
  std::vector<int> leaves;
  bool isFollowUp = false;
};

inline constexpr std::size_t kMostChoices = 4;
// A reading that costs this much more than the best is no rival.
inline constexpr double kClearLead = 0.3;

// Whether it is as good a reading as the best.
inline bool isTied(const Candidate& candidate, const Candidate& best) {
  constexpr double kTie = 0.055;
  return candidate.price.cost < best.price.cost + kTie;
}

// One question with all that its words may mean.
struct Interpretation {
  Question question;
  std::vector<int> tables;
  std::set<int> mentioned;
  std::vector<Leaf> leaves;
  std::vector<Candidate> candidates;  // Each a different query, cheapest first.
  bool isTooComplex = false;
  bool isChosen = false;        // The user picked its one candidate from a list of choices.
  bool needsEarlier = false;    // It is a follow-up, and nothing came before it.
  bool needsSelection = false;  // Likewise for "this one".
  std::optional<std::string> unknownDimension;
};

// Takes a request from its text to the queries that it may mean.
class Interpreter {
 public:
  Interpreter(const Request& request, const Vocabulary& vocabulary, const Caller& caller);

  Interpretation interpret() { return interpretTurn(request_.history.size(), 0); }
  // Without parsing.
  Interpretation link(const std::string& text, const std::set<int>& given);
  ValueFinder& values() { return values_; }

 private:
  Interpretation interpretTurn(std::size_t turn, std::size_t depth);
  void findNames(Interpretation& interpretation, const std::set<int>& given) const;
  void settleFlags(Interpretation& interpretation);
  void addReferences(Interpretation& interpretation, const FramePtr& earlier) const;
  bool parseWithin(double slack, const Context& context, Interpretation& interpretation, bool isCurrent);
  void findCandidates(Interpretation& interpretation, const FramePtr& earlier, bool isCurrent);

  const Request& request_;
  const Vocabulary& vocabulary_;
  const Model& model_;
  ValueFinder values_;
  std::chrono::sys_days today_;
};

}  // namespace coa::reader
