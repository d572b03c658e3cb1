-- Where rollups live, when one is fresh, and who may read it.

CREATE TABLE coa_internal.rollups (
  id bigserial PRIMARY KEY,
  namespace_id bigint NOT NULL,
  name text NOT NULL,
  metrics text[] NOT NULL,
  dimensions text[] NOT NULL,
  options jsonb NOT NULL,
  max_staleness interval,  -- NULL: fresh until a source changes.
  sources_digest text,  -- Of the sources as they were then, where max_staleness is NULL.
  refreshed_at timestamptz,
  refreshed_by text,
  UNIQUE (namespace_id, name)
);
COMMENT ON TABLE coa_internal.rollups IS 'The definition of each rollup, and when it was last filled';

CREATE TABLE coa_internal.rollup_tables (
  table_name text PRIMARY KEY,
  rollup_id bigint NOT NULL,
  shape jsonb NOT NULL,  -- What it holds, as metric/rollup/shape.h describes it.
  columns jsonb NOT NULL,  -- [{name, type}]
  sources jsonb NOT NULL,  -- [{schema, name, columns}]: all that was read to fill it.
  settings jsonb NOT NULL,  -- Those that its values depend on, such as TimeZone.
  row_count bigint NOT NULL DEFAULT 0
);
COMMENT ON TABLE coa_internal.rollup_tables IS
  'The tables in coa_derived that hold rollups, one for each grouped read of a fact';
CREATE INDEX ON coa_internal.rollup_tables (rollup_id);
CREATE TRIGGER invalidate AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON coa_internal.rollup_tables
  FOR EACH STATEMENT EXECUTE FUNCTION coa_internal.invalidate();
ALTER TABLE coa_internal.rollup_tables ENABLE ALWAYS TRIGGER invalidate;

-- A snapshot that sees a write to a source also sees a row here. Each writer has its own, so none waits for another.
CREATE TABLE coa_internal.rollup_changes (
  rollup_id bigint,
  writer xid8,
  PRIMARY KEY (rollup_id, writer)
);
COMMENT ON TABLE coa_internal.rollup_changes IS
  'Marks the rollups whose sources were written to since they were filled';

SELECT pg_extension_config_dump('coa_internal.rollups', '');
SELECT pg_extension_config_dump('coa_internal.rollups_id_seq', '');
SELECT pg_extension_config_dump('coa_internal.rollup_tables', '');
SELECT pg_extension_config_dump('coa_internal.rollup_changes', '');

CREATE FUNCTION coa_internal.note_source_change() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  changed bigint := TG_ARGV[0];
BEGIN
  INSERT INTO coa_internal.rollup_changes VALUES (changed, pg_current_xact_id()) ON CONFLICT DO NOTHING;
  -- One row is enough. At a stricter level, deleting another's could fail the user's transaction.
  IF FOUND AND current_setting('transaction_isolation') = 'read committed' THEN
    DELETE FROM coa_internal.rollup_changes WHERE ctid = ANY (ARRAY(
      SELECT ctid FROM coa_internal.rollup_changes WHERE rollup_id = changed AND writer <> pg_current_xact_id()
      FOR UPDATE SKIP LOCKED));
  END IF;
  RETURN NULL;
END
$$;
COMMENT ON FUNCTION coa_internal.note_source_change IS
  'Trigger on a rollup''s source tables that marks the rollup as stale';

CREATE VIEW coa_internal.rollup_sources AS
SELECT t.rollup_id, t.table_name, to_regclass(format('%I.%I', s.schema, s.name)) AS relation, s.columns
FROM coa_internal.rollup_tables AS t, jsonb_to_recordset(t.sources) AS s(schema text, name text, columns text[]);
COMMENT ON VIEW coa_internal.rollup_sources IS
  'The tables and columns that each rollup table was filled from; the relation is NULL for one that is gone';

-- A write fires the statement triggers of the table that it names alone.
CREATE FUNCTION coa_internal.rollup_members(of_rollup bigint) RETURNS oid[]
LANGUAGE plpgsql STABLE SET jit = off AS $$
BEGIN
  RETURN ARRAY(
    WITH RECURSIVE members(id) AS (
      SELECT relation::oid FROM coa_internal.rollup_sources WHERE rollup_id = of_rollup
      UNION
      SELECT unnest(ARRAY(SELECT inhrelid FROM pg_inherits WHERE inhparent = id)) FROM members
    ), with_parents(id) AS (
      SELECT id FROM members
      UNION
      SELECT unnest(ARRAY(SELECT inhparent FROM pg_inherits WHERE inhrelid = id)) FROM with_parents
    ) SELECT id FROM with_parents);
END
$$;
COMMENT ON FUNCTION coa_internal.rollup_members IS 'A rollup''s source tables with their children and parents';

-- Moves with the changes that fire no trigger: a rewrite, another partition or column, the trigger's being turned off.
-- A restore moves it too.
CREATE FUNCTION coa_internal.sources_digest(of_rollup bigint) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
  members oid[] := coa_internal.rollup_members(of_rollup);
BEGIN
  RETURN (
    SELECT encode(sha256(convert_to(string_agg(concat_ws(' ', c.oid, c.relfilenode,
      (SELECT xmin FROM pg_trigger WHERE tgrelid = c.oid AND tgname = ('coa_rollup_' || of_rollup)::name),
      ARRAY(SELECT (attnum, attname, atttypid, attcollation) FROM pg_attribute
            WHERE attrelid = c.oid AND attnum > 0 ORDER BY attnum)), ' ' ORDER BY c.oid), 'UTF8')), 'hex')
    FROM pg_class AS c WHERE c.oid = ANY (members));
END
$$;
COMMENT ON FUNCTION coa_internal.sources_digest IS
  'A digest of the storage, columns and triggers of a rollup''s sources';

CREATE FUNCTION coa_internal.rollup_is_fresh(rollup coa_internal.rollups) RETURNS boolean
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF rollup.max_staleness IS NOT NULL THEN
    RETURN statement_timestamp() - rollup.refreshed_at <= rollup.max_staleness;
  ELSIF EXISTS (SELECT FROM coa_internal.rollup_changes WHERE rollup_id = rollup.id) THEN
    RETURN false;
  END IF;
  RETURN rollup.sources_digest IS NOT DISTINCT FROM coa_internal.sources_digest(rollup.id);
END
$$;
COMMENT ON FUNCTION coa_internal.rollup_is_fresh IS
  'Whether a rollup is within its max_staleness or, without one, its sources are unchanged';

CREATE FUNCTION coa_internal.reads_all_sources(rollup_table text) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
DECLARE
  reader oid := coa_internal.caller();
  bypasses boolean := (SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE oid = reader);
BEGIN
  RETURN (
    SELECT coalesce(bool_and(coalesce((
      SELECT has_schema_privilege(reader, c.relnamespace, 'USAGE') AND has_any_column_privilege(reader, c.oid, 'SELECT')
        AND cardinality(s.columns) = (
          SELECT count(*) FROM pg_attribute AS a
          WHERE a.attrelid = c.oid AND a.attname = ANY (s.columns)
            AND has_column_privilege(reader, c.oid, a.attnum, 'SELECT'))
        AND (NOT c.relrowsecurity OR bypasses
             OR (pg_has_role(reader, c.relowner, 'USAGE') AND NOT c.relforcerowsecurity))
      FROM pg_class AS c WHERE c.oid = s.relation AND c.relkind NOT IN ('v', 'f')), false)), false)
    FROM coa_internal.rollup_sources AS s WHERE s.table_name = rollup_table);
END
$$;
COMMENT ON FUNCTION coa_internal.reads_all_sources IS
  'Whether the caller could read every row and column that a rollup''s table was made from';

-- The compiler asks this in the snapshot of the query.
CREATE FUNCTION coa_internal.rollup_table_serves(rollup_table text) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
DECLARE
  rollup coa_internal.rollups;
BEGIN
  SELECT r.* INTO rollup
  FROM coa_internal.rollup_tables AS t JOIN coa_internal.rollups AS r ON r.id = t.rollup_id
  WHERE t.table_name = rollup_table
    AND NOT EXISTS (SELECT FROM jsonb_each_text(t.settings) WHERE current_setting(key) <> value);
  RETURN FOUND AND current_setting('row_security')::boolean AND coa_internal.rollup_is_fresh(rollup)
    AND coa_internal.reads_all_sources(rollup_table);
END
$$;
COMMENT ON FUNCTION coa_internal.rollup_table_serves IS
  'Whether a query may read a rollup''s table: it is fresh, fits the settings, and the caller may read it';

-- Generated SQL runs as the caller, so everyone has SELECT on a rollup's table.
CREATE FUNCTION coa_internal.check_rollup_reader(rollup_table text) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
  IF NOT coa_internal.reads_all_sources(rollup_table) THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied for rollup table "%s"', rollup_table),
      DETAIL = 'It takes SELECT on all that the rollup was made from, and no row policy on any of it.';
  END IF;
  RETURN true;
END
$$;
COMMENT ON FUNCTION coa_internal.check_rollup_reader IS
  'The row policy of a rollup''s table: refuses a caller who may not read all its sources';

CREATE FUNCTION coa_runtime.check_rollup_reader(rollup_table text) RETURNS boolean
  LANGUAGE c STABLE PARALLEL RESTRICTED AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa_runtime.check_rollup_reader IS 'Refuses a role that may not read the sources of a rollup.';
