-- Metric views. Each is a plain view of a foreign table in coa_derived, whose options are its only record. So it follows
-- the view through renames and dumps.

CREATE FUNCTION coa_internal.metric_view_handler() RETURNS fdw_handler
  LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'coa_metric_view_handler';
COMMENT ON FUNCTION coa_internal.metric_view_handler IS 'The handler of the foreign data wrapper behind metric views';
CREATE FOREIGN DATA WRAPPER coa HANDLER coa_internal.metric_view_handler;
COMMENT ON FOREIGN DATA WRAPPER coa IS 'Computes the metrics of a metric view at the grain of each query.';
CREATE SERVER coa_metrics FOREIGN DATA WRAPPER coa;
COMMENT ON SERVER coa_metrics IS 'Answers the queries on coa''s metric views, within this database.';

CREATE FUNCTION coa_runtime.look_up(results anyarray, VARIADIC keys "any") RETURNS anyelement
  LANGUAGE c STABLE PARALLEL SAFE AS 'MODULE_PATHNAME', 'coa_look_up';
COMMENT ON FUNCTION coa_runtime.look_up IS 'Finds the result that a metric view computed for these keys.';

CREATE FUNCTION coa_runtime.first_of(anyelement, anyelement) RETURNS anyelement
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE AS 'SELECT $1';
COMMENT ON FUNCTION coa_runtime.first_of IS 'The step of the aggregate sole.';
CREATE AGGREGATE coa_runtime.sole(anyelement)
  (SFUNC = coa_runtime.first_of, COMBINEFUNC = coa_runtime.first_of, STYPE = anyelement, PARALLEL = SAFE);
COMMENT ON AGGREGATE coa_runtime.sole(anyelement) IS 'The value that is not null, where there is at most one.';

-- A scan reads coa's catalog and starts a parallel query of its own, which it cannot do within a parallel plan. The
-- planner sees this label before it folds the call away.
CREATE FUNCTION coa_runtime.without_workers() RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL UNSAFE RETURN true;
COMMENT ON FUNCTION coa_runtime.without_workers IS 'True; keeps a metric view out of parallel plans.';

-- Runs only where the wrapper has not taken the aggregate over.
CREATE FUNCTION coa_runtime.refuse_measure(anyelement, anyelement) RETURNS anyelement
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  RAISE feature_not_supported USING MESSAGE = 'coa.measure() takes a metric column of a metric view',
    HINT = 'Write it with its GROUP BY directly over a view that coa.create_metric_view made.';
END
$$;
COMMENT ON FUNCTION coa_runtime.refuse_measure IS 'The step of coa.measure, which is an error outside a metric view.';
CREATE AGGREGATE coa.measure(anyelement) (SFUNC = coa_runtime.refuse_measure, STYPE = anyelement);
COMMENT ON AGGREGATE coa.measure(anyelement) IS 'The value of a metric view''s metric for each group of the query';

CREATE FUNCTION coa_internal.metric_view_columns(metrics text[], dimensions text[], options jsonb, namespace text)
  RETURNS jsonb LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_metric_view_columns';
COMMENT ON FUNCTION coa_internal.metric_view_columns IS
  'Compiles the query of a metric view as the caller, and returns the name and type of each column';

CREATE FUNCTION coa_internal.view_column_comment(in_namespace bigint, described jsonb) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT coalesce(
    (SELECT coalesce(i.definition ->> 'description', i.definition ->> 'expression')
              || coalesce(' (' || (i.definition ->> 'unit') || ')', '')
     FROM coa_internal.items AS i
     WHERE i.namespace_id = in_namespace AND i.kind = 'metric' AND i.until_version IS NULL
       AND described ->> 'kind' = 'metric' AND i.name = described ->> 'metric'),
    (SELECT coalesce(c.description, c.comment) || coalesce(' (by ' || (described ->> 'grain') || ')', '')
     FROM coa_internal.tables AS t JOIN coa_internal.columns AS c ON c.table_id = t.id
     WHERE t.namespace_id = in_namespace AND t.table_schema = described ->> 'table_schema'
       AND t.table_name = described ->> 'table_name' AND c.column_name = described ->> 'column_name'),
    described ->> 'entry')
$$;
COMMENT ON FUNCTION coa_internal.view_column_comment IS 'What a column of a metric view says of itself in a BI tool';

-- Anyone may read the table: a scan checks its reader as query_metrics does, and so gives nothing more.
CREATE FUNCTION coa_internal.create_view_source(metrics text[], dimensions text[], options jsonb, namespace text)
RETURNS regclass LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'reader');
  source text := 'coa_derived.view_' || right(gen_random_uuid()::text, 12);
  columns jsonb;
  described jsonb;
BEGIN
  PERFORM coa_internal.require(metrics, 'metrics'),
    coa_internal.check_options(options, '{description, time_zone, week_start, fiscal_year_start, params}');
  options := coalesce(nullif(options, 'null'), '{}');
  columns := coa_internal.metric_view_columns(coa_internal.clean_list(metrics, 'metrics'),
    coa_internal.clean_list(dimensions, 'dimensions'), options - 'description', space.name);

  PERFORM coa_internal.prepare_schema('coa_derived', 'metric views and rollups');
  EXECUTE format('CREATE FOREIGN TABLE %s (%s) SERVER coa_metrics OPTIONS (namespace %L, options %L)', source,
    (SELECT string_agg(format('%I %s OPTIONS (%I %L) %s', c ->> 'name', c #>> '{type,0}', c ->> 'kind', c ->> 'entry',
                              c #>> '{type,1}'), ', ' ORDER BY place)
     FROM jsonb_array_elements(columns) WITH ORDINALITY AS e(c, place)),
    space.name, options - 'description');
  PERFORM coa_internal.undo_default_privileges('pg_class', source::regclass, 'SELECT');
  FOR described IN SELECT jsonb_array_elements(columns) LOOP
    EXECUTE format('COMMENT ON COLUMN %s.%I IS %L', source, described ->> 'name',
                   coa_internal.view_column_comment(space.id, described));
  END LOOP;
  RETURN source::regclass;
END
$$;
COMMENT ON FUNCTION coa_internal.create_view_source IS 'Makes the foreign table behind a metric view, in coa_derived';

CREATE VIEW coa_internal.view_sources AS
SELECT f.ftrelid AS source,
  (SELECT jsonb_object_agg(option_name, option_value) FROM pg_options_to_table(f.ftoptions)) AS options
FROM pg_foreign_table AS f JOIN pg_foreign_server AS s ON s.oid = f.ftserver
WHERE s.srvname = 'coa_metrics';
COMMENT ON VIEW coa_internal.view_sources IS 'The foreign tables behind metric views, with their options';

-- DROP VIEW leaves its source behind.
CREATE FUNCTION coa_internal.drop_unused_view_sources() RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  unused regclass;
BEGIN
  FOR unused IN
    SELECT source FROM coa_internal.view_sources
    WHERE NOT EXISTS (SELECT FROM pg_depend
                      WHERE refclassid = 'pg_class'::regclass AND refobjid = source AND deptype = 'n')
  LOOP
    BEGIN
      EXECUTE format('DROP FOREIGN TABLE %s', unused);
    EXCEPTION WHEN undefined_table OR dependent_objects_still_exist THEN
      NULL;  -- Another session dropped it, or made a view of it.
    END;
  END LOOP;
END
$$;
COMMENT ON FUNCTION coa_internal.drop_unused_view_sources IS
  'Drops the foreign tables that no metric view reads any more';

-- For the two public functions below, which run as the caller.
CREATE FUNCTION coa_runtime.create_view_source(metrics text[], dimensions text[], options jsonb, namespace text)
  RETURNS regclass LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa_runtime.create_view_source IS 'Makes the foreign table behind a metric view.';
CREATE FUNCTION coa_runtime.drop_unused_view_sources() RETURNS void
  LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa_runtime.drop_unused_view_sources IS 'Drops the foreign tables that no metric view reads.';

CREATE VIEW coa.metric_views WITH (security_barrier) AS
SELECT space.name AS namespace, n.nspname::text AS table_schema, v.relname::text AS table_name, entries.metrics,
  coalesce(entries.dimensions, '{}') AS dimensions, (s.options ->> 'options')::jsonb AS options,
  v.oid::regclass AS view
FROM coa_internal.view_sources AS s
JOIN coa_internal.visible_namespaces AS space ON space.name = s.options ->> 'namespace'
JOIN pg_class AS v ON v.relkind = 'v' AND v.oid IN (
  SELECT r.ev_class FROM pg_depend AS d JOIN pg_rewrite AS r ON r.oid = d.objid
  WHERE (d.classid, d.refclassid, d.refobjid) = ('pg_rewrite'::regclass, 'pg_class'::regclass, s.source))
JOIN pg_namespace AS n ON n.oid = v.relnamespace,
LATERAL (
  SELECT array_agg(o.option_value ORDER BY a.attnum) FILTER (WHERE o.option_name = 'metric') AS metrics,
    array_agg(o.option_value ORDER BY a.attnum) FILTER (WHERE o.option_name = 'dimension') AS dimensions
  FROM pg_attribute AS a, pg_options_to_table(a.attfdwoptions) AS o WHERE a.attrelid = s.source
) AS entries;
COMMENT ON VIEW coa.metric_views IS 'The views made by create_metric_view';
GRANT SELECT ON coa.metric_views TO PUBLIC;

-- No SET search_path in these two: the caller's path says where the view is.
CREATE FUNCTION coa.create_metric_view(name text, metrics text[], dimensions text[] DEFAULT NULL,
                                       options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS regclass LANGUAGE plpgsql AS $$
DECLARE
  parts text[] := pg_catalog.parse_ident(name);
  source regclass;
  target text;
  definition text;
  described record;
BEGIN
  IF name IS NULL THEN
    RAISE null_value_not_allowed USING MESSAGE = 'argument "name" must not be null';
  END IF;
  IF pg_catalog.cardinality(parts) = 1 AND pg_catalog.current_schema() IS NOT NULL THEN
    parts := ARRAY[pg_catalog.current_schema()::text, parts[1]];
  END IF;
  target := (SELECT pg_catalog.string_agg(pg_catalog.quote_ident(part), '.') FROM pg_catalog.unnest(parts) AS part);
  source := coa_runtime.create_view_source(metrics, dimensions, options, namespace);
  definition := pg_catalog.format('VIEW %s AS SELECT * FROM %s WHERE coa_runtime.without_workers()', target, source);

  IF pg_catalog.to_regclass(target) IN (SELECT v.view FROM coa.metric_views AS v) THEN
    BEGIN
      EXECUTE 'CREATE OR REPLACE ' || definition;
    EXCEPTION WHEN invalid_table_definition THEN
      EXECUTE 'DROP VIEW ' || target;
      EXECUTE 'CREATE ' || definition;
      RAISE NOTICE 'view % was made anew, because its columns changed', target USING HINT = 'Grant access to it again.';
    END;
  ELSE
    EXECUTE 'CREATE ' || definition;
  END IF;

  EXECUTE pg_catalog.format('COMMENT ON VIEW %s IS %L', target, coalesce(options ->> 'description',
    'Governed metrics. SUM of a metric gives its true value for any GROUP BY.'));
  FOR described IN
    SELECT attname, pg_catalog.col_description(attrelid, attnum) AS comment
    FROM pg_catalog.pg_attribute WHERE attrelid = source AND attnum > 0
  LOOP
    EXECUTE pg_catalog.format('COMMENT ON COLUMN %s.%I IS %L', target, described.attname, described.comment);
  END LOOP;
  PERFORM coa_runtime.drop_unused_view_sources();
  RETURN pg_catalog.to_regclass(target);
END
$$;
COMMENT ON FUNCTION coa.create_metric_view IS
  'Creates or replaces a view whose metrics are right at any grain that a query groups it by';

CREATE FUNCTION coa.drop_metric_view(name text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  target regclass := name::regclass;
BEGIN
  IF name IS NULL THEN
    RAISE null_value_not_allowed USING MESSAGE = 'argument "name" must not be null';
  ELSIF coalesce(options, '{}') NOT IN ('{}', 'null') THEN
    RAISE invalid_parameter_value USING MESSAGE = pg_catalog.format('unknown options %s', options),
      HINT = 'This function has no options.';
  END IF;
  IF NOT EXISTS (SELECT FROM coa.metric_views AS v
                 WHERE v.view = target AND v.namespace = coalesce(drop_metric_view.namespace, v.namespace)) THEN
    RAISE wrong_object_type USING MESSAGE = pg_catalog.format('%s is not a metric view', target),
      HINT = 'The view coa.metric_views lists them.';
  END IF;
  EXECUTE pg_catalog.format('DROP VIEW %s', target);
  PERFORM coa_runtime.drop_unused_view_sources();
END
$$;
COMMENT ON FUNCTION coa.drop_metric_view IS 'Drops a view that create_metric_view made';
