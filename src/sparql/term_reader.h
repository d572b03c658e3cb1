#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sparql/algebra.h"
#include "sparql/lexer.h"
#include "sparql/name_table.h"
#include "sparql/parser.h"

namespace coa::sparql {

// Reads the prologue, variables, IRIs and literals into a query's tables, and derives its shape from them.
class TermReader {
 public:
  TermReader(const Source& source, Lexer& lexer, const ParseContext& context, Query& query);

  void prologue();
  // The base and every prefix in force, as declarations.
  std::string declarations() const;

  Variable variable();
  Variable hiddenVariable();
  bool isHidden(Variable variable) const { return query_.variables[variable.id].hidden; }
  // As in "?name", for a message.
  std::string describe(Variable variable) const;

  std::string iri();
  // An IRI or literal whose spelling stays out of the shape. None when the current token starts neither.
  std::optional<Constant> dataConstant();
  // The same for an IRI that was just read.
  Constant dataIri(std::string iri, std::size_t offset);
  // A constant whose spelling, if it has one, stays in the shape.
  Constant fixedConstant(rdf::Term term, std::size_t offset);
  Constant fixedIri(std::string iri, std::size_t offset) {
    return fixedConstant({rdf::TermKind::Iri, std::move(iri)}, offset);
  }

  void keepInShapeSince(std::size_t offset);
  // Completes the query's tables.
  void finish();

  // Counts memory that the text's own size does not bound, since a short prefix can stand for a long IRI.
  void charge(std::size_t bytes);
  std::size_t charged() const { return charged_; }

 private:
  // Where a constant is spelled, and what stands for it in the shape: nothing when the spelling stays.
  struct Spelling {
    std::size_t offset = 0;
    std::size_t end = 0;
    char marker = '\0';
  };

  struct DeclaredPrefix {
    std::string_view name;
    std::string iri;
  };

  void prefixDeclaration();
  std::string bracketedIri();
  std::string expandPrefixedName();
  std::optional<std::string_view> namespaceOf(std::string_view prefix);
  base::Error undeclaredPrefix(std::string_view prefix) const;
  Constant stringLiteral();
  Constant numericLiteral();
  Constant addConstant(rdf::Term&& term, const Spelling& spelling);

  const Source& source_;
  Lexer& lexer_;
  std::string_view vocabularyIri_;
  Query& query_;
  NameTable<Variable> variables_;
  NameTable<std::size_t> prefixIndex_;
  std::vector<DeclaredPrefix> prefixes_;
  std::vector<Spelling> spellings_;  // By slot. Those with a marker are in the order of the text.
  std::size_t charged_ = 0;
};

// A hint that names the nearest. Empty when nothing is known.
std::string suggestNearest(std::string_view name, const std::vector<std::string>& known);

}  // namespace coa::sparql
