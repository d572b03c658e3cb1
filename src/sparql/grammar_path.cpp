// Property paths. Their height needs no measuring, since only brackets make them deep.
#include "sparql/grammar.h"

namespace coa::sparql {
namespace {

Path pathAround(Path::Kind kind, Path&& step) {
  Path path{kind};
  path.steps.push_back(std::move(step));
  return path;
}

}  // namespace

Path Grammar::path() {
  Path path = pathSequence();
  if (lexer_.atSymbol("|")) {
    path = pathAround(Path::Kind::Alternative, std::move(path));
    while (lexer_.takeSymbol("|")) {
      path.steps.push_back(pathSequence());
    }
  }
  return path;
}

Path Grammar::pathSequence() {
  Path path = pathStep();
  if (lexer_.atSymbol("/")) {
    path = pathAround(Path::Kind::Sequence, std::move(path));
    while (lexer_.takeSymbol("/")) {
      path.steps.push_back(pathStep());
    }
  }
  return path;
}

Path Grammar::pathStep() {
  const bool inverse = lexer_.takeSymbol("^");
  Path path = pathPrimary();
  if (lexer_.takeSymbol("*")) {
    path = pathAround(Path::Kind::ZeroOrMore, std::move(path));
  } else if (lexer_.takeSymbol("+")) {
    path = pathAround(Path::Kind::OneOrMore, std::move(path));
  } else if (lexer_.takeSymbol("?")) {
    path = pathAround(Path::Kind::ZeroOrOne, std::move(path));
  }
  if (inverse) {
    path = pathAround(Path::Kind::Inverse, std::move(path));
  }
  return path;
}

Path Grammar::pathPrimary() {
  if (lexer_.takeSymbol("!")) {
    return negatedSet();
  }
  if (!lexer_.atSymbol("(")) {
    return link();
  }
  const Nesting nesting(*this);
  lexer_.advance();
  Path inner = path();
  lexer_.expectSymbol(")");
  return inner;
}

Path Grammar::negatedSet() {
  Path forward{Path::Kind::NegatedSet};
  Path backward{Path::Kind::NegatedSet};
  const auto member = [&] {
    Path& set = lexer_.takeSymbol("^") ? backward : forward;
    set.steps.push_back(link());
  };
  if (!lexer_.takeSymbol("(")) {
    member();
  } else if (!lexer_.takeSymbol(")")) {
    do {
      member();
    } while (lexer_.takeSymbol("|"));
    lexer_.expectSymbol(")");
  }
  if (backward.steps.empty()) {
    return forward;
  }
  Path inverse = pathAround(Path::Kind::Inverse, std::move(backward));
  if (forward.steps.empty()) {
    return inverse;
  }
  Path either = pathAround(Path::Kind::Alternative, std::move(forward));
  either.steps.push_back(std::move(inverse));
  return either;
}

Path Grammar::link() {
  terms_.charge(sizeof(Path));
  if (lexer_.atIri()) {
    return {Path::Kind::Link, terms_.iri()};
  }
  if (!atTypeKeyword()) {
    throw notATerm("a predicate");
  }
  lexer_.advance();
  return {Path::Kind::Link, std::string(rdf::kType)};
}

}  // namespace coa::sparql
