#include "shacl/path.h"

#include <algorithm>
#include <array>

#include "base/cancellation.h"
#include "shacl/limits.h"

namespace coa::shacl {
namespace {

struct PathOperator {
  Path::Kind kind;
  std::string_view property;
  std::string_view symbol;
};

constexpr auto kPathOperators = std::to_array<PathOperator>({
    {Path::Kind::Alternative, "alternativePath", "|"},
    {Path::Kind::Inverse, "inversePath", "^"},
    {Path::Kind::ZeroOrMore, "zeroOrMorePath", "*"},
    {Path::Kind::OneOrMore, "oneOrMorePath", "+"},
    {Path::Kind::ZeroOrOne, "zeroOrOnePath", "?"},
    {Path::Kind::Sequence, "", "/"},
});

const PathOperator& operatorOf(const Path& path) {
  return *std::ranges::find(kPathOperators, path.kind, &PathOperator::kind);
}

void checkPathSize(std::size_t steps) {
  if (steps > limits::kPathSteps) {
    throw base::Error(sqlstate::kStatementTooComplex, "a path of a shape has too many steps")
        .withDetail("The limit is " + std::to_string(limits::kPathSteps) +
                    ", with shared and optional steps written out.");
  }
}

std::size_t stepsOf(const Path& path) {
  std::size_t steps = 1;
  for (const Path& step : path.steps) {
    steps += stepsOf(step);
  }
  return steps;
}

class PathReader {
 public:
  PathReader(const Quad& root, const ShapesGraph& graph) : root_(root), graph_(graph) {}

  Path read(const Term& node) {
    base::checkpoint();
    checkPathSize(++steps_);
    if (node.kind == rdf::TermKind::Iri) {
      return linkPath(node);
    }
    if (!open_.insert(node).second) {
      throw graph_.illFormed(root_, "contains itself");
    }
    Path path = readComposite(node);
    open_.erase(node);
    return path;
  }

 private:
  Path readComposite(const Term& node) {
    if (!graph_.all(node, Term::iri(rdf::kFirst)).empty()) {
      return readList(Path::Kind::Sequence, node);
    }
    for (const PathOperator& each : kPathOperators) {
      if (const Quad* triple = graph_.only(node, sh(each.property))) {
        return each.kind == Path::Kind::Alternative ? readList(each.kind, triple->object)
                                                    : Path{each.kind, {}, {read(triple->object)}};
      }
    }
    throw graph_.illFormed(root_, "must be a property, a list of paths, or a path such as [ sh:inversePath :p ]");
  }

  Path readList(Path::Kind kind, const Term& list) {
    Quad triple = root_;
    triple.object = list;
    Path path{kind, {}, {}};
    for (const Term& member : graph_.list(triple)) {
      path.steps.push_back(read(member));
    }
    if (path.steps.size() < 2) {
      throw graph_.illFormed(root_, "has a list of fewer than two paths");
    }
    return path;
  }

  const Quad& root_;
  const ShapesGraph& graph_;
  std::set<Term> open_;
  std::size_t steps_ = 0;
};

Path movingSequence(const std::vector<Path>& steps) {
  Path sofar = moving(steps[0]);
  bool stays = mayStay(steps[0]);
  for (std::size_t i = 1; i < steps.size(); ++i) {
    Path next = moving(steps[i]);
    Path both = sofar.kind == Path::Kind::Sequence ? sofar : Path{Path::Kind::Sequence, {}, {sofar}};
    both.steps.push_back(next);
    Path either{Path::Kind::Alternative, {}, {std::move(both)}};
    if (mayStay(steps[i])) {
      either.steps.push_back(sofar);
    }
    if (stays) {
      either.steps.push_back(std::move(next));
    }
    stays = stays && mayStay(steps[i]);
    sofar = std::move(either.steps.size() == 1 ? either.steps[0] : either);
    checkPathSize(stepsOf(sofar));
  }
  return sofar;
}

std::string sparqlSpelling(const Path& path, bool nested) {
  base::checkpoint();
  if (path.kind == Path::Kind::Link) {
    return "<" + path.iri + ">";
  }
  const std::string symbol(operatorOf(path).symbol);
  std::string text;
  for (const Path& step : path.steps) {
    text += (text.empty() ? "" : symbol) + sparqlSpelling(step, true);
  }
  if (path.steps.size() == 1) {
    text = path.kind == Path::Kind::Inverse ? symbol + text : text + symbol;
  }
  return nested ? "(" + text + ")" : text;
}

}  // namespace

Path readPath(const Quad& triple, const ShapesGraph& graph) { return PathReader(triple, graph).read(triple.object); }

bool mayStay(const Path& path) {
  base::checkpoint();
  if (path.kind == Path::Kind::ZeroOrMore || path.kind == Path::Kind::ZeroOrOne) {
    return true;
  }
  return path.kind == Path::Kind::Sequence ? std::ranges::all_of(path.steps, mayStay)
                                           : std::ranges::any_of(path.steps, mayStay);
}

Path moving(const Path& path) {
  base::checkpoint();
  if (path.kind == Path::Kind::Sequence) {
    return movingSequence(path.steps);
  }
  if (path.kind == Path::Kind::ZeroOrOne) {
    return moving(path.steps[0]);
  }
  Path result{path.kind == Path::Kind::ZeroOrMore ? Path::Kind::OneOrMore : path.kind, path.iri, {}};
  std::ranges::transform(path.steps, std::back_inserter(result.steps), moving);
  return result;
}

bool isOneStep(const Path& path) {
  return path.kind == Path::Kind::Link || (path.kind == Path::Kind::Inverse && isOneStep(path.steps[0]));
}

std::string pathText(const Path& path) {
  return path.kind == Path::Kind::Link ? path.iri : sparqlSpelling(path, false);
}

std::string pathTurtle(const Path& path) {
  base::checkpoint();
  if (path.kind == Path::Kind::Link) {
    return "<" + path.iri + ">";
  }
  std::string steps;
  for (const Path& step : path.steps) {
    steps += pathTurtle(step) + " ";
  }
  if (path.kind == Path::Kind::Sequence) {
    return "( " + steps + ")";
  }
  return "[ sh:" + std::string(operatorOf(path).property) + " " +
         (path.kind == Path::Kind::Alternative ? "( " + steps + ") " : steps) + "]";
}

}  // namespace coa::shacl
