// From a finished draft to classes, properties, shapes and triples maps.

#include <map>

#include "base/cancellation.h"
#include "induce/draft.h"
#include "mapping/natural.h"
#include "mapping/r2rml.h"
#include "mapping/template.h"
#include "text/names.h"

namespace coa::induce {
namespace {

using mapping::TermMap;

std::string labelOf(const TermName& name) { return text::joinWords(text::splitName(name.text), " "); }

std::string linkLabelOf(const TermName& name) {
  text::NameWords words = text::splitName(name.text);
  if (words.size() > 1 && words.back() == "ref") {
    words.pop_back();
  }
  return text::joinWords(words, " ");
}

// A link from a column with an expanded name takes those words, less the ending.
std::string linkLabelOf(const Entity& entity, const Link& link) {
  const ColumnNames& columns = link.join->columns;
  const std::string& expanded = findColumn(*entity.table, columns[0])->label;
  if (columns.size() > 1 || expanded.empty()) {
    return linkLabelOf(link.name);
  }
  for (const std::string_view ending : {" id", " identifier", " key", " code", " number"}) {
    if (expanded.ends_with(ending)) {
      return expanded.substr(0, expanded.size() - ending.size());
    }
  }
  return expanded;
}

bool reachesOneRow(const Link& link) {
  return std::ranges::any_of(link.parent->table->keys,
                             [&](const SourceKey& key) { return containsAll(link.join->parentColumns, key.columns); });
}

bool isInherited(const Entity& entity, const TermName& literal) {
  for (const Link* up = entity.superLink; up != nullptr; up = up->parent->superLink) {
    base::checkpoint();
    if (std::ranges::count(up->parent->literals, literal.text, &TermName::text) > 0) {
      return true;
    }
  }
  return false;
}

class ItemBuilder {
 public:
  explicit ItemBuilder(const Draft& draft) : draft_(draft) {}

  std::vector<base::Item> build() && {
    for (const Entity& entity : draft_.entities) {
      base::checkpoint();
      addTable(entity);
      shapes_.emplace(&entity, shapeOf(entity));
    }
    for (const Entity& junction : draft_.entities) {
      for (const Shortcut& shortcut : junction.shortcuts) {
        base::checkpoint();
        items_.push_back(mapping::toItem(mapOf(junction, shortcut)));
        shapes_.at(shortcut.near->parent).properties.push_back(shapeOf(junction, shortcut));
      }
    }
    for (const auto& [entity, shape] : shapes_) {
      base::checkpoint();
      items_.push_back(ontology::toItem(shape));
      for (const ontology::PropertyShape& use : shape.properties) {
        addProperty(use);
      }
    }
    for (const auto& [iri, property] : properties_) {
      base::checkpoint();
      items_.push_back(ontology::toItem(property));
    }
    return std::move(items_);
  }

 private:
  void addTable(const Entity& entity) {
    const SourceTable& table = *entity.table;
    const ontology::Class term = classOf(entity);
    const mapping::TriplesMap map = mapOf(entity);
    items_.push_back(ontology::toItem(term));
    items_.push_back(mapping::toItem(map));
    if (table.filter) {
      items_.push_back(ontology::filterItem(table.name, *table.filter));
    }
    for (std::size_t i = 0; i < table.classes.size(); ++i) {
      DefinedClass defined = table.classes[i];
      defined.name = entity.definedClassNames[i];
      std::ranges::move(definedClassItems(draft_.baseIri, defined, term, map), std::back_inserter(items_));
    }
    items_.insert(items_.end(), table.metrics.begin(), table.metrics.end());
  }

  ontology::Class classOf(const Entity& entity) const {
    ontology::Class term{.iri = draft_.iri(entity.className),
                         .label = entity.table->label.empty() ? labelOf(entity.className) : entity.table->label,
                         .words = entity.table->words,
                         .table = entity.table->name,
                         .key = rowIdentity(entity).columns,
                         .rowPath = entity.rowPath};
    if (entity.superLink != nullptr) {
      term.superClasses.push_back(draft_.iri(entity.superLink->parent->className));
    }
    if (const SourceKey* inferred = inferredKeyOf(*entity.table); inferred != nullptr && term.key.empty()) {
      term.inferredKey = inferred->columns;
    }
    return term;
  }

  std::vector<ontology::ValueRule> rulesOf(const Entity& entity, const SourceColumn& column) const {
    std::vector<ontology::ValueRule> rules;
    for (const SourceRule& rule : column.rules) {
      if (rule.column.empty()) {
        rules.push_back({rule.constraint, "", rule.number});
      } else if (!rule.via.empty()) {
        const auto link = std::ranges::find_if(entity.links, [&](const Link& each) {
          return each.join->columns == rule.via && each.join->parent == rule.parent;
        });
        const Entity* parent = link == entity.links.end() ? nullptr : link->parent;
        if (const SourceColumn* other = parent == nullptr ? nullptr : findColumn(*parent->table, rule.column)) {
          rules.push_back({rule.constraint, draft_.iri(parent->literals[other - parent->table->columns.data()]), "",
                           draft_.iri(link->name)});
        }
      } else if (const SourceColumn* other = findColumn(*entity.table, rule.column)) {
        rules.push_back({rule.constraint, draft_.iri(entity.literals[other - entity.table->columns.data()]), ""});
      }
    }
    return rules;
  }

  // coa_internal.publish_words() keeps to the same rule.
  void addProperty(const ontology::PropertyShape& use) {
    const auto kind = use.link ? ontology::PropertyKind::Link : ontology::PropertyKind::Literal;
    const auto [known, isNew] =
        properties_.try_emplace(use.property, ontology::Property{use.property, use.label, kind, use.words});
    if (!isNew && known->second.words != use.words) {
      known->second.words = {};
    }
  }

  ontology::Shape shapeOf(const Entity& entity) const {
    ontology::Shape shape{.iri = draft_.baseIri + "shapes#" + entity.className.text,
                          .targetClass = draft_.iri(entity.className),
                          .table = entity.table->name};
    for (std::size_t i = 0; i < entity.literals.size(); ++i) {
      const SourceColumn& column = entity.table->columns[i];
      shape.properties.push_back({.property = draft_.iri(entity.literals[i]),
                                  .label = column.label.empty() ? labelOf(entity.literals[i]) : column.label,
                                  .words = column.words,
                                  .columns = {column.name},
                                  .required = column.notNull,
                                  .datatype = std::string(mapping::naturalDatatype(column.kind)),
                                  .sqlType = column.sqlType,
                                  .allowedValues = column.labels,
                                  .role = column.role,
                                  .personal = column.personal,
                                  .rules = rulesOf(entity, column)});
    }
    for (const Link& link : entity.links) {
      shape.properties.push_back(shapeOf(entity, link));
    }
    return shape;
  }

  ontology::LinkTarget targetOf(const Link& link) const {
    return {draft_.iri(link.parent->className), link.join->parent, link.join->parentColumns, std::nullopt};
  }

  ontology::PropertyShape shapeOf(const Entity& entity, const Link& link) const {
    const ColumnNames& columns = link.join->columns;
    const auto notNull = [&](const std::string& name) { return findColumn(*entity.table, name)->notNull; };
    return {.property = draft_.iri(link.name),
            .label = linkLabelOf(entity, link),
            .words = columns.size() == 1 ? findColumn(*entity.table, columns[0])->words : ontology::Words(),
            .origin = link.join->origin,
            .columns = columns,
            .required = std::ranges::all_of(columns, notNull),
            .singleValued = reachesOneRow(link),
            .link = targetOf(link)};
  }

  ontology::PropertyShape shapeOf(const Entity& junction, const Shortcut& shortcut) const {
    ontology::LinkTarget target = targetOf(*shortcut.far);
    target.junction = junction.table->name;
    return {.property = draft_.iri(shortcut.name),
            .label = linkLabelOf(shortcut.name),
            .origin = shortcut.far->join->origin,
            .columns = shortcut.far->join->columns,
            .singleValued = false,
            .link = std::move(target)};
  }

  std::string mapName(const Entity& entity) const { return draft_.baseIri + "mapping#" + entity.className.text; }

  TermMap predicate(const TermName& name) const { return {.value = draft_.iri(name)}; }

  mapping::Reference referenceOf(const Link& link) const {
    mapping::Reference reference{.parentMap = mapName(*link.parent)};
    for (std::size_t i = 0; i < link.join->columns.size(); ++i) {
      reference.conditions.push_back({link.join->columns[i], link.join->parentColumns[i]});
    }
    return reference;
  }

  TermMap subjectOf(const Entity& entity) const {
    const RowIdentity identity = rowIdentity(entity);
    if (identity.columns.empty()) {
      return {.source = TermMap::Source::Row, .kind = rdf::TermKind::Blank};
    }
    mapping::Template iri{std::vector<std::string>(identity.columns.size(), "/"), identity.columns};
    iri.fragments.front() = draft_.baseIri + identity.root->rowPath + '/';
    iri.fragments.emplace_back();
    return {.source = TermMap::Source::Template, .value = iri.text()};
  }

  static mapping::TriplesMap emptyMap(std::string name, const SourceTable& table) {
    mapping::TriplesMap map{.name = std::move(name), .table = table.name};
    for (const SourceKey& key : table.keys) {
      if (key.bySteward && hasColumns(table, key.columns)) {
        map.assertedKeys.push_back(key.columns);
      }
    }
    return map;
  }

  mapping::TriplesMap mapOf(const Entity& entity) const {
    mapping::TriplesMap map = emptyMap(mapName(entity), *entity.table);
    map.subject = subjectOf(entity);
    map.classes = {draft_.iri(entity.className)};
    for (std::size_t i = 0; i < entity.literals.size(); ++i) {
      if (!isInherited(entity, entity.literals[i])) {
        map.predicateObjects.push_back(
            {.predicate = predicate(entity.literals[i]),
             .object = {TermMap::Source::Column, rdf::TermKind::Literal, entity.table->columns[i].name}});
      }
    }
    for (const Link& link : entity.links) {
      map.predicateObjects.push_back({.predicate = predicate(link.name), .reference = referenceOf(link)});
    }
    return map;
  }

  mapping::TriplesMap mapOf(const Entity& junction, const Shortcut& shortcut) const {
    mapping::TriplesMap map = emptyMap(mapName(junction) + '-' + shortcut.name.text, *junction.table);
    map.subjectReference = referenceOf(*shortcut.near);
    map.predicateObjects.push_back({.predicate = predicate(shortcut.name), .reference = referenceOf(*shortcut.far)});
    return map;
  }

  const Draft& draft_;
  std::vector<base::Item> items_;
  std::map<const Entity*, ontology::Shape> shapes_;
  std::map<std::string, ontology::Property> properties_;
};

}  // namespace

std::vector<base::Item> definedClassItems(const std::string& baseIri, const DefinedClass& defined,
                                          const ontology::Class& parent, const mapping::TriplesMap& parentMap) {
  const ontology::Class term{.iri = base::VersionInfo{.baseIri = baseIri}.vocabularyIri() + defined.name,
                             .label = labelOf({defined.name}),
                             .words = defined.words,
                             .table = parent.table,
                             .key = parent.key,
                             .superClasses = {parent.iri},
                             .condition = defined.condition};
  const mapping::TriplesMap map{.name = baseIri + "mapping#" + defined.name,
                                .table = parentMap.table,
                                .assertedKeys = parentMap.assertedKeys,
                                .subject = parentMap.subject,
                                .classes = {term.iri},
                                .condition = defined.condition};
  return {ontology::toItem(term), mapping::toItem(map)};
}

std::vector<base::Item> itemsOf(const Draft& draft) { return ItemBuilder(draft).build(); }

}  // namespace coa::induce
