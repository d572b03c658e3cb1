#include "rewrite/unnamed.h"

#include <algorithm>

#include "base/cancellation.h"
#include "base/limits.h"
#include "rewrite/bgp.h"
#include "rewrite/matching.h"
#include "rewrite/nodes.h"
#include "rewrite/reasoning.h"

namespace coa::rewrite {
namespace {

// Witnesses that share no triple, and so can be used together.
struct Reading {
  std::vector<const Witness*> witnesses;
  std::set<int> unnamed;
};

bool touches(const sparql::TriplePattern& triple, const std::set<int>& variables) {
  return variables.contains(variableAt(triple.subject)) || variables.contains(variableAt(triple.object));
}

std::vector<Reading> readingsOf(const UnnamedPart& part) {
  std::vector<Reading> readings(1);
  for (const Witness& witness : part.witnesses) {
    for (std::size_t i = 0, count = readings.size(); i < count; ++i) {
      base::checkpoint();
      if (std::ranges::none_of(part.triples, [&](const sparql::TriplePattern& triple) {
            return touches(triple, witness.unnamed) && touches(triple, readings[i].unnamed);
          })) {
        Reading wider = readings[i];
        wider.witnesses.push_back(&witness);
        wider.unnamed.insert(witness.unnamed.begin(), witness.unnamed.end());
        readings.push_back(std::move(wider));
      }
    }
    if (readings.size() > limits::kWitnessCombinations) {
      throw tooManyWitnesses();
    }
  }
  return readings;
}

class UnnamedTranslator {
 public:
  UnnamedTranslator(const UnnamedPart& part, const Scope& scope, Context& context)
      : part_(part), scope_(scope), context_(context), entailment_(*entailmentIn(scope, context)) {}

  Solutions translate(const Reading& reading) {
    std::vector<sparql::TriplePattern> named;
    std::ranges::remove_copy_if(part_.triples, std::back_inserter(named),
                                [&](const sparql::TriplePattern& triple) { return touches(triple, reading.unnamed); });
    Solutions solutions = translateBgp(named, scope_, context_);
    for (const Witness* witness : reading.witnesses) {
      solutions = join(std::move(solutions), ownersOf(*witness), context_);
    }
    return solutions;
  }

 private:
  // The named ends of a witness's triples. They are all one thing.
  std::vector<sparql::Node> rootsOf(const Witness& witness) const {
    std::vector<sparql::Node> roots;
    for (const sparql::TriplePattern& triple : part_.triples) {
      if (touches(triple, witness.unnamed) && *iriAt(triple.predicate, context_) != rdf::kType) {
        for (const sparql::Node& end : {triple.subject, triple.object}) {
          if (!witness.unnamed.contains(variableAt(end))) {
            roots.push_back(end);
          }
        }
      }
    }
    return roots;
  }

  Solutions ownersOf(const Witness& witness) {
    const std::vector<sparql::Node> roots = rootsOf(witness);
    const sparql::Node owner = roots.empty() ? sparql::Node(context_.freshVariable()) : roots[0];
    const std::string& label = witness.owners.begin()->iri;
    Solutions solutions =
        unfoldTriples({}, {{owner, &entailment_.membersOf(witness.owners, label), label}}, scope_, context_);
    if (roots.empty()) {
      forget(solutions, std::get<sparql::Variable>(owner));
      return withoutDuplicates(std::move(solutions), context_);
    }
    std::erase_if(solutions, [&](Branch& branch) {
      const Term term = termAt(owner, branch.terms, context_);
      return !std::ranges::all_of(roots, [&](const sparql::Node& root) {
        const std::optional<Term> other = givenTerm(root, context_);
        if (!other) {
          branch.terms.emplace(variableAt(root), term);
        }
        return !other || branch.restrict(matches(term, *other, context_.constants));
      });
    });
    return solutions;
  }

  const UnnamedPart& part_;
  const Scope& scope_;
  Context& context_;
  mapping::Entailment& entailment_;
};

void dropMatched(Solutions& solutions, const Solutions& others, Context& context) {
  std::erase_if(solutions, [&](Branch& branch) {
    return !std::ranges::all_of(others, [&](Branch other) {
      base::checkpoint();
      return !other.restrict(compatible(branch.terms, other.terms, context)) ||
             branch.restrict(sql::negate(sql::exists(sql::makeRelation(std::move(other.block)))));
    });
  });
}

}  // namespace

Solutions translateUnnamed(const UnnamedPart& part, bool asSet, const Scope& scope, Context& context) {
  UnnamedTranslator translator(part, scope, context);
  const std::vector<Reading> readings = readingsOf(part);
  const std::size_t notices = context.notices.size();
  Solutions all;
  for (const Reading& reading : readings) {
    Solutions solutions = translator.translate(reading);
    for (const Reading& other : readings) {
      const bool namesMore =
          other.unnamed.size() < reading.unnamed.size() && std::ranges::includes(reading.unnamed, other.unnamed);
      if (!asSet && namesMore && !solutions.empty()) {
        dropMatched(solutions, translator.translate(other), context);
      }
    }
    std::ranges::move(solutions, std::back_inserter(all));
    checkBranchCount(all.size());
  }
  // That one reading can never match is no fault of the query.
  if (!all.empty()) {
    context.notices.erase(context.notices.begin() + static_cast<std::ptrdiff_t>(notices), context.notices.end());
  }
  return all;
}

}  // namespace coa::rewrite
