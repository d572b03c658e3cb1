#include "metric/scope.h"

#include <algorithm>

#include "base/cancellation.h"
#include "metric/prefer.h"
#include "metric/routes.h"
#include "schema/quoting.h"
#include "sqltext/tokens.h"
#include "text/names.h"
#include "text/suggestion.h"

namespace coa::metric {
namespace {

using schema::quoteIdentifier;
using sqltext::Node;

const ModelTable* endOf(const ModelTable& from, const Path& path) { return path.empty() ? &from : &path.back().to(); }

std::string dotted(Qualifiers parts) { return sqltext::spell(Node{.name = {parts.begin(), parts.end()}}); }

std::string nameOfStep(const Step& step) {
  return step.link->names[0] + std::string(step.inverse ? kInverseEnding : "");
}

std::vector<Path> nearestOf(std::vector<std::vector<Path>> choices) {
  const auto distance = [](const std::vector<Path>& paths) { return distanceOf(paths[0]); };
  std::erase(choices, std::vector<Path>());
  if (!choices.empty()) {
    const Distance least = distance(*std::ranges::min_element(choices, {}, distance));
    std::erase_if(choices, [&](const std::vector<Path>& paths) { return distance(paths) != least; });
  }
  std::vector<Path> all;
  for (std::vector<Path>& paths : choices) {
    std::ranges::move(paths, std::back_inserter(all));
  }
  return all;
}

}  // namespace

Scope::Scope(const Model& model, const std::vector<schema::TableName>& pinned) : model_(model) {
  for (const schema::TableName& name : pinned) {
    if (pinned_.emplace_back(model.find(name)) == nullptr) {
      throw base::Error(sqlstate::kUndefinedTable, "table " + schema::quoteTable(name) + " is no longer published");
    }
  }
}

Tables Scope::preferPinned(Tables tables) const {
  prefer(tables, [this](const ModelTable* table) { return std::ranges::count(pinned_, table) > 0; });
  return tables;
}

// Takes "schema.table" or "table" off the front, if it is there.
Tables Scope::takeTable(Qualifiers& qualifiers) const {
  Tables tables = qualifiers.size() > 1 ? model_.tablesNamed(qualifiers[1]) : Tables();
  std::erase_if(tables, [&](const ModelTable* table) {
    return table->name.schema != qualifiers[0] && sqltext::folded(table->name.schema) != qualifiers[0];
  });
  const std::size_t parts = tables.empty() ? 1 : 2;
  if (tables.empty()) {
    tables = preferPinned(model_.tablesNamed(qualifiers[0]));
  }
  qualifiers = qualifiers.subspan(tables.empty() ? 0 : parts);
  return tables;
}

std::vector<Path> Scope::pathsTo(const ModelTable& from, const Tables& tables) const {
  if (std::ranges::count(tables, &from) > 0) {
    return {Path()};
  }
  std::vector<std::vector<Path>> choices;
  for (const ModelTable* table : tables) {
    choices.push_back(model_.routes(from, *table));
  }
  return nearestOf(std::move(choices));
}

std::vector<Path> Scope::pathsAlong(const ModelTable& from, const std::vector<Step>& steps) const {
  std::vector<std::vector<Path>> choices;
  for (const Step& step : steps) {
    for (Path& path : choices.emplace_back(model_.routes(from, step.from()))) {
      path.push_back(step);
    }
  }
  return nearestOf(std::move(choices));
}

// Reads one link or table. The last qualifier is a table before it is a link, so that it never hides a second path.
std::vector<Path> Scope::follow(const ModelTable& from, Qualifiers qualifiers, Qualifiers& rest) const {
  rest = qualifiers;
  const Tables tables = takeTable(rest);
  if (!tables.empty() && (rest.empty() || std::ranges::count(tables, &from) > 0)) {
    return pathsTo(from, tables);
  }
  std::vector<Step> steps = model_.stepsNamed(qualifiers[0]);
  const auto startsHere = [&](const Step& step) { return &step.from() == &from; };
  if (!tables.empty() && std::ranges::none_of(steps, startsHere)) {
    return pathsTo(from, tables);
  }
  if (steps.empty()) {
    throw unknownTable(qualifiers, &from);
  }
  rest = qualifiers.subspan(1);
  Qualifiers later = rest;
  const Tables next = later.empty() ? Tables() : takeTable(later);
  const auto leadsToNext = [&](const Step& step) { return std::ranges::count(next, &step.to()) > 0; };
  // In count(address) by bill_to.orders.status, the link is meant backwards.
  for (Step& step : steps) {
    if (!startsHere(step) && &step.to() == &from && std::ranges::count(next, &step.from()) > 0) {
      step.inverse = !step.inverse;
    }
  }
  prefer(steps, startsHere);
  prefer(steps, leadsToNext);
  return pathsAlong(from, steps);
}

Reached Scope::choose(const ModelTable& from, const std::vector<Path>& paths, const std::string& wanted,
                      const std::string& ending) const {
  if (paths.empty()) {
    throw base::Error(sqlstate::kUndefinedTable,
                      "no approved join leads from " + schema::quoteTable(from.name) + " to " + wanted)
        .withHint(
            "coa.dimensions(metric) lists what can be reached. A column that each metric's table has can be "
            "named without a table, and metric_time is each one's time column.");
  }
  if (paths.size() > 1) {
    std::vector<std::string> spellings;
    spellings.reserve(paths.size());
    for (const Path& path : paths) {
      const std::string qualifiers = spell(from, path);
      spellings.push_back(ending.empty() ? qualifiers.substr(0, qualifiers.size() - 1) : qualifiers + ending);
    }
    throw base::Error(sqlstate::kAmbiguousColumn, "more than one path leads from " + schema::quoteTable(from.name) +
                                                      " to " + wanted + ": " + text::joinWords(spellings, " and "))
        .withHint("Choose one by writing " + text::joinWords(spellings, " or ") + ".");
  }
  return {paths[0], endOf(from, paths[0])};
}

Reached Scope::walk(const ModelTable& from, Qualifiers qualifiers, const std::string& column) const {
  Reached reached{{}, &from};
  while (!qualifiers.empty()) {
    base::checkpoint();
    Qualifiers rest;
    std::vector<Path> paths = follow(*reached.table, qualifiers, rest);
    for (Path& path : paths) {
      path.insert(path.begin(), reached.path.begin(), reached.path.end());
    }
    const std::string ending = dotted(rest) + (rest.empty() || column.empty() ? "" : ".") + column;
    reached = choose(from, paths, dotted(qualifiers.first(qualifiers.size() - rest.size())), ending);
    qualifiers = rest;
  }
  return reached;
}

Reached Scope::table(const ModelTable& from, Qualifiers qualifiers) const { return walk(from, qualifiers, {}); }

Reached Scope::column(const ModelTable& from, const Node& name) const {
  const std::string& written = name.name.back();
  const std::string quoted = quoteIdentifier(written);
  Reached reached{{}, &from};
  if (name.name.size() > 1 && !name.star) {
    reached = walk(from, Qualifiers(name.name).first(name.name.size() - 1), quoted);
  } else if (name.star || !from.findColumn(written)) {
    reached = choose(from, pathsTo(from, homesOf(name)), "column " + quoted, quoted);
  }
  const std::optional<std::string> column = reached.table->findColumn(written);
  if (!column) {
    throw unknownColumn(name, {reached.table});
  }
  reached.column = *column;
  return reached;
}

Tables Scope::homesOf(Qualifiers qualifiers) const {
  Qualifiers rest = qualifiers;
  Tables tables = takeTable(rest);
  if (tables.empty()) {
    for (const Step& step : model_.stepsNamed(qualifiers[0])) {
      if (std::ranges::count(tables, &step.from()) == 0) {
        tables.push_back(&step.from());
      }
    }
  }
  if (tables.empty()) {
    throw unknownTable(qualifiers, nullptr);
  }
  return preferPinned(std::move(tables));
}

Tables Scope::homesOf(const Node& name) const {
  if (name.star) {
    throw base::Error(sqlstate::kSyntaxError, sqltext::spell(name) + " can only be the argument of count");
  }
  if (name.name.size() > 1) {
    return homesOf(Qualifiers(name.name).first(name.name.size() - 1));
  }
  Tables tables = preferPinned(model_.tablesWith(name.name[0]));
  if (tables.empty()) {
    std::ranges::transform(model_.tables(), std::back_inserter(tables),
                           [](const auto& entry) { return &entry.second; });
    throw unknownColumn(name, tables);
  }
  return tables;
}

Tables Scope::counted(const Node& call) const {
  if (call.kind != sqltext::NodeKind::Call || call.text != "count" || call.distinct || call.arguments.size() != 1 ||
      call.arguments[0].kind != sqltext::NodeKind::Name) {
    return {};
  }
  const Node& argument = call.arguments[0];
  const auto hasColumn = [&](const ModelTable* table) { return table->findColumn(argument.name[1]).has_value(); };
  // As in SQL, a.b is a column of table a before it is anything else.
  if (!argument.star && argument.name.size() == 2 &&
      std::ranges::any_of(model_.tablesNamed(argument.name[0]), hasColumn)) {
    return {};
  }
  Qualifiers rest = argument.name;
  Tables tables = takeTable(rest);
  if (argument.star && !rest.empty()) {
    throw unknownTable(argument.name, nullptr);
  }
  return rest.empty() ? tables : Tables();
}

std::string Scope::spell(const ModelTable& from, const Path& path) const {
  const auto nameOf = [this](const ModelTable& table) {
    const bool clashes = model_.tablesNamed(table.name.name).size() > 1;
    return clashes ? std::vector{table.name.schema, table.name.name} : std::vector{table.name.name};
  };
  const auto followedBy = [](std::vector<std::string> first, const std::vector<std::string>& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
  };
  const auto isExact = [&](const std::vector<std::string>& qualifiers) {
    Path found;
    for (Qualifiers rest = qualifiers; !rest.empty();) {
      const std::vector<Path> paths = follow(*endOf(from, found), rest, rest);
      if (paths.size() != 1) {
        return false;
      }
      found.insert(found.end(), paths[0].begin(), paths[0].end());
    }
    return found == path;
  };
  const std::vector<std::string> last = nameOf(*endOf(from, path));
  std::vector<std::vector<std::string>> candidates = {last};
  std::vector<std::string> whole;
  for (const Step& step : path) {
    candidates.push_back(followedBy({nameOfStep(step)}, last));
    candidates.push_back(followedBy(followedBy(nameOf(step.from()), {nameOfStep(step)}), last));
    whole = followedBy(followedBy(whole, {nameOfStep(step)}), nameOf(step.to()));
    candidates.push_back(&step == &path.back() ? whole : followedBy(whole, last));
  }
  const auto found = std::ranges::find_if(candidates, isExact);
  return dotted(found != candidates.end() ? *found : whole) + ".";
}

base::Error Scope::unknownTable(Qualifiers qualifiers, const ModelTable* from) const {
  std::set<std::string> known;
  const bool inSchema = qualifiers.size() > 1 && std::ranges::any_of(model_.tables(), [&](const auto& entry) {
                          return entry.first.schema == qualifiers[0];
                        });
  for (const auto& [name, table] : model_.tables()) {
    known.insert(inSchema ? schema::quoteTable(name) : quoteIdentifier(name.name));
    for (const Step& step : table.steps) {
      if (from != nullptr && !step.inverse) {
        known.insert(quoteIdentifier(nameOfStep(step)));
      }
    }
  }
  const std::string written = dotted(qualifiers.first(inSchema ? 2 : 1));
  return base::Error(sqlstate::kUndefinedTable, "table " + written + " is not published")
      .withHint(
          text::suggestion(written, {known.begin(), known.end()}, "The view coa.classes lists the published tables."));
}

base::Error Scope::unknownColumn(const Node& name, const Tables& tables) {
  std::set<std::string> known;
  for (const ModelTable* table : tables) {
    std::ranges::transform(table->columns, std::inserter(known, known.end()), quoteIdentifier);
    for (const auto& [column, dimension] : table->computed) {
      known.insert(quoteIdentifier(column));
    }
    if (name.name.size() == 1 && table->name.name == name.name[0]) {
      return base::Error(sqlstate::kUndefinedColumn, sqltext::spell(name) + " is a table, not a column")
          .withHint("Write " + sqltext::spell(name) + ".column.");
    }
    if (name.name.size() == 1) {
      known.insert(quoteIdentifier(table->name.name));
    }
  }
  return base::Error(sqlstate::kUndefinedColumn, "column " + sqltext::spell(name) + " is not published")
      .withHint(text::suggestion(name.name.back(), {known.begin(), known.end()},
                                 "The view coa.properties lists the published columns."));
}

}  // namespace coa::metric
