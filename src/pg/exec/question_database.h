#pragma once

#include <map>
#include <memory>
#include <string>

#include "ask/database.h"
#include "pg/exec/metric_session.h"
#include "pg/exec/sparql_planner.h"

namespace coa::pg {

// The server as one call of coa.ask sees it. Each statement runs in the guard's sandbox, so that one can fail or run
// out of time and the next still be tried.
class QuestionDatabase final : public ask::Database {
 public:
  explicit QuestionDatabase(VersionPointer version) : version_(std::move(version)) {}

  schema::Catalog& catalog() override { return catalog_; }
  ask::SqlParts takeApart(const std::string& sql, const ask::TableColumns& exposed) override;
  std::string compileSparql(const std::string& sparql) override;
  std::vector<base::ResultColumn> describe(const ask::Statement& statement) override;
  std::optional<ask::Rows> run(const ask::Statement& statement, std::size_t mostRows,
                               std::optional<int> milliseconds) override;

  llm::Model* model(llm::Purpose purpose) override;
  llm::Prompt prompt(const std::string& name) override;
  std::map<std::string, std::vector<std::string>> sharedValues(const schema::TableName& table) override;

 private:
  VersionPointer version_;
  GuardedCatalog catalog_{false};  // The SQL is handed out, so it must not rest on foreign keys.
  std::map<llm::Purpose, std::unique_ptr<llm::Model>> models_;
};

}  // namespace coa::pg
