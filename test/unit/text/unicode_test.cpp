#include "text/unicode.h"

#include <gtest/gtest.h>

namespace coa::text {
namespace {

TEST(Unicode, MapsCase) {
  EXPECT_EQ(toLower("@AZ[az"), "@az[az");
  EXPECT_EQ(toUpper("`az{AZ"), "`AZ{AZ");
  EXPECT_EQ(toUpper("straße 한글"), "STRASSE 한글");
  EXPECT_EQ(toLower("ΟΔΟΣ I"), "οδος i");
  EXPECT_EQ(foldCase("Straße"), foldCase("STRASSE"));
}

TEST(Unicode, CountsCharactersAndColumns) {
  EXPECT_EQ(countCharacters("aé한😀"), 4U);
  EXPECT_EQ(countColumns("ae\u0301한"), 4U);
}

}  // namespace
}  // namespace coa::text
