#include "ontology/axioms.h"

#include <nlohmann/json.hpp>

#include "base/cancellation.h"

namespace coa::ontology {
namespace {

using nlohmann::json;

json encoded(const Role& role) { return json::array({role.iri, role.inverse}); }
json encoded(const Concept& members) { return json::array({members.kind, members.iri}); }
json encoded(const Existential& axiom) {
  return json::array({encoded(axiom.owner), encoded(axiom.role), axiom.filler});
}

json encoded(const rdf::Term& term) {
  return term.kind == rdf::TermKind::Iri ? json(term.text)
                                         : json::array({term.kind, term.text, term.datatype, term.language});
}

json encoded(const std::pair<rdf::Term, rdf::Term>& pair) {
  return json::array({encoded(pair.first), encoded(pair.second)});
}

json encoded(const rdf::Quad& triple) {
  return json::array({encoded(triple.subject), encoded(triple.predicate), encoded(triple.object)});
}

json encoded(const Omission& omission) {
  return {{"line", omission.line}, {"axiom", omission.axiom}, {"effect", omission.effect}, {"reason", omission.reason}};
}

template <class Range>
json encodedList(const Range& range) {
  json list = json::array();
  for (const auto& element : range) {
    base::checkpoint();
    list.push_back(encoded(element));
  }
  return list;
}

Role decodedRole(const json& role) { return {role.at(0), role.at(1)}; }
Concept decodedConcept(const json& members) { return {members.at(0), members.at(1)}; }

rdf::Term decodedTerm(const json& term) {
  return term.is_string() ? rdf::Term::iri(term.get<std::string>())
                          : rdf::Term{term.at(0), term.at(1), term.at(2), term.at(3)};
}

// control/parts/48_imported_terms.sql reads this too.
json definitionOf(const TermAxioms& axioms, const TermSummary& summary) {
  return {{"subconcepts", encodedList(axioms.subConcepts)},
          {"subroles", encodedList(axioms.subRoles)},
          {"existentials", encodedList(axioms.existentials)},
          {"instances", encodedList(axioms.instances)},
          {"pairs", encodedList(axioms.pairs)},
          {"transitive", axioms.transitive},
          {"class", axioms.isClass},
          {"property", axioms.isProperty},
          {"literal", summary.hasLiterals},
          {"label", summary.label},
          {"description", summary.description},
          {"domain", summary.domain},
          {"range", summary.range},
          {"superclasses", summary.superClasses}};
}

}  // namespace

std::string toJson(const Ontology& ontology) {
  json items = json::array();
  const auto add = [&](std::string_view part, json definition, const std::vector<std::string_view>& mentions) {
    base::checkpoint();
    items.push_back({{"kind", base::item_kind::kAxioms},
                     {"name", ontology.iri + " " + std::string(part)},
                     {"definition", std::move(definition)},
                     {"mentions", mentions}});
  };
  const auto summaryOf = [&](const std::string& iri) {
    const auto found = ontology.summaries.find(iri);
    return found != ontology.summaries.end() ? found->second : TermSummary{};
  };
  std::size_t classes = 0;
  std::size_t properties = 0;
  for (const auto& [iri, axioms] : ontology.terms) {
    std::vector<std::string_view> mentions{iri, mention::kTerm};
    if (axioms.transitive) {
      mentions.push_back(mention::kTransitive);
    }
    add(iri, definitionOf(axioms, summaryOf(iri)), mentions);
    classes += static_cast<std::size_t>(axioms.isClass);
    properties += static_cast<std::size_t>(axioms.isProperty);
  }
  add(mention::kTriples, encodedList(ontology.triples), {mention::kTriples});
  add(mention::kHeader,
      {{"label", summaryOf(ontology.iri).label},
       {"triples", ontology.triples.size()},
       {"classes", classes},
       {"properties", properties},
       {"omissions", ontology.omissions.size()}},
      {mention::kHeader});
  const json result = {
      {"iri", ontology.iri}, {"items", std::move(items)}, {"omissions", encodedList(ontology.omissions)}};
  return result.dump(-1, ' ', false, json::error_handler_t::replace);
}

std::string termOf(const base::Item& item) { return item.name.substr(item.name.find(' ') + 1); }

void addAxiomsOf(const base::Item& item, TermAxioms& axioms) {
  const json term = json::parse(item.definition);
  for (const json& members : term.at("subconcepts")) {
    axioms.subConcepts.insert(decodedConcept(members));
  }
  for (const json& role : term.at("subroles")) {
    axioms.subRoles.insert(decodedRole(role));
  }
  for (const json& axiom : term.at("existentials")) {
    axioms.existentials.insert({decodedConcept(axiom.at(0)), decodedRole(axiom.at(1)), axiom.at(2)});
  }
  for (const json& instance : term.at("instances")) {
    axioms.instances.insert(decodedTerm(instance));
  }
  for (const json& pair : term.at("pairs")) {
    axioms.pairs.emplace(decodedTerm(pair.at(0)), decodedTerm(pair.at(1)));
  }
  axioms.transitive |= term.at("transitive").get<bool>();
  axioms.isClass |= term.at("class").get<bool>();
  axioms.isProperty |= term.at("property").get<bool>();
}

std::vector<rdf::Quad> triplesOf(const base::Item& item) {
  std::vector<rdf::Quad> triples;
  for (const json& triple : json::parse(item.definition)) {
    base::checkpoint();
    triples.push_back({decodedTerm(triple.at(0)), decodedTerm(triple.at(1)), decodedTerm(triple.at(2))});
  }
  return triples;
}

}  // namespace coa::ontology
