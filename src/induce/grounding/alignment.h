#pragma once

#include <string>

#include "llm/json.h"

namespace coa::induce::grounding {

// The ontology that holds matches and superclasses, as Turtle. Each statement is {term, kind, relation, target} with a
// `score` where it has one. The kind is "class" or "literal", and the relation is "subClassOf" or a mapping
// property of SKOS. A target that the alignment itself declares as a class has `label`.
std::string alignmentTurtle(const std::string& iri, const llm::Json& statements);

}  // namespace coa::induce::grounding
