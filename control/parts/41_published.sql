-- The current version's classes and properties as rows. src/ontology/terms.cpp defines the JSON.

CREATE VIEW coa_internal.published_classes AS
SELECT i.namespace_id, i.name COLLATE "default" AS iri, split_part(i.name, '#', -1) COLLATE "default" AS name,
  i.definition #>> '{table,schema}' AS table_schema, i.definition #>> '{table,name}' AS table_name,
  ARRAY(SELECT jsonb_array_elements_text(i.definition -> 'key')) AS key_columns,
  ARRAY(SELECT jsonb_array_elements_text(i.definition -> 'superclasses')) AS superclasses,
  i.definition ->> 'label' AS label, i.definition -> 'words' AS words,
  i.definition #>> '{condition,predicate}' AS condition
FROM coa_internal.items AS i
WHERE i.kind = 'class' AND i.until_version IS NULL;
COMMENT ON VIEW coa_internal.published_classes IS
  'The induced and defined classes of each namespace''s current version';

CREATE VIEW coa_internal.published_properties AS
SELECT i.namespace_id, use ->> 'property' AS iri, split_part(use ->> 'property', '#', -1) AS name,
  i.definition ->> 'class' AS class_iri, place, CASE WHEN use ? 'link' THEN 'link' ELSE 'literal' END AS kind,
  coalesce(use #>> '{link,junction,schema}', i.definition #>> '{table,schema}') AS table_schema,
  coalesce(use #>> '{link,junction,name}', i.definition #>> '{table,name}') AS table_name,
  ARRAY(SELECT jsonb_array_elements_text(use -> 'columns')) AS columns,
  coalesce(use #>> '{link,class}', use ->> 'datatype') AS range,
  use ->> 'label' AS label, use -> 'words' AS words, use ->> 'origin' AS origin, use ->> 'role' AS role,
  (use -> 'personal')::boolean AS personal
FROM coa_internal.items AS i, jsonb_array_elements(i.definition -> 'properties') WITH ORDINALITY AS u(use, place)
WHERE i.kind = 'shape' AND i.until_version IS NULL;
COMMENT ON VIEW coa_internal.published_properties IS
  'The induced properties of each current version, once for each class that has them';
