// The checks of an assertion that SQL cannot make.

#include <algorithm>

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/identity.h"
#include "pg/catalog/derived_graph.h"
#include "pg/catalog/live_catalog.h"
#include "pg/catalog/role_limits.h"
#include "pg/catalog/version.h"
#include "pg/exec/caps.h"
#include "pg/exec/result_rows.h"
#include "pg/exec/sparql_planner.h"
#include "pg/exec/sparql_terms.h"
#include "shacl/lone_graph.h"
#include "shacl/validator.h"

namespace coa::pg {

COA_FUNCTION(coa_provenance_violations) {
  ResultRows rows(fcinfo);
  const VersionPointer version = openVersion(optionalText(fcinfo, 0), AccessLevel::LimitedReader);
  base::StoredGraph graph = derivedGraph(*version, std::string(kProvenanceGraph)).value_or(base::StoredGraph{});
  graph.sql = requiredText(fcinfo, 2, "triples");
  LiveCatalog catalog(false);
  shacl::Validator validator(
      {requiredText(fcinfo, 1, "shapes"), "turtle", version->info().baseIri},
      std::make_shared<const shacl::LoneGraph>(version->info(), std::move(graph)), catalog,
      [](const std::string& sql, std::size_t terms, const shacl::RowSink& sink) { forEachTermRow(sql, terms, sink); },
      {});
  validator.validate([&](const shacl::Result& result) {
    rows.addTexts({shacl::plainText(result.shape), result.messages[0].text});
  });
  return 0;
}

COA_FUNCTION(coa_classes_of_row) {
  constexpr std::string_view kClassesOfRow = "SELECT ?class { <urn:row> a ?class }";
  const VersionPointer version = withoutLimits(openVersion(optionalText(fcinfo, 0), AccessLevel::LimitedReader));
  sparql::Query query = parseIn(*version, kClassesOfRow);
  std::ranges::replace(query.constants, rdf::Term::iri("urn:row"), rdf::Term::iri(requiredText(fcinfo, 1, "iri")));
  std::vector<std::string> classes;
  {
    const RoleScope asCaller(RoleScope::As::Caller);
    const auto add = [&](const TermRow& row) { classes.push_back(row[0].value_or(rdf::Term{}).text); };
    withinCaps({}, [&] { forEachTermRow(version, query, kClassesOfRow, add, /*reasoning=*/false); });
  }
  return textArrayDatum(classes);
}

}  // namespace coa::pg
