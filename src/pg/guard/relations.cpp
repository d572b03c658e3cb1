#include "pg/guard/relations.h"

#include "base/cancellation.h"
#include "pg/bridge/errors.h"
#include "schema/quoting.h"
#include "text/names.h"
#include "text/suggestion.h"

extern "C" {
#include <access/relation.h>
#include <access/transam.h>
#include <catalog/dependency.h>
#include <catalog/namespace.h>
#include <catalog/pg_class.h>
#include <utils/lsyscache.h>
#include <utils/rel.h>
}

namespace coa::pg {
namespace {

// Null for a user's table or view.
const char* whyNotUserTable(Oid relation, const std::string& space) {
  if (relation < FirstNormalObjectId || space == "pg_catalog" || space == "information_schema") {
    return "It is a system catalog.";
  }
  if (space.starts_with("pg_")) {
    return "It is temporary, or internal to the server.";
  }
  if (space == "coa" || space == "coa_internal" || space == "coa_graphs" || space == "coa_derived") {
    return "It belongs to coa.";
  }
  switch (guarded([relation] { return get_rel_relkind(relation); })) {
    case RELKIND_VIEW:
      // Such as pg_stat_statements.
      return OidIsValid(guarded([relation] { return getExtensionOfObject(RelationRelationId, relation); }))
                 ? "It is a view of an extension."
                 : nullptr;
    case RELKIND_RELATION:
    case RELKIND_PARTITIONED_TABLE:
    case RELKIND_MATVIEW:
    case RELKIND_FOREIGN_TABLE:
      return nullptr;
    default:
      return "It is neither a table nor a view.";
  }
}

Oid lookUpRelation(const RangeVar& name) {
  return guarded([&] { return RangeVarGetRelid(&name, NoLock, true); });
}

// Between exposed tables of the same name, search_path decides.
void qualifyFromExposed(RangeVar& name, const SqlPolicy& policy) {
  std::vector<std::string> schemas;
  for (const auto& [table, columns] : *policy.exposed) {
    if (table.name == name.relname) {
      schemas.push_back(table.schema);
    }
  }
  if (schemas.size() == 1) {
    name.schemaname = guarded([&] { return pstrdup(schemas[0].c_str()); });
  } else if (schemas.size() > 1 && !OidIsValid(lookUpRelation(name))) {
    throw base::Error(sqlstate::kAmbiguousAlias, "table name \"" + std::string(name.relname) + "\" is ambiguous")
        .withHint("Put its schema in front: " + text::joinWords(schemas, " or ") + ".");
  }
}

base::Error unknownRelation(const RangeVar& name, const SqlPolicy& policy) {
  std::vector<std::string> known;
  if (policy.exposed != nullptr) {
    for (const auto& [table, columns] : *policy.exposed) {
      known.push_back(schema::quoteIdentifier(table.name));
    }
  }
  const std::string prefix = name.schemaname != nullptr ? std::string(name.schemaname) + '.' : "";
  return base::Error(sqlstate::kUndefinedTable, "relation \"" + prefix + name.relname + "\" does not exist")
      .withHint(text::suggestion(name.relname, known));
}

}  // namespace

base::Error denial(const std::string& what) {
  return {sqlstate::kInsufficientPrivilege, "permission denied for " + what};
}

schema::TableName nameOfRelation(Oid relation) {
  const char* space = guarded([relation] { return get_namespace_name(get_rel_namespace(relation)); });
  const char* name = guarded([relation] { return get_rel_name(relation); });
  if (space == nullptr || name == nullptr) {
    throw base::Error(sqlstate::kUndefinedTable, "a table of the query has just been dropped");
  }
  return {space, name};
}

std::string nameOfColumn(Oid relation, AttrNumber number) {
  return guarded([=] { return get_attname(relation, number, false); });
}

std::map<AttrNumber, std::string> columnsOfRelation(Oid relation) {
  Relation opened = guarded([relation] { return relation_open(relation, AccessShareLock); });
  std::map<AttrNumber, std::string> columns;
  for (int i = 0; i < RelationGetDescr(opened)->natts; ++i) {
    if (const FormData_pg_attribute* column = TupleDescAttr(RelationGetDescr(opened), i); !column->attisdropped) {
      columns[column->attnum] = NameStr(column->attname);
    }
  }
  guarded([opened] { relation_close(opened, NoLock); });
  return columns;
}

void checkRelation(Oid relation, const SqlPolicy& policy) {
  const schema::TableName name = nameOfRelation(relation);
  const char* reason = whyNotUserTable(relation, name.schema);
  if (reason == nullptr && policy.exposed != nullptr && !policy.exposed->contains(name)) {
    reason = "It is not in the namespace's published version.";
  }
  if (reason != nullptr) {
    throw denial("relation " + schema::quoteTable(name)).withDetail(reason);
  }
}

void checkColumn(Oid relation, AttrNumber number, const SqlPolicy& policy) {
  if (number > 0 && policy.exposed == nullptr) {
    return;
  }
  base::checkpoint();
  const schema::TableName table = nameOfRelation(relation);
  const std::string column = nameOfColumn(relation, number);
  if (number < 0 || !policy.exposed->at(table).contains(column)) {
    throw denial("column " + schema::quoteTable(table) + '.' + schema::quoteIdentifier(column))
        .withDetail(number < 0 ? "It is a system column." : "It is not in the namespace's published version.")
        .withHint(number < 0 ? "" : "A * or a whole row names every column.");
  }
}

Oid checkRelationName(RangeVar& name, const SqlPolicy& policy) {
  if (name.schemaname == nullptr && policy.exposed != nullptr) {
    qualifyFromExposed(name, policy);
  }
  const Oid relation = lookUpRelation(name);
  if (!OidIsValid(relation)) {
    throw unknownRelation(name, policy);
  }
  checkRelation(relation, policy);
  return relation;
}

}  // namespace coa::pg
