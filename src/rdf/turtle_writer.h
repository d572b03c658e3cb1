#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "rdf/term.h"

namespace coa::rdf {

// Writes a Turtle document, one subject after another, through Serd.
class TurtleWriter {
 public:
  explicit TurtleWriter(const std::vector<Prefix>& prefixes);
  TurtleWriter(const TurtleWriter&) = delete;
  TurtleWriter& operator=(const TurtleWriter&) = delete;
  ~TurtleWriter();

  // Starts the statements about an IRI.
  void describe(std::string_view iri) { describe(Term::iri(iri)); }
  // Labels that start with "b" are the writer's own.
  void describe(Term subject);
  void add(std::string_view predicate, const Term& object);
  void addIri(std::string_view predicate, std::string_view iri) { add(predicate, Term::iri(iri)); }
  void addText(std::string_view predicate, std::string text) { add(predicate, Term::literal(std::move(text))); }
  // Must be the last thing in a nested node: Serd 0.30 leaves out the separator after a list.
  void endWithList(std::string_view predicate, const std::vector<Term>& members);

  // The object is a blank node, and what the body adds is about it.
  template <class Body>
  void addNested(std::string_view predicate, Body body) {
    open(predicate);
    body();
    close();
  }

  std::string finish() &&;

 private:
  struct State;

  void open(std::string_view predicate);
  void close();

  std::unique_ptr<State> state_;
};

}  // namespace coa::rdf
