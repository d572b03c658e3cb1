#include "sqltext/expression.h"

#include <gtest/gtest.h>

#include "base/error.h"

namespace coa::sqltext {
namespace {

Node parse(const std::string& text) { return parseExpression(text, "test expression"); }

base::Error errorOf(const std::string& text) {
  try {
    parse(text);
  } catch (const base::Error& error) {
    return error;
  }
  return {"00000", "no error"};
}

std::string repeated(const std::string& text, int times) {
  std::string out;
  for (int i = 0; i < times; ++i) {
    out += text;
  }
  return out;
}

TEST(SqlExpression, NamesAreReadAsSqlReadsThem) {
  EXPECT_EQ(spell(parse("\xEF\xBB\xBF"
                        "Shop.\"Order Lines\".QTY -- units\r\n")),
            "shop.\"Order Lines\".qty");
  EXPECT_EQ(spell(parse("count(t.*)").arguments.at(0)), "t.*");
}

TEST(SqlExpression, AGrainIsFoundAfterDollarsInANameAndAfterAComment) {
  for (const char* text : {"net$usd$x + day:month", "1 -- one\r+ day:month"}) {
    EXPECT_EQ(parse(text).arguments.at(1).kind, NodeKind::Grain) << text;
  }
}

TEST(SqlExpression, NegativeIntegersKeepTheirValue) {
  EXPECT_EQ(parse("-7").text, "-7");
  EXPECT_EQ(parse("0").text, "0");
  EXPECT_EQ(parse("-0").text, "0");
  EXPECT_EQ(parse("- /* 1 /* 2 */ 3 */ ( -- 4\n 56)").text, "-56");
  EXPECT_EQ(parse("'한글' || - - -8").arguments.at(1).text, "-8");
  EXPECT_EQ(parse("-2147483648").text, "-2147483648");
}

TEST(SqlExpression, NothingMayComeWithIt) {
  for (const char* text :
       {"1, 2", "1; SELECT 2", "1; DROP TABLE t", "x FROM t", "x WHERE y", "1 UNION SELECT 2", "x AS y", "DISTINCT x",
        "1 INTO t", "1 ORDER BY 1", "1 LIMIT 1", "1 FOR UPDATE", "1 HAVING true", "-- nothing", ";", " ", "1) + (2"}) {
    EXPECT_EQ(errorOf(text).sqlState(), "42601") << text;
  }
}

TEST(SqlExpression, WhatIsNotBuiltIsNamed) {
  EXPECT_EQ(errorOf("SELECT sum(x) FROM t").message(), "a whole SELECT as a test expression is not supported");
  EXPECT_EQ(errorOf("x IN (SELECT 1)").message(), "a subquery in a test expression is not supported");
  for (const char* text : {"sum(x) OVER ()", "$1", "public.f(x)", "x::public.t", "1 OPERATOR(public.+) 2",
                           "current_user", "x[1]", "x > ANY (y)", "sum(x ORDER BY y)", "*"}) {
    EXPECT_EQ(errorOf(text).sqlState(), "0A000") << text;
  }
}

TEST(SqlExpression, ASyntaxErrorHasItsPlace) {
  EXPECT_EQ(errorOf("sum(x)\n + '한' )").detail(), "At line 2, column 8.");
}

TEST(SqlExpression, SizeAndNestingAreBounded) {
  EXPECT_EQ(errorOf(repeated(" ", 70000) + "1").sqlState(), "54000");
  for (const int times : {600, 3999, 20000}) {
    EXPECT_EQ(errorOf(repeated("1+", times) + "1").sqlState(), "54001") << times;
  }
  EXPECT_EQ(errorOf(repeated("NOT ", 3000) + "x").sqlState(), "54001");
  EXPECT_EQ(errorOf(repeated("(", 30000) + "1" + repeated(")", 30000)).sqlState(), "54001");
  EXPECT_EQ(parse("x IN (" + repeated("1,", 10000) + "1)").arguments.size(), 10002U);
}

}  // namespace
}  // namespace coa::sqltext
