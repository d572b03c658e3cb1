#include "ask/chart.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "text/names.h"

namespace coa::ask {
namespace {

using Spec = nlohmann::ordered_json;
using reader::ColumnRole;

constexpr std::size_t kMostPoints = 1000;
constexpr std::size_t kMostBars = 50;
constexpr std::size_t kMostColours = 10;

struct Series {
  std::size_t index = 0;
  base::ResultColumn column;
  std::string title;
  std::size_t distinctValues = 0;

  bool isDate() const { return column.type == "date" || column.type.starts_with("timestamp"); }
  bool isNumber() const {
    constexpr std::array kNumbers = {"smallint", "integer", "bigint", "numeric", "real", "double precision"};
    return std::ranges::find(kNumbers, column.type) != kNumbers.end();
  }
};

// For the columns of a query that the reader did not write.
ColumnRole guessRole(const Series& series) {
  const std::string last = text::splitName(series.column.name).back();
  const auto isAmong = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, last) != words.end();
  };
  if (series.isDate() || isAmong({"year", "quarter", "month", "week", "day", "hour"})) {
    return ColumnRole::Time;
  }
  return series.isNumber() && !isAmong({"id", "ID", "key", "code"}) ? ColumnRole::Measure : ColumnRole::Category;
}

// Vega-Lite reads these characters as a path into the row.
std::string fieldName(std::string_view name) {
  std::string escaped;
  for (const char c : name) {
    escaped += std::string_view(".[]\\\"'").find(c) == std::string_view::npos ? "" : "\\";
    escaped += c;
  }
  return escaped;
}

Spec channel(const Series& series, const char* type) {
  return {{"field", fieldName(series.column.name)}, {"type", type}, {"title", series.title}};
}

class ChartMaker {
 public:
  explicit ChartMaker(const Answer& answer) : rows_(answer.result->rows) {
    const bool isKnown = answer.meanings.size() == answer.columns.size();
    for (std::size_t i = 0; i < answer.columns.size(); ++i) {
      Series series{i, answer.columns[i], isKnown ? answer.meanings[i].label : answer.columns[i].name, countOf({i})};
      const ColumnRole role = isKnown ? answer.meanings[i].role : guessRole(series);
      if (role == ColumnRole::Measure && series.isNumber()) {
        measures_.push_back(std::move(series));
      } else if (series.distinctValues > 1) {
        (role == ColumnRole::Time ? times_ : categories_).push_back(std::move(series));
      }
    }
    // A name labels a bar better than the key beside it.
    std::ranges::stable_sort(categories_, {}, &Series::isNumber);
  }

  std::optional<Spec> make() const {
    if (measures_.empty()) {
      return std::nullopt;
    }
    if (times_.size() == 1) {
      return lines();
    }
    if (!times_.empty()) {
      return std::nullopt;
    }
    std::optional<Spec> spec = bars();
    return spec || measures_.size() < 2 ? spec : points();
  }

 private:
  std::size_t countOf(std::initializer_list<std::size_t> columns) const {
    std::set<std::vector<std::optional<std::string>>> seen;
    for (const base::ResultRow& row : rows_) {
      std::vector<std::optional<std::string>> cells;
      for (const std::size_t column : columns) {
        cells.push_back(row.cells[column]);
      }
      seen.insert(std::move(cells));
    }
    return seen.size();
  }

  // Each row must get a mark of its own, or the picture would add up what the query kept apart.
  bool tellRowsApart(const Series& axis, Spec& encoding) const {
    if (axis.distinctValues == rows_.size()) {
      return true;
    }
    const auto colour = std::ranges::find_if(categories_, [&](const Series& other) {
      return other.distinctValues <= kMostColours && countOf({axis.index, other.index}) == rows_.size();
    });
    if (colour != categories_.end()) {
      encoding["color"] = channel(*colour, "nominal");
    }
    return colour != categories_.end();
  }

  Spec withMark(Spec mark, Spec encoding) const {
    for (const std::vector<Series>* group : {&times_, &categories_, &measures_}) {
      for (const Series& series : *group) {
        encoding["tooltip"].push_back(channel(series, group == &measures_ ? "quantitative" : "nominal"));
      }
    }
    return {{"$schema", "https://vega.github.io/schema/vega-lite/v5.json"},
            {"mark", std::move(mark)},
            {"encoding", std::move(encoding)}};
  }

  std::optional<Spec> lines() const {
    const Series& time = times_[0];
    Spec encoding = {{"x", channel(time, time.isDate() ? "temporal" : "ordinal")},
                     {"y", channel(measures_[0], "quantitative")}};
    if (time.column.type == "date") {
      encoding["x"]["scale"]["type"] = "utc";  // Browsers read a bare date as UTC.
    } else if (!time.isDate() && !time.isNumber()) {
      encoding["x"]["sort"] = nullptr;
    }
    return tellRowsApart(time, encoding) ? std::optional(withMark("line", encoding)) : std::nullopt;
  }

  std::optional<Spec> bars() const {
    for (const Series& category : categories_) {
      Spec encoding = {{"y", channel(category, "nominal")}, {"x", channel(measures_[0], "quantitative")}};
      encoding["y"]["sort"] = nullptr;  // In the order of the rows.
      if (category.distinctValues <= kMostBars && tellRowsApart(category, encoding)) {
        if (encoding.contains("color")) {
          encoding["yOffset"] = {{"field", encoding["color"]["field"]}};  // Averages must not be stacked.
        }
        return withMark("bar", encoding);
      }
    }
    return std::nullopt;
  }

  Spec points() const {
    return withMark("point",
                    {{"x", channel(measures_[0], "quantitative")}, {"y", channel(measures_[1], "quantitative")}});
  }

  const std::vector<base::ResultRow>& rows_;
  std::vector<Series> measures_;
  std::vector<Series> times_;
  std::vector<Series> categories_;
};

}  // namespace

std::optional<std::string> chartOf(const Answer& answer) {
  if (!answer.result || answer.result->rows.size() < 2 || answer.result->rows.size() > kMostPoints) {
    return std::nullopt;
  }
  const std::optional<Spec> spec = answer.chart ? std::optional(Spec::parse(*answer.chart)) : ChartMaker(answer).make();
  if (!spec) {
    return std::nullopt;
  }
  // The rows go in as text, to keep their digits.
  return R"({"data":{"values":)" + rowsJson(*answer.result) + "}," + spec->dump().substr(1);
}

}  // namespace coa::ask
