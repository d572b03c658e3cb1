#pragma once

#include <functional>

namespace coa::pg {

// Cancels `work` with SQLSTATE 57014 once the time is up. Setting statement_timeout would do nothing for a statement
// that has already begun.
void runWithDeadline(int milliseconds, const std::function<void()>& work);

}  // namespace coa::pg
