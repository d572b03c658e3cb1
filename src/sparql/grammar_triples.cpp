// Triples and their abbreviations, in patterns and templates.
#include "sparql/grammar.h"

namespace coa::sparql {

void Grammar::triplesInBraces(GroupBuilder& group, Block::Kind kind) {
  Block block{group, kind, ++blocks_};
  lexer_.expectSymbol("{");
  while (!lexer_.takeSymbol("}")) {
    triplesOfSubject(block);
    if (!lexer_.takeSymbol(".") && !lexer_.atSymbol("}")) {
      throw unendedTriples();
    }
  }
}

void Grammar::triplesOfSubject(Block& block) {
  const std::size_t patternsBefore = patterns_;
  const Node subject = graphNode(block, R"(a triple pattern or "}")");
  // A collection or "[ ... ]" that made triples of its own may stand alone.
  if (patterns_ == patternsBefore || atVerb()) {
    properties(block, subject);
  }
}

base::Error Grammar::unendedTriples() const {
  base::Error error = lexer_.expected(R"(".", ";", "," or "}")");
  if (lexer_.at(TokenKind::Var) || atVerb()) {
    return std::move(error).withHint(
        "A dot may be missing. End a triple with \".\", or with \";\" when the next has the same subject.");
  }
  return error;
}

bool Grammar::atVerb() const {
  return lexer_.atIri() || lexer_.at(TokenKind::Var) || atTypeKeyword() || lexer_.atSymbol("^") ||
         lexer_.atSymbol("!") || lexer_.atSymbol("(");
}

void Grammar::properties(Block& block, const Node& subject) {
  bool more = true;
  while (more) {
    const Verb predicate = verb(block);
    do {
      const Node object = graphNode(block, "an object");
      if (const auto* node = std::get_if<Node>(&predicate.value)) {
        addTriple(block, {subject, *node, object});
      } else {
        terms_.charge(predicate.bytes);
        addPath(block, subject, std::get<Path>(predicate.value), object, predicate.offset);
      }
    } while (lexer_.takeSymbol(","));
    more = false;
    while (lexer_.takeSymbol(";")) {
      more = atVerb();
    }
  }
}

Grammar::Verb Grammar::verb(const Block& block) {
  const std::size_t offset = lexer_.offset();
  if (lexer_.at(TokenKind::Var)) {
    return {patternVariable(block)};
  }
  const std::size_t chargedBefore = terms_.charged();
  Path read = block.kind == Block::Kind::Pattern ? path() : link();
  if (read.kind == Path::Kind::Link) {
    return {Node(terms_.fixedIri(std::move(read.iri), offset))};
  }
  return {std::move(read), offset, terms_.charged() - chargedBefore};
}

Node Grammar::patternVariable(const Block& block) {
  const Variable variable = terms_.variable();
  if (block.kind != Block::Kind::Template) {
    scope_.add(variable);
  }
  return variable;
}

Node Grammar::graphNode(Block& block, std::string_view role) {
  if (lexer_.at(TokenKind::Var)) {
    return patternVariable(block);
  }
  if (const std::optional<Constant> constant = terms_.dataConstant()) {
    return *constant;
  }
  if (lexer_.at(TokenKind::BlankLabel)) {
    return labelledBlank(block);
  }
  if (lexer_.atSymbol("[")) {
    return blankWithProperties(block);
  }
  if (lexer_.atSymbol("(")) {
    return collection(block);
  }
  if (block.kind == Block::Kind::PatternWithoutPaths && (lexer_.at(TokenKind::Word) || lexer_.atSymbol("{"))) {
    throw lexer_.expected(role).withHint("CONSTRUCT WHERE takes triples alone. Write CONSTRUCT { ... } WHERE { ... }.");
  }
  throw notATerm(role);
}

base::Error Grammar::notATerm(std::string_view role) const {
  if (!lexer_.at(TokenKind::Word)) {
    return lexer_.expected(role);
  }
  return lexer_.expected(role).withHint(
      "A variable starts with \"?\", a class or property has a prefix such as \":\", and a string has quotes.");
}

// In a template, unlabelled nodes get labels of digits alone, so written labels get a letter in front.
Node Grammar::labelledBlank(const Block& block) {
  const Token token = lexer_.take();
  if (block.kind == Block::Kind::Template) {
    return terms_.fixedConstant(rdf::Term::blank(std::string("b").append(token.text.substr(2))), token.offset);
  }
  const LabelledBlank* known = blankLabels_.find(token.text);
  if (known == nullptr) {
    const Variable variable = terms_.hiddenVariable();
    blankLabels_.add(token.text, {variable, block.number});
    return variable;
  }
  if (known->block != block.number) {
    throw source_
        .syntaxError(token.offset, "blank node " + quoteExcerpt(token.text) + " is used in another basic graph pattern")
        .withHint("Use a variable to join patterns.");
  }
  return known->variable;
}

Node Grammar::freshBlank(const Block& block) {
  if (block.kind != Block::Kind::Template) {
    return terms_.hiddenVariable();
  }
  return terms_.fixedConstant(rdf::Term::blank(std::to_string(query_.constants.size())), lexer_.offset());
}

Node Grammar::blankWithProperties(Block& block) {
  const Nesting nesting(*this);
  const Node node = freshBlank(block);
  lexer_.advance();
  if (!lexer_.atSymbol("]")) {
    properties(block, node);
  }
  lexer_.expectSymbol("]");
  return node;
}

Node Grammar::collection(Block& block) {
  const Nesting nesting(*this);
  const std::size_t offset = lexer_.take().offset;
  const auto vocabulary = [&](std::string_view iri) { return Node(terms_.fixedIri(std::string(iri), offset)); };
  const auto nextCell = [&] { return lexer_.atSymbol(")") ? vocabulary(rdf::kNil) : freshBlank(block); };
  const Node head = nextCell();
  for (Node cell = head; !lexer_.takeSymbol(")");) {
    const Node member = graphNode(block, "a list member or \")\"");
    addTriple(block, {cell, vocabulary(rdf::kFirst), member});
    const Node rest = nextCell();
    addTriple(block, {cell, vocabulary(rdf::kRest), rest});
    cell = rest;
  }
  return head;
}

void Grammar::addTriple(Block& block, const TriplePattern& triple) {
  countPattern();
  block.group.addTriple(triple);
}

// https://www.w3.org/TR/sparql11-query/#sparqlTranslatePathPatterns
void Grammar::addPath(Block& block, const Node& subject, const Path& path, const Node& object, std::size_t offset) {
  if (path.kind == Path::Kind::Link) {
    addTriple(block, {subject, terms_.fixedIri(path.iri, offset), object});
  } else if (path.kind == Path::Kind::Inverse) {
    addPath(block, object, path.steps.front(), subject, offset);
  } else if (path.kind == Path::Kind::Sequence) {
    Node from = subject;
    for (const Path& step : path.steps) {
      const Node to = &step == &path.steps.back() ? object : terms_.hiddenVariable();
      addPath(block, from, step, to, offset);
      from = to;
    }
  } else {
    countPattern();
    block.group.join(makePattern(PathPattern{subject, path, object}, 0));
  }
}

void Grammar::countPattern() {
  if (++patterns_ > limits::kTriplePatterns) {
    throw source_
        .error(sqlstate::kStatementTooComplex, lexer_.previousEnd(),
               "SPARQL query has more than " + std::to_string(limits::kTriplePatterns) + " triple patterns")
        .withHint("To match a long list of values, use VALUES.");
  }
}

}  // namespace coa::sparql
