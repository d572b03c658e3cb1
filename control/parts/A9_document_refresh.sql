-- What is derived from documents, and bringing it up to date.

-- Labels are read once for many chunks, so linking documents together is quicker than one by one.
CREATE FUNCTION coa_internal.link_documents(space coa_internal.namespaces, ids bigint[]) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  tables jsonb := coa_internal.definable_tables(space.id);
BEGIN
  IF space.version > 0 THEN
    PERFORM coa_internal.link_chunks(space, array_agg(id)) FROM (
      SELECT c.id, row_number() OVER () / 1000 AS batch
      FROM coa_internal.documents AS d JOIN coa_internal.chunks AS c ON (c.document_id, c.revision) = (d.id, d.revision)
      WHERE d.id = ANY (ids)) AS numbered
    GROUP BY batch;
  END IF;
  PERFORM coa_internal.suggest_definitions(d, tables) FROM coa_internal.documents AS d
  WHERE d.id = ANY (ids) AND d.revision > 0 AND tables IS NOT NULL;
  UPDATE coa_internal.documents SET linked_version = space.version WHERE id = ANY (ids);
END
$$;
COMMENT ON FUNCTION coa_internal.link_documents IS 'Looks for mentions and definitions in some documents';

CREATE FUNCTION coa_internal.withdraw_derived(document coa_internal.documents) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space_name text := (SELECT name FROM coa_internal.namespaces WHERE id = document.namespace_id);
  published text[];
BEGIN
  PERFORM coa_internal.withdraw_definitions(document);
  WITH old AS (DELETE FROM coa_internal.document_terms WHERE document_id = document.id RETURNING iri, status)
  SELECT array_agg(iri) INTO published FROM old WHERE status = 'approved';
  IF published IS NOT NULL THEN
    PERFORM coa_internal.publish_document_terms(document.namespace_id);
    -- An imported copy of the namespace has the same IRIs.
    DELETE FROM coa_internal.mentions AS m USING coa_internal.documents AS d
    WHERE d.id = m.document_id AND d.namespace_id = document.namespace_id AND m.term = ANY (published)
      AND m.term NOT IN (SELECT iri FROM coa.classes WHERE namespace = space_name
                         UNION SELECT iri FROM coa.properties WHERE namespace = space_name);
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.withdraw_derived IS
  'Takes back the definitions and terms that came from a document, published or not';

CREATE FUNCTION coa_internal.rebuild_index(audience bigint) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM coa_internal.clear_index(audience);
  PERFORM coa_internal.index_document(d, false) FROM coa_internal.documents AS d WHERE audience_id = audience AND revision > 0;
END
$$;
COMMENT ON FUNCTION coa_internal.rebuild_index IS 'Builds an audience''s index of words anew from its documents';

CREATE FUNCTION coa_internal.refresh_step(space coa_internal.namespaces, arguments jsonb, state jsonb) RETURNS jsonb
LANGUAGE plpgsql SET jit = off AS $$
DECLARE
  ids bigint[];
  embedding jsonb;
  gone coa_internal.documents;
BEGIN
  IF state ? 'embedding' THEN
    embedding := coa_internal.embedding_step(space, state -> 'embedding');
    RETURN state || CASE
      WHEN embedding ? 'error' THEN jsonb_build_object('error', embedding -> 'error')
      WHEN embedding ? 'result' THEN jsonb_build_object('result', embedding -> 'result' || (state - '{after,embedding}'::text[]))
      ELSE jsonb_build_object('embedding', embedding) END;
  END IF;

  space := coa_internal.lock_namespace(space.name, 'steward');
  IF state = '{}' AND arguments -> 'reindex' = 'true' THEN
    PERFORM coa_internal.rebuild_index(id) FROM coa_internal.visible_audiences WHERE namespace_id = space.id;
  END IF;
  ids := ARRAY(SELECT id FROM coa_internal.visible_documents
               WHERE namespace_id = space.id AND id > coalesce(state -> 'after', '0')::bigint ORDER BY id LIMIT 200);
  PERFORM coa_internal.copy_rows(d) FROM coa_internal.documents AS d
  WHERE id = ANY (ids) AND revision = 0 AND coa_internal.rows_query(d) IS NOT NULL;
  FOR gone IN
    SELECT * FROM coa_internal.visible_columns(space.id) AS d
    WHERE state = '{}' AND (d.added_by = coa_internal.caller_name() OR coa_internal.caller_rank(space.id) = 3) AND NOT EXISTS (
      SELECT FROM pg_attribute WHERE attrelid = to_regclass(format('%I.%I', d.table_schema, d.table_name))
        AND attname = d.column_name::name)
  LOOP
    RAISE WARNING 'the column % of the documents "%" is gone',
      coa_internal.source_name(gone.table_schema, gone.table_name, gone.column_name), gone.name
      USING HINT = 'After a rename, call coa.follow_renames(). Otherwise an owner can call coa.drop_document(name).';
  END LOOP;
  PERFORM coa_internal.link_documents(space, ids);
  state := coa_internal.tallied(state, 'documents', cardinality(ids));
  PERFORM coa_internal.report_progress('link', (state -> 'documents')::bigint, count(*))
  FROM coa_internal.visible_documents WHERE namespace_id = space.id;
  RETURN state || CASE cardinality(ids) WHEN 200 THEN jsonb_build_object('after', ids[200]) ELSE '{"embedding": {}}' END;
END
$$;
COMMENT ON FUNCTION coa_internal.refresh_step IS
  'One step of coa.refresh_documents: links the next 200 of the caller''s documents, or after that embeds';

CREATE FUNCTION coa_internal.refresh_documents(options jsonb, namespace text) RETURNS jsonb
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'steward');
  arguments jsonb := coalesce(nullif(options, 'null'), '{}');
  state jsonb;
BEGIN
  PERFORM coa_internal.check_options(options, '{background,progress,reindex}'),
    coa_internal.boolean_option(options, 'reindex', false);
  IF coa_internal.wants_background(options) THEN
    RETURN jsonb_build_object('job', coa_internal.submit_job(space, 'documents', arguments));
  END IF;
  state := coa_internal.take_all_steps('documents', space.name, arguments);
  IF state ? 'error' THEN
    PERFORM coa_internal.raise_error(state -> 'error');
  END IF;
  RETURN state -> 'result';
END
$$;
COMMENT ON FUNCTION coa_internal.refresh_documents IS
  'For coa.refresh_documents: checks the options, then runs the steps or queues them as a job';

CREATE FUNCTION coa.refresh_documents(options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS jsonb
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.refresh_documents IS 'Looks for mentions and definitions again, and embeds the chunks that lack a vector';
