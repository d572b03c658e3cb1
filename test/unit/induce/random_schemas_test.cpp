// Schemas drawn from a few names that are made to clash, each then changed and induced again.

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "base/listed_version.h"
#include "induce/induced.h"
#include "mapping/export.h"
#include "mapping/template.h"
#include "ontology/export.h"
#include "rdf/parsed_turtle.h"

namespace coa::induce {
namespace {

class SchemaMaker {
 public:
  explicit SchemaMaker(unsigned seed) : random_(seed) {}

  void grow(std::vector<SourceTable>& tables) {
    for (int i = 0; i < 4; ++i) {
      addTable(tables);
    }
    for (SourceTable& each : tables) {
      addColumn(each);
      addJoin(each, pick(tables));
      addJoin(each, pick(tables));
    }
  }

 private:
  template <class T>
  const T& pick(const std::vector<T>& choices) {
    return choices[random_() % choices.size()];
  }

  void addTable(std::vector<SourceTable>& tables) {
    SourceTable added{.name = {pick<std::string>({"a", "a", "b"}),
                               pick<std::string>({"a", "b", "as", "A", "a_b", "b as", "..", "고객", "?>\"{"})}};
    if (std::ranges::count(tables, added.name, &SourceTable::name) > 0) {
      return;
    }
    ColumnNames key;
    for (std::size_t count = random_() % 3; count > 0; --count) {
      if (addColumn(added)) {
        key.push_back(added.columns.back().name);
      }
    }
    if (!key.empty()) {
      added.keys.push_back({key, true});
    }
    tables.push_back(std::move(added));
  }

  bool addColumn(SourceTable& to) {
    const std::string name = pick<std::string>({"id", "a", "A", "a_id", "aId", "a_key", "b_id", "a_ref", "a_b", "\\}"});
    const bool wanted = random_() % 4 > 0 && std::ranges::count(to.columns, name, &SourceColumn::name) == 0;
    if (wanted) {
      to.columns.push_back({.name = name, .kind = schema::TypeKind::Integer});
    }
    return wanted;
  }

  void addJoin(SourceTable& child, const SourceTable& parent) {
    if (parent.keys.empty() || child.columns.empty()) {
      return;
    }
    const bool fromKey = !child.keys.empty() && random_() % 2 == 0;
    SourceJoin added{fromKey ? child.keys[0].columns : ColumnNames{pick(child.columns).name}, parent.name,
                     parent.keys[0].columns};
    const auto isSame = [&](const SourceJoin& j) { return j.columns == added.columns && j.parent == added.parent; };
    if (added.columns.size() == added.parentColumns.size() && std::ranges::none_of(child.joins, isSame)) {
      child.joins.push_back(std::move(added));
    }
  }

  std::mt19937 random_;
};

std::set<std::string> contentsOf(const Induced& induced) {
  std::set<std::string> contents;
  for (const base::Item& item : induced.proposal.items) {
    contents.insert(item.kind + item.name + item.definition);
  }
  return contents;
}

// Every name with what it stands for.
std::set<std::string> meaningsOf(const Induced& induced) {
  std::set<std::string> meanings;
  for (const ontology::Class& term : induced.terms.classes) {
    meanings.insert(term.iri + ' ' + term.rowPath + ' ' + ontology::tableMention(term.table));
  }
  for (const ontology::Shape& shape : induced.terms.shapes) {
    for (const ontology::PropertyShape& use : shape.properties) {
      if (!use.link || !use.link->junction) {  // A junction that gains a column is one no more.
        meanings.insert(shape.targetClass + ' ' + use.property + ' ' + use.columns[0]);
      }
    }
  }
  return meanings;
}

void expectDistinctNames(const Induced& induced) {
  std::set<std::string> items;
  for (const base::Item& item : induced.proposal.items) {
    EXPECT_TRUE(items.insert(item.kind + item.name).second) << item.name;
  }
  std::map<std::string, bool> isLink;
  for (const ontology::Shape& shape : induced.terms.shapes) {
    std::set<std::string> own;
    for (const ontology::PropertyShape& use : shape.properties) {
      EXPECT_TRUE(own.insert(use.property).second) << use.property;
      EXPECT_EQ(isLink.emplace(use.property, use.link.has_value()).first->second, use.link.has_value()) << use.property;
    }
  }
}

void expectDisjointRows(const Induced& induced) {
  std::vector<std::vector<std::string>> earlier;
  for (const mapping::TriplesMap& map : induced.maps) {
    if (map.subject.source == mapping::TermMap::Source::Template &&
        !induced.superClasses().contains(Induced::local(map.classes.at(0)))) {
      const std::vector<std::string> fragments = mapping::Template::parse(map.subject.value).fragments;
      for (const std::vector<std::string>& other : earlier) {
        EXPECT_FALSE(mapping::mayOverlap(fragments, other)) << fragments[0] << " and " << other[0];
      }
      earlier.push_back(fragments);
    }
  }
}

// Among tables that share row IRIs, a literal that two have is the same part of the key in both.
void expectNoMergedValues(const Induced& induced) {
  std::map<std::string, std::ptrdiff_t> keyPartOf;
  for (const mapping::TriplesMap& map : induced.maps) {
    const mapping::Template iri = mapping::Template::parse(map.subject.value);
    for (const mapping::PredicateObjectMap& pair : map.predicateObjects) {
      if (!iri.columns.empty() && !pair.reference) {
        const auto part = std::ranges::find(iri.columns, pair.object.value);
        const auto [known, isNew] =
            keyPartOf.emplace(iri.fragments[0] + pair.predicate.value, part - iri.columns.begin());
        EXPECT_TRUE(isNew || (part != iri.columns.end() && known->second == part - iri.columns.begin()))
            << known->first;
      }
    }
  }
}

TEST(RandomSchemas, KeepEveryPromise) {
  for (unsigned seed = 0; seed < 150 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    SchemaMaker maker(seed);
    std::vector<SourceTable> tables;
    Induced before(tables);
    for (int round = 0; round < 3; ++round) {
      maker.grow(tables);
      Induced after(tables, before.terms);
      expectDistinctNames(after);
      expectDisjointRows(after);
      expectNoMergedValues(after);
      EXPECT_TRUE(std::ranges::includes(meaningsOf(after), meaningsOf(before)));
      EXPECT_EQ(contentsOf(Induced(tables, after.terms)), contentsOf(after));
      before = std::move(after);
    }
    const base::ListedVersion version(before.proposal.items);
    EXPECT_NO_THROW(rdf::ParsedTurtle(ontology::exportTurtle(version) + mapping::exportTurtle(version)));
  }
}

}  // namespace
}  // namespace coa::induce
