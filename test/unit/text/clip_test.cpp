#include "text/clip.h"

#include <gtest/gtest.h>

namespace coa::text {
namespace {

TEST(Clip, NeverCutsACharacter) {
  EXPECT_EQ(firstBytes("a한글", 3), "a");
  EXPECT_EQ(firstBytes("a한글", 4), "a한");
  EXPECT_EQ(firstBytes("a한글", 99), "a한글");
  EXPECT_EQ(firstCharacters("a한글", 2), "a한");
  EXPECT_EQ(lastCharacters("a한글", 2), "한글");
}

TEST(Clip, StaysWithinBytesThatAreNotText) {
  EXPECT_EQ(firstBytes("\x80\x80\x80\x80", 2), "");
  EXPECT_EQ(firstBytes("", 2), "");
}

}  // namespace
}  // namespace coa::text
