-- Faults of set-up. It reads catalogs and no user's row, so it is quick and works on a standby.

CREATE TYPE coa_internal.finding AS (severity text, kind text, message text, hint text);
COMMENT ON TYPE coa_internal.finding IS 'One fault that coa.doctor reports';

CREATE FUNCTION coa_internal.installation_findings() RETURNS SETOF coa_internal.finding
LANGUAGE sql STABLE AS $$
  SELECT 'error', 'extension_outdated',
    format('version %s is installed in this database, and the files are of %s', installed_version, default_version),
    'Run ALTER EXTENSION coa UPDATE.'
  FROM pg_available_extensions WHERE name = 'coa' AND installed_version <> default_version
  UNION ALL
  SELECT 'error', 'schema_open', format('role "%s" can create objects in schema %s, where others would call them',
                                        coalesce(r.rolname, 'public'), n.nspname),
    CASE WHEN n.nspowner = a.grantee THEN format('Run ALTER SCHEMA %I OWNER TO CURRENT_USER.', n.nspname)
         ELSE format('Run REVOKE CREATE ON SCHEMA %I FROM %I.', n.nspname, coalesce(r.rolname, 'public')) END
  FROM pg_namespace AS n CROSS JOIN aclexplode(coalesce(n.nspacl, acldefault('n', n.nspowner))) AS a
  LEFT JOIN pg_roles AS r ON r.oid = a.grantee
  WHERE n.nspname IN ('coa', 'coa_runtime', 'coa_internal', 'coa_graphs', 'coa_derived')
    AND a.privilege_type = 'CREATE' AND r.rolsuper IS NOT TRUE
  UNION ALL
  SELECT 'warning', 'catalog_open', format('role "%s" may use schema coa_internal', coalesce(r.rolname, 'public')),
    format('Run REVOKE ALL ON SCHEMA coa_internal FROM %I.', coalesce(r.rolname, 'public'))
  FROM pg_namespace AS n CROSS JOIN aclexplode(n.nspacl) AS a LEFT JOIN pg_roles AS r ON r.oid = a.grantee
  WHERE n.nspname = 'coa_internal' AND a.privilege_type = 'USAGE' AND r.rolsuper IS NOT TRUE
$$;
COMMENT ON FUNCTION coa_internal.installation_findings IS
  'For coa.doctor: an outdated extension, and schemas of coa that are open to ordinary roles';

CREATE FUNCTION coa_internal.server_findings() RETURNS SETOF coa_internal.finding
LANGUAGE sql STABLE AS $$
  SELECT f.severity, f.kind, f.message, f.hint FROM (VALUES
    (current_setting('max_worker_processes') = '0' AND NOT pg_is_in_recovery(),
     'error', 'no_workers', 'no background worker can start, so jobs and calls to endpoints wait for ever',
     'Raise max_worker_processes, and restart the server.'),
    (current_setting('log_min_messages') IN ('fatal', 'panic'),
     'warning', 'questions_not_logged', 'the server log leaves out the record of questions',
     'Set log_min_messages to log or lower.'),
    (pg_is_in_recovery() AND NOT current_setting('hot_standby_feedback')::boolean
       AND current_setting('max_standby_streaming_delay') <> '-1',
     'warning', 'standby_cancels', 'a vacuum on the primary can cancel long queries on this standby',
     'Set hot_standby_feedback to on.'),
    (nullif(current_setting('coa.namespace', true), '') <> ALL (coa_internal.usable_namespaces() || ''::text),
     'error', 'unknown_namespace',
     format('coa.namespace is "%s", which is no namespace that this role may use', current_setting('coa.namespace', true)),
     'The view coa.namespaces lists them.')
  ) AS f(applies, severity, kind, message, hint)
  WHERE f.applies
$$;
COMMENT ON FUNCTION coa_internal.server_findings IS
  'For coa.doctor: settings that stop workers, the log of questions or a standby''s queries, or name no namespace';

CREATE FUNCTION coa_internal.mapped_relations(space coa_internal.namespaces) RETURNS SETOF oid
LANGUAGE sql STABLE AS $$
  SELECT DISTINCT coa_internal.relation_named(table_schema, table_name)
  FROM coa_internal.baselines
  WHERE namespace_id = space.id AND coa_internal.relation_named(table_schema, table_name) IS NOT NULL
$$;
COMMENT ON FUNCTION coa_internal.mapped_relations IS 'The OIDs of a namespace''s published tables that still exist';

CREATE FUNCTION coa_internal.access_findings(space coa_internal.namespaces) RETURNS SETOF coa_internal.finding
LANGUAGE sql STABLE AS $$
  SELECT 'warning', 'grant_lapsed', format('role "%s" was dropped or renamed, so its grant is not active', role_name),
    'Call coa.revoke_access, or coa.grant_access again.'
  FROM (SELECT role_name FROM coa_internal.grants WHERE namespace_id = space.id
        EXCEPT SELECT role_name FROM coa_internal.live_grants WHERE namespace_id = space.id) AS lapsed
  UNION ALL
  SELECT 'warning', 'reads_nothing', format('role "%s" may use the namespace, but can read none of its tables', g.role_name),
    'Grant it USAGE on their schema and SELECT on the tables. That is needless if its members have their own.'
  FROM coa_internal.live_grants AS g, coa_internal.mapped_relations(space) AS mapped JOIN pg_class AS c ON c.oid = mapped
  WHERE g.namespace_id = space.id AND g.role_id <> 0
    -- A role that is served by a template with its owner's rights is meant to have none of its own.
    AND NOT EXISTS (
      SELECT FROM coa_internal.live_template_roles AS r
      JOIN coa_internal.templates AS t ON (t.namespace_id, t.name) = (r.namespace_id, r.template)
      WHERE r.namespace_id = space.id AND t.is_current AND t.runs_as_owner AND NOT r.is_owner
        AND (r.role_id = 0 OR pg_has_role(g.role_id, r.role_id, 'USAGE')))
  GROUP BY g.role_name
  HAVING NOT bool_or(has_schema_privilege(g.role_id, c.relnamespace, 'USAGE')
                     AND has_any_column_privilege(g.role_id, c.oid, 'SELECT'))
$$;
COMMENT ON FUNCTION coa_internal.access_findings IS
  'For coa.doctor: grants that have lapsed, and roles that can read none of the tables';

CREATE FUNCTION coa_internal.storing_tables(relation oid) RETURNS SETOF pg_class
LANGUAGE sql STABLE ROWS 10 AS $$
  WITH RECURSIVE family(id) AS (
    SELECT relation UNION SELECT inhrelid FROM family JOIN pg_inherits ON inhparent = id
  )
  SELECT c.* FROM family JOIN pg_class AS c ON c.oid = id WHERE c.relkind IN ('r', 'm', 'f')
$$;
COMMENT ON FUNCTION coa_internal.storing_tables IS 'The tables that hold a table''s rows: itself, its partitions or its children';

-- Small tables are left out, since any plan will do for them.
CREATE FUNCTION coa_internal.speed_findings(space coa_internal.namespaces) RETURNS SETOF coa_internal.finding
LANGUAGE sql STABLE AS $$
  SELECT 'warning', 'not_analysed', format('table %s has no statistics, so its plans are guesses', mapped::regclass),
    format('Run ANALYZE %s.', mapped::regclass)
  FROM coa_internal.mapped_relations(space) AS mapped
  WHERE NOT EXISTS (SELECT FROM pg_statistic WHERE starelid = mapped) AND (
    SELECT bool_or(part.relkind = 'f') OR sum(pg_relation_size(part.oid)) > 1024 * 1024
    FROM coa_internal.storing_tables(mapped) AS part WHERE part.reltuples <> 0)
  UNION ALL
  SELECT 'warning', 'join_not_indexed',
    format('no index leads from a parent to its rows of %s, by %s', bare.relation, listed.columns),
    format('Run CREATE INDEX ON %s (%s).', bare.relation, listed.columns)
  FROM coa_internal.tables AS t
  JOIN coa_internal.joins AS j ON j.from_table_id = t.id AND j.present AND j.status = 'approved'
  JOIN pg_class AS c ON c.oid = coa_internal.relation_named(t.table_schema, t.table_name),
  LATERAL (SELECT string_agg(quote_ident(name), ', ') AS columns FROM unnest(j.from_columns) AS name) AS listed,
  LATERAL (
    -- An index reaches a table's partitions, but not the tables that inherit from it.
    SELECT (CASE c.relkind WHEN 'p' THEN c.oid ELSE part.oid END)::regclass AS relation
    FROM coa_internal.storing_tables(c.oid) AS part
    WHERE part.relkind <> 'f' AND part.reltuples > 0 AND NOT EXISTS (
      SELECT FROM pg_index AS i JOIN pg_attribute AS a ON (a.attrelid, a.attnum) = (part.oid, i.indkey[0])
      WHERE i.indrelid = part.oid AND i.indisvalid AND a.attname = ANY (j.from_columns))
    GROUP BY 1 HAVING sum(part.reltuples) >= 100000) AS bare
  WHERE t.namespace_id = space.id
  UNION ALL
  SELECT 'warning', 'shards_send_rows', format('the shards of %s send their rows here to be aggregated', mapped::regclass),
    'Set enable_partitionwise_aggregate to on.'
  FROM coa_internal.mapped_relations(space) AS mapped
  WHERE NOT current_setting('enable_partitionwise_aggregate')::boolean AND EXISTS (
    SELECT FROM pg_partition_tree(mapped) AS part JOIN pg_foreign_table ON ftrelid = part.relid WHERE part.level > 0)
$$;
COMMENT ON FUNCTION coa_internal.speed_findings IS
  'For coa.doctor: tables with no statistics, joins with no index, and shards that do not aggregate';

CREATE FUNCTION coa_internal.upkeep_findings(space coa_internal.namespaces) RETURNS SETOF coa_internal.finding
LANGUAGE plpgsql AS $$
BEGIN
  IF space.version = 0 THEN
    RETURN NEXT ('warning'::text, 'nothing_published'::text, 'no version is published'::text,
                 'Call coa.quickstart(schema), or coa.accept(coa.induce()).'::text);
  ELSE
    RETURN QUERY
    SELECT CASE WHEN bool_or(d.kind NOT LIKE '%added') THEN 'error' ELSE 'warning' END, 'drift',
      format('the tables have changed since they were published: %s', string_agg(DISTINCT d.kind, ', ')),
      'coa.drift() lists each change and what it breaks.'
    FROM coa_internal.drift('{"rows": false}', space.name) AS d WHERE d.kind <> 'not_checked' HAVING count(*) > 0;
  END IF;
  RETURN QUERY
  SELECT 'warning', 'rollup_stale', format('rollup "%s" is stale, so queries read the tables', r.name),
    format('Call coa.refresh_rollup(%L).', r.name)
  FROM coa_internal.rollups AS r WHERE r.namespace_id = space.id AND NOT coa_internal.rollup_is_fresh(r)
  UNION ALL
  SELECT 'error', 'action_function_missing', format('action "%s" calls %s, which does not exist', a.name, called),
    'Create the function again, or give coa.define_action a new version.'
  FROM coa_internal.actions AS a JOIN coa_internal.action_revisions AS v ON v.id = a.revision_id,
    unnest(ARRAY[v.paths #>> '{execute,function}', v.paths #>> '{rollback,function}']) AS called
  WHERE a.namespace_id = space.id AND called IS NOT NULL AND to_regprocedure(called || '(jsonb, jsonb)') IS NULL
  UNION ALL
  SELECT 'warning', 'job_failed', format('job %s (%s) failed with SQLSTATE %s', id, kind, state #>> '{error,code}'),
    'The view coa.jobs has the error. Call coa.retry_job or coa.drop_job.'
  FROM coa_internal.jobs WHERE namespace_id = space.id AND status = 'failed';
END
$$;
COMMENT ON FUNCTION coa_internal.upkeep_findings IS
  'For coa.doctor: no published version, drift, stale rollups, missing functions of actions, and failed jobs';

CREATE FUNCTION coa_internal.model_findings() RETURNS SETOF coa_internal.finding
LANGUAGE plpgsql AS $$
DECLARE
  used record;
BEGIN
  PERFORM coa_internal.check_administrator('try a model');
  FOR used IN SELECT DISTINCT model, purpose FROM coa_internal.model_choices LOOP
    BEGIN
      PERFORM coa_internal.try_model(used.model, used.purpose, NULL, NULL);
    EXCEPTION WHEN OTHERS THEN
      RETURN NEXT ('error'::text, 'model_unusable'::text, SQLERRM,
                   format('coa.try_model(%L, %L) gives the whole error.', used.model, used.purpose));
    END;
  END LOOP;
END
$$;
COMMENT ON FUNCTION coa_internal.model_findings() IS
  'For coa.doctor: calls each model that is in use, and reports those that fail';

CREATE FUNCTION coa_internal.doctor(options jsonb)
RETURNS TABLE (severity text, namespace text, kind text, message text, hint text)
LANGUAGE plpgsql SET jit = off AS $$
BEGIN
  PERFORM coa_internal.check_options(options, '{models}');
  RETURN QUERY
  SELECT f.severity, f.namespace, f.kind, f.message, f.hint FROM (
    SELECT NULL AS namespace, * FROM coa_internal.server_findings()
    UNION ALL SELECT NULL, * FROM coa_internal.installation_findings() WHERE coa_internal.caller_is_superuser()
    UNION ALL SELECT NULL, * FROM coa_internal.model_findings() WHERE coa_internal.boolean_option(options, 'models', false)
    UNION ALL
    SELECT (stewarded.space).name, own.* FROM (
      SELECT n AS space FROM coa_internal.namespaces AS n WHERE coa_internal.caller_rank(n.id) >= 2 OFFSET 0
    ) AS stewarded, LATERAL (
      SELECT * FROM coa_internal.access_findings(stewarded.space) WHERE coa_internal.caller_rank((stewarded.space).id) = 3
      UNION ALL SELECT * FROM coa_internal.speed_findings(stewarded.space)
      UNION ALL SELECT * FROM coa_internal.upkeep_findings(stewarded.space)
    ) AS own
  ) AS f
  ORDER BY f.severity, f.namespace NULLS FIRST, f.kind, f.message;
  IF NOT FOUND THEN
    RETURN QUERY SELECT 'ok', NULL, 'none', 'no fault was found',
      CASE WHEN NOT coa_internal.caller_is_superuser() AND NOT EXISTS (
                  SELECT FROM coa_internal.namespaces AS n WHERE coa_internal.caller_rank(n.id) >= 2)
           THEN 'No namespace was checked, since you are a steward of none.' END;
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.doctor IS 'For coa.doctor: gathers the findings that the caller may see, errors first';

CREATE FUNCTION coa.doctor(options jsonb DEFAULT NULL)
RETURNS TABLE (severity text, namespace text, kind text, message text, hint text)
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.doctor IS 'Faults in the set-up of the server and of the namespaces that the caller is a steward of';
