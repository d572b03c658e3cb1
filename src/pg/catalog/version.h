#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "base/version.h"

namespace coa::pg {

// Reader refuses a role that is limited to templates or to lists. LimitedReader is for code that enforces those limits.
enum class AccessLevel : std::uint8_t { LimitedReader, Reader, Steward, Owner };

// The current version of a namespace, if the caller has that level in it. No name means the setting coa.namespace,
// else the only one the caller may use. The same pointer comes back until catalogEpoch() moves.
std::shared_ptr<const base::Version> openVersion(std::optional<std::string_view> namespaceName, AccessLevel level);

// Another version of a namespace that a steward has open. The same pointer comes back while `current` lasts.
std::shared_ptr<const base::Version> versionNumbered(const std::shared_ptr<const base::Version>& current,
                                                     std::int64_t number);

void defineNamespaceSetting();

}  // namespace coa::pg
