#include "rdf/iri.h"

#include <gtest/gtest.h>

#include <map>

namespace coa::rdf {
namespace {

TEST(Iri, TellsAbsoluteFromRelative) {
  EXPECT_TRUE(isAbsoluteIri("urn:coa:ontology"));
  EXPECT_TRUE(isAbsoluteIri("a+b.c-1:"));
  for (const char* relative : {"", "rows", "rows/a:b", ":a", "1a:b", "#a:b"}) {
    EXPECT_FALSE(isAbsoluteIri(relative)) << relative;
  }
}

TEST(Iri, RefusesWhatBracketsCannotHold) {
  EXPECT_TRUE(isValidIri("http://x/클레임?a=%20#'"));
  for (const char c : std::string_view(" \n<>\"{}|^`\\")) {
    EXPECT_FALSE(isValidIri(std::string("http://x/") + c)) << c;
  }
}

TEST(Iri, ResolvesReferences) {
  const std::map<std::string, std::string> resolved = {
      {"", "http://a/b/c/d?q"},      {"g", "http://a/b/c/g"},
      {"./g/", "http://a/b/c/g/"},   {"/./g", "http://a/g"},
      {"//g", "http://g"},           {"?y", "http://a/b/c/d?y"},
      {"#", "http://a/b/c/d?q#"},    {".", "http://a/b/c/"},
      {"..", "http://a/b/"},         {"../../../../g", "http://a/g"},
      {"g/../h", "http://a/b/c/h"},  {"..g/g..", "http://a/b/c/..g/g.."},
      {"g//h", "http://a/b/c/g//h"}, {"g?y/../x#s/../x", "http://a/b/c/g?y/../x#s/../x"},
      {"g:h/../i", "g:h/../i"},
  };
  for (const auto& [reference, expected] : resolved) {
    EXPECT_EQ(resolveIri(reference, "http://a/b/c/d?q#f"), expected) << reference;
  }
  EXPECT_EQ(resolveIri("g", "http://a"), "http://a/g");
  EXPECT_EQ(resolveIri("../g", "urn:a"), "urn:g");
  EXPECT_EQ(resolveIri("../g", ""), "../g");
}

}  // namespace
}  // namespace coa::rdf
