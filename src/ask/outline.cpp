#include "ask/outline.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>

#include "base/cancellation.h"
#include "mapping/r2rml.h"
#include "mapping/template.h"
#include "ontology/axioms.h"
#include "text/names.h"

namespace coa::ask {
namespace {

using mapping::TermMap;
using mapping::TriplesMap;

std::vector<std::string> columnsOfTerm(const TermMap& term) {
  if (term.source == TermMap::Source::Template) {
    return mapping::Template::parse(term.value).columns;
  }
  return term.source == TermMap::Source::Column ? std::vector{term.value} : std::vector<std::string>{};
}

// Maps whose templates differ only in their columns speak of the same things.
std::string subjectsOf(const TermMap& term, const std::string& mapName) {
  return term.source == TermMap::Source::Template
             ? text::joinWords(mapping::Template::parse(term.value).fragments, "{}")
             : mapName;
}

TableColumns readsOf(const TriplesMap& map, const std::vector<std::string>& columns) {
  if (!map.query) {
    return {{map.table, {columns.begin(), columns.end()}}};
  }
  TableColumns reads;
  std::vector<mapping::ColumnReference> references = map.query->reads;
  for (const mapping::QueryColumn& output : map.query->columns) {
    if (std::ranges::count(columns, output.name) > 0) {
      references.insert(references.end(), output.value.columns.begin(), output.value.columns.end());
    }
  }
  for (const mapping::ColumnReference& reference : references) {
    reads[map.query->tables.at(reference.table)].insert(reference.name);
  }
  return reads;
}

class ImportedTopics {
 public:
  explicit ImportedTopics(const base::Version& version) {
    for (const base::Item& item : version.items(base::item_kind::kTriplesMap)) {
      base::checkpoint();
      if (TriplesMap map = mapping::triplesMapFrom(item.name, item.definition); map.imported) {
        maps_.emplace(item.name, std::move(map));
      }
    }
    for (const auto& [name, map] : maps_) {
      std::vector<std::string>& classes = classes_[subjectsOf(map.subject, name)];
      classes.insert(classes.end(), map.classes.begin(), map.classes.end());
      for (const mapping::PredicateObjectMap& pair : map.predicateObjects) {
        if (pair.predicate.value == rdf::kType && pair.object.source == TermMap::Source::Constant) {
          classes.push_back(pair.object.value);
        }
      }
    }
  }

  // The first class of some subjects gets their properties, and the others stand beside it.
  void appendTo(std::vector<Topic>& topics) const {
    std::map<std::string, std::size_t> bySubjects;
    for (const auto& [name, map] : maps_) {
      const auto [entry, isNew] = bySubjects.try_emplace(subjectsOf(map.subject, name), topics.size());
      if (isNew) {
        topics.push_back({.term = {.iri = firstClassOf(entry->first)}, .induced = false});
      }
      addMap(map, topics[entry->second]);
    }
    for (const auto& [subjects, index] : bySubjects) {
      const Topic first{.term = topics[index].term, .tables = topics[index].tables};
      for (const std::string& iri : std::set(classes_.at(subjects).begin(), classes_.at(subjects).end())) {
        if (iri != first.term.iri) {
          topics.push_back(
              {.term = {.iri = iri, .superClasses = {first.term.iri}}, .tables = first.tables, .induced = false});
        }
      }
    }
  }

 private:
  std::string firstClassOf(const std::string& subjects) const {
    const auto found = classes_.find(subjects);
    return found == classes_.end() || found->second.empty() ? "" : found->second[0];
  }

  void addMap(const TriplesMap& map, Topic& topic) const {
    const std::vector<schema::TableName> tables = map.query ? map.query->tables : std::vector{map.table};
    topic.tables.insert(tables.begin(), tables.end());
    for (const mapping::PredicateObjectMap& pair : map.predicateObjects) {
      if (pair.predicate.source != TermMap::Source::Constant || pair.predicate.value == rdf::kType) {
        continue;
      }
      ontology::PropertyShape shape{.property = pair.predicate.value, .datatype = pair.object.datatype};
      if (!pair.reference) {
        shape.columns = columnsOfTerm(pair.object);
        if (pair.object.kind != rdf::TermKind::Literal) {
          shape.link = {.classIri = firstClassOf(subjectsOf(pair.object, ""))};
        }
      } else if (const auto parent = maps_.find(pair.reference->parentMap); parent != maps_.end()) {
        shape.link = {firstClassOf(subjectsOf(parent->second.subject, parent->first)), parent->second.table};
        for (const mapping::JoinCondition& condition : pair.reference->conditions) {
          shape.columns.push_back(condition.child);
          shape.link->columns.push_back(condition.parent);
        }
      }
      TableColumns reads = readsOf(map, shape.columns);
      if (map.query || (!pair.reference && pair.object.source != TermMap::Source::Column)) {
        shape.columns.clear();  // They are not a table's own values.
      }
      topic.members.push_back({std::move(shape), std::move(reads)});
    }
  }

  std::map<std::string, TriplesMap> maps_;
  std::map<std::string, std::vector<std::string>> classes_;
};

// An imported mapping says nothing about its terms, but an imported ontology may.
void addWordsOfOntologies(const base::Version& version, std::span<Topic> topics) {
  std::map<std::string, ontology::TermSummary> summaries;
  for (const base::Item& item :
       version.itemsMentioning(base::item_kind::kAxioms, std::string(ontology::mention::kTerm))) {
    base::checkpoint();
    const nlohmann::json stored = nlohmann::json::parse(item.definition);
    ontology::TermSummary& summary = summaries[ontology::termOf(item)];
    summary.label = summary.label.empty() ? stored.value("label", "") : summary.label;
    summary.description = summary.description.empty() ? stored.value("description", "") : summary.description;
  }
  for (Topic& topic : topics) {
    topic.term.label = summaries[topic.term.iri].label;
    topic.term.words.description = summaries[topic.term.iri].description;
    for (Member& member : topic.members) {
      member.shape.label = summaries[member.iri()].label;
      member.shape.words.description = summaries[member.iri()].description;
    }
  }
}

}  // namespace

std::optional<ColumnName> Member::column() const {
  if (shape.link || shape.columns.size() != 1) {
    return std::nullopt;
  }
  return ColumnName{reads.begin()->first, shape.columns[0]};
}

Outline::Outline(const base::Version& version) : vocabulary_(version.info().vocabularyIri()) {
  addInduced(version);
  addImported(version);
  for (std::size_t index = 0; index < topics_.size(); ++index) {
    connect(index);
  }
}

void Outline::addInduced(const base::Version& version) {
  for (const base::Item& item : version.items(base::item_kind::kClass)) {
    base::checkpoint();
    Topic topic{.term = ontology::classFrom(item.name, item.definition)};
    topic.tables = {topic.term.table};
    byClass_[item.name] = topics_.size();
    topics_.push_back(std::move(topic));
  }
  for (const base::Item& item : version.items(base::item_kind::kShape)) {
    base::checkpoint();
    ontology::Shape shape = ontology::shapeFrom(item.name, item.definition);
    const auto owner = byClass_.find(shape.targetClass);
    if (owner == byClass_.end()) {
      continue;
    }
    for (ontology::PropertyShape& property : shape.properties) {
      const schema::TableName& table = property.link ? property.link->junction.value_or(shape.table) : shape.table;
      TableColumns reads = {{table, {property.columns.begin(), property.columns.end()}}};
      if (property.link) {
        reads[property.link->table].insert(property.link->columns.begin(), property.link->columns.end());
      }
      topics_[owner->second].members.push_back({std::move(property), std::move(reads)});
    }
  }
}

void Outline::addImported(const base::Version& version) {
  const std::size_t first = topics_.size();
  ImportedTopics(version).appendTo(topics_);
  if (first < topics_.size()) {
    addWordsOfOntologies(version, std::span(topics_).subspan(first));
  }
  for (std::size_t index = first; index < topics_.size(); ++index) {
    if (const std::string& iri = topics_[index].term.iri; !iri.empty()) {
      topics_[byClass_.try_emplace(iri, index).first->second].induced = false;
    }
  }
}

void Outline::connect(std::size_t index) {
  Topic& topic = topics_[index];
  const auto meet = [&](const std::string& classIri) {
    if (const auto other = byClass_.find(classIri); other != byClass_.end() && other->second != index) {
      topic.neighbours.insert(other->second);
      topics_[other->second].neighbours.insert(index);
    }
  };
  std::ranges::for_each(topic.term.superClasses, meet);
  topic.family = index;
  for (std::set<std::size_t> seen; seen.insert(topic.family).second;) {
    const std::vector<std::string>& above = topics_[topic.family].term.superClasses;
    topic.family = !above.empty() && byClass_.contains(above[0]) ? byClass_.at(above[0]) : topic.family;
  }
  for (const Member& member : topic.members) {
    byProperty_[member.iri()].push_back({&topic, &member});
    if (const std::optional<ColumnName> column = member.column()) {
      byColumn_.try_emplace(*column, &member);
    }
    const std::optional<ontology::LinkTarget>& link = member.shape.link;
    if (!link || link->junction) {
      continue;
    }
    meet(link->classIri);
    const schema::TableName& table =
        topic.term.table.name.empty() && !member.reads.empty() ? member.reads.begin()->first : topic.term.table;
    for (std::size_t i = 0; i < std::min(member.shape.columns.size(), link->columns.size()); ++i) {
      parents_[{table, member.shape.columns[i]}].insert({link->table, link->columns[i]});
    }
  }
}

const Topic* Outline::topicOf(const std::string& classIri) const {
  const auto found = byClass_.find(classIri);
  return found == byClass_.end() ? nullptr : &topics_[found->second];
}

const std::vector<Outline::Use>& Outline::usesOf(const std::string& propertyIri) const {
  static const std::vector<Use> kNone;
  const auto found = byProperty_.find(propertyIri);
  return found == byProperty_.end() ? kNone : found->second;
}

const Member* Outline::memberAt(const ColumnName& column) const {
  const auto found = byColumn_.find(column);
  return found == byColumn_.end() ? nullptr : found->second;
}

bool Outline::links(const ColumnName& one, const ColumnName& other) const {
  const auto withParents = [&](const ColumnName& column) {
    std::set<ColumnName> keys = parents_.contains(column) ? parents_.at(column) : std::set<ColumnName>{};
    keys.insert(column);
    return keys;
  };
  const std::set<ColumnName> keys = withParents(one);
  return std::ranges::any_of(withParents(other), [&](const ColumnName& key) { return keys.contains(key); });
}

std::string Outline::spell(const std::string& iri) const {
  if (iri.starts_with(vocabulary_)) {
    return ":" + iri.substr(vocabulary_.size());
  }
  for (const rdf::Prefix& prefix : rdf::kStandardPrefixes) {
    if (iri.starts_with(prefix.iri)) {
      return std::string(prefix.name) + ":" + iri.substr(prefix.iri.size());
    }
  }
  return "<" + iri + ">";
}

bool mayRead(const TableColumns& columns, schema::Catalog& catalog) {
  return std::ranges::all_of(columns, [&](const auto& entry) {
    const schema::TablePtr table = catalog.table(entry.first);
    return table && table->readable && std::ranges::all_of(entry.second, [&](const std::string& name) {
             const std::optional<int> index = table->find(name);
             return index && table->columns[*index].readable;
           });
  });
}

bool mayRead(const Topic& topic, schema::Catalog& catalog) {
  return std::ranges::any_of(topic.tables, [&](const schema::TableName& table) {
    return mayRead({{table, {}}}, catalog);
  });
}

}  // namespace coa::ask
