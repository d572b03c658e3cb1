#include "ask/graph/neighbours.h"

#include <algorithm>

#include "ask/query/checked_query.h"
#include "base/cancellation.h"
#include "ontology/axioms.h"
#include "rdf/iri.h"
#include "rdf/local_name.h"
#include "rdf/percent_encoding.h"
#include "rdf/vocabulary.h"
#include "reader/catalog/vocabulary.h"
#include "text/names.h"
#include "text/suggestion.h"

namespace coa::ask {
namespace {

constexpr std::size_t kEveryRow = -1;
constexpr std::size_t kEntitiesPerQuery = 100;
constexpr std::size_t kLabelCharacters = 200;

std::string inBrackets(std::string_view iri) { return "<" + std::string(iri) + ">"; }
std::string owlTerm(const char* name) { return std::string(rdf::kOwl) + name; }
std::string rdfsTerm(const char* name) { return std::string(rdf::kRdfs) + name; }

std::string lastSegment(const std::string& iri) {
  const std::string segment(rdf::localName(iri));
  return segment.empty() ? iri : rdf::decodeIriSegment(segment).value_or(segment);
}

std::string valuesClause(std::span<const std::string> iris) {
  std::string clause = "VALUES ?from {";
  for (const std::string& iri : iris) {
    clause += " " + inBrackets(iri);
  }
  return clause + " } ";
}

template <class Work>
void inBatches(std::span<const std::string> iris, const Work& work) {
  for (std::size_t first = 0; first < iris.size(); first += kEntitiesPerQuery) {
    work(iris.subspan(first, std::min(kEntitiesPerQuery, iris.size() - first)));
  }
}

std::string linkPattern(const std::string& predicate, bool isOutward) {
  return (isOutward ? "?from " : "?to ") + inBrackets(predicate) + (isOutward ? " ?to" : " ?from");
}

// Several tables may share a property, and the caller may read only some of them.
std::string classPattern(const char* variable, const Topic& topic) {
  return topic.term.iri.empty() ? "" : std::string(variable) + " a " + inBrackets(topic.term.iri) + " . ";
}

bool isOwnCode(const Member& member, const reader::Table& table, const reader::Model& model) {
  return member.shape.role == ontology::ColumnRole::Identifier && !member.shape.personal &&
         std::ranges::any_of(table.columns, [&](int id) {
           const reader::Column& column = model.columns[id];
           return member.shape.columns == std::vector{column.name} && column.kind == reader::ValueKind::Text &&
                  !column.isReference && std::ranges::count(table.key, id) == 0;
         });
}

}  // namespace

Neighbourhood::Neighbourhood(const Session& session, const TimeLimit& limit)
    : session_(session), limit_(limit), outline_(session.knowledge.outline()), catalog_(session.database.catalog()) {
  for (const Topic& topic : outline_.topics()) {
    for (const Member& member : topic.members) {
      if (member.shape.link && member.shape.link->junction) {
        junctions_.insert(*member.shape.link->junction);
      }
    }
  }
  const auto addWays = [](std::set<Way>& ways, const std::string& graph, const std::string& predicate) {
    for (const bool isOutward : {true, false}) {
      const std::string link = linkPattern(predicate, isOutward);
      ways.insert({graph.empty() ? link : "GRAPH " + inBrackets(graph) + " { " + link + " }", predicate, isOutward});
    }
  };
  const base::Version& version = session.knowledge.version();
  for (const base::StoredGraph& graph : version.storedGraphs()) {
    for (const base::TripleShape& shape : graph.shapes) {
      for (const std::string& predicate : shape.predicates) {
        if (shape.objectType == "iri" && predicate != rdf::kType &&
            mayRead({{{graph.schema, graph.table}, {}}}, catalog_)) {
          addWays(storedWays_, graph.iri, predicate);
        }
      }
    }
  }
  if (version.isMentionedOften(base::item_kind::kAxioms, std::string(ontology::mention::kTriples), 0)) {
    for (const std::string& predicate :
         {rdfsTerm("subClassOf"), rdfsTerm("subPropertyOf"), rdfsTerm("domain"), rdfsTerm("range"),
          owlTerm("equivalentClass"), owlTerm("equivalentProperty"), owlTerm("inverseOf")}) {
      addWays(axiomWays_, "urn:coa:ontology", predicate);
    }
  }
}

// As with a wildcard in SPARQL, what the caller may not read is not there.
std::vector<base::ResultRow> Neighbourhood::select(const std::string& sparql, std::size_t most) {
  try {
    return limit_.run(session_.database, {session_.database.compileSparql(sparql)}, most);
  } catch (const base::Error& error) {
    if (error.sqlState() != sqlstate::kInsufficientPrivilege) {
      throw;
    }
    return {};
  }
}

std::string Neighbourhood::labelOfTerm(const std::string& iri) const {
  const Topic* topic = outline_.topicOf(iri);
  const std::vector<Outline::Use>& uses = outline_.usesOf(iri);
  const std::string label = topic != nullptr ? topic->term.label : uses.empty() ? "" : uses[0].member->shape.label;
  return label.empty() ? lastSegment(iri) : label;
}

bool Neighbourhood::isTerm(const std::string& iri) const {
  return outline_.topicOf(iri) != nullptr || !outline_.usesOf(iri).empty();
}

void Neighbourhood::checkTerm(const std::string& iri) const {
  if (isTerm(iri) || !storedWays_.empty() || !axiomWays_.empty()) {
    return;
  }
  std::vector<std::string> known;
  for (const Topic& topic : outline_.topics()) {
    known.push_back(outline_.spell(topic.term.iri));
    std::ranges::transform(topic.members, std::back_inserter(known),
                           [&](const Member& member) { return outline_.spell(member.iri()); });
  }
  throw base::Error(sqlstate::kUndefinedObject, "term " + outline_.spell(iri) + " does not exist")
      .withHint(text::suggestion(outline_.spell(iri), known));
}

std::optional<Entity> Neighbourhood::describeTerm(const std::string& iri) const {
  const auto typed = [&](const char* type) { return Entity{iri, labelOfTerm(iri), owlTerm(type), type}; };
  if (const Topic* topic = outline_.topicOf(iri)) {
    return mayRead(*topic, catalog_) ? std::optional(typed("Class")) : std::nullopt;
  }
  for (const Outline::Use& use : outline_.usesOf(iri)) {
    if (mayRead(use.member->reads, catalog_)) {
      return typed(use.member->shape.link ? "ObjectProperty" : "DatatypeProperty");
    }
  }
  return std::nullopt;
}

void Neighbourhood::findClasses(const std::vector<std::string>& rows) {
  inBatches(rows, [&](std::span<const std::string> some) {
    const std::string types = axiomWays_.empty()
                                  ? "?from a ?class"
                                  : "{ ?from a ?class } UNION { GRAPH <urn:coa:ontology> { ?from a ?class } }";
    for (const base::ResultRow& row : select("SELECT ?from ?class { " + valuesClause(some) + types + " }", kEveryRow)) {
      classes_[*row.cells[0]].push_back(*row.cells[1]);
    }
  });
  for (const std::string& row : rows) {
    std::ranges::sort(classes_[row]);
  }
}

// Each gives one part of the row's name.
std::vector<std::string> Neighbourhood::namingPatterns(const std::string& row) const {
  const reader::Model& model = session_.knowledge.forReader().vocabulary().model();
  for (const std::string& classIri : classes_.at(row)) {
    const Topic* topic = outline_.topicOf(classIri);
    if (topic == nullptr) {
      continue;
    }
    const auto table = std::ranges::find(model.tables, classIri, &reader::Table::classIri);
    const auto names = [&](const Member& member) {
      if (table == model.tables.end()) {
        const std::string name = text::splitName(lastSegment(member.iri())).back();
        return name == "name" || name == "label" || name == "title";
      }
      return std::ranges::any_of(table->shown,
                                 [&](int id) { return member.shape.columns == std::vector{model.columns[id].name}; });
    };
    std::vector<std::string> patterns;
    for (const Member& member : topic->members) {
      if (!member.shape.link && names(member) && mayRead(member.reads, catalog_)) {
        patterns.push_back(classPattern("?from", *topic) + linkPattern(member.iri(), true));
      }
    }
    if (!patterns.empty()) {
      return patterns;
    }
    // A row with no name goes by a code of its own, such as a serial number, before its key.
    for (const Member& member : topic->members) {
      if (table != model.tables.end() && isOwnCode(member, *table, model) && mayRead(member.reads, catalog_)) {
        return {classPattern("?from", *topic) + linkPattern(member.iri(), true)};
      }
    }
  }
  return storedWays_.empty() ? std::vector<std::string>() : std::vector{linkPattern(rdfsTerm("label"), true)};
}

std::map<std::string, std::string> Neighbourhood::findLabels(const std::vector<std::string>& rows) {
  std::map<std::vector<std::string>, std::vector<std::string>> byPatterns;
  for (const std::string& row : rows) {
    byPatterns[namingPatterns(row)].push_back(row);
  }
  std::map<std::string, std::string> labels;
  for (const auto& [patterns, named] : byPatterns) {
    for (const std::string& pattern : patterns) {
      inBatches(named, [&](std::span<const std::string> some) {
        for (const base::ResultRow& row :
             select("SELECT ?from (MIN(STR(?to)) AS ?name) { " + valuesClause(some) + pattern + " } GROUP BY ?from",
                    kEveryRow)) {
          std::string& label = labels[*row.cells[0]];
          label = clipped(label + " " + row.cells[1].value_or(""), kLabelCharacters);
        }
      });
    }
  }
  return labels;
}

// Its type is that of its own table, before any class that a condition or an ontology adds.
Entity Neighbourhood::describeRow(const std::string& iri, const std::string& label) const {
  const std::vector<std::string>& classes = classes_.at(iri);
  const auto type = std::ranges::min_element(classes, {}, [&](const std::string& classIri) {
    const Topic* topic = outline_.topicOf(classIri);
    return topic == nullptr ? 3 : topic->term.condition ? 2 : topic->term.superClasses.empty() ? 1 : 0;
  });
  if (type == classes.end()) {
    return {iri, label.empty() ? lastSegment(iri) : label};
  }
  const std::string typeLabel = labelOfTerm(*type);
  const std::string byKey = (outline_.topicOf(*type) != nullptr ? typeLabel + " " : "") + lastSegment(iri);
  return {iri, label.empty() ? byKey : label, *type, typeLabel};
}

std::vector<Entity> Neighbourhood::describe(const std::vector<std::string>& iris) {
  std::vector<std::string> rows;
  std::ranges::copy_if(iris, std::back_inserter(rows),
                       [&](const std::string& iri) { return !isTerm(iri) && rdf::isValidIri(iri); });
  findClasses(rows);
  std::map<std::string, std::string> labels = findLabels(rows);
  std::vector<Entity> entities;
  for (const std::string& iri : iris) {
    if (classes_.contains(iri)) {
      entities.push_back(describeRow(iri, labels[iri]));
    } else if (std::optional<Entity> term = describeTerm(iri)) {
      entities.push_back(std::move(*term));
    }
  }
  return entities;
}

// The rows of a junction are passed over, since the direct link through it says the same.
void Neighbourhood::addMappedWays(const Topic& topic, std::set<Way>& ways) const {
  const auto add = [&](const Topic& owner, const Member& member, bool isOutward) {
    if (member.shape.link && mayRead(member.reads, catalog_)) {
      ways.insert({classPattern(isOutward ? "?from" : "?to", owner) + linkPattern(member.iri(), isOutward),
                   member.iri(), isOutward});
    }
  };
  for (const Member& member : topic.members) {
    add(topic, member, true);
  }
  for (const Topic& other : outline_.topics()) {
    for (const Member& member : other.members) {
      if (member.shape.link && member.shape.link->classIri == topic.term.iri &&
          !junctions_.contains(other.term.table)) {
        add(other, member, false);
      }
    }
  }
}

// Between two classes, a link is the predicate.
void Neighbourhood::addTermFans(const std::string& iri, std::vector<Fan>& fans) const {
  std::map<std::pair<std::string, bool>, std::vector<std::string>> found;
  const auto state = [&](const std::string& subject, const std::string& predicate, const std::string& object) {
    if (subject == iri && !object.empty()) {
      found[{predicate, true}].push_back(object);
    }
    if (object == iri && !subject.empty()) {
      found[{predicate, false}].push_back(subject);
    }
  };
  for (const Topic& topic : outline_.topics()) {
    base::checkpoint();
    for (const std::string& above : topic.term.superClasses) {
      state(topic.term.iri, rdfsTerm("subClassOf"), above);
    }
    for (const Member& member : topic.members) {
      const std::optional<ontology::LinkTarget>& link = member.shape.link;
      const bool isNear = topic.term.iri == iri || member.iri() == iri || (link && link->classIri == iri);
      if (!isNear || !mayRead(member.reads, catalog_)) {
        continue;
      }
      if (!link || member.iri() == iri) {
        state(member.iri(), rdfsTerm("domain"), topic.term.iri);
      }
      if (link) {
        member.iri() == iri ? state(iri, rdfsTerm("range"), link->classIri)
                            : state(topic.term.iri, member.iri(), link->classIri);
      }
    }
  }
  for (auto& [way, to] : found) {
    fans.push_back({iri, way.first, labelOfTerm(way.first), way.second, std::move(to)});
  }
}

// One query serves all the entities, unless some of them have so many neighbours that they crowd out the others.
void Neighbourhood::follow(const Way& way, std::span<const std::string> from, std::size_t most,
                           std::vector<Fan>& fans) {
  const std::size_t room = most * from.size();
  const std::vector<base::ResultRow> rows = select(
      "SELECT ?from ?to { " + valuesClause(from) + way.pattern + " FILTER(isIRI(?to)) } LIMIT " + std::to_string(room),
      room);
  if (rows.size() == room && from.size() > 1) {
    for (const std::string& one : from) {
      follow(way, std::span(&one, 1), most, fans);
    }
    return;
  }
  std::map<std::string, std::vector<std::string>> found;
  for (const base::ResultRow& row : rows) {
    found[*row.cells[0]].push_back(*row.cells[1]);
  }
  for (auto& [iri, to] : found) {
    fans.push_back({iri, way.predicate, labelOfTerm(way.predicate), way.isOutward, std::move(to)});
  }
}

std::vector<Fan> Neighbourhood::around(const std::vector<std::string>& iris, Direction direction, std::size_t most) {
  const auto isWanted = [&](bool isOutward) { return direction != (isOutward ? Direction::In : Direction::Out); };
  std::vector<Fan> fans;
  std::map<const Topic*, std::set<Way>> mapped;
  std::map<Way, std::vector<std::string>> starts;
  for (const std::string& iri : iris) {
    std::set<Way> ways = storedWays_;
    bool isMapped = false;
    for (const std::string& classIri : isTerm(iri) ? std::vector<std::string>() : classes_.at(iri)) {
      if (const Topic* topic = outline_.topicOf(classIri)) {
        if (!mapped.contains(topic)) {
          addMappedWays(*topic, mapped[topic]);
        }
        ways.insert(mapped[topic].begin(), mapped[topic].end());
        isMapped = true;
      }
    }
    if (!isMapped) {
      addTermFans(iri, fans);
      ways.insert(axiomWays_.begin(), axiomWays_.end());
    }
    for (const Way& way : ways) {
      if (isWanted(way.isOutward)) {
        starts[way].push_back(iri);
      }
    }
  }
  std::erase_if(fans, [&](const Fan& fan) { return !isWanted(fan.isOutward); });
  for (const auto& [way, from] : starts) {
    inBatches(from, [&](std::span<const std::string> some) { follow(way, some, most, fans); });
  }
  return fans;
}

std::vector<std::string> Neighbourhood::rowsWith(const reader::FoundValue& value, std::size_t most) {
  const Member* member = outline_.memberAt({value.table, value.column});
  if (member == nullptr) {
    return {};
  }
  const Topic& topic = *std::ranges::find(outline_.usesOf(member->iri()), member, &Outline::Use::member)->topic;
  std::vector<std::string> iris;
  for (const base::ResultRow& row :
       select("SELECT ?row { " + classPattern("?row", topic) + "?row " + inBrackets(member->iri()) + " " +
                  stringLiteral(value.value, QueryLanguage::Sparql) + " FILTER(isIRI(?row)) } LIMIT " +
                  std::to_string(most),
              most)) {
    iris.push_back(*row.cells[0]);
  }
  return iris;
}

}  // namespace coa::ask
