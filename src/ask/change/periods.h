#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ask/languages/change_words.h"
#include "reader/meaning/frame.h"

// Which two periods a change lies between.
namespace coa::ask {

using Day = std::chrono::sys_days;

struct Period {
  Day first;
  Day end;  // The day after it.
  bool yearless = false;

  int days() const { return static_cast<int>((end - first).count()); }
};

enum class Mark : std::uint8_t { None, Than, Since, From, To };

// What a question says of them.
struct StatedPeriods {
  std::optional<Period> later;
  std::optional<Period> earlier;
  Mark mark = Mark::None;            // Of the earlier one.
  std::optional<reader::Grain> lag;  // In place of the earlier one.
};

// What the data allows.
struct Timeline {
  Day today;
  std::optional<Day> lastRow;  // Up to today.
  bool hasOnlyYears = false;
};

struct Comparison {
  Period earlier;
  Period later;
  bool isDefault = false;
  bool isCut = false;     // Both, to the days of the later one that are over.
  bool isUnfair = false;  // No day of it is over.
};

// Why a change cannot be explained, in the language of the question.
struct Unexplained {
  std::string sentence;
};

// Throws Unexplained.
Comparison periodsToCompare(const StatedPeriods& stated, const Timeline& timeline, const ChangeWords& words);

Period periodFrom(const reader::Constant& constant);
// From YYYY-MM-DD, and perhaps more.
std::optional<Day> dayFrom(std::string_view text);
std::string textOfDay(Day day);
std::string sayPeriod(const Period& period, const ChangeWords& words);

}  // namespace coa::ask
