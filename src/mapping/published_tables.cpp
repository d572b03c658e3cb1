#include "mapping/published_tables.h"

#include <algorithm>

#include "base/cancellation.h"
#include "mapping/template.h"

namespace coa::mapping {
namespace {

void addQueryTables(const SqlQuery& query, const std::set<std::string>& outputs, PublishedTables& tables) {
  const auto add = [&](const std::vector<ColumnReference>& columns) {
    for (const ColumnReference& column : columns) {
      tables[query.tables.at(column.table)].insert(column.name);
    }
  };
  for (const schema::TableName& table : query.tables) {
    tables.try_emplace(table);
  }
  for (const QueryColumn& column : query.columns) {
    if (outputs.contains(column.name)) {
      add(column.value.columns);
    }
  }
  for (const auto& [left, right] : query.joins) {
    add({left, right});
  }
  for (const SqlFragment& condition : query.conditions) {
    add(condition.columns);
  }
  add(query.reads);
}

}  // namespace

void noteColumnsUsed(const TriplesMap& map, ColumnsByMap& used) {
  std::set<std::string>& own = used[map.name];
  const auto note = [&](const TermMap& term, const std::optional<Reference>& reference = std::nullopt) {
    base::checkpoint();
    if (reference) {
      for (const JoinCondition& condition : reference->conditions) {
        own.insert(condition.child);
        used[reference->parentMap].insert(condition.parent);
      }
    } else if (term.source == TermMap::Source::Column) {
      own.insert(term.value);
    } else if (term.source == TermMap::Source::Template) {
      const Template parsed = Template::parse(term.value);
      own.insert(parsed.columns.begin(), parsed.columns.end());
    }
  };
  note(map.subject, map.subjectReference);
  std::ranges::for_each(map.graphs, note);
  for (const PredicateObjectMap& pair : map.predicateObjects) {
    note(pair.predicate);
    note(pair.object, pair.reference);
    std::ranges::for_each(pair.graphs, note);
  }
}

PublishedTables publishedTables(const base::Version& version) {
  ColumnsByMap used;
  std::vector<TriplesMap> sources;
  for (const base::Item& item : version.items(base::item_kind::kTriplesMap)) {
    TriplesMap map = triplesMapFrom(item.name, item.definition);
    noteColumnsUsed(map, used);
    sources.push_back({.name = item.name, .table = std::move(map.table), .query = std::move(map.query)});
  }
  PublishedTables tables;
  for (const TriplesMap& map : sources) {
    base::checkpoint();
    if (map.query) {
      addQueryTables(*map.query, used.at(map.name), tables);
    } else {
      tables[map.table].merge(used.at(map.name));
    }
  }
  return tables;
}

}  // namespace coa::mapping
