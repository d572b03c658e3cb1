-- Stored graphs: loading, querying, grants, export and dropping.
BEGIN;
SELECT no_plan();

CREATE FUNCTION answers(query text) RETURNS text[] LANGUAGE sql
RETURN ARRAY(SELECT x FROM coa.sparql_rows(query) AS t(x text) ORDER BY x COLLATE "C");
SELECT coa.create_namespace('n', 'http://n.example/') \gset

-- Loading
SELECT is(coa.load_graph('<a> <p> 1, 1, 01, "1", "1"@en, "1"@EN .'), 4::bigint, 'a graph is a set of terms');
SELECT is(coa.load_graph('<a> <p> 1, 2 .'), 1::bigint, 'a second load adds what is new');
SELECT is(answers('SELECT (STR(?o) AS ?x) { <a> <p> ?o }'), '{01,1,1,1,2}', 'no published version is needed');
SELECT is(coa.load_graph('_:x <q> 1 .') + coa.load_graph('_:x <q> 1 .'), 2::bigint, 'each load has its own blank nodes');
SELECT is(coa.load_graph('<a> <r> <b> .', options => '{"replace": true}'), 1::bigint, 'a graph can be replaced');
SELECT is(answers('SELECT ?p { ?s ?p ?o }'), '{http://n.example/r}', 'and nothing of the old one stays');
SELECT is(coa.load_graph('<s> <p> 0 . <g1> { <s> <p> 1 } <g2> { <s> <p> 2 }', 'TriG', 'g0', 'http://n.example/'),
          3::bigint, 'TriG fills its own graphs, and the named one with the rest');
SELECT is(answers('SELECT ?g { GRAPH ?g { <s> <p> 0 } }'), '{http://n.example/g0}');
SELECT is(coa.load_graph('', graph => '<urn:x:empty>'), 0::bigint, 'an empty document makes an empty graph');
SELECT is(cardinality(answers('SELECT ?g { GRAPH ?g {} }')), 4, 'which a query sees');
SELECT bag_eq('SELECT graph, triples FROM coa.graphs', $$VALUES (NULL, 1), ('urn:x:empty', 0),
  ('http://n.example/g0', 1), ('http://n.example/g1', 1), ('http://n.example/g2', 1)$$);

SELECT string_agg(md5(i::text), '') AS long FROM generate_series(1, 2000) AS i \gset
SELECT coa.load_graph(format('<%1$s> <%1$s> "%1$s" .', :'long'), graph => 'long') \gset
SET LOCAL enable_seqscan = off;
SELECT is(answers(format('SELECT ?s FROM <long> { ?s <%1$s> "%1$s" }', :'long')), ARRAY['http://n.example/' || :'long'],
          'long terms are indexed');
RESET enable_seqscan;
SELECT coa.drop_graph('long') \gset

-- Bad input
SELECT throws_like($$SELECT coa.load_graph(E'<a> <p> 5 .\n<a> <p> .', options => '{"replace": true}')$$,
                   'invalid Turtle at line 2%');
SELECT is(answers('SELECT ?p { ?s ?p ?o }'), '{http://n.example/r}', 'a bad document changes nothing');
SELECT throws_ok('SELECT coa.load_graph(NULL)', '22004');
SELECT throws_ok($$SELECT coa.load_graph('', 'yaml')$$, '22023');
SELECT throws_ok($$SELECT coa.load_graph('', graph => 'a b')$$, '22023');
SELECT throws_ok($$SELECT coa.load_graph('', base => 'relative')$$, '22023');
SELECT throws_ok($$SELECT coa.load_graph('', options => '{"replaces": true}')$$, '22023');
SELECT throws_ok($$SELECT coa.load_graph('', graph => 'urn:coa:ontology')$$, '22023');
SELECT throws_ok($$SELECT coa.load_graph('<urn:coa:provenance> { <a> <b> <c> }', 'trig')$$, '22023');
SELECT throws_ok($$SELECT coa.load_graph(string_agg(format('<g%s> { <a> <b> <c> }', i), ''), 'trig')
                   FROM generate_series(1, 501) AS i$$, '54000');
SELECT throws_ok($$SELECT coa.drop_graph('g3')$$, '42704');

-- Grants
CREATE ROLE graph_steward;
CREATE ROLE "Graph reader";
SELECT coa.grant_access('graph_steward', 'steward'), coa.grant_access('Graph reader', 'reader') \gset
SET ROLE graph_steward;
SELECT coa.load_graph('<s> <p> "own" .', graph => 'own'), coa.grant_graph('Graph reader', 'g1') \gset
SELECT is(answers('SELECT ?o { GRAPH ?g { ?s ?p ?o } }'), '{own}', 'a steward reads what it loaded');
SELECT table_schema || '.' || table_name AS own FROM coa.graphs WHERE graph LIKE '%/own' \gset
SELECT throws_ok(format('DELETE FROM %s', :'own'), '42501', NULL, 'but cannot write to the table');

SET ROLE "Graph reader";
SELECT is(answers('SELECT ?g { GRAPH ?g { ?s ?p ?o } }'), '{http://n.example/g1}', 'a reader sees the granted graph');
SELECT throws_ok($$SELECT coa.sparql('SELECT * { GRAPH <g2> { ?s ?p ?o } }')$$, '42501');
SELECT results_eq('SELECT graph FROM coa.graphs WHERE triples IS NOT NULL', $$VALUES ('http://n.example/g1')$$,
                  'and no count of another');
SELECT results_eq('SELECT coa.export_graph()', ARRAY[
  '<http://n.example/s> <http://n.example/p> "1"^^<http://www.w3.org/2001/XMLSchema#integer> <http://n.example/g1> .']);
SELECT throws_ok($$SELECT coa.load_graph('')$$, '42501');
SELECT throws_ok($$SELECT coa.grant_graph('Graph reader', 'g2')$$, '42501');
SELECT throws_ok($$SELECT coa.drop_graph('g1')$$, '42501');

SET ROLE graph_steward;
SELECT coa.revoke_graph('Graph reader', 'g1') \gset
GRANT SELECT ON :own TO "Graph reader";
SET ROLE "Graph reader";
SELECT is(answers('SELECT ?o { GRAPH ?g { ?s ?p ?o } }'), '{own}', 'a revocation and a plain GRANT hold at once');
RESET ROLE;

-- With mapped tables
CREATE TABLE parts (id integer PRIMARY KEY, name text);
INSERT INTO parts VALUES (1, 'bolt'), (2, 'nut');
SELECT coa.add_source('public', '{parts}'), coa.scan(), coa.approve_all(), coa.accept(coa.induce()) \gset
SELECT coa.load_graph('<parts/2> <recalled> true; <schema#name> "nut" . <parts/02> <recalled> true .') \gset
SELECT is(answers('SELECT ?name { ?part <recalled> true; a :Part; :name ?name }'), '{nut}',
          'stored triples join mapped ones, and one that is both counts once');
SELECT is((SELECT count(*) FROM coa.export_graph() AS line WHERE line LIKE '%"nut"%'), 1::bigint);

SELECT is(answers('SELECT ?c { GRAPH <urn:coa:ontology> { ?c a owl:Class } }'), '{http://n.example/schema#Part}',
          'the ontology is a graph');
SELECT is_empty($$SELECT FROM coa.export_graph() AS line WHERE line LIKE '%owl#%'$$, 'that is not exported');
CREATE ROLE graph_stranger;
SET ROLE graph_stranger;
SELECT throws_ok($$SELECT coa_runtime.ontology_triples('n')$$, '42501');
RESET ROLE;

-- Documents
SELECT is(coa.sparql_text('SELECT ?name { ?p :name ?name } ORDER BY ?name', 'CSV'), E'name\r\nbolt\r\nnut\r\n');
SELECT is(coa.sparql_text('ASK { ?p :name "nut" }', 'json')::jsonb, '{"head": {}, "boolean": true}');
SELECT is(coa.sparql_text('CONSTRUCT { <s> a ?c } { ?p a ?c }', 'turtle'),
          E'@prefix : <http://n.example/schema#> .\n\n<http://n.example/s> a :Part .\n');
SELECT throws_ok($$SELECT coa.sparql_text('ASK {}', 'turtle')$$, '22023');
SELECT is(coa.sparql_text('SELECT ?o FROM <g0> { <s> <p> ?o } ORDER BY ?o', 'csv', options::jsonb), expected, options)
FROM (VALUES ('{}', E'o\r\n0\r\n'), ('{"default_graphs": ["g1"]}', E'o\r\n1\r\n'),
             ('{"default_graphs": ["g1", "http://n.example/g2"]}', E'o\r\n1\r\n2\r\n'),
             ('{"named_graphs": ["g1"]}', E'o\r\n')) AS datasets (options, expected);
SELECT is(coa.sparql_text('SELECT ?o { GRAPH ?g { <s> <p> ?o } }', 'csv', '{"named_graphs": ["g2"]}'), E'o\r\n2\r\n');
SELECT throws_ok($$SELECT coa.sparql_text('ASK {}', 'csv', '{"named_graphs": ["a b"]}')$$, '22023');
SELECT throws_ok($$SELECT coa.sparql_text('ASK {}', 'csv', '{"graphs": []}')$$, '22023');
SELECT is(coa.current_namespace(), 'n');

-- Dropping
SELECT coa.drop_graph(), coa.drop_graph('own') \gset
SELECT is(to_regclass(:'own'), NULL, 'a graph takes its table with it');
SELECT is(answers('SELECT DISTINCT ?s { ?s ?p ?o }'), '{http://n.example/parts/1,http://n.example/parts/2}');
SELECT coa.drop_namespace('n') \gset
SELECT is_empty($$SELECT FROM pg_tables WHERE schemaname = 'coa_graphs'$$, 'and a namespace all its graphs');

SELECT * FROM finish();
ROLLBACK;
