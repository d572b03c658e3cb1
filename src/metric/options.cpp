// The options of coa.query_metrics and coa.create_metric.

#include <algorithm>
#include <array>
#include <functional>
#include <nlohmann/json.hpp>
#include <span>

#include "base/error.h"
#include "metric/definition.h"
#include "metric/query.h"
#include "sqltext/tokens.h"
#include "text/suggestion.h"
#include "text/utc_offset.h"

namespace coa::metric {
namespace {

using nlohmann::json;

constexpr std::array<std::string_view, 7> kWeekdays = {"monday", "tuesday",  "wednesday", "thursday",
                                                       "friday", "saturday", "sunday"};
constexpr std::array<std::string_view, 12> kMonths = {"january",   "february", "march",    "april",
                                                      "may",       "june",     "july",     "august",
                                                      "september", "october",  "november", "december"};

// One option's value, read as the type that it must have.
struct Option {
  const std::string& name;
  const json& value;

  base::Error mustBe(const std::string& what) const {
    return {sqlstate::kInvalidParameterValue, "option \"" + name + "\" must be " + what};
  }

  std::string text() const { return value.is_string() ? value.get<std::string>() : throw mustBe("a string"); }

  bool flag() const { return value.is_boolean() ? value.get<bool>() : throw mustBe("true or false"); }

  std::int64_t count() const {
    return value.is_number_integer() && value.get<std::int64_t>() >= 0 ? value.get<std::int64_t>()
                                                                       : throw mustBe("a whole number, 0 or more");
  }

  std::vector<std::string> list() const {
    if (value.is_string()) {
      return {text()};
    }
    if (!value.is_array() || !std::ranges::all_of(value, &json::is_string)) {
      throw mustBe("a string or an array of strings");
    }
    return value;
  }

  // Counted from 1.
  int placeAmong(std::span<const std::string_view> names) const {
    for (std::size_t i = 0; i < names.size(); ++i) {
      const std::string written = value.is_string() ? sqltext::folded(text()) : "";
      if (value == i + 1 || written == names[i] || written == names[i].substr(0, 3)) {
        return static_cast<int>(i + 1);
      }
    }
    throw mustBe("a name such as \"" + std::string(names[0]) + "\", or a number from 1 to " +
                 std::to_string(names.size()));
  }

  Parameters parameters() const {
    if (!value.is_object() || !std::ranges::all_of(value, &json::is_primitive)) {
      throw mustBe("an object of strings, numbers, booleans and nulls");
    }
    Parameters values;
    for (const auto& [key, given] : value.items()) {
      values[key.starts_with(':') ? key.substr(1) : key] = given.dump();
    }
    return values;
  }
};

using OptionReaders = std::map<std::string, std::function<void(const Option&)>>;

void readEach(std::string_view text, const OptionReaders& readers) {
  const json options = json::parse(text, nullptr, false);
  if (!options.is_object() && !options.is_null()) {
    throw base::Error(sqlstate::kInvalidParameterValue, "options must be a JSON object");
  }
  for (const auto& [name, value] : options.items()) {
    const auto reader = readers.find(name);
    if (reader == readers.end()) {
      std::vector<std::string> known;
      std::ranges::transform(readers, std::back_inserter(known), &OptionReaders::value_type::first);
      throw base::Error(sqlstate::kInvalidParameterValue, "unknown option \"" + name + "\"")
          .withHint(text::suggestion(name, known));
    }
    if (!value.is_null()) {
      reader->second({name, value});
    }
  }
}

}  // namespace

void readOptions(std::string_view json, Query& query) {
  TimeOptions& time = query.time;
  readEach(json,
           {
               {"order", [&](const Option& option) { query.order = option.list(); }},
               {"order_by", [&](const Option& option) { query.order = option.list(); }},
               {"parameters", [&](const Option& option) { query.parameters = option.parameters(); }},
               {"limit", [&](const Option& option) { query.limit = option.count(); }},
               {"offset", [&](const Option& option) { query.offset = option.count(); }},
               {"now", [&](const Option& option) { query.now = option.text(); }},
               {"params", [&](const Option& option) { query.parameters = option.parameters(); }},
               {"time_zone",
                [&](const Option& option) { time.zone = text::utcOffset(option.text()).value_or(option.text()); }},
               {"week_start", [&](const Option& option) { time.weekStart = option.placeAmong(kWeekdays); }},
               {"fiscal_year_start", [&](const Option& option) { time.fiscalYearStart = option.placeAmong(kMonths); }},
               {"fill", [&](const Option& option) { time.fill = option.flag(); }},
           });
}

void readOptions(std::string_view json, Definition& definition) {
  readEach(json, {
                     {"label", [&](const Option& option) { definition.label = option.text(); }},
                     {"unit", [&](const Option& option) { definition.unit = option.text(); }},
                     {"owner", [&](const Option& option) { definition.owner = option.text(); }},
                     {"classes", [&](const Option& option) { definition.classes = option.list(); }},
                     {"roles", [&](const Option& option) { definition.roles = option.list(); }},
                     {"parameters", [&](const Option& option) { definition.parameters = option.parameters(); }},
                     {"params", [&](const Option& option) { definition.parameters = option.parameters(); }},
                     {"origin", [&](const Option& option) { definition.origin = option.text(); }},
                     {"extras", [&](const Option& option) { definition.extras = option.value.dump(); }},
                 });
}

}  // namespace coa::metric
