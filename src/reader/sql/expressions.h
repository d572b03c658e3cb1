#pragma once

#include <string>
#include <string_view>

#include "reader/meaning/frame.h"
#include "relational/expr.h"

// The SQL of single tests and figures, given that of their parts.
namespace coa::reader {

// A question that was understood, and that no SQL of the reader's can answer exactly.
struct Inexpressible {
  std::string why;
};

relational::ExprPtr formulaOf(char operation, const relational::ExprPtr& left, const relational::ExprPtr& right);
relational::ExprPtr inGrain(const relational::ExprPtr& stored, Grain grain, std::string_view now);
// In units of so many seconds.
relational::ExprPtr timeBetween(const relational::ExprPtr& from, const relational::ExprPtr& to, int seconds);
relational::ExprPtr asNumber(const relational::ExprPtr& text);
// A test against constants.
relational::ExprPtr constantTest(const Condition& test, const relational::ExprPtr& subject);
relational::ExprPtr comparisonTest(const Condition& test, const relational::ExprPtr& subject,
                                   const relational::ExprPtr& other);
relational::ExprPtr aggregateOf(Aggregate aggregate, const relational::ExprPtr& value, bool distinct = false);

// Of an elapsed time, in the plural.
std::string_view unitName(int seconds);
std::string_view grainName(Grain grain);
std::string_view aggregateName(Aggregate aggregate);

}  // namespace coa::reader
