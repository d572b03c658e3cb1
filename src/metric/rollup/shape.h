#pragma once

#include <string>
#include <vector>

#include "metric/rollup/spelling.h"

namespace coa::metric::rollup {

// What a rollup's table holds, in a Speller's words. Its columns are the keys and then the totals.
struct Shape {
  struct Key {
    std::string value;
    std::string grain;  // Set where the value is the start of a period.
  };
  struct Total {
    std::string call;
    Spellings conditions;  // All that its rows meet, those of the whole table included.

    bool operator==(const Total&) const = default;
  };

  std::vector<std::string> inputs;
  Spellings joins;
  Spellings repeatingJoins;  // Those among them that can match several rows.
  Spellings conditions;
  std::vector<Key> keys;
  std::vector<Total> totals;
};

std::string toJson(const Shape& shape);
Shape shapeFrom(const std::string& json);

// Whether a block groups the rows of a table, and not groups that were made before.
bool isReadOfTable(const relational::Select& block);

// An aggregate, apart from the conditions of its FILTER.
struct FilteredCall {
  relational::ExprPtr call;
  relational::Exprs conditions;
};
FilteredCall splitFilter(const relational::ExprPtr& aggregation);

// Whether a condition is an OR, one of whose alternatives these conditions make true.
bool isImpliedChoice(const relational::ExprPtr& condition, const Spellings& conditions, const Speller& speller);

relational::ExprPtr rowCount();

}  // namespace coa::metric::rollup
