#include "rewrite/meant_links.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include "base/cancellation.h"
#include "rdf/local_name.h"
#include "rewrite/rule_instance.h"
#include "rewrite/vocabulary.h"
#include "text/names.h"
#include "text/unicode.h"

namespace coa::rewrite {
namespace {

// A hint is not worth reading more maps than this.
constexpr std::size_t kMostMapsSearched = 1000;
constexpr std::size_t kMostLinksNamed = 3;

bool givesOnlyLiterals(const OpenTriple& triple) {
  return !triple.named.empty() && triple.positions[kObject].isVariable() && !triple.candidates.empty() &&
         std::ranges::all_of(triple.candidates, [](const Candidate& candidate) {
           return candidate.outlines[kObject].kind == rdf::TermKind::Literal;
         });
}

// What the other triples say of this one's subject, if anything.
std::vector<Outline> subjectsKnownOf(const OpenTriple& triple, std::vector<OpenTriple>& triples) {
  const Position& subject = triple.positions[0];
  if (!subject.isVariable()) {
    return {subject.constant};
  }
  std::vector<Outline> fewest;
  for (OpenTriple& other : triples) {
    for (const std::size_t position : {std::size_t{0}, kObject}) {
      if (&other != &triple && other.positions[position].variable == subject.variable) {
        std::vector<Outline> outlines = outlinesAt({&other, position});
        fewest = fewest.empty() || outlines.size() < fewest.size() ? std::move(outlines) : fewest;
      }
    }
  }
  return fewest;
}

// As :address and :addressRef do, or :customerId and :customer.
bool namesResemble(std::string_view one, std::string_view other) {
  const std::string first = text::toLower(rdf::localName(one));
  const std::string second = text::toLower(rdf::localName(other));
  return first.find(second) != std::string::npos || second.find(first) != std::string::npos;
}

// The links from the same subject that have a similar name, lead to what the next step needs, or best of all both.
std::set<std::string> linksMeant(OpenTriple& literal, OpenTriple& next, const std::vector<Outline>& known,
                                 Context& context) {
  if (context.rules.version().names(base::item_kind::kTriplesMap).size() > kMostMapsSearched) {
    return {};
  }
  const std::vector<Outline> subjects = known.empty() ? outlinesAt({&literal, 0}) : known;
  const std::vector<Outline> targets = outlinesAt({&next, 0});
  std::map<int, std::set<std::string>> byScore;
  for (const mapping::Rule* rule : context.rules.all()) {
    base::checkpoint();
    const mapping::TermMap& predicate = rule->predicate.map;
    if (predicate.source != mapping::TermMap::Source::Constant || predicate.value == rdf::kType ||
        rule->object.map.kind == rdf::TermKind::Literal) {
      continue;
    }
    const bool starts = mayMatchAny(outlineOf(*rule, rule->subject, context.constants), subjects, context.constants);
    const bool ends = mayMatchAny(outlineOf(*rule, rule->object, context.constants), targets, context.constants);
    const bool resembles = namesResemble(predicate.value, literal.named);
    if ((starts && ends) || (resembles && (starts || known.empty()))) {
      byScore[(resembles ? 2 : 0) + (ends ? 1 : 0)].insert(abbreviate(predicate.value, context));
    }
  }
  return byScore.empty() ? std::set<std::string>() : byScore.rbegin()->second;
}

std::string hintNaming(const std::set<std::string>& links) {
  std::vector<std::string> named(links.begin(), links.end());
  named.resize(std::min(named.size(), kMostLinksNamed));
  return named.empty() ? "The view coa.properties shows which properties are links."
                       : "Did you mean the link " + text::joinWords(named, " or ") + "?";
}

}  // namespace

std::optional<base::Error> literalWalkedAsLink(std::vector<OpenTriple>& triples, Context& context) {
  for (OpenTriple& triple : triples) {
    if (!givesOnlyLiterals(triple)) {
      continue;
    }
    const auto next = std::ranges::find_if(triples, [&](const OpenTriple& other) {
      return other.positions[0].variable == triple.positions[kObject].variable;
    });
    if (next != triples.end()) {
      return neverMatches()
          .withDetail("The values of " + abbreviate(triple.named, context) + " are literals, which have no properties.")
          .withHint(hintNaming(linksMeant(triple, *next, subjectsKnownOf(triple, triples), context)));
    }
  }
  return std::nullopt;
}

}  // namespace coa::rewrite
