#include "metric/interchange/dbt_filters.h"

#include <algorithm>
#include <span>

#include "base/cancellation.h"
#include "metric/interchange/date_functions.h"
#include "metric/interchange/limits.h"
#include "metric/interchange/tokens.h"
#include "schema/quoting.h"
#include "text/split.h"
#include "text/suggestion.h"
#include "text/unicode.h"

namespace coa::metric::interchange {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t kMostEntities = 4;  // MetricFlow itself stops at two joins.

Names splitAtDoubleUnderscores(std::string_view name) {
  const std::vector<std::string_view> parts = text::split(name, "__");
  return {parts.begin(), parts.end()};
}

bool isDbtGrain(const std::string& word) { return word == "millisecond" || unitOfTime(word) == word; }

// Function('text', ['list'], keyword='text').method('text'), with every argument under its parameter's name.
struct TemplateCall {
  explicit TemplateCall(std::string_view inside) {
    static const std::map<std::string, Names> kParameters = {
        {"dimension", {"name", "entity_path"}},
        {"timedimension", {"name", "time_granularity_name", "entity_path", "descending", "date_part_name"}},
        {"entity", {"name", "entity_path"}},
        {"metric", {"name", "group_by"}},
        {"grain", {"time_granularity_name"}},
        {"date_part", {"date_part_name"}}};
    const Tokens tokens(inside);
    function = tokens[0].value;
    for (std::size_t at = 0; at < tokens.size() || at == 0; at = tokens.next(at + 1) + 1) {
      const auto parameters = kParameters.find(tokens[at].value);
      if (parameters == kParameters.end() || !tokens[at + 1].is("(") || (at > 0 && !tokens[at - 1].is("."))) {
        throw Unsupported{"only dbt can render {{" + std::string(inside) + "}}"};
      }
      readArguments(tokens, at + 1, parameters->second);
    }
  }

  void readArguments(const Tokens& tokens, std::size_t open, const Names& parameters) {
    std::size_t position = 0;
    std::string parameter = parameters[0];
    bool inList = false;
    for (std::size_t at = open + 1; at < tokens[open].close; ++at) {
      const Token& token = tokens[at];
      if (token.is("[") || token.is("]")) {
        inList = token.is("[");
      } else if (token.is(",") && !inList) {
        parameter = ++position < parameters.size() ? parameters[position] : "";
      } else if (tokens[at + 1].is("=")) {
        parameter = token.value == "name" || token.value.ends_with("_name") ? nameOf(token.value) : token.value;
      } else if (token.kind == Token::Kind::String || token.kind == Token::Kind::QuotedWord) {
        arguments[parameter].push_back(text::toLower(token.value));
      }
    }
  }

  static std::string nameOf(const std::string& keyword) {
    return keyword == "time_granularity_name" || keyword == "date_part_name" ? keyword : "name";
  }

  std::string one(const std::string& parameter) {
    return arguments[parameter].empty() ? "" : arguments[parameter].back();
  }

  std::string function;
  std::map<std::string, Names> arguments;
};

struct Route {
  const DbtModel* end = nullptr;
  std::vector<std::pair<std::string, const DbtModel*>> steps;
};

class FilterTranslator {
 public:
  FilterTranslator(const DbtModel& model, const DbtModels& models, std::set<std::string>& uses)
      : model_(model), models_(models), uses_(uses) {}

  std::string translate(std::string_view filter) {
    checkSqlSize(filter);
    std::string out;
    for (std::size_t open = filter.find("{{"); open != std::string_view::npos; open = filter.find("{{")) {
      const std::size_t close = filter.find("}}", open);
      if (close == std::string_view::npos) {
        throw base::Error(sqlstate::kSyntaxError, "{{ is not closed");
      }
      out += std::string(filter.substr(0, open)) + render(TemplateCall(filter.substr(open + 2, close - open - 2)));
      filter.remove_prefix(close + 2);
    }
    const auto asWritten = [](const Reference&) { return std::optional<std::string>(); };
    return rewriteSql(withoutJinja(out + std::string(filter)), {.name = asWritten});
  }

 private:
  std::string render(TemplateCall call) {
    Names path = call.arguments["entity_path"];
    std::ranges::move(splitAtDoubleUnderscores(call.one("name")), std::back_inserter(path));
    if (call.function == "metric") {
      return metricPerEntity(call.one("name"), call.arguments["group_by"]);
    }
    std::string grain = call.one("time_granularity_name");
    if (call.function != "entity" && path.size() > 1 && isDbtGrain(path.back()) &&
        (path.size() > 2 || path[0] == "metric_time")) {
      grain = path.back();
      path.pop_back();
    }
    const std::string name = path.back();
    path.pop_back();
    if (call.function == "entity") {
      const Route route = find(path, "entity", name, [&](const DbtModel& end) { return end.entities.contains(name); });
      return spell(route) + route.end->dataset.spelledTable() + "." +
             schema::quoteIdentifier(route.end->entityColumn(name));
    }
    return dimension(path, name, grain, call.one("date_part_name"));
  }

  std::string dimension(const Names& path, const std::string& name, std::string grain, const std::string& part) {
    std::string value = name;
    if (name != "metric_time") {
      const Route route =
          find(path, "dimension", name, [&](const DbtModel& end) { return end.dimensions.contains(name); });
      value = spell(route) + route.end->dataset.spell({name, true}, uses_);
      grain = grain.empty() ? route.end->dimensions.at(name).grain : grain;
    } else if (grain.empty() && model_.timeDimension && model_.dimensions.contains(*model_.timeDimension)) {
      grain = model_.dimensions.at(*model_.timeDimension).grain;
    }
    if (!part.empty()) {
      return "date_part(" + schema::quoteString(part == "dow" ? "isodow" : part) + ", " + value + ")";
    }
    if (grain.empty() || grain == "microsecond" || grain == "nanosecond") {
      return value;
    }
    if (!isDbtGrain(grain)) {
      throw Unsupported{"the grain " + grain + " is of a custom calendar"};
    }
    return "date_trunc(" + schema::quoteString(grain) + ", " + value + ")";
  }

  std::string metricPerEntity(const std::string& metric, const Names& groups) {
    if (groups.size() != 1) {
      throw base::Error(sqlstate::kInvalidParameterValue, "Metric() takes exactly one entity to group by");
    }
    const Names path = splitAtDoubleUnderscores(groups[0]);
    std::vector<Route> routes = follow({&model_, {}}, path);
    if (routes.empty()) {
      throw Unsupported{"no semantic model has a row for each " + groups[0]};
    }
    // Each has a row for the entity. The one that describes it most is the likeliest to have them all.
    const Route& route = *std::ranges::max_element(
        routes, {}, [](const Route& each) { return std::pair(each.steps.empty(), each.end->dimensions.size()); });
    uses_.insert(Planned::metricId(metric));
    return "per(" + schema::quoteIdentifier(metric) + ", " + spell(route) + route.end->dataset.spelledTable() + ")";
  }

  std::vector<Route> follow(const Route& route, std::span<const std::string> path) const {
    base::checkpoint();
    if (path.empty()) {
      return {route};
    }
    if (path.size() > kMostEntities) {
      return {};
    }
    const std::string& entity = path.front();
    const auto own = route.end->entities.find(entity);
    std::vector<Route> routes;
    if (route.end->primaryEntity == entity || (own != route.end->entities.end() && own->second.type != "foreign")) {
      routes = follow(route, path.subspan(1));
    }
    for (const DbtModel* owner : models_.ownersOf(entity)) {
      if (own != route.end->entities.end() && owner != route.end && owner != &model_) {
        Route longer{owner, route.steps};
        longer.steps.emplace_back(entity, owner);
        std::ranges::move(follow(longer, path.subspan(1)), std::back_inserter(routes));
      }
      if (routes.size() > limits::kImportedJoins) {
        throw base::Error(sqlstate::kProgramLimitExceeded, "too many paths lead through entity " + entity);
      }
    }
    return routes;
  }

  template <class Test>
  Route find(const Names& path, const std::string& kind, const std::string& name, Test isAtEnd) const {
    std::vector<Route> routes = follow({&model_, {}}, path);
    Names known;
    for (const Route& route : routes) {
      for (const auto& [dimension, unused] : route.end->dimensions) {
        known.push_back(dimension);
      }
    }
    std::erase_if(routes, [&](const Route& route) { return !isAtEnd(*route.end); });
    std::string written;
    for (const std::string& entity : path) {
      written += entity + "__";
    }
    if (routes.empty()) {
      throw base::Error(
          sqlstate::kUndefinedColumn,
          kind + " \"" + written + name + "\" cannot be reached from semantic model " + model_.dataset.name())
          .withHint(text::suggestion(name, known));
    }
    std::ranges::stable_sort(routes, {}, [](const Route& route) { return route.steps.size(); });
    if (routes.size() > 1 && routes[0].steps.size() == routes[1].steps.size()) {
      throw base::Error(sqlstate::kAmbiguousColumn, kind + " \"" + written + name + "\" is ambiguous")
          .withDetail("Both " + routes[0].steps.front().second->dataset.name() + " and " +
                      routes[1].steps.front().second->dataset.name() + " lead to it.");
    }
    return routes[0];
  }

  // The links of the path, each named by its column, or by its table where it has several.
  std::string spell(const Route& route) {
    std::string links;
    const DbtModel* from = &model_;
    for (const auto& [entity, to] : route.steps) {
      const PlannedJoin join = joinOf(*std::exchange(from, to), entity, *to);
      uses_.insert(join.name());
      if (join.fromColumns.size() == 1) {
        links += schema::quoteIdentifier(join.fromColumns[0]) + ".";
      } else if (to != route.end) {
        links += to->dataset.spelledTable() + ".";
      }
    }
    return links;
  }

  const DbtModel& model_;
  const DbtModels& models_;
  std::set<std::string>& uses_;
};

}  // namespace

std::string translateFilter(const Element& filter, const DbtModel& model, const DbtModels& models,
                            std::set<std::string>& uses) {
  try {
    return FilterTranslator(model, models, uses).translate(filter.text());
  } catch (const base::Error& error) {
    throw Fault{filter.place(), error};
  }
}

}  // namespace coa::metric::interchange
