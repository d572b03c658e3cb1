-- What is derived from a document, and bringing it up to date.

CREATE FUNCTION coa_internal.link_document(space coa_internal.namespaces, document coa_internal.documents) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE coa_internal.documents SET linked_version = space.version WHERE id = document.id;
END
$$;
