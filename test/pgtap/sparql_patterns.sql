-- Each operator of SPARQL against the plain SQL that means the same.
BEGIN;
SELECT no_plan();
SET LOCAL client_min_messages = warning;
\ir support/sparql.sql
\ir support/library.sql

-- Basic patterns
SELECT same_rows('a class', 'SELECT ?b { ?b a :Book }', $$SELECT 'https://coa.example/library/books/' || id FROM books$$);
SELECT same_rows('a null is no triple', 'SELECT ?t ?p { ?b :title ?t ; :price ?p }',
  'SELECT title, price FROM books WHERE price IS NOT NULL');
SELECT same_rows('a property of two tables', 'SELECT ?n { ?x :name ?n }',
  'SELECT name FROM authors UNION ALL SELECT name FROM members');
SELECT same_rows('a chain of links', 'SELECT ?m ?a { ?l :member [ :name ?m ] ; :book/:author/:name ?a }',
  'SELECT m.name, a.name FROM loans l JOIN members m ON m.id = member_id JOIN books b ON b.id = book_id
   JOIN authors a ON a.id = author_id');
SELECT same_rows('a join on a value', 'SELECT ?a ?m { ?x a :Author ; :name ?a ; :country ?c . ?y a :Member ; :name ?m ; :country ?c }',
  'SELECT a.name, m.name FROM authors a JOIN members m USING (country)');
SELECT same_rows('two rows of one table', 'SELECT ?t ?u { ?x :title ?t ; :pages ?n . ?y :title ?u ; :pages ?n FILTER(?x != ?y) }',
  'SELECT x.title, y.title FROM books x JOIN books y ON x.pages = y.pages AND x.id <> y.id');
SELECT same_rows('a cross product', 'SELECT (COUNT(*) AS ?n) { ?b a :Book . ?m a :Member }', 'SELECT count(*) FROM books, members');
SELECT same_rows('a constant subject', 'SELECT ?t ?n { <books/3> :title ?t ; :pages ?n }', 'SELECT title, pages FROM books WHERE id = 3');
SELECT same_rows('a constant object', 'SELECT ?t { ?b :author <authors/2> ; :title ?t }', 'SELECT title FROM books WHERE author_id = 2');
SELECT same_rows('every property of a row', 'SELECT (STRAFTER(STR(?p), "#") AS ?name) ?o { <members/2> ?p ?o }',
  $$VALUES ('type', 'https://coa.example/library/schema#Member'), ('id', '2'), ('name', 'Ada')$$);
SELECT same_rows('all that points at a row', 'SELECT ?s { ?s ?p <authors/3> }',
  $$VALUES ('https://coa.example/library/books/4'), ('https://coa.example/library/authors/5')$$);

-- FILTER
SELECT same_rows('FILTER ' || condition,
  format('SELECT ?id { ?b a :Book ; :id ?id ; :title ?title ; :pages ?pages OPTIONAL { ?b :price ?price }
          OPTIONAL { ?b :inPrint ?inPrint } FILTER(%s) }', condition), 'SELECT id FROM books WHERE ' || predicate)
FROM (VALUES
  ('?price = 12.5', 'price = 12.5'), ('?price != 12.5', 'price <> 12.5'), ('!(?price > 10)', 'price <= 10'),
  ('?pages > 189.5 && ?pages < 2.2e2', 'pages = 190'), ('?pages < 99999999999999999999', 'true'),
  ('?price > 15 || ?inPrint', 'price > 15 OR in_print'), ('!(?price > 15 && ?inPrint)', 'NOT (price > 15 AND in_print)'),
  ('?price', 'price <> 0'), ('!BOUND(?price)', 'price IS NULL'), ('?inPrint = false', 'NOT in_print'),
  ('?pages IN (90, 220.0, "x")', 'pages IN (90, 220)'), ('?price NOT IN (5, 20)', 'price NOT IN (5, 20)'),
  ('?pages / ?price > 15', 'pages / nullif(price, 0) > 15'), ('?pages / 100 = 1.9', 'pages = 190'),
  ('?pages * 2147483647 > 0', 'true'), ('-?pages + 100 > 0', 'pages < 100'),
  ('COALESCE(?price, 99) > 30', 'coalesce(price, 99) > 30'), ('IF(?inPrint, ?pages, 0) < 150', 'in_print AND pages < 150 OR NOT in_print'),
  ('CONTAINS(?title, "%")', 'id = 4'), ('CONTAINS(?title, "_")', 'id = 6'), ('STRSTARTS(?title, "B")', $$title LIKE 'B%'$$),
  ('STRENDS(LCASE(?title), "rose")', 'id = 3'), ('REGEX(?title, "^b.*[of]$", "i")', $$title ~* '^b.*[of]$'$$),
  ('?title < "C"', $$title COLLATE "C" < 'C'$$), ('STRLEN(?title) = 3', 'length(title) = 3'), ('?title > 5', 'false'),
  ('STR(?pages) = "220"', 'pages = 220'), ('?b IN (<books/1>, <books/10>, <authors/2>)', 'id IN (1, 10)'),
  ('?b != <books/01>', 'true'), ('isIRI(?b) && isNumeric(?price)', 'price IS NOT NULL'), ('?nothing = 1 || ?id = 2', 'id = 2')
) AS c(condition, predicate);
SELECT same_rows('dates', 'SELECT ?id (MONTH(?d) AS ?m) { ?l :lent ?d ; :id ?id FILTER(?d >= "2024-02-29"^^xsd:date) }',
  $$SELECT id, extract(month FROM lent) FROM loans WHERE lent >= '2024-02-29'$$);
SELECT same_rows('a date against a dateTime', 'SELECT ?id { ?l :lent ?d ; :id ?id FILTER(?d < "2024-02-29T00:00:01"^^xsd:dateTime) }',
  $$SELECT id FROM loans WHERE lent <= '2024-02-29'$$);
SELECT same_rows('a filter sees its own group only', 'SELECT ?t { ?b :title ?t ; :pages ?n { FILTER(?n > 0) } }',
  'SELECT title FROM books WHERE false');

-- OPTIONAL
SELECT same_rows('an optional link', 'SELECT ?t ?n { ?b :title ?t OPTIONAL { ?b :author ?a . ?a :name ?n } }',
  'SELECT title, name FROM books LEFT JOIN authors a ON a.id = author_id');
SELECT same_rows('optional children', 'SELECT ?n ?t { ?a a :Author ; :name ?n OPTIONAL { ?b :author ?a ; :title ?t } }',
  'SELECT name, title FROM authors a LEFT JOIN books ON a.id = author_id');
SELECT same_rows('all of an optional group or none', 'SELECT ?n ?c ?d { ?a a :Author ; :name ?n OPTIONAL { ?a :country ?c ; :born ?d } }',
  'SELECT name, CASE WHEN born IS NOT NULL THEN country END, CASE WHEN country IS NOT NULL THEN born END FROM authors');
SELECT same_rows('nested', 'SELECT ?t ?c ?d { ?b :title ?t OPTIONAL { ?b :author ?a . ?a :country ?c OPTIONAL { ?a :born ?d } } }',
  'SELECT title, country, born FROM books LEFT JOIN authors a ON a.id = author_id AND country IS NOT NULL');
SELECT same_rows('a filter inside sees the left side', 'SELECT ?t ?p { ?b :title ?t ; :pages ?n OPTIONAL { ?b :price ?p FILTER(?n > 200) } }',
  'SELECT title, CASE WHEN pages > 200 THEN price END FROM books');
SELECT same_rows('a constant inside', 'SELECT ?t ?n { ?b :title ?t OPTIONAL { ?b :author [ :country "KR" ; :name ?n ] } }',
  $$SELECT title, name FROM books LEFT JOIN authors a ON a.id = author_id AND country = 'KR'$$);
SELECT same_rows('a constant bound inside', 'SELECT ?t ?s { ?b :title ?t OPTIONAL { ?b :inPrint true BIND("yes" AS ?s) } }',
  $$SELECT title, CASE WHEN in_print THEN 'yes' END FROM books$$);
SELECT same_rows('a value that is never null, bound inside',
  'SELECT ?t ?f { ?b :title ?t OPTIONAL { ?l :book ?b OPTIONAL { ?l :fine ?x } BIND(COALESCE(?x, -1) AS ?f) } }',
  'SELECT title, f FROM books b LEFT JOIN (SELECT book_id, coalesce(fine, -1) AS f FROM loans) l ON book_id = b.id');
SELECT same_rows('the first optional to match wins',
  'SELECT ?n ?v { ?a a :Author ; :name ?n OPTIONAL { ?a :country ?v } OPTIONAL { ?a :name ?v } }',
  'SELECT name, coalesce(country, name) FROM authors');
SELECT same_rows('an unbound variable joins with anything',
  'SELECT ?n ?m { ?a a :Author ; :name ?n OPTIONAL { ?a :country ?c } ?x a :Member ; :country ?c ; :name ?m }',
  'SELECT a.name, m.name FROM authors a JOIN members m ON m.country = coalesce(a.country, m.country)');

-- UNION, BIND and VALUES
SELECT same_rows('UNION keeps duplicates', 'SELECT ?t { { ?b :title ?t ; :pages 220 } UNION { ?b :title ?t ; :inPrint false } }',
  'SELECT title FROM books WHERE pages = 220 UNION ALL SELECT title FROM books WHERE NOT in_print');
SELECT same_rows('UNION of different variables', 'SELECT ?t ?f { { ?b :title ?t } UNION { ?l :fine ?f } }',
  'SELECT title, NULL FROM books UNION ALL SELECT NULL, fine FROM loans WHERE fine IS NOT NULL');
SELECT is(answers('SELECT ?v { { <books/1> :title ?v } UNION { <books/1> :price ?v } UNION { <books/1> :inPrint ?v } }'),
  '["Vegetarian", 12.5, true]', 'each value of a mixed variable keeps its JSON type');
SELECT same_rows('BIND', 'SELECT ?label ?each { ?b :title ?t ; :pages ?n ; :price ?p BIND(CONCAT(UCASE(?t), "/", STR(?n)) AS ?label)
  BIND(ROUND(?n / ?p) AS ?each) }',
  $$SELECT upper(title) || '/' || pages, round(pages / nullif(price, 0)) FROM books WHERE price IS NOT NULL$$);
SELECT same_rows('a failed cast is unbound', 'SELECT ?t (xsd:integer(SUBSTR(?t, 1, 3)) AS ?n) { ?b :title ?t }',
  'SELECT title, CASE id WHEN 4 THEN 100 END FROM books');
SELECT same_rows('a built IRI joins', 'SELECT ?n { BIND(IRI(CONCAT("authors/", STR(1 + 1))) AS ?a) ?a :name ?n }',
  'SELECT name FROM authors WHERE id = 2');
SELECT same_rows('VALUES keeps duplicates', 'SELECT ?t { VALUES ?b { <books/1> <books/1> <books/3> <books/99> <authors/1> 7 } ?b :title ?t }',
  $$VALUES ('Vegetarian'), ('Vegetarian'), ('The Rose')$$);
SELECT same_rows('VALUES with UNDEF', 'SELECT ?n ?tag { ?a a :Author ; :name ?n ; :country ?c } VALUES (?c ?tag) { ("IT" 1) (UNDEF 2) }',
  $$SELECT name, 1 FROM authors WHERE country = 'IT' UNION ALL SELECT name, 2 FROM authors WHERE country IS NOT NULL$$);
SELECT same_rows('VALUES of classes', 'SELECT (COUNT(*) AS ?n) { VALUES ?c { :Book :Loan } ?x a ?c }',
  'SELECT (SELECT count(*) FROM books) + (SELECT count(*) FROM loans)');
SELECT is(solutions('SELECT ?t { VALUES ?b { } ?b :title ?t }'), '[]', 'empty VALUES');

-- Aggregates and subqueries
SELECT same_rows('aggregates', 'SELECT (COUNT(*) AS ?n) (COUNT(DISTINCT ?p) AS ?d) (SUM(?p) AS ?s) (AVG(?g) AS ?a) (MIN(?t) AS ?lo)
  (MAX(?p) AS ?hi) (SUM(DISTINCT ?p) AS ?sd) { ?b :price ?p ; :title ?t ; :pages ?g }',
  'SELECT count(*), count(DISTINCT price), sum(price), avg(pages), min(title COLLATE "C"), max(price), sum(DISTINCT price)
   FROM books WHERE price IS NOT NULL');
SELECT same_rows('aggregates skip unbound values',
  'SELECT ?n (COUNT(?l) AS ?loans) (SUM(?f) AS ?s) { ?m a :Member ; :id ?n OPTIONAL { ?l :member ?m OPTIONAL { ?l :fine ?f } } } GROUP BY ?n',
  'SELECT m.id, count(l.id), sum(fine) FROM members m LEFT JOIN loans l ON member_id = m.id GROUP BY m.id');
SELECT is(solutions('SELECT (COUNT(*) AS ?n) (SUM(?p) AS ?s) (AVG(?p) AS ?a) (MAX(?p) AS ?m) (GROUP_CONCAT(?p) AS ?g)
  { ?b :pages ?p FILTER(?p < 0) }'), '[{"n": 0, "s": 0, "a": 0, "m": null, "g": ""}]', 'aggregates of no rows');
SELECT is(answers('SELECT (COUNT(*) AS ?n) { <books/x> :title ?t }'), '[0]', 'a count of what cannot match');
SELECT is(solutions('SELECT (COUNT(*) AS ?n) { <books/x> :title ?t } GROUP BY ?t'), '[]', 'and no group of it');
SELECT same_rows('an unbound key is a group', 'SELECT ?c (COUNT(*) AS ?n) { ?x :name [] OPTIONAL { ?x :country ?c } } GROUP BY ?c',
  'SELECT country, count(*) FROM (SELECT country FROM authors UNION ALL SELECT country FROM members) t GROUP BY 1');
SELECT same_rows('GROUP BY an expression, and HAVING',
  'SELECT ?y (MAX(?d) AS ?last) { ?l :lent ?d } GROUP BY (YEAR(?d) AS ?y) HAVING(COUNT(*) > 1)',
  'SELECT extract(year FROM lent), max(lent) FROM loans GROUP BY 1 HAVING count(*) > 1');
SELECT same_rows('rows of two tables with one key are two things', 'SELECT (COUNT(DISTINCT ?x) AS ?n) { ?x :name [] }', 'SELECT 9');
SELECT is(answers('SELECT (GROUP_CONCAT(DISTINCT ?n; SEPARATOR="''") AS ?g) { ?m a :Member ; :name ?n FILTER(?n < "L") }'),
  $$["Ada'Kim"]$$, 'GROUP_CONCAT');
SELECT same_rows('a grouped subquery', 'SELECT ?t ?n { ?b :title ?t { SELECT ?b (COUNT(*) AS ?n) { ?l :book ?b } GROUP BY ?b } }',
  'SELECT title, count(*) FROM books b JOIN loans ON book_id = b.id GROUP BY b.id');
SELECT same_rows('above the mean', 'SELECT ?t { ?b :title ?t ; :price ?p { SELECT (AVG(?p) AS ?mean) { ?b :price ?p } } FILTER(?p > ?mean) }',
  'SELECT title FROM books WHERE price > (SELECT avg(price) FROM books)');
SELECT same_rows('a filter stays outside a LIMIT',
  'SELECT ?t { { SELECT ?b { ?b :pages ?n } ORDER BY DESC(?n) LIMIT 2 } ?b :title ?t ; :inPrint true }', $$SELECT 'The Rose'::text$$);

-- ORDER BY, LIMIT and DISTINCT
SELECT same_rows('unbound sorts first', 'SELECT ?id ?p { ?b a :Book ; :id ?id OPTIONAL { ?b :price ?p } } ORDER BY ?p DESC(?id)',
  'SELECT id, price FROM books ORDER BY price NULLS FIRST, id DESC');
SELECT same_rows('and last when descending',
  'SELECT ?id { ?b a :Book ; :id ?id OPTIONAL { ?b :price ?p } } ORDER BY DESC(?p) ?id LIMIT 4 OFFSET 3',
  'SELECT id FROM books ORDER BY price DESC NULLS LAST, id LIMIT 4 OFFSET 3');
SELECT same_rows('IRIs sort as text', 'SELECT ?id { ?b a :Book ; :id ?id } ORDER BY ?b LIMIT 3', 'SELECT id FROM books ORDER BY id::text LIMIT 3');
SELECT same_rows('DISTINCT with an order', 'SELECT DISTINCT ?n { ?x :name ?n } ORDER BY DESC(?n) LIMIT 6',
  'SELECT name COLLATE "C" FROM authors UNION SELECT name FROM members ORDER BY 1 DESC LIMIT 6');
SELECT same_rows('DISTINCT keeps the first place of each', 'SELECT DISTINCT ?m { ?l :memberId ?m ; :id ?id } ORDER BY DESC(?id)',
  'SELECT m FROM (SELECT member_id AS m, max(id) AS last FROM loans GROUP BY 1) t ORDER BY last DESC');
SELECT is(solutions('SELECT ?b { ?b a :Book } LIMIT 0'), '[]', 'LIMIT 0');

-- Negation and ASK
SELECT same_rows('EXISTS', 'SELECT ?t { ?b :title ?t FILTER EXISTS { ?l :book ?b } }',
  'SELECT title FROM books WHERE id IN (SELECT book_id FROM loans)');
SELECT same_rows('NOT EXISTS with an outer value',
  'SELECT ?t { ?b :title ?t ; :author ?a ; :pages ?n FILTER NOT EXISTS { ?o :author ?a ; :pages ?m FILTER(?m > ?n) } }',
  'SELECT title FROM books b WHERE pages = (SELECT max(pages) FROM books WHERE author_id = b.author_id)');
SELECT same_rows('EXISTS as a value', 'SELECT ?t (EXISTS { ?b :price [] } AS ?priced) { ?b :title ?t }', 'SELECT title, price IS NOT NULL FROM books');
SELECT same_rows('MINUS', 'SELECT ?t { ?b :title ?t MINUS { ?b :author/:country "KR" } }',
  $$SELECT title FROM books LEFT JOIN authors a ON a.id = author_id WHERE country IS DISTINCT FROM 'KR'$$);
SELECT same_rows('MINUS with nothing shared removes nothing', 'SELECT ?t { ?b :title ?t MINUS { ?l :fine ?f } }', 'SELECT title FROM books');
SELECT same_rows('ASK', 'ASK { ?b :pages 90 }', 'SELECT true');
SELECT is(solutions('ASK { ?b :pages 91 }'), '[{"boolean": false}]', 'ASK gives one object');
SELECT is(solutions('SELECT * { }'), '[{}]', 'the empty pattern has one solution');

SELECT lives_ok(detail, 'quickstart suggests ' || detail) FROM coa.quickstart('library') WHERE step = 'try';
SELECT is(count(*), 3::bigint, 'three suggestions were run') FROM coa.quickstart('library') WHERE step = 'try';

SELECT * FROM finish();
ROLLBACK;
