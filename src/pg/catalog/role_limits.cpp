#include "pg/catalog/role_limits.h"

#include "pg/catalog/owner_query.h"

namespace coa::pg {
namespace {

rewrite::Allowance::List listedBy(const char* query, const std::string& namespaceId) {
  rewrite::Allowance::List list(std::in_place);
  for (const TextRow& row : queryAsOwner(query, {namespaceId})) {
    list->insert(row[0].value_or(""));
  }
  return list;
}

}  // namespace

Caps capsFrom(const std::optional<std::string>* cells) {
  const auto cap = [cells](int index) {
    const std::optional<std::string>& cell = cells[index];
    return cell ? std::optional<std::int64_t>(std::stoll(*cell)) : std::nullopt;
  };
  return {cap(0), cap(1), cap(2)};
}

std::shared_ptr<const base::Version> withCallersLimits(const std::shared_ptr<const base::Version>& version,
                                                       const std::string& namespaceId) {
  const std::vector<TextRow> rows = queryAsOwner(
      "SELECT max_cost, max_rows, timeout_ms, templates_only, predicates IS NOT NULL, graphs IS NOT NULL"
      " FROM coa_internal.caller_limits($1::bigint)",
      {namespaceId});
  if (rows.empty()) {
    return version;
  }
  const TextRow& row = rows[0];
  RoleLimits limits{.templatesOnly = row[3] == "t", .caps = capsFrom(row.data())};
  if (row[4] == "t") {
    limits.allowance.predicates =
        listedBy("SELECT unnest(predicates) FROM coa_internal.caller_limits($1::bigint)", namespaceId);
  }
  if (row[5] == "t") {
    limits.allowance.graphs =
        listedBy("SELECT unnest(graphs) FROM coa_internal.caller_limits($1::bigint)", namespaceId);
  }
  return std::make_shared<const LimitedVersion>(version, std::move(limits));
}

const RoleLimits& limitsOf(const base::Version& version) {
  static const RoleLimits kNoLimits;
  const auto* limited = dynamic_cast<const LimitedVersion*>(&version);
  return limited != nullptr ? limited->limits : kNoLimits;
}

std::shared_ptr<const base::Version> withoutLimits(const std::shared_ptr<const base::Version>& version) {
  const auto* limited = dynamic_cast<const LimitedVersion*>(version.get());
  return limited != nullptr ? limited->whole : version;
}

}  // namespace coa::pg
