#include "scan/predicate.h"

#include "base/error.h"
#include "schema/quoting.h"

namespace coa::scan {

ontology::Condition checkPredicate(const schema::TableName& table, std::string_view predicate,
                                   mapping::SqlSource& source) {
  const std::string text(predicate);
  const std::string from = " FROM " + schema::quoteTable(table);
  mapping::SqlQuery query;
  try {
    // Text that is whole both in parentheses and after WHERE is one boolean expression and no more.
    source.describeQuery("SELECT 1" + from + " WHERE " + text + "\n");
    query = source.describeQuery("SELECT (" + text + "\n) AS passes" + from);
  } catch (const base::Error& error) {
    throw base::Error(error.sqlState(), error.message()).withDetail("The predicate is: " + text).withHint(error.hint());
  }
  if (query.opaque || query.tables.size() != 1 || query.columns.size() != 1) {
    throw base::Error(sqlstate::kFeatureNotSupported, "a predicate can only test the columns of its own row")
        .withDetail("The predicate is: " + text)
        .withHint("For a subquery, make a view that has its result as a column, and model that view.");
  }
  const mapping::SqlFragment& passes = query.columns[0].value;
  ontology::Condition condition{text, passes.pieces.empty() ? std::vector<std::string>(2) : passes.pieces, {}};
  for (const mapping::ColumnReference& column : passes.columns) {
    condition.columns.push_back(column.name);
  }
  if (passes.type != schema::TypeKind::Boolean) {
    throw base::Error(sqlstate::kDatatypeMismatch, "a predicate must be of type boolean")
        .withDetail("The predicate is: " + text);
  }
  return condition;
}

}  // namespace coa::scan
