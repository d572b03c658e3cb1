#pragma once

#include <string>
#include <string_view>
#include <vector>

// From SQL identifiers to the names of classes and properties.
namespace coa::text {

using NameWords = std::vector<std::string>;

// Splits at punctuation, at changes of case and between cased and caseless scripts. Words come out in lower case, apart
// from acronyms. A name wholly in capitals has no acronyms. Never empty: a name with no letter or digit is "unnamed".
NameWords splitName(std::string_view identifier);

// The singular of an English noun as splitName gives it. Any other word comes back as it is.
std::string singular(const std::string& word);
NameWords withSingularEnd(NameWords words);

std::string upperCamel(const NameWords& words);
std::string lowerCamel(const NameWords& words);
std::string joinWords(const NameWords& words, std::string_view separator);

// In double quotes always, as SQL delimits an identifier.
std::string delimited(std::string_view identifier);

}  // namespace coa::text
