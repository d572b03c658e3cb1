#include "mapping/r2rml.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <set>

#include "base/error.h"

#include "mapping/subject_mentions.h"
#include "ontology/terms.h"

namespace coa::mapping {
namespace {

using nlohmann::json;

// In the order of the enumerators.
constexpr std::array<std::string_view, 4> kStoredSources = {"constant", "column", "template", "row"};
constexpr std::array<std::string_view, 3> kStoredTermKinds = {"blank", "iri", "literal"};
constexpr std::array<std::string_view, 18> kStoredTypes = {
    "bool", "int2", "int4", "int8",   "numeric",   "float4",      "float8",   "text",  "bpchar",
    "uuid", "date", "time", "timetz", "timestamp", "timestamptz", "interval", "bytea", "jsonb"};
static_assert(kStoredTypes.size() == static_cast<std::size_t>(schema::TypeKind::Enum));

template <class Enum, std::size_t Count>
Enum enumeratorNamed(const std::array<std::string_view, Count>& names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw base::Error(sqlstate::kInternalError, "stored triples map has the unknown type \"" + name + "\"");
  }
  return static_cast<Enum>(found - names.begin());
}

json stored(const TermMap& term) {
  json result = {{"source", kStoredSources.at(static_cast<std::size_t>(term.source))},
                 {"kind", kStoredTermKinds.at(static_cast<std::size_t>(term.kind))},
                 {"value", term.value}};
  if (!term.datatype.empty()) {
    result["datatype"] = term.datatype;
  }
  if (!term.language.empty()) {
    result["language"] = term.language;
  }
  if (!term.base.empty()) {
    result["base"] = term.base;
  }
  if (term.keepsPadding) {
    result["keeps_padding"] = true;
  }
  return result;
}

void storeGraphs(const std::vector<TermMap>& graphs, json& owner) {
  for (const TermMap& graph : graphs) {
    owner["graphs"].push_back(stored(graph));
  }
}

json stored(const Reference& reference) {
  json conditions = json::array();
  for (const JoinCondition& condition : reference.conditions) {
    conditions.push_back({{"child", condition.child}, {"parent", condition.parent}});
  }
  return {{"parent_map", reference.parentMap}, {"conditions", std::move(conditions)}};
}

json stored(const schema::TableName& table) { return ontology::storedTableName(table); }

json stored(const ColumnReference& column) { return json::array({column.table, column.name}); }

json stored(const SqlFragment& fragment);

template <class Element>
json storedList(const std::vector<Element>& elements) {
  json list = json::array();
  for (const Element& element : elements) {
    list.push_back(stored(element));
  }
  return list;
}

json stored(const SqlFragment& fragment) {
  return {{"pieces", fragment.pieces},
          {"columns", storedList(fragment.columns)},
          {"type", kStoredTypes.at(static_cast<std::size_t>(fragment.type))}};
}

json stored(const SqlQuery& query) {
  json columns = json::array();
  for (const QueryColumn& column : query.columns) {
    columns.push_back({{"name", column.name}, {"value", stored(column.value)}});
  }
  json joins = json::array();
  for (const auto& [left, right] : query.joins) {
    joins.push_back(json::array({stored(left), stored(right)}));
  }
  return {{"text", query.text},
          {"opaque", query.opaque},
          {"tables", storedList(query.tables)},
          {"columns", std::move(columns)},
          {"joins", std::move(joins)},
          {"conditions", storedList(query.conditions)},
          {"reads", storedList(query.reads)},
          {"keys", query.keys}};
}

template <class Read>
auto listFrom(const json& list, Read read) {
  std::vector<decltype(read(list))> elements;
  for (const json& element : list) {
    elements.push_back(read(element));
  }
  return elements;
}

ColumnReference columnFrom(const json& column) { return {column.at(0), column.at(1)}; }

SqlFragment fragmentFrom(const json& fragment) {
  return {fragment.at("pieces"), listFrom(fragment.at("columns"), columnFrom),
          enumeratorNamed<schema::TypeKind>(kStoredTypes, fragment.at("type"))};
}

SqlQuery sqlQueryFrom(const json& query) {
  const auto outputFrom = [](const json& column) {
    return QueryColumn{column.at("name"), fragmentFrom(column.at("value"))};
  };
  const auto joinFrom = [](const json& join) { return std::pair(columnFrom(join.at(0)), columnFrom(join.at(1))); };
  return {.text = query.at("text"),
          .opaque = query.at("opaque"),
          .tables = listFrom(query.at("tables"), ontology::tableNameFrom),
          .columns = listFrom(query.at("columns"), outputFrom),
          .joins = listFrom(query.at("joins"), joinFrom),
          .conditions = listFrom(query.at("conditions"), fragmentFrom),
          .reads = listFrom(query.at("reads"), columnFrom),
          .keys = query.at("keys")};
}

TermMap termMapFrom(const json& term) {
  return {.source = enumeratorNamed<TermMap::Source>(kStoredSources, term.at("source")),
          .kind = enumeratorNamed<rdf::TermKind>(kStoredTermKinds, term.at("kind")),
          .value = term.at("value"),
          .datatype = term.value("datatype", ""),
          .language = term.value("language", ""),
          .base = term.value("base", ""),
          .keepsPadding = term.value("keeps_padding", false)};
}

std::vector<TermMap> graphsFrom(const json& owner) {
  return owner.contains("graphs") ? listFrom(owner.at("graphs"), termMapFrom) : std::vector<TermMap>();
}

// A subject or an object is stored as either a term map or a reference.
void readTermOrReference(const json& source, TermMap& term, std::optional<Reference>& reference) {
  if (!source.contains("parent_map")) {
    term = termMapFrom(source);
    return;
  }
  reference = Reference{.parentMap = source.at("parent_map")};
  for (const json& condition : source.at("conditions")) {
    reference->conditions.push_back({condition.at("child"), condition.at("parent")});
  }
}

std::vector<std::string> mentionsOf(const TriplesMap& map) {
  std::set<std::string> mentions(map.classes.begin(), map.classes.end());
  if (!map.classes.empty()) {
    mentions.emplace(rdf::kType);
  }
  for (const PredicateObjectMap& pair : map.predicateObjects) {
    if (pair.predicate.source != TermMap::Source::Constant) {
      mentions.emplace(kAnyTerm);
      continue;
    }
    mentions.insert(pair.predicate.value);
    if (pair.predicate.value != rdf::kType) {
      continue;
    }
    if (pair.reference || pair.object.source != TermMap::Source::Constant) {
      mentions.emplace(kAnyTerm);
    } else if (pair.object.kind == rdf::TermKind::Iri) {
      mentions.insert(pair.object.value);
    }
  }
  addSubjectMentions(map, mentions);
  return {mentions.begin(), mentions.end()};
}

}  // namespace

rdf::Term constantOf(const TermMap& map) {
  if (map.kind != rdf::TermKind::Literal) {
    return {map.kind, map.value, {}, {}};
  }
  return map.language.empty() ? rdf::Term::literal(map.value, map.datatype.empty() ? rdf::kXsdString : map.datatype)
                              : rdf::Term::tagged(map.value, map.language);
}

base::Item toItem(const TriplesMap& map) {
  json pairs = json::array();
  for (const PredicateObjectMap& pair : map.predicateObjects) {
    pairs.push_back({{"predicate", stored(pair.predicate)},
                     {"object", pair.reference ? stored(*pair.reference) : stored(pair.object)}});
    storeGraphs(pair.graphs, pairs.back());
  }
  json definition = {{"asserted_keys", map.assertedKeys},
                     {"subject", map.subjectReference ? stored(*map.subjectReference) : stored(map.subject)},
                     {"classes", map.classes},
                     {"predicate_objects", std::move(pairs)}};
  if (map.query) {
    definition["query"] = stored(*map.query);
  } else {
    definition["table"] = stored(map.table);
  }
  storeGraphs(map.graphs, definition);
  if (map.condition) {
    definition["condition"] = ontology::storedCondition(*map.condition);
  }
  if (map.imported) {
    definition["imported"] = true;
  }
  return {std::string(base::item_kind::kTriplesMap), map.name, definition.dump(), mentionsOf(map)};
}

TriplesMap triplesMapFrom(const std::string& name, const std::string& definition) {
  const json source = json::parse(definition);
  TriplesMap map{.name = name,
                 .assertedKeys = source.at("asserted_keys"),
                 .classes = source.at("classes"),
                 .graphs = graphsFrom(source),
                 .imported = source.contains("imported")};
  if (source.contains("query")) {
    map.query = sqlQueryFrom(source.at("query"));
  } else {
    map.table = ontology::tableNameFrom(source.at("table"));
  }
  if (source.contains("condition")) {
    map.condition = ontology::conditionFrom(source.at("condition"));
  }
  readTermOrReference(source.at("subject"), map.subject, map.subjectReference);
  for (const json& storedPair : source.at("predicate_objects")) {
    PredicateObjectMap& pair = map.predicateObjects.emplace_back();
    pair.predicate = termMapFrom(storedPair.at("predicate"));
    readTermOrReference(storedPair.at("object"), pair.object, pair.reference);
    pair.graphs = graphsFrom(storedPair);
  }
  return map;
}

}  // namespace coa::mapping
