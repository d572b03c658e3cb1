#include "reader/given.h"

#include <algorithm>

#include "rdf/percent_encoding.h"
#include "text/unicode.h"

namespace coa::reader {
namespace {

std::vector<int> columnsCalled(const Model& model, const std::vector<int>& tables, const std::string& name) {
  const Words wanted = wordsOf(name);
  std::vector<int> found;
  for (const int id : tables) {
    const Table& table = model.tables[id];
    const auto isWanted = [&](const std::string& words) { return wordsOf(words) == wanted; };
    if (table.shown.size() == 1 && (isWanted(table.label) || std::ranges::any_of(table.said.synonyms, isWanted))) {
      found.push_back(table.shown[0]);
    }
    std::ranges::copy_if(table.columns, std::back_inserter(found), [&](int column) {
      const Column& own = model.columns[column];
      return isWanted(own.name) || isWanted(own.label) || isWanted(table.name.name + " " + own.name) ||
             isWanted(table.label + " " + own.label) ||
             isWanted(table.name.schema + " " + table.name.name + " " + own.name) ||
             std::ranges::any_of(own.said.synonyms, isWanted);
    });
  }
  return found;
}

std::optional<Frame> rowsOfClass(const Model& model, const std::string& iri) {
  if (const auto table = std::ranges::find(model.tables, iri, &Table::classIri); table != model.tables.end()) {
    return thingOf(static_cast<int>(table - model.tables.begin()));
  }
  const auto defined =
      std::ranges::find_if(model.classes, [&](const DefinedClass& own) { return own.term.iri == iri; });
  if (defined == model.classes.end()) {
    return std::nullopt;
  }
  Frame frame = thingOf(defined->table);
  frame.conditions.push_back(
      {.kind = ConditionKind::InClass, .subject = {.id = static_cast<int>(defined - model.classes.begin())}});
  return frame;
}

// What a stored code means stands for that code.
Frame dimensionFrame(const Model& model, int column, std::vector<std::string> values) {
  for (std::string& value : values) {
    for (const auto& [code, meanings] : model.columns[column].said.meanings) {
      const auto isIt = [&](const std::string& meaning) { return text::foldCase(meaning) == text::foldCase(value); };
      value =
          !model.columns[column].said.meanings.contains(value) && std::ranges::any_of(meanings, isIt) ? code : value;
    }
  }
  return valueFrame(model, column, values);
}

}  // namespace

std::optional<Frame> selectedRows(const Model& model, const std::vector<std::string>& selection) {
  if (selection.empty()) {
    return std::nullopt;
  }
  if (std::optional<Frame> all = selection.size() == 1 ? rowsOfClass(model, selection[0]) : std::nullopt) {
    return all;
  }
  const auto table = std::ranges::find_if(model.tables, [&](const Table& own) {
    return !own.rowPrefix.empty() && !own.key.empty() &&
           std::ranges::all_of(selection, [&](const std::string& iri) { return iri.starts_with(own.rowPrefix); });
  });
  if (table == model.tables.end()) {
    return std::nullopt;
  }
  std::vector<Conditions> rows;
  for (const std::string& iri : selection) {
    const std::vector<std::string_view> parts = partsOf(std::string_view(iri).substr(table->rowPrefix.size()), '/');
    if (parts.size() != table->key.size()) {
      return std::nullopt;
    }
    rows.emplace_back();
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const std::optional<std::string> key = rdf::decodeIriSegment(parts[i]);
      if (!key || key->find('\0') != std::string::npos) {
        return std::nullopt;
      }
      rows.back().push_back(valueFrame(model, table->key[i], {*key}).conditions.back());
    }
  }
  Frame frame = thingOf(static_cast<int>(table - model.tables.begin()));
  frame.conditions.push_back(alternativesOf(std::move(rows)));
  frame.isValue = true;
  return frame;
}

bool applyDimension(const Context& context, ValueFinder& values, const Dimension& dimension, Frame& frame) {
  std::vector<Priced<Frame>> ways;
  for (const int column : columnsCalled(context.model, context.routes.tables(), dimension.name)) {
    std::ranges::move(
        attach(context, frame,
               restrictionBy(dimensionFrame(context.model, column, values.spellingsOf(column, dimension.values)))),
        std::back_inserter(ways));
  }
  std::ranges::stable_sort(ways, {}, [](const Priced<Frame>& way) { return way.price.cost; });
  if (ways.empty() || dimension.values.empty() || ways[0].price.doubt >= 0.7 ||
      (ways.size() > 1 && ways[1].price.cost < ways[0].price.cost + 0.03)) {
    return false;
  }
  // It is no alternative to what the question says of the same column, so it is kept apart.
  Conditions added(ways[0].value.conditions.begin() + std::ssize(frame.conditions), ways[0].value.conditions.end());
  if (!added.empty()) {
    frame.conditions.push_back({.kind = ConditionKind::All, .parts = std::move(added)});
  }
  return true;
}

}  // namespace coa::reader
