-- Creating, refreshing and dropping rollups.

CREATE FUNCTION coa_internal.plan_rollup(metrics text[], dimensions text[], options jsonb, namespace text) RETURNS jsonb
  LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_plan_rollup';
COMMENT ON FUNCTION coa_internal.plan_rollup IS
  'Compiles a rollup as the caller, into {shape, columns, sources, settings, sql} for each of its tables';

CREATE FUNCTION coa_internal.fill_rollup_table(target regclass, query text) RETURNS bigint
  LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'coa_fill_rollup_table';
COMMENT ON FUNCTION coa_internal.fill_rollup_table IS
  'Runs a query as the caller and stores its rows in a rollup''s table; returns how many';

CREATE FUNCTION coa_internal.forget_rollup_tables(of_rollup bigint, kept text[]) RETURNS void
LANGUAGE plpgsql SET client_min_messages = warning AS $$
DECLARE
  unused text;
BEGIN
  FOR unused IN SELECT table_name FROM coa_internal.rollup_tables WHERE rollup_id = of_rollup AND table_name <> ALL (kept)
  LOOP
    DELETE FROM coa_internal.rollup_tables WHERE table_name = unused;
    EXECUTE format('DROP TABLE IF EXISTS coa_derived.%I', unused);
  END LOOP;
END
$$;
COMMENT ON FUNCTION coa_internal.forget_rollup_tables IS 'Drops all of a rollup''s tables but those to be kept';

CREATE FUNCTION coa_internal.rollup_table_for(rollup coa_internal.rollups, plan jsonb) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  target text;
BEGIN
  SELECT table_name INTO target FROM coa_internal.rollup_tables
  WHERE rollup_id = rollup.id AND to_regclass(format('coa_derived.%I', table_name)) IS NOT NULL
    AND (shape, columns, sources, settings) = (plan -> 'shape', plan -> 'columns', plan -> 'sources', plan -> 'settings');
  IF FOUND THEN
    RETURN target;
  END IF;

  PERFORM coa_internal.prepare_schema('coa_derived', 'metric views and rollups');
  target := format('rollup_%s_%s', right(gen_random_uuid()::text, 8), rollup.name)::name;
  EXECUTE format('CREATE TABLE coa_derived.%I (%s)', target, (
    SELECT string_agg(format('%I %s %s', c ->> 'name', c #>> '{type,0}', c #>> '{type,1}'), ', ' ORDER BY n)
    FROM jsonb_array_elements(plan -> 'columns') WITH ORDINALITY AS e(c, n)));
  EXECUTE format('ALTER TABLE coa_derived.%I ENABLE ROW LEVEL SECURITY, REPLICA IDENTITY FULL', target);
  EXECUTE format('CREATE POLICY readers ON coa_derived.%I FOR SELECT USING ((SELECT coa_runtime.check_rollup_reader(%L)))',
                 target, target);
  PERFORM coa_internal.undo_default_privileges('pg_class', format('coa_derived.%I', target)::regclass, 'SELECT');
  EXECUTE format('COMMENT ON TABLE coa_derived.%I IS %L', target, format('Rollup "%s" of coa.rollups', rollup.name));
  INSERT INTO coa_internal.rollup_tables
  VALUES (target, rollup.id, plan -> 'shape', plan -> 'columns', plan -> 'sources', plan -> 'settings');
  RETURN target;
END
$$;
COMMENT ON FUNCTION coa_internal.rollup_table_for IS
  'The rollup''s table that has a plan''s shape already, so that a refresh blocks no reader; or else a new one';

CREATE FUNCTION coa_internal.check_rollup_sources(rollup coa_internal.rollups) RETURNS void
LANGUAGE plpgsql STABLE AS $$
DECLARE
  source pg_class;
BEGIN
  FOR source IN SELECT * FROM pg_class WHERE oid = ANY (coa_internal.rollup_members(rollup.id)) LOOP
    IF source.relkind IN ('v', 'f') OR source.relpersistence = 't' THEN
      RAISE feature_not_supported USING MESSAGE = format('cannot make a rollup of %s', source.oid::regclass),
        DETAIL = 'The rows of a view, a foreign table or a temporary table can differ from reader to reader.';
    ELSIF rollup.max_staleness IS NOT NULL THEN
      CONTINUE;
    ELSIF source.relkind = 'm' OR source.relpersistence = 'u'
          OR EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid = source.oid) THEN
      RAISE feature_not_supported USING MESSAGE = format('cannot tell when %s changes', source.oid::regclass),
        DETAIL = 'A materialized view, an unlogged table or a subscribed table can change with no trigger firing.',
        HINT = 'Give the option "max_staleness", such as "1 hour".';
    ELSIF NOT has_table_privilege(coa_internal.caller(), source.oid, 'TRIGGER') AND NOT EXISTS (
      SELECT FROM pg_trigger WHERE tgrelid = source.oid AND tgname = 'coa_rollup_' || rollup.id AND tgenabled = 'A'
    ) THEN
      RAISE insufficient_privilege USING
        MESSAGE = format('permission denied to watch %s for changes', source.oid::regclass),
        HINT = 'It takes the TRIGGER privilege. A rollup with the option "max_staleness" needs none.';
    END IF;
  END LOOP;
  IF EXISTS (SELECT FROM coa_internal.rollup_tables
             WHERE rollup_id = rollup.id AND NOT coa_internal.reads_all_sources(table_name)) THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied to refresh rollup "%s"', rollup.name),
      DETAIL = format('A row policy hides some of its sources'' rows from role "%s".', coa_internal.caller_name());
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.check_rollup_sources IS
  'Refuses a rollup whose sources differ by reader, cannot be watched, or hide rows from the caller';

CREATE FUNCTION coa_internal.watch_sources(of_rollup bigint, watched oid[]) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  trigger_name name := 'coa_rollup_' || of_rollup;
  source regclass;
BEGIN
  FOR source IN
    SELECT tgrelid FROM pg_trigger
    WHERE tgname = trigger_name AND tgfoid = 'coa_internal.note_source_change'::regproc
      AND (tgrelid <> ALL (watched) OR tgenabled <> 'A')
  LOOP
    EXECUTE format('DROP TRIGGER %I ON %s', trigger_name, source);
  END LOOP;
  FOR source IN
    SELECT id FROM unnest(watched) AS id
    WHERE NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = id AND tgname = trigger_name
                        AND tgfoid = 'coa_internal.note_source_change'::regproc) ORDER BY id
  LOOP
    EXECUTE format('CREATE TRIGGER %I BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON %s '
                   'EXECUTE FUNCTION coa_internal.note_source_change(%s)', trigger_name, source, of_rollup);
    EXECUTE format('ALTER TABLE %s ENABLE ALWAYS TRIGGER %I', source, trigger_name);
  END LOOP;
END
$$;
COMMENT ON FUNCTION coa_internal.watch_sources IS 'Leaves a rollup''s trigger on these tables and on no others';

-- The caller has locked the rollup's row.
CREATE FUNCTION coa_internal.fill_rollup(rollup coa_internal.rollups, namespace text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  plans jsonb := coa_internal.plan_rollup(rollup.metrics, rollup.dimensions, rollup.options, namespace);
  targets text[];
  stored bigint;
  filled bigint := 0;
BEGIN
  -- An older snapshot would miss the writes made before the triggers were.
  IF current_setting('transaction_isolation') <> 'read committed' THEN
    RAISE invalid_transaction_state USING MESSAGE = 'a rollup can only be filled at the isolation level READ COMMITTED',
      HINT = 'Start the transaction with BEGIN ISOLATION LEVEL READ COMMITTED.';
  END IF;
  targets := ARRAY(SELECT coa_internal.rollup_table_for(rollup, plan) FROM jsonb_array_elements(plans) AS plan);
  PERFORM coa_internal.forget_rollup_tables(rollup.id, targets);
  PERFORM coa_internal.check_rollup_sources(rollup);
  PERFORM coa_internal.watch_sources(rollup.id, CASE
    WHEN rollup.max_staleness IS NULL THEN coa_internal.rollup_members(rollup.id) ELSE '{}' END);

  -- Before the rows are read, so that a write in between leaves the rollup stale.
  DELETE FROM coa_internal.rollup_changes WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM coa_internal.rollup_changes WHERE rollup_id = rollup.id FOR UPDATE SKIP LOCKED));
  UPDATE coa_internal.rollups SET refreshed_at = clock_timestamp(), refreshed_by = coa_internal.caller_name(),
    sources_digest = coa_internal.sources_digest(id)
  WHERE id = rollup.id;

  FOR i IN 1 .. cardinality(targets) LOOP
    EXECUTE format('DELETE FROM coa_derived.%I', targets[i]);
    EXECUTE 'SELECT coa_internal.fill_rollup_table($1, $2)' INTO stored
      USING format('coa_derived.%I', targets[i])::regclass, plans -> i - 1 ->> 'sql';
    UPDATE coa_internal.rollup_tables SET row_count = stored WHERE table_name = targets[i];
    filled := filled + stored;
    EXECUTE format('ANALYZE coa_derived.%I', targets[i]);
  END LOOP;
  RETURN filled;
END
$$;
COMMENT ON FUNCTION coa_internal.fill_rollup IS
  'Makes a rollup''s tables and triggers as needed, fills it anew, and returns how many rows it has';

CREATE FUNCTION coa_internal.create_rollup(new_name text, new_metrics text[], new_dimensions text[], new_options jsonb,
                                           namespace text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  rollup coa_internal.rollups;
  staleness interval;
BEGIN
  PERFORM coa_internal.check_name(new_name, 'rollup'), coa_internal.require(new_metrics, 'metrics'),
    coa_internal.check_options(new_options, '{max_staleness, time_zone, week_start, fiscal_year_start}');
  staleness := new_options ->> 'max_staleness';
  IF staleness <= '0' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'option "max_staleness" must be a positive interval';
  END IF;

  INSERT INTO coa_internal.rollups (namespace_id, name, metrics, dimensions, options, max_staleness)
  VALUES (space.id, new_name, coa_internal.clean_list(new_metrics, 'metrics'),
          coalesce(coa_internal.clean_list(new_dimensions, 'dimensions'), '{}'),
          coalesce(nullif(new_options, 'null'), '{}') - 'max_staleness', staleness)
  ON CONFLICT (namespace_id, name) DO UPDATE SET metrics = excluded.metrics, dimensions = excluded.dimensions,
    options = excluded.options, max_staleness = excluded.max_staleness
  RETURNING * INTO rollup;
  RETURN coa_internal.fill_rollup(rollup, space.name);
END
$$;
COMMENT ON FUNCTION coa_internal.create_rollup IS 'The body of coa.create_rollup, run as the extension''s owner';

CREATE FUNCTION coa_internal.lock_rollup(space coa_internal.namespaces, wanted text) RETURNS coa_internal.rollups
LANGUAGE plpgsql AS $$
DECLARE
  known text[] := ARRAY(SELECT name FROM coa_internal.rollups WHERE namespace_id = space.id);
  rollup coa_internal.rollups;
BEGIN
  PERFORM coa_internal.require(wanted, 'name');
  SELECT * INTO rollup FROM coa_internal.rollups
  WHERE namespace_id = space.id AND name = coa_internal.match_name(wanted, known) FOR UPDATE;
  IF NOT FOUND THEN
    RAISE undefined_object USING MESSAGE = format('rollup "%s" does not exist', wanted),
      HINT = coa_internal.suggestion(wanted, known, 'The view coa.rollups lists them.');
  END IF;
  RETURN rollup;
END
$$;
COMMENT ON FUNCTION coa_internal.lock_rollup IS
  'Finds a rollup by its name and locks its row; an error if there is none';

CREATE FUNCTION coa_internal.refresh_rollup(wanted text, options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'steward');
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  RETURN coa_internal.fill_rollup(coa_internal.lock_rollup(space, wanted), space.name);
END
$$;
COMMENT ON FUNCTION coa_internal.refresh_rollup IS 'The body of coa.refresh_rollup, run as the extension''s owner';

CREATE FUNCTION coa_internal.forget_rollup(old_id bigint) RETURNS void
LANGUAGE sql AS $$
  DELETE FROM coa_internal.rollups WHERE id = old_id;
  SELECT coa_internal.watch_sources(old_id, '{}'), coa_internal.forget_rollup_tables(old_id, '{}');
  DELETE FROM coa_internal.rollup_changes WHERE rollup_id = old_id;
$$;
COMMENT ON FUNCTION coa_internal.forget_rollup IS 'Deletes a rollup by its id, with its tables and triggers';

CREATE FUNCTION coa_internal.drop_rollup(wanted text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  rollup coa_internal.rollups := coa_internal.lock_rollup(space, wanted);
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  PERFORM coa_internal.forget_rollup(rollup.id);
END
$$;
COMMENT ON FUNCTION coa_internal.drop_rollup IS 'The body of coa.drop_rollup, run as the extension''s owner';

CREATE FUNCTION coa.create_rollup(name text, metrics text[], dimensions text[] DEFAULT NULL, options jsonb DEFAULT NULL,
                                  namespace text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.create_rollup IS
  'Creates or replaces stored totals of metrics by dimensions, which queries use on their own; returns their row count';

CREATE FUNCTION coa.refresh_rollup(name text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.refresh_rollup IS 'Fills a rollup anew, by the current definitions; returns its row count';

CREATE FUNCTION coa.drop_rollup(name text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_rollup IS 'Drops a rollup, with its tables and triggers';

CREATE VIEW coa.rollups WITH (security_barrier) AS
SELECT n.name AS namespace, r.name, r.metrics, r.dimensions, r.options, r.max_staleness,
  coa_internal.rollup_is_fresh(r) AS fresh, r.refreshed_at, r.refreshed_by,
  ARRAY(SELECT format('coa_derived.%I', table_name) FROM coa_internal.rollup_tables WHERE rollup_id = r.id ORDER BY 1)
    AS tables
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.rollups AS r ON r.namespace_id = n.id;
COMMENT ON VIEW coa.rollups IS 'The rollups, and whether each is fresh enough to be used';
GRANT SELECT ON coa.rollups TO PUBLIC;
