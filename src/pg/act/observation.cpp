// What an action's queries find, as one role sees the rows.

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <unordered_set>

#include "base/cancellation.h"
#include "pg/act/roles.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/identity.h"
#include "pg/catalog/version.h"
#include "pg/exec/receivers.h"
#include "pg/exec/sparql_parameters.h"
#include "pg/exec/sparql_planner.h"

extern "C" {
#include <utils/lsyscache.h>
#include <utils/rls.h>
}

namespace coa::pg {
namespace {

using nlohmann::json;
using Targets = std::vector<std::string>;

class Observer {
 public:
  Observer(VersionPointer version, json arguments) : version_(std::move(version)), arguments_(std::move(arguments)) {}

  // The targets for which an ASK gives this answer.
  Targets answering(const std::string& ask, bool wanted, const Targets& targets) {
    const sparql::Query query = parseIn(*version_, ask);
    const bool isPerTarget = mentions(query, "target");
    Targets found;
    for (const std::string& target : targets) {
      bool answer = false;
      run(query, ask, target, [&](const Datum* values, const bool*) { answer = textOf(values[0]) == "true"; });
      if (!isPerTarget) {
        return answer == wanted ? targets : Targets();
      }
      if (answer == wanted) {
        found.push_back(target);
      }
    }
    return found;
  }

  json conditionsAnswering(const json& conditions, bool wanted, const Targets& targets) {
    json found = json::array();
    for (const json& condition : conditions) {
      if (Targets those = answering(condition.at("ask"), wanted, targets); !those.empty()) {
        found.push_back({{"condition", condition.value("description", condition.at("ask"))}, {"targets", those}});
      }
    }
    return found;
  }

  // Counting stops once it is past the most.
  void countReached(const std::string& path, std::size_t most, const Targets& targets, json& facts) {
    const std::string text = "SELECT DISTINCT ?_row { ?target " + path + " ?_row } LIMIT " + std::to_string(most + 1);
    const sparql::Query query = parseIn(*version_, text);
    std::set<Oid> earlier = std::exchange(tables_, {});
    std::unordered_set<std::string> rows;
    for (auto target = targets.begin(); target != targets.end() && rows.size() <= most; ++target) {
      run(query, text, *target, [&](const Datum* values, const bool*) { rows.emplace(textOf(values[0])); });
    }
    facts["rows"] = rows.size();
    facts["rows_hidden"] = std::ranges::any_of(tables_, [](Oid table) {
      return guarded([table] { return check_enable_rls(table, InvalidOid, true); }) == RLS_ENABLED;
    });
    tables_.merge(earlier);
  }

  json tablesRead() const {
    json names = json::array();
    for (const Oid table : tables_) {
      const char* name = guarded([table] { return get_rel_name(table); });
      const char* schema = guarded([table] { return get_namespace_name(get_rel_namespace(table)); });
      names.push_back(json::array({schema != nullptr ? schema : "", name != nullptr ? name : ""}));
    }
    return names;
  }

 private:
  static bool mentions(const sparql::Query& query, const std::string& variable) {
    return std::ranges::any_of(query.variables,
                               [&](const sparql::VariableInfo& info) { return !info.hidden && info.name == variable; });
  }

  void run(sparql::Query query, std::string_view text, const std::string& target, const RowCallback& consume) {
    base::checkpoint();
    json values = json::object();
    for (const auto& [name, term] : arguments_.items()) {
      if (mentions(query, name)) {
        values[name] = term;
      }
    }
    if (mentions(query, "target")) {
      values["target"] = {{"type", "uri"}, {"value", target}};
    }
    std::vector<rewrite::Parameter> parameters = addParameters(jsonbDatum(values.dump()), query);
    const BoundPlan bound = planSparql(version_, {query, text, std::move(parameters), rewrite::ResultForm::Terms});
    tables_.insert(bound.plan->tables.begin(), bound.plan->tables.end());
    bound.plan->statement.run(bound.parameters, callbackReceiver(consume));
  }

  VersionPointer version_;
  json arguments_;
  std::set<Oid> tables_;
};

// Nothing is asked about a target that the role does not see.
json factsOf(Observer& observer, const json& checks, Targets targets) {
  json facts = json::object();
  if (const auto type = checks.find("class"); type != checks.end()) {
    const Targets unseen = observer.answering("ASK { ?target a <" + type->get<std::string>() + "> }", false, targets);
    std::erase_if(targets, [&](const std::string& target) { return std::ranges::count(unseen, target) > 0; });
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
  facts["tables"] = observer.tablesRead();
  return facts;
}

}  // namespace

// (namespace, role, search_path, checks, targets, arguments as RDF terms)
COA_FUNCTION(coa_observe_as) {
  const json checks = json::parse(*optionalJson(fcinfo, 3));
  std::string facts;
  runAsRole(PG_GETARG_OID(1), std::string(textOf(PG_GETARG_DATUM(2))), [&] {
    Observer observer(openVersion(optionalText(fcinfo, 0), AccessLevel::Reader), json::parse(*optionalJson(fcinfo, 5)));
    facts = factsOf(observer, checks, textArray(fcinfo, 4)).dump();
  });
  return jsonbDatum(facts);
}

// (namespace, query, search_path). Compiles a condition for the caller, and runs nothing.
COA_FUNCTION(coa_check_condition) {
  const std::string_view text = textOf(PG_GETARG_DATUM(1));
  runAsRole(caller(), std::string(textOf(PG_GETARG_DATUM(2))), [&] {
    const VersionPointer version = openVersion(optionalText(fcinfo, 0), AccessLevel::Reader);
    const sparql::Query query = parseIn(*version, text);
    if (query.form != sparql::Query::Form::Ask) {
      throw base::Error(sqlstate::kInvalidParameterValue, "a condition must be an ASK query");
    }
    if (!query.endpoints.empty()) {
      throw base::notSupported("SERVICE in a condition");
    }
    planSparql(version, {query, text, {}, rewrite::ResultForm::Terms});
  });
  return 0;
}

}  // namespace coa::pg
