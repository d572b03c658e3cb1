-- Kinds of fault that users have reported against other SPARQL-to-SQL engines.
BEGIN;
SET LOCAL client_min_messages = warning;
SELECT no_plan();
\ir support/sparql.sql

CREATE SCHEMA yard;
SET LOCAL search_path = public, yard;
SET LOCAL TimeZone = 'Asia/Seoul';
CREATE TABLE yard.docks (name text PRIMARY KEY, depth int, motto text, skip bigint, built timestamptz, seen timestamp);
CREATE TABLE yard.boats (id int PRIMARY KEY, name text, dock text REFERENCES docks, towed_by int REFERENCES boats,
                         kind_de text, kind_ko text, note_de text, note_ko text);
CREATE TABLE yard.readings (level int, drift int);
CREATE TABLE yard.lockers (number int UNIQUE, colour text);
CREATE TABLE yard.sailors (id int PRIMARY KEY, locker int REFERENCES lockers (number));
INSERT INTO docks VALUES ('St. Anne''s (old)', 4, 'anchor', 3, '2030-01-02 03:00+05', '2030-01-02 03:00'),
  ('x%2Fy', 5, 'rope', 6000000000, NULL, NULL), ('x/y', 6, NULL, NULL, NULL, NULL), ('부두 é', 7, NULL, NULL, NULL, NULL);
INSERT INTO boats VALUES (1, 'Tug', 'x/y', NULL, 'Schlepper', '예인선', 'alt', NULL),
  (2, 'Barge', NULL, 1, 'Kahn', '바지선', 'neu', '새것'), (3, NULL, NULL, 2, NULL, NULL, NULL, NULL);
INSERT INTO readings VALUES (1, NULL), (NULL, 2), (3, 4), (3, 4), (NULL, NULL);
INSERT INTO lockers VALUES (10, 'red'), (11, NULL), (NULL, 'blue');
INSERT INTO sailors VALUES (1, 10), (2, 11), (3, NULL);

SELECT coa.create_namespace('imported', 'http://y/') AS created \gset
SET LOCAL coa.namespace = 'imported';
SELECT coa.import_mapping($$@prefix rr: <http://www.w3.org/ns/r2rml#> . @prefix : <http://y/schema#> .
  :docks rr:logicalTable [ rr:tableName "docks" ] ; rr:subjectMap [ rr:template "dock/{name}" ] ;
    rr:predicateObjectMap [ rr:predicate :depth ; rr:objectMap [ rr:column "depth" ] ],
      [ rr:predicate :label ; rr:objectMap [ rr:column "name" ] ],
      [ rr:predicate :motto ; rr:objectMap [ rr:column "motto" ] ],
      [ rr:predicate :skip ; rr:objectMap [ rr:column "skip" ] ],
      [ rr:predicate :built ; rr:objectMap [ rr:column "built" ] ],
      [ rr:predicate :seen ; rr:objectMap [ rr:column "seen" ] ] .
  :boats rr:logicalTable [ rr:tableName "boats" ] ; rr:subjectMap [ rr:template "boat/{id}" ] ;
    rr:predicateObjectMap [ rr:predicate :label ; rr:objectMap [ rr:column "name" ] ],
      [ rr:predicate :at ; rr:objectMap [ rr:template "dock/{dock}" ] ] .
  :words rr:logicalTable [ rr:tableName "boats" ] ; rr:subjectMap [ rr:template "words/{id}" ] ;
    rr:predicateObjectMap
      [ rr:predicate :kind ; rr:objectMap [ rr:column "kind_de" ; rr:language "de" ],
      [ rr:column "kind_ko" ; rr:language "ko" ] ],
      [ rr:predicate :note ; rr:objectMap [ rr:column "note_de" ; rr:language "de" ],
      [ rr:column "note_ko" ; rr:language "ko" ] ] .
$$) AS version \gset

SELECT same_rows('a key is percent-encoded once', 'SELECT ?d { ?d :depth ?n }',
  $$SELECT 'http://y/dock/' || unnest(ARRAY['St.%20Anne%27s%20%28old%29', 'x%252Fy', 'x%2Fy', '부두%20é'])$$);
SELECT same_rows('an IRI that coa made finds its row', format('SELECT ?n { <%s> :depth ?n }', s ->> 'd'),
  'SELECT ' || (s ->> 'n'))
FROM coa.sparql('SELECT * { ?d :depth ?n }') AS s;
SELECT same_rows('OPTIONAL on a property of two tables, after a variable predicate',
  'SELECT ?p ?mine ?its { VALUES ?s { <boat/1> } ?s ?p ?o OPTIONAL { ?s :label ?mine } OPTIONAL { ?o :label ?its } }',
  $$VALUES ('http://y/schema#at', 'Tug', 'x/y'), ('http://y/schema#label', 'Tug', NULL)$$);
SELECT same_rows('OPTIONAL after only a BIND',
  format('SELECT ?b ?l { BIND(<boat/%s> AS ?b) OPTIONAL { ?b :label ?l } }', key),
  format('SELECT %L, (SELECT name FROM boats WHERE id::text = %L)', 'http://y/boat/' || key, key))
FROM unnest(ARRAY['2', '3', 'two', '02', '99999999999']) AS key;
SELECT same_rows('the language tags of two variables',
  'SELECT ?k ?n { ?w :kind ?k ; :note ?n FILTER(LANG(?k) = LANG(?n)) }',
  $$VALUES ('Schlepper', 'alt'), ('Kahn', 'neu'), ('바지선', '새것')$$);
SELECT same_rows('a bigint where the server takes an integer',
  'SELECT (SUBSTR(?m, ?s) AS ?r) { ?d :motto ?m ; :skip ?s }',
  $$VALUES ('chor'), ('')$$);
SELECT same_rows('a zone is never written as hours alone',
  'SELECT (STR(?b) AS ?x) (STR(?s) AS ?y) { ?d :built ?b ; :seen ?s }',
  $$SELECT '2030-01-01T22:00:00Z' AS x, '2030-01-02T03:00:00' AS y$$);

SELECT count(*) AS steps FROM coa.quickstart('yard') \gset
SELECT coa.create_namespace('copy', 'https://coa.example/yard/') AS created \gset
SELECT coa.import_mapping(coa.export_mapping(namespace => 'yard'), namespace => 'copy') AS version \gset

CREATE FUNCTION generated_mapping_holds(namespace text) RETURNS SETOF text LANGUAGE sql AS $$
  SELECT set_config('coa.namespace', namespace, true);
  VALUES
    (same_rows(namespace || ': rows with no key count, with nulls and twins',
    'SELECT (COUNT(*) AS ?n) { ?r a :Reading }', 'SELECT 5')),
    (same_rows(namespace || ': and so do their values', 'SELECT (SUM(?l) AS ?n) { ?r :level ?l }', 'SELECT 7')),
    (same_rows(namespace || ': a table that refers to itself', 'SELECT ?a ?b { ?x :id ?a ; :towedByRef/:id ?b }',
    'VALUES (2, 1), (3, 2)')),
    (same_rows(namespace || ': a link to a unique column of a table with no key',
      'SELECT ?i ?c { ?s :id ?i ; :lockerRef ?l OPTIONAL { ?l :colour ?c } }', $q$VALUES (1, 'red'), (2, NULL)$q$));
$$;
SELECT generated_mapping_holds('yard');
SELECT generated_mapping_holds('copy');

CREATE TABLE yard.fees (id int PRIMARY KEY, due date, paid timestamptz, rate real, sum money, boats int, memo text);
INSERT INTO yard.fees VALUES (1, '2030-01-05', '2030-01-06 23:00Z', 0.25, 120, 4, '12.5'),
  (2, '2030-02-05', '2030-02-01 08:00Z', 1500, 30, 0, 'waived');
SELECT coa.create_namespace('fees', 'http://f/') AS created \gset
SET LOCAL coa.namespace = 'fees';
SELECT coa.import_mapping($$@prefix rr: <http://www.w3.org/ns/r2rml#> . @prefix : <http://f/schema#> .
  @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
  :fees rr:logicalTable [ rr:tableName "fees" ] ; rr:subjectMap [ rr:template "fee/{id}" ] ;
    rr:predicateObjectMap [ rr:predicate :due ; rr:objectMap [ rr:column "due" ; rr:datatype xsd:dateTime ] ],
      [ rr:predicate :paid ; rr:objectMap [ rr:column "paid" ; rr:datatype xsd:date ] ],
      [ rr:predicate :rate ; rr:objectMap [ rr:column "rate" ; rr:datatype xsd:decimal ] ],
      [ rr:predicate :sum ; rr:objectMap [ rr:column "sum" ; rr:datatype xsd:decimal ] ] .
  :shares rr:subjectMap [ rr:template "fee/{id}" ] ; rr:logicalTable [ rr:sqlQuery
      "SELECT id, 100 / boats AS share, memo::numeric AS extra FROM fees WHERE length(btrim(lower(memo))) + boats + 0 > 6" ] ;
    rr:predicateObjectMap [ rr:predicate :share ; rr:objectMap [ rr:column "share" ] ],
      [ rr:predicate :extra ; rr:objectMap [ rr:column "extra" ] ] .
$$) AS version \gset
SELECT is(answers(format('SELECT ?v { ?f %s }', pattern)), expected::jsonb, 'in its declared datatype: ' || pattern)
FROM (VALUES (':due ?v FILTER(?v > "2030-02-01T00:00:00"^^xsd:dateTime)', '["2030-02-05T00:00:00"]'),
             (':paid ?v, "2030-01-06"^^xsd:date', '["2030-01-06"]'),
             (':rate ?v FILTER(?v < 1)', '[0.25]'), (':sum ?v FILTER(?v > 100)', '[120]')) AS t(pattern, expected);
SELECT is(answers(format('SELECT ?v { %s }', pattern)), expected::jsonb, 'only rows that pass WHERE: ' || pattern)
FROM (VALUES ('?f :share ?v', '[25]'), ('?f :extra ?v FILTER(?v > 1)', '[12.5]'),
             ('?f :due [] OPTIONAL { ?f :extra ?v }', '[null, 12.5]')) AS t(pattern, expected);

SELECT coa.load_graph('<a> <n> 1. <a> <n> -2.<a> <n> 3.5. <a> <n> 4.e1. <a> <n> 5.') AS loaded \gset
SELECT is(answers('SELECT ?v { <a> <n> ?v }'), '[-2, 1, 3.5, 5, 40]', 'a number may touch the full stop');
SELECT alike(error_of(format('SELECT coa.import_mapping(%L)', E'[PrefixDeclaration]\n: http://f/')), '42601 %to-r2rml%');
SELECT alike(error_of(format('SELECT coa.import_ontology(%L, ''owl'')', document)), '42601 %Save the ontology as Turtle%')
FROM unnest(ARRAY['<?xml version="1.0"?> <Ontology xmlns="http://www.w3.org/2002/07/owl#" ontologyIRI="urn:o"/>',
                  'Prefix(:=<urn:o#>) Ontology()']) AS document;

SELECT * FROM finish();
ROLLBACK;
