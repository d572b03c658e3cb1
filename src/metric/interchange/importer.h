#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/sql_runner.h"
#include "base/version.h"
#include "metric/interchange/report.h"
#include "schema/table.h"

namespace coa::metric::interchange {

// What became of a key, a join or some words. Neither is set for one that is in place.
struct Verdict {
  std::optional<std::string> leftOutBecause;
  std::optional<base::Error> error;
};

struct Added {
  std::vector<Verdict> verdicts;
  bool publishedMore = false;  // Changes that a steward had approved, but not yet published, went with them.
};

// The namespace that a document goes into, locked for the transaction. An error undoes all that was done to it.
class Destination {
 public:
  virtual ~Destination() = default;

  // The current one, which addFacts and publish move on.
  virtual std::shared_ptr<const base::Version> version() = 0;
  virtual schema::Catalog& catalog() = 0;
  virtual base::SqlRunner& runner() = 0;
  // Runs work that only reads, and throws what the server has against its SQL as a base::Error.
  virtual void isolate(const std::function<void()>& work) = 0;

  // Both take JSON, as coa_internal.import_facts and coa_internal.publish do.
  virtual Added addFacts(const std::string& facts) = 0;
  virtual void publish(const std::string& upserts, const std::string& removals) = 0;
};

// coa.import_metrics, with its options as JSON.
std::vector<Outcome> importMetrics(std::string_view document, std::string_view options, Destination& destination);

}  // namespace coa::metric::interchange
