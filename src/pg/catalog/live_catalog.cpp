#include "pg/catalog/live_catalog.h"

#include <algorithm>

#include "pg/bridge/errors.h"
#include "pg/catalog/invalidation.h"
#include "pg/catalog/types.h"

extern "C" {
#include <access/htup_details.h>
#include <access/relation.h>
#include <access/xact.h>
#include <catalog/namespace.h>
#include <catalog/partition.h>
#include <catalog/pg_collation.h>
#include <catalog/pg_constraint.h>
#include <catalog/pg_inherits.h>
#include <catalog/pg_namespace.h>
#include <commands/trigger.h>
#include <foreign/foreign.h>
#include <miscadmin.h>
#include <storage/lmgr.h>
#include <utils/acl.h>
#include <utils/guc.h>
#include <utils/lsyscache.h>
#include <utils/rel.h>
#include <utils/rls.h>
#include <utils/syscache.h>
#include <utils/typcache.h>
}

namespace coa::pg {
namespace {

bool trustForeignKeys = true;

// Looks the name up with no check of privileges, so that a denial can be reported against the term that needs it.
Relation openByName(const schema::TableName& name) {
  const auto lookUp = [&] {
    return get_relname_relid(name.name.c_str(), get_namespace_oid(name.schema.c_str(), true));
  };
  // The name may pass to another table while we wait for the lock.
  for (Oid id = lookUp(); OidIsValid(id); id = lookUp()) {
    LockRelationOid(id, AccessShareLock);
    if (lookUp() == id) {
      return relation_open(id, NoLock);
    }
  }
  return nullptr;
}

bool mayUseSchema(Oid space) {
#if PG_VERSION_NUM >= 160000
  return object_aclcheck(NamespaceRelationId, space, GetUserId(), ACL_USAGE) == ACLCHECK_OK;
#else
  return pg_namespace_aclcheck(space, GetUserId(), ACL_USAGE) == ACLCHECK_OK;
#endif
}

// Whether the server enforces the table's constraints on every row that a scan of it returns.
bool enforcesConstraints(Relation relation) {
  const Oid id = RelationGetRelid(relation);
  if (relation->rd_rel->relkind == RELKIND_PARTITIONED_TABLE) {
    const List* members = find_all_inheritors(id, NoLock, nullptr);
    for (int i = 0; i < list_length(members); ++i) {
      if (get_rel_relkind(list_nth_oid(members, i)) == RELKIND_FOREIGN_TABLE) {
        return false;
      }
    }
    return true;
  }
  const bool stored = relation->rd_rel->relkind == RELKIND_RELATION || relation->rd_rel->relkind == RELKIND_MATVIEW;
  return stored && find_inheritance_children(id, NoLock) == NIL;
}

// Another kind of server compares text by its own rules, which in MySQL ignore case and trailing spaces.
bool comparesTextItsOwnWay(Relation relation) {
  if (relation->rd_rel->relkind != RELKIND_FOREIGN_TABLE) {
    return false;
  }
  const ForeignServer* server = GetForeignServer(GetForeignTable(RelationGetRelid(relation))->serverid);
  return std::string_view(GetForeignDataWrapper(server->fdwid)->fdwname) != "postgres_fdw";
}

// Such a column is read with an explicit collation, which keeps the deciding comparison on this server.
schema::Type withLooseEquality(schema::Type type) {
  if (type.kind == schema::TypeKind::Text || type.kind == schema::TypeKind::Char) {
    type.detail = std::make_shared<const schema::TypeDetail>(
        schema::TypeDetail{.id = typeId(type), .collation = "default", .looseEquality = true});
  }
  return type;
}

bool isNotNull(TupleDesc descriptor, int index) {
#if PG_VERSION_NUM >= 180000
  return TupleDescCompactAttr(descriptor, index)->attnullability == ATTNULLABLE_VALID;
#else
  return TupleDescAttr(descriptor, index)->attnotnull;
#endif
}

// The attribute numbers of the key that an index proves, or none. It must compare as the columns' own "=" does.
List* provenKey(Relation table, Oid indexId) {
  Relation index = relation_open(indexId, AccessShareLock);
  const FormData_pg_index& form = *index->rd_index;
  bool proves = form.indisunique && form.indisvalid && form.indimmediate && !form.indisexclusion &&
                heap_attisnull(index->rd_indextuple, Anum_pg_index_indpred, nullptr);
  List* key = NIL;
  for (int i = 0; proves && i < form.indnkeyatts; ++i) {
    const AttrNumber number = form.indkey.values[i];
    proves = number > 0;
    if (proves) {
      const FormData_pg_attribute* attribute = TupleDescAttr(RelationGetDescr(table), number - 1);
      proves = index->rd_indcollation[i] == attribute->attcollation &&
               index->rd_opfamily[i] == lookup_type_cache(attribute->atttypid, TYPECACHE_BTREE_OPFAMILY)->btree_opf;
      key = lappend_int(key, number);
    }
  }
  relation_close(index, AccessShareLock);
  return proves ? key : NIL;
}

bool hasDisabledConstraintTrigger(Relation relation) {
  const TriggerDesc* triggers = relation->trigdesc;
  for (int i = 0; triggers != nullptr && i < triggers->numtriggers; ++i) {
    const Trigger& trigger = triggers->triggers[i];
    if (OidIsValid(trigger.tgconstraint) &&
        (trigger.tgenabled == TRIGGER_DISABLED || trigger.tgenabled == TRIGGER_FIRES_ON_REPLICA)) {
      return true;
    }
  }
  return false;
}

// Whether every row of the child has a parent row that this role can see.
bool provesParent(const ForeignKeyCacheInfo& key) {
  HeapTuple tuple = SearchSysCache1(CONSTROID, ObjectIdGetDatum(key.conoid));
  if (!HeapTupleIsValid(tuple)) {
    return false;
  }
  const auto* constraint = reinterpret_cast<Form_pg_constraint>(GETSTRUCT(tuple));
  const bool holds = constraint->convalidated && !constraint->condeferrable && !OidIsValid(constraint->conparentid);
  ReleaseSysCache(tuple);
  Relation parent = holds ? try_relation_open(key.confrelid, AccessShareLock) : nullptr;
  if (parent == nullptr) {
    return false;
  }
  const bool visible = check_enable_rls(key.confrelid, InvalidOid, true) != RLS_ENABLED &&
                       enforcesConstraints(parent) && !hasDisabledConstraintTrigger(parent);
  relation_close(parent, AccessShareLock);
  return visible;
}

// Describes one open relation. Should it throw, the rollback closes the relation.
class TableReader {
 public:
  TableReader(Relation relation, const schema::TableName& name) : relation_(relation) { table_.name = name; }

  schema::Table read(bool withForeignKeys) && {
    const bool enforced = guarded([this] { return enforcesConstraints(relation_); });
    table_.estimatedRows = relation_->rd_rel->reltuples;
    readColumns(enforced);
    if (enforced) {
      readKeys();
    }
    if (enforced && withForeignKeys && !hasDisabledConstraintTrigger(relation_)) {
      readForeignKeys();
    }
    return std::move(table_);
  }

 private:
  void readColumns(bool enforced) {
    const Oid id = RelationGetRelid(relation_);
    const bool reachable = guarded([this] { return mayUseSchema(RelationGetNamespace(relation_)); });
    const bool whole = guarded([id] { return pg_class_aclcheck(id, GetUserId(), ACL_SELECT) == ACLCHECK_OK; });
    TupleDesc descriptor = RelationGetDescr(relation_);
    const bool looseText = guarded([this] { return comparesTextItsOwnWay(relation_); });
    table_.readable = reachable && whole;
    for (int i = 0; i < descriptor->natts; ++i) {
      const FormData_pg_attribute* attribute = TupleDescAttr(descriptor, i);
      positions_.push_back(static_cast<int>(table_.columns.size()));
      if (attribute->attisdropped) {
        continue;
      }
      const bool readable =
          reachable && (whole || guarded([&] {
                          return pg_attribute_aclcheck(id, attribute->attnum, GetUserId(), ACL_SELECT) == ACLCHECK_OK;
                        }));
      table_.readable |= readable;
      const schema::Type type = describeType(attribute->atttypid, attribute->attcollation);
      table_.columns.push_back({NameStr(attribute->attname), looseText ? withLooseEquality(type) : type,
                                enforced && isNotNull(descriptor, i), readable});
    }
  }

  void readKeys() {
    const List* indexes = guarded([this] { return RelationGetIndexList(relation_); });
    for (int i = 0; i < list_length(indexes); ++i) {
      const List* numbers = guarded([&] { return provenKey(relation_, list_nth_oid(indexes, i)); });
      std::vector<int> key;
      key.reserve(list_length(numbers));
      for (int k = 0; k < list_length(numbers); ++k) {
        key.push_back(positions_.at(list_nth_int(numbers, k) - 1));
      }
      if (!key.empty()) {
        table_.keys.push_back(std::move(key));
      }
    }
  }

  void readForeignKeys() {
    // A copy, since an invalidation frees the cached list.
    const auto* keys = guarded([this] { return static_cast<List*>(copyObjectImpl(RelationGetFKeyList(relation_))); });
    for (int i = 0; i < list_length(keys); ++i) {
      const auto& key = *static_cast<ForeignKeyCacheInfo*>(list_nth(keys, i));
      watchTable(key.confrelid);
      if (!guarded([&] { return provesParent(key); })) {
        continue;
      }
      const char* space = guarded([&] { return get_namespace_name(get_rel_namespace(key.confrelid)); });
      const char* parent = guarded([&] { return get_rel_name(key.confrelid); });
      if (space == nullptr || parent == nullptr) {
        continue;
      }
      schema::ForeignKey& described = table_.foreignKeys.emplace_back(schema::ForeignKey{{}, {space, parent}, {}});
      for (int k = 0; k < key.nkeys; ++k) {
        described.columns.push_back(positions_.at(key.conkey[k] - 1));
        described.parentColumns.emplace_back(
            guarded([&] { return get_attname(key.confrelid, key.confkey[k], false); }));
      }
    }
  }

  Relation relation_;
  schema::Table table_;
  std::vector<int> positions_;  // In table_.columns, for each attribute.
};

}  // namespace

schema::TablePtr LiveCatalog::table(const schema::TableName& name) {
  const auto [entry, isNew] = tables_.try_emplace(name);
  Relation relation = isNew ? guarded([&] { return openByName(name); }) : nullptr;
  if (relation != nullptr) {
    tableIds_.push_back(RelationGetRelid(relation));
    watchTable(RelationGetRelid(relation));
    entry->second = std::make_shared<const schema::Table>(TableReader(relation, name).read(withForeignKeys_));
    guarded([relation] { relation_close(relation, NoLock); });
  }
  return entry->second;
}

bool LiveCatalog::sortsByCodePoint() const { return collationSortsByCodePoint(DEFAULT_COLLATION_OID); }

bool LiveCatalog::hasRole(const std::string& role) const {
  return guarded([&] {
    const Oid id = get_role_oid(role.c_str(), true);
    return superuser() || (OidIsValid(id) && has_privs_of_role(GetUserId(), id));
  });
}

bool foreignKeysHold() { return trustForeignKeys && !TransactionIdIsValid(GetTopTransactionIdIfAny()); }

void defineForeignKeySetting() {
  DefineCustomBoolVariable("coa.trust_foreign_keys", "Lets coa skip a join that a foreign key makes needless.",
                           "Turn it off where rows were written with triggers disabled.", &trustForeignKeys, true,
                           PGC_USERSET, 0, nullptr, nullptr, nullptr);
}

}  // namespace coa::pg
