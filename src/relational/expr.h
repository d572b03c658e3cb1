#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "schema/type.h"

namespace coa::relational {

using schema::Type;
using schema::TypeKind;

// Unique within a query, so that a column means the same wherever it is named and correlation needs no scoping.
using ColumnId = int;

struct Expr;
struct Relation;
using ExprPtr = std::shared_ptr<const Expr>;
using Exprs = std::vector<ExprPtr>;
using RelationPtr = std::shared_ptr<const Relation>;

enum class ExprKind : std::uint8_t {
  Column,       // id
  Literal,      // text: what the type's input function reads
  Null,         //
  Parameter,    // id: an index into the statement's parameters
  Operator,     // text; one or two arguments
  Function,     // text: the name as SQL, trusted
  Fragment,     // text: guarded SQL, with a NUL where each argument goes
  Cast,         //
  Collate,      // text: the collation as SQL
  And,          //
  Or,           //
  Not,          //
  IsNotNull,    //
  In,           // the tested value, then the list
  Case,         // condition, result, ... and perhaps a last, default result
  IfThenElse,   // condition, result if true, result if false; null if the condition is
  Coalesce,     //
  Row,          //
  Aggregate,    // text; no argument means "*"
  WithinGroup,  // an ordered-set aggregate, and what it orders by
  Filtered,     // an aggregate, and its FILTER condition
  RowNumber,    //
  Window,       // a call, a Row to partition by, and a Row to order by
  Exists,       // query
};

// When an operator, function or aggregate gives null.
enum class Nulls : std::uint8_t {
  FromArguments,  // Exactly when an argument is null.
  Strict,         // When an argument is null, and perhaps otherwise.
  Unknown,
  Never,
};

struct Traits {
  Nulls nulls = Nulls::FromArguments;
  bool injective = false;  // Equal results come only from equal arguments.
  bool distinct = false;   // Of an aggregate.
  bool isVolatile = false;

  bool operator==(const Traits&) const = default;
};

// An immutable, typed SQL expression. Make one with the functions below, which fold what they can.
struct Expr {
  ExprKind kind = ExprKind::Null;
  Type type;
  int id = 0;
  std::string text;
  Exprs arguments;
  RelationPtr query;
  Traits traits;           // isVolatile covers the arguments too.
  std::size_t weight = 1;  // The nodes it has once shared parts are written out.
  int height = 1;          // Bounded, since freeing it recurses.
};

ExprPtr column(ColumnId id, Type type);
ExprPtr literal(std::string text, Type type);
ExprPtr textLiteral(std::string text);
ExprPtr integerLiteral(std::int64_t value);
ExprPtr boolean(bool value);
ExprPtr null(Type type);
ExprPtr parameter(int index, Type type);

ExprPtr binary(ExprPtr left, std::string name, ExprPtr right, Type type, Traits traits = {});
ExprPtr prefix(std::string name, ExprPtr operand);
ExprPtr compare(ExprPtr left, std::string name, ExprPtr right);
ExprPtr equal(ExprPtr left, ExprPtr right);
ExprPtr function(std::string name, Exprs arguments, Type type, Traits traits = {});
// Guarded SQL: pieces[0] arguments[0] pieces[1] ...
ExprPtr fragment(const std::vector<std::string>& pieces, Exprs arguments, Type type);
ExprPtr cast(ExprPtr operand, Type type);
// Never left out as needless, for an operand whose type is only an estimate.
ExprPtr keptCast(ExprPtr operand, Type type);
ExprPtr collate(ExprPtr operand, std::string collation);

ExprPtr allOf(const Exprs& conditions);
ExprPtr anyOf(const Exprs& conditions);
ExprPtr negate(ExprPtr condition);
ExprPtr isNotNull(const ExprPtr& operand);
ExprPtr isIn(ExprPtr operand, Exprs list);
ExprPtr caseOf(const Exprs& arms);
// The value where the condition is true, else null.
ExprPtr when(const ExprPtr& condition, const ExprPtr& value);
ExprPtr ifThenElse(const ExprPtr& condition, const ExprPtr& whenTrue, const ExprPtr& whenFalse);
ExprPtr coalesce(const Exprs& values);
ExprPtr row(Exprs fields);

ExprPtr aggregate(std::string name, Exprs arguments, Type type, bool distinct = false);
ExprPtr withinGroup(ExprPtr orderedSetAggregate, ExprPtr order);
ExprPtr filtered(ExprPtr aggregateCall, ExprPtr condition);
// In the order in which the rows arrive.
ExprPtr rowNumber();
// The rewrites do not know that such a call sees other rows, so a tree that has one is printed as it is.
ExprPtr over(ExprPtr call, Exprs partition, Exprs order);
ExprPtr exists(RelationPtr query);

// The same operation on other arguments, folded anew.
ExprPtr withArguments(const Expr& original, Exprs arguments);

bool isTrue(const ExprPtr& expr);
bool isFalse(const ExprPtr& expr);
inline bool isNull(const ExprPtr& expr) { return expr->kind == ExprKind::Null; }
inline bool isConstant(const ExprPtr& expr) {
  return expr->kind == ExprKind::Literal || expr->kind == ExprKind::Null || expr->kind == ExprKind::Parameter;
}
inline bool isStrict(const Expr& expr) {
  return expr.traits.nulls == Nulls::FromArguments || expr.traits.nulls == Nulls::Strict;
}

inline bool isAggregateCall(const ExprPtr& expr) {
  return expr->kind == ExprKind::Aggregate || expr->kind == ExprKind::Filtered || expr->kind == ExprKind::WithinGroup;
}
bool same(const ExprPtr& left, const ExprPtr& right);
// Whether `expr` is null wherever `operand` is.
bool isNullWith(const ExprPtr& expr, const ExprPtr& operand);

// Adds a condition to a list whose members must all be true, as in WHERE. There null is as good as false, which
// lets guards come apart into plain conditions that indexes can serve.
void addCondition(Exprs& conditions, const ExprPtr& condition);

}  // namespace coa::relational
