// https://www.w3.org/TR/r2rml/#triples-map

#include "mapping/import_maps.h"

#include <algorithm>
#include <cstdint>
#include <set>

#include "base/cancellation.h"
#include "base/limits.h"
#include "mapping/import_terms.h"
#include "rdf/iri.h"
#include "text/clip.h"
#include "text/digest.h"

namespace coa::mapping {
namespace {

struct DocumentMap {
  Resource* node = nullptr;
  const ImportedTable* table = nullptr;
  TriplesMap map;
};

std::string subjectOfMessages(const Resource& node) {
  return node.name.kind == rdf::TermKind::Iri
             ? "triples map <" + std::string(text::firstCharacters(node.name.text, 300)) + ">"
             : "unnamed triples map";
}

std::string digestOf(const TriplesMap& map) { return std::to_string(text::digestOf(toItem(map).definition)); }

std::size_t weightOf(const TermMap& term) {
  return 100 + term.value.size() + term.datatype.size() + term.language.size() + term.base.size();
}

std::size_t weightOf(const PredicateObjectMap& pair) {
  std::size_t bytes = weightOf(pair.predicate) + weightOf(pair.object);
  for (const TermMap& graph : pair.graphs) {
    bytes += weightOf(graph);
  }
  if (pair.reference) {
    bytes += pair.reference->parentMap.size() + 150 * pair.reference->conditions.size();
  }
  return bytes;
}

class MapReader {
 public:
  MapReader(MappingDocument& document, const std::string& dataBase, SqlSource& source)
      : document_(document), dataBase_(dataBase), tables_(source) {}

  MappingChange read(const std::string& namePrefix) && {
    for (Resource& node : document_.resources()) {
      if (node.isTriplesMap) {
        indexes_[&node] = maps_.size();
        maps_.push_back({&node});
      }
    }
    if (maps_.empty()) {
      throw base::Error(sqlstate::kInvalidObjectDefinition, "document has no R2RML triples map")
          .withHint("A triples map has rr:logicalTable, where rr: is <" + std::string(rdf::kRr) + ">.");
    }
    forEachMap([&](DocumentMap& each) { readTable(each); });
    forEachMap([&](DocumentMap& each) { readTerms(each); });
    warnOfUnusedNodes();
    nameBlankMaps(namePrefix);
    std::set<std::string> names;
    for (DocumentMap& each : maps_) {
      if (names.insert(each.map.name).second) {
        change_.maps.push_back(std::move(each.map));
      }
    }
    return std::move(change_);
  }

 private:
  template <class Step>
  void forEachMap(Step step) {
    for (DocumentMap& each : maps_) {
      try {
        step(each);
      } catch (const LocatedError& error) {
        throw error.placed(subjectOfMessages(*each.node));
      }
    }
  }

  // Maps can share nodes, and predicates multiply with objects, so a small document can say a great deal.
  void spend(std::size_t bytes) {
    base::checkpoint();
    spent_ += bytes;
    if (spent_ > limits::kExpandedMappingBytes) {
      throw base::Error(sqlstate::kProgramLimitExceeded, "mapping is too large")
          .withDetail("With each predicate and object written out it takes more than " +
                      std::to_string(limits::kExpandedMappingBytes >> 20) + " MB.")
          .withHint("Import it in parts.");
    }
  }

  void readTable(DocumentMap& each) {
    Resource& node = *each.node;
    // Until it has its name, a blank node's label stands in. No absolute IRI starts with "_:".
    each.map.name = node.name.kind == rdf::TermKind::Iri ? Statement{"a triples map", node.name, node.line}.iri()
                                                         : "_:" + node.name.text;
    each.table = &tables_.resolve(document_.objectOf(node.exactlyOne("rr:logicalTable", "a triples map")));
    each.map.table = each.table->table;
    each.map.query = each.table->query;
    each.map.imported = true;
    if (each.map.query) {
      spend(2 * each.map.query->text.size() + 100 * each.map.query->columns.size());
    }
  }

  void readTerms(DocumentMap& each) {
    Resource& node = *each.node;
    TermReader terms{*each.table, dataBase_.empty() ? node.base : dataBase_};
    readExtensions(each, terms);
    readSubject(each, terms);
    for (const Statement* pairs : node.all("rr:predicateObjectMap")) {
      readPairs(document_.objectOf(*pairs), each.map, terms);
    }
    node.finish("a triples map");
    for (const LocatedError& warning : terms.warnings) {
      change_.warnings.push_back(warning.placed(subjectOfMessages(node)));
    }
  }

  void readExtensions(DocumentMap& each, TermReader& terms) {
    if (const Statement* base = each.node->atMostOne("coa:base")) {
      terms.base = base->iri();
    }
    if (const Statement* trims = each.node->atMostOne("coa:trimsPadding")) {
      if (trims->text() != "true" && trims->text() != "false") {
        throw trims->invalid("coa:trimsPadding must be true or false");
      }
      terms.keepsPadding = trims->text() == "false";
    }
    for (const Statement* key : each.node->all("coa:key")) {
      Resource& node = document_.objectOf(*key);
      std::vector<std::string>& columns = each.map.assertedKeys.emplace_back();
      for (const Statement* column : node.all("coa:column")) {
        spend(100);
        columns.push_back(each.table->column(column->text(), *column));
      }
      node.finish("a key");
      if (columns.empty() || each.map.query) {
        throw key->invalid("coa:key needs coa:column, and a logical table with rr:tableName");
      }
    }
  }

  void readSubject(DocumentMap& each, TermReader& terms) {
    const Statement* shortcut = each.node->atMostOne("rr:subject");
    if (shortcut != nullptr) {
      if (each.node->statements.contains("rr:subjectMap")) {
        throw shortcut->invalid("a triples map cannot have both rr:subject and rr:subjectMap");
      }
      each.map.subject = TermReader::constant(*shortcut, Position::Subject);
      return;
    }
    Resource& node = document_.objectOf(each.node->exactlyOne("rr:subjectMap", "a triples map"));
    each.map.subject = terms.read(node, Position::Subject);
    spend(weightOf(each.map.subject));
    for (const Statement* iri : node.all("rr:class")) {
      spend(100 + each.map.classes.emplace_back(iri->iri()).size());
    }
    each.map.graphs = readAll(node, "rr:graph", Position::Graph, terms);
    node.finish(describe(Position::Subject));
  }

  // Those of a shortcut, such as rr:graph, and those of its long form.
  std::vector<TermMap> readAll(Resource& owner, const std::string& shortcut, Position position, TermReader& terms) {
    std::vector<TermMap> found;
    for (const Statement* value : owner.all(shortcut)) {
      spend(weightOf(found.emplace_back(TermReader::constant(*value, position))));
    }
    for (const Statement* value : owner.all(shortcut + "Map")) {
      Resource& node = document_.objectOf(*value);
      if (position != Position::Object || !node.statements.contains("rr:parentTriplesMap")) {
        spend(weightOf(found.emplace_back(terms.read(node, position))));
        node.finish(describe(position));
      }
    }
    return found;
  }

  void readPairs(Resource& node, TriplesMap& map, TermReader& terms) {
    const std::vector<TermMap> predicates = readAll(node, "rr:predicate", Position::Predicate, terms);
    const std::vector<TermMap> graphs = readAll(node, "rr:graph", Position::Graph, terms);
    std::vector<PredicateObjectMap> objects;
    for (TermMap& object : readAll(node, "rr:object", Position::Object, terms)) {
      objects.push_back({.object = std::move(object)});
    }
    for (const Statement* value : node.all("rr:objectMap")) {
      if (Resource& object = document_.objectOf(*value); object.statements.contains("rr:parentTriplesMap")) {
        objects.push_back({.reference = readReference(object, terms.table)});
      }
    }
    node.finish("a predicate-object map");
    if (predicates.empty() || objects.empty()) {
      throw LocatedError(node.line,
                         {sqlstate::kInvalidObjectDefinition,
                          std::string("a predicate-object map needs ") +
                              (predicates.empty() ? "rr:predicate or rr:predicateMap" : "rr:object or rr:objectMap")});
    }
    for (const TermMap& predicate : predicates) {
      for (const PredicateObjectMap& object : objects) {
        spend(weightOf(
            map.predicateObjects.emplace_back(PredicateObjectMap{predicate, object.object, object.reference, graphs})));
      }
    }
  }

  Reference readReference(Resource& node, const ImportedTable& child) {
    const Statement& named = node.exactlyOne("rr:parentTriplesMap", "a referencing object map");
    const auto index = indexes_.find(&document_.objectOf(named));
    if (index == indexes_.end()) {
      throw LocatedError(named.line,
                         {sqlstate::kUndefinedObject,
                          "parent " + subjectOfMessages(document_.objectOf(named)) + " is not in the document"});
    }
    const DocumentMap& parent = maps_[index->second];
    Reference reference{parent.map.name, {}};
    for (const Statement* value : node.all("rr:joinCondition")) {
      Resource& condition = document_.objectOf(*value);
      const Statement& left = condition.exactlyOne("rr:child", "a join condition");
      const Statement& right = condition.exactlyOne("rr:parent", "a join condition");
      condition.finish("a join condition");
      spend(150);
      reference.conditions.push_back({child.column(left.text(), left), parent.table->column(right.text(), right)});
    }
    // It says nothing new, but mappings have it.
    if (const Statement* termType = node.atMostOne("rr:termType")) {
      termType->iri();
    }
    node.finish("a referencing object map");
    if (reference.conditions.empty() && !readsSameRows(child, *parent.table)) {
      throw named.invalid("a reference to a triples map with another logical table needs rr:joinCondition");
    }
    return reference;
  }

  void warnOfUnusedNodes() {
    std::vector<unsigned> lines;
    for (const Resource& node : document_.resources()) {
      if (!node.visited && !node.statements.empty()) {
        lines.push_back(node.line);
      }
    }
    if (!lines.empty()) {
      base::Error warning(sqlstate::kInvalidObjectDefinition, "this node belongs to no triples map, and has no effect");
      const std::string others = lines.size() > 1 ? "There are " + std::to_string(lines.size()) + " such nodes." : "";
      change_.warnings.push_back(LocatedError(lines[0], std::move(warning).withDetail(others)).placed(""));
    }
  }

  static void renameParents(TriplesMap& map, const std::map<std::string, std::string>& names) {
    for (PredicateObjectMap& pair : map.predicateObjects) {
      if (pair.reference && names.contains(pair.reference->parentMap)) {
        pair.reference->parentMap = names.at(pair.reference->parentMap);
      }
    }
  }

  // References can form cycles, but all that a child takes from its parent is the table and the subject.
  void nameBlankMaps(const std::string& prefix) {
    std::map<std::string, std::string> asParent;
    for (const DocumentMap& each : maps_) {
      if (each.node->name.kind == rdf::TermKind::Blank) {
        base::checkpoint();
        asParent[each.map.name] =
            digestOf({.table = each.map.table, .subject = each.map.subject, .query = each.map.query});
      }
    }
    std::map<std::string, std::string> names;
    for (DocumentMap& each : maps_) {
      if (asParent.contains(each.map.name)) {
        base::checkpoint();
        TriplesMap content = each.map;
        renameParents(content, asParent);
        each.map.name = names[content.name] = prefix + digestOf(content);
      }
    }
    for (DocumentMap& each : maps_) {
      renameParents(each.map, names);
    }
  }

  MappingDocument& document_;
  const std::string& dataBase_;
  TableResolver tables_;
  std::vector<DocumentMap> maps_;
  std::map<const Resource*, std::size_t> indexes_;
  std::size_t spent_ = 0;
  MappingChange change_;
};

}  // namespace

MappingChange readTriplesMaps(MappingDocument& document, const std::string& dataBase, const std::string& namePrefix,
                              SqlSource& source) {
  return MapReader(document, dataBase, source).read(namePrefix);
}

}  // namespace coa::mapping
