-- A steward's correction of a suggestion.
BEGIN;
SELECT no_plan();

CREATE SCHEMA s;
CREATE TABLE s.orders (id integer PRIMARY KEY, total_amount numeric);
INSERT INTO s.orders SELECT n, n * 1.5 FROM generate_series(1, 200) AS n;
SELECT count(*) FROM coa.quickstart('s') \gset
SELECT id AS rule FROM coa.pending WHERE kind = 'rule' \gset
SELECT id AS metric, name FROM coa.suggestions WHERE kind = 'metric' ORDER BY id LIMIT 1 \gset

SELECT throws_ok(format('SELECT coa.edit_suggestion(%s, %L)', :rule, '{"constraint": "minInclusive"}'), '22023');
SELECT throws_ok(format('SELECT coa.edit_suggestion(%s, NULL)', :rule), '22004');
SELECT throws_ok($$SELECT coa.edit_suggestion(id, '"x"') FROM coa.tables$$, '42704');

SELECT coa.edit_suggestion(:rule, '{"constraint": "minInclusive", "value": "2"}') AS edited \gset
SELECT is(coa.edit_suggestion(:edited, '{"constraint": "minInclusive", "value": "4"}'), :edited::bigint,
          'an edit of an edit replaces it');
SELECT coa.edit_suggestion(:metric, '{"expression": "max(orders.total_amount)"}') \gset
SELECT coa.scan() \gset
SELECT results_eq($$SELECT origin, status, value ->> 'value' FROM coa.suggestions WHERE kind = 'rule' ORDER BY id$$,
                  $$VALUES ('profiled', 'rejected', '0'), ('steward', 'approved', '4')$$, 'a rescan undoes nothing');

SELECT coa.accept(coa.induce()) \gset
SELECT is((SELECT count(*) FROM coa.violations()), 2::bigint, 'the edited rule is the one that is published');
SELECT is((SELECT expression FROM coa.metrics WHERE name = :'name'), 'max(orders.total_amount)', 'as is the metric');

CREATE ROLE edit_reader;
SELECT coa.grant_access('edit_reader', 'reader') \gset
SET LOCAL ROLE edit_reader;
SELECT throws_ok(format('SELECT coa.edit_suggestion(%s, %L)', :rule, '{}'), '42501');
RESET ROLE;

SELECT * FROM finish();
ROLLBACK;
