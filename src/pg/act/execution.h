#pragma once

namespace coa::pg {

// Before coa acts as its owner. The caller's own deferred triggers fire under this path when an action executes.
void rememberSearchPath();

}  // namespace coa::pg
