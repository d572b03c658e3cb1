#pragma once

#include <string>

#include "mapping/import.h"
#include "mapping/import_document.h"

namespace coa::mapping {

// The triples maps of a document, and its warnings. One that is a blank node is named `namePrefix` and a digest of what
// it says, so that importing it again changes nothing. `dataBase`, unless empty, overrides the document's base for
// rows.
MappingChange readTriplesMaps(MappingDocument& document, const std::string& dataBase, const std::string& namePrefix,
                              SqlSource& source);

}  // namespace coa::mapping
