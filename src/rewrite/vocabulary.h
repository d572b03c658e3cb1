#pragma once

#include <string>
#include <string_view>

#include "rewrite/context.h"

namespace coa::rewrite {

// As a user would write it: ":Customer", "xsd:date" or "<http://...>".
std::string abbreviate(std::string_view iri, const Context& context);

// Raises, with the nearest names, if the constant is in the namespace's own vocabulary but is not an item of this
// kind. No kind means a class or a property.
void checkTermExists(int slot, std::string_view kind, Context& context);

// For the patterns that were never translated, because nothing could reach them.
void checkTermsOfTriples(Context& context);

// Checks the IRIs of expressions and VALUES, and notes those of the vocabulary in the context.
void checkTermsUsedAsValues(Context& context);

}  // namespace coa::rewrite
