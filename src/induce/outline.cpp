// The structure of a draft: which key identifies a row, which joins are links, and which tables are junctions.

#include <map>
#include <tuple>

#include "base/cancellation.h"
#include "induce/draft.h"
#include "schema/quoting.h"
#include "text/names.h"

namespace coa::induce {
namespace {

bool identifiesEveryRow(const SourceTable& table, const SourceKey& key) {
  const auto notNull = [&](const std::string& name) { return findColumn(table, name)->notNull; };
  return !key.inferred && hasColumns(table, key.columns) &&
         (key.primary || key.bySteward || std::ranges::all_of(key.columns, notNull));
}

const SourceKey* chooseRowKey(const Entity& entity) {
  const auto rank = [&](const SourceKey& key) {
    const bool published = entity.publishedClass != nullptr && entity.publishedClass->key == key.columns;
    return std::tuple(!key.primary, !key.bySteward, !published, key.columns.size());
  };
  const SourceKey* best = nullptr;
  for (const SourceKey& key : entity.table->keys) {
    if (identifiesEveryRow(*entity.table, key) && (best == nullptr || rank(key) < rank(*best))) {
      best = &key;
    }
  }
  return best;
}

std::string noteOnMissingKey(const SourceTable& table) {
  const SourceKey* inferred = inferredKeyOf(table);
  return schema::quoteTable(table.name) +
         (inferred == nullptr ? " has no key, so its rows are blank nodes. coa.set_key() gives it one."
                              : " has the inferred key (" + text::joinWords(inferred->columns, ", ") +
                                    "). Its rows are blank nodes until coa.approve(id) or coa.set_key() confirms it.");
}

void addLinks(Entity& entity, const std::map<schema::TableName, Entity*>& byTable, std::vector<std::string>& notes) {
  for (const SourceJoin& join : entity.table->joins) {
    base::checkpoint();
    const auto parent = byTable.find(join.parent);
    if (parent != byTable.end() && hasColumns(*entity.table, join.columns) &&
        hasColumns(*parent->second->table, join.parentColumns)) {
      entity.links.push_back({&join, parent->second, {}});
    } else {
      notes.push_back(schema::quoteTable(entity.table->name) + " (" + text::joinWords(join.columns, ", ") +
                      ") is not a link, because " + schema::quoteTable(join.parent) +
                      " or a column of the join is not approved.");
    }
  }
}

// Leaves out a link such as (tenant_id) beside (tenant_id, order_id).
std::vector<const Link*> widestLinks(const Entity& entity) {
  std::vector<const Link*> widest;
  for (const Link& link : entity.links) {
    base::checkpoint();
    const ColumnNames& columns = link.join->columns;
    if (std::ranges::none_of(entity.links, [&](const Link& other) {
          return other.join->columns.size() > columns.size() && containsAll(other.join->columns, columns);
        })) {
      widest.push_back(&link);
    }
  }
  return widest;
}

// A pure junction holds two links and nothing else, and either end may repeat.
void addShortcuts(Entity& entity) {
  const std::vector<const Link*> ends = widestLinks(entity);
  if (ends.size() != 2) {
    return;
  }
  const ColumnNames& left = ends[0]->join->columns;
  const ColumnNames& right = ends[1]->join->columns;
  const auto inAnEnd = [&](const SourceColumn& c) { return contains(left, c.name) || contains(right, c.name); };
  const auto withinAnEnd = [&](const SourceKey& k) {
    return containsAll(left, k.columns) || containsAll(right, k.columns);
  };
  if (!containsAll(left, right) && std::ranges::all_of(entity.table->columns, inAnEnd) &&
      std::ranges::none_of(entity.table->keys, withinAnEnd)) {
    entity.shortcuts = {{ends[0], ends[1], {}}, {ends[1], ends[0], {}}};
  }
}

}  // namespace

const SourceColumn* findColumn(const SourceTable& table, const std::string& name) {
  const auto found = std::ranges::find(table.columns, name, &SourceColumn::name);
  return found == table.columns.end() ? nullptr : &*found;
}

bool hasColumns(const SourceTable& table, const ColumnNames& names) {
  return std::ranges::all_of(names, [&](const std::string& name) { return findColumn(table, name) != nullptr; });
}

const SourceKey* inferredKeyOf(const SourceTable& table) {
  const auto found = std::ranges::find_if(
      table.keys, [&](const SourceKey& key) { return key.inferred && hasColumns(table, key.columns); });
  return found == table.keys.end() ? nullptr : &*found;
}

Draft outline(const std::string& baseIri, const std::vector<SourceTable>& tables, const Published& published) {
  Draft draft{.baseIri = baseIri, .vocabularyIri = base::VersionInfo{.baseIri = baseIri}.vocabularyIri()};
  draft.entities.reserve(tables.size());
  std::map<schema::TableName, Entity*> byTable;
  for (const SourceTable& table : tables) {
    draft.entities.push_back({.table = &table, .literals = std::vector<TermName>(table.columns.size())});
    byTable[table.name] = &draft.entities.back();
  }
  for (const ontology::Class& term : published.classes) {
    if (term.condition) {
      draft.publishedDefinedClasses.insert(term.iri.substr(draft.vocabularyIri.size()));
    } else if (const auto found = byTable.find(term.table); found != byTable.end()) {
      found->second->publishedClass = &term;
    }
  }
  for (const ontology::Shape& shape : published.shapes) {
    if (const auto found = byTable.find(shape.table); found != byTable.end()) {
      found->second->publishedShape = &shape;
    }
  }
  for (Entity& entity : draft.entities) {
    base::checkpoint();
    entity.key = chooseRowKey(entity);
    if (entity.key == nullptr) {
      draft.notes.push_back(noteOnMissingKey(*entity.table));
    }
    addLinks(entity, byTable, draft.notes);
    addShortcuts(entity);
  }
  return draft;
}

}  // namespace coa::induce
