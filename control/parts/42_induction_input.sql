-- What induction reads of the catalog. src/induce/induce.cpp parses it.

CREATE FUNCTION coa_internal.induced_kinds() RETURNS text[]
LANGUAGE sql IMMUTABLE RETURN '{class,property,shape,triples_map,filter}'::text[];
COMMENT ON FUNCTION coa_internal.induced_kinds IS
  'The kinds of item that induction owns; it may add a metric too, but never changes or removes one';

-- Induction holds all that it reads in memory, so this comes before any of it is read.
CREATE FUNCTION coa_internal.check_induction_size(in_namespace bigint) RETURNS void
LANGUAGE plpgsql STABLE SET jit = off AS $$
DECLARE
  approved record;
BEGIN
  SELECT count(*) AS tables, sum(own.columns) AS columns,
    sum(own.word_bytes + octet_length(concat(coalesce(t.description, t.comment), t.synonyms))) AS word_bytes
  INTO approved
  FROM coa_internal.tables AS t,
    LATERAL (SELECT count(*) AS columns,
               sum(octet_length(concat(coalesce(c.description, c.comment), c.synonyms, c.meanings))) AS word_bytes
             FROM coa_internal.columns AS c WHERE c.table_id = t.id AND c.present AND c.status = 'approved') AS own
  WHERE t.namespace_id = in_namespace AND t.present AND t.populated AND t.status = 'approved';
  IF approved.tables > 20000 OR approved.columns > 200000 OR approved.word_bytes > 64 << 20 THEN
    RAISE program_limit_exceeded USING MESSAGE = 'too much is approved for one ontology',
      DETAIL = format('There are %s tables and %s columns, with %s of descriptions. The limits are 20000, 200000 and 64 MB.',
                      approved.tables, approved.columns, pg_size_pretty(approved.word_bytes)),
      HINT = 'Model the tables in several namespaces, or leave some out with coa.reject().';
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.check_induction_size IS 'Refuses more tables, columns or words than induction can hold';

-- A suggested metric is published once: from then on it is the steward's, to replace or drop.
CREATE FUNCTION coa_internal.approved_tables(in_namespace bigint) RETURNS json
LANGUAGE sql STABLE SET enable_seqscan = off SET jit = off AS $$
  SELECT coa_internal.check_induction_size(in_namespace);
  SELECT coalesce(json_agg(json_build_object(
    'schema', t.table_schema, 'name', t.table_name, 'label', coalesce(own.label, ''),
    'words', coa_internal.words(t.comment, t.description, t.synonyms, NULL, own.words),
    'columns', ARRAY(
      SELECT json_build_object('name', c.column_name, 'sql_type', c.data_type, 'base_type', c.base_type,
                               'labels', coalesce(c.labels, '{}'), 'not_null', c.not_null,
                               'words', coa_internal.words(c.comment, c.description, c.synonyms, c.meanings, w),
                               'label', coalesce(w.label, ''), 'role', c.role, 'personal', c.personal,
                               'rules', ARRAY(
        SELECT s.accepted FROM coa_internal.suggestions AS s
        WHERE (s.table_id, s.column_name, s.kind) = (t.id, c.column_name, 'rule') AND s.accepted IS NOT NULL
        GROUP BY s.accepted ORDER BY s.accepted::text COLLATE "C"))
      FROM coa_internal.columns AS c
      LEFT JOIN coa_internal.accepted_words AS w ON (w.table_id, w.column_name) = (t.id, c.column_name)
      WHERE c.table_id = t.id AND c.present AND c.status = 'approved'
      ORDER BY c.ordinal),
    'keys', ARRAY(
      SELECT json_build_object('columns', k.columns, 'primary', k.is_primary, 'inferred', k.unconfirmed,
                               'origin', CASE WHEN k.confirmed THEN 'steward' ELSE k.origin END)
      FROM coa_internal.keys AS k WHERE k.table_id = t.id AND k.present AND k.status = 'approved'
      ORDER BY k.confidence DESC, k.columns COLLATE "C"),
    'joins', ARRAY(
      SELECT json_build_object('columns', j.from_columns, 'parent_columns', j.to_columns,
                               'origin', CASE WHEN j.confirmed THEN 'steward' ELSE j.origin END,
                               'parent', json_build_object('schema', p.table_schema, 'name', p.table_name))
      FROM coa_internal.joins AS j,
        LATERAL (SELECT * FROM coa_internal.tables WHERE id = j.to_table_id LIMIT 1) AS p
      WHERE j.from_table_id = t.id AND j.present AND j.status = 'approved'
      ORDER BY j.from_columns COLLATE "C", p.table_schema COLLATE "C", p.table_name COLLATE "C",
        j.to_columns COLLATE "C"),
    'filters', coalesce(said.filters, '[]'), 'classes', coalesce(said.classes, '[]'),
    'metrics', coalesce(said.metrics, '[]')
  ) ORDER BY t.table_schema COLLATE "C", t.table_name COLLATE "C"), '[]')
  FROM coa_internal.tables AS t
  LEFT JOIN LATERAL (
    SELECT w AS words, w.label FROM coa_internal.accepted_words AS w WHERE (table_id, column_name) = (t.id, '') LIMIT 1
  ) AS own ON true,
  LATERAL (
    -- What set_filter gave replaces the suggested filters. A correction of one of those leaves the others.
    SELECT CASE WHEN bool_or(kind = 'filter' AND origin = 'steward' AND column_name = '')
                THEN json_agg(accepted ORDER BY id) FILTER (WHERE kind = 'filter' AND origin = 'steward')
                ELSE json_agg(accepted ORDER BY id) FILTER (WHERE kind = 'filter') END AS filters,
      json_agg(coa_internal.defined_class(s) ORDER BY id) FILTER (WHERE kind = 'class') AS classes,
      json_agg(accepted || jsonb_build_object('name', name, 'origin', origin) ORDER BY id) FILTER (
        WHERE kind = 'metric' AND to_jsonb(ARRAY(
          SELECT column_name FROM coa_internal.columns AS c WHERE c.table_id = t.id AND c.present AND c.status = 'approved'
        )) @> coalesce(accepted -> 'columns', '[]') AND NOT EXISTS (
          SELECT FROM coa_internal.items AS i
          WHERE i.namespace_id = in_namespace AND i.kind = 'metric' AND i.name = s.name COLLATE "C" OFFSET 0)) AS metrics
    FROM coa_internal.suggestions AS s
    WHERE table_id = t.id AND accepted IS NOT NULL AND kind IN ('filter', 'class', 'metric')) AS said
  WHERE t.namespace_id = in_namespace AND t.present AND t.populated AND t.status = 'approved'
$$;
COMMENT ON FUNCTION coa_internal.approved_tables IS
  'Induction''s input: all that is approved and can be read, in an order that depends on nothing else';
