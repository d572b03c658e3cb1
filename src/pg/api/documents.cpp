// coa.sparql_text and coa.export_graph.

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/options.h"
#include "pg/catalog/owner_query.h"
#include "pg/exec/caps.h"
#include "pg/exec/result_rows.h"
#include "pg/exec/sparql_planner.h"
#include "pg/exec/sparql_terms.h"
#include "rdf/iri.h"
#include "rdf/ntriples.h"
#include "sparql/parser.h"
#include "sparql/result_writer.h"

namespace coa::pg {
namespace {

// As in the SPARQL protocol, graphs that are named beside the query stand in for all of its FROM clauses.
void replaceDataset(sparql::Query& query, std::string_view options, std::string_view baseIri) {
  sparql::Dataset dataset;
  for (const TextRow& row : queryAsOwner("SELECT * FROM coa_internal.dataset_options($1::jsonb)", {options})) {
    const std::string& graph = row[1].value();
    if (!rdf::isValidIri(graph)) {
      throw base::Error(sqlstate::kInvalidParameterValue, "graph name \"" + graph + "\" is not an IRI");
    }
    const bool named = row[0] == "named_graphs";
    (named ? dataset.namedGraphs : dataset.defaultGraphs).push_back(rdf::resolveIri(graph, baseIri));
    // Plans are cached by shape, and the shape of no text ends like this.
    query.shape += std::string("\0\0", 2) + (named ? "FROM NAMED " : "FROM ") + graph;
  }
  if (!dataset.defaultGraphs.empty() || !dataset.namedGraphs.empty()) {
    query.dataset = std::move(dataset);
  }
}

}  // namespace

COA_FUNCTION(coa_sparql_text) {
  const std::string_view text = requiredText(fcinfo, 0, "query");
  const std::string_view format = requiredText(fcinfo, 1, "format");
  const auto version = openForSparql(optionalText(fcinfo, 3));
  const std::string vocabulary = version->info().vocabularyIri();
  sparql::Query query = parseIn(*version, text);
  if (const std::optional<std::string_view> options = optionalJson(fcinfo, 2)) {
    replaceDataset(query, *options, version->info().baseIri);
  }
  const auto writer = sparql::ResultWriter::create(format, query, vocabulary);
  withinCaps(limitsOf(*version).caps,
             [&] { forEachTermRow(version, query, text, [&](const TermRow& row) { writer->add(row); }); });
  return textDatum(writer->finish());
}

COA_FUNCTION(coa_export_graph) {
  constexpr std::string_view kEverything = "SELECT ?s ?p ?o ?g { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }";
  checkOptions(fcinfo, 0, {});
  const auto version = openForSparql(optionalText(fcinfo, 1));
  ResultRows rows(fcinfo);
  std::string line;
  const auto addLine = [&](const TermRow& row) {
    line.clear();
    rdf::appendStatement(line, row[0].value(), row[1].value(), row[2].value(), row[3] ? &*row[3] : nullptr);
    rows.add([&] { return std::array{textDatum(line)}; });
  };
  withinCaps(limitsOf(*version).caps, [&] {
    forEachTermRow(version, sparql::parse(kEverything, {}), kEverything, addLine, /*reasoning=*/false);
  });
  return 0;
}

}  // namespace coa::pg
