#pragma once

namespace coa::base {

// Throws when the statement was cancelled or the stack is nearly used up. Cheap enough for every turn of a long loop
// and every level of a recursion.
void checkpoint();

// The host supplies the check; without one, checkpoint() does nothing.
void setCheckpointHandler(void (*handler)());

}  // namespace coa::base
