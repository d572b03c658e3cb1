#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "pg/catalog/version.h"
#include "pg/exec/plan_cache.h"

namespace coa::pg {

// For a function that takes a query. It refuses a role that is limited to templates.
VersionPointer openForSparql(std::optional<std::string_view> namespaceName);

// Shared by all roles, and kept while the version is current.
std::shared_ptr<mapping::RuleIndex> rulesOf(const VersionPointer& version);

sparql::Query parseIn(const base::Version& version, std::string_view text);

// A plan for the current role, from the cache if one fits. `columns` are those of a Typed result.
BoundPlan planSparql(const VersionPointer& version, rewrite::Request request, TupleDesc columns = nullptr);

// SQL with its constants inline, which rests on no fact about the current role.
std::string standaloneSql(const VersionPointer& version, rewrite::Request request);

// The SQL that planSparql() would run, and then the reasons for it.
std::vector<relational::Remark> explainSparql(const VersionPointer& version, rewrite::Request request);

void defineSparqlSettings();

}  // namespace coa::pg
