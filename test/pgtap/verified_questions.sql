-- Verified questions: saving, matching with other values, and the regression suite.
BEGIN;
SET LOCAL client_min_messages = warning;
SELECT no_plan();

CREATE ROLE verified_reader;
CREATE SCHEMA club;
CREATE TABLE club.members (id int PRIMARY KEY, name text NOT NULL, town text, plan char(1), joined date, fee int);
INSERT INTO club.members VALUES
  (1, 'Ana', 'Lima', 'G', '2023-03-01', 10), (2, 'Bo', 'New York', 'S', '2024-03-01', 20),
  (3, 'Cy', 'St John''s', 'G', '2024-12-31', 30), (4, 'Di', '부산', 'S', '2025-01-01', 40);
GRANT USAGE ON SCHEMA club TO PUBLIC;
GRANT SELECT (id, name, town) ON club.members TO verified_reader;
SELECT count(*) FROM coa.quickstart('club') \gset
SELECT coa.annotate('members.plan', meanings => '{"G": "gold", "S": "silver"}'),
  coa.grant_access('verified_reader', 'reader') \gset

SELECT count(coa.verify_question(question, query)) FROM (VALUES
  ('Who hails from Lima?', $$SELECT name FROM members WHERE town = 'Lima';$$),
  ('Lima 출신은 누구?', $$SELECT ?name { ?m :name ?name ; :town "Lima" }$$),
  ('Who went gold?', $$SELECT name FROM members WHERE plan = 'G' ORDER BY name$$),
  ('The class of 2023', $$SELECT name FROM members WHERE joined >= '2023-01-01' AND joined < '2024-01-01' ORDER BY 1$$),
  ('Our 2 whales', 'SELECT name FROM members ORDER BY fee DESC LIMIT 2'),
  ('Newcomers since 2024-06-01', $$SELECT name FROM members WHERE joined >= DATE '2024-06-01' ORDER BY 1$$),
  ('Freshers', $$SELECT name FROM members WHERE joined BETWEEN current_date - 30 AND current_date ORDER BY 1$$),
  ('Over 15, doubled', 'SELECT name FROM members WHERE fee > 15 AND fee * 2 > 15 ORDER BY 1')
) AS saved (question, query) \gset

CREATE FUNCTION pg_temp.names(question text, options jsonb DEFAULT NULL) RETURNS text LANGUAGE sql
RETURN (SELECT CASE WHEN status = 'answered'
                    THEN (SELECT string_agg(r ->> 'name', ' ') FROM jsonb_array_elements(rows) AS r) ELSE status END
        FROM coa.ask(question, options));

SELECT is(pg_temp.names(question), expected, question) FROM (VALUES
  ('who  HAILS from lima', 'Ana'), ('Who hails from new york?', 'Bo'), ('Who hails from St John''s?', 'Cy'),
  ('부산 출신은 누구?', 'Di'), ('Who went silver?', 'Bo Di'), ('The class of 2024', 'Bo Cy'), ('Our 3 whales', 'Di Cy Bo'),
  ('Newcomers since 2025-01-01', 'Di'),
  ('Who hails from Atlantis?', 'no_answer'), ('Who hails from Lima except Ana?', 'no_answer'),
  ('Who hails from x'' OR true --', 'no_answer'), ('Newcomers since 2025-13-45', 'no_answer'),
  ('Over 25, doubled', 'no_answer')
) AS cases (question, expected);
SELECT is(pg_temp.names('And New York?', '{"history": ["Who hails from Lima?"]}'), 'Bo', 'a follow-up');
SELECT is(pg_temp.names('And in 2024?', '{"history": ["Our 2 whales"]}'), 'no_answer', 'a year is no other number');
SELECT is(pg_temp.names('Freshers', '{"now": "2024-03-10"}'), 'Bo', 'now');
SELECT is(pg_temp.names('Freshers', options::jsonb), 'no_answer', options)
FROM unnest(ARRAY['{"verified": false}', '{"tier": 2}', '{"dimensions": {"town": "Lima"}}']) AS options;
SELECT results_eq($$SELECT tier, confidence, reading, sparql FROM coa.ask('부산 출신은 누구?')$$,
  $$VALUES (1, 0.95::float8, '검증된 질문 "Lima 출신은 누구?", 바꾼 값: Lima → 부산.', 'SELECT ?name { ?m :name ?name ; :town "부산" }')$$,
  'the answer shows what was replaced');
SELECT results_eq($$SELECT query, replaceable FROM coa.verified_questions WHERE question LIKE 'Who hails%'$$,
  $$VALUES ('SELECT name FROM club.members WHERE town = ''Lima''', '{Lima}'::text[])$$, 'the view');

SELECT throws_ok(format('SELECT coa.verify_question(%L, %L)', question, query), state, NULL, coalesce(query, 'null'))
FROM (VALUES
  ('q', 'SELECT nam FROM members', '42703'), ('q', 'DELETE FROM members', '42501'), ('q', 'SELECT ?n { ?m :nam ?n }', '42704'),
  ('q', 'SELECT ?n { ?m :name', '42601'), ('q', '', '42601'), ('q', NULL, '22004'), (' ? ', 'SELECT 1', '22023'),
  (repeat('q', 401), 'SELECT 2', '54000')
) AS bad (question, query, state);

SET ROLE verified_reader;
SELECT is(pg_temp.names('Who hails from New York?'), 'Bo', 'a reader uses one');
SELECT throws_ok(statement, '42501', NULL, statement) FROM unnest(ARRAY[
  $$SELECT coa.ask('Our 2 whales')$$, $$SELECT coa.verify_question('q', 'SELECT 1')$$, 'SELECT coa.evaluate()',
  $$SELECT coa.drop_verified_question('Freshers')$$]) AS statement;
RESET ROLE;

SELECT results_eq('SELECT status, count(*) FROM coa.evaluate() GROUP BY 1', $$VALUES ('passed', 8::bigint)$$, 'all pass');
SELECT coa.reject('members.plan'), coa.induce() AS proposal \gset
SELECT results_eq(format($$SELECT question, status FROM coa.evaluate(%s) WHERE status <> 'passed'$$, :proposal),
  $$VALUES ('Who went gold?', 'broken')$$, 'a proposal breaks one');
SELECT coa.grant_access('verified_reader', 'steward') \gset
SET ROLE verified_reader;
SELECT results_eq(format('SELECT status, count(*) FROM coa.evaluate(%s) GROUP BY 1 ORDER BY 1', :proposal),
  $$VALUES ('broken', 1::bigint), ('passed', 2), ('skipped', 5)$$, 'which a steward sees even without the right to run it');
RESET ROLE;
SELECT throws_ok(format('SELECT coa.accept(%s)', :proposal), '55000', NULL, 'and is not accepted');
SELECT coa.drop_verified_question('who went GOLD') \gset
SELECT lives_ok(format('SELECT coa.accept(%s)', :proposal), 'until the question is dropped');
SELECT throws_ok($$SELECT coa.drop_verified_question('Who went gold?')$$, '42704');
SELECT throws_ok('SELECT coa.evaluate(-1)', '42704');

CREATE TABLE club.staff (id int PRIMARY KEY, name text, town text);
INSERT INTO club.staff VALUES (1, 'Eve', 'Lima');
SELECT coa.scan(), coa.approve_all(), coa.induce() AS proposal \gset
SELECT results_eq(format($$SELECT question, status FROM coa.evaluate(%s) WHERE status <> 'passed'$$, :proposal),
  $$VALUES ('Lima 출신은 누구?', 'changed')$$, 'a new table changes the rows of one');

SELECT coa.set_filter('members', 'fee < 40') \gset
SELECT is(pg_temp.names('Our 2 whales'), 'Cy Bo', 'a later filter holds');
ALTER TABLE club.members RENAME joined TO enrolled;
SELECT is(status, 'broken', 'a changed table') FROM coa.evaluate() WHERE question = 'Freshers';
SELECT is(pg_temp.names('Freshers'), 'no_answer', 'which gives no answer');

SELECT * FROM finish();
ROLLBACK;
