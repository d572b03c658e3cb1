#pragma once

#include <set>
#include <string>
#include <string_view>

#include "sparql/algebra.h"

namespace coa::provenance {

struct TemplateTerms {
  std::set<std::string> parameters;
  std::set<std::string> freeParameters;  // Those whose values are not listed.
  bool runsAsOwner = false;
};

// Raises 42P17 for what a query may do but a template should not. `query` is `text` parsed.
void lintTemplate(const sparql::Query& query, std::string_view text, const TemplateTerms& terms);

}  // namespace coa::provenance
