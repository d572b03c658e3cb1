#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "induce/grounding/candidates.h"
#include "llm/model.h"

// Grounding: which classes and properties of other ontologies the tables and columns match.
namespace coa::induce::grounding {

struct Steps {
  bool labels = true;
  bool structure = true;
  llm::Model* embedder = nullptr;
  llm::Model* reranker = nullptr;
  llm::Prompt rerankPrompt;
  double minScore = 0.5;
  double subclassScore = 0.8;
  std::set<std::pair<std::int64_t, std::string>> rejected;  // Tables, and the classes that a steward denied them.
  std::function<void(std::string_view stage, std::size_t done, std::size_t total)> progress;
};

struct Match {
  std::int64_t table = 0;
  std::string column;  // Empty for the table's class.
  std::string target;
  std::string relation;  // A mapping property of SKOS.
  bool subclass = false;
  double score = 0;
  bool byModel = false;
  std::string evidence;
};

// At most one match for each table and column. Throws base::Error if a model fails, rather than find less in silence.
std::vector<Match> ground(const std::vector<OwnTable>& tables, const Vocabulary& vocabulary, const Steps& steps);

}  // namespace coa::induce::grounding
