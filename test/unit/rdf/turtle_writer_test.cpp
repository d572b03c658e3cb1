#include "rdf/turtle_writer.h"

#include <gmock/gmock.h>

#include <random>

#include "rdf/parsed_turtle.h"

namespace coa::rdf {
namespace {

using testing::ElementsAre;

TEST(TurtleWriter, AnyTextReadsBackUnchanged) {
  const std::vector<std::string> pieces = {"\"", "\"\"\"", "'",    "\\",     "\n",     "\r",    "\t", "\b",
                                           "\f", "\x01",   "\x7F", " ",      "a",      "u",     "#",  " .",
                                           "<",  "한",     "😀",    "\uFEFF", "\u0085", "\u2028"};
  std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same texts on every run.
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    for (std::size_t count = random() % 7; count > 0; --count) {
      text += pieces[random() % pieces.size()];
    }
    TurtleWriter out({});
    out.describe("urn:s");
    out.addText("urn:p", text);
    ASSERT_THAT(ParsedTurtle(std::move(out).finish()).texts("urn:s", {"urn:p"}), ElementsAre(text));
  }
}

TEST(TurtleWriter, AnyLocalNameReadsBackUnchanged) {
  for (const char* name : {"plain", "2020", "a_2", "a-b", "a.", "-a", "고객", "µ", "%3F", "a/b", ""}) {
    const std::string iri = std::string("urn:x#") + name;
    TurtleWriter out({Prefix{"", "urn:x#"}});
    out.describe(iri);
    out.addIri(iri, iri);
    EXPECT_THAT(ParsedTurtle(std::move(out).finish()).texts(iri, {iri}), ElementsAre(iri));
  }
}

TEST(TurtleWriter, KeepsDatatypesAndLanguages) {
  const std::vector<Term> terms = {Term::literal("1", kXsdInteger), Term::literal("1"), Term::tagged("하나", "ko"),
                                   Term::literal("2020-01-01", kXsdDate)};
  TurtleWriter out({Prefix{"xsd", kXsd}});
  out.describe("urn:s");
  for (const Term& term : terms) {
    out.add("urn:p", term);
  }
  EXPECT_EQ(ParsedTurtle(std::move(out).finish()).follow(Term::iri("urn:s"), {"urn:p"}), terms);
}

TEST(TurtleWriter, GoesOnWithTheOuterSubjectAfterNodesAndLists) {
  TurtleWriter out({});
  out.describe("urn:s");
  out.addNested("urn:p", [&] {
    out.addNested("urn:q", [&] { out.addText("urn:r", "deep"); });
    out.addText("urn:r", "inner");
    out.endWithList("urn:list", {Term::literal("a"), Term::literal("b")});
  });
  out.addNested("urn:q", [&] { out.endWithList("urn:list", {}); });
  out.addText("urn:r", "outer");
  const ParsedTurtle read(std::move(out).finish());
  const std::string first(kFirst);
  const std::string rest(kRest);
  EXPECT_THAT(read.texts("urn:s", {"urn:p", "urn:q", "urn:r"}), ElementsAre("deep"));
  EXPECT_THAT(read.texts("urn:s", {"urn:p", "urn:list", rest, first}), ElementsAre("b"));
  EXPECT_THAT(read.texts("urn:s", {"urn:p", "urn:r"}), ElementsAre("inner"));
  EXPECT_THAT(read.texts("urn:s", {"urn:q", "urn:list"}), ElementsAre(kNil));
  EXPECT_THAT(read.texts("urn:s", {"urn:r"}), ElementsAre("outer"));
}

}  // namespace
}  // namespace coa::rdf
