-- Tables of every build, with awkward names and keys.
BEGIN;
SELECT no_plan();
\ir support/sparql.sql

CREATE SCHEMA "Odd ""one";
SET LOCAL search_path = "Odd ""one", public;
CREATE TABLE orders (region text, number integer, note text, PRIMARY KEY (region, number));
CREATE TABLE lines (id integer PRIMARY KEY, region text, number integer, FOREIGN KEY (region, number) REFERENCES orders);
INSERT INTO orders VALUES ('a/1', 2, 'slash'), ('a', 1, 'plain'), ('a', 2, NULL), ('', 1, 'empty'), ('서울 %#?', -1, 'seoul'), ('..', 1, 'dots');
INSERT INTO lines VALUES (1, 'a/1', 2), (2, 'a', 2), (3, 'a', NULL), (4, 'nowhere', NULL), (5, 'a', 2);

CREATE TABLE people (id integer PRIMARY KEY, name text NOT NULL, badge text UNIQUE, boss_id integer REFERENCES people);
CREATE TABLE pilots (person_id integer PRIMARY KEY REFERENCES people, hours integer);
CREATE TABLE clubs (id integer PRIMARY KEY, title text);
CREATE TABLE memberships (person_id integer REFERENCES people, club_id integer REFERENCES clubs, PRIMARY KEY (person_id, club_id));
CREATE TABLE likes (person_id integer REFERENCES people, club_id integer REFERENCES clubs);
CREATE TABLE swipes (badge_code text REFERENCES people (badge), door text);
INSERT INTO people VALUES (1, 'Ann', 'A', 1), (2, 'Bo', NULL, 1), (3, 'Cy', 'C', 2), (4, 'Di', NULL, NULL);
INSERT INTO pilots VALUES (2, 900), (3, NULL);
INSERT INTO clubs VALUES (1, 'chess'), (2, 'go');
INSERT INTO memberships VALUES (1, 1), (1, 2), (3, 2);
INSERT INTO likes VALUES (1, 1), (1, 1), (2, NULL);
INSERT INTO swipes VALUES ('A', 'front'), ('A', 'front'), ('C', NULL), (NULL, 'back'), (NULL, NULL), (NULL, NULL);
CREATE VIEW bosses AS SELECT b.name AS boss_name, p.id % 1 AS zero FROM people p JOIN people b ON b.id = p.boss_id;
CREATE MATERIALIZED VIEW tallies AS SELECT club_id AS tallied, count(*) AS heads FROM memberships GROUP BY 1;

CREATE TABLE readings (id integer, taken date, level integer, PRIMARY KEY (id, taken)) PARTITION BY RANGE (taken);
CREATE TABLE readings_old PARTITION OF readings FOR VALUES FROM (MINVALUE) TO ('2024-01-01');
CREATE TABLE readings_new PARTITION OF readings DEFAULT;
INSERT INTO readings VALUES (1, '2023-05-01', 10), (1, '2024-05-01', 20);
CREATE TABLE pings (site integer, delay integer) PARTITION BY LIST (site);
CREATE TABLE pings_1 PARTITION OF pings FOR VALUES IN (1);
CREATE TABLE pings_2 PARTITION OF pings FOR VALUES IN (2);
INSERT INTO pings VALUES (1, 5), (2, 6);

CREATE TABLE towns (id integer PRIMARY KEY, size integer);
CREATE TABLE capitals (flag text) INHERITS (towns);
SELECT CASE WHEN pg_version_num() >= 180000 THEN 'ALTER TABLE towns ADD NOT NULL size NO INHERIT'
  ELSE 'ALTER TABLE towns ALTER size SET NOT NULL; ALTER TABLE capitals ALTER size DROP NOT NULL' END \gexec
INSERT INTO towns VALUES (1, 100), (2, 200);
INSERT INTO capitals VALUES (1, 100, 'red'), (2, 250, 'blue'), (3, NULL, 'green');

CREATE TABLE "고객" ("번호" integer PRIMARY KEY, "이름" text);
CREATE TABLE "Order; --" ("select" integer PRIMARY KEY, "Unit ""Price""" numeric, "$1" text, "고객_id" integer REFERENCES "고객");
INSERT INTO "고객" VALUES (1, '김하나');
INSERT INTO "Order; --" VALUES (1, 2.5, 'dollar', 1);

CREATE TABLE strays (id integer PRIMARY KEY, home_id integer);
INSERT INTO strays VALUES (1, 1), (2, 99);
ALTER TABLE strays ADD FOREIGN KEY (home_id) REFERENCES clubs NOT VALID;

SELECT count(*) FROM coa.quickstart('Odd "one', namespace => 'odd') \gset

-- Composite and encoded keys
SELECT is(answers('SELECT ?o { ?o :note [] }') @> '["https://coa.example/odd/orders/a%2F1/2", "https://coa.example/odd/orders//1",
  "https://coa.example/odd/orders/서울%20%25%23%3F/-1"]', true, 'each key column is one encoded segment');
SELECT is(answers(format('SELECT ?note { <%s> :note ?note }', s ->> 'o')), jsonb_build_array(s -> 'note'),
  format('<%s> names its row', s ->> 'o')) FROM coa.sparql('SELECT * { ?o :note ?note }') AS s;
SELECT is(answers(format('SELECT ?p { <%s> ?p ?o }', iri)), '[]', format('<%s> names no row', iri))
FROM unnest('{orders/a/1/2, orders/a, orders/a/01, orders/a/+1, orders/%61/1, orders/a%2f1/2, orders/a/1/, orders/%00/1,
              orders/%FF/1, orders/a/99999999999, orders/a/1.0}'::text[]) AS iri;
SELECT same_rows('a composite link', 'SELECT ?id ?r { ?l a :Line ; :id ?id OPTIONAL { ?l :order/:region ?r } }',
  'SELECT id, o.region FROM lines LEFT JOIN orders o USING (region, number)');
SELECT same_rows('a half-null key is no link', 'SELECT (COUNT(?o) AS ?n) (COUNT(DISTINCT ?o) AS ?d) { ?l a :Line OPTIONAL { ?l :order ?o } }',
  'SELECT 3, 2');

-- Links
SELECT same_rows('a self-reference, twice', 'SELECT ?n ?top { ?p :name ?n ; :boss/:boss/:name ?top }',
  'SELECT p.name, t.name FROM people p JOIN people b ON b.id = p.boss_id JOIN people t ON t.id = b.boss_id');
SELECT same_rows('a row that refers to itself', 'SELECT ?n { ?p :boss ?p ; :name ?n }', 'SELECT name FROM people WHERE id = boss_id');
SELECT same_rows('a junction, ' || way, format('SELECT ?n ?t { %s . ?p :name ?n . ?c :title ?t }', pattern),
  'SELECT name, title FROM memberships JOIN people p ON p.id = person_id JOIN clubs c ON c.id = club_id')
FROM (VALUES ('forwards', '?p :membershipClub ?c'), ('backwards', '?c :membershipPerson ?p'),
             ('by its rows', '[ a :Membership ; :person ?p ; :club ?c ]')) AS w(way, pattern);
SELECT same_rows('two junction rows give one direct link', 'SELECT (COUNT(*) AS ?n) { ?p :likeClub ?c }', 'SELECT 1');
SELECT same_rows('a link to a unique column', 'SELECT ?p { ?s a :Swipe ; :badgeRef ?p }',
  $$SELECT 'https://coa.example/odd/people/' || id FROM swipes JOIN people ON badge = badge_code$$);
SELECT same_rows('an orphan under NOT VALID has no link', 'SELECT ?id { ?s :home [] ; :id ?id }', 'SELECT 1');
SELECT same_rows('a subclass has its parent''s properties', 'SELECT ?n ?h { ?p a :Pilot ; :name ?n OPTIONAL { ?p :hours ?h } }',
  'SELECT name, hours FROM pilots JOIN people ON id = person_id');
SELECT same_rows('and counts once in its parent', 'SELECT (COUNT(*) AS ?n) { ?p a :Person }', 'SELECT count(*) FROM people');
SELECT is(answers('SELECT (STRAFTER(STR(?c), "#") AS ?n) { <people/2> a ?c }'), '["Person", "Pilot"]', 'it has both classes');

-- No key
SELECT same_rows('equal rows stay apart', 'SELECT ?b ?d { ?s a :Swipe OPTIONAL { ?s :badgeCode ?b } OPTIONAL { ?s :door ?d } }', 'TABLE swipes');
SELECT same_rows('and do not multiply', 'SELECT ?b ?d { ?s :badgeCode ?b ; :door ?d }', 'SELECT * FROM swipes WHERE swipes IS NOT NULL');
SELECT same_rows('each is a blank node', 'SELECT (COUNT(DISTINCT ?s) AS ?n) { ?s a :Swipe FILTER(isBlank(?s)) }', 'SELECT count(*) FROM swipes');
SELECT same_rows('that is the same in a subquery', 'SELECT ?d { { SELECT DISTINCT ?s { ?s :badgeCode "A" } LIMIT 9 } ?s :door ?d }',
  $$SELECT door FROM swipes WHERE badge_code = 'A'$$);
SELECT same_rows('and under negation', 'SELECT (COUNT(*) AS ?n) { ?s a :Swipe FILTER NOT EXISTS { ?s :door [] } MINUS { ?s :badgeCode [] } }',
  'SELECT count(*) FROM swipes WHERE swipes IS NULL');
SELECT same_rows('pairs of different rows', 'SELECT (COUNT(*) AS ?n) { ?s :door ?d . ?t :door ?d FILTER(?s != ?t) }', 'SELECT 2');
SELECT same_rows('a view', 'SELECT ?n ?z { ?b :bossName ?n ; :zero ?z }', 'TABLE bosses');
SELECT same_rows('a materialized view', 'SELECT ?c ?n { [] :tallied ?c ; :heads ?n }', 'TABLE tallies');

-- Partitions and inheritance
SELECT same_rows('partitions count once', 'SELECT ?t ?l { ?r :taken ?t ; :level ?l }', 'SELECT taken, level FROM readings');
SELECT doesnt_match(plan_of('SELECT ?l { <readings/1/2024-05-01> :level ?l }'), 'readings_old', 'an IRI prunes partitions');
SELECT same_rows('keyless partitions', 'SELECT ?s ?d { { SELECT DISTINCT ?p ?s { ?p :site ?s } } ?p :delay ?d }', 'TABLE pings');
SELECT same_rows('a key does not hold across inheritance', 'SELECT ?id ?s { ?t a :Town ; :id ?id ; :size ?s }',
  'SELECT DISTINCT id, size FROM towns WHERE size IS NOT NULL');
SELECT same_rows('a child table', 'SELECT ?id ?f { ?c a :Capital ; :id ?id ; :flag ?f }', 'SELECT id, flag FROM capitals');

-- Names
SELECT same_rows('quoted and Korean names', 'SELECT ?이름 ?select ?from { ?o :select ?select ; :unitPrice ?from ; :고객/:이름 ?이름 }',
  $$SELECT '김하나'::text, 1, 2.5$$);
SELECT is(answers('SELECT ?n { <고객/1> a :고객 ; :이름 ?n }'), '["김하나"]', 'a Korean IRI');
SELECT is(solutions('SELECT ?n ?N { <people/1> :name ?n ; :badge ?N }'), '[{"n": "Ann", "N": "A"}]', 'variables differ by case');
SELECT same_rows('variables longer than a SQL name', format('SELECT ?%1$s1 ?%1$s2 { <people/1> :name ?%1$s1 ; :badge ?%1$s2 }', repeat('v', 61)),
  $$SELECT 'Ann'::text, 'A'::text$$);
SELECT is(solutions(format('SELECT * { <people/1> :name ?%1$s1 ; :badge ?%1$s2 }', repeat('가', 30))),
  jsonb_build_array(jsonb_build_object(repeat('가', 30) || 1, 'Ann', repeat('가', 30) || 2, 'A')), 'and in JSON they stay whole');

-- The caller's search path cannot change what the SQL means.
CREATE SCHEMA shadow;
CREATE FUNCTION shadow.never(integer, integer) RETURNS boolean RETURN false;
CREATE OPERATOR shadow.= (leftarg = integer, rightarg = integer, function = shadow.never);
CREATE FUNCTION shadow.length(text) RETURNS integer RETURN -1;
CREATE TEMP TABLE people (id integer, name text);
SET LOCAL search_path = shadow, public;
SELECT is(answers('SELECT (STRLEN(?n) AS ?l) { <people/1> :name ?n }'), '[3]', 'namesakes on the search path are not used');

SELECT * FROM finish();
ROLLBACK;
