-- The SHACL shapes that a new assertion is held against.

CREATE FUNCTION coa_internal.provenance_shapes(options jsonb) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT coa_internal.check_options(options, '{}');
  SELECT '@prefix coa: <urn:coa:schema#> .
@prefix prov: <http://www.w3.org/ns/prov#> .
@prefix sh: <http://www.w3.org/ns/shacl#> .

coa:AssertionShape a sh:NodeShape ;
  sh:targetClass coa:Assertion ;
  sh:property [ sh:path prov:wasAttributedTo ; sh:minCount 1 ; sh:message "An assertion must have an agent." ] ;
  sh:property [ sh:path prov:wasGeneratedBy ; sh:minCount 1 ; sh:message "An assertion must have an activity." ] .

coa:ModelAssertionShape a sh:NodeShape ;
  sh:targetClass coa:Assertion ;
  sh:message "An assertion that a model wrote must have evidence." ;
  sh:or ( [ sh:not [ sh:path coa:origin ; sh:hasValue "model" ] ]
          [ sh:path coa:status ; sh:hasValue "superseded" ]
          [ sh:path coa:evidence ; sh:minCount 1 ] ) .

coa:EvidenceShape a sh:NodeShape ;
  sh:targetObjectsOf coa:evidence ;
  sh:property [ sh:path prov:wasDerivedFrom ; sh:minCount 1 ; sh:message "Evidence must have a source." ] .
'
$$;
COMMENT ON FUNCTION coa_internal.provenance_shapes IS
  'For coa.provenance_shapes: the SHACL shapes of assertions, in Turtle';

CREATE FUNCTION coa.provenance_shapes(options jsonb DEFAULT NULL) RETURNS text
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.provenance_shapes IS 'The SHACL shapes that record_assertion enforces, in Turtle';

-- `triples` is a query with the columns of a stored graph.
CREATE FUNCTION coa_internal.provenance_violations(namespace text, shapes text, triples text)
RETURNS TABLE (shape text, message text) LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_provenance_violations';
COMMENT ON FUNCTION coa_internal.provenance_violations IS
  'Holds the triples of a query against SHACL shapes, and gives each violation''s shape and message';

CREATE FUNCTION coa_internal.check_shapes(space coa_internal.namespaces, recorded coa_internal.assertions) RETURNS void
LANGUAGE plpgsql STABLE AS $$
DECLARE
  claim coa_internal.claim := ('urn:coa:assertion:' || recorded.id, 'finding'::text, ''::text, recorded.origin::text,
                               'pending'::text, recorded.confidence, recorded.made, NULL::jsonb, NULL::text);
  evidence coa_internal.evidence[] := ARRAY(SELECT e
    FROM coa_internal.assertion_evidence(ARRAY[recorded.id], NULL) AS e);
  triples text;
  violation record;
BEGIN
  SELECT string_agg(DISTINCT format('(%L, %L, %L, %L, %s)', t.s, shapes.predicate, t.o, '', shapes.shape), ', ')
    INTO triples
  FROM (SELECT * FROM coa_internal.triples_of_claims(ARRAY[claim], NULL)
        UNION ALL
        SELECT * FROM coa_internal.triples_of_evidence(evidence)
          WHERE p IN ('coa:evidence', 'prov:wasDerivedFrom')) AS t
  JOIN coa_internal.derived_shapes AS shapes
    ON (shapes.graph, shapes.predicate) = ('urn:coa:provenance', coa_internal.expanded(t.p))
  WHERE t.s IS NOT NULL AND t.o IS NOT NULL;
  SELECT * INTO violation FROM coa_internal.provenance_violations(
    space.name, coa_internal.provenance_shapes(NULL),
      format('SELECT * FROM (VALUES %s) AS t(s, p, o, lang, shape)', triples));
  IF FOUND THEN
    RAISE check_violation USING MESSAGE = format('assertion violates shape <%s>', violation.shape),
      DETAIL = violation.message, CONSTRAINT = violation.shape,
      HINT = 'Evidence is a list of {"document", "chunk"}, {"row"}, {"column"}, {"metric"}, {"assertion"} or {"url"}.';
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.check_shapes IS 'Refuses a new assertion that violates the provenance shapes';
