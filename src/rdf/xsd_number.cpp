#include "rdf/xsd_number.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "rdf/xsd.h"
#include "text/ascii.h"

namespace coa::rdf {
namespace {

constexpr std::size_t kNumericWholeDigits = 131072;
constexpr std::size_t kNumericFractionDigits = 16383;
constexpr std::int64_t kBigIntDigits = 19;
constexpr std::int64_t kExponentClamp = 1'000'000'000'000;

using NumberBuffer = std::array<char, 32>;

// True for a minus.
bool takeSign(std::string_view& rest) {
  const bool negative = rest.starts_with('-');
  if (negative || rest.starts_with('+')) {
    rest.remove_prefix(1);
  }
  return negative;
}

std::string_view withoutLeadingZeros(std::string_view digits) {
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

std::optional<std::int64_t> takeExponent(std::string_view& rest) {
  const bool negative = takeSign(rest);
  const std::string_view digits = text::takeDigits(rest);
  if (digits.empty()) {
    return std::nullopt;
  }
  std::int64_t value = 0;
  for (const char digit : digits) {
    value = std::min(value * 10 + (digit - '0'), kExponentClamp);
  }
  return negative ? -value : value;
}

// How many digits a nonzero value has before the point: 3 for 120, and -1 for 0.012.
std::int64_t magnitudeOf(const Numeral& numeral) {
  const std::int64_t written = numeral.whole.empty()
                                   ? -static_cast<std::int64_t>(numeral.fraction.find_first_not_of('0'))
                                   : static_cast<std::int64_t>(numeral.whole.size());
  return written + numeral.exponent.value_or(0);
}

int compareInteger(const Numeral& numeral, std::string_view bound) {
  const bool negative = numeral.negative && !numeral.isZero();
  if (negative != takeSign(bound)) {
    return negative ? -1 : 1;
  }
  bound = withoutLeadingZeros(bound);
  int order = std::clamp(numeral.whole.compare(bound), -1, 1);
  if (numeral.whole.size() != bound.size()) {
    order = numeral.whole.size() < bound.size() ? -1 : 1;
  }
  return negative ? -order : order;
}

template <class Number>
std::string_view scientificDigits(Number value, NumberBuffer& buffer) {
  return {buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::scientific).ptr};
}

template <class Number>
std::string formatScientific(Number value) {
  if (std::isnan(value)) {
    return "NaN";
  }
  if (std::isinf(value)) {
    return value < 0 ? "-INF" : "INF";
  }
  if (value == 0) {
    return "0.0E0";
  }
  NumberBuffer buffer{};
  const std::string_view digits = scientificDigits(value, buffer);
  const std::size_t mark = digits.find('e');
  std::string out(digits.substr(0, mark));
  out += out.find('.') == std::string::npos ? ".0E" : "E";
  std::string_view exponent = digits.substr(mark + 1);
  out += std::to_string(takeExponent(exponent).value_or(0));
  return out;
}

}  // namespace

std::optional<Numeral> readNumeral(std::string_view lexical) {
  Numeral numeral;
  numeral.negative = takeSign(lexical);
  numeral.whole = text::takeDigits(lexical);
  if (lexical.starts_with('.')) {
    lexical.remove_prefix(1);
    numeral.hasPoint = true;
    numeral.fraction = text::takeDigits(lexical);
  }
  if (numeral.whole.empty() && numeral.fraction.empty()) {
    return std::nullopt;
  }
  if (lexical.starts_with('e') || lexical.starts_with('E')) {
    lexical.remove_prefix(1);
    numeral.exponent = takeExponent(lexical);
    if (!numeral.exponent) {
      return std::nullopt;
    }
  }
  numeral.whole = withoutLeadingZeros(numeral.whole);
  numeral.fraction = numeral.fraction.substr(0, numeral.fraction.find_last_not_of('0') + 1);
  return lexical.empty() ? std::optional(numeral) : std::nullopt;
}

std::optional<double> readDouble(std::string_view lexical) {
  if (lexical == "NaN") {
    return std::numeric_limits<double>::quiet_NaN();
  }
  const std::optional<Numeral> numeral = readNumeral(lexical);
  const bool negative = takeSign(lexical);
  double value = std::numeric_limits<double>::infinity();
  if (numeral) {
    if (std::from_chars(lexical.begin(), lexical.end(), value).ec != std::errc{} &&
        (numeral->isZero() || magnitudeOf(*numeral) <= 0)) {
      value = 0;
    }
  } else if (lexical != "INF") {
    return std::nullopt;
  }
  return negative ? -value : value;
}

std::optional<float> floatPrintedAs(double value) {
  if (!std::isfinite(value)) {
    return static_cast<float>(value);
  }
  // Through the digits, as the server reads it: a cast would round twice.
  NumberBuffer wide{};
  NumberBuffer narrow{};
  const std::string_view digits = scientificDigits(value, wide);
  float result = 0;
  if (std::from_chars(digits.begin(), digits.end(), result).ec != std::errc{} ||
      scientificDigits(result, narrow) != digits) {
    return std::nullopt;
  }
  return result;
}

bool isIntegerWithin(const Numeral& numeral, std::string_view least, std::string_view most) {
  return !numeral.hasPoint && !numeral.exponent && (least.empty() || compareInteger(numeral, least) >= 0) &&
         (most.empty() || compareInteger(numeral, most) <= 0);
}

std::optional<std::string> integerInput(std::string_view lexical, std::string_view least, std::string_view most) {
  const std::optional<Numeral> numeral = readNumeral(lexical);
  if (!numeral) {
    return std::nullopt;
  }
  if (numeral->isZero()) {
    return "0";
  }
  const std::int64_t magnitude = magnitudeOf(*numeral);
  if (magnitude < 1 || magnitude > kBigIntDigits) {
    return std::nullopt;
  }
  std::string digits(numeral->whole);
  digits += digits.empty() ? withoutLeadingZeros(numeral->fraction) : numeral->fraction;
  const auto length = static_cast<std::size_t>(magnitude);
  if (digits.find_first_not_of('0', length) != std::string::npos) {
    return std::nullopt;
  }
  digits.resize(length, '0');
  if (!isIntegerWithin({.negative = numeral->negative, .whole = digits}, least, most)) {
    return std::nullopt;
  }
  if (numeral->negative) {
    digits.insert(digits.begin(), '-');
  }
  return digits;
}

std::optional<std::string> numericInput(std::string_view lexical) {
  const std::optional<Numeral> numeral = readNumeral(lexical);
  if (!numeral || numeral->exponent || numeral->whole.size() > kNumericWholeDigits ||
      numeral->fraction.size() > kNumericFractionDigits) {
    return std::nullopt;
  }
  std::string out = numeral->negative && !numeral->isZero() ? "-" : "";
  out += numeral->whole.empty() ? "0" : numeral->whole;
  if (!numeral->fraction.empty()) {
    out += '.';
    out += numeral->fraction;
  }
  return out;
}

std::string doubleInput(double value) {
  if (std::isnan(value)) {
    return "NaN";
  }
  if (std::isinf(value)) {
    return value < 0 ? "-Infinity" : "Infinity";
  }
  NumberBuffer buffer{};
  return {buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value).ptr};
}

std::string formatDouble(double value) { return formatScientific(value); }

std::string formatFloat(float value) { return formatScientific(value); }

}  // namespace coa::rdf
