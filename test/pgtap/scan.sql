-- What a scan finds, and what a rescan keeps.
BEGIN;
SELECT no_plan();

CREATE SCHEMA s;
CREATE TYPE s.mood AS ENUM ('sad', 'glad');
CREATE DOMAIN s.amount AS numeric(9, 2);
CREATE DOMAIN s.price AS s.amount;
CREATE DOMAIN s.feeling AS s.mood;
CREATE TABLE s.kinds (id uuid PRIMARY KEY, dropped integer, feeling s.feeling, price s.price, tags integer[], doc jsonb,
                      code char(3) NOT NULL, at timestamptz);
ALTER TABLE s.kinds DROP dropped;
COMMENT ON TABLE s.kinds IS 'One of each';
COMMENT ON COLUMN s.kinds.code IS '코드';
CREATE UNIQUE INDEX ON s.kinds (code, at) INCLUDE (price);
CREATE UNIQUE INDEX ON s.kinds (price) WHERE price > 0;
CREATE UNIQUE INDEX ON s.kinds (lower(code));
CREATE UNIQUE INDEX ON s.kinds (id);

CREATE TABLE s.events (id integer, day date, kind_id uuid, PRIMARY KEY (day, id)) PARTITION BY RANGE (day);
CREATE TABLE s.events_old (kind_id uuid REFERENCES s.kinds, day date NOT NULL, id integer NOT NULL);
ALTER TABLE s.events ATTACH PARTITION s.events_old FOR VALUES FROM (MINVALUE) TO ('2020-01-01');
CREATE TABLE s.events_new PARTITION OF s.events DEFAULT;
CREATE TABLE s.notes (event_id integer, event_day date, FOREIGN KEY (event_day, event_id) REFERENCES s.events);
CREATE VIEW s.codes AS SELECT code FROM s.kinds;
CREATE MATERIALIZED VIEW s.totals AS SELECT 1 AS total WITH NO DATA;
CREATE FOREIGN DATA WRAPPER nowhere;
CREATE SERVER nowhere FOREIGN DATA WRAPPER nowhere;
CREATE FOREIGN TABLE s.remote (id integer) SERVER nowhere;
CREATE TABLE s.of_an_extension (id integer);
ALTER EXTENSION pgtap ADD TABLE s.of_an_extension;
CREATE TABLE s.tmp_1 ();
CREATE TABLE s.tmpx ();

SELECT coa.create_namespace('n') \gset
SELECT throws_ok('SELECT coa.scan()', '55000', 'namespace "n" has no source');
SELECT throws_ok($$SELECT coa.add_source('nope')$$, '3F000');
SELECT throws_ok($$SELECT coa.add_source(NULL)$$, '22004');
SELECT throws_ok($$SELECT coa.add_source('s', exclude => '{note}')$$, '42P01', 'schema "s" has no table "note"');
SELECT coa.add_source('s', exclude => '{tmp_*}'), coa.scan() \gset

SELECT set_eq('SELECT table_name, kind FROM coa.tables', $$VALUES ('kinds', 'table'), ('events', 'partitioned table'),
  ('notes', 'table'), ('codes', 'view'), ('totals', 'materialized view'), ('remote', 'foreign table'), ('tmpx', 'table')$$,
  'every kind of relation, but no partition, member of an extension or excluded table');
SELECT set_eq($$SELECT table_name, columns, is_primary FROM coa.keys WHERE origin = 'declared'$$,
  $$VALUES ('kinds', '{id}'::text[], true), ('kinds', '{code,at}', false), ('events', '{day,id}', true)$$,
  'keys leave out INCLUDE columns, and partial and expression indexes');
SELECT set_eq('SELECT from_table, from_columns, to_table, to_columns FROM coa.joins',
  $$VALUES ('events', '{kind_id}'::text[], 'kinds', '{id}'::text[]), ('notes', '{event_day,event_id}', 'events', '{day,id}')$$,
  'a partition''s foreign key counts for its root, and one to a partitioned table counts once');
SELECT is((SELECT description FROM coa.tables WHERE table_name = 'kinds'), 'One of each');
SELECT results_eq($$SELECT description, ordinal_position FROM coa.columns WHERE (table_name, column_name) = ('kinds', 'code')$$,
  $$VALUES ('코드', 6)$$, 'comments are read');
SELECT is((SELECT enum_labels FROM coa.columns WHERE column_name = 'feeling'), '{sad,glad}');
SELECT is_empty($$SELECT FROM coa.tables WHERE status <> 'pending'$$, 'a scan approves nothing');

SELECT count(*) FROM coa.quickstart('s', namespace => 'n') \gset
SELECT set_eq($$SELECT name, split_part(range, '#', 2) FROM coa.properties WHERE class = 'Kind'$$,
  $$VALUES ('id', 'string'), ('feeling', 'string'), ('price', 'decimal'), ('tags', 'string'), ('doc', 'string'),
           ('code', 'string'), ('at', 'dateTime')$$, 'a domain has the datatype of its base');
SELECT set_eq($$SELECT target FROM coa.pending WHERE kind = 'table'$$, ARRAY['s.totals'],
  'quickstart leaves an unpopulated view pending, and keeps the source''s lists');

SELECT coa.reject('kinds.doc'), coa.annotate('notes', 'Remarks'), coa.annotate('notes.event_id', synonyms => '{번호}'),
  coa.set_key('notes', '{event_id}'), coa.set_join('remote', '{id}', 'notes', '{event_id}') \gset
CREATE TEMPORARY VIEW facts AS
SELECT t::text FROM coa.tables AS t UNION ALL SELECT c::text FROM coa.columns AS c
UNION ALL SELECT k::text FROM coa.keys AS k UNION ALL SELECT j::text FROM coa.joins AS j;
CREATE TEMPORARY TABLE edited AS TABLE facts;
SELECT is(coa.scan() -> 'changes', '0', 'a rescan of the same schema writes nothing');

ALTER TABLE s.notes RENAME TO away;
SELECT coa.scan() \gset
SELECT is_empty($$SELECT FROM coa.joins WHERE 'notes' IN (from_table, to_table)$$, 'a table that is gone is hidden');
SELECT throws_ok($$SELECT coa.approve('notes')$$, '42P01');
ALTER TABLE s.away RENAME TO notes;
SELECT coa.scan() \gset
SELECT set_eq('TABLE facts', 'TABLE edited', 'and comes back with every edit');

ALTER TABLE s.kinds ADD added text, ALTER tags TYPE text;
COMMENT ON TABLE s.notes IS 'A later comment';
SELECT is(coa.scan() -> 'changes', '3', 'a rescan writes what changed');
SELECT set_has('SELECT target FROM coa.pending', $$VALUES ('s.kinds.added')$$, 'a new column awaits review');
SELECT results_eq($$SELECT description, origin FROM coa.tables WHERE table_name = 'notes'$$,
  $$VALUES ('Remarks', 'steward')$$, 'a comment never overwrites a steward''s description');

REFRESH MATERIALIZED VIEW s.totals;
SELECT count(*) FROM coa.quickstart('s', namespace => 'n') \gset
SELECT set_has('SELECT name FROM coa.classes', $$VALUES ('Total')$$, 'a populated view is published');
SELECT is_empty($$SELECT FROM coa.properties WHERE name = 'doc'$$, 'quickstart respects a rejection');

SELECT coa.add_source('s', include => '{KINDS,ev%}'), coa.scan() \gset
SELECT set_eq('SELECT table_name FROM coa.tables', ARRAY['kinds', 'events'], 'add_source replaces the lists');
SELECT coa.drop_source('s') \gset
SELECT is_empty('SELECT FROM coa.sources UNION ALL SELECT FROM coa.tables', 'drop_source forgets the schema');
SELECT throws_ok($$SELECT coa.drop_source('s')$$, '42704');

CREATE SCHEMA blank;
CREATE TABLE blank.sheet (" " integer PRIMARY KEY, cell text);
CREATE UNIQUE INDEX ON blank.sheet (cell, " ", cell);
INSERT INTO blank.sheet VALUES (1, 'a');
SELECT count(*) FROM coa.quickstart('blank') \gset
SELECT set_eq($$SELECT columns FROM coa.keys WHERE namespace = 'blank'$$, $$VALUES ('{" "}'::text[]), ('{cell," "}')$$,
              'a key may have a column with a blank name, and has each column once');
SELECT is(coa.sparql('SELECT ?row { ?row :cell "a" }', namespace => 'blank') ->> 'row',
          'https://coa.example/blank/sheet/1', 'such a key names the rows');

SELECT * FROM finish();
ROLLBACK;
