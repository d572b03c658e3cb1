#pragma once

#include <map>
#include <optional>
#include <string>

#include "shacl/builder.h"

namespace coa::shacl {

// The variables that a shape's query is given, by name: https://www.w3.org/TR/shacl/#pre-binding.
struct Prebinding {
  std::map<std::string, Term> constants;
  // Those that differ from node to node. One query serves all nodes: the domain binds them wherever it needs them.
  std::map<std::string, Variable> variables;
  PatternPtr domain;
  std::optional<Path> path;  // For $PATH.
};

struct Embedded {
  PatternPtr pattern;  // To be joined with the domain, or tested with EXISTS for one of its solutions.
  std::map<std::string, Variable> results;  // What the query selects, and the constants.
};

// A query as part of the builder's. Raises for what cannot be pre-bound.
Embedded embed(const sparql::Query& query, const Prebinding& given, Builder& build);

}  // namespace coa::shacl
