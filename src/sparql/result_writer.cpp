#include "sparql/result_writer.h"

#include "base/error.h"
#include "base/limits.h"
#include "sparql/result_formats.h"

namespace coa::sparql {

std::unique_ptr<ResultWriter> ResultWriter::create(std::string_view format, const Query& query,
                                                   std::string_view vocabularyIri) {
  using rdf::Format;
  const std::optional<Format> named = rdf::formatNamed(format);
  const bool givesGraph = query.form == Query::Form::Construct || query.form == Query::Form::Describe;
  const bool holdsGraph = named == Format::Turtle || named == Format::NTriples || named == Format::RdfXml;
  const bool holdsSolutions =
      named == Format::Json || named == Format::Xml || named == Format::Csv || named == Format::Tsv;
  if (givesGraph ? !holdsGraph : !holdsSolutions) {
    const std::string quoted = "\"" + std::string(format) + "\"";
    throw base::Error(sqlstate::kInvalidParameterValue,
                      named ? "format " + quoted + " cannot be used for this query" : "unknown result format " + quoted)
        .withHint(givesGraph ? "The formats for CONSTRUCT and DESCRIBE are turtle, ntriples and rdfxml."
                             : "The formats for SELECT and ASK are json, xml, csv and tsv.");
  }
  if (givesGraph) {
    return graphWriter(*named, vocabularyIri);
  }
  if (query.form == Query::Form::Ask) {
    return booleanWriter(*named);
  }
  std::vector<std::string> variables;
  variables.reserve(query.body.projection.size());
  for (const Variable variable : query.body.projection) {
    variables.push_back(query.variables.at(variable.id).name);
  }
  return solutionWriter(*named, std::move(variables));
}

void ResultWriter::checkSize(std::size_t bytes) {
  if (bytes > limits::kDocumentBytes) {
    throw base::Error(sqlstate::kProgramLimitExceeded, "result is too large for one document")
        .withDetail("The limit is " + std::to_string(limits::kDocumentBytes >> 20) + " MB.")
        .withHint("coa.sparql, coa.sparql_rows and coa.export_graph return any number of rows.");
  }
}

}  // namespace coa::sparql
