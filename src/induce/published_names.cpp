// A published name never changes on its own, so these are given out before any new one.

#include "base/cancellation.h"
#include "induce/draft.h"

namespace coa::induce {
namespace {

TermName publishedName(const Draft& draft, const std::string& iri) {
  return iri.starts_with(draft.vocabularyIri) ? TermName{iri.substr(draft.vocabularyIri.size()), true} : TermName{};
}

template <class Matches>
TermName publishedProperty(const Draft& draft, const Entity& owner, Matches matches) {
  base::checkpoint();
  if (owner.publishedShape == nullptr) {
    return {};
  }
  const std::vector<ontology::PropertyShape>& properties = owner.publishedShape->properties;
  const auto found = std::ranges::find_if(properties, matches);
  return found == properties.end() ? TermName{} : publishedName(draft, found->property);
}

// The parent's columns are not compared: a link keeps its name when the parent renames its key.
bool describesLink(const ontology::PropertyShape& shape, const Link& link,
                   const std::optional<schema::TableName>& junction) {
  return shape.link && shape.link->junction == junction && shape.link->table == link.join->parent &&
         std::ranges::is_permutation(shape.columns, link.join->columns);
}

void recallLinks(const Draft& draft, Entity& entity) {
  for (Link& link : entity.links) {
    const bool hasTwin = std::ranges::any_of(entity.links, [&](const Link& other) {
      return &other != &link && other.parent == link.parent &&
             std::ranges::is_permutation(other.join->columns, link.join->columns);
    });
    link.name = publishedProperty(draft, entity, [&](const ontology::PropertyShape& shape) {
      return describesLink(shape, link, std::nullopt) &&
             (!hasTwin || (shape.columns == link.join->columns && shape.link->columns == link.join->parentColumns));
    });
  }
  for (Shortcut& shortcut : entity.shortcuts) {
    shortcut.name = publishedProperty(draft, *shortcut.near->parent, [&](const ontology::PropertyShape& shape) {
      return describesLink(shape, *shortcut.far, entity.table->name);
    });
  }
}

}  // namespace

void recallPublishedNames(Draft& draft) {
  for (Entity& entity : draft.entities) {
    if (entity.publishedClass != nullptr) {
      entity.className = publishedName(draft, entity.publishedClass->iri);
    }
    for (std::size_t i = 0; i < entity.literals.size(); ++i) {
      entity.literals[i] = publishedProperty(draft, entity, [&](const ontology::PropertyShape& shape) {
        return !shape.link && contains(shape.columns, entity.table->columns[i].name);
      });
    }
    recallLinks(draft, entity);
  }
}

}  // namespace coa::induce
