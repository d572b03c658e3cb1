#include "mapping/rule.h"

#include <algorithm>

#include "schema/quoting.h"

namespace coa::mapping {
namespace {

RuleTerm columnTerm(const char* column, rdf::TermKind kind) {
  return ruleTerm({TermMap::Source::Column, kind, column});
}

RuleTerm storedObject(const std::string& type) {
  if (type == "iri" || type == "blank") {
    return columnTerm("o", type == "iri" ? rdf::TermKind::Iri : rdf::TermKind::Blank);
  }
  RuleTerm object = columnTerm("o", rdf::TermKind::Literal);
  object.map.datatype = type;
  object.languageColumn = type == rdf::kLangString ? "lang" : "";
  return object;
}

RuleTable storedTable(const base::StoredGraph& graph, const base::TripleShape& shape) {
  RuleTable table{{graph.schema, graph.table}, {{"s", "p", "o", "shape"}}};
  if (shape.objectType == rdf::kLangString) {
    table.assertedKeys[0].emplace_back("lang");
  }
  if (!graph.sql.empty()) {
    const SqlFragment integer{{}, {}, schema::TypeKind::Integer};
    table.query = std::make_shared<const SqlQuery>(
        SqlQuery{graph.sql, true, {}, {{"s", {}}, {"p", {}}, {"o", {}}, {"lang", {}}, {"shape", integer}}});
  }
  return table;
}

Rule storedRule(const base::StoredGraph& graph, const base::TripleShape& shape) {
  return {
      graph.iri.empty() ? "the stored default graph" : "graph <" + graph.iri + ">",
      {storedTable(graph, shape)},
      columnTerm("s", shape.blankSubject ? rdf::TermKind::Blank : rdf::TermKind::Iri),
      columnTerm("p", rdf::TermKind::Iri),
      storedObject(shape.objectType),
      graph.iri.empty() ? std::nullopt : std::optional(constantIri(graph.iri)),
      {{columnTerm("shape", rdf::TermKind::Literal), rdf::Term::literal(std::to_string(shape.id), rdf::kXsdInteger)}},
      std::make_shared<const std::vector<std::string>>(shape.predicates)};
}

// The function selects the triples. With conditions in its place, the planner would expect one row, and join in loops.
Rule derivedRule(const base::StoredGraph& graph, const base::TripleShape& shape, const std::string& predicate) {
  const std::string call = graph.sql.substr(0, graph.sql.size() - kPredicateAndShape.size()) +
                           (predicate.empty() ? "NULL" : schema::quoteString(predicate)) + ", " +
                           std::to_string(shape.id) + ")";
  Rule rule = storedRule({.iri = graph.iri, .sql = call}, shape);
  rule.requirements.clear();
  std::vector<std::string>& key = rule.tables[0].assertedKeys[0];
  std::erase(key, "shape");
  if (shape.predicates.empty()) {
    rule.predicates = nullptr;
  }
  if (!predicate.empty()) {
    rule.predicate = constantIri(predicate);
    std::erase(key, "p");
  }
  return rule;
}

}  // namespace

RuleTerm ruleTerm(const TermMap& map) {
  const bool isTemplate = map.source == TermMap::Source::Template;
  return {map, 0, isTemplate ? std::make_shared<const Template>(Template::parse(map.value)) : nullptr};
}

RuleTerm constantIri(std::string_view iri) { return ruleTerm({.value = std::string(iri)}); }

bool isConstantIri(const RuleTerm& term, std::string_view iri) {
  return term.map.source == TermMap::Source::Constant && term.map.kind == rdf::TermKind::Iri && term.map.value == iri;
}

const std::string& termOf(const Rule& rule) {
  const bool givesClass =
      isConstantIri(rule.predicate, rdf::kType) && rule.object.map.source == TermMap::Source::Constant;
  return (givesClass ? rule.object : rule.predicate).map.value;
}

std::optional<Rule> narrowed(const Rule& rule, RuleTerm Rule::*position, const std::string& iri) {
  const RuleTerm& term = rule.*position;
  if (term.map.source == TermMap::Source::Constant) {
    return isConstantIri(term, iri) ? std::optional(rule) : std::nullopt;
  }
  if (term.map.kind != rdf::TermKind::Iri || (term.parsed && !mayOverlap(term.parsed->fragments, {iri})) ||
      (position == &Rule::predicate && rule.predicates && !std::ranges::binary_search(*rule.predicates, iri))) {
    return std::nullopt;
  }
  Rule result = rule;
  result.requirements.push_back({term, rdf::Term::iri(iri)});
  result.*position = constantIri(iri);
  return result;
}

std::vector<Rule> rulesOfGraph(const base::StoredGraph& graph, const std::string& predicate) {
  std::vector<Rule> rules;
  for (const base::TripleShape& shape : graph.shapes) {
    if (!graph.sql.ends_with(kPredicateAndShape)) {
      rules.push_back(storedRule(graph, shape));
    } else if (predicate.empty() || shape.predicates.empty() ||
               std::ranges::binary_search(shape.predicates, predicate)) {
      rules.push_back(derivedRule(graph, shape, predicate));
    }
  }
  return rules;
}

}  // namespace coa::mapping
