#pragma once

#include <string>
#include <string_view>

#include "rdf/term.h"

// Terms as N-Triples, N-Quads, Turtle and TSV results all spell them.
namespace coa::rdf {

// A label that every syntax accepts, and that differs where the nodes' own labels do.
std::string portableLabel(std::string_view label);

// In double quotes. The escapes are those that JSON has too.
void appendQuoted(std::string& out, std::string_view text);
// Throws for an IRI that is relative or has a character that IRIs cannot hold.
void appendTerm(std::string& out, const Term& term);
// Whether Turtle reads the bare lexical form as this very literal, as it does 12, 1.50 and true.
bool hasBareForm(const Term& term);

// One line, without its line break.
void appendStatement(std::string& out, const Term& subject, const Term& predicate, const Term& object,
                     const Term* graph = nullptr);

}  // namespace coa::rdf
