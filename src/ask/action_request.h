#pragma once

#include "ask/inquiry.h"

namespace coa::ask {

// Turns a request such as "put lot L-2231 on hold" into a candidate for coa.propose_action. It never acts. Any other
// question is left as it is, with no step in the trace.
void answerByAction(Inquiry& inquiry, Answer& answer);

}  // namespace coa::ask
