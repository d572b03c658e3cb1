// The parts of modelling that the catalog's SQL leaves to C++.

#include "induce/induce.h"

#include <utility>

#include "base/cancellation.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/heap.h"
#include "pg/bridge/jsonb_list.h"

extern "C" {
#include <access/htup_details.h>
#include <access/toast_compression.h>
#include <access/toast_internals.h>
#include <catalog/pg_type.h>
#include <funcapi.h>
#include <utils/array.h>
#include <utils/builtins.h>
#include <utils/jsonb.h>
#include <utils/memutils.h>
}

namespace coa::pg {
namespace {

Datum jsonbListOf(std::vector<base::Item> items) {
  JsonbList list(items.size());
  MemoryContext outer = CurrentMemoryContext;
  MemoryContext scratch = guarded([=] { return AllocSetContextCreate(outer, "coa item", ALLOCSET_DEFAULT_SIZES); });
  for (std::size_t i = 0; i < items.size(); ++i) {
    base::checkpoint();
    const std::string json = induce::upsertOf(std::exchange(items[i], {}));
    if ((items.size() - i) % 5000 == 1 && items.size() > 5000) {
      releaseFreedMemory();
    }
    list.add(guarded([&] {
      MemoryContextReset(scratch);
      MemoryContextSwitchTo(scratch);
      const Jsonb* item = DatumGetJsonbP(DirectFunctionCall1(jsonb_in, CStringGetDatum(json.c_str())));
      MemoryContextSwitchTo(outer);
      return item;
    }));
  }
  // PL/pgSQL copies it from function to function, and it would be compressed in its table anyway.
  const Datum whole = list.finish();
  const Datum compressed = guarded([=] { return toast_compress_datum(whole, InvalidCompressionMethod); });
  return compressed != 0 ? compressed : whole;
}

}  // namespace

COA_FUNCTION(coa_jsonb_list) {
  Datum* items = nullptr;
  int count = 0;
  guarded(
      [&] { deconstruct_array(PG_GETARG_ARRAYTYPE_P(0), JSONBOID, -1, false, TYPALIGN_INT, &items, nullptr, &count); });
  JsonbList list(count);
  for (int i = 0; i < count; ++i) {
    base::checkpoint();
    list.add(guarded([&] { return DatumGetJsonbP(items[i]); }));
  }
  return list.finish();
}

COA_FUNCTION(coa_propose) {
  induce::Proposal proposal = induce::proposeFromJson(requiredText(fcinfo, 0, "input"));
  Datum values[] = {jsonbListOf(std::move(proposal.items)), textArrayDatum(proposal.notes)};
  bool nulls[] = {false, false};
  return guarded([&] {
    TupleDesc rowType = nullptr;
    get_call_result_type(fcinfo, nullptr, &rowType);
    return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(rowType), values, nulls));
  });
}

}  // namespace coa::pg
