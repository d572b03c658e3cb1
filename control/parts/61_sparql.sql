-- SPARQL. All of it runs as the caller.

CREATE FUNCTION coa.sparql(query text, params jsonb DEFAULT NULL, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
  RETURNS SETOF jsonb LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_sparql';
COMMENT ON FUNCTION coa.sparql IS
  'Runs a SPARQL SELECT or ASK, and returns one JSON object per solution. params gives values to variables.';

CREATE FUNCTION coa.sparql_rows(query text, params jsonb DEFAULT NULL, options jsonb DEFAULT NULL,
                                namespace text DEFAULT NULL)
  RETURNS SETOF record LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_sparql_rows';
COMMENT ON FUNCTION coa.sparql_rows IS
  'Runs a SPARQL SELECT or ASK, and returns typed rows: FROM coa.sparql_rows(...) AS t(name text, total numeric).';

CREATE FUNCTION coa.sparql_to_sql(query text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
  RETURNS text LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_sparql_to_sql';
COMMENT ON FUNCTION coa.sparql_to_sql IS 'The SQL of a SPARQL query, with its constants inline.';

-- A view's comment is its only record, so it follows the view through renames, dumps and DROP VIEW.
CREATE VIEW coa.sparql_views WITH (security_barrier) AS
SELECT record.parts[1] AS namespace, n.nspname::text AS table_schema, c.relname::text AS table_name,
       record.parts[2] AS query
FROM pg_class AS c
JOIN pg_namespace AS n ON n.oid = c.relnamespace
JOIN pg_description AS d ON (d.classoid, d.objoid, d.objsubid) = ('pg_class'::regclass, c.oid, 0),
     regexp_match(d.description, '^SPARQL view in coa namespace (.*?):\n(.*)$') AS record(parts)
WHERE c.relkind = 'v' AND record.parts[1] IN (SELECT namespace FROM coa.namespaces);
COMMENT ON VIEW coa.sparql_views IS 'The views made by create_sparql_view. DROP VIEW drops one.';
GRANT SELECT ON coa.sparql_views TO PUBLIC;

-- No SET search_path: the caller's path says where the view goes.
CREATE FUNCTION coa.create_sparql_view(name text, query text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
  RETURNS regclass LANGUAGE plpgsql AS $$
DECLARE
  body text := coa.sparql_to_sql(query, options, namespace);
  parts text[] := pg_catalog.parse_ident(name);
  space text := coa.current_namespace(NULL, namespace);
  target text;
  definition text;
BEGIN
  IF name IS NULL THEN
    RAISE EXCEPTION 'argument "name" must not be null' USING ERRCODE = 'null_value_not_allowed';
  END IF;
  IF EXISTS (SELECT FROM coa.role_limits AS l WHERE l.applies AND l.namespace = space) THEN
    RAISE insufficient_privilege USING MESSAGE = 'permission denied to create a SPARQL view',
      DETAIL = 'The role has limits, and a view would not keep to them.';
  END IF;
  IF pg_catalog.cardinality(parts) = 1 AND pg_catalog.current_schema() IS NOT NULL THEN
    parts := ARRAY[pg_catalog.current_schema()::text, parts[1]];
  END IF;
  target := (SELECT pg_catalog.string_agg(pg_catalog.quote_ident(part), '.') FROM pg_catalog.unnest(parts) AS part);
  definition := pg_catalog.format('VIEW %s WITH (security_invoker) AS %s', target, body);

  IF pg_catalog.starts_with(pg_catalog.obj_description(pg_catalog.to_regclass(target), 'pg_class'),
                            'SPARQL view in coa namespace ') THEN
    BEGIN
      EXECUTE 'CREATE OR REPLACE ' || definition;
    EXCEPTION WHEN invalid_table_definition THEN
      EXECUTE 'DROP VIEW ' || target;
      EXECUTE 'CREATE ' || definition;
      RAISE NOTICE 'view % was made anew, because its columns changed', target
        USING HINT = 'Grant access to it again.';
    END;
  ELSE
    EXECUTE 'CREATE ' || definition;
  END IF;

  EXECUTE pg_catalog.format('COMMENT ON VIEW %s IS %L', target, pg_catalog.format(
    E'SPARQL view in coa namespace %s:\n%s', space, query));
  RETURN pg_catalog.to_regclass(target);
END
$$;
COMMENT ON FUNCTION coa.create_sparql_view IS
  'Creates or replaces a typed security_invoker view of a SPARQL query, as the published version maps it now.';
