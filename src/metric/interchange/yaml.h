#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace coa::metric::interchange {

struct YamlValue {
  enum class Kind : std::uint8_t { Null, Scalar, List, Mapping };

  Kind kind = Kind::Null;
  bool quoted = false;
  int line = 0;
  std::string key;  // In the mapping that holds it.
  std::string text;
  std::vector<YamlValue> children;
};

// The documents of a stream that are not empty, with aliases and merge keys written out. A key that comes again at the
// top level starts a new document, so that files can simply be concatenated.
std::vector<YamlValue> readYaml(std::string_view stream);

nlohmann::ordered_json toJson(const YamlValue& value);
std::string writeYaml(const nlohmann::ordered_json& document);

}  // namespace coa::metric::interchange
