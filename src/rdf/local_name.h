#pragma once

#include <string_view>

namespace coa::rdf {

// What follows the last "#", "/" or ":". Empty if the IRI ends in one.
constexpr std::string_view localName(std::string_view iri) { return iri.substr(iri.find_last_of("#/:") + 1); }

}  // namespace coa::rdf
