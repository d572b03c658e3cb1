#pragma once

#include <string>
#include <string_view>

#include "scan/survey.h"

// What a name refers to, once the words that only say "key" or "table" are gone.
namespace coa::scan {

// In the singular. Empty for a name such as "id" or "code".
Words stemOf(const Column& column);
Words stemOf(const Table& table);

// As orders and order_master are, beside order_data.
bool isMainTable(const Table& table);

// The words from `first` up to `last` as one, so that names compare alike however they were split.
std::string glued(const Words& words, std::size_t first = 0, std::size_t last = std::string::npos);

// Whether it has the word's first letter, and its other letters in their order.
bool abbreviates(std::string_view letters, std::string_view word);

// How far a column's name says that it identifies the rows of its own table.
enum class Ownership : std::uint8_t {
  None,
  Loose,  // stuid in students
  Bare,   // order_id in order_data
  Full,   // order_id or id in orders
};
Ownership ownershipOf(const Table& table, const Column& column);

}  // namespace coa::scan
