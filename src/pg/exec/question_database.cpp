#include "pg/exec/question_database.h"

#include "ask/limits.h"
#include "pg/bridge/errors.h"
#include "pg/catalog/owner_query.h"
#include "pg/exec/caller_runner.h"
#include "pg/exec/deadline.h"
#include "pg/exec/models.h"
#include "pg/exec/result_types.h"
#include "pg/exec/sql_parts.h"
#include "pg/guard/guard.h"

namespace coa::pg {
namespace {

// Any other error is about the transaction or the server, and another query would not help.
bool liesWithQuery(int code) {
  switch (ERRCODE_TO_CATEGORY(code)) {
    case ERRCODE_SYNTAX_ERROR_OR_ACCESS_RULE_VIOLATION:
    case ERRCODE_CARDINALITY_VIOLATION:
    case ERRCODE_DATA_EXCEPTION:
    case ERRCODE_FEATURE_NOT_SUPPORTED:
    case ERRCODE_INTEGRITY_CONSTRAINT_VIOLATION:
    case ERRCODE_INVALID_SCHEMA_NAME:
    case ERRCODE_PROGRAM_LIMIT_EXCEEDED:
      return true;
    default:
      return code == ERRCODE_CONFIGURATION_LIMIT_EXCEEDED;
  }
}

bool endsStatement(int code) {
  return ERRCODE_TO_CATEGORY(code) == ERRCODE_OPERATOR_INTERVENTION ||
         ERRCODE_TO_CATEGORY(code) == ERRCODE_TRANSACTION_ROLLBACK;
}

// What the guard refuses is the query's fault too: it is no denial by PostgreSQL, since no grant would help.
void trySql(const std::function<void()>& work) {
  try {
    inSandbox(work);
  } catch (const base::Error& refusal) {
    throw ask::BadQuery(refusal);
  } catch (const ServerError& error) {
    const int code = error.data()->sqlerrcode;
    if (code == ERRCODE_INSUFFICIENT_PRIVILEGE) {
      throw error.asOwn();
    }
    if (liesWithQuery(code)) {
      throw ask::BadQuery(error.asOwn());
    }
    throw;
  }
}

// coa's own SQL keeps the caller's search_path, which operators of extensions and row policies may need.
CheckedSql checkedTreeOf(const ask::Statement& statement) {
  if (statement.confinedTo) {
    return checkSql(statement.sql, {.exposed = &*statement.confinedTo});
  }
  return {analysed(statement.sql), statement.sql.c_str()};
}

}  // namespace

ask::SqlParts QuestionDatabase::takeApart(const std::string& sql, const ask::TableColumns& exposed) {
  ask::SqlParts parts;
  trySql([&] { parts = partsOf(checkSql(sql, {.exposed = &exposed})); });
  return parts;
}

std::string QuestionDatabase::compileSparql(const std::string& sparql) {
  try {
    const sparql::Query query = parseIn(*version_, sparql);
    return standaloneSql(version_, {query, sparql});
  } catch (const base::Error& error) {
    if (error.sqlState() == sqlstate::kInsufficientPrivilege) {
      throw;
    }
    throw ask::BadQuery(error);
  }
}

std::vector<base::ResultColumn> QuestionDatabase::describe(const ask::Statement& statement) {
  std::vector<base::ResultColumn> columns;
  trySql([&] {
    columns = statement.confinedTo ? resultColumnsOf(checkedTreeOf(statement)) : CallerRunner().describe(statement.sql);
  });
  return columns;
}

std::optional<ask::Rows> QuestionDatabase::run(const ask::Statement& statement, std::size_t mostRows,
                                               std::optional<int> milliseconds) {
  ask::Rows result;
  std::size_t bytes = 0;
  const auto keep = [&](base::ResultRow row) {
    bytes += row.json.size();
    if (bytes > limits::kAnswerBytes && result.rows.empty()) {
      throw base::Error(sqlstate::kProgramLimitExceeded,
                        "a row of the answer is longer than " + std::to_string(limits::kAnswerBytes) + " bytes");
    }
    result.more = result.rows.size() == mostRows || bytes > limits::kAnswerBytes;
    if (!result.more) {
      result.rows.push_back(std::move(row));
    }
    return !result.more;
  };
  const auto stream = [&] { streamRows(checkedTreeOf(statement), keep); };
  bool timedOut = false;
  try {
    trySql([&] { milliseconds ? runWithDeadline(*milliseconds, stream, &timedOut) : stream(); });
  } catch (const ask::BadQuery& fault) {
    throw ask::FailedRun(base::Error(fault));
  } catch (const ServerError& error) {
    if (timedOut) {
      return std::nullopt;
    }
    if (statement.isDispensable && !endsStatement(error.data()->sqlerrcode)) {
      throw ask::FailedRun(error.asOwn());
    }
    throw;
  }
  return result;
}

llm::Model* QuestionDatabase::model(llm::Purpose purpose) {
  if (!models_.contains(purpose)) {
    models_[purpose] = openModel(version_->info().namespaceName, purpose);
  }
  return models_[purpose].get();
}

llm::Prompt QuestionDatabase::prompt(const std::string& name) { return promptOf(version_->info().namespaceName, name); }

std::map<std::string, std::vector<std::string>> QuestionDatabase::sharedValues(const schema::TableName& table) {
  std::map<std::string, std::vector<std::string>> values;
  for (const TextRow& row : queryAsOwner("SELECT * FROM coa_internal.values_for_model($1, $2, $3)",
                                         {version_->info().namespaceName, table.schema, table.name})) {
    values[*row[0]].push_back(*row[1]);
  }
  return values;
}

}  // namespace coa::pg
