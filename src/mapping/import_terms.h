#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "mapping/import_document.h"
#include "mapping/import_tables.h"
#include "mapping/r2rml.h"

namespace coa::mapping {

enum class Position : std::uint8_t { Subject, Predicate, Object, Graph };

// Reads the term maps of one triples map: https://www.w3.org/TR/r2rml/#term-map
struct TermReader {
  const ImportedTable& table;
  std::string base;
  bool keepsPadding = true;
  std::vector<LocatedError> warnings;

  TermMap read(Resource& node, Position position);
  // The value of rr:constant, or of a shortcut such as rr:predicate.
  static TermMap constant(const Statement& value, Position position);

 private:
  TermMap adjustedConstant(const Statement& value, Resource& node, Position position);
  std::string resolvedTemplate(const Statement& written, rdf::TermKind kind);
};

std::string_view describe(Position position);

}  // namespace coa::mapping
