#pragma once

#include "rdf/format.h"
#include "sparql/result_writer.h"

namespace coa::sparql {

std::unique_ptr<ResultWriter> solutionWriter(rdf::Format format, std::vector<std::string> variables);
std::unique_ptr<ResultWriter> booleanWriter(rdf::Format format);
std::unique_ptr<ResultWriter> graphWriter(rdf::Format format, std::string_view vocabularyIri);

}  // namespace coa::sparql
