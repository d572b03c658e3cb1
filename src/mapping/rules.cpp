#include "mapping/rules.h"

#include "base/cancellation.h"
#include "base/error.h"

namespace coa::mapping {
namespace {

RuleTerm ruleTerm(const TermMap& map) {
  const bool isTemplate = map.source == TermMap::Source::Template;
  return {map, 0, isTemplate ? std::make_shared<const Template>(Template::parse(map.value)) : nullptr};
}

RuleTerm constantIri(std::string_view iri) { return ruleTerm({.value = std::string(iri)}); }

bool isConstantIri(const RuleTerm& term, std::string_view iri) {
  return term.map.source == TermMap::Source::Constant && term.map.kind == rdf::TermKind::Iri && term.map.value == iri;
}

}  // namespace

// Each list is stored only once it is whole, since a cancel can come at any point.
const Rules& RuleIndex::withPredicate(const std::string& iri) {
  if (const auto found = byPredicate_.find(iri); found != byPredicate_.end()) {
    return found->second;
  }
  Rules rules;
  for (const base::Item& item : version_->itemsMentioning(base::item_kind::kTriplesMap, iri)) {
    for (const Rule& rule : rulesOf(item)) {
      if (isConstantIri(rule.predicate, iri)) {
        rules.push_back(&rule);
      }
    }
  }
  static const Rules kNone;
  return rules.empty() ? kNone : byPredicate_[iri] = std::move(rules);
}

const Rules& RuleIndex::ofClass(const std::string& iri) {
  if (const auto found = byClass_.find(iri); found != byClass_.end()) {
    return found->second;
  }
  Rules rules;
  for (const base::Item& item : version_->itemsMentioning(base::item_kind::kTriplesMap, iri)) {
    for (const Rule& rule : rulesOf(item)) {
      if (isConstantIri(rule.predicate, rdf::kType) && isConstantIri(rule.object, iri)) {
        rules.push_back(&rule);
      }
    }
  }
  static const Rules kNone;
  return rules.empty() ? kNone : byClass_[iri] = std::move(rules);
}

const Rules& RuleIndex::all() {
  if (!all_) {
    const std::vector<base::Item> items = version_->items(base::item_kind::kTriplesMap);
    for (const base::Item& item : items) {
      load(item.name, &item.definition);
    }
    Rules rules;
    for (const base::Item& item : items) {
      for (const Rule& rule : rulesOf(item)) {
        rules.push_back(&rule);
      }
    }
    all_ = std::move(rules);
  }
  return *all_;
}

RuleIndex::LoadedMap& RuleIndex::load(const std::string& name, const std::string* definition) {
  base::checkpoint();
  if (const auto found = maps_.find(name); found != maps_.end()) {
    return found->second;
  }
  const std::optional<std::string> stored =
      definition != nullptr ? *definition : version_->definition(base::item_kind::kTriplesMap, name);
  if (!stored) {
    throw base::Error(sqlstate::kUndefinedObject, "triples map <" + name + "> does not exist");
  }
  TriplesMap map = triplesMapFrom(name, *stored);
  RuleTerm subject = ruleTerm(map.subject);
  return maps_[name] = {std::move(map), std::move(subject), std::nullopt};
}

const std::vector<Rule>& RuleIndex::rulesOf(const base::Item& item) {
  LoadedMap& loaded = load(item.name, &item.definition);
  if (loaded.rules) {
    return *loaded.rules;
  }
  const TriplesMap& map = loaded.map;
  Rule common{{{map.table, map.assertedKeys, {}}}, loaded.subject, {}, {}};
  if (map.subjectReference) {
    common.subject = joinedSubject(*map.subjectReference, common);
  }
  std::vector<Rule> rules;
  for (const std::string& iri : map.classes) {
    Rule& rule = rules.emplace_back(common);
    rule.predicate = constantIri(rdf::kType);
    rule.object = constantIri(iri);
  }
  for (const PredicateObjectMap& pair : map.predicateObjects) {
    Rule& rule = rules.emplace_back(common);
    rule.predicate = ruleTerm(pair.predicate);
    rule.object = pair.reference ? joinedSubject(*pair.reference, rule) : ruleTerm(pair.object);
  }
  return loaded.rules.emplace(std::move(rules));
}

RuleTerm RuleIndex::joinedSubject(const Reference& reference, Rule& rule) {
  const LoadedMap& parent = load(reference.parentMap, nullptr);
  RuleTerm subject = parent.subject;
  // With no condition, R2RML means the same row.
  if (!reference.conditions.empty()) {
    subject.table = rule.tables.size();
    rule.tables.push_back({parent.map.table, parent.map.assertedKeys, reference.conditions});
  }
  return subject;
}

}  // namespace coa::mapping
