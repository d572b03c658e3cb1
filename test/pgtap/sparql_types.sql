-- Every kind of column, as a value and as a key, through each function and under other settings.
BEGIN;
SELECT no_plan();
\ir support/sparql.sql

CREATE SCHEMA kinds;
CREATE SCHEMA elsewhere;
CREATE EXTENSION citext SCHEMA elsewhere;
CREATE TYPE elsewhere."Mood" AS ENUM ('sad', 'it''s ok', 'happy');
CREATE TYPE elsewhere.pair AS (x integer, y text);
CREATE DOMAIN elsewhere.positive AS integer CHECK (VALUE > 0);
CREATE DOMAIN elsewhere.day AS date;
CREATE DOMAIN elsewhere.feeling AS elsewhere."Mood";
CREATE COLLATION elsewhere.caseless (provider = icu, locale = 'und-u-ks-level2', deterministic = false);

-- A value, another that differs, and how the first shows in JSON and is written in SPARQL.
CREATE TABLE samples (name text, type text, value text, other text, shown jsonb, datatype text, keyed boolean DEFAULT true);
INSERT INTO samples VALUES
  ('small', 'smallint', '-32768', '7', '-32768', 'integer'),
  ('big', 'bigint', '9223372036854775807', '9223372036854775806', '9223372036854775807', 'integer'),
  ('exact', 'numeric', '1.50', '100', '1.5', 'decimal'),
  ('single', 'real', '0.1', '3.4e38', '0.1', 'double'),
  ('twice', 'float8', '1e-7', '-Infinity', '1e-7', 'double'),
  ('flag', 'boolean', 'true', 'false', 'true', 'boolean'),
  ('words', 'text', 'a/b c%20''"\한', '', '"a/b c%20''\"\\한"', 'string'),
  ('short', 'varchar(5)', 'ab ', 'ab', '"ab "', 'string'),
  ('padded', 'char(5)', 'ab', 'abc', '"ab"', 'string'),
  ('german', 'text COLLATE "de-x-icu"', 'ä', 'z', '"ä"', 'string'),
  ('caseless', 'text COLLATE elsewhere.caseless', 'Abc', 'x', '"Abc"', 'string'),
  ('email', 'elsewhere.citext', 'Kim@x.kr', 'y', '"Kim@x.kr"', 'string'),
  ('mood', 'elsewhere."Mood"', 'it''s ok', 'sad', '"it''s ok"', 'string'),
  ('feeling', 'elsewhere.feeling', 'happy', 'sad', '"happy"', 'string'),
  ('positive', 'elsewhere.positive', '5', '6', '5', 'integer'),
  ('holiday', 'elsewhere.day', '2024-03-02', '2024-02-03', '"2024-03-02"', 'date'),
  ('token', 'uuid', 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11', '00000000-0000-0000-0000-000000000000',
   '"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"', 'string'),
  ('day', 'date', '2024-03-02', 'infinity', '"2024-03-02"', 'date'),
  ('ancient', 'date', '0044-03-15 BC', '12000-01-01', '"-0043-03-15"', 'date'),
  ('clock', 'time', '13:05:00.25', '00:00', '"13:05:00.25"', 'time'),
  ('zoned', 'timetz', '13:05:00+09', '01:00+00', '"13:05:00+09:00"', 'time'),
  ('moment', 'timestamp', '2024-03-02 01:02:03.5', '2024-02-03', '"2024-03-02T01:02:03.5"', 'dateTime'),
  ('instant', 'timestamptz', '2024-03-02 01:00+09', '2024-03-02 01:00+00', '"2024-03-01T16:00:00Z"', 'dateTime'),
  ('span', 'interval', '1 year 2 days 03:00:00.5', '-1 day', '"P1Y2DT3H0.5S"', 'duration'),
  ('blob', 'bytea', '\x00ff', '\x', '"00FF"', 'hexBinary'),
  ('doc', 'jsonb', '{"a": [1, null]}', 'null', '"{\"a\": [1, null]}"', 'string'),
  ('tags', 'text[]', '{a,"b c",NULL}', '{}', '"{a,\"b c\",NULL}"', 'string'),
  ('days', 'date[]', '{2024-03-02}', '{2024-02-03}', '"{2024-03-02}"', 'string'),
  ('stay', 'tstzrange', '[2024-03-02 00:00+00,)', 'empty', '"[\"2024-03-02 00:00:00+00\",)"', 'string'),
  ('host', 'inet', '10.0.0.0/8', '::1', '"10.0.0.0/8"', 'string'),
  ('bits', 'bit(3)', '101', '100', '"101"', 'string'),
  ('pair', 'elsewhere.pair', '(1,)', '(,)', '"(1,)"', 'string');
INSERT INTO samples VALUES
  ('raw', 'json', '{"a":  1}', '[]', '"{\"a\":  1}"', 'string', false),
  ('spot', 'point', '(1,2)', '(0,0)', '"(1,2)"', 'string', false);

SELECT format('CREATE TABLE kinds.%1$s (n integer PRIMARY KEY, %1$s_value %2$s);
               INSERT INTO kinds.%1$s VALUES (1, %3$L), (2, %4$L), (3, NULL), (4, %3$L)', name, type, value, other)
FROM samples \gexec
SELECT format('CREATE TABLE kinds.%1$s_parent (k %2$s PRIMARY KEY, label text);
               CREATE TABLE kinds.%1$s_child (n integer PRIMARY KEY, %1$s_owner_id %2$s REFERENCES kinds.%1$s_parent);
               INSERT INTO kinds.%1$s_parent VALUES (%3$L, ''first''), (%4$L, ''second'');
               INSERT INTO kinds.%1$s_child VALUES (1, %3$L), (2, %4$L), (3, NULL)', name, type, value, other)
FROM samples WHERE keyed AND name <> 'feeling' \gexec
UPDATE samples SET keyed = false WHERE name = 'feeling';
SELECT count(*) FROM coa.quickstart('kinds') \gset

CREATE VIEW cases AS
SELECT *, format('SELECT ?n ?v { ?x :n ?n ; :%sValue ?v }', name) AS query, split_part(type, ' COLLATE', 1) AS bare_type,
  format('SELECT n, %1$s_value::text FROM kinds.%1$s WHERE n <> 3', name) AS plain
FROM samples;
SELECT count(coa.create_sparql_view(name || '_view', query)) FROM cases \gset

CREATE FUNCTION check_values(settings text) RETURNS SETOF text LANGUAGE sql AS $$
  SELECT unnest(ARRAY[
    is(answers(format('SELECT ?v { <%1$s/1> :%1$sValue ?v }', name)), jsonb_build_array(shown), type || ' in JSON' || settings),
    is(rows_of(format('SELECT n, v::text FROM coa.sparql_rows(%L) AS t(n integer, v %s)', query, bare_type), false),
       rows_of(plain, false), type || ' in its own type' || settings),
    is(rows_of(format('SELECT n, v::text FROM (%s) AS t', coa.sparql_to_sql(query)), false), rows_of(plain, false),
       type || ' in SQL text' || settings),
    is(rows_of(format('SELECT n, v::text FROM %s_view', name), false), rows_of(plain, false), type || ' in a view' || settings),
    is(answers(format('SELECT ?n { ?x :n ?n ; :%sValue ?v FILTER(?v = %s^^xsd:%s) }', name, to_jsonb(shown #>> '{}'), datatype)),
       '[1, 4]', type || ' equals what it shows' || settings)])
  FROM cases WHERE settings = '' OR name NOT IN ('days', 'stay')
$$;

CREATE FUNCTION check_keys(settings text) RETURNS SETOF text LANGUAGE sql AS $$
  SELECT unnest(ARRAY[
    is(answers(format('SELECT ?l { <%s> :label ?l }', iri)), jsonb_build_array(label), type || ' key ' || iri || settings),
    is(answers(format('SELECT ?n { ?c :%sOwner ?p ; :n ?n }', name), jsonb_build_object('p', iri)), jsonb_build_array(n),
       type || ' link to ' || iri || settings)])
  FROM samples, jsonb_to_recordset(solutions(format('SELECT ?iri ?label ?n { ?c :%sOwner ?iri ; :n ?n . ?iri :label ?label }', name)))
    AS r(iri text, label text, n integer)
  WHERE keyed
$$;

SELECT check_values('');
SELECT check_keys('');
SELECT is(answers('SELECT (COUNT(DISTINCT ?p) AS ?n) { ?c ?link ?p . ?p :label [] }'), jsonb_build_array(2 * count(*)),
  'every key was checked') FROM samples WHERE keyed;
SELECT is(answers(format('SELECT DISTINCT (DATATYPE(?v) AS ?t) { ?x :%sValue ?v }', name)),
  jsonb_build_array('http://www.w3.org/2001/XMLSchema#' || datatype), type || ' is xsd:' || datatype) FROM samples;
SELECT is(answers(format('SELECT (COUNT(*) AS ?n) { ?x :%sValue ?v } GROUP BY ?v ORDER BY ?v', name)), '[1, 2]',
  type || ' groups and sorts') FROM samples;
SELECT is(answers(format('SELECT ?n { <%1$s/1> :%1$sValue ?v . ?y :%1$sValue ?v ; :n ?n }', name)), '[1, 4]', type || ' joins')
FROM samples;
SELECT is(answers(format('SELECT (sameTerm(MIN(?v), MAX(?v)) AS ?same) { ?x :%sValue ?v }', name)), '[false]',
  type || ' has a least and a greatest') FROM samples;
SELECT is(answers(format('SELECT ?n { ?x :%sValue "no such value" ; :n ?n }', name)), '[]', type || ' is no other text')
FROM samples;
SELECT is(answers(format('SELECT ?l { <%s_parent/no%%20such> :label ?l }', name)), '[]', type || ' key that does not parse')
FROM samples WHERE keyed;

SELECT solutions('SELECT ?p { ?p :label [] }') AS iris \gset
SET LOCAL DateStyle = 'SQL, DMY';
SET LOCAL TimeZone = 'Asia/Kathmandu';
SET LOCAL IntervalStyle = 'sql_standard';
SET LOCAL bytea_output = 'escape';
SET LOCAL extra_float_digits = -3;
SET LOCAL standard_conforming_strings = off;
SET LOCAL escape_string_warning = off;
SELECT check_values(', under other settings');
SELECT check_keys(', under other settings');
SELECT set_eq($$SELECT s ->> 'p' FROM coa.sparql('SELECT ?p { ?p :label [] }') AS s WHERE s ->> 'p' !~ '/(days|stay)_'$$,
  format($$SELECT s ->> 'p' FROM jsonb_array_elements(%L) AS s WHERE s ->> 'p' !~ '/(days|stay)_'$$, :'iris'),
  'no setting changes an IRI');
SELECT is(answers('SELECT ?n { ?x :n ?n ; :instantValue ?v FILTER(?v = "2024-03-02T01:00:00"^^xsd:dateTime) }'), '[2]',
  'a time with no zone is in UTC');
SELECT is(answers('SELECT (HOURS(?v) AS ?h) { <instant/1> :instantValue ?v }'), '[16]', 'and so are the parts of a time');
RESET standard_conforming_strings;

SELECT is(answers('SELECT ?n { ?x :n ?n ; :emailValue "kim@x.kr" }'), '[]', 'citext compares exactly');
SELECT is(answers('SELECT ?n { ?x :n ?n ; :caselessValue "abc" }'), '[]', 'and so does a caseless collation');
SELECT is(answers('SELECT ?n { ?x :n ?n ; :caselessValue ?v FILTER(CONTAINS(?v, "b") && REGEX(?v, "^A")) }'), '[1, 4]',
  'which can be searched');
SELECT is(answers('SELECT ?n { ?x :n ?n ; :paddedValue "ab " }'), '[]', 'padding is no part of a value');
SELECT is(answers('SELECT ?n { ?x :n ?n ; :shortValue ?v . <padded/1> :paddedValue ?v }'), '[2]', 'char(n) joins varchar exactly');
SELECT is(answers('SELECT (MAX(?v) AS ?m) { ?x :germanValue ?v }'), '["ä"]', 'text sorts by code point');
SELECT is(answers('SELECT (COUNT(*) AS ?n) { ?x :germanValue ?a . ?y :caselessValue ?b FILTER(?a > ?b && CONCAT(?a, ?b) != "") }'),
  '[9]', 'two collations meet');
SELECT is(answers('SELECT (MIN(?v) AS ?m) { ?x :moodValue ?v FILTER(?v > "a") }'), $$["it's ok"]$$, 'an enum sorts as text');
SELECT is(answers('SELECT ?n { ?x :n ?n ; :positiveValue ?v FILTER(?v > -1 && ?v - 10 < -4) }'), '[1, 4]',
  'a constant need not fit a domain');
SELECT is(answers('SELECT ?r { <big/1> :bigValue ?b . <small/1> :smallValue ?s BIND(?b + ABS(?s) AS ?r) }'),
  '[9223372036854808575]', 'integers do not overflow');
SELECT is(answers('SELECT ?v { <twice/2> :twiceValue ?v }'), '["-INF"]', 'infinity is a string in JSON');
SELECT alike(answers('SELECT (?v * 1e308 * 1e308 AS ?r) { <twice/1> :twiceValue ?v }')::text, '"22003 %',
  'a product too large for a double is the server''s error, as the manual says');
SELECT is(answers('SELECT ?n { ?x :n ?n ; :singleValue ?v FILTER(?v = 0.1) }'), '[1, 4]', 'a real equals the decimal that it shows');
SELECT is(answers('SELECT (COUNT(*) AS ?n) { ?s ?p ?o FILTER(STRSTARTS(STR(?s), "https://coa.example/kinds/span/")) }'), '[11]',
  'a wildcard spans every type');

SELECT * FROM finish();
ROLLBACK;
