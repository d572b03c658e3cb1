-- Drift: how the sources differ from their baselines, and what of the published version that touches. It writes nothing.

CREATE TYPE coa_internal.change AS (
  kind text,
  table_schema text,
  table_name text,
  column_name text,
  detail text,
  touches text[],  -- Columns by their published names; '' is the table itself.
  structural boolean,  -- Whether it can stop a metric from compiling.
  relid oid,
  numbers smallint[],  -- Of the touched columns, in the live table.
  link jsonb  -- Of a join: {property, class, table}.
);
COMMENT ON TYPE coa_internal.change IS 'One difference that drift found between a source table and its baseline';

-- It has the columns of both: {name: {type, number, codes, complete, mapped}}.
CREATE TYPE coa_internal.watched_table AS (
  table_schema text,
  table_name text,
  relid oid,  -- Of the table that has the name now, or else of this one under its new name.
  relkind "char",
  new_name text,
  columns jsonb,
  mapped boolean,
  matched_shares jsonb,
  first_xid xid8
);
COMMENT ON TYPE coa_internal.watched_table IS
  'A table of the baseline or the mapping, as drift compares it with the live one';

CREATE TYPE coa_internal.mapped_column AS (
  table_schema text, table_name text, column_name text, classes text, properties text  -- One name on each line.
);
COMMENT ON TYPE coa_internal.mapped_column IS
  'A column that the published mapping reads, with the classes and properties that it feeds';

CREATE FUNCTION coa_internal.mapped_columns(namespace text) RETURNS SETOF coa_internal.mapped_column
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_mapped_columns';
COMMENT ON FUNCTION coa_internal.mapped_columns IS 'Every table and column that the current version''s mapping reads';

CREATE FUNCTION coa_internal.watched_tables(in_namespace bigint, mapped coa_internal.mapped_column[])
RETURNS SETOF coa_internal.watched_table LANGUAGE sql STABLE AS $$
  SELECT table_schema, table_name, coalesce(named.oid, moved.oid), coalesce(named.relkind, moved.relkind),
    CASE WHEN named.oid IS NULL THEN moved.oid::regclass::text END,
    (SELECT coalesce(jsonb_object_agg(name, coalesce(known, '{}') || jsonb_build_object(
       'mapped', used IS NOT NULL,
       'number', CASE WHEN b.relid = coalesce(named.oid, moved.oid) THEN b.attribute_numbers -> name END)), '{}')
     FROM (SELECT c ->> 'name' AS name, c AS known FROM jsonb_array_elements(b.columns) AS c) AS earlier
     FULL JOIN (SELECT used AS name, used FROM unnest(m.columns) AS used WHERE used <> '') AS needed USING (name)),
    m.columns IS NOT NULL, b.matched_shares, b.first_xid
  FROM (SELECT * FROM coa_internal.baselines WHERE namespace_id = in_namespace) AS b
  FULL JOIN (SELECT table_schema, table_name, array_agg(column_name) AS columns FROM unnest(mapped) GROUP BY 1, 2) AS m
    USING (table_schema, table_name)
  LEFT JOIN (SELECT * FROM coa_internal.tables WHERE namespace_id = in_namespace) AS t USING (table_schema, table_name)
  LEFT JOIN (pg_class AS named JOIN pg_namespace AS n ON n.oid = named.relnamespace)
    ON (n.nspname, named.relname) = (table_schema::name, table_name::name) AND named.relkind IN ('r', 'p', 'v', 'm', 'f')
  LEFT JOIN pg_class AS moved ON moved.oid = b.relid
  WHERE m.columns IS NOT NULL OR t.status <> 'rejected'
$$;
COMMENT ON FUNCTION coa_internal.watched_tables IS
  'The tables that drift checks, each matched with the live table by name or else by OID';

CREATE FUNCTION coa_internal.table_changes(in_namespace bigint, watched coa_internal.watched_table[])
RETURNS SETOF coa_internal.change LANGUAGE sql STABLE AS $$
  SELECT CASE WHEN relid IS NULL THEN 'table_dropped' ELSE 'table_renamed' END, table_schema, table_name, NULL,
    coalesce('renamed to ' || new_name, 'no longer exists'), ARRAY[''], true, relid, NULL::smallint[], NULL::jsonb
  FROM unnest(watched) WHERE relid IS NULL OR new_name IS NOT NULL
  UNION ALL
  SELECT 'table_added', s.table_schema, r.table_name, NULL, 'not in the published version', '{}', false, NULL, NULL, NULL
  FROM coa_internal.sources AS s CROSS JOIN coa_internal.relations_in(s.table_schema) AS r
  WHERE s.namespace_id = in_namespace AND coa_internal.matches_any(r.table_name, s.include) IS NOT FALSE
    AND coa_internal.matches_any(r.table_name, s.exclude) IS NOT TRUE
    AND NOT EXISTS (SELECT FROM unnest(watched) AS w WHERE w.relid = r.relid)
    AND NOT EXISTS (SELECT FROM coa_internal.tables AS t WHERE t.status = 'rejected'
                    AND (t.namespace_id, t.table_name, t.table_schema) = (in_namespace, r.table_name, s.table_schema))
    AND NOT EXISTS (SELECT FROM coa_internal.own_views() AS v WHERE v.relid = r.relid)
$$;
COMMENT ON FUNCTION coa_internal.table_changes IS
  'The tables that were dropped, renamed or added since their baselines';

CREATE FUNCTION coa_internal.column_changes(in_namespace bigint, watched coa_internal.watched_table[])
RETURNS SETOF coa_internal.change LANGUAGE sql STABLE AS $$
  WITH tables AS MATERIALIZED (SELECT table_schema, table_name, relid, columns FROM unnest(watched) WHERE relid IS NOT NULL),
  pairs AS MATERIALIZED (
    SELECT * FROM (
      SELECT table_schema, table_name, relid, key AS column_name, true AS was_there, value ->> 'type' AS old_type,
        (value ->> 'number')::smallint AS old_number, (value -> 'mapped')::boolean AS mapped
      FROM tables, jsonb_each(columns)) AS earlier
    FULL JOIN (
      SELECT table_schema, table_name, relid, attname::text COLLATE "default" AS column_name, attnum,
        format_type(atttypid, atttypmod) AS new_type
      FROM tables JOIN pg_attribute ON attrelid = relid AND attnum > 0 AND NOT attisdropped) AS live
    USING (table_schema, table_name, relid, column_name)
    WHERE old_type <> new_type OR was_there IS NULL OR attnum IS NULL),
  changes AS (
    SELECT p.*, CASE
      WHEN p.was_there IS NULL THEN 'column_added' WHEN p.attnum IS NOT NULL THEN 'column_retyped'
      WHEN successor.attnum IS NULL THEN 'column_dropped' ELSE 'column_renamed' END AS kind, CASE
      WHEN p.was_there IS NULL THEN 'of type ' || p.new_type
      WHEN p.attnum IS NOT NULL THEN format('was %s, and is now %s', p.old_type, p.new_type)
      WHEN successor.attnum IS NULL THEN 'no longer exists'
      ELSE format('renamed to %I', successor.column_name)
        || CASE WHEN successor.new_type <> p.old_type THEN ', now of type ' || successor.new_type ELSE '' END END AS detail,
      coalesce(p.attnum, successor.attnum) AS number
    FROM pairs AS p
    LEFT JOIN pairs AS successor
      ON (successor.relid, successor.attnum) = (p.relid, p.old_number) AND successor.was_there IS NULL
    WHERE NOT EXISTS (SELECT FROM pairs AS former
                      WHERE (former.relid, former.old_number) = (p.relid, p.attnum) AND former.attnum IS NULL
                        AND p.was_there IS NULL))
  SELECT kind, table_schema, table_name, column_name, detail,
    CASE WHEN was_there THEN ARRAY[column_name] ELSE '{}' END, was_there IS TRUE, relid, ARRAY[number], NULL::jsonb
  FROM changes AS x
  WHERE mapped OR NOT EXISTS (
    SELECT FROM coa_internal.tables AS t JOIN coa_internal.columns AS c ON c.table_id = t.id
    WHERE t.namespace_id = in_namespace AND c.status = 'rejected'
      AND (t.table_schema, t.table_name, c.column_name) = (x.table_schema, x.table_name, x.column_name))
$$;
COMMENT ON FUNCTION coa_internal.column_changes IS
  'The columns that were dropped, renamed, retyped or added since their baselines';

CREATE FUNCTION coa_internal.metric_sources(in_namespace bigint)
RETURNS TABLE (metric text, table_schema text, table_name text, tables jsonb, words text) LANGUAGE sql STABLE AS $$
  WITH RECURSIVE items AS MATERIALIZED (
    SELECT kind, name COLLATE "default", definition FROM coa_internal.items
    WHERE namespace_id = in_namespace AND kind IN ('metric', 'dimension') AND until_version IS NULL
    UNION ALL
    SELECT 'dimension', coa_internal.class_as_dimension(name, definition) COLLATE "default",
      jsonb_build_object('table', definition -> 'table', 'expression', definition #> '{condition,predicate}')
    FROM coa_internal.items
    WHERE namespace_id = in_namespace AND kind = 'class' AND definition ? 'condition' AND until_version IS NULL),
  uses AS MATERIALIZED (
    SELECT i.kind, i.name, lists.kind AS used_kind, used
    FROM items AS i, (VALUES ('metric', 'metrics'), ('dimension', 'dimensions')) AS lists(kind, list),
      jsonb_array_elements_text(i.definition -> list) AS used),
  parts(metric, kind, name) AS (
    SELECT name, kind, name FROM items WHERE kind = 'metric'
    UNION
    SELECT metric, used_kind, used FROM parts JOIN uses USING (kind, name)),
  metrics AS (
    SELECT metric, jsonb_path_query_array(jsonb_agg(definition),
                                          '$.keyvalue() ? (@.key like_regex "^(tables?|joined)$").value[*]') AS tables,
      string_agg(concat_ws(' ', definition ->> 'expression', definition ->> 'filter', definition ->> 'time_column'), ' ')
        AS words
    FROM parts JOIN items USING (kind, name) GROUP BY metric)
  SELECT DISTINCT metric, used.schema, used.name, all_tables, words
  FROM metrics,
    -- A whole SELECT lists none.
    coalesce(nullif(tables, '[]'), (
      SELECT jsonb_agg(jsonb_build_object('schema', table_schema, 'name', table_name)) FROM coa_internal.baselines
      WHERE namespace_id = in_namespace AND coa_internal.has_word(words, table_name))) AS all_tables,
    jsonb_to_recordset(all_tables) AS used(schema text, name text)
$$;
COMMENT ON FUNCTION coa_internal.metric_sources(bigint) IS
  'Each metric with the tables and the text of all that it is computed from';

-- A structural change counts against the metrics that fail now, and any other against those that use what it touches.
CREATE FUNCTION coa_internal.metrics_hit(space coa_internal.namespaces, changes coa_internal.change[])
RETURNS TABLE (place bigint, metrics text[]) LANGUAGE sql AS $$
  WITH touching AS MATERIALIZED (SELECT * FROM unnest(changes) WITH ORDINALITY WHERE touches <> '{}'),
  sources AS MATERIALIZED (SELECT * FROM coa_internal.metric_sources(space.id) WHERE EXISTS (TABLE touching)),
  failing AS MATERIALIZED (
    SELECT subject AS metric, substr(message, length(subject) + 10) AS message
    FROM coa_internal.model_findings(space.name, NULL, NULL, NULL, ARRAY(
      SELECT DISTINCT metric FROM sources
      WHERE (table_schema, table_name) IN (SELECT table_schema, table_name FROM touching WHERE structural)
        OR jsonb_array_length(tables) > 1 AND EXISTS (SELECT FROM touching WHERE structural))))
  SELECT ordinality, array_agg(DISTINCT metric ORDER BY metric) FROM (
    SELECT c.ordinality, metric
    FROM touching AS c JOIN sources AS s USING (table_schema, table_name) LEFT JOIN failing AS f USING (metric)
    WHERE CASE WHEN c.link IS NOT NULL THEN s.tables @> jsonb_build_array(c.link -> 'table')
      ELSE (NOT c.structural OR f.message IS NOT NULL) AND (c.kind = 'key_broken' OR EXISTS (
        SELECT FROM unnest(c.touches) AS touched
        WHERE touched = '' OR coa_internal.has_word(concat_ws(' ', s.words, f.message), touched))) END
    UNION ALL
    -- A metric does not name the tables that its joins pass through.
    SELECT c.ordinality, f.metric FROM touching AS c, failing AS f
    WHERE c.structural AND coa_internal.has_word(f.message, c.table_name)
      AND (c.column_name IS NULL OR coa_internal.has_word(f.message, c.column_name))) AS hits
  GROUP BY ordinality
$$;
COMMENT ON FUNCTION coa_internal.metrics_hit IS 'The metrics that each change found by drift affects';

CREATE FUNCTION coa_internal.own_views() RETURNS TABLE (relid oid, namespace text, metrics text[], words text)
LANGUAGE sql STABLE AS $$
  SELECT format('%I.%I', table_schema, table_name)::regclass::oid, namespace, NULL::text[], NULL FROM coa.sparql_views
  UNION ALL
  SELECT view, namespace, metrics, array_to_string(metrics || dimensions, ' ') FROM coa.metric_views
$$;
COMMENT ON FUNCTION coa_internal.own_views IS
  'The views that coa made, which a scan leaves out; a metric view has its metrics and dimensions as "words"';

-- A SPARQL view is plain SQL, so the server knows what it reads. Others name metrics, dimensions or terms in text.
CREATE FUNCTION coa_internal.views_hit(change coa_internal.change, classes text[], properties text[], hit_metrics text[],
                                       views jsonb) RETURNS text[]
LANGUAGE sql STABLE SET enable_nestloop = on AS $$
  SELECT coalesce(array_agg(v.relid::regclass::text ORDER BY v.relid::regclass::text), '{}')
  FROM jsonb_to_recordset(views) AS v(relid oid, metrics text[], words text)
  WHERE change.touches <> '{}' AND CASE
    WHEN v.words IS NULL THEN EXISTS (
      SELECT FROM pg_rewrite AS r JOIN pg_depend AS d ON (d.classid, d.objid) = ('pg_rewrite'::regclass, r.oid)
      WHERE r.ev_class = v.relid AND (d.refclassid, d.refobjid) = ('pg_class'::regclass, change.relid)
        AND (change.touches = ARRAY[''] OR d.refobjsubid = ANY (change.numbers)))
    ELSE EXISTS (
      SELECT FROM unnest(hit_metrics || ARRAY(
        SELECT ':' || unnest(properties || CASE WHEN change.touches = ARRAY[''] THEN classes END) WHERE v.metrics IS NULL))
        AS name
      WHERE coa_internal.has_word(v.words, name))
      OR coa_internal.has_word(v.words, change.table_name) AND EXISTS (
        SELECT FROM unnest(change.touches) AS touched WHERE touched = '' OR coa_internal.has_word(v.words, touched)) END
$$;
COMMENT ON FUNCTION coa_internal.views_hit IS 'The views that one change found by drift affects';

CREATE FUNCTION coa_internal.watched_views(space coa_internal.namespaces) RETURNS jsonb
LANGUAGE sql STABLE AS $$
  SELECT jsonb_agg(v) FROM (
    SELECT relid, metrics, words FROM coa_internal.own_views() WHERE namespace = space.name
    UNION ALL
    SELECT DISTINCT r.ev_class, NULL::text[], pg_get_viewdef(r.ev_class)
    FROM pg_proc AS p JOIN pg_depend AS d ON (d.refclassid, d.refobjid) = ('pg_proc'::regclass, p.oid)
    JOIN pg_rewrite AS r ON (d.classid, d.objid) = ('pg_rewrite'::regclass, r.oid)
    WHERE p.pronamespace = 'coa'::regnamespace
      AND p.proname IN ('sparql', 'sparql_rows', 'sparql_text', 'query_metrics', 'metric_rows')) AS v
$$;
COMMENT ON FUNCTION coa_internal.watched_views IS
  'The views that drift reports on: those that coa made, and those that call its query functions';

CREATE FUNCTION coa_internal.drift(options jsonb, namespace text)
RETURNS TABLE (kind text, table_schema text, table_name text, column_name text, detail text, classes text[],
               properties text[], metrics text[], views text[])
LANGUAGE plpgsql SET enable_nestloop = off SET jit = off AS $$
#variable_conflict use_column
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'steward');
  mapped coa_internal.mapped_column[];
  watched coa_internal.watched_table[];
  changes coa_internal.change[];
  known_views jsonb := coa_internal.watched_views(space);
BEGIN
  PERFORM coa_internal.check_options(options, '{rows}');
  IF space.version = 0 THEN
    RAISE object_not_in_prerequisite_state USING MESSAGE = format('namespace "%s" has no published version', space.name),
      HINT = 'Call coa.accept(coa.induce()), or coa.quickstart(schema).';
  END IF;
  mapped := ARRAY(SELECT m FROM coa_internal.mapped_columns(space.name) AS m);
  watched := ARRAY(SELECT w FROM coa_internal.watched_tables(space.id, mapped) AS w);
  changes := ARRAY(SELECT c FROM coa_internal.table_changes(space.id, watched) AS c
                   UNION ALL SELECT c FROM coa_internal.column_changes(space.id, watched) AS c);
  IF coa_internal.boolean_option(options, 'rows', true) THEN
    changes := changes || coa_internal.row_changes(space.id, watched);
  END IF;

  RETURN QUERY
  WITH readers AS (
    SELECT c.ordinality, string_agg(m.classes, E'\n') AS classes, string_agg(m.properties, E'\n') AS properties
    FROM unnest(changes) WITH ORDINALITY AS c CROSS JOIN unnest(c.touches) AS touched
    JOIN unnest(mapped) AS m ON (m.table_schema, m.table_name, m.column_name) = (c.table_schema, c.table_name, touched)
    WHERE c.link IS NULL GROUP BY c.ordinality),
  hits AS MATERIALIZED (
    SELECT c.ordinality, coalesce(hit.metrics, '{}') AS metrics,
      ARRAY(SELECT DISTINCT name FROM string_to_table(coalesce(c.link ->> 'class', r.classes), E'\n') AS name
            WHERE name <> '' ORDER BY 1) AS classes,
      ARRAY(SELECT DISTINCT name FROM string_to_table(coalesce(c.link ->> 'property', r.properties), E'\n') AS name
            WHERE name <> '' ORDER BY 1) AS properties
    FROM unnest(changes) WITH ORDINALITY AS c LEFT JOIN readers AS r USING (ordinality)
    LEFT JOIN coa_internal.metrics_hit(space, changes) AS hit ON hit.place = c.ordinality)
  SELECT (c).kind, (c).table_schema, (c).table_name, (c).column_name, (c).detail, h.classes, h.properties, h.metrics,
    coa_internal.views_hit(c, h.classes, h.properties, h.metrics, known_views)
  FROM (SELECT unnest(changes) AS c, generate_series(1, cardinality(changes)) AS ordinality) AS listed
  JOIN hits AS h USING (ordinality)
  ORDER BY (c).table_schema COLLATE "C", (c).table_name COLLATE "C", (c).column_name COLLATE "C" NULLS FIRST, (c).kind;
END
$$;
COMMENT ON FUNCTION coa_internal.drift IS 'The body of coa.drift, run as the extension''s owner';

CREATE FUNCTION coa.drift(options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS TABLE (kind text, table_schema text, table_name text, column_name text, detail text, classes text[],
               properties text[], metrics text[], views text[])
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drift IS 'What has changed in the sources since the published version, and what that breaks';
