-- Who may create, see and use a namespace.
BEGIN;
SELECT no_plan();

CREATE ROLE alice;
CREATE ROLE "Bob";
CREATE ROLE team;
CREATE ROLE member IN ROLE team;
CREATE ROLE aloof NOINHERIT IN ROLE team;
CREATE ROLE stranger;
CREATE SCHEMA shop;
CREATE TABLE shop.items (id integer PRIMARY KEY, cost integer REFERENCES shop.items);
GRANT USAGE ON SCHEMA shop TO alice;

CREATE FUNCTION error_of(statement text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  detail text;
  hint text;
BEGIN
  EXECUTE statement;
  RETURN 'no error';
EXCEPTION WHEN OTHERS THEN
  GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, hint = PG_EXCEPTION_HINT;
  RETURN concat_ws(' | ', SQLSTATE, SQLERRM, detail, hint);
END
$$;

SELECT throws_ok('SELECT coa.scan()', '42704', 'there is no namespace yet');

SET ROLE alice;
SELECT matches(error_of($$SELECT coa.import_namespace('{}')$$), '^42501 .* because the document holds SQL');
SELECT throws_ok($$SELECT coa.create_namespace('shop')$$, '42501', 'permission denied to create a namespace');
RESET ROLE;
DO $$ BEGIN EXECUTE format('GRANT CREATE ON DATABASE %I TO alice', current_database()); END $$;
SET ROLE alice;
SELECT count(*) FROM coa.quickstart('shop') \gset
SELECT results_eq('SELECT name, base_iri, level FROM coa.namespaces',
  $$VALUES ('shop', 'https://coa.example/shop/', 'owner')$$, 'the creator is the owner');
SELECT throws_ok($$SELECT coa.create_namespace('shop')$$, '42710');
SELECT throws_ok($$SELECT coa.create_namespace(NULL)$$, '22004');
SELECT throws_ok($$SELECT coa.create_namespace(' ')$$, '22023');
SELECT throws_ok($$SELECT coa.create_namespace(repeat('x', 64))$$, '42622');
SELECT throws_ok(format('SELECT coa.create_namespace(%L, %L)', 'x', iri), '22023', NULL, 'refuses the base ' || iri)
FROM unnest('{relative/, http://x/a b, http://x/#, "http://x/{id}", http://x/>, http://x/%zz}'::text[]) AS iri;
SELECT throws_ok($$SELECT coa.revoke_access('alice')$$, '55000', 'cannot remove the last owner of namespace "shop"');
SELECT throws_ok($$SELECT coa.grant_access('alice', 'reader')$$, '55000');
SELECT matches(error_of($$SELECT coa.grant_access('teem', 'reader')$$), '^42704.*Did you mean team');
SELECT throws_ok($$SELECT coa.grant_access('team', 'admin')$$, '22023');
SELECT coa.grant_access('Bob', 'steward'), coa.grant_access('TEAM', 'Reader'), coa.reject('items.cost') \gset

RESET ROLE;
SELECT coa.create_namespace('비밀 a/b'), coa.create_namespace('shops', 'http://example.com/data') \gset
SELECT results_eq($$SELECT base_iri FROM coa.namespaces WHERE name <> 'shop' ORDER BY id$$,
  ARRAY['https://coa.example/비밀%20a%2Fb/', 'http://example.com/data/'], 'a base IRI is encoded and ends in a slash');
SELECT throws_ok('SELECT coa.scan()', '22023', 'no namespace is selected');
SET LOCAL coa.namespace = 'shop';
SELECT lives_ok('SELECT coa.scan()', 'the setting chooses');
SELECT throws_ok($$SELECT coa.scan(namespace => 'shops')$$, '55000', NULL, 'the argument overrides the setting');
SET LOCAL coa.namespace = '';
SELECT matches(error_of($$SELECT coa.scan(namespace => 'shopp')$$), '^42704.*Did you mean');

SELECT min(id) AS proposal FROM coa.proposals WHERE namespace = 'shop' \gset

-- Every function of the catalog, with the level that it needs.
CREATE TABLE calls AS SELECT level, format('SELECT coa.%s', call) AS call FROM (VALUES
  (1, 'export_ontology(%s)'), (1, 'export_mapping(%s)'), (2, 'add_source(''shop'', %s)'),
  (2, 'drop_source(''shop'', %s)'), (2, 'scan(%s)'), (2, 'approve(''items'', %s)'), (2, 'approve(1, %s)'),
  (2, 'reject(''items'', %s)'), (2, 'reject(1, %s)'), (2, 'approve_all(%s)'), (2, 'annotate(''items'', ''x'', %s)'),
  (2, 'drop_annotation(''items'', %s)'), (2, 'set_key(''items'', ''{id}'', %s)'), (2, 'drop_key(''items'', %s)'),
  (2, 'set_join(''items'', ''{cost}'', ''items'', ''{id}'', %s)'),
  (2, 'drop_join(''items'', ''{cost}'', ''items'', ''{id}'', %s)'), (2, 'induce(%s)'),
  (2, 'accept(' || :proposal || ', %s)'), (2, 'drop_proposal(' || :proposal || ', %s)'),
  (2, 'revert(1, %s)'), (2, 'quickstart(''shop'', %s)'),
  (3, 'grant_access(''stranger'', ''owner'', %s)'), (3, 'revoke_access(''team'', %s)')
) AS c(level, call);
GRANT SELECT ON calls TO PUBLIC;
GRANT USAGE ON SCHEMA shop TO PUBLIC;
CREATE VIEW denials AS
SELECT call, level,
  error_of(format(call, 'namespace => ''shop''')) LIKE '42501 | permission denied for namespace%' AS denied
FROM calls;
GRANT SELECT ON denials TO PUBLIC;

SELECT is_empty($$SELECT call FROM calls WHERE error_of(format(call, 'options => ''{"typo": 1}'', namespace => ''shop'''))
                  NOT LIKE '22023%typo%'$$, 'every function refuses an unknown option');
SELECT alike(error_of($$SELECT coa.scan('{"zzz": 1}', 'shop')$$), '%background, progress, profile, sample_rows%',
             'and names those that it has');
SELECT throws_ok($$SELECT coa.drop_annotation('items', '{"label": "x"}', 'shop')$$, '22023', 'unknown option "label"');
SELECT throws_ok($$SELECT coa.quickstart('shop', '{"background": true}')$$, '22023', 'unknown option "background"');
SELECT throws_ok($$SELECT coa.quickstart('shop', '{"force": "yes"}')$$, '22023', NULL, 'even with no error to force');
SELECT throws_ok($$SELECT coa.scan('[]', 'shop')$$, '22023', 'options must be a JSON object');

SET ROLE stranger;
SELECT is_empty('SELECT call FROM denials WHERE NOT denied', 'a stranger can call nothing');
SELECT is_empty(format('SELECT FROM coa.%I', view), 'a stranger sees no ' || view)
FROM unnest('{namespaces,grants,sources,tables,columns,keys,joins,pending,proposals,versions,classes,properties}'::text[])
  AS view;
SELECT matches(error_of('SELECT coa.export_mapping()'), '^42501.*grant_access');
SELECT throws_ok('SELECT FROM coa_internal.namespaces', '42501');

SET ROLE member;
SELECT is_empty('SELECT call FROM denials WHERE denied = (level = 1)', 'a reader can only read');
SELECT matches(coa.export_ontology(), ':Item', 'the only usable namespace is the default');
SELECT results_eq('SELECT column_name FROM coa.columns', ARRAY['id'], 'a reader sees approved facts only');
SELECT is_empty('SELECT FROM coa.proposals', 'a reader sees no proposals');
SELECT results_eq('SELECT role FROM coa.grants', ARRAY['team'], 'a reader sees only its own grants');
SELECT is(replace(error_of($$SELECT coa.scan(namespace => 'shops')$$), 'shops', 'shopx'),
  error_of($$SELECT coa.scan(namespace => 'shopx')$$), 'a hidden namespace looks like a missing one');
SELECT doesnt_match(error_of($$SELECT coa.scan(namespace => 'shopz')$$), 'shops', 'a hidden name is never suggested');

SET ROLE aloof;
SELECT is_empty('SELECT FROM coa.namespaces', 'membership without inheritance gives nothing');

SET ROLE "Bob";
SELECT is_empty('SELECT call FROM denials WHERE level = 3 AND NOT denied', 'a steward cannot grant');
SELECT throws_ok($$SELECT coa.drop_namespace('shop')$$, '42501');
SELECT lives_ok($$SELECT coa.annotate('items', 'What is sold')$$, 'a steward can annotate');
SELECT is((SELECT published_by FROM coa.versions WHERE is_current), 'Bob', 'a version records the caller');

RESET ROLE;
DROP ROLE "Bob";
CREATE ROLE "Bob";
ALTER ROLE team RENAME TO crew;
SELECT set_eq($$SELECT role FROM coa.grants WHERE NOT active$$, ARRAY['Bob', 'team'], 'their grants lapse');
SET ROLE "Bob";
SELECT throws_ok($$SELECT coa.scan(namespace => 'shop')$$, '42501', NULL, 'a namesake inherits nothing');
SET ROLE member;
SELECT is_empty('SELECT FROM coa.namespaces', 'a renamed role fails closed');

SET ROLE alice;
SELECT coa.grant_access('"Bob"', 'reader'), coa.revoke_access('team') \gset
SELECT is_empty('SELECT FROM coa.grants WHERE NOT active', 'a lapsed grant can be renewed or revoked');
SELECT coa.grant_access('PUBLIC', 'reader') \gset
SET ROLE stranger;
SELECT results_eq('SELECT name FROM coa.classes', ARRAY['Item'], 'a grant to PUBLIC reaches everyone');
SELECT ok(NOT has_table_privilege('shop.items', 'SELECT'), 'and gives no right on a table');

SET ROLE alice;
SELECT throws_ok($$SELECT coa.drop_namespace(NULL)$$, '22004');
SELECT coa.drop_namespace('shop') \gset
RESET ROLE;
SELECT coa.drop_namespace('shops'), coa.drop_namespace('비밀 a/b') \gset
SELECT is_empty(format('TABLE %s', oid::regclass), 'dropping leaves nothing in ' || relname)
FROM pg_class WHERE relnamespace = 'coa_internal'::regnamespace AND relkind = 'r' AND relname NOT IN ('builtin_prompts', 'builtin_templates', 'graph_parts');

SELECT * FROM finish();
ROLLBACK;
