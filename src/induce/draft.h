#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "induce/induce.h"
#include "mapping/r2rml.h"

// The working state of an induction, and the steps that fill it in. Names here are local: they lack the vocabulary IRI.
namespace coa::induce {

struct Entity;

struct TermName {
  std::string text;
  bool published = false;
};

struct Link {
  const SourceJoin* join = nullptr;
  Entity* parent = nullptr;
  TermName name;
};

// A direct link from one parent of a junction table to the other.
struct Shortcut {
  const Link* near = nullptr;
  const Link* far = nullptr;
  TermName name;
};

// A table on its way to being a class.
struct Entity {
  const SourceTable* table = nullptr;
  const ontology::Class* publishedClass = nullptr;
  const ontology::Shape* publishedShape = nullptr;

  const SourceKey* key = nullptr;  // Null when rows are blank nodes.
  TermName className;
  std::string rowPath;
  std::vector<TermName> literals;  // One for each column.
  std::vector<Link> links;
  std::vector<Shortcut> shortcuts;
  const Link* superLink = nullptr;             // To the superclass, whose row IRIs this class shares.
  std::vector<std::string> definedClassNames;  // One for each of the table's defined classes.
};

struct Draft {
  std::string baseIri;
  std::string vocabularyIri;
  std::vector<Entity> entities;  // Never resized once there are links.
  std::vector<std::string> notes;
  std::set<std::string> publishedDefinedClasses;

  std::string iri(const TermName& name) const { return vocabularyIri + name.text; }
};

// The steps, in order.
Draft outline(const std::string& baseIri, const std::vector<SourceTable>& tables, const Published& published);
void recallPublishedNames(Draft& draft);
void nameClasses(Draft& draft);
void nameProperties(Draft& draft);
void chooseSubclasses(Draft& draft);
std::vector<base::Item> itemsOf(const Draft& draft);

// The class and the triples map, from those of its table.
std::vector<base::Item> definedClassItems(const std::string& baseIri, const DefinedClass& defined,
                                          const ontology::Class& parent, const mapping::TriplesMap& parentMap);

// The entity whose row IRIs this one uses, and this one's own columns in the order of those IRIs.
struct RowIdentity {
  const Entity* root = nullptr;
  ColumnNames columns;
};
RowIdentity rowIdentity(const Entity& entity);

// Null when the table has no such column.
const SourceColumn* findColumn(const SourceTable& table, const std::string& name);
bool hasColumns(const SourceTable& table, const ColumnNames& names);

// Null when it has none.
const SourceKey* inferredKeyOf(const SourceTable& table);

inline bool contains(const ColumnNames& columns, const std::string& name) {
  return std::ranges::find(columns, name) != columns.end();
}

inline bool containsAll(const ColumnNames& columns, const ColumnNames& wanted) {
  return std::ranges::all_of(wanted, [&](const std::string& name) { return contains(columns, name); });
}

// The stem, or the stem with the first number that makes it free.
template <class IsTaken>
std::string numberedUntilFree(const std::string& stem, IsTaken isTaken) {
  std::string name = stem;
  for (int number = 2; isTaken(name); ++number) {
    name = stem + '_' + std::to_string(number);
  }
  return name;
}

}  // namespace coa::induce
