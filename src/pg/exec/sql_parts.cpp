#include "pg/exec/sql_parts.h"

#include <algorithm>
#include <cstring>

#include "pg/bridge/errors.h"
#include "pg/guard/relations.h"
#include "pg/guard/tree.h"

extern "C" {
#include <nodes/nodeFuncs.h>
#include <parser/parsetree.h>
#include <parser/scanner.h>
#include <utils/builtins.h>
#include <utils/fmgroids.h>
#include <utils/lsyscache.h>
}

namespace coa::pg {
namespace {

// A tree tells only where a thing begins. The server's own scanner finds where it ends.
class SqlTokens {
 public:
  explicit SqlTokens(const char* text) : text_(text) {
    core_yy_extra_type state;
    core_yyscan_t scanner = guarded([&] { return scanner_init(text, &state, &ScanKeywords, ScanKeywordTokens); });
    state.escape_string_warning = false;
    core_YYSTYPE value;
    YYLTYPE begin = 0;
    while (guarded([&] { return core_yylex(&value, &begin, scanner); }) != 0) {
      // The scanner keeps a zero byte after the token that it has just read.
      ends_[begin] = begin + std::strlen(state.scanbuf + begin);
    }
    scanner_finish(scanner);
  }

  ask::Span at(std::size_t begin) const { return {begin, ends_.at(begin)}; }
  std::string_view textOf(ask::Span span) const { return text_.substr(span.begin, span.end - span.begin); }

  // With the parts that follow after dots.
  ask::Span nameAt(std::size_t begin) const {
    ask::Span name = at(begin);
    while (textOf(after(name)) == ".") {
      name.end = after(after(name)).end;
    }
    return name;
  }

  // A name, and the brackets after it if there are any. They must hold no others.
  ask::Span callAt(std::size_t begin) const {
    ask::Span call = nameAt(begin);
    for (bool isOpen = textOf(after(call)) == "("; isOpen && call.end < text_.size();) {
      isOpen = textOf(after(call)) != ")";
      call.end = after(call).end;
    }
    return call;
  }

 private:
  ask::Span after(ask::Span span) const {
    const auto next = ends_.lower_bound(span.end);
    return next == ends_.end() ? ask::Span{text_.size(), text_.size()} : ask::Span{next->first, next->second};
  }

  std::string_view text_;
  std::map<std::size_t, std::size_t> ends_;
};

Node* withoutCoercions(Node* node) {
  while (true) {
    node = strip_implicit_coercions(node);
    if (IsA(node, RelabelType)) {
      node = &as<Node>(as<RelabelType>(node).arg);
    } else if (IsA(node, ArrayCoerceExpr)) {
      node = &as<Node>(as<ArrayCoerceExpr>(node).arg);
    } else {
      return node;
    }
  }
}

std::string unquoted(std::string_view literal) {
  std::string text;
  for (std::size_t i = 1; i + 1 < literal.size(); i += literal[i] == '\'' ? 2 : 1) {
    text += literal[i];
  }
  return text;
}

bool readsClock(Node* node) {
  if (IsA(node, SQLValueFunction)) {
    return as<SQLValueFunction>(node).op <= SVFOP_LOCALTIMESTAMP_N;
  }
  const Oid function = IsA(node, FuncExpr) ? as<FuncExpr>(node).funcid : InvalidOid;
  return function == F_NOW || function == F_TRANSACTION_TIMESTAMP || function == F_STATEMENT_TIMESTAMP;
}

// Analysis copies parts of the tree, as for BETWEEN, so all is noted by its place in the text.
class PartsFinder {
 public:
  explicit PartsFinder(const CheckedSql& checked) : checked_(checked), tokens_(checked.text) {}

  ask::SqlParts find() {
    for (const auto& [name, id] : checked_.relations) {
      parts_.tables.push_back({tokens_.nameAt(name->location), nameOfRelation(id), name->alias != nullptr,
                               name->alias != nullptr && name->alias->colnames != NIL});
    }
    visit(&as<Node>(checked_.query));
    for (auto& entry : constants_) {
      parts_.constants.push_back(std::move(entry.second));
    }
    for (auto& entry : clocks_) {
      parts_.clocks.push_back(std::move(entry.second));
    }
    return std::move(parts_);
  }

 private:
  void visit(Node* node) {
    if (IsA(node, Query)) {
      queries_.push_back(&as<Query>(node));
      noteReads(as<Query>(node));
    } else if (IsA(node, Const)) {
      noteConstant(as<Const>(node));
    } else if (IsA(node, OpExpr)) {
      noteComparison(as<OpExpr>(node).opno, as<OpExpr>(node).args);
    } else if (IsA(node, ScalarArrayOpExpr)) {
      noteComparison(as<ScalarArrayOpExpr>(node).opno, as<ScalarArrayOpExpr>(node).args);
    } else if (readsClock(node)) {
      const int begin = exprLocation(node);
      clocks_[begin] = {tokens_.callAt(begin), guarded([node] { return format_type_be(exprType(node)); })};
    }
    for (Node* child : childrenOf(node)) {
      visit(child);
    }
    if (IsA(node, Query)) {
      queries_.pop_back();
    }
  }

  void noteReads(const Query& query) {
    for (RangeTblEntry* entry : elementsOf<RangeTblEntry>(query.rtable)) {
      if (entry->rtekind == RTE_RELATION) {
        std::set<std::string>& columns = parts_.reads[nameOfRelation(entry->relid)];
        for (const AttrNumber number : columnsRead(query, *entry)) {
          columns.insert(nameOfColumn(entry->relid, number));
        }
      }
    }
  }

  // Null for one that is not in the text, or is neither a string nor a number.
  ask::QueryConstant* noteConstant(const Const& value) {
    if (value.location < 0 || value.constisnull || value.consttype == BOOLOID) {
      return nullptr;
    }
    const auto [entry, isNew] = constants_.try_emplace(value.location);
    if (isNew) {
      entry->second = constantOf(value);
    }
    return &entry->second;
  }

  ask::QueryConstant constantOf(const Const& value) const {
    const ask::Span span = tokens_.at(value.location);
    const std::string_view token = tokens_.textOf(span);
    if (token.starts_with('\'')) {
      return {unquoted(token), false, span};
    }
    const bool isNumber = value.consttype == INT4OID || value.consttype == INT8OID || value.consttype == NUMERICOID;
    const char* printed = guarded([&] {
      Oid output = InvalidOid;
      bool isVarlena = false;
      getTypeOutputInfo(value.consttype, &output, &isVarlena);
      return OidOutputFunctionCall(output, value.constvalue);
    });
    return {printed, isNumber, isNumber && token == printed ? std::optional(span) : std::nullopt};
  }

  void noteComparison(Oid id, const List* arguments) {
    if (list_length(arguments) != 2 || guarded([id] { return get_op_rettype(id); }) != BOOLOID) {
      return;
    }
    const std::string_view name = guarded([id] { return get_opname(id); });
    Node* left = withoutCoercions(static_cast<Node*>(linitial(arguments)));
    Node* right = withoutCoercions(static_cast<Node*>(lsecond(arguments)));
    const std::optional<ask::ColumnName> one = columnOf(left);
    const std::optional<ask::ColumnName> other = columnOf(right);
    if (name == "=" && one && other && one != other) {
      parts_.joins.emplace_back(*one, *other);
    }
    noteCompared(left, right, name);
    noteCompared(right, left, name);
  }

  void noteCompared(Node* operand, Node* values, std::string_view comparison) {
    const bool isList = IsA(values, ArrayExpr);
    for (Node* each : isList ? elementsOf<Node>(as<ArrayExpr>(values).elements) : std::vector{values}) {
      Node* value = withoutCoercions(each);
      if (ask::QueryConstant* constant = IsA(value, Const) ? noteConstant(as<Const>(value)) : nullptr) {
        addColumnsIn(operand, constant->columns);
        constant->isExcluded = comparison == "<>";
        constant->mustEqual = (comparison == "=" || constant->isExcluded) && columnOf(operand) &&
                              !guarded([value] { return type_is_array(as<Const>(value).consttype); });
      }
    }
  }

  void addColumnsIn(Node* node, std::vector<ask::ColumnName>& columns) const {
    if (const std::optional<ask::ColumnName> column = columnOf(node)) {
      if (std::ranges::count(columns, *column) == 0) {
        columns.push_back(*column);
      }
    } else if (!IsA(node, SubLink)) {
      std::ranges::for_each(childrenOf(node), [&](Node* child) { addColumnsIn(child, columns); });
    }
  }

  // The table's column that an expression is, through any subqueries.
  std::optional<ask::ColumnName> columnOf(Node* node) const {
    if (!IsA(node, Var) || as<Var>(node).varattno <= 0) {
      return std::nullopt;
    }
    const Var& variable = as<Var>(node);
    const std::size_t level = queries_.size() - 1 - variable.varlevelsup;
    const RangeTblEntry& entry = *rt_fetch(variable.varno, queries_.at(level)->rtable);
    Oid table = entry.rtekind == RTE_RELATION ? entry.relid : InvalidOid;
    AttrNumber number = variable.varattno;
    if (const Query* inner = queryOf(entry, level)) {
      const TargetEntry* target = get_tle_by_resno(inner->targetList, number);
      table = target != nullptr ? target->resorigtbl : InvalidOid;
      number = target != nullptr ? target->resorigcol : number;
    }
    if (!OidIsValid(table) || number <= 0) {
      return std::nullopt;
    }
    return ask::ColumnName{nameOfRelation(table), nameOfColumn(table, number)};
  }

  const Query* queryOf(const RangeTblEntry& entry, std::size_t level) const {
    if (entry.rtekind != RTE_CTE) {
      return entry.rtekind == RTE_SUBQUERY ? entry.subquery : nullptr;
    }
    for (const CommonTableExpr* table : elementsOf<CommonTableExpr>(queries_.at(level - entry.ctelevelsup)->cteList)) {
      if (std::strcmp(table->ctename, entry.ctename) == 0) {
        return &as<Query>(table->ctequery);
      }
    }
    return nullptr;
  }

  const CheckedSql& checked_;
  SqlTokens tokens_;
  std::vector<const Query*> queries_;  // From the outermost to the one being visited.
  std::map<int, ask::QueryConstant> constants_;
  std::map<int, ask::ClockReading> clocks_;
  ask::SqlParts parts_;
};

}  // namespace

ask::SqlParts partsOf(const CheckedSql& checked) { return PartsFinder(checked).find(); }

}  // namespace coa::pg
