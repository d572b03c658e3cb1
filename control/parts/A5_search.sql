-- Search. This part decides what the caller may read, and src/pg/document/search.cpp ranks within that scope.

CREATE FUNCTION coa_internal.rank_passages(query text, top_k integer, scope jsonb) RETURNS SETOF jsonb
LANGUAGE c STABLE STRICT SET jit = off AS 'MODULE_PATHNAME', 'coa_rank_passages';
COMMENT ON FUNCTION coa_internal.rank_passages IS
  'Ranks the passages within a scope by their words and vectors, one JSON object for each hit';

CREATE TYPE coa_internal.found_chunk AS (
  document text, revision integer, number integer, heading text, page integer, start_offset integer, end_offset integer,
  text text, context text, similarity double precision
);
COMMENT ON TYPE coa_internal.found_chunk IS 'A chunk that a search found, with its similarity to the query''s vector';

-- The audience is checked again, so that no fault in the index can show a chunk. There may be no query vector.
CREATE FUNCTION coa_internal.found_chunks(ids bigint[], audiences bigint[], current_model text, query real[])
RETURNS SETOF coa_internal.found_chunk
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  RETURN QUERY
  SELECT c.name, c.revision, c.number, c.heading, c.page, c.start_offset, c.end_offset, c.text, c.context,
    (SELECT coa_internal.dot_product(embedding, query) FROM coa_internal.embeddings
     WHERE chunk_id = c.id AND model || '' = current_model)
  FROM (SELECT DISTINCT unnest(ids)) AS i(id),
    LATERAL (SELECT * FROM coa_internal.indexed_chunks WHERE id = i.id OFFSET 0) AS c
  WHERE c.audience_id = ANY (audiences);
END
$$;
COMMENT ON FUNCTION coa_internal.found_chunks IS
  'The chunks with these ids in these audiences, each with its similarity to a vector';

CREATE FUNCTION coa_internal.nearest_chunks(scope jsonb, query real[], wanted integer, ids bigint[], row_names jsonb)
RETURNS SETOF coa_internal.found_chunk LANGUAGE plpgsql STABLE AS $$
DECLARE
  current_model text := scope ->> 'model';
  audiences bigint[] := ARRAY(SELECT jsonb_array_elements(scope -> 'audiences')::bigint);
BEGIN
  IF scope ->> 'documents' IS NULL THEN
    ids := ids || ARRAY(
      SELECT e.chunk_id FROM unnest(audiences) AS a, coa_internal.nearest_in_audience(a, current_model, query, wanted) AS n,
        LATERAL (SELECT * FROM coa_internal.embeddings WHERE chunk_id = n OFFSET 0) AS e
      ORDER BY coa_internal.dot_product(e.embedding, query) DESC NULLS LAST, e.chunk_id LIMIT wanted);
  ELSE
    ids := ids || ARRAY(
      SELECT chunk_id FROM coa_internal.embeddings
      WHERE document_id IN (SELECT jsonb_array_elements(scope -> 'documents')::bigint) AND model = current_model
        AND audience_id IS NOT NULL
      ORDER BY coa_internal.dot_product(embedding, query) DESC NULLS LAST, chunk_id LIMIT wanted);
  END IF;
  RETURN QUERY SELECT * FROM coa_internal.found_chunks(ids, audiences, current_model, query);

  RETURN QUERY
  SELECT name, 0, number, heading, page, start_offset, end_offset, text, '', similarity FROM (
    SELECT d.name || '/' || c.row_key COLLATE "default" AS name, c.*, s.similarity,
      row_number() OVER (ORDER BY s.similarity DESC NULLS LAST, d.name, c.row_key, c.number) AS place
    FROM jsonb_to_recordset(scope -> 'columns') AS chosen(id bigint, wanted text)
    JOIN coa_internal.documents AS d ON d.id = chosen.id AND coa_internal.may_embed(d),
      coa_internal.live_chunks(d, chosen.wanted) AS c JOIN coa_internal.embeddings AS e ON e.chunk_id = c.id,
      coa_internal.dot_product(e.embedding, query) AS s(similarity)
    WHERE e.model = current_model) AS near
  WHERE place <= wanted OR row_names ? name;
END
$$;
COMMENT ON FUNCTION coa_internal.nearest_chunks IS
  'The chunks nearest to a vector, and with them those that the words found, which need their similarity too';

CREATE FUNCTION coa_internal.search_scope(space coa_internal.namespaces, options jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET jit = off AS $$
DECLARE
  mode text := coalesce(lower(options ->> 'mode' COLLATE "C"), 'hybrid');
  least_relevance numeric := coa_internal.score_option(options, 'min_relevance', 0);
  audiences bigint[] := ARRAY(SELECT id FROM coa_internal.visible_audiences WHERE namespace_id = space.id ORDER BY id);
  current_model text := (SELECT model FROM coa_internal.embedding_models WHERE namespace_id = space.id);
  names text[];
  chosen bigint[];
  columns jsonb;
BEGIN
  IF mode NOT IN ('hybrid', 'words', 'vectors') THEN
    RAISE invalid_parameter_value USING MESSAGE = format('unknown search mode "%s"', options ->> 'mode'),
      HINT = 'The modes are hybrid, words and vectors.';
  ELSIF mode = 'vectors' THEN
    PERFORM coa_internal.require_model(space, 'embedding', 'the search mode "vectors"');
  END IF;
  IF options ? 'documents' THEN
    names := coa_internal.list_option(options, 'documents');
    chosen := ARRAY(SELECT (coa_internal.find_document(space, name)).id FROM unnest(names) AS name
                    WHERE coa_internal.text_of_row(space, name) IS NULL);
  END IF;
  SELECT coalesce(jsonb_agg(jsonb_build_object('id', d.id, 'name', d.name, 'wanted', wanted, 'query', query)
                            ORDER BY d.name, wanted), '[]')
  INTO columns FROM coa_internal.visible_columns(space.id) AS d,
    unnest(CASE WHEN chosen IS NULL OR d.id = ANY (chosen) THEN ARRAY[d.name] ELSE names END) AS wanted,
    coa_internal.named_rows_query(d, wanted) AS query
  WHERE query IS NOT NULL;

  RETURN jsonb_build_object(
    'namespace', space.name, 'mode', mode, 'min_relevance', least_relevance, 'audiences', audiences, 'documents', chosen,
    'columns', columns, 'model', current_model,
    'chunks', (SELECT coalesce(sum(added - removed), 0) FROM coa_internal.segments WHERE audience_id = ANY (audiences)),
    'embedded', current_model IS NOT NULL AND (
      EXISTS (SELECT FROM coa_internal.embeddings WHERE audience_id = ANY (audiences) AND model = current_model)
      OR EXISTS (SELECT FROM jsonb_to_recordset(columns) AS c(id bigint) JOIN coa_internal.documents AS d USING (id)
                 WHERE coa_internal.may_embed(d))));
END
$$;
COMMENT ON FUNCTION coa_internal.search_scope IS
  'What one search covers for the caller: its mode, audiences, documents, text columns and model';

CREATE FUNCTION coa_internal.search_passages(query text, top_k integer, options jsonb, namespace text)
RETURNS TABLE (document text, chunk integer, text text, score double precision, relevance double precision,
               similarity double precision, heading text, page integer, start_offset integer, end_offset integer,
               revision integer, iri text)
LANGUAGE plpgsql STABLE AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'reader');
BEGIN
  PERFORM coa_internal.check_options(options, '{documents,min_relevance,mode}'), coa_internal.require(query, 'query');
  IF top_k NOT BETWEEN 1 AND 1000 THEN
    RAISE invalid_parameter_value USING MESSAGE = 'argument "top_k" must be from 1 to 1000';
  END IF;
  RETURN QUERY
  SELECT h.document, h.chunk, h.text, h.score, h.relevance, h.similarity, nullif(h.heading, ''), nullif(h.page, 0),
    h.start_offset, h.end_offset, nullif(h.revision, 0),
    coa_internal.node('document', h.document, h.revision::text, h.chunk::text)
  FROM coa_internal.rank_passages(query, coalesce(top_k, 10), coa_internal.search_scope(space, options)) AS hit,
    jsonb_to_record(hit) AS h(document text, chunk integer, text text, score double precision, relevance double precision,
      similarity double precision, heading text, page integer, start_offset integer, end_offset integer, revision integer);
END
$$;
COMMENT ON FUNCTION coa_internal.search_passages IS
  'For coa.search_passages: ranks what the caller may read, and gives each passage''s place and IRI';

CREATE FUNCTION coa_internal.search(query text, top_k integer, options jsonb, namespace text)
RETURNS TABLE (document text, chunk integer, text text, score double precision) LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN QUERY SELECT p.document, p.chunk, p.text, p.score
  FROM coa_internal.search_passages(query, top_k, options, namespace) AS p;
END
$$;
COMMENT ON FUNCTION coa_internal.search IS 'For coa.search: the first four columns of search_passages';

CREATE FUNCTION coa.search(query text, top_k integer DEFAULT 10, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS TABLE (document text, chunk integer, text text, score double precision)
LANGUAGE c STABLE ROWS 10 AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.search IS 'The passages that best match a query, among those that the caller may read';

CREATE FUNCTION coa.search_passages(query text, top_k integer DEFAULT 10, options jsonb DEFAULT NULL,
                                    namespace text DEFAULT NULL)
RETURNS TABLE (document text, chunk integer, text text, score double precision, relevance double precision,
               similarity double precision, heading text, page integer, start_offset integer, end_offset integer,
               revision integer, iri text)
LANGUAGE c STABLE ROWS 10 AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.search_passages IS 'As coa.search, with the place of each passage and how related it is to the query';
