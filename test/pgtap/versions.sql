-- Proposals, versions, and annotations that publish at once.
BEGIN;
SELECT no_plan();

CREATE SCHEMA s;
CREATE TABLE s.parts (id integer PRIMARY KEY, status text, cost numeric);
CREATE TABLE s.lots (id integer PRIMARY KEY, part_id integer REFERENCES s.parts, status text);
COMMENT ON TABLE s.lots IS 'Made together';
SELECT coa.create_namespace('n'), coa.add_source('s'), coa.scan('{"profile": false}'), coa.approve_all() \gset
SELECT id AS space FROM coa.namespaces \gset

CREATE FUNCTION changes_of(proposal bigint) RETURNS text[] LANGUAGE sql
RETURN (SELECT changed || removed FROM coa.proposals WHERE id = proposal);
CREATE FUNCTION unpublished_changes() RETURNS text[] LANGUAGE plpgsql AS $$
DECLARE
  proposal bigint := coa.induce();
BEGIN
  RETURN changes_of(proposal);
END
$$;

SELECT throws_ok('SELECT coa.export_mapping()', '55000', 'namespace "n" has no published version');
SELECT is(coa.annotate('parts', 'Bought in'), 0::bigint, 'an annotation waits for the first version');
SELECT throws_ok($$SELECT coa.induce('magic')$$, '22023');
SELECT throws_ok('SELECT coa.accept(NULL)', '22004');
SELECT throws_ok('SELECT coa.accept(-1)', '42704');
SELECT coa.induce() AS first, coa.induce() AS twin \gset
SELECT is_empty('TABLE coa.classes', 'a proposal publishes nothing');
SELECT is(coa.accept(:first), 1::bigint, 'versions count from 1');
SELECT is(coa.accept(:first), 1::bigint, 'accepting again is harmless');
SELECT is(coa.accept(:twin), 1::bigint, 'so is accepting an equal proposal');
SELECT is(unpublished_changes(), '{}', 'a second induction changes nothing');
SELECT coa.export_ontology() AS ontology, coa.export_mapping() AS mapping \gset

SELECT coa.reject('parts.cost') \gset
SELECT is(coa.annotate('lots.status', 'Its state', '{state,상태,state}', '{"R": "recalled", "H": ["held", "보류"]}'),
  2::bigint, 'an annotation publishes at once');
SELECT set_eq($$SELECT class, synonyms, meanings FROM coa.properties WHERE name = 'status'$$,
  $$VALUES ('Lot', '{state,상태}'::text[], '{"R": ["recalled"], "H": ["held", "보류"]}'::jsonb), ('Part', '{}', NULL)$$,
  'on its own table only');
SELECT isnt_empty($$SELECT FROM coa.properties WHERE name = 'cost'$$, 'and without an unaccepted rejection');
SELECT is((SELECT count(*) FROM coa_internal.items WHERE since_version = 2), 1::bigint, 'writing only what changed');
SELECT coa.approve('parts.cost') \gset
SELECT is(coa.annotate('lots.status', 'Its state'), 2::bigint, 'NULL keeps a part, so this changes nothing');

-- Annotating must publish what an induction would.
SELECT coa.annotate('lots.part_id', synonyms => '{부품}'), coa.annotate('lots', 'A batch', '{batch}') \gset
SELECT is(unpublished_changes(), '{}', 'a class, and a column with its link');
SELECT coa.annotate('parts.status', 'Its state', '{state,상태}', '{"R": ["recalled"], "H": ["held", "보류"]}') \gset
SELECT is(unpublished_changes(), '{}', 'a shared property whose tables now agree');
SELECT matches(coa.export_ontology(), ':status\n[^.]*rdfs:comment "Its state"', 'which then has the words itself');
SELECT coa.annotate('parts.status', synonyms => '{}') \gset
SELECT is(unpublished_changes(), '{}', 'and disagree again');
SELECT coa.drop_annotation('lots') \gset
SELECT results_eq($$SELECT description, synonyms, origin FROM coa.classes WHERE name = 'Lot'$$,
  $$VALUES ('Made together', '{}'::text[], 'declared')$$, 'drop_annotation brings the comment back');

SELECT throws_ok($$SELECT coa.annotate('lots', meanings => '{"a": "b"}')$$, '42809');
SELECT throws_ok(format('SELECT coa.annotate(''lots.status'', meanings => %L)', bad), '22023', NULL, 'refuses ' || bad)
FROM unnest(ARRAY['[]', '"x"', '{"a": 1}', '{"a": null}', '{"a": []}', '{"a": " "}', '{"a": [["b"]]}']) AS bad;
SELECT throws_ok($$SELECT coa.annotate('lots', synonyms => '{a,NULL}')$$, '22023');
SELECT throws_ok($$SELECT coa.annotate('lots', repeat('x', 2000000))$$, '54000');

SELECT coa.reject('parts.cost'), coa.induce() AS before_annotation \gset
SELECT coa.annotate('parts.status', 'Newer') \gset
SELECT throws_like(format('SELECT coa.accept(%s)', :before_annotation), 'proposal % is stale',
  'a proposal cannot undo a later version');
SELECT coa.induce() AS before_rejection \gset
SELECT coa.reject('lots.status') \gset
SELECT throws_ok(format('SELECT coa.accept(%s)', :before_rejection), '55000', NULL,
  'or publish what has been rejected since');
SELECT coa.drop_proposal(:before_rejection) \gset
SELECT throws_ok(format('SELECT coa.accept(%s)', :before_rejection), '42704', NULL, 'a proposal can be dropped');

SELECT coa.induce() AS before_metric \gset
SELECT coa.create_metric('m', 'count(lots)') \gset
SELECT max(version) AS with_metric FROM coa.versions \gset
CREATE TEMPORARY VIEW metric AS SELECT FROM coa_internal.items WHERE kind = 'metric' AND until_version IS NULL;
SELECT is(coa.accept(:before_metric), :with_metric + 1::bigint, 'a new metric does not make a proposal stale');
SELECT isnt_empty('TABLE metric', 'and accept leaves it alone');

SELECT is(coa.revert(1), :with_metric + 2::bigint, 'revert publishes a new version');
SELECT is(coa.export_ontology() || coa.export_mapping(), :'ontology' || :'mapping', 'equal to the old one');
SELECT is_empty('TABLE metric', 'metrics included');
SELECT is(coa.revert(1), :with_metric + 2::bigint, 'and only if something differs');
SELECT coa.revert(:with_metric) \gset
SELECT isnt_empty('TABLE metric', 'a revert can itself be undone');
SELECT throws_ok('SELECT coa.revert(0)', '42704');
SELECT throws_ok('SELECT coa.revert(999)', '42704');
SELECT throws_ok('SELECT coa.revert(NULL)', '22004');

SELECT count(*) FROM coa.quickstart('s', namespace => 'n') \gset
SELECT (SELECT count(*) FROM coa.versions) + (SELECT count(*) FROM coa.proposals) AS records \gset
SELECT matches((SELECT detail FROM coa.quickstart('s', namespace => 'n') WHERE step = 'accept'), '^nothing changed');
SELECT is((SELECT count(*) FROM coa.versions) + (SELECT count(*) FROM coa.proposals), :records::bigint,
  'a rerun of quickstart leaves no trace');
CREATE SCHEMA empty;
SELECT matches((SELECT detail FROM coa.quickstart('empty') WHERE step = 'accept'), '^nothing to publish');

SELECT * FROM finish();
ROLLBACK;
