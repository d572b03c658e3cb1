#pragma once

#include <optional>
#include <set>

#include "reader/meaning/context.h"
#include "reader/meaning/verb_pairs.h"

namespace coa::reader {

// As a frame's limit: "the top accounts by seats" says which way to rank, and not how many to keep.
inline constexpr int kAllRows = 1000001;

struct Finishing {
  bool isInner = false;   // Part of a larger query, so it shows nothing but its outputs.
  bool saysBoth = false;  // The question has a word such as "both".
  bool saysList = false;
  bool saysHowMany = false;
  bool saysTwoEnds = false;          // As "from Oslo to Kiel" does, which is no list of towns.
  bool saysGoods = false;            // As "parts" does, and "different parts" does not.
  bool isStrained = false;           // Some word was taken for a column, where its neighbours show it to be a state.
  bool saysOwnBest = false;          // As in "their first order".
  std::optional<Term> rankedPlural;  // The noun of "the latest orders" or "the highest prices".
  std::optional<VerbPair> verbs;
  std::optional<int> loneVerb;  // A column of time that was named by its verb alone, and not asked for with "when".
  std::set<int> namedColumns;   // Those that a word stands for, as against those that a period implies.
  std::set<int> namedLinks;     // Those whose role a word stands for.
  std::set<int> flagsAsVerbs;   // Flags such as "attended", whose word was taken for a verb that only links.
  bool isPick = false;          // It is the query of a superlative, which cannot be put off to yet another.
};

struct Finished {
  Query query;
  double cost = 0;
  bool isMisread = false;  // The words most likely mean something else, and no dearer reading is any better.
};

// Decides what the grammar left open: the grouping, the scope of superlatives and of tests on aggregates, and what
// "and" means between values that exclude each other. Nothing, when the frame asks nothing sensible.
std::optional<Finished> finish(const Context& context, Frame frame, const Finishing& finishing);

}  // namespace coa::reader
