#pragma once

#include "act/fields.h"

namespace coa::act {

void readActionType(const Element& action, Fields& fields);

}  // namespace coa::act
