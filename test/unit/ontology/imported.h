#pragma once

#include <nlohmann/json.hpp>

#include "base/listed_version.h"
#include "ontology/import.h"

namespace coa::ontology {

// The prefix ":" stands for "x:".
inline Ontology ontologyOf(const std::string& turtle) {
  std::string prefixes = "@prefix : <x:> . ";
  for (const rdf::Prefix& prefix : rdf::kStandardPrefixes) {
    prefixes += "@prefix " + std::string(prefix.name) + ": <" + std::string(prefix.iri) + "> . ";
  }
  return readOntology(prefixes + turtle, "turtle", "", "");
}

inline std::vector<base::Item> itemsOf(const std::string& turtle) {
  const nlohmann::json stored = nlohmann::json::parse(toJson(ontologyOf(turtle)));
  std::vector<base::Item> items;
  for (const nlohmann::json& item : stored.at("items")) {
    items.push_back({item.at("kind"), item.at("name"), item.at("definition").dump(), item.at("mentions")});
  }
  return items;
}

}  // namespace coa::ontology
