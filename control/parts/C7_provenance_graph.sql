-- Claims and evidence as PROV-O triples, and the function through which queries read a derived graph.

CREATE FUNCTION coa_internal.activity_of(stamp jsonb) RETURNS text
LANGUAGE sql STABLE
RETURN 'urn:coa:activity:' || encode(substr(sha256(convert_to(stamp::text, 'UTF8')), 1, 12), 'hex');
COMMENT ON FUNCTION coa_internal.activity_of IS 'The IRI of a stamp''s activity: what one agent did in one transaction';

CREATE FUNCTION coa_internal.triples_of_claim(c coa_internal.claim, wanted text) RETURNS SETOF coa_internal.triple
LANGUAGE sql STABLE AS $$
  SELECT c.iri, p, CASE p
      WHEN 'coa:kind' THEN c.kind
      WHEN 'prov:value' THEN c.value
      WHEN 'coa:origin' THEN c.origin
      WHEN 'coa:status' THEN c.status
      WHEN 'coa:confidence' THEN trim_scale(round(c.confidence::numeric, 4))::text
      WHEN 'prov:wasRevisionOf' THEN c.revises
      WHEN 'prov:generatedAtTime' THEN c.made ->> 'at'
      WHEN 'prov:wasAttributedTo' THEN coa_internal.node('agent', c.made ->> 'by')
      WHEN 'prov:wasGeneratedBy' THEN coa_internal.activity_of(c.made) END
  FROM unnest(CASE WHEN wanted IS NOT NULL THEN ARRAY[wanted] ELSE
    '{coa:kind,prov:value,coa:origin,coa:status,coa:confidence,prov:wasRevisionOf,prov:generatedAtTime,
      prov:wasAttributedTo,prov:wasGeneratedBy}' END) AS p
$$;
COMMENT ON FUNCTION coa_internal.triples_of_claim IS
  'The triples of one claim''s own fields, for one predicate or with NULL for all';

CREATE FUNCTION coa_internal.triples_of_activity(stamp jsonb) RETURNS SETOF coa_internal.triple
LANGUAGE sql STABLE AS $$
  SELECT t.* FROM (SELECT coa_internal.activity_of(stamp) AS activity,
    coa_internal.node('agent', stamp ->> 'by') AS agent,
                     coa_internal.node('model', stamp ->> 'model') AS model OFFSET 0) AS n,
    LATERAL (VALUES
      (activity, 'rdf:type', coa_internal.expanded('prov:Activity')),
      (activity, 'rdf:type', CASE WHEN stamp ? 'verdict' THEN coa_internal.expanded('coa:Review') END),
      (activity, 'rdfs:label', coalesce(stamp ->> 'did', 'review')),
      (activity, 'prov:endedAtTime', stamp ->> 'at'),
      (activity, 'prov:wasAssociatedWith', agent),
      (activity, 'prov:wasAssociatedWith', model),
      (activity, 'coa:model', stamp ->> 'model'),
      (activity, 'coa:modelId', stamp ->> 'model_id'),
      (activity, 'coa:prompt', stamp ->> 'prompt'),
      (activity, 'coa:promptVersion', stamp ->> 'prompt_version'),
      (activity, 'coa:run', stamp ->> 'run'),
      (activity, 'coa:version', stamp ->> 'version'),
      (activity, 'coa:verdict', stamp ->> 'verdict'),
      (activity, 'rdfs:comment', stamp ->> 'comment'),
      (model, 'rdf:type', coa_internal.expanded('prov:Agent')),
      (model, 'rdf:type', coa_internal.expanded('prov:SoftwareAgent')),
      (model, 'rdfs:label', stamp ->> 'model')) AS t(s, p, o)
  UNION ALL
  SELECT * FROM coa_internal.agent_triples(stamp ->> 'by')
$$;
COMMENT ON FUNCTION coa_internal.triples_of_activity IS
  'The PROV-O triples of a stamp''s activity, with its agent and model';

CREATE FUNCTION coa_internal.triples_of_claims(claims coa_internal.claim[],
  wanted text) RETURNS SETOF coa_internal.triple
LANGUAGE plpgsql STABLE SET jit = off AS $$
BEGIN
  RETURN QUERY SELECT t.* FROM unnest(claims) AS c, coa_internal.triples_of_claim(c, wanted) AS t WHERE t.o IS NOT NULL;
  IF coalesce(wanted = 'rdf:type', true) THEN
    RETURN QUERY SELECT c.iri, 'rdf:type', coa_internal.expanded(class)
      FROM unnest(claims) AS c, unnest('{coa:Assertion,prov:Entity}'::text[]) AS class;
  END IF;
  IF coalesce(wanted IN ('coa:review', 'prov:used'), true) THEN
    RETURN QUERY SELECT t.* FROM unnest(claims) AS c, jsonb_array_elements(c.reviews) AS review,
      coa_internal.activity_of(review) AS activity,
      LATERAL (VALUES (c.iri, 'coa:review', activity), (activity, 'prov:used', c.iri)) AS t(s, p, o);
  END IF;
  IF coalesce(wanted NOT IN ('coa:kind', 'prov:value', 'coa:origin', 'coa:status', 'coa:review', 'prov:used',
                             'prov:wasRevisionOf', 'prov:wasGeneratedBy', 'prov:wasAttributedTo'), true) THEN
    RETURN QUERY SELECT t.*
      FROM (SELECT made FROM unnest(claims) UNION SELECT jsonb_array_elements(reviews) FROM unnest(claims)) AS stamps,
        coa_internal.triples_of_activity(made) AS t
      WHERE t.p = coalesce(wanted, t.p);
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.triples_of_claims IS 'The triples of some claims, with their reviews and activities';

-- Each branch has a constant predicate, so a query for one runs just that branch.
CREATE FUNCTION coa_internal.triples_of_evidence(pieces coa_internal.evidence[]) RETURNS SETOF coa_internal.triple
LANGUAGE sql STABLE AS $$
  SELECT claim, 'coa:evidence', iri FROM unnest(pieces)
  UNION ALL SELECT claim, 'prov:wasDerivedFrom', iri FROM unnest(pieces)
  UNION ALL SELECT iri, 'prov:wasDerivedFrom', coalesce(source, cites) FROM unnest(pieces)
  UNION ALL SELECT iri, 'prov:hadPrimarySource', source FROM unnest(pieces)
  UNION ALL SELECT iri, 'prov:value', value FROM unnest(pieces)
  UNION ALL SELECT iri, 'rdf:type', coa_internal.expanded('coa:Evidence') FROM unnest(pieces)
  UNION ALL SELECT source, 'rdf:type', coa_internal.expanded('coa:Source') FROM unnest(pieces)
  UNION ALL SELECT unnest(ARRAY[iri, source]), 'rdf:type', coa_internal.expanded('prov:Entity') FROM unnest(pieces)
  UNION ALL SELECT source, 'coa:kind', source_kind FROM unnest(pieces)
  UNION ALL SELECT source, 'rdfs:label', label FROM unnest(pieces)
  UNION ALL SELECT source, 'coa:document', coa_internal.node('document', document) FROM unnest(pieces)
  UNION ALL SELECT source, 'coa:chunk', chunk::text FROM unnest(pieces)
$$;
COMMENT ON FUNCTION coa_internal.triples_of_evidence IS 'The triples of some pieces of evidence and of their sources';

CREATE FUNCTION coa_internal.all_claims(space coa_internal.namespaces) RETURNS coa_internal.claim[]
LANGUAGE sql STABLE
RETURN coalesce(coa_internal.recalled('claims ' || space.id, NULL::coa_internal.claim[]),
                coa_internal.remembered('claims ' || space.id, ARRAY(SELECT c FROM coa_internal.claims(space) AS c)));
COMMENT ON FUNCTION coa_internal.all_claims IS
  'The caller''s claims as an array, worked out once for a query on a derived graph';

CREATE FUNCTION coa_internal.all_evidence(space coa_internal.namespaces) RETURNS coa_internal.evidence[]
LANGUAGE sql STABLE
RETURN coalesce(coa_internal.recalled('evidence ' || space.id, NULL::coa_internal.evidence[]),
                coa_internal.remembered('evidence ' || space.id, ARRAY(
                  SELECT e FROM coa_internal.stated_evidence(space) AS e
                  UNION ALL SELECT e FROM coa_internal.definition_evidence(space) AS e)));
COMMENT ON FUNCTION coa_internal.all_evidence IS
  'The caller''s evidence as an array, worked out once for a query on a derived graph';

CREATE FUNCTION coa_internal.claim_triples(space coa_internal.namespaces, wanted text) RETURNS SETOF coa_internal.triple
LANGUAGE sql STABLE AS $$
  SELECT * FROM coa_internal.triples_of_claims(coa_internal.all_claims(space), wanted)
$$;
COMMENT ON FUNCTION coa_internal.claim_triples IS
  'The part of <urn:coa:provenance> with the claims, and who made and reviewed them';

CREATE FUNCTION coa_internal.subject_triples(space coa_internal.namespaces,
  wanted text) RETURNS SETOF coa_internal.triple
LANGUAGE sql STABLE AS $$ SELECT claim, 'coa:about', subject FROM coa_internal.claim_subjects(space) $$;
COMMENT ON FUNCTION coa_internal.subject_triples IS
  'The part of <urn:coa:provenance> that says what each claim is about';

CREATE FUNCTION coa_internal.evidence_triples(space coa_internal.namespaces,
  wanted text) RETURNS SETOF coa_internal.triple
LANGUAGE plpgsql STABLE SET jit = off AS $$
DECLARE
  evidence coa_internal.evidence[] := coa_internal.all_evidence(space);
  claims coa_internal.claim[];
BEGIN
  RETURN QUERY SELECT * FROM coa_internal.triples_of_evidence(evidence) AS t WHERE wanted IS NULL OR t.p = wanted;
  IF coalesce(wanted = 'prov:used', true) THEN
    claims := coa_internal.all_claims(space);
    RETURN QUERY SELECT coa_internal.activity_of(c.made), 'prov:used', e.iri
      FROM unnest(evidence) AS e FULL JOIN unnest(claims) AS c ON c.iri = e.claim;  -- Never a nested loop.
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.evidence_triples IS
  'The part of <urn:coa:provenance> with the evidence and its sources';

SELECT coa_internal.add_graph_part('urn:coa:provenance', 'claim_triples', '{
  "rdf:type": "iri", "rdfs:label": "xsd:string", "rdfs:comment": "xsd:string", "prov:value": "xsd:string",
  "prov:wasRevisionOf": "iri", "prov:wasAttributedTo": "iri", "prov:wasGeneratedBy": "iri", "prov:used": "iri",
  "prov:wasAssociatedWith": "iri", "prov:generatedAtTime": "xsd:dateTime", "prov:endedAtTime": "xsd:dateTime",
  "coa:kind": "xsd:string", "coa:origin": "xsd:string", "coa:status": "xsd:string", "coa:confidence": "xsd:decimal",
  "coa:review": "iri", "coa:verdict": "xsd:string", "coa:model": "xsd:string", "coa:modelId": "xsd:string",
  "coa:prompt": "xsd:string", "coa:promptVersion": "xsd:string", "coa:run": "xsd:string",
    "coa:version": "xsd:integer"}');
SELECT coa_internal.add_graph_part('urn:coa:provenance', 'subject_triples', '{"coa:about": "iri"}');
SELECT coa_internal.add_graph_part('urn:coa:provenance', 'evidence_triples', '{
  "rdf:type": "iri", "rdfs:label": "xsd:string", "prov:value": "xsd:string", "prov:used": "iri",
  "prov:wasDerivedFrom": "iri", "prov:hadPrimarySource": "iri", "coa:evidence": "iri", "coa:kind": "xsd:string",
  "coa:document": "iri", "coa:chunk": "xsd:integer"}');

-- SQL that is saved in a view holds these numbers, so new types go at the end.
CREATE VIEW coa_internal.object_types AS
SELECT shape::integer, coa_internal.expanded(name) AS object_type, name
FROM unnest('{iri,xsd:string,rdf:langString,xsd:integer,xsd:decimal,xsd:double,xsd:boolean,xsd:date,xsd:dateTime,
              xsd:time,xsd:duration}'::text[]) WITH ORDINALITY AS t(name, shape);
COMMENT ON VIEW coa_internal.object_types IS
  'The types that an object in a derived graph can have, each with its number';

-- The graphs of assertions can hold any predicate.
CREATE VIEW coa_internal.derived_shapes AS
SELECT p.graph, t.shape, t.object_type, coa_internal.expanded(p.predicate) AS predicate
FROM coa_internal.graph_parts AS p JOIN coa_internal.object_types AS t USING (object_type)
UNION
SELECT graph, shape, object_type, NULL
FROM coa_internal.object_types, unnest('{urn:coa:assertions,urn:coa:assertions:approved}'::text[]) AS graph;
COMMENT ON VIEW coa_internal.derived_shapes IS
  'The predicates and object types of each derived graph, for the compiler';

CREATE FUNCTION coa_internal.asserted_graph(space coa_internal.namespaces, only_approved boolean, wanted text,
                                            wanted_type text) RETURNS TABLE (s text, p text, o text, lang text)
LANGUAGE plpgsql STABLE SET jit = off SET enable_nestloop = off AS $$
BEGIN
  IF EXISTS (SELECT FROM coa_internal.asserted_triples AS t
    WHERE t.object_type = wanted_type AND t.p = coalesce(wanted, t.p)) THEN
    RETURN QUERY SELECT DISTINCT t.s, t.p, t.o, t.lang
      FROM coa_internal.seen_assertions(space.id) AS seen JOIN coa_internal.assertion_states AS a USING (id)
      JOIN coa_internal.asserted_triples AS t ON t.assertion_id = a.id
      WHERE a.namespace_id = space.id AND t.object_type = wanted_type AND t.p = coalesce(wanted, t.p)
        AND CASE WHEN only_approved THEN a.state = 'approved' ELSE a.is_latest END;
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.asserted_graph IS
  'The triples of the latest, or of the approved, assertions that the caller sees';

CREATE FUNCTION coa_internal.derive_triples(namespace text, wanted_graph text, wanted text, wanted_shape integer)
RETURNS SETOF coa_runtime.triple LANGUAGE plpgsql STABLE SET jit = off AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'limited reader');
  wanted_type text := (SELECT object_type FROM coa_internal.object_types WHERE shape = wanted_shape);
  calls text;
BEGIN
  IF wanted_graph IN ('urn:coa:assertions', 'urn:coa:assertions:approved') THEN
    RETURN QUERY SELECT t.*, wanted_shape
      FROM coa_internal.asserted_graph(space, wanted_graph <> 'urn:coa:assertions', wanted, wanted_type) AS t;
    RETURN;
  END IF;
  SELECT string_agg(format('SELECT * FROM coa_internal.%I($1, %L) WHERE p = ANY (%L)', function_name,
                           CASE WHEN wanted IS NOT NULL THEN predicates[1] END, predicates), ' UNION ALL ')
  INTO calls FROM (
    SELECT function_name, array_agg(predicate) AS predicates FROM coa_internal.graph_parts
    WHERE graph = wanted_graph AND object_type = wanted_type
      AND coalesce(wanted = coa_internal.expanded(predicate), true)
    GROUP BY function_name) AS parts;
  IF calls IS NOT NULL THEN
    RETURN QUERY EXECUTE format(
      'SELECT s, coalesce($3, coa_internal.expanded(p)), o, $4, $2'
      ' FROM (SELECT DISTINCT * FROM (%s) AS t WHERE s IS NOT NULL AND o IS NOT NULL) AS t', calls)
      USING space, wanted_shape, wanted, ''::text;
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.derive_triples IS
  'Works out a derived graph''s triples of one predicate and object type, by calling its parts';

-- Paths and unions ask for one predicate many times over. A whole graph is not kept, since it may not fit in memory.
CREATE FUNCTION coa_internal.derived_triples(namespace text, graph text, predicate text, shape integer)
RETURNS SETOF coa_runtime.triple LANGUAGE plpgsql STABLE AS $$
DECLARE
  call text := (namespace, graph, predicate, shape);
  triples coa_runtime.triple[] := coa_internal.recalled(call, NULL::coa_runtime.triple[]);
BEGIN
  PERFORM coa_internal.require(namespace, 'namespace');
  IF predicate IS NULL THEN
    RETURN QUERY SELECT * FROM coa_internal.derive_triples(namespace, graph, predicate, derived_triples.shape);
  ELSIF triples IS NULL THEN
    triples := coa_internal.remembered(call, ARRAY(
      SELECT t FROM coa_internal.derive_triples(namespace, graph, predicate, derived_triples.shape) AS t));
  END IF;
  RETURN QUERY SELECT * FROM unnest(triples);
END
$$;
COMMENT ON FUNCTION coa_internal.derived_triples IS
  'For coa_runtime.derived_triples: as derive_triples, with each predicate kept until the query ends';

CREATE FUNCTION coa_runtime.derived_triples(namespace text, graph text, predicate text, shape integer)
RETURNS SETOF coa_runtime.triple LANGUAGE c STABLE ROWS 5000 AS 'MODULE_PATHNAME', 'coa_derived_triples';
COMMENT ON FUNCTION coa_runtime.derived_triples IS
  'What the caller may see of a graph such as <urn:coa:provenance>: the triples of a predicate and a type.';
