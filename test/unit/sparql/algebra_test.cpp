#include <gtest/gtest.h>

#include "sparql/algebra_text.h"

namespace coa::sparql {
namespace {

std::string patternOf(const std::string& group) {
  const Query query = parseQuery("ASK { " + group + " }");
  return AlgebraText(query).of(query.body.input);
}

std::string expressionOf(const std::string& expression) {
  const std::string filter = patternOf("FILTER(" + expression + ")");
  const std::size_t start = std::string_view("(filter ").size();
  return filter.substr(start, filter.rfind(" (bgp))") - start);
}

std::string selectOf(const std::string& text) {
  const Query query = parseQuery(text);
  return AlgebraText(query).of(query.body);
}

std::string wholeOf(const std::string& text) { return AlgebraText(parseQuery(text)).whole(); }

TEST(ParserTerms, ReadsLiterals) {
  EXPECT_EQ(expressionOf(R"(CONCAT("a", 'b'@EN-gb, """c"d""", '''''', "1"^^xsd:int))"),
            R"((CONCAT 'a' 'b'@en-gb 'c"d' '' '1'^^xsd:int))");
  EXPECT_EQ(expressionOf("COALESCE(+01, -.5, 1.e3, 2E-1, TRUE)"),
            "(COALESCE +01 '-.5'^^xsd:decimal '1.e3'^^xsd:double '2E-1'^^xsd:double 'true'^^xsd:boolean)");
  EXPECT_EQ(expressionOf(R"("a\tb\\n\"")"), "'a\tb\\n\"'");
  EXPECT_EQ(patternOf("?s :p 1.?s :q 2."), "(bgp (?s :p 1) (?s :q 2))");
}

TEST(ParserTerms, ReadsNamesInEveryScript) {
  EXPECT_EQ(patternOf("?클레임 :금액 $클레임"), "(bgp (?클레임 :금액 ?클레임))");
  EXPECT_EQ(patternOf(R"(:a.b :c\/d%20:e :1..2. : : :)"), "(bgp (:a.b :c/d%20:e :1..2) (: : :))");
}

TEST(ParserTerms, DecodesEscapesOnceAndKeepsThemData) {
  EXPECT_EQ(selectOf(R"(\u0053ELECT ?\u0078 \u007B <\u0061> :\U00000070 ?x })"),
            "(project (?x) (bgp (<http://x/a> :p ?x)))");
  EXPECT_EQ(expressionOf(R"("\u0022\u000A\U0001F600")"), "'\"\n😀'");
  EXPECT_EQ(expressionOf(R"("\\u0041 \u005Cu0041")"), R"('\u0041 \u0041')");
  EXPECT_EQ(patternOf("# \\u000A ?s ?p ?o \\u0000\n"), "(bgp)");
}

TEST(ParserTerms, ResolvesIrisAgainstThePrologue) {
  EXPECT_EQ(selectOf("BASE <a/> PREFIX : <b#> PREFIX p: <old> PREFIX p: <../c/> ASK { <d> :e p:f }"),
            "(project () (bgp (<http://x/a/d> <http://x/a/b#e> <http://x/c/f>)))");
  EXPECT_EQ(parseQuery("BASE <a/> ASK {}").base, "http://x/a/");
}

TEST(ParserTerms, IgnoresByteOrderMarkLineEndsAndCase) {
  const std::string clean = selectOf("SELECT ?s { ?s a :C }");
  EXPECT_EQ(selectOf("\xEF\xBB\xBFselect ?s # why\r\n\r\nWhere {\r\n\t?s a :C\r\n}\r\n"), clean);
  EXPECT_EQ(selectOf("SELECT ?s # why\r{ ?s a :C }"), clean);
}

TEST(ParserTerms, RecordsWhereConstantsAreWritten) {
  const std::string text = R"(ASK { ?\u0078 :p "v" })";
  EXPECT_EQ(parseQuery(text).constantOffsets, (std::vector{text.find(":p"), text.find('"')}));
}

TEST(ParserTriples, ExpandsAbbreviations) {
  EXPECT_EQ(patternOf("?s a :C ;; :p 1, 2 ; ."), "(bgp (?s rdf:type :C) (?s :p 1) (?s :p 2))");
  EXPECT_EQ(patternOf("[ :p [] ] :q _:b . _:b :r () . [ :s 1 ]"),
            "(bgp (_0 :p _1) (_0 :q _2) (_2 :r rdf:nil) (_3 :s 1))");
  EXPECT_EQ(patternOf("(1 ?x) :p 2"),
            "(bgp (_0 rdf:first 1) (_0 rdf:rest _1) (_1 rdf:first ?x) (_1 rdf:rest rdf:nil) (_0 :p 2))");
}

TEST(ParserTriples, TurnsSimplePathsIntoTriples) {
  EXPECT_EQ(patternOf("?s :a/^(:b/:c) ?o"), "(bgp (?s :a _2) (?o :b _3) (_3 :c _2))");
  EXPECT_EQ(patternOf("?s :a/:b* ?o"), "(join (bgp (?s :a _2)) (path _2 (* :b) ?o))");
  EXPECT_EQ(patternOf("?s ^:a+ ?o"), "(path ?o (+ :a) ?s)");
  EXPECT_EQ(patternOf("?s :a|:b/^:c? ?o"), "(path ?s (| :a (/ :b (^ (? :c)))) ?o)");
}

TEST(ParserTriples, SplitsNegatedSetsByDirection) {
  EXPECT_EQ(patternOf("?s !a ?o"), "(path ?s (! rdf:type) ?o)");
  EXPECT_EQ(patternOf("?s !^:a ?o"), "(path ?o (! :a) ?s)");
  EXPECT_EQ(patternOf("?s !(:a|^:b|:c) ?o"), "(path ?s (| (! :a :c) (^ (! :b))) ?o)");
  EXPECT_EQ(patternOf("?s !() ?o"), "(path ?s (!) ?o)");
}

TEST(ParserGroups, MergesWhatIsOnlyJoined) {
  EXPECT_EQ(patternOf("{} { {} }"), "(bgp)");
  EXPECT_EQ(patternOf("VALUES ?v { 1 } { ?s :a 1 { ?s :b+ 2 } } ?s :c 3"),
            "(join (bgp (?s :a 1) (?s :c 3)) (values (?v) (1)) (path ?s (+ :b) 2))");
  EXPECT_EQ(patternOf("{ ?s :a 1 } UNION {} UNION { ?s :b 2 }"), "(union (bgp (?s :a 1)) (bgp) (bgp (?s :b 2)))");
}

TEST(ParserGroups, AppliesFiltersToTheirWholeGroup) {
  EXPECT_EQ(patternOf("FILTER(?a) _:s :p ?a FILTER(?b) _:s :q ?b"), "(filter (&& ?a ?b) (bgp (_1 :p ?a) (_1 :q ?b)))");
  EXPECT_EQ(patternOf("?s :p ?a { FILTER(?a) }"), "(join (bgp (?s :p ?a)) (filter ?a (bgp)))");
  EXPECT_EQ(patternOf("FILTER(?b) OPTIONAL { ?s :q ?b }"), "(filter ?b (leftjoin (bgp) (bgp (?s :q ?b))))");
}

TEST(ParserGroups, LiftsOnlyTheOptionalGroupsOwnFilter) {
  EXPECT_EQ(patternOf("?s :p ?a OPTIONAL { ?s :q ?b FILTER(?a) }"), "(leftjoin (bgp (?s :p ?a)) (bgp (?s :q ?b)) ?a)");
  EXPECT_EQ(patternOf("?s :p ?a OPTIONAL { { ?s :q ?b FILTER(?a) } }"),
            "(leftjoin (bgp (?s :p ?a)) (filter ?a (bgp (?s :q ?b))))");
}

TEST(ParserGroups, KeepsTheOrderOfOptionalMinusAndBind) {
  EXPECT_EQ(patternOf("?s :a 1 MINUS { ?s :b 2 } ?s :c 3"),
            "(join (bgp (?s :c 3)) (minus (bgp (?s :a 1)) (bgp (?s :b 2))))");
  EXPECT_EQ(patternOf("?s :a ?x BIND(?x AS ?y) BIND(?y AS ?z) ?s :b ?z"),
            "(join (bgp (?s :b ?z)) (extend (?y ?x) (?z ?y) (bgp (?s :a ?x))))");
  EXPECT_EQ(patternOf("?s :a ?x { BIND(1 AS ?x) }"), "(join (bgp (?s :a ?x)) (extend (?x 1) (bgp)))");
  EXPECT_EQ(patternOf("BIND(1 AS ?x) OPTIONAL { BIND(2 AS ?y) }"),
            "(leftjoin (extend (?x 1) (bgp)) (extend (?y 2) (bgp)))");
}

TEST(ParserGroups, ReadsGraphServiceAndValues) {
  EXPECT_EQ(patternOf("GRAPH ?g { ?s :p 1 }"), "(graph ?g (bgp (?s :p 1)))");
  EXPECT_EQ(patternOf("SERVICE SILENT :e {?s :p  1}"), "(service silent :e {?s :p  1} (bgp (?s :p 1)))");
  EXPECT_EQ(patternOf("VALUES (?a ?b) { (1 UNDEF) (:x 'y') }"), "(values (?a ?b) (1 undef) (:x 'y'))");
  EXPECT_EQ(patternOf("VALUES () { () }"), "(values () ())");
}

TEST(ParserExpressions, FollowsPrecedence) {
  EXPECT_EQ(expressionOf("?a || ?b && !?c && ?d || ?e"), "(|| ?a (&& ?b (! ?c) ?d) ?e)");
  EXPECT_EQ(expressionOf("?a - ?b + ?c * -?d / 2 <= (1 + 2)"), "(<= (+ (- ?a ?b) (/ (* ?c (- ?d)) 2)) (+ 1 2))");
  EXPECT_EQ(expressionOf("?a<?b"), "(< ?a ?b)");
}

TEST(ParserExpressions, TakesASignAfterAnOperandAsAnOperator) {
  EXPECT_EQ(expressionOf("?a -1*2 +3"), "(+ (- ?a (* 1 2)) 3)");
  EXPECT_EQ(expressionOf("?a*-1 - -2"), "(- (* ?a -1) -2)");
}

TEST(ParserExpressions, ReadsCalls) {
  EXPECT_EQ(expressionOf("?a IN (1, 2) && ?b NOT IN ()"), "(&& (IN ?a 1 2) (NOT IN ?b))");
  EXPECT_EQ(expressionOf("if(bound(?a), xsd:integer(?a), isURI(:f()))"),
            "(IF (BOUND ?a) (xsd:integer ?a) (ISIRI (:f)))");
  EXPECT_EQ(expressionOf("NOT EXISTS { ?s :p 1 }"), "(! (exists (bgp (?s :p 1))))");
}

TEST(ParserExpressions, NamesEveryFunction) {
  for (int function = 0; function < static_cast<int>(Function::Custom); ++function) {
    EXPECT_NE(nameOf(static_cast<Function>(function)), nameOf(Function::Custom)) << function;
  }
}

TEST(ParserSelect, ProjectsTheVariablesInScopeForStar) {
  const Query query = parseQuery(
      "SELECT * { FILTER(?no && EXISTS { ?no1 :p 1 }) ?b :p [ :q/:r ?a ] MINUS { ?no2 :p ?a } OPTIONAL { ?c :p ?b } "
      "{ SELECT ?d { ?d :p ?no3 } } GRAPH ?e {} BIND(?no4 AS ?f) } VALUES ?g {}");
  std::string names;
  for (const Variable variable : query.body.projection) {
    names += query.variables.at(variable.id).name;
  }
  EXPECT_EQ(names, "bacdefg");
}

TEST(ParserSelect, ReadsModifiers) {
  EXPECT_EQ(selectOf("SELECT DISTINCT ?a ?a {} ORDER BY ?a DESC(?b) ASC(?c) STR(?d) OFFSET 5 LIMIT 0"),
            "(project (?a) distinct (order ?a (desc ?b) ?c (STR ?d)) offset=5 limit=0 (bgp))");
  EXPECT_EQ(selectOf("SELECT REDUCED * {} LIMIT 99999999999999999999"),
            "(project () reduced limit=9223372036854775807 (bgp))");
}

TEST(ParserSelect, BindsExpressionsAboveFiltersAndValues) {
  EXPECT_EQ(selectOf("SELECT (?v AS ?a) (?a + 1 AS ?b) { FILTER(?a) }"),
            "(project (?a ?b) (extend (?a ?v) (?b (+ ?a 1)) (filter ?a (bgp))))");
  EXPECT_EQ(selectOf("SELECT (?v AS ?a) { FILTER(?v) } VALUES ?v { 1 }"),
            "(project (?a) (extend (?a ?v) (join (filter ?v (bgp)) (values (?v) (1)))))");
}

TEST(ParserSelect, GroupsAndAggregates) {
  EXPECT_EQ(selectOf("SELECT (COUNT(DISTINCT *) AS ?n) (?n * 2 AS ?m) {}"),
            "(project (?n ?m) (extend (?n _0) (?m (* ?n 2)) (group () (_0 count distinct *) (bgp))))");
  EXPECT_EQ(selectOf("SELECT ?k { ?s :p ?o FILTER(?k) } GROUP BY (?s) ?s STR(?o) (YEAR(?o) AS ?k)"),
            "(project (?k) (group (?s _3 ?k) (extend (_3 (STR ?o)) (?k (YEAR ?o)) (filter ?k (bgp (?s :p ?o))))))");
  EXPECT_EQ(selectOf("SELECT (GROUP_CONCAT(?o; separator=',') AS ?o) { ?s :p ?o } HAVING(SUM(?o)) ORDER BY MAX(?o)"),
            "(project (?o) (order _4) (extend (?o _0) (filter _3 "
            "(group () (_0 concat ?o ',') (_3 sum ?o) (_4 max ?o) (bgp (?s :p ?o))))))");
}

TEST(ParserSelect, SamplesUngroupedVariablesInHavingAndOrder) {
  EXPECT_EQ(selectOf("SELECT ?s { ?s :p ?o } GROUP BY ?s HAVING(?o) ORDER BY ?o ?s"),
            "(project (?s) (order _2 ?s) (filter _2 (group (?s) (_2 sample ?o) (bgp (?s :p ?o)))))");
}

TEST(ParserSelect, LetsHavingNameAnAlias) {
  EXPECT_EQ(selectOf("SELECT (COUNT(*) AS ?n) {} GROUP BY ?s HAVING(?n > 1) (?s)"),
            "(project (?n) (filter (> ?n 1) (extend (?n _0) (filter ?s (group (?s) (_0 count *) (bgp))))))");
}

TEST(ParserSelect, KeepsASubquerysAggregatesToItself) {
  EXPECT_EQ(selectOf("SELECT ?n ?other { SELECT (COUNT(*) AS ?n) {} }"),
            "(project (?n ?other) (project (?n) (extend (?n _2) (group () (_2 count *) (bgp)))))");
}

TEST(ParserForms, ReadsConstruct) {
  EXPECT_EQ(wholeOf("CONSTRUCT { _:0 :p [ :q ?t ], _:0 } { _:0 :r ?o }"),
            "(construct (_:2 :q ?t) (_:b0 :p _:2) (_:b0 :p _:b0) (project (?o) (bgp (_1 :r ?o))))");
  EXPECT_EQ(wholeOf("CONSTRUCT WHERE { ?s :p [] }"), "(construct (?s :p _:1) (project (?s) (bgp (?s :p _1))))");
}

TEST(ParserForms, ReadsDescribeAndDatasets) {
  EXPECT_EQ(wholeOf("DESCRIBE :a ?b"), "(describe :a ?b (project () (bgp)))");
  EXPECT_EQ(wholeOf("DESCRIBE * { ?s :p [] }"), "(describe ?s (project (?s) (bgp (?s :p _1))))");
  EXPECT_EQ(wholeOf("ASK FROM <a> FROM NAMED <b> {}"), "(ask (from http://x/a) (named http://x/b) (project () (bgp)))");
  EXPECT_FALSE(parseQuery("ASK {}").dataset);
}

}  // namespace
}  // namespace coa::sparql
