-- The templates that every namespace has.

CREATE FUNCTION coa_internal.add_builtin_template(name text, description text, parameters jsonb, columns text[],
  query text)
RETURNS void LANGUAGE sql AS $$
  INSERT INTO coa_internal.builtin_templates
    (namespace_id, name, version, description, parameters, input_schema, columns, query, created_at)
  VALUES (0, name, 0, description, parameters, coa_internal.input_schema(parameters), columns,
          'PREFIX coa: <urn:coa:schema#>' || query, NULL)
$$;
COMMENT ON FUNCTION coa_internal.add_builtin_template IS 'Stores a shipped template while the extension is installed';

SELECT coa_internal.add_builtin_template('get_primary_sources',
  'The columns, rows, passages and pages behind an assertion, or behind all that is said of a term, a metric or a row.',
  '{"entity": {"type": "iri", "required": true, "description":
    "An assertion as urn:coa:assertion:7, a term as :Lot, a metric as urn:coa:metric:NAME, or the IRI of a row."}}',
  '{assertion,status,source,kind,label,evidence}', $$
SELECT DISTINCT ?assertion ?status ?source ?kind ?label ?evidence
FROM <urn:coa:provenance>
{
  { SELECT DISTINCT ?assertion ?piece { $entity ^coa:about? ?assertion . ?assertion prov:wasDerivedFrom+ ?piece } }
  ?assertion coa:status ?status .
  ?piece prov:hadPrimarySource ?source .
  ?source coa:kind ?kind ; rdfs:label ?label .
  OPTIONAL { ?piece prov:value ?evidence }
}
ORDER BY ?assertion ?source
$$);

SELECT coa_internal.add_builtin_template('get_unvalidated_results',
  'The assertions that no steward has approved: those that await review, and those that were rejected.',
  '{"run": {"type": "string", "required": false, "description": "Only those that were recorded with this run."}}',
  '{assertion,kind,statement,status,agent,model,in_run,at}', $$
SELECT ?assertion ?kind ?statement ?status ?agent ?model ?in_run ?at
FROM <urn:coa:provenance>
{
  ?assertion coa:status ?status ; coa:kind ?kind ; prov:value ?statement ; prov:generatedAtTime ?at ;
    prov:wasAttributedTo/rdfs:label ?agent ; prov:wasGeneratedBy ?activity .
  OPTIONAL { ?activity coa:model ?model }
  OPTIONAL { ?activity coa:run ?in_run }
  FILTER(?status IN ("pending", "rejected") && (!BOUND($run) || ?in_run = $run))
}
ORDER BY ?at ?assertion
$$);

SELECT coa_internal.add_builtin_template('trace_revision',
  'Every revision of an assertion, or of what is said of a term, a metric or a row, oldest first, with who made it.',
  '{"entity": {"type": "iri", "required": true, "description":
    "An assertion as urn:coa:assertion:7, a term as :Lot, a metric as urn:coa:metric:NAME, or the IRI of a row."}}',
  '{revision,revises,kind,statement,status,agent,activity,at}', $$
SELECT DISTINCT ?revision ?revises ?kind ?statement ?status ?agent ?activity ?at
FROM <urn:coa:provenance>
{
  { SELECT DISTINCT ?revision { $entity (^coa:about|prov:wasRevisionOf|^prov:wasRevisionOf)* ?revision } }
  ?revision coa:status ?status ; coa:kind ?kind ; prov:generatedAtTime ?at ;
    prov:wasAttributedTo/rdfs:label ?agent ; prov:wasGeneratedBy/rdfs:label ?activity .
  OPTIONAL { ?revision prov:value ?statement }
  OPTIONAL { ?revision prov:wasRevisionOf ?revises }
}
ORDER BY ?at STRLEN(STR(?revision)) ?revision
$$);
