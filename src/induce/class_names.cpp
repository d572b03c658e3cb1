// The names of classes and the paths of their rows.

#include <map>
#include <set>
#include <utility>

#include "base/cancellation.h"
#include "induce/draft.h"
#include "rdf/percent_encoding.h"
#include "schema/quoting.h"
#include "text/names.h"

namespace coa::induce {
namespace {

// The row paths in use. "sales/orders/{id}" must not stand beside "sales/{a}/{b}", though "sales/{id}" is fine.
class RowPaths {
 public:
  bool isTaken(const std::string& path, const Entity& entity) const {
    return paths_.contains(path) || (isQualified(path) ? plain_ : qualified_).contains(footprint(path, entity));
  }

  void give(std::string path, Entity& entity) {
    paths_.insert(path);
    (isQualified(path) ? qualified_ : plain_).insert(footprint(path, entity));
    entity.rowPath = std::move(path);
  }

 private:
  using Footprint = std::pair<std::string, std::size_t>;  // The first segment, and how many follow it.

  static bool isQualified(const std::string& path) { return path.find('/') != std::string::npos; }
  static Footprint footprint(const std::string& path, const Entity& entity) {
    const std::size_t keySize = entity.key == nullptr ? 0 : entity.key->columns.size();
    return {path.substr(0, path.find('/')), keySize + (isQualified(path) ? 1 : 0)};
  }

  std::set<std::string> paths_;
  std::set<Footprint> plain_;
  std::set<Footprint> qualified_;
};

// A resolver would read "." and ".." as steps along the path.
std::string pathSegment(const std::string& name) {
  return name == "." || name == ".." ? '~' + name : rdf::encodeIriSegment(name);
}

std::string plainClassName(const Entity& entity) {
  return text::upperCamel(text::withSingularEnd(text::splitName(entity.table->name.name)));
}

// The tables whose class name a table of another schema wants too.
std::set<const Entity*> clashingAcrossSchemas(const Draft& draft) {
  std::map<std::string, std::vector<const Entity*>> byName;
  for (const Entity& entity : draft.entities) {
    base::checkpoint();
    byName[plainClassName(entity)].push_back(&entity);
  }
  std::set<const Entity*> clashing;
  for (const auto& [name, group] : byName) {
    const std::string& first = group.front()->table->name.schema;
    if (std::ranges::any_of(group, [&](const Entity* other) { return other->table->name.schema != first; })) {
      clashing.insert(group.begin(), group.end());
    }
  }
  return clashing;
}

// For a table whose plain name is taken or wanted elsewhere.
std::string distinctClassName(const Entity& entity, bool qualify, const std::set<std::string>& taken) {
  const std::string prefix = qualify ? text::upperCamel(text::splitName(entity.table->name.schema)) : "";
  std::string name = prefix + plainClassName(entity);
  if (taken.contains(name)) {
    name = prefix + text::upperCamel(text::splitName(entity.table->name.name));
  }
  if (taken.contains(name) && entity.key != nullptr) {
    name += text::upperCamel(text::splitName(text::joinWords(entity.key->columns, " ")));
  }
  return numberedUntilFree(name, [&](const std::string& candidate) { return taken.contains(candidate); });
}

void giveClassNames(Draft& draft, const std::set<const Entity*>& clashing) {
  std::set<std::string> taken = draft.publishedDefinedClasses;
  for (const Entity& entity : draft.entities) {
    taken.insert(entity.className.text);
  }
  // Plain names first, so that sales.orders cannot take :SalesOrder from a table named sales_orders.
  // Of category and categories, the singular one has the first claim.
  for (const bool singularOnly : {true, false}) {
    for (Entity& entity : draft.entities) {
      base::checkpoint();
      const std::string name = plainClassName(entity);
      const bool inTurn = !singularOnly || name == text::upperCamel(text::splitName(entity.table->name.name));
      if (entity.className.text.empty() && inTurn && !clashing.contains(&entity) && taken.insert(name).second) {
        entity.className.text = name;
      }
    }
  }
  for (Entity& entity : draft.entities) {
    base::checkpoint();
    if (entity.className.text.empty()) {
      entity.className.text = distinctClassName(entity, clashing.contains(&entity), taken);
      taken.insert(entity.className.text);
      draft.notes.push_back(schema::quoteTable(entity.table->name) + " is :" + entity.className.text +
                            ", because another table would also be :" + plainClassName(entity) + ".");
    }
  }
}

void giveDefinedClassNames(Draft& draft) {
  std::set<std::string> taken;
  for (const Entity& entity : draft.entities) {
    taken.insert(entity.className.text);
  }
  for (Entity& entity : draft.entities) {
    base::checkpoint();
    for (const DefinedClass& defined : entity.table->classes) {
      const std::string name = numberedUntilFree(defined.name, [&](const auto& each) { return taken.contains(each); });
      taken.insert(name);
      entity.definedClassNames.push_back(name);
      if (name != defined.name) {
        draft.notes.push_back("The class " + defined.name + " of " + schema::quoteTable(entity.table->name) +
                              " is :" + name + ", because another class has that name.");
      }
    }
  }
}

void giveRowPaths(Draft& draft, const std::set<const Entity*>& clashing) {
  RowPaths paths;
  const auto offer = [&paths](Entity& entity, std::string path) {
    base::checkpoint();
    if (entity.rowPath.empty() && !paths.isTaken(path, entity)) {
      paths.give(std::move(path), entity);
    }
  };
  for (Entity& entity : draft.entities) {
    if (entity.publishedClass != nullptr) {
      offer(entity, entity.publishedClass->rowPath);
    }
  }
  for (Entity& entity : draft.entities) {
    if (clashing.contains(&entity)) {
      offer(entity, pathSegment(entity.table->name.schema) + '/' + pathSegment(entity.table->name.name));
    }
  }
  for (Entity& entity : draft.entities) {
    if (!clashing.contains(&entity)) {
      offer(entity, pathSegment(entity.table->name.name));
    }
  }
  for (Entity& entity : draft.entities) {
    const std::string schema = pathSegment(entity.table->name.schema);
    const std::string table = '/' + pathSegment(entity.table->name.name);
    const auto isTaken = [&](const std::string& first) { return paths.isTaken(first + table, entity); };
    offer(entity, numberedUntilFree(schema, isTaken) + table);
  }
}

}  // namespace

void nameClasses(Draft& draft) {
  const std::set<const Entity*> clashing = clashingAcrossSchemas(draft);
  giveClassNames(draft, clashing);
  giveDefinedClassNames(draft);
  giveRowPaths(draft, clashing);
}

}  // namespace coa::induce
