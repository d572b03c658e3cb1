#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coa::sqltext {

enum class NodeKind : std::uint8_t {
  Name,         // name, and star for "t.*"
  Number,       // text
  String,       // text
  Boolean,      // text
  Null,         //
  Operator,     // text, with LIKE, ILIKE and IS DISTINCT FROM as words; one or two arguments
  And,          //
  Or,           //
  Not,          //
  IsNull,       //
  IsTrue,       //
  In,           // the tested value, then the list
  InArray,      // the tested value, then an array
  Between,      // the tested value, then the bounds
  Case,         // condition, result, ... and a default result
  SimpleCase,   // the tested value; then value, result, ... and a default result
  Coalesce,     //
  NullIf,       //
  Extreme,      // text: GREATEST or LEAST
  Cast,         // text: the type as pg_type names it, and [] for an array; the value, then the type's modifiers
  Row,          //
  Array,        //
  Grain,        // text: what follows the colon in "day:month"; the value
  Call,         // text: a function of pg_catalog; star and distinct
  WithinGroup,  // a call, and what it orders by
  Filtered,     // a call, and its FILTER condition
};

// A SQL expression as it was written: no name is resolved yet.
struct Node {
  NodeKind kind = NodeKind::Null;
  std::string text;
  std::vector<Node> arguments;
  std::vector<std::string> name;
  bool star = false;
  bool distinct = false;

  bool operator==(const Node&) const = default;
};

struct Aliased {
  Node expression;
  std::optional<std::string> alias;
};

// Reads exactly one expression with no subquery. `what` names it in errors, as in "metric filter".
Node parseExpression(std::string_view text, const std::string& what);
// The same, with perhaps "AS alias" after it.
Aliased parseAliased(std::string_view text, const std::string& what);

// The name of a Name node, quoted as in SQL.
std::string spell(const Node& name);

}  // namespace coa::sqltext
