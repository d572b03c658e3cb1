#pragma once

#include <functional>
#include <string>
#include <vector>

#include "pg/fdw/scan_plan.h"

// A reader's expressions as SQL, for this session to parse again at once.
namespace coa::pg {

// pieces[0] columns[0] pieces[1] ...
struct SqlOverColumns {
  std::vector<std::string> pieces;
  std::vector<AttrNumber> columns;
};

SqlOverColumns splitSqlOf(Node* expression);
std::string sqlOf(Node* expression, const std::function<std::string(AttrNumber)>& columnSql);

std::string typeSql(Oid type);
std::string castTo(const std::string& sql, Oid type);

}  // namespace coa::pg
