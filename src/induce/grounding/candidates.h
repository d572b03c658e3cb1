#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "induce/grounding/vocabulary.h"
#include "llm/json.h"

// The evidence that a table's rows belong to a foreign class. docs/grounding.md gives the weights.
namespace coa::induce::grounding {

struct OwnColumn {
  std::string name;
  std::set<Name> names;
};

struct OwnTable {
  std::int64_t id = 0;
  std::string label;
  std::string description;
  std::set<Name> names;
  std::set<Name> synonyms;
  std::vector<OwnColumn> columns;  // Less those that only number rows.
};

// From what coa_internal.table_for_model() returns.
OwnTable ownTableFrom(const llm::Json& table);

enum class Relation : std::uint8_t { Related, Close, Broad, Exact };

struct Candidate {
  Relation relation = Relation::Close;
  double score = 0;
  std::vector<std::string> evidence;
  bool byModel = false;

  // Each piece of evidence takes away its share of the doubt that is left.
  void add(double weight, std::string reason);
};

using Candidates = std::map<std::size_t, Candidate>;  // By place in Vocabulary::classes.

struct PropertyMatch {
  std::string column;
  std::size_t property = 0;
  double score = 0;
  std::string evidence;
};

// Compares tables with one vocabulary, in time that follows the words they share.
class Matcher {
 public:
  explicit Matcher(const Vocabulary& vocabulary);

  void addByLabels(const OwnTable& table, Candidates& candidates) const;
  void addByStructure(const OwnTable& table, Candidates& candidates) const;
  // `matched` is the table's class, if it has one.
  std::vector<PropertyMatch> propertiesOf(const OwnTable& table, const ForeignClass* matched) const;

 private:
  std::set<std::size_t> propertiesNamed(const OwnColumn& column) const;
  void addByRole(const OwnTable& table, Candidates& candidates) const;

  const Vocabulary& vocabulary_;
  std::multimap<Name, std::size_t> byName_;
  std::multimap<Name, std::size_t> byEnding_;
  std::vector<std::size_t> descendants_;  // How many each class has, itself included.
};

}  // namespace coa::induce::grounding
