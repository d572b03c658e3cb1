#pragma once

#include <string>
#include <vector>

#include "sparql/algebra.h"

namespace coa::act {

// What the text of an ASK tells about its answers.
struct ConditionTraits {
  // Whether fewer rows can make it true, as with NOT EXISTS or a count.
  bool restsOnAbsence = false;
  // Whether ?target is the subject of every triple.
  bool isAboutTargetAlone = true;
  // The variables that an expression reads and nothing binds.
  std::vector<std::string> unbound;
};

ConditionTraits traitsOf(const sparql::Query& ask);

bool mentions(const sparql::Query& query, const std::string& variable);

// Refuses a condition that reads a variable which can never have a value, since a stop condition would then never stop.
void checkVariables(const sparql::Query& ask, std::vector<std::string> parameters);

}  // namespace coa::act
