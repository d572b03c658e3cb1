#include "pg/exec/models.h"

#include <algorithm>

#include "llm/client.h"
#include "llm/json.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/identity.h"
#include "pg/catalog/owner_query.h"
#include "pg/exec/listed_endpoints.h"

extern "C" {
#include <access/xact.h>
#include <catalog/pg_type.h>
#include <executor/spi.h>
#include <miscadmin.h>
}

namespace coa::pg {
namespace {

const char* purposeName(llm::Purpose purpose) { return purpose == llm::Purpose::Chat ? "chat" : "embedding"; }

void insertUsage(const std::string& entry) {
  const RoleScope owner(RoleScope::As::Owner);
  const SpiConnection connection;
  Datum argument = jsonbDatum(entry);
  Oid type = JSONBOID;
  guarded([&] { SPI_execute_with_args("SELECT coa_internal.log_usage($1)", 1, &type, &argument, nullptr, false, 0); });
}

class ModelHost final : public llm::Host {
 public:
  ModelHost(std::string model, std::optional<std::string> namespaceName, TokenBudget* budget)
      : model_(std::move(model)), namespace_(std::move(namespaceName)), budget_(budget) {}

  std::optional<std::int64_t> tokensLeft() override {
    const std::optional<std::string> today = queryAsOwner("SELECT coa_internal.tokens_left_today($1)", {model_})[0][0];
    std::optional<std::int64_t> left;
    if (budget_ != nullptr && budget_->limit) {
      left = *budget_->limit - budget_->spent;
    }
    return today ? std::min<std::int64_t>(std::stoll(*today) - unlogged_, left.value_or(INT64_MAX)) : left;
  }

  void record(const llm::Usage& usage) override {
    const std::int64_t tokens = usage.inputTokens + usage.outputTokens;
    if (budget_ != nullptr) {
      budget_->spent += tokens;
    }
    const auto orNull = [](const std::string& value) { return value.empty() ? llm::Json() : llm::Json(value); };
    const std::string entry =
        llm::dump({{"namespace", orNull(namespace_.value_or(""))},
                   {"role_name", guarded([] { return GetUserNameFromId(caller(), false); })},
                   {"model", model_},
                   {"purpose", purposeName(usage.purpose)},
                   {"prompt", orNull(usage.prompt)},
                   {"prompt_version", usage.prompt.empty() ? llm::Json() : llm::Json(usage.promptVersion)},
                   {"input_tokens", usage.inputTokens},
                   {"output_tokens", usage.outputTokens},
                   {"attempts", usage.attempts},
                   {"duration_ms", usage.duration.count()},
                   {"error_code", orNull(usage.sqlState)}});
    guarded([&] {
      ereport(LOG_SERVER_ONLY, errmsg_internal("coa.model: %s", entry.c_str()), errhidestmt(true),
              errhidecontext(true));
    });
    if (XactReadOnly || IsInParallelMode()) {
      unlogged_ += tokens;
    } else {
      insertUsage(entry);
    }
  }

  void whileWaiting() override { listedEndpoints().whileWaiting(); }

 private:
  std::string model_;
  std::optional<std::string> namespace_;
  TokenBudget* budget_;
  std::int64_t unlogged_ = 0;
};

std::unique_ptr<llm::Model> clientOf(const std::vector<TextRow>& settings, std::optional<std::string> namespaceName,
                                     TokenBudget* budget) {
  if (settings.empty()) {
    return nullptr;
  }
  llm::Endpoint endpoint = llm::endpointFrom(*settings[0][0]);
  auto host = std::make_unique<ModelHost>(endpoint.name, std::move(namespaceName), budget);
  return llm::makeClient(std::move(endpoint), std::move(host));
}

}  // namespace

std::unique_ptr<llm::Model> openModel(const std::string& namespaceName, llm::Purpose purpose, TokenBudget* budget) {
  return clientOf(queryAsOwner("SELECT coa_internal.model_settings(m) FROM coa_internal.chosen_model($1, $2) AS m",
                               {namespaceName, purposeName(purpose)}),
                  namespaceName, budget);
}

std::unique_ptr<llm::Model> openModelNamed(const std::string& name) {
  return clientOf(queryAsOwner("SELECT coa_internal.model_settings(coa_internal.find_model($1))", {name}), std::nullopt,
                  nullptr);
}

llm::Prompt promptOf(const std::string& namespaceName, const std::string& name) {
  const std::vector<TextRow> rows =
      queryAsOwner("SELECT version, prompt FROM coa_internal.current_prompt($1, $2)", {namespaceName, name});
  if (rows.empty()) {
    throw base::Error(sqlstate::kInternalError, "there is no prompt \"" + name + '"');
  }
  return {name, std::stoll(*rows[0][0]), *rows[0][1]};
}

}  // namespace coa::pg
