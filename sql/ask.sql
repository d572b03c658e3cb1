-- Metrics, and questions about them.
\pset format unaligned
\set SHOW_CONTEXT never
CREATE SCHEMA garage;
CREATE TABLE garage.repairs (id int PRIMARY KEY, done_on date NOT NULL, status char(1) NOT NULL, amount numeric(8, 2));
INSERT INTO garage.repairs VALUES (1, '2025-01-10', 'P', 120), (2, '2025-01-20', 'P', 80.50), (3, '2025-02-03', 'O', 40);
CREATE TABLE garage.mechanics (id int PRIMARY KEY, name text);
INSERT INTO garage.mechanics VALUES (1, 'Kim'), (2, 'Ito');
SELECT count(*) > 0 AS started FROM coa.quickstart('garage');
SET coa.namespace = 'garage';

-- A metric is an aggregate, or a formula over other metrics.
SELECT coa.create_metric('repair_count', 'count(*)', time_column => 'repairs.done_on', synonyms => '{수리 건수}');
SELECT coa.create_metric('revenue', 'sum(repairs.amount)', filter => $$repairs.status = 'P'$$,
                         synonyms => '{매출, income}', description => 'Paid repairs');
SELECT coa.create_metric('workload', 'repair_count / count(mechanics)');
SELECT name, expression, table_name, depends_on FROM coa.metrics WHERE namespace = 'garage' ORDER BY name;

-- Ask in English or Korean.
\x on
SELECT status, answer, reading, tier, confidence, rationale, columns, rows, sql
FROM coa.ask('What is the total revenue?');
SELECT answer, reading, rationale, sql FROM coa.ask('총 수리 건수와 매출은 얼마인가요?');
SELECT answer, confidence, rationale FROM coa.ask('How many repairs are there?');
SELECT answer, sql FROM coa.ask('workload', '{"progress": true}');
\x off

-- The SQL runs on its own.
SELECT sql FROM coa.ask('repair count and workload') \gexec

-- No word is dropped in silence.
SELECT status, answer
FROM unnest(ARRAY['net revenue', '정비사별 수리 건수는?', 'average revenue', 'What is the revnu?', '']) AS question,
  coa.ask(question);

-- Words that name two metrics are reported, and lead to a choice.
SELECT coa.create_metric('billed', 'sum(repairs.amount)', synonyms => '{incomes}', description => 'All repairs');
SELECT status, answer FROM coa.ask('income');

-- A definition is checked when it is made.
SELECT coa.create_metric('typo', 'sum(repairs.amont)');
SELECT coa.create_metric('typo', 'revenue / repair_cont');
SELECT coa.create_metric('typo', 'sum(repairs.amount');
SELECT coa.create_metric('joined', 'sum(repairs.amount)', filter => $$mechanics.name = 'Kim'$$);
SELECT coa.create_metric('impure', 'sum(repairs.amount * random())');
SELECT coa.create_metric('repair_count', 'workload * 2');
SELECT coa.drop_metric('repair_count');

RESET coa.namespace;
SELECT coa.drop_namespace('garage');
SET client_min_messages = warning;
DROP SCHEMA garage CASCADE;
