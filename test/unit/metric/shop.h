#pragma once

#include <algorithm>
#include <map>

#include "mapping/r2rml.h"
#include "metric/check.h"
#include "ontology/terms.h"

namespace coa::metric {

// A published namespace in memory, with the tables shop.orders and shop.visits. Its runner accepts any statement: the
// server's part is tested in test/pgtap.
class Shop final : public base::Version, public schema::Catalog, public base::SqlRunner {
 public:
  Shop() {
    using enum schema::TypeKind;
    addTable("orders",
             {{"id", Integer, true}, {"amount", Numeric}, {"quantity", Integer}, {"status", Text}, {"day", Date}},
             {"purchase", "주문"});
    addTable("visits", {{"id", Integer, true}, {"seconds", Integer}, {"day", Date}}, {"방문"});
  }

  // Returns the definition, and then those that it renewed.
  std::vector<Definition> define(const Definition& definition) {
    Checker checker(*this, *this, *this);
    checker.propose(definition);
    checker.check(definition.name);
    checker.checkDependents();
    std::vector<Definition> changed;
    for (const base::Item& item : checker.items()) {
      add(item);
      changed.push_back(definitionFrom(item.name, item.definition));
    }
    return changed;
  }

  const base::VersionInfo& info() const override { return info_; }

  std::optional<std::string> definition(std::string_view kind, const std::string& name) const override {
    const auto found = items_.find({std::string(kind), name});
    return found == items_.end() ? std::nullopt : std::optional(found->second.definition);
  }

  std::vector<std::string> names(std::string_view kind) const override {
    std::vector<std::string> result;
    std::ranges::transform(items(kind), std::back_inserter(result), &base::Item::name);
    return result;
  }

  std::vector<base::Item> items(std::string_view kind) const override {
    std::vector<base::Item> result;
    for (const auto& [key, item] : items_) {
      if (item.kind == kind) {
        result.push_back(item);
      }
    }
    return result;
  }

  std::vector<base::Item> itemsMentioning(std::string_view kind, const std::string& mention) const override {
    std::vector<base::Item> result = items(kind);
    std::erase_if(result, [&](const base::Item& item) { return std::ranges::count(item.mentions, mention) == 0; });
    return result;
  }

  schema::TablePtr table(const schema::TableName& name) override { return tables_[name]; }
  bool sortsByCodePoint() const override { return true; }

  std::vector<base::ResultColumn> describe(const std::string& /*sql*/) override { return {}; }
  std::vector<base::ResultRow> run(const std::string& /*sql*/) override { return {}; }

 private:
  void add(const base::Item& item) { items_[{item.kind, item.name}] = item; }

  void addTable(const std::string& name, std::vector<schema::Column> columns, std::vector<std::string> synonyms) {
    const schema::TableName table{"shop", name};
    mapping::TriplesMap map{.name = name, .table = table};
    for (const schema::Column& column : columns) {
      map.predicateObjects.push_back({.object = {.source = mapping::TermMap::Source::Column, .value = column.name}});
    }
    add(mapping::toItem(map));
    add(ontology::toItem(
        ontology::Class{.iri = name, .label = name, .words = {.synonyms = std::move(synonyms)}, .table = table}));
    tables_[table] = std::make_shared<const schema::Table>(schema::Table{table, std::move(columns)});
  }

  base::VersionInfo info_{"shop", "https://coa.example/shop/", 1};
  std::map<std::pair<std::string, std::string>, base::Item> items_;
  std::map<schema::TableName, schema::TablePtr> tables_;
};

}  // namespace coa::metric
