// The sentence that says what the rows of an understood question are.

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ranges>

#include "reader/meaning/frame.h"
#include "reader/reader.h"
#include "text/names.h"

namespace coa::reader {
namespace {

const Language& languageCoded(const std::string& code) {
  const auto found = std::ranges::find(languages(), code, &Language::code);
  return found == languages().end() ? *languages().front() : **found;
}

// Long fractions are cut for the sentence. The rows keep every digit.
std::string sayValue(const Language& language, const ResultColumn& column, const std::optional<std::string>& cell) {
  constexpr std::size_t kDecimals = 4;
  if (!cell) {
    return say(language, "noValue", {column.label});
  }
  std::string value = *cell;
  const std::size_t point = value.find('.');
  if (column.role != ColumnRole::Measure || point == std::string::npos || value.size() <= point + 1 + kDecimals ||
      value.find_first_not_of("-.0123456789") != std::string::npos) {
    return say(language, "value", {column.label, value});
  }
  const std::size_t last = value.find_last_not_of('0');
  if (last <= point + kDecimals) {
    return say(language, "value", {column.label, value.substr(0, last == point ? point : last + 1)});
  }
  std::array<char, 400> digits{};
  double number = 0;
  std::from_chars(value.data(), value.data() + value.size(), number);
  const auto written = std::abs(number) < 1
                           ? std::to_chars(digits.begin(), digits.end(), number, std::chars_format::general, kDecimals)
                           : std::to_chars(digits.begin(), digits.end(), number, std::chars_format::fixed, 2);
  return say(language, "roundedValue", {column.label, std::string_view(digits.data(), written.ptr)});
}

}  // namespace

std::string sayResult(const Reading& reading, const std::vector<base::ResultRow>& rows, bool more) {
  constexpr std::size_t kMostSaid = 5;
  const Language& language = languageCoded(reading.language);
  if (reading.meaning && reading.meaning->asksWhether && rows.size() == 1) {
    return say(language, rows[0].cells[0].value_or("").starts_with('t') ? "yes" : "no");
  }
  std::vector<std::string> parts;
  if (rows.size() == 1 && !more && reading.columns.size() <= kMostSaid) {
    for (std::size_t i = 0; i < reading.columns.size(); ++i) {
      parts.push_back(sayValue(language, reading.columns[i], rows[0].cells[i]));
    }
    return text::joinWords(parts, " ");
  }
  if (rows.empty() && !more) {
    return say(language, "noRows");
  }
  for (const ResultColumn& column : reading.columns | std::views::take(kMostSaid)) {
    parts.push_back(column.label);
  }
  const std::string labels = text::joinWords(parts, ", ") + (reading.columns.size() > kMostSaid ? ", ..." : "");
  return say(language,
             more               ? "firstRows"
             : rows.size() == 1 ? "oneRow"
                                : "rows",
             {std::to_string(rows.size()), labels});
}

std::string sayNotRun(const Reading& reading) { return say(languageCoded(reading.language), "notRun"); }

}  // namespace coa::reader
