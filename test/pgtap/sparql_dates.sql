-- Dates and durations beyond SPARQL's own operators, and the functions that queries written for Ontop call.
BEGIN;
SET LOCAL client_min_messages = warning;
SELECT no_plan();
\ir support/sparql.sql

SET LOCAL TimeZone = 'Asia/Seoul';
SET LOCAL IntervalStyle = sql_standard;
CREATE SCHEMA port;
CREATE TABLE port.calls (id int PRIMARY KEY, booked date, arrived timestamptz, sailed timestamp, delay interval);
INSERT INTO port.calls VALUES (1, '2024-01-31', '2024-03-01 22:00Z', '2024-03-03 06:30', '90 minutes'),
  (2, '2024-02-10', '2024-04-02 01:00Z', 'infinity', '2 days');
SELECT count(*) FROM coa.quickstart('port') \gset

CREATE FUNCTION prefixed(query text) RETURNS text
RETURN 'PREFIX ofn: <http://www.ontotext.com/sparql/functions/> PREFIX obdaf: <https://w3id.org/obda/functions#>
        PREFIX fn: <http://www.w3.org/2005/xpath-functions#> ' || query;

SELECT is(
  jsonb_path_query_array(solutions(prefixed(format(
    'SELECT (%s AS ?x) ?i { ?c :id ?i; :booked ?b; :arrived ?a; :sailed ?s; :delay ?d }', expression))), '$[*].x'),
  expected::jsonb, expression)
FROM (VALUES
  ('?s - ?a', '["P1DT8H30M", null]'),
  ('?a + ?d', '["2024-03-01T23:30:00Z", "2024-04-04T01:00:00Z"]'),
  ('"P1M"^^xsd:yearMonthDuration + ?b', '["2024-02-29", "2024-03-10"]'),
  ('?d - "-P1DT0.5S"^^xsd:duration', '["P1DT1H30M0.5S", "P3DT0.5S"]'),
  ('?d > "PT2H"^^xsd:dayTimeDuration', '[false, true]'),
  ('?d = "PT48H"^^xsd:duration', '[false, true]'),
  ('?a < NOW() - "P1D"^^xsd:duration', '[true, true]'),
  ('xsd:time(?a)', '["22:00:00", "01:00:00"]'),
  ('ofn:daysBetween(?b, ?a)', '[30, 52]'),
  ('ofn:weeksBetween(?a, ?b)', '[-4, -7]'),
  ('ofn:hoursBetween(?a, ?s)', '[32, null]'),
  ('obdaf:dateTrunc(?a, "month")', '["2024-03-01T00:00:00Z", "2024-04-01T00:00:00Z"]'),
  ('obdaf:dateTrunc(?b, "week")', '["2024-01-29", "2024-02-05"]'),
  ('obdaf:quarter-from-dateTime(?a)', '[1, 2]'),
  ('fn:month-from-dateTime(?a)', '[3, 4]')) AS t(expression, expected);

SELECT is(answers(prefixed(format('SELECT (STR(%s) AS ?x) {}', expression))) ->> 0, expected, expression)
FROM (VALUES
  ('xsd:date("2024-01-01T23:30:00-05:00"^^xsd:dateTime)', '2024-01-01'),
  ('xsd:time("2024-01-01T23:30:00-05:00"^^xsd:dateTime)', '23:30:00-05:00'),
  ('xsd:dateTime("2024-01-01+02:00"^^xsd:date)', '2024-01-01T00:00:00+02:00'),
  ('"2024-01-31T23:00:00-05:00"^^xsd:dateTime + "P1M"^^xsd:duration', '2024-02-29T23:00:00-05:00'),
  ('obdaf:dateTrunc("2024-05-06T01:00:00+09:00"^^xsd:dateTime, "day")', '2024-05-06T00:00:00+09:00'),
  ('ofn:millisBetween("2024-01-01T01:00:00+01:00"^^xsd:dateTime, "2024-01-01T00:00:01.5Z"^^xsd:dateTime)', '1500'),
  ('"1999"^^xsd:gYear < "2001"^^xsd:gYear', 'true'),
  ('"1999"^^xsd:gYear != "2001"^^xsd:gYear', 'true'),
  ('"2001-11"^^xsd:gYearMonth <= "2001-02"^^xsd:gYearMonth', 'false'),
  ('YEAR("1999-05:00"^^xsd:gYear)', '1999'),
  ('MONTH("1999-07"^^xsd:gYearMonth)', '7'),
  ('MONTH("1999"^^xsd:gYear)', NULL),
  ('"P1H"^^xsd:duration < "P2D"^^xsd:duration', NULL),
  ('"P1DT"^^xsd:duration < "P2D"^^xsd:duration', NULL),
  ('"P9999999999999Y"^^xsd:duration < "P2D"^^xsd:duration', NULL),
  ('fn:upper-case(fn:substring("harbour", 1, 4))', 'HARB')) AS t(expression, expected);

SELECT is(answers('SELECT (MAX(?d) AS ?x) { VALUES ?d { "PT9H"^^xsd:duration "PT10H"^^xsd:duration } }'), '["PT10H"]',
          'durations held as text sort by length');
SELECT alike(sparql_error(prefixed('SELECT (obdaf:dateTrunc(NOW(), "fortnight") AS ?x) {}')), '22023 %');
SELECT alike(sparql_error(prefixed('SELECT (ofn:daysBetween(NOW()) AS ?x) {}')), '0A000 %');
SELECT alike(sparql_error(prefixed('SELECT (fn:contains("a") AS ?x) {}')), '0A000 %');

SELECT * FROM finish();
ROLLBACK;
