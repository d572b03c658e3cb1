// Groups and the operators inside them.
#include "sparql/grammar.h"

namespace coa::sparql {

GroupBuilder Grammar::group() {
  const Nesting nesting(*this);
  lexer_.expectSymbol("{");
  Clauses* const outer = std::exchange(aggregating_, nullptr);
  GroupBuilder group;
  if (lexer_.takeKeyword("SELECT")) {
    group.join(subquery());
  } else {
    groupElements(group);
  }
  aggregating_ = outer;
  lexer_.expectSymbol("}");
  return group;
}

// For MINUS and EXISTS, which bind nothing outside.
MeasuredPattern Grammar::groupOutOfScope() {
  const Scope::Mark outside = scope_.mark();
  MeasuredPattern pattern = group().finish();
  scope_.forget(outside);
  return pattern;
}

void Grammar::groupElements(GroupBuilder& group) {
  const Scope::Mark groupScope = scope_.mark();
  Block block{group, Block::Kind::Pattern, ++blocks_};
  bool dotIsDue = false;
  while (!lexer_.atSymbol("}") && !lexer_.at(TokenKind::End)) {
    bool wereTriples = false;
    if (lexer_.takeKeyword("FILTER")) {
      group.filter(constraint());
    } else if (operatorElement(group, groupScope)) {
      block.number = ++blocks_;
    } else if (lexer_.atKeyword("SELECT")) {
      throw lexer_.expected("a pattern").withHint("A subquery needs braces of its own: { SELECT ... }");
    } else if (lexer_.atKeyword("UNION")) {
      throw lexer_.expected("a pattern").withHint("Both sides of UNION need braces: { ... } UNION { ... }");
    } else if (dotIsDue) {
      throw unendedTriples();
    } else {
      triplesOfSubject(block);
      wereTriples = true;
    }
    checkHeight(group.height());
    dotIsDue = !lexer_.takeSymbol(".") && wereTriples;
  }
}

bool Grammar::operatorElement(GroupBuilder& group, Scope::Mark groupScope) {
  if (lexer_.atSymbol("{")) {
    groupOrUnion(group);
  } else if (lexer_.takeKeyword("OPTIONAL")) {
    group.leftJoin(this->group());
  } else if (lexer_.takeKeyword("MINUS")) {
    group.minus(groupOutOfScope());
  } else if (lexer_.takeKeyword("BIND")) {
    bind(group, groupScope);
  } else if (lexer_.takeKeyword("VALUES")) {
    Values table = values();
    for (const Variable variable : table.variables) {
      scope_.add(variable);
    }
    group.join(makePattern(std::move(table), 0));
  } else if (lexer_.takeKeyword("GRAPH")) {
    const Node name = graphName();
    MeasuredPattern input = this->group().finish();
    group.join(makePattern(Graph{name, std::move(input.tree)}, input.height));
  } else if (lexer_.takeKeyword("SERVICE")) {
    group.join(service());
  } else {
    return false;
  }
  return true;
}

void Grammar::groupOrUnion(GroupBuilder& group) {
  GroupBuilder first = this->group();
  if (!lexer_.atKeyword("UNION")) {
    group.join(std::move(first));
    return;
  }
  Union branches;
  int height = 0;
  const auto add = [&](MeasuredPattern branch) {
    branches.operands.push_back(std::move(branch.tree));
    height = std::max(height, branch.height);
  };
  add(first.finish());
  while (lexer_.takeKeyword("UNION")) {
    add(this->group().finish());
  }
  group.join(makePattern(std::move(branches), height));
}

Node Grammar::graphName() {
  const std::size_t offset = lexer_.offset();
  if (lexer_.atIri()) {
    return terms_.fixedIri(terms_.iri(), offset);
  }
  if (!lexer_.at(TokenKind::Var)) {
    throw lexer_.expected("a variable or an IRI");
  }
  const Variable name = terms_.variable();
  scope_.add(name);
  return name;
}

MeasuredPattern Grammar::service() {
  const bool silent = lexer_.takeKeyword("SILENT");
  const Node endpoint = graphName();
  const std::size_t start = lexer_.offset();
  const Scope::Mark outside = scope_.mark();
  const std::size_t earlier = query_.endpoints.size();
  MeasuredPattern input = group().finish();
  // A SERVICE inside this one is for the endpoint to call.
  query_.endpoints.resize(earlier);
  query_.endpoints.push_back(endpoint);
  if (query_.prologue.empty()) {
    query_.prologue = terms_.declarations();
  }
  std::vector<Variable> variables = scope_.variables(outside);
  std::erase_if(variables, [this](Variable variable) { return terms_.isHidden(variable); });
  const std::string_view text = source_.text().substr(start, lexer_.previousEnd() - start);
  // The text is part of the algebra, and so its constants are part of the shape.
  terms_.keepInShapeSince(start);
  terms_.charge(text.size());
  return makePattern(Service{endpoint, std::move(input.tree), silent, std::string(text), std::move(variables)},
                     input.height);
}

void Grammar::bind(GroupBuilder& group, Scope::Mark groupScope) {
  lexer_.expectSymbol("(");
  MeasuredExpression value = expression();
  lexer_.expectKeyword("AS");
  const std::size_t offset = lexer_.offset();
  const Variable variable = terms_.variable();
  if (scope_.has(variable, groupScope)) {
    throw source_.syntaxError(offset, "variable " + terms_.describe(variable) + " is already bound in this group")
        .withHint("BIND needs a new variable. To test the value of an existing one, use FILTER.");
  }
  lexer_.expectSymbol(")");
  scope_.add(variable);
  group.extend(variable, std::move(value));
}

std::vector<Variable> Grammar::valuesVariables() {
  const Scope::Mark outside = scope_.mark();
  while (!lexer_.takeSymbol(")")) {
    const std::size_t offset = lexer_.offset();
    const Variable variable = terms_.variable();
    if (scope_.has(variable, outside)) {
      throw source_.syntaxError(offset, "variable " + terms_.describe(variable) + " is listed twice in VALUES");
    }
    scope_.add(variable);
  }
  std::vector<Variable> variables = scope_.variables(outside);
  scope_.forget(outside);
  return variables;
}

Values Grammar::values() {
  const bool inBrackets = lexer_.takeSymbol("(");
  Values table{inBrackets ? valuesVariables() : std::vector{terms_.variable()}};
  lexer_.expectSymbol("{");
  while (!lexer_.takeSymbol("}")) {
    table.rows.push_back(inBrackets ? valuesRow(table.variables.size()) : std::vector{dataValue()});
  }
  return table;
}

std::vector<std::optional<Constant>> Grammar::valuesRow(std::size_t width) {
  const std::size_t offset = lexer_.offset();
  lexer_.expectSymbol("(");
  std::vector<std::optional<Constant>> row;
  row.reserve(width);
  while (!lexer_.takeSymbol(")")) {
    row.push_back(dataValue());
  }
  if (row.size() != width) {
    throw source_
        .syntaxError(offset, "this row of VALUES has length " + std::to_string(row.size()) +
                                 ", but the list of variables has length " + std::to_string(width))
        .withHint("Write UNDEF for a value that is missing.");
  }
  return row;
}

std::optional<Constant> Grammar::dataValue() {
  const std::optional<Constant> value = terms_.dataConstant();
  if (!value && !lexer_.takeKeyword("UNDEF")) {
    throw lexer_.expected("an IRI, a literal or UNDEF");
  }
  return value;
}

}  // namespace coa::sparql
