#pragma once

#include <optional>

#include "rewrite/context.h"

namespace coa::rewrite {

// The rules of a predicate, less some that cannot have one of these subjects. None if that narrows nothing.
std::optional<mapping::Rules> rulesAbout(const std::vector<Outline>& subjects, const std::string& predicate,
                                         Context& context);

}  // namespace coa::rewrite
