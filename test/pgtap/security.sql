-- A role gets from SPARQL what it gets from SQL.
BEGIN;
SELECT no_plan();
\ir support/sparql.sql

CREATE ROLE north;
CREATE ROLE south;
CREATE ROLE clerk;
CREATE ROLE outsider;
CREATE SCHEMA bank;
SET LOCAL search_path = public, bank;
CREATE TABLE bank.branches (id integer PRIMARY KEY, city text NOT NULL, tenant name NOT NULL);
CREATE TABLE bank.accounts (id integer PRIMARY KEY, branch_id integer NOT NULL REFERENCES branches, holder text NOT NULL,
                            balance integer, tenant name NOT NULL);
CREATE TABLE bank.visits (purpose text, pin text);
CREATE TABLE bank.vaults (id integer PRIMARY KEY, gold integer);
INSERT INTO branches VALUES (1, 'Oslo', 'north'), (2, 'Rome', 'south');
INSERT INTO accounts VALUES (1, 1, 'Ann', 10, 'north'), (2, 2, 'Bo', 20, 'north'), (3, 2, 'Cy', 40, 'south'), (4, 2, 'Di', NULL, 'south');
INSERT INTO visits VALUES ('loan', '1'), ('loan', '2'), ('loan', '2'), (NULL, '3');
INSERT INTO vaults VALUES (1, 999);
ALTER TABLE branches ENABLE ROW LEVEL SECURITY;
ALTER TABLE accounts ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON branches USING (tenant = current_user);
CREATE POLICY own ON accounts USING (tenant = current_user OR current_user = 'clerk');
GRANT USAGE ON SCHEMA bank TO north, south, clerk;
GRANT SELECT ON branches, accounts TO north, south;
GRANT SELECT (id, branch_id, holder) ON accounts TO clerk;
GRANT SELECT (purpose) ON visits TO clerk;
GRANT SELECT (gold) ON vaults TO south;
SELECT count(*) FROM coa.quickstart('bank') \gset
SELECT count(coa.grant_access(role, 'reader')) FROM unnest('{north,south,clerk}'::text[]) AS role \gset
SELECT coa.create_sparql_view('bank.balances', 'SELECT ?holder ?balance { ?a :holder ?holder ; :balance ?balance }') \gset
SELECT coa.create_sparql_view('bank.placed', 'SELECT ?holder { ?a :holder ?holder ; :branch [] }') \gset
GRANT SELECT ON balances, placed TO PUBLIC;

CREATE FUNCTION check_tenant() RETURNS SETOF text LANGUAGE sql AS $body$
  SELECT same_rows(current_user || ': ' || description, query, plain) FROM (VALUES
    ('rows', 'SELECT ?h { ?a :holder ?h }', 'SELECT holder FROM accounts'),
    ('totals', 'SELECT (COUNT(*) AS ?n) (SUM(?b) AS ?s) { ?a :balance ?b }', 'SELECT count(balance), sum(balance) FROM accounts'),
    ('a row by its IRI', 'ASK { <accounts/3> ?p ?o }', 'SELECT EXISTS (SELECT FROM accounts WHERE id = 3)'),
    ('a hidden parent has no link', 'SELECT ?h { ?a :holder ?h ; :branch ?b }',
     'SELECT holder FROM accounts JOIN branches b ON b.id = branch_id'),
    ('nor can it be named', 'SELECT ?h { ?a :holder ?h ; :branch <branches/2> }',
     'SELECT holder FROM accounts JOIN branches b ON b.id = branch_id WHERE b.id = 2'),
    ('its child stays', 'SELECT ?h ?c { ?a :holder ?h OPTIONAL { ?a :branch/:city ?c } }',
     'SELECT holder, city FROM accounts LEFT JOIN branches b ON b.id = branch_id'),
    ('with the plain value', 'SELECT ?id { ?a :branchId ?id }', 'SELECT branch_id FROM accounts'),
    ('negation', 'SELECT ?h { ?a :holder ?h FILTER NOT EXISTS { ?a :branch [] } }',
     'SELECT holder FROM accounts WHERE branch_id NOT IN (SELECT id FROM branches)')
  ) AS c(description, query, plain)
$body$;

SELECT check_tenant();
SET ROLE north;
SELECT check_tenant();
SELECT is(answers('SELECT ?h { ?a :holder ?h }'), '["Ann", "Bo"]', 'north sees its own');
SELECT bag_eq('SELECT holder FROM balances', ARRAY['Ann', 'Bo'], 'a view applies the reader''s policy');
SELECT bag_eq('SELECT holder FROM placed', ARRAY['Ann'], 'to the parent too, though its maker saw every parent');
SET LOCAL row_security = off;
SELECT matches(sparql_error('SELECT ?h { ?a :holder ?h }'), '^42501.*row-level security', 'row_security = off is refused, as in SQL');
RESET row_security;
SET ROLE south;
SELECT check_tenant();
SELECT is(answers('SELECT ?h { ?a :holder ?h }'), '["Cy", "Di"]', 'the same query after SET ROLE');
SELECT matches(sparql_error('SELECT ?g { ?v :gold ?g }'), '^42501.*column id', 'a row''s key must be readable');

SET ROLE clerk;
SELECT same_rows('granted columns', 'SELECT ?id ?h { ?a a :Account ; :id ?id ; :holder ?h }', 'SELECT id, holder FROM accounts');
SELECT matches(sparql_error(query), '^42501', 'denied: ' || query) FROM unnest(ARRAY[
  'SELECT ?b { ?a :balance ?b }',
  'SELECT ?h { ?a :holder ?h OPTIONAL { ?a :balance ?b } }',
  'SELECT ?h { ?a :holder ?h FILTER NOT EXISTS { ?a :balance 10 } }',
  'SELECT ?h { ?a :holder ?h MINUS { ?a :balance [] } }',
  'SELECT ?h { { ?a :holder ?h } UNION { ?a :balance ?h } }',
  'SELECT ?o { VALUES ?p { :balance } ?a ?p ?o }',
  'SELECT ?o { ?a ?p ?o FILTER(?p = :balance) }',
  'SELECT ?t { ?a :holder [] ; :tenant ?t }',
  'SELECT (COUNT(*) AS ?n) { ?v a :Vault }',
  'SELECT ?b { ?a :branch ?b }',
  'SELECT ?h { ?a :holder ?h OPTIONAL { ?a :branch ?b } }',
  'SELECT ?id { ?x :id ?id }',
  'SELECT ?p { ?v :pin ?p }']) AS query;
SELECT matches(sparql_error('SELECT ?b { ?a :balance ?b }'), 'column balance of table bank.accounts.*:balance', 'a denial names its cause');
SELECT matches(sparql_error('SELECT ?o { ?a ?p ?o }', '{"p": "https://coa.example/bank/schema#balance"}'), '^42501', 'a parameter names it too');
SELECT throws_ok($$SELECT coa.sparql_to_sql('SELECT ?b { ?a :balance ?b }')$$, '42501');
SELECT throws_ok('TABLE balances', '42501', NULL, 'a view lends no rights');
SELECT is(answers('SELECT DISTINCT (STRAFTER(STR(?p), "#") AS ?name) { ?s ?p ?o }'), '["branchId", "holder", "id", "purpose", "type"]',
  'a wildcard omits the properties that cannot be read');
SELECT is(answers('SELECT DISTINCT (STRAFTER(STR(?c), "#") AS ?name) { ?s a ?c }'), '["Account", "Visit"]', 'and the classes');
SELECT same_rows('a keyless table under column grants', 'SELECT ?p { ?v a :Visit OPTIONAL { ?v :purpose ?p } }', 'SELECT purpose FROM visits');
SELECT same_rows('its rows stay apart', 'SELECT (COUNT(DISTINCT ?v) AS ?n) { ?v :purpose [] }', 'SELECT count(purpose) FROM visits');

RESET ROLE;
GRANT SELECT (balance) ON accounts TO clerk;
SET ROLE clerk;
SELECT is(answers('SELECT ?b { ?a :balance ?b }'), '[10, 20, 40]', 'a grant counts at once');
RESET ROLE;
REVOKE USAGE ON SCHEMA bank FROM clerk;
SET ROLE clerk;
SELECT matches(sparql_error('SELECT ?b { ?a :balance ?b }'), '^42501', 'and so does losing the schema');

RESET ROLE;
GRANT USAGE ON SCHEMA bank TO outsider;
GRANT SELECT ON vaults TO outsider;
CREATE FUNCTION holders_as_north() RETURNS jsonb SECURITY DEFINER RETURN answers('SELECT ?h { ?a :holder ?h }');
ALTER FUNCTION holders_as_north OWNER TO north;
SET ROLE outsider;
SELECT matches(sparql_error('SELECT ?g { ?v :gold ?g }'), '^42501', 'a table grant gives no namespace');
SELECT is(holders_as_north(), '["Ann", "Bo"]', 'in a SECURITY DEFINER function its owner is the caller');

RESET ROLE;
SELECT * FROM finish();
ROLLBACK;
