#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scan/chance.h"
#include "scan/limits.h"
#include "scan/parents.h"
#include "scan/sampling.h"

// The search for the joins of one column.
namespace coa::scan {

inline constexpr double kLeastConfidence = 0.5;
inline constexpr double kInDoubt = 0.7;

struct Finding {
  Join join;
  NameMatch match = NameMatch::None;
  double rank = 0;  // Chooses among the parents of one column.
};

// A column that may refer to another row, and what the rows can tell of that in a few queries.
class Referrer {
 public:
  Referrer(const Survey& survey, std::size_t table, std::size_t column, RowSource& source)
      : survey_(survey), table_(table), column_(column), source_(source) {}

  std::size_t tableIndex() const { return table_; }
  std::size_t columnIndex() const { return column_; }
  const Table& table() const { return survey_.tables[table_]; }
  const Column& column() const { return table().columns[column_]; }
  bool namesMeanSomething() const { return survey_.namesMeanSomething; }
  bool isOwnKey() const;

  const Table& tableOf(const Parent& parent) const { return survey_.tables[parent.table]; }
  const Key& keyOf(const Parent& parent) const { return tableOf(parent).keys[parent.key]; }
  const Column& leadOf(const Parent& parent) const { return tableOf(parent).columns[parent.lead]; }

  Join joinTo(const Parent& parent, ColumnIndexes columns) const {
    return {.columns = std::move(columns),
            .parent = parent.table,
            .parentColumns = keyOf(parent).columns,
            .inferred = true};
  }

  Odds oddsOf(const Parent& parent) const;
  // None where the rows cannot tell.
  std::optional<Overlap> overlapOf(const Join& join, const Parent& parent);
  bool isOutOfProbes() const { return probes_ > limits::kProbesPerColumn; }

 private:
  const Survey& survey_;
  std::size_t table_;
  std::size_t column_;
  RowSource& source_;
  std::size_t probes_ = 0;
};

// The joins that its name points to and the values bear out, to keys of one column or several.
std::vector<Finding> findByName(Referrer& child, const ParentIndex& index);
// The join that its values alone make likelier than chance.
std::optional<Finding> findByValue(Referrer& child, const ParentIndex& index);

}  // namespace coa::scan
