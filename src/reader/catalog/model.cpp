#include "reader/catalog/model.h"

#include <algorithm>
#include <map>

#include "base/cancellation.h"
#include "base/error.h"
#include "reader/catalog/identifiers.h"
#include "reader/limits.h"
#include "text/unicode.h"

namespace coa::reader {
namespace {

ValueKind kindOf(const ontology::PropertyShape& shape) {
  const std::string_view type = std::string_view(shape.datatype).substr(shape.datatype.rfind('#') + 1);
  if (type == "integer" || type == "decimal" || type == "double") {
    return ValueKind::Number;
  }
  if (type == "date" || type == "dateTime") {
    return ValueKind::Time;
  }
  if (type == "boolean") {
    return ValueKind::Boolean;
  }
  return type == "string" && !shape.sqlType.ends_with("]") ? ValueKind::Text : ValueKind::Other;
}

// The texts that the branches of a CASE give.
std::vector<std::string> outcomesOf(const std::string& expression) {
  std::vector<std::string> outcomes;
  for (std::size_t end = 0, open = expression.find('\''); open != std::string::npos;
       open = expression.find('\'', end)) {
    const Words before = wordsOf(std::string_view(expression).substr(end, open - end));
    std::string literal;
    for (end = open; end < expression.size() && expression[end] == '\'';) {
      const std::size_t close = std::min(expression.find('\'', end + 1), expression.size());
      literal += (end == open ? "" : "'") + expression.substr(end + 1, close - end - 1);
      end = close + 1;
    }
    if (!before.empty() && (before.back() == "then" || before.back() == "else")) {
      outcomes.push_back(std::move(literal));
    }
  }
  return outcomes;
}

class ModelBuilder {
 public:
  explicit ModelBuilder(const base::Version& version) : version_(version) {}

  Model build() && {
    std::vector<ontology::Shape> shapes;
    for (const base::Item& item : version_.items(base::item_kind::kShape)) {
      base::checkpoint();
      shapes.push_back(ontology::shapeFrom(item.name, item.definition));
      addTable(shapes.back());
    }
    addClasses();
    for (const ontology::Shape& shape : shapes) {
      addLinks(shape);
    }
    for (auto& [name, filter] : ontology::tableFilters(version_)) {
      if (tables_.contains(name)) {
        model_.tables[tables_.at(name)].filter = std::move(filter);
      }
    }
    spellOutNames(model_);
    classifyColumns(model_);
    addMetrics();
    addComputedDimensions();
    return std::move(model_);
  }

 private:
  void addTable(const ontology::Shape& shape) {
    const int id = static_cast<int>(model_.tables.size());
    if (!tables_.try_emplace(shape.table, id).second) {
      return;
    }
    Table& table = model_.tables.emplace_back(
        Table{.name = shape.table, .classIri = shape.targetClass, .label = shape.table.name});
    for (const ontology::PropertyShape& property : shape.properties) {
      if (!property.link && property.columns.size() == 1) {
        table.columns.push_back(static_cast<int>(model_.columns.size()));
        model_.columns.push_back({.table = id,
                                  .name = property.columns[0],
                                  .label = property.label,
                                  .said = property.words,
                                  .kind = kindOf(property),
                                  .isWhole = property.datatype.ends_with("#integer")});
      }
    }
  }

  // Empty unless the table has them all.
  std::vector<int> columnsNamed(int table, const std::vector<std::string>& names) const {
    const std::vector<int>& all = model_.tables[table].columns;
    std::vector<int> ids;
    for (const std::string& name : names) {
      const auto found = std::ranges::find(all, name, [&](int id) { return model_.columns[id].name; });
      if (found == all.end()) {
        return {};
      }
      ids.push_back(*found);
    }
    return ids;
  }

  void addClasses() {
    for (const base::Item& item : version_.items(base::item_kind::kClass)) {
      base::checkpoint();
      ontology::Class term = ontology::classFrom(item.name, item.definition);
      const auto found = tables_.find(term.table);
      if (found == tables_.end()) {
        continue;
      }
      Table& table = model_.tables[found->second];
      if (term.condition) {
        model_.classes.push_back({found->second, std::move(term)});
      } else if (term.iri == table.classIri) {
        table.label = term.label;
        table.said = term.words;
        table.key = columnsNamed(found->second, term.key.empty() ? term.inferredKey : term.key);
        table.rowPrefix = term.key.empty() ? "" : version_.info().baseIri + term.rowPath + "/";
      }
    }
  }

  void addLinks(const ontology::Shape& shape) {
    for (const ontology::PropertyShape& property : shape.properties) {
      if (!property.link || property.link->junction || !tables_.contains(property.link->table)) {
        continue;
      }
      Link link{.child = tables_.at(shape.table), .parent = tables_.at(property.link->table), .label = property.label};
      link.from = columnsNamed(link.child, property.columns);
      link.to = columnsNamed(link.parent, property.link->columns);
      link.isToOne = property.singleValued;
      if (link.from.empty() || link.to.empty()) {
        continue;
      }
      if (model_.links.size() == limits::kLinks) {
        throw base::Error(sqlstate::kProgramLimitExceeded,
                          "questions cannot be read over more than " + std::to_string(limits::kLinks) + " joins");
      }
      for (const int column : link.from) {
        model_.columns[column].isReference = true;
      }
      Table& parent = model_.tables[link.parent];
      parent.key = parent.key.empty() && link.isToOne ? link.to : parent.key;
      parent.children.push_back(static_cast<int>(model_.links.size()));
      model_.tables[link.child].parents.push_back(static_cast<int>(model_.links.size()));
      model_.links.push_back(std::move(link));
    }
  }

  // The one among a metric's tables that leads to most of the others.
  std::optional<int> factOf(const metric::Definition& definition) const {
    std::vector<int> own;
    for (const schema::TableName& name : definition.tables) {
      if (tables_.contains(name)) {
        own.push_back(tables_.at(name));
      }
    }
    const auto isParent = [&](int table) {
      return std::ranges::any_of(model_.tables[table].children, [&](int link) {
        return model_.links[link].child != table && std::ranges::count(own, model_.links[link].child) > 0;
      });
    };
    const auto fact = std::ranges::find_if_not(own, isParent);
    return own.empty() ? std::nullopt : std::optional(fact == own.end() ? own.front() : *fact);
  }

  void addMetrics() {
    std::map<std::string, metric::Definition> all;
    for (const base::Item& item : version_.items(base::item_kind::kMetric)) {
      base::checkpoint();
      all.emplace(item.name, metric::definitionFrom(item.name, item.definition));
    }
    for (const auto& [name, definition] : all) {
      const metric::Definition* input = &definition;
      for (std::size_t i = 0; i < all.size() && !factOf(*input) && !input->metrics.empty(); ++i) {
        input = all.contains(input->metrics[0]) ? &all.at(input->metrics[0]) : input;
      }
      if (model_.tables.empty()) {
        return;
      }
      Table& table = model_.tables[factOf(*input).value_or(0)];
      if (definition.nature == metric::Nature::RowCount && table.rowCountMetric < 0) {
        table.rowCountMetric = static_cast<int>(model_.metrics.size());
      }
      const int fact = factOf(*input).value_or(0);
      const int time = timeColumnOf(fact, definition.timeColumn.value_or(input->timeColumn.value_or("")));
      if (time >= 0) {
        // What a steward counts a table's rows by is the time of those rows.
        model_.columns[time].timeCost = 0;
        model_.columns[time].isTime = model_.columns[time].isOwnTime = true;
      }
      model_.metrics.push_back({definition, fact, time});
    }
  }

  void addComputedDimensions() {
    for (const base::Item& item : version_.items(base::item_kind::kDimension)) {
      base::checkpoint();
      const metric::ComputedDimension dimension = metric::dimensionFrom(item.definition);
      if (!tables_.contains(dimension.table)) {
        continue;
      }
      Column column{.table = tables_.at(dimension.table),
                    .name = dimension.name,
                    .label = dimension.name,
                    .said = {.description = dimension.description.value_or(""), .synonyms = dimension.synonyms},
                    .words = wordsOf(dimension.name),
                    .isComputed = true};
      for (const std::string& outcome : outcomesOf(dimension.expression)) {
        column.said.meanings[outcome] = {outcome};
      }
      column.kind = column.said.meanings.empty() ? ValueKind::Other : ValueKind::Text;
      model_.columns.push_back(std::move(column));
    }
  }

  // Among the columns of the table and its ancestors, nearest first.
  int timeColumnOf(int fact, std::string written) const {
    std::erase(written, '"');
    written = "." + text::foldCase(written);
    std::vector<int> tables = {fact};
    for (std::size_t i = 0; i < tables.size() && written.size() > 1; ++i) {
      const Table& table = model_.tables[tables[i]];
      for (const int id : table.columns) {
        const std::string name = "." + text::foldCase(model_.columns[id].name);
        if (written == name || written.ends_with("." + text::foldCase(table.name.name) + name)) {
          return id;
        }
      }
      for (const int link : table.parents) {
        if (std::ranges::count(tables, model_.links[link].parent) == 0) {
          tables.push_back(model_.links[link].parent);
        }
      }
    }
    return -1;
  }

  const base::Version& version_;
  Model model_;
  std::map<schema::TableName, int> tables_;
};

}  // namespace

Model modelOf(const base::Version& version) { return ModelBuilder(version).build(); }

std::string nounOf(const Table& table) {
  Words words = table.words;
  if (words.size() > 1 && lore().logEndings.contains(words.back())) {
    words.pop_back();
  }
  return words.empty() ? "" : words.back();
}

std::string targetOf(const Model& model, int column) {
  return model.tables[model.columns[column].table].name.name + "." + model.columns[column].name;
}

std::vector<int> readableColumns(const Model& model, schema::Catalog& catalog, int table) {
  const schema::TablePtr live = catalog.table(model.tables[table].name);
  std::vector<int> readable;
  std::ranges::copy_if(model.tables[table].columns, std::back_inserter(readable), [&](int id) {
    const std::optional<int> index = live && live->readable ? live->find(model.columns[id].name) : std::nullopt;
    return index && live->columns[*index].readable;
  });
  return readable;
}

}  // namespace coa::reader
