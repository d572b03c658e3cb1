#pragma once

#include <functional>

namespace coa::pg {

// Cancels `work` with SQLSTATE 57014 once the time is up. Setting statement_timeout would do nothing for a statement
// that has already begun. `timedOut` tells that error from any other cancellation.
void runWithDeadline(int milliseconds, const std::function<void()>& work, bool* timedOut = nullptr);

}  // namespace coa::pg
