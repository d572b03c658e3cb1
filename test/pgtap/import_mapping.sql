-- import_mapping: the graph that a mapping gives, its errors, and how imports live together.
BEGIN;
SET LOCAL client_min_messages = error;
SELECT no_plan();
\ir support/sparql.sql

CREATE SCHEMA zoo;
SET LOCAL search_path = public, zoo;
CREATE TYPE zoo.diet AS ENUM ('meat', 'plants');
CREATE TABLE zoo.pens (id int PRIMARY KEY, label varchar(20), code char(4), "OpenSince" date);
CREATE TABLE zoo.animals (id int PRIMARY KEY, name text, pen int REFERENCES pens, diet diet, facts jsonb, page text);
CREATE TABLE zoo."Visits" ("Day" date, "Count" int);
INSERT INTO pens VALUES (1, 'North', 'N', '2020-03-04'), (2, 'South', 'S', '2021-04-03'), (3, 'a\b $1', NULL, NULL);
INSERT INTO animals VALUES (1, 'Leo', 1, 'meat', '{"legs": 4, "tags": ["big", "loud"]}', 'http://p/leo'),
  (2, 'Zed', 1, 'plants', '{"legs": 4}', 'zed'), (3, 'Kiwi', 2, 'plants', '{"legs": 2}', NULL);
INSERT INTO "Visits" VALUES ('2024-01-01', 5), ('2024-01-01', 5);
SELECT coa.create_namespace('zoo', 'http://z/') AS created \gset
SET LOCAL coa.namespace = 'zoo';

-- The body starts on line 2.
CREATE FUNCTION import(body text, options jsonb DEFAULT '{"replace": true}') RETURNS bigint
RETURN coa.import_mapping(E'@prefix rr: <http://www.w3.org/ns/r2rml#> . @prefix : <http://z/schema#> . '
                          '@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .\n' || body, options);
CREATE FUNCTION import_error(body text, options jsonb DEFAULT NULL) RETURNS text
RETURN error_of(format('SELECT import(%L, %L)', body, options));
CREATE FUNCTION graph(namespace text DEFAULT NULL) RETURNS text[]
RETURN ARRAY(SELECT regexp_replace(quad, 'http://z/(schema#)?|http://www.w3.org/[^#]*#| \.$', '', 'g') COLLATE "C"
             FROM coa.export_graph(NULL, namespace) AS quad ORDER BY 1);
CREATE FUNCTION over_query(query text) RETURNS text
RETURN format($$:m rr:logicalTable [ rr:sqlQuery %s ] ; rr:subjectMap [ rr:template "{k}" ] ;
                   rr:predicateObjectMap [ rr:predicate :v ; rr:objectMap [ rr:column "v" ] ] .$$, to_json(query));
CREATE FUNCTION with_object(object text) RETURNS text
RETURN format(E':m rr:logicalTable [ rr:tableName "pens" ] ; rr:subjectMap [ rr:template "{id}" ] ;\n'
              'rr:predicateObjectMap [ rr:predicate :v ; rr:objectMap [ %s ] ] .', object);

-- A query gives what it gives as plain SQL, under other settings too, and again once exported and imported.
CREATE FUNCTION maps_query(query text, is_opaque boolean) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
  expected jsonb := rows_of(format(E'SELECT DISTINCT ''http://z/'' || k, v::text FROM (%s\n) AS q WHERE v IS NOT NULL',
                                   query), false);
  asked text := $q$SELECT * FROM coa.sparql_rows('SELECT ?k (STR(?v) AS ?s) { ?k :v ?v }') AS t(k text, v text)$q$;
BEGIN
  PERFORM import(over_query(query));
  RETURN NEXT is((SELECT opaque FROM coa.mappings), is_opaque, 'opaque: ' || query);
  PERFORM set_config('DateStyle', 'SQL, DMY', true), set_config('standard_conforming_strings', 'off', true);
  RETURN NEXT is(rows_of(asked, false), expected, query);
  PERFORM set_config('DateStyle', 'ISO, MDY', true), set_config('standard_conforming_strings', 'on', true);
  PERFORM coa.import_mapping(coa.export_mapping());
  RETURN NEXT is(rows_of(asked, false), expected, 'exported: ' || query);
END
$$;
SELECT maps_query(query, false) FROM unnest(ARRAY[
  'SELECT id AS k, label AS v FROM pens -- every pen',
  'SELECT DISTINCT pen AS k, diet AS v FROM animals ORDER BY 2',
  'SELECT a.id AS k, p.label || ''/'' || a.name AS v FROM animals a, pens p WHERE a.pen = p.id AND p.label <> ''South''',
  'SELECT id AS k, label AS v FROM animals JOIN pens USING (id) WHERE name LIKE ''%e%''',
  'SELECT k, n * 2 AS v FROM (SELECT id AS k, id + pen AS n FROM animals WHERE id > 1) AS q WHERE n < 5',
  'SELECT id AS k, (facts ->> ''legs'')::int AS v FROM animals WHERE facts ? ''tags'' OR facts @> ''{"legs": 2}''',
  'SELECT id AS k, facts[''tags''][0] #>> ''{}'' AS v FROM animals',
  'SELECT id AS k, ''it''''s $2 '' || label AS v FROM pens WHERE label = ''a\b $1''',
  'SELECT id AS k, label AS v FROM pens WHERE "OpenSince" < ''03/05/2020''::date + interval ''-1 day +25 hours''',
  'SELECT id AS k, CASE diet WHEN ''meat'' THEN diet END AS v FROM animals',
  'SELECT id AS k, ARRAY[id, pen] AS v FROM animals', 'SELECT id AS k, name COLLATE "C" AS v FROM animals',
  'SELECT id AS k, -1 AS v FROM pens WHERE id IN (1, 2)', 'SELECT id AS k, ''x'' AS v FROM pens WHERE false',
  'SELECT a.id AS k, b.id AS v FROM animals a JOIN animals b ON a.pen = b.pen AND a.id < b.id']) AS query;
SELECT maps_query(query, true) FROM unnest(ARRAY[
  'SELECT pen AS k, count(*) AS v FROM animals GROUP BY pen',
  'SELECT pen AS k, max(diet) AS v FROM animals GROUP BY 1',
  'SELECT pen AS k, generate_series(1, 2) / 3 AS v FROM animals GROUP BY pen',
  'SELECT id AS k, name AS v FROM animals UNION SELECT id, label FROM pens',
  'SELECT p.id AS k, coalesce(a.name, ''\none'') AS v FROM pens p LEFT JOIN animals a ON a.pen = p.id',
  'SELECT id AS k, label AS v FROM pens p WHERE NOT EXISTS (SELECT FROM animals WHERE pen = p.id)',
  'SELECT id AS k, t AS v FROM animals, jsonb_array_elements_text(facts -> ''tags'') AS t',
  'SELECT DISTINCT ON (pen) pen AS k, name AS v FROM animals ORDER BY pen, name',
  'SELECT id AS k, rank() OVER (ORDER BY name) AS v FROM animals ORDER BY id LIMIT 2',
  'WITH q AS (SELECT * FROM pens) SELECT id AS k, label AS v FROM q',
  'SELECT id AS k, to_json(p) ->> ''id'' AS v FROM pens p',
  'SELECT 1 AS k, ''one'' AS v', 'SELECT * FROM (VALUES (1, 2), (1, 2)) AS t(k, v)']) AS query;

SELECT import(over_query('SELECT a.id AS k, a.name AS v FROM animals a WHERE a.id > 0;')) AS version \gset
SELECT unalike(coa.sparql_to_sql('SELECT * { ?a :v ?v, ?w }'), '%DISTINCT%', 'the key counts through the query');
SELECT is((SELECT count(*) FROM coa.run_sql('SELECT id, name FROM animals')), 3::bigint);
SELECT throws_ok($$SELECT coa.run_sql('SELECT page FROM animals')$$, '42501');

-- Term maps.
SELECT import($$:m rr:logicalTable [ rr:sqlQuery "SELECT id AS \"PenId\", label, code FROM pens WHERE id = 1" ] ;
  rr:subjectMap [ rr:template "pen/{penid}" ; rr:class :Pen ] ;
  rr:predicateObjectMap [ rr:predicate :a,
  :b ; rr:object 7 ; rr:objectMap [ rr:column "LABEL" ; rr:language "en-GB" ] ],
    [ rr:predicateMap [ rr:template "p{PenId}" ] ; rr:objectMap [ rr:column "code" ] ; rr:graph <g>, rr:defaultGraph ],
    [ rr:predicate :c ; rr:objectMap [ rr:template "\\{{label}\\}" ; rr:datatype xsd:token ] ] .$$) AS version \gset
SELECT is(graph(), ARRAY['<pen/1> <a> "7"^^<integer>', '<pen/1> <a> "North"@en-gb', '<pen/1> <b> "7"^^<integer>',
  '<pen/1> <b> "North"@en-gb', '<pen/1> <c> "{North}"^^<token>', '<pen/1> <p1> "N   "', '<pen/1> <p1> "N   " <g>',
  '<pen/1> <type> <Pen>']);
SELECT is(ARRAY(SELECT name || ' ' || table_name || ' ' || origin FROM coa.classes), ARRAY['Pen pens imported']);
SELECT is(ARRAY(SELECT DISTINCT name FROM coa.properties ORDER BY 1), ARRAY['a', 'b', 'c']);

\set pages ':m rr:logicalTable [ rr:tableName "ZOO.Animals" ] ; rr:subjectMap [ rr:column "page" ; rr:class <http://z/A> ] .'
SELECT import(:'pages') AS version \gset
SELECT is(graph(), ARRAY['<http://p/leo> <type> <A>', '<zed> <type> <A>'], 'the base is the namespace''s');
SELECT import('@base <http://d/> .' || :'pages') AS version \gset
SELECT is((graph())[1], '<http://d/zed> <type> <A>', 'or the document''s');
SELECT import('@base <http://d/> .' || :'pages', '{"base": "http://o/"}') AS version \gset
SELECT is((graph())[1], '<http://o/zed> <type> <A>', 'or the option');
SELECT is(coa.import_mapping(coa.export_mapping()), :version::bigint, 'and an export keeps it');

-- Errors name the map and the line, and nothing is published.
SELECT alike(import_error(with_object(object)),
  state || ' | triples map <http://z/schema#m> at line 3: %' || words || '%', object)
FROM (VALUES
  ('', '42P17', 'exactly one of'), ('rr:column "id" ; rr:template "{id}"', '42P17', 'exactly one of'),
  ('rr:column "id", "label"', '42P17', 'more than once'), ('rr:column :id', '42P17', 'must be a string'),
  ('rr:column "lable"', '42703', 'Did you mean "label"'), ('rr:column "\"LABEL\""', '42703', '"LABEL"'),
  ('rr:column "\"id"', '42601', 'not a SQL identifier'), ('rr:template "{id"', '42601', 'unbalanced'),
  ('rr:template "{}"', '42601', 'not a SQL identifier'), ('rr:template "a\\b{id}"', '42P17', 'backslash'),
  ('rr:column "id" ; rr:language "english"', '42P17', 'not a language tag'),
  ('rr:column "id" ; rr:language "en" ; rr:datatype xsd:string', '42P17', 'both'),
  ('rr:column "id" ; rr:termType rr:IRI ; rr:datatype xsd:int', '42P17', 'only a literal'),
  ('rr:column "id" ; rr:termType rr:URI', '42P17', 'unknown term type'), ('rr:constant []', '42P17', 'blank node'),
  ('rr:column "id" ; rr:class :C', '42P17', 'cannot have rr:class'), ('rr:parentTriplesMap :gone', '42704',
  'not in the document'),
  ('rr:parentTriplesMap :m ; rr:joinCondition [ rr:child "id" ]', '42P17', 'needs rr:parent'),
  ('rr:parentTriplesMap :m ; rr:column "id"', '42P17', 'cannot have rr:column')) AS t(object, state, words);

CREATE TEMP TABLE scratch (k int, v int);
CREATE SCHEMA coa_derived CREATE TABLE totals (k int, v int);
CREATE FUNCTION dice() RETURNS int LANGUAGE sql VOLATILE RETURN 4;
SELECT coa.allow_function('dice()') AS allowed \gset
SELECT alike(import_error(over_query(query)), state || ' | triples map <http://z/schema#m> at line 2: %',
  query) FROM (VALUES
  ('SELEC 1', '42601'), ('SELECT nope FROM pens', '42703'), ('SELECT * FROM nope', '42P01'),
  ('SELECT 1 AS k, 2 AS v, 3 AS v', '42701'), ('SELECT ''x''::int', '22P02'), ('SELECT 1; SELECT 2', '42501'),
  ('SELECT oid AS k, rolname AS v FROM pg_roles', '42501'), ('SELECT * FROM scratch', '42501'),
  ('SELECT * FROM coa_derived.totals', '42501'),
  ('SELECT 1 AS k, random() AS v', '42501'), ('SELECT 1 AS k, dice() AS v', '42501'),
  ('SELECT 1 AS k, current_setting(''role'') AS v', '42501'), ('DELETE FROM pens RETURNING id', '42501')) AS t(query,
  state);

SELECT alike(import_error(body), expected, translate(body, E'\n', ' ')) FROM (VALUES
  (with_object('rr:colum "id"'), '42P17 | mapping at line 3: unknown property rr:colum%rr:column%'),
  (with_object('rr:constant "\u0000"'), '%line 3%'), (':m rr:logicalTable [', '%line 2%'),
  (':a :b :c .', '42P17 | document has no R2RML triples map%'), (':m a rr:TriplesMap .', '%needs rr:logicalTable%'),
  ('[] rr:logicalTable [ rr:tableName "pens" ] .', '42P17 | unnamed triples map at line 2: %needs rr:subjectMap%'),
  (':m rr:logicalTable [ rr:tableName "pg_authid" ] ; rr:subject :s .', '42501 %system catalog%'),
  (':m rr:logicalTable [ rr:tableName "coa_internal.items" ] ; rr:subject :s .', '42501 %'),
  (':m rr:logicalTable [ rr:tableName "coa_derived.totals" ] ; rr:subject :s .', '42501 %belongs to coa%'),
  (':m rr:logicalTable [ rr:tableName "cages" ] ; rr:subject :s .', '42P01 %table cages does not exist%'),
  (':m rr:logicalTable [ rr:tableName "pens" ] ; rr:subject "s" .', '%cannot give a literal%'),
  (':m rr:logicalTable [ rr:sqlQuery "SELECT 1" ; rr:sqlVersion rr:SQL1979 ] ; rr:subject :s .',
  '%unknown SQL version%'),
  (':m rr:logicalTable [ rr:tableName "\"Visits\"" ] ; rr:subjectMap [ rr:template "{Day}" ] .', '42703 %"Day"%'),
  (with_object('rr:parentTriplesMap :n') || ':n rr:logicalTable [ rr:tableName "animals" ] ; rr:subject :s .',
   '%needs rr:joinCondition%')) AS t(body, expected);
SELECT alike(import_error(:'pages', options::jsonb), '22023 %', options)
FROM unnest(ARRAY['{"base": "relative"}', '{"replace": 1}', '{"format": "csv"}', '{"bass": 1}']) AS options;
SELECT alike(error_of(format('SELECT import(%L)', format(
  ':m rr:logicalTable [ rr:tableName "pens" ] ; rr:subject :s ; rr:predicateObjectMap [ rr:predicate %1$s ; rr:object %1$s ] .',
  (SELECT string_agg(':t' || i, ',') FROM generate_series(1, 3000) AS i)))), '54000 | mapping is too large%');
SELECT is((SELECT version FROM coa.namespaces), :version::bigint, 'no failed import published anything');

-- Several imports.
\set linked ':child rr:logicalTable [ rr:tableName "animals" ] ; rr:subjectMap [ rr:template "a/{id}" ] ; rr:predicateObjectMap [ rr:predicate :in ; rr:objectMap [ rr:parentTriplesMap :m ; rr:joinCondition [ rr:child "pen" ; rr:parent "id" ] ] ] .'
\set unnamed '[] rr:logicalTable [ rr:tableName "Visits" ] ; rr:subjectMap [ rr:template "day/{day}" ; rr:class :Day ] .'
SELECT import(with_object('rr:column "label"') || :'linked') AS version \gset
SELECT is(import(:'unnamed', NULL), :version::bigint + 1);
SELECT is(import('_:other :p [] . ' || :'unnamed', NULL), :version::bigint + 1, 'an unnamed map is not added twice');
SELECT is((SELECT count(*) FROM coa.mappings), 3::bigint);
SELECT alike(import_error(over_query('SELECT 1 AS k, 2 AS v')), '2BP01 | cannot replace %');
SELECT throws_ok($$SELECT coa.drop_mapping('http://z/schema#m')$$, '2BP01');
SELECT throws_ok($$SELECT coa.drop_mapping('http://z/schema#nope')$$, '42704');

SELECT coa.add_source('zoo'), coa.scan() \gset
SELECT coa.approve_all() \gset
SELECT coa.accept(coa.induce()) AS version \gset
SELECT is((SELECT count(*) FROM coa.mappings WHERE origin = 'imported'), 3::bigint, 'accept keeps imported maps');
SELECT is(coa.drop_mapping('http://z/schema#m', '{"cascade": true}'), :version::bigint + 1);
SELECT is(ARRAY(SELECT table_name FROM coa.mappings WHERE origin = 'imported'), ARRAY['Visits']);

SELECT coa.create_namespace('copy') AS created \gset
SELECT coa.import_mapping(coa.export_mapping(), namespace => 'copy') AS copied \gset
SELECT is(ARRAY(SELECT regexp_replace(quad, '_:\S+', '_') FROM unnest(graph('copy')) AS quad ORDER BY 1),
          ARRAY(SELECT regexp_replace(quad, '_:\S+', '_') FROM unnest(graph()) AS quad ORDER BY 1),
          'an induced mapping gives the same graph once exported and imported');
SELECT coa.import_mapping(coa.export_mapping()) AS version \gset
SELECT is(coa.accept(coa.induce()), :version::bigint, 'induction leaves alone an imported map of its own name');

-- Rights.
CREATE ROLE mapping_reader;
CREATE ROLE mapping_steward;
SELECT coa.grant_access('mapping_reader', 'reader'), coa.grant_access('mapping_steward', 'steward') \gset
SET LOCAL ROLE mapping_reader;
SELECT alike(import_error(:'pages'), '42501 | permission denied for namespace%');
SELECT throws_ok($$SELECT coa.drop_mapping('http://z/mapping#Pen')$$, '42501');
SET LOCAL ROLE mapping_steward;
SELECT alike(import_error(:'pages'), '42501 %permission denied for schema zoo%');
RESET ROLE;
GRANT USAGE ON SCHEMA zoo TO mapping_steward, mapping_reader;
SET LOCAL ROLE mapping_steward;
SELECT is(import_error(over_query('SELECT pen AS k, count(*) AS v FROM animals GROUP BY pen')), 'no error');
SET LOCAL ROLE mapping_reader;
SELECT alike(sparql_error('SELECT * { ?k :v ?v }'), '42501 %', 'a mapping gives no right on a table');
RESET ROLE;

SELECT * FROM finish();
ROLLBACK;
