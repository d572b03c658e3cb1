#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "ontology/aliases.h"
#include "shacl/constraint.h"
#include "shacl/prebinding.h"
#include "sparql/parser.h"

namespace coa::shacl {

// SHACL-SPARQL: sh:sparql, and the constraint components that a shapes graph declares.
class SparqlConstraints {
 public:
  SparqlConstraints(const ShapesGraph& graph, sparql::ParseContext context, ontology::Aliases aliases);

  void add(const Shape& shape, Builder& build, Constraints& constraints);
  // The focus nodes that a value of sh:target selects, perhaps more than once.
  PatternPtr target(const Quad& triple, Variable node, Builder& build);

 private:
  struct Parameter {
    Term property;
    bool optional = false;
  };
  struct Component {
    Term node;
    std::vector<Parameter> parameters;
  };
  using Arguments = std::map<std::string, Term>;

  std::vector<Arguments> argumentsOf(const Component& component, const Term& shape) const;
  Constraint constraintOf(const Term& executable, const Shape& shape, Arguments arguments, Builder& build);
  const sparql::Query& parsed(const Quad& text);
  std::string prologueOf(const Term& executable) const;
  Embedded embedded(const Quad& text, const Prebinding& given, Builder& build);
  base::Error located(const base::Error& error, const Quad& text) const;

  const ShapesGraph& graph_;
  sparql::ParseContext context_;
  ontology::Aliases aliases_;
  std::vector<Component> components_;
  std::map<const Quad*, sparql::Query> queries_;
};

}  // namespace coa::shacl
