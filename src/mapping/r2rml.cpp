#include "mapping/r2rml.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <set>

#include "base/error.h"

namespace coa::mapping {
namespace {

using nlohmann::json;

// In the order of the enumerators.
constexpr std::array<std::string_view, 4> kStoredSources = {"constant", "column", "template", "row"};
constexpr std::array<std::string_view, 3> kStoredTermKinds = {"blank", "iri", "literal"};

template <class Enum, std::size_t Count>
Enum enumeratorNamed(const std::array<std::string_view, Count>& names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw base::Error(sqlstate::kInternalError, "stored term map has the unknown type \"" + name + "\"");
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
  return result;
}

json stored(const Reference& reference) {
  json conditions = json::array();
  for (const JoinCondition& condition : reference.conditions) {
    conditions.push_back({{"child", condition.child}, {"parent", condition.parent}});
  }
  return {{"parent_map", reference.parentMap}, {"conditions", std::move(conditions)}};
}

TermMap termMapFrom(const json& term) {
  return {.source = enumeratorNamed<TermMap::Source>(kStoredSources, term.at("source")),
          .kind = enumeratorNamed<rdf::TermKind>(kStoredTermKinds, term.at("kind")),
          .value = term.at("value"),
          .datatype = term.value("datatype", ""),
          .language = term.value("language", "")};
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

}  // namespace

base::Item toItem(const TriplesMap& map) {
  std::set<std::string> mentions(map.classes.begin(), map.classes.end());
  if (!map.classes.empty()) {
    mentions.emplace(rdf::kType);
  }
  json pairs = json::array();
  for (const PredicateObjectMap& pair : map.predicateObjects) {
    pairs.push_back({{"predicate", stored(pair.predicate)},
                     {"object", pair.reference ? stored(*pair.reference) : stored(pair.object)}});
    if (pair.predicate.source == TermMap::Source::Constant) {
      mentions.insert(pair.predicate.value);
    }
  }
  const json definition = {{"table", {{"schema", map.table.schema}, {"name", map.table.name}}},
                           {"asserted_keys", map.assertedKeys},
                           {"subject", map.subjectReference ? stored(*map.subjectReference) : stored(map.subject)},
                           {"classes", map.classes},
                           {"predicate_objects", std::move(pairs)}};
  return {std::string(base::item_kind::kTriplesMap), map.name, definition.dump(), {mentions.begin(), mentions.end()}};
}

TriplesMap triplesMapFrom(const std::string& name, const std::string& definition) {
  const json source = json::parse(definition);
  TriplesMap map{.name = name,
                 .table = {source.at("table").at("schema"), source.at("table").at("name")},
                 .assertedKeys = source.at("asserted_keys"),
                 .classes = source.at("classes")};
  readTermOrReference(source.at("subject"), map.subject, map.subjectReference);
  for (const json& storedPair : source.at("predicate_objects")) {
    PredicateObjectMap& pair = map.predicateObjects.emplace_back();
    pair.predicate = termMapFrom(storedPair.at("predicate"));
    readTermOrReference(storedPair.at("object"), pair.object, pair.reference);
  }
  return map;
}

}  // namespace coa::mapping
