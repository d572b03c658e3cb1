#include "ask/results.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/cancellation.h"

namespace coa::ask {
namespace {

using Cell = std::optional<std::string>;
using Cells = std::vector<Cell>;

// One spelling for what types print differently: 2.50 and 2.5, a date and its midnight, padded text.
Cell comparable(const Cell& cell) {
  if (!cell) {
    return cell;
  }
  std::string_view text = *cell;
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  if (constexpr std::size_t kDateLength = 10; text.find(" 00:00:00") == kDateLength) {
    return std::string(text.substr(0, kDateLength));
  }
  const std::size_t point = text.find('.');
  double number = 0;
  if (point == std::string_view::npos || std::from_chars(text.begin(), text.end(), number).ptr != text.end()) {
    return std::string(text);
  }
  if (text.find_first_not_of('0', point + 1) == std::string_view::npos) {
    return std::string(text.substr(0, point));
  }
  std::array<char, 32> digits{};
  return std::string(digits.begin(),
                     std::to_chars(digits.begin(), digits.end(), number, std::chars_format::general, 9).ptr);
}

std::vector<Cells> columnsOf(const Rows& result) {
  std::vector<Cells> columns(result.rows[0].cells.size());
  for (const base::ResultRow& row : result.rows) {
    base::checkpoint();
    for (std::size_t i = 0; i < columns.size(); ++i) {
      columns[i].push_back(comparable(row.cells[i]));
    }
  }
  return columns;
}

// Gives each column of the narrower result a column of the wider one, as long as the rows so far agree.
class ColumnPairing {
 public:
  ColumnPairing(std::vector<Cells> narrow, std::vector<Cells> wide)
      : narrow_(std::move(narrow)), wide_(std::move(wide)), taken_(wide_.size()) {}

  bool exists(std::size_t rows) { return extend(0, Prefixes(rows), Prefixes(rows)); }

 private:
  // For each row, a number that stands for its cells in the columns paired so far.
  using Prefixes = std::vector<std::size_t>;
  using Numbering = std::map<std::pair<std::size_t, Cell>, std::size_t>;

  static Prefixes extended(Prefixes prefixes, const Cells& column, Numbering& numbering) {
    for (std::size_t row = 0; row < prefixes.size(); ++row) {
      base::checkpoint();
      prefixes[row] = numbering.try_emplace({prefixes[row], column[row]}, numbering.size()).first->second;
    }
    return prefixes;
  }

  static Prefixes sorted(Prefixes prefixes) {
    std::ranges::sort(prefixes);
    return prefixes;
  }

  bool extend(std::size_t column, const Prefixes& narrowRows, const Prefixes& wideRows) {
    if (column == narrow_.size()) {
      return true;
    }
    Numbering numbering;
    const Prefixes wanted = extended(narrowRows, narrow_[column], numbering);
    std::set<Cells> tried;  // Equal columns would only repeat a failure.
    for (std::size_t other = 0; other < wide_.size(); ++other) {
      if (taken_[other] || !tried.insert(wide_[other]).second) {
        continue;
      }
      const Prefixes found = extended(wideRows, wide_[other], numbering);
      taken_[other] = true;
      if (sorted(found) == sorted(wanted) && extend(column + 1, wanted, found)) {
        return true;
      }
      taken_[other] = false;
    }
    return false;
  }

  std::vector<Cells> narrow_;
  std::vector<Cells> wide_;
  std::vector<bool> taken_;
};

}  // namespace

bool sameRows(const Rows& one, const Rows& other, Columns columns) {
  if (one.rows.size() != other.rows.size() || one.more != other.more) {
    return false;
  }
  if (one.rows.empty()) {
    return true;
  }
  std::vector<Cells> narrow = columnsOf(one);
  std::vector<Cells> wide = columnsOf(other);
  if (narrow.size() > wide.size()) {
    narrow.swap(wide);
  }
  return (columns == Columns::MayBeMore || narrow.size() == wide.size()) &&
         ColumnPairing(std::move(narrow), std::move(wide)).exists(one.rows.size());
}

bool holdsNothing(const Rows& result) {
  const auto isNothing = [](const Cell& cell) { return !cell || cell == "0"; };
  return result.rows.empty() ||
         (result.rows.size() == 1 && !result.more && std::ranges::all_of(result.rows[0].cells, isNothing));
}

}  // namespace coa::ask
