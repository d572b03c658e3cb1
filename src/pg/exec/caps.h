#pragma once

#include <functional>

#include "pg/bridge/server.h"
#include "pg/catalog/role_limits.h"

extern "C" {
#include <tcop/dest.h>
}

namespace coa::pg {

// Holds the statements that `work` runs with a user's rights to the caps. One that would cost more, or that gives more
// rows, is error 54000, with the cap's name as its constraint.
void withinCaps(const Caps& caps, const std::function<void()>& work);
void withinCallersCaps(std::optional<std::string_view> namespaceName, const std::function<void()>& work);

// The same receiver, or one that counts its rows where a cap is in force.
DestReceiver* withRowCap(DestReceiver* destination);

// By longjmp.
void raiseRowCap(std::int64_t most);

bool isCapError(const ErrorData& error);

}  // namespace coa::pg
