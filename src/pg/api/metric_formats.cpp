// coa.import_metrics and coa.export_metrics. They start as the caller, as whom a document's SQL is checked.

#include "metric/interchange/exporter.h"
#include "metric/interchange/importer.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/options.h"
#include "pg/catalog/live_catalog.h"
#include "pg/catalog/owner_query.h"
#include "pg/catalog/version.h"
#include "pg/exec/caller_runner.h"
#include "pg/exec/metric_session.h"
#include "pg/exec/result_rows.h"
#include "pg/guard/guard.h"

extern "C" {
#include <miscadmin.h>
}

namespace coa::pg {
namespace {

namespace interchange = metric::interchange;

// Not a denial, a cancellation or a lack of resources, which are no fault of the document.
bool isFaultOfSql(int code) {
  const int category = ERRCODE_TO_CATEGORY(code);
  return code != ERRCODE_INSUFFICIENT_PRIVILEGE &&
         (category == ERRCODE_SYNTAX_ERROR_OR_ACCESS_RULE_VIOLATION || category == ERRCODE_DATA_EXCEPTION ||
          category == ERRCODE_FEATURE_NOT_SUPPORTED);
}

class ImportedNamespace final : public interchange::Destination {
 public:
  ImportedNamespace(std::optional<std::string_view> options, std::optional<std::string_view> requested)
      : options_(options),
        name_(
            *queryAsOwner("SELECT coa_internal.begin_metric_import($1::jsonb, $2)", {options, requested}).at(0).at(0)) {
  }

  std::shared_ptr<const base::Version> version() override { return openVersion(name_, AccessLevel::Steward); }
  schema::Catalog& catalog() override { return catalog_; }
  base::SqlRunner& runner() override { return runner_; }

  void isolate(const std::function<void()>& work) override {
    try {
      inSandbox(work);
    } catch (const ServerError& error) {
      // The sandbox has rolled back, so the server is sound.
      if (!isFaultOfSql(error.data()->sqlerrcode)) {
        throw;
      }
      throw error.asOwn();
    }
  }

  interchange::Added addFacts(const std::string& facts) override {
    interchange::Added added;
    for (TextRow& row :
         queryAsOwner("SELECT * FROM coa_internal.import_facts($1, $2::jsonb, $3::jsonb)", {name_, facts, options_})) {
      interchange::Verdict& verdict = added.verdicts.emplace_back();
      if (row[0]) {
        verdict.error = base::Error(*row[0], *row[1]).withDetail(*row[2]).withHint(*row[3]);
      } else {
        verdict.leftOutBecause = std::move(row[1]);
      }
      added.publishedMore = added.publishedMore || row[4] == "t";
    }
    return added;
  }

  void publish(const std::string& upserts, const std::string& removals) override {
    queryAsOwner(
        "SELECT coa_internal.publish(id, 'import metrics', $2::jsonb, $3::jsonb)"
        " FROM coa_internal.open_namespace($1, 'steward')",
        {name_, upserts, removals});
  }

 private:
  std::optional<std::string_view> options_;
  std::string name_;
  GuardedCatalog catalog_{false};
  CallerRunner runner_;
};

}  // namespace

COA_FUNCTION(coa_import_metrics) {
  const std::string_view document = requiredText(fcinfo, 0, "document");
  guarded([] { PreventCommandIfReadOnly("coa.import_metrics()"); });
  ImportedNamespace destination(optionalJson(fcinfo, 1), optionalText(fcinfo, 2));
  const std::vector<interchange::Outcome> outcomes =
      interchange::importMetrics(document, optionalJson(fcinfo, 1).value_or("null"), destination);
  ResultRows rows(fcinfo);
  for (const interchange::Outcome& outcome : outcomes) {
    rows.add([&] {
      return std::array{textDatum(outcome.kind),   textDatum(outcome.name),       textDatum(outcome.status),
                        textDatum(outcome.detail), textDatum(outcome.place.path), Int32GetDatum(outcome.place.line)};
    });
  }
  return 0;
}

COA_FUNCTION(coa_export_metrics) {
  checkOptions(fcinfo, 0, {"format", "kept", "version"});
  const auto version = openVersion(optionalText(fcinfo, 1), AccessLevel::Reader);
  LiveCatalog catalog(false);
  return textDatum(interchange::exportMetrics(*version, catalog, optionalJson(fcinfo, 0).value_or("null")));
}

}  // namespace coa::pg
