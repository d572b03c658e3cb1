#include "pg/catalog/derived_graph.h"

#include "mapping/rule.h"
#include "pg/catalog/owner_query.h"
#include "schema/quoting.h"

namespace coa::pg {

std::optional<base::StoredGraph> derivedGraph(const base::Version& version, const std::string& iri) {
  base::StoredGraph graph{.iri = iri};
  for (const TextRow& row :
       queryAsOwner("SELECT shape, object_type, predicate FROM coa_internal.derived_shapes WHERE graph = $1"
                    " ORDER BY shape, predicate COLLATE \"C\"",
                    {iri})) {
    if (const int id = std::stoi(row[0].value_or("")); graph.shapes.empty() || graph.shapes.back().id != id) {
      graph.shapes.push_back({.id = id, .objectType = row[1].value_or("")});
    }
    if (const std::optional<std::string>& predicate = row[2]) {
      graph.shapes.back().predicates.push_back(*predicate);
    }
  }
  if (graph.shapes.empty()) {
    return std::nullopt;
  }
  graph.sql = "SELECT s, p, o, lang, shape FROM coa_runtime.derived_triples(" +
              schema::quoteString(version.info().namespaceName) + ", " + schema::quoteString(iri) + ", " +
              std::string(mapping::kPredicateAndShape);
  return graph;
}

}  // namespace coa::pg
