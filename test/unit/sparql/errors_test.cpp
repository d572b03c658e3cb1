#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/cancellation.h"
#include "base/error.h"
#include "base/limits.h"
#include "sparql/algebra_text.h"

namespace coa::sparql {
namespace {

using testing::HasSubstr;

// An empty SQLSTATE when the query parses.
base::Error errorOf(const std::string& text, const ParseContext& context = kContext) {
  try {
    parse(text, context);
    return {"", "parsed"};
  } catch (const base::Error& error) {
    return error;
  }
}

std::string repeated(std::string_view piece, std::size_t count) {
  std::string out;
  for (std::size_t i = 0; i < count; ++i) {
    out += piece;
  }
  return out;
}

// Each "%" becomes the number of the copy.
std::string numbered(std::string_view piece, std::size_t count) {
  std::string out;
  for (std::size_t i = 0; i < count; ++i) {
    for (const char c : piece) {
      out += c == '%' ? std::to_string(i) : std::string(1, c);
    }
  }
  return out;
}

TEST(ParserErrors, ShowsThePlace) {
  const base::Error error = errorOf("SELECT *\r\nWHERE { ?s :p }\r\nLIMIT 1");
  EXPECT_EQ(error.sqlState(), "42601");
  EXPECT_EQ(error.message(), R"(syntax error in SPARQL at line 2, column 15: expected an object but found "}")");
  EXPECT_EQ(error.detail(), "The line reads:\nWHERE { ?s :p }\n              ^");
}

TEST(ParserErrors, CountsCharactersAsWritten) {
  const base::Error error = errorOf(
      "\xEF\xBB\xBF"
      "ASK {\t?금액 :p }");
  EXPECT_THAT(error.message(), HasSubstr("line 1, column 14"));
  EXPECT_EQ(error.detail(), "The line reads:\nASK { ?금액 :p }\n               ^");
  EXPECT_THAT(errorOf(R"(ASK { ?\u0078 :p })").message(), HasSubstr("column 18"));
  EXPECT_EQ(describePlace("a\rb\nc\r\nd", 99), "line 4, column 2");
}

TEST(ParserErrors, ClipsLongLinesAndTokens) {
  const base::Error error = errorOf("ASK { ?s :p '" + repeated("가", 9000) + "' '" + repeated("나", 9000) + "' }");
  EXPECT_THAT(error.message(), testing::EndsWith("found \"'" + repeated("나", 39) + "...\""));
  EXPECT_THAT(error.detail(), HasSubstr("\n..." + repeated("가", 38) + "' '" + repeated("나", 39) + "...\n"));
}

struct Refusal {
  std::string query;
  std::string sqlState;
  std::string words;  // Of the message or the hint.
};

void expectRefusals(const std::vector<Refusal>& refusals) {
  for (const Refusal& refusal : refusals) {
    const base::Error error = errorOf(refusal.query);
    EXPECT_EQ(error.sqlState(), refusal.sqlState) << refusal.query.substr(0, 100);
    EXPECT_THAT(error.message() + " " + error.hint(), HasSubstr(refusal.words)) << refusal.query.substr(0, 100);
  }
}

TEST(ParserErrors, HintsAtUsualSlips) {
  expectRefusals({
      {"", "42601", "The query is empty"},
      {" # nothing\n", "42601", "The query is empty"},
      {"PREFIX foaf: <f> ASK { ?s faof:name ?o }", "42601", R"(Perhaps you meant "foaf:")"},
      {"ASK { ?s :p ?o ?s :q ?r }", "42601", "A dot may be missing"},
      {"ASK { ?s :p ?o :q ?r }", "42601", "A dot may be missing"},
      {"SELECT COUNT(*) { ?s ?p ?o }", "42601", "(COUNT(*) AS ?count)"},
      {"SELECT ?s (COUNT(*)) { ?s ?p ?o }", "42601", "(COUNT(*) AS ?count)"},
      {"SELECT * FROM claims", "42601", "looks like SQL"},
      {"select count(*) from claims", "42601", "looks like SQL"},
      {"SELECT name, price FROM products", "42601", "looks like SQL"},
      {"WITH t AS (SELECT 1) SELECT * FROM t", "42601", "looks like SQL"},
      {"SELECT ?a, ?b {}", "42601", "not commas"},
      {"SELECT * {} ORDER BY ?a DESC", "42601", "DESC(?total)"},
      {"SELECT * {} LIMIT 1 ORDER BY ?a", "42601", "in that order"},
      {"ASK {};", "42601", "semicolon"},
      {"@prefix p: <p> . ASK {}", "42601", "Unlike Turtle"},
      {"ASK { ?s a Claim }", "42601", "has a prefix"},
      {"ASK { ?s :p “x” }", "42601", "Typographic quotes"},
      {"ASK { <a b> :p 1 }", "42601", "has no spaces"},
      {"ASK { FILTER(?a AND ?b) }", "42601", "&& for AND"},
      {"ASK { FILTER(?a <> ?b) }", "42601", "!="},
      {"ASK { FILTER(STRSTART(?a, 'x')) }", "42601", R"(Perhaps you meant "STRSTARTS")"},
      {"ASK { ?s :p ?o SELECT * {} }", "42601", "braces of its own"},
      {"ASK { ?s :p ?o", "42601", R"(column 15: expected "}" but found the end of the query)"},
      {"CONSTRUCT WHERE { ?s :p ?o . FILTER(?o) }", "42601", "takes triples alone"},
  });
}

TEST(ParserErrors, RefusesBadStrings) {
  expectRefusals({
      {"ASK { ?s :p 'a\nb' }", "42601", "column 13: the string is never closed"},
      {"ASK { ?s :p 'a\\", "42601", "never closed"},
      {R"(ASK { ?s :p 'a\d' })", "42601", "column 15: invalid escape"},
      {R"(ASK { ?s :p '\u12' })", "42601", "invalid escape"},
      {R"(ASK { ?s :p '\u0000' })", "42601", "not a character"},
      {R"(ASK { ?s :p '\uD83D\uDE00' })", "42601", "not a character"},
      {R"(ASK { ?s :p '\U00110000' })", "42601", "not a character"},
      {R"(ASK { ?s :p <\u0000> })", "42601", "expected an object"},
      {std::string("ASK {}\0", 7), "42601", "NUL"},
  });
}

TEST(ParserErrors, MakesTheStaticChecks) {
  expectRefusals({
      {"ASK { { ?s :p ?o } BIND(1 AS ?o) }", "42601", "column 30: variable ?o is already bound"},
      {"SELECT (1 AS ?o) { ?s :p ?o }", "42601", "column 14: variable ?o is already bound"},
      {"SELECT (1 AS ?o) {} VALUES ?o { 2 }", "42601", "already bound"},
      {"SELECT ?o { ?s :p ?o } GROUP BY (STR(?s) AS ?o)", "42601", "already bound"},
      {"SELECT ?s ?o { ?s :p ?o } GROUP BY ?s", "42803", "?o is neither grouped nor aggregated at line 1, column 11"},
      {"SELECT (?o + SUM(?o) AS ?n) { ?s :p ?o }", "42803", "Add ?o to GROUP BY"},
      {"SELECT * { ?s :p ?o } GROUP BY ?s", "42803", "SELECT *"},
      {"ASK { FILTER(COUNT(*) > 1) }", "42803", "COUNT is not allowed"},
      {"SELECT (SUM(MAX(?o)) AS ?n) {}", "42803", "MAX is not allowed"},
      {"SELECT (EXISTS { FILTER(MIN(?o)) } AS ?n) {}", "42803", "MIN is not allowed"},
      {"SELECT ?s {} GROUP BY ?s AVG(?o)", "42803", "AVG is not allowed"},
      {"ASK { _:b :p 1 OPTIONAL { _:b :q 2 } }", "42601", "another basic graph pattern"},
      {"ASK { VALUES (?a ?b) { (1) } }", "42601", "column 24: this row of VALUES has length 1"},
      {"ASK { VALUES (?a ?a) {} }", "42601", "listed twice"},
      {"ASK { FILTER(SUBSTR(?a)) }", "42601", "SUBSTR takes 2 or 3 arguments, not 1"},
      {"ASK { FILTER(STR()) }", "42601", "STR takes 1 argument, not 0"},
      {"ASK { FILTER(BOUND(1)) }", "42601", "expected a variable"},
      {"ASK {} LIMIT -1", "42601", "without a sign"},
  });
}

TEST(ParserErrors, NamesWhatIsNotSupported) {
  expectRefusals({
      {"PREFIX p: <p> INSERT DATA { p:a p:b p:c }", "0A000", "SPARQL Update"},
      {"WITH <g> DELETE { ?s ?p ?o } WHERE { ?s ?p ?o }", "0A000", "SPARQL Update"},
      {"SELECT (:median(DISTINCT ?x) AS ?m) {}", "0A000", "custom aggregate"},
  });
}

TEST(ParserErrors, PredeclaresNothingWithoutAVocabulary) {
  EXPECT_THAT(errorOf("ASK { ?s :p ?o }", {}).message(), HasSubstr(R"(prefix ":" is not declared)"));
  EXPECT_THAT(errorOf("ASK { ?s rdf:type ?o }", {}).message(), HasSubstr(R"(prefix "rdf:" is not declared)"));
}

TEST(ParserLimits, BoundsLengthAndTriples) {
  const std::string longest = "ASK {}" + std::string(limits::kQueryBytes - 6, ' ');
  const std::string longIri = "<http://x/" + std::string(1 << 20, 'a') + ">";
  expectRefusals({
      {longest, "", "parsed"},
      {longest + " ", "54000", "too long"},
      {"ASK {" + repeated("?s :p ?o .", limits::kTriplePatterns) + "}", "", "parsed"},
      {"ASK {" + repeated("?s :p ?o .", limits::kTriplePatterns + 1) + "}", "54001", "triple patterns"},
      {"ASK { ?s :p" + repeated("/:p", limits::kTriplePatterns) + " ?o }", "54001", "triple patterns"},
      {"PREFIX : " + longIri + " ASK { VALUES ?v {" + repeated(": ", 1000) + "} }", "54000", "IRIs written out"},
      {"BASE " + longIri + repeated("BASE <>", 1000) + "ASK {}", "54000", "IRIs written out"},
      {"ASK { ?s " + longIri + "* ?o" + repeated(", ?o", 1000) + "}", "54000", "IRIs written out"},
  });
}

TEST(ParserLimits, BoundsNestingOfEveryKind) {
  constexpr std::size_t kMany = 50000;
  expectRefusals({
      {"ASK " + repeated("{", limits::kQueryNesting) + repeated("}", limits::kQueryNesting), "", "parsed"},
      {"ASK " + repeated("{", limits::kQueryNesting + 1), "54001", "nests"},
      {repeated("SELECT * {", kMany), "54001", "nests"},
      {"ASK { FILTER" + repeated("(", kMany), "54001", "nests"},
      {"ASK { FILTER " + repeated("STR(", kMany), "54001", "nests"},
      {"ASK " + repeated("{ FILTER NOT EXISTS ", kMany), "54001", "nests"},
      {"ASK { ?s " + repeated("^(", kMany), "54001", "nests"},
      {"ASK { ?s :p " + repeated("(", kMany), "54001", "nests"},
      {"ASK { ?s :p " + repeated("[ :p ", kMany), "54001", "nests"},
  });
}

TEST(ParserLimits, BoundsChains) {
  for (const char* link : {"OPTIONAL {} ", "MINUS {} VALUES ?v {} ", "BIND(1 AS ?v%) {} "}) {
    EXPECT_EQ(errorOf("ASK {" + numbered(link, 1000) + "}").message(), "parsed") << link;
    EXPECT_EQ(errorOf("ASK {" + numbered(link, 50000) + "}").sqlState(), "54001") << link;
  }
  for (const char* link : {"+1", "- ?a", "*2", "-true"}) {
    EXPECT_EQ(errorOf("ASK { FILTER(1" + repeated(link, 1000) + ") }").message(), "parsed") << link;
    EXPECT_EQ(errorOf("ASK { FILTER(1" + repeated(link, 50000) + ") }").sqlState(), "54001") << link;
  }
}

TEST(ParserLimits, AddsUpChainsAcrossBrackets) {
  expectRefusals({
      {"ASK { FILTER" + repeated("(", 50) + "1" + repeated(repeated("+1", 100) + ")", 50) + "}", "54001", "chains"},
      {"ASK { FILTER(CONCAT(" + repeated("?a, ", 1001) + "?a)) }", "54001", "chains"},
      {"ASK " + repeated("{", 50) + repeated(repeated("MINUS {}", 100) + "}", 50), "54001", "stack"},
      {"ASK " + repeated("{ FILTER(EXISTS ", 50) + "{}" + repeated(repeated("+1", 100) + ")}", 50), "54001", "stack"},
      {"SELECT * {} ORDER BY (EXISTS {" + repeated("MINUS {}", 2000) + "}" + repeated("+1", 600) + ")", "54001",
       "stack"},
  });
}

TEST(ParserLimits, TakesWideQueries) {
  constexpr std::size_t kMany = 20000;
  EXPECT_EQ(parseQuery("SELECT * {" + numbered("BIND(1 AS ?v%)", kMany) + "}").body.projection.size(), kMany);
  EXPECT_EQ(parseQuery("SELECT " + numbered("(SUM(?x) AS ?v%)", kMany) + "{}").body.projection.size(), kMany);
  EXPECT_EQ(parseQuery("ASK { FILTER(?a" + numbered(" || ?a = %", kMany) + ") }").constants.size(), kMany);
  EXPECT_EQ(parseQuery("ASK { {}" + numbered("UNION { FILTER(%) }", kMany) + "}").constants.size(), kMany);
  EXPECT_EQ(parseQuery(numbered("PREFIX p%: <a:%>", kMany) + "DESCRIBE p777:x").constants.at(0).text, "a:777x");
}

TEST(ParserLimits, CanBeCancelledInAFlatList) {
  struct Cancelled {};
  base::setCheckpointHandler([] { throw Cancelled(); });
  EXPECT_THROW(parseQuery("DESCRIBE " + repeated(":a ", 1000)), Cancelled);
  base::setCheckpointHandler(nullptr);
}

}  // namespace
}  // namespace coa::sparql
