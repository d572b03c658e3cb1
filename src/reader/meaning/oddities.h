#pragma once

#include "reader/meaning/finish.h"

// What speaks against a reading as a whole. `query` is what has been made of the frame so far.
namespace coa::reader {

// While the tests on aggregates are still among the frame's conditions.
double costOfUnclearCounts(const Context& context, const Frame& frame);
double costOfOddFigures(const Context& context, const Frame& frame, const Query& query);
double costOfOddOutputs(const Context& context, const Frame& frame);

bool sharesAddUp(const Context& context, const Frame& frame, const Query& query);
bool ranksAllOwnersTogether(const Context& context, const Frame& frame, const Query& query);

// Whether the query fits the words, and most likely answers another question than theirs.
bool misreads(const Context& context, const Frame& frame, const Query& query, const Finishing& finishing);

// Of reaching a table the long way round from rows that refer to it themselves.
double costOfBypassedLinks(const Context& context, const Frame& frame, const Finishing& finishing);

}  // namespace coa::reader
