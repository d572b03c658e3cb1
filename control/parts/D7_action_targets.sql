-- From a run's targets to their rows, keys and locks.

CREATE FUNCTION coa_internal.lock_targets(targets text[], ends timestamptz) RETURNS void
LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'coa_lock_targets';
COMMENT ON FUNCTION coa_internal.lock_targets IS
  'Takes an advisory lock on each target''s IRI until the transaction ends, in one order for everyone';

CREATE FUNCTION coa_internal.rows_of_targets(namespace text, class text, targets text[]) RETURNS jsonb
LANGUAGE c STABLE STRICT AS 'MODULE_PATHNAME', 'coa_rows_of_targets';
COMMENT ON FUNCTION coa_internal.rows_of_targets IS
  '{iri, schema, table, key} for each target, as far as the mappings tell';

CREATE FUNCTION coa_internal.target_key(target_row jsonb) RETURNS jsonb
LANGUAGE sql STABLE AS $$
  SELECT coalesce(jsonb_object_agg(key, CASE
    WHEN t.typcategory IN ('N', 'B') AND value ~ '^(-?(0|[1-9][0-9]*)(\.[0-9]+)?|true|false)$' THEN value::jsonb
    ELSE to_jsonb(value) END), jsonb_build_object('iri', target_row -> 'iri'))
  FROM jsonb_each_text(target_row -> 'key')
  LEFT JOIN pg_attribute AS a
    ON (a.attrelid, a.attname) = (coa_internal.relation_named(target_row ->> 'schema', target_row ->> 'table'), key::name)
  LEFT JOIN pg_type AS t ON t.oid = a.atttypid
$$;
COMMENT ON FUNCTION coa_internal.target_key IS
  'What a function gets as target_key: numbers and booleans as such, and {"iri": ...} where no columns make the IRI';

CREATE FUNCTION coa_internal.row_clause(target_row jsonb) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT format('FROM %I.%I AS t WHERE %s', target_row ->> 'schema', target_row ->> 'table',
    string_agg(format('t.%I = %L', key, CASE WHEN a.atttypid = 'bytea'::regtype THEN E'\\x' ELSE '' END || value), ' AND '))
  FROM jsonb_each_text(target_row -> 'key')
  LEFT JOIN pg_attribute AS a
    ON (a.attrelid, a.attname) = (coa_internal.relation_named(target_row ->> 'schema', target_row ->> 'table'), key::name)
$$;
COMMENT ON FUNCTION coa_internal.row_clause IS '"FROM table WHERE key", for a target that is a row';

-- The row locks keep out writers that are no actions. Rows come first, as a trigger that emits an event holds its row
-- already.
CREATE FUNCTION coa_internal.lock_run(run coa_internal.action_runs, revision coa_internal.action_revisions, ends timestamptz)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  statement text;
BEGIN
  IF coa_internal.lapse_of(revision) IS NULL THEN
    SELECT string_agg(format('SELECT %s FOR NO KEY UPDATE', coa_internal.row_clause(t)), '; ' ORDER BY t ->> 'iri' COLLATE "C")
    INTO statement
    FROM jsonb_array_elements(run.target_rows) AS t
    JOIN pg_class AS c ON c.oid = coa_internal.relation_named(t ->> 'schema', t ->> 'table')
    WHERE c.relkind IN ('r', 'p') AND has_schema_privilege(revision.executor_id, c.relnamespace, 'USAGE')
      AND has_any_column_privilege(revision.executor_id, c.oid, 'UPDATE')
      AND has_table_privilege(revision.executor_id, c.oid, 'SELECT');
    PERFORM coa_internal.execute_as(revision.executor_id,
      coa_internal.trusted_path(revision.schemas, revision.executor_id, run.proposer_id), statement, ends);
  END IF;
  PERFORM coa_internal.lock_targets(run.targets, ends);
END
$$;
COMMENT ON FUNCTION coa_internal.lock_run IS
  'Locks a run''s targets, and their rows too where the executor may update them';
