-- Embeddings of chunks. They are plain arrays, so pgvector can come and go; where it is, it indexes a cast of them.

CREATE TABLE coa_internal.embeddings (
  chunk_id bigint PRIMARY KEY,
  document_id bigint NOT NULL,
  audience_id bigint,  -- NULL for the row of a column, which no index may hold.
  model text NOT NULL,
  embedding real[] NOT NULL
);
COMMENT ON TABLE coa_internal.embeddings IS 'The vector of each chunk, with a digest of the model that gave it';
CREATE INDEX ON coa_internal.embeddings (document_id);
CREATE INDEX ON coa_internal.embeddings (audience_id, model);
ALTER TABLE coa_internal.embeddings ALTER embedding SET STORAGE EXTERNAL;
SELECT pg_extension_config_dump('coa_internal.embeddings', '');

CREATE FUNCTION coa_internal.embed_texts(namespace text, texts text[]) RETURNS jsonb
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_embed_texts';
COMMENT ON FUNCTION coa_internal.embed_texts IS
  'Has a namespace''s embedding model embed some texts, and returns {vectors} or {error}';
CREATE FUNCTION coa_internal.dot_product(one real[], other real[]) RETURNS double precision
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'coa_dot_product';
COMMENT ON FUNCTION coa_internal.dot_product IS 'The inner product of two vectors, which needs no pgvector';

-- Vectors under another digest are never compared with a query's.
CREATE VIEW coa_internal.embedding_models AS
SELECT n.id AS namespace_id, m.name,
  left(encode(sha256(convert_to(jsonb_build_array(m.provider, m.url, m.model, m.options -> 'parameters')::text, 'UTF8')),
              'hex'), 16) AS model
FROM coa_internal.namespaces AS n
JOIN coa_internal.model_choices AS c ON c.namespace_id = n.id AND c.purpose = 'embedding'
JOIN coa_internal.models AS m ON m.name = c.model
WHERE coa_internal.is_offered(m, n.name);
COMMENT ON VIEW coa_internal.embedding_models IS
  'Each namespace''s embedding model, with a digest of all that decides a vector';

CREATE FUNCTION coa_internal.pgvector_for(dimensions integer, OUT type text, OUT operator_class text, OUT distance text)
LANGUAGE sql STABLE AS $$
  SELECT format('%s.%s(%s)', e.extnamespace::regnamespace, t.name, dimensions),
    format('%s.%I', e.extnamespace::regnamespace, c.opcname), format('OPERATOR(%s.<#>)', e.extnamespace::regnamespace)
  FROM pg_extension AS e, (VALUES ('vector', 2000), ('halfvec', 4000)) AS t(name, most), pg_opclass AS c, pg_am AS m
  WHERE e.extname = 'vector' AND dimensions <= t.most AND c.opcname = t.name || '_ip_ops'
    AND c.opcnamespace = e.extnamespace AND c.opcmethod = m.oid AND m.amname = 'hnsw'
  ORDER BY t.most LIMIT 1
$$;
COMMENT ON FUNCTION coa_internal.pgvector_for IS
  'pgvector''s type for vectors of this length, with its operator class and operator; NULLs where it has none';

CREATE FUNCTION coa_internal.vector_index_name(audience bigint, model text, dimensions integer) RETURNS text
LANGUAGE sql IMMUTABLE RETURN 'embeddings_' || audience::text || '_' || model || '_' || dimensions::text;
COMMENT ON FUNCTION coa_internal.vector_index_name IS
  'The name of the HNSW index on one audience''s vectors of one model and length';

CREATE FUNCTION coa_internal.drop_vector_indexes(audience bigint, but_for text DEFAULT NULL) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  old_index regclass;
BEGIN
  FOR old_index IN
    SELECT c.oid FROM pg_index AS i JOIN pg_class AS c ON c.oid = i.indexrelid
    WHERE i.indrelid = 'coa_internal.embeddings'::regclass AND starts_with(c.relname, format('embeddings_%s_', audience))
      AND c.relname IS DISTINCT FROM but_for
  LOOP
    EXECUTE format('DROP INDEX %s', old_index);
  END LOOP;
EXCEPTION WHEN object_in_use THEN
  NULL;  -- The caller's own statement reads the vectors. The index stays, with no rows to hold.
END
$$;
COMMENT ON FUNCTION coa_internal.drop_vector_indexes IS
  'Drops the HNSW indexes of an audience, except for one that is named';

-- An index is approximate, so one over several audiences would let a hidden chunk change what is found. A small
-- audience is scanned.
CREATE FUNCTION coa_internal.index_vectors(in_namespace bigint, current_model text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  audience bigint;
  dimensions integer;
  pgvector record;
  index_name text;
BEGIN
  FOR audience IN SELECT id FROM coa_internal.audiences WHERE namespace_id = in_namespace LOOP
    dimensions := (SELECT cardinality(embedding) FROM coa_internal.embeddings
                   WHERE audience_id = audience AND model = current_model OFFSET 255 LIMIT 1);
    SELECT * INTO pgvector FROM coa_internal.pgvector_for(dimensions);
    index_name := coa_internal.vector_index_name(audience, current_model, dimensions);
    CONTINUE WHEN pgvector.type IS NULL OR to_regclass('coa_internal.' || index_name) IS NOT NULL;
    EXECUTE format('CREATE INDEX %I ON coa_internal.embeddings USING hnsw ((embedding::%s) %s) '
                   'WHERE audience_id = %s AND model = %L AND cardinality(embedding) = %s',
                   index_name, pgvector.type, pgvector.operator_class, audience, current_model, dimensions);
    PERFORM coa_internal.drop_vector_indexes(audience, index_name);
  END LOOP;
END
$$;
COMMENT ON FUNCTION coa_internal.index_vectors IS
  'Builds an HNSW index for each audience with 256 vectors or more, where pgvector is installed';

CREATE FUNCTION coa_internal.nearest_in_audience(audience bigint, current_model text, query real[], wanted integer)
RETURNS SETOF bigint LANGUAGE plpgsql STABLE SET hnsw.ef_search = 200 SET enable_sort = off SET jit = off AS $$
DECLARE
  pgvector record := coa_internal.pgvector_for(cardinality(query));
BEGIN
  IF wanted <= 200
     AND to_regclass('coa_internal.' || coa_internal.vector_index_name(audience, current_model, cardinality(query))) IS NOT NULL
  THEN
    RETURN QUERY EXECUTE format(
      'SELECT chunk_id FROM coa_internal.embeddings WHERE audience_id = %s AND model = %L AND cardinality(embedding) = %s '
      'ORDER BY embedding::%s %s $1::%4$s LIMIT $2', audience, current_model, cardinality(query), pgvector.type,
      pgvector.distance) USING query, wanted;
  ELSE
    RETURN QUERY SELECT chunk_id FROM coa_internal.embeddings WHERE audience_id = audience AND model = current_model
    ORDER BY coa_internal.dot_product(embedding, query) DESC NULLS LAST, chunk_id LIMIT wanted;
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.nearest_in_audience IS
  'The ids of an audience''s chunks that are nearest to a vector, by its index or an exact scan';

-- A column's text is values of rows, which go to a model only where a steward has shared them.
CREATE FUNCTION coa_internal.may_embed(document coa_internal.documents) RETURNS boolean
LANGUAGE sql STABLE
RETURN document.revision > 0 OR EXISTS (
  SELECT FROM coa_internal.tables AS t JOIN coa_internal.columns AS c ON c.table_id = t.id
  WHERE (t.namespace_id, t.table_schema, t.table_name, c.column_name)
        = (document.namespace_id, document.table_schema, document.table_name, document.column_name)
    AND NOT c.personal AND coalesce(c.shares_values, t.shares_values));
COMMENT ON FUNCTION coa_internal.may_embed IS 'Whether a document''s text may go to the embedding model';

-- It takes chunks whoever may read them. So its state, which the submitter sees, counts nothing.
CREATE FUNCTION coa_internal.embedding_step(space coa_internal.namespaces, state jsonb) RETURNS jsonb
LANGUAGE plpgsql SET jit = off AS $$
DECLARE
  chosen coa_internal.embedding_models := (SELECT m FROM coa_internal.embedding_models AS m WHERE namespace_id = space.id);
  after bigint := CASE WHEN state ->> 'model' = chosen.model THEN (state -> 'after')::bigint ELSE 0 END;
  ids bigint[];
  texts text[];
  outcome jsonb;
BEGIN
  IF chosen.model IS NULL THEN
    RETURN '{"result": {"embedding_model": null}}';
  END IF;
  SELECT array_agg(id), array_agg(text) INTO ids, texts FROM (
    SELECT c.id, concat_ws(E'\n', left(c.heading, 200), c.text) AS text
    FROM coa_internal.chunks AS c JOIN coa_internal.documents AS d ON (d.id, d.revision) = (c.document_id, c.revision)
    WHERE c.id > after AND d.namespace_id = space.id AND coa_internal.may_embed(d)
      AND NOT EXISTS (SELECT FROM coa_internal.embeddings WHERE chunk_id = c.id AND model = chosen.model)
    ORDER BY c.id LIMIT 256) AS next;
  IF ids IS NULL THEN
    PERFORM coa_internal.lock_namespace(space.name, 'steward'), coa_internal.index_vectors(space.id, chosen.model);
    RETURN jsonb_build_object('result', jsonb_build_object('embedding_model', chosen.name));
  END IF;

  outcome := coa_internal.embed_texts(space.name, texts);
  IF outcome ? 'error' THEN
    RETURN state || outcome;
  END IF;
  -- Stewards did not have to wait for the model, and may have revised or dropped a document meanwhile.
  PERFORM coa_internal.lock_namespace(space.name, 'steward');
  INSERT INTO coa_internal.embeddings
  SELECT c.id, d.id, CASE WHEN d.revision > 0 THEN d.audience_id END, chosen.model, v.embedding::real[]
  FROM jsonb_array_elements_text(outcome -> 'vectors') WITH ORDINALITY AS v(embedding, place)
  JOIN coa_internal.chunks AS c ON c.id = ids[v.place]
  JOIN coa_internal.documents AS d ON (d.id, d.revision) = (c.document_id, c.revision)
  ON CONFLICT (chunk_id) DO UPDATE SET model = excluded.model, embedding = excluded.embedding;
  RETURN jsonb_build_object('model', chosen.model, 'after', ids[cardinality(ids)]);
END
$$;
COMMENT ON FUNCTION coa_internal.embedding_step IS
  'Embeds the next 256 chunks that lack a vector of the current model, or at the end indexes the vectors';

-- A job that has not begun will do. Locking it keeps it from beginning before this transaction's chunks can be seen.
CREATE FUNCTION coa_internal.embed_later(space coa_internal.namespaces) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  IF EXISTS (SELECT FROM coa_internal.embedding_models WHERE namespace_id = space.id)
     AND EXISTS (SELECT FROM coa_internal.documents WHERE namespace_id = space.id) THEN
    PERFORM FROM coa_internal.jobs
    WHERE namespace_id = space.id AND finished_at IS NULL AND kind = 'embed' AND status = 'queued' AND state = '{}'
    LIMIT 1 FOR SHARE;
    IF NOT FOUND THEN
      PERFORM coa_internal.submit_job(space, 'embed', '{}');
    END IF;
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.embed_later IS
  'Queues a job to embed a namespace''s chunks, if it has documents and an embedding model';

CREATE VIEW coa.documents WITH (security_barrier) AS
SELECT d.namespace, d.name, CASE d.revision WHEN 0 THEN 'column' ELSE 'document' END AS kind, r.format, r.title,
  r.revision, r.pages, r.chunks, r.bytes, d.roles, d.added_at, d.added_by, d.iri, d.table_schema, d.table_name,
  d.column_name,
  CASE WHEN d.revision > 0 THEN (
    SELECT count(*)::integer FROM coa_internal.embeddings AS e
    WHERE e.document_id = d.id
      AND e.model = (SELECT model FROM coa_internal.embedding_models WHERE namespace_id = d.namespace_id))
  END AS embedded_chunks,
  d.linked_version
FROM coa_internal.listed_documents AS d
LEFT JOIN coa_internal.document_revisions AS r ON (r.document_id, r.revision) = (d.id, d.revision);
COMMENT ON VIEW coa.documents IS 'The documents and text columns that the role may read';
GRANT SELECT ON coa.documents TO PUBLIC;
