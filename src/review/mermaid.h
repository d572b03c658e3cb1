#pragma once

#include <string>
#include <vector>

#include "review/outline.h"

namespace coa::review {

struct DiagramOptions {
  std::vector<std::string> classes;  // By name or IRI: these and their neighbours. Empty: all that have rows.
  bool attributes = true;
};

// https://mermaid.js.org/syntax/classDiagram.html
std::string classDiagram(const Outline& outline, const DiagramOptions& options);

}  // namespace coa::review
