// Functions, operators and types.

#include "pg/guard/allowlist.h"

#include "base/cancellation.h"
#include "pg/bridge/errors.h"
#include "pg/catalog/owner_query.h"
#include "pg/guard/pure_functions.h"
#include "pg/guard/relations.h"
#include "pg/guard/tree.h"

extern "C" {
#include <access/genam.h>
#include <access/htup_details.h>
#include <access/table.h>
#include <access/transam.h>
#include <catalog/namespace.h>
#include <catalog/pg_cast.h>
#include <catalog/pg_constraint.h>
#include <catalog/pg_proc.h>
#include <catalog/pg_type.h>
#include <nodes/makefuncs.h>
#include <parser/parse_type.h>
#include <utils/builtins.h>
#include <utils/fmgroids.h>
#include <utils/lsyscache.h>
#include <utils/regproc.h>
#include <utils/rel.h>
#include <utils/syscache.h>
}

namespace coa::pg {
namespace {

base::Error unlistedFunction(const std::string& name) {
  return denial("function " + name)
      .withDetail("It is not on the SQL guard's allowlist.")
      .withHint("A superuser can add it with coa.allow_function.");
}

// Their input and output look names up in the catalogs.
bool readsCatalogs(Oid type) {
  switch (type) {
    case ACLITEMOID:
    case REGCLASSOID:
    case REGCOLLATIONOID:
    case REGNAMESPACEOID:
    case REGOPERATOROID:
    case REGOPEROID:
    case REGPROCEDUREOID:
    case REGPROCOID:
    case REGROLEOID:
    case REGTYPEOID:
      return true;
    default:
      return false;
  }
}

// Only a superuser can put an operator into a B-tree family, and sorting and joining call it unasked.
bool isComparison(Oid id) {
#if PG_VERSION_NUM >= 180000
  return get_op_index_interpretation(id) != NIL;
#else
  return get_op_btree_interpretation(id) != NIL;
#endif
}

// From the catalog, since the type cache would plan them, and so call their immutable functions.
List* checksOfDomain(Oid domain) {
  ScanKeyData key;
  ScanKeyInit(&key, Anum_pg_constraint_contypid, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(domain));
  Relation catalog = table_open(ConstraintRelationId, AccessShareLock);
  SysScanDesc scan = systable_beginscan(catalog, ConstraintTypidIndexId, true, nullptr, 1, &key);
  List* checks = NIL;
  for (HeapTuple row = systable_getnext(scan); HeapTupleIsValid(row); row = systable_getnext(scan)) {
    bool isNull = true;
    const Datum tree = SysCacheGetAttr(CONSTROID, row, Anum_pg_constraint_conbin, &isNull);
    checks = isNull ? checks
                    : lappend(checks, stringToNode(text_to_cstring(reinterpret_cast<::text*>(DatumGetPointer(tree)))));
  }
  systable_endscan(scan);
  table_close(catalog, AccessShareLock);
  return checks;
}

// The function that to_json() calls for a user's type, if any.
Oid castToJson(Oid type) {
  HeapTuple row = SearchSysCache2(CASTSOURCETARGET, ObjectIdGetDatum(type), ObjectIdGetDatum(JSONOID));
  if (!HeapTupleIsValid(row)) {
    return InvalidOid;
  }
  const Oid function = reinterpret_cast<Form_pg_cast>(GETSTRUCT(row))->castfunc;
  ReleaseSysCache(row);
  return function;
}

// The types whose input functions the type's own input calls.
std::vector<Oid> partsOfType(Oid type) {
  std::vector<Oid> parts;
  for (const auto part : {get_element_type, get_range_subtype, get_multirange_range, getBaseType}) {
    parts.push_back(guarded([=] { return part(type); }));
  }
  if (const Oid relation = guarded([type] { return get_typ_typrelid(type); }); OidIsValid(relation)) {
    for (const auto& column : columnsOfRelation(relation)) {
      parts.push_back(guarded([&] { return get_atttype(relation, column.first); }));
    }
  }
  return parts;
}

}  // namespace

const Allowlist::Additions& Allowlist::additions() {
  if (!additions_) {
    Additions read;
    for (const TextRow& row : queryAsOwner("SELECT function_name, signature FROM coa_internal.allowed_functions", {})) {
      read.names.insert(row[0].value_or(""));
      read.signatures.insert(row[1].value_or(""));
    }
    additions_ = std::move(read);
  }
  return *additions_;
}

void Allowlist::checkFunctionName(List* name) {
  const std::string bare = strVal(llast(name));
  if (isPureFunctionName(bare) || additions().names.contains(bare)) {
    return;
  }
  if (guarded([name] { return FuncnameGetCandidates(name, -1, NIL, false, false, false, true); }) != nullptr) {
    throw unlistedFunction(guarded([name] { return NameListToString(name); }));
  }
  // A cast can be written as a call. Analysis reports any other name as unknown.
  checkType(guarded([name] { return LookupTypeNameOid(nullptr, makeTypeNameFromNameList(name), true); }));
}

void Allowlist::checkFunction(Oid function) {
  const bool isVolatile = guarded([function] { return func_volatile(function); }) == PROVOLATILE_VOLATILE;
  // Unlike its namesakes, age(xid) reads the server's count of transactions.
  if (function < FirstNormalObjectId && !isVolatile && function != F_AGE_XID &&
      isPureFunctionName(guarded([function] { return get_func_name(function); }))) {
    return;
  }
  const std::string signature = guarded([function] { return format_procedure_qualified(function); });
  if (!additions().signatures.contains(signature)) {
    throw unlistedFunction(signature);
  }
  if (isVolatile && !policy_.allowsVolatile) {
    throw denial("function " + signature).withDetail("It is volatile, so the query would have no single answer.");
  }
}

void Allowlist::checkOperator(Oid id) {
  if (id >= FirstNormalObjectId && !guarded([id] { return isComparison(id); })) {
    checkFunction(guarded([id] { return get_opcode(id); }));
  }
}

void Allowlist::checkType(Oid type) {
  base::checkpoint();
  if (!OidIsValid(type) || !passedTypes_.insert(type).second) {
    return;
  }
  if (readsCatalogs(type)) {
    throw denial("type " + std::string(guarded([type] { return format_type_be(type); })))
        .withDetail("It reads the system catalogs.");
  }
  for (const Oid part : partsOfType(type)) {
    checkType(part);
  }
  if (type < FirstNormalObjectId) {
    return;
  }
  checkDomain(type);
  if (const Oid cast = guarded([type] { return castToJson(type); }); OidIsValid(cast)) {
    checkFunction(cast);
  }
}

void Allowlist::checkDomain(Oid domain) {
  // getBaseType() skips the domains in between, whose checks run too.
  for (Oid level = domain; OidIsValid(level);
       level =
           guarded([level] { return GetSysCacheOid1(TYPEOID, Anum_pg_type_typbasetype, ObjectIdGetDatum(level)); })) {
    for (Node* check : elementsOf<Node>(guarded([level] { return checksOfDomain(level); }))) {
      checkTree(check);
    }
  }
}

}  // namespace coa::pg
