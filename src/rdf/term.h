#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "rdf/vocabulary.h"

namespace coa::rdf {

// In SPARQL's sort order.
enum class TermKind : std::uint8_t { Blank, Iri, Literal };

// An RDF 1.1 term. Every literal has a datatype, and language tags are lower case.
struct Term {
  TermKind kind = TermKind::Iri;
  std::string text;  // The IRI, blank node label or lexical form.
  std::string datatype;
  std::string language;

  static Term iri(std::string_view iri) { return {TermKind::Iri, std::string(iri), {}, {}}; }
  static Term blank(std::string label) { return {TermKind::Blank, std::move(label), {}, {}}; }
  static Term literal(std::string lexical, std::string_view datatype = kXsdString) {
    return {TermKind::Literal, std::move(lexical), std::string(datatype), {}};
  }
  static Term tagged(std::string lexical, std::string language) {
    return {TermKind::Literal, std::move(lexical), std::string(kLangString), std::move(language)};
  }

  auto operator<=>(const Term&) const = default;
};

}  // namespace coa::rdf
