-- The evidence for each claim, as far as the caller may read it.

CREATE TYPE coa_internal.evidence AS (
  claim text,
  iri text,
  value text,
  source text,
  source_kind text,
  label text,
  cites text,  -- Another claim, or a metric, in place of a source.
  document text,
  chunk integer
);
COMMENT ON TYPE coa_internal.evidence IS 'One source of a piece of evidence for a claim';

CREATE FUNCTION coa_internal.term_sources(namespace text, term text)
RETURNS TABLE (term text, table_schema text, table_name text, column_name text)
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_term_sources';
COMMENT ON FUNCTION coa_internal.term_sources IS
  'The tables and columns that a class or property reads, or with NULL those of every term';

CREATE FUNCTION coa_internal.metric_sources(namespace text, metrics text[])
RETURNS TABLE (metric text, table_schema text, table_name text, column_name text)
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_metric_sources';
COMMENT ON FUNCTION coa_internal.metric_sources(text, text[]) IS
  'The tables and columns that each of some metrics reads';

CREATE FUNCTION coa_internal.column_evidence(claim text, iri text, value text, table_schema text, table_name text,
                                             column_name text) RETURNS SETOF coa_internal.evidence
LANGUAGE sql IMMUTABLE AS $$
  SELECT claim, iri, value, coa_internal.source_node(table_schema, table_name, column_name),
    CASE WHEN column_name IS NULL THEN 'table' ELSE 'column' END,
    coa_internal.source_name(table_schema, table_name, column_name), NULL, NULL, NULL::integer
$$;
COMMENT ON FUNCTION coa_internal.column_evidence IS 'A source table or column as evidence for a claim';

CREATE FUNCTION coa_internal.passage_evidence(claim text, iri text, value text, passage coa_internal.visible_passages)
RETURNS SETOF coa_internal.evidence LANGUAGE sql IMMUTABLE AS $$
  SELECT claim, iri, coalesce(value, passage.text), passage.iri, 'passage',
    passage.document || coalesce(', page ' || passage.page::text, '') || coalesce(', ' || passage.heading, ''), NULL,
    passage.document, passage.chunk
$$;
COMMENT ON FUNCTION coa_internal.passage_evidence IS 'A passage, or a quote from it, as evidence for a claim';

CREATE FUNCTION coa_internal.assertion_evidence(seen_id bigint[],
  hidden_places text[]) RETURNS SETOF coa_internal.evidence
LANGUAGE sql STABLE AS $$
  WITH shown AS (
    SELECT c.*, 'urn:coa:assertion:' || c.assertion_id::text AS claim,
      'urn:coa:assertion:' || c.assertion_id::text || ':evidence:' || c.place::text AS iri
    FROM coa_internal.citations AS c JOIN unnest(seen_id) AS seen(id) ON seen.id = c.assertion_id
    WHERE c.place > 0 AND c.assertion_id::text || ':' || c.place::text NOT IN (SELECT unnest(hidden_places)))
  SELECT claim, iri, quote, cited, kind, cited, NULL, NULL, NULL::integer FROM shown WHERE kind IN ('row', 'url')
  UNION ALL
  SELECT claim, iri, NULL, NULL, NULL, NULL,
    CASE kind WHEN 'metric' THEN coa_internal.node('metric', cited)
      ELSE 'urn:coa:assertion:' || cited_id::text END, NULL, NULL
  FROM shown WHERE kind IN ('assertion', 'metric')
  UNION ALL
  SELECT e.* FROM shown, unnest(CASE WHEN columns = '{}' OR kind = 'column' AND cardinality(columns) > 1 THEN '{NULL}'
    ELSE columns END) AS c,
    coa_internal.column_evidence(claim, iri, CASE kind WHEN 'metric' THEN 'metric ' || cited END, table_schema,
      table_name, c) AS e
  WHERE kind IN ('column', 'metric')
  UNION ALL
  SELECT e.* FROM shown JOIN coa_internal.visible_passages AS p ON p.id = shown.cited_id,
    coa_internal.passage_evidence(claim, shown.iri, substr(p.text, quote_start, quote_length), p) AS e
  WHERE kind = 'passage'
  UNION ALL
  SELECT claim, iri, coalesce(substr(c.text, quote_start, quote_length), c.text),
    coa_internal.node('document', cited, '0', c.number::text), kind, cited, NULL, cited, c.number
  FROM shown JOIN coa_internal.chunks AS c ON c.id = shown.cited_id WHERE kind = 'passage' AND cited IS NOT NULL
$$;
COMMENT ON FUNCTION coa_internal.assertion_evidence IS
  'What some assertions cite, less the pieces that are hidden from the caller';

CREATE FUNCTION coa_internal.stated_evidence(space coa_internal.namespaces) RETURNS SETOF coa_internal.evidence
LANGUAGE plpgsql STABLE SET jit = off AS $$
DECLARE
  sees_all boolean := coa_internal.caller_rank(space.id) > 1;
  ids bigint[];
  hidden_places text[];
BEGIN
  RETURN QUERY
    WITH facts AS MATERIALIZED (
      SELECT iri, table_schema, table_name, columns, to_schema, to_table, to_columns, evidence, passage_id
      FROM coa_internal.shown_facts(space.id, sees_all) WHERE evidence IS NOT NULL)
    SELECT e.* FROM facts AS f, LATERAL (
        SELECT f.table_schema, f.table_name, unnest(CASE f.columns WHEN '{}' THEN '{NULL}' ELSE f.columns END)
        UNION ALL SELECT f.to_schema, f.to_table, unnest(f.to_columns)) AS c(table_schema, table_name, column_name),
      coa_internal.column_evidence(f.iri, f.iri || ':evidence', f.evidence, c.table_schema, c.table_name,
        c.column_name) AS e
    WHERE f.passage_id IS NULL
    UNION ALL
    SELECT e.* FROM facts AS f JOIN coa_internal.visible_passages AS p ON p.id = f.passage_id,
      coa_internal.passage_evidence(f.iri, f.iri || ':evidence', NULL, p) AS e;
  RETURN QUERY
    SELECT e.* FROM coa_internal.extracted_terms(space.id, sees_all) AS t
      JOIN coa_internal.visible_passages AS p ON p.id = t.passage_id,
      coa_internal.passage_evidence('urn:coa:fact:' || t.id, 'urn:coa:fact:' || t.id || ':evidence', t.quote, p) AS e;
  RETURN QUERY
    SELECT iri, iri || ':evidence', 'SHA-256 ' || sha256, revision_iri, 'document', name, NULL, name, NULL::integer
    FROM coa_internal.linked_revisions WHERE namespace_id = space.id;
  SELECT array_agg(DISTINCT id), array_agg(id || ':' || place) FILTER (WHERE place IS NOT NULL) INTO ids, hidden_places
  FROM coa_internal.seen_assertions(space.id) LEFT JOIN unnest(hidden) AS place ON true;
  RETURN QUERY SELECT * FROM coa_internal.assertion_evidence(ids, hidden_places);
END
$$;
COMMENT ON FUNCTION coa_internal.stated_evidence IS
  'The evidence that was recorded with facts, terms, mentions and assertions, as far as the caller may read it';

-- A table stands for itself only where none of its columns does.
CREATE FUNCTION coa_internal.definition_evidence(space coa_internal.namespaces) RETURNS SETOF coa_internal.evidence
LANGUAGE plpgsql STABLE SET jit = off AS $$
BEGIN
  RETURN QUERY
  WITH defined AS MATERIALIZED (
    SELECT iri, kind, name, definition FROM coa_internal.definitions(space.id) WHERE is_current
  ), sources AS (
    SELECT d.iri, s.table_schema, s.table_name, s.column_name
    FROM (SELECT iri, unnest(CASE kind WHEN 'mapping' THEN coa_internal.mapped_terms(definition)
      ELSE ARRAY[name] END) AS term
          FROM defined WHERE kind NOT IN ('metric', 'dimension')) AS d
    FULL JOIN coa_internal.term_sources(space.name, NULL) AS s USING (term)  -- Never a nested loop.
    UNION ALL
    SELECT d.iri, s.table_schema, s.table_name, s.column_name FROM (SELECT * FROM defined WHERE kind = 'metric') AS d
    FULL JOIN coa_internal.metric_sources(space.name, ARRAY(SELECT name FROM defined WHERE kind = 'metric')) AS s
      ON s.metric = d.name
    UNION ALL
    SELECT iri, definition #>> '{table,schema}', definition #>> '{table,name}', NULL FROM defined
      WHERE kind = 'dimension'
  )
  SELECT e.*
  FROM (SELECT *, count(column_name) OVER (PARTITION BY iri, table_schema, table_name) AS columns FROM sources) AS s,
    coa_internal.column_evidence(s.iri, s.iri || ':evidence', NULL, s.table_schema, s.table_name, s.column_name) AS e
  WHERE num_nonnulls(s.iri, s.table_name) = 2 AND (s.column_name IS NOT NULL OR s.columns = 0)
  UNION ALL
  SELECT d.iri, d.iri || ':evidence', NULL, NULL, NULL, NULL, used.iri, NULL, NULL
  FROM defined AS d, jsonb_array_elements_text(d.definition -> 'metrics') AS named
  JOIN defined AS used ON (used.kind, used.name) = ('metric', named)
  WHERE d.kind IN ('metric', 'dimension');
END
$$;
COMMENT ON FUNCTION coa_internal.definition_evidence IS
  'The evidence for each current definition, which is the columns and metrics that it reads';
