// What the triple patterns of one query share: each reads a derived graph through a call of its own.

#include <map>
#include <utility>

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/identity.h"

extern "C" {
#include <nodes/execnodes.h>
#include <utils/datum.h>

Datum coa_call_internal(PG_FUNCTION_ARGS);  // NOLINT(readability-identifier-naming): its name in SQL
}

namespace coa::pg {
namespace {

// By the memory of a running query, in which the values lie; then by the caller and a name.
std::map<MemoryContext, std::map<std::pair<Oid, std::string>, Datum>> memos;
MemoryContext servedQuery = nullptr;

class ServedQueryScope {
 public:
  explicit ServedQueryScope(MemoryContext query) : outer_(servedQuery) {
    if (!memos.contains(query)) {
      guarded([query] {
        auto* callback = static_cast<MemoryContextCallback*>(MemoryContextAlloc(query, sizeof(MemoryContextCallback)));
        callback->func = [](void* ended) { memos.erase(static_cast<MemoryContext>(ended)); };
        callback->arg = query;
        MemoryContextRegisterResetCallback(query, callback);
      });
      memos.try_emplace(query);
    }
    servedQuery = query;
  }
  ServedQueryScope(const ServedQueryScope&) = delete;
  ServedQueryScope& operator=(const ServedQueryScope&) = delete;
  ~ServedQueryScope() { servedQuery = outer_; }

 private:
  MemoryContext outer_;
};

std::pair<Oid, std::string> memoKey(FunctionCallInfo fcinfo) {
  return {caller(), std::string(requiredText(fcinfo, 0, "name"))};
}

}  // namespace

COA_FUNCTION(coa_derived_triples) {
  const auto* call = reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo);
  if (call == nullptr) {
    throw base::notSupported("calling derived_triples where a set cannot be returned");
  }
  const ServedQueryScope scope(call->econtext->ecxt_per_query_memory);
  return guarded([fcinfo] { return coa_call_internal(fcinfo); });
}

COA_FUNCTION(coa_recalled) {
  if (servedQuery == nullptr) {
    return nullResult(fcinfo);
  }
  const auto& memo = memos.at(servedQuery);
  const auto found = memo.find(memoKey(fcinfo));
  return found != memo.end() ? found->second : nullResult(fcinfo);
}

COA_FUNCTION(coa_remembered) {
  if (servedQuery != nullptr) {
    memos.at(servedQuery)[memoKey(fcinfo)] = guarded([fcinfo] {
      MemoryContext outer = MemoryContextSwitchTo(servedQuery);
      const Datum copy = datumCopy(PG_GETARG_DATUM(1), false, -1);
      MemoryContextSwitchTo(outer);
      return copy;
    });
  }
  return PG_GETARG_DATUM(1);
}

}  // namespace coa::pg
