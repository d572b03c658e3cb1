-- A property that many tables share is looked up by subject, which must find the same rules.
BEGIN;
SELECT plan(8);

CREATE SCHEMA wide;
SELECT format($$CREATE TABLE wide.t%1$s (id integer PRIMARY KEY, name text, prior_id integer REFERENCES wide.t1, only_%1$s integer);
                INSERT INTO wide.t%1$s VALUES (1, 'of %1$s', 1, %1$s)$$, n) FROM generate_series(1, 20) AS n \gexec
CREATE TABLE wide.loose AS SELECT 'of loose' AS name;
SELECT count(*) AS steps FROM coa.quickstart('wide') \gset

CREATE FUNCTION pg_temp.names(pattern text) RETURNS text LANGUAGE sql AS $$
  SELECT string_agg(n, ', ' ORDER BY n) FROM coa.sparql_rows('SELECT ?n {' || pattern || '}') AS t(n text)
$$;

SELECT is(pg_temp.names('?x :name ?n ; a :T7'), 'of 7', 'by class');
SELECT is(pg_temp.names('?x :name ?n ; :only12 ?v'), 'of 12', 'by a rarer property');
SELECT is(pg_temp.names('?y :name ?n . ?x :prior ?y ; a :T7'), 'of 1', 'along a link');
SELECT is(pg_temp.names('<t3/1> :name ?n'), 'of 3', 'by a constant');
SELECT is(pg_temp.names('<t4/1> :name ?n'), 'of 4', 'and by another table''s in the same shape of query');
SELECT is(pg_temp.names('VALUES ?x { <t2/1> <t20/1> <none/1> } ?x :name ?n'), 'of 2, of 20', 'by a list');
SELECT is(pg_temp.names('?x a :Loose OPTIONAL { ?x :name ?n }'), 'of loose', 'a row without a key');
SELECT is((SELECT count(*) FROM coa.sparql('SELECT ?n { ?x :name ?n }')), 21::bigint, 'with nothing known, every table');

SELECT * FROM finish();
ROLLBACK;
