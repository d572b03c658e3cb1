// coa.validate_graph, coa.violations and coa.shapes_to_sql.

#include <algorithm>
#include <nlohmann/json.hpp>

#include "ontology/export.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/options.h"
#include "pg/catalog/live_catalog.h"
#include "pg/catalog/version.h"
#include "pg/exec/caps.h"
#include "pg/exec/result_rows.h"
#include "pg/exec/sparql_terms.h"
#include "rdf/iri.h"
#include "shacl/lone_graph.h"
#include "shacl/validator.h"

namespace coa::pg {
namespace {

struct ShaclCallOptions {
  shacl::Options validation;
  std::string format = "turtle";
  std::optional<std::string> graph;
};

ShaclCallOptions shaclOptions(FunctionCallInfo fcinfo) {
  using nlohmann::json;
  checkOptions(fcinfo, 2, {"format", "graph", "max_per_constraint", "only", "reasoning"});
  const json given = json::parse(optionalJson(fcinfo, 2).value_or("{}"));
  ShaclCallOptions options;
  for (const auto& [name, value] : given.items()) {
    const auto require = [&option = name](bool holds, const std::string& kind) {
      if (!holds) {
        throw base::Error(sqlstate::kInvalidParameterValue, "option \"" + option + "\" must be " + kind);
      }
    };
    if (name == "format") {
      require(value.is_string() && !PG_ARGISNULL(0), "a string, and come with shapes");
      options.format = value;
    } else if (name == "graph") {
      require(value.is_string() && !PG_ARGISNULL(0), "a string, and come with shapes");
      options.graph = value;
    } else if (name == "reasoning") {
      require(value.is_boolean(), "true or false");
      options.validation.reasoning = value;
    } else if (name == "only") {
      require(value.is_array() && !value.empty() && std::ranges::all_of(value, &json::is_string), "a list of names");
      options.validation.only = value.get<std::vector<std::string>>();
    } else {
      require(value.is_number_integer() && value.get<std::int64_t>() > 0, "a positive integer");
      options.validation.mostPerConstraint = value.get<std::int64_t>();
    }
  }
  return options;
}

std::shared_ptr<const base::Version> graphAlone(const base::Version& version, const std::string& name) {
  const std::string iri = rdf::resolveIri(name, version.info().baseIri);
  std::optional<base::StoredGraph> graph = version.systemGraph(iri);
  for (const base::StoredGraph& stored : version.storedGraphs()) {
    graph = stored.iri == iri ? stored : graph;
  }
  if (!graph) {
    throw base::Error(sqlstate::kUndefinedObject, "graph <" + iri + "> does not exist")
        .withHint("The view coa.graphs lists the stored ones.");
  }
  return std::make_shared<const shacl::LoneGraph>(version.info(), std::move(*graph));
}

// For a call with the arguments (shapes, base, options, namespace).
void withValidator(FunctionCallInfo fcinfo, bool foreignKeys, const std::function<void(shacl::Validator&)>& use) {
  const auto version = openVersion(optionalText(fcinfo, 3), AccessLevel::Reader);
  const ShaclCallOptions options = shaclOptions(fcinfo);
  const base::VersionInfo& info = version->info();
  const std::optional<std::string_view> given = optionalText(fcinfo, 0);
  if (!given && info.number == 0) {
    throw base::Error(sqlstate::kObjectNotInPrerequisiteState,
                      "namespace \"" + info.namespaceName + "\" has no published shapes")
        .withHint("Pass shapes in Turtle, or publish some with coa.quickstart() or coa.import_ontology().");
  }
  const std::string published = given ? "" : ontology::exportTurtle(*version);
  LiveCatalog catalog(foreignKeys);
  shacl::Validator validator(
      {given.value_or(published), options.format, optionalText(fcinfo, 1).value_or(info.baseIri)},
      options.graph ? graphAlone(*version, *options.graph) : version, catalog,
      [](const std::string& sql, std::size_t terms, const shacl::RowSink& sink) { forEachTermRow(sql, terms, sink); },
      options.validation);
  if (!validator.hasTargets()) {
    report(WARNING, base::Error("01000", "no shape has a target, so nothing is checked")
                        .withHint("A shape needs sh:targetClass, or another kind of target."));
  }
  withinCaps(limitsOf(*version).caps, [&] { use(validator); });
}

std::optional<std::string> resultPathText(const shacl::Result& result) {
  return result.path ? std::optional(shacl::pathText(*result.path)) : std::nullopt;
}

}  // namespace

COA_FUNCTION(coa_validate_graph) {
  shacl::Report document;
  withValidator(fcinfo, foreignKeysHold(), [&](shacl::Validator& validator) {
    validator.validate([&](const shacl::Result& result) { document.add(result); });
  });
  return textDatum(document.finish());
}

COA_FUNCTION(coa_violations) {
  ResultRows rows(fcinfo);
  withValidator(fcinfo, foreignKeysHold(), [&](shacl::Validator& validator) {
    validator.validate([&](const shacl::Result& result) {
      rows.addTexts({shacl::plainText(result.focus), resultPathText(result),
                     result.value ? std::optional(shacl::plainText(*result.value)) : std::nullopt,
                     result.messages[0].text, shacl::shortText(result.severity), shacl::shortText(result.component),
                     shacl::plainText(result.shape)});
    });
  });
  return 0;
}

COA_FUNCTION(coa_shapes_to_sql) {
  ResultRows rows(fcinfo);
  withValidator(fcinfo, false, [&](shacl::Validator& validator) {
    validator.explain([&](const shacl::Result& common, const std::string& sql) {
      rows.addTexts({shacl::plainText(common.shape), resultPathText(common), shacl::shortText(common.component), sql});
    });
  });
  return 0;
}

}  // namespace coa::pg
