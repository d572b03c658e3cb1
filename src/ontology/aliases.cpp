#include "ontology/aliases.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace coa::ontology {

void Aliases::update(rdf::Term& term) const {
  const auto alias = std::ranges::lower_bound(aliases_, term.text, {}, &base::Item::name);
  if (term.kind == rdf::TermKind::Iri && alias != aliases_.end() && alias->name == term.text &&
      !version_.definition(base::item_kind::kClass, term.text) &&
      !version_.definition(base::item_kind::kProperty, term.text)) {
    term.text = nlohmann::json::parse(alias->definition).at("term");
  }
}

}  // namespace coa::ontology
