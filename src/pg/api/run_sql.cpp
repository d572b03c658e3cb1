// coa.run_sql.

#include <utility>

#include "base/limits.h"
#include "mapping/published_tables.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/catalog/owner_query.h"
#include "pg/catalog/version.h"
#include "pg/exec/caps.h"
#include "pg/exec/deadline.h"
#include "pg/exec/result_rows.h"
#include "pg/guard/guard.h"

namespace coa::pg {
namespace {

struct RunCaps {
  std::size_t rows = limits::kRunSqlRows;
  std::size_t bytes = limits::kRunSqlBytes;
  std::size_t milliseconds = limits::kRunSqlMilliseconds;
};

RunCaps readRunCaps(std::optional<std::string_view> options) {
  RunCaps caps;
  if (options) {
    const TextRow row = queryAsOwner("SELECT * FROM coa_internal.run_sql_options($1::jsonb)", {options}).at(0);
    const auto given = [&](std::size_t index, std::size_t fallback) {
      return row[index] ? std::stoul(*row[index]) : fallback;
    };
    caps = {given(0, caps.rows), given(1, caps.bytes), given(2, caps.milliseconds)};
  }
  return caps;
}

// Reading every triples map is too slow for each call.
struct ExposedTables {
  explicit ExposedTables(const base::Version& version) : columns(mapping::publishedTables(version)) {}

  mapping::PublishedTables columns;
};

void checkCap(std::size_t used, std::size_t cap, const std::string& unit) {
  if (used > cap) {
    throw base::Error(sqlstate::kProgramLimitExceeded, "result has more than " + std::to_string(cap) + " " + unit)
        .withHint("Add a LIMIT, or raise the option \"max_" + unit + "\".");
  }
}

}  // namespace

COA_FUNCTION(coa_run_sql) {
  const std::string_view sql = requiredText(fcinfo, 0, "query");
  const VersionPointer version = openVersion(optionalText(fcinfo, 2), AccessLevel::Reader);
  const RunCaps caps = readRunCaps(optionalJson(fcinfo, 1));
  const SqlPolicy policy{.exposed = &keptWith<ExposedTables>(version).columns, .allowsVolatile = true};
  ResultRows result(fcinfo);

  const Caps& roleCaps = limitsOf(*version).caps;
  std::size_t rows = 0;
  std::size_t bytes = 0;
  const auto store = [&](std::string_view json) {
    checkCap(++rows, caps.rows, "rows");
    if (roleCaps.rows && std::cmp_greater(rows, *roleCaps.rows)) {
      guarded([&] { raiseRowCap(*roleCaps.rows); });
    }
    checkCap(bytes += json.size(), caps.bytes, "bytes");
    result.add([&] { return std::array{jsonbDatum(std::string(json))}; });
    return true;
  };
  runWithDeadline(static_cast<int>(caps.milliseconds), [&] {
    withinCaps(roleCaps, [&] { inSandbox([&] { streamJsonRows(checkSql(sql, policy), store); }); });
  });
  return 0;
}

}  // namespace coa::pg
