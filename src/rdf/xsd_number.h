#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// The numeric half of xsd.h.
namespace coa::rdf {

// A finite number in integer, decimal or double notation.
struct Numeral {
  bool negative = false;
  std::string_view whole;     // Without leading zeros.
  std::string_view fraction;  // Without trailing zeros.
  bool hasPoint = false;
  std::optional<std::int64_t> exponent;  // Clamped far beyond any type's range.

  bool isZero() const { return whole.empty() && fraction.empty(); }
};

std::optional<Numeral> readNumeral(std::string_view lexical);
// Overflow gives an infinity and underflow a zero.
std::optional<double> readDouble(std::string_view lexical);
// The float whose shortest digits read back as this double.
std::optional<float> floatPrintedAs(double value);

// Bounds are canonical integers, or empty for none.
bool isIntegerWithin(const Numeral& numeral, std::string_view least, std::string_view most);

std::optional<std::string> integerInput(std::string_view lexical, std::string_view least, std::string_view most);
std::optional<std::string> numericInput(std::string_view lexical);
std::string doubleInput(double value);

}  // namespace coa::rdf
