#include "fuzz/store.h"

#include <algorithm>
#include <charconv>
#include <iterator>

#include "base/listed_version.h"
#include "induce/induce.h"
#include "metric/check.h"

namespace coa::fuzz {
namespace {

induce::SourceColumn column(std::string name, schema::TypeKind kind, ontology::ColumnRole role,
                            ontology::Words words = {}) {
  return {.name = std::move(name), .kind = kind, .words = std::move(words), .role = role};
}

// Its key is the column id, and each reference adds the column <name>_id.
induce::SourceTable sourceTable(const std::string& name, const std::string& korean,
                                std::vector<induce::SourceColumn> columns,
                                const std::map<std::string, std::string>& references) {
  induce::SourceTable table{.name = {"shop", name}, .columns = std::move(columns), .words = {.synonyms = {korean}}};
  table.columns.insert(table.columns.begin(), {.name = "id", .kind = schema::TypeKind::Integer, .notNull = true});
  table.keys.push_back({.columns = {"id"}, .primary = true});
  for (const auto& [link, parent] : references) {
    table.columns.push_back({.name = link + "_id", .kind = schema::TypeKind::Integer});
    table.joins.push_back({{link + "_id"}, {"shop", parent}, {"id"}});
  }
  return table;
}

std::vector<induce::SourceTable> sourceTables() {
  using Kind = schema::TypeKind;
  using Role = ontology::ColumnRole;
  const ontology::Words statuses{.synonyms = {"상태"}, .meanings = {{"P", {"paid", "결제"}}, {"C", {"cancelled"}}}};
  return {
      sourceTable("customers", "고객",
                  {column("name", Kind::Text, Role::Name, {.synonyms = {"이름"}}),
                   column("city", Kind::Text, Role::Category, {.synonyms = {"도시"}}),
                   column("birth_date", Kind::Date, Role::Time), column("is_active", Kind::Boolean, Role::Flag),
                   column("token", Kind::Uuid, Role::Identifier)},
                  {{"referrer", "customers"}}),
      sourceTable("products", "제품",
                  {column("title", Kind::Text, Role::Name), column("weight_kg", Kind::Double, Role::Amount),
                   column("price", Kind::Numeric, Role::Amount, {.synonyms = {"가격"}}),
                   column("release_year", Kind::SmallInt, Role::Time), column("warranty", Kind::Interval, Role::Other)},
                  {}),
      sourceTable(
          "orders", "주문",
          {column("amount", Kind::Numeric, Role::Amount, {.synonyms = {"금액"}}),
           column("status", Kind::Char, Role::Category, statuses), column("ordered_at", Kind::TimestampTz, Role::Time)},
          {{"customer", "customers"}}),
      sourceTable("order_lines", "품목", {column("quantity", Kind::BigInt, Role::Amount)},
                  {{"order", "orders"}, {"product", "products"}}),
  };
}

schema::Table liveTable(const induce::SourceTable& source) {
  schema::Table table{.name = source.name, .keys = {{0}}};
  for (const induce::SourceColumn& each : source.columns) {
    table.columns.push_back({each.name, each.kind, each.notNull});
  }
  for (const induce::SourceJoin& join : source.joins) {
    table.foreignKeys.push_back({{table.find(join.columns[0]).value_or(0)}, join.parent, join.parentColumns});
  }
  return table;
}

}  // namespace

Store::Store() {
  const std::vector<induce::SourceTable> sources = sourceTables();
  for (const induce::SourceTable& source : sources) {
    tables_[source.name] = std::make_shared<const schema::Table>(liveTable(source));
  }
  std::vector<base::Item> items = induce::propose("http://x/", sources, {}).items;
  const base::ListedVersion induced(items);
  metric::Checker checker(induced, *this, *this);
  for (const metric::Definition& definition : std::vector<metric::Definition>{
           {"revenue", "sum(orders.amount)", "orders.ordered_at", "orders.status = 'P'", {"매출"}},
           {"order_count", "count(orders)", "orders.ordered_at"},
           {"basket", "revenue / order_count"},
       }) {
    checker.propose(definition);
    checker.check(definition.name);
  }
  std::ranges::copy(checker.items(), std::back_inserter(items));
  version_ = std::make_shared<const base::ListedVersion>(std::move(items));
}

std::vector<base::ResultRow> Store::storedValues(const std::string& sql) {
  static const std::multimap<std::string, std::string> kValues{
      {"name", "Kim"}, {"name", "O'Neil"}, {"city", "Seoul"}, {"city", "부산"}, {"title", "Blue Kettle"}};
  std::vector<base::ResultRow> rows;
  for (const auto& [name, value] : kValues) {
    const std::string alias = name + " AS c";
    const std::size_t found = sql.find(alias);
    int id = 0;
    // The question's own words are in the SQL too.
    if (found != std::string::npos &&
        std::from_chars(sql.data() + found + alias.size(), sql.data() + sql.size(), id).ec == std::errc()) {
      rows.push_back({{std::to_string(id), value}});
    }
  }
  return rows;
}

schema::TablePtr Store::table(const schema::TableName& name) {
  const auto found = tables_.find(name);
  return found == tables_.end() ? nullptr : found->second;
}

Store& store() {
  static Store instance;
  return instance;
}

}  // namespace coa::fuzz
