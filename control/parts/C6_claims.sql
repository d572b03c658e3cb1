-- The catalog as claims: each thing that somebody said, and what it is about. All of it is derived, and holds only
-- what the caller may see.

CREATE TYPE coa_internal.claim AS (
  iri text,
  kind text,
  value text,
  origin text,
  status text,
  confidence double precision,
  made jsonb,  -- A stamp, with what was done as "did".
  reviews jsonb,  -- Stamps, each with its verdict.
  revises text
);
COMMENT ON TYPE coa_internal.claim IS 'One thing that somebody said, with its origin, status, making and reviews';

CREATE FUNCTION coa_internal.source_node(table_schema text, table_name text, column_name text) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN coa_internal.node(CASE WHEN column_name IS NULL THEN 'table'
  ELSE 'column' END, table_schema, table_name, column_name);
COMMENT ON FUNCTION coa_internal.source_node IS 'The urn:coa: IRI of a source table or column';

CREATE FUNCTION coa_internal.source_name(table_schema text, table_name text, column_name text) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN quote_ident(table_schema) || '.' || quote_ident(table_name) || coalesce('.' || quote_ident(column_name), '');
COMMENT ON FUNCTION coa_internal.source_name IS 'The qualified and quoted name of a source table or column';

CREATE FUNCTION coa_internal.as_reviews(stamp jsonb, verdict text) RETURNS jsonb
LANGUAGE sql STABLE
RETURN CASE WHEN stamp IS NOT NULL THEN jsonb_build_array(stamp || jsonb_build_object('verdict', verdict)) END;
COMMENT ON FUNCTION coa_internal.as_reviews IS 'A stamp and its verdict as a list of one review; NULL with no stamp';

CREATE FUNCTION coa_internal.mapped_terms(map jsonb) RETURNS text[]
LANGUAGE sql IMMUTABLE
RETURN ARRAY(SELECT jsonb_array_elements_text(coalesce(map -> 'classes', '[]')
  || jsonb_path_query_array(map, '$.predicate_objects[*].predicate ? (@.source == "constant").value')));
COMMENT ON FUNCTION coa_internal.mapped_terms IS
  'The IRIs of the classes and constant predicates that a triples map gives';

CREATE VIEW coa_internal.facts_on_approved_columns AS
SELECT id FROM (
  SELECT id, table_id, columns FROM coa_internal.keys WHERE status = 'approved'
  UNION ALL SELECT id, from_table_id, from_columns FROM coa_internal.joins WHERE status = 'approved'
  UNION ALL SELECT id, to_table_id, to_columns FROM coa_internal.joins WHERE status = 'approved') AS f
GROUP BY id
HAVING every(NOT EXISTS (SELECT FROM coa_internal.columns AS c
                         WHERE c.table_id = f.table_id AND c.column_name = ANY (f.columns) AND c.status <> 'approved'));
COMMENT ON VIEW coa_internal.facts_on_approved_columns IS
  'The ids of the approved keys and joins whose columns are all approved too';

-- `evidence` is NULL where it comes from rows or a document that the caller may not read.
CREATE FUNCTION coa_internal.shown_facts(in_namespace bigint, sees_all boolean)
RETURNS TABLE (iri text, kind text, name text, value text, origin text, status text, confidence double precision,
               made jsonb, reviews jsonb, revises text, table_schema text, table_name text, columns text[],
               to_schema text, to_table text, to_columns text[], evidence text, passage_id bigint)
LANGUAGE sql STABLE AS $$
  WITH shown_tables AS NOT MATERIALIZED (
    SELECT * FROM coa_internal.tables WHERE namespace_id = in_namespace AND present
      AND (sees_all OR status = 'approved')
  ), worded AS NOT MATERIALIZED (
    SELECT id, table_schema, table_name, '{}'::text[] AS columns, comment, description, synonyms,
      NULL::jsonb AS meanings, worded
    FROM shown_tables WHERE worded IS NOT NULL
    UNION ALL
    SELECT c.id, t.table_schema, t.table_name, ARRAY[c.column_name], c.comment, c.description, c.synonyms, c.meanings,
      c.worded
    FROM shown_tables AS t JOIN coa_internal.columns AS c ON c.table_id = t.id
    WHERE c.worded IS NOT NULL AND c.present AND (sees_all OR c.status = 'approved')
  )
  SELECT 'urn:coa:fact:' || w.id::text || ':' || p.part, p.kind, '', p.value,
    CASE p.part WHEN 'comment' THEN 'declared' ELSE 'steward' END,
    CASE WHEN p.part = 'comment' AND w.description IS NOT NULL THEN 'superseded'
      ELSE 'approved' END, 1::double precision,
    w.worded -> p.part || CASE p.part WHEN 'comment' THEN '{"did": "scan"}'::jsonb ELSE '{"did": "annotate"}' END,
    CASE WHEN p.part <> 'comment' THEN coa_internal.as_reviews(w.worded -> p.part, 'approved') END,
    CASE WHEN p.part = 'description' AND w.comment IS NOT NULL THEN 'urn:coa:fact:' || w.id::text || ':comment' END,
    w.table_schema, w.table_name, w.columns, NULL, NULL, NULL::text[],
    CASE p.part WHEN 'comment' THEN 'its comment in the database' ELSE 'set by ' || (w.worded -> p.part ->> 'by') END,
    NULL::bigint
  FROM worded AS w, LATERAL (VALUES
    ('comment', 'description', w.comment), ('description', 'description', w.description),
    ('synonyms', 'synonyms', to_jsonb(w.synonyms)::text), ('meanings', 'meanings', w.meanings::text))
      AS p(part, kind, value)
  WHERE p.value IS NOT NULL
  UNION ALL
  SELECT 'urn:coa:fact:' || k.id::text, 'key', '',
    format('%I.%I (%s)', t.table_schema, t.table_name, array_to_string(k.columns, ', ')), k.origin, k.status,
      k.confidence,
    k.made || jsonb_build_object('did', CASE k.origin WHEN 'steward' THEN 'set key' WHEN 'imported' THEN 'import'
      ELSE 'scan' END),
    coa_internal.as_reviews(k.reviewed, k.status), NULL, t.table_schema, t.table_name, k.columns, NULL, NULL, NULL,
    shown.shown_evidence, NULL
  FROM shown_tables AS t JOIN coa_internal.keys AS k ON k.table_id = t.id
  JOIN coa_internal.shown_keys AS shown ON shown.id = k.id
  WHERE k.present AND (sees_all OR k.id IN (SELECT id FROM coa_internal.facts_on_approved_columns))
  UNION ALL
  SELECT 'urn:coa:fact:' || j.id::text, 'join', '',
    format('%I.%I (%s) -> %I.%I (%s)', t.table_schema, t.table_name, array_to_string(j.from_columns, ', '),
           parent.table_schema, parent.table_name, array_to_string(j.to_columns, ', ')), j.origin, j.status,
             j.confidence,
    j.made || jsonb_build_object('did', CASE j.origin WHEN 'steward' THEN 'set join' WHEN 'imported' THEN 'import'
                                        WHEN 'model' THEN 'enrich' ELSE 'scan' END),
    coa_internal.as_reviews(j.reviewed, j.status), NULL, t.table_schema, t.table_name, j.from_columns,
    parent.table_schema, parent.table_name, j.to_columns, shown.shown_evidence, NULL
  FROM shown_tables AS t JOIN coa_internal.joins AS j ON j.from_table_id = t.id
  JOIN shown_tables AS parent ON parent.id = j.to_table_id JOIN coa_internal.shown_joins AS shown ON shown.id = j.id
  WHERE j.present AND (sees_all OR j.id IN (SELECT id FROM coa_internal.facts_on_approved_columns))
  UNION ALL
  -- What was approved stands beside the newer value that awaits review.
  SELECT 'urn:coa:fact:' || s.id::text || v.suffix, s.kind, s.name,
    CASE WHEN visible.id IS NULL THEN NULL
         WHEN jsonb_typeof(v.value) = 'string' THEN CASE s.kind WHEN 'glossary' THEN s.name || ': '
           ELSE '' END || (v.value #>> '{}')
         WHEN s.kind IN ('synonyms', 'meanings', 'tags') THEN v.value::text
         ELSE coa_internal.summary_of(s.kind, s.name, v.value) END,
    s.origin, v.status, s.confidence,
    v.made || jsonb_build_object('did', CASE WHEN s.by_scan THEN 'scan' WHEN s.origin = 'steward' THEN 'annotate'
      WHEN s.passage_id IS NOT NULL THEN 'read document' WHEN s.kind = 'match' THEN 'ground'
      WHEN s.origin = 'model' THEN 'enrich' ELSE 'import' END),
    coa_internal.as_reviews(nullif(v.reviewed, 'null'), v.status), v.revises, t.table_schema, t.table_name,
    array_remove(ARRAY[s.column_name], ''), NULL, NULL, NULL,
    CASE WHEN visible.id IS NULL THEN NULL WHEN v.suffix = '' THEN coalesce(s.evidence, s.kind)
      ELSE 'approved earlier' END,
    CASE v.suffix WHEN '' THEN s.passage_id END
  FROM shown_tables AS t JOIN coa_internal.suggestions AS s ON s.table_id = t.id
  LEFT JOIN coa_internal.visible_suggestions AS visible ON visible.id = s.id
  LEFT JOIN coa_internal.columns AS c ON (c.table_id, c.column_name) = (s.table_id, s.column_name),
  LATERAL (VALUES
    ('', s.value, s.status::text, s.made, s.reviewed,
     CASE WHEN s.accepted <> s.value THEN 'urn:coa:fact:' || s.id::text || ':approved' END),
    (':approved', nullif(s.accepted, s.value), 'approved', s.superseded -> 'made', s.superseded -> 'reviewed', NULL)
  ) AS v(suffix, value, status, made, reviewed, revises)
  WHERE v.value IS NOT NULL AND (v.status = 'approved' OR sees_all AND visible.id IS NOT NULL)
    AND (s.column_name = '' OR c.present AND (sees_all OR c.status = 'approved'))
$$;
COMMENT ON FUNCTION coa_internal.shown_facts IS
  'A namespace''s words, keys, joins and suggestions as claims; as in the views, a reader sees the approved ones';

CREATE FUNCTION coa_internal.definitions(in_namespace bigint)
RETURNS TABLE (iri text, kind text, name text, term text, is_current boolean, definition jsonb,
               since_version bigint, revises text)
LANGUAGE sql STABLE AS $$
  SELECT coa_internal.node('definition', i.kind, i.name, i.since_version::text) COLLATE "default",
    CASE i.kind WHEN 'triples_map' THEN 'mapping' ELSE i.kind END, i.name COLLATE "default",
    CASE WHEN i.kind IN ('metric', 'dimension') THEN coa_internal.node(i.kind, i.name)
      ELSE i.name END COLLATE "default",
    i.until_version IS NULL, i.definition, i.since_version,
    CASE WHEN earlier IS NOT NULL THEN coa_internal.node('definition', i.kind, i.name,
      earlier::text) END COLLATE "default"
  FROM (
    SELECT *, lag(since_version) OVER item AS earlier,
      bool_or(until_version IS NULL) OVER (PARTITION BY kind, name) AS lives
    FROM coa_internal.items
    WHERE namespace_id = in_namespace
      AND (kind IN ('class', 'property', 'metric', 'dimension') OR kind = 'triples_map' AND definition ? 'imported')
    WINDOW item AS (PARTITION BY kind, name ORDER BY since_version)) AS i
  WHERE i.lives
$$;
COMMENT ON FUNCTION coa_internal.definitions IS
  'Every version of the published terms, metrics, computed dimensions and imported triples maps';

CREATE FUNCTION coa_internal.extracted_terms(in_namespace bigint, sees_all boolean)
RETURNS SETOF coa_internal.document_terms LANGUAGE sql STABLE AS $$
  SELECT * FROM coa_internal.document_terms
  WHERE namespace_id = in_namespace AND document_id IN (SELECT id FROM coa_internal.visible_documents)
    AND (sees_all OR status = 'approved')
$$;
COMMENT ON FUNCTION coa_internal.extracted_terms IS
  'The classes and relations that a model found in the documents that the caller may read';

-- A claim for each mention would outnumber all others many times.
CREATE VIEW coa_internal.linked_revisions AS
SELECT d.namespace_id, d.name, r.revision, r.revision = d.revision AS is_current, r.added_by, r.added_at, r.sha256,
  d.iri AS document_iri, d.iri || ':' || r.revision::text AS revision_iri, d.iri || ':' || r.revision::text
    || ':mentions' AS iri,
  d.iri || ':' || nullif(r.revision - 1, 0)::text || ':mentions' AS revises
FROM coa_internal.visible_documents AS d JOIN coa_internal.document_revisions AS r ON r.document_id = d.id;
COMMENT ON VIEW coa_internal.linked_revisions IS
  'The revisions of the caller''s documents, each with the IRI of the one claim that stands for its mentions';

CREATE FUNCTION coa_internal.assertion_claims(in_namespace bigint, ids bigint[]) RETURNS SETOF coa_internal.claim
LANGUAGE sql STABLE AS $$
  SELECT 'urn:coa:assertion:' || id::text, 'finding', statement, origin::text, state, confidence,
    made || jsonb_build_object('did', 'record assertion', 'assertion', id), reviews, 'urn:coa:assertion:'
      || revises::text
  FROM coa_internal.assertion_states WHERE namespace_id = in_namespace AND id = ANY (ids)
$$;
COMMENT ON FUNCTION coa_internal.assertion_claims IS 'Some assertions of agents as claims';

CREATE FUNCTION coa_internal.claims(space coa_internal.namespaces) RETURNS SETOF coa_internal.claim
LANGUAGE plpgsql STABLE SET jit = off SET enable_nestloop = off AS $$
DECLARE
  sees_all boolean := coa_internal.caller_rank(space.id) > 1;
BEGIN
  RETURN QUERY SELECT iri, kind, value, origin, status, confidence, made, reviews, revises
    FROM coa_internal.shown_facts(space.id, sees_all);
  RETURN QUERY
    SELECT d.iri, d.kind, CASE
        WHEN d.kind IN ('metric', 'dimension')
          THEN (d.definition ->> 'expression') || coalesce(' WHERE ' || (d.definition ->> 'filter'), '')
        WHEN d.kind = 'mapping' THEN d.name
        ELSE concat_ws(': ', d.definition ->> 'label', nullif(d.definition #>> '{words,description}', '')) END,
      CASE d.kind WHEN 'mapping' THEN 'imported'
        ELSE coalesce(d.definition ->> 'origin', d.definition #>> '{words,origin}') END,
      CASE WHEN d.is_current THEN 'approved' ELSE 'superseded' END, NULL::double precision,
      v.made, v.reviews, d.revises
    FROM coa_internal.definitions(space.id) AS d JOIN (
      SELECT v.version, coa_internal.as_reviews(coa_internal.stamp(v.published_by, v.published_at),
        'approved') AS reviews,
        coa_internal.stamp(coalesce(p.created_by, v.published_by), coalesce(p.created_at, v.published_at))
          || jsonb_build_object('did', v.reason, 'version', v.version) AS made
      FROM coa_internal.versions AS v LEFT JOIN (
        SELECT DISTINCT ON (accepted_version) accepted_version, created_by, created_at FROM coa_internal.proposals
        WHERE namespace_id = space.id AND accepted_version > base_version ORDER BY accepted_version, id
      ) AS p ON p.accepted_version = v.version
      WHERE v.namespace_id = space.id OFFSET 0) AS v ON v.version = d.since_version;
  RETURN QUERY
    SELECT 'urn:coa:fact:' || id, kind, concat_ws(': ', label, nullif(description, '')), 'model', status::text,
      NULL::double precision,
      made || jsonb_build_object('did', 'read document', 'model', model, 'prompt', prompt, 'prompt_version',
        prompt_version),
      coa_internal.as_reviews(reviewed, status), NULL
    FROM coa_internal.extracted_terms(space.id, sees_all);
  RETURN QUERY
    SELECT iri, 'mentions', format('the mentions in revision %s of %s', revision, name), 'imported',
      CASE WHEN is_current THEN 'derived' ELSE 'superseded' END, NULL::double precision,
      coa_internal.stamp(added_by, added_at) || '{"did": "add document"}', NULL::jsonb, revises
    FROM coa_internal.linked_revisions WHERE namespace_id = space.id;
  RETURN QUERY SELECT * FROM coa_internal.assertion_claims(space.id,
    ARRAY(SELECT id FROM coa_internal.seen_assertions(space.id)));
END
$$;
COMMENT ON FUNCTION coa_internal.claims IS
  'All the claims of a namespace that the caller may see: facts, definitions, terms, mentions and assertions';

CREATE FUNCTION coa_internal.claim_subjects(space coa_internal.namespaces) RETURNS TABLE (claim text, subject text)
LANGUAGE plpgsql STABLE SET jit = off SET enable_nestloop = off AS $$
DECLARE
  sees_all boolean := coa_internal.caller_rank(space.id) > 1;
BEGIN
  RETURN QUERY
  WITH facts AS MATERIALIZED (
    SELECT iri, kind, name, table_schema, table_name, columns, to_table
    FROM coa_internal.shown_facts(space.id, sees_all)
  ), terms AS (
    SELECT iri, table_schema, table_name, '{}'::text[] AS columns, 'class' AS kind, CASE WHEN condition IS NOT NULL
      THEN name END AS name
    FROM coa_internal.published_classes WHERE namespace_id = space.id
    UNION ALL
    SELECT iri, table_schema, table_name, columns, kind, NULL FROM coa_internal.published_properties
      WHERE namespace_id = space.id
  )
  SELECT f.iri, coa_internal.source_node(f.table_schema, f.table_name, c)
  FROM facts AS f, unnest(CASE WHEN f.kind = 'key' OR f.columns = '{}' THEN '{NULL}' ELSE f.columns END) AS c
  UNION ALL
  SELECT f.iri, t.iri FROM facts AS f JOIN terms AS t
    ON (t.table_schema, t.table_name, t.columns)
       = (f.table_schema, f.table_name, CASE f.kind WHEN 'key' THEN '{}' ELSE f.columns END)
  WHERE CASE f.kind WHEN 'join' THEN t.kind = 'link' WHEN 'class' THEN t.name = f.name WHEN 'metric' THEN false
                    ELSE t.name IS NULL END
  UNION ALL
  SELECT f.iri, coa_internal.node('metric', f.name) FROM facts AS f WHERE f.kind = 'metric'
  UNION ALL
  SELECT d.iri, about FROM coa_internal.definitions(space.id) AS d,
    unnest(CASE d.kind WHEN 'mapping' THEN d.term || coa_internal.mapped_terms(d.definition)
      ELSE ARRAY[d.term] END) AS about
  UNION ALL
  SELECT 'urn:coa:fact:' || t.id, t.iri FROM coa_internal.extracted_terms(space.id, sees_all) AS t
  UNION ALL
  SELECT r.iri, r.document_iri FROM coa_internal.linked_revisions AS r WHERE r.namespace_id = space.id
  UNION ALL
  SELECT 'urn:coa:assertion:' || a.id, unnest(a.about)
  FROM coa_internal.seen_assertions(space.id) AS seen JOIN coa_internal.assertions AS a USING (id);
END
$$;
COMMENT ON FUNCTION coa_internal.claim_subjects IS 'What each claim is about: tables, columns, terms, metrics and rows';
