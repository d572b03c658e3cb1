#pragma once

#include <cstdint>
#include <vector>

#include "metric/scope.h"

// Which table's rows an aggregate runs over: its home.
namespace coa::metric {

// The table from which each name in the arguments has one value. Where they leave it open, as count(*) does, the rest
// of the definition decides: `around` has its expression, and then its time column and filter. `time` is that
// time column, or null.
const ModelTable& homeOf(const sqltext::Node& call, const std::vector<const sqltext::Node*>& around,
                         const sqltext::Node* time, const Scope& scope);

enum class Reach : std::uint8_t { Own, Parents, Children, None };

// How far from a table the names of an expression lie.
Reach reachOf(const ModelTable& from, const sqltext::Node& expression, const Scope& scope);

}  // namespace coa::metric
