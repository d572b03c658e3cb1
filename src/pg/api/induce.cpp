// The parts of modelling that the catalog's SQL leaves to C++.

#include "induce/induce.h"

#include <utility>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/cancellation.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"

extern "C" {
#include <access/htup_details.h>
#include <access/toast_compression.h>
#include <access/toast_internals.h>
#include <funcapi.h>
#include <utils/builtins.h>
#include <utils/jsonb.h>
#include <utils/memutils.h>
}

namespace coa::pg {
namespace {

// The C library keeps small blocks that were freed, and the large ones that follow cannot reuse them.
void releaseFreedMemory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

// The server would hold the whole list as a tree, at ten times its size. So each item is converted alone, and their
// stored forms are laid end to end as utils/jsonb.h describes.
Datum jsonbListOf(std::vector<base::Item> items) {
  const std::size_t headerBytes = VARHDRSZ + sizeof(uint32) + items.size() * sizeof(JEntry);
  StringInfo list = guarded([&] {
    StringInfo buffer = makeStringInfo();
    appendStringInfoSpaces(buffer, static_cast<int>(headerBytes));
    return buffer;
  });
  MemoryContext outer = CurrentMemoryContext;
  MemoryContext scratch = guarded([=] { return AllocSetContextCreate(outer, "coa item", ALLOCSET_DEFAULT_SIZES); });
  const auto stored = [=] { return reinterpret_cast<Jsonb*>(list->data); };
  for (std::size_t i = 0; i < items.size(); ++i) {
    base::checkpoint();
    const std::string json = induce::upsertOf(std::exchange(items[i], {}));
    if ((items.size() - i) % 5000 == 1 && items.size() > 5000) {
      releaseFreedMemory();
    }
    const int start = list->len;
    guarded([&] {
      MemoryContextSwitchTo(scratch);
      const Jsonb* item = DatumGetJsonbP(DirectFunctionCall1(jsonb_in, CStringGetDatum(json.c_str())));
      MemoryContextSwitchTo(outer);
      appendBinaryStringInfo(list, "\0\0\0", static_cast<int>(INTALIGN(start)) - start);
      appendBinaryStringInfo(list, reinterpret_cast<const char*>(&item->root),
                             static_cast<int>(VARSIZE(item) - VARHDRSZ));
      MemoryContextReset(scratch);
    });
    if (list->len > JENTRY_OFFLENMASK) {
      throw base::Error(sqlstate::kProgramLimitExceeded, "the proposal is larger than 256 MB")
          .withHint("Model the tables in several namespaces.");
    }
    stored()->root.children[i] =
        JENTRY_ISCONTAINER |
        (i % JB_OFFSET_STRIDE == 0 ? (list->len - headerBytes) | JENTRY_HAS_OFF : list->len - start);
  }
  stored()->root.header = items.size() | JB_FARRAY;
  SET_VARSIZE(stored(), list->len);
  // PL/pgSQL copies it from function to function, and it would be compressed in its table anyway.
  const Datum compressed =
      guarded([&] { return toast_compress_datum(PointerGetDatum(stored()), InvalidCompressionMethod); });
  return compressed != 0 ? compressed : PointerGetDatum(stored());
}

}  // namespace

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
