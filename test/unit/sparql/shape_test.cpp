#include <gtest/gtest.h>

#include <map>
#include <optional>
#include <random>
#include <set>

#include "base/error.h"
#include "sparql/algebra_text.h"

namespace coa::sparql {
namespace {

// Whether the shape stays when "%" is first one text and then the other.
bool sharesShape(const std::string& pattern, const std::string& one, const std::string& other) {
  const auto shapeWith = [&](const std::string& value) {
    return parseQuery(std::string(pattern).replace(pattern.find('%'), 1, value)).shape;
  };
  return shapeWith(one) == shapeWith(other);
}

TEST(QueryShape, LeavesOutDataValues) {
  EXPECT_TRUE(sharesShape("ASK { ?s :p % }", "1", "-200"));
  EXPECT_TRUE(sharesShape("ASK { ?s :p % }", "'a'", R"("""b\n""")"));
  EXPECT_TRUE(sharesShape("ASK { ?s :p %^^xsd:date }", "'2024-01-31'", "'1999-12-01'"));
  EXPECT_TRUE(sharesShape("ASK { % a :C }", "<rows/1>", ":other"));
  EXPECT_TRUE(sharesShape("ASK { ?s a % }", ":C", ":D"));
  EXPECT_TRUE(sharesShape("ASK { % :p+ ?o }", "<rows/1>", "<rows/2>"));
  EXPECT_TRUE(sharesShape("ASK { FILTER(?a IN (%)) }", "<a>", "<b>"));
  EXPECT_TRUE(sharesShape("ASK { FILTER(?a %) }", "-1.5", "-22.0"));
  EXPECT_TRUE(sharesShape("ASK { VALUES ?v { % } }", "1e0", "2.5E7"));
  EXPECT_TRUE(sharesShape("DESCRIBE %", "<a>", "<b>"));
}

TEST(QueryShape, KeepsKindsDatatypesAndLanguages) {
  const std::vector<std::string> values = {"1",       "1.0",     "1e0", "'1'",  "'1'@en", "'1'@ko",
                                           "'1'^^:a", "'1'^^:b", "<1>", "true", "false",  "()"};
  std::set<std::string> shapes;
  for (const std::string& value : values) {
    shapes.insert(parseQuery("ASK { ?s :p " + value + " }").shape);
  }
  EXPECT_EQ(shapes.size(), values.size());
}

TEST(QueryShape, KeepsWhatAPlanDependsOn) {
  for (const char* pattern :
       {"ASK { ?s % ?o }", "ASK { GRAPH % {} }", "ASK { FILTER(%(1)) }", "ASK FROM % {}", "BASE % ASK {}",
        "PREFIX p: % ASK {}", "ASK { SERVICE % {} }", "ASK { SERVICE :e { ?s :p % } }"}) {
    EXPECT_FALSE(sharesShape(pattern, "<a>", "<b>")) << pattern;
  }
  EXPECT_FALSE(sharesShape("ASK {} LIMIT %", "1", "2"));
  EXPECT_FALSE(sharesShape("ASK { FILTER(?a %) }", "-1", "+1"));
  EXPECT_FALSE(sharesShape("ASK { FILTER(%^^xsd:boolean) }", "'true'", "'false'"));
  EXPECT_FALSE(sharesShape("SELECT (GROUP_CONCAT(?a; SEPARATOR=%) AS ?b) {}", "','", "';'"));
}

// "%" stands for a value.
const std::vector<std::string> kSeedQueries = {
    "SELECT ?s { % :p % ; a % . ?s :q/^a % FILTER(?a % * % < % || ?b IN (%, %)) } LIMIT 1",
    "PREFIX p: <p#> SELECT (SUM(?o %) AS ?n) { ?s p:q [ :r (% ?o) ] } GROUP BY (?s+% AS ?k) HAVING(?n>%) ORDER BY ?s",
    "ASK { ?s :p+% OPTIONAL { ?s !(a|^:q)* % FILTER(-%) } MINUS { _:b :p %.} BIND(% AS ?v) }",
    "CONSTRUCT { _:b :p %, [] } { { SELECT * { VALUES (?a ?b) { (% %) (UNDEF %) } } } UNION { GRAPH ?g { ?s ?p % } } }",
    "DESCRIBE ?s { SERVICE <e> { ?s :p % } FILTER NOT EXISTS { ?s :p %} } VALUES ?s {%%}",
    "CONSTRUCT WHERE { [] :p % # \\u0041 '\n; :한글 '''a\\u00E9''' }",
};

const std::vector<std::string> kSeedValues = {"1",   "22",  "-1",       "+3",      "-40",     ".5",     "-2.5",
                                              "1e3", "'a'", "\"b c\"",  "''",      "'x'@en",  "'y'@en", "<a>",
                                              "<b>", ":c",  "rdf:type", "'1'^^:t", "'2'^^:t", "true",   "?x"};

class QueryMaker {
 public:
  explicit QueryMaker(unsigned seed) : random_(seed) {}

  std::size_t below(std::size_t count) { return random_() % count; }
  const std::string& anyOf(const std::vector<std::string>& items) { return items[below(items.size())]; }

  // Mostly "-1", which fits everywhere, so that shapes meet often.
  std::string fill(const std::string& seed) {
    std::string text;
    for (const char c : seed) {
      text += c != '%' ? std::string(1, c) : (below(4) == 0 ? anyOf(kSeedValues) : "-1");
    }
    return text;
  }

  void mutate(std::string& text) {
    constexpr std::string_view kTelling = "{}()[]<>\"'\\#?$_:.,;^|/*+-!=&@ae1 \n\xEA\x80\xFF";
    const std::size_t at = below(text.size() + 1);
    const std::string donor = fill(anyOf(kSeedQueries));
    switch (below(4)) {
      case 0:
        text.erase(at, 1 + below(6));
        break;
      case 1:
        text.insert(at, 1, kTelling[below(kTelling.size())]);
        break;
      case 2:
        text.insert(at, donor, below(donor.size()), below(30));
        break;
      default:
        text.resize(below(4) == 0 ? at : text.size());
    }
  }

 private:
  std::mt19937 random_;
};

std::optional<Query> parseOrRefuse(const std::string& text) {
  // An exact allocation lets a memory checker see a read past the end.
  const std::vector<char> bytes(text.begin(), text.end());
  try {
    return parseQuery({bytes.data(), bytes.size()});
  } catch (const base::Error& error) {
    EXPECT_TRUE(error.sqlState() == "42601" || error.sqlState() == "42803") << text;
    EXPECT_NE(error.message().find(" at line "), std::string::npos) << text;
    return std::nullopt;
  }
}

TEST(QueryShape, EqualShapesHaveEqualAlgebra) {
  QueryMaker maker(1);
  std::map<std::string, std::pair<std::string, std::string>> firstOfShape;
  int compared = 0;
  for (int round = 0; round < 4000; ++round) {
    const std::string text = maker.fill(maker.anyOf(kSeedQueries));
    if (const std::optional<Query> query = parseOrRefuse(text)) {
      const std::string algebra = AlgebraText(*query, true).whole();
      const auto& [firstText, firstAlgebra] = firstOfShape.try_emplace(query->shape, text, algebra).first->second;
      ASSERT_EQ(algebra, firstAlgebra) << text << "\n" << firstText;
      compared += text != firstText ? 1 : 0;
    }
  }
  EXPECT_GT(compared, 500);
}

TEST(ParserMutations, ParsesOrRefusesWithAPlace) {
  QueryMaker maker(2);
  int parsed = 0;
  for (int round = 0; round < 10000; ++round) {
    std::string text = maker.fill(maker.anyOf(kSeedQueries));
    for (std::size_t changes = 1 + maker.below(3); changes > 0; --changes) {
      maker.mutate(text);
    }
    if (const std::optional<Query> query = parseOrRefuse(text)) {
      ASSERT_NO_THROW(AlgebraText(*query).whole()) << text;
      ASSERT_EQ(query->constantOffsets.size(), query->constants.size()) << text;
      ++parsed;
    }
  }
  EXPECT_GT(parsed, 500);
}

}  // namespace
}  // namespace coa::sparql
