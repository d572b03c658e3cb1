#pragma once

#include <string>
#include <vector>

namespace coa::ask {

// A row, or a term of the ontology.
struct Entity {
  std::string iri;
  std::string label;
  std::string type;  // Empty when it has none.
  std::string typeLabel;
  int depth = 0;
};

// Its ends are positions among the entities.
struct Relationship {
  std::size_t subject = 0;
  std::string predicate;
  std::string label;
  std::size_t object = 0;
  int depth = 0;
  bool truncated = false;  // Others like it were left out.
};

struct Graph {
  std::vector<Entity> entities;
  std::vector<Relationship> relationships;  // Nearest first.
  bool truncated = false;
  bool outOfTime = false;
};

std::string graphJson(const Graph& graph);

}  // namespace coa::ask
