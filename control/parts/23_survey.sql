-- The part of a scan that samples rows and infers from them. src/scan does the work; this feeds it and keeps its findings.

CREATE FUNCTION coa_internal.survey(input text, sample_rows integer) RETURNS text[]
LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'coa_survey';
COMMENT ON FUNCTION coa_internal.survey IS
  'Samples tables, and returns JSON lists of the tables, profiles, keys, joins and suggestions found';

CREATE FUNCTION coa_internal.weigh_join_among(input text, from_table bigint, from_columns text[], to_table bigint,
                                              to_columns text[]) RETURNS jsonb
LANGUAGE c STABLE STRICT AS 'MODULE_PATHNAME', 'coa_weigh_join';
COMMENT ON FUNCTION coa_internal.weigh_join_among IS
  'The part of weigh_join that reads rows, given the survey_input of both tables';

-- Each lookup here goes through an index, whatever the statistics say.
CREATE FUNCTION coa_internal.survey_input(table_ids bigint[]) RETURNS text
LANGUAGE sql STABLE SET enable_nestloop = on SET enable_seqscan = off SET enable_hashjoin = off
SET enable_mergejoin = off SET jit = off AS $$
  SELECT coalesce(json_agg(json_strip_nulls(json_build_object(
    'id', t.id, 'schema', t.table_schema, 'name', t.table_name, 'kind', t.kind, 'has_children', r.relhassubclass,
    'server', (SELECT ftserver::text FROM pg_foreign_table WHERE ftrelid = r.oid),
    'error', CASE WHEN NOT t.populated THEN 'it is not populated'
                  WHEN NOT has_any_column_privilege(coa_internal.caller(), r.oid, 'SELECT') AND r.relnatts > 0
                    THEN 'permission denied' END,
    'columns', ARRAY(
      SELECT json_build_object(
        'id', c.id, 'name', c.column_name, 'base_type', c.base_type, 'category', c.type_category,
        'not_null', c.not_null, 'codes', coalesce(c.labels, c.codes),
        'comment', concat_ws(E'\n', c.description, c.comment, c.check_comment),
        'readable', EXISTS (
          SELECT FROM pg_attribute AS a WHERE a.attrelid = r.oid AND a.attname = c.column_name::name
            AND has_column_privilege(coa_internal.caller(), r.oid, a.attnum, 'SELECT') OFFSET 0),
        'meanings', CASE WHEN c.meanings IS NOT NULL THEN coa_internal.listed_meanings(c.meanings) END,
        'personal', CASE WHEN c.personal_by_steward THEN c.personal END,
        'role', CASE WHEN c.role_by_steward THEN c.role END)
      FROM coa_internal.columns AS c WHERE c.table_id = t.id AND c.present AND c.status <> 'rejected' ORDER BY c.ordinal),
    'indexed', ARRAY(
      SELECT (SELECT attname FROM pg_attribute WHERE attrelid = r.oid AND attnum = i.indkey[0]) FROM pg_index AS i
      WHERE i.indrelid = r.oid AND i.indisvalid AND i.indpred IS NULL AND i.indkey[0] > 0),
    'keys', ARRAY(
      SELECT json_build_object('columns', k.columns, 'primary', k.is_primary OR k.declaration IS NULL)
      FROM coa_internal.keys AS k
      WHERE k.table_id = t.id AND k.present AND k.status <> 'rejected' AND NOT k.unconfirmed ORDER BY k.id),
    'joins', ARRAY(
      SELECT json_build_object('columns', j.from_columns, 'parent', j.to_table_id, 'parent_columns', j.to_columns,
                               'rejected', j.status = 'rejected')
      FROM coa_internal.joins AS j
      WHERE j.from_table_id = t.id AND j.present AND (j.status = 'rejected' OR NOT j.unconfirmed) ORDER BY j.id)
  )) ORDER BY t.table_schema COLLATE "C", t.table_name COLLATE "C"), '[]')::text
  FROM coa_internal.tables AS t,
    LATERAL (SELECT * FROM pg_class WHERE relname = t.table_name::name
               AND relnamespace = to_regnamespace(quote_ident(t.table_schema)) LIMIT 1) AS r
  WHERE t.id = ANY (table_ids) AND t.present AND t.status <> 'rejected'
$$;
COMMENT ON FUNCTION coa_internal.survey_input IS
  'What is known of some tables, as the JSON that survey takes, less all that is rejected';

CREATE FUNCTION coa_internal.has_profile(of_column bigint) RETURNS boolean
LANGUAGE sql STABLE SET enable_seqscan = off SET jit = off
RETURN EXISTS (SELECT FROM coa_internal.profiles WHERE column_id = of_column);
COMMENT ON FUNCTION coa_internal.has_profile IS 'Whether any scan has kept a sample''s profile of a column';

-- A column that could not be read this time keeps what an earlier sample showed it to be.
CREATE FUNCTION coa_internal.record_profiles(in_namespace bigint, of_tables json, of_columns json, sampled bigint[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  UPDATE coa_internal.tables AS t SET (profiled_by, profiled_owner, profile_error) = (s.reader, s.owner, s.error)
  FROM (
    SELECT t.id, nullif(f.error, '') AS error,
      CASE WHEN f.sampled THEN coa_internal.caller_name() ELSE t.profiled_by END AS reader,
      CASE WHEN f.sampled THEN pg_get_userbyid(c.relowner)::text ELSE t.profiled_owner END AS owner
    FROM json_to_recordset(of_tables) AS f(id bigint, sampled boolean, error text)
    JOIN coa_internal.tables AS t USING (id)
    JOIN coa_internal.scanned_relations AS r ON r.table_id = f.id JOIN pg_class AS c ON c.oid = r.relid
    WHERE t.namespace_id = in_namespace AND r.namespace_id = in_namespace) AS s
  WHERE t.id = s.id AND (t.profiled_by, t.profiled_owner, t.profile_error) IS DISTINCT FROM (s.reader, s.owner, s.error);

  UPDATE coa_internal.columns AS c
  SET role = CASE WHEN f.sampled_rows IS NULL AND c.role <> 'other' THEN c.role ELSE f.role END,
      personal = f.personal OR c.personal AND f.sampled_rows IS NULL
  FROM json_to_recordset(of_columns) AS f(id bigint, role text, personal boolean, sampled_rows integer)
  WHERE c.id = f.id AND CASE WHEN f.sampled_rows IS NOT NULL THEN (c.role, c.personal) <> (f.role, f.personal)
                             WHEN c.role = 'other' AND f.role <> 'other' OR f.personal AND NOT c.personal
                               THEN NOT coa_internal.has_profile(c.id) END;

  MERGE INTO coa_internal.profiles AS p
  USING (
    SELECT known.column_id AS known_id, f.*
    FROM (SELECT column_id FROM coa_internal.profiles WHERE table_id = ANY (sampled)) AS known
    FULL JOIN (
      SELECT f.* FROM json_array_elements(of_columns) AS each, json_to_record(each) AS f(
        id bigint, table_id bigint, sampled_rows integer, whole_table boolean, null_share double precision,
        distinct_count integer, min_value text, max_value text, domain text[], examples text[])
      WHERE sampled_rows IS NOT NULL) AS f ON f.id = known.column_id
  ) AS s ON p.column_id = s.known_id
  WHEN MATCHED AND s.id IS NULL THEN DELETE
  WHEN MATCHED
    AND (p.sampled_rows, p.whole_table, p.null_share, p.distinct_count, p.min_value, p.max_value, p.domain, p.examples)
      IS DISTINCT FROM
      (s.sampled_rows, s.whole_table, s.null_share, s.distinct_count, s.min_value, s.max_value, s.domain, s.examples)
    THEN UPDATE
    SET (sampled_rows, whole_table, null_share, distinct_count, min_value, max_value, domain, examples)
      = (s.sampled_rows, s.whole_table, s.null_share, s.distinct_count, s.min_value, s.max_value, s.domain, s.examples)
  WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.table_id, s.sampled_rows, s.whole_table, s.null_share, s.distinct_count,
                                       s.min_value, s.max_value, s.domain, s.examples);
END
$$;
COMMENT ON FUNCTION coa_internal.record_profiles IS
  'Stores a survey''s profiles, with who read each table and what each column was found to be';

CREATE FUNCTION coa_internal.has_columns(of_table bigint, names text[]) RETURNS boolean
LANGUAGE sql STABLE SET enable_seqscan = off SET jit = off
RETURN names <@ ARRAY(SELECT column_name FROM coa_internal.columns WHERE table_id = of_table AND present);
COMMENT ON FUNCTION coa_internal.has_columns IS 'Whether the last scan found all of these columns in a table';

-- None of the next three touches what a steward set, confirmed or rejected, and a table that was not sampled keeps what
-- was inferred before.
CREATE FUNCTION coa_internal.record_keys(findings json, surveyed bigint[], sampled bigint[]) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  written bigint;
BEGIN
  MERGE INTO coa_internal.keys AS k
  USING (
    SELECT known.id, f.*
    FROM (SELECT * FROM coa_internal.keys WHERE table_id = ANY (surveyed)) AS known
    FULL JOIN json_to_recordset(findings) AS f(table_id bigint, columns text[], confidence double precision, evidence text)
      USING (table_id, columns)
  ) AS s ON k.id = s.id
  WHEN MATCHED AND k.status = 'rejected' THEN DO NOTHING
  WHEN MATCHED AND s.table_id IS NOT NULL AND NOT k.present
    THEN UPDATE SET (origin, status, confidence, evidence) = ('profiled', 'pending', s.confidence, s.evidence)
  WHEN MATCHED AND NOT (k.unconfirmed AND k.origin = 'profiled' AND k.table_id = ANY (sampled)) THEN DO NOTHING
  WHEN MATCHED AND s.table_id IS NULL THEN DELETE
  WHEN MATCHED AND (k.confidence, k.evidence) <> (s.confidence, s.evidence)
    THEN UPDATE SET (confidence, evidence) = (s.confidence, s.evidence)
  WHEN NOT MATCHED THEN INSERT (table_id, columns, origin, confidence, evidence)
    VALUES (s.table_id, s.columns, 'profiled', s.confidence, s.evidence);
  GET DIAGNOSTICS written = ROW_COUNT;
  RETURN written;
END
$$;
COMMENT ON FUNCTION coa_internal.record_keys IS
  'Stores the keys that a survey inferred; returns how many rows it wrote';

-- An approved join has a published name, so it stays while its columns do, and drift() tells if it stopped holding.
CREATE FUNCTION coa_internal.record_joins(findings json, surveyed bigint[], sampled bigint[]) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  written bigint;
BEGIN
  MERGE INTO coa_internal.joins AS j
  USING (
    SELECT known.id, f.*
    FROM (SELECT * FROM coa_internal.joins WHERE from_table_id = ANY (surveyed) AND to_table_id = ANY (surveyed)) AS known
    FULL JOIN json_to_recordset(findings) AS f(
      from_table_id bigint, from_columns text[], to_table_id bigint, to_columns text[], confidence double precision,
      evidence text, matched_share double precision) USING (from_table_id, from_columns, to_table_id, to_columns)
  ) AS s ON j.id = s.id
  WHEN MATCHED AND j.status = 'rejected' THEN DO NOTHING
  WHEN MATCHED AND s.from_table_id IS NOT NULL AND (NOT j.present OR j.unconfirmed AND j.origin = 'model')
    THEN UPDATE SET (origin, confidence, evidence, matched_share) = ('profiled', s.confidence, s.evidence, s.matched_share),
                    status = CASE WHEN j.present THEN j.status ELSE 'pending' END
  WHEN MATCHED AND NOT (j.unconfirmed AND j.origin = 'profiled') THEN DO NOTHING
  WHEN MATCHED AND s.from_table_id IS NULL AND NOT (coa_internal.has_columns(j.from_table_id, j.from_columns)
                                                    AND coa_internal.has_columns(j.to_table_id, j.to_columns)) THEN DELETE
  WHEN MATCHED AND NOT (j.from_table_id = ANY (sampled) AND j.to_table_id = ANY (sampled)) THEN DO NOTHING
  WHEN MATCHED AND s.from_table_id IS NULL AND j.status = 'pending' THEN DELETE
  WHEN MATCHED AND s.from_table_id IS NULL AND j.confidence > 0
    THEN UPDATE SET confidence = 0, evidence = 'the last scan no longer found it'
  WHEN MATCHED AND (j.confidence, j.evidence) <> (s.confidence, s.evidence)
    THEN UPDATE SET (confidence, evidence) = (s.confidence, s.evidence),
      matched_share = CASE j.status WHEN 'approved' THEN greatest(j.matched_share, s.matched_share) ELSE s.matched_share END
  WHEN NOT MATCHED
    THEN INSERT (from_table_id, from_columns, to_table_id, to_columns, origin, confidence, evidence, matched_share)
    VALUES (s.from_table_id, s.from_columns, s.to_table_id, s.to_columns, 'profiled', s.confidence, s.evidence,
            s.matched_share);
  GET DIAGNOSTICS written = ROW_COUNT;
  RETURN written;
END
$$;
COMMENT ON FUNCTION coa_internal.record_joins IS
  'Stores the joins that a survey inferred; returns how many rows it wrote';

-- One that now says something else is pending again. What was approved of it holds meanwhile.
CREATE FUNCTION coa_internal.record_suggestions(findings json, surveyed bigint[], sampled bigint[]) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  written bigint;
  -- A condition guessed from names alone does not stand over what an earlier sample showed.
  known_better bigint[] := ARRAY(
    SELECT id FROM coa_internal.tables WHERE id = ANY (surveyed) AND profiled_by IS NOT NULL EXCEPT SELECT unnest(sampled));
BEGIN
  MERGE INTO coa_internal.suggestions AS k
  USING (
    SELECT known.id, f.*, coa_internal.summary_of(f.kind, f.name, f.value) || ': ' || f.evidence AS full_evidence
    FROM (SELECT s.id, s.table_id, s.column_name, s.kind, s.name, s.origin::text FROM coa_internal.suggestions AS s
          WHERE s.table_id = ANY (surveyed) AND NOT EXISTS (
            SELECT FROM coa_internal.columns AS c
            WHERE (c.table_id, c.column_name) = (s.table_id, s.column_name) AND c.status = 'rejected')) AS known
    FULL JOIN (
      -- json_to_recordset would keep what it took to convert each row until the last.
      SELECT f.* FROM json_array_elements(findings) AS each, json_to_record(each) AS f(
        table_id bigint, column_name text, kind text, name text, origin text, value jsonb, confidence double precision,
        evidence text, source_table_id bigint, source_columns text[])) AS f USING (table_id, column_name, kind, name, origin)
  ) AS s ON k.id = s.id
  WHEN MATCHED AND (NOT k.by_scan OR s.kind = 'filter' AND s.table_id = ANY (known_better)) THEN DO NOTHING
  WHEN NOT MATCHED AND s.kind = 'filter' AND s.table_id = ANY (known_better) THEN DO NOTHING
  WHEN MATCHED AND s.table_id IS NULL AND k.status = 'pending' AND k.accepted IS NULL
    AND (k.source_table_id IS NULL OR k.source_table_id = ANY (sampled) OR NOT k.source_table_id = ANY (surveyed)) THEN DELETE
  WHEN MATCHED AND (k.value, k.confidence, k.evidence) <> (s.value, s.confidence, s.full_evidence)
    THEN UPDATE SET status = CASE k.value WHEN s.value THEN k.status ELSE 'pending' END,
      (value, confidence, evidence, source_table_id, source_columns)
      = (s.value, s.confidence, s.full_evidence, s.source_table_id, s.source_columns)
  WHEN NOT MATCHED
    THEN INSERT (table_id, column_name, kind, name, origin, value, confidence, evidence, by_scan, source_table_id,
                 source_columns)
    VALUES (s.table_id, s.column_name, s.kind, s.name, s.origin, s.value, s.confidence, s.full_evidence, true,
            s.source_table_id, s.source_columns);
  GET DIAGNOSTICS written = ROW_COUNT;
  RETURN written;
END
$$;
COMMENT ON FUNCTION coa_internal.record_suggestions IS
  'Stores the suggestions that a survey made; returns how many rows it wrote';

CREATE FUNCTION coa_internal.scan_rows(in_namespace bigint, sample_rows integer) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  surveyed bigint[] := ARRAY(
    SELECT id FROM coa_internal.tables WHERE namespace_id = in_namespace AND present AND status <> 'rejected');
  lists text[] := coa_internal.survey(coa_internal.survey_input(surveyed), sample_rows);
  sampled bigint[] := ARRAY(SELECT id FROM json_to_recordset(lists[1]::json) AS t(id bigint, sampled boolean) WHERE t.sampled);
BEGIN
  PERFORM coa_internal.record_profiles(in_namespace, lists[1]::json, lists[2]::json, sampled);
  RETURN coa_internal.record_keys(lists[3]::json, surveyed, sampled)
    + coa_internal.record_joins(lists[4]::json, surveyed, sampled)
    + coa_internal.record_suggestions(lists[5]::json, surveyed, sampled);
END
$$;
COMMENT ON FUNCTION coa_internal.scan_rows IS
  'The step of a scan that samples rows and infers from them; returns how many facts it wrote';

-- NULL if the caller cannot read them all, the types do not compare, or the parent is too large to search without an
-- index.
CREATE FUNCTION coa_internal.weigh_join(from_table bigint, from_columns text[], to_table bigint, to_columns text[])
RETURNS jsonb LANGUAGE sql STABLE
RETURN coa_internal.weigh_join_among(coa_internal.survey_input(ARRAY[from_table, to_table]), from_table, from_columns,
                                     to_table, to_columns);
COMMENT ON FUNCTION coa_internal.weigh_join IS
  'What a bounded look at the rows says of a join, as {values, found, confidence, evidence}';

CREATE FUNCTION coa_internal.propose_join(child bigint, child_columns text[], parent bigint, parent_columns text[],
                                          reason text) RETURNS bigint
LANGUAGE sql AS $$
  INSERT INTO coa_internal.joins (from_table_id, from_columns, to_table_id, to_columns, origin, confidence, evidence,
                                  matched_share)
  SELECT child, child_columns, parent, parent_columns, 'model', least(w.confidence, 0.79),
    concat_ws('; ', nullif(reason, ''), w.evidence), w.found / w.values
  FROM jsonb_to_record(coa_internal.weigh_join(child, child_columns, parent, parent_columns))
    AS w("values" double precision, found double precision, confidence double precision, evidence text)
  WHERE w.confidence > 0 AND (child, child_columns) <> (parent, parent_columns)
  ON CONFLICT DO NOTHING RETURNING id
$$;
COMMENT ON FUNCTION coa_internal.propose_join IS
  'Adds a model''s join as pending, and returns its id; NULL if it is known, or the rows do not bear it out';
