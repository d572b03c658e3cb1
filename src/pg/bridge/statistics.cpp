#include "pg/bridge/statistics.h"

#include <chrono>
#include <cstring>
#include <unordered_map>

#include "pg/bridge/errors.h"

extern "C" {
#include <miscadmin.h>
#include <nodes/execnodes.h>
#include <utils/lsyscache.h>
}

namespace coa::pg {
namespace {

bool isPublicFunction(Oid function) {
  static auto* known = new std::unordered_map<Oid, bool>;
  if (const auto found = known->find(function); found != known->end()) {
    return found->second;
  }
  const char* schema = guarded([function] { return get_namespace_name(get_func_namespace(function)); });
  return (*known)[function] = schema != nullptr && std::strcmp(schema, "coa") == 0;
}

bool hasMoreRows(FunctionCallInfo fcinfo) {
  return fcinfo->resultinfo != nullptr && IsA(fcinfo->resultinfo, ReturnSetInfo) &&
         reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo)->isDone == ExprMultipleResult;
}

Datum callCounted(Datum (*body)(FunctionCallInfo), FunctionCallInfo fcinfo) {
  CallCounts& counts = countsOfCurrentRole().functions[fcinfo->flinfo->fn_oid];
  const auto start = std::chrono::steady_clock::now();
  const auto addTime = [&] {
    counts.milliseconds += std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  };
  try {
    const Datum result = body(fcinfo);
    addTime();
    counts.calls += hasMoreRows(fcinfo) ? 0 : 1;
    return result;
  } catch (...) {
    addTime();
    ++counts.calls;
    ++counts.failures;
    throw;
  }
}

}  // namespace

RoleCounts& countsOfCurrentRole() {
  static auto* byRole = new std::map<Oid, RoleCounts>;
  return (*byRole)[GetUserId()];
}

void countLookUp(std::string_view cache, bool hit) {
  CacheCounts& counts = countsOfCurrentRole().caches[cache];
  ++counts.lookUps;
  counts.hits += hit ? 1 : 0;
}

Datum callFromServer(Datum (*body)(FunctionCallInfo), FunctionCallInfo fcinfo) {
  return atBoundary([body, fcinfo] {
    const bool counted = fcinfo->flinfo != nullptr && isPublicFunction(fcinfo->flinfo->fn_oid);
    return counted ? callCounted(body, fcinfo) : body(fcinfo);
  });
}

}  // namespace coa::pg
