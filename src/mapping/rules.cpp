// Each list is stored only once it is whole, since a cancel can come at any point.

#include "mapping/rules.h"

#include <algorithm>

#include "base/cancellation.h"
#include "base/error.h"
#include "mapping/entailment.h"
#include "mapping/filtered_tables.h"
#include "mapping/subject_mentions.h"

namespace coa::mapping {
namespace {

// An empty list is not kept, so that misspelt names cannot fill the memory.
const Rules& remember(std::map<std::string, Rules>& lists, const std::string& iri, Rules rules) {
  static const Rules kNone;
  return rules.empty() ? kNone : lists[iri] = std::move(rules);
}

// Also keeps the answers for names that do not exist, so it starts over when there are too many.
template <class Key, class Answer, class Find>
const Answer& cachedAnswer(std::map<Key, Answer>& answers, const std::type_identity_t<Key>& key, Find find) {
  constexpr std::size_t kMostAnswers = 20000;
  if (const auto found = answers.find(key); found != answers.end()) {
    return found->second;
  }
  Answer answer = find();
  if (answers.size() == kMostAnswers) {
    answers.clear();
  }
  return answers[key] = std::move(answer);
}

bool isOpenEnded(const Rule* rule) {
  const auto varies = [](const RuleTerm& term) { return term.map.source != TermMap::Source::Constant; };
  return varies(rule->predicate) || (isConstantIri(rule->predicate, rdf::kType) && varies(rule->object));
}

}  // namespace

const std::vector<base::StoredGraph>& RuleIndex::storedGraphs() {
  return storedGraphs_ ? *storedGraphs_ : storedGraphs_.emplace(version_->storedGraphs());
}

const Rules& RuleIndex::withPredicate(const std::string& iri) {
  if (const auto found = byPredicate_.find(iri); found != byPredicate_.end()) {
    return found->second;
  }
  Rules rules = mentioning(iri);
  std::erase_if(rules, [&](const Rule* rule) { return !isConstantIri(rule->predicate, iri); });
  for (const Rule* rule : openEnded()) {
    if (std::optional<Rule> part = narrowed(*rule, &Rule::predicate, iri)) {
      rules.push_back(keep(std::move(*part)));
    }
  }
  return remember(byPredicate_, iri, std::move(rules));
}

const Rules& RuleIndex::ofClass(const std::string& iri) {
  if (const auto found = byClass_.find(iri); found != byClass_.end()) {
    return found->second;
  }
  Rules rules = mentioning(iri);
  std::erase_if(rules, [&](const Rule* rule) {
    return !isConstantIri(rule->predicate, rdf::kType) || !isConstantIri(rule->object, iri);
  });
  for (const Rule* rule : openEnded()) {
    const std::optional<Rule> typing = narrowed(*rule, &Rule::predicate, std::string(rdf::kType));
    if (std::optional<Rule> part = typing ? narrowed(*typing, &Rule::object, iri) : std::nullopt) {
      rules.push_back(keep(std::move(*part)));
    }
  }
  return remember(byClass_, iri, std::move(rules));
}

const Rules& RuleIndex::all() {
  if (all_) {
    return *all_;
  }
  const std::vector<base::Item> items = version_->items(base::item_kind::kTriplesMap);
  for (const base::Item& item : items) {
    load(item.name, &item.definition);
  }
  Rules rules;
  for (const base::Item& item : items) {
    std::ranges::copy(rulesOf(item), std::back_inserter(rules));
  }
  std::ranges::copy(stored(), std::back_inserter(rules));
  return all_.emplace(std::move(rules));
}

const Rules& RuleIndex::ofSystemGraph(const std::string& iri, const std::string& predicate) {
  const std::string key = iri + ' ' + predicate;
  if (const auto found = bySystemGraph_.find(key); found != bySystemGraph_.end()) {
    return found->second;
  }
  Rules rules;
  if (const std::optional<base::StoredGraph> graph = version_->systemGraph(iri)) {
    if (!predicate.empty() && !graph->sql.ends_with(kPredicateAndShape)) {
      return remember(bySystemGraph_, key, ofSystemGraph(iri));
    }
    for (Rule& rule : rulesOfGraph(*graph, predicate)) {
      rules.push_back(keep(std::move(rule)));
    }
  }
  return remember(bySystemGraph_, key, std::move(rules));
}

bool RuleIndex::isWidespread(const std::string& predicate) {
  constexpr std::size_t kManyMaps = 16;
  return cachedAnswer(widespread_, predicate, [&] {
    return openEnded().empty() && version_->isMentionedOften(base::item_kind::kTriplesMap, predicate, kManyMaps);
  });
}

Rules RuleIndex::withPredicateAbout(const std::string& iri, const std::set<std::string_view>& folders) {
  std::set<std::string> mentions;
  for (const std::string_view folder : folders) {
    std::ranges::move(mentionsAbout(folder, iri), std::inserter(mentions, mentions.end()));
  }
  Rules rules;
  std::set<const Rule*> seen;
  for (const std::string& mention : mentions) {
    std::ranges::copy_if(withSubjectMention(mention), std::back_inserter(rules), [&](const Rule* rule) {
      return isConstantIri(rule->predicate, iri) && seen.insert(rule).second;
    });
  }
  return rules;
}

bool RuleIndex::hasSubjectsIn(std::string_view folder) { return !withSubjectMention(mentionOfFolder(folder)).empty(); }

bool RuleIndex::declares(std::string_view kind, const std::string& iri) {
  return cachedAnswer(declared_, {std::string(kind), iri}, [&] { return version_->definition(kind, iri).has_value(); });
}

const Rules& RuleIndex::withSubjectMention(const std::string& mention) {
  return cachedAnswer(bySubjectMention_, mention, [&] { return mentioning(mention); });
}

Entailment* RuleIndex::entailment() {
  if (!entailment_) {
    entailment_ = ontology::Hierarchy::existsIn(*version_) ? std::make_shared<Entailment>(*this) : nullptr;
  }
  return entailment_->get();
}

// The rules of the triples maps that mention a term, less those that are open-ended.
Rules RuleIndex::mentioning(const std::string& iri) {
  Rules rules;
  for (const base::Item& item : version_->itemsMentioning(base::item_kind::kTriplesMap, iri)) {
    std::ranges::remove_copy_if(rulesOf(item), std::back_inserter(rules), isOpenEnded);
  }
  return rules;
}

// The rules whose predicate or class comes from the rows.
const Rules& RuleIndex::openEnded() {
  if (openEnded_) {
    return *openEnded_;
  }
  Rules rules;
  for (const base::Item& item : version_->itemsMentioning(base::item_kind::kTriplesMap, std::string(kAnyTerm))) {
    std::ranges::copy_if(rulesOf(item), std::back_inserter(rules), isOpenEnded);
  }
  std::ranges::copy(stored(), std::back_inserter(rules));
  return openEnded_.emplace(std::move(rules));
}

const Rules& RuleIndex::stored() {
  if (stored_) {
    return *stored_;
  }
  Rules rules;
  for (const base::StoredGraph& graph : storedGraphs()) {
    for (Rule& rule : rulesOfGraph(graph)) {
      rules.push_back(keep(std::move(rule)));
    }
  }
  return stored_.emplace(std::move(rules));
}

RuleIndex::LoadedMap& RuleIndex::load(const std::string& name, const std::string* definition) {
  base::checkpoint();
  if (const auto found = maps_.find(name); found != maps_.end()) {
    return found->second;
  }
  const std::optional<std::string> text =
      definition != nullptr ? *definition : version_->definition(base::item_kind::kTriplesMap, name);
  if (!text) {
    throw base::Error(sqlstate::kUndefinedObject, "triples map <" + name + "> does not exist");
  }
  TriplesMap map = triplesMapFrom(name, *text);
  RuleTable table = filteredTable(map, *version_);
  RuleTerm subject = ruleTerm(map.subject);
  return maps_[name] = {std::move(map), std::move(table), std::move(subject), std::nullopt};
}

const Rules& RuleIndex::rulesOf(const base::Item& item) {
  LoadedMap& loaded = load(item.name, &item.definition);
  if (loaded.rules) {
    return *loaded.rules;
  }
  const TriplesMap& map = loaded.map;
  Rule common{"<" + map.name + ">", {loaded.table}, loaded.subject};
  if (map.subjectReference) {
    common.subject = joinedSubject(*map.subjectReference, common);
  }
  Rules rules;
  for (const std::string& iri : map.classes) {
    Rule rule = common;
    rule.predicate = constantIri(rdf::kType);
    rule.object = constantIri(iri);
    addInGraphs(std::move(rule), map.graphs, rules);
  }
  for (const PredicateObjectMap& pair : map.predicateObjects) {
    Rule rule = common;
    rule.predicate = ruleTerm(pair.predicate);
    rule.object = pair.reference ? joinedSubject(*pair.reference, rule) : ruleTerm(pair.object);
    std::vector<TermMap> graphs = map.graphs;
    graphs.insert(graphs.end(), pair.graphs.begin(), pair.graphs.end());
    addInGraphs(std::move(rule), graphs, rules);
  }
  return loaded.rules.emplace(std::move(rules));
}

void RuleIndex::addInGraphs(Rule rule, const std::vector<TermMap>& graphs, Rules& rules) {
  bool inDefault = graphs.empty();
  for (const TermMap& graph : graphs) {
    Rule named = rule;
    if (isConstantIri(named.graph.emplace(ruleTerm(graph)), kDefaultGraph)) {
      inDefault = true;
    } else {
      rules.push_back(keep(std::move(named)));
    }
  }
  if (inDefault) {
    rules.push_back(keep(std::move(rule)));
  }
}

RuleTerm RuleIndex::joinedSubject(const Reference& reference, Rule& rule) {
  const LoadedMap& parent = load(reference.parentMap, nullptr);
  RuleTerm subject = parent.subject;
  // With no condition, R2RML means the same row.
  if (!reference.conditions.empty()) {
    subject.table = rule.tables.size();
    rule.tables.push_back(asParent(parent.table, reference.conditions));
  } else {
    rule.tables[0] = withColumnsOf(rule.tables[0], parent.table);
  }
  return subject;
}

}  // namespace coa::mapping
