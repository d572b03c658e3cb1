#include "sqltext/conversion.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/cancellation.h"
#include "base/error.h"
#include "base/limits.h"
#include "sqltext/shorthand.h"
#include "text/ascii.h"

namespace coa::sqltext {
namespace {

using nlohmann::json;

// Moves its arguments, where an initializer list would copy whole subtrees at every level.
template <class... Arguments>
Node makeNode(NodeKind kind, std::string text, Arguments... arguments) {
  Node node{kind, std::move(text)};
  (node.arguments.push_back(std::move(arguments)), ...);
  return node;
}

Node negatedIf(bool negated, Node node) {
  if (negated) {
    return makeNode(NodeKind::Not, "", std::move(node));
  }
  return node;
}

std::string stringOf(const json& node) { return node.at("String").value("sval", ""); }

std::string operatorAsWords(const std::string& name) {
  if (name == "~~" || name == "!~~" || name == "~~*" || name == "!~~*") {
    return std::string(name.starts_with('!') ? "NOT " : "") + (name.ends_with('*') ? "ILIKE" : "LIKE");
  }
  return name;
}

// The parser gives the unit of "interval '30' day" as a bit.
Node intervalWithUnit(Node cast) {
  static const std::map<std::string, const char*> kUnits = {
      {"2", " month"}, {"4", " year"}, {"8", " day"}, {"1024", " hour"}, {"2048", " minute"}, {"4096", " second"}};
  Node& count = cast.arguments[0];
  const auto unit = kUnits.find(cast.arguments[1].text);
  if (cast.arguments.size() != 2 || unit == kUnits.end() || count.kind != NodeKind::String ||
      count.text.find_first_not_of("-0123456789") != std::string::npos) {
    throw base::notSupported("this form of interval").withHint("Write it like interval '30 days'.");
  }
  count.text += unit->second;
  cast.arguments.pop_back();
  return cast;
}

// Where the next digit is, outside comments.
std::size_t findDigit(std::string_view sql, std::size_t position) {
  int comments = 0;
  for (; position < sql.size(); ++position) {
    const std::string_view pair = sql.substr(position, 2);
    if (pair == "/*" || (comments > 0 && pair == "*/")) {
      comments += pair == "/*" ? 1 : -1;
      ++position;
    } else if (comments == 0 && pair == "--") {
      position = std::min(sql.find_first_of("\r\n", position), sql.size() - 1);
    } else if (comments == 0 && text::isAsciiDigit(pair[0])) {
      break;
    }
  }
  return position;
}

class Converter {
 public:
  Converter(const std::string& sql, const std::string& what) : sql_(sql), what_(what) {}

  Node convert(const json& tree) {
    base::checkpoint();
    if (++depth_ > limits::kSqlExpressionNesting) {
      throw base::Error(sqlstate::kStatementTooComplex, what_ + " is nested too deeply")
          .withDetail("The limit is " + std::to_string(limits::kSqlExpressionNesting) + " levels.");
    }
    Node node = dispatch(tree.begin().key(), tree.begin().value());
    --depth_;
    return node;
  }

 private:
  base::Error unsupported(const std::string& feature) const { return base::notSupported(feature + " in a " + what_); }

  Node dispatch(const std::string& type, const json& body) {
    static const std::map<std::string_view, Node (Converter::*)(const json&)> kConverters = {
        {"ColumnRef", &Converter::columnReference},
        {"A_Const", &Converter::constant},
        {"A_Expr", &Converter::operation},
        {"BoolExpr", &Converter::connective},
        {"NullTest", &Converter::nullTest},
        {"BooleanTest", &Converter::booleanTest},
        {"CaseExpr", &Converter::caseExpression},
        {"CoalesceExpr", &Converter::coalesce},
        {"MinMaxExpr", &Converter::extreme},
        {"RowExpr", &Converter::row},
        {"A_ArrayExpr", &Converter::array},
        {"TypeCast", &Converter::cast},
        {"FuncCall", &Converter::call},
        {"SQLValueFunction", &Converter::valueFunction},
    };
    static const std::map<std::string_view, const char*> kRefused = {
        {"SubLink", "a subquery"},    {"A_Indirection", "a subscript or field"},
        {"CollateClause", "COLLATE"}, {"NamedArgExpr", "a named argument"},
        {"GroupingFunc", "GROUPING"}, {"ParamRef", "a parameter"},
    };
    if (const auto found = kConverters.find(type); found != kConverters.end()) {
      return (this->*found->second)(body);
    }
    const auto refused = kRefused.find(type);
    throw unsupported(refused != kRefused.end() ? refused->second : "syntax of the kind " + type);
  }

  Node withList(Node node, const json& body, const char* key) {
    if (body.contains(key)) {
      for (const json& item : body[key]) {
        node.arguments.push_back(convert(item));
      }
    }
    return node;
  }

  std::string builtInName(const json& parts, const std::string& kind) const {
    std::string name = stringOf(parts.back());
    if (parts.size() > 2 || (parts.size() == 2 && stringOf(parts[0]) != "pg_catalog")) {
      throw unsupported(kind + " " + stringOf(parts[0]) + "." + name).withHint("Only built-in ones can be used.");
    }
    return name;
  }

  Node columnReference(const json& body) {
    Node node{NodeKind::Name};
    for (const json& field : body.at("fields")) {
      node.star = field.contains("A_Star");
      if (!node.star) {
        node.name.push_back(stringOf(field));
      }
    }
    if (node.name.empty()) {
      throw unsupported("a bare *");
    }
    return node;
  }

  // libpg_query 15 writes a negative integer as it writes zero, with no value, so that is read from the text.
  std::string integerOf(const json& body) const {
    if (body["ival"].contains("ival")) {
      return body["ival"]["ival"].dump();
    }
    const std::size_t start = findDigit(sql_, body.at("location").get<std::size_t>());
    const std::string digits = sql_.substr(start, sql_.find_first_not_of("0123456789", start) - start);
    return std::to_string(-std::stoll(digits));
  }

  Node constant(const json& body) {
    if (body.contains("ival")) {
      return {NodeKind::Number, integerOf(body)};
    }
    if (body.contains("fval")) {
      return {NodeKind::Number, body["fval"].at("fval")};
    }
    if (body.contains("sval")) {
      return {NodeKind::String, body["sval"].value("sval", "")};
    }
    if (body.contains("boolval")) {
      return {NodeKind::Boolean, body["boolval"].value("boolval", false) ? "true" : "false"};
    }
    if (body.contains("bsval")) {
      throw unsupported("a bit string");
    }
    return {NodeKind::Null};
  }

  Node operation(const json& body) {
    const std::string kind = body.at("kind");
    const std::string name = operatorAsWords(builtInName(body.at("name"), "operator"));
    const json& right = body.at("rexpr");
    if (!body.contains("lexpr")) {
      return makeNode(NodeKind::Operator, name, convert(right));
    }
    Node left = convert(body["lexpr"]);
    if (kind == "AEXPR_IN") {
      return negatedIf(name == "<>", withList(makeNode(NodeKind::In, "", std::move(left)), right.at("List"), "items"));
    }
    if (kind == "AEXPR_BETWEEN" || kind == "AEXPR_NOT_BETWEEN") {
      return negatedIf(kind != "AEXPR_BETWEEN",
                       withList(makeNode(NodeKind::Between, "", std::move(left)), right.at("List"), "items"));
    }
    if (kind == "AEXPR_OP_ANY" || kind == "AEXPR_OP_ALL") {
      return quantified(kind == "AEXPR_OP_ALL", name, std::move(left), right);
    }
    if (kind.ends_with("_SYM")) {
      throw unsupported("BETWEEN SYMMETRIC");
    }
    Node node =
        makeNode(kind == "AEXPR_NULLIF" ? NodeKind::NullIf : NodeKind::Operator, name, std::move(left), convert(right));
    if (kind.ends_with("_DISTINCT")) {
      node.text = kind == "AEXPR_DISTINCT" ? "IS DISTINCT FROM" : "IS NOT DISTINCT FROM";
    }
    return node;
  }

  Node quantified(bool all, const std::string& name, Node tested, const json& array) {
    if (name != (all ? "<>" : "=")) {
      if (!array.contains("A_ArrayExpr") || tested.kind != NodeKind::Name) {
        throw unsupported("this " + name + (all ? " ALL" : " ANY"))
            .withHint("It can compare a column with ARRAY[...].");
      }
      Node tests = withList({all ? NodeKind::And : NodeKind::Or}, array["A_ArrayExpr"], "elements");
      for (Node& element : tests.arguments) {
        element = makeNode(NodeKind::Operator, name, tested, std::move(element));
      }
      return tests;
    }
    if (array.contains("A_ArrayExpr")) {
      return negatedIf(all, withList(makeNode(NodeKind::In, "", std::move(tested)), array["A_ArrayExpr"], "elements"));
    }
    return negatedIf(all, makeNode(NodeKind::InArray, "", std::move(tested), convert(array)));
  }

  Node connective(const json& body) {
    const std::string kind = body.at("boolop");
    return withList({kind == "AND_EXPR" ? NodeKind::And : (kind == "OR_EXPR" ? NodeKind::Or : NodeKind::Not)}, body,
                    "args");
  }

  Node nullTest(const json& body) {
    return negatedIf(body.at("nulltesttype") == "IS_NOT_NULL", makeNode(NodeKind::IsNull, "", convert(body.at("arg"))));
  }

  Node booleanTest(const json& body) {
    const std::string test = body.at("booltesttype");
    Node tested = negatedIf(test.ends_with("FALSE"), convert(body.at("arg")));
    return negatedIf(test.starts_with("IS_NOT"),
                     makeNode(test.ends_with("UNKNOWN") ? NodeKind::IsNull : NodeKind::IsTrue, "", std::move(tested)));
  }

  Node caseExpression(const json& body) {
    Node node = body.contains("arg") ? makeNode(NodeKind::SimpleCase, "", convert(body["arg"])) : Node{NodeKind::Case};
    for (const json& arm : body.at("args")) {
      node.arguments.push_back(convert(arm.at("CaseWhen").at("expr")));
      node.arguments.push_back(convert(arm.at("CaseWhen").at("result")));
    }
    node.arguments.push_back(body.contains("defresult") ? convert(body["defresult"]) : Node{NodeKind::Null});
    return node;
  }

  Node coalesce(const json& body) { return withList({NodeKind::Coalesce}, body, "args"); }

  Node extreme(const json& body) {
    return withList({NodeKind::Extreme, body.at("op") == "IS_GREATEST" ? "GREATEST" : "LEAST"}, body, "args");
  }

  Node row(const json& body) { return withList({NodeKind::Row}, body, "args"); }

  Node array(const json& body) { return withList({NodeKind::Array}, body, "elements"); }

  Node cast(const json& body) {
    const json& type = body.at("typeName");
    const std::string name = builtInName(type.at("names"), "type");
    if (name.starts_with(kGrainType)) {
      return makeNode(NodeKind::Grain, name.substr(kGrainType.size()), convert(body.at("arg")));
    }
    if (type.contains("setof")) {
      throw unsupported("a cast to a set");
    }
    Node node =
        withList(makeNode(NodeKind::Cast, type.contains("arrayBounds") ? name + "[]" : name, convert(body.at("arg"))),
                 type, "typmods");
    if (name == "interval" && node.arguments.size() > 1) {
      return intervalWithUnit(std::move(node));
    }
    return node;
  }

  Node call(const json& body) {
    if (body.contains("over")) {
      throw unsupported("a window function");
    }
    if (body.contains("func_variadic")) {
      throw unsupported("VARIADIC");
    }
    Node node = withList({NodeKind::Call, builtInName(body.at("funcname"), "function")}, body, "args");
    node.star = body.value("agg_star", false);
    node.distinct = body.value("agg_distinct", false);
    if (body.contains("agg_order")) {
      const json& key = body["agg_order"][0].at("SortBy");
      const std::string direction = key.at("sortby_dir");
      if (!body.contains("agg_within_group") || body["agg_order"].size() > 1 || direction == "SORTBY_DESC" ||
          direction == "SORTBY_USING") {
        throw unsupported("this ORDER BY").withHint("It can be one ascending value, inside WITHIN GROUP.");
      }
      node = makeNode(NodeKind::WithinGroup, "", std::move(node), convert(key.at("node")));
    }
    if (body.contains("agg_filter")) {
      node = makeNode(NodeKind::Filtered, "", std::move(node), convert(body["agg_filter"]));
    }
    return node;
  }

  Node valueFunction(const json& body) {
    const std::string name = body.at("op").get<std::string>().substr(std::string_view("SVFOP_").size());
    Node now{NodeKind::Call, "now"};
    if (name == "CURRENT_TIMESTAMP") {
      return now;
    }
    if (name == "CURRENT_DATE" || name == "LOCALTIMESTAMP") {
      return makeNode(NodeKind::Cast, name == "CURRENT_DATE" ? "date" : "timestamp", std::move(now));
    }
    throw unsupported(name.ends_with("_N") ? name.substr(0, name.size() - 2) + " with a precision" : name);
  }

  const std::string& sql_;
  const std::string& what_;
  int depth_ = 0;
};

}  // namespace

Node convertExpression(const json& tree, const std::string& sql, const std::string& what) {
  return Converter(sql, what).convert(tree);
}

}  // namespace coa::sqltext
