#include "pg/exec/listed_endpoints.h"

#include "pg/bridge/errors.h"
#include "pg/catalog/owner_query.h"

extern "C" {
#include <storage/pmsignal.h>
}

namespace coa::pg {
namespace {

class ListedEndpoints final : public rewrite::Endpoints {
 public:
  std::optional<std::chrono::milliseconds> timeoutOf(const std::string& url) const override {
    const std::vector<TextRow> rows =
        queryAsOwner("SELECT timeout_ms FROM coa_internal.endpoints WHERE url = $1", {url});
    if (rows.empty()) {
      return std::nullopt;
    }
    return std::chrono::milliseconds(std::stoi(rows[0][0].value_or("0")));
  }

  // A backend that outlives its postmaster keeps the server from starting again.
  void whileWaiting() const override {
    guarded([] {
      if (!PostmasterIsAlive()) {
        ereport(FATAL, errcode(ERRCODE_ADMIN_SHUTDOWN),
                errmsg("terminating connection due to unexpected postmaster exit"));
      }
    });
  }
};

}  // namespace

const rewrite::Endpoints& listedEndpoints() {
  static const ListedEndpoints kEndpoints;
  return kEndpoints;
}

}  // namespace coa::pg
