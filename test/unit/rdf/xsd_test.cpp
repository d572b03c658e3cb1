#include "rdf/xsd.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>
#include <vector>

#include "rdf/vocabulary.h"

namespace coa::rdf {
namespace {

using schema::TypeKind;
using Lexicals = std::vector<std::string>;

std::string xsdNamed(const std::string& name) { return std::string(kXsd) + name; }

void expectValidity(const std::string& type, const Lexicals& valid, const Lexicals& invalid) {
  for (const std::string& lexical : valid) {
    EXPECT_TRUE(isValidLexical(lexical, xsdNamed(type))) << type << " " << lexical;
  }
  for (const std::string& lexical : invalid) {
    EXPECT_FALSE(isValidLexical(lexical, xsdNamed(type))) << type << " " << lexical;
  }
}

void expectInputs(TypeKind kind, const std::vector<std::pair<std::string, std::string>>& held,
                  const Lexicals& refused) {
  for (const auto& [lexical, input] : held) {
    EXPECT_EQ(toSqlInput(lexical, kind).value_or("none"), input) << lexical;
  }
  for (const std::string& lexical : refused) {
    EXPECT_EQ(toSqlInput(lexical, kind).value_or("none"), "none") << lexical;
  }
}

void expectCanonical(TypeKind kind, const Lexicals& canonical, const Lexicals& other) {
  for (const std::string& lexical : canonical) {
    EXPECT_TRUE(isCanonical(lexical, kind)) << lexical;
  }
  for (const std::string& lexical : other) {
    EXPECT_FALSE(isCanonical(lexical, kind)) << lexical;
  }
}

TEST(Xsd, SortsDatatypesIntoValueSpaces) {
  EXPECT_EQ(valueSpaceOf(xsdNamed("unsignedByte")), ValueSpace::Integer);
  EXPECT_EQ(valueSpaceOf(xsdNamed("dateTimeStamp")), ValueSpace::DateTime);
  EXPECT_EQ(valueSpaceOf(kLangString), ValueSpace::LangString);
  EXPECT_EQ(valueSpaceOf(kXsdDuration), ValueSpace::Other);
  EXPECT_EQ(valueSpaceOf("integer"), ValueSpace::Other);
}

TEST(Xsd, ValidatesNumbers) {
  expectValidity("integer", {"0", "-007", "+" + std::string(50, '9')}, {"", "-", "1.0", "1e0", " 1", "--1"});
  expectValidity("byte", {"-128", "+0127"}, {"128", "-129", "1000"});
  expectValidity("unsignedLong", {"-0", "18446744073709551615"}, {"-1", "18446744073709551616"});
  expectValidity("negativeInteger", {"-1"}, {"-0", "1"});
  expectValidity("decimal", {"1.", ".5", "-0.0"}, {".", "1e1", "INF"});
  expectValidity("double", {"1e999", "+INF", "-INF", "NaN", ".5E-3"}, {"inf", "-NaN", "1e", "0x10", "e1"});
  expectValidity("boolean", {"1", "false"}, {"TRUE", "t"});
  expectValidity("unheardOf", {"anything"}, {});
}

TEST(Xsd, ValidatesDatesAndTimes) {
  expectValidity("date", {"2024-02-29", "2000-02-29Z", "0000-02-29", "-0001-01-01-14:00", "12345-01-01"},
                 {"1900-02-29", "2024-13-01", "2024-1-01", "02024-01-01", "24-01-01", "2024-01-01T00:00:00"});
  expectValidity("dateTime", {"2024-01-31T24:00:00.000", "2024-01-31T09:15:00.5+09:00"},
                 {"2024-01-31", "2024-01-31T24:00:01", "2024-01-31 09:15:00", "2024-01-31T09:15", "2024-01-31T09:15:60",
                  "2024-01-31T09:15:00.", "2024-01-31T09:15:00+14:01", "infinity"});
  expectValidity("dateTimeStamp", {"2024-01-31T09:15:00Z"}, {"2024-01-31T09:15:00"});
  expectValidity("time", {"24:00:00", "09:15:00Z"}, {"9:15:00", "09:15:00z"});
}

TEST(Xsd, GivesWholeNumbersToIntegerTypes) {
  expectInputs(TypeKind::SmallInt,
               {{"+5", "5"}, {"5.0", "5"}, {"0.05e2", "5"}, {"500e-2", "5"}, {"-0.0", "0"}, {"-3.2768E4", "-32768"}},
               {"32768", "5.5", "0.5", "501e-2", "INF", "1e99999999999999999999", "five"});
  expectInputs(TypeKind::Integer, {{"2e9", "2000000000"}, {"0e99999999999999999999", "0"}}, {"2147483648"});
  expectInputs(TypeKind::BigInt, {{"-9223372036854775808", "-9223372036854775808"}}, {"9223372036854775808"});
}

TEST(Xsd, GivesNumbersToTheOtherNumericTypes) {
  expectInputs(TypeKind::Numeric, {{"+01.50", "1.5"}, {"-.5", "-0.5"}, {"-0.", "0"}},
               {"1e0", "NaN", std::string(131073, '1'), "." + std::string(16384, '1')});
  expectInputs(TypeKind::Double,
               {{"+9.8E0", "9.8"}, {"-1e999", "-Infinity"}, {"1e-999", "0"}, {"5e-324", "5e-324"}, {"NaN", "NaN"}},
               {"Infinity"});
  expectInputs(TypeKind::Real, {{"9.8", "9.8"}, {"INF", "Infinity"}, {"1e-45", "1e-45"}, {"12345679e3", "12345679000"}},
               {"9.80000001", "16777217", "1e39", "1e-50"});
}

TEST(Xsd, GivesDatesInUtcAndInPostgresEras) {
  expectInputs(TypeKind::Date,
               {{"2024-01-31-09:00", "2024-01-31"}, {"0000-01-01", "0001-01-01 BC"}, {"-4713-11-24", "4714-11-24 BC"}},
               {"-4713-11-23", "5874898-01-01", "2024-01-31T00:00:00", "today"});
  expectInputs(TypeKind::Timestamp,
               {{"2024-03-01T08:00:00+09:00", "2024-02-29 23:00:00"},
                {"2023-12-31T24:00:00", "2024-01-01 00:00:00"},
                {"2023-12-31T23:59:59.9999995", "2024-01-01 00:00:00"},
                {"2024-01-31T09:15:00.1234564", "2024-01-31 09:15:00.123456"},
                {"-infinity", "-infinity"}},
               {"294276-12-31T23:00:00-01:00", "09:15:00"});
  expectInputs(TypeKind::TimestampTz,
               {{"2024-01-31", "2024-01-31 00:00:00+00"}, {"0001-01-01T00:00:00+01:00", "0001-12-31 23:00:00+00 BC"}},
               {});
  expectInputs(TypeKind::Time, {{"01:00:00.50+09:00", "16:00:00.5"}, {"24:00:00", "00:00:00"}}, {"infinity"});
}

TEST(Xsd, GivesTheRemainingKindsOnlyTheirOwnForms) {
  const std::string uuid = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11";
  expectInputs(TypeKind::Uuid, {{uuid, uuid}}, {"A" + uuid.substr(1), uuid + "0", uuid.substr(1)});
  expectInputs(TypeKind::Boolean, {{"1", "true"}, {"false", "false"}}, {"yes"});
  expectInputs(TypeKind::Text, {{" it's ", " it's "}}, {std::string(1, '\0')});
  expectInputs(TypeKind::Jsonb, {}, {"{}"});
}

TEST(Xsd, KnowsWhatIsPrinted) {
  expectCanonical(TypeKind::Integer, {"0", "-5"}, {"+5", "05", "-0", "5.0", "2147483648"});
  expectCanonical(TypeKind::Numeric, {"1.5", "2", "0.5"}, {"1.50", "2.0", ".5", "2."});
  expectCanonical(TypeKind::Double, {"9.80000001E0", "-INF", "NaN", "0.0E0"}, {"9.8", "+INF", "-0.0E0"});
  expectCanonical(TypeKind::Real, {"9.8E0"}, {"9.80000001E0"});
  expectCanonical(TypeKind::Date, {"2024-01-31", "-0001-01-01", "infinity"}, {"2024-01-31Z", "-0000-01-01"});
  expectCanonical(TypeKind::Timestamp, {"2024-01-31T09:15:00.25"},
                  {"2024-01-31T09:15:00.250", "2024-01-31T09:15:00Z", "2024-01-31T24:00:00", "2024-01-31"});
  expectCanonical(TypeKind::TimestampTz, {"2024-01-31T09:15:00Z"},
                  {"2024-01-31T09:15:00", "2024-01-31T09:15:00+00:00"});
  expectCanonical(TypeKind::Time, {"09:15:00"}, {"09:15:00Z", "09:15:00.1234567"});
  expectCanonical(TypeKind::Boolean, {"true"}, {"1"});
  expectCanonical(TypeKind::Char, {" a", ""}, {"a "});
}

TEST(Xsd, FormatsFloatingPoint) {
  EXPECT_EQ(formatDouble(100), "1.0E2");
  EXPECT_EQ(formatDouble(-0.00125), "-1.25E-3");
  EXPECT_EQ(formatDouble(-0.0), "0.0E0");
  EXPECT_EQ(formatFloat(9.8F), "9.8E0");
}

TEST(Xsd, ReadsBackEveryFloatItPrints) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 5000; ++round) {
    const auto wide = std::bit_cast<double>(random());
    const auto narrow = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
    ASSERT_TRUE(isCanonical(formatDouble(wide), TypeKind::Double)) << wide;
    ASSERT_TRUE(isCanonical(formatFloat(narrow), TypeKind::Real)) << narrow;
    const float read = std::strtof(toSqlInput(formatFloat(narrow), TypeKind::Real).value().c_str(), nullptr);
    ASSERT_TRUE(read == narrow || std::isnan(narrow)) << narrow;
  }
}

TEST(Xsd, ParsesAndFormatsLocalFields) {
  const DateTimeParts parts = parseDateTime("-0044-03-15T09:05:01.2500009-03:30").value();
  EXPECT_EQ(parts.year, -44);
  EXPECT_EQ(parts.zoneMinutes, -210);
  EXPECT_EQ(formatDateTime(parts), "-0044-03-15T09:05:01.25-03:30");
  EXPECT_EQ(formatDate(parts), "-0044-03-15-03:30");
  EXPECT_EQ(formatTime(parts), "09:05:01.25-03:30");
  EXPECT_EQ(formatDateTime(parseDateTime("2024-01-31+00:00").value()), "2024-01-31T00:00:00Z");
  EXPECT_FALSE(parseDateTime("09:15:00"));
}

}  // namespace
}  // namespace coa::rdf
