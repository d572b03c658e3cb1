#include "ask/query/term_rules.h"

#include <algorithm>

#include "rdf/local_name.h"
#include "text/names.h"
#include "text/nearest.h"

namespace coa::ask {
namespace {

using base::item_kind::kAxioms;
using base::item_kind::kClass;

constexpr std::size_t kMostNamed = 6;

// Literals of different sorts are never equal, nor in any order. Empty: any other datatype.
std::string_view sortOf(std::string_view datatype) {
  static const std::map<std::string_view, std::string_view> kSorts = {
      {rdf::kXsdString, "a string"},  {rdf::kXsdBoolean, "a boolean"}, {rdf::kXsdInteger, "a number"},
      {rdf::kXsdDecimal, "a number"}, {rdf::kXsdFloat, "a number"},    {rdf::kXsdDouble, "a number"},
      {rdf::kXsdDate, "a date"},      {rdf::kXsdDateTime, "a date"},   {rdf::kLangString, "a tagged string"}};
  const auto found = kSorts.find(datatype);
  return found == kSorts.end() ? "" : found->second;
}

bool admitsRow(const VariableType& type, std::optional<std::size_t> family) {
  return type.valueOf.empty() && (!type.families || !family || type.families->contains(*family));
}

VariableType& typeOf(const sparql::Node& node, VariableTypes& types, VariableType& ofConstant) {
  const auto* variable = std::get_if<sparql::Variable>(&node);
  return variable != nullptr ? types[variable->id] : ofConstant;
}

}  // namespace

const rdf::Term* TermRules::termOf(const sparql::Node& node) const {
  const auto* constant = std::get_if<sparql::Constant>(&node);
  return constant != nullptr ? &query_.constants.at(constant->slot) : nullptr;
}

void TermRules::checkExists(const std::string& iri, std::string_view kind) const {
  const base::Version& version = session_.knowledge.version();
  const bool isClass = kind == kClass;
  if ((isClass ? outline_.topicOf(iri) != nullptr : !outline_.usesOf(iri).empty()) || version.definition(kind, iri) ||
      version.isMentionedOften(kAxioms, iri, 0)) {
    return;
  }
  std::map<std::string, Outline::Use> known;
  for (const Topic& topic : outline_.topics()) {
    for (std::size_t i = 0; i < (isClass ? 1 : topic.members.size()); ++i) {
      const Member* member = isClass ? nullptr : &topic.members[i];
      known.try_emplace(std::string(rdf::localName(isClass ? topic.term.iri : member->iri())),
                        Outline::Use{&topic, member});
    }
  }
  std::vector<std::string> names;
  names.reserve(known.size());
  for (const auto& entry : known) {
    names.push_back(entry.first);
  }
  std::vector<std::string> nearest;
  for (const std::string& name : text::nearestNames(rdf::localName(iri), names)) {
    const auto [topic, member] = known.at(name);
    if (isClass ? mayRead(*topic, session_.database.catalog()) : mayRead(member->reads, session_.database.catalog())) {
      nearest.push_back(outline_.spell(isClass ? topic->term.iri : member->iri()));
    }
  }
  throw BadQuery(
      base::Error(sqlstate::kUndefinedObject, std::string(kind) + " " + outline_.spell(iri) + " does not exist")
          .withDetail(nearest.empty() ? "" : "The nearest are " + text::joinWords(nearest, ", ") + "."));
}

// Whether the shapes say all there is to say about the term. An imported ontology may add to it.
bool TermRules::isClosed(const std::string& iri) const {
  return !session_.knowledge.version().isMentionedOften(kAxioms, iri, 0);
}

std::optional<std::size_t> TermRules::familyOf(const std::string& classIri) const {
  const Topic* topic = outline_.topicOf(classIri);
  return topic != nullptr && topic->induced ? std::optional(topic->family) : std::nullopt;
}

TermRules::Uses TermRules::fitting(const Uses& uses, const VariableType& subject, const VariableType* object) const {
  Uses fit;
  for (const Outline::Use& use : uses) {
    const std::optional<ontology::LinkTarget>& link = use.member->shape.link;
    if (admitsRow(subject, use.topic->family) &&
        (object == nullptr || (link ? admitsRow(*object, familyOf(link->classIri)) : !object->families))) {
      fit.push_back(use);
    }
  }
  return fit;
}

void TermRules::applyClass(const sparql::TriplePattern& triple, VariableTypes& types) const {
  const rdf::Term* object = termOf(triple.object);
  if (object == nullptr) {
    return;
  }
  checkExists(object->text, kClass);
  const std::optional<std::size_t> family = familyOf(object->text);
  if (!family || !isClosed(object->text)) {
    return;
  }
  VariableType ofConstant;
  VariableType& subject = typeOf(triple.subject, types, ofConstant);
  if (!admitsRow(subject, family)) {
    throw BadQuery({sqlstate::kDatatypeMismatch,
                    describe(triple.subject, subject) + " cannot be a " + outline_.spell(object->text)});
  }
  subject.families = {{*family}};
}

std::vector<const Member*> TermRules::apply(const sparql::TriplePattern& triple, VariableTypes& types) const {
  const rdf::Term* predicate = termOf(triple.predicate);
  if (predicate == nullptr) {
    return {};
  }
  if (predicate->text == rdf::kType) {
    applyClass(triple, types);
    return {};
  }
  checkExists(predicate->text, base::item_kind::kProperty);
  Uses uses = outline_.usesOf(predicate->text);
  const auto members = [&] {
    std::vector<const Member*> list(uses.size());
    std::ranges::transform(uses, list.begin(), &Outline::Use::member);
    return list;
  };
  if (uses.empty() || !std::ranges::all_of(uses, [](const Outline::Use& use) { return use.topic->induced; }) ||
      !isClosed(predicate->text)) {
    return members();
  }

  VariableType constantSubject;
  VariableType constantObject;
  VariableType& subject = typeOf(triple.subject, types, constantSubject);
  VariableType& object = typeOf(triple.object, types, constantObject);
  uses = fitting(uses, subject, &object);
  if (const rdf::Term* value = termOf(triple.object)) {
    std::erase_if(uses, [&](const Outline::Use& use) {
      return use.member->shape.link.has_value() == (value->kind == rdf::TermKind::Literal);
    });
  }
  if (uses.empty()) {
    throw misuse(triple, subject, object);
  }
  std::set<std::size_t> domain;
  std::set<std::size_t> range;
  std::size_t links = 0;
  for (const auto& [topic, member] : uses) {
    domain.insert(topic->family);
    if (const auto family = member->shape.link ? familyOf(member->shape.link->classIri) : std::nullopt) {
      range.insert(*family);
      ++links;
    }
  }
  subject.families = std::move(domain);
  if (links == uses.size()) {
    object.families = std::move(range);
  } else if (std::ranges::none_of(uses, [](const Outline::Use& use) { return use.member->shape.link.has_value(); })) {
    object.valueOf = members();
  }
  return members();
}

void TermRules::checkComparable(const rdf::Term& value, const std::vector<const Member*>& members) const {
  const std::string_view sort = sortOf(value.datatype);
  if (sort.empty() || members.empty() || std::ranges::any_of(members, [&](const Member* member) {
        return sortOf(member->shape.datatype).empty() || sortOf(member->shape.datatype) == sort;
      })) {
    return;
  }
  throw BadQuery({sqlstate::kDatatypeMismatch, "the range of " + outline_.spell(members[0]->iri()) + " is " +
                                                   outline_.spell(members[0]->shape.datatype) + ", but \"" +
                                                   value.text + "\" is written as " + std::string(sort)});
}

BadQuery TermRules::misuse(const sparql::TriplePattern& triple, const VariableType& subject,
                           const VariableType& object) const {
  const std::string& iri = termOf(triple.predicate)->text;
  const std::string property = outline_.spell(iri);
  const Uses& uses = outline_.usesOf(iri);
  const Uses backwards = fitting(uses, /*subject=*/object, /*object=*/&subject);
  const rdf::Term* value = termOf(triple.object);
  std::string message;
  if (!backwards.empty() && backwards[0].member->shape.link &&
      (value == nullptr || value->kind == rdf::TermKind::Iri)) {
    message = property + " points in the other direction: write " + spell(triple.object) + " " + property + " " +
              spell(triple.subject);
  } else if (fitting(uses, subject, nullptr).empty()) {
    message = describe(triple.subject, subject) + " is outside the domain of " + property;
  } else {
    message = describe(triple.object, object) + " is outside the range of " + property;
  }
  return BadQuery(base::Error(sqlstate::kDatatypeMismatch, std::move(message)).withDetail(signatureOf(iri)));
}

std::string TermRules::spell(const sparql::Node& node) const {
  if (const rdf::Term* term = termOf(node)) {
    return term->kind == rdf::TermKind::Iri ? outline_.spell(term->text) : '"' + term->text + '"';
  }
  const sparql::VariableInfo& variable = query_.variables.at(std::get<sparql::Variable>(node).id);
  return variable.hidden ? "[]" : "?" + variable.name;
}

std::string TermRules::describe(const sparql::Node& node, const VariableType& type) const {
  if (!type.valueOf.empty()) {
    return spell(node) + ", a literal,";
  }
  std::vector<std::string> classes;
  for (const std::size_t family : type.families.value_or(std::set<std::size_t>{})) {
    if (const Topic& topic = outline_.topics()[family];
        classes.size() < kMostNamed && mayRead(topic, session_.database.catalog())) {
      classes.push_back(outline_.spell(topic.term.iri));
    }
  }
  return spell(node) + (classes.empty() ? "" : ", a " + text::joinWords(classes, " or ") + ",");
}

std::string TermRules::signatureOf(const std::string& property) const {
  std::vector<std::string> signatures;
  for (const auto& [topic, member] : outline_.usesOf(property)) {
    if (signatures.size() < kMostNamed && mayRead(member->reads, session_.database.catalog())) {
      const ontology::PropertyShape& shape = member->shape;
      signatures.push_back(outline_.spell(topic->term.iri) + " to " +
                           outline_.spell(shape.link ? shape.link->classIri : shape.datatype));
    }
  }
  return signatures.empty() ? "" : "It leads from " + text::joinWords(signatures, ", or from ") + ".";
}

}  // namespace coa::ask
