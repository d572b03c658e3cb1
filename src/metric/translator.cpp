#include "metric/translator.h"

#include <algorithm>
#include <charconv>

#include "base/cancellation.h"
#include "base/error.h"
#include "metric/allowlist.h"
#include "sqltext/subqueries.h"

namespace coa::metric {
namespace {

namespace rel = relational;
using rel::ExprPtr;
using rel::Exprs;
using rel::TypeKind;
using sqltext::Node;
using sqltext::NodeKind;

constexpr std::string_view kExistsEnd = ") AS \"exists\"";  // As the server prints it.
constexpr rel::Traits kMayBeNull = {.nulls = rel::Nulls::Unknown};

ExprPtr numberOf(const std::string& text) {
  std::int64_t integer = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), integer);
  const bool whole = error == std::errc() && end == text.data() + text.size();
  return whole ? rel::integerLiteral(integer) : rel::literal(text, TypeKind::Numeric);
}

// A function with no name prints as parentheses, and no rewrite looks through it.
ExprPtr parenthesized(const ExprPtr& value) { return rel::function("", {value}, value->type, kMayBeNull); }

bool isSubquery(const Node& node) {
  return node.kind == NodeKind::Call && node.text == sqltext::kSubqueryFunction && node.arguments.size() == 1 &&
         node.arguments[0].kind == NodeKind::String;
}

}  // namespace

bool isAggregateCall(const Node& node) {
  return node.kind == NodeKind::Filtered || node.kind == NodeKind::WithinGroup ||
         (node.kind == NodeKind::Call && isAggregate(node.text));
}

ExprPtr Translator::value(const Node& node) {
  base::checkpoint();
  if (ExprPtr result = special(node)) {
    return result;
  }
  if ((node.kind == NodeKind::In || node.kind == NodeKind::InArray) && node.arguments.size() == 2 &&
      isSubquery(node.arguments[1])) {
    return subquery(node.arguments[1], node.arguments.data());
  }
  switch (node.kind) {
    case NodeKind::Name:
      return name(node);
    case NodeKind::Number:
      return numberOf(node.text);
    case NodeKind::String:
      return rel::textLiteral(node.text);
    case NodeKind::Boolean:
      return rel::boolean(node.text == "true");
    case NodeKind::Null:
      return rel::null(TypeKind::Text);
    case NodeKind::Operator:
    case NodeKind::Between:
    case NodeKind::InArray:
      return operation(node);
    case NodeKind::And:
    case NodeKind::Or:
      return connective(node);
    case NodeKind::Not:
      return rel::negate(condition(node.arguments[0]));
    case NodeKind::IsNull:
      if (node.arguments[0].kind == NodeKind::Row) {
        throw base::notSupported("IS NULL on a row");
      }
      return rel::negate(rel::isNotNull(value(node.arguments[0])));
    case NodeKind::IsTrue:
      return rel::coalesce({condition(node.arguments[0]), rel::boolean(false)});
    case NodeKind::In:
      return membership(node);
    case NodeKind::Case:
    case NodeKind::SimpleCase:
      return choice(node);
    case NodeKind::Coalesce:
      return rel::coalesce(alikeValues(node));
    case NodeKind::NullIf:
    case NodeKind::Extreme: {
      const Exprs arguments = alikeValues(node);
      return rel::function(node.kind == NodeKind::NullIf ? "NULLIF" : node.text, arguments, arguments[0]->type,
                           kMayBeNull);
    }
    case NodeKind::Cast:
      return cast(node);
    case NodeKind::Row:
      return rel::row(values(node.arguments));
    case NodeKind::Array:
      return arrayOf(alikeValues(node));
    case NodeKind::Grain:
      return context_.calendar.atGrain(value(node.arguments[0]), grainNamed(node.text));
    case NodeKind::Call:
    case NodeKind::WithinGroup:
    case NodeKind::Filtered:
      break;
  }
  return isAggregateCall(node) ? aggregate(node) : call(node);
}

ExprPtr Translator::condition(const Node& node) {
  ExprPtr result = value(node);
  if (rel::isNull(result)) {
    return rel::null(TypeKind::Boolean);
  }
  if (result->type.kind != TypeKind::Boolean) {
    throw base::Error(sqlstate::kDatatypeMismatch,
                      "a condition must be of type boolean, not " + result->type.sqlName());
  }
  return result;
}

Exprs Translator::values(const std::vector<Node>& nodes) {
  Exprs result;
  for (const Node& node : nodes) {
    result.push_back(value(node));
  }
  return result;
}

Exprs Translator::alikeValues(const Node& node) {
  Exprs result = values(node.arguments);
  context_.calendar.meetInZone(result);
  makeAlike(result);
  return result;
}

ExprPtr Translator::operation(const Node& node) {
  Exprs operands = values(node.arguments);
  if (node.kind == NodeKind::InArray) {
    return rel::binary(operands[0], "= ANY", parenthesized(operands[1]), TypeKind::Boolean, kMayBeNull);
  }
  if (operands.size() == 1) {
    return applyPrefix(node.text, operands[0]);
  }
  if (rel::isNull(operands.front()) || rel::isNull(operands.back())) {
    makeAlike(operands);
  }
  if (node.kind == NodeKind::Between) {
    return rel::allOf({context_.calendar.apply(">=", operands[0], operands[1]),
                       context_.calendar.apply("<=", operands[0], operands[2])});
  }
  return context_.calendar.apply(node.text, operands[0], operands[1]);
}

ExprPtr Translator::membership(const Node& node) {
  const Exprs operands = alikeValues(node);
  const ExprPtr& tested = operands[0];
  const bool builtInEquality = !tested->type.detail || tested->type.detail->equalityOperator.empty();
  if (builtInEquality && operands.size() != 2 && tested->type.kind != TypeKind::TimestampTz) {
    return rel::isIn(tested, Exprs(operands.begin() + 1, operands.end()));
  }
  Exprs alternatives;
  for (std::size_t i = 1; i < operands.size(); ++i) {
    alternatives.push_back(context_.calendar.apply("=", tested, operands[i]));
  }
  return rel::anyOf(alternatives);
}

ExprPtr Translator::checkedSql(const Node& node) {
  const std::vector<CheckedSql>& known = context_.query.checkedSql;
  for (std::size_t i = 0; i < known.size() && !context_.isInDefinition(); ++i) {
    if (known[i].pieces.size() == node.arguments.size() && node.arguments[0].text == std::to_string(i)) {
      return rel::fragment(known[i].pieces, values({node.arguments.begin() + 1, node.arguments.end()}), known[i].type);
    }
  }
  throw base::notSupported("function checked_sql in a metric");
}

ExprPtr Translator::subquery(const Node& call, const Node* tested) {
  const Model& model = context_.library.model();
  Exprs outer;
  const std::string sql =
      sqltext::replaceOuterNames(call.arguments[0].text, [&](const std::vector<std::string>& parts) {
        if (model.tablesNamed(parts[0]).empty() && model.stepsNamed(parts[0]).empty()) {
          return std::optional<std::string>();
        }
        const rel::Type& type = outer.emplace_back(value(context_.keep({.kind = NodeKind::Name, .name = parts})))->type;
        return std::optional("(" + sqltext::outerMark(outer.size() - 1) + "::" + type.sqlName() + ")");
      });
  const schema::TablePtr table = context_.catalog.query(sql, model.exposed());
  if (!table || table->columns.empty()) {
    throw base::Error(sqlstate::kSyntaxError, "a subquery must return a column");
  }
  context_.hasSelect = true;
  sqltext::Marked marked = sqltext::splitAtOuterMarks(table->sql, outer.size());
  Exprs arguments;
  if (tested != nullptr) {
    arguments.push_back(value(*tested));
    marked.pieces.front().insert(0, " IN (");
    marked.pieces.back() += ")";
    marked.pieces.insert(marked.pieces.begin(), "");
  } else if (sql.starts_with("SELECT EXISTS (") && table->columns.size() == 1 && table->sql.ends_with(kExistsEnd)) {
    // The planner joins only an EXISTS that stands by itself.
    marked.pieces.back().resize(marked.pieces.back().size() - kExistsEnd.size());
    marked.pieces.front().erase(0, marked.pieces.front().find('(') + 1);
  }
  std::ranges::transform(marked.marks, std::back_inserter(arguments), [&](std::size_t mark) { return outer[mark]; });
  return rel::fragment(marked.pieces, std::move(arguments),
                       tested != nullptr ? TypeKind::Boolean : table->columns[0].type);
}

ExprPtr Translator::connective(const Node& node) {
  Exprs conditions;
  for (const Node& argument : node.arguments) {
    conditions.push_back(condition(argument));
  }
  return node.kind == NodeKind::And ? rel::allOf(conditions) : rel::anyOf(conditions);
}

ExprPtr Translator::choice(const Node& node) {
  const ExprPtr tested = node.kind == NodeKind::SimpleCase ? value(node.arguments[0]) : nullptr;
  Exprs conditions;
  Exprs results;
  for (std::size_t i = tested ? 1 : 0; i + 1 < node.arguments.size(); i += 2) {
    const Node& test = node.arguments[i];
    conditions.push_back(tested ? context_.calendar.apply("=", tested, value(test)) : condition(test));
    results.push_back(value(node.arguments[i + 1]));
  }
  results.push_back(value(node.arguments.back()));
  context_.calendar.meetInZone(results);
  makeAlike(results);
  Exprs arms;
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    arms.insert(arms.end(), {conditions[i], results[i]});
  }
  arms.push_back(results.back());
  ExprPtr result = rel::caseOf(arms);
  // Rewrites take a CASE with one arm apart into plain conditions. A steward's may be there to keep its value from
  // failing, as before a cast, so it has to stay whole.
  const bool guards =
      result->kind == rel::ExprKind::Case && result->arguments.size() == 2 && !result->arguments[1]->arguments.empty();
  return guards ? parenthesized(result) : result;
}

ExprPtr Translator::cast(const Node& node) {
  std::string modifiers;
  for (std::size_t i = 1; i < node.arguments.size(); ++i) {
    if (node.arguments[i].kind != NodeKind::Number) {
      throw base::Error(sqlstate::kSyntaxError, "the modifiers of type " + node.text + " must be numbers");
    }
    modifiers += (i == 1 ? "(" : ", ") + node.arguments[i].text + (i + 1 == node.arguments.size() ? ")" : "");
  }
  const ExprPtr operand = value(node.arguments[0]);
  const ExprPtr ofTime = context_.calendar.convert(operand, schema::typeKindNamed(node.text));
  return ofTime && modifiers.empty() ? ofTime : castToNamed(ofTime ? ofTime : operand, node.text, modifiers);
}

ExprPtr Translator::call(const Node& node) {
  if (node.text == "now" && node.arguments.empty() && !node.star) {
    return nowOf(context_.query);
  }
  if (isSubquery(node)) {
    return subquery(node, nullptr);
  }
  if (node.text == "checked_sql") {
    return checkedSql(node);
  }
  checkFunction(node.text);
  if (node.star || node.distinct) {
    throw base::Error(sqlstate::kWrongObjectType, "function " + node.text + " is not an aggregate");
  }
  Exprs arguments = values(node.arguments);
  // The server would take its own today, whatever the query's zone and its option "now".
  if (node.text == "age" && arguments.size() == 1) {
    arguments.insert(arguments.begin(), context_.calendar.convert(nowOf(context_.query), TypeKind::Date));
  }
  return context_.calendar.call(node.text, std::move(arguments));
}

}  // namespace coa::metric
