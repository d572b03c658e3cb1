#pragma once

#include "reader/meaning/context.h"

// Conditions that cannot hold together as they stand.
namespace coa::reader {

// Rewrites tests that no one row can pass together. "in 2014 and 2015" is either year for a concert, and both for a
// stadium.
bool settleConflicts(const Context& context, const Frame& frame, Conditions& conditions, bool saysBoth);

// False when the frame asks something of rows that it says are not there.
bool settleAbsences(const Context& context, Frame& frame);

// Whether it gives one column of one row two values of text.
bool listsValues(const Frame& frame);

}  // namespace coa::reader
