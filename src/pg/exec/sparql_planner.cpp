#include "pg/exec/sparql_planner.h"

#include <algorithm>
#include <map>

#include "ontology/aliases.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/statistics.h"
#include "pg/catalog/invalidation.h"
#include "pg/catalog/live_catalog.h"
#include "pg/catalog/role_limits.h"
#include "pg/catalog/types.h"
#include "pg/exec/listed_endpoints.h"
#include "pg/exec/result_types.h"
#include "relational/printer.h"
#include "sparql/parser.h"

extern "C" {
#include <miscadmin.h>
#include <utils/builtins.h>
#include <utils/guc.h>
}

namespace coa::pg {
namespace {

bool enableRewrites = true;
bool enableReasoning = true;

void applySettingsAndLimits(const base::Version& version, rewrite::Request& request) {
  request.rewrites = enableRewrites;
  request.reasoning = request.reasoning && enableReasoning;
  request.allowance = &limitsOf(version).allowance;
}

std::vector<std::string> ownParameters(const rewrite::Specialization& specialization, const sparql::Query& query) {
  std::optional<std::vector<std::string>> parameters = specialization.parametersFor(query.constants);
  if (!parameters) {
    throw base::Error(sqlstate::kInternalError, "a plan does not fit the query it was made for");
  }
  return std::move(*parameters);
}

std::vector<rewrite::ResultType> resultTypes(TupleDesc columns) {
  std::vector<rewrite::ResultType> types;
  for (int i = 0; columns != nullptr && i < columns->natts; ++i) {
    const FormData_pg_attribute* column = TupleDescAttr(columns, i);
    rewrite::ResultType& type = types.emplace_back(rewrite::ResultType{describeType(column->atttypid, InvalidOid)});
    const int32 precision = modifierForCast(*column);
    if (precision >= 0 || column->atttypid != typeId(type.base)) {
      watchType(column->atttypid);
      const char* name = guarded([&] {
        return format_type_extended(column->atttypid, precision, FORMAT_TYPE_TYPEMOD_GIVEN | FORMAT_TYPE_FORCE_QUALIFY);
      });
      type.declared = {schema::TypeKind::Other,
                       std::make_shared<const schema::TypeDetail>(schema::TypeDetail{column->atttypid, name})};
    }
  }
  return types;
}

template <class Value>
void appendBytes(std::string& key, const Value& value) {
  key.append(reinterpret_cast<const char*>(&value), sizeof(Value));
}

// All that a plan depends on besides its constants and what factsEpoch() watches.
std::string planKey(const rewrite::Request& request, const base::Version& version, bool foreignKeys,
                    TupleDesc columns) {
  std::string key;
  key.reserve(request.query.shape.size() + 100);
  appendBytes(key, reinterpret_cast<std::uintptr_t>(&version));
  appendBytes(key, GetUserId());
  appendBytes(key, foreignKeys);
  appendBytes(key, request.form);
  appendBytes(key, request.reasoning);
  appendBytes(key, request.rewrites);
  appendBytes(key, columns != nullptr ? columns->natts : -1);
  for (int i = 0; columns != nullptr && i < columns->natts; ++i) {
    appendBytes(key, TupleDescAttr(columns, i)->atttypid);
    appendBytes(key, TupleDescAttr(columns, i)->atttypmod);
  }
  return key += request.query.shape;
}

void sendNotices(const std::vector<base::Error>& notices) {
  for (const base::Error& notice : notices) {
    report(NOTICE, notice);
  }
}

BoundPlan cachedOrCompiled(const VersionPointer& version, rewrite::Request& request, TupleDesc columns) {
  // Never destroyed: at exit there is no server left to give the plans back to.
  static auto* cache = new PlanCache;

  const std::uint64_t epoch = factsEpoch();
  const bool foreignKeys = foreignKeysHold();
  std::string key = planKey(request, *version, foreignKeys, columns);
  std::optional<BoundPlan> cached = cache->find(key, request.query.constants);
  countLookUp("plans", cached.has_value());
  if (cached) {
    return std::move(*cached);
  }
  request.types = resultTypes(columns);
  request.endpoints = &listedEndpoints();
  LiveCatalog catalog(foreignKeys);
  rewrite::Compiled compiled = rewrite::compile(request, *rulesOf(version), catalog);
  const std::string sql = relational::printSql(compiled.tree);
  auto plan = std::make_shared<const SparqlPlan>(std::move(compiled), sql, catalog.tableIds());
  // The reply of a SERVICE is part of the SQL, and good for this call only.
  if (epoch == factsEpoch() && request.query.endpoints.empty()) {
    cache->add(std::move(key), plan);
  }
  return {plan, ownParameters(plan->specialization, request.query)};
}

}  // namespace

VersionPointer openForSparql(std::optional<std::string_view> namespaceName) {
  const VersionPointer version = openVersion(namespaceName, AccessLevel::LimitedReader);
  return limitsOf(*version).templatesOnly ? openVersion(namespaceName, AccessLevel::Reader) : version;
}

std::shared_ptr<mapping::RuleIndex> rulesOf(const VersionPointer& version) {
  static std::uint64_t epoch = 0;
  static std::map<VersionPointer, std::shared_ptr<mapping::RuleIndex>> indexes;
  if (epoch != catalogEpoch()) {
    indexes.clear();
    epoch = catalogEpoch();
  }
  std::shared_ptr<mapping::RuleIndex>& rules = indexes[withoutLimits(version)];
  if (!rules) {
    rules = std::make_shared<mapping::RuleIndex>(withoutLimits(version));
  }
  return rules;
}

sparql::Query parseIn(const base::Version& version, std::string_view text) {
  sparql::Query query = sparql::parse(text, {version.info().baseIri, version.info().vocabularyIri()});
  const ontology::Aliases aliases(version);
  for (rdf::Term& constant : query.constants) {
    aliases.update(constant);
  }
  return query;
}

BoundPlan planSparql(const VersionPointer& version, rewrite::Request request, TupleDesc columns) {
  applySettingsAndLimits(*version, request);
  BoundPlan bound = cachedOrCompiled(version, request, columns);
  sendNotices(bound.plan->notices);
  return bound;
}

std::string standaloneSql(const VersionPointer& version, rewrite::Request request) {
  applySettingsAndLimits(*version, request);
  LiveCatalog catalog(false);
  const rewrite::Compiled compiled = rewrite::compile(request, *rulesOf(version), catalog);
  sendNotices(compiled.notices);
  return relational::printSql(compiled.tree, ownParameters(compiled.specialization, request.query));
}

std::vector<relational::Remark> explainSparql(const VersionPointer& version, rewrite::Request request) {
  applySettingsAndLimits(*version, request);
  request.explain = true;
  LiveCatalog catalog(foreignKeysHold());
  rewrite::Compiled compiled = rewrite::compile(request, *rulesOf(version), catalog);
  std::vector<relational::Remark> remarks{
      {"sql", "", relational::printSql(compiled.tree, ownParameters(compiled.specialization, request.query))}};
  std::ranges::move(compiled.explanation, std::back_inserter(remarks));
  sendNotices(compiled.notices);
  return remarks;
}

void defineSparqlSettings() {
  DefineCustomBoolVariable("coa.enable_rewrites", "Lets coa simplify the SQL of a query by what keys prove.",
                           "Turning it off gives the same answers more slowly, and serves to check them.",
                           &enableRewrites, true, PGC_USERSET, 0, nullptr, nullptr, nullptr);
  DefineCustomBoolVariable("coa.enable_reasoning", "Lets imported ontologies add to the answers of SPARQL queries.",
                           nullptr, &enableReasoning, true, PGC_USERSET, 0, nullptr, nullptr, nullptr);
}

}  // namespace coa::pg
