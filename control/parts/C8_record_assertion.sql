-- Recording an assertion: reading its statement, checking its evidence, and holding it against the shapes.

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

CREATE FUNCTION coa.provenance_shapes(options jsonb DEFAULT NULL) RETURNS text
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.provenance_shapes IS 'The SHACL shapes that record_assertion enforces, in Turtle';

-- `triples` is a query with the columns of a stored graph.
CREATE FUNCTION coa_internal.provenance_violations(namespace text, shapes text, triples text)
RETURNS TABLE (shape text, message text) LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_provenance_violations';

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

-- A quote may break its lines elsewhere, and may end in the dots of one that coa.ask cut short. NULLs if it is not there.
CREATE FUNCTION coa_internal.find_quote(passage text, quote text, OUT start integer, OUT length integer)
LANGUAGE sql IMMUTABLE STRICT AS $$
  SELECT strpos(passage, found), length(found)
  FROM regexp_replace(quote, '\.\.\.(?=\s|$)', E'\u0001', 'g') AS marked,
    regexp_replace(btrim(marked, E' \t\r\n'), '([!-/:-@[-`{-~])', '\\\1', 'g') AS escaped,
    coalesce(CASE WHEN strpos(passage, quote) > 0 THEN quote END,
             substring(passage FROM regexp_replace(replace(escaped, E'\u0001', '.*?'), '\s+', '\\s+', 'g'))) AS found
$$;

CREATE FUNCTION coa_internal.cited_passage(space coa_internal.namespaces, given jsonb,
  INOUT citation coa_internal.citations)
LANGUAGE plpgsql STABLE AS $$
DECLARE
  wanted_chunk bigint := coa_internal.whole_option(given, 'chunk', 1, 1000000000);
  wanted_revision bigint := coa_internal.whole_option(given, 'revision', 1, 1000000000);
  quote text := coa_internal.short_text_option(given, 'quote', 10000);
  passage coa_internal.visible_passages;
BEGIN
  IF wanted_chunk IS NULL THEN
    RAISE invalid_parameter_value USING MESSAGE = 'evidence from a document needs its "chunk"',
      HINT = 'coa.search returns it.';
  END IF;
  SELECT * INTO passage FROM coa_internal.visible_passages AS p
  WHERE (p.namespace_id, p.document, p.chunk) = (space.id, given ->> 'document', wanted_chunk)
    AND coalesce(p.revision = wanted_revision, p.current);
  IF NOT FOUND AND wanted_revision IS NULL THEN
    SELECT c.id, c.document, c.text, c.document INTO passage.id, passage.document, passage.text, citation.cited
    FROM coa_internal.current_chunks(space, given ->> 'document') AS c WHERE c.number = wanted_chunk;
  END IF;
  IF NOT FOUND THEN
    RAISE undefined_object USING
      MESSAGE = format('chunk %s of document "%s" does not exist, or you may not read it', wanted_chunk,
        given ->> 'document'),
      HINT = 'The view coa.passages lists them. A row of a text column has chunks after coa.refresh_documents().';
  ELSIF given ->> 'text' <> passage.text THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('chunk %s of document "%s" does not have that text', wanted_chunk, passage.document),
      HINT = 'The document may have been revised since. Search again, or name the "revision".';
  END IF;
  SELECT * INTO citation.quote_start, citation.quote_length FROM coa_internal.find_quote(passage.text, quote);
  IF quote IS NOT NULL AND citation.quote_start IS NULL THEN
    RAISE invalid_parameter_value USING
      MESSAGE = format('the quote is not in chunk %s of document "%s"', wanted_chunk, passage.document),
      HINT = 'Copy it letter for letter, or leave it out.';
  END IF;
  citation.cited_id := passage.id;
END
$$;

-- The tables behind a row, a column or a metric, and the columns of each that the evidence may have come from.
CREATE FUNCTION coa_internal.cited_tables(space coa_internal.namespaces, kind text, cited text)
RETURNS TABLE (table_schema text, table_name text, columns text[]) LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_column
DECLARE
  classes text[];
  target coa_internal.target;
BEGIN
  IF kind = 'row' THEN
    classes := coa_internal.classes_of_row(space.name, cited);
    IF classes = '{}' THEN
      RAISE undefined_object USING MESSAGE = format('row <%s> does not exist, or you may not read it', cited);
    END IF;
    RETURN QUERY SELECT * FROM (
      SELECT DISTINCT s.table_schema, s.table_name,
        coa_internal.readable_columns(s.table_schema, s.table_name) AS columns
      FROM unnest(classes) AS class, coa_internal.term_sources(space.name, class) AS s) AS t WHERE t.columns <> '{}';
  ELSIF kind = 'column' THEN
    target := coa_internal.resolve_target(space.id, cited);
    RETURN QUERY SELECT target.table_schema, target.table_name, CASE WHEN target.column_name IS NULL
      THEN coa_internal.readable_columns(target.table_schema, target.table_name) ELSE ARRAY[target.column_name] END;
  ELSE
    RETURN QUERY SELECT s.table_schema, s.table_name, array_remove(array_agg(s.column_name), NULL)
      FROM coa_internal.metric_sources(space.name, ARRAY[cited]) AS s GROUP BY 1, 2;
  END IF;
END
$$;

CREATE FUNCTION coa_internal.add_citation(space coa_internal.namespaces, of_assertion bigint, place integer,
  given jsonb)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  kinds text[] := ARRAY(SELECT kind FROM unnest('{document,row,column,metric,assertion,url}'::text[]) AS kind
                        WHERE jsonb_typeof(given) = 'object' AND given -> kind <> 'null');
  citation coa_internal.citations;
  readable text[];
  has_tables boolean := false;
BEGIN
  IF cardinality(kinds) <> 1 THEN
    RAISE invalid_parameter_value USING
      MESSAGE = format('evidence %s must be an object with one of: document, row, column, metric, assertion, url',
        place),
      DETAIL = format('It is %s.', left(given::text, 200));
  END IF;
  -- A row of coa.search_passages, or a citation of coa.ask, is evidence as it stands.
  IF kinds[1] = 'document' THEN
    given := jsonb_strip_nulls(given) - '{id,iri,heading,page,start_offset,end_offset,score,relevance,similarity}'::text[];
  END IF;
  PERFORM coa_internal.check_options(given, kinds || CASE kinds[1] WHEN 'document' THEN '{chunk,revision,quote,text}'::text[]
                                                                  WHEN 'url' THEN '{quote}' ELSE '{}' END);
  citation.assertion_id := of_assertion;
  citation.place := place;
  citation.kind := CASE kinds[1] WHEN 'document' THEN 'passage' ELSE kinds[1] END;
  IF citation.kind = 'passage' THEN
    citation := coa_internal.cited_passage(space, given, citation);
  ELSIF citation.kind = 'assertion' THEN
    citation.cited_id := (coa_internal.find_assertion(
      space, coa_internal.whole_option(given, 'assertion', 1, 999999999999999999))).id;
  ELSE
    citation.cited := coa_internal.short_text_option(given, citation.kind, 2000);
  END IF;

  IF citation.kind = 'url' THEN
    citation.quote := coa_internal.short_text_option(given, 'quote', 10000);
    IF citation.cited !~* '^https?://.' OR coa_runtime.resolve_iri(citation.cited, space.base_iri) IS NULL THEN
      RAISE invalid_parameter_value USING MESSAGE = format('"%s" is not an HTTP or HTTPS URL',
        left(citation.cited, 200));
    ELSIF starts_with(citation.cited, space.base_iri) THEN
      RAISE invalid_parameter_value USING MESSAGE = format('<%s> lies in the namespace', left(citation.cited, 200)),
        HINT = 'Cite it as {"row": ...}.';
    END IF;
  ELSIF citation.kind IN ('row', 'column', 'metric') THEN
    citation.cited := CASE citation.kind WHEN 'row' THEN coa_internal.required_iri(space, citation.cited, 'row')
      WHEN 'metric' THEN coa_internal.existing_metric(space, citation.cited) ELSE citation.cited END;
    FOR citation.table_schema, citation.table_name, citation.columns IN
      SELECT * FROM coa_internal.cited_tables(space, citation.kind, citation.cited)
    LOOP
      readable := coa_internal.readable_columns(citation.table_schema, citation.table_name);
      IF readable = '{}' OR NOT citation.columns <@ readable THEN
        RAISE insufficient_privilege USING MESSAGE = format('permission denied to cite %s "%s"', citation.kind,
          citation.cited),
          DETAIL = format('It needs columns of %I.%I that you may not read.', citation.table_schema,
            citation.table_name);
      END IF;
      INSERT INTO coa_internal.citations SELECT citation.*;
      has_tables := true;
    END LOOP;
  END IF;
  IF NOT has_tables THEN
    INSERT INTO coa_internal.citations SELECT citation.*;
  END IF;
END
$$;

-- What is said of a row is for the roles that can read that row, whatever the evidence is.
CREATE FUNCTION coa_internal.cite_named_rows(space coa_internal.namespaces, recorded coa_internal.assertions) RETURNS void
LANGUAGE sql AS $$
  WITH named AS MATERIALIZED (
    SELECT iri, unnest(coa_internal.classes_of_row(space.name, iri)) AS class FROM (
      SELECT unnest(recorded.about)
      UNION SELECT o FROM coa_internal.asserted_triples WHERE assertion_id = recorded.id AND object_type = 'iri') AS n(iri)
    WHERE iri NOT LIKE 'urn:coa:%'
  ), tables AS MATERIALIZED (
    SELECT DISTINCT class, s.table_schema, s.table_name
    FROM (SELECT DISTINCT class FROM named) AS c, coa_internal.term_sources(space.name, class) AS s
  )
  INSERT INTO coa_internal.citations (assertion_id, place, kind, cited, table_schema, table_name, columns)
  SELECT DISTINCT recorded.id, 0, 'row', iri, table_schema, table_name, '{}'::text[] FROM named JOIN tables USING (class)
  WHERE coa_internal.readable_columns(table_schema, table_name) <> '{}'
$$;

CREATE FUNCTION coa_internal.existing_metric(space coa_internal.namespaces, given text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
  known text[] := ARRAY(
    SELECT name FROM coa_internal.items WHERE namespace_id = space.id AND kind = 'metric' AND until_version IS NULL);
BEGIN
  IF coa_internal.match_name(given, known) IS NULL THEN
    RAISE undefined_object USING MESSAGE = format('metric "%s" does not exist', given),
      HINT = coa_internal.suggestion(given, known, 'The view coa.metrics lists them.');
  END IF;
  RETURN coa_internal.match_name(given, known);
END
$$;

-- With an IRI, a blank node, a prefixed name or a declaration, after any comments.
CREATE FUNCTION coa_internal.starts_as_turtle(statement text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN statement ~* ('^(#[^\n]*\n\s*)*(<\S*>|\[\s*([]<:]|a\s)|(_|rdfs?|owl|skos|prov|sh)?:\S'
                     '|@(prefix|base)\s|prefix\s+\S*:|base\s*<)');

-- Stores the triples of a statement in Turtle. Its blank nodes become IRIs under the assertion's own.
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
    UNION SELECT coa_internal.required_iri(space, left(given, 2000), 'subject')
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
      'run', coa_internal.short_text_option(jsonb_build_object('run', run), 'run', 200),
      'model', coa_internal.short_text_option(options, 'model', 200),
      'prompt', coa_internal.short_text_option(options, 'prompt', 200),
      'prompt_version', coa_internal.short_text_option(
        jsonb_build_object('prompt_version', options ->> 'prompt_version'), 'prompt_version', 200))),
    coa_internal.caller_name())
  RETURNING * INTO recorded;
  PERFORM coa_internal.check_shapes(space, recorded);
  RETURN recorded.id;
END
$$;

CREATE FUNCTION coa.record_assertion(statement text, evidence jsonb DEFAULT NULL, run text DEFAULT NULL,
                                     options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.record_assertion IS
  'Records a finding of the caller, as a sentence or in Turtle, with its evidence; returns its id';
