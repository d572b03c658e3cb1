#pragma once

#include <string_view>
#include <vector>

#include "base/version.h"
#include "rdf/term.h"

// The former names of renamed classes and properties. An item is named by the old IRI, and holds {"term": the new one}.
namespace coa::ontology {

inline constexpr std::string_view kAliasItem = "alias";

class Aliases {
 public:
  explicit Aliases(const base::Version& version) : version_(version), aliases_(version.items(kAliasItem)) {}

  // Replaces a former name by the current one, unless another term has taken it since.
  void update(rdf::Term& term) const;

 private:
  const base::Version& version_;
  std::vector<base::Item> aliases_;
};

}  // namespace coa::ontology
