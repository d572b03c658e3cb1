-- Imported R2RML mappings. Each triples map is an item of the published version; src/mapping/r2rml.cpp has its JSON.

CREATE FUNCTION coa_internal.begin_mapping_import(options jsonb, namespace text,
                                                  OUT name text, OUT format text, OUT base text, OUT replace boolean)
LANGUAGE plpgsql AS $$
BEGIN
  name := (coa_internal.lock_namespace(namespace, 'steward')).name;
  PERFORM coa_internal.check_options(options, '{base,format,replace}');
  format := options ->> 'format';
  base := options ->> 'base';
  replace := coa_internal.boolean_option(options, 'replace', false);
END
$$;
COMMENT ON FUNCTION coa_internal.begin_mapping_import IS
  'For coa.import_mapping: locks the namespace for a steward, and reads the options';

CREATE FUNCTION coa.import_mapping(document text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'coa_import_mapping';
COMMENT ON FUNCTION coa.import_mapping IS
  'Publishes the triples maps of an R2RML document, in place of those with the same IRIs; returns the current version';

CREATE FUNCTION coa_internal.drop_mapping(triples_map text, options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql SET jit = off AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  known text[] := ARRAY(SELECT iri FROM coa_internal.published_maps WHERE namespace_id = space.id AND imported);
  dependents text[];
BEGIN
  PERFORM coa_internal.check_options(options, '{cascade}'), coa_internal.require(triples_map, 'triples_map');
  IF triples_map <> ALL (known) THEN
    RAISE undefined_object USING MESSAGE = format('imported triples map <%s> does not exist', triples_map),
      HINT = 'The view coa.mappings lists them. An induced one goes when its table is rejected.';
  END IF;

  WITH RECURSIVE links AS MATERIALIZED (
    SELECT m.iri AS child, parent #>> '{}' AS parent
    FROM coa_internal.published_maps AS m, jsonb_path_query(m.definition, 'strict $.**.parent_map') AS parent
    WHERE m.namespace_id = space.id
  ), reached(iri) AS (
    SELECT triples_map UNION SELECT links.child FROM reached JOIN links ON links.parent = reached.iri
  )
  SELECT array_agg(iri ORDER BY iri) INTO dependents FROM reached WHERE iri <> triples_map;
  IF NOT coa_internal.boolean_option(options, 'cascade', false) AND dependents IS NOT NULL THEN
    RAISE dependent_objects_still_exist USING
      MESSAGE = format('cannot drop triples map <%s> because others depend on it', triples_map),
      DETAIL = format('They include: <%s>.', array_to_string(dependents[:10], '>, <')),
      HINT = 'Replace those first, or drop them too with the option "cascade".';
  END IF;

  RETURN coa_internal.publish(space.id, format('drop triples map <%s>', triples_map), '[]', (
    SELECT jsonb_agg(jsonb_build_object('kind', 'triples_map', 'name', iri))
    FROM unnest(triples_map || dependents) AS iri));
END
$$;
COMMENT ON FUNCTION coa_internal.drop_mapping IS
  'For coa.drop_mapping: publishes a version without a triples map and, on cascade, those that depend on it';

CREATE FUNCTION coa.drop_mapping(triples_map text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_mapping IS 'Drops an imported triples map by its IRI, and returns the new version';

CREATE VIEW coa.mappings WITH (security_barrier) AS
SELECT n.name AS namespace, m.iri, CASE WHEN m.imported THEN 'imported' ELSE 'induced' END AS origin,
  m.only_table ->> 'schema' AS table_schema, m.only_table ->> 'name' AS table_name,
  m.definition #>> '{query,text}' AS sql, coalesce((m.definition #> '{query,opaque}')::boolean, false) AS opaque,
  m.definition #>> '{subject,value}' AS subject,
  ARRAY(SELECT jsonb_array_elements_text(m.definition -> 'classes')) AS classes,
  ARRAY(SELECT DISTINCT pair #>> '{predicate,value}'
        FROM jsonb_array_elements(m.definition -> 'predicate_objects') AS pair ORDER BY 1) AS predicates,
  m.since_version
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.published_maps AS m ON m.namespace_id = n.id;
COMMENT ON VIEW coa.mappings IS 'The triples maps of the current version; one over several tables has no table_name';
GRANT SELECT ON coa.mappings TO PUBLIC;
