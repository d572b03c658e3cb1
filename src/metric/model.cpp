#include "metric/model.h"

#include <algorithm>

#include "base/cancellation.h"
#include "mapping/published_tables.h"
#include "metric/prefer.h"
#include "metric/routes.h"
#include "ontology/terms.h"
#include "rdf/local_name.h"
#include "schema/quoting.h"
#include "sqltext/tokens.h"
#include "text/names.h"

namespace coa::metric {
namespace {

// So that bill_to, billTo and "BillTo" are one name.
std::string linkKey(std::string name) {
  std::erase(name, '_');
  return sqltext::folded(name);
}

std::string snakeCase(const text::NameWords& words) { return sqltext::folded(text::joinWords(words, "_")); }

std::vector<std::string> namesOfLink(const Link& link, const std::string& property) {
  std::vector<std::string> names;
  text::NameWords words = text::splitName(rdf::localName(property));
  if (words.size() > 1 && words.back() == "ref") {
    names.push_back(snakeCase({words.begin(), words.end() - 1}));
  }
  names.push_back(snakeCase(words));
  if (link.childColumns.size() == 1) {
    names.push_back(link.childColumns[0]);
    words = text::splitName(link.childColumns[0]);
    if (const std::string last = sqltext::folded(words.back());
        words.size() > 1 && (last == "id" || last == "key" || last == "code" || last == "identifier")) {
      names.push_back(snakeCase({words.begin(), words.end() - 1}));
    }
  }
  return names;
}

template <class Value>
void addUnique(std::vector<Value>& list, const Value& value) {
  if (list.empty() || !(list.back() == value)) {
    list.push_back(value);
  }
}

template <class Value>
std::vector<Value> listAt(const std::map<std::string, std::vector<Value>>& index, const std::string& key) {
  const auto found = index.find(key);
  return found == index.end() ? std::vector<Value>() : found->second;
}

// A class that a condition defines is true or false of each row of its table.
std::vector<ComputedDimension> classesAsDimensions(const base::Version& version) {
  std::vector<ComputedDimension> dimensions;
  for (const base::Item& item : version.items(base::item_kind::kClass)) {
    if (const ontology::Class term = ontology::classFrom(item.name, item.definition); term.condition) {
      dimensions.push_back({.table = term.table,
                            .name = std::string(rdf::localName(term.iri)),
                            .expression = '(' + term.condition->sql(schema::quoteTable(term.table)) + ") IS TRUE",
                            .synonyms = term.words.synonyms,
                            .description = term.words.description,
                            .origin = "class"});
    }
  }
  return dimensions;
}

}  // namespace

bool Step::reachesOne() const {
  const auto isJoined = [this](const std::string& column) { return std::ranges::count(toColumns(), column) > 0; };
  return (!inverse && link->toKey) ||
         std::ranges::any_of(to().keys, [&](const ColumnNames& key) { return std::ranges::all_of(key, isJoined); });
}

std::optional<std::string> ModelTable::findColumn(const std::string& written) const {
  if (columns.contains(written) || computed.contains(written)) {
    return written;
  }
  ColumnNames alike;
  const auto isAlike = [&](const std::string& known) { return sqltext::folded(known) == written; };
  std::ranges::copy_if(columns, std::back_inserter(alike), isAlike);
  for (const auto& [known, dimension] : computed) {
    if (isAlike(known)) {
      alike.push_back(known);
    }
  }
  return alike.size() == 1 ? std::optional(alike[0]) : std::nullopt;
}

Model::Model(const base::Version& version) : exposed_(mapping::publishedTables(version)) {
  for (const auto& [name, columns] : exposed_) {
    tables_[name] = {.name = name, .columns = columns};
  }
  readShapes(version);
  readMaps(version);
  for (auto& [name, filter] : ontology::tableFilters(version)) {
    if (const auto table = tables_.find(name); table != tables_.end()) {
      table->second.filter = std::move(filter);
    }
  }
  for (const auto& [name, table] : tables_) {
    base::checkpoint();
    byName_[sqltext::folded(name.name)].push_back(&table);
    for (const std::string& column : table.columns) {
      addUnique(byColumn_[sqltext::folded(column)], &table);
    }
  }
  for (const base::Item& item : version.items(base::item_kind::kDimension)) {
    add(dimensionFrom(item.definition));
  }
  for (const ComputedDimension& dimension : classesAsDimensions(version)) {
    const ModelTable* table = find(dimension.table);
    if (table != nullptr && !table->findColumn(dimension.name) && !table->findColumn(sqltext::folded(dimension.name))) {
      add(dimension);
    }
  }
}

void Model::readShapes(const base::Version& version) {
  for (const base::Item& item : version.items(base::item_kind::kClass)) {
    const ontology::Class term = ontology::classFrom(item.name, item.definition);
    if (const auto table = tables_.find(term.table); table != tables_.end() && !term.key.empty()) {
      addUnique(table->second.keys, term.key);
    }
  }
  for (const base::Item& item : version.items(base::item_kind::kShape)) {
    base::checkpoint();
    const ontology::Shape shape = ontology::shapeFrom(item.name, item.definition);
    const auto table = tables_.find(shape.table);
    for (const ontology::PropertyShape& use : shape.properties) {
      if (table != tables_.end() && !use.link) {
        table->second.columns.insert(use.columns.at(0));
        table->second.descriptions[use.columns[0]] = use.words.description;
      } else if (use.link && !use.link->junction) {
        addLink(shape.table, use.link->table,
                {.childColumns = use.columns, .parentColumns = use.link->columns, .toKey = use.singleValued},
                use.property);
      }
    }
  }
}

// An imported mapping has no shapes, so its references are its joins.
void Model::readMaps(const base::Version& version) {
  std::map<std::string, mapping::TriplesMap> maps;
  for (const base::Item& item : version.items(base::item_kind::kTriplesMap)) {
    maps.emplace(item.name, mapping::triplesMapFrom(item.name, item.definition));
  }
  for (const auto& [name, map] : maps) {
    base::checkpoint();
    if (const auto table = tables_.find(map.table); table != tables_.end()) {
      std::ranges::copy(map.assertedKeys, std::back_inserter(table->second.keys));
    }
    for (const mapping::PredicateObjectMap& pair : map.predicateObjects) {
      if (map.imported && pair.reference && !pair.reference->conditions.empty()) {
        Link link;
        for (const mapping::JoinCondition& condition : pair.reference->conditions) {
          link.childColumns.push_back(condition.child);
          link.parentColumns.push_back(condition.parent);
        }
        addLink(map.table, maps.at(pair.reference->parentMap).table, std::move(link), pair.predicate.value);
      }
    }
  }
}

void Model::addLink(const schema::TableName& child, const schema::TableName& parent, Link link,
                    const std::string& property) {
  link.child = find(child);
  link.parent = find(parent);
  const auto isSame = [&](const Step& step) {
    return !step.inverse && &step.to() == link.parent && step.fromColumns() == link.childColumns &&
           step.toColumns() == link.parentColumns;
  };
  if (link.child == nullptr || link.parent == nullptr || std::ranges::any_of(link.child->steps, isSame)) {
    return;
  }
  link.names = namesOfLink(link, property);
  const Link* added = &links_.emplace_back(std::move(link));
  tables_.at(child).steps.push_back({added, false});
  tables_.at(parent).steps.push_back({added, true});
  for (const std::string& name : added->names) {
    addUnique(byLinkName_[linkKey(name)], {added, false});
    addUnique(byLinkName_[linkKey(name + std::string(kInverseEnding))], {added, true});
  }
}

void Model::add(const ComputedDimension& dimension) {
  if (const auto table = tables_.find(dimension.table);
      table != tables_.end() && table->second.computed.insert_or_assign(dimension.name, dimension).second) {
    byColumn_[sqltext::folded(dimension.name)].push_back(&table->second);
  }
}

const ModelTable* Model::find(const schema::TableName& name) const {
  const auto found = tables_.find(name);
  return found == tables_.end() ? nullptr : &found->second;
}

Tables Model::tablesNamed(const std::string& name) const {
  Tables tables = listAt(byName_, sqltext::folded(name));
  prefer(tables, [&](const ModelTable* table) { return table->name.name == name; });
  return tables;
}

Tables Model::tablesWith(const std::string& column) const {
  Tables tables = listAt(byColumn_, sqltext::folded(column));
  std::erase_if(tables, [&](const ModelTable* table) { return !table->findColumn(column); });
  return tables;
}

std::vector<Step> Model::stepsNamed(const std::string& name) const { return listAt(byLinkName_, linkKey(name)); }

const std::vector<Path>& Model::routes(const ModelTable& from, const ModelTable& to) const {
  const auto found = routes_.find({&from, &to});
  return found != routes_.end() ? found->second
                                : routes_.emplace(std::pair(&from, &to), findRoutes(from, to)).first->second;
}

}  // namespace coa::metric
