#pragma once

#include <map>
#include <string>
#include <vector>

#include "induce/induce.h"
#include "mapping/r2rml.h"

namespace coa::induce {

// "schema.table", or a table of schema s.
inline schema::TableName tableNamed(const std::string& name) {
  const std::size_t dot = name.find('.');
  return dot == std::string::npos ? schema::TableName{"s", name}
                                  : schema::TableName{name.substr(0, dot), name.substr(dot + 1)};
}

inline SourceJoin join(ColumnNames columns, const std::string& parent, ColumnNames parentColumns = {"id"}) {
  return {std::move(columns), tableNamed(parent), std::move(parentColumns)};
}

// The columns are integers: those of the primary key, then the others.
inline SourceTable table(const std::string& name, const ColumnNames& key, const ColumnNames& others = {},
                         std::vector<SourceJoin> joins = {}) {
  SourceTable result{.name = tableNamed(name), .joins = std::move(joins)};
  for (const ColumnNames* group : {&key, &others}) {
    for (const std::string& column : *group) {
      result.columns.push_back({.name = column, .kind = schema::TypeKind::Integer, .notNull = group == &key});
    }
  }
  if (!key.empty()) {
    result.keys.push_back({.columns = key, .primary = true});
  }
  return result;
}

// A proposal read back from its items. Names and templates come without the base IRI.
class Induced {
 public:
  explicit Induced(const std::vector<SourceTable>& tables, const Published& published = {})
      : proposal(propose("http://x/", tables, published)) {
    for (const base::Item& item : proposal.items) {
      if (item.kind == base::item_kind::kClass) {
        terms.classes.push_back(ontology::classFrom(item.name, item.definition));
      } else if (item.kind == base::item_kind::kShape) {
        terms.shapes.push_back(ontology::shapeFrom(item.name, item.definition));
      } else if (item.kind == base::item_kind::kTriplesMap) {
        maps.push_back(mapping::triplesMapFrom(item.name, item.definition));
      }
    }
  }

  static std::string local(const std::string& iri) { return iri.substr(iri.find('#') + 1); }

  const mapping::TriplesMap& mapOf(const std::string& name) const {
    return maps.at(static_cast<std::size_t>(std::ranges::find(maps, tableNamed(name), &mapping::TriplesMap::table) -
                                            maps.begin()));
  }

  std::string className(const std::string& name) const { return local(mapOf(name).classes.at(0)); }
  std::string rows(const std::string& name) const { return mapOf(name).subject.value.substr(9); }

  std::vector<std::string> properties(const std::string& name) const {
    std::vector<std::string> names;
    for (const mapping::PredicateObjectMap& pair : mapOf(name).predicateObjects) {
      names.push_back(local(pair.predicate.value));
    }
    return names;
  }

  // "link: subject's map -> object's map", for the links that run through a junction.
  std::vector<std::string> shortcuts() const {
    std::vector<std::string> result;
    for (const mapping::TriplesMap& map : maps) {
      if (map.subjectReference) {
        const mapping::PredicateObjectMap& pair = map.predicateObjects.at(0);
        result.push_back(local(pair.predicate.value) + ": " + local(map.subjectReference->parentMap) + " -> " +
                         local(pair.reference.value_or(mapping::Reference()).parentMap));
      }
    }
    return result;
  }

  std::map<std::string, std::string> superClasses() const {
    std::map<std::string, std::string> result;
    for (const ontology::Class& term : terms.classes) {
      for (const std::string& superClass : term.superClasses) {
        result[local(term.iri)] = local(superClass);
      }
    }
    return result;
  }

  Proposal proposal;
  Published terms;
  std::vector<mapping::TriplesMap> maps;
};

}  // namespace coa::induce
