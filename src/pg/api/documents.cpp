// coa.sparql_text and coa.export_graph.

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/options.h"
#include "pg/catalog/version.h"
#include "pg/exec/result_rows.h"
#include "pg/exec/sparql_planner.h"
#include "pg/exec/sparql_terms.h"
#include "rdf/ntriples.h"
#include "sparql/parser.h"
#include "sparql/result_writer.h"

namespace coa::pg {

COA_FUNCTION(coa_sparql_text) {
  const std::string_view text = requiredText(fcinfo, 0, "query");
  const std::string_view format = requiredText(fcinfo, 1, "format");
  checkOptions(fcinfo, 2, {});
  const auto version = openVersion(optionalText(fcinfo, 3), AccessLevel::Reader);
  const std::string vocabulary = version->info().vocabularyIri();
  const sparql::Query query = parseIn(*version, text);
  const auto writer = sparql::ResultWriter::create(format, query, vocabulary);
  forEachTermRow(version, query, text, [&](const TermRow& row) { writer->add(row); });
  return textDatum(writer->finish());
}

COA_FUNCTION(coa_export_graph) {
  constexpr std::string_view kEverything = "SELECT ?s ?p ?o ?g { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }";
  checkOptions(fcinfo, 0, {});
  const auto version = openVersion(optionalText(fcinfo, 1), AccessLevel::Reader);
  ResultRows rows(fcinfo);
  std::string line;
  const auto addLine = [&](const TermRow& row) {
    line.clear();
    rdf::appendStatement(line, row[0].value(), row[1].value(), row[2].value(), row[3] ? &*row[3] : nullptr);
    rows.add([&] { return std::array{textDatum(line)}; });
  };
  forEachTermRow(version, sparql::parse(kEverything, {}), kEverything, addLine, /*reasoning=*/false);
  return 0;
}

}  // namespace coa::pg
