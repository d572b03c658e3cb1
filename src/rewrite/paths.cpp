#include "rewrite/paths.h"

#include <algorithm>

#include "base/cancellation.h"
#include "base/limits.h"
#include "rewrite/bgp.h"
#include "rewrite/closure.h"
#include "rewrite/dataset.h"
#include "rewrite/matching.h"
#include "rewrite/nodes.h"

namespace coa::rewrite {
namespace {

using sparql::Node;
using sparql::Path;
using sparql::TriplePattern;
using sparql::Variable;
using Triples = std::vector<TriplePattern>;

// The triples that are linked to a variable through their subjects and objects.
Triples triplesAround(const Node& node, Triples others) {
  Triples around;
  std::vector<Node> open{node};
  while (!open.empty()) {
    const int variable = variableAt(open.back());
    open.pop_back();
    std::erase_if(others, [&](const TriplePattern& triple) {
      const bool linked =
          variable >= 0 && (variableAt(triple.subject) == variable || variableAt(triple.object) == variable);
      if (linked) {
        around.push_back(triple);
        open.insert(open.end(), {triple.subject, triple.object});
      }
      return linked;
    });
  }
  return around;
}

// The step of a * or + is translated twice, and the server gives each recursion a hash table of several megabytes.
std::size_t countLinks(const Path& path) {
  std::size_t links = path.kind == Path::Kind::Link ? 1 : 0;
  for (const Path& step : path.steps) {
    links += countLinks(step) * (path.kind == Path::Kind::ZeroOrMore || path.kind == Path::Kind::OneOrMore ? 4 : 1);
  }
  if (links > limits::kTriplePatterns) {
    throw base::Error(sqlstate::kStatementTooComplex, "property path is too complex")
        .withDetail("It may have " + std::to_string(limits::kTriplePatterns) +
                    " properties, and each * or + counts those within it four times.");
  }
  return links;
}

class PathTranslator {
 public:
  PathTranslator(const Scope& scope, Context& context) : scope_(scope), context_(context) {}

  // A step that is repeated needs no transitivity of its own.
  Solutions translate(const Node& from, const Path& path, const Node& to, const Triples& beside = {},
                      bool repeated = false) {
    base::checkpoint();
    switch (path.kind) {
      case Path::Kind::Link:
        return repeated ? unfoldTriples({{from, iriNode(path.iri), to}}, {}, scope_, context_)
                        : translateBgp({{from, iriNode(path.iri), to}}, scope_, context_);
      case Path::Kind::Inverse:
        return translate(to, path.steps[0], from, beside, repeated);
      case Path::Kind::Sequence:
        return sequence(from, path.steps, to);
      case Path::Kind::Alternative:
        return alternatives(from, path.steps, to, beside);
      case Path::Kind::NegatedSet:
        return otherThan(from, path.steps, to);
      default:
        break;
    }
    if (selectivity(to, beside) <= selectivity(from, beside)) {
      return repetition(from, path.kind, path.steps[0], to, triplesAround(from, beside));
    }
    return repetition(to, path.kind, {Path::Kind::Inverse, {}, path.steps}, from, triplesAround(to, beside));
  }

 private:
  Node iriNode(const std::string& iri) { return sparql::Constant{context_.constants.fixed(rdf::Term::iri(iri))}; }

  bool isGiven(const Node& node) const { return givenTerm(node, context_).has_value(); }

  // How good an end is to start from.
  int selectivity(const Node& node, const Triples& beside) {
    if (isGiven(node)) {
      return 3;
    }
    const Triples around = triplesAround(node, beside);
    const bool hasValue = std::ranges::any_of(around, [&](const TriplePattern& triple) {
      const auto* predicate = std::get_if<sparql::Constant>(&triple.predicate);
      const bool givesClass = predicate != nullptr && context_.constants.pin(predicate->slot) == rdf::kType;
      return isGiven(triple.subject) || (isGiven(triple.object) && !givesClass);
    });
    return hasValue ? 2 : static_cast<int>(!around.empty());
  }

  Solutions sequence(Node from, const std::vector<Path>& steps, const Node& to) {
    Solutions solutions(1);
    Scope scope = scope_;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const Node next = i + 1 == steps.size() ? to : Node(context_.freshVariable());
      solutions = join(std::move(solutions), PathTranslator(scope, context_).translate(from, steps[i], next), context_);
      if (i > 0) {
        forget(solutions, std::get<Variable>(from));
      }
      addWanted(scope, solutions);
      from = next;
    }
    return solutions;
  }

  Solutions alternatives(const Node& from, const std::vector<Path>& steps, const Node& to, const Triples& beside) {
    Solutions solutions;
    for (const Path& step : steps) {
      std::ranges::move(translate(from, step, to, beside), std::back_inserter(solutions));
      checkBranchCount(solutions.size());
    }
    return solutions;
  }

  Solutions otherThan(const Node& from, const std::vector<Path>& links, const Node& to) {
    const Variable predicate = context_.freshVariable();
    Solutions solutions = translateBgp({{from, predicate, to}}, scope_, context_);
    std::erase_if(solutions, [&](Branch& branch) {
      return !std::ranges::all_of(links, [&](const Path& link) {
        const Term excluded = certainTerm(iriForm(link.iri, context_.constants));
        return branch.restrict(sql::negate(matches(branch.terms.at(predicate.id), excluded, context_.constants)));
      });
    });
    forget(solutions, predicate);
    return withoutDuplicates(std::move(solutions), context_);
  }

  // Only this variable of the solutions, and the active graph.
  Solutions projected(Solutions solutions, Variable variable) {
    for (Branch& branch : solutions) {
      std::erase_if(branch.terms, [&](const auto& entry) {
        return entry.first != variable.id && !(scope_.graph && variableAt(*scope_.graph) == entry.first);
      });
    }
    return withoutDuplicates(std::move(solutions), context_);
  }

  // Where a path of length zero can stand: at a constant, at a match of the seeds, or at any node of the graph.
  Solutions starts(const Node& from, const Triples& seeds) {
    if (isGiven(from)) {
      return emptyPattern(scope_, context_);
    }
    const auto start = std::get<Variable>(from);
    if (!seeds.empty()) {
      return projected(translateBgp(seeds, scope_, context_), start);
    }
    const Variable predicate = context_.freshVariable();
    const Variable other = context_.freshVariable();
    Solutions nodes = unfoldTriples({{start, predicate, other}}, {}, scope_, context_);
    std::ranges::move(unfoldTriples({{other, predicate, start}}, {}, scope_, context_), std::back_inserter(nodes));
    return projected(std::move(nodes), start);
  }

  Solutions oneOrMore(const Node& from, const Path& step, Variable end, const Triples& seeds) {
    Solutions first = translate(from, step, end, {}, true);
    if (!seeds.empty() && !isGiven(from)) {
      first = join(starts(from, seeds), std::move(first), context_);
    }
    const Variable middle = context_.freshVariable();
    const Scope anywhere = scope_.wantingAll();
    Solutions edges = PathTranslator(anywhere, context_).translate(middle, step, end, {}, true);
    if (first.empty() || edges.empty()) {
      return withoutDuplicates(std::move(first), context_);
    }
    Branch base = unite(std::move(first), context_);
    return {closureOf(std::move(base), unite(std::move(edges), context_), middle, end, context_)};
  }

  Solutions repetition(const Node& from, Path::Kind kind, const Path& step, const Node& to, const Triples& seeds) {
    const Variable end = context_.freshVariable();
    Solutions solutions = kind == Path::Kind::ZeroOrOne ? withoutDuplicates(translate(from, step, end), context_)
                                                        : oneOrMore(from, step, end, seeds);
    if (kind != Path::Kind::OneOrMore) {
      // Kept apart from the paths of length zero, so that neither has to give up its key columns.
      std::erase_if(solutions, [&](Branch& branch) {
        const ExprPtr returns =
            matches(termAt(from, branch.terms, context_), branch.terms.at(end.id), context_.constants);
        return !branch.restrict(sql::negate(sql::coalesce({returns, sql::boolean(false)})));
      });
      for (Branch& branch : starts(from, seeds)) {
        branch.terms[end.id] = termAt(from, branch.terms, context_);
        solutions.push_back(std::move(branch));
      }
    }
    std::erase_if(solutions, [&](Branch& branch) {
      const Term reached = branch.terms.extract(end.id).mapped();
      const bool isNew = !isGiven(to) && branch.terms.try_emplace(std::get<Variable>(to).id, reached).second;
      return !isNew && !branch.restrict(matches(termAt(to, branch.terms, context_), reached, context_.constants));
    });
    return solutions;
  }

  const Scope& scope_;
  Context& context_;
};

}  // namespace

Solutions translatePath(const sparql::PathPattern& pattern, const Triples& beside, const Scope& scope,
                        Context& context) {
  countLinks(pattern.path);
  return PathTranslator(scope, context).translate(pattern.subject, pattern.path, pattern.object, beside);
}

}  // namespace coa::rewrite
