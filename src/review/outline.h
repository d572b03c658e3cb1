#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/version.h"

namespace coa::review {

struct OutlinedProperty {
  std::string iri;
  std::string range;  // A link's class, or a literal's datatype. Empty when the mapping does not say.
  bool isLink = false;
  bool required = false;
  bool singleValued = false;

  auto operator<=>(const OutlinedProperty&) const = default;
};

struct OutlinedClass {
  bool hasRows = false;
  std::set<std::string> superClasses;
  std::vector<OutlinedProperty> properties;
};

// A version's classes by IRI, whether they are induced, mapped or imported.
using Outline = std::map<std::string, OutlinedClass>;

Outline outlineOf(const base::Version& version);

// ":Order" for a term of the namespace's vocabulary, and any other in angle brackets.
std::string spellTerm(const std::string& iri, const base::VersionInfo& space);
// The whole IRI if it has none.
std::string localNameOf(const std::string& iri);

}  // namespace coa::review
