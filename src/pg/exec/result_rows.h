#pragma once

#include <array>
#include <memory>

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/exec/receivers.h"

extern "C" {
#include <utils/memutils.h>
#include <utils/tuplestore.h>
}

namespace coa::pg {

using OptionalDatum = std::optional<Datum>;

inline OptionalDatum textUnlessEmpty(std::string_view text) {
  return text.empty() ? std::nullopt : OptionalDatum(textDatum(text));
}

// The result of a set-returning function whose rows are made in C++. It spills past work_mem.
class ResultRows {
 public:
  explicit ResultRows(FunctionCallInfo fcinfo)
      : result_(beginResult(fcinfo)), rowMemory_(guarded([] {
          return AllocSetContextCreate(CurrentMemoryContext, "coa result row", ALLOCSET_DEFAULT_SIZES);
        })) {}

  // `make` returns a std::array of Datum or of OptionalDatum. What it allocates is freed with the row.
  template <class Make>
  void add(Make make) {
    MemoryContext outer = MemoryContextSwitchTo(rowMemory_);
    const auto cells = make();
    MemoryContextSwitchTo(outer);
    constexpr std::size_t kWidth = std::tuple_size_v<decltype(cells)>;
    std::array<Datum, kWidth> values{};
    std::array<bool, kWidth> nulls{};
    for (std::size_t i = 0; i < kWidth; ++i) {
      const OptionalDatum cell = cells.at(i);
      values.at(i) = cell.value_or(0);
      nulls.at(i) = !cell;
    }
    put(values.data(), nulls.data());
  }

  // A row whose columns are all text.
  void addTexts(const std::vector<std::optional<std::string>>& cells) {
    std::vector<Datum> values;
    const auto nulls = std::make_unique<bool[]>(cells.size());
    MemoryContext outer = MemoryContextSwitchTo(rowMemory_);
    for (const std::optional<std::string>& cell : cells) {
      nulls[values.size()] = !cell;
      values.push_back(cell ? textDatum(*cell) : 0);
    }
    MemoryContextSwitchTo(outer);
    put(values.data(), nulls.get());
  }

 private:
  void put(Datum* values, bool* nulls) {
    guarded([&] {
      tuplestore_putvalues(result_.setResult, result_.setDesc, values, nulls);
      MemoryContextReset(rowMemory_);
    });
  }

  ReturnSetInfo& result_;
  MemoryContext rowMemory_;
};

}  // namespace coa::pg
