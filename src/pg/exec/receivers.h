#pragma once

#include <functional>
#include <vector>

#include "pg/bridge/server.h"
#include "rewrite/compiler.h"

extern "C" {
#include <nodes/execnodes.h>
#include <tcop/dest.h>
}

// Where a statement's rows go: straight into the result of the calling function, which spills past work_mem.
namespace coa::pg {

// Sets up the result of a set-returning function.
ReturnSetInfo& beginResult(FunctionCallInfo fcinfo);

// Each row as it is.
DestReceiver* rowReceiver(ReturnSetInfo& result);
// Each row as one jsonb object. The variables must outlive the receiver.
DestReceiver* jsonReceiver(ReturnSetInfo& result, const std::vector<rewrite::ResultVariable>& variables);

// Each row to a function, which must outlive the receiver. What it pallocs is freed after the row.
using RowCallback = std::function<void(const Datum* values, const bool* nulls)>;
DestReceiver* callbackReceiver(const RowCallback& callback);

}  // namespace coa::pg
