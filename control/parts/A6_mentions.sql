-- What passages mention. A row's mention is stored as its label, and becomes a row only when a caller looks that label
-- up. So it shows no row that the caller cannot read, and follows the table as it changes.

CREATE TABLE coa_internal.mentions (
  chunk_id bigint NOT NULL,
  document_id bigint NOT NULL,
  kind text NOT NULL CHECK (kind IN ('class', 'property', 'row')),
  term text NOT NULL,  -- An IRI. For a row these two are its class, and the property that holds the label.
  property text NOT NULL DEFAULT '',  -- Two, with a space between, for a person's first and last name.
  label text NOT NULL,
  start_offset integer NOT NULL,
  end_offset integer NOT NULL
);
COMMENT ON TABLE coa_internal.mentions IS 'Where chunks mention a class, a property or the label of a row';
CREATE INDEX ON coa_internal.mentions (chunk_id);
CREATE INDEX ON coa_internal.mentions (document_id);
SELECT pg_extension_config_dump('coa_internal.mentions', '');

CREATE FUNCTION coa_internal.find_labels(texts text[], labels text[], are_proper_names boolean)
RETURNS TABLE (text_number integer, label_number integer, start_offset integer, end_offset integer)
LANGUAGE c IMMUTABLE STRICT AS 'MODULE_PATHNAME', 'coa_find_labels';
COMMENT ON FUNCTION coa_internal.find_labels IS 'Where each of some labels stands in each of some texts';
CREATE FUNCTION coa_internal.label_candidates(texts text[]) RETURNS text[]
LANGUAGE c IMMUTABLE STRICT AS 'MODULE_PATHNAME', 'coa_label_candidates';
COMMENT ON FUNCTION coa_internal.label_candidates IS 'The runs of words in some texts that could be the label of a row';

CREATE TYPE coa_internal.label AS (kind text, term text, property text, label text);
COMMENT ON TYPE coa_internal.label IS 'Words that stand for a class, a property or a row, to be looked for in passages';

-- Properties leave out the classes' words, "name" and "id": a link is mostly named after its class, and nearly every
-- table has a name and an id.
CREATE FUNCTION coa_internal.term_labels(space coa_internal.namespaces) RETURNS SETOF coa_internal.label
LANGUAGE sql STABLE AS $$
  WITH classes AS (
    SELECT 'class', iri, '', unnest(coalesce(label, name) || synonyms) AS label FROM coa.classes WHERE namespace = space.name)
  TABLE classes
  UNION
  SELECT 'property', iri, '', word FROM coa.properties, unnest(coalesce(label, name) || synonyms) AS word
  WHERE namespace = space.name AND lower(word) NOT IN ('name', 'id') AND lower(word) NOT IN (SELECT lower(label) FROM classes)
$$;
COMMENT ON FUNCTION coa_internal.term_labels IS 'The labels and synonyms of a namespace''s classes and properties';

-- A first or last name alone would link every namesake.
CREATE FUNCTION coa_internal.naming_properties(space coa_internal.namespaces)
RETURNS TABLE (class_iri text, iri text, table_schema text, table_name text, expression text) LANGUAGE sql STABLE AS $$
  WITH naming AS (
    SELECT c.iri AS class_iri, p.iri, p.table_schema, p.table_name, format('%I::text', p.column_name) AS expression,
      CASE WHEN p.name ~* '(first|given|fore)name$' THEN 'first' WHEN p.name ~* '(last|family|sur)name$' THEN 'last' END AS part,
      regexp_replace(p.name, '(first|given|fore|last|family|sur)name$', '', 'i') AS whose
    FROM coa.properties AS p JOIN coa.classes AS c ON (c.namespace, c.name) = (p.namespace, p.class)
    WHERE p.namespace = space.name AND p.kind = 'literal' AND coalesce(p.range ~ '#string$', true)
      AND coalesce(p.role IN ('name', 'identifier'), p.name ~* '(name|label|title|number|code)$') AND p.name !~* 'middlename$'
      AND coa_internal.may_read_columns(p.table_schema, p.table_name, ARRAY[p.column_name]) AND p.column_name IS NOT NULL)
  SELECT class_iri, string_agg(iri, ' ' ORDER BY part), table_schema, table_name,
    '(' || string_agg(expression, ' || '' '' || ' ORDER BY part) || ')'
  FROM naming GROUP BY class_iri, table_schema, table_name, CASE WHEN part IS NULL THEN iri ELSE whose END
$$;
COMMENT ON FUNCTION coa_internal.naming_properties(coa_internal.namespaces) IS
  'The properties that name rows in passages and that the caller may read, each with its column as SQL';

CREATE FUNCTION coa_internal.row_labels(space coa_internal.namespaces, texts text[]) RETURNS SETOF coa_internal.label
LANGUAGE plpgsql STABLE AS $$
DECLARE
  most CONSTANT integer := 10000;
  source record;
  query text;
  labels text[];
  candidates text[];
BEGIN
  FOR source IN
    SELECT p.*, (SELECT reltuples FROM pg_class WHERE oid = to_regclass(format('%I.%I', p.table_schema, p.table_name))) AS size
    FROM coa_internal.naming_properties(space) AS p
  LOOP
    query := format('SELECT %s, '''' FROM %I.%I WHERE %1$s IS NOT NULL', source.expression, source.table_schema,
                    source.table_name);
    BEGIN
      labels := CASE WHEN source.size <= most
                     THEN ARRAY(SELECT key FROM coa_internal.pairs_as_caller(query || ' LIMIT ' || most + 1)) END;
      IF coalesce(cardinality(labels) > most, true) THEN
        candidates := coalesce(candidates, coa_internal.label_candidates(texts));
        labels := ARRAY(SELECT key FROM coa_internal.pairs_as_caller(
          format('%s AND %s = ANY (%L::text[]) GROUP BY 1', query, source.expression, candidates)));
      END IF;
      RETURN QUERY SELECT DISTINCT 'row', source.class_iri, source.iri, unnest(labels);
    EXCEPTION WHEN connection_exception OR fdw_error OR insufficient_privilege OR object_not_in_prerequisite_state THEN
      RAISE WARNING 'rows of %.% are not linked: %', quote_ident(source.table_schema), quote_ident(source.table_name), SQLERRM;
    END;
  END LOOP;
END
$$;
COMMENT ON FUNCTION coa_internal.row_labels IS
  'The names and codes of rows, as far as the caller can read them; of a large table, only those in the texts';

-- Mentions of rows are only added to, since the caller may see fewer rows than whoever linked before.
CREATE FUNCTION coa_internal.link_chunks(space coa_internal.namespaces, ids bigint[]) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = on SET jit = off AS $$
DECLARE
  texts text[] := ARRAY(SELECT (SELECT text FROM coa_internal.chunks WHERE id = wanted) FROM unnest(ids) AS wanted);
  labels coa_internal.label[];
  of_rows boolean;
BEGIN
  DELETE FROM coa_internal.mentions WHERE chunk_id = ANY (ids) AND kind <> 'row';
  FOREACH of_rows IN ARRAY '{false,true}'::boolean[] LOOP
    labels := CASE WHEN of_rows THEN ARRAY(SELECT l FROM coa_internal.row_labels(space, texts) AS l)
                   ELSE ARRAY(SELECT l FROM coa_internal.term_labels(space) AS l) END;
    INSERT INTO coa_internal.mentions
    SELECT DISTINCT ON (c.id, l.term, l.property, CASE WHEN of_rows THEN l.label END)
      c.id, c.document_id, l.kind, l.term, l.property, l.label, c.start_offset + f.start_offset, c.start_offset + f.end_offset
    FROM coa_internal.find_labels(texts, ARRAY(SELECT label FROM unnest(labels)), of_rows) AS f
    JOIN unnest(labels) WITH ORDINALITY AS l ON l.ordinality = f.label_number,
      LATERAL (SELECT * FROM coa_internal.chunks WHERE id = ids[f.text_number] OFFSET 0) AS c
    WHERE NOT EXISTS (SELECT FROM coa_internal.mentions AS m
                      WHERE (m.chunk_id, m.term, m.property, m.label) = (c.id, l.term, l.property, l.label) OFFSET 0)
    ORDER BY c.id, l.term, l.property, CASE WHEN of_rows THEN l.label END, f.start_offset, f.end_offset DESC, l.label;
  END LOOP;
END
$$;
COMMENT ON FUNCTION coa_internal.link_chunks IS 'Finds and stores what some chunks mention';

-- SPARQL knows the IRIs, filters and limits of any mapping.
CREATE FUNCTION coa_internal.rows_labelled(namespace text, class_iri text, property_iri text, labels text[])
RETURNS TABLE (label text, iri text) LANGUAGE plpgsql STABLE AS $$
DECLARE
  properties text[] := string_to_array(property_iri, ' ');
  pattern text := CASE cardinality(properties) WHEN 1 THEN format('<%s> ?label', property_iri) ELSE format(
    '<%s> ?first ; <%s> ?last FILTER(CONCAT(?first, " ", ?last) = ?label)', VARIADIC properties) END;
BEGIN
  FOR batch IN 1..cardinality(labels) BY 500 LOOP
    RETURN QUERY SELECT key, min(value) FROM coa_internal.pairs_as_caller(format(
      'SELECT s ->> ''label'', s ->> ''row'' FROM coa.sparql(%L, namespace => %L) AS s',
      format('SELECT DISTINCT ?label ?row { VALUES ?label { %s } ?row a <%s> ; %s FILTER isIRI(?row) }',
             (SELECT string_agg(to_json(l)::text, ' ') FROM unnest(labels[batch:batch + 499]) AS l), class_iri, pattern),
      namespace))
    GROUP BY key HAVING count(*) = 1;
  END LOOP;
EXCEPTION WHEN syntax_error_or_access_rule_violation THEN
  RETURN;  -- The caller may not read the table, or the term is gone.
END
$$;
COMMENT ON FUNCTION coa_internal.rows_labelled IS
  'The labels that name exactly one of the caller''s rows, each with that row''s IRI';

CREATE FUNCTION coa_internal.current_chunks(space coa_internal.namespaces, wanted text)
RETURNS TABLE (id bigint, document text, revision integer, number integer, heading text, page integer, text text)
LANGUAGE sql STABLE AS $$
  SELECT c.id, d.name, c.revision, c.number, c.heading, c.page, c.text
  FROM coa_internal.visible_documents AS d JOIN coa_internal.chunks AS c ON (c.document_id, c.revision) = (d.id, d.revision)
  WHERE d.namespace_id = space.id AND d.revision > 0 AND (wanted IS NULL OR d.name = wanted)
  UNION ALL
  SELECT c.id, d.name || '/' || c.row_key COLLATE "default", 0, c.number, NULL, NULL, c.text
  FROM coa_internal.visible_columns(space.id) AS d, coa_internal.live_chunks(d, wanted) AS c
$$;
COMMENT ON FUNCTION coa_internal.current_chunks IS
  'The current chunks that the caller may read, of one document or row, or with NULL of all';

CREATE FUNCTION coa_internal.visible_mentions(space coa_internal.namespaces, of_document text, of_chunk integer)
RETURNS TABLE (document text, chunk integer, passage text, iri text, kind text, class text, label text,
               start_offset integer, end_offset integer)
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan SET jit = off AS $$
#variable_conflict use_column
BEGIN
  RETURN QUERY
  WITH stored AS (
    SELECT c.document, c.revision, c.number, m.*
    FROM coa_internal.current_chunks(space, of_document) AS c JOIN coa_internal.mentions AS m ON m.chunk_id = c.id
    WHERE of_chunk IS NULL OR c.number = of_chunk
  ), named AS (
    SELECT l.term, l.property, r.*
    FROM (SELECT term, property, array_agg(DISTINCT label) AS labels FROM stored WHERE kind = 'row' GROUP BY 1, 2) AS l,
      coa_internal.rows_labelled(space.name, l.term, l.property, l.labels) AS r
  ), linked AS (
    SELECT DISTINCT ON (s.chunk_id, coalesce(n.iri, s.term)) s.*, coalesce(n.iri, s.term) AS iri
    FROM stored AS s LEFT JOIN named AS n USING (term, property, label)
    WHERE s.kind <> 'row' OR n.iri IS NOT NULL
    ORDER BY s.chunk_id, coalesce(n.iri, s.term), s.start_offset, s.term, s.label
  )
  SELECT document, number, coa_internal.node('document', document, revision::text, number::text), iri, kind,
    CASE kind WHEN 'row' THEN term END, label, start_offset, end_offset
  FROM linked ORDER BY document, number, start_offset, iri;
END
$$;
COMMENT ON FUNCTION coa_internal.visible_mentions IS
  'The mentions in the chunks that the caller may read, with labels resolved to the caller''s rows';

CREATE FUNCTION coa_internal.mentions(of_document text, of_chunk integer, options jsonb, namespace text)
RETURNS TABLE (document text, chunk integer, passage text, iri text, kind text, class text, label text,
               start_offset integer, end_offset integer)
LANGUAGE plpgsql STABLE AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'reader');
  wanted text := coa_internal.graph_iri(space, regexp_replace(options ->> 'iri', '^:', space.base_iri || 'schema#'));
BEGIN
  PERFORM coa_internal.check_options(options, '{iri}');
  RETURN QUERY SELECT * FROM coa_internal.visible_mentions(space, of_document, of_chunk) AS m WHERE wanted IN ('', m.iri);
  IF NOT FOUND AND of_document IS NOT NULL AND coa_internal.text_of_row(space, of_document) IS NULL THEN
    PERFORM coa_internal.find_document(space, of_document);
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.mentions IS
  'For coa.mentions: the visible mentions, or those of one IRI; an error for an unknown document';

CREATE FUNCTION coa.mentions(document text DEFAULT NULL, chunk integer DEFAULT NULL, options jsonb DEFAULT NULL,
                             namespace text DEFAULT NULL)
RETURNS TABLE (document text, chunk integer, passage text, iri text, kind text, class text, label text,
               start_offset integer, end_offset integer)
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.mentions IS 'The classes, properties and rows that passages mention, as far as the caller may read both';

CREATE FUNCTION coa_internal.mention_triples(space coa_internal.namespaces, wanted text) RETURNS SETOF coa_internal.triple
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan SET jit = off AS $$
BEGIN
  IF coalesce(wanted = 'coa:mentions', true) THEN
    RETURN QUERY SELECT passage, 'coa:mentions', iri FROM coa_internal.visible_mentions(space, NULL, NULL);
  END IF;
  IF wanted IS DISTINCT FROM 'coa:mentions' THEN
    RETURN QUERY
    SELECT t.* FROM coa_internal.current_chunks(space, NULL) AS c,
      coa_internal.node('document', c.document) AS whole,
      coa_internal.node('document', c.document, c.revision::text, c.number::text) AS passage,
      LATERAL (VALUES
        (passage, 'rdf:type', coa_internal.expanded('coa:Passage')), (passage, 'coa:document', whole),
        (passage, 'coa:chunk', c.number::text), (passage, 'coa:page', c.page::text), (passage, 'coa:heading', c.heading),
        (passage, 'coa:text', c.text), (whole, 'rdf:type', coa_internal.expanded('coa:Document')),
        (whole, 'rdfs:label', c.document), (whole, 'coa:revision', nullif(c.revision, 0)::text)) AS t(s, p, o)
    WHERE coalesce(t.p = wanted, true) AND t.o IS NOT NULL AND (t.s = passage OR c.number = 1);
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.mention_triples IS
  'The graph <urn:coa:mentions>: the caller''s documents, their passages and what those mention';
SELECT coa_internal.add_graph_part('urn:coa:mentions', 'mention_triples',
  '{"rdf:type": "iri", "rdfs:label": "xsd:string", "coa:mentions": "iri", "coa:document": "iri", "coa:chunk": "xsd:integer",
    "coa:page": "xsd:integer", "coa:heading": "xsd:string", "coa:text": "xsd:string", "coa:revision": "xsd:integer"}');
