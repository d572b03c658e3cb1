// The server-free parts of actions, and what is too slow in SQL for every proposal or every row of a view.

#include <nlohmann/json.hpp>

#include "act/decision.h"
#include "act/declaration.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/identity.h"
#include "pg/catalog/owner_query.h"
#include "pg/catalog/version.h"

extern "C" {
#include <nodes/pg_list.h>
#include <utils/builtins.h>
}

namespace coa::pg {
namespace {

struct KnownStanding {
  Oid viewer;
  int64 revision;
  std::string_view tables;  // The bytes of the jsonb value.
  Datum standing;
};

}  // namespace

COA_FUNCTION(coa_read_declarations) {
  return jsonbDatum(act::readDeclarations(requiredText(fcinfo, 0, "document"))
                        .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

COA_FUNCTION(coa_decide) {
  const act::Decision made = act::decide(nlohmann::json::parse(*optionalJson(fcinfo, 0)));
  const nlohmann::json decision = {
      {"tier", made.tier}, {"decision", made.decision}, {"mode", made.mode}, {"reasons", made.reasons}};
  return jsonbDatum(decision.dump());
}

// As open_namespace for a reader, from the backend's cache.
COA_FUNCTION(coa_readable_namespace) {
  return textDatum(openVersion(optionalText(fcinfo, 0), AccessLevel::Reader)->info().namespaceName);
}

COA_FUNCTION(coa_is_first_proposal) {
  static bool isFirst = true;
  return BoolGetDatum(std::exchange(isFirst, false));
}

// coa_internal.standing(revision, tables), worked out once in a statement for all the runs that share the two.
COA_FUNCTION(coa_known_standing) {
  const int64 revision = PG_GETARG_INT64(0);
  const std::string_view tables = textOf(PG_GETARG_DATUM(1));
  FmgrInfo* site = fcinfo->flinfo;
  auto* known = static_cast<List*>(site->fn_extra);
  for (int i = list_length(known) - 1; i >= 0; --i) {
    const auto* entry = static_cast<const KnownStanding*>(list_nth(known, i));
    if (entry->revision == revision && entry->viewer == caller() && entry->tables == tables) {
      return entry->standing;
    }
  }
  const std::vector<TextRow> rows = queryAsOwner("SELECT coa_internal.standing($1::bigint, $2::jsonb)",
                                                 {std::to_string(revision), optionalJson(fcinfo, 1)});
  const std::string standing = rows.at(0).at(0).value_or("");
  return guarded([&] {
    MemoryContext outer = MemoryContextSwitchTo(site->fn_mcxt);
    auto* bytes = static_cast<char*>(palloc(tables.size()));
    tables.copy(bytes, tables.size());
    auto* entry = static_cast<KnownStanding*>(palloc(sizeof(KnownStanding)));
    *entry = {caller(), revision, {bytes, tables.size()}, CStringGetTextDatum(standing.c_str())};
    site->fn_extra = lappend(known, entry);
    MemoryContextSwitchTo(outer);
    return entry->standing;
  });
}

}  // namespace coa::pg
