#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ask/graph/neighbours.h"

namespace coa::ask {

struct Reach {
  int depth = 1;
  Direction direction = Direction::Both;
  std::size_t fanOut = 0;  // For each entity, predicate and direction.
  std::size_t mostRelationships = 0;
};

// Breadth first. When the time is up, it gives what it has.
Graph walk(Neighbourhood& neighbourhood, const std::vector<std::string>& starts, const Reach& reach);

Direction directionNamed(std::string_view name);
// The IRI that a query would read this as: absolute, relative to the base, or with a prefix that needs no declaration.
std::string expandIri(std::string_view written, const base::VersionInfo& version);

}  // namespace coa::ask
