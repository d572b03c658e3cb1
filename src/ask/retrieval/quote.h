#pragma once

#include <string>
#include <string_view>

#include "ask/answer.h"

namespace coa::ask {

// The run of sentences with the most of the query's words, without the passage's headings. It ends before a line that
// looks like one. Only a table's rows keep their lines.
std::string quoteFrom(const Citation& passage, std::string_view query);

}  // namespace coa::ask
