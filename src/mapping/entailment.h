#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>

#include "mapping/rules.h"
#include "ontology/hierarchy.h"

namespace coa::mapping {

// The rules of an index, with the imported hierarchies folded in: T-mappings, made as queries ask for them. All roles
// share them, so they rest on nothing about the tables. Transitivity and unnamed things are left to the compiler.
class Entailment {
 public:
  explicit Entailment(RuleIndex& asserted) : asserted_(asserted), hierarchy_(asserted.version()) {}

  ontology::Hierarchy& hierarchy() { return hierarchy_; }

  // As RuleIndex's.
  const Rules& withPredicate(const std::string& iri);
  const Rules& ofClass(const std::string& iri);
  const Rules& all();
  // The members of any of the concepts, given as if the label were their class.
  const Rules& membersOf(const ontology::Concepts& concepts, const std::string& label);

 private:
  const Rules& statedOf(const ontology::Concept& members);
  const Rules& statedWith(const std::string& iri) { return statedOf({ontology::Concept::Kind::Subjects, iri}); }
  void addMembers(const ontology::Concept& members, const std::string& label, Rules& rules);
  const Rules& typings();
  void addStoredSuperClasses(Rules& rules);
  Rules withEntailed(Rules rules, bool typingsOnly);
  const Rule* keep(Rule rule) { return &rules_.emplace_back(std::move(rule)); }

  RuleIndex& asserted_;
  ontology::Hierarchy hierarchy_;
  std::deque<Rule> rules_;
  std::map<ontology::Concept, Rules> stated_;
  std::map<std::string, Rules> byPredicate_;
  std::map<std::pair<ontology::Concepts, std::string>, Rules> byConcepts_;
  std::optional<Rules> typings_;
  std::optional<Rules> all_;
};

}  // namespace coa::mapping
