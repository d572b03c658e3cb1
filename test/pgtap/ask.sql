-- coa.ask: the answer row, the options, and the caller's rights.
BEGIN;
SET LOCAL client_min_messages = warning;
SELECT no_plan();

CREATE ROLE ask_north;
CREATE ROLE ask_steward;
CREATE ROLE ask_stranger;
CREATE SCHEMA desk;
CREATE TABLE desk.tickets (id int PRIMARY KEY, region text NOT NULL, cost numeric, opened timestamptz NOT NULL);
INSERT INTO desk.tickets VALUES
  (1, 'ask_north', 12345678901234567890.12, '2024-01-01 20:00Z'), (2, 'south', 1, '2024-01-02 10:00Z'),
  (3, 'south', 2, '2024-01-03 10:00Z');
ALTER TABLE desk.tickets ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON desk.tickets USING (region = current_user);
CREATE VIEW desk.slow AS SELECT 1 AS id FROM pg_sleep(60);
GRANT USAGE ON SCHEMA desk TO PUBLIC;
GRANT SELECT (id, region) ON desk.tickets TO ask_north;

SELECT count(*) AS steps FROM coa.quickstart('desk') \gset
SELECT coa.grant_access('ask_north', 'reader'), coa.grant_access('ask_steward', 'steward') \gset
SELECT is(tier, 2, 'before any metric') FROM coa.ask('total cost');

SET ROLE ask_steward;
SELECT lives_ok($$SELECT coa.create_metric('volume', 'count(tickets)', synonyms => '{문의 건수, load}')$$,
  'a steward needs no right on the rows');
RESET ROLE;
SELECT coa.create_metric('cost', 'sum(tickets.cost)'), coa.create_metric('slow', 'count(slow.id)'),
  coa.create_metric('due', 'count(*)', filter => 'opened::date = current_date'),
  coa.create_metric('doubled', 'sum(tickets.id) * 2.0') \gset

CREATE TEMP TABLE asked AS SELECT * FROM coa.ask('What are the total cost and load?');
SELECT results_eq('SELECT status, tier, confidence, partial, version FROM asked',
  $$SELECT 'answered', 1, 0.95::float8, false, max(version) FROM coa.versions$$, 'one row, with its evidence');
SELECT is(columns, '[{"name": "cost", "type": "numeric"}, {"name": "volume", "type": "bigint"}]', 'columns') FROM asked;
SELECT is(rows, '[{"cost": 12345678901234567893.12, "volume": 3}]', 'rows keep every digit') FROM asked;
SELECT is(answer, 'The cost is 12345678901234567893.12. The volume is 3.', 'the sentence') FROM asked;
SELECT results_eq(sql, 'SELECT sum(cost), count(*) FROM desk.tickets', 'the SQL runs on its own') FROM asked;
SELECT results_eq(
  $$SELECT step, s.status, duration_ms >= 0 AND detail <> ''
    FROM asked, jsonb_to_recordset(trace) AS s(step text, status text, duration_ms float8, detail text)$$,
  $$VALUES ('catalog', 'ok', true), ('read', 'ok', true), ('compile', 'ok', true), ('execute', 'ok', true),
           ('answer', 'ok', true)$$, 'the trace');
SELECT is(answer, '문의 건수는 3입니다.', 'Korean') FROM coa.ask('총 문의건수는?');
SELECT is(rows, '[{"volume": 3}]', 'a class with a count metric') FROM coa.ask('How many tickets are there?');
SELECT results_eq($$SELECT (coa.ask(q)).status FROM unnest(ARRAY['cost', 'cost by planet', '']) AS q$$,
  ARRAY['answered', 'no_answer', 'no_answer'], 'in a select list');
SELECT ok(sql IS NULL AND rows IS NULL AND confidence = 0 AND answer LIKE '%"aeon"%', 'a declined question runs nothing')
FROM coa.ask('cost last aeon');

SELECT throws_ok('SELECT coa.ask(NULL)', '22004');
SELECT throws_ok($$SELECT coa.ask(repeat('가', 4001))$$, '54000');
SELECT is(status, 'no_answer', 'the longest question') FROM coa.ask(repeat('가', 4000));
SELECT is(status, 'no_answer', 'a metric many times over') FROM coa.ask(repeat('load,', 800));

-- Options
SELECT ok(status = 'answered' AND rows IS NULL AND sql IS NOT NULL AND columns -> 0 ->> 'name' = 'slow', 'execute: false')
FROM coa.ask('slow', '{"execute": false}');
SELECT ok(partial AND rows = '[]', 'max_rows') FROM coa.ask('cost', '{"max_rows": 0}');
SELECT is(rows, '[{"due": 1}]', 'now') FROM coa.ask('due', '{"now": "2024-01-02 12:00", "time_zone": "UTC"}');
SELECT current_setting('TimeZone') AS zone \gset
SELECT is(rows, '[{"due": 2}]', 'time_zone') FROM coa.ask('due', '{"now": "2024-01-02 12:00", "time_zone": "Asia/Seoul"}');
SELECT is(rows, '[{"due": 2}]', 'a positive offset is east: ' || zone)
FROM unnest(ARRAY['+09:00', 'UTC+9', '+0900']) AS zone,
     coa.ask('due', jsonb_build_object('now', '2024-01-02 12:00', 'time_zone', zone));
SELECT is(current_setting('TimeZone'), :'zone', 'the session keeps its own zone');
SELECT is(status, 'answered', 'other options') FROM coa.ask('cost', '{"tier": 1, "timeout_ms": 60000, "history": null}');

CREATE FUNCTION pg_temp.timed_out() RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  RETURN (SELECT status FROM coa.ask('slow', '{"timeout_ms": 20}'));
EXCEPTION WHEN query_canceled THEN
  RETURN SQLERRM;
END
$$;
SELECT is(pg_temp.timed_out(), 'canceling statement after timeout_ms (20 ms)', 'timeout_ms');

SELECT throws_ok(format('SELECT coa.ask(''cost'', %L)', options), state, NULL, options)
FROM (VALUES
  ('[]', '22023'), ('{"maxrows": 1}', '22023'), ('{"max_rows": -1}', '22023'), ('{"execute": "no"}', '22023'),
  ('{"timeout_ms": 1e30}', '22023'), ('{"now": "soon"}', '22023'), ('{"time_zone": "Mars/Olympus"}', '22023'),
  ('{"tier": 4}', '22023'), ('{"mode": "agentic"}', '55000'), ('{"history": [1]}', '22023'),
  ('{"dimensions": {"region": []}}', '22023'), ('{"now": "infinity"}', '22023'), ('{"selection": 7}', '22023'),
  ('{"strategy": ["vkg", "best"]}', '22023'), ('{"mode": "fast"}', '22023'), ('{"conversation": 99}', '42704'),
  ('{"strategy": "vkg", "tier": 2}', '55000')
) AS bad (options, state);

-- An operator that would be a closer match than the built-in one
GRANT CREATE ON SCHEMA desk TO ask_steward;
SET ROLE ask_steward;
CREATE FUNCTION desk.times(bigint, numeric) RETURNS numeric LANGUAGE sql RETURN 0;
CREATE OPERATOR desk.* (LEFTARG = bigint, RIGHTARG = numeric, FUNCTION = desk.times);
CREATE AGGREGATE desk.sum(numeric) (SFUNC = numeric_mul, STYPE = numeric);
RESET ROLE;
SET LOCAL search_path = desk, pg_catalog, public;
SELECT throws_ok($$SELECT coa.ask('doubled')$$, '0A000', NULL, 'search_path cannot redirect an operator');
SELECT is(rows, '[{"cost": 12345678901234567893.12}]', 'nor a function') FROM coa.ask('cost');
RESET search_path;

-- Rights
SET ROLE ask_north;
SELECT is(rows, '[{"volume": 1}]', 'a row policy applies') FROM coa.ask('volume');
SELECT throws_ok($$SELECT coa.ask('cost')$$, '42501', 'permission denied for column desk.tickets.cost');
SELECT throws_ok($$SELECT coa.ask('cost', '{"execute": false}')$$, '42501');
SELECT throws_ok($$SELECT coa.create_metric('mine', 'volume')$$, '42501');
SELECT throws_ok($$SELECT coa.drop_metric('volume')$$, '42501');
SET ROLE ask_steward;
SELECT throws_ok($$SELECT coa.ask('volume')$$, '42501', 'permission denied for table desk.tickets');
SET ROLE ask_stranger;
SELECT throws_ok($$SELECT coa.ask('volume')$$, '42501');
SELECT is_empty('SELECT FROM coa.metrics', 'a stranger sees no metric');
RESET ROLE;

SET TRANSACTION READ ONLY;
SELECT is(rows, '[{"volume": 3}]', 'in a read-only transaction') FROM coa.ask('volume');

SELECT * FROM finish();
ROLLBACK;
