#pragma once

#include <optional>
#include <string>
#include <vector>

// The date functions of warehouses, which take a unit of time as a bare word.
namespace coa::metric::interchange {

bool takesUnitOfTime(const std::string& function);
// The singular of a unit that is written in any case, with quotes or without.
std::optional<std::string> unitOfTime(std::string word);
// PostgreSQL's SQL for a call whose unit is in quotes by now. Nothing where warehouses disagree on its meaning.
std::optional<std::string> reckoningOfDates(const std::string& function, const std::vector<std::string>& arguments);

}  // namespace coa::metric::interchange
