#include "pg/fdw/sql_text.h"

#include "pg/bridge/errors.h"
#include "pg/guard/deparse.h"

extern "C" {
#include <utils/builtins.h>
#include <utils/guc.h>
#include <utils/ruleutils.h>
}

namespace coa::pg {
namespace {

const char* deparseOverParameters(Node* expression) {
  Node* overParameters = replaceNodes(expression, [](Node* node) -> void* {
    if (!IsA(node, Var)) {
      return nullptr;
    }
    const Var& column = as<Var>(node);
    const Param parameter{{T_Param}, PARAM_EXTERN, column.varattno, column.vartype, column.vartypmod, column.varcollid};
    return copyObjectImpl(&parameter);
  });
  // Constants must read back as the same values.
  const int level = NewGUCNestLevel();
  for (const auto& [name, value] : {std::pair("DateStyle", "ISO"),
                                    {"IntervalStyle", "postgres"},
                                    {"extra_float_digits", "3"},
                                    {"standard_conforming_strings", "on"}}) {
    set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
  }
  const char* sql = deparse_expression(overParameters, NIL, false, true);
  AtEOXact_GUC(true, level);
  return sql;
}

}  // namespace

SqlOverColumns splitSqlOf(Node* expression) {
  SplitSql split = splitAtParameters(guarded([expression] { return deparseOverParameters(expression); }));
  return {std::move(split.pieces), {split.parameters.begin(), split.parameters.end()}};
}

std::string sqlOf(Node* expression, const std::function<std::string(AttrNumber)>& columnSql) {
  const SqlOverColumns split = splitSqlOf(expression);
  std::string sql = split.pieces.front();
  for (std::size_t i = 0; i < split.columns.size(); ++i) {
    sql += columnSql(split.columns[i]) + split.pieces[i + 1];
  }
  return sql;
}

std::string typeSql(Oid type) {
  return guarded([type] { return format_type_with_typemod(type, -1); });
}

std::string castTo(const std::string& sql, Oid type) { return "CAST(" + sql + " AS " + typeSql(type) + ")"; }

}  // namespace coa::pg
