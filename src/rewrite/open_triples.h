#pragma once

#include <array>
#include <string>
#include <vector>

#include "rewrite/bgp.h"

// Triple patterns with the rules that may match them, before any table is opened.
namespace coa::rewrite {

inline constexpr std::size_t kPredicate = 1;
inline constexpr std::size_t kObject = 2;
inline constexpr std::size_t kGraph = 3;

// A variable, or else a constant.
struct Position {
  int variable = -1;
  Form constant;

  bool isVariable() const { return variable >= 0; }
  bool mayBeIri() const { return !isVariable() && constant.mayBeIri(); }
};

struct Candidate {
  const mapping::Rule* rule;
  std::array<Outline, 4> outlines;
};

struct OpenTriple {
  std::vector<Position> positions;  // Inside GRAPH there is a fourth.
  std::vector<Candidate> candidates;
  bool givesClass = false;     // A given one.
  bool inChosenGraph = false;  // The query names its graph.
  std::string named;  // Its class or property. Empty for a wildcard, which leaves out what the caller may not read.
};

struct Occurrence {
  OpenTriple* triple;
  std::size_t position;
};

inline base::Error neverMatches() { return {sqlstate::kSuccessfulCompletion, "a pattern can never match"}; }

bool mayMatchAny(const Outline& outline, const std::vector<Outline>& others, Constants& constants);
std::vector<Outline> outlinesAt(const Occurrence& occurrence);
OpenTriple openMembership(const Membership& membership, const Scope& scope, Context& context);
// In the order given, but those with a widespread predicate are looked up last, when more is known of their subjects.
std::vector<OpenTriple> openTriples(const std::vector<sparql::TriplePattern>& patterns, const Scope& scope,
                                    Context& context);

}  // namespace coa::rewrite
