#include "pg/fdw/calendar.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "base/cancellation.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/fdw/expressions.h"

extern "C" {
#include <catalog/pg_type.h>
#include <optimizer/optimizer.h>
#include <utils/fmgrprotos.h>
#include <utils/lsyscache.h>
#include <utils/timestamp.h>
}

namespace coa::pg {
namespace {

// The fields of a time that a key tells, and depends on alone. A week is no field of a year, so it stands apart.
using Fields = std::set<std::string_view>;

constexpr std::array<std::string_view, 6> kFields = {"year", "quarter", "month", "day", "hour", "minute"};

Fields fieldsDownTo(std::string_view unit) {
  const auto* last = std::ranges::find(kFields, unit);
  return last != kFields.end() ? Fields(kFields.begin(), last + 1) : Fields{};
}

Fields fieldsOfCall(std::string_view function, std::string word) {
  if (function == "to_char") {
    static const std::map<std::string_view, std::string_view> kFormats = {
        {"YYYY", "year"}, {"YYYY-Q", "quarter"}, {"YYYY-MM", "month"}, {"YYYYMM", "month"}, {"YYYY-MM-DD", "day"}};
    const auto format = kFormats.find(word);
    return format != kFormats.end() ? fieldsDownTo(format->second) : Fields{};
  }
  std::ranges::transform(word, word.begin(), pg_ascii_tolower);
  if (function == "date_trunc") {
    return word == "week" ? Fields{"week"} : fieldsDownTo(word);
  }
  const auto* field = std::ranges::find(kFields, word);
  if ((function != "extract" && function != "date_part") || field == kFields.end()) {
    return {};
  }
  return *field == "month" ? Fields{"quarter", "month"} : Fields{*field};
}

std::string_view calledFunction(Node* node) {
  return IsA(node, FuncExpr) ? guarded([node] { return builtInName(as<FuncExpr>(node).funcid); }) : "";
}

Node* argumentOf(Node* call, int index) { return static_cast<Node*>(list_nth(as<FuncExpr>(call).args, index)); }

bool isCallOf(Node* node, std::initializer_list<std::string_view> functions) {
  return std::ranges::find(functions, calledFunction(node)) != functions.end() &&
         list_length(as<FuncExpr>(node).args) == 1;
}

struct CalendarKey {
  Var* column = nullptr;
  Fields fields;
};

std::optional<CalendarKey> calendarKeyOf(Node* key) {
  // BI tools wrap a key in conversions that lose nothing of a period or of a whole number.
  bool isDate = false;
  while (isCallOf(key, {"date", "timestamp", "timestamptz", "int4", "int8", "numeric", "float8", "trunc", "floor"})) {
    isDate |= exprType(key) == DATEOID;
    key = argumentOf(key, 0);
  }
  Fields fields = isDate ? fieldsDownTo("day") : Fields{};
  if (const std::string_view function = calledFunction(key); !function.empty()) {
    const int wordAt = function == "to_char" ? 1 : 0;
    Node* word = list_length(as<FuncExpr>(key).args) == 2 ? argumentOf(key, wordAt) : key;
    if (!IsA(word, Const) || as<Const>(word).constisnull || exprType(word) != TEXTOID) {
      return std::nullopt;
    }
    fields = fieldsOfCall(function, std::string(textOf(as<Const>(word).constvalue)));
    key = argumentOf(key, 1 - wordAt);
    if (isCallOf(key, {"timestamp", "timestamptz"})) {
      key = argumentOf(key, 0);
    }
  }
  if (fields.empty() || !IsA(key, Var) || as<Var>(key).varno != kViewColumn) {
    return std::nullopt;
  }
  // An hour of local time comes twice when the clocks go back, so only a column with no zone is cut finer than a day.
  const Oid type = exprType(key);
  const bool isFinerThanDay = fields.contains("hour") || fields.contains("minute");
  const bool fits = isFinerThanDay ? type == TIMESTAMPOID && !isDate
                                   : type == DATEOID || type == TIMESTAMPOID || type == TIMESTAMPTZOID;
  return fits ? std::optional(CalendarKey{&as<Var>(key), std::move(fields)}) : std::nullopt;
}

// Returns false where the column is read outside a calendar key.
bool collectFields(Node* node, AttrNumber column, Fields& fields) {
  base::checkpoint();
  if (std::optional<CalendarKey> key = calendarKeyOf(node); key && key->column->varattno == column) {
    fields.merge(key->fields);
    return true;
  }
  return IsA(node, Var)
             ? as<Var>(node).varattno != column
             : std::ranges::all_of(childrenOf(node), [&](Node* child) { return collectFields(child, column, fields); });
}

bool isTimeValue(Node* node) {
  const Oid type = exprType(node);
  return type == DATEOID || type == TIMESTAMPOID || type == TIMESTAMPTZOID;
}

// Null unless it is a local midnight of the years 1 to 9999.
const char* dayStartingAt(Node* time) {
  const Oid type = exprType(time);
  const auto& value = as<Const>(evaluate_expr(reinterpret_cast<Expr*>(time), type, -1, InvalidOid));
  if (value.constisnull) {
    return nullptr;
  }
  Datum local = value.constvalue;
  if (type != TIMESTAMPOID) {
    local = DirectFunctionCall1(type == DATEOID ? date_timestamp : timestamptz_timestamp, local);
  }
  pg_tm fields{};
  fsec_t fraction = 0;
  const bool isMidnight =
      DatumGetTimestamp(local) % USECS_PER_DAY == 0 &&
      timestamp2tm(DatumGetTimestamp(local), nullptr, &fields, &fraction, nullptr, nullptr) == 0 &&
      fields.tm_year >= 1 && fields.tm_year <= 9999 &&
      (type != TIMESTAMPTZOID || DirectFunctionCall1(timestamp_timestamptz, local) == value.constvalue);
  return isMidnight ? psprintf("%04d-%02d-%02d", fields.tm_year, fields.tm_mon, fields.tm_mday) : nullptr;
}

}  // namespace

std::string steadyPeriodOf(Node* expression, AttrNumber column) {
  Fields fields;
  if (!collectFields(expression, column, fields) || fields.empty()) {
    return "";
  }
  if (fields == Fields{"week"}) {
    return "week";
  }
  if (fields.contains("week")) {
    fields.insert("day");
  }
  return std::string(
      *std::ranges::find_if(kFields | std::views::reverse, [&](auto field) { return fields.contains(field); }));
}

std::optional<DayBound> dayBoundOf(Node* condition) {
  if (!IsA(condition, OpExpr) || list_length(as<OpExpr>(condition).args) != 2) {
    return std::nullopt;
  }
  Oid comparison = as<OpExpr>(condition).opno;
  auto* column = static_cast<Node*>(linitial(as<OpExpr>(condition).args));
  auto* bound = static_cast<Node*>(lsecond(as<OpExpr>(condition).args));
  const char* day = guarded([&]() -> const char* {
    if (IsA(bound, Var)) {
      std::swap(column, bound);
      comparison = get_commutator(comparison);
    }
    const bool fits = OidIsValid(comparison) && IsA(column, Var) && isTimeValue(column) && isTimeValue(bound) &&
                      !contain_var_clause(bound) && !builtInName(get_opcode(comparison)).empty();
    return fits ? dayStartingAt(bound) : nullptr;
  });
  if (day == nullptr) {
    return std::nullopt;
  }
  return DayBound{as<Var>(column).varattno, guarded([comparison] { return get_opname(comparison); }), day};
}

std::map<AttrNumber, std::string> periodsOf(const std::vector<Node*>& keys) {
  std::map<AttrNumber, Fields> told;
  for (Node* key : keys) {
    if (std::optional<CalendarKey> calendar = calendarKeyOf(key)) {
      told[calendar->column->varattno].merge(calendar->fields);
    }
  }
  std::map<AttrNumber, std::string> periods;
  for (const auto& [column, fields] : told) {
    if (fields == Fields{"week"}) {
      periods[column] = "week";
    }
    for (const std::string_view unit : kFields) {
      if (fields == fieldsDownTo(unit)) {
        periods[column] = unit;
      }
    }
  }
  return periods;
}

std::optional<AttrNumber> calendarColumnOf(Node* key) {
  const std::optional<CalendarKey> calendar = calendarKeyOf(key);
  return calendar ? std::optional(calendar->column->varattno) : std::nullopt;
}

}  // namespace coa::pg
