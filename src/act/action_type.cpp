#include "act/action_type.h"

#include "act/limits.h"
#include "text/unicode.h"

namespace coa::act {
namespace {

constexpr int kSecondsInDay = 86400;
constexpr int kLargestCount = 1000000000;

Json conditionsIn(const Element& list, const std::string& label, Fields& fields) {
  Json conditions = Json::array();
  for (const Element& item : list.isMapping() ? list.items() : itemsOf(list)) {
    const bool isDescribed = item.isMapping();
    if (isDescribed) {
      fields.allowKeys(item, {"ask", "description"});
    }
    const Element ask = isDescribed ? item["ask"] : item;
    Json condition = {{"ask", fields.located(label + "." + std::to_string(conditions.size()), ask).text()}};
    if (isDescribed && item["description"]) {
      condition["description"] = item["description"].text();
    }
    conditions.push_back(std::move(condition));
  }
  return conditions;
}

Json triggerIn(const Element& trigger, Fields& fields) {
  const Element details = trigger.isMapping() ? trigger : Element(nullptr, trigger.place());
  fields.allowKeys(details, {"kind", "event", "when", "arguments"});
  const Element kind = trigger.isMapping() ? trigger["kind"] : trigger;
  const std::string implied = details["event"] ? "both" : "request";
  Json read = {{"kind", kind ? kind.choice({"request", "rule", "both"}) : implied}};
  if (read["kind"] == "request") {
    if (details["event"] || details["when"] || details["arguments"]) {
      throw invalid(trigger, "only a rule has an event, a condition or arguments",
                    "Give the event, and the kind rule or both.");
    }
    return read;
  }
  read["event"] = nameIn(details["event"], ".-:");
  read["when"] = conditionsIn(details["when"], "trigger.when", fields);
  read["arguments"] = Json::object();
  for (const Element& argument : membersOf(fields.located("trigger.arguments", details["arguments"]))) {
    read["arguments"][argument.value().key] = scalarIn(argument);
  }
  return read;
}

Json parameterIn(const Element& parameter, Fields& fields) {
  const Element details = parameter.isMapping() ? parameter : Element(nullptr, parameter.place());
  fields.allowKeys(details, {"type", "required", "default", "values", "minimum", "maximum", "description", "synonyms"});
  const Element named = parameter.isMapping() ? parameter["type"] : parameter;
  const std::string type =
      named ? named.choice({"string", "integer", "decimal", "boolean", "date", "datetime", "iri"}) : "string";
  const auto valueIn = [&](const Element& value) { return type == "string" ? Json(value.text()) : scalarIn(value); };

  Json read = {{"type", type == "datetime" ? "dateTime" : type},
               {"required", details["required"].flag(true) && !details["default"]}};
  if (details["default"]) {
    read["default"] = valueIn(details["default"]);
  }
  for (const Element& value : itemsOf(details["values"])) {
    read["values"].push_back(valueIn(value));
  }
  for (const char* key : {"minimum", "maximum"}) {
    if (const Element bound = details[key]) {
      read[key] = scalarIn(bound);
      if (!read[key].is_number() || (type != "integer" && type != "decimal")) {
        throw invalid(bound, "a bound must be a number, on a parameter of type integer or decimal");
      }
    }
  }
  if (details["description"]) {
    read["description"] = details["description"].text();
  }
  if (details["synonyms"]) {
    read["synonyms"] = wordsIn(details["synonyms"]);
  }
  return read;
}

Json parametersIn(const Element& parameters, Fields& fields) {
  Json read = parameters ? Json::object() : Json();
  for (const Element& parameter : membersOf(parameters)) {
    fields.attempt([&] {
      const std::string name = checkedName(parameter.value().key, parameter, "");
      if (name == "target") {
        throw invalid(parameter, "a parameter cannot be named target", "In a condition, ?target is the target.");
      }
      read[name] = parameterIn(fields.located("parameters." + name, parameter), fields);
    });
  }
  return read;
}

Json blastRadiusIn(const Element& radius, Fields& fields) {
  fields.allowKeys(radius, {"max_targets", "max_rows", "links"});
  Json read = {{"max_targets", wholeNumberIn(radius["max_targets"], 1, 1, limits::kActionTargets)}};
  for (const Element& link : itemsOf(radius["links"])) {
    const std::string label = "links." + std::to_string(read["links"].size());
    read["links"].push_back(fields.located(label, link).text());
  }
  if (read.contains("links") != static_cast<bool>(radius["max_rows"])) {
    throw invalid(radius, "max_rows and links go together", "max_rows bounds the rows that the links lead to.");
  }
  if (radius["max_rows"]) {
    read["max_rows"] = wholeNumberIn(radius["max_rows"], 0, 0, limits::kActionRowsReached);
  }
  return read;
}

Json executionPathIn(const Element& path, const std::string& label, Fields& fields) {
  std::vector<std::string> keys = {"function", "endpoint", "change", "instructions"};
  keys.emplace_back(label == "execute" ? "role" : "result_as");
  fields.allowKeys(path, keys);
  Json read = Json::object();
  for (const std::string& key : keys) {
    if (const Element value = path[key]) {
      fields.located(label + "." + key, value);
      read[key] = key == "change" ? value.choice({"pull_request", "manual"}) : value.text();
    }
  }
  if (read.count("function") + read.count("endpoint") + read.count("change") != 1) {
    throw invalid(path, "exactly one of function, endpoint and change is required",
                  "For example, " + label + ": {function: ops.hold_lot}.");
  }
  return read;
}

Json rollbackIn(const Element& action, Fields& fields) {
  const bool isIrreversible = action["irreversible"].flag();
  const Element rollback = action["rollback"];
  if (isIrreversible == static_cast<bool>(rollback)) {
    throw invalid(rollback, isIrreversible ? "an irreversible action cannot have a rollback" : "a rollback is required",
                  "Give either a rollback or irreversible: true.");
  }
  if (isIrreversible) {
    return {};
  }
  Json read = executionPathIn(rollback, "rollback", fields);
  if (const Element result = rollback["result_as"]) {
    const Json& declared = fields.declaration;
    if (!read.contains("function") || (declared.contains("execute") && !declared.at("execute").contains("function"))) {
      throw invalid(result, "result_as needs a function for both execute and rollback");
    }
    if (const std::string name = nameIn(result, ""); declared.value("parameters", Json()).contains(name)) {
      throw invalid(result, "\"" + name + "\" is a parameter already");
    }
  }
  return read;
}

Json promotionGateIn(const Element& gate, Fields& fields) {
  constexpr int kLongestTrial = 3650;
  fields.allowKeys(gate, {"min_shadow_days", "min_samples", "min_accuracy", "max_policy_escapes"});
  return {{"min_shadow_days", gate["min_shadow_days"] ? numberIn(gate["min_shadow_days"], 0, kLongestTrial) : 14.0},
          {"min_samples", wholeNumberIn(gate["min_samples"], 30, 0, kLargestCount)},
          {"min_accuracy", gate["min_accuracy"] ? numberIn(gate["min_accuracy"], 0, 1) : 0.98},
          {"max_policy_escapes", wholeNumberIn(gate["max_policy_escapes"], 0, 0, kLargestCount)}};
}

std::string autonomyIn(const Element& element) {
  return element.choice({"auto", "approval", "shadow", "hold", "deny"});
}

Json ceilingsIn(const Element& ceilings, Fields& fields) {
  const std::vector<std::string> tiers = {"t0", "t1", "t2"};
  fields.allowKeys(ceilings, tiers);
  Json read;
  for (const std::string& tier : tiers) {
    const Element ceiling = ceilings[tier];
    const Element details = ceiling.isMapping() ? ceiling : Element(nullptr, ceiling.place());
    fields.allowKeys(details, {"max_autonomy", "min_role"});
    const Element given = ceiling.isMapping() ? ceiling["max_autonomy"] : ceiling;
    const std::string usual = tier == "t0" ? "auto" : "approval";
    const std::string autonomy = given ? autonomyIn(given) : usual;
    const std::optional<std::string> role = fields.located(tier, details["min_role"]).optionalText();
    read[tier] = {{"max_autonomy", autonomy}, {"min_role", role.value_or(autonomy == "auto" ? "steward" : "reader")}};
  }
  return read;
}

Json contextIn(const Element& context, Fields& fields) {
  Json read = Json::object();
  for (const Element& need : membersOf(context)) {
    fields.allowKeys(need, {"max_age_seconds", "ceilings", "otherwise"});
    Json& entry = read[checkedName(need.value().key, need, ".-")];
    entry = {{"ceilings", Json::object()}, {"otherwise", need["otherwise"] ? autonomyIn(need["otherwise"]) : "auto"}};
    if (need["max_age_seconds"]) {
      entry["max_age_seconds"] = numberIn(need["max_age_seconds"], 0, kLargestCount);
    }
    for (const Element& ceiling : membersOf(need["ceilings"])) {
      entry["ceilings"][text::toLower(ceiling.value().key)] = autonomyIn(ceiling);
    }
  }
  return read;
}

}  // namespace

void readActionType(const Element& action, Fields& fields) {
  fields.allowKeys(action, {"name",
                            "version",
                            "description",
                            "synonyms",
                            "category",
                            "trigger",
                            "target",
                            "parameters",
                            "preconditions",
                            "stop_conditions",
                            "expected_outcome",
                            "blast_radius",
                            "execute",
                            "rollback",
                            "irreversible",
                            "promotion_gate",
                            "ceiling_by_tier",
                            "context",
                            "approver",
                            "time_box_seconds",
                            "max_error_streak",
                            "approval_window_seconds"});
  fields.set("name", [&] { return nameIn(fields.located("name", action["name"]), ".-"); });
  fields.set("synonyms", [&] { return wordsIn(action["synonyms"]); });
  fields.set("category", [&] {
    return action["category"] ? action["category"].choice({"remediation", "ops", "governance", "tool"}) : "ops";
  });
  fields.set("trigger", [&] { return triggerIn(action["trigger"], fields); });
  fields.set("target", [&] { return fields.located("target", action["target"]).text(); });
  fields.set("parameters", [&] { return parametersIn(action["parameters"], fields); });
  for (const char* key : {"preconditions", "stop_conditions", "expected_outcome"}) {
    fields.set(key, [&] { return conditionsIn(action[key], key, fields); });
  }
  fields.set("blast_radius", [&] { return blastRadiusIn(action["blast_radius"], fields); });
  fields.set("execute", [&] { return executionPathIn(action["execute"], "execute", fields); });
  fields.set("rollback", [&] { return rollbackIn(action, fields); });
  fields.declaration["irreversible"] = fields.declaration["rollback"].is_null();
  fields.set("promotion_gate", [&] { return promotionGateIn(action["promotion_gate"], fields); });
  fields.set("ceiling_by_tier", [&] { return ceilingsIn(action["ceiling_by_tier"], fields); });
  fields.set("context", [&] { return contextIn(action["context"], fields); });
  fields.set("approver",
             [&] { return fields.located("approver", action["approver"]).optionalText().value_or("steward"); });
  fields.set("time_box_seconds", [&] {
    return action["time_box_seconds"] ? numberIn(action["time_box_seconds"], 0, kSecondsInDay) : 300.0;
  });
  fields.set("max_error_streak", [&] { return wholeNumberIn(action["max_error_streak"], 3, 1, 1000); });
  fields.set("approval_window_seconds",
             [&] { return wholeNumberIn(action["approval_window_seconds"], 7 * kSecondsInDay, 0, kLargestCount); });
}

}  // namespace coa::act
