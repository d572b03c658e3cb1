-- Filters, classes that a condition defines, and suggestions.
BEGIN;
SELECT no_plan();

CREATE SCHEMA s;
CREATE TABLE s.makers (id integer PRIMARY KEY, name text, gone boolean NOT NULL);
CREATE TABLE s.lots (id integer PRIMARY KEY, maker_id integer REFERENCES s.makers, state char(1), made date, sent date,
                     weight integer);
CREATE TABLE s.tags (id integer PRIMARY KEY, word text);
CREATE TABLE s.maker_tags (maker_id integer REFERENCES s.makers, tag_id integer REFERENCES s.tags,
                           PRIMARY KEY (maker_id, tag_id));
CREATE TABLE s.readings (level integer);
INSERT INTO s.makers VALUES (1, 'Ahn', false), (2, 'Bell', true);
INSERT INTO s.lots VALUES (1, 1, 'R', '2024-01-01', '2024-01-02', 5), (2, 2, 'R', NULL, NULL, 6), (3, 1, 'O', NULL, NULL, 7);
INSERT INTO s.tags VALUES (1, 'steel');
INSERT INTO s.maker_tags VALUES (1, 1), (2, 1);
INSERT INTO s.readings VALUES (1), (1), (5), (9);
SELECT count(*) FROM coa.quickstart('s') \gset

CREATE FUNCTION pg_temp.matches(pattern text) RETURNS bigint LANGUAGE sql
RETURN (SELECT count(*) FROM coa.sparql(format('SELECT * { %s }', pattern)));

SELECT is(coa.set_filter('makers', 'not gone'), 2::bigint, 'a filter is published at once');
SELECT is(coa.set_filter('makers', 'not gone'), 2::bigint, 'and the same one again changes nothing');
SELECT results_eq('SELECT table_name, predicate FROM coa.filters', $$VALUES ('makers', 'not gone')$$);
SELECT is(pg_temp.matches('?m a :Maker'), 1::bigint, 'it holds for the class');
SELECT is(pg_temp.matches('?m :name ?n'), 1::bigint, 'for a literal');
SELECT is(pg_temp.matches('<https://coa.example/s/makers/2> ?p ?o'), 0::bigint, 'for a row named by its IRI');
SELECT is(pg_temp.matches('?l a :Lot ; :maker ?m'), 2::bigint, 'for the target of a link');
SELECT is(pg_temp.matches('?l a :Lot OPTIONAL { ?l :maker ?m } FILTER (!BOUND(?m))'), 1::bigint, 'and of an optional one');
SELECT is(pg_temp.matches('?m :makerTagTag ?t'), 1::bigint, 'and through a junction');
SELECT is(regexp_count(coa.sparql_to_sql('SELECT * { ?m a :Maker ; :name ?n ; :id ?i }'), 's[.]makers|gone|DISTINCT'), 2,
          'one scan has the predicate once');
SELECT is(coa.accept(coa.induce()), 2::bigint, 'induction gives the same filter');

SELECT throws_ok(format('SELECT coa.set_filter(''makers'', %L)', predicate), state, NULL, 'refuses ' || predicate)
FROM (VALUES ('not gon', '42703'), ('name', '42804'), ('', '42601'), ('true) OR (gone', '42601'),
             ('gone ORDER BY id', '42601'), ('gone; SELECT 1', '42501'), ('count(*) > 1', '42803'),
             ('id IN (SELECT maker_id FROM s.lots)', '0A000'), ('pg_sleep(1) IS NULL', '42501')) AS bad(predicate, state);
SELECT throws_ok($$SELECT coa.set_filter('makers', NULL)$$, '22004');
SELECT throws_ok($$SELECT coa.drop_filter('lots')$$, '42704');

SELECT coa.create_class('RecalledLot', 'lots', $$lots.state = 'R' -- by the regulator$$, synonyms => '{recall}') \gset
SELECT is(pg_temp.matches('?l a :RecalledLot ; :weight ?w'), 2::bigint, 'a condition defines a class');
SELECT results_eq($$SELECT label, table_name, superclasses FROM coa.classes WHERE condition IS NOT NULL$$,
                  $$VALUES ('recalled lot', 'lots', '{https://coa.example/s/schema#Lot}'::text[])$$);
SELECT coa.set_filter('lots', 'weight <> 6 OR weight IS NULL') \gset
SELECT is(pg_temp.matches('?l a :RecalledLot'), 1::bigint, 'within the table''s filter');
SELECT coa.set_filter('readings', 'level < 9'), coa.create_class('LowReading', 'readings', 'level = 1') \gset
SELECT is(pg_temp.matches('?r a :LowReading ; :level ?l'), 2::bigint, 'both work on rows with no key');
SELECT is(coa.accept(coa.induce()), :create_class::bigint, 'induction gives the same classes');
SELECT throws_ok($$SELECT coa.create_class('Lot', 'lots', 'true')$$, '42710');
SELECT throws_ok($$SELECT coa.create_class('Bad lot', 'lots', 'true')$$, '42602');
SELECT throws_ok($$SELECT coa.drop_class('Lot')$$, '42704');

SELECT is((SELECT m -> 'n' FROM coa.query_metrics('{"sum(lots.weight) AS n"}', filter => 'RecalledLot') AS m), '5',
          'a class filters a metric, within the table''s filter');
SELECT set_eq($$SELECT * FROM coa.metric_rows('{count(lots.*)}', '{lots.RecalledLot}') AS t(recalled boolean, n bigint)$$,
              'VALUES (true, 1), (false, 1)', 'and groups one');
SELECT coa.create_metric('recalled_weight', 'sum(lots.weight)', filter => 'RecalledLot') \gset
SELECT throws_ok($$SELECT coa.drop_class('RecalledLot')$$, '2BP01', NULL, 'it stays while a metric uses it');
SELECT ok(document ~ 'RecalledLot' AND document !~ 'LowReading', 'and is exported with it') FROM coa.export_metrics() AS document;
SELECT is((SELECT jsonb_path_query_first(rows, '$[0].*') FROM coa.ask(question)), to_jsonb(expected), question)
FROM (VALUES ('How many lots are there?', 2), ('How many recalled lots are there?', 1), ('How many makers are there?', 1),
             ('What is the total weight of recalled lots?', 5), ('recalled weight', 5)) AS asked(question, expected);
SELECT coa.create_metric_view('public.recalls', '{recalled_weight}', '{lots.made}') \gset
ALTER TABLE s.lots RENAME state TO phase;
SELECT results_eq('SELECT metrics, views FROM coa.drift()', $$VALUES ('{recalled_weight}'::text[], '{public.recalls}'::text[])$$,
                  'drift follows a class to its metrics and their views');
ALTER TABLE s.lots RENAME phase TO state;
SELECT coa.drop_metric_view('public.recalls'), coa.drop_metric('recalled_weight') \gset

SELECT coa.export_mapping() AS mapping, (SELECT count(*) FROM coa.export_graph()) AS triples \gset
SELECT coa.create_namespace('copy'), coa.import_mapping(:'mapping', namespace => 'copy') \gset
SELECT is((SELECT count(*) FROM coa.export_graph(namespace => 'copy')), :triples::bigint,
          'the exported mapping says the same in plain R2RML');
SELECT coa.drop_namespace('copy') \gset

SELECT coa.drop_class('RecalledLot'), coa.drop_filter('makers') \gset
SELECT throws_ok($$SELECT pg_temp.matches('?l a :RecalledLot')$$, '42704');
SELECT is(pg_temp.matches('?m a :Maker'), 2::bigint, 'a dropped filter no longer holds');
SELECT is(coa.accept(coa.induce()), :drop_filter::bigint, 'and induction brings neither back');

SELECT coa.approve(id) FROM coa.pending WHERE kind = 'label' \g /dev/null
SELECT coa.reject(id) FROM coa.pending \g /dev/null
SELECT coa_internal.suggest(t.id, s.column_name, s.kind, s.name, s.value::jsonb, 'model', 0.5, 'a guess')
FROM coa.tables AS t, (VALUES
  (NULL, 'description', NULL, '"A batch."'), ('state', 'meanings', NULL, '{"R": "red", "O": "open"}'),
  ('made', 'rule', NULL, '{"constraint": "lessThanOrEquals", "column": "sent"}'),
  (NULL, 'metric', 'mass', '{"expression": "sum(lots.weight)"}')) AS s(column_name, kind, name, value)
WHERE t.table_name = 'lots' \g /dev/null
SELECT set_eq('SELECT kind FROM coa.pending', '{description,meanings,rule,metric}'::text[], 'suggestions are pending');
SELECT coa.annotate('lots.state', meanings => '{"R": "recalled"}'), coa.approve_all(), coa.accept(coa.induce()) \gset
SELECT results_eq($$SELECT description, origin FROM coa.classes WHERE name = 'Lot'$$, $$VALUES ('A batch.', 'model')$$);
SELECT is((SELECT meanings FROM coa.properties WHERE name = 'state'), '{"R": ["recalled"], "O": ["open"]}',
          'a steward''s meaning stands over a suggested one');
SELECT matches(coa.export_ontology(), 'sh:lessThanOrEquals :sent', 'a rule is a SHACL constraint');
SELECT is((SELECT array_agg(name::text) FROM coa.metrics), '{mass}', 'a suggested metric is published');
SELECT coa.drop_metric('mass'), coa.accept(coa.induce()) \gset
SELECT is_empty('TABLE coa.metrics', 'and stays dropped');

SELECT * FROM finish();
ROLLBACK;
