-- Recording an assertion, from a sentence or from Turtle.

CREATE FUNCTION coa_internal.starts_as_turtle(statement text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN statement ~* ('^(#[^\n]*\n\s*)*(<\S*>|\[\s*([]<:]|a\s)|(_|rdfs?|owl|skos|prov|sh)?:\S'
                     '|@(prefix|base)\s|prefix\s+\S*:|base\s*<)');
COMMENT ON FUNCTION coa_internal.starts_as_turtle IS
  'Whether a statement starts with an IRI, a blank node, a prefixed name or a declaration, after any comments';

CREATE FUNCTION coa_internal.add_asserted_triples(space coa_internal.namespaces, of_assertion bigint, turtle text)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  -- On the first line, so that the others keep their numbers.
  prefixes text := format('@prefix : <%sschema#> . ', space.base_iri) || (
    SELECT string_agg(format('@prefix %s <%s> . ', prefix, coa_internal.expanded(prefix)), '')
    FROM unnest('{rdf:,rdfs:,owl:,xsd:,skos:,prov:,sh:}'::text[]) AS prefix);
  skolem text := format('urn:coa:assertion:%s:node:', of_assertion);
  triples bigint;
  other_type text;
BEGIN
  IF turtle !~ '\.(\s*#[^\n]*)*$' THEN
    turtle := turtle || E'\n.';  -- As in a query, the last full stop is optional.
  END IF;
  INSERT INTO coa_internal.asserted_triples
  SELECT of_assertion, CASE t.subject_type WHEN 'blank' THEN skolem || coa_internal.encode_iri_segment(t.s)
    ELSE t.s END, t.p,
    CASE t.object_type WHEN 'blank' THEN skolem || coa_internal.encode_iri_segment(t.o) ELSE t.o END, t.lang,
    CASE t.object_type WHEN 'blank' THEN 'iri' ELSE t.object_type END
  FROM coa_internal.read_batches(prefixes || turtle, 'turtle', space.base_iri, space.base_iri, 0, '', '{}') AS b,
    unnest(b.s, b.p, b.o, b.lang, b.subject_type, b.object_type) AS t(s, p, o, lang, subject_type, object_type);
  GET DIAGNOSTICS triples = ROW_COUNT;
  SELECT object_type INTO other_type FROM coa_internal.asserted_triples
  WHERE assertion_id = of_assertion AND object_type NOT IN (SELECT object_type FROM coa_internal.object_types);
  IF FOUND THEN
    RAISE feature_not_supported USING MESSAGE = format('datatype <%s> is not supported in an assertion', other_type),
      HINT = format('Use one of: %s.', (SELECT string_agg(name, ', ') FROM coa_internal.object_types WHERE shape > 1));
  ELSIF triples = 0 THEN
    RAISE invalid_parameter_value USING MESSAGE = 'statement has no triple';
  ELSIF triples > 1000 THEN
    RAISE program_limit_exceeded USING MESSAGE = 'statement has more than 1000 triples';
  END IF;
  PERFORM coa_internal.check_vocabulary(space, iri, 'For a word of your own, write an IRI such as <causedBy>.')
  FROM (SELECT DISTINCT unnest(ARRAY[s, p, CASE object_type WHEN 'iri' THEN o END]) AS iri
        FROM coa_internal.asserted_triples WHERE assertion_id = of_assertion) AS used;
END
$$;
COMMENT ON FUNCTION coa_internal.add_asserted_triples IS
  'Stores the triples of a statement in Turtle; its blank nodes become IRIs under the assertion''s own';

CREATE FUNCTION coa_internal.revised_assertion(space coa_internal.namespaces,
  wanted bigint) RETURNS coa_internal.assertions
LANGUAGE plpgsql AS $$
DECLARE
  earlier coa_internal.assertions := coa_internal.find_assertion(space, wanted);
  later bigint;
BEGIN
  IF pg_has_role(coa_internal.caller(), earlier.role_id, 'USAGE') IS NOT TRUE
    AND coa_internal.caller_rank(space.id) = 1 THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied to revise assertion %s', wanted),
      DETAIL = 'Only its agent or a steward can.', HINT = 'Record one of your own that cites it.';
  END IF;
  PERFORM FROM coa_internal.assertions WHERE id = wanted FOR UPDATE;
  SELECT id INTO later FROM coa_internal.assertions WHERE revises = wanted;
  IF FOUND THEN
    RAISE object_not_in_prerequisite_state USING MESSAGE = format('assertion %s has been revised already', wanted),
      HINT = format('Revise assertion %s.', later);
  END IF;
  RETURN earlier;
END
$$;
COMMENT ON FUNCTION coa_internal.revised_assertion IS
  'Locks the assertion that a new one revises; an error if the caller may not, or it has been revised already';

-- Agents do not take turns, so this holds the namespace only against being dropped.
CREATE FUNCTION coa_internal.record_assertion(statement text, evidence jsonb, run text, options jsonb, namespace text)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'limited reader');
  recorded coa_internal.assertions;
  is_turtle boolean;
BEGIN
  PERFORM FROM coa_internal.namespaces WHERE id = space.id FOR KEY SHARE;
  space := coa_internal.open_namespace(space.name, 'limited reader');
  PERFORM coa_internal.require(statement, 'statement'),
    coa_internal.check_options(options, '{format,about,revises,written_by,model,prompt,prompt_version,confidence}');
  options := jsonb_strip_nulls(nullif(options, 'null'));
  statement := btrim(statement, E' \t\r\n\uFEFF');
  evidence := '[]' || coalesce(nullif(evidence, 'null'), '[]');
  IF statement = '' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'statement must not be blank';
  ELSIF octet_length(statement) > 65536 THEN
    RAISE program_limit_exceeded USING MESSAGE = 'statement is longer than 65536 bytes';
  ELSIF greatest(jsonb_array_length(evidence), cardinality(coa_internal.list_option(options, 'about'))) > 100 THEN
    RAISE program_limit_exceeded USING MESSAGE = 'evidence or "about" has more than 100 entries';
  ELSIF EXISTS (SELECT FROM unnest(coa_internal.list_option(options, 'about')) AS given WHERE length(given) > 2000) THEN
    RAISE program_limit_exceeded USING MESSAGE = 'an IRI in option "about" is longer than 2000 characters';
  ELSIF options -> 'format' NOT IN ('"text"', '"turtle"') THEN
    RAISE invalid_parameter_value USING MESSAGE = 'option "format" must be "text" or "turtle"';
  ELSIF options -> 'written_by' NOT IN ('"model"', '"person"') THEN
    RAISE invalid_parameter_value USING MESSAGE = 'option "written_by" must be "model" or "person"';
  ELSIF options ->> 'written_by' = 'person' AND options ?| '{model,prompt,prompt_version}' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'an assertion that a person wrote has no model or prompt';
  ELSIF options ->> 'written_by' = 'person' THEN
    PERFORM coa_internal.open_namespace(space.name, 'steward');
  END IF;

  recorded.id := nextval('coa_internal.assertions_id_seq');
  recorded.revises := coa_internal.whole_option(options, 'revises', 1, 999999999999999999);
  recorded.first_id := recorded.id;
  IF recorded.revises IS NOT NULL THEN
    recorded.first_id := (coa_internal.revised_assertion(space, recorded.revises)).first_id;
  END IF;
  is_turtle := coalesce(options ->> 'format' = 'turtle', coa_internal.starts_as_turtle(statement));
  IF is_turtle THEN
    PERFORM coa_internal.add_asserted_triples(space, recorded.id, statement);
  END IF;
  recorded.about := ARRAY(
    SELECT s FROM coa_internal.asserted_triples
      WHERE assertion_id = recorded.id AND s NOT LIKE 'urn:coa:assertion:%:node:%'
    UNION SELECT coa_internal.required_iri(space, given, 'subject')
    FROM unnest(coa_internal.list_option(options, 'about')) AS given ORDER BY 1);
  IF NOT is_turtle THEN
    INSERT INTO coa_internal.asserted_triples
    SELECT recorded.id, subject, coa_internal.expanded('rdfs:comment'), statement, '',
      coa_internal.expanded('xsd:string')
    FROM unnest(coalesce(nullif(recorded.about, '{}'), ARRAY['urn:coa:assertion:' || recorded.id])) AS subject;
  END IF;
  PERFORM coa_internal.add_citation(space, recorded.id, place::integer, given)
  FROM jsonb_array_elements(evidence) WITH ORDINALITY AS e(given, place);
  PERFORM coa_internal.cite_named_rows(space, recorded);

  INSERT INTO coa_internal.assertions (id, namespace_id, revises, first_id, statement, about, origin, confidence, made,
    role_name)
  VALUES (recorded.id, space.id, recorded.revises, recorded.first_id, statement, recorded.about,
    CASE options ->> 'written_by' WHEN 'person' THEN 'steward' ELSE 'model' END,
    coa_internal.score_option(options, 'confidence', NULL),
    coa_internal.stamp() || jsonb_strip_nulls(jsonb_build_object(
      'run', coa_internal.text_option(jsonb_build_object('run', run), 'run', 1, 200),
      'model', coa_internal.text_option(options, 'model', 1, 200),
      'prompt', coa_internal.text_option(options, 'prompt', 1, 200),
      'prompt_version', coa_internal.text_option(
        jsonb_build_object('prompt_version', options ->> 'prompt_version'), 'prompt_version', 1, 200))),
    coa_internal.caller_name())
  RETURNING * INTO recorded;
  PERFORM coa_internal.check_shapes(space, recorded);
  RETURN recorded.id;
END
$$;
COMMENT ON FUNCTION coa_internal.record_assertion IS
  'For coa.record_assertion: checks and stores a finding with its triples and evidence';

CREATE FUNCTION coa.record_assertion(statement text, evidence jsonb DEFAULT NULL, run text DEFAULT NULL,
                                     options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.record_assertion IS
  'Records a finding of the caller, as a sentence or in Turtle, with its evidence; returns its id';
