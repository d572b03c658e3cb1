#include "rdf/reader.h"

#include <gmock/gmock.h>

#include <random>
#include <set>
#include <stdexcept>

#include "base/error.h"

namespace coa::rdf {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

std::string brief(const Term& term) {
  std::string text = term.kind == TermKind::Literal ? "'" + term.text + "'" : term.text;
  if (!term.language.empty()) {
    text += "@" + term.language;
  } else if (term.kind == TermKind::Literal && term.datatype != kXsdString) {
    text += "^" + term.datatype.substr(term.datatype.find('#') + 1);
  }
  return term.kind == TermKind::Blank ? "_" + text : text.starts_with(kRdf) ? text.substr(kRdf.size()) : text;
}

std::vector<std::string> statements(const std::string& document, std::string_view format = "turtle") {
  std::vector<std::string> all;
  readDocument(document, format, "x:/a/b", [&](const Quad& quad) {
    all.push_back(brief(quad.subject) + " " + brief(quad.predicate) + " " + brief(quad.object) +
                  (quad.graph ? " " + brief(*quad.graph) : ""));
  });
  return all;
}

std::string refusal(const std::string& document, std::string_view format = "turtle") {
  try {
    statements(document, format);
  } catch (const base::Error& error) {
    return error.sqlState() + " " + error.message();
  }
  return "accepted";
}

std::string rdfXml(const std::string& body, const std::string& prolog = "") {
  return prolog + "<r:RDF xmlns:r='" + std::string(kRdf) + "' xmlns='e:'>\n" + body + "</r:RDF>";
}

std::string times(int count, const std::string& text) {
  std::string all;
  while (count-- > 0) {
    all += text;
  }
  return all;
}

TEST(Reader, ExpandsAndResolves) {
  EXPECT_THAT(
      statements("\xEF\xBB\xBF@prefix e: <c/../d#> .\r\n<s> e:p 'a'@EN-gb, 01, e:x\\(y .\r\nBASE <y:/>\n<s> a <o> ."),
      ElementsAre("x:/a/s x:/a/d#p 'a'@en-gb", "x:/a/s x:/a/d#p '01'^integer", "x:/a/s x:/a/d#p x:/a/d#x(y",
                  "y:/s type y:/o"));
  EXPECT_THAT(statements("<e:g> { <e:s> <e:p> <e:o> }", "TriG"), ElementsAre("e:s e:p e:o e:g"));
  EXPECT_THAT(statements("<e:s> <e:p> \"\" <e:g> .\n# end", "N-Quads"), ElementsAre("e:s e:p '' e:g"));
  EXPECT_THAT(statements("<e:s> <e:p> <e:o> .", "application/n-triples"), ElementsAre("e:s e:p e:o"));
  for (const char* format : {"ttl", "trig", "nt", "nq"}) {
    EXPECT_THAT(statements("", format), IsEmpty());
    EXPECT_THAT(statements(" # nothing\n\n", format), IsEmpty());
  }
}

TEST(Reader, KeepsBlankNodesApart) {
  std::set<Term> nodes;
  readDocument("_:B1 <e:p> _:b1, _:BB1, [], _:B1, _:b1, '_:B1' .", "turtle", "",
               [&](const Quad& quad) { nodes.insert(quad.object); });
  EXPECT_EQ(nodes.size(), 5);
  EXPECT_TRUE(nodes.contains(Term::literal("_:B1")));
}

TEST(Reader, KnowsLines) {
  std::vector<unsigned> lines;
  readDocument("<e:s> <e:p> 1\n, 2 ;\r\n\n <e:q> <e:o>\n.", "turtle", "",
               [&](const Quad& quad) { lines.push_back(quad.line); });
  EXPECT_THAT(lines, ElementsAre(1, 2, 4));
}

TEST(Reader, NamesTheLineOfAMistake) {
  for (const std::string bad :
       {"<e:s> <e:p> .", "<e:s> q:p 1 .", "<e:s> <e:p> <a b> .", "<e:s> <e:p> 1", "<e:s> <e:p> \"open", "}", "word",
        "<e:s> <e:p> \"\\u0000\" .", "<e:s> <e:p> \"\\uD800\" .", "\"s\" <e:p> <e:o> .", "<e:s> <e:p> word .", "<e:s>",
        "<e:s> <e:p> <e:o>", ".", "<e:s> <e:p> (", "<e:s> <e:p> [", "<e:s> _:p <e:o> ."}) {
    for (const char* format : {"turtle", "trig", "ntriples", "nquads"}) {
      EXPECT_THAT(refusal("<e:s> <e:p> <e:o> .\n\n" + bad, format), testing::ContainsRegex("^42601 .* at line 3"))
          << format << ": " << bad;
    }
  }
  EXPECT_THAT(refusal(rdfXml("", "<?xml version='1.0'?>")), HasSubstr("the document is XML"));
  EXPECT_THAT(refusal("", "json"), StartsWith("22023"));
}

TEST(Reader, BoundsNesting) {
  EXPECT_EQ(statements("<e:s> <e:p> " + times(200, "[<e:p> ") + "1" + times(200, "]") + ".").size(), 201);
  EXPECT_EQ(statements("<e:s> <e:p> '''" + times(999, "(") + "''' . #" + times(999, "[")).size(), 1);
  EXPECT_THAT(refusal("<e:s> <e:p> " + times(100000, "(")), StartsWith("54000"));
  EXPECT_THAT(refusal(rdfXml(times(100000, "<C><p>")), "rdfxml"), StartsWith("54000"));
}

TEST(Reader, PassesOnWhatTheConsumerThrows) {
  const auto stop = [](const Quad&) { throw std::range_error("stop"); };
  EXPECT_THROW(readDocument("<e:s> <e:p> ([<e:p> 1]) .", "turtle", "", stop), std::range_error);
  EXPECT_THROW(readDocument(rdfXml("<C/>"), "rdfxml", "", stop), std::range_error);
}

TEST(Reader, SurvivesDamagedDocuments) {
  const std::vector<std::pair<std::string, std::string>> samples = {
      {"trig", "@prefix e: <e:> . e:g { e:s e:p ( 1 2.0 [ e:q '''a'b'''@en ] ), _:B1, \"x\"^^e:t . } [] a true ."},
      {"nquads", "<e:s> <e:p> \"a\\n\"@en <e:g> .\n_:b <e:p> \"1\"^^<e:t> .\n"},
      {"rdfxml", rdfXml("<C r:about='&e;a'><p r:parseType='Literal'><b>&e;</b></p><q><C/></q></C>",
                        "<!DOCTYPE r:RDF [<!ENTITY e 'e:'>]>")}};
  std::mt19937 random(7);
  for (const auto& [format, sample] : samples) {
    for (int round = 0; round < 2000; ++round) {
      std::string damaged = sample;
      damaged[random() % damaged.size()] = sample[random() % sample.size()];
      damaged.erase(random() % damaged.size(), random() % 4 == 0 ? damaged.size() : random() % 3);
      EXPECT_THAT(refusal(damaged, format), testing::AnyOf("accepted", StartsWith("42601"))) << damaged;
    }
  }
}

TEST(RdfXml, ReadsNodesAndProperties) {
  EXPECT_THAT(statements(rdfXml("<C r:about='s' xmlns:e='e:' e:a='1' xml:lang='EN'><p r:resource='#o'/>"
                                "<p r:datatype='e:#t'>2</p><p xml:lang=''>a&amp;<![CDATA[<]]></p><p/>"
                                "<r:li><r:Description r:nodeID='n'/></r:li><r:li e:a='3'/></C>"),
                         "RDF/XML"),
              ElementsAre("x:/a/s type e:C", "x:/a/s e:a '1'@en", "x:/a/s e:p x:/a/b#o", "x:/a/s e:p '2'^t",
                          "x:/a/s e:p 'a&<'", "x:/a/s e:p ''@en", "x:/a/s _1 _n", "x:/a/s _2 _1", "_1 e:a '3'@en"));
  EXPECT_THAT(statements("<C xmlns='e:'/>", "xml"), ElementsAre("_1 type e:C"));
}

TEST(RdfXml, ReadsParseTypesAndReification) {
  const auto inside = [](const std::string& properties) {
    return statements(rdfXml("<r:Description xml:base='y:d#f' r:ID='s'>" + properties + "</r:Description>"), "rdfxml");
  };
  EXPECT_THAT(inside("<p r:parseType='Resource'><q>1</q></p>"), ElementsAre("y:d#s e:p _1", "_1 e:q '1'"));
  EXPECT_THAT(inside("<p r:parseType='Collection'><r:Description r:about='e:a'/></p><q r:parseType='Collection'/>"),
              ElementsAre("y:d#s e:p _1", "_1 first e:a", "_1 rest nil", "y:d#s e:q nil"));
  EXPECT_THAT(inside("<p r:parseType='Literal'>a<b z='\"' c='1'><i/>&lt;</b></p>"),
              ElementsAre("y:d#s e:p 'a<b xmlns=\"e:\" c=\"1\" z=\"&quot;\"><i></i>&lt;</b>'^XMLLiteral"));
  EXPECT_THAT(inside("<p r:ID='t'>1</p>"), ElementsAre("y:d#s e:p '1'", "y:d#t type Statement", "y:d#t subject y:d#s",
                                                       "y:d#t predicate e:p", "y:d#t object '1'"));
}

TEST(RdfXml, ExpandsInternalEntitiesOnly) {
  const std::string prolog =
      "\n<?xml version='1.0' encoding='ISO-8859-1'?><!DOCTYPE r:RDF [<!ENTITY a 'e:'><!ENTITY b '&a;é'>]>";
  EXPECT_THAT(statements(rdfXml("<r:Description r:about='&b;'><p>&b; &b;</p></r:Description>", prolog), "rdfxml"),
              ElementsAre("e:é e:p 'e:é e:é'"));
  EXPECT_THAT(statements(rdfXml("<C/>", "<?xml version='1.0' encoding='UTF-16'?>"), "rdfxml"), testing::SizeIs(1));
  EXPECT_THAT(refusal(rdfXml("<C><p>&x;</p></C>", "<!DOCTYPE r:RDF [<!ENTITY x SYSTEM 'absent.txt'>]>"), "rdfxml"),
              HasSubstr("external entity \"x\""));
  EXPECT_THAT(refusal(rdfXml("<C><p>&x;</p></C>", "<!DOCTYPE r:RDF SYSTEM 'absent.dtd'>"), "rdfxml"),
              StartsWith("42601"));
}

TEST(RdfXml, BoundsExpansion) {
  std::string doubling = "<!ENTITY e0 'ha'>";
  for (int level = 1; level <= 30; ++level) {
    doubling += "<!ENTITY e" + std::to_string(level) + " '" + times(2, "&e" + std::to_string(level - 1) + ";") + "'>";
  }
  const std::string prolog = "<!DOCTYPE r:RDF [" + doubling + "<!ENTITY w '" + times(50000, "w") + "'>]>";
  for (const std::string& use : {std::string("&e30;"), times(50000, "&w;")}) {
    EXPECT_NE(refusal(rdfXml("<C><p>" + use + "</p></C>", prolog), "rdfxml"), "accepted");
    EXPECT_NE(refusal(rdfXml("<C r:value='" + use + "'/>", prolog), "rdfxml"), "accepted");
  }
  std::string attributes;
  for (int i = 0; i < 50000; ++i) {
    attributes += " r:_" + std::to_string(i) + "=''";
  }
  EXPECT_THAT(refusal(rdfXml("<C" + attributes + "/>"), "rdfxml"), StartsWith("54000"));
}

TEST(RdfXml, NamesTheLineOfAMistake) {
  for (const std::string bad :
       {"<C>", "<r:li/>", "<C>text</C>", "<C r:ID='1'/>", "<C r:ID='a'/><C r:ID='a'/>", "<C r:about='a' r:nodeID='b'/>",
        "<C><p><C/><C/></p></C>", "<C><p>a<C/></p></C>", "<C><p r:resource='a'>b</p></C>", "<C a='1'/>", "<u:C/>",
        "<C r:about='a b'/>", "<C xml:lang='a b'/>", "<C><r:Description/></C>", "<C r:bagID='b'/>",
        "<C><p r:parseType='Literal' r:resource='a'/></C>"}) {
    EXPECT_THAT(refusal(rdfXml(bad), "rdfxml"), StartsWith("42601 invalid RDF/XML at line 2")) << bad;
  }
  EXPECT_THAT(refusal("", "rdfxml"), StartsWith("42601"));
}

}  // namespace
}  // namespace coa::rdf
