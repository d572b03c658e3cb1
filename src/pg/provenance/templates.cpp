// coa.run_template, and the checks of a template that SQL cannot make.

#include <algorithm>

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/identity.h"
#include "pg/catalog/live_catalog.h"
#include "pg/catalog/owner_query.h"
#include "pg/catalog/version.h"
#include "pg/exec/caps.h"
#include "pg/exec/receivers.h"
#include "pg/exec/sparql_parameters.h"
#include "pg/exec/sparql_planner.h"
#include "pg/provenance/owner_rights.h"
#include "provenance/template_lint.h"
#include "rdf/xsd.h"
#include "sparql/constants.h"

extern "C" {
#include <miscadmin.h>
#include <utils/acl.h>
}

namespace coa::pg {
namespace {

struct TemplateCall {
  std::string query;
  std::string params;  // As coa.sparql takes them.
  Oid owner = InvalidOid;
  std::int64_t pinnedVersion = 0;  // Of the namespace, for one with an owner.
  Caps caps;                       // The lower of the template's and the caller's.
};

TemplateCall readTemplateCall(FunctionCallInfo fcinfo, const base::Version& version) {
  const TextRow row = queryAsOwner(
                          "SELECT query, params, owner_id, pinned_version, max_cost, max_rows, timeout_ms"
                          " FROM coa_internal.template_call($1, $2::jsonb, $3::jsonb, $4)",
                          {requiredText(fcinfo, 0, "name"), optionalJson(fcinfo, 1), optionalJson(fcinfo, 2),
                           version.info().namespaceName})
                          .at(0);
  return {row[0].value_or(""), row[1].value_or("{}"), static_cast<Oid>(std::stoul(row[2].value_or("0"))),
          std::stoll(row[3].value_or("0")), capsFrom(&row[4])};
}

void runTemplateQuery(const TemplateCall& call, const VersionPointer& version, ReturnSetInfo& result) {
  sparql::Query query = parseIn(*version, call.query);
  rewrite::Request request{query, call.query, {}, rewrite::ResultForm::Json};
  request.parameters = addParameters(jsonbDatum(call.params), query);
  const BoundPlan bound = planSparql(version, std::move(request));
  bound.plan->statement.run(bound.parameters, jsonReceiver(result, bound.plan->variables));
}

// An error's message, context and even its code can hold what the owner read, so they go to the server's log alone.
base::Error concealed(std::string_view name, const base::Error& cause) {
  const std::string& sqlState = cause.sqlState();
  const std::string subject = "template \"" + std::string(name) + "\"";
  report(LOG_SERVER_ONLY, base::Error(sqlState, subject + " failed: " + cause.message()));
  // Clients must know to retry after a conflict, and not to after a cancellation.
  const bool isAboutSession = sqlState.starts_with("40") || sqlState.starts_with("57");
  return base::Error(isAboutSession ? sqlState : "38000",
                     subject + (sqlState == "57014" ? " was canceled or timed out" : " failed"))
      .withHint("It runs with its owner's rights, so only the server's log has the cause.");
}

bool isCallersToMend(const ErrorData& error) {
  return isCapError(error) ||
         (error.constraint_name != nullptr && error.constraint_name == std::string_view(kNoTemporaries));
}

void runAsTemplateOwner(std::string_view name, const TemplateCall& call, const std::string& namespaceName,
                        ReturnSetInfo& result) {
  const auto run = [&] {
    withinCaps(call.caps, [&] {
      withRightsOf(call.owner, [&] {
        runTemplateQuery(call, versionNumbered(openVersion(namespaceName, AccessLevel::Owner), call.pinnedVersion),
                         result);
      });
    });
  };
  if (guarded([&] { return has_privs_of_role(GetUserId(), call.owner); })) {
    run();
    return;
  }
  try {
    run();
  } catch (const base::Error& error) {
    throw concealed(name, error);
  } catch (const ServerError& error) {
    // A cap's detail has the planner's estimate, which tells of the owner's rows.
    throw isCallersToMend(*error.data()) ? error.asOwn().withDetail("") : concealed(name, error.asOwn());
  }
}

// A made-up IRI matches no table, which would hide the rest of the query from the compiler.
bool isMadeUpResource(const rewrite::Parameter& parameter, const sparql::Query& query,
                      const sparql::ConstantUses& uses) {
  const auto isThis = [&](const sparql::Node& node) {
    const auto* variable = std::get_if<sparql::Variable>(&node);
    return variable != nullptr && variable->id == parameter.variable;
  };
  return query.constants[parameter.slot].kind == rdf::TermKind::Iri && std::ranges::none_of(uses.predicates, isThis);
}

void tryTemplate(const VersionPointer& version, rewrite::Request request) {
  const RoleScope asCaller(RoleScope::As::Caller);
  LiveCatalog catalog(false);
  const std::shared_ptr<mapping::RuleIndex> rules = rulesOf(version);
  rewrite::compile(request, *rules, catalog);
  const sparql::ConstantUses uses = sparql::constantUsesOf(request.query);
  std::erase_if(request.parameters,
                [&](const rewrite::Parameter& parameter) { return isMadeUpResource(parameter, request.query, uses); });
  for (const base::Error& notice : rewrite::compile(request, *rules, catalog).notices) {
    report(WARNING, base::Error("01000", notice.message()).withDetail(notice.detail()).withHint(notice.hint()));
  }
}

std::vector<std::string> templateColumns(const sparql::Query& query) {
  if (query.form == sparql::Query::Form::Ask) {
    return {"boolean"};
  }
  if (query.form != sparql::Query::Form::Select) {
    return {"subject", "predicate", "object"};
  }
  std::vector<std::string> names;
  std::ranges::transform(query.body.projection, std::back_inserter(names),
                         [&](sparql::Variable variable) { return query.variables[variable.id].name; });
  return names;
}

}  // namespace

COA_FUNCTION(coa_run_template) {
  ReturnSetInfo& result = beginResult(fcinfo);
  const VersionPointer version = openVersion(optionalText(fcinfo, 3), AccessLevel::LimitedReader);
  const TemplateCall call = readTemplateCall(fcinfo, *version);
  if (OidIsValid(call.owner)) {
    runAsTemplateOwner(requiredText(fcinfo, 0, "name"), call, version->info().namespaceName, result);
  } else {
    withinCaps(call.caps, [&] { runTemplateQuery(call, version, result); });
  }
  return 0;
}

COA_FUNCTION(coa_checked_template) {
  const std::string_view text = requiredText(fcinfo, 0, "query");
  const VersionPointer version = openVersion(optionalText(fcinfo, 4), AccessLevel::Steward);
  sparql::Query query = parseIn(*version, text);
  rewrite::Request request{query, text, addParameters(PG_GETARG_DATUM(1), query), rewrite::ResultForm::Json};
  const std::vector<std::string> free = textArray(fcinfo, 2);
  provenance::TemplateTerms terms{.freeParameters = {free.begin(), free.end()}, .runsAsOwner = PG_GETARG_BOOL(3)};
  for (const rewrite::Parameter& parameter : request.parameters) {
    terms.parameters.insert(query.variables[parameter.variable].name);
  }
  provenance::lintTemplate(query, text, terms);
  // Compiling a SERVICE would call it.
  if (query.endpoints.empty()) {
    tryTemplate(version, std::move(request));
  }
  return textArrayDatum(templateColumns(query));
}

COA_FUNCTION(coa_is_lexical_form) {
  return BoolGetDatum(rdf::isValidLexical(requiredText(fcinfo, 0, "form"), requiredText(fcinfo, 1, "datatype")));
}

}  // namespace coa::pg
