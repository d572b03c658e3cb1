#pragma once

#include <functional>
#include <map>
#include <string>

#include "sparql/algebra.h"

namespace coa::sparql {

// By the name of a variable.
using Substitutions = std::map<std::string, rdf::Term, std::less<>>;

// The names of the variables that a SERVICE's group has anywhere in it.
std::vector<std::string> variablesWrittenIn(const Service& service);

// The query that a SERVICE sends, with terms in place of some variables. Throws where only a variable can stand.
std::string remoteQuery(const Query& query, const Service& service, const Substitutions& substitutions);

}  // namespace coa::sparql
