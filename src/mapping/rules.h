#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/version.h"
#include "mapping/rule.h"
#include "mapping/rule_shape.h"

namespace coa::mapping {

class Entailment;

// The rules of a version and of the stored graphs beside it, read as queries ask for them.
class RuleIndex {
 public:
  explicit RuleIndex(std::shared_ptr<const base::Version> version) : version_(std::move(version)) {}

  const base::Version& version() const { return *version_; }
  const std::vector<base::StoredGraph>& storedGraphs();

  // In these two, the predicate and the class are constants.
  const Rules& withPredicate(const std::string& iri);
  const Rules& ofClass(const std::string& iri);
  const Rules& all();
  // Of a graph such as <urn:coa:ontology>, which the lists above leave out. At least those of the predicate.
  const Rules& ofSystemGraph(const std::string& iri, const std::string& predicate = "");

  // Whether so many maps have the predicate that it is better looked up by subject.
  bool isWidespread(const std::string& predicate);
  // At least those rules of withPredicate() that may have a subject in one of the folders.
  Rules withPredicateAbout(const std::string& iri, const std::set<std::string_view>& folders);
  bool hasSubjectsIn(std::string_view folder);
  // Whether the version has an item of this kind for the term.
  bool declares(std::string_view kind, const std::string& iri);

  // Null unless the version has an imported ontology.
  Entailment* entailment();
  RuleShapes& shapes() { return shapes_; }

 private:
  struct LoadedMap {
    TriplesMap map;
    RuleTable table;
    RuleTerm subject;
    std::optional<Rules> rules;
  };

  LoadedMap& load(const std::string& name, const std::string* definition);
  const Rules& rulesOf(const base::Item& item);
  RuleTerm joinedSubject(const Reference& reference, Rule& rule);
  void addInGraphs(Rule rule, const std::vector<TermMap>& graphs, Rules& rules);
  Rules mentioning(const std::string& iri);
  const Rules& withSubjectMention(const std::string& mention);
  const Rules& openEnded();
  const Rules& stored();
  const Rule* keep(Rule rule) { return &rules_.emplace_back(std::move(rule)); }

  std::shared_ptr<const base::Version> version_;
  std::deque<Rule> rules_;
  std::map<std::string, LoadedMap> maps_;
  std::map<std::string, Rules> byPredicate_;
  std::map<std::string, Rules> byClass_;
  std::map<std::string, Rules> bySystemGraph_;
  std::map<std::string, Rules> bySubjectMention_;
  std::map<std::string, bool> widespread_;
  std::map<std::pair<std::string, std::string>, bool> declared_;
  std::optional<std::vector<base::StoredGraph>> storedGraphs_;
  std::optional<Rules> stored_;
  std::optional<Rules> openEnded_;
  std::optional<Rules> all_;
  std::optional<std::shared_ptr<Entailment>> entailment_;
  RuleShapes shapes_;
};

}  // namespace coa::mapping
