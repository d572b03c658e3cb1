#include "rdf/xsd_time.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <tuple>

#include "text/ascii.h"

namespace coa::rdf {
namespace {

constexpr std::size_t kYearDigits = 18;
constexpr std::int64_t kLastDateYear = 5874897;
constexpr std::int64_t kLastTimestampYear = 294276;
constexpr std::int64_t kMicrosPerSecond = 1'000'000;
constexpr std::int64_t kMicrosPerMinute = 60 * kMicrosPerSecond;
constexpr std::int64_t kMicrosPerHour = 60 * kMicrosPerMinute;
constexpr std::int64_t kMicrosPerDay = 24 * kMicrosPerHour;

int daysInMonth(std::int64_t year, int month) {
  constexpr std::array<int, 12> kDays = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  const bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  return month == 2 && leap ? 29 : kDays.at(month - 1);
}

void moveToNextDay(DateTimeParts& parts) {
  if (++parts.day <= daysInMonth(parts.year, parts.month)) {
    return;
  }
  parts.day = 1;
  if (++parts.month > 12) {
    parts.month = 1;
    ++parts.year;
  }
}

void moveToPreviousDay(DateTimeParts& parts) {
  if (--parts.day >= 1) {
    return;
  }
  if (--parts.month < 1) {
    parts.month = 12;
    --parts.year;
  }
  parts.day = daysInMonth(parts.year, parts.month);
}

class MomentReader {
 public:
  explicit MomentReader(std::string_view lexical) : rest_(lexical) {}

  std::optional<Moment> read() {
    bool valid = false;
    if (rest_.size() > 2 && rest_[2] == ':') {
      moment_.space = ValueSpace::Time;
      valid = clock();
    } else if (date()) {
      moment_.space = take('T') ? ValueSpace::DateTime : ValueSpace::Date;
      valid = moment_.space == ValueSpace::Date || clock();
    }
    return valid && zone() && rest_.empty() ? std::optional(moment_) : std::nullopt;
  }

 private:
  bool take(char c) {
    const bool found = rest_.starts_with(c);
    rest_.remove_prefix(found ? 1 : 0);
    return found;
  }

  std::string_view digits() { return text::takeDigits(rest_); }

  bool field(int& value, int least, int most) {
    const std::string_view run = digits();
    if (run.size() != 2) {
      return false;
    }
    value = (run[0] - '0') * 10 + (run[1] - '0');
    return value >= least && value <= most;
  }

  bool date() {
    DateTimeParts& parts = moment_.parts;
    const int sign = take('-') ? -1 : 1;
    const std::string_view year = digits();
    if (year.size() < 4 || year.size() > kYearDigits || (year.size() > 4 && year[0] == '0')) {
      return false;
    }
    parts.year = 0;
    for (const char digit : year) {
      parts.year = parts.year * 10 + (digit - '0');
    }
    parts.year *= sign;
    return take('-') && field(parts.month, 1, 12) && take('-') &&
           field(parts.day, 1, daysInMonth(parts.year, parts.month));
  }

  bool clock() {
    DateTimeParts& parts = moment_.parts;
    if (!(field(parts.hour, 0, 24) && take(':') && field(parts.minute, 0, 59) && take(':') &&
          field(parts.second, 0, 59))) {
      return false;
    }
    const std::string_view fraction = take('.') ? digits() : "0";
    for (std::size_t i = 0; i < 6; ++i) {
      parts.microsecond = parts.microsecond * 10 + (i < fraction.size() ? fraction[i] - '0' : 0);
    }
    moment_.roundsUp = fraction.size() > 6 && fraction[6] >= '5';
    if (parts.hour == 24) {
      if (parts.minute != 0 || parts.second != 0 || fraction.find_first_not_of('0') != std::string_view::npos) {
        return false;
      }
      parts.hour = 0;
      moveToNextDay(parts);
    }
    return !fraction.empty();
  }

  bool zone() {
    if (take('Z')) {
      moment_.parts.zoneMinutes = 0;
      return true;
    }
    const bool west = take('-');
    if (!west && !take('+')) {
      return true;
    }
    int hours = 0;
    int minutes = 0;
    if (!(field(hours, 0, 14) && take(':') && field(minutes, 0, hours == 14 ? 0 : 59))) {
      return false;
    }
    moment_.parts.zoneMinutes = (west ? -1 : 1) * (hours * 60 + minutes);
    return true;
  }

  std::string_view rest_;
  Moment moment_;
};

void appendPadded(std::string& out, std::int64_t value, std::size_t width) {
  const std::string digits = std::to_string(value);
  out.append(width - std::min(width, digits.size()), '0');
  out += digits;
}

void appendTwoDigits(std::string& out, int value) {
  out += static_cast<char>('0' + value / 10);
  out += static_cast<char>('0' + value % 10);
}

void appendDay(std::string& out, std::int64_t year, const DateTimeParts& parts) {
  if (year < 0) {
    out += '-';
  }
  appendPadded(out, std::abs(year), 4);
  out += '-';
  appendTwoDigits(out, parts.month);
  out += '-';
  appendTwoDigits(out, parts.day);
}

void appendClock(std::string& out, const DateTimeParts& parts) {
  appendTwoDigits(out, parts.hour);
  out += ':';
  appendTwoDigits(out, parts.minute);
  out += ':';
  appendTwoDigits(out, parts.second);
  if (parts.microsecond != 0) {
    out += '.';
    appendPadded(out, parts.microsecond, 6);
    out.resize(out.find_last_not_of('0') + 1);
  }
}

void appendZone(std::string& out, std::optional<int> minutes) {
  if (minutes == 0) {
    out += 'Z';
  } else if (minutes) {
    out += *minutes < 0 ? '-' : '+';
    appendTwoDigits(out, std::abs(*minutes) / 60);
    out += ':';
    appendTwoDigits(out, std::abs(*minutes) % 60);
  }
}

// Since the UTC midnight of the date as written, so it may be negative or pass a day.
std::int64_t utcMicros(const DateTimeParts& parts) {
  return parts.hour * kMicrosPerHour + (parts.minute - parts.zoneMinutes.value_or(0)) * kMicrosPerMinute +
         parts.second * kMicrosPerSecond + parts.microsecond;
}

void setClock(DateTimeParts& parts, std::int64_t micros) {
  parts.hour = static_cast<int>(micros / kMicrosPerHour);
  parts.minute = static_cast<int>(micros / kMicrosPerMinute % 60);
  parts.second = static_cast<int>(micros / kMicrosPerSecond % 60);
  parts.microsecond = static_cast<int>(micros % kMicrosPerSecond);
}

// PostgreSQL's calendar starts on 24 November 4714 BC.
bool isInSqlRange(const DateTimeParts& parts, std::int64_t lastYear) {
  return parts.year <= lastYear && std::tuple(parts.year, parts.month, parts.day) >= std::tuple(-4713, 11, 24);
}

std::int64_t yearOfEra(const DateTimeParts& parts) { return parts.year > 0 ? parts.year : 1 - parts.year; }

std::string_view eraOf(const DateTimeParts& parts) { return parts.year > 0 ? "" : " BC"; }

}  // namespace

std::optional<Moment> readMoment(std::string_view lexical) { return MomentReader(lexical).read(); }

std::optional<std::string> dateInput(const Moment& moment) {
  if (moment.space != ValueSpace::Date || !isInSqlRange(moment.parts, kLastDateYear)) {
    return std::nullopt;
  }
  std::string out;
  appendDay(out, yearOfEra(moment.parts), moment.parts);
  out += eraOf(moment.parts);
  return out;
}

std::optional<std::string> timeInput(const Moment& moment) {
  if (moment.space != ValueSpace::Time) {
    return std::nullopt;
  }
  // Rounding comes last, so the day's last instant becomes 24:00:00 and keeps its place in order.
  DateTimeParts utc;
  setClock(utc, (utcMicros(moment.parts) + kMicrosPerDay) % kMicrosPerDay + (moment.roundsUp ? 1 : 0));
  return formatTime(utc);
}

std::optional<std::string> timestampInput(const Moment& moment, bool withZone) {
  DateTimeParts utc = moment.parts;
  const std::int64_t micros = utcMicros(utc) + (moment.roundsUp ? 1 : 0);
  if (micros < 0) {
    moveToPreviousDay(utc);
  } else if (micros >= kMicrosPerDay) {
    moveToNextDay(utc);
  }
  if (moment.space == ValueSpace::Time || !isInSqlRange(utc, kLastTimestampYear)) {
    return std::nullopt;
  }
  setClock(utc, (micros + kMicrosPerDay) % kMicrosPerDay);
  std::string out;
  appendDay(out, yearOfEra(utc), utc);
  out += ' ';
  appendClock(out, utc);
  out += withZone ? "+00" : "";
  out += eraOf(utc);
  return out;
}

std::optional<DateTimeParts> parseDateTime(std::string_view lexical) {
  const std::optional<Moment> moment = readMoment(lexical);
  return moment && moment->space != ValueSpace::Time ? std::optional(moment->parts) : std::nullopt;
}

std::string formatDate(const DateTimeParts& parts) {
  std::string out;
  appendDay(out, parts.year, parts);
  appendZone(out, parts.zoneMinutes);
  return out;
}

std::string formatTime(const DateTimeParts& parts) {
  std::string out;
  appendClock(out, parts);
  appendZone(out, parts.zoneMinutes);
  return out;
}

std::string formatDateTime(const DateTimeParts& parts) {
  std::string out;
  appendDay(out, parts.year, parts);
  out += 'T';
  appendClock(out, parts);
  appendZone(out, parts.zoneMinutes);
  return out;
}

}  // namespace coa::rdf
