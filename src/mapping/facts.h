#pragma once

#include <string>
#include <vector>

#include "mapping/rule.h"
#include "ontology/axioms.h"

// What imported ontologies say of individuals, as rules that read no table.
namespace coa::mapping {

using TextPairs = std::vector<std::pair<std::string, std::string>>;

// A table with the columns s and o. There must be a pair, and none twice.
RuleTable tableOfPairs(const TextPairs& pairs);

std::vector<Rule> rulesOfInstances(const std::string& classIri, const ontology::TermAxioms& axioms);
std::vector<Rule> rulesOfPairs(const std::string& propertyIri, const ontology::TermAxioms& axioms);

}  // namespace coa::mapping
