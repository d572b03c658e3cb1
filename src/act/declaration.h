#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

namespace coa::act {

// Reads a YAML stream of object, link and action types, as far as that needs no catalog. The result has
//
//   items:  {kind, declaration, places} for each one without a fault. The declaration has every default written out,
//           so layout, comments and order of keys leave it the same. `places` has {path, line} for what names
//           something.
//   faults: {path, line, code, message, hint}.
//   faulty_types: the names of the object and link types that have a fault.
//
// Throws base::Error if the text is not YAML, or is past a limit.
nlohmann::json readDeclarations(std::string_view document);

}  // namespace coa::act
