// Facts whose IRIs start alike share a template, so that they are pruned like any other rule.

#include "mapping/facts.h"

#include <map>

#include "base/cancellation.h"
#include "rdf/percent_encoding.h"
#include "schema/quoting.h"

namespace coa::mapping {
namespace {

using Fact = std::pair<rdf::Term, rdf::Term>;
// The terms of a group's facts are given with their common start as text.
using FactGroups = std::map<Fact, std::vector<Fact>>;

constexpr std::size_t kMostFactGroups = 64;

rdf::Term startOf(rdf::Term term, bool sharesStarts) {
  const std::size_t cut = term.text.find_last_of("/#") + 1;
  const std::string_view rest = std::string_view(term.text).substr(cut);
  const bool splits = sharesStarts && term.kind == rdf::TermKind::Iri && rdf::encodeIriSegment(rest) == rest;
  term.text.resize(splits ? cut : 0);
  return term;
}

FactGroups groupsOf(const std::set<Fact>& facts, bool sharesStarts) {
  FactGroups groups;
  for (const Fact& fact : facts) {
    base::checkpoint();
    groups[{startOf(fact.first, sharesStarts), startOf(fact.second, sharesStarts)}].push_back(fact);
  }
  return groups;
}

RuleTerm constantTerm(const rdf::Term& term) {
  return ruleTerm({TermMap::Source::Constant, term.kind, term.text, term.datatype, term.language});
}

RuleTerm termAfter(const rdf::Term& start, const char* column) {
  if (start.text.empty()) {
    return ruleTerm({TermMap::Source::Column, start.kind, column, start.datatype, start.language});
  }
  return ruleTerm({TermMap::Source::Template, start.kind, Template{{start.text, ""}, {column}}.text()});
}

Rule ruleOfGroup(const std::string_view predicate, const Fact& starts, const std::vector<Fact>& facts) {
  Rule rule{
      "an imported ontology", {}, constantTerm(facts[0].first), constantIri(predicate), constantTerm(facts[0].second)};
  rule.entailed = true;
  if (facts.size() == 1) {
    return rule;
  }
  TextPairs rests;
  for (const auto& [subject, object] : facts) {
    rests.emplace_back(subject.text.substr(starts.first.text.size()), object.text.substr(starts.second.text.size()));
  }
  rule.tables.push_back(tableOfPairs(rests));
  rule.subject = termAfter(starts.first, "s");
  if (predicate != rdf::kType) {
    rule.object = termAfter(starts.second, "o");
  }
  return rule;
}

std::vector<Rule> rulesOfFacts(std::string_view predicate, const std::set<Fact>& facts) {
  FactGroups groups = groupsOf(facts, true);
  if (groups.size() > kMostFactGroups) {
    groups = groupsOf(facts, false);
  }
  std::vector<Rule> rules;
  rules.reserve(groups.size());
  for (const auto& [starts, members] : groups) {
    rules.push_back(ruleOfGroup(predicate, starts, members));
  }
  return rules;
}

}  // namespace

RuleTable tableOfPairs(const TextPairs& pairs) {
  SqlQuery query{.opaque = true, .columns = {{"s", {}}, {"o", {}}}, .keys = {{"s", "o"}}};
  for (const auto& [first, second] : pairs) {
    query.text += (query.text.empty() ? "SELECT * FROM (VALUES (" : ", (") + schema::quoteString(first) + ", " +
                  schema::quoteString(second) + ")";
  }
  query.text += ") AS pairs (s, o)";
  return {.query = std::make_shared<const SqlQuery>(std::move(query))};
}

std::vector<Rule> rulesOfInstances(const std::string& classIri, const ontology::TermAxioms& axioms) {
  std::set<Fact> facts;
  for (const rdf::Term& instance : axioms.instances) {
    facts.emplace(instance, rdf::Term::iri(classIri));
  }
  return rulesOfFacts(rdf::kType, facts);
}

std::vector<Rule> rulesOfPairs(const std::string& propertyIri, const ontology::TermAxioms& axioms) {
  return rulesOfFacts(propertyIri, axioms.pairs);
}

}  // namespace coa::mapping
