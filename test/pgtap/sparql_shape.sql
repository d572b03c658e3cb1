-- The SQL is what an expert would write.
BEGIN;
SELECT no_plan();
\ir support/sparql.sql
\ir support/library.sql

CREATE FUNCTION tables_in(query text) RETURNS text
RETURN (SELECT string_agg(m[1], ' ' ORDER BY m[1]) FROM regexp_matches(coa.sparql_to_sql(query), '\mlibrary\.(\w+)', 'g') AS m);

CREATE TABLE shapes (description text, query text, tables text, absent text);
INSERT INTO shapes VALUES
  ('one scan for a row''s properties', 'SELECT ?t ?n { ?b a :Book ; :id ?id ; :title ?t ; :pages ?n }', 'books', 'DISTINCT|NULL|WHERE|https'),
  ('OPTIONAL on the same row', 'SELECT ?t ?p ?i { ?b :title ?t OPTIONAL { ?b :price ?p } OPTIONAL { ?b :inPrint ?i } }', 'books', 'JOIN|CASE|NULL'),
  ('a shared name is pruned by its neighbour', 'SELECT ?n { ?x :name ?n ; :born ?d }', 'authors', 'UNION|DISTINCT'),
  ('and by a link', 'SELECT ?n { ?l :member ?m . ?m :name ?n }', 'loans members', 'UNION|DISTINCT|NULL|\|\|'),
  ('and by a constant', 'SELECT ?n { <members/1> :name ?n ; :id ?id }', 'members', 'UNION|https|::text'),
  ('and by VALUES', 'SELECT ?n { VALUES ?m { <members/1> <members/2> } ?m :name ?n }', 'members', 'UNION|https'),
  ('joins are on keys', 'SELECT ?t ?n ?d { ?l :lent ?d ; :book ?b . ?b :title ?t ; :author ?a . ?a :name ?n }',
   'authors books loans', 'DISTINCT|NULL|\|\||::text'),
  ('DISTINCT over a key', 'SELECT DISTINCT ?b ?t { ?b :title ?t }', 'books', 'DISTINCT|GROUP'),
  ('tables that cannot overlap', 'SELECT ?x ?n { ?x :name ?n }', 'authors members', 'DISTINCT|UNION(?! ALL)'),
  ('a comparison implies its null test', 'SELECT ?p { ?b :price ?p FILTER(?p > 3) }', 'books', 'NULL'),
  ('a count', 'SELECT (COUNT(*) AS ?n) { ?l a :Loan }', 'loans', 'DISTINCT|WHERE|https'),
  ('groups are by key', 'SELECT (COUNT(*) AS ?n) { ?l :book ?b } GROUP BY ?b', 'books loans', 'https|DISTINCT'),
  ('a sort on a column that is never null', 'SELECT ?n { ?b :pages ?n } ORDER BY DESC(?n)', 'books', 'NULLS');
SELECT is(tables_in(query), tables, description || ': tables') FROM shapes;
SELECT doesnt_match(coa.sparql_to_sql(query), absent, description) FROM shapes;

SELECT matches(coa.sparql_to_sql('SELECT ?t { <books/3> :title ?t }'), '\mid = 3\M', 'a constant IRI is a typed comparison');
SELECT is(tables_in('SELECT ?t { <books/x> :title ?t }'), NULL, 'an IRI that fits no row reads no table');
SELECT is(coa.sparql_to_sql(query), coa.sparql_to_sql(query || ' # again'), 'the same SQL each time: ' || description) FROM shapes;

CREATE INDEX ON books (title text_pattern_ops);
CREATE INDEX ON books (price);
CREATE INDEX ON books (author_id);
CREATE INDEX ON loans (lent);
SET LOCAL enable_seqscan = off;
SET LOCAL enable_bitmapscan = off;
SELECT matches(plan_of(query), 'Index Cond: [^\n]*' || condition, 'an index serves ' || query) FROM (VALUES
  ('SELECT ?t { <books/3> :title ?t }', 'id = 3'),
  ('SELECT ?t { ?b :title ?t FILTER(?b = <books/3>) }', 'id = 3'),
  ('SELECT ?t { ?b :title ?t FILTER(?b IN (<books/3>, <books/4>)) }', 'id = ANY'),
  ('SELECT ?t { ?b :title ?t VALUES ?b { <books/3> <books/4> } }', 'id = '),
  ('SELECT ?t { ?b :id 3 ; :title ?t }', 'id = 3'),
  ('SELECT ?b { ?b :author <authors/1> }', 'author_id = 1'),
  ('SELECT ?b { ?b :price ?p FILTER(?p > 30) }', 'price > '),
  ('SELECT ?b { ?b :title "Beowulf" }', 'title = '),
  ('SELECT ?b { ?b :title ?t FILTER(STRSTARTS(?t, "Be")) }', 'title ~>=~'),
  ('SELECT ?l { ?l :lent ?d FILTER(?d >= "2024-03-01"^^xsd:date) }', 'lent >= ')
) AS c(query, condition);
SELECT doesnt_match(plan_of('SELECT ?l ?d { ?l :lent ?d } ORDER BY DESC(?d) LIMIT 2'), 'Sort', 'an index serves the top rows');

SELECT * FROM finish();
ROLLBACK;
