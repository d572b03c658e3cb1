// Operators, from the loosest to the tightest, and then calls.
#include "sparql/grammar.h"

namespace coa::sparql {
namespace {

void addArgument(Measured<Call>& call, MeasuredExpression&& argument) {
  call.tree.arguments.reserve(2);
  call.tree.arguments.push_back(std::move(argument.tree));
  call.height = std::max(call.height, argument.height + 1);
  // The SQL of these two takes their arguments one after another.
  const bool isChain = call.tree.function == Function::Concat || call.tree.function == Function::Coalesce;
  call.links = std::max(call.links + (isChain ? 1 : 0), argument.links + 1);
}

Measured<Call> startCall(Function function, MeasuredExpression&& first) {
  Measured<Call> call{{function}};
  addArgument(call, std::move(first));
  return call;
}

template <class Table>
const Table::value_type* findKeyword(const Table& table, const Lexer& lexer) {
  const auto* found = std::ranges::find_if(table, [&](const auto& syntax) { return lexer.atKeyword(syntax.name); });
  return found == table.end() ? nullptr : found;
}

std::string describeArity(const FunctionSyntax& syntax) {
  std::string count = std::to_string(syntax.leastArguments);
  if (syntax.mostArguments != syntax.leastArguments) {
    count += " or " + std::to_string(syntax.mostArguments);
  }
  return count + (count == "1" ? " argument" : " arguments");
}

}  // namespace

MeasuredExpression Grammar::finishCall(Measured<Call>&& call) const {
  checkHeight(call.height);
  if (call.links > limits::kExpressionLinks) {
    throw source_
        .error(sqlstate::kStatementTooComplex, lexer_.previousEnd(),
               "SPARQL expression chains more than " + std::to_string(limits::kExpressionLinks) + " operations")
        .withHint("Compute its parts with BIND.");
  }
  return {Expression{std::move(call.tree)}, call.height, call.links};
}

MeasuredExpression Grammar::binary(Function function, MeasuredExpression&& left, MeasuredExpression&& right) const {
  Measured<Call> call = startCall(function, std::move(left));
  addArgument(call, std::move(right));
  return finishCall(std::move(call));
}

MeasuredExpression Grammar::expression() {
  const Nesting nesting(*this);
  MeasuredExpression first = conjunction();
  if (!lexer_.atSymbol("||")) {
    return first;
  }
  Measured<Call> call = startCall(Function::Or, std::move(first));
  while (lexer_.takeSymbol("||")) {
    addArgument(call, conjunction());
  }
  return finishCall(std::move(call));
}

MeasuredExpression Grammar::conjunction() {
  MeasuredExpression first = comparison();
  if (lexer_.atKeyword("AND") || lexer_.atKeyword("OR")) {
    throw lexer_.expected("an operator").withHint("SPARQL writes && for AND, and || for OR.");
  }
  if (!lexer_.atSymbol("&&")) {
    return first;
  }
  Measured<Call> call = startCall(Function::And, std::move(first));
  while (lexer_.takeSymbol("&&")) {
    addArgument(call, comparison());
  }
  return finishCall(std::move(call));
}

MeasuredExpression Grammar::comparison() {
  MeasuredExpression left = sum();
  for (const FunctionSyntax& syntax : kComparisonSyntax) {
    if (lexer_.takeSymbol(syntax.name)) {
      return binary(syntax.function, std::move(left), sum());
    }
  }
  if (lexer_.at(TokenKind::Iri)) {
    throw lexer_.expected("an operator")
        .withHint(
            "Text from \"<\" to \">\" with no space is an IRI. Put spaces around comparisons; \"not equal\" is !=.");
  }
  const bool negated = lexer_.takeKeyword("NOT");
  if (!negated && !lexer_.atKeyword("IN")) {
    return left;
  }
  lexer_.expectKeyword("IN");
  Measured<Call> call = startCall(negated ? Function::NotIn : Function::In, std::move(left));
  arguments(call);
  return finishCall(std::move(call));
}

MeasuredExpression Grammar::sum() {
  MeasuredExpression left = product();
  while (lexer_.atSymbol("+") || lexer_.atSymbol("-") || lexer_.atNumber()) {
    const char sign = lexer_.token().text.front();
    if (sign != '+' && sign != '-') {
      break;
    }
    if (lexer_.atNumber()) {
      lexer_.dropSign();
    } else {
      lexer_.advance();
    }
    left = binary(sign == '+' ? Function::Add : Function::Subtract, std::move(left), product());
  }
  return left;
}

MeasuredExpression Grammar::product() {
  MeasuredExpression left = unary();
  while (lexer_.atSymbol("*") || lexer_.atSymbol("/")) {
    const Function function = lexer_.take().text == "*" ? Function::Multiply : Function::Divide;
    left = binary(function, std::move(left), unary());
  }
  return left;
}

MeasuredExpression Grammar::unary() {
  for (const FunctionSyntax& syntax : kUnarySyntax) {
    if (lexer_.takeSymbol(syntax.name)) {
      return finishCall(startCall(syntax.function, primary()));
    }
  }
  return primary();
}

MeasuredExpression Grammar::primary() {
  if (lexer_.at(TokenKind::Var)) {
    return {Expression{terms_.variable()}};
  }
  if (lexer_.atSymbol("(")) {
    return bracketed();
  }
  if (lexer_.atIri()) {
    return iriOrCall();
  }
  if (const std::optional<Constant> constant = terms_.dataConstant()) {
    return {Expression{*constant}};
  }
  return keywordCall("an expression");
}

MeasuredExpression Grammar::bracketed() {
  lexer_.expectSymbol("(");
  MeasuredExpression inner = expression();
  lexer_.expectSymbol(")");
  return inner;
}

bool Grammar::atConstraint() const {
  if (!lexer_.at(TokenKind::Word)) {
    return lexer_.atSymbol("(") || lexer_.atIri();
  }
  return lexer_.atKeyword("EXISTS") || lexer_.atKeyword("NOT") || findKeyword(kAggregateSyntax, lexer_) != nullptr ||
         findKeyword(kBuiltInSyntax, lexer_) != nullptr;
}

MeasuredExpression Grammar::constraint() {
  if (lexer_.atSymbol("(")) {
    return bracketed();
  }
  if (!lexer_.atIri()) {
    return keywordCall("\"(\" or a function call");
  }
  MeasuredExpression call = iriOrCall();
  if (!std::holds_alternative<Call>(call.tree.node)) {
    throw lexer_.expected("\"(\"");
  }
  return call;
}

MeasuredExpression Grammar::iriOrCall() {
  const std::size_t offset = lexer_.offset();
  std::string iri = terms_.iri();
  if (!lexer_.atSymbol("(")) {
    return {Expression{terms_.dataIri(std::move(iri), offset)}};
  }
  Measured<Call> call{{Function::Custom, {}, std::move(iri)}};
  arguments(call);
  if (const std::optional<Function> builtIn = builtInNamed(call.tree.iri, call.tree.arguments.size())) {
    call.tree.function = *builtIn;
    call.tree.iri.clear();
    call.links += *builtIn == Function::Concat ? static_cast<int>(call.tree.arguments.size()) : 0;
  }
  return finishCall(std::move(call));
}

MeasuredExpression Grammar::keywordCall(std::string_view wanted) {
  if (const AggregateSyntax* syntax = findKeyword(kAggregateSyntax, lexer_)) {
    return aggregate(*syntax);
  }
  if (const FunctionSyntax* syntax = findKeyword(kBuiltInSyntax, lexer_)) {
    return builtInCall(*syntax);
  }
  if (lexer_.takeKeyword("NOT")) {
    return finishCall(startCall(Function::Not, exists()));
  }
  if (lexer_.atKeyword("EXISTS")) {
    return exists();
  }
  throw notAnExpression(wanted);
}

base::Error Grammar::notAnExpression(std::string_view wanted) const {
  if (!lexer_.at(TokenKind::Word) ||
      !source_.text().substr(lexer_.offset() + lexer_.token().text.size()).starts_with('(')) {
    return notATerm(wanted);
  }
  std::vector<std::string> known;
  const auto addNames = [&known](const auto& table) {
    for (const auto& syntax : table) {
      known.emplace_back(syntax.name);
    }
  };
  addNames(kBuiltInSyntax);
  addNames(kAggregateSyntax);
  return source_.syntaxError(lexer_.offset(), "SPARQL has no function " + quoteExcerpt(lexer_.token().text))
      .withHint(suggestNearest(lexer_.token().text, known));
}

MeasuredExpression Grammar::builtInCall(const FunctionSyntax& syntax) {
  const std::size_t offset = lexer_.take().offset;
  Measured<Call> call{{syntax.function}};
  if (syntax.function == Function::Bound) {
    lexer_.expectSymbol("(");
    addArgument(call, {Expression{terms_.variable()}});
    lexer_.expectSymbol(")");
  } else {
    arguments(call);
  }
  const std::size_t count = call.tree.arguments.size();
  if (count < syntax.leastArguments || count > syntax.mostArguments) {
    throw source_.syntaxError(
        offset, std::string(syntax.name) + " takes " + describeArity(syntax) + ", not " + std::to_string(count));
  }
  return finishCall(std::move(call));
}

void Grammar::arguments(Measured<Call>& call) {
  lexer_.expectSymbol("(");
  if (call.tree.function == Function::Custom && lexer_.atKeyword("DISTINCT")) {
    throw source_.error(sqlstate::kFeatureNotSupported, lexer_.offset(), "a custom aggregate is not supported");
  }
  if (lexer_.takeSymbol(")")) {
    return;
  }
  do {
    addArgument(call, expression());
  } while (lexer_.takeSymbol(","));
  if (!lexer_.takeSymbol(")")) {
    throw lexer_.expected("\",\" or \")\"");
  }
}

MeasuredExpression Grammar::exists() {
  lexer_.expectKeyword("EXISTS");
  MeasuredPattern pattern = groupOutOfScope();
  return {Expression{Exists{std::move(pattern.tree)}}, pattern.height + 1};
}

MeasuredExpression Grammar::aggregate(const AggregateSyntax& syntax) {
  Clauses* const owner = std::exchange(aggregating_, nullptr);
  if (owner == nullptr) {
    throw source_
        .error(sqlstate::kGroupingError, lexer_.offset(), "aggregate " + std::string(syntax.name) + " is not allowed")
        .withHint("Aggregates belong in SELECT, HAVING and ORDER BY. To aggregate an aggregate, use a subquery.");
  }
  lexer_.advance();
  lexer_.expectSymbol("(");
  Aggregate call{syntax.kind, terms_.hiddenVariable()};
  call.distinct = lexer_.takeKeyword("DISTINCT");
  if (syntax.kind != Aggregate::Kind::Count || !lexer_.takeSymbol("*")) {
    MeasuredExpression argument = expression();
    call.argument = std::move(argument.tree);
    owner->expressionHeight = std::max(owner->expressionHeight, argument.height);
  }
  if (syntax.kind == Aggregate::Kind::GroupConcat && lexer_.takeSymbol(";")) {
    call.separator = separator();
  }
  lexer_.expectSymbol(")");
  aggregating_ = owner;
  return {Expression{owner->aggregates.emplace_back(std::move(call)).result}};
}

std::string Grammar::separator() {
  lexer_.expectKeyword("SEPARATOR");
  lexer_.expectSymbol("=");
  if (!lexer_.at(TokenKind::String)) {
    throw lexer_.expected("a string");
  }
  return lexer_.unquote(lexer_.take());
}

}  // namespace coa::sparql
