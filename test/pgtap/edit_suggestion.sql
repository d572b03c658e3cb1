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

CREATE TABLE s.returns (order_id integer REFERENCES s.orders, returned date, is_deleted boolean, is_current boolean);
ALTER TABLE s.orders ADD placed date;
UPDATE s.orders SET placed = date '2024-01-01' + id;
INSERT INTO s.returns SELECT id, placed + 2, id % 10 = 0, id % 2 = 0 FROM s.orders;
SELECT coa.scan(), coa.approve_all() \gset
SELECT coa.edit_suggestion(id, '{"predicate": "NOT is_deleted"}') FROM coa.suggestions WHERE column_name = 'is_deleted' \gset
SELECT coa.edit_suggestion(id, value || '{"constraint": "lessThan"}') FROM coa.suggestions WHERE value ? 'via' \gset
SELECT coa.accept(coa.induce()) \gset
SELECT is((SELECT predicate FROM coa.filters), '(is_current) AND (NOT is_deleted)', 'an edit of one filter leaves the other');
SELECT matches(coa.export_ontology(), 'sh:lessThan :returned', 'a rule across a join can be edited');

SELECT coa_internal.suggest(id, NULL, kind_, 'urn:x', value::jsonb, 'model', 0.5, NULL)
FROM coa.tables, (VALUES ('tags', '["sales"]'), ('superclass', '"Deal"'), ('glossary', '"A sale."'),
                         ('match', '{"ontology": "urn:o", "relation": "closeMatch", "subclass": false}')) AS s(kind_, value)
WHERE table_name = 'orders' \g /dev/null
SELECT throws_ok(format('SELECT coa.edit_suggestion(min(id), %L) FROM coa.suggestions WHERE kind = %L', value, kind), '22023',
                 NULL, kind || ' ' || value)
FROM (VALUES ('tags', '"sales"'), ('superclass', '"legal person"'), ('glossary', '[]'), ('metric', '"sum(orders.id)"'),
  ('match', '{"ontology": "urn:o", "relation": "like", "subclass": false}'), ('filter', '["predicate"]'),
  ('metric', '{"expression": "sum(orders.id)", "fliter": "id > 1"}'),
  ('rule', '{"constraint": "lessThan", "column": "id", "value": 5}'),
  ('rule', '{"constraint": "lessThan", "column": "id", "via": 5}')) AS bad(kind, value);

CREATE ROLE edit_reader;
SELECT coa.grant_access('edit_reader', 'reader') \gset
SET LOCAL ROLE edit_reader;
SELECT throws_ok(format('SELECT coa.edit_suggestion(%s, %L)', :rule, '{}'), '42501');
RESET ROLE;

SELECT * FROM finish();
ROLLBACK;
