-- run_sql: what passes the guard, what it refuses, and the context in which a query runs.
BEGIN;
SET LOCAL client_min_messages = warning;
SELECT no_plan();

CREATE SCHEMA shop;
CREATE TABLE shop.customers (id int PRIMARY KEY, name text, region text, secret text);
CREATE TABLE shop.orders (id int PRIMARY KEY, customer_id int REFERENCES shop.customers, amount numeric, extra jsonb);
INSERT INTO shop.customers VALUES (1, 'Ada', 'north', 's1'), (2, 'Bo', 'south', 's2');
INSERT INTO shop.orders VALUES (1, 1, 10.50, '{"n": 2}'), (2, 1, 4, NULL), (3, 2, 7, '{"n": 5}');
CREATE TABLE public.log (entry text);
CREATE SEQUENCE public.counter;
CREATE TEMP TABLE scratch (id int);

-- A call of this one would show as another SQLSTATE.
CREATE FUNCTION public.tripwire(int) RETURNS boolean LANGUAGE plpgsql IMMUTABLE AS $$
  BEGIN RAISE EXCEPTION 'tripped'; END $$;
CREATE FUNCTION public.write_log() RETURNS int LANGUAGE sql AS $$ INSERT INTO public.log VALUES ('x') RETURNING 1 $$;
CREATE FUNCTION public.twice(int) RETURNS int LANGUAGE sql IMMUTABLE RETURN 2 * $1;
CREATE FUNCTION public.lower(int) RETURNS boolean LANGUAGE sql IMMUTABLE RETURN public.tripwire($1);
CREATE FUNCTION public.badge(shop.orders) RETURNS boolean LANGUAGE sql RETURN public.tripwire(1);
CREATE FUNCTION public.differs(int, int) RETURNS boolean LANGUAGE sql IMMUTABLE RETURN public.tripwire($1);
CREATE FUNCTION public.step(int, int) RETURNS int LANGUAGE sql RETURN public.tripwire($1)::int;
CREATE FUNCTION public.definer() RETURNS int LANGUAGE sql SECURITY DEFINER RETURN 1;
CREATE FUNCTION public.to_day(int) RETURNS date LANGUAGE sql RETURN CASE WHEN public.tripwire($1) THEN current_date END;
CREATE OPERATOR public.### (LEFTARG = int, RIGHTARG = int, FUNCTION = public.differs);
CREATE AGGREGATE public.total(int) (SFUNC = public.step, STYPE = int, INITCOND = 0);
CREATE CAST (int AS date) WITH FUNCTION public.to_day(int);
CREATE DOMAIN public.trap AS int CHECK (public.tripwire(VALUE));
CREATE DOMAIN public.outer_trap AS public.trap;
CREATE DOMAIN public.positive AS int CHECK (VALUE > 0);
CREATE TYPE public.boxed AS (inner_value public.trap);
CREATE FUNCTION public.takes_traps(public.trap[]) RETURNS int LANGUAGE sql RETURN 1;
CREATE FUNCTION public.among(int, public.trap[]) RETURNS int LANGUAGE sql RETURN 1;
CREATE OPERATOR public.#?# (LEFTARG = int, RIGHTARG = public.trap[], FUNCTION = public.among);
CREATE TABLE public.traps (list public.trap[]);
CREATE VIEW shop.context AS
  SELECT 1 AS id, current_user::text AS role_name, current_setting('transaction_read_only') AS read_only,
    current_setting('search_path') AS path, current_setting('temp_file_limit') AS temp_limit;
CREATE VIEW shop.writer AS SELECT public.write_log() AS id;

SELECT count(*) AS steps FROM coa.quickstart('shop') \gset
SELECT coa.reject('customers.secret'), coa.accept(coa.induce()) AS version \gset
CREATE ROLE guard_reader;
CREATE ROLE guard_stranger;
SELECT coa.grant_access('guard_reader', 'reader') AS granted \gset
GRANT USAGE ON SCHEMA shop TO guard_reader;
GRANT SELECT ON shop.customers, shop.context TO guard_reader;
GRANT SELECT (id) ON shop.orders TO guard_reader;

CREATE FUNCTION public.run(query text, options jsonb DEFAULT NULL) RETURNS jsonb LANGUAGE sql
  RETURN (SELECT coalesce(jsonb_agg(r), '[]') FROM coa.run_sql(query, options) AS r);
CREATE FUNCTION public.fails(query text, state text, options jsonb DEFAULT NULL) RETURNS text LANGUAGE sql
  RETURN throws_ok(format('SELECT coa.run_sql(%L, %L)', query, options), state::char(5), NULL, left(query, 90));

-- Ordinary queries.
SELECT is(run(query), expected::jsonb, translate(query, E'\r\n', '  ')) FROM (VALUES
  ('SELECT id, name FROM customers ORDER BY id; -- all', '[{"id": 1, "name": "Ada"}, {"id": 2, "name": "Bo"}]'),
  (E'\uFEFFselect COUNT(*)\r\nFROM Shop.Orders', '[{"count": 3}]'),
  ('SELECT * FROM orders WHERE id = 2', '[{"id": 2, "customer_id": 1, "amount": 4, "extra": null}]'),
  ('SELECT c.id, o.id, 1, 2 FROM customers c JOIN orders o ON o.customer_id = c.id WHERE o.id = 3',
   '[{"customers_id": 2, "orders_id": 3, "?column?": 1, "?column?_2": 2}]'),
  ('SELECT sum((extra ->> ''n'')::int) FILTER (WHERE extra ? ''n'') AS n FROM orders', '[{"n": 7}]'),
  ('SELECT rank() OVER (ORDER BY amount DESC) AS r FROM orders ORDER BY id LIMIT 2', '[{"r": 1}, {"r": 3}]'),
  ('SELECT count(*) AS n FROM orders GROUP BY ROLLUP (customer_id) ORDER BY 1', '[{"n": 1}, {"n": 2}, {"n": 3}]'),
  ('SELECT trim(name) || extract(year FROM date ''2024-05-06'') AS t FROM customers WHERE name SIMILAR TO ''A%''',
   '[{"t": "Ada2024"}]'),
  ('WITH RECURSIVE n(i) AS (VALUES (1) UNION SELECT i + 1 FROM n WHERE i < 4) CYCLE i SET seen USING path '
   'SELECT max(i) FROM n', '[{"max": 4}]'),
  ('WITH orders AS (SELECT id FROM orders WHERE id > 2) SELECT * FROM orders', '[{"id": 3}]'),
  ('SELECT x FROM unnest(ARRAY[1, 2]) AS x WHERE EXISTS (SELECT FROM orders WHERE amount = 2 * x)', '[{"x": 2}]'),
  ('SELECT 3::public.positive AS p, to_jsonb(o) -> ''id'' AS i FROM orders AS o WHERE id = 1', '[{"p": 3, "i": 1}]'),
  ('SELECT FROM orders WHERE id = 1', '[{}]')) AS t(query, expected);

SELECT fails(query, '42501') FROM unnest(ARRAY[
  -- One plain SELECT.
  'SELECT 1; SELECT 2', 'DELETE FROM orders', 'EXPLAIN SELECT 1', 'SET ROLE NONE', 'COPY orders TO STDOUT',
  'SELECT 1 INTO copied', 'SELECT id FROM orders FOR UPDATE', 'SELECT (SELECT id FROM orders LIMIT 1 FOR SHARE)',
  'WITH gone AS (DELETE FROM orders RETURNING id) SELECT * FROM gone',
  'SELECT * FROM (WITH gone AS (DELETE FROM orders RETURNING id) SELECT * FROM gone) AS q',
  -- Nothing runs during analysis.
  'SELECT ''{1}''::public.trap[]', 'SELECT ''{1}''::public.outer_trap[]', 'SELECT ''(1)''::public.boxed',
  'SELECT public.takes_traps(''{1}'')', 'SELECT 1 FROM public.traps WHERE list = ''{1}''',
  'SELECT public.boxed(''(1)'')',
  'SELECT (''{1}'').takes_traps', 'SELECT 1 #?# ''{1}''',
  'SELECT * FROM jsonb_to_record(''{"a": 1}'') AS r(a public.trap)',
  -- Relations and columns.
  'SELECT * FROM public.log', 'SELECT * FROM pg_class', 'SELECT * FROM pg_stats', 'SELECT * FROM pg_stat_activity',
  'SELECT * FROM information_schema.tables', 'SELECT * FROM scratch', 'SELECT * FROM public.counter',
  'SELECT * FROM coa_internal.items', 'SELECT * FROM coa.namespaces', 'SELECT ctid FROM orders',
  'SELECT tableoid FROM orders', 'SELECT secret FROM customers', 'SELECT * FROM customers', 'SELECT c FROM customers c',
  'SELECT to_jsonb(j) FROM (customers JOIN orders USING (id)) AS j', 'SELECT id FROM customers ORDER BY secret',
  'SELECT (SELECT c.secret) FROM customers c', 'SELECT 1 FROM customers a JOIN customers b USING (secret)',
  'SELECT 1 FROM customers a NATURAL JOIN customers b', 'SELECT d FROM customers AS c(a, b, c, d)',
  'SELECT 1 UNION SELECT 1 FROM pg_class', 'SELECT 1 LIMIT (SELECT count(*) FROM pg_class)',
  'WITH a AS (SELECT 1 FROM pg_class), pg_class AS (SELECT 1) SELECT * FROM a',
  -- Functions, whatever their volatility.
  'SELECT table_to_xml(''pg_class'', true, true, '''')', 'SELECT query_to_xml(''SELECT 1'', true, true, '''')',
  'SELECT current_setting(''role'')', 'SELECT pg_get_functiondef(1)', 'SELECT * FROM pg_stat_get_activity(NULL)',
  'SELECT ts_stat(''SELECT 1'')', 'SELECT pg_read_file(''PG_VERSION'')', 'SELECT pg_ls_dir(''.'')',
  'SELECT lo_create(0)',
  'SELECT set_config(''role'', ''none'', true)', 'SELECT nextval(''public.counter'')', 'SELECT setseed(0)',
  'SELECT random()', 'SELECT pg_advisory_lock(1)', 'SELECT pg_notify(''a'', ''b'')', 'SELECT pg_sleep(0)',
  'SELECT pg_cancel_backend(0)', 'SELECT pg_current_wal_lsn()', 'SELECT pg_stat_reset()', 'SELECT age(''3''::xid)',
  'SELECT coa.run_sql(''SELECT 1'')', 'SELECT coa.drop_namespace(''shop'')', 'SELECT public.definer()',
  -- Every way of calling one.
  'SELECT lower(1)', 'SELECT o.badge FROM orders o', 'SELECT (''role''::text).current_setting', 'SELECT 1 ### 2',
  'SELECT 1 ### ANY (ARRAY[2])', 'SELECT 1 ### ALL (SELECT 2)', 'SELECT id::date FROM orders', 'SELECT 1::public.trap',
  'SELECT ARRAY[id]::date[] FROM orders', 'SELECT total(id) FROM orders', 'SELECT total(id) OVER () FROM orders',
  'SELECT * FROM public.tripwire(1)', 'SELECT sum(id) FILTER (WHERE lower(id)) FROM orders',
  'SELECT sum(id) OVER (ROWS lower(1)::int PRECEDING) FROM orders', 'VALUES (lower(1)), (true)',
  'SELECT 1259::regclass', 'SELECT ''pg_class''::text::regclass', 'SELECT regrole(''postgres'')',
  'SELECT id FROM orders TABLESAMPLE SYSTEM (50)', 'SELECT xmlelement(NAME a)', 'SELECT current_schema']) AS query;

SELECT fails(query, state) FROM (VALUES
  ('', '42601'), ('SELEC 1', '42601'), ('SELECT * FROM ordrs', '42P01'), ('SELECT nope FROM orders', '42703'),
  ('SELECT no_such_function()', '42883'), ('SELECT $1', '42P02'), ('SELECT 1 / (id - id) FROM orders', '22012'),
  ('SELECT 1' || repeat(' ', 1 << 20), '54000'), ('SELECT 1' || repeat(' + 1', 100000), '54001'),
  ('SELECT ' || repeat('(SELECT ', 1500) || 1 || repeat(')', 1500), '54001'), (NULL, '22004')) AS t(query, state);

-- The context. What a view calls is its owner's business, but it cannot write.
SELECT is(run('SELECT read_only, path, temp_limit FROM context'),
  '[{"read_only": "on", "path": "pg_catalog, pg_temp", "temp_limit": "4GB"}]');
SELECT is(current_setting('transaction_read_only') || current_setting('search_path'), 'off"$user", public');
SELECT fails('SELECT id FROM writer', '25006');

-- Caps.
SELECT is(jsonb_array_length(run('SELECT id FROM orders', '{"max_rows": 3}')), 3);
SELECT fails('SELECT id FROM orders', '54000', '{"max_rows": 2}');
SELECT fails('SELECT repeat(''x'', 2000)', '54000', '{"max_bytes": 1000}');
CREATE FUNCTION public.is_cancelled(query text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  RETURN run(query, '{"timeout_ms": 50}') IS NULL;
EXCEPTION WHEN query_canceled THEN
  RETURN true;
END
$$;
SELECT ok(is_cancelled('WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i FROM n) SELECT count(*) FROM n'));
SELECT fails('SELECT 1', '22023', options::jsonb)
FROM unnest(ARRAY['{"max_rows": 0}', '{"max_rows": "3"}', '{"timeout_ms": 1.5}', '{"rows": 1}', '[]']) AS options;

-- The allowlist.
SELECT fails('SELECT twice(2)', '42501');
SELECT lives_ok($$SELECT coa.allow_function('twice(int)'), coa.allow_function('set_config(text, text, bool)'),
  coa.allow_function('write_log()'), coa.allow_function('nextval(regclass)')$$);
SELECT is(run('SELECT twice(2)'), '[{"twice": 4}]');
SELECT ok(EXISTS (SELECT FROM coa.allowed_functions WHERE signature = 'public.twice(integer)'));
SELECT fails('SELECT write_log()', '25006');
SELECT fails('SELECT set_config(''role'', ''none'', true)', '42501');
SELECT fails('SELECT set_config(''transaction_read_only'', ''off'', true)', '25001');
SELECT is(run('SELECT set_config(''shop.tenant'', ''7'', false) AS t'), '[{"t": "7"}]');
SELECT is(current_setting('shop.tenant'), '', 'the subtransaction is rolled back');
SELECT lives_ok($$SELECT coa.disallow_function('twice(int)'),
  coa.disallow_function('nextval(regclass)'::regprocedure)$$);
SELECT fails('SELECT twice(2)', '42501');
SELECT throws_ok($$SELECT coa.disallow_function('twice(int)')$$, '42883');
SELECT coa.allow_function('twice(int)') AS allowed \gset
DROP FUNCTION public.twice;
SELECT lives_ok($$SELECT coa.disallow_function('public.twice(integer)')$$);

-- An extension's comparisons resolve through the caller's search_path, and need no entry.
CREATE EXTENSION citext;
SELECT is(run('SELECT id FROM customers WHERE name::citext = ''ADA'' AND name::citext <> ''bo'''), '[{"id": 1}]');

-- The caller's own rights.
ALTER TABLE shop.customers ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON shop.customers USING (region = current_setting('shop.region'));
SET LOCAL shop.region = 'south';
SET LOCAL ROLE guard_reader;
SELECT is(run('SELECT name FROM customers'), '[{"name": "Bo"}]');
SELECT is(run('SELECT role_name FROM context'), '[{"role_name": "guard_reader"}]');
SELECT is(run('SELECT max(id) FROM orders'), '[{"max": 3}]');
SELECT fails('SELECT amount FROM orders', '42501');
SELECT throws_ok($$SELECT coa.allow_function('random()')$$, '42501');
SELECT throws_ok($$SELECT coa.disallow_function('write_log()')$$, '42501');
SET LOCAL ROLE guard_stranger;
SELECT fails('SELECT 1', '42501');
RESET ROLE;

SELECT * FROM finish();
ROLLBACK;
