#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "rdf/term.h"

// The algebra of SPARQL 1.1, with the names of https://www.w3.org/TR/sparql11-query/#sparqlAlgebra.
// Joins, unions and the logical operators take any number of operands, so that long queries stay shallow.
namespace coa::sparql {

// An index into Query::variables.
struct Variable {
  int id = 0;
  auto operator<=>(const Variable&) const = default;
};

// An index into Query::constants. Each occurrence in the text has its own.
struct Constant {
  int slot = 0;
};

// A blank node in a pattern is a hidden variable.
using Node = std::variant<Variable, Constant>;

struct Pattern;
using PatternPtr = std::shared_ptr<const Pattern>;

enum class Function : std::uint8_t {
  // Operators. In and NotIn take the tested value first.
  Or,
  And,
  Not,
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  In,
  NotIn,
  Add,
  Subtract,
  Multiply,
  Divide,
  UnaryPlus,
  UnaryMinus,
  // Functional forms and terms.
  Bound,
  If,
  Coalesce,
  SameTerm,
  IsIri,
  IsBlank,
  IsLiteral,
  IsNumeric,
  Str,
  Lang,
  Datatype,
  Iri,
  BNode,
  StrDt,
  StrLang,
  Uuid,
  StrUuid,
  // Strings.
  StrLen,
  Substr,
  UCase,
  LCase,
  StrStarts,
  StrEnds,
  Contains,
  StrBefore,
  StrAfter,
  EncodeForUri,
  Concat,
  LangMatches,
  Regex,
  Replace,
  // Numbers, times and hashes.
  Abs,
  Round,
  Ceil,
  Floor,
  Rand,
  Now,
  Year,
  Month,
  Day,
  Hours,
  Minutes,
  Seconds,
  Timezone,
  Tz,
  Md5,
  Sha1,
  Sha256,
  Sha384,
  Sha512,
  // A function named by an IRI, which includes the casts.
  Custom,
};

// As it is written in a query: "STRLEN", "<=".
std::string_view nameOf(Function function);

struct Expression;

struct Call {
  Function function = Function::Custom;
  std::vector<Expression> arguments;
  std::string iri;  // Of a custom function.
};

// NOT EXISTS is Not around this.
struct Exists {
  PatternPtr pattern;
};

struct Expression {
  std::variant<Variable, Constant, Call, Exists> node;
};

struct TriplePattern {
  Node subject;
  Node predicate;
  Node object;
};

struct Path {
  enum class Kind : std::uint8_t { Link, Inverse, Sequence, Alternative, ZeroOrMore, OneOrMore, ZeroOrOne, NegatedSet };
  Kind kind = Kind::Link;
  std::string iri;          // Of a Link.
  std::vector<Path> steps;  // Those of a NegatedSet are Links; its inverse members sit under an Inverse of their own.
};

// No triples: the one empty solution.
struct Bgp {
  std::vector<TriplePattern> triples;
};

// Links, inverses and sequences at the top of a path have become triples, joined through hidden variables.
struct PathPattern {
  Node subject;
  Path path;
  Node object;
};

// Never holds another Join, and holds at most one Bgp, which comes first.
struct Join {
  std::vector<PatternPtr> operands;
};

struct LeftJoin {
  PatternPtr left;
  PatternPtr right;
  std::optional<Expression> condition;
};

struct Filter {
  PatternPtr input;
  Expression condition;
};

struct Union {
  std::vector<PatternPtr> operands;
};

struct Minus {
  PatternPtr left;
  PatternPtr right;
};

struct Graph {
  Node name;
  PatternPtr input;
};

struct Service {
  Node endpoint;
  PatternPtr input;
  bool silent = false;
  std::string text;                 // The group as written, braces included.
  std::vector<Variable> variables;  // The visible ones that it can bind.
};

struct Binding {
  Variable variable;
  Expression expression;
};

// Each binding sees those before it.
struct Extend {
  PatternPtr input;
  std::vector<Binding> bindings;
};

struct Values {
  std::vector<Variable> variables;
  std::vector<std::vector<std::optional<Constant>>> rows;
};

struct Aggregate {
  enum class Kind : std::uint8_t { Count, Sum, Avg, Min, Max, Sample, GroupConcat };
  Kind kind = Kind::Count;
  Variable result;                     // Hidden; it stands for the call in SELECT, HAVING and ORDER BY.
  std::optional<Expression> argument;  // None for COUNT(*).
  bool distinct = false;
  std::string separator = " ";
};

// An expression in GROUP BY is bound by an Extend below. Without keys there is always exactly one group.
struct Group {
  PatternPtr input;
  std::vector<Variable> keys;
  std::vector<Aggregate> aggregates;
};

struct OrderKey {
  Expression expression;
  bool descending = false;
};

// OrderBy, Project, Distinct or Reduced, and Slice, applied in that order: the top of every query and subquery.
struct Select {
  PatternPtr input;
  std::vector<OrderKey> order;
  std::vector<Variable> projection;  // For "*" and the other query forms: the visible variables, in order of first use.
  bool distinct = false;
  bool reduced = false;
  std::int64_t offset = 0;
  std::optional<std::int64_t> limit;
};

struct Pattern {
  std::variant<Bgp, PathPattern, Join, LeftJoin, Filter, Union, Minus, Graph, Service, Extend, Values, Group, Select>
      node;
};

struct VariableInfo {
  std::string name;     // Without "?". A hidden variable's is unique and cannot be written in a query.
  bool hidden = false;  // Stands for a blank node, a path step, an aggregate or a group key.
};

struct Dataset {
  std::vector<std::string> defaultGraphs;
  std::vector<std::string> namedGraphs;
};

struct Query {
  enum class Form : std::uint8_t { Select, Ask, Construct, Describe };
  Form form = Form::Select;
  Select body;
  std::vector<TriplePattern> construct;  // Its blank nodes are constants.
  std::vector<Node> describe;
  std::optional<Dataset> dataset;
  std::string base;
  std::vector<Node> endpoints;  // Of each SERVICE that is not inside another.
  std::string prologue;         // With a SERVICE: the declarations that its text needs, the implicit ones too.

  std::vector<VariableInfo> variables;  // One per name, across subqueries.
  std::vector<rdf::Term> constants;
  std::vector<std::size_t> constantOffsets;  // Where each stands in the text, in bytes.

  // The text less the spelling of its data values. Queries of equal shape have the same algebra, and constants that
  // differ at most in Term::text. Predicates stay in the shape.
  std::string shape;
};

}  // namespace coa::sparql
