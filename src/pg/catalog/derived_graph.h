#pragma once

#include <optional>
#include <string>

#include "base/version.h"

namespace coa::pg {

inline constexpr std::string_view kProvenanceGraph = "urn:coa:provenance";

// A graph that SQL derives from the catalog at each query, if there is one of that name.
std::optional<base::StoredGraph> derivedGraph(const base::Version& version, const std::string& iri);

}  // namespace coa::pg
