#include "pg/exec/saved_statement.h"

#include <utility>

#include "pg/bridge/errors.h"
#include "pg/bridge/snapshot.h"
#include "pg/bridge/spi.h"
#include "pg/catalog/types.h"
#include "pg/exec/caps.h"

extern "C" {
#include <jit/jit.h>
#include <utils/lsyscache.h>
#include <utils/plancache.h>
}

namespace coa::pg {
namespace {

// The JIT cannot be cancelled, and on a union of hundreds of branches it takes minutes.
constexpr std::size_t kLongestSqlForJit = 2000;

// Rows that are only passed on gain nothing from the JIT, and its library adds 50 MB to the backend.
bool aggregates(const Query* query) {
  bool found = query->hasAggs;
  for (int i = 0; !found && i < list_length(query->rtable); ++i) {
    const auto* entry = static_cast<const RangeTblEntry*>(list_nth(query->rtable, i));
    found = entry->rtekind == RTE_SUBQUERY && aggregates(entry->subquery);
  }
  return found;
}

bool aggregates(SPIPlanPtr plan) {
  const auto* source = static_cast<const CachedPlanSource*>(linitial(SPI_plan_get_plan_sources(plan)));
  return aggregates(static_cast<const Query*>(linitial(source->query_list)));
}

class JitScope {
 public:
  explicit JitScope(bool allowed) : outer_(std::exchange(jit_enabled, jit_enabled && allowed)) {}
  JitScope(const JitScope&) = delete;
  JitScope& operator=(const JitScope&) = delete;
  ~JitScope() { jit_enabled = outer_; }

 private:
  bool outer_;
};

}  // namespace

SavedStatement::SavedStatement(const std::string& sql, const std::vector<schema::Type>& parameterTypes) {
  std::vector<Oid> ids;
  for (const schema::Type& type : parameterTypes) {
    ParameterType& parameter =
        types_.emplace_back(ParameterType{ids.emplace_back(typeId(type)), InvalidOid, InvalidOid});
    guarded([&] { getTypeInputInfo(parameter.id, &parameter.inputFunction, &parameter.inputArgument); });
  }
  const SpiConnection connection;
  plan_ = guarded([&] {
    SPIPlanPtr plan = SPI_prepare_cursor(sql.c_str(), static_cast<int>(ids.size()), ids.data(), CURSOR_OPT_PARALLEL_OK);
    SPI_keepplan(plan);
    allowsJit_ = sql.size() <= kLongestSqlForJit && aggregates(plan);
    return plan;
  });
}

SavedStatement::~SavedStatement() { SPI_freeplan(plan_); }

void SavedStatement::run(const std::vector<std::string>& parameters, DestReceiver* destination) const {
  const JitScope jit(allowsJit_);
  const SpiConnection connection;
  destination = withRowCap(destination);
  guardedQuery([&] {
    SPIExecuteOptions options{};
    options.params = makeParamList(static_cast<int>(types_.size()));
    for (std::size_t i = 0; i < types_.size(); ++i) {
      const Datum value = OidInputFunctionCall(types_[i].inputFunction, const_cast<char*>(parameters[i].c_str()),
                                               types_[i].inputArgument, -1);
      options.params->params[i] = {value, false, PARAM_FLAG_CONST, types_[i].id};
    }
    options.read_only = true;
    options.dest = destination;
    SPI_execute_plan_extended(plan_, &options);
  });
}

}  // namespace coa::pg
