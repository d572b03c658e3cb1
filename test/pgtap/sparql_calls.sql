-- The functions' arguments: params, column lists and views, and the errors that bad ones get.
BEGIN;
SELECT no_plan();
SET LOCAL client_min_messages = warning;
\ir support/sparql.sql
\ir support/library.sql

-- params
SELECT is(answers(query, params::jsonb), expected::jsonb, description) FROM (VALUES
  ('a string', 'SELECT ?id { ?a :name ?n ; :id ?id }', $${"n": "O'Brien"}$$, '[4]'),
  ('a number', 'SELECT ?t { ?b :pages ?n ; :title ?t }', '{"?n": 90}', '["100% Cotton"]'),
  ('a decimal', 'SELECT ?id { ?b :price ?p ; :id ?id FILTER(?p > ?least) }', '{"$least": 19.99}', '[3, 10]'),
  ('a whole number meets a decimal column', 'SELECT ?id { ?b :price ?p ; :id ?id FILTER(?p = ?x) }', '{"x": 20}', '[3]'),
  ('a boolean', 'SELECT ?id { ?b :inPrint ?p ; :id ?id }', '{"p": false}', '[2, 6]'),
  ('a string as a subject', 'SELECT ?t { ?b :title ?t }', '{"b": "https://coa.example/library/books/5"}', '["Beowulf"]'),
  ('a string as a link', 'SELECT ?id { ?b :author ?a ; :id ?id }', '{"a": "https://coa.example/library/authors/2"}', '[3, 10]'),
  ('a string compared with an IRI', 'SELECT ?t { ?b :title ?t FILTER(?b = ?x) }', '{"x": "https://coa.example/library/books/5"}', '["Beowulf"]'),
  ('a string as a class', 'SELECT (COUNT(*) AS ?n) { ?x a ?c }', '{"c": "https://coa.example/library/schema#Loan"}', '[5]'),
  ('a string as a date', 'SELECT ?id { ?l :lent ?d ; :id ?id }', '{"d": "2024-03-01"}', '[3, 5]'),
  ('a string compared with a date', 'SELECT ?id { ?l :lent ?d ; :id ?id FILTER(?d < ?x) }', '{"x": "2024-02-01"}', '[1, 4]'),
  ('a string in a list of dates', 'SELECT ?id { ?l :lent ?d ; :id ?id FILTER(?d IN (?x)) }', '{"x": "2024-01-31"}', '[1]'),
  ('a string is no number', 'SELECT ?t { ?b :pages ?n ; :title ?t }', '{"n": "90"}', '[]'),
  ('an IRI object', 'SELECT ?t { ?b :title ?t }', '{"b": {"type": "uri", "value": "https://coa.example/library/books/5"}}', '["Beowulf"]'),
  ('a typed object', 'SELECT (YEAR(?d) AS ?y) { }', '{"d": {"type": "literal", "value": "2020-01-02", "datatype": "xsd:date"}}', '[2020]'),
  ('a tagged object', 'SELECT (LANG(?s) AS ?l) { }', '{"s": {"type": "literal", "value": "책", "xml:lang": "KO"}}', '["ko"]'),
  ('it can be selected', 'SELECT ?n { ?b :pages ?n }', '{"n": 220}', '[220, 220]'),
  ('it can be grouped by', 'SELECT (COUNT(*) AS ?c) { ?b :pages ?n } GROUP BY ?n', '{"n": 220}', '[2]'),
  ('it holds in OPTIONAL', 'SELECT (COUNT(?b) AS ?c) { ?a a :Author OPTIONAL { ?b :author ?a ; :pages ?n } }', '{"n": 220}', '[2]'),
  ('it holds in EXISTS', 'SELECT ?t { ?b :title ?t FILTER EXISTS { [] :book ?b ; :fine ?f } }', '{"f": 7}', '["Beowulf"]'),
  ('it holds in a subquery', 'SELECT ?c { { SELECT (COUNT(*) AS ?c) { ?b :pages ?n } } }', '{"n": 220}', '[2]'),
  ('it narrows VALUES', 'SELECT ?y { VALUES (?x ?y) { (1 "a") (2 "b") } }', '{"x": 2}', '["b"]'),
  ('a pattern', 'SELECT ?id { ?b :title ?t ; :id ?id FILTER(REGEX(?t, ?r)) }', '{"r": "^B"}', '[5, 10]'),
  ('wildcards of LIKE are text', 'SELECT ?id { ?b :title ?t ; :id ?id FILTER(CONTAINS(?t, ?s)) }', '{"s": "_"}', '[6]'),
  ('none', 'ASK { }', '{}', '[true]')
) AS c(description, query, params, expected);

CREATE TABLE hostile AS SELECT 100 + n::integer AS id, value FROM unnest(ARRAY[
  $$'; DROP TABLE library.books; --$$, $$" } UNION { ?s ?p ?o } #$$, '\', $$\' OR true --$$, '$1', '$$', '%', '\u0022', E'a\r\nb', ''
]) WITH ORDINALITY AS h(value, n);
INSERT INTO members SELECT id, value FROM hostile;
SELECT is(answers('SELECT ?id { ?m :name ?n ; :id ?id }', jsonb_build_object('n', value)), jsonb_build_array(id),
  'a parameter stays text: ' || id) FROM hostile;
SELECT same_rows('a literal stays text: ' || id, format('SELECT ?id ?v { ?m :name %1$s ; :id ?id BIND(%1$s AS ?v) }', to_jsonb(value)),
  format('SELECT %s, %L::text', id, value)) FROM hostile WHERE value <> '\u0022';

SELECT matches(sparql_error('SELECT ?t { ?b :title ?t BIND(1 AS ?one) }', params::jsonb), expected, 'params ' || params) FROM (VALUES
  ('[1]', '^22023.*JSON object'), ('{"tt": 1}', '^42P02.*"tt".*\?t'), ('{"t": null}', '^22023.*"t"'), ('{"t": [1]}', '^22023.*"t"'),
  ('{"t": 1, "?t": 2}', '^22023.*twice'), ('{"b": {"type": "uri", "value": "a b>"}}', '^22023.*"b"'), ('{"one": 1}', '^22023.*also bound')
) AS c(params, expected);

-- Errors
SELECT matches(sparql_error(query), expected, description) FROM (VALUES
  ('a syntax error has its place', E'SELECT ?t {\n  ?b :title ?t ;\n  ?t }', '^42601.*line 3, column 6'),
  ('columns count characters', E'SELECT ?제목 {\r\n ?책 :title ?제목 ) }', '^42601.*line 2, column 16'),
  ('an open string', 'SELECT * { ?b :title "x }', '^42601.*line 1, column 22'),
  ('an empty query', '', '^42601'),
  ('an undeclared prefix', 'SELECT * { ?b foaf:name ?n }', '^42.*foaf'),
  ('an ungrouped variable', 'SELECT ?t (COUNT(*) AS ?n) { ?b :title ?t }', '^42.*\?t'),
  ('an unknown class', 'SELECT * { ?b a :Books }', '^42704.*class :Books.*line 1, column 17.*nearest names are :Book'),
  ('an unknown property', 'SELECT * { ?b :titel ?t }', '^42704.*property :titel.*nearest names are :title'),
  ('the column''s own spelling', 'SELECT * { ?b :in_print ?t }', '^42704.*nearest names are :inPrint'),
  ('a class used as a property', 'SELECT * { ?b :Author ?a }', '^42704.*There is a class.*:author'),
  ('inside OPTIONAL', 'SELECT * { ?b a :Book OPTIONAL { ?b :prize ?p } }', '^42704.*:price'),
  ('inside NOT EXISTS', 'SELECT * { ?b a :Book FILTER NOT EXISTS { ?b :prize ?p } }', '^42704.*:price'),
  ('after a pattern that cannot match', 'SELECT * { <books/x> :title ?t FILTER EXISTS { ?b :prize ?p } }', '^42704.*:price'),
  ('inside VALUES', 'SELECT * { VALUES ?c { :Bok } ?b a ?c }', '^42704.*:Book'),
  ('inside FILTER', 'SELECT * { ?b ?p ?o FILTER(?p = :titel) }', '^42704.*:title'),
  ('another vocabulary is no error', 'SELECT * { ?b <http://example.com/title> ?t }', '^no error'),
  ('an unknown function', 'SELECT (<http://example.com/f>(1) AS ?x) { }', '^0A000.*example.com/f'),
  ('an update', 'DELETE WHERE { ?s ?p ?o }', '^0A000.*Update'),
  ('an invalid constant regex', 'SELECT * { ?b :title ?t FILTER(REGEX(?t, "(")) }', '^2201B'),
  ('a byte order mark and comments', E'\uFEFF# all\r\nselect * where { ?b a :Book } # done', '^no error'),
  ('no query', NULL, '^22004'),
  ('too long', 'ASK { }' || repeat(' ', 4 * 1024 * 1024), '^54000'),
  ('too deep', 'ASK ' || repeat('{', 100000), '^54001.*128'),
  ('too many patterns', 'ASK { ' || repeat('?b :title ?t . ', 2001) || '}', '^54001.*2000'),
  ('too long a chain', 'ASK { FILTER(1' || repeat(' - 1', 100000) || ') }', '^54001')
) AS c(description, query, expected);
SELECT is(answers(format('SELECT (COUNT(*) AS ?n) { VALUES ?b { %s } ?b :title ?t }', string_agg(format('<books/%s>', n), ' '))), '[7]',
  'a long list is within the limits') FROM generate_series(1, 10000) AS n;
SELECT throws_ok($$SELECT coa.sparql('ASK { }', options => '{"typo": 1}')$$, '22023');
SELECT is(coa.sparql('ASK { }', 'null', 'null'), coa.sparql('ASK { }'), 'a JSON null is no params and no options');
SELECT is(coa.sparql_text('ASK { }', 'json', 'null'), coa.sparql_text('ASK { }', 'json'));

-- Column lists
SELECT matches(error_of($$SELECT * FROM coa.sparql_rows('SELECT ?b ?t { ?b :title ?t }') AS t(b text)$$), '^42804.*2 columns');
SELECT matches(error_of($$SELECT coa.sparql_rows('ASK { }')$$), '^0A000.*column definition list');
SELECT throws_ok($$SELECT * FROM coa.sparql_rows('SELECT ?t { ?b :title ?t }') AS t(n integer)$$, '22P02');
SELECT results_eq($$SELECT a, b, c::text FROM coa.sparql_rows('SELECT ?n ?p (?p AS ?q) { <books/10> :pages ?n ; :price ?p }')
                    AS t(a text, b float8, c numeric(4, 1))$$, $$VALUES ('520', 31.99::float8, '32.0')$$, 'values take the listed types');
CREATE DOMAIN thin AS integer CHECK (VALUE < 500);
SELECT throws_ok($$SELECT * FROM coa.sparql_rows('SELECT ?n { ?b :pages ?n }') AS t(n thin)$$, '23514', NULL, 'a listed domain is checked');
SELECT results_eq($$SELECT t.n FROM generate_series(1, 3) AS i, coa.sparql_rows('SELECT ?n { ?b :id ?id ; :pages ?n }',
                    jsonb_build_object('id', i)) AS t(n integer)$$, ARRAY[190, 220, 510], 'a lateral call runs for each row');

-- Views
SELECT is(coa.create_sparql_view('library."Price list"', 'SELECT ?title ?price ?b { ?b :title ?title ; :price ?price }')::text,
  '"Price list"', 'the view is returned');
SELECT is((columns_of('TABLE "Price list"')).types, '{text,numeric,text}', 'its columns are typed');
UPDATE books SET price = 1 WHERE id = 2;
SELECT bag_eq('SELECT title, price FROM "Price list"', 'SELECT title, price FROM books', 'it shows the rows of now');
SELECT coa.create_sparql_view('library."Price list"', 'SELECT ?pages { <books/1> :pages ?pages }') \gset
SELECT results_eq('SELECT pages FROM "Price list"', ARRAY[190], 'it can be replaced');
SELECT bag_eq('SELECT namespace, table_name, query FROM coa.sparql_views',
  $$VALUES ('library', 'Price list', 'SELECT ?pages { <books/1> :pages ?pages }')$$, 'and is listed');
CREATE VIEW mine AS SELECT 1 AS n;
SELECT throws_ok($$SELECT coa.create_sparql_view('mine', 'SELECT (2 AS ?n) { }')$$, '42P07', NULL, 'another view is never replaced');
SELECT throws_ok($$SELECT coa.create_sparql_view('v AS SELECT 1; --', 'ASK { }')$$, '22023', NULL, 'a name is only a name');

-- The tables change under a published version.
ALTER TABLE authors DROP born;
SELECT matches(sparql_error('SELECT * { ?a :born ?d }'), '^42703.*born.*coa.scan');
DROP TABLE loans;
SELECT matches(sparql_error('SELECT * { ?l a :Loan }'), '^42P01.*loans.*coa.scan');
SELECT is(answers('SELECT ?n { <authors/1> :name ?n }'), '["Han"]', 'the rest still answers');

SELECT * FROM finish();
ROLLBACK;
