-- coa.lineage: from a term or a metric down to source columns and passages.

CREATE TYPE coa_internal.lineage_step AS (
  depth integer, kind text, name text, parent text, table_schema text, table_name text, column_name text, detail text
);
COMMENT ON TYPE coa_internal.lineage_step IS 'One row of coa.lineage, before the passages are added';

CREATE FUNCTION coa_internal.column_step(depth integer, parent text, table_schema text, table_name text,
  column_name text)
RETURNS SETOF coa_internal.lineage_step LANGUAGE sql IMMUTABLE AS $$
  SELECT depth, CASE WHEN column_name IS NULL THEN 'table' ELSE 'column' END,
    coa_internal.source_name(table_schema, table_name, column_name), parent, table_schema, table_name, column_name, NULL
$$;
COMMENT ON FUNCTION coa_internal.column_step IS 'A source table or column as a step of lineage';

-- Each definition is opened once, at the least depth at which it is met.
CREATE FUNCTION coa_internal.metric_steps(space coa_internal.namespaces,
  root text) RETURNS SETOF coa_internal.lineage_step
LANGUAGE sql STABLE AS $$
  WITH RECURSIVE defined AS MATERIALIZED (
    SELECT kind, name COLLATE "default", coalesce(definition ->> 'name', name) COLLATE "default" AS title, definition
    FROM coa_internal.items WHERE namespace_id = space.id AND kind IN ('metric', 'dimension') AND until_version IS NULL
  ), uses AS (
    SELECT kind AS user_kind, name AS user_name, title AS user_title, list,
      jsonb_array_elements_text(definition -> (list || 's')) AS name
    FROM defined, unnest('{metric,dimension}'::text[]) AS list
  ), walk (depth, kind, name, parent) AS (
    SELECT 0, 'metric', root, NULL
    UNION
    SELECT w.depth + 1, u.list, u.name, u.user_title FROM walk AS w
      JOIN uses AS u ON (u.user_kind, u.user_name) = (w.kind, w.name)
  ), metrics AS (
    SELECT name, min(depth) AS depth FROM walk WHERE kind = 'metric' GROUP BY name
  ), sources AS MATERIALIZED (
    SELECT *, count(column_name) OVER (PARTITION BY metric, table_schema, table_name) AS columns
    FROM coa_internal.metric_sources(space.name, ARRAY(SELECT name FROM metrics))
  )
  SELECT min(w.depth), w.kind, d.title, w.parent, d.definition #>> '{table,schema}', d.definition #>> '{table,name}',
    NULL,
    (d.definition ->> 'expression') || coalesce(' WHERE ' || (d.definition ->> 'filter'), '')
  FROM walk AS w JOIN defined AS d USING (kind, name) GROUP BY w.kind, d.title, w.parent, d.definition
  UNION ALL
  -- What a formula reads only through another metric is shown under that one.
  SELECT step.* FROM metrics AS m JOIN sources AS s ON s.metric = m.name,
    coa_internal.column_step(m.depth + 1, m.name, s.table_schema, s.table_name, s.column_name) AS step
  WHERE (s.column_name IS NOT NULL OR s.columns = 0) AND NOT EXISTS (
    SELECT FROM uses AS u JOIN sources AS below ON below.metric = u.name
    WHERE (u.user_kind, u.user_name, u.list) = ('metric', m.name, 'metric')
      AND (below.table_schema, below.table_name, coalesce(below.column_name, ''))
        = (s.table_schema, s.table_name, coalesce(s.column_name, '')))
$$;
COMMENT ON FUNCTION coa_internal.metric_steps IS
  'The lineage of a metric: the metrics and dimensions that it uses, and the columns that they read';

CREATE FUNCTION coa_internal.term_steps(space coa_internal.namespaces, iri text) RETURNS SETOF coa_internal.lineage_step
LANGUAGE sql STABLE AS $$
  WITH term AS (
    SELECT replace(iri, space.base_iri || 'schema#', ':') AS name,
      coalesce(i.kind, CASE WHEN EXISTS (SELECT FROM coa_internal.mapped_classes AS c
        WHERE (c.namespace_id, c.iri) = (space.id, term_steps.iri))
                            THEN 'class' ELSE 'term' END) AS kind,
      coalesce(i.definition #>> '{condition,predicate}', nullif(i.definition #>> '{words,description}', '')) AS detail
    FROM (SELECT) AS one LEFT JOIN coa_internal.items AS i
      ON i.namespace_id = space.id AND i.kind IN ('class', 'property') AND i.name = iri COLLATE "C"
        AND i.until_version IS NULL)
  SELECT 0, kind, name, NULL, NULL, NULL, NULL, detail FROM term
  UNION ALL
  SELECT step.* FROM term, (
      SELECT *, count(column_name) OVER (PARTITION BY table_schema, table_name) AS columns
      FROM coa_internal.term_sources(space.name, iri)) AS s,
    coa_internal.column_step(1, term.name, s.table_schema, s.table_name, s.column_name) AS step
  WHERE s.column_name IS NOT NULL OR s.columns = 0
$$;
COMMENT ON FUNCTION coa_internal.term_steps IS
  'The lineage of a class or property: the term, and the columns that it reads';

CREATE FUNCTION coa_internal.lineage(wanted text, options jsonb, namespace text)
RETURNS TABLE (depth integer, kind text, name text, parent text, table_schema text, table_name text, column_name text,
               document text, chunk integer, detail text)
LANGUAGE plpgsql STABLE SET jit = off AS $$
#variable_conflict use_column
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'reader');
  metric text := coa_internal.match_name(wanted, ARRAY(
    SELECT name FROM coa_internal.items WHERE namespace_id = space.id AND kind = 'metric' AND until_version IS NULL));
  term text;
  steps coa_internal.lineage_step[];
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.require(wanted, 'name');
  IF metric IS NOT NULL THEN
    steps := ARRAY(SELECT s FROM coa_internal.metric_steps(space, metric) AS s);
  ELSE
    SELECT iri INTO term
    FROM unnest(ARRAY[coa_internal.given_iri(space, wanted), coa_internal.given_iri(space, ':' || wanted)]) AS iri
    WHERE coa_internal.is_known_term(space.id, iri) LIMIT 1;
    IF NOT FOUND THEN
      RAISE undefined_object USING MESSAGE = format('"%s" is no metric, class or property', left(wanted, 200)),
        HINT = coa_internal.suggestion(wanted, coa_internal.term_names(space),
                                       'The views coa.metrics, coa.classes and coa.properties list them.');
    END IF;
    steps := ARRAY(SELECT s FROM coa_internal.term_steps(space, term) AS s);
  END IF;

  RETURN QUERY
  WITH subjects AS (
    SELECT name, min(depth) AS depth, CASE WHEN depth = 0 AND term IS NOT NULL THEN term
      WHEN kind = 'metric' THEN coa_internal.node('metric', name)
      WHEN kind IN ('table', 'column') THEN coa_internal.source_node(table_schema, table_name, column_name) END AS iri
    FROM unnest(steps) GROUP BY 1, 3
  ), passages AS (
    SELECT DISTINCT ON (e.source, e.value) s.depth + 1 AS depth, s.name AS parent, e.label, e.document, e.chunk, e.value
    FROM coa_internal.stated_evidence(space) AS e JOIN coa_internal.claim_subjects(space) AS about USING (claim)
    JOIN subjects AS s ON s.iri = about.subject JOIN coa_internal.claims(space) AS c ON c.iri = e.claim
    WHERE e.source_kind = 'passage' AND c.status = 'approved'
      AND EXISTS (SELECT FROM coa_internal.documents WHERE namespace_id = space.id)
    ORDER BY e.source, e.value, s.depth DESC, s.name
  )
  SELECT * FROM (
    SELECT depth, kind, name, parent, table_schema, table_name, column_name, NULL, NULL::integer, detail
      FROM unnest(steps)
    UNION ALL
    SELECT depth, 'passage', label, parent, NULL, NULL, NULL, document, chunk, value FROM passages) AS lineage
  ORDER BY depth, parent COLLATE "C", kind, name COLLATE "C";
END
$$;
COMMENT ON FUNCTION coa_internal.lineage IS
  'For coa.lineage: the steps below a metric or term, with the passages that define any of them';

CREATE FUNCTION coa.lineage(name text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS TABLE (depth integer, kind text, name text, parent text, table_schema text, table_name text, column_name text,
               document text, chunk integer, detail text)
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.lineage IS
  'Where a metric, class or property comes from: other metrics, source columns, and the passages that define them';
