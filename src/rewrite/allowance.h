#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace coa::rewrite {

struct Context;

// The predicates and graphs to which a role is limited. With no list, it may read any.
struct Allowance {
  using List = std::optional<std::set<std::string, std::less<>>>;

  List predicates;
  List graphs;  // The default graph is the empty string.

  bool hasPredicate(std::string_view iri) const { return !predicates || predicates->contains(iri); }
  bool hasGraph(std::string_view iri) const { return !graphs || graphs->contains(iri); }
};

// Raises 42501 for a query that names what is not listed. What a variable would reach is left out instead.
void checkAllowance(Context& context);
void checkPredicateAllowed(const std::string& iri, const Context& context);
void checkGraphAllowed(const std::string& iri, const Context& context);

}  // namespace coa::rewrite
