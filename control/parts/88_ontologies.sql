-- Imported ontologies. src/ontology/axioms.h describes their items.

CREATE FUNCTION coa_internal.read_ontology(document text, format text, base text, iri text) RETURNS jsonb
LANGUAGE c IMMUTABLE AS 'MODULE_PATHNAME', 'coa_read_ontology';
COMMENT ON FUNCTION coa_internal.read_ontology IS
  'Parses an OWL or RDFS document into its IRI, the items to publish and the axioms left out';

CREATE VIEW coa_internal.imported_ontologies AS
SELECT namespace_id, split_part(name, ' ', 1) COLLATE "default" AS iri, definition
FROM coa_internal.items WHERE kind = 'axioms' AND until_version IS NULL AND mentions @> '{<header>}';
COMMENT ON VIEW coa_internal.imported_ontologies IS
  'The IRI and header of each ontology in the current version of a namespace';

CREATE FUNCTION coa_internal.axioms_to_remove(in_namespace bigint, iri text, kept jsonb) RETURNS jsonb
LANGUAGE sql STABLE AS $$
  SELECT jsonb_agg(gone) FROM (
    SELECT kind, name FROM coa_internal.items
    WHERE namespace_id = in_namespace AND kind = 'axioms' AND until_version IS NULL AND starts_with(name, iri || ' ')
    EXCEPT
    SELECT * FROM jsonb_to_recordset(kept) AS i(kind text, name text)) AS gone
$$;
COMMENT ON FUNCTION coa_internal.axioms_to_remove IS
  'The items of an ontology that are not among the given ones, as removals to publish';

CREATE FUNCTION coa_internal.import_ontology(document text, format text, options jsonb, namespace text)
RETURNS TABLE (line integer, axiom text, effect text, reason text)
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  ontology jsonb;
BEGIN
  PERFORM coa_internal.check_options(options, '{base,iri}');
  ontology := coa_internal.read_ontology(document, format,
    coalesce(coa_internal.text_option(options, 'base'), space.base_iri || 'schema'), coa_internal.text_option(options, 'iri'));
  PERFORM coa_internal.publish(space.id, format('import ontology <%s>', ontology ->> 'iri'), ontology -> 'items',
                               coa_internal.axioms_to_remove(space.id, ontology ->> 'iri', ontology -> 'items'));
  RETURN QUERY
  SELECT * FROM jsonb_to_recordset(ontology -> 'omissions') AS o(line integer, axiom text, effect text, reason text);
END
$$;
COMMENT ON FUNCTION coa_internal.import_ontology IS
  'For coa.import_ontology: publishes an ontology in place of the one with its IRI';

CREATE FUNCTION coa_internal.drop_ontology(iri text, options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  known text[] := ARRAY(SELECT o.iri FROM coa_internal.imported_ontologies AS o WHERE o.namespace_id = space.id);
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.require(iri, 'iri');
  IF iri <> ALL (known) THEN
    RAISE undefined_object USING MESSAGE = format('namespace "%s" has no ontology <%s>', space.name, iri),
      HINT = coa_internal.suggestion(iri, known, 'The view coa.ontologies lists them.');
  END IF;
  RETURN coa_internal.publish(space.id, format('drop ontology <%s>', iri), NULL,
                              coa_internal.axioms_to_remove(space.id, iri, NULL));
END
$$;
COMMENT ON FUNCTION coa_internal.drop_ontology IS
  'For coa.drop_ontology: publishes a version without an ontology''s axioms';

CREATE FUNCTION coa.import_ontology(document text, format text DEFAULT NULL, options jsonb DEFAULT NULL,
                                    namespace text DEFAULT NULL)
RETURNS TABLE (line integer, axiom text, effect text, reason text)
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.import_ontology IS
  'Publishes an OWL or RDFS ontology that queries reason with, and lists the axioms that they cannot honour';

CREATE FUNCTION coa.drop_ontology(iri text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS bigint
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_ontology IS 'Publishes a version without an imported ontology, and returns its number';

CREATE VIEW coa.ontologies WITH (security_barrier) AS
SELECT n.name AS namespace, o.iri, nullif(o.definition ->> 'label', '') AS label,
  (o.definition -> 'triples')::bigint AS triples, (o.definition -> 'classes')::bigint AS classes,
  (o.definition -> 'properties')::bigint AS properties, (o.definition -> 'omissions')::bigint AS axioms_not_honoured
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.imported_ontologies AS o ON o.namespace_id = n.id;
COMMENT ON VIEW coa.ontologies IS 'The imported ontologies of the current version';
GRANT SELECT ON coa.ontologies TO PUBLIC;
