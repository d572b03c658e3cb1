#include "pg/catalog/version.h"

#include <array>
#include <map>
#include <tuple>

#include "ontology/aliases.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/identity.h"
#include "pg/catalog/derived_graph.h"
#include "pg/catalog/invalidation.h"
#include "pg/catalog/ontology_graph.h"
#include "pg/catalog/owner_query.h"
#include "pg/catalog/role_limits.h"

extern "C" {
#include <catalog/namespace.h>
#include <utils/guc.h>
#include <utils/lsyscache.h>
}

#define COA_IN_VERSION                                                             \
  " WHERE namespace_id = $1::bigint AND kind = $3 AND since_version <= $2::bigint" \
  " AND (until_version IS NULL OR until_version > $2::bigint)"
#define COA_ITEMS_OF_VERSION " FROM coa_internal.items" COA_IN_VERSION
// The two subqueries leave the planner only the index on mentions, whatever its statistics say.
#define COA_ITEMS_MENTIONING                                                                                 \
  " FROM (SELECT * FROM coa_internal.items WHERE kind = $3 AND mentions @> (SELECT ARRAY[$4]) OFFSET 0) AS " \
  "i" COA_IN_VERSION

namespace coa::pg {
namespace {

char* namespaceSetting = nullptr;

class StoredVersion final : public base::Version {
 public:
  StoredVersion(std::string namespaceId, base::VersionInfo info)
      : namespaceId_(std::move(namespaceId)), number_(std::to_string(info.number)), info_(std::move(info)) {}

  const base::VersionInfo& info() const override { return info_; }

  std::optional<std::string> definition(std::string_view kind, const std::string& name) const override {
    std::vector<TextRow> rows =
        queryAsOwner("SELECT definition" COA_ITEMS_OF_VERSION " AND name = $4", {namespaceId_, number_, kind, name});
    return rows.empty() ? std::nullopt : std::move(rows[0][0]);
  }

  std::vector<std::string> names(std::string_view kind) const override {
    std::vector<std::string> result;
    for (const TextRow& row :
         queryAsOwner("SELECT name" COA_ITEMS_OF_VERSION " ORDER BY name", {namespaceId_, number_, kind})) {
      result.push_back(row[0].value_or(""));
    }
    return result;
  }

  std::vector<base::Item> items(std::string_view kind) const override {
    const auto read = [&] {
      return toItems(kind, queryAsOwner("SELECT name, definition" COA_ITEMS_OF_VERSION " ORDER BY name",
                                        {namespaceId_, number_, kind}));
    };
    if (kind != ontology::kAliasItem) {
      return read();
    }
    if (!aliases_) {
      aliases_ = read();
    }
    return *aliases_;
  }

  bool isMentionedOften(std::string_view kind, const std::string& mention, std::size_t often) const override {
    return !queryAsOwner("SELECT" COA_ITEMS_MENTIONING " OFFSET $5::bigint LIMIT 1",
                         {namespaceId_, number_, kind, mention, std::to_string(often)})
                .empty();
  }

  std::vector<base::Item> itemsMentioning(std::string_view kind, const std::string& mention) const override {
    return toItems(kind, queryAsOwner("SELECT name, definition" COA_ITEMS_MENTIONING " ORDER BY name",
                                      {namespaceId_, number_, kind, mention}));
  }

  std::vector<base::StoredGraph> storedGraphs() const override {
    if (!graphs_) {
      graphs_ = toGraphs(queryAsOwner(
          "SELECT g.iri, g.table_name, s.id, s.subject_type, s.object_type, p FROM coa_internal.graphs AS g"
          " LEFT JOIN (coa_internal.graph_shapes AS s CROSS JOIN unnest(s.predicates) AS p) ON s.graph_id = g.id"
          " WHERE g.namespace_id = $1::bigint ORDER BY g.iri, s.id, p COLLATE \"C\"",
          {namespaceId_}));
    }
    return *graphs_;
  }

  std::optional<base::StoredGraph> systemGraph(const std::string& iri) const override {
    return iri == kOntologyGraph ? std::optional(ontologyGraph(*this)->description) : derivedGraph(*this, iri);
  }

  VersionPointer earlier(std::int64_t number) const {
    VersionPointer& version = earlier_[number];
    if (!version) {
      version =
          std::make_shared<StoredVersion>(namespaceId_, base::VersionInfo{info_.namespaceName, info_.baseIri, number});
    }
    return version;
  }

 private:
  static std::vector<base::StoredGraph> toGraphs(std::vector<TextRow> rows) {
    std::vector<base::StoredGraph> graphs;
    for (TextRow& row : rows) {
      if (graphs.empty() || graphs.back().iri != row[0]) {
        graphs.push_back({.iri = *row[0], .schema = "coa_graphs", .table = *row[1]});
      }
      if (!row[2]) {
        continue;
      }
      std::vector<base::TripleShape>& shapes = graphs.back().shapes;
      if (const int id = std::stoi(*row[2]); shapes.empty() || shapes.back().id != id) {
        shapes.push_back({.id = id, .blankSubject = row[3] == "blank", .objectType = *row[4]});
      }
      shapes.back().predicates.push_back(std::move(*row[5]));
    }
    return graphs;
  }

  static std::vector<base::Item> toItems(std::string_view kind, std::vector<TextRow> rows) {
    std::vector<base::Item> result;
    result.reserve(rows.size());
    for (TextRow& row : rows) {
      result.push_back({std::string(kind), std::move(row[0]).value_or(""), std::move(row[1]).value_or(""), {}});
    }
    return result;
  }

  std::string namespaceId_;
  std::string number_;
  base::VersionInfo info_;
  mutable std::optional<std::vector<base::StoredGraph>> graphs_;
  mutable std::optional<std::vector<base::Item>> aliases_;  // Every query asks for them.
  mutable std::map<std::int64_t, VersionPointer> earlier_;
};

struct OpenVersions {
  std::uint64_t epoch = 0;
  std::map<std::tuple<Oid, AccessLevel, std::optional<std::string>>, VersionPointer> byRequest;
  std::map<std::string, VersionPointer> byNamespaceId;  // So that roles share what is derived from a version.
};

VersionPointer readVersion(std::optional<std::string_view> name, AccessLevel level, OpenVersions& open) {
  for (const char* table : {"namespaces", "grants"}) {
    watchCatalogTable(guarded([table] { return get_relname_relid(table, get_namespace_oid("coa_internal", false)); }));
  }
  constexpr std::array<std::string_view, 4> kLevelNames = {"limited reader", "reader", "steward", "owner"};
  const TextRow row = queryAsOwner("SELECT id, name, base_iri, version FROM coa_internal.open_namespace($1, $2)",
                                   {name, kLevelNames.at(static_cast<std::size_t>(level))})
                          .at(0);
  const std::string id = row[0].value_or("");
  VersionPointer& version = open.byNamespaceId[id];
  if (!version) {
    version = std::make_shared<StoredVersion>(
        id, base::VersionInfo{row[1].value_or(""), row[2].value_or(""), std::stoll(row[3].value_or("0"))});
  }
  return withCallersLimits(version, id);
}

}  // namespace

VersionPointer openVersion(std::optional<std::string_view> namespaceName, AccessLevel level) {
  static OpenVersions open;
  if (!namespaceName && namespaceSetting != nullptr && *namespaceSetting != '\0') {
    namespaceName = namespaceSetting;
  }
  const std::tuple request(caller(), level, std::optional<std::string>(namespaceName));
  acceptInvalidations();
  // Reading takes locks, which can bring in more messages.
  while (true) {
    if (open.epoch != catalogEpoch()) {
      open = {catalogEpoch(), {}, {}};
    }
    if (const auto found = open.byRequest.find(request); found != open.byRequest.end()) {
      return found->second;
    }
    open.byRequest.emplace(request, readVersion(namespaceName, level, open));
  }
}

VersionPointer versionNumbered(const VersionPointer& current, std::int64_t number) {
  return number == current->info().number ? current : dynamic_cast<const StoredVersion&>(*current).earlier(number);
}

void defineNamespaceSetting() {
  DefineCustomStringVariable("coa.namespace", "The namespace that coa's functions use when none is given.", nullptr,
                             &namespaceSetting, "", PGC_USERSET, 0, nullptr, nullptr, nullptr);
}

}  // namespace coa::pg
