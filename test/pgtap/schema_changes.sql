-- What a steward is told when the model leaves something out, and what a second quickstart must not pick up.
BEGIN;
SELECT no_plan();

CREATE SCHEMA shop;
CREATE SCHEMA staff;
CREATE TYPE shop.state AS ENUM ('open', 'paid');
CREATE TABLE staff.people (id integer PRIMARY KEY);
CREATE TABLE shop.orders (id integer PRIMARY KEY, amount integer, "tax (%)" integer, net_amount integer,
                          state shop.state, seller_id integer REFERENCES staff.people);
CREATE TABLE shop.returns (id integer PRIMARY KEY);
INSERT INTO shop.orders VALUES (1, 10, 1, 9, 'open', NULL);

CREATE FUNCTION pg_temp.notes() RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
  proposal bigint := coa.induce();
BEGIN
  RETURN QUERY SELECT unnest(notes) FROM coa.proposals WHERE id = proposal;
END
$$;

SELECT results_eq($$SELECT detail FROM coa.quickstart('shop') WHERE step = 'note'$$, ARRAY[
  'shop.orders has no link to staff.people, because schema staff is not a source. coa.add_source() makes it one.'],
  'a foreign key that leaves the sources is named');
SELECT coa.add_source('staff') \gset
SELECT is_empty('SELECT pg_temp.notes()', 'until its schema is a source');

SELECT coa.create_sparql_view('shop.amounts', 'SELECT ?amount { [] :amount ?amount }') \gset
SELECT count(*) FROM coa.quickstart('shop') \gset
SELECT is(coa.sparql('SELECT (SUM(?a) AS ?sum) { [] :amount ?a }'), '{"sum": 10}', 'a SPARQL view is not counted again');
SELECT coa.approve_all() \gset
SELECT coa.add_source('shop', include => '{*, amounts}'), coa.scan() \gset
SELECT isnt_empty($$SELECT FROM coa.tables WHERE table_name = 'amounts'$$, 'but is scanned when it is named');

SELECT throws_ok($$SELECT coa.annotate('orders.state', meanings => '{"payed": "settled"}')$$, '22023',
                 '"payed" is not a value of the enum column shop.orders.state');
SELECT lives_ok($$SELECT coa.annotate('orders.state', meanings => '{"paid": "settled"}')$$, 'a label takes a meaning');

SELECT coa.create_metric('gross', 'sum(AMOUNT)'), coa.create_metric('net', 'sum(net_amount)'),
  coa.create_metric('taxed', 'count(orders)', filter => '"tax (%)" > 0'),
  coa.create_metric('returned', 'count(returns)') \gset
SELECT is_empty('SELECT pg_temp.notes()', 'sound metrics get no note');
ALTER TABLE shop.orders DROP "tax (%)";
SELECT coa.scan(), coa.reject('orders.amount'), coa.reject('returns') \gset
SELECT results_eq($$SELECT split_part(note, ', which', 1) FROM pg_temp.notes() AS note$$, ARRAY[
  'Metric "gross" names shop.orders.amount', 'Metric "returned" names shop.returns',
  'Metric "taxed" names shop.orders."tax (%)"'], 'a proposal names the metrics that it would break');

SELECT * FROM finish();
ROLLBACK;
