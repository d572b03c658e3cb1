// coa_runtime.look_up(results, key, keys [, key, keys ...]): the result at the place where each key is in its array.
// A null matches a null. It carries the other side of a join into a metric query, and can run in parallel workers.

#include <algorithm>
#include <span>

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"

extern "C" {
#include <common/hashfn.h>
#include <utils/array.h>
#include <utils/builtins.h>
#include <utils/lsyscache.h>
#include <utils/typcache.h>
}

namespace coa::pg {
namespace {

struct ArrayElements {
  TypeCacheEntry* type;
  Datum* values;
  bool* nulls;
  int count;
};

struct HashedPlace {
  uint32 hash;
  int place;
};

struct LookUpTable {
  ArrayElements results;
  std::span<ArrayElements> keys;
  std::span<HashedPlace> places;  // In the order of their hashes.
};

template <class Element>
std::span<Element> allocate(int count) {
  return {static_cast<Element*>(palloc(sizeof(Element) * count)), static_cast<std::size_t>(count)};
}

void requireArguments(bool condition) {
  if (!condition) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("look_up takes constant arrays of one length, each after a key of its elements' type"));
  }
}

ArrayElements arrayArgument(FunctionCallInfo fcinfo, int index) {
  requireArguments(get_fn_expr_arg_stable(fcinfo->flinfo, index) && !PG_ARGISNULL(index) &&
                   OidIsValid(get_element_type(get_fn_expr_argtype(fcinfo->flinfo, index))));
  ArrayType* array = PG_GETARG_ARRAYTYPE_P_COPY(index);
  ArrayElements elements{lookup_type_cache(ARR_ELEMTYPE(array), TYPECACHE_HASH_PROC_FINFO | TYPECACHE_EQ_OPR_FINFO)};
  deconstruct_array(array, elements.type->type_id, elements.type->typlen, elements.type->typbyval,
                    elements.type->typalign, &elements.values, &elements.nulls, &elements.count);
  return elements;
}

uint32 withKey(uint32 hash, const ArrayElements& key, NullableDatum value, Oid collation) {
  return hash_combine(
      hash, value.isnull ? 0 : DatumGetUInt32(FunctionCall1Coll(&key.type->hash_proc_finfo, collation, value.value)));
}

LookUpTable* buildTable(FunctionCallInfo fcinfo) {
  requireArguments(PG_NARGS() % 2 == 1 && !get_fn_expr_variadic(fcinfo->flinfo));
  MemoryContext outer = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
  LookUpTable* table = allocate<LookUpTable>(1).data();
  table->results = arrayArgument(fcinfo, 0);
  table->keys = allocate<ArrayElements>(PG_NARGS() / 2);
  table->places = allocate<HashedPlace>(table->results.count);
  for (int index = 1; ArrayElements & key : table->keys) {
    key = arrayArgument(fcinfo, index + 1);
    requireArguments(key.count == table->results.count &&
                     getBaseType(get_fn_expr_argtype(fcinfo->flinfo, index)) == getBaseType(key.type->type_id));
    if (!OidIsValid(key.type->hash_proc) || !OidIsValid(key.type->eq_opr)) {
      ereport(
          ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
          errmsg("cannot look up values of type %s, which has no hash function", format_type_be(key.type->type_id)));
    }
    index += 2;
  }
  MemoryContextSwitchTo(outer);
  for (int place = 0; place < table->results.count; ++place) {
    uint32 hash = 0;
    for (const ArrayElements& key : table->keys) {
      hash = withKey(hash, key, {key.values[place], key.nulls[place]}, PG_GET_COLLATION());
    }
    table->places[place] = {hash, place};
  }
  std::ranges::sort(table->places, {}, &HashedPlace::hash);
  return table;
}

bool matchesAt(FunctionCallInfo fcinfo, const LookUpTable& table, int place) {
  for (int index = 1; const ArrayElements& key : table.keys) {
    const NullableDatum value = fcinfo->args[index];
    if (value.isnull != key.nulls[place] ||
        (!value.isnull && !DatumGetBool(FunctionCall2Coll(&key.type->eq_opr_finfo, PG_GET_COLLATION(), value.value,
                                                          key.values[place])))) {
      return false;
    }
    index += 2;
  }
  return true;
}

Datum lookUpResult(FunctionCallInfo fcinfo) {
  if (fcinfo->flinfo->fn_extra == nullptr) {
    fcinfo->flinfo->fn_extra = buildTable(fcinfo);
  }
  const auto& table = *static_cast<LookUpTable*>(fcinfo->flinfo->fn_extra);
  uint32 hash = 0;
  for (std::size_t i = 0; i < table.keys.size(); ++i) {
    hash = withKey(hash, table.keys[i], fcinfo->args[2 * i + 1], PG_GET_COLLATION());
  }
  for (const HashedPlace& candidate : std::ranges::equal_range(table.places, hash, {}, &HashedPlace::hash)) {
    if (matchesAt(fcinfo, table, candidate.place)) {
      fcinfo->isnull = table.results.nulls[candidate.place];
      return table.results.values[candidate.place];
    }
  }
  return nullResult(fcinfo);
}

}  // namespace

COA_FUNCTION(coa_look_up) {
  return guarded([fcinfo] { return lookUpResult(fcinfo); });
}

}  // namespace coa::pg
