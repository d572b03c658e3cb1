-- Where the meaning of an expression differs from the server's own, on stored literals and on typed columns.
BEGIN;
SELECT no_plan();
\ir support/sparql.sql

CREATE SCHEMA lab;
CREATE TABLE lab.readings (id integer PRIMARY KEY, level float8, weight real, day date);
INSERT INTO lab.readings VALUES (1, 1.5, 16777216, '2024-03-01'), (2, 'NaN', NULL, '2024-03-02');
SELECT count(*) FROM coa.quickstart('lab') \gset
SELECT coa.load_graph($$
  @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
  <a> <word> "chat"@fr, "chat"@en, "chat";
    <number> 1, "one"^^xsd:integer, "NaN"^^xsd:double;
    <day> "2024-03-01+10:00"^^xsd:date, "2024-03-01Z"^^xsd:date;
    <time> "2024-03-01T23:00:00-08:00"^^xsd:dateTime, "2024-03-02T09:00:00+09:00"^^xsd:dateTime .
$$) \gset

CREATE FUNCTION value_of(expression text) RETURNS jsonb
RETURN answers(format('SELECT (%s AS ?x) {}', expression)) -> 0;

-- NaN
SELECT is(answers('SELECT ?i { ?r :id ?i; :level ?v FILTER(?v > 0) }'), '[1]', 'NaN is not above a number');
SELECT is(answers('SELECT ?i { ?r :id ?i; :level ?v FILTER(?v != ?v) }'), '[2]', 'nor equal to itself');
SELECT is(answers('SELECT ?i { ?r :id ?i; :level ?v FILTER(?v <= "NaN"^^xsd:double) }'), '[]');
SELECT is(answers('SELECT ?i { ?r :id ?i; :level ?v FILTER(?v <= "2"^^xsd:double) }'), '[1]');
SELECT unalike(coa.sparql_to_sql('SELECT * { ?r :level ?v FILTER(?v < 2e0 || ?v = 3) }'), '%NaN%',
               'a comparison that NaN fails anyway is left alone');

-- Ill-typed literals
SELECT is(answers('SELECT ?v { <a> <number> ?v FILTER(?v = ?v) }'), '["one", 1]', 'one equals itself');
SELECT is(answers('SELECT ?v { <a> <number> ?v FILTER(?v != "one") }'), '["NaN", 1]', 'and differs from no literal');

-- Zones
SELECT is(answers('SELECT ?d { <a> <day> ?d FILTER(?d < "2024-03-01"^^xsd:date) }'), '["2024-03-01+10:00"]');
SELECT is(answers('SELECT ?i { ?r :id ?i; :day ?d FILTER(?d > "2024-03-01+10:00"^^xsd:date) }'), '[1, 2]');
SELECT is(solutions('SELECT (MIN(?t) AS ?first) (MAX(?t) AS ?last) { <a> <time> ?t }'),
          '[{"first": "2024-03-02T09:00:00+09:00", "last": "2024-03-01T23:00:00-08:00"}]', 'extremes keep their zones');

-- Language tags
SELECT is(answers('SELECT (LANG(CONCAT(?w, "s"@fr, ?w)) AS ?l) { <a> <word> ?w }'), '["", "", "fr"]');
SELECT is(answers('SELECT (LANG(STRAFTER(?w, "h")) AS ?l) { <a> <word> ?w }'), '["", "en", "fr"]');
SELECT is(answers('SELECT (LANG(STRBEFORE(?w, "x")) AS ?l) { <a> <word> ?w }'), '["", "", ""]');
SELECT is(answers(format('SELECT (STRLEN(CONCAT(?w%s)) AS ?n) { { SELECT DISTINCT ?w { <a> <word> ?w } } }',
                         repeat(', ?w', 49))), '[200, 200, 200]', 'a long CONCAT stays small');
SELECT is(value_of('CONCAT("a", 1)'), 'null');

-- Making terms
SELECT is(solutions('SELECT (COUNT(DISTINCT ?x) AS ?nodes) (MIN(?x = ?y && ?x != ?z) AS ?shared)
                     { VALUES ?l { "a" "a" } BIND(BNODE(?l) AS ?x) BIND(BNODE("a") AS ?y) BIND(BNODE("b") AS ?z) }'),
          '[{"nodes": 2, "shared": true}]', 'a label names one blank node in each solution');
SELECT is(answers('SELECT (STRDT("1", ?t) AS ?x) { VALUES ?t { xsd:boolean xsd:integer xsd:string } }'), '["1", 1, true]');

-- Casts
SELECT is(value_of(format('xsd:string(%s)', number)), to_jsonb(text), number)
FROM (VALUES ('01', '1'), ('1.50', '1.5'), ('"1"^^xsd:boolean', 'true'), ('1.5e2', '150'), ('-1.25e-3', '-0.00125'),
             ('0e0', '0'), ('1e6', '1.0E6'), ('"INF"^^xsd:float', 'INF')) AS t(number, text);
SELECT is(value_of('STR(1.50)'), '"1.50"', 'STR keeps the spelling');
SELECT is(answers('SELECT (xsd:decimal(?w) AS ?x) { ?r :weight ?w }'), '[16777216]', 'a float keeps its digits');

SELECT * FROM finish();
ROLLBACK;
