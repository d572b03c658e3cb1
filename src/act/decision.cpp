#include "act/decision.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string_view>

#include "text/unicode.h"

namespace coa::act {
namespace {

using nlohmann::json;

// From the least to the most that a run may do on its own.
enum class Autonomy : std::uint8_t { Deny, Hold, Shadow, Approval, Auto };
constexpr std::array<std::string_view, 5> kAutonomyNames = {"deny", "hold", "shadow", "approval", "auto"};

Autonomy autonomyNamed(const json& name) {
  const auto* found = std::ranges::find(kAutonomyNames, name.get_ref<const std::string&>());
  return found == kAutonomyNames.end() ? Autonomy::Deny : static_cast<Autonomy>(found - kAutonomyNames.begin());
}

// What is absent counts as null.
const json& memberOf(const json& object, const char* key) {
  static const json kNull;
  const auto found = object.find(key);
  return found == object.end() ? kNull : *found;
}

std::string spelled(const json& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

std::string listedTargets(const json& targets) {
  constexpr std::size_t kShown = 3;
  std::string listed;
  for (std::size_t i = 0; i < std::min(targets.size(), kShown); ++i) {
    listed += (i == 0 ? "<" : ", <") + spelled(targets[i]) + ">";
  }
  return listed + (targets.size() > kShown ? " and " + std::to_string(targets.size() - kShown) + " more" : "");
}

// Every check can only lower the autonomy, so their order decides nothing but the order of the reasons.
class Checks {
 public:
  explicit Checks(const json& snapshot)
      : snapshot_(snapshot), policy_(snapshot.at("policy")), facts_(memberOf(snapshot, "facts")) {}

  Decision run() {
    const std::string tier = assignTier();
    checkTier(tier);
    checkStanding();
    checkTargets();
    checkBlastRadius();
    checkContext();
    checkExecution();
    return conclude("T" + tier.substr(1));
  }

 private:
  // coa cannot tell a model's SQL from a person's, so all that is neither a rule nor a reuse counts as a model's.
  std::string assignTier() const {
    if (snapshot_.at("source") == "event") {
      return "t0";
    }
    const bool isReuse = !memberOf(snapshot_, "precedent").is_null() && memberOf(snapshot_.at("holds"), "t1") == true;
    return isReuse ? "t1" : "t2";
  }

  void checkTier(const std::string& tier) {
    const json& ceiling = policy_.at("ceiling_by_tier").at(tier);
    const std::string name = "tier T" + tier.substr(1);
    if (memberOf(snapshot_.at("holds"), tier.c_str()) != true) {
      lower(Autonomy::Deny, name + " needs the role " + spelled(ceiling.at("min_role")));
    }
    const Autonomy most = autonomyNamed(ceiling.at("max_autonomy"));
    lower(most, "the ceiling of " + name + " is " + spelled(ceiling.at("max_autonomy")));
    if (policy_.at("irreversible") == true) {
      lower(Autonomy::Approval, "the action is irreversible");
    }
    if (tier != "t0" && policy_.at("trigger") == "rule") {
      lower(Autonomy::Deny, "only its rule may propose this action");
    }
  }

  void checkStanding() {
    if (memberOf(snapshot_, "mode").is_null()) {
      lower(Autonomy::Deny, "the action was replaced or dropped");
    }
    if (const json& lapse = memberOf(snapshot_, "lapse"); !lapse.is_null()) {
      lower(Autonomy::Deny, spelled(lapse));
    }
    if (const json& changed = memberOf(snapshot_, "changed"); !changed.is_null()) {
      lower(Autonomy::Deny, "the " + spelled(changed) + " changed after the candidate was made");
    }
    if (const json& pause = memberOf(snapshot_, "paused"); !pause.is_null()) {
      lower(Autonomy::Hold, "paused: " + spelled(pause));
    }
  }

  void checkTargets() {
    if (const json& error = memberOf(facts_, "error"); !error.is_null()) {
      const bool isDenial = error.at("code") == "42501";
      lower(isDenial ? Autonomy::Deny : Autonomy::Hold,
            "the conditions cannot be checked: " + spelled(error.at("message")));
    }
    if (const json& unseen = memberOf(facts_, "unseen"); !unseen.empty()) {
      lower(Autonomy::Deny, "the proposer sees no " + spelled(policy_.at("target")) + " " + listedTargets(unseen));
    }
    for (const json& failed : memberOf(facts_, "failed")) {
      lower(Autonomy::Deny,
            "a precondition fails for " + listedTargets(failed.at("targets")) + ": " + spelled(failed.at("condition")));
    }
    for (const json& stop : memberOf(facts_, "stopped")) {
      lower(Autonomy::Hold,
            "a stop condition holds for " + listedTargets(stop.at("targets")) + ": " + spelled(stop.at("condition")));
    }
    for (const json& condition : memberOf(facts_, "doubtful")) {
      lower(Autonomy::Approval,
            "a row policy may hide from the proposer what a condition looks for: " + spelled(condition));
    }
  }

  void checkBlastRadius() {
    if (const std::size_t count = snapshot_.at("targets").size(); count > policy_.at("max_targets")) {
      const json& most = policy_.at("max_targets");
      lower(Autonomy::Deny, "the blast radius allows " + spelled(most) + (most == 1 ? " target" : " targets") +
                                ", not " + std::to_string(count));
    }
    const json& rows = memberOf(facts_, "rows");
    if (!rows.is_null() && rows > policy_.at("max_rows")) {
      lower(Autonomy::Deny,
            "the targets are linked to more rows than the blast radius of " + spelled(policy_.at("max_rows")));
    } else if (memberOf(facts_, "rows_hidden") == true) {
      lower(Autonomy::Approval, "a row policy may hide part of the blast radius from the proposer");
    }
  }

  void checkContext() {
    for (const auto& [name, need] : policy_.at("context").items()) {
      const json& known = memberOf(memberOf(snapshot_, "context"), name.c_str());
      if (known.is_null()) {
        lower(Autonomy::Hold, "the context " + name + " is missing");
        continue;
      }
      if (const json& oldest = memberOf(need, "max_age_seconds"); !oldest.is_null() && known.at("age") > oldest) {
        lower(Autonomy::Hold, "the context " + name + " is stale");
      }
      const std::string value = spelled(known.at("value"));
      const json ceiling = need.at("ceilings").value(text::toLower(value), need.at("otherwise"));
      lower(autonomyNamed(ceiling),
            std::string("the ceiling is ").append(spelled(ceiling)).append(" where ").append(name).append(" is ") +
                value);
    }
  }

  // Only in the snapshot that is taken under the locks.
  void checkExecution() {
    const json& execution = memberOf(snapshot_, "execution");
    if (execution.is_null()) {
      return;
    }
    if (memberOf(snapshot_, "mode") == "shadow" || has(Autonomy::Shadow)) {
      lower(Autonomy::Hold, "the action has gone back to shadow");
    }
    if (memberOf(execution, "unproven") == true) {
      lower(Autonomy::Deny, "the targets could not be read when the run was proposed, so it must be proposed again");
    }
    if (memberOf(execution, "busy") == true) {
      lower(Autonomy::Hold, "another run on a target is not finished");
    }
    if (execution.at("age") > policy_.at("approval_window_seconds") && memberOf(execution, "reviewed") == true) {
      lower(Autonomy::Hold, "the proposal is older than its approval window");
    }
  }

  void lower(Autonomy most, std::string reason) { findings_.emplace_back(most, std::move(reason)); }
  bool has(Autonomy autonomy) const {
    return std::ranges::find(findings_, autonomy, &Finding::first) != findings_.end();
  }

  Decision conclude(std::string tier) {
    const Autonomy least = std::ranges::min(findings_, {}, &Finding::first).first;
    const bool isShadow = memberOf(snapshot_, "mode") == "shadow" || has(Autonomy::Shadow);
    const Autonomy decided = least == Autonomy::Shadow ? Autonomy::Approval : least;
    Decision decision{std::move(tier), std::string(kAutonomyNames.at(static_cast<std::size_t>(decided))),
                      isShadow ? "shadow" : "enforce"};
    if (least == Autonomy::Auto) {
      decision.reasons.emplace_back("all checks pass");
    }
    for (auto& [most, reason] : findings_) {
      if (most == least && (least != Autonomy::Auto || decision.reasons.size() == 1)) {
        decision.reasons.push_back(std::move(reason));
      }
    }
    return decision;
  }

  using Finding = std::pair<Autonomy, std::string>;

  const json& snapshot_;
  const json& policy_;
  const json& facts_;
  std::vector<Finding> findings_;
};

}  // namespace

Decision decide(const nlohmann::json& snapshot) { return Checks(snapshot).run(); }

}  // namespace coa::act
