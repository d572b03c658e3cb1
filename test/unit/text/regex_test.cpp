#include "text/regex.h"

#include <gtest/gtest.h>

#include "base/cancellation.h"
#include "base/error.h"
#include "base/limits.h"

namespace coa::text {
namespace {

bool finds(std::string_view pattern, std::string_view text, std::string_view flags = "") {
  return Regex(pattern, flags).search(text);
}

std::string replaced(std::string_view text, std::string_view pattern, std::string_view replacement,
                     std::string_view flags = "") {
  return Regex(pattern, flags).replace(text, replacement).value_or("error");
}

template <class Action>
std::string sqlStateOf(const Action& action) {
  try {
    action();
    return "none";
  } catch (const base::Error& error) {
    return error.sqlState();
  }
}

TEST(Regex, SearchesByCodePoint) {
  EXPECT_TRUE(finds("레.$", "클레임"));
  EXPECT_TRUE(finds("^.$", "😀"));
  EXPECT_TRUE(finds("", ""));
  EXPECT_TRUE(finds("^(?:a|b){2,3}?c+$", "abacc"));
  EXPECT_TRUE(finds(R"(^(a)\11$)", "aa1"));
  EXPECT_FALSE(finds("a b", "ab"));
}

TEST(Regex, KnowsOnlyXPathsLineEnds) {
  EXPECT_FALSE(finds("a$", "a\n"));
  EXPECT_FALSE(finds("a.b", "a\rb"));
  EXPECT_TRUE(finds("a.b", "a\u2028b"));
  EXPECT_TRUE(finds("^a..b$", "a\r\nb", "s"));
  EXPECT_TRUE(finds("^b$", "a\nb\nc", "m"));
  EXPECT_FALSE(finds("^b", "a\rb", "m"));
  EXPECT_FALSE(finds("^$", "a\n", "m"));
}

TEST(Regex, ReadsCharacterClassesAsXPathDoes) {
  EXPECT_EQ(replaced("abcdef", "[a-f-[aeiou-[e]]]", "."), "a.....");
  EXPECT_EQ(replaced("ab1", "[^a-[0-9]]", "."), "a.1");
  EXPECT_EQ(replaced("a&:-b ", "[:a&&-]", "."), "....b ");
  EXPECT_EQ(replaced("a_$1 한", R"(\w)", "."), "._.. .");
  EXPECT_EQ(replaced("a\u00A0\f b", R"([\s\d])", "."), "a\u00A0\f.b");
  EXPECT_EQ(replaced("a 1", R"([^\S])", "."), "a.1");
  EXPECT_EQ(replaced("1a-1 ", R"(\i\c*)", "."), "1. ");
  EXPECT_EQ(replaced("aé한", R"(\p{IsBasicLatin}|\p{IsHangulSyllables})", "."), ".é.");
}

TEST(Regex, AppliesFlags) {
  EXPECT_TRUE(finds("^é[a-c]+$", "ÉAbC", "i"));
  EXPECT_FALSE(finds("[^a]", "A", "i"));
  EXPECT_FALSE(finds(R"(\p{Lu})", "a", "i"));
  EXPECT_TRUE(finds("^a b\n{ 2 }[ ]#$", "abb #", "x"));
  EXPECT_TRUE(finds(R"(A.( \E)", R"(a.( \e)", "qix"));
  EXPECT_FALSE(finds("a.", "ab", "q"));
}

TEST(Regex, RefusesWhatXPathRefuses) {
  for (const char* pattern :
       {"(",      ")",     "[",  "[]",  "[a",  "[z-a]",  "[[:alpha:]]", "*",     "a**",       "a*+",   "a{",
        "a{2,1}", "a{,2}", "\\", "\\b", "\\1", "(a\\1)", "(?=a)",       "(?i)a", "\\p{Nope}", "\\p{L", "[a-[b]c]"}) {
    EXPECT_EQ(sqlStateOf([&] { finds(pattern, ""); }), "2201B") << pattern;
  }
  EXPECT_EQ(sqlStateOf([] { finds("a", "", "g"); }), "2201B");
}

TEST(Regex, Replaces) {
  EXPECT_EQ(replaced("abcd", "(ab)|(a)", "[1=$1][2=$2][3=$3]$0"), "[1=ab][2=][3=]abcd");
  EXPECT_EQ(replaced("한글", "(한)", R"($12\$\\)"), "한2$\\글");
  EXPECT_EQ(replaced("a.b", ".", "$1\\", "q"), "a$1\\b");
  EXPECT_EQ(replaced("abc", "x", "y"), "abc");
  EXPECT_EQ(replaced("abc", "x*", "y"), "error");
  EXPECT_EQ(replaced("abc", "x", "$"), "error");
  EXPECT_EQ(replaced("abc", "b", "\\n"), "error");
}

TEST(Regex, CanBeCancelledAndUsedAgain) {
  struct Cancelled {};
  static int checks = 0;
  Regex regex("^(a+)+$");
  checks = 0;
  base::setCheckpointHandler([] {
    if (++checks > 5) {
      throw Cancelled();
    }
  });
  EXPECT_THROW(regex.search(std::string(100, 'a') + "b"), Cancelled);
  base::setCheckpointHandler(nullptr);
  EXPECT_TRUE(regex.search("aa"));
}

TEST(Regex, StaysWithinItsLimits) {
  const auto nested = [](std::size_t depth) { return std::string(depth, '(') + "^[a]" + std::string(depth, ')'); };
  EXPECT_TRUE(finds(nested(limits::kRegexNesting), "a", "im"));
  EXPECT_EQ(sqlStateOf([&] { finds(nested(limits::kRegexNesting + 1), "a"); }), "2201B");
  EXPECT_EQ(sqlStateOf([] { finds(std::string(limits::kRegexBytes + 1, 'a'), "a"); }), "2201B");
  std::string digits;
  for (std::size_t i = 0; i < limits::kRegexClassEscapes; ++i) {
    digits += "\\d";
  }
  EXPECT_TRUE(finds(digits, std::string(limits::kRegexClassEscapes, '7')));
  EXPECT_EQ(sqlStateOf([&] { finds(digits + "\\d", "7"); }), "2201B");
  EXPECT_TRUE(finds("^(a|b)*$", std::string(200'000, 'a')));
  EXPECT_EQ(sqlStateOf([] { finds("^(a|b)*$", std::string(5'000'000, 'a')); }), "54000");
  EXPECT_EQ(sqlStateOf([] { replaced(std::string(1000, 'a'), "a", std::string(1 << 20, 'b')); }), "54000");
}

}  // namespace
}  // namespace coa::text
