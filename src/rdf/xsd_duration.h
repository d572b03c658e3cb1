#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace coa::rdf {

// xsd:duration, or one of the two types derived from it.
bool isDurationType(std::string_view datatype);

// Text for the same interval under any IntervalStyle. None when the form is invalid or an interval cannot hold it.
std::optional<std::string> intervalInput(std::string_view lexical);

}  // namespace coa::rdf
