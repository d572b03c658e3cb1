#pragma once

#include <array>

#include "rewrite/context.h"

namespace coa::rewrite {

// A mapping rule over fresh scans of the live tables.
struct RuleInstance {
  sql::Select block;
  std::array<Form, 3> triple;
  bool readable = true;
};

Outline outlineOf(const mapping::Rule& rule, const mapping::RuleTerm& term, Constants& constants);

// If the caller may not read a column that the rule needs, or one is gone, the scan carries the refusal. It is raised
// only if the rule turns out to matter.
RuleInstance instantiate(const mapping::Rule& rule, Context& context);

}  // namespace coa::rewrite
