#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/limits.h"
#include "sparql/algebra.h"
#include "sparql/functions.h"
#include "sparql/group_builder.h"
#include "sparql/lexer.h"
#include "sparql/name_table.h"
#include "sparql/parser.h"
#include "sparql/scope.h"
#include "sparql/select_builder.h"
#include "sparql/source.h"
#include "sparql/term_reader.h"

namespace coa::sparql {

// The variable that a blank node label stands for, and the basic graph pattern that owns it.
struct LabelledBlank {
  Variable variable;
  int block = 0;
};

// Recursive descent over https://www.w3.org/TR/sparql11-query/#grammar. An error ends the parse, so no rule restores
// state on that path.
class Grammar {
 public:
  Grammar(std::string_view text, const ParseContext& context, Query& query);

  void query();

 private:
  // One level of brackets of any kind.
  class Nesting {
   public:
    explicit Nesting(Grammar& grammar);
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --depth_; }

   private:
    int& depth_;
  };

  // Where triples go, and what they may hold.
  struct Block {
    enum class Kind : std::uint8_t { Pattern, PatternWithoutPaths, Template };
    GroupBuilder& group;
    Kind kind = Kind::Pattern;
    int number = 0;  // Of the basic graph pattern, which owns its blank node labels.
  };

  struct Verb {
    std::variant<Node, Path> value;
    std::size_t offset = 0;
    std::size_t bytes = 0;  // Of a path, which is copied for each object.
  };

  void checkHeight(int height) const {
    if (height > limits::kAlgebraDepth) {
      throw chainTooLong();
    }
  }
  base::Error chainTooLong() const;

  // grammar_query.cpp
  base::Error unknownQueryForm();
  void selectClause(Clauses& clauses);
  NamedItem selectItem();
  void constructQuery(Clauses& clauses);
  void copyPatternToTemplate(const std::vector<TriplePattern>& triples, std::size_t offset);
  void describeQuery(Clauses& clauses);
  void datasetClauses();
  void whereClause(Clauses& clauses);
  Measured<Select> modifiers(Clauses& clauses);
  NamedItem groupKey();
  OrderKey orderKey(Clauses& clauses);
  void slice(Select& select);
  std::int64_t rowCount();
  MeasuredPattern subquery();

  // grammar_pattern.cpp
  GroupBuilder group();
  MeasuredPattern groupOutOfScope();
  void groupElements(GroupBuilder& group);
  bool operatorElement(GroupBuilder& group, Scope::Mark groupScope);
  void groupOrUnion(GroupBuilder& group);
  Node graphName();
  MeasuredPattern service();
  void bind(GroupBuilder& group, Scope::Mark groupScope);
  Values values();
  std::vector<Variable> valuesVariables();
  std::vector<std::optional<Constant>> valuesRow(std::size_t width);
  std::optional<Constant> dataValue();

  // grammar_triples.cpp
  void triplesInBraces(GroupBuilder& group, Block::Kind kind);
  void triplesOfSubject(Block& block);
  base::Error unendedTriples() const;
  bool atVerb() const;
  void properties(Block& block, const Node& subject);
  Verb verb(const Block& block);
  Node graphNode(Block& block, std::string_view role);
  base::Error notATerm(std::string_view role) const;
  Node patternVariable(const Block& block);
  Node labelledBlank(const Block& block);
  Node freshBlank(const Block& block);
  Node blankWithProperties(Block& block);
  Node collection(Block& block);
  void addTriple(Block& block, const TriplePattern& triple);
  void addPath(Block& block, const Node& subject, const Path& path, const Node& object, std::size_t offset);
  void countPattern();

  // grammar_path.cpp
  bool atTypeKeyword() const { return lexer_.at(TokenKind::Word) && lexer_.token().text == "a"; }
  Path path();
  Path pathSequence();
  Path pathStep();
  Path pathPrimary();
  Path negatedSet();
  Path link();

  // grammar_expression.cpp
  MeasuredExpression expression();
  MeasuredExpression conjunction();
  MeasuredExpression comparison();
  MeasuredExpression sum();
  MeasuredExpression product();
  MeasuredExpression unary();
  MeasuredExpression primary();
  MeasuredExpression bracketed();
  bool atConstraint() const;
  MeasuredExpression constraint();
  MeasuredExpression iriOrCall();
  MeasuredExpression keywordCall(std::string_view wanted);
  MeasuredExpression builtInCall(const FunctionSyntax& syntax);
  MeasuredExpression exists();
  MeasuredExpression aggregate(const AggregateSyntax& syntax);
  std::string separator();
  void arguments(Measured<Call>& call);
  MeasuredExpression finishCall(Measured<Call>&& call) const;
  MeasuredExpression binary(Function function, MeasuredExpression&& left, MeasuredExpression&& right) const;
  base::Error notAnExpression(std::string_view wanted) const;

  Source source_;
  Lexer lexer_;
  Query& query_;
  TermReader terms_;
  Scope scope_;
  NameTable<LabelledBlank> blankLabels_;
  Clauses* aggregating_ = nullptr;  // The query that takes aggregates, in the clauses that allow them.
  int nesting_ = 0;
  int blocks_ = 0;
  std::size_t patterns_ = 0;
};

}  // namespace coa::sparql
