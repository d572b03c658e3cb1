-- A scan first copies what the server's catalogs declare. Each step merges one kind of fact, writes only the rows that
-- differ, never touches a steward's columns, and returns how many rows it wrote.

CREATE FUNCTION coa_internal.scan_tables(in_namespace bigint) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  written bigint;
BEGIN
  MERGE INTO coa_internal.tables AS t
  USING (
    SELECT known.id, live.*
    FROM (SELECT * FROM coa_internal.tables WHERE namespace_id = in_namespace) AS known
    FULL JOIN (
      SELECT s.table_schema, r.table_name, c.relispopulated AS populated, d.description AS comment,
        CASE c.relkind WHEN 'r' THEN 'table' WHEN 'p' THEN 'partitioned table' WHEN 'v' THEN 'view'
                       WHEN 'm' THEN 'materialized view' ELSE 'foreign table' END AS kind
      FROM coa_internal.sources AS s
      CROSS JOIN coa_internal.relations_in(s.table_schema) AS r
      JOIN pg_class AS c ON c.oid = r.relid
      LEFT JOIN pg_description AS d ON (d.classoid, d.objoid, d.objsubid) = ('pg_class'::regclass, c.oid, 0)
      WHERE s.namespace_id = in_namespace AND coa_internal.matches_any(r.table_name, s.include) IS NOT FALSE
        AND coa_internal.matches_any(r.table_name, s.exclude) IS NOT TRUE
        -- A SPARQL view repeats what its query reads, under the same property names, so a sum would count it twice.
        AND (r.table_name = ANY (s.include)
             OR (c.relkind = 'v' AND starts_with(d.description, 'SPARQL view in coa namespace ')) IS NOT TRUE)
        -- So does a metric view, which reads a foreign table of coa's own.
        AND c.oid NOT IN (
          SELECT relid FROM pg_foreign_table AS f JOIN pg_foreign_server AS server ON server.oid = f.ftserver
          LEFT JOIN pg_depend AS used ON (used.classid, used.refclassid, used.refobjid)
                                       = ('pg_rewrite'::regclass, 'pg_class'::regclass, f.ftrelid)
          LEFT JOIN pg_rewrite AS rule ON rule.oid = used.objid, unnest(ARRAY[f.ftrelid, rule.ev_class]) AS relid
          WHERE server.srvname = 'coa_metrics' AND relid IS NOT NULL)
    ) AS live USING (table_schema, table_name)
  ) AS seen ON t.id = seen.id
  WHEN MATCHED AND seen.table_name IS NULL AND t.present THEN UPDATE SET present = false
  WHEN MATCHED AND seen.table_name IS NOT NULL
    AND (t.present, t.kind, t.populated, t.comment) IS DISTINCT FROM (true, seen.kind, seen.populated, seen.comment)
    THEN UPDATE SET present = true, kind = seen.kind, populated = seen.populated, comment = seen.comment
  WHEN NOT MATCHED THEN INSERT (namespace_id, table_schema, table_name, kind, populated, comment)
    VALUES (in_namespace, seen.table_schema, seen.table_name, seen.kind, seen.populated, seen.comment);
  GET DIAGNOSTICS written = ROW_COUNT;
  RETURN written;
END
$$;
COMMENT ON FUNCTION coa_internal.scan_tables IS
  'The step of a scan that records the sources'' tables and views; returns how many rows it wrote';

CREATE VIEW coa_internal.scanned_relations AS
SELECT t.namespace_id, t.id AS table_id, c.oid AS relid
FROM coa_internal.tables AS t
JOIN pg_namespace AS n ON n.nspname = t.table_schema::name
JOIN pg_class AS c ON c.relnamespace = n.oid AND c.relname = t.table_name::name
WHERE t.present;
COMMENT ON VIEW coa_internal.scanned_relations IS 'Each scanned table with the OID that it has today';

CREATE FUNCTION coa_internal.live_columns(in_namespace bigint)
RETURNS TABLE (table_id bigint, column_name text, ordinal integer, data_type text, base_type text, type_category text,
               labels text[], not_null boolean, comment text)
LANGUAGE sql STABLE AS $$
  WITH RECURSIVE domains(domain_id, base_id) AS (
    SELECT oid, typbasetype FROM pg_type WHERE typtype = 'd'
    UNION ALL
    SELECT d.domain_id, t.typbasetype FROM domains AS d JOIN pg_type AS t ON t.oid = d.base_id AND t.typtype = 'd'
  )
  SELECT r.table_id, a.attname::text, (row_number() OVER (PARTITION BY r.table_id ORDER BY a.attnum))::integer,
    format_type(a.atttypid, a.atttypmod),
    CASE base.typnamespace WHEN 'pg_catalog'::regnamespace THEN base.typname::text
                           ELSE format_type(base.oid, NULL) END,
    base.typcategory::text,
    CASE base.typtype WHEN 'e' THEN
      ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = base.oid ORDER BY enumsortorder) END,
    a.attnotnull, d.description
  FROM coa_internal.scanned_relations AS r
  JOIN pg_attribute AS a ON a.attrelid = r.relid AND a.attnum > 0 AND NOT a.attisdropped
  LEFT JOIN domains ON domains.domain_id = a.atttypid
  JOIN pg_type AS base ON base.oid = coalesce(domains.base_id, a.atttypid) AND base.typtype <> 'd'
  LEFT JOIN pg_description AS d ON (d.classoid, d.objoid, d.objsubid) = ('pg_class'::regclass, r.relid, a.attnum)
  WHERE r.namespace_id = in_namespace
$$;
COMMENT ON FUNCTION coa_internal.live_columns IS
  'The columns of a namespace''s scanned tables, as the system catalogs have them now';

CREATE FUNCTION coa_internal.scan_columns(in_namespace bigint) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  written bigint;
BEGIN
  MERGE INTO coa_internal.columns AS c
  USING (
    SELECT known.id, live.*
    FROM (SELECT k.* FROM coa_internal.columns AS k JOIN coa_internal.tables AS t ON t.id = k.table_id
          WHERE t.namespace_id = in_namespace) AS known
    FULL JOIN coa_internal.live_columns(in_namespace) AS live USING (table_id, column_name)
  ) AS s ON c.id = s.id
  WHEN MATCHED AND s.table_id IS NULL AND c.present THEN UPDATE SET present = false
  WHEN MATCHED AND s.table_id IS NOT NULL
    AND (c.present, c.ordinal, c.data_type, c.base_type, c.type_category, c.labels, c.not_null, c.comment)
      IS DISTINCT FROM (true, s.ordinal, s.data_type, s.base_type, s.type_category, s.labels, s.not_null, s.comment)
    THEN UPDATE SET (present, ordinal, data_type, base_type, type_category, labels, not_null, comment)
      = (true, s.ordinal, s.data_type, s.base_type, s.type_category, s.labels, s.not_null, s.comment)
  WHEN NOT MATCHED
    THEN INSERT (table_id, column_name, ordinal, data_type, base_type, type_category, labels, not_null, comment)
    VALUES (s.table_id, s.column_name, s.ordinal, s.data_type, s.base_type, s.type_category, s.labels, s.not_null,
            s.comment);
  GET DIAGNOSTICS written = ROW_COUNT;
  RETURN written;
END
$$;
COMMENT ON FUNCTION coa_internal.scan_columns IS
  'The step of a scan that records columns and their types; returns how many rows it wrote';

CREATE FUNCTION coa_internal.codes_in_check(definition text) RETURNS text[]
LANGUAGE sql IMMUTABLE AS $$
  SELECT nullif(ARRAY(
    SELECT coalesce(replace(token[1], $q$''$q$, $q$'$q$), token[2])
    FROM regexp_matches(definition, $q$'((?:[^']|'')*)'|"(?:[^"]|"")*"|(?<=[[ (])([0-9]+)(?=[],)])$q$, 'g') AS token
    WHERE num_nonnulls(token[1], token[2]) > 0), '{}')
  FROM regexp_replace(definition, $q$'(?:[^']|'')*'|"(?:[^"]|"")*"$q$, '', 'g') AS outline
  WHERE outline ~ '=' AND outline !~ ' AND |NOT |CASE|[-+*/%<>~|.]|[[:alnum:]_][(]|ANY [(]+::'
$$;
COMMENT ON FUNCTION coa_internal.codes_in_check IS
  'The values of a CHECK constraint that is a list, by IN or by OR; NULL for any other';

CREATE FUNCTION coa_internal.scan_checks(in_namespace bigint) RETURNS void
LANGUAGE sql AS $$
  WITH checks AS (
    SELECT oid, conrelid, conkey[1] AS attnum, contypid FROM pg_constraint
    WHERE contype = 'c' AND (contypid <> 0 OR cardinality(conkey) = 1)
  ), attributes AS NOT MATERIALIZED (
    SELECT r.table_id, a.attname::text AS column_name, a.attrelid, a.attnum, a.atttypid
    FROM coa_internal.scanned_relations AS r JOIN pg_attribute AS a ON a.attrelid = r.relid
    WHERE r.namespace_id = in_namespace
  ), live AS (
    SELECT table_id, column_name, min(coa_internal.codes_in_check(pg_get_constraintdef(oid))) AS codes,
      string_agg(obj_description(oid, 'pg_constraint'), E'\n' ORDER BY oid) AS comment
    FROM (SELECT table_id, column_name, k.oid FROM attributes AS a
          JOIN checks AS k ON (k.conrelid, k.attnum) = (a.attrelid, a.attnum)
          UNION ALL
          SELECT table_id, column_name, k.oid FROM attributes AS a JOIN checks AS k ON k.contypid = a.atttypid) AS checked
    GROUP BY table_id, column_name
  )
  UPDATE coa_internal.columns AS c SET (codes, check_comment) = (s.codes, s.comment)
  FROM (SELECT k.id, live.codes, live.comment
        FROM coa_internal.columns AS k JOIN coa_internal.tables AS t ON t.id = k.table_id
        LEFT JOIN live USING (table_id, column_name)
        WHERE t.namespace_id = in_namespace AND k.present
          AND (k.codes, k.check_comment) IS DISTINCT FROM (live.codes, live.comment)) AS s
  WHERE c.id = s.id
$$;
COMMENT ON FUNCTION coa_internal.scan_checks IS
  'The step of a scan that records the codes and comments of CHECK constraints, on a column or on its domain';

CREATE FUNCTION coa_internal.attribute_names(relid oid, numbers smallint[]) RETURNS text[]
LANGUAGE sql STABLE AS $$
  SELECT ARRAY(SELECT (SELECT attname::text FROM pg_attribute WHERE attrelid = relid AND attnum = number)
               FROM unnest(numbers) WITH ORDINALITY AS n(number, place) ORDER BY place)
$$;
COMMENT ON FUNCTION coa_internal.attribute_names IS
  'The names of a relation''s columns, in the order of the given numbers';

CREATE FUNCTION coa_internal.live_keys(in_namespace bigint)
RETURNS TABLE (table_id bigint, columns text[], is_primary boolean, declaration text)
LANGUAGE sql STABLE AS $$
  SELECT DISTINCT ON (1, 2) r.table_id,
    coa_internal.without_repeats(coa_internal.attribute_names(r.relid, (i.indkey::smallint[])[:i.indnkeyatts - 1])),
    i.indisprimary, format(CASE WHEN i.indisprimary THEN 'primary key %I' ELSE 'unique index %I' END, c.relname)
  FROM coa_internal.scanned_relations AS r
  JOIN pg_index AS i ON i.indrelid = r.relid
  JOIN pg_class AS c ON c.oid = i.indexrelid
  WHERE r.namespace_id = in_namespace AND i.indisunique AND i.indisvalid AND i.indpred IS NULL AND i.indexprs IS NULL
  ORDER BY 1, 2, i.indisprimary DESC, c.relname
$$;
COMMENT ON FUNCTION coa_internal.live_keys IS
  'The primary keys and unique indexes of the scanned tables now, less partial, expression and invalid ones';

CREATE FUNCTION coa_internal.scan_keys(in_namespace bigint) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  written bigint;
BEGIN
  MERGE INTO coa_internal.keys AS k
  USING (
    SELECT known.id, live.*
    FROM (SELECT k.* FROM coa_internal.keys AS k JOIN coa_internal.tables AS t ON t.id = k.table_id
          WHERE t.namespace_id = in_namespace) AS known
    FULL JOIN coa_internal.live_keys(in_namespace) AS live USING (table_id, columns)
  ) AS s ON k.id = s.id
  WHEN MATCHED AND s.declaration IS NOT NULL AND k.origin IN ('profiled', 'model')
    THEN UPDATE SET (declaration, is_primary, origin, confidence, evidence, confirmed)
      = (s.declaration, s.is_primary, 'declared', 1, NULL, false)
  WHEN MATCHED AND k.declaration IS DISTINCT FROM s.declaration
    THEN UPDATE SET declaration = s.declaration, is_primary = s.is_primary IS TRUE
  WHEN NOT MATCHED THEN INSERT (table_id, columns, is_primary, declaration, origin)
    VALUES (s.table_id, s.columns, s.is_primary, s.declaration, 'declared');
  GET DIAGNOSTICS written = ROW_COUNT;
  RETURN written;
END
$$;
COMMENT ON FUNCTION coa_internal.scan_keys IS
  'The step of a scan that records declared keys; returns how many rows it wrote';

-- A foreign key that a partition declares counts for its root. One that points at a single partition does not count.
CREATE FUNCTION coa_internal.live_joins(in_namespace bigint)
RETURNS TABLE (from_table_id bigint, from_columns text[], to_table_id bigint, to_columns text[], declaration text)
LANGUAGE sql STABLE AS $$
  SELECT DISTINCT ON (1, 2, 3, 4)
    child.table_id, coa_internal.attribute_names(k.conrelid, k.conkey),
    parent.table_id, coa_internal.attribute_names(k.confrelid, k.confkey),
    concat('foreign key ', quote_ident(k.conname),
           CASE WHEN k.conrelid <> child.relid THEN ' of partition ' || k.conrelid::regclass END,
           CASE WHEN NOT k.convalidated THEN ', not validated' END)
  FROM pg_constraint AS k
  JOIN coa_internal.scanned_relations AS child ON child.relid = coalesce(pg_partition_root(k.conrelid), k.conrelid)
  JOIN coa_internal.scanned_relations AS parent ON parent.relid = k.confrelid
  WHERE k.contype = 'f' AND k.conparentid = 0
    AND child.namespace_id = in_namespace AND parent.namespace_id = in_namespace
  ORDER BY 1, 2, 3, 4, k.conrelid <> child.relid, 5
$$;
COMMENT ON FUNCTION coa_internal.live_joins IS
  'The foreign keys between a namespace''s scanned tables, as the system catalogs have them now';

CREATE FUNCTION coa_internal.scan_joins(in_namespace bigint) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  written bigint;
BEGIN
  MERGE INTO coa_internal.joins AS j
  USING (
    SELECT known.id, live.*
    FROM (SELECT j.* FROM coa_internal.joins AS j JOIN coa_internal.tables AS t ON t.id = j.from_table_id
          WHERE t.namespace_id = in_namespace) AS known
    FULL JOIN coa_internal.live_joins(in_namespace) AS live USING (from_table_id, from_columns, to_table_id, to_columns)
  ) AS s ON j.id = s.id
  WHEN MATCHED AND s.declaration IS NOT NULL AND j.origin IN ('profiled', 'model')
    THEN UPDATE SET (declaration, origin, confidence, evidence, confirmed, matched_share)
      = (s.declaration, 'declared', 1, NULL, false, NULL)
  WHEN MATCHED AND j.declaration IS DISTINCT FROM s.declaration THEN UPDATE SET declaration = s.declaration
  WHEN NOT MATCHED THEN INSERT (from_table_id, from_columns, to_table_id, to_columns, declaration, origin)
    VALUES (s.from_table_id, s.from_columns, s.to_table_id, s.to_columns, s.declaration, 'declared');
  GET DIAGNOSTICS written = ROW_COUNT;
  RETURN written;
END
$$;
COMMENT ON FUNCTION coa_internal.scan_joins IS
  'The step of a scan that records foreign keys; returns how many rows it wrote';

CREATE FUNCTION coa_internal.sample_size(options jsonb) RETURNS integer
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  IF options ? 'sample_rows' AND NOT options @? 'strict $.sample_rows ? (@ >= 10 && @ <= 100000 && @ == @.floor())' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'option "sample_rows" must be a whole number from 10 to 100000',
      HINT = 'To read no rows, give the option {"profile": false}.';
  END IF;
  RETURN CASE WHEN coa_internal.boolean_option(options, 'profile', true)
              THEN coalesce((options -> 'sample_rows')::integer, 2000) END;
END
$$;
COMMENT ON FUNCTION coa_internal.sample_size IS
  'How many rows of a table to sample, by the options "profile" and "sample_rows"; NULL for none';

-- Our tables have no statistics for rows written a moment ago, and a nested loop chosen on a guess is quadratic.
CREATE FUNCTION coa_internal.scan(options jsonb, namespace text) RETURNS jsonb
LANGUAGE plpgsql SET enable_nestloop = off SET jit = off SET plan_cache_mode = force_custom_plan AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'steward');
  changes bigint;
  missing text;
BEGIN
  PERFORM coa_internal.check_options(options, '{background,progress,profile,sample_rows}'),
    coa_internal.sample_size(options);
  IF coa_internal.wants_background(options) THEN
    RETURN jsonb_build_object('job', coa_internal.submit_job(space, 'scan', options));
  END IF;
  space := coa_internal.lock_namespace(space.name, 'steward');
  UPDATE coa_internal.sources SET scanned_at = now() WHERE namespace_id = space.id;
  IF NOT FOUND THEN
    RAISE object_not_in_prerequisite_state USING MESSAGE = format('namespace "%s" has no source', space.name),
      HINT = 'Call coa.add_source(schema) first.';
  END IF;
  FOR missing IN
    SELECT table_schema FROM coa_internal.sources
    WHERE namespace_id = space.id AND table_schema NOT IN (SELECT nspname::text FROM pg_namespace) ORDER BY 1
  LOOP
    RAISE WARNING 'source schema "%" does not exist', missing
      USING DETAIL = 'The next proposal will remove its classes.',
            HINT = 'If it was renamed, call coa.add_source() with its new name.';
  END LOOP;

  changes := coa_internal.scan_tables(space.id);
  changes := changes + coa_internal.scan_columns(space.id);
  changes := changes + coa_internal.scan_keys(space.id);
  changes := changes + coa_internal.scan_joins(space.id);
  PERFORM coa_internal.scan_checks(space.id);
  IF coa_internal.sample_size(options) IS NOT NULL THEN
    changes := changes + coa_internal.scan_rows(space.id, coa_internal.sample_size(options));
  END IF;
  RETURN (
    SELECT jsonb_build_object(
      'tables', count(*) FILTER (WHERE kind = 'table'), 'columns', count(*) FILTER (WHERE kind = 'column'),
      'keys', count(*) FILTER (WHERE kind = 'key'), 'joins', count(*) FILTER (WHERE kind = 'join'),
      'pending', count(*) FILTER (WHERE awaits_review), 'changes', changes,
      'unread', (SELECT count(profile_error) FROM coa_internal.tables
                 WHERE namespace_id = space.id AND present AND status <> 'rejected'))
    FROM coa_internal.facts WHERE namespace_id = space.id);
END
$$;
COMMENT ON FUNCTION coa_internal.scan IS 'The body of coa.scan, run as the extension''s owner';

CREATE FUNCTION coa.scan(options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS jsonb
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.scan IS 'Reads what every source declares, infers more from samples, and returns counts';
