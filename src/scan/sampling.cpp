#include "scan/sampling.h"

#include <algorithm>

#include "scan/limits.h"
#include "schema/quoting.h"
#include "text/names.h"

namespace coa::scan {
namespace {

constexpr std::size_t kMostRowsInBlock = 291;

double shareOfBlocks(const Table& table, std::size_t blocks) {
  return table.blocks.value_or(0) > blocks ? static_cast<double>(blocks) / static_cast<double>(*table.blocks) : 1;
}

std::string someBlocksOf(const Table& table, std::size_t blocks) {
  const double share = shareOfBlocks(table, blocks);
  return schema::quoteTable(table.name) +
         (share < 1 ? " TABLESAMPLE SYSTEM (" + std::to_string(share * 1e8) + "e-6) REPEATABLE (0)" : "");
}

std::string probedPartOf(const Table& table) {
  return someBlocksOf(table, limits::kProbeBlocks) + " LIMIT " +
         std::to_string(limits::kProbeBlocks * kMostRowsInBlock);
}

std::string listOf(const Table& table, const ColumnIndexes& columns) {
  std::vector<std::string> names = namesOf(table, columns);
  std::ranges::transform(names, names.begin(), schema::quoteIdentifier);
  return text::joinWords(names, ", ");
}

std::string matchOf(const Table& child, const ColumnIndexes& columns, const Table& parent,
                    const ColumnIndexes& parentColumns) {
  std::vector<std::string> matches;
  matches.reserve(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    matches.push_back("parent." + listOf(parent, {parentColumns[i]}) + " = child." + listOf(child, {columns[i]}));
  }
  return text::joinWords(matches, " AND ");
}

int timeLimitOf(const Table& table) {
  return table.isView && !table.blocks ? limits::kViewMilliseconds : limits::kTableMilliseconds;
}

// Of a value that may be large, only the start is read, or only whether it is null.
std::string sampledValueOf(const Column& column) {
  const std::string name = schema::quoteIdentifier(column.name);
  if (column.family == Family::Opaque) {
    return "nullif(num_nulls(" + name + "), 1)";
  }
  return column.family == Family::Text
             ? "substr(" + name + "::text, 1, " + std::to_string(limits::kValueCharacters) + ")"
             : name;
}

Rows readBlocks(Table& table, const std::string& select, std::size_t blocks, std::size_t rows, RowSource& source) {
  const std::size_t most = table.blocks ? 2 * blocks * kMostRowsInBlock : rows + 1;
  Rows read =
      source.read(select + someBlocksOf(table, blocks) + " LIMIT " + std::to_string(most), rows, timeLimitOf(table));
  const double share = shareOfBlocks(table, blocks);
  table.whole = share == 1 && read.total <= rows;
  table.estimatedRows = static_cast<double>(read.total) / share;
  return read;
}

std::string sizeQueryOf(const Table& table) {
  const std::string root = schema::quoteString(schema::quoteTable(table.name)) + "::regclass";
  const std::string inBlocks = " / current_setting('block_size')::bigint";
  if (!table.hasChildren) {
    return "SELECT pg_relation_size(" + root + ")" + inBlocks;
  }
  return "WITH RECURSIVE tree(id) AS (SELECT " + root +
         "::oid UNION SELECT inhrelid FROM pg_inherits JOIN tree ON inhparent = id) "
         "SELECT sum(pg_relation_size(id))::bigint" +
         inBlocks + " FROM tree";
}

Rows readSample(Table& table, const std::string& select, std::size_t rows, RowSource& source) {
  if (table.isStored) {
    Rows size = source.read(sizeQueryOf(table), 1, limits::kTableMilliseconds);
    if (size.failed()) {
      return size;
    }
    table.blocks = std::stoul(size.columns[0][0].value_or("0"));
  }
  const std::size_t blocks = std::max(limits::kSampleBlocks, rows / 16);
  Rows read = readBlocks(table, select, blocks, rows, source);
  if (!read.failed() && 2 * read.total < rows && shareOfBlocks(table, blocks) < 1) {
    return readBlocks(table, select, std::max(limits::kSparseSampleBlocks, blocks), rows, source);
  }
  return read;
}

std::string failureInWords(const std::string& sqlState) {
  if (sqlState == "57014" || sqlState == "55P03") {
    return sqlState == "57014" ? "reading it took too long" : "it was locked";
  }
  return sqlState == "42501" ? "permission denied, or a policy hides some of its rows"
                             : "reading it failed with SQLSTATE " + sqlState;
}

}  // namespace

Sample Sampler::take(Table& table) {
  Sample sample(table.columns.size());
  std::vector<std::string> values;
  for (const Column& column : table.columns) {
    if (column.readable) {
      values.push_back(sampledValueOf(column));
    }
  }
  if (table.error.empty() && lostServers_.contains(table.server)) {
    table.error = "its server did not answer";
  }
  if (values.empty() || rows_ == 0 || !table.error.empty()) {
    return sample;
  }
  Rows read = readSample(table, "SELECT " + text::joinWords(values, ", ") + " FROM ",
                         std::min(rows_, limits::kSampleCells / values.size()), source_);
  if (read.failed()) {
    table.whole = false;
    table.error = failureInWords(read.sqlState);
    if (!table.server.empty() && (read.sqlState.starts_with("08") || read.sqlState == "HV00N")) {
      lostServers_.insert(table.server);
    }
    return sample;
  }
  table.sampled = true;
  table.rows = read.size();
  for (std::size_t i = 0, next = 0; table.rows > 0 && i < table.columns.size(); ++i) {
    if (table.columns[i].readable) {
      sample[i] = std::move(read.columns[next++]);
    }
  }
  return sample;
}

bool isSearchable(const Table& table, const ColumnIndexes& columns) {
  const bool indexed =
      std::ranges::any_of(columns, [&](std::size_t column) { return table.columns[column].leadsIndex; });
  return table.whole || indexed || (table.blocks ? *table.blocks <= limits::kUnindexedParentBlocks : table.isView);
}

std::optional<Overlap> probeJoin(const Table& child, const ColumnIndexes& columns, const Table& parent,
                                 const ColumnIndexes& parentColumns, RowSource& source) {
  const std::string list = listOf(child, columns);
  // In the order of a hash, the values come from the whole range.
  const std::string sql = "WITH child AS MATERIALIZED (SELECT " + list + " FROM (SELECT " + list + " FROM " +
                          probedPartOf(child) + ") AS part WHERE num_nulls(" + list + ") = 0 GROUP BY " + list +
                          " ORDER BY hashtext(ROW(" + list + ")::text) LIMIT " + std::to_string(limits::kProbedValues) +
                          ") SELECT (SELECT count(*) FROM child), count(*) FROM child WHERE EXISTS (SELECT FROM " +
                          schema::quoteTable(parent.name) + " AS parent WHERE " +
                          matchOf(child, columns, parent, parentColumns) + ")";
  const Rows counts = source.read(sql, 1, std::max(timeLimitOf(child), timeLimitOf(parent)));
  if (counts.failed()) {
    return std::nullopt;
  }
  return Overlap{std::stoul(*counts.columns[0][0]), std::stoul(*counts.columns[1][0])};
}

std::optional<std::size_t> probeOrder(const Table& child, const Column& later, const Join& join, const Table& parent,
                                      const Column& earlier, RowSource& source) {
  const std::string own = schema::quoteIdentifier(later.name);
  const std::string pair = "child." + own + ", parent." + schema::quoteIdentifier(earlier.name);
  const std::string sql =
      "WITH child AS MATERIALIZED (SELECT * FROM (SELECT " + listOf(child, join.columns) + ", " + own + " FROM " +
      probedPartOf(child) + ") AS part ORDER BY hashtext(part::text) LIMIT " + std::to_string(limits::kProbedValues) +
      ") SELECT count(*) FILTER (WHERE later < earlier), count(*) FILTER (WHERE later > earlier) FROM (SELECT " + pair +
      " FROM child JOIN " + schema::quoteTable(parent.name) + " AS parent ON " +
      matchOf(child, join.columns, parent, join.parentColumns) + ") AS pairs(later, earlier)";
  const Rows counts = source.read(sql, 1, std::max(timeLimitOf(child), timeLimitOf(parent)));
  return counts.failed() || counts.columns[0][0] != "0" ? std::nullopt
                                                        : std::optional(std::stoul(*counts.columns[1][0]));
}

std::string Overlap::inWords(const Table& parent) const {
  const std::string where = " in " + schema::quoteIdentifier(parent.name.name);
  if (values == 1) {
    return (found == 1 ? "its one value is" : "its one value is not") + where;
  }
  return (found == values ? "all " : std::to_string(found) + " of the ") + std::to_string(values) +
         " values tried are" + where;
}

}  // namespace coa::scan
