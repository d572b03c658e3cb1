#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/version.h"
#include "sparql/algebra.h"

namespace coa::pg {

using TermRow = std::vector<std::optional<rdf::Term>>;

// Runs a query as the caller, and hands over each row as RDF terms as it arrives. A SELECT's row has its projection,
// an ASK's one xsd:boolean, and a CONSTRUCT's or DESCRIBE's a subject, predicate and object. `query` is `text` parsed.
void forEachTermRow(const std::shared_ptr<const base::Version>& version, const sparql::Query& query,
                    std::string_view text, const std::function<void(const TermRow&)>& consume, bool reasoning = true);
// The same for SQL that is compiled already, in the form rewrite::ResultForm::Terms and with its constants inline.
void forEachTermRow(const std::string& sql, std::size_t terms, const std::function<void(const TermRow&)>& consume);

}  // namespace coa::pg
