-- The classes and properties that imported ontologies name, once each. src/ontology/axioms.cpp defines the JSON.

CREATE VIEW coa_internal.imported_terms AS
SELECT i.namespace_id, t.iri, regexp_replace(t.iri, '^.*[#/]', '') AS name,
  bool_or((i.definition -> 'class')::boolean) AS is_class, bool_or((i.definition -> 'property')::boolean) AS is_property,
  CASE WHEN bool_or((i.definition -> 'literal')::boolean) THEN 'literal' ELSE 'link' END AS kind,
  nullif(max(i.definition ->> 'label'), '') AS label,
  nullif(max(i.definition ->> 'description'), '') AS description,
  nullif(regexp_replace(max(i.definition ->> 'domain'), '^.*[#/]', ''), '') AS domain_name,
  nullif(max(i.definition ->> 'range'), '') AS range,
  coalesce(array_agg(DISTINCT superclass) FILTER (WHERE superclass IS NOT NULL), '{}') AS superclasses
FROM coa_internal.items AS i
CROSS JOIN LATERAL (SELECT i.mentions[1] AS iri) AS t
LEFT JOIN jsonb_array_elements_text(i.definition -> 'superclasses') AS superclass ON true
WHERE i.kind = 'axioms' AND i.until_version IS NULL AND i.mentions @> '{<term>}'
  AND NOT EXISTS (SELECT FROM coa_internal.items AS own
                  WHERE own.namespace_id = i.namespace_id AND own.kind IN ('class', 'property')
                    AND own.name = t.iri COLLATE "C" AND own.until_version IS NULL)
GROUP BY i.namespace_id, t.iri;
COMMENT ON VIEW coa_internal.imported_terms IS
  'The classes and properties that imported ontologies name and induction does not, once each';
