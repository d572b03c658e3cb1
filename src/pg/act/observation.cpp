// What an action's queries find, as one role sees the rows.

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <unordered_set>

#include "act/condition.h"
#include "base/cancellation.h"
#include "mapping/rules.h"
#include "pg/act/roles.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/identity.h"
#include "pg/catalog/version.h"
#include "pg/exec/receivers.h"
#include "pg/exec/sparql_parameters.h"
#include "pg/exec/sparql_planner.h"
#include "pg/guard/relations.h"

extern "C" {
#include <utils/guc.h>
}

namespace coa::pg {
namespace {

using nlohmann::json;
using Targets = std::vector<std::string>;

bool contains(const Targets& targets, const std::string& target) {
  return std::ranges::find(targets, target) != targets.end();
}

class Observer {
 public:
  Observer(VersionPointer version, json arguments) : version_(std::move(version)), arguments_(std::move(arguments)) {}

  // An ontology may give a target its class, but a row that only refers to it does not make it seen.
  Targets unseenOf(const std::string& type, const Targets& targets) {
    const std::string isMember = "ASK { ?target a <" + type + "> }";
    Targets unseen = answering(conditionOf(isMember, Reasoning::Off), false, targets);
    if (!unseen.empty() && rulesOf(version_)->entailment() != nullptr) {
      const Targets members = answering(conditionOf(isMember), true, unseen);
      const Targets described = answering(conditionOf("ASK { ?target a ?_class }", Reasoning::Off), true, members);
      std::erase_if(unseen, [&](const std::string& target) { return contains(described, target); });
    }
    tablesOfTargets_ = tables_;
    return unseen;
  }

  // Those with the answer that keeps a run back: false for a requirement, true for a stop condition.
  json conditionsAnswering(const json& conditions, bool wanted, const Targets& targets) {
    json found = json::array();
    for (const json& declared : conditions) {
      Condition condition = conditionOf(declared.at("ask"));
      const json& name = declared.contains("description") ? declared.at("description") : declared.at("ask");
      if (Targets those = answering(condition, wanted, targets); !those.empty()) {
        found.push_back({{"condition", name}, {"targets", those}});
      } else if (mayMissRows(condition, wanted)) {
        doubtful_.push_back(name);
      }
    }
    return found;
  }

  // The conditions that let the run pass, and might not if the role saw every row.
  const json& doubtful() const { return doubtful_; }

  // Counting stops once it is past the most.
  void countReached(const std::string& path, std::size_t most, const Targets& targets, json& facts) {
    Condition reach =
        conditionOf("SELECT DISTINCT ?_row { ?target " + path + " ?_row } LIMIT " + std::to_string(most + 1));
    std::unordered_set<std::string> rows;
    for (auto target = targets.begin(); target != targets.end() && rows.size() <= most; ++target) {
      run(reach, *target, [&](const Datum* values, const bool*) { rows.emplace(textOf(values[0])); });
    }
    facts["rows"] = rows.size();
    facts["rows_hidden"] = std::ranges::any_of(reach.tables, [](Oid table) { return mayHideRows(table, caller()); });
  }

  json tablesRead() const {
    json names = json::array();
    for (const Oid table : tables_) {
      const schema::TableName name = nameOfRelation(table);
      names.push_back(json::array({name.schema, name.name}));
    }
    return names;
  }

 private:
  enum class Reasoning : std::uint8_t { On, Off };

  struct Condition {
    std::string text;
    sparql::Query query;
    Reasoning reasoning;
    std::set<Oid> tables;  // That it has read.
  };

  Condition conditionOf(const std::string& text, Reasoning reasoning = Reasoning::On) const {
    return {text, parseIn(*version_, text), reasoning};
  }

  // The targets for which an ASK gives this answer.
  Targets answering(Condition& ask, bool wanted, const Targets& targets) {
    const bool isPerTarget = act::mentions(ask.query, "target");
    Targets found;
    for (const std::string& target : targets) {
      bool answer = false;
      run(ask, target, [&](const Datum* values, const bool*) { answer = textOf(values[0]) == "true"; });
      if (!isPerTarget) {
        return answer == wanted ? targets : Targets();
      }
      if (answer == wanted) {
        found.push_back(target);
      }
    }
    return found;
  }
  Targets answering(Condition&& ask, bool wanted, const Targets& targets) { return answering(ask, wanted, targets); }

  bool mayMissRows(const Condition& ask, bool isStop) const {
    return std::ranges::any_of(ask.tables, [&](Oid table) {
      if (!mayHideRows(table, caller())) {
        return false;
      }
      const act::ConditionTraits traits = act::traitsOf(ask.query);
      return (isStop || traits.restsOnAbsence) && !(traits.isAboutTargetAlone && tablesOfTargets_.contains(table));
    });
  }

  void run(Condition& condition, const std::string& target, const RowCallback& consume) {
    base::checkpoint();
    sparql::Query query = condition.query;
    json values = json::object();
    for (const auto& [name, term] : arguments_.items()) {
      if (act::mentions(query, name)) {
        values[name] = term;
      }
    }
    if (act::mentions(query, "target")) {
      json& term = values["target"];
      term["type"] = "uri";
      term["value"] = target;
    }
    std::vector<rewrite::Parameter> parameters = addParameters(jsonbDatum(values.dump()), query);
    const BoundPlan bound = planSparql(version_, {.query = query,
                                                  .text = condition.text,
                                                  .parameters = std::move(parameters),
                                                  .form = rewrite::ResultForm::Terms,
                                                  .reasoning = condition.reasoning == Reasoning::On});
    condition.tables.insert(bound.plan->tables.begin(), bound.plan->tables.end());
    tables_.insert(bound.plan->tables.begin(), bound.plan->tables.end());
    bound.plan->statement.run(bound.parameters, callbackReceiver(consume));
  }

  VersionPointer version_;
  json arguments_;
  json doubtful_ = json::array();
  std::set<Oid> tables_;
  std::set<Oid> tablesOfTargets_;
};

// Nothing is asked about a target that the role does not see.
json factsOf(Observer& observer, const json& checks, Targets targets) {
  json facts = json::object();
  if (const auto type = checks.find("class"); type != checks.end()) {
    const Targets unseen = observer.unseenOf(*type, targets);
    std::erase_if(targets, [&](const std::string& target) { return contains(unseen, target); });
    facts["unseen"] = unseen;
  }
  if (const auto required = checks.find("required"); required != checks.end()) {
    facts["failed"] = observer.conditionsAnswering(*required, false, targets);
  }
  if (const auto stops = checks.find("stops"); stops != checks.end()) {
    facts["stopped"] = observer.conditionsAnswering(*stops, true, targets);
  }
  if (const auto reach = checks.find("reach"); reach != checks.end()) {
    observer.countReached(*reach, checks.at("max_rows"), targets, facts);
  }
  if (!observer.doubtful().empty()) {
    facts["doubtful"] = observer.doubtful();
  }
  facts["tables"] = observer.tablesRead();
  return facts;
}

// The session's own setting must not switch off a stop condition or a link type. runAsRole puts it back.
void useReasoning() {
  guarded([] {
    set_config_option("coa.enable_reasoning", "on", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
  });
}

}  // namespace

// (namespace, role, search_path, checks, targets, arguments as RDF terms)
COA_FUNCTION(coa_observe_as) {
  const json checks = json::parse(*optionalJson(fcinfo, 3));
  std::string facts;
  runAsRole(PG_GETARG_OID(1), std::string(textOf(PG_GETARG_DATUM(2))), [&] {
    useReasoning();
    Observer observer(openVersion(optionalText(fcinfo, 0), AccessLevel::Reader), json::parse(*optionalJson(fcinfo, 5)));
    facts = factsOf(observer, checks, textArray(fcinfo, 4)).dump();
  });
  return jsonbDatum(facts);
}

// (namespace, query, search_path, parameters, class or an empty string). Compiles a condition for the caller, runs
// nothing, and says whether it mentions ?target.
COA_FUNCTION(coa_check_condition) {
  const std::string_view text = textOf(PG_GETARG_DATUM(1));
  bool isPerTarget = false;
  runAsRole(caller(), std::string(textOf(PG_GETARG_DATUM(2))), [&] {
    useReasoning();
    const VersionPointer version = openVersion(optionalText(fcinfo, 0), AccessLevel::Reader);
    const sparql::Query query = parseIn(*version, text);
    if (query.form != sparql::Query::Form::Ask) {
      throw base::Error(sqlstate::kInvalidParameterValue, "a condition must be an ASK query");
    }
    if (!query.endpoints.empty()) {
      throw base::notSupported("SERVICE in a condition");
    }
    act::checkVariables(query, textArray(fcinfo, 3));
    isPerTarget = act::mentions(query, "target");
    planSparql(version, {query, text, {}, rewrite::ResultForm::Terms});
    if (const std::string type(textOf(PG_GETARG_DATUM(4))); isPerTarget && !type.empty()) {
      planSparql(version, {act::triplesAskedOf(query, type), text, {}, rewrite::ResultForm::Terms});
    }
  });
  return BoolGetDatum(isPerTarget);
}

}  // namespace coa::pg
