#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/version.h"
#include "mapping/r2rml.h"
#include "mapping/template.h"

namespace coa::mapping {

struct RuleTerm {
  TermMap map;
  std::size_t table = 0;                   // An index into Rule::tables.
  std::shared_ptr<const Template> parsed;  // Of a template, and shared by all the rules of one subject.
};

struct RuleTable {
  schema::TableName name;
  std::vector<std::vector<std::string>> assertedKeys;
  std::vector<JoinCondition> joinToFirst;
};

// One triple for each row of a join.
struct Rule {
  std::vector<RuleTable> tables;
  RuleTerm subject;
  RuleTerm predicate;
  RuleTerm object;
};

// The class that a rule gives its subject, or else its predicate.
inline const std::string& termOf(const Rule& rule) {
  return (rule.predicate.map.value == rdf::kType ? rule.object : rule.predicate).map.value;
}

using Rules = std::vector<const Rule*>;

// The rules of a version, read as queries ask for them.
class RuleIndex {
 public:
  explicit RuleIndex(std::shared_ptr<const base::Version> version) : version_(std::move(version)) {}

  const base::Version& version() const { return *version_; }
  const Rules& withPredicate(const std::string& iri);
  const Rules& ofClass(const std::string& iri);
  const Rules& all();

 private:
  struct LoadedMap {
    TriplesMap map;
    RuleTerm subject;
    std::optional<std::vector<Rule>> rules;
  };

  LoadedMap& load(const std::string& name, const std::string* definition);
  const std::vector<Rule>& rulesOf(const base::Item& item);
  RuleTerm joinedSubject(const Reference& reference, Rule& rule);

  std::shared_ptr<const base::Version> version_;
  std::map<std::string, LoadedMap> maps_;
  std::map<std::string, Rules> byPredicate_;
  std::map<std::string, Rules> byClass_;
  std::optional<Rules> all_;
};

}  // namespace coa::mapping
