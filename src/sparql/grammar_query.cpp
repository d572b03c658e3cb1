// Query forms, their clauses and solution modifiers.
#include <charconv>
#include <limits>

#include "sparql/grammar.h"

namespace coa::sparql {
namespace {

constexpr std::size_t kUsualItems = 8;
constexpr std::string_view kAliasHint =
    "An expression in SELECT needs parentheses and a name, as in (COUNT(*) AS ?count).";

constexpr auto kUpdateKeywords = std::to_array<std::string_view>(
    {"INSERT", "DELETE", "LOAD", "CLEAR", "DROP", "CREATE", "ADD", "MOVE", "COPY", "WITH"});

bool isVariable(const Expression& expression, Variable variable) {
  const auto* found = std::get_if<Variable>(&expression.node);
  return found != nullptr && *found == variable;
}

}  // namespace

void Grammar::query() {
  terms_.prologue();
  Clauses clauses;
  if (lexer_.takeKeyword("SELECT")) {
    selectClause(clauses);
    datasetClauses();
    whereClause(clauses);
  } else if (lexer_.takeKeyword("ASK")) {
    query_.form = Query::Form::Ask;
    datasetClauses();
    whereClause(clauses);
  } else if (lexer_.takeKeyword("CONSTRUCT")) {
    constructQuery(clauses);
  } else if (lexer_.takeKeyword("DESCRIBE")) {
    describeQuery(clauses);
  } else {
    throw unknownQueryForm();
  }
  query_.body = modifiers(clauses).tree;
  if (query_.form == Query::Form::Describe && query_.describe.empty()) {
    query_.describe.assign(query_.body.projection.begin(), query_.body.projection.end());
  }
  if (lexer_.atSymbol(";")) {
    throw lexer_.expected("the end of the query").withHint("A SPARQL query does not end with a semicolon.");
  }
  if (!lexer_.at(TokenKind::End)) {
    throw lexer_.expected("the end of the query")
        .withHint("After the pattern come GROUP BY, HAVING, ORDER BY, LIMIT, OFFSET and VALUES, in that order.");
  }
  terms_.finish();
}

base::Error Grammar::unknownQueryForm() {
  base::Error error = lexer_.expected("SELECT, ASK, CONSTRUCT or DESCRIBE");
  if (lexer_.at(TokenKind::End)) {
    return std::move(error).withHint("The query is empty. Try: SELECT * WHERE { ?s ?p ?o } LIMIT 10");
  }
  if (lexer_.token().text == "@prefix" || lexer_.atSymbol(".")) {
    return std::move(error).withHint("Unlike Turtle, SPARQL writes PREFIX with no \"@\" and no final dot.");
  }
  if (std::ranges::none_of(kUpdateKeywords, [this](std::string_view keyword) { return lexer_.atKeyword(keyword); }) ||
      (lexer_.takeKeyword("WITH") && !lexer_.atIri())) {
    return error;
  }
  return base::notSupported("SPARQL Update")
      .withHint("Queries only read. Change the tables with SQL, and the graph follows at once.");
}

void Grammar::selectClause(Clauses& clauses) {
  clauses.select.distinct = lexer_.takeKeyword("DISTINCT");
  clauses.select.reduced = !clauses.select.distinct && lexer_.takeKeyword("REDUCED");
  if (lexer_.atSymbol("*")) {
    clauses.starOffset = lexer_.take().offset;
    return;
  }
  aggregating_ = &clauses;
  clauses.items.reserve(kUsualItems);
  while (lexer_.at(TokenKind::Var) || lexer_.atSymbol("(")) {
    clauses.items.push_back(selectItem());
  }
  aggregating_ = nullptr;
  if (lexer_.atSymbol(",")) {
    throw lexer_.expected("a variable or WHERE").withHint("Separate the items of SELECT with spaces, not commas.");
  }
  if (!lexer_.atKeyword("WHERE") && (atConstraint() || lexer_.atKeyword("AS"))) {
    base::Error error = lexer_.expected("a variable or \"(\"");
    throw error.hint().empty() ? std::move(error).withHint(std::string(kAliasHint)) : error;
  }
  if (clauses.items.empty()) {
    throw lexer_.expected(R"(a variable, "(" or "*")");
  }
}

NamedItem Grammar::selectItem() {
  NamedItem item;
  item.offset = lexer_.offset();
  if (lexer_.takeSymbol("(")) {
    item.expression = expression();
    if (!lexer_.takeKeyword("AS")) {
      throw lexer_.expected("AS").withHint(std::string(kAliasHint));
    }
  }
  item.variableOffset = lexer_.offset();
  item.variable = terms_.variable();
  if (item.expression) {
    lexer_.expectSymbol(")");
  }
  return item;
}

void Grammar::constructQuery(Clauses& clauses) {
  query_.form = Query::Form::Construct;
  if (lexer_.atSymbol("{")) {
    GroupBuilder templateTriples;
    triplesInBraces(templateTriples, Block::Kind::Template);
    query_.construct = templateTriples.triples();
    datasetClauses();
    whereClause(clauses);
    return;
  }
  datasetClauses();
  lexer_.expectKeyword("WHERE");
  const std::size_t offset = lexer_.offset();
  triplesInBraces(clauses.where, Block::Kind::PatternWithoutPaths);
  copyPatternToTemplate(clauses.where.triples(), offset);
}

void Grammar::copyPatternToTemplate(const std::vector<TriplePattern>& triples, std::size_t offset) {
  const auto inTemplate = [&](const Node& node) -> Node {
    const auto* variable = std::get_if<Variable>(&node);
    if (variable == nullptr || !terms_.isHidden(*variable)) {
      return node;
    }
    return terms_.fixedConstant(rdf::Term::blank(std::to_string(variable->id)), offset);
  };
  for (const TriplePattern& triple : triples) {
    query_.construct.push_back({inTemplate(triple.subject), triple.predicate, inTemplate(triple.object)});
  }
}

void Grammar::describeQuery(Clauses& clauses) {
  query_.form = Query::Form::Describe;
  if (!lexer_.takeSymbol("*")) {
    do {
      const std::size_t offset = lexer_.offset();
      if (lexer_.atIri()) {
        query_.describe.emplace_back(terms_.dataIri(terms_.iri(), offset));
      } else if (lexer_.at(TokenKind::Var)) {
        query_.describe.emplace_back(terms_.variable());
      } else {
        throw lexer_.expected(R"(a variable, an IRI or "*")");
      }
    } while (lexer_.atIri() || lexer_.at(TokenKind::Var));
  }
  datasetClauses();
  if (lexer_.atKeyword("WHERE") || lexer_.atSymbol("{")) {
    whereClause(clauses);
  }
}

void Grammar::datasetClauses() {
  while (lexer_.takeKeyword("FROM")) {
    Dataset& dataset = query_.dataset ? *query_.dataset : query_.dataset.emplace();
    std::vector<std::string>& graphs = lexer_.takeKeyword("NAMED") ? dataset.namedGraphs : dataset.defaultGraphs;
    graphs.push_back(terms_.iri());
  }
}

void Grammar::whereClause(Clauses& clauses) {
  if (!lexer_.takeKeyword("WHERE") && !lexer_.atSymbol("{")) {
    throw lexer_.expected(R"(WHERE or "{")");
  }
  clauses.whereScope = scope_.mark();
  clauses.where = group();
}

Measured<Select> Grammar::modifiers(Clauses& clauses) {
  if (lexer_.takeKeyword("GROUP")) {
    lexer_.expectKeyword("BY");
    do {
      clauses.keys.push_back(groupKey());
    } while (lexer_.at(TokenKind::Var) || atConstraint());
  }
  aggregating_ = &clauses;
  if (lexer_.takeKeyword("HAVING")) {
    do {
      clauses.having.push_back(constraint());
    } while (atConstraint());
  }
  if (lexer_.takeKeyword("ORDER")) {
    lexer_.expectKeyword("BY");
    do {
      clauses.select.order.push_back(orderKey(clauses));
    } while (lexer_.at(TokenKind::Var) || lexer_.atKeyword("ASC") || lexer_.atKeyword("DESC") || atConstraint());
  }
  aggregating_ = nullptr;
  if (lexer_.atSymbol(",")) {
    throw lexer_.expected("another key or clause").withHint("Separate keys with spaces, not commas.");
  }
  slice(clauses.select);
  if (lexer_.takeKeyword("VALUES")) {
    clauses.values = values();
  }
  Measured<Select> select = buildSelect(clauses, scope_, terms_, source_);
  checkHeight(select.height);
  return select;
}

NamedItem Grammar::groupKey() {
  NamedItem key;
  key.offset = lexer_.offset();
  if (lexer_.at(TokenKind::Var)) {
    key.variable = terms_.variable();
    return key;
  }
  const bool inBrackets = lexer_.takeSymbol("(");
  MeasuredExpression value = inBrackets ? expression() : constraint();
  if (inBrackets && lexer_.takeKeyword("AS")) {
    key.variableOffset = lexer_.offset();
    key.variable = terms_.variable();
  } else {
    const auto* variable = std::get_if<Variable>(&value.tree.node);
    key.variable = variable != nullptr ? *variable : terms_.hiddenVariable();
  }
  if (inBrackets) {
    lexer_.expectSymbol(")");
  }
  if (!isVariable(value.tree, key.variable)) {
    key.expression = std::move(value);
  }
  return key;
}

OrderKey Grammar::orderKey(Clauses& clauses) {
  if (lexer_.at(TokenKind::Var)) {
    return {Expression{terms_.variable()}};
  }
  const bool descending = lexer_.takeKeyword("DESC");
  const bool directed = descending || lexer_.takeKeyword("ASC");
  if (directed && !lexer_.atSymbol("(")) {
    throw lexer_.expected(R"("(")").withHint("The direction comes first, as in ORDER BY DESC(?total).");
  }
  MeasuredExpression key = constraint();
  clauses.expressionHeight = std::max(clauses.expressionHeight, key.height);
  return {std::move(key.tree), descending};
}

void Grammar::slice(Select& select) {
  if (lexer_.takeKeyword("LIMIT")) {
    select.limit = rowCount();
  }
  if (lexer_.takeKeyword("OFFSET")) {
    select.offset = rowCount();
    if (!select.limit && lexer_.takeKeyword("LIMIT")) {
      select.limit = rowCount();
    }
  }
}

// A count past 64 bits is as good as the largest that fits.
std::int64_t Grammar::rowCount() {
  const std::string_view digits = lexer_.token().text;
  if (!lexer_.at(TokenKind::Integer) || digits[0] == '+' || digits[0] == '-') {
    throw lexer_.expected("a whole number without a sign");
  }
  std::int64_t count = std::numeric_limits<std::int64_t>::max();
  std::from_chars(digits.begin(), digits.end(), count);
  lexer_.advance();
  return count;
}

MeasuredPattern Grammar::subquery() {
  Clauses clauses;
  selectClause(clauses);
  whereClause(clauses);
  Measured<Select> select = modifiers(clauses);
  return makePattern(std::move(select.tree), select.height);
}

}  // namespace coa::sparql
