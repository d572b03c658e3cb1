#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "rdf/reader.h"
#include "text/names.h"

namespace coa::induce::grounding {

// Lower case, with every word in the singular, so that "Sales Orders" and "saleOrder" are equal.
using Name = text::NameWords;
Name nameOf(std::string_view spelling);

struct ForeignTerm {
  std::string iri;
  std::string label;
  std::string description;
  std::set<Name> names;
};

struct ForeignClass : ForeignTerm {
  std::set<std::size_t> lineage;  // Itself and all its superclasses.
};

struct ForeignProperty : ForeignTerm {
  std::set<std::size_t> domains;  // Places in Vocabulary::classes.
  std::set<std::size_t> ranges;
};

// The classes and properties that an ontology declares, less datatypes and what it has retired. Several domains or
// ranges are read as alternatives, as schema.org's domainIncludes means them.
struct Vocabulary {
  std::string iri;
  std::vector<ForeignClass> classes;
  std::vector<ForeignProperty> properties;
  std::multimap<Name, std::size_t> propertiesByName;
};

Vocabulary vocabularyOf(std::string iri, const std::vector<rdf::Quad>& triples);

}  // namespace coa::induce::grounding
