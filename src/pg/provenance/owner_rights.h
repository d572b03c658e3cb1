#pragma once

#include <functional>

#include "pg/bridge/server.h"

namespace coa::pg {

// The constraint of the error for a session whose temporary objects could steer the work.
inline constexpr const char* kNoTemporaries = "no_temporary_objects";

// Runs `work` as another role, in the read-only sandbox, where nothing that the session has set or made can steer it.
void withRightsOf(Oid role, const std::function<void()>& work);

}  // namespace coa::pg
