#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/forwarding_version.h"
#include "rewrite/allowance.h"

namespace coa::pg {

struct Caps {
  std::optional<std::int64_t> cost;  // The planner's estimate for one statement.
  std::optional<std::int64_t> rows;
  std::optional<std::int64_t> milliseconds;
};

struct RoleLimits {
  bool templatesOnly = false;
  rewrite::Allowance allowance;
  Caps caps;
};

// A version as a limited role has it open. Being an object of its own, it keeps that role's cached plans apart.
class LimitedVersion final : public base::ForwardingVersion {
 public:
  LimitedVersion(const std::shared_ptr<const base::Version>& version, RoleLimits roleLimits)
      : ForwardingVersion(version), whole(version), limits(std::move(roleLimits)) {}

  std::shared_ptr<const base::Version> whole;
  RoleLimits limits;
};

// The version itself, unless limits bind the caller in its namespace.
std::shared_ptr<const base::Version> withCallersLimits(const std::shared_ptr<const base::Version>& version,
                                                       const std::string& namespaceId);
// All empty for a role that has none.
const RoleLimits& limitsOf(const base::Version& version);
std::shared_ptr<const base::Version> withoutLimits(const std::shared_ptr<const base::Version>& version);

// From three cells of a row, in the order of the fields.
Caps capsFrom(const std::optional<std::string>* cells);

}  // namespace coa::pg
