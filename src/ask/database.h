#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/sql_runner.h"
#include "llm/model.h"
#include "schema/table.h"

// What answering a question needs from the server.
namespace coa::ask {

// The query is at fault, so another one may succeed. A denial by PostgreSQL is never of this type.
class BadQuery : public base::Error {
 public:
  explicit BadQuery(base::Error error) : base::Error(std::move(error)) {}
};

// It failed while it ran, so the message may quote a row.
class FailedRun : public BadQuery {
 public:
  using BadQuery::BadQuery;
};

using TableColumns = schema::ExposedColumns;

struct ColumnName {
  schema::TableName table;
  std::string column;

  auto operator<=>(const ColumnName&) const = default;
};

enum class QueryLanguage : std::uint8_t { Sql, Sparql };

struct WrittenQuery {
  QueryLanguage language = QueryLanguage::Sql;
  std::string text;
};

// Bytes of a query's text.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;
};

// A string or a number in a query.
struct QueryConstant {
  std::string text;
  bool isNumber = false;
  std::optional<Span> span;         // With its quotes. Unset when it is written in an unusual way.
  std::vector<ColumnName> columns;  // What it is compared with.
  bool mustEqual = false;           // It counts only where a stored value is exactly this.
  bool isExcluded = false;          // By <> or NOT IN.
};

struct TableMention {
  Span span;
  schema::TableName table;
  bool hasAlias = false;
  bool renamesColumns = false;
};

// Such as now() or current_date.
struct ClockReading {
  Span span;
  std::string type;
};

// What a SELECT that has passed the guard is made of.
struct SqlParts {
  std::vector<TableMention> tables;
  TableColumns reads;
  std::vector<QueryConstant> constants;
  std::vector<std::pair<ColumnName, ColumnName>> joins;
  std::vector<ClockReading> clocks;
};

struct Statement {
  std::string sql;
  // Set for text that coa did not write itself: it passes the guard, and may read only this.
  std::optional<TableColumns> confinedTo;
  bool isDispensable = false;  // Any failure but a cancellation or a denial is then a BadQuery.
};

struct Rows {
  std::vector<base::ResultRow> rows;
  bool more = false;
};

// All of it acts as the caller and writes nothing. What is wrong with a query is thrown as BadQuery.
class Database {
 public:
  virtual ~Database() = default;

  virtual schema::Catalog& catalog() = 0;
  virtual SqlParts takeApart(const std::string& sql, const TableColumns& exposed) = 0;
  virtual std::string compileSparql(const std::string& sparql) = 0;
  // Runs nothing.
  virtual std::vector<base::ResultColumn> describe(const Statement& statement) = 0;
  // Nothing, when it outlasts the time given.
  virtual std::optional<Rows> run(const Statement& statement, std::size_t mostRows,
                                  std::optional<int> milliseconds) = 0;

  // Null when the namespace has none.
  virtual llm::Model* model(llm::Purpose purpose) = 0;
  virtual llm::Prompt prompt(const std::string& name) = 0;
  // By column: the sampled values that the namespace's owner lets a model see.
  virtual std::map<std::string, std::vector<std::string>> sharedValues(const schema::TableName& table) = 0;
};

}  // namespace coa::ask
