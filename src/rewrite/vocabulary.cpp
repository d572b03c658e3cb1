#include "rewrite/vocabulary.h"

#include <algorithm>

#include "mapping/entailment.h"
#include "ontology/triple_index.h"
#include "rewrite/matching.h"
#include "rewrite/rule_instance.h"
#include "sparql/constants.h"
#include "sparql/parser.h"
#include "text/nearest.h"

namespace coa::rewrite {
namespace {

using base::item_kind::kClass;
using base::item_kind::kProperty;

bool isImportedAs(std::string_view kind, const std::string& iri, mapping::RuleIndex& rules) {
  if (rules.entailment() == nullptr) {
    return false;
  }
  const ontology::TermAxioms& axioms = rules.entailment()->hierarchy().axiomsOf(iri);
  return kind == kClass ? axioms.isClass || !axioms.instances.empty() : axioms.isProperty || !axioms.pairs.empty();
}

bool isKnownAs(std::string_view kind, const std::string& iri, mapping::RuleIndex& rules) {
  return !(kind == kClass ? rules.ofClass(iri) : rules.withPredicate(iri)).empty() || rules.declares(kind, iri) ||
         isImportedAs(kind, iri, rules);
}

// Stored graphs and imported mappings may put individuals in the vocabulary too.
bool mayNameSomethingElse(int slot, Context& context) {
  const Outline constant{rdf::TermKind::Iri, nullptr, {slot}};
  mapping::Entailment* entailment = context.rules.entailment();
  return context.rules.version().definition(base::item_kind::kShape, context.constants.pin(slot)) ||
         std::ranges::any_of(
             entailment != nullptr ? entailment->all() : context.rules.all(), [&](const mapping::Rule* rule) {
               return mayMatch(constant, outlineOf(*rule, rule->subject, context.constants), context.constants) ||
                      mayMatch(constant, outlineOf(*rule, rule->object, context.constants), context.constants);
             });
}

std::string suggestionFor(const std::string& iri, const std::vector<std::string_view>& kinds, Context& context) {
  const base::Version& version = context.rules.version();
  if (version.info().number == 0) {
    return "Nothing is published there yet. A steward can run coa.quickstart(), or accept a coa.induce().";
  }
  const std::string vocabulary = version.info().vocabularyIri();
  std::vector<std::string> known;
  for (const std::string_view kind : kinds) {
    for (const std::string& name : version.names(kind)) {
      if (name.starts_with(vocabulary)) {
        known.push_back(name.substr(vocabulary.size()));
      }
    }
  }
  if (mapping::Entailment* entailment = context.rules.entailment()) {
    for (const std::string& name : entailment->hierarchy().allTerms()) {
      if (name.starts_with(vocabulary) && std::ranges::any_of(kinds, [&](std::string_view kind) {
            return isImportedAs(kind, name, context.rules) && !version.definition(kind, name);
          })) {
        known.push_back(name.substr(vocabulary.size()));
      }
    }
  }
  std::string list;
  for (const std::string& name : text::nearestNames(std::string_view(iri).substr(vocabulary.size()), known)) {
    list += (list.empty() ? ":" : ", :") + name;
  }
  const std::string views = "The views coa.classes and coa.properties list all names.";
  return list.empty() ? views : "The nearest names are " + list + ". " + views;
}

}  // namespace

std::string abbreviate(std::string_view iri, const Context& context) {
  const std::string vocabulary = context.rules.version().info().vocabularyIri();
  if (iri.starts_with(vocabulary)) {
    return ":" + std::string(iri.substr(vocabulary.size()));
  }
  const std::string name = ontology::standardName(rdf::Term::iri(iri));
  return name.empty() ? "<" + std::string(iri) + ">" : name;
}

void checkTermExists(int slot, std::string_view kind, Context& context) {
  const base::VersionInfo& info = context.rules.version().info();
  if (!context.constants.startsWith(slot, info.vocabularyIri())) {
    return;
  }
  const std::string& iri = context.constants.pin(slot);
  const std::vector<std::string_view> kinds = kind.empty() ? std::vector{kProperty, kClass} : std::vector{kind};
  // The first test spares reading the rules of a name that many tables share.
  if (std::ranges::any_of(kinds, [&](std::string_view each) { return context.rules.declares(each, iri); }) ||
      std::ranges::any_of(kinds, [&](std::string_view each) { return isKnownAs(each, iri, context.rules); })) {
    return;
  }
  if (kind.empty() && mayNameSomethingElse(slot, context)) {
    return;
  }
  std::string message = std::string(kind.empty() ? "class or property" : kind) + " " + abbreviate(iri, context) +
                        " does not exist in namespace \"" + info.namespaceName + "\"";
  const std::vector<std::size_t>& offsets = context.query.constantOffsets;
  std::string detail = static_cast<std::size_t>(slot) < offsets.size()
                           ? "It is named at " + sparql::describePlace(context.text, offsets[slot]) + "."
                           : "";
  if (const std::string_view other = kind == kClass ? kProperty : kClass; isKnownAs(other, iri, context.rules)) {
    detail += std::string(detail.empty() ? "" : " ") + "There is a " + std::string(other) + " of that name.";
  }
  throw base::Error(sqlstate::kUndefinedObject, std::move(message))
      .withDetail(std::move(detail))
      .withHint(suggestionFor(iri, kinds, context));
}

void checkTermsOfTriples(Context& context) {
  for (const int slot : sparql::constantUsesOf(context.query).inTriples) {
    if (context.constants.kind(slot) == rdf::TermKind::Iri) {
      checkTermExists(slot, {}, context);
    }
  }
}

void checkTermsUsedAsValues(Context& context) {
  const std::string vocabulary = context.rules.version().info().vocabularyIri();
  for (const int slot : sparql::constantUsesOf(context.query).asValues) {
    if (context.constants.kind(slot) == rdf::TermKind::Iri && context.constants.startsWith(slot, vocabulary)) {
      checkTermExists(slot, {}, context);
      context.termsUsedAsValues.insert(context.constants.pin(slot));
    }
  }
}

}  // namespace coa::rewrite
