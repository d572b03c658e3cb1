#pragma once

#include "ask/query/checked_query.h"

namespace coa::ask {

// Throws BadQuery unless the query tests each column of the option dimensions for its values.
void checkDimensions(const CheckedQuery& query, const Inquiry& inquiry);

}  // namespace coa::ask
