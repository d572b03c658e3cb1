#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "base/version.h"

namespace coa::pg {

enum class AccessLevel : std::uint8_t { Reader, Steward, Owner };

// The current version of a namespace, if the caller has that level in it. No name means the setting coa.namespace,
// else the only one the caller may use. The same pointer comes back until catalogEpoch() moves.
std::shared_ptr<const base::Version> openVersion(std::optional<std::string_view> namespaceName, AccessLevel level);

void defineNamespaceSetting();

}  // namespace coa::pg
