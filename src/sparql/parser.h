#pragma once

#include <string>
#include <string_view>

#include "sparql/algebra.h"

namespace coa::sparql {

struct ParseContext {
  std::string_view baseIri;        // For relative IRIs, until the query says BASE.
  std::string_view vocabularyIri;  // What ":" means unless the query declares it. Empty: no prefix is predeclared.
};

// Parses any SPARQL 1.1 query. Throws base::Error with line and column.
Query parse(std::string_view text, const ParseContext& context);

// "line 2, column 7" for a byte offset. Columns count characters.
std::string describePlace(std::string_view text, std::size_t offset);

}  // namespace coa::sparql
