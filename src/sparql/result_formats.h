#pragma once

#include "rdf/format.h"
#include "sparql/result_writer.h"

namespace coa::sparql {

std::unique_ptr<ResultWriter> solutionWriter(rdf::Format format, std::vector<std::string> variables);
std::unique_ptr<ResultWriter> booleanWriter(rdf::Format format);
std::unique_ptr<ResultWriter> graphWriter(rdf::Format format, std::string_view vocabularyIri);
std::unique_ptr<ResultWriter> rdfXmlWriter();

// XML 1.0 has no way to write most control characters, not even as references.
bool fitsXml(const rdf::Term& term);

}  // namespace coa::sparql
