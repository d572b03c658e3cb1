#include "shacl/sparql_constraints.h"

#include <algorithm>

#include "rdf/iri.h"
#include "rdf/local_name.h"

namespace coa::shacl {

SparqlConstraints::SparqlConstraints(const ShapesGraph& graph, sparql::ParseContext context, ontology::Aliases aliases)
    : graph_(graph), context_(context), aliases_(std::move(aliases)) {
  for (const Term& node : graph.instancesOf(sh("ConstraintComponent"))) {
    Component component{node, {}};
    for (const Quad* parameter : graph.all(node, sh("parameter"))) {
      const Quad* path = graph.only(parameter->object, sh("path"));
      if (path == nullptr) {
        throw graph.illFormed(*parameter, "needs sh:path");
      }
      component.parameters.push_back({graph.iri(*path), graph.isTrue(parameter->object, sh("optional"))});
    }
    // A shapes graph may describe the components of SHACL Core as well.
    if (!node.text.starts_with(rdf::kSh) && !std::ranges::all_of(component.parameters, &Parameter::optional)) {
      components_.push_back(std::move(component));
    }
  }
}

void SparqlConstraints::add(const Shape& shape, Builder& build, Constraints& constraints) {
  for (const Quad* triple : graph_.all(shape.node, sh("sparql"))) {
    if (graph_.only(graph_.shape(*triple), sh("select")) == nullptr) {
      throw graph_.illFormed(*triple, "needs sh:select");
    }
    if (!graph_.isTrue(triple->object, sh("deactivated"))) {
      Constraint& constraint = constraints.emplace_back(constraintOf(triple->object, shape, {}, build));
      constraint.component = sh("SPARQLConstraintComponent");
      constraint.source = triple->object;
    }
  }
  for (const Component& component : components_) {
    std::vector<Term> validators =
        graph_.objects(component.node, sh(shape.path ? "propertyValidator" : "nodeValidator"));
    std::ranges::move(graph_.objects(component.node, sh("validator")), std::back_inserter(validators));
    const auto validator = std::ranges::find_if(validators, [&](const Term& each) {
      return graph_.only(each, sh("select")) != nullptr || graph_.only(each, sh("ask")) != nullptr;
    });
    if (validator == validators.end()) {
      continue;
    }
    for (Arguments& arguments : argumentsOf(component, shape.node)) {
      Constraint& constraint = constraints.emplace_back(constraintOf(*validator, shape, std::move(arguments), build));
      constraint.component = component.node;
      if (constraint.messages.empty()) {
        constraint.messages = graph_.objects(component.node, sh("message"));
      }
    }
  }
}

PatternPtr SparqlConstraints::target(const Quad& triple, Variable node, Builder& build) {
  const Quad* text = graph_.only(triple.object, sh("select"));
  if (text == nullptr) {
    throw base::notSupported(graph_.placeOf(triple) + " without sh:select");
  }
  return embedded(*text, {.variables = {{"this", node}}}, build).pattern;
}

// One set for each constraint of this component that the shape declares.
std::vector<SparqlConstraints::Arguments> SparqlConstraints::argumentsOf(const Component& component,
                                                                         const Term& shape) const {
  const auto nameOf = [](const Parameter& parameter) { return std::string(rdf::localName(parameter.property.text)); };
  std::vector<Arguments> sets;
  if (component.parameters.size() == 1) {
    for (const Term& value : graph_.objects(shape, component.parameters[0].property)) {
      sets.push_back({{nameOf(component.parameters[0]), value}});
    }
    return sets;
  }
  Arguments& arguments = sets.emplace_back();
  for (const Parameter& parameter : component.parameters) {
    if (const Quad* triple = graph_.only(shape, parameter.property)) {
      arguments[nameOf(parameter)] = triple->object;
    } else if (!parameter.optional) {
      return {};
    }
  }
  return sets;
}

Constraint SparqlConstraints::constraintOf(const Term& executable, const Shape& shape, Arguments arguments,
                                           Builder& build) {
  const Quad* select = graph_.only(executable, sh("select"));
  const Quad& text = select != nullptr ? *select : *graph_.only(executable, sh("ask"));
  arguments["currentShape"] = shape.node;
  arguments["shapesGraph"] = Term::iri(kShapesGraph);
  const auto breach = [=, this, &text, &build, path = shape.path](const Nodes& focus, const Nodes& tested) {
    Prebinding given{arguments, {{"this", focus.node}}, eachOnce(focus).pattern, path};
    if (select == nullptr) {
      given.variables["value"] = tested.node;
      given.domain = selected(tested.pattern, {focus.node, tested.node}, true);
    }
    Embedded query = embedded(text, given, build);
    query.results.insert(given.variables.begin(), given.variables.end());
    if (select == nullptr) {
      return Breach{nullptr, negated(exists(query.pattern)), std::move(query.results)};
    }
    return Breach{query.pattern, {}, std::move(query.results)};
  };
  return {.perValue = select == nullptr,
          .breach = breach,
          .explanation = "The constraint with " + graph_.placeOf(text) + " is not met.",
          .messages = graph_.objects(executable, sh("message"))};
}

Embedded SparqlConstraints::embedded(const Quad& text, const Prebinding& given, Builder& build) {
  const sparql::Query& query = parsed(text);
  try {
    return embed(query, given, build);
  } catch (const base::Error& error) {
    throw located(error, text);
  }
}

const sparql::Query& SparqlConstraints::parsed(const Quad& text) {
  if (const auto found = queries_.find(&text); found != queries_.end()) {
    return found->second;
  }
  const std::string whole = prologueOf(text.subject) + graph_.string(text);
  sparql::Query query;
  try {
    query = sparql::parse(whole, context_);
  } catch (const base::Error& error) {
    throw located(error, text);
  }
  std::ranges::for_each(query.constants, [this](Term& constant) { aliases_.update(constant); });
  const bool asks = text.predicate == sh("ask");
  if (query.form != (asks ? sparql::Query::Form::Ask : sparql::Query::Form::Select)) {
    throw graph_.illFormed(text, asks ? "must be an ASK query" : "must be a SELECT query");
  }
  return queries_[&text] = std::move(query);
}

// On one line, so that those of the query keep their numbers.
std::string SparqlConstraints::prologueOf(const Term& executable) const {
  std::vector<Term> open = graph_.objects(executable, sh("prefixes"));
  std::set<Term> seen(open.begin(), open.end());
  std::map<std::string, std::string> prefixes;
  while (!open.empty()) {
    const Term owner = std::move(open.back());
    open.pop_back();
    std::ranges::copy_if(graph_.objects(owner, Term::iri(std::string(rdf::kOwl) + "imports")), std::back_inserter(open),
                         [&](const Term& imported) { return seen.insert(imported).second; });
    for (const Quad* declaration : graph_.all(owner, sh("declare"))) {
      const Quad* prefix = graph_.only(declaration->object, sh("prefix"));
      const Quad* iri = graph_.only(declaration->object, sh("namespace"));
      if (prefix == nullptr || iri == nullptr) {
        throw graph_.illFormed(*declaration, "needs sh:prefix and sh:namespace");
      }
      if (!rdf::isValidIri(graph_.string(*prefix)) || prefix->object.text.find_first_of(":#") != std::string::npos) {
        throw graph_.illFormed(*prefix, "must be a name, with no colon");
      }
      if (!rdf::isValidIri(iri->object.text)) {
        throw graph_.illFormed(*iri, "must be an IRI");
      }
      if (prefixes.try_emplace(graph_.string(*prefix), iri->object.text).first->second != iri->object.text) {
        throw graph_.illFormed(*prefix, "is declared with two namespaces");
      }
    }
  }
  std::string prologue;
  for (const auto& [prefix, iri] : prefixes) {
    prologue += "PREFIX " + prefix + ": <" + iri + "> ";
  }
  return prologue;
}

base::Error SparqlConstraints::located(const base::Error& error, const Quad& text) const {
  return base::Error(error.sqlState(), "in the query of " + graph_.placeOf(text) + ": " + error.message())
      .withDetail(error.detail())
      .withHint(error.hint());
}

}  // namespace coa::shacl
