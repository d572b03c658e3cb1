#include "ask/graph/graph.h"

#include "llm/json.h"

namespace coa::ask {

std::string graphJson(const Graph& graph) {
  const auto textOrNull = [](const std::string& text) { return text.empty() ? llm::Json() : llm::Json(text); };
  llm::Json json = {
      {"entities", llm::Json::array()}, {"relationships", llm::Json::array()}, {"truncated", graph.truncated}};
  for (const Entity& entity : graph.entities) {
    json["entities"].push_back({{"iri", entity.iri},
                                {"label", entity.label},
                                {"type", textOrNull(entity.type)},
                                {"type_label", textOrNull(entity.typeLabel)},
                                {"depth", entity.depth}});
  }
  for (const Relationship& link : graph.relationships) {
    json["relationships"].push_back({{"subject", graph.entities[link.subject].iri},
                                     {"predicate", link.predicate},
                                     {"label", link.label},
                                     {"object", graph.entities[link.object].iri}});
  }
  return llm::dump(json);
}

}  // namespace coa::ask
