#pragma once

#include <compare>
#include <string>
#include <string_view>

#include "rdf/reader.h"

namespace coa::rdf {

// A triple in the columns of a stored graph, with its shape spelled out.
struct StoredTriple {
  std::string subject;
  std::string predicate;
  std::string object;
  std::string language;
  std::string subjectType;  // "iri" or "blank".
  std::string objectType;   // One of those, or a datatype.

  // The prefix sets this document's blank nodes apart from all others.
  static StoredTriple of(const Quad& quad, const std::string& blankPrefix) {
    const auto text = [&](const Term& term) {
      return term.kind == TermKind::Blank ? blankPrefix + term.text : term.text;
    };
    const auto type = [](const Term& term) -> std::string {
      return term.kind == TermKind::Literal ? term.datatype : term.kind == TermKind::Blank ? "blank" : "iri";
    };
    return {text(quad.subject),   quad.predicate.text, text(quad.object),
            quad.object.language, type(quad.subject),  type(quad.object)};
  }

  auto operator<=>(const StoredTriple&) const = default;
};

}  // namespace coa::rdf
