#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "mapping/r2rml.h"
#include "mapping/template.h"

namespace coa::mapping {

struct RuleTerm {
  TermMap map;
  std::size_t table = 0;                   // An index into Rule::tables.
  std::shared_ptr<const Template> parsed;  // Of a template, and shared by all the rules of one subject.
  std::string languageColumn;              // Where the tag differs from row to row.
};

struct RuleTable {
  schema::TableName name;
  std::vector<std::vector<std::string>> assertedKeys;
  std::vector<JoinCondition> joinToFirst;
  std::shared_ptr<const SqlQuery> query;  // In place of the name.
};

// Only the rows in which the term is this one.
struct Requirement {
  RuleTerm term;
  rdf::Term value;
};

// One triple for each row of a join.
struct Rule {
  std::string origin;  // The triples map or stored graph.
  std::vector<RuleTable> tables;
  RuleTerm subject;
  RuleTerm predicate;
  RuleTerm object;
  std::optional<RuleTerm> graph;  // None for the default graph.
  std::vector<Requirement> requirements;
  std::shared_ptr<const std::vector<std::string>>
      predicates;                     // If known: all that a column of predicates holds, sorted.
  std::vector<RuleTerm> unusedTerms;  // A row counts only if it gives these too.
  bool entailed = false;              // It comes from an imported ontology.
};

using Rules = std::vector<const Rule*>;

RuleTerm ruleTerm(const TermMap& map);
RuleTerm constantIri(std::string_view iri);
bool isConstantIri(const RuleTerm& term, std::string_view iri);

// The class that a rule gives its subject, or else its predicate.
const std::string& termOf(const Rule& rule);

// The part of a rule in which its predicate or object is this IRI, unless there is none.
std::optional<Rule> narrowed(const Rule& rule, RuleTerm Rule::*position, const std::string& iri);

// A graph whose query ends so is a function that gives the triples of one predicate, or of any for NULL, and one shape.
// Its shapes list no predicates if they can have any.
inline constexpr std::string_view kPredicateAndShape = "$predicate, $shape)";

// One rule for each shape of triple. With a predicate, they need give no other triples than its own.
std::vector<Rule> rulesOfGraph(const base::StoredGraph& graph, const std::string& predicate = "");

}  // namespace coa::mapping
