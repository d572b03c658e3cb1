#pragma once

#include <array>

#include "rewrite/context.h"

namespace coa::rewrite {

// A mapping rule over fresh scans of the live tables.
struct RuleInstance {
  sql::Select block;
  std::array<Form, 4> quad;  // The graph comes last, if the rule has one.
  bool readable = true;
};

Outline outlineOf(const mapping::Rule& rule, const mapping::RuleTerm& term, Constants& constants);

RuleInstance instantiate(const mapping::Rule& rule, Context& context);

}  // namespace coa::rewrite
