#pragma once

#include "rewrite/solutions.h"
#include "rewrite/witnesses.h"

namespace coa::rewrite {

// Triples that hang together by variables which may stand for unnamed things.
struct UnnamedPart {
  std::vector<sparql::TriplePattern> triples;
  std::vector<Witness> witnesses;
};

// -1 for a constant.
inline int variableAt(const sparql::Node& node) {
  const auto* variable = std::get_if<sparql::Variable>(&node);
  return variable != nullptr ? variable->id : -1;
}

// The matches among named things, and those that need a witness. Where duplicates count, an unnamed thing only stands
// in where no named one does.
Solutions translateUnnamed(const UnnamedPart& part, bool asSet, const Scope& scope, Context& context);

}  // namespace coa::rewrite
