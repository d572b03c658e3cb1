#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/sql_runner.h"
#include "pg/bridge/server.h"
#include "schema/table.h"

extern "C" {
#include <nodes/parsenodes.h>
}

// The SQL guard, for text that someone other than the caller may have written. docs/sql-guard.md lists its layers.
//
//   inSandbox([&] { streamJsonRows(checkSql(sql, policy), consume); });
namespace coa::pg {

struct SqlPolicy {
  // The tables and columns that may be named. Null: those of any user's table or view.
  const schema::ExposedColumns* exposed = nullptr;
  // Whether a volatile function passes when an administrator has allowed it.
  bool allowsVolatile = false;
};

// Where the text names a table or view.
struct NamedRelation {
  const RangeVar* name = nullptr;
  Oid id = InvalidOid;
};

// An analysed SELECT that has passed, before views and policies are expanded. It lasts as long as its sandbox.
struct CheckedSql {
  Query* query = nullptr;
  const char* text = nullptr;
  std::vector<NamedRelation> relations;
};

// Runs `work` as the caller, in a restricted, read-only subtransaction that is always rolled back. So it is safe to
// carry on after a ServerError from here, unless that interrupts the whole statement. What `work` pallocs is freed.
void inSandbox(const std::function<void()>& work);

// The functions below are for use inside the sandbox.

// Names resolve through the caller's search_path, except that a bare table name means the exposed table of that name.
// Afterwards search_path is pg_catalog alone. A refusal is a base::Error with SQLSTATE 42501.
CheckedSql checkSql(std::string_view sql, const SqlPolicy& policy);

// Runs the tree that was checked, and gives each row as the text of a JSON object until `consume` returns false.
// Columns of the same name become table_column, and then get a number.
void streamJsonRows(const CheckedSql& checked, const std::function<bool(std::string_view)>& consume);

// The same, with each value as text too.
void streamRows(const CheckedSql& checked, const std::function<bool(base::ResultRow)>& consume);
// With the names that the rows would have.
std::vector<base::ResultColumn> resultColumnsOf(const CheckedSql& checked);

// Until the sandbox ends.
void setInSandbox(const char* setting, const char* value);

}  // namespace coa::pg
