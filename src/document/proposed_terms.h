#pragma once

#include "llm/json.h"
#include "llm/model.h"

namespace coa::document {

// Asks a model for the classes and relations in each of the passages, which are [{id, heading, text}]. A term whose
// quote is not in its passage is dropped.
//
// Returns {terms: [{passage, kind, name, label, description, quote, domain, range}], dropped, failed}.
llm::Json proposeTerms(llm::Model& model, const llm::Prompt& prompt, const llm::Json& passages,
                       const llm::Json& knownClasses);

}  // namespace coa::document
