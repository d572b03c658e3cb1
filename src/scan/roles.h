#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "scan/survey.h"

namespace coa::scan {

// What a value of a flag says. None if no flag is written so.
std::optional<bool> truthOf(const std::string& value);

// Whether a code from a comment or an annotation is a value of the column's type.
bool canHold(const Column& column, std::string_view code);

// Sets the role of each column, and whether it is personal, from its name, type and profile.
void classifyColumns(Table& table);

// Whether the name ends or starts like that of a key: "order_no", "orderid", "id_order".
bool namesIdentifier(const Column& column);

// Whether the name is that of an amount or a time.
bool namesMeasure(const Column& column);

// When a row's event happened, rather than when the row was written. Null if no column says.
const Column* timeColumnOf(const Table& table);

}  // namespace coa::scan
