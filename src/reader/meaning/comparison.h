#pragma once

#include <optional>
#include <vector>

#include "reader/meaning/context.h"

namespace coa::reader {

// "more than 20", before it is known what is.
struct Comparison {
  Op op = Op::Equal;
  bool negated = false;
  bool isTemporal = false;
  std::string_view notion;
  std::vector<Constant> values;
  Aggregate ofSubject = Aggregate::None;  // "above average"
  FramePtr other;                         // "above the average age", "older than Kim"
  FramePtr within;                        // "of their department"
};

// For the two sides changed round.
Op mirrored(Op op);
Constant numberConstant(double value);
Constant periodConstant(std::chrono::sys_days first, std::chrono::sys_days end);
std::string dayText(double day);
// Nothing, for a unit that is no fixed length of time.
std::optional<int> secondsIn(std::string_view unit);
std::chrono::sys_days monthsAfter(std::chrono::sys_days day, int months);

// Nothing, when the subject is not of a sort that can be compared so.
std::optional<Condition> testOf(const Context& context, Term subject, Comparison comparison);

std::uint64_t hashOf(const Comparison& comparison);

}  // namespace coa::reader
