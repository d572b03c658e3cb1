#pragma once

#include <algorithm>
#include <chrono>
#include <string>

#include "ask/database.h"

namespace coa::ask {

using Clock = std::chrono::steady_clock;

struct OutOfTime {};

// The time that one step has for all its statements.
class TimeLimit {
 public:
  // `outer` is that of the whole call.
  TimeLimit(int milliseconds, llm::Deadline outer)
      : end_(std::min(Clock::now() + std::chrono::milliseconds(milliseconds),
                      outer.value_or(Clock::time_point::max()))) {}

  Clock::time_point end() const { return end_; }
  int millisecondsLeft() const {
    return static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(end_ - Clock::now()).count());
  }

  // Throws OutOfTime.
  std::vector<base::ResultRow> run(Database& database, const Statement& statement, std::size_t mostRows) const {
    const int left = millisecondsLeft();
    std::optional<Rows> found = left > 0 ? database.run(statement, mostRows, left) : std::nullopt;
    if (!found) {
      throw OutOfTime{};
    }
    return std::move(found->rows);
  }

 private:
  Clock::time_point end_;
};

}  // namespace coa::ask
