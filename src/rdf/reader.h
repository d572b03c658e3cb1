#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "rdf/term.h"

namespace coa::rdf {

struct Quad {
  Term subject;
  Term predicate;
  Term object;
  std::optional<Term> graph;
  unsigned line = 0;      // Where the object ends.
  std::string_view base;  // The one in force there, for Turtle and TriG. It lasts as long as the call.
};

using QuadSink = std::function<void(const Quad&)>;

// Hands over each statement of a UTF-8 document as it is read, so some may come before an error. The format is turtle,
// trig, ntriples, nquads or rdfxml, or a file extension or media type of one. With an empty base, relative IRIs stay
// relative. A blank node's label is only unique within the document. What `consume` throws reaches the caller.
void readDocument(std::string_view document, std::string_view format, std::string_view base, const QuadSink& consume);

}  // namespace coa::rdf
