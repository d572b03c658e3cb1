#include "text/words.h"

#include <gtest/gtest.h>

namespace coa::text {
namespace {

std::string keyOfPhrase(std::string_view text) { return splitPhrase(text).key(); }

TEST(Words, CaseNumberWidthAndSeparatorsDoNotCount) {
  for (const char* text : {"claim_count", "Claim Counts", "CLAIMS-COUNT", "ｃｌａｉｍ　ｃｏｕｎｔ",
                           "\"claim\"\r\n count", "\uFEFFcla\u00ADim count"}) {
    EXPECT_EQ(keyOfPhrase(text), "claim count") << text;
  }
}

TEST(Words, HangulIgnoresSpacingAndNormalForm) {
  EXPECT_EQ(keyOfPhrase("클레임건수"), keyOfPhrase("클레임 건 수"));
  EXPECT_EQ(keyOfPhrase("\u1100\u1165\u11AB\u1109\u116E"), keyOfPhrase("건수"));
  EXPECT_EQ(keyOfPhrase("cafe\u0301"), keyOfPhrase("CAFÉ"));
}

TEST(Words, SymbolsAndNumbersAreUnits) {
  EXPECT_EQ(keyOfPhrase("top10 > 5% -cost a - b"), "top 10 > 5 % - cost a - b");
  EXPECT_TRUE(splitPhrase("%").units.at(0).isSymbol);
  EXPECT_TRUE(splitPhrase("\u0301").units.at(0).isSymbol);
}

TEST(Words, UnitsKnowTheirPlace) {
  const Phrase phrase = splitPhrase("Net \"Revenue\"는 얼마");
  EXPECT_EQ(phrase.span(0, 1), "Net");
  EXPECT_TRUE(phrase.units[1].followsQuote && phrase.units[1].precedesQuote);
  EXPECT_FALSE(phrase.units[3].continuesWord);
  EXPECT_TRUE(phrase.units[4].continuesWord);
}

TEST(Words, ACamelCaseNameHasTwoForms) {
  const std::vector<Phrase> phrases = phrasesOfName("netRevenue");
  ASSERT_EQ(phrases.size(), 2U);
  EXPECT_EQ(phrases[0].key(), "netrevenue");
  EXPECT_EQ(phrases[1].key(), "net revenue");
  EXPECT_EQ(phrasesOfName("net_revenue").size(), 1U);
  EXPECT_TRUE(phrasesOfName("__").empty());
}

TEST(Words, ScriptsAndFinalConsonants) {
  EXPECT_TRUE(usesScript("KPI 건수", "Hang"));
  EXPECT_FALSE(usesScript("KPI", "Hang"));
  EXPECT_TRUE(endsInClosedSyllable("금액"));
  EXPECT_FALSE(endsInClosedSyllable("건수"));
  EXPECT_FALSE(endsInClosedSyllable(""));
}

}  // namespace
}  // namespace coa::text
