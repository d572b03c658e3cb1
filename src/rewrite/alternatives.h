#pragma once

#include "rewrite/rule_instance.h"

namespace coa::rewrite {

// Refuses too many, before any table is opened.
void checkScanCount(const mapping::Rules& rules, Context& context);

// Instances of the rules, each with the rule it came from. Those that differ only in which rows they keep become one
// scan with OR, given with the first of them. One that the caller may not read stays apart.
std::vector<std::pair<const mapping::Rule*, RuleInstance>> instantiateAll(const mapping::Rules& rules,
                                                                          Context& context);

}  // namespace coa::rewrite
