#pragma once

#include <string>
#include <string_view>

namespace coa::rdf {

// The bytes that IRIREF allows in Turtle and SPARQL.
constexpr bool isIriCharacter(char c) {
  return static_cast<unsigned char>(c) > ' ' && c != '<' && c != '>' && c != '"' && c != '{' && c != '}' && c != '|' &&
         c != '^' && c != '`' && c != '\\';
}

// Whether it starts with a scheme.
bool isAbsoluteIri(std::string_view iri);
// Whether it has no character that IRIREF forbids.
bool isValidIri(std::string_view iri);
// An absolute reference comes back as it is, and so does any reference when the base is empty.
std::string resolveIri(std::string_view reference, std::string_view base);

}  // namespace coa::rdf
