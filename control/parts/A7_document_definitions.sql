-- The definitions in a glossary or data dictionary, as suggestions that are named after their document.

CREATE FUNCTION coa_internal.sounds_like_glossary(title text) RETURNS boolean
LANGUAGE c IMMUTABLE STRICT AS 'MODULE_PATHNAME', 'coa_sounds_like_glossary';
COMMENT ON FUNCTION coa_internal.sounds_like_glossary IS
  'Whether a document''s name or title marks it as a glossary or data dictionary';
-- src/document/glossary.h describes the JSON.
CREATE FUNCTION coa_internal.definitions_in(whole text, chunks jsonb, tables jsonb, is_glossary boolean) RETURNS jsonb
LANGUAGE c IMMUTABLE STRICT AS 'MODULE_PATHNAME', 'coa_definitions_in';
COMMENT ON FUNCTION coa_internal.definitions_in IS
  'Finds what a document''s chunks say of tables, columns and their codes';

CREATE INDEX ON coa_internal.suggestions (passage_id) WHERE passage_id IS NOT NULL;

CREATE FUNCTION coa_internal.definable_tables(in_namespace bigint) RETURNS jsonb
LANGUAGE sql STABLE AS $$
  SELECT jsonb_agg(jsonb_build_object(
    'id', t.id, 'schema', t.table_schema, 'name', t.table_name, 'words', coalesce(t.synonyms, '{}'), 'columns', ARRAY(
      SELECT jsonb_build_object('name', column_name, 'words', coalesce(synonyms, '{}'), 'codes', coalesce(labels, codes, '{}'))
      FROM coa_internal.columns WHERE table_id = t.id AND present AND status <> 'rejected')))
  FROM coa_internal.tables AS t WHERE t.namespace_id = in_namespace AND t.present AND t.status <> 'rejected'
$$;
COMMENT ON FUNCTION coa_internal.definable_tables IS
  'The tables, columns and codes that a document could define, with their synonyms, as JSON';

CREATE FUNCTION coa_internal.suggestions_from(document bigint) RETURNS bigint[]
LANGUAGE sql STABLE
RETURN ARRAY(SELECT s.id FROM coa_internal.suggestions AS s JOIN coa_internal.chunks AS c ON c.id = s.passage_id
             WHERE c.document_id = document);
COMMENT ON FUNCTION coa_internal.suggestions_from IS 'The ids of the suggestions that came from a document''s passages';

-- The confidence is below what quickstart approves unasked. An approved definition outlives the revision that gave it.
CREATE FUNCTION coa_internal.suggest_definitions(document coa_internal.documents, tables jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  earlier bigint[] := coa_internal.suggestions_from(document.id);
  latest coa_internal.document_revisions := (SELECT r FROM coa_internal.document_revisions AS r
                                             WHERE (document_id, revision) = (document.id, document.revision));
  definition record;
  suggestion bigint;
BEGIN
  FOR definition IN
    SELECT d.*, c.number, c.page FROM jsonb_to_recordset(coa_internal.definitions_in(
      latest.text,
      (SELECT jsonb_agg(jsonb_build_object('id', id, 'heading', coalesce(heading, ''), 'page', page, 'text', text) ORDER BY number)
       FROM coa_internal.chunks WHERE (document_id, revision) = (document.id, document.revision)),
      tables, coalesce(document.is_glossary, coa_internal.sounds_like_glossary(concat_ws(' ', document.name, latest.title)))))
      AS d("table" bigint, "column" text, kind text, value jsonb, passage bigint)
    JOIN coa_internal.chunks AS c ON c.id = d.passage
    WHERE document.is_glossary IS NOT FALSE AND coa_internal.is_list_of_words(CASE d.kind
      WHEN 'meanings' THEN jsonb_path_query_array(d.value, '$.*[*]') ELSE '[]' || d.value END)
  LOOP
    suggestion := coa_internal.suggest(definition."table", definition."column", definition.kind, document.name,
      definition.value, 'imported', 0.7,
      format('defined in chunk %s of revision %s', definition.number, document.revision) || coalesce(', page ' || definition.page, ''));
    UPDATE coa_internal.suggestions SET passage_id = definition.passage WHERE id = suggestion;
    earlier := array_remove(earlier, suggestion);
  END LOOP;
  DELETE FROM coa_internal.suggestions WHERE id = ANY (earlier) AND accepted IS NULL;
END
$$;
COMMENT ON FUNCTION coa_internal.suggest_definitions IS
  'Turns a document''s definitions into suggestions, and deletes the unapproved ones that it no longer has';

CREATE FUNCTION coa_internal.withdraw_definitions(document coa_internal.documents) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  ids bigint[] := coa_internal.suggestions_from(document.id);
  reworded coa_internal.target[] := ARRAY(
    SELECT DISTINCT (t.id, t.table_schema, t.table_name, c.id, c.column_name)::coa_internal.target
    FROM coa_internal.suggestions AS s JOIN coa_internal.tables AS t ON t.id = s.table_id
    LEFT JOIN coa_internal.columns AS c ON (c.table_id, c.column_name) = (s.table_id, s.column_name)
    WHERE s.id = ANY (ids) AND s.accepted IS NOT NULL);
BEGIN
  DELETE FROM coa_internal.suggestions WHERE id = ANY (ids);
  PERFORM coa_internal.publish_words(document.namespace_id, target) FROM unnest(reworded) AS target;
END
$$;
COMMENT ON FUNCTION coa_internal.withdraw_definitions IS
  'Deletes the suggestions from a document; the words that were published go too, in a new version';

CREATE VIEW coa.document_suggestions WITH (security_barrier) AS
SELECT n.name AS namespace, s.id, s.kind, s.target, s.value, s.origin, s.status, p.document, p.revision, p.chunk, p.heading,
  p.page, p.text AS passage, p.iri AS passage_iri
FROM (
  SELECT s.id, s.kind, s.value, s.origin::text, s.status::text, s.passage_id,
    format('%I.%I', t.table_schema, t.table_name) || coalesce('.' || quote_ident(nullif(s.column_name, '')), '') AS target
  FROM coa_internal.suggestions AS s JOIN coa_internal.tables AS t ON t.id = s.table_id
  UNION ALL
  SELECT id, 'document ' || kind,
    jsonb_strip_nulls(jsonb_build_object('description', description, 'domain', domain, 'range', range, 'quote', quote)),
    'model', status, passage_id, ':' || name
  FROM coa_internal.document_terms) AS s
JOIN coa_internal.visible_passages AS p ON p.id = s.passage_id
JOIN coa_internal.visible_namespaces AS n ON n.id = p.namespace_id AND n.rank >= 2;
COMMENT ON VIEW coa.document_suggestions IS 'What documents propose for the ontology, each with its passage, for stewards';
GRANT SELECT ON coa.document_suggestions TO PUBLIC;
