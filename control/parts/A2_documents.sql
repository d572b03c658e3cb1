-- Adding, listing and dropping documents.

CREATE FUNCTION coa_internal.read_file(name text, content bytea, format text, encoding text, timeout_ms bigint)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'coa_read_file';
COMMENT ON FUNCTION coa_internal.read_file IS
  'Has the program coa_extract read a file, and returns {format, title, pages, text, chunks}';

CREATE TYPE coa_internal.cut_chunk AS (
  number integer, heading text, page integer, start_offset integer, end_offset integer, text text
);
COMMENT ON TYPE coa_internal.cut_chunk IS 'A chunk as it is cut from a text, before it is stored';

CREATE FUNCTION coa_internal.document_format(name text, options jsonb) RETURNS text
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
  formats jsonb := '{"text": "text", "txt": "text", "markdown": "markdown", "md": "markdown", "html": "html",
                     "htm": "html", "xhtml": "html", "pdf": "pdf", "docx": "docx"}';
  given text := lower(options ->> 'format' COLLATE "C");
BEGIN
  IF NOT formats ? given THEN
    RAISE invalid_parameter_value USING MESSAGE = format('unknown document format "%s"', options ->> 'format'),
      HINT = 'The formats are text, markdown, html, pdf and docx.';
  END IF;
  RETURN formats ->> coalesce(given, lower(substring(name FROM '\.([^.]*)$') COLLATE "C"));
END
$$;
COMMENT ON FUNCTION coa_internal.document_format IS
  'A document''s format by the option, or else by its name''s ending; NULL leaves it to the content';

-- The file is read before the namespace is locked, which a slow parser should not hold up.
CREATE FUNCTION coa_internal.store_file(new_name text, content bytea, file_format text, encoding text, options jsonb,
                                        space coa_internal.namespaces) RETURNS integer
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
  file jsonb := coa_internal.read_file(new_name, content, file_format, encoding,
                                       coalesce(coa_internal.whole_option(options, 'timeout_ms', 1, 600000), 60000));
  linking boolean := coa_internal.boolean_option(options, 'link', true);
  as_glossary boolean := coa_internal.boolean_option(options, 'glossary', NULL);
  digest text := encode(sha256(content), 'hex');
  document coa_internal.documents;
  audience bigint;
BEGIN
  space := coa_internal.lock_namespace(space.name, 'steward');
  document := coa_internal.document_to_replace(space, new_name, false);
  audience := coa_internal.audience_option(space, options, document.audience_id);
  IF document.id IS NULL THEN
    INSERT INTO coa_internal.documents (namespace_id, name, revision, audience_id, is_glossary, added_by)
    VALUES (space.id, new_name, 1, audience, as_glossary, coa_internal.caller_name()) RETURNING * INTO document;
  ELSE
    PERFORM coa_internal.move_document(document, audience);
    UPDATE coa_internal.documents SET is_glossary = coalesce(as_glossary, is_glossary) WHERE id = document.id
    RETURNING * INTO document;
    IF EXISTS (SELECT FROM coa_internal.document_revisions
               WHERE (document_id, revision) = (document.id, document.revision) AND sha256 = digest
                 AND format = file ->> 'format' AND text = file ->> 'text') THEN
      PERFORM coa_internal.link_documents(space, ARRAY[document.id]) WHERE linking;
      RETURN document.revision;
    END IF;
    PERFORM coa_internal.index_document(document, true);
    DELETE FROM coa_internal.embeddings WHERE document_id = document.id;
    DELETE FROM coa_internal.mentions WHERE document_id = document.id;
    DELETE FROM coa_internal.document_terms WHERE document_id = document.id AND status = 'pending';
    UPDATE coa_internal.documents
    SET revision = revision + 1, linked_version = NULL, added_at = now(), added_by = coa_internal.caller_name()
    WHERE id = document.id RETURNING * INTO document;
  END IF;

  INSERT INTO coa_internal.document_revisions (document_id, revision, format, title, pages, chunks, bytes, sha256, text,
                                               added_by)
  VALUES (document.id, document.revision, file ->> 'format', nullif(file ->> 'title', ''),
          nullif((file -> 'pages')::integer, 0), jsonb_array_length(file -> 'chunks'), length(content), digest,
          file ->> 'text', document.added_by);
  INSERT INTO coa_internal.chunks (document_id, revision, number, heading, page, start_offset, end_offset, text)
  SELECT document.id, document.revision, number, nullif(heading, ''), nullif(page, 0), start_offset, end_offset, text
  FROM jsonb_populate_recordset(NULL::coa_internal.cut_chunk, file -> 'chunks');
  PERFORM coa_internal.index_document(document, false);
  PERFORM coa_internal.link_documents(space, ARRAY[document.id]) WHERE linking;
  PERFORM coa_internal.embed_later(space);
  RETURN document.revision;
END
$$;
COMMENT ON FUNCTION coa_internal.store_file IS
  'Reads, stores, indexes and links a file, as a new revision if it has changed; returns the revision';

CREATE FUNCTION coa_internal.add_file(name text, content bytea, options jsonb, namespace text) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'steward');
BEGIN
  PERFORM coa_internal.check_options(options, '{format,roles,glossary,link,timeout_ms,encoding}'),
    coa_internal.check_name(name, 'document', 1000), coa_internal.require(content, 'content');
  -- ICU would read anything else as a path or an option.
  IF options ->> 'encoding' COLLATE "C" !~ '^[\w-]{1,40}$' THEN
    RAISE invalid_parameter_value USING MESSAGE = format('invalid encoding "%s"', options ->> 'encoding');
  END IF;
  RETURN coa_internal.store_file(name, content, coa_internal.document_format(name, options), options ->> 'encoding',
                                 options, space);
END
$$;
COMMENT ON FUNCTION coa_internal.add_file IS
  'For coa.add_file: checks the options, and stores a document from its bytes';

CREATE FUNCTION coa_internal.add_document(name text, content text, options jsonb, namespace text) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'steward');
  text_format text;
BEGIN
  PERFORM coa_internal.check_options(options, '{format,roles,glossary,link,timeout_ms}'),
    coa_internal.check_name(name, 'document', 1000), coa_internal.require(content, 'content');
  text_format := coa_internal.document_format(name, options);
  IF text_format IN ('pdf', 'docx') AND options ->> 'format' IS NOT NULL THEN
    RAISE invalid_parameter_value USING MESSAGE = format('format "%s" is not text', text_format),
      HINT = 'Pass the bytes to coa.add_file(name, content).';
  END IF;
  -- Text under the name of a PDF was taken out of it already.
  RETURN coa_internal.store_file(name, convert_to(content, 'UTF8'), nullif(nullif(text_format, 'pdf'), 'docx'), 'UTF-8',
                                 options, space);
END
$$;
COMMENT ON FUNCTION coa_internal.add_document IS
  'For coa.add_document: checks the options, and stores a document from its text';

-- An owner can also drop a document that it may not read, such as one whose roles are gone.
CREATE FUNCTION coa_internal.drop_document(old_name text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  document coa_internal.documents;
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  SELECT * INTO document FROM coa_internal.documents
  WHERE namespace_id = space.id AND name = old_name AND coa_internal.caller_rank(space.id) = 3;
  IF NOT FOUND THEN
    document := coa_internal.find_document(space, old_name);
  END IF;
  PERFORM coa_internal.index_document(document, true) WHERE document.revision > 0;
  PERFORM coa_internal.withdraw_derived(document);
  PERFORM coa_internal.forget_documents(ARRAY[document.id]);
  PERFORM coa_internal.forget_unused_audience(document.audience_id);
END
$$;
COMMENT ON FUNCTION coa_internal.drop_document IS
  'For coa.drop_document: takes a document out of the index, withdraws what came of it, and deletes it';

CREATE FUNCTION coa_internal.forget_documents(ids bigint[]) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM coa_internal.embeddings WHERE document_id = ANY (ids);
  DELETE FROM coa_internal.mentions WHERE document_id = ANY (ids);
  DELETE FROM coa_internal.document_terms WHERE document_id = ANY (ids);
  DELETE FROM coa_internal.chunks WHERE document_id = ANY (ids);
  DELETE FROM coa_internal.document_revisions WHERE document_id = ANY (ids);
  DELETE FROM coa_internal.documents WHERE id = ANY (ids);
END
$$;
COMMENT ON FUNCTION coa_internal.forget_documents IS
  'Deletes documents with their revisions, chunks, vectors, mentions and terms';

CREATE FUNCTION coa_internal.forget_namespace_documents() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM coa_internal.forget_documents(ARRAY(SELECT id FROM coa_internal.documents WHERE namespace_id = OLD.id));
  PERFORM coa_internal.forget_unused_audience(id) FROM coa_internal.audiences WHERE namespace_id = OLD.id;
  RETURN NULL;
END
$$;
COMMENT ON FUNCTION coa_internal.forget_namespace_documents IS
  'Trigger: deletes the documents and audiences of a dropped namespace';
CREATE TRIGGER forget_documents AFTER DELETE ON coa_internal.namespaces
  FOR EACH ROW EXECUTE FUNCTION coa_internal.forget_namespace_documents();

CREATE FUNCTION coa_internal.document_text(wanted text, options jsonb, namespace text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'reader');
  document coa_internal.documents;
  whole text := coa_internal.text_of_row(space, wanted);
BEGIN
  PERFORM coa_internal.check_options(options, '{revision}');
  IF whole IS NOT NULL THEN
    RETURN whole;
  END IF;
  document := coa_internal.find_document(space, wanted);
  IF document.revision = 0 THEN
    RAISE wrong_object_type USING MESSAGE = format('"%s" is a text column', wanted),
      HINT = format('Name one of its rows, as in "%s/42".', wanted);
  END IF;
  RETURN (SELECT text FROM coa_internal.document_revisions WHERE document_id = document.id
          AND revision = coalesce(coa_internal.whole_option(options, 'revision', 1, document.revision), document.revision));
END
$$;
COMMENT ON FUNCTION coa_internal.document_text IS
  'For coa.document_text: the text of a file''s revision, or of a text column''s row as the caller reads it';

CREATE FUNCTION coa.add_document(name text, content text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS integer LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.add_document IS 'Adds or revises a document in plain text, Markdown or HTML; returns its revision';

CREATE FUNCTION coa.add_file(name text, content bytea, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS integer LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.add_file IS 'Adds or revises a document from the bytes of a PDF, DOCX or text file; returns its revision';

CREATE FUNCTION coa.drop_document(name text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_document IS 'Drops a document or text column, with its revisions and all that was derived from it';

CREATE FUNCTION coa.document_text(name text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS text LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.document_text IS 'The text that was read from a document, which the offsets of its passages count in';

-- OFFSET 0 keeps a reader's condition on the name from meeting a document that is hidden from it.
CREATE VIEW coa_internal.listed_documents AS
SELECT n.name AS namespace, d.*
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.visible_documents AS d ON d.namespace_id = n.id OFFSET 0;
COMMENT ON VIEW coa_internal.listed_documents IS
  'The documents that the current role may read, with the name of their namespace';

CREATE VIEW coa.document_revisions WITH (security_barrier) AS
SELECT d.namespace, d.name AS document, r.revision, r.revision = d.revision AS current, r.format, r.title, r.pages,
  r.chunks, r.bytes, r.sha256, r.added_at, r.added_by, d.iri || ':' || r.revision::text AS iri
FROM coa_internal.listed_documents AS d JOIN coa_internal.document_revisions AS r ON r.document_id = d.id;
COMMENT ON VIEW coa.document_revisions IS 'Every revision of the documents that the role may read';

-- A role that is limited to templates or lists may not search, so it may not page through the text either.
CREATE FUNCTION coa_internal.reads_freely(in_namespace bigint) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN coa_internal.caller_rank(in_namespace) IS NOT NULL AND NOT EXISTS (
    SELECT FROM coa_internal.caller_limits(in_namespace) WHERE templates_only OR num_nonnulls(predicates, graphs) > 0);
END
$$;
COMMENT ON FUNCTION coa_internal.reads_freely IS
  'Whether the caller may use a namespace with no limit to templates or lists';
CREATE FUNCTION coa_runtime.reads_freely(in_namespace bigint) RETURNS boolean
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa_runtime.reads_freely IS 'Whether the caller is a reader with no limit to templates or lists.';

CREATE VIEW coa.passages WITH (security_barrier) AS
SELECT n.name AS namespace, d.name AS document, p.revision, p.current, p.chunk, p.heading, p.page, p.start_offset,
  p.end_offset, p.text, p.iri
FROM (SELECT * FROM coa_internal.visible_namespaces WHERE coa_runtime.reads_freely(id) OFFSET 0) AS n
JOIN coa_internal.listed_documents AS d ON d.namespace_id = n.id
JOIN coa_internal.visible_passages AS p ON p.document_id = d.id;
COMMENT ON VIEW coa.passages IS 'The chunks of every revision of the documents that the role may read';

GRANT SELECT ON coa.document_revisions, coa.passages TO PUBLIC;
