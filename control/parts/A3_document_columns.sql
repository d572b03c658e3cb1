-- A text column as a source of documents. Its rows are read as the caller whenever they are needed, and the row with
-- the key 42 of the source "notes" is the document "notes/42".

CREATE FUNCTION coa_internal.pairs_as_caller(query text) RETURNS TABLE (key text, value text)
LANGUAGE c STABLE STRICT AS 'MODULE_PATHNAME', 'coa_pairs_as_caller';
COMMENT ON FUNCTION coa_internal.pairs_as_caller IS 'Runs a query of two text columns with the caller''s rights';
CREATE FUNCTION coa_internal.cut_text(text text) RETURNS jsonb
LANGUAGE c IMMUTABLE STRICT AS 'MODULE_PATHNAME', 'coa_cut_text';
COMMENT ON FUNCTION coa_internal.cut_text IS 'Cuts the text of a row into chunks, as JSON';

CREATE FUNCTION coa_internal.rows_query(source coa_internal.documents) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT format('SELECT %s AS key, %I::text AS value FROM %I.%I WHERE %s AND %s',
    (SELECT string_agg(format('coa_runtime.iri_segment(to_json(%I) #>> ''{}'')', k), ' || ''/'' || ')
     FROM unnest(source.key_columns) AS k),
    source.column_name, source.table_schema, source.table_name,
    (SELECT string_agg(format('%I IS NOT NULL', k), ' AND ') FROM unnest(source.key_columns || source.column_name) AS k),
    coalesce((SELECT string_agg(piece || coalesce(quote_ident(columns[place]), ''), '' ORDER BY place)
              FROM jsonb_array_elements_text(filter -> 'pieces') WITH ORDINALITY AS p(piece, place)), 'true'))
  FROM (SELECT (SELECT definition FROM coa_internal.items
                WHERE namespace_id = source.namespace_id AND kind = 'filter' AND until_version IS NULL
                  AND name = coa_internal.table_mention(source.table_schema, source.table_name) COLLATE "C")) AS f(filter),
    LATERAL (SELECT ARRAY(SELECT jsonb_array_elements_text(filter -> 'columns'))) AS c(columns)
  WHERE coa_internal.may_read_columns(source.table_schema, source.table_name,
                                      source.key_columns || source.column_name || columns)
$$;
COMMENT ON FUNCTION coa_internal.rows_query IS
  'SQL for the key and text of each row that passes a text column''s filter; NULL if the caller could not run it';

CREATE FUNCTION coa_internal.visible_columns(in_namespace bigint) RETURNS SETOF coa_internal.documents
LANGUAGE sql STABLE AS $$
  SELECT d.* FROM coa_internal.documents AS d JOIN coa_internal.visible_audiences AS a ON a.id = d.audience_id
  WHERE d.namespace_id = in_namespace AND d.revision = 0
$$;
COMMENT ON FUNCTION coa_internal.visible_columns IS 'The text columns of a namespace in whose audience the caller is';

CREATE FUNCTION coa_internal.named_rows_query(source coa_internal.documents, wanted text) RETURNS text
LANGUAGE sql STABLE
RETURN CASE WHEN coalesce(wanted = source.name, true) THEN coa_internal.rows_query(source)
            WHEN starts_with(wanted, source.name || '/') THEN 'SELECT * FROM (' || coa_internal.rows_query(source)
              || ') AS r WHERE key = ' || quote_literal(substr(wanted, length(source.name) + 2)) END;
COMMENT ON FUNCTION coa_internal.named_rows_query IS
  'SQL for the rows that a name such as "notes/42" can mean; for all rows with NULL or the source''s own name';

CREATE FUNCTION coa_internal.text_of_row(space coa_internal.namespaces, wanted text) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT r.value FROM coa_internal.visible_columns(space.id) AS d,
    coa_internal.pairs_as_caller(coa_internal.named_rows_query(d, wanted)) AS r
  WHERE d.name <> wanted LIMIT 1
$$;
COMMENT ON FUNCTION coa_internal.text_of_row IS
  'The text of the row that a name such as "notes/42" means, read as the caller, or NULL';

CREATE FUNCTION coa_internal.live_chunks(source coa_internal.documents, wanted text) RETURNS SETOF coa_internal.chunks
LANGUAGE sql STABLE AS $$
  SELECT c.* FROM coa_internal.pairs_as_caller(
    'SELECT key, encode(sha256(convert_to(value, ''UTF8'')), ''hex'') FROM ('
    || coa_internal.named_rows_query(source, wanted) || ') AS r') AS r
  JOIN coa_internal.chunks AS c ON (c.document_id, c.revision, c.row_key) = (source.id, 0, r.key)
  WHERE c.row_digest = decode(r.value, 'hex')
$$;
COMMENT ON FUNCTION coa_internal.live_chunks IS
  'The copied chunks of the rows that the caller can read now, and whose text is still the same';

-- Only a caller who sees every row can tell that one is gone.
CREATE FUNCTION coa_internal.copy_rows(source coa_internal.documents) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  query text := coa_internal.rows_query(source);
  sees_all boolean := coa_internal.may_see_rows(source.table_schema, source.table_name, ARRAY[source.column_name],
                                                source.added_by, NULL);
BEGIN
  WITH stale AS (
    DELETE FROM coa_internal.chunks WHERE id IN (
      SELECT c.id FROM coa_internal.chunks AS c LEFT JOIN coa_internal.pairs_as_caller(query) AS r ON r.key = c.row_key
      WHERE c.document_id = source.id AND coalesce(c.row_digest <> sha256(convert_to(r.value, 'UTF8')), sees_all))
    RETURNING id
  ), unlinked AS (DELETE FROM coa_internal.mentions WHERE chunk_id IN (TABLE stale))
  DELETE FROM coa_internal.embeddings WHERE chunk_id IN (TABLE stale);
  INSERT INTO coa_internal.chunks (document_id, revision, row_key, row_digest, number, start_offset, end_offset, text)
  SELECT source.id, 0, r.key, r.digest, c.number, c.start_offset, c.end_offset, c.text
  FROM (SELECT *, sha256(convert_to(value, 'UTF8')) AS digest FROM coa_internal.pairs_as_caller(query) AS r
        WHERE octet_length(key) <= 2000 AND NOT EXISTS (
          SELECT FROM coa_internal.chunks WHERE (document_id, revision, row_key) = (source.id, 0, r.key)) OFFSET 0) AS r,
    jsonb_populate_recordset(NULL::coa_internal.cut_chunk, coa_internal.cut_text(r.value)) AS c
  ON CONFLICT DO NOTHING;
END
$$;
COMMENT ON FUNCTION coa_internal.copy_rows IS
  'Brings the copied chunks of a text column up to date, reading its rows as the caller';

CREATE FUNCTION coa_internal.move_document_columns(in_namespace bigint, renaming jsonb) RETURNS void
LANGUAGE sql AS $$
  UPDATE coa_internal.documents AS d
  SET table_schema = coalesce(r.new_schema, d.table_schema),
    table_name = CASE WHEN r.column IS NULL THEN r.new_name ELSE d.table_name END,
    column_name = CASE d.column_name WHEN r.column THEN r.new_name ELSE d.column_name END,
    key_columns = array_replace(d.key_columns, r.column, r.new_name)
  FROM jsonb_to_record(renaming) AS r(schema text, "table" text, "column" text, new_schema text, new_name text)
  WHERE (d.namespace_id, d.table_schema, d.table_name) = (in_namespace, r.schema, r.table)
$$;
COMMENT ON FUNCTION coa_internal.move_document_columns IS
  'Makes the text columns of a namespace follow one row of coa_internal.renamings()';

CREATE FUNCTION coa_internal.key_of_source(target coa_internal.target, options jsonb) RETURNS text[]
LANGUAGE plpgsql STABLE AS $$
DECLARE
  key text[] := (SELECT columns FROM coa_internal.keys
                 WHERE table_id = target.table_id AND present AND status <> 'rejected' AND NOT unconfirmed
                 ORDER BY is_primary DESC, id LIMIT 1);
BEGIN
  IF options ? 'key' THEN
    RETURN coa_internal.resolve_columns(target, coa_internal.list_option(options, 'key'), 'key');
  ELSIF key IS NULL THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('table %I.%I has no key to name its rows by', target.table_schema, target.table_name),
      HINT = 'Call coa.set_key(target, columns), or list the columns in the option "key".';
  END IF;
  RETURN key;
END
$$;
COMMENT ON FUNCTION coa_internal.key_of_source IS
  'The columns that name a text column''s rows: those of the option "key", or else a key of its table';

CREATE FUNCTION coa_internal.add_document_column(new_name text, target text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  resolved coa_internal.target := coa_internal.resolve_target(space.id, target);
  former coa_internal.documents;
  source coa_internal.documents;
BEGIN
  PERFORM coa_internal.check_options(options, '{roles,key}'), coa_internal.check_name(new_name, 'document', 1000);
  IF NOT EXISTS (SELECT FROM coa_internal.columns WHERE id = resolved.column_id AND type_category = 'S') THEN
    RAISE datatype_mismatch USING MESSAGE = format('%s is not a text column', coa_internal.target_text(resolved));
  END IF;
  former := coa_internal.document_to_replace(space, new_name, true);
  PERFORM coa_internal.forget_documents(ARRAY[former.id]);
  INSERT INTO coa_internal.documents (namespace_id, name, revision, table_schema, table_name, column_name, key_columns,
                                      audience_id, added_by)
  VALUES (space.id, new_name, 0, resolved.table_schema, resolved.table_name, resolved.column_name,
          coa_internal.key_of_source(resolved, options), coa_internal.audience_option(space, options, former.audience_id),
          coa_internal.caller_name())
  RETURNING * INTO source;
  IF coa_internal.rows_query(source) IS NULL THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied for column %s', coa_internal.target_text(resolved)),
      HINT = 'It takes SELECT on the column, on the key and on what the table''s filter reads.';
  END IF;
  PERFORM coa_internal.forget_unused_audience(former.audience_id), coa_internal.copy_rows(source);
  PERFORM coa_internal.link_documents(space, ARRAY[source.id]), coa_internal.embed_later(space);
END
$$;
COMMENT ON FUNCTION coa_internal.add_document_column IS
  'For coa.add_document_column: registers a text column, then copies and links its chunks';

CREATE FUNCTION coa.add_document_column(name text, target text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.add_document_column IS 'Makes each row of a text column a document, read live with the caller''s rights';
