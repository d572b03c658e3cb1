#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mapping/sql_query.h"
#include "pg/guard/guard.h"

// Checked trees as SQL text that means the same in any session.
namespace coa::pg {

// Call once in a sandbox, after checkSql and before the two functions below.
void fixDeparseSettings();
std::string deparseQuery(Query& query);
// Each parameter $n of the expression stands for columns[n - 1].
mapping::SqlFragment deparseFragment(Node* expression, const std::vector<mapping::ColumnReference>& columns);

// SQL that the server printed, as pieces[0] $parameters[0] pieces[1] ...
struct SplitSql {
  std::vector<std::string> pieces{""};
  std::vector<std::size_t> parameters;
};
SplitSql splitAtParameters(std::string_view sql);

// How a value reaches the compiler, which knows only built-in types and the default collation.
struct PlainType {
  schema::TypeKind kind = schema::TypeKind::Text;
  std::string conversion;  // What must follow the value in SQL. Mostly empty.
};
PlainType plainTypeOf(Node* expression);

}  // namespace coa::pg
