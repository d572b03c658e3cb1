-- Metrics give what plain SQL gives, and a bad definition is refused when it is made.
BEGIN;
SET LOCAL client_min_messages = warning;
SELECT no_plan();

CREATE SCHEMA shop;
CREATE TYPE shop.size AS ENUM ('small', 'large');
CREATE TABLE shop.orders (
  id int PRIMARY KEY, amount numeric, quantity int, status char(1), note text, size shop.size, rush boolean, day date,
  shipped date, tags text[], extra jsonb, secret int);
INSERT INTO shop.orders VALUES
  (1, 10.50, 3, 'P', '12', 'small', true, '2024-01-05', '2024-01-08', '{a}', '{"n": 2}', 1),
  (2, -4, 0, 'O', 'it''s', 'large', false, '2024-02-05', '2024-02-06', '{a,b}', '{"n": 5}', 2),
  (3, 7.25, 4, 'P', NULL, 'large', NULL, '2025-03-01', NULL, NULL, NULL, 3),
  (4, NULL, 4, NULL, 'a\b', NULL, true, '2025-03-02', '2025-03-09', '{}', '{}', 4);
CREATE TABLE shop."Visit Log" (id int PRIMARY KEY, "체류 시간" int, day date);
INSERT INTO shop."Visit Log" SELECT i, i, '2024-01-01' FROM generate_series(1, 16) AS i;

SELECT coa.create_namespace('blank');
SELECT throws_ok($$SELECT coa.create_metric('m', 'count(orders)', namespace => 'blank')$$,
  '55000', 'nothing is published in namespace "blank" yet');
SELECT coa.drop_namespace('blank');

SELECT count(*) AS steps FROM coa.quickstart('shop', options => '{"profile": false}') \gset
SELECT coa.reject('orders.secret'), coa.accept(coa.induce()) AS version \gset

CREATE FUNCTION pg_temp.value(expression text, filter text DEFAULT NULL, time_column text DEFAULT NULL) RETURNS jsonb
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM coa.create_metric('m', expression, time_column, filter);
  RETURN coa.query_metrics('{m}') -> 'm';
END
$$;

CREATE FUNCTION pg_temp.plain(expression text, filter text DEFAULT 'true') RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
  result jsonb;
BEGIN
  EXECUTE format('SELECT coalesce(to_jsonb(%s), ''null'') FROM shop.orders WHERE %s', expression, filter) INTO result;
  RETURN result;
END
$$;

SELECT is(pg_temp.value(expression), pg_temp.plain(expression), expression)
FROM unnest(ARRAY[
  'count(orders.*)', 'count(orders)', 'count(shop.orders.status)', 'COUNT(DISTINCT Quantity)',
  'count(DISTINCT (status, size))', 'sum(DISTINCT quantity)', 'avg(amount)', 'min(orders.day)', 'max(note)',
  'stddev(amount)', 'corr(amount, quantity)', 'bool_or(rush)', 'sum(amount * quantity - -2)', '-sum(amount) + 1e2',
  'percentile_cont(0.5) WITHIN GROUP (ORDER BY amount)', 'mode() WITHIN GROUP (ORDER BY quantity)',
  'percentile_disc(0.9) WITHIN GROUP (ORDER BY quantity) FILTER (WHERE rush)',
  $$count(*) FILTER (WHERE status = 'P') - count(*)$$, 'sum(CASE WHEN amount > 0 THEN amount END)',
  $$sum(CASE status WHEN 'P' THEN 1 WHEN 'O' THEN NULL ELSE 0.5 END)$$,
  'sum((CASE WHEN rush THEN 1 ELSE 0.4 END)::int)', 'sum(coalesce(amount, NULL, 100))', 'avg(nullif(quantity, 0))',
  'sum(greatest(amount, 0))', 'round(avg(amount), 1)', 'avg(amount)::numeric(10, 1)', 'max(note::varchar(1))',
  'avg(shipped - orders.day)', 'max(extract(year FROM shipped))', $$sum((extra ->> 'n')::int)$$,
  $$max(shipped + interval '1 day')$$, $$count(DISTINCT date_trunc('year', shipped))$$, 'sum(rush::int)',
  'sum(quantity % 3)', 'sum(div(quantity, 3))', 'max(shipped) < current_date', 'sum(quantity - (quantity - 1))',
  $$max(upper(note) || '!')$$, 'CASE WHEN true THEN 1 ELSE sum(amount) END'
]) AS expression;

SELECT is(pg_temp.value('sum(orders.id ^ 3)', filter), pg_temp.plain('sum(id ^ 3)', filter), filter)
FROM unnest(ARRAY[
  $$status IN ('P', 'O')$$, $$status NOT IN ('P', NULL)$$, 'amount BETWEEN -4 AND 8', 'amount NOT BETWEEN -1 AND 8',
  $$day >= '2025-01-01'$$, $$day < date '2024-02-01' OR NOT rush$$, $$note LIKE '%''%'$$, $$note NOT ILIKE 'IT%'$$,
  $$note = 'a\b'$$, $$note LIKE 'a\b' ESCAPE '!'$$, $$size = 'large'$$, $$size::text <> 'large'$$, 'rush', 'rush IS NOT TRUE',
  'rush IS FALSE', 'rush IS UNKNOWN', 'amount IS NULL', 'amount + quantity IS NOT NULL', $$status IS DISTINCT FROM 'P'$$,
  $$'b' = ANY (tags)$$, $$NOT 'b' = ANY (tags)$$, 'quantity <> ALL (ARRAY[0, 3])', 'amount = NULL', 'false',
  $$CASE WHEN note ~ '^[0-9]+$' THEN note::int END > 5$$, $$extra ? 'n'$$, $$extra @> '{"n": 5}'$$
]) AS filter;

SELECT is(pg_temp.value('sum(quantity) / count(*)'), '2.75', 'a ratio of integers keeps its fraction');
SELECT is(pg_temp.value('sum(orders.id / quantity)', 'orders.id IN (2, 3)'), '0.75', 'a row that divides by zero is null');
SELECT is(pg_temp.value('count(*) / count(amount)', 'orders.id = 4'), 'null', 'so is a ratio');
SELECT is(pg_temp.value('sum(length(note)) / count(*)'), '2.25', 'also when a function gave them');
SELECT is(pg_temp.value('median(quantity)'), '3.5', 'median');
SELECT is(pg_temp.value('count(*)', time_column => '"Visit Log".day'), '16', 'the time column names the table');
SELECT is(pg_temp.value('max("체류 시간")'), '16', 'quoted and Korean names');
SELECT is(pg_temp.value('count(shop.orders) / count("Visit Log")'), '0.25', 'aggregates of two tables');

-- Formulas
SELECT coa.create_metric('revenue', 'sum(amount)'), coa.create_metric('visits', 'count("Visit Log".id)'),
  coa.create_metric('paid', 'revenue', filter => $$status = 'P'$$), coa.create_metric('paid_share', 'paid / revenue') \gset
SELECT is(pg_temp.value('revenue / visits * 16'), '13.75', 'each table is aggregated at its own grain');
SELECT is(pg_temp.value('paid - revenue'), '4', 'a filter holds for its own metric alone');
SELECT is(pg_temp.value('paid', 'quantity = 4'), '7.25', 'filters add up');
SELECT throws_ok($$SELECT coa.create_metric('revenue', 'paid_share + 1')$$, '42P17', 'metric "revenue" depends on itself');
SELECT throws_ok($$SELECT coa.create_metric('revenue', 'visits')$$, '42P01', NULL, 'a replacement cannot break a formula');
SELECT throws_ok($$SELECT coa.create_metric('revenue', 'max(note)')$$, '42883', NULL, 'nor its types');
SELECT throws_ok($$SELECT coa.drop_metric('revenue')$$, '2BP01');
SELECT throws_ok($$SELECT coa.drop_metric('revenu')$$, '42704');
SELECT results_eq($$SELECT filter, table_name, depends_on FROM coa.metrics WHERE name = 'paid'$$,
  $$VALUES ('status = ''P''', 'orders', ARRAY['revenue'])$$, 'the view lists a definition');

SELECT throws_ok(format('SELECT coa.create_metric(''bad'', %L, %L, %L)', expression, time_column, filter), state, NULL,
                 concat_ws(' | ', expression, time_column, filter))
FROM (VALUES
  ('sum(order_s.amount)', NULL, NULL, '42P01'), ('sum(orders.amont)', NULL, NULL, '42703'),
  ('sum(orders.secret)', NULL, NULL, '42703'), ('count(orders.ctid)', NULL, NULL, '42703'),
  ('count(pg_catalog.pg_authid.*)', NULL, NULL, '42P01'), ('count(id)', NULL, NULL, '42702'),
  ('count(*)', NULL, NULL, '42P17'), ('orders.amount', NULL, NULL, '42803'), ('1 + 1', NULL, NULL, '42803'),
  ('sum(max(amount))', NULL, NULL, '42803'), ('revenu * 2', NULL, NULL, '42704'), ('sum(note)', NULL, NULL, '42883'),
  ('sum(*)', NULL, 'rush', '42883'), ('sum(amount', NULL, NULL, '42601'), ('sum(amount) FROM orders', NULL, NULL, '42601'),
  ('SELECT sum(secret) FROM shop.orders', NULL, NULL, '42501'), ('sum(amount * "체류 시간")', NULL, NULL, '42P01'),
  ('sum(amount) + (SELECT 1)', NULL, NULL, '0A000'), ('sum(amount * random())', NULL, NULL, '0A000'),
  ($$max(set_config('role', note, true))$$, NULL, NULL, '0A000'), ('max(note::regclass)', NULL, NULL, '0A000'),
  ('array_agg(DISTINCT note)', NULL, NULL, '0A000'), ('sum(amount)', 'orders.note', NULL, '42804'),
  ('sum(amount)', 'shiped', NULL, '42703'), ('sum(amount)', '"Visit Log".day', NULL, '42P01'),
  ('sum(amount)', NULL, 'quantity', '42804'), ('sum(amount)', NULL, $$'yes' OR rush$$, '42804'),
  ('sum(amount)', NULL, $$size = 'medium'$$, '22P02'), ('sum(amount)', NULL, 'sum(amount) > 1', '42803'),
  ('sum(amount)', NULL, 'true; DROP TABLE shop.orders', '42601'), ('sum(amount)', NULL, '', '42601'),
  (NULL, NULL, NULL, '22004')
) AS bad (expression, time_column, filter, state);
SELECT throws_ok($$SELECT coa.create_metric(' ', 'revenue')$$, '22023');
SELECT throws_ok($$SELECT coa.create_metric(repeat('x', 64), 'revenue')$$, '42622');
SELECT throws_ok($$SELECT coa.create_metric('bad', 'revenue', synonyms => '{?}')$$, '22023');
SELECT throws_ok($$SELECT coa.create_metric('bad', 'revenue', options => '{"units": "kg"}')$$, '22023');
SELECT throws_ok($$SELECT coa.create_metric('bad', repeat('1+', 3990) || 'revenue')$$, '54001');
SELECT is_empty($$SELECT FROM coa.metrics WHERE name = 'bad'$$, 'nothing that was refused is published');

-- Versions
SELECT max(version) AS before FROM coa.versions \gset
SELECT coa.create_metric('revenue', 'sum(amount)') \gset
SELECT is(max(version), :before::bigint, 'the same definition again publishes nothing') FROM coa.versions;
SELECT coa.drop_metric('paid_share') \gset
SELECT throws_ok($$SELECT coa.query_metrics('{paid_share}')$$, '42704', NULL, 'a dropped metric is gone at once');
SELECT coa.revert(:before) \gset
SELECT lives_ok($$SELECT coa.query_metrics('{paid_share}')$$, 'and comes back with its version');

CREATE TABLE shop.refunds (id int PRIMARY KEY, amount numeric);
SELECT count(*) AS steps FROM coa.quickstart('shop', options => '{"profile": false}') \gset
SELECT is(coa.query_metrics('{revenue}'), '{"revenue": 13.75}', 'a new table does not change what a bare column means');
ALTER TABLE shop.orders RENAME amount TO total;
SELECT throws_ok($$SELECT coa.query_metrics('{revenue}')$$, '42703', 'column shop.orders.amount no longer exists');

SELECT * FROM finish();
ROLLBACK;
