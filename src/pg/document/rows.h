#pragma once

#include <cstdint>
#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "pg/bridge/datum.h"

namespace coa::pg {

// A row of a query's result. It lasts as long as the call that it is passed to.
struct QueriedRow {
  const Datum* values;
  const bool* nulls;

  // Also for bytea. These three read null as empty or 0.
  std::string_view text(int column) const { return nulls[column] ? "" : textOf(values[column]); }
  int integer(int column) const { return nulls[column] ? 0 : DatumGetInt32(values[column]); }
  std::int64_t bigint(int column) const { return nulls[column] ? 0 : DatumGetInt64(values[column]); }
};

// Reads as the current role and in the statement's snapshot, without holding the result. The parameters are all text.
void forEachQueriedRow(const std::string& sql, const std::vector<std::string>& parameters,
                       const std::function<void(const QueriedRow&)>& consume);

// As the server writes an array of them.
template <class Numbers>
std::string arrayLiteral(const Numbers& numbers) {
  std::string literal;
  for (const auto& number : numbers) {
    literal += (literal.empty() ? "" : ",") + nlohmann::json(number).dump();
  }
  return '{' + literal + '}';
}

}  // namespace coa::pg
