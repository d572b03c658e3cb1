// From text to a checked tree. Analysis takes locks and reads literals, which runs the checks of domains, so the names
// of tables, types and functions are checked before it as well.

#include <utility>

#include "base/limits.h"
#include "pg/bridge/errors.h"
#include "pg/guard/allowlist.h"
#include "pg/guard/guard.h"
#include "pg/guard/relations.h"
#include "pg/guard/tree.h"
#include "text/trim.h"

extern "C" {
#include <access/transam.h>
#include <catalog/objectaccess.h>
#include <catalog/pg_proc.h>
#include <parser/analyze.h>
#include <parser/parse_type.h>
#include <parser/parser.h>
#include <utils/lsyscache.h>
}

namespace coa::pg {
namespace {

class RawCheck {
 public:
  RawCheck(const SqlPolicy& policy, Allowlist& allowlist) : policy_(policy), allowlist_(allowlist) {}

  void check(Node* node, int depth) {
    if (depth > limits::kGuardedSqlNesting) {
      throw base::Error(sqlstate::kStatementTooComplex,
                        "SQL query is nested more than " + std::to_string(limits::kGuardedSqlNesting) + " levels deep");
    }
    if (IsA(node, SelectStmt)) {
      checkSelect(as<SelectStmt>(node), depth);
      return;
    }
    if (IsA(node, RangeVar)) {
      if (auto& name = as<RangeVar>(node); name.schemaname != nullptr || !commonTables_.contains(name.relname)) {
        relations_.push_back({&name, checkRelationName(name, policy_)});
      }
    } else if (IsA(node, TypeName)) {
      allowlist_.checkType(guarded([node] { return LookupTypeNameOid(nullptr, &as<TypeName>(node), true); }));
    } else if (IsA(node, FuncCall)) {
      allowlist_.checkFunctionName(as<FuncCall>(node).funcname);
    }
    for (Node* child : rawChildrenOf(node)) {
      check(child, depth + 1);
    }
  }

  const std::vector<NamedRelation>& relations() const { return relations_; }

 private:
  void checkSelect(SelectStmt& select, int depth) {
    if (select.intoClause != nullptr) {
      throw denial("SELECT INTO");
    }
    if (select.lockingClause != NIL) {
      throw denial("a locking clause such as FOR UPDATE");
    }
    const std::vector<CommonTableExpr*> tables =
        elementsOf<CommonTableExpr>(select.withClause != nullptr ? select.withClause->ctes : NIL);
    const bool recursive = select.withClause != nullptr && select.withClause->recursive;
    for (const CommonTableExpr* table : tables) {
      if (!recursive) {
        checkCommonTable(*table, depth);
      }
      commonTables_.insert(table->ctename);
    }
    for (const CommonTableExpr* table : tables) {
      if (recursive) {
        checkCommonTable(*table, depth);
      }
    }
    for (Node* child : rawChildrenOf(&as<Node>(&select))) {
      if (!IsA(child, WithClause)) {
        check(child, depth + 1);
      }
    }
    for (const CommonTableExpr* table : tables) {
      commonTables_.erase(commonTables_.find(table->ctename));
    }
  }

  void checkCommonTable(const CommonTableExpr& table, int depth) {
    if (!IsA(table.ctequery, SelectStmt)) {
      throw denial("a WITH clause that modifies data");
    }
    check(table.ctequery, depth + 1);
    if (table.cycle_clause != nullptr) {
      check(table.cycle_clause->cycle_mark_value, depth + 1);
      check(table.cycle_clause->cycle_mark_default, depth + 1);
    }
  }

  const SqlPolicy& policy_;
  Allowlist& allowlist_;
  std::multiset<std::string_view> commonTables_;  // Those in scope.
  std::vector<NamedRelation> relations_;
};

// Names do not tell all: a literal also takes its type from an operator or an overload. So while this lives, the
// executor's own hook shows each function to the allowlist before it runs.
class AnalysisWatch {
 public:
  explicit AnalysisWatch(Allowlist& allowlist)
      : allowlist_(allowlist),
        outer_(std::exchange(active, this)),
        outerHook_(std::exchange(object_access_hook, onAccess)) {}
  AnalysisWatch(const AnalysisWatch&) = delete;
  AnalysisWatch& operator=(const AnalysisWatch&) = delete;
  ~AnalysisWatch() {
    active = outer_;
    object_access_hook = outerHook_;
  }

 private:
  static void onAccess(ObjectAccessType access, Oid catalog, Oid id, int part, void* argument) {
    // Built-in operators come here as their functions, which the allowlist does not name.
    if (access == OAT_FUNCTION_EXECUTE && (id >= FirstNormalObjectId || func_volatile(id) != PROVOLATILE_IMMUTABLE)) {
      atBoundary([id] { active->allowlist_.checkFunction(id); });
    }
    const AnalysisWatch* first = active;
    while (first->outer_ != nullptr) {
      first = first->outer_;
    }
    if (first->outerHook_ != nullptr) {
      first->outerHook_(access, catalog, id, part, argument);
    }
  }

  static inline AnalysisWatch* active = nullptr;
  Allowlist& allowlist_;
  AnalysisWatch* outer_;
  object_access_hook_type outerHook_;
};

RawStmt* parseOneSelect(const char* text) {
  const List* statements = guarded([text] { return raw_parser(text, RAW_PARSE_DEFAULT); });
  if (statements == NIL) {
    throw base::Error(sqlstate::kSyntaxError, "SQL query is empty");
  }
  if (list_length(statements) > 1) {
    throw denial("more than one statement").withHint("Give a single SELECT.");
  }
  auto* statement = static_cast<RawStmt*>(linitial(statements));
  if (!IsA(statement->stmt, SelectStmt)) {
    throw denial("a statement other than SELECT");
  }
  return statement;
}

CheckedSql analyseChecked(const char* text, const SqlPolicy& policy) {
  RawStmt* statement = parseOneSelect(text);
  Allowlist allowlist(policy);
  RawCheck names(policy, allowlist);
  names.check(statement->stmt, 0);
  const AnalysisWatch watch(allowlist);
  Query* query = guarded([=] { return parse_analyze_fixedparams(statement, text, nullptr, 0, nullptr); });
  allowlist.checkTree(&as<Node>(query));
  return {query, text, names.relations()};
}

}  // namespace

CheckedSql checkSql(std::string_view sql, const SqlPolicy& policy) {
  if (sql.size() > limits::kGuardedSqlBytes) {
    throw base::Error(sqlstate::kProgramLimitExceeded,
                      "SQL query is longer than " + std::to_string(limits::kGuardedSqlBytes) + " bytes");
  }
  sql = text::withoutByteOrderMark(sql);
  char* text = guarded([sql] { return pnstrdup(sql.data(), sql.size()); });
  try {
    CheckedSql checked = analyseChecked(text, policy);
    setInSandbox("search_path", "pg_catalog, pg_temp");
    return checked;
  } catch (const ServerError& error) {
    // The position is in this text, not in the statement that called coa.
    if (ErrorData& data = *error.data(); data.cursorpos > 0) {
      data.internalpos = std::exchange(data.cursorpos, 0);
      data.internalquery = text;
    }
    throw;
  }
}

}  // namespace coa::pg
