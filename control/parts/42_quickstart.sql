-- quickstart: from a schema to a published version in one call.

-- An unpopulated materialized view cannot be read, so it waits. So does what would show the rows of a table to every
-- reader, and what a model wrote.
CREATE FUNCTION coa_internal.approve_the_certain(in_namespace bigint, in_schema text) RETURNS bigint
LANGUAGE sql SET enable_nestloop = off SET jit = off AS $$
  SELECT coa_internal.set_status(ARRAY(
    SELECT f.id FROM coa_internal.facts AS f JOIN coa_internal.tables AS t ON t.id = f.table_id
    WHERE f.namespace_id = in_namespace AND f.awaits_review AND f.confidence >= 0.8 AND t.populated
      AND f.origin <> 'model' AND NOT EXISTS (
        SELECT FROM coa_internal.suggestions AS s WHERE s.id = f.id AND s.source_table_id IS NOT NULL)
      AND (t.table_schema = in_schema OR f.to_table_id IN (
        SELECT id FROM coa_internal.tables WHERE namespace_id = in_namespace AND table_schema = in_schema))
  ), 'approved')
$$;
COMMENT ON FUNCTION coa_internal.approve_the_certain IS
  'Approves for quickstart what is declared, or inferred with high confidence; returns how many facts';

CREATE FUNCTION coa_internal.sparql_call(space coa_internal.namespaces, query text) RETURNS text
LANGUAGE sql STABLE RETURN format('SELECT * FROM coa.sparql(%L, namespace => %L);', query, space.name);
COMMENT ON FUNCTION coa_internal.sparql_call IS 'The text of a statement that runs a SPARQL query in a namespace';

-- That class is usually the one the schema is about.
CREATE FUNCTION coa_internal.calls_to_try(space coa_internal.namespaces, in_schema text) RETURNS SETOF text
LANGUAGE plpgsql STABLE AS $$
DECLARE
  subject record;
  noun text;
BEGIN
  SELECT p.class_iri, split_part(p.class_iri, '#', -1) AS class,
    (array_agg(p.name ORDER BY p.place) FILTER (WHERE p.kind = 'literal'))[:3] AS literals,
    (array_agg(p.name ORDER BY p.place) FILTER (WHERE p.kind = 'link'))[1] AS link
  INTO subject
  FROM coa_internal.published_properties AS p
  WHERE p.namespace_id = space.id AND p.table_schema = in_schema
  GROUP BY p.class_iri ORDER BY count(*) FILTER (WHERE p.kind = 'link') DESC, count(*) DESC, p.class_iri COLLATE "C"
  LIMIT 1;
  IF NOT FOUND THEN
    RETURN;
  END IF;

  SELECT label INTO noun FROM coa_internal.published_classes WHERE namespace_id = space.id AND iri = subject.class_iri;
  RETURN NEXT CASE WHEN noun COLLATE "C" ~ '^[A-Za-z ]+$'
    THEN format('SELECT answer FROM coa.ask(%L, namespace => %L);',
                format('How many %s are there?', coa_internal.plural(noun)), space.name)
    ELSE coa_internal.sparql_call(space, format('SELECT (COUNT(*) AS ?count) { ?x a :%s }', subject.class)) END;
  RETURN QUERY
    SELECT coa_internal.sparql_call(space, format('SELECT * { ?x a :%s ; %s } LIMIT 5', subject.class,
      string_agg(format(':%s ?%s', literal, CASE literal WHEN 'x' THEN 'x_' ELSE literal END), ' ; ')))
    FROM unnest(subject.literals) AS literal HAVING count(*) > 0;
  IF subject.link IS NOT NULL THEN
    RETURN NEXT coa_internal.sparql_call(space, format(
      'SELECT ?y (COUNT(*) AS ?count) { ?x a :%s ; :%s ?y } GROUP BY ?y ORDER BY DESC(?count) LIMIT 5',
      subject.class, subject.link));
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.calls_to_try IS
  'The calls that quickstart suggests, about the class with the most links';

CREATE FUNCTION coa_internal.grants_for_readers(space coa_internal.namespaces, in_schema text) RETURNS SETOF text
LANGUAGE sql STABLE AS $$
  SELECT unnest(ARRAY[
    format('SELECT coa.grant_access(''your_role'', ''reader'', namespace => %L);', space.name),
    format('GRANT USAGE ON SCHEMA %I TO your_role;', in_schema),
    format('GRANT SELECT ON %s TO your_role;', CASE WHEN count(*) > 50 THEN format('ALL TABLES IN SCHEMA %I', in_schema)
      ELSE string_agg(format('%I.%I', table_schema, table_name), ', ' ORDER BY table_name COLLATE "C") END)])
  FROM coa_internal.published_classes WHERE namespace_id = space.id AND table_schema = in_schema AND condition IS NULL
  HAVING count(*) > 0
$$;
COMMENT ON FUNCTION coa_internal.grants_for_readers IS
  'The statements that quickstart suggests for letting a role read a schema';

CREATE FUNCTION coa_internal.findings_in_words(in_namespace bigint) RETURNS TABLE (step text, detail text)
LANGUAGE sql STABLE SET enable_nestloop = off SET jit = off AS $$
  SELECT CASE WHEN waits THEN 'pending' ELSE 'inferred' END,
    string_agg(coa_internal.counted(amount, CASE kind WHEN 'meanings' THEN 'code list' ELSE kind END), ', ' ORDER BY kind)
    || CASE WHEN waits THEN '; see the view coa.pending' ELSE '; see the views coa.keys, coa.joins and coa.suggestions' END
  FROM (SELECT awaits_review AS waits, kind, count(*) AS amount FROM coa_internal.facts
        WHERE namespace_id = in_namespace AND (awaits_review OR status = 'approved' AND origin = 'profiled')
        GROUP BY 1, 2) AS kinds
  GROUP BY waits ORDER BY waits;
$$;
COMMENT ON FUNCTION coa_internal.findings_in_words IS
  'The rows of quickstart that count what was inferred and what is pending';

CREATE FUNCTION coa_internal.quickstart(given_schema text, options jsonb, namespace text)
RETURNS TABLE (step text, detail text) LANGUAGE plpgsql AS $$
DECLARE
  source_schema text := coa_internal.resolve_schema(given_schema);
  space_name text := coalesce(namespace, source_schema);
  space coa_internal.namespaces;
  scanned jsonb;
  approved bigint;
  proposal coa_internal.proposals;
  published bigint;
  errors text[];
BEGIN
  PERFORM coa_internal.check_options(options, '{force,profile,sample_rows,progress}'),
    coa_internal.boolean_option(options, 'force', false);
  IF NOT EXISTS (SELECT FROM coa_internal.namespaces WHERE name = space_name) THEN
    BEGIN
      PERFORM coa_internal.create_namespace(space_name, NULL, NULL);
    EXCEPTION WHEN duplicate_object THEN
      NULL;  -- Another session was first.
    END;
  END IF;
  space := coa_internal.lock_namespace(space_name, 'steward');
  RETURN QUERY VALUES ('namespace', format('%s, where the prefix : is <%sschema#>', space.name, space.base_iri));

  INSERT INTO coa_internal.sources (namespace_id, table_schema) VALUES (space.id, source_schema) ON CONFLICT DO NOTHING;
  scanned := coa_internal.scan(nullif(options, 'null') - 'force', space.name);
  RETURN QUERY SELECT 'scan', string_agg(coa_internal.counted((scanned -> (noun || 's'))::bigint, noun), ', ')
               FROM unnest('{table,column,key,join}'::text[]) AS noun;

  approved := coa_internal.approve_the_certain(space.id, source_schema);
  RETURN QUERY VALUES ('review',
                       format('%s approved, %s pending', approved, (scanned -> 'pending')::bigint - approved));
  RETURN QUERY SELECT * FROM coa_internal.findings_in_words(space.id);

  proposal := coa_internal.make_proposal(space);
  errors := coa_internal.quickstart_errors(space, proposal);
  IF errors <> '{}' AND NOT coa_internal.boolean_option(options, 'force', false) THEN
    RAISE WARNING 'nothing was published, because proposal % has %', proposal.id,
      coa_internal.counted(cardinality(errors), 'error');
    RETURN QUERY SELECT 'error', unnest(errors[:20]);
    RETURN QUERY VALUES ('accept', format(
      'version %s stays current; mend the errors and run this again, or pass the option {"force": true}', space.version));
    RETURN;
  END IF;
  published := coa_internal.publish_proposal(proposal, format('quickstart of schema %I', source_schema), errors);
  RETURN QUERY SELECT 'induce', coa_internal.counted(count(*) FILTER (WHERE kind = 'class'), 'class') || ', '
                                || coa_internal.counted(count(*) FILTER (WHERE kind = 'property'), 'property')
               FROM coa_internal.items WHERE namespace_id = space.id AND until_version IS NULL;
  RETURN QUERY SELECT 'note', format('No rows were read of %s; coa.tables has the reason in profile_error.',
                                     coa_internal.counted((scanned -> 'unread')::bigint, 'table'))
               WHERE scanned -> 'unread' > '0';
  RETURN QUERY SELECT 'note', unnest(proposal.notes[:20]);
  IF cardinality(proposal.notes) > 20 THEN
    RETURN QUERY VALUES ('note', format('%s more are in the view coa.proposals.', cardinality(proposal.notes) - 20));
  ELSIF published = space.version THEN
    DELETE FROM coa_internal.proposals WHERE id = proposal.id;
  END IF;
  RETURN QUERY VALUES ('accept', CASE
    WHEN published = 0 THEN format('nothing to publish: schema %I has no approved table', source_schema)
    WHEN published = space.version THEN format('nothing changed; version %s stays current', published)
    ELSE format('published version %s', published) END);

  RETURN QUERY SELECT 'try', coa_internal.calls_to_try(space, source_schema);
  RETURN QUERY SELECT 'grant', coa_internal.grants_for_readers(space, source_schema);
END
$$;
COMMENT ON FUNCTION coa_internal.quickstart IS 'The body of coa.quickstart, run as the extension''s owner';

CREATE FUNCTION coa.quickstart(schema text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS TABLE (step text, detail text) LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.quickstart IS 'Scans a schema, approves what is declared or well inferred, and publishes an ontology';
