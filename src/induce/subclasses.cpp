// A table whose key leads to its parent's key is a subclass and shares the parent's row IRIs. The tables that share
// IRIs form a family, in which one property must never hold the values of two columns.

#include <map>
#include <set>

#include "base/cancellation.h"
#include "induce/draft.h"
#include "schema/quoting.h"
#include "text/names.h"

namespace coa::induce {
namespace {

std::size_t positionOf(const ColumnNames& columns, const std::string& name) {
  return static_cast<std::size_t>(std::ranges::find(columns, name) - columns.begin());
}

// Whether equal values give the same IRI, which a date and a timestamp, or char(2) and char(5), do not.
bool printAlike(const SourceColumn& left, const SourceColumn& right) {
  if (left.kind != right.kind) {
    return schema::Type(left.kind).isInteger() && schema::Type(right.kind).isInteger();
  }
  return left.kind != schema::TypeKind::Char || left.sqlType == right.sqlType;
}

bool leadsKeyToKey(const Entity& entity, const Link& link) {
  const SourceJoin& join = *link.join;
  // Shared IRIs would make two rows one on the strength of a guess.
  const bool inferred = join.origin == "profiled" || join.origin == "model";
  if (inferred || entity.key == nullptr || link.parent->key == nullptr ||
      !(entity.key->primary || entity.key->bySteward) ||
      !std::ranges::is_permutation(join.columns, entity.key->columns) ||
      !std::ranges::is_permutation(join.parentColumns, link.parent->key->columns)) {
    return false;
  }
  return std::ranges::equal(join.columns, join.parentColumns, [&](const std::string& own, const std::string& parents) {
    return printAlike(*findColumn(*entity.table, own), *findColumn(*link.parent->table, parents));
  });
}

// The entity itself, then its superclasses.
std::vector<const Entity*> lineage(const Entity& entity) {
  std::vector<const Entity*> line = {&entity};
  while (line.back()->superLink != nullptr) {
    base::checkpoint();
    line.push_back(line.back()->superLink->parent);
  }
  return line;
}

// A property of a table, with what decides its value. Two with the same non-empty source always agree.
struct Claim {
  TermName* name;
  std::string source;
};

std::vector<Claim> claimsOf(Entity& entity) {
  const ColumnNames key = rowIdentity(entity).columns;
  const auto keyPart = [&](const std::string& column) { return std::to_string(positionOf(key, column)) + ' '; };
  std::vector<Claim> claims;
  for (std::size_t i = 0; i < entity.literals.size(); ++i) {
    const std::string& column = entity.table->columns[i].name;
    claims.push_back({&entity.literals[i], contains(key, column) ? keyPart(column) : ""});
  }
  for (Link& link : entity.links) {
    std::string source;
    if (&link == entity.superLink) {
      source = "self";
    } else if (containsAll(key, link.join->columns)) {
      source = link.parent->className.text;
      for (std::size_t i = 0; i < link.join->columns.size(); ++i) {
        source += ' ' + keyPart(link.join->columns[i]) + schema::quoteIdentifier(link.join->parentColumns[i]);
      }
    }
    claims.push_back({&link.name, source});
  }
  return claims;
}

// The properties of some tables, and those among them that would merge different values.
class Ledger {
 public:
  bool wouldMerge(const Claim& claim) const {
    const auto found = sources_.find(claim.name->text);
    return found != sources_.end() && (claim.source.empty() || claim.source != found->second);
  }
  bool merges(const Claim& claim) const { return merged_.contains(claim.name->text); }

  void add(const Claim& claim) {
    base::checkpoint();
    if (wouldMerge(claim)) {
      merged_.insert(claim.name->text);
    }
    sources_.emplace(claim.name->text, claim.source);
  }

 private:
  std::map<std::string, std::string> sources_;
  std::set<std::string> merged_;
};

class SubclassChooser {
 public:
  explicit SubclassChooser(Draft& draft) : draft_(draft) {}

  void choose() {
    keepPublished();
    for (auto& [root, members] : publishedFamilies_) {
      renameNewClashes(members);
    }
    for (const auto& [depth, candidates] : proposeNew()) {
      admit(candidates);
    }
  }

 private:
  static bool mayExtend(const Entity& entity, const Link& link) {
    return leadsKeyToKey(entity, link) && lineage(*link.parent).back() != &entity;
  }

  void keepPublished() {
    for (Entity& entity : draft_.entities) {
      for (const Link& link : entity.links) {
        if (entity.superLink == nullptr && entity.publishedClass != nullptr &&
            contains(entity.publishedClass->superClasses, draft_.iri(link.parent->className)) &&
            mayExtend(entity, link)) {
          entity.superLink = &link;
        }
      }
    }
    for (Entity& entity : draft_.entities) {
      publishedFamilies_[lineage(entity).back()].push_back(&entity);
    }
  }

  // A published family stays together, so a column that is new to it gives way.
  void renameNewClashes(const std::vector<Entity*>& members) {
    Ledger ledger;
    for (const bool published : {true, false}) {
      for (Entity* member : members) {
        for (const Claim& claim : claimsOf(*member)) {
          if (claim.name->published != published) {
            continue;
          }
          if (!published && ledger.wouldMerge(claim)) {
            rename(*member, *claim.name);
          }
          ledger.add(claim);
        }
      }
    }
  }

  void rename(const Entity& entity, TermName& name) {
    std::set<std::string>& taken = propertyNames();
    const std::string plain = name.text;
    name.text = numberedUntilFree(text::lowerCamel(text::splitName(entity.className.text)) + text::upperCamel({plain}),
                                  [&](const std::string& candidate) { return taken.contains(candidate); });
    taken.insert(name.text);
    draft_.notes.push_back(schema::quoteTable(entity.table->name) + " has :" + name.text +
                           ", because a table that shares its row IRIs has :" + plain + ".");
  }

  std::set<std::string>& propertyNames() {
    if (propertyNames_.empty()) {
      for (Entity& entity : draft_.entities) {
        for (const Claim& claim : claimsOf(entity)) {
          propertyNames_.insert(claim.name->text);
        }
        for (const Shortcut& shortcut : entity.shortcuts) {
          propertyNames_.insert(shortcut.name.text);
        }
      }
    }
    return propertyNames_;
  }

  // A link that was published between two keys, yet made no subclass, records a choice to keep the tables apart.
  static bool publishedApart(const Entity& entity, const Link& link) {
    const auto hadThisKey = [](const Entity& e) {
      return e.publishedClass != nullptr && std::ranges::is_permutation(e.publishedClass->key, e.key->columns);
    };
    return link.name.published && hadThisKey(entity) && hadThisKey(*link.parent);
  }

  // Makes every other possible subclass one for now, and lists them by depth.
  std::map<std::size_t, std::vector<Entity*>> proposeNew() {
    std::vector<Entity*> candidates;
    for (Entity& entity : draft_.entities) {
      for (const Link& link : entity.links) {
        if (entity.superLink == nullptr && mayExtend(entity, link) && !publishedApart(entity, link)) {
          entity.superLink = &link;
          candidates.push_back(&entity);
        }
      }
    }
    std::map<std::size_t, std::vector<Entity*>> byDepth;
    for (Entity* candidate : candidates) {
      byDepth[lineage(*candidate).size()].push_back(candidate);
    }
    return byDepth;
  }

  // Of an entity and its published subclasses, which go wherever it goes.
  std::vector<Claim> claimsFrom(const Entity* top) {
    std::vector<Claim> claims;
    for (Entity* member : publishedFamilies_.at(top)) {
      std::ranges::move(claimsOf(*member), std::back_inserter(claims));
    }
    return claims;
  }

  Ledger& familyOf(const Entity* root) {
    const auto [family, isNew] = families_.try_emplace(root);
    if (isNew) {
      for (const Claim& claim : claimsFrom(root)) {
        family->second.add(claim);
      }
    }
    return family->second;
  }

  // Candidates of one depth are judged together, so that of two siblings that clash neither is favoured.
  void admit(const std::vector<Entity*>& candidates) {
    std::map<const Entity*, Ledger> siblings;
    for (const Entity* candidate : candidates) {
      Ledger& ledger = siblings[lineage(*candidate).back()];
      for (const Claim& claim : claimsFrom(candidate)) {
        ledger.add(claim);
      }
    }
    for (Entity* candidate : candidates) {
      const Entity* root = lineage(*candidate).back();
      Ledger& family = familyOf(root);
      const std::vector<Claim> claims = claimsFrom(candidate);
      const auto clash = std::ranges::find_if(
          claims, [&](const Claim& claim) { return family.wouldMerge(claim) || siblings[root].merges(claim); });
      if (clash != claims.end()) {
        keepApart(*candidate, *clash->name);
        continue;
      }
      for (const Claim& claim : claims) {
        family.add(claim);
      }
    }
  }

  void keepApart(Entity& entity, const TermName& property) {
    draft_.notes.push_back(
        ':' + entity.className.text + " is linked to :" + entity.superLink->parent->className.text +
        " and is not its subclass, because shared row IRIs would merge two columns into :" + property.text + ".");
    entity.superLink = nullptr;
  }

  Draft& draft_;
  std::map<const Entity*, std::vector<Entity*>> publishedFamilies_;  // By root. A lone table is a family of one.
  std::map<const Entity*, Ledger> families_;
  std::set<std::string> propertyNames_;
};

}  // namespace

RowIdentity rowIdentity(const Entity& entity) {
  const std::vector<const Entity*> line = lineage(entity);
  RowIdentity identity{line.back(), line.back()->key == nullptr ? ColumnNames() : line.back()->key->columns};
  for (auto step = line.rbegin() + 1; step != line.rend(); ++step) {
    const SourceJoin& join = *(*step)->superLink->join;
    for (std::string& column : identity.columns) {
      column = join.columns[positionOf(join.parentColumns, column)];
    }
  }
  return identity;
}

void chooseSubclasses(Draft& draft) { SubclassChooser(draft).choose(); }

}  // namespace coa::induce
