-- The current version's triples maps as rows, and the classes and properties that the imported ones use.

CREATE VIEW coa_internal.published_maps AS
SELECT i.namespace_id, i.name COLLATE "default" AS iri, i.definition ? 'imported' AS imported, i.since_version,
  i.definition,
  coalesce(i.definition -> 'table', CASE WHEN jsonb_array_length(i.definition #> '{query,tables}') = 1
                                         THEN i.definition #> '{query,tables,0}' END) AS only_table
FROM coa_internal.items AS i
WHERE i.kind = 'triples_map' AND i.until_version IS NULL;
COMMENT ON VIEW coa_internal.published_maps IS
  'The triples maps of each current version, with the table of those that read just one';

CREATE VIEW coa_internal.imported_pairs AS
SELECT m.namespace_id, m.only_table, m.definition ? 'table' AS reads_table, m.definition -> 'classes' AS classes,
  pair #>> '{predicate,value}' AS predicate, pair -> 'object' AS object,
  pair #>> '{predicate,value}' = 'http://www.w3.org/1999/02/22-rdf-syntax-ns#type' AS gives_class
FROM coa_internal.published_maps AS m, jsonb_array_elements(m.definition -> 'predicate_objects') AS pair
WHERE m.imported AND pair #>> '{predicate,source}' = 'constant';
COMMENT ON VIEW coa_internal.imported_pairs IS
  'Each constant predicate of the imported triples maps, with its object map';

CREATE VIEW coa_internal.mapped_classes AS
SELECT namespace_id, iri, substring(iri FROM '[^#/:]*$') AS name,
  CASE WHEN count(DISTINCT only_table) = 1 AND every(only_table IS NOT NULL) THEN jsonb_agg(only_table) -> 0 END
    AS only_table
FROM (
  SELECT namespace_id, jsonb_array_elements_text(definition -> 'classes') AS iri, only_table
  FROM coa_internal.published_maps WHERE imported
  UNION
  SELECT namespace_id, object ->> 'value', only_table FROM coa_internal.imported_pairs
  WHERE gives_class AND object @> '{"source": "constant", "kind": "iri"}'
) AS used
WHERE NOT EXISTS (SELECT FROM coa_internal.items AS i WHERE i.namespace_id = used.namespace_id AND i.kind = 'class'
                  AND i.name = used.iri COLLATE "C" AND i.until_version IS NULL)
GROUP BY namespace_id, iri;
COMMENT ON VIEW coa_internal.mapped_classes IS
  'The classes of imported triples maps that the ontology does not describe; one from several tables has no table';

CREATE VIEW coa_internal.mapped_properties AS
SELECT DISTINCT p.namespace_id, p.predicate AS iri, substring(p.predicate FROM '[^#/:]*$') AS name,
  substring(class_iri FROM '[^#/:]*$') AS class,
  CASE p.object ->> 'kind' WHEN 'literal' THEN 'literal' ELSE 'link' END AS kind, p.object ->> 'datatype' AS range,
  p.only_table,
  CASE WHEN p.reads_table AND p.object ->> 'source' = 'column' THEN p.object ->> 'value' END AS column_name
FROM coa_internal.imported_pairs AS p LEFT JOIN jsonb_array_elements_text(p.classes) AS class_iri ON true
WHERE NOT p.gives_class AND NOT EXISTS (
  SELECT FROM coa_internal.items AS i
  WHERE i.mentions @> ARRAY[p.predicate, class_iri] AND i.namespace_id = p.namespace_id AND i.kind = 'shape'
    AND i.until_version IS NULL);
COMMENT ON VIEW coa_internal.mapped_properties IS
  'The properties of imported triples maps that no shape has, once for each table and each rr:class beside them';
