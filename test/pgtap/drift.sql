-- What drift() reports of each change, and what keeps working meanwhile.
BEGIN;
SELECT no_plan();

CREATE SCHEMA shop;
CREATE SCHEMA attic;
SET LOCAL search_path = shop, public;
CREATE TYPE tier AS ENUM ('gold', 'silver');
CREATE TABLE customers (id integer PRIMARY KEY, name text, tier tier);
CREATE TABLE orders (id integer PRIMARY KEY, customer_id integer CONSTRAINT buyer REFERENCES customers, amount integer,
                     status text, memo text);
CREATE TABLE "Odd %s Parts" ("Part No" text NOT NULL, weight integer);
CREATE TABLE junk (id integer);
INSERT INTO customers SELECT n, 'name ' || n, 'gold' FROM generate_series(1, 10) AS n;
INSERT INTO orders SELECT n, n % 10 + 1, n, (ARRAY['N', 'S'])[n % 2 + 1] FROM generate_series(1, 100) AS n;
INSERT INTO "Odd %s Parts" VALUES ('a', 1), ('b', 2);
SELECT coa.create_namespace('shop'), coa.add_source('shop', exclude => '{tmp_*}'), coa.scan() \gset
SELECT throws_ok('SELECT coa.drift()', '55000', NULL, 'there is no drift from nothing');
SELECT coa.reject('junk'), coa.reject('orders.memo'), coa.set_key('"Odd %s Parts"', '{"Part No"}'),
  coa.annotate('orders.status', meanings => '{"N": "new", "S": "shipped"}') \gset
SELECT count(*) FROM coa.quickstart('shop') \gset
SELECT coa.create_metric('revenue', 'sum(orders.amount)'), coa.create_metric('sales', 'count(orders)'),
  coa.create_metric('basket', 'revenue / sales'), coa.create_metric('clients', 'count(customers)'),
  coa.create_metric('shipped', 'count(orders)', filter => 'status = ''S'''),
  coa.create_metric('gold', 'count(orders)', filter => 'customers.tier = ''gold'''),
  coa.create_metric('heaviest', 'SELECT max(p.weight) FROM shop."Odd %s Parts" AS p'),
  coa.create_sparql_view('names', 'SELECT ?name { [] :name ?name }') \gset
CREATE VIEW attic.amounts AS SELECT * FROM coa.sparql_rows('SELECT ?a { [] :amount ?a }') AS t(a integer);
SELECT is_empty('SELECT * FROM coa.drift()', 'nothing has changed yet');

CREATE FUNCTION pg_temp.after(change text, query text DEFAULT $q$
  SELECT string_agg(concat_ws(' ', kind, table_name, column_name, '[' || detail || ']', classes, metrics, views), '; ')
  FROM coa.drift()$q$) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  result text;
BEGIN
  EXECUTE change;
  EXECUTE query INTO result;
  RAISE EXCEPTION 'undo';
EXCEPTION WHEN raise_exception THEN
  RETURN result;
END
$$;

SELECT is(pg_temp.after(change), expected, change) FROM (VALUES
  ('CREATE TABLE returns (id integer)', 'table_added returns [not in the published version] {} {} {}'),
  ('CREATE TABLE tmp_load (); DROP TABLE junk; ALTER TABLE orders DROP memo', NULL),
  ('DROP TABLE orders',
   'table_dropped orders [no longer exists] {Order} {basket,gold,revenue,sales,shipped} {attic.amounts}'),
  ('ALTER TABLE customers RENAME TO clients',
   'table_renamed customers [renamed to shop.clients] {Customer,Order} {clients,gold} {shop.names}'),
  ('ALTER TABLE "Odd %s Parts" SET SCHEMA attic',
   'table_renamed Odd %s Parts [renamed to attic."Odd %s Parts"] {OddSPart} {heaviest} {}'),
  ('ALTER TABLE "Odd %s Parts" RENAME TO tmp_old; CREATE TABLE "Odd %s Parts" (weight integer, "Part No" text)', NULL),
  ('ALTER TABLE "Odd %s Parts" DROP weight', 'column_dropped Odd %s Parts weight [no longer exists] {OddSPart} {heaviest} {}'),
  ('ALTER TABLE orders ADD tax numeric', 'column_added orders tax [of type numeric] {} {} {}'),
  ('ALTER TABLE orders DROP amount',
   'column_dropped orders amount [no longer exists] {Order} {basket,revenue} {attic.amounts}'),
  ('ALTER TABLE orders DROP status, ADD state text',
   'column_added orders state [of type text] {} {} {}; column_dropped orders status [no longer exists] {Order} {shipped} {}'),
  ('ALTER TABLE customers RENAME name TO title',
   'column_renamed customers name [renamed to title] {Customer} {} {shop.names}'),
  ('ALTER TABLE orders RENAME customer_id TO client_id',
   'column_renamed orders customer_id [renamed to client_id] {Order} {gold} {}'),
  ('ALTER TABLE orders ALTER amount TYPE bigint',
   'column_retyped orders amount [was integer, and is now bigint] {Order} {} {attic.amounts}'),
  ('ALTER TABLE orders ALTER amount TYPE text',
   'column_retyped orders amount [was integer, and is now text] {Order} {basket,revenue} {attic.amounts}'),
  ($$UPDATE orders SET status = 'X' WHERE id = 7$$, $$new_codes orders status ['X'] {Order} {shipped} {}$$),
  ($$UPDATE orders SET status = 'X'; SELECT coa.annotate('orders.status', meanings => '{"X": "cancelled"}')$$, NULL),
  ($$ALTER TYPE tier ADD VALUE 'iron'$$, $$new_codes customers tier ['iron'] {Customer} {gold} {}$$),
  ('ALTER TABLE orders DROP CONSTRAINT buyer', 'foreign_key_dropped orders customer_id '
   '[(customer_id) -> shop.customers (id): every row still has its parent] {} {} {}'),
  ('ALTER TABLE orders DROP CONSTRAINT buyer; DELETE FROM customers WHERE id = 3', 'join_broken orders customer_id '
   '[(customer_id) -> shop.customers (id): no parent for 1 of 10 values, such as 3] {Order} {gold} {}'),
  ($$INSERT INTO "Odd %s Parts" VALUES ('b', 2)$$,
   'key_broken Odd %s Parts Part No [key ("Part No"): several rows have b] {OddSPart} {heaviest} {}'),
  ('ALTER TABLE orders RENAME amount TO total; SELECT coa.scan()',
   'column_renamed orders amount [renamed to total] {Order} {basket,revenue} {attic.amounts}'),
  ($$ALTER TABLE orders ADD tax numeric; SELECT coa.quickstart('shop')$$, NULL)) AS cases(change, expected);

SELECT is(pg_temp.after(change, $$SELECT coa.sparql('SELECT (COUNT(?s) AS ?n) { [] :status ?s }') ->> 'n' || ' '
                                    || (SELECT count(*) FROM shop.names) || ' ' || (coa.ask('sales')).status$$),
          '100 10 answered', 'other queries work after ' || change)
FROM unnest(ARRAY['ALTER TABLE orders DROP amount', 'DROP TABLE "Odd %s Parts"', 'ALTER TABLE customers RENAME TO clients',
                  'ALTER TABLE orders ALTER amount TYPE text']) AS change;
SELECT throws_ok('ALTER TABLE customers DROP name', '2BP01', NULL, 'only a view that was asked for blocks DDL');
SELECT is(pg_temp.after($$UPDATE orders SET status = 'X'$$, $$SELECT count(*) FROM coa.drift('{"rows": false}')$$), '0',
          'rows can be left unread');
SELECT is(pg_temp.after('ALTER TABLE orders DROP amount; SET LOCAL transaction_read_only = on',
                        'SELECT properties FROM coa.drift()'), '{amount}', 'it writes nothing');

-- Following renames, before or after a scan has taken them for new.
SELECT is(pg_temp.after($$
  SELECT coa.set_filter('orders', 'amount > 90 AND status <> ''amount'''), coa.annotate('orders.amount', 'Net');
  ALTER TABLE orders RENAME amount TO "Net Total";
  ALTER TABLE orders RENAME customer_id TO client;
  ALTER TABLE orders RENAME TO purchases;
  ALTER TABLE customers RENAME id TO number;$$ || step || 'SELECT coa.accept(coa.follow_renames())', $$
  SELECT concat_ws(' | ', coa.sparql('SELECT (SUM(?a) AS ?n) { ?o a :Order ; :amount ?a ; :customer <customers/1> }'),
    (SELECT description FROM coa.properties WHERE name = 'amount'), (SELECT predicate FROM coa.filters),
    (SELECT string_agg(expression, ' ' ORDER BY name) FROM coa.metrics WHERE name IN ('revenue', 'sales')),
    (SELECT count(*) FROM coa.drift()), (SELECT count(*) FROM coa.diff(coa.induce())))$$),
  '{"n": 100} | Net | "Net Total" > 90 AND status <> ''amount'' | sum(purchases."Net Total") count(purchases) | 0 | 0',
  'names, words, filters and metrics follow renames ' || step)
FROM unnest(ARRAY['', 'SELECT coa.scan();']) AS step;
SELECT throws_ok('SELECT coa.follow_renames()', '55000', NULL, 'when there are some');

CREATE ROLE drift_steward;
SELECT coa.grant_access('drift_steward', 'steward') \gset
SELECT is(pg_temp.after($$UPDATE orders SET status = 'secret'; SET LOCAL ROLE drift_steward$$,
                        $$SELECT string_agg(DISTINCT kind, ',') FROM coa.drift()$$), 'not_checked',
          'a steward learns nothing of rows that it may not read');

-- What only a scan of the rows has told: an undeclared join, and codes with no meanings. One join never held in full.
CREATE SCHEMA legacy;
CREATE TABLE legacy.dealers (dealer_id integer PRIMARY KEY);
CREATE TABLE legacy.lots (lot_id integer PRIMARY KEY, dealer_id integer, maker integer, status char(1), total_cost integer);
INSERT INTO legacy.dealers SELECT generate_series(101, 140);
INSERT INTO legacy.lots SELECT n, 101 + n % 40, 100 + n % 40, chr(65 + n % 3), n
FROM generate_series(1, 20000) AS n;
ALTER TABLE legacy.lots ADD FOREIGN KEY (maker) REFERENCES legacy.dealers NOT VALID;
SET LOCAL coa.namespace = legacy;
SELECT count(*) FROM coa.quickstart('legacy') \gset
SELECT coa.approve(id) FROM coa.pending WHERE kind = 'metric' AND namespace = 'legacy' \gset
SELECT coa.accept(coa.induce()) \gset
SELECT is(pg_temp.after(change, $$SELECT string_agg(kind || ' ' || column_name, ', ') FROM coa.drift()$$), expected, change)
FROM (VALUES ('SELECT', NULL), ($$INSERT INTO legacy.lots VALUES (0, 101, 101, 'Z')$$, 'new_codes status'),
             ('UPDATE legacy.lots SET dealer_id = 5 WHERE lot_id = 9', 'join_broken dealer_id')) AS cases(change, expected);
SELECT is(pg_temp.after(change, $$SELECT count(*) FROM coa.validate(coa.induce()) WHERE kind = 'broken_metric'$$), '1',
          'a suggested metric is broken by ' || change)
FROM unnest(ARRAY['ALTER TABLE legacy.lots ALTER total_cost TYPE text', $$SELECT coa.reject('lots.total_cost')$$]) AS change;

CREATE SCHEMA trips;
CREATE TABLE trips.tours (id integer PRIMARY KEY, day date);
CREATE TABLE trips.stops (tour_id integer REFERENCES trips.tours, day date, Ünit integer);
INSERT INTO trips.tours SELECT n, date '2024-01-01' + n FROM generate_series(1, 50) AS n;
INSERT INTO trips.stops SELECT id, day + 2, id FROM trips.tours;
SET LOCAL coa.namespace = trips;
SELECT count(*) FROM coa.quickstart('trips') \gset
SELECT coa.approve_all(), coa.accept(coa.induce()) \gset
SELECT is(pg_temp.after(format('ALTER TABLE trips.%s; SELECT coa.accept(coa.follow_renames())', change),
                        $$SELECT regexp_count(coa.export_ontology(), 'lessThanOrEquals')$$), '1',
          'a rule across a join outlasts ' || change)
FROM unnest('{tours RENAME TO trips,tours RENAME day TO start,stops RENAME day TO seen,stops RENAME tour_id TO t}'::text[]) AS change;
SELECT coa.set_filter('stops', $$/* a stop's */ Ünit > 0 AND Ünit::text <> E'\' Ünit ' -- Ünit$$) \gset
SELECT is(pg_temp.after('ALTER TABLE trips.stops RENAME Ünit TO n; SELECT coa.accept(coa.follow_renames())',
                        'SELECT predicate FROM coa.filters'),
          $$/* a stop's */ n > 0 AND n::text <> E'\' Ünit ' -- Ünit$$, 'names are read as SQL reads them');

-- A mapping that was imported with no scan.
SELECT coa.create_namespace('imported') \gset
SET LOCAL coa.namespace = imported;
SELECT coa.import_mapping($$@prefix rr: <http://www.w3.org/ns/r2rml#> .
  <urn:m> rr:logicalTable [ rr:sqlQuery "SELECT customer_id, sum(amount) AS spent FROM orders GROUP BY 1" ] ;
    rr:subjectMap [ rr:template "urn:c:{customer_id}" ; rr:class <urn:x:Spender> ] ;
    rr:predicateObjectMap [ rr:predicate <urn:x:spent> ; rr:objectMap [ rr:column "spent" ] ] .$$) \gset
SELECT is(pg_temp.after('ALTER TABLE orders RENAME amount TO total'),
          'column_renamed orders amount [renamed to total] {Spender} {} {}', 'an imported mapping is watched too');
SELECT is(pg_temp.after('ALTER TABLE orders ALTER amount TYPE text',
                        $$SELECT kind FROM coa.validate() WHERE severity = 'error'$$), 'broken_mapping',
          'and validate runs its query');

SELECT * FROM finish();
ROLLBACK;
