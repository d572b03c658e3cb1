#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ask/inquiry.h"
#include "sparql/algebra.h"

namespace coa::ask {

// What the patterns so far say of a variable.
struct VariableType {
  std::optional<std::set<std::size_t>> families;  // It is a row of one of these.
  std::vector<const Member*> valueOf;             // It is a literal of one of these.
};

using VariableTypes = std::map<int, VariableType>;

// What the ontology allows of one triple pattern or comparison. A check throws BadQuery.
class TermRules {
 public:
  TermRules(const sparql::Query& query, const Session& session)
      : query_(query), session_(session), outline_(session.knowledge.outline()) {}

  void checkExists(const std::string& iri, std::string_view kind) const;
  // Narrows the types by the triple, and returns the members that its predicate can be.
  std::vector<const Member*> apply(const sparql::TriplePattern& triple, VariableTypes& types) const;
  void checkComparable(const rdf::Term& value, const std::vector<const Member*>& members) const;

  // Null for a variable.
  const rdf::Term* termOf(const sparql::Node& node) const;

 private:
  using Uses = std::vector<Outline::Use>;

  bool isClosed(const std::string& iri) const;
  std::optional<std::size_t> familyOf(const std::string& classIri) const;
  Uses fitting(const Uses& uses, const VariableType& subject, const VariableType* object) const;
  void applyClass(const sparql::TriplePattern& triple, VariableTypes& types) const;
  BadQuery misuse(const sparql::TriplePattern& triple, const VariableType& subject, const VariableType& object) const;
  std::string spell(const sparql::Node& node) const;
  std::string describe(const sparql::Node& node, const VariableType& type) const;
  std::string signatureOf(const std::string& property) const;

  const sparql::Query& query_;
  const Session& session_;
  const Outline& outline_;
};

}  // namespace coa::ask
