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
  // Those with ?target at either end.
  std::vector<sparql::TriplePattern> triplesOfTarget;
};

ConditionTraits traitsOf(const sparql::Query& ask);

bool mentions(const sparql::Query& query, const std::string& variable);

// A query that asks each triple about ?target of a member of the class. Compiling it tells of any that none can match.
sparql::Query triplesAskedOf(sparql::Query ask, const std::string& type);

// Refuses a condition that reads a variable which can never have a value, since a stop condition would then never stop.
void checkVariables(const sparql::Query& ask, std::vector<std::string> parameters);

}  // namespace coa::act
