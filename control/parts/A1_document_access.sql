-- Finding a document by name, and limiting it to roles.

-- One answer for a hidden document and a missing one.
CREATE FUNCTION coa_internal.find_document(space coa_internal.namespaces, wanted text) RETURNS coa_internal.documents
LANGUAGE plpgsql STABLE AS $$
DECLARE
  document coa_internal.documents;
BEGIN
  PERFORM coa_internal.require(wanted, 'name');
  SELECT * INTO document FROM coa_internal.documents
  WHERE id = (SELECT id FROM coa_internal.visible_documents WHERE namespace_id = space.id AND name = wanted);
  IF NOT FOUND THEN
    RAISE undefined_object USING MESSAGE = format('namespace "%s" has no document "%s"', space.name, wanted),
      HINT = coa_internal.suggestion(wanted,
        ARRAY(SELECT name FROM coa_internal.visible_documents WHERE namespace_id = space.id LIMIT 10000),
        'The view coa.documents lists those that you may read.');
  END IF;
  RETURN document;
END
$$;
COMMENT ON FUNCTION coa_internal.find_document IS
  'A document that the caller may read, by name, or an error with the nearest names';

CREATE FUNCTION coa_internal.document_to_replace(space coa_internal.namespaces, wanted text, as_column boolean)
RETURNS coa_internal.documents LANGUAGE plpgsql STABLE AS $$
DECLARE
  document coa_internal.documents;
BEGIN
  SELECT * INTO document FROM coa_internal.documents WHERE namespace_id = space.id AND name = wanted;
  IF NOT FOUND THEN
    RETURN document;
  ELSIF NOT EXISTS (SELECT FROM coa_internal.visible_documents WHERE id = document.id) THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied to use the document name "%s"', wanted),
      HINT = 'Choose another name.';
  ELSIF as_column <> (document.revision = 0) THEN
    RAISE duplicate_object USING
      MESSAGE = format('"%s" is already the name of a %s', wanted, CASE WHEN as_column THEN 'file' ELSE 'text column' END),
      HINT = 'Choose another name, or call coa.drop_document(name) first.';
  END IF;
  RETURN document;
END
$$;
COMMENT ON FUNCTION coa_internal.document_to_replace IS
  'The document that is about to be replaced, or NULLs; an error if it is hidden or of the other kind';

-- The caller is added, so that nobody hides a document from itself.
CREATE FUNCTION coa_internal.audience_of(space coa_internal.namespaces, given text[]) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  names text[] := ARRAY(SELECT coa_internal.existing_role(unnest(coa_internal.clean_list(given, 'roles'))));
  audience bigint;
BEGIN
  IF given IS NULL OR 'public' = ANY (names) THEN
    names := NULL;
  ELSE
    IF NOT EXISTS (SELECT FROM unnest(names) AS n WHERE pg_has_role(coa_internal.caller(), n, 'USAGE')) THEN
      names := names || coa_internal.caller_name();
    END IF;
    names := ARRAY(SELECT n FROM unnest(names) AS n GROUP BY n ORDER BY n COLLATE "C");
  END IF;

  SELECT id INTO audience FROM coa_internal.audiences AS a
  WHERE namespace_id = space.id AND roles IS NOT DISTINCT FROM names AND coalesce(cardinality(names), 0) = (
    SELECT count(*) FROM coa_internal.audience_roles WHERE audience_id = a.id AND pg_get_userbyid(role_id) = role_name);
  IF NOT FOUND THEN
    INSERT INTO coa_internal.audiences (namespace_id, roles) VALUES (space.id, names) RETURNING id INTO audience;
    INSERT INTO coa_internal.audience_roles (audience_id, role_name) SELECT audience, unnest(names);
  END IF;
  RETURN audience;
END
$$;
COMMENT ON FUNCTION coa_internal.audience_of IS 'The id of the audience of these roles, made if it is new';

CREATE FUNCTION coa_internal.audience_option(space coa_internal.namespaces, options jsonb, former bigint) RETURNS bigint
LANGUAGE sql AS $$
  SELECT coalesce(CASE WHEN options -> 'roles' IS NULL THEN former END,
                  coa_internal.audience_of(space, coa_internal.list_option(jsonb_strip_nulls(options), 'roles')))
$$;
COMMENT ON FUNCTION coa_internal.audience_option IS
  'The audience by the option "roles", where null means every reader; without it, the former one';

CREATE FUNCTION coa_internal.forget_unused_audience(audience bigint) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  IF NOT EXISTS (SELECT FROM coa_internal.documents WHERE audience_id = audience) THEN
    PERFORM coa_internal.clear_index(audience), coa_internal.drop_vector_indexes(audience);
    DELETE FROM coa_internal.audience_roles WHERE audience_id = audience;
    DELETE FROM coa_internal.audiences WHERE id = audience;
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.forget_unused_audience IS
  'Deletes an audience that has no document left, with its indexes';

CREATE FUNCTION coa_internal.move_document(document coa_internal.documents, audience bigint) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  former bigint := document.audience_id;
BEGIN
  IF audience = former THEN
    RETURN;
  END IF;
  PERFORM coa_internal.index_document(document, true) WHERE document.revision > 0;
  UPDATE coa_internal.documents SET audience_id = audience WHERE id = document.id RETURNING * INTO document;
  PERFORM coa_internal.index_document(document, false) WHERE document.revision > 0;
  UPDATE coa_internal.embeddings SET audience_id = audience WHERE document_id = document.id AND document.revision > 0;
  PERFORM coa_internal.forget_unused_audience(former);
END
$$;
COMMENT ON FUNCTION coa_internal.move_document IS 'Gives a document to another audience, with its postings and vectors';

CREATE FUNCTION coa_internal.limit_document(wanted text, roles text[], options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  PERFORM coa_internal.move_document(coa_internal.find_document(space, wanted), coa_internal.audience_of(space, roles));
END
$$;
COMMENT ON FUNCTION coa_internal.limit_document IS
  'For coa.limit_document: moves a document to the audience of the given roles';

CREATE FUNCTION coa.limit_document(name text, roles text[], options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.limit_document IS 'Lets only these roles read a document, or with NULL every reader';
