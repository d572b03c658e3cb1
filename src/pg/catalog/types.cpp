#include "pg/catalog/types.h"

#include <algorithm>
#include <array>
#include <utility>

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/catalog/invalidation.h"
#include "schema/quoting.h"

extern "C" {
#include <access/htup_details.h>
#include <catalog/pg_collation.h>
#include <catalog/pg_database.h>
#include <catalog/pg_enum.h>
#include <catalog/pg_namespace.h>
#include <catalog/pg_operator.h>
#include <catalog/pg_type.h>
#include <miscadmin.h>
#include <utils/builtins.h>
#include <utils/catcache.h>
#include <utils/lsyscache.h>
#include <utils/syscache.h>
#include <utils/typcache.h>
}

namespace coa::pg {
namespace {

using schema::TypeKind;

constexpr std::array<std::pair<Oid, TypeKind>, 19> kTypeIds = {{
    {BOOLOID, TypeKind::Boolean},        {INT2OID, TypeKind::SmallInt},
    {INT4OID, TypeKind::Integer},        {INT8OID, TypeKind::BigInt},
    {NUMERICOID, TypeKind::Numeric},     {FLOAT4OID, TypeKind::Real},
    {FLOAT8OID, TypeKind::Double},       {TEXTOID, TypeKind::Text},
    {VARCHAROID, TypeKind::Text},        {BPCHAROID, TypeKind::Char},
    {UUIDOID, TypeKind::Uuid},           {DATEOID, TypeKind::Date},
    {TIMEOID, TypeKind::Time},           {TIMETZOID, TypeKind::TimeTz},
    {TIMESTAMPOID, TypeKind::Timestamp}, {TIMESTAMPTZOID, TypeKind::TimestampTz},
    {INTERVALOID, TypeKind::Interval},   {BYTEAOID, TypeKind::Bytea},
    {JSONBOID, TypeKind::Jsonb},
}};

std::vector<std::string> enumLabels(Oid type) {
  CatCList* members = guarded([type] { return SearchSysCacheList1(ENUMTYPOIDNAME, ObjectIdGetDatum(type)); });
  std::vector<std::string> labels;
  labels.reserve(members->n_members);
  for (int i = 0; i < members->n_members; ++i) {
    labels.emplace_back(NameStr(reinterpret_cast<Form_pg_enum>(GETSTRUCT(&members->members[i]->tuple))->enumlabel));
  }
  ReleaseSysCacheList(members);
  return labels;
}

// Null when the type's "=" is built in or missing.
const char* equalitySchema(Oid type) {
  HeapTuple tuple = SearchSysCache1(OPEROID, ObjectIdGetDatum(lookup_type_cache(type, TYPECACHE_EQ_OPR)->eq_opr));
  if (!HeapTupleIsValid(tuple)) {
    return nullptr;
  }
  const Oid space = reinterpret_cast<Form_pg_operator>(GETSTRUCT(tuple))->oprnamespace;
  ReleaseSysCache(tuple);
  return space == PG_CATALOG_NAMESPACE ? nullptr : get_namespace_name(space);
}

void describeUserType(Oid type, schema::Type& described, schema::TypeDetail& detail) {
  watchType(type);
  detail.sqlName = guarded([type] { return format_type_extended(type, -1, FORMAT_TYPE_FORCE_QUALIFY); });
  if (guarded([type] { return type_is_enum(type); })) {
    described.kind = TypeKind::Enum;
    detail.labels = enumLabels(type);
    return;
  }
  char category = 0;
  bool preferred = false;
  guarded([&] { get_type_category_preferred(type, &category, &preferred); });
  if (const char* space = guarded([type] { return equalitySchema(type); })) {
    detail.equalityOperator = "OPERATOR(" + schema::quoteIdentifier(space) + ".=)";
    detail.looseEquality = category == TYPCATEGORY_STRING;
  }
}

// The libc locale that a collation sorts by, or null for another provider.
const char* libcLocale(Oid collation) {
  const bool isDefault = collation == DEFAULT_COLLATION_OID;
  const int cache = isDefault ? DATABASEOID : COLLOID;
  HeapTuple tuple = SearchSysCache1(cache, ObjectIdGetDatum(isDefault ? MyDatabaseId : collation));
  if (!HeapTupleIsValid(tuple)) {
    return nullptr;
  }
  const char provider = isDefault ? reinterpret_cast<Form_pg_database>(GETSTRUCT(tuple))->datlocprovider
                                  : reinterpret_cast<Form_pg_collation>(GETSTRUCT(tuple))->collprovider;
  bool isNull = true;
  const Datum locale =
      SysCacheGetAttr(cache, tuple, isDefault ? Anum_pg_database_datcollate : Anum_pg_collation_collcollate, &isNull);
  const char* name = provider == COLLPROVIDER_LIBC && !isNull
                         ? text_to_cstring(reinterpret_cast<::text*>(DatumGetPointer(locale)))
                         : nullptr;
  ReleaseSysCache(tuple);
  return name;
}

}  // namespace

schema::Type describeType(Oid type, Oid collation) {
  const Oid baseType = guarded([type] { return getBaseType(type); });
  const auto* builtIn = std::ranges::find(kTypeIds, baseType, &std::pair<Oid, TypeKind>::first);
  schema::Type described(builtIn != kTypeIds.end() ? builtIn->second : TypeKind::Other);
  const bool ownCollation = OidIsValid(collation) && collation != DEFAULT_COLLATION_OID;
  if (builtIn != kTypeIds.end() && !ownCollation) {
    return described;
  }
  schema::TypeDetail detail;
  detail.id = baseType;
  if (builtIn == kTypeIds.end()) {
    describeUserType(baseType, described, detail);
  }
  if (described.kind == TypeKind::Enum && type != baseType) {
    // The operators of enums do not take a domain over one.
    described.kind = TypeKind::Other;
  }
  if (ownCollation) {
    detail.collation = guarded([collation] { return get_collation_name(collation); });
    detail.sortsByCodePoint = collationSortsByCodePoint(collation);
    detail.looseEquality |= !guarded([collation] { return get_collation_isdeterministic(collation); });
  }
  described.detail = std::make_shared<const schema::TypeDetail>(std::move(detail));
  return described;
}

Oid typeId(const schema::Type& type) {
  const auto* builtIn = std::ranges::find(kTypeIds, type.kind, &std::pair<Oid, TypeKind>::second);
  if (builtIn != kTypeIds.end()) {
    return builtIn->first;
  }
  return type.detail ? type.detail->id : TEXTOID;
}

bool collationSortsByCodePoint(Oid collation) {
  const char* locale = guarded([collation] { return libcLocale(collation); });
  const std::string_view name = locale != nullptr ? locale : "";
  return name == "C" || name == "POSIX" || name.starts_with("C.");
}

}  // namespace coa::pg
