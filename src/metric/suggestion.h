#pragma once

#include <string>
#include <vector>

namespace coa::metric {

// "Did you mean a or b?", or the fallback when nothing is known.
std::string suggestion(const std::string& unknown, const std::vector<std::string>& known, const std::string& fallback);

// As SQL folds a name that has no quotes.
std::string lowerCase(std::string name);

}  // namespace coa::metric
