#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string_view>

#include "base/version.h"

namespace coa::pg {

using VersionPointer = std::shared_ptr<const base::Version>;

// Reader refuses a role that is limited to templates or to lists. LimitedReader is for code that enforces those limits.
enum class AccessLevel : std::uint8_t { LimitedReader, Reader, Steward, Owner };

// The current version of a namespace, if the caller has that level in it. No name means the setting coa.namespace,
// else the only one the caller may use. The same pointer comes back until catalogEpoch() moves.
VersionPointer openVersion(std::optional<std::string_view> namespaceName, AccessLevel level);

// Another version of a namespace that a steward has open. The same pointer comes back while `current` lasts.
VersionPointer versionNumbered(const VersionPointer& current, std::int64_t number);

// Constructed from the version at first use, and kept while that lasts. Hold the version while using the result.
template <class Derived>
Derived& keptWith(const VersionPointer& version) {
  static std::map<std::weak_ptr<const base::Version>, Derived, std::owner_less<>> known;
  std::erase_if(known, [](const auto& entry) { return entry.first.expired(); });
  return known.try_emplace(version, *version).first->second;
}

void defineNamespaceSetting();

}  // namespace coa::pg
