#include "pg/exec/sampled_rows.h"

#include <chrono>
#include <random>

#include "pg/bridge/errors.h"
#include "pg/bridge/spi.h"
#include "pg/exec/deadline.h"
#include "pg/guard/guard.h"

extern "C" {
#include <access/htup_details.h>
#include <executor/spi.h>
#include <executor/tuptable.h>
#include <utils/lsyscache.h>
#include <utils/memutils.h>
}

namespace coa::pg {
namespace {

// Keeps each row with the same chance. The executor calls it as C.
struct Reservoir {
  DestReceiver callbacks;
  MemoryContext memory;
  HeapTuple* rows;
  std::size_t capacity;
  std::size_t seen = 0;
  TupleDesc rowType = nullptr;
  std::minstd_rand random;  // Unseeded, so that the same rows give the same sample.
};

void startReservoir(DestReceiver* self, int /*operation*/, TupleDesc columns) {
  auto& reservoir = *reinterpret_cast<Reservoir*>(self);
  MemoryContext outer = MemoryContextSwitchTo(reservoir.memory);
  reservoir.rowType = CreateTupleDescCopy(columns);
  MemoryContextSwitchTo(outer);
}

bool offerToReservoir(TupleTableSlot* slot, DestReceiver* self) {
  auto& reservoir = *reinterpret_cast<Reservoir*>(self);
  const bool full = reservoir.seen >= reservoir.capacity;
  const std::size_t place = full ? reservoir.random() % (reservoir.seen + 1) : reservoir.seen;
  ++reservoir.seen;
  if (place < reservoir.capacity) {
    if (full) {
      heap_freetuple(reservoir.rows[place]);
    }
    MemoryContext outer = MemoryContextSwitchTo(reservoir.memory);
    reservoir.rows[place] = ExecCopySlotHeapTuple(slot);
    MemoryContextSwitchTo(outer);
  }
  return true;
}

scan::Rows rowsOf(const Reservoir& reservoir) {
  TupleDesc rowType = reservoir.rowType;
  const auto width = static_cast<std::size_t>(rowType->natts);
  const std::size_t kept = std::min(reservoir.seen, reservoir.capacity);
  std::vector<FmgrInfo> outputs(width);
  std::vector<Datum> values(width);
  std::vector<char*> texts(width);
  scan::Rows rows{.columns = std::vector(width, std::vector<scan::Cell>(kept)), .total = reservoir.seen};
  bool* nulls = guarded([&] {
    for (int i = 0; i < rowType->natts; ++i) {
      Oid function = InvalidOid;
      bool isVarlena = false;
      getTypeOutputInfo(TupleDescAttr(rowType, i)->atttypid, &function, &isVarlena);
      fmgr_info(function, &outputs[i]);
    }
    return static_cast<bool*>(palloc(width));
  });
  for (std::size_t row = 0; row < kept; ++row) {
    guarded([&] {
      heap_deform_tuple(reservoir.rows[row], rowType, values.data(), nulls);
      for (std::size_t i = 0; i < width; ++i) {
        texts[i] = nulls[i] ? nullptr : OutputFunctionCall(&outputs[i], values[i]);
      }
    });
    for (std::size_t i = 0; i < width; ++i) {
      if (texts[i] != nullptr) {
        rows.columns[i][row] = texts[i];
      }
    }
  }
  return rows;
}

scan::Rows readInSandbox(const std::string& sql, std::size_t keep) {
  for (const auto& [setting, value] : {std::pair{"DateStyle", "ISO"},
                                       {"TimeZone", "UTC"},
                                       {"extra_float_digits", "1"},
                                       {"lock_timeout", "1s"},
                                       {"synchronize_seqscans", "off"},
                                       {"enable_nestloop", "on"},
                                       {"row_security", "off"}}) {
    setInSandbox(setting, value);
  }
  const auto nothingToFree = [](DestReceiver* /*self*/) {};
  Reservoir reservoir{{offerToReservoir, startReservoir, nothingToFree, nothingToFree, DestTuplestore},
                      CurrentMemoryContext,
                      guarded([=] { return static_cast<HeapTuple*>(palloc(keep * sizeof(HeapTuple))); }),
                      keep};
  const SpiConnection connection;
  guarded([&] {
    SPIExecuteOptions options{};
    options.read_only = true;
    options.dest = &reservoir.callbacks;
    SPI_execute_extended(sql.c_str(), &options);
  });
  return rowsOf(reservoir);
}

}  // namespace

scan::Rows SampledRows::read(const std::string& sql, std::size_t keep, int milliseconds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(milliseconds - 1);
  scan::Rows rows;
  try {
    inSandbox([&] { runWithDeadline(milliseconds, [&] { rows = readInSandbox(sql, keep); }); });
  } catch (const ServerError& error) {
    const int code = error.data()->sqlerrcode;
    // A cancellation from outside ends the whole scan.
    if (code == ERRCODE_QUERY_CANCELED ? std::chrono::steady_clock::now() < deadline : code == ERRCODE_OUT_OF_MEMORY) {
      throw;
    }
    return {.sqlState = unpack_sql_state(code)};
  }
  return rows;
}

}  // namespace coa::pg
