#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace coa::act {

struct Decision {
  std::string tier;      // T0, T1 or T2.
  std::string decision;  // auto, approval, hold or deny.
  std::string mode;      // shadow or enforce.
  std::vector<std::string> reasons;
};

// It reads nothing but the snapshot, which coa_internal.take_snapshot builds and the audit keeps for good. So a rule
// added here must leave the decision on an older snapshot as it was: hang it on a member that those do not have.
Decision decide(const nlohmann::json& snapshot);

}  // namespace coa::act
