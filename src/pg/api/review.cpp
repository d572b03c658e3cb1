// The parts of coa.validate, coa.mermaid and coa.drift that SQL cannot do.

#include <algorithm>
#include <nlohmann/json.hpp>

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/heap.h"
#include "pg/catalog/version.h"
#include "pg/exec/caller_runner.h"
#include "pg/exec/metric_session.h"
#include "pg/exec/result_rows.h"
#include "pg/guard/guard.h"
#include "review/findings.h"
#include "review/mermaid.h"
#include "review/proposed_version.h"
#include "review/reads.h"
#include "text/names.h"

extern "C" {
#include <catalog/namespace.h>
#include <catalog/pg_class.h>
#include <foreign/foreign.h>
#include <utils/lsyscache.h>
}

namespace coa::pg {
namespace {

class DatabaseOnTrial final : public review::Database {
 public:
  std::optional<review::Source> find(const schema::TableName& table) override {
    const char kind = guarded([&] { return get_rel_relkind(idOf(table)); });
    if (kind == RELKIND_FOREIGN_TABLE) {
      return review::Source{
          false, guarded([&] { return GetForeignServer(GetForeignTable(idOf(table))->serverid)->servername; })};
    }
    return kind == '\0' ? std::nullopt
                        : std::optional(review::Source{kind == RELKIND_RELATION || kind == RELKIND_PARTITIONED_TABLE});
  }

  bool hasColumn(const schema::TableName& table, const std::string& column) override {
    return guarded([&] { return get_attnum(idOf(table), column.c_str()) > 0; });
  }

  std::optional<base::Error> attempt(const std::function<void()>& work) override {
    try {
      inSandbox(work);
      return std::nullopt;
    } catch (const base::Error& error) {
      return error;
    } catch (const ServerError& error) {
      const int code = error.data()->sqlerrcode;
      if (code == ERRCODE_QUERY_CANCELED || ERRCODE_TO_CATEGORY(code) == ERRCODE_TRANSACTION_ROLLBACK) {
        throw;
      }
      return error.asOwn();
    }
  }

  schema::Catalog& catalog() override { return catalog_; }
  base::SqlRunner& runner() override { return runner_; }

 private:
  static Oid idOf(const schema::TableName& table) {
    return get_relname_relid(table.name.c_str(), get_namespace_oid(table.schema.c_str(), true));
  }

  GuardedCatalog catalog_{false};
  CallerRunner runner_;
};

// For a call whose arguments begin (namespace, upserts, removals).
std::shared_ptr<const base::Version> versionUnderReview(FunctionCallInfo fcinfo) {
  return std::make_shared<review::ProposedVersion>(openVersion(optionalText(fcinfo, 0), AccessLevel::Reader),
                                                   optionalJson(fcinfo, 1).value_or("[]"),
                                                   optionalJson(fcinfo, 2).value_or("[]"));
}

}  // namespace

COA_FUNCTION(coa_findings) {
  ResultRows rows(fcinfo);
  const std::vector<std::string> names = textArray(fcinfo, 3);
  const auto wanted = [&](std::string_view name) { return std::ranges::find(names, name) != names.end(); };
  const review::Checks checks{wanted("logic"), wanted("mappings"), wanted("foreign tables"), wanted("advice"),
                              textArray(fcinfo, 4)};
  for (DatabaseOnTrial database;
       const review::Finding& finding : review::validate(versionUnderReview(fcinfo), checks, database)) {
    rows.addTexts({finding.isError ? "error" : "warning", finding.kind, finding.subject, finding.message});
  }
  releaseFreedMemory();
  return 0;
}

COA_FUNCTION(coa_class_diagram) {
  return textDatum(
      review::classDiagram(review::outlineOf(*versionUnderReview(fcinfo)), {textArray(fcinfo, 3), PG_GETARG_BOOL(4)}));
}

COA_FUNCTION(coa_mapped_columns) {
  ResultRows rows(fcinfo);
  const auto lines = [](const std::set<std::string>& names) {
    return text::joinWords({names.begin(), names.end()}, "\n");
  };
  for (const auto& [read, readers] : review::readersOf(openVersion(optionalText(fcinfo, 0), AccessLevel::Reader))) {
    rows.addTexts({read.table.schema, read.table.name, read.column, lines(readers.classes), lines(readers.properties)});
  }
  return 0;
}

COA_FUNCTION(coa_probe) {
  const std::string query(requiredText(fcinfo, 0, "query"));
  DatabaseOnTrial database;
  std::vector<base::ResultRow> rows;
  nlohmann::json result;
  if (const std::optional<base::Error> error = database.attempt([&] { rows = database.runner().run(query); })) {
    const review::Fault fault = review::faultOf(*error, PG_GETARG_BOOL(1));
    result = {{"error", error->message()},
              {"code", error->sqlState()},
              {"broken", fault == review::Fault::Broken},
              {"unreachable", fault == review::Fault::Unreachable}};
  }
  return jsonbDatum(!result.is_null() ? result.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)
                    : rows.empty()    ? "{}"
                                      : rows[0].json);
}

}  // namespace coa::pg
