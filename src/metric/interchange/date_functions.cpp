#include "metric/interchange/date_functions.h"

#include <set>
#include "sqltext/tokens.h"

namespace coa::metric::interchange {
namespace {

// Counts the starts of a unit that lie between, as Snowflake, Redshift and BigQuery do.
std::optional<std::string> unitsBetween(const std::string& unit, const std::string& start, const std::string& end) {
  const auto difference = [&](const std::string& field) {
    return "(extract(" + field + " FROM " + end + ") - extract(" + field + " FROM " + start + "))";
  };
  if (unit == "day") {
    return "(CAST(" + end + " AS date) - CAST(" + start + " AS date))";
  }
  if (unit == "month" || unit == "quarter") {
    return "(" + difference("year") + (unit == "month" ? " * 12 + " : " * 4 + ") + difference(unit) + ")";
  }
  return unit == "year" ? std::optional(difference(unit)) : std::nullopt;
}

}  // namespace

bool takesUnitOfTime(const std::string& function) {
  static const std::set<std::string> kFunctions = {"date_diff",    "date_part",     "date_trunc",     "dateadd",
                                                   "datediff",     "datetime_diff", "datetime_trunc", "timestamp_diff",
                                                   "timestampadd", "timestampdiff", "timestamp_trunc"};
  return kFunctions.contains(function);
}

std::optional<std::string> unitOfTime(std::string word) {
  static const std::set<std::string> kUnits = {"second", "minute", "hour", "day", "week", "month", "quarter", "year"};
  std::erase(word, '\'');
  word = sqltext::folded(word.ends_with('s') || word.ends_with('S') ? word.substr(0, word.size() - 1) : word);
  return kUnits.contains(word) ? std::optional(word) : std::nullopt;
}

std::optional<std::string> reckoningOfDates(const std::string& function, const std::vector<std::string>& arguments) {
  const auto unitAt = [](const std::string& text) { return text.starts_with('\'') ? unitOfTime(text) : std::nullopt; };
  const std::optional<std::string> first = unitAt(arguments.front());
  const std::optional<std::string> last = unitAt(arguments.back());
  if (arguments.size() == 2 && takesUnitOfTime(function) && function.ends_with("_trunc") && last && last != "week") {
    return "date_trunc('" + *last + "', " + arguments[0] + ")";
  }
  if (arguments.size() != 3) {
    return std::nullopt;
  }
  if (first && (function == "dateadd" || function == "timestampadd")) {
    return "(" + arguments[2] + " + (" + arguments[1] + ") * interval '" +
           (first == "quarter" ? "3 months" : "1 " + *first) + "')";
  }
  if (first && function == "datediff") {
    return unitsBetween(*first, arguments[1], arguments[2]);
  }
  return last && function == "date_diff" ? unitsBetween(*last, arguments[1], arguments[0]) : std::nullopt;
}

}  // namespace coa::metric::interchange
