// How a document's triples maps join those that are published.

#include "mapping/import.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "base/cancellation.h"
#include "base/limits.h"
#include "mapping/import_maps.h"
#include "mapping/import_tables.h"
#include "rdf/iri.h"

namespace coa::mapping {
namespace {

MappingChange readMapping(std::string_view text, const ImportOptions& options, const base::VersionInfo& info,
                          SqlSource& source) {
  if (text.size() > limits::kMappingBytes) {
    throw base::Error(sqlstate::kProgramLimitExceeded,
                      "mapping is longer than " + std::to_string(limits::kMappingBytes >> 20) + " MB")
        .withHint("Import it in parts.");
  }
  if (!options.base.empty() && (!rdf::isAbsoluteIri(options.base) || !rdf::isValidIri(options.base))) {
    throw base::Error(sqlstate::kInvalidParameterValue, "option \"base\" must be an absolute IRI");
  }
  try {
    MappingDocument document(text, options.format, options.base.empty() ? info.baseIri : options.base);
    return readTriplesMaps(document, options.base, info.baseIri + "mapping#unnamed-", source);
  } catch (const LocatedError& error) {
    throw error.placed("");
  }
}

bool canServeAsParent(const TriplesMap& parent, const TriplesMap& child, const Reference& reference,
                      SqlSource& source) {
  std::set<std::string> columns;
  if (parent.query) {
    for (const QueryColumn& column : parent.query->columns) {
      columns.insert(column.name);
    }
  } else if (const std::optional<SourceTable> table = source.findTable({parent.table.schema, parent.table.name})) {
    columns.insert(table->columns.begin(), table->columns.end());
  }
  const auto exists = [&](const JoinCondition& condition) { return columns.contains(condition.parent); };
  return reference.conditions.empty() ? readsSameRows(parent, child)
                                      : std::ranges::all_of(reference.conditions, exists);
}

// For each map that the change touches, its new form. Null when it goes.
using TouchedMaps = std::map<std::string, const TriplesMap*>;

void checkParentsRemain(const TriplesMap& child, const TouchedMaps& touched, SqlSource& source) {
  const auto check = [&](const std::optional<Reference>& reference) {
    base::checkpoint();
    const auto parent = reference ? touched.find(reference->parentMap) : touched.end();
    if (parent == touched.end() ||
        (parent->second != nullptr && canServeAsParent(*parent->second, child, *reference, source))) {
      return;
    }
    throw base::Error(sqlstate::kDependentObjectsStillExist,
                      std::string("cannot ") + (parent->second != nullptr ? "replace" : "drop") + " triples map <" +
                          parent->first + "> because <" + child.name + "> depends on it")
        .withDetail(parent->second != nullptr ? "The new logical table lacks what they are joined by." : "")
        .withHint("Import both together, or call coa.drop_mapping with the option \"cascade\" first.");
  };
  check(child.subjectReference);
  for (const PredicateObjectMap& pair : child.predicateObjects) {
    check(pair.reference);
  }
}

}  // namespace

MappingChange importMapping(std::string_view document, const ImportOptions& options, const base::Version& version,
                            SqlSource& source) {
  MappingChange change = readMapping(document, options, version.info(), source);
  TouchedMaps touched;
  for (const TriplesMap& map : change.maps) {
    touched[map.name] = &map;
  }
  std::vector<TriplesMap> kept;
  for (const base::Item& item : version.items(base::item_kind::kTriplesMap)) {
    base::checkpoint();
    if (touched.contains(item.name)) {
      continue;
    }
    TriplesMap map = triplesMapFrom(item.name, item.definition);
    if (options.replace && map.imported) {
      touched[item.name] = nullptr;
      change.removals.push_back(item.name);
    } else {
      kept.push_back(std::move(map));
    }
  }
  for (const TriplesMap& map : kept) {
    checkParentsRemain(map, touched, source);
  }
  return change;
}

std::string upsertsJson(const MappingChange& change) {
  std::string list;
  for (const TriplesMap& map : change.maps) {
    base::checkpoint();
    const base::Item item = toItem(map);
    std::string object = nlohmann::json{{"kind", item.kind}, {"name", item.name}, {"mentions", item.mentions}}.dump();
    // The definition is JSON already.
    object.insert(object.size() - 1, ",\"definition\":" + item.definition);
    list += (list.empty() ? "" : ",") + object;
  }
  return '[' + list + ']';
}

std::string removalsJson(const MappingChange& change) {
  nlohmann::json list = nlohmann::json::array();
  for (const std::string& name : change.removals) {
    list.push_back({{"kind", base::item_kind::kTriplesMap}, {"name", name}});
  }
  return list.dump();
}

}  // namespace coa::mapping
