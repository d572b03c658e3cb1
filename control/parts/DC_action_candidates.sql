-- What coa.ask needs to turn a request into a candidate, and the check of one when it is proposed. Nothing here writes.

-- Every question calls it.
CREATE FUNCTION coa_internal.action_phrases(namespace text) RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
DECLARE
  space_name text := coa_internal.readable_namespace(namespace);
BEGIN
  RETURN (
    SELECT coalesce(jsonb_agg(jsonb_build_object(
      'name', a.name, 'synonyms', v.declaration -> 'synonyms',
      'parameters', coalesce(nullif(v.declaration -> 'parameters', 'null'), '{}'),
      'class_words', jsonb_build_array(coalesce(c.definition ->> 'label', class_name), class_name, v.declaration -> 'target')
                     || coalesce(c.definition #> '{words,synonyms}', '[]')
                     || to_jsonb(ARRAY(SELECT t.name FROM coa_internal.action_types AS t
                                       WHERE t.namespace_id = n.id AND t.resolved -> 'iri' = v.checks -> 'class'))) ORDER BY a.name), '[]')
    FROM coa_internal.namespaces AS n JOIN coa_internal.actions AS a ON a.namespace_id = n.id
    JOIN coa_internal.action_revisions AS v ON v.id = a.revision_id
    CROSS JOIN coa_internal.renamed_term(n.id, v.checks ->> 'class') AS class_iri
    LEFT JOIN coa_internal.items AS c
      ON (c.namespace_id, c.kind, c.name) = (n.id, 'class', class_iri COLLATE "C") AND c.until_version IS NULL,
    substring(class_iri FROM '[^#/]*$') AS class_name
    WHERE n.name = space_name AND v.policy ->> 'trigger' <> 'rule');
END
$$;
COMMENT ON FUNCTION coa_internal.action_phrases IS 'For coa.ask: the actions that can be requested, with their words';

CREATE FUNCTION coa_internal.read_as_caller(revision coa_internal.action_revisions, query text) RETURNS text
LANGUAGE sql
RETURN coa_internal.execute_as(coa_internal.caller(),
  coa_internal.trusted_path((revision).schemas, coa_internal.caller(), coa_internal.caller()), query,
  clock_timestamp() + interval '1 minute');
COMMENT ON FUNCTION coa_internal.read_as_caller IS
  'Runs a query with the caller''s rights under an action''s trusted search_path, and returns its first value';

CREATE FUNCTION coa_internal.naming_properties(in_namespace bigint, of_class text) RETURNS TABLE (iri text, is_number boolean)
LANGUAGE sql STABLE AS $$
  SELECT p.iri, p.range ~ '#integer$'
  FROM coa_internal.published_properties AS p
  JOIN pg_attribute AS a
    ON (a.attrelid, a.attname) = (coa_internal.relation_named(p.table_schema, p.table_name), p.columns[1]::name)
  WHERE p.namespace_id = in_namespace AND p.kind = 'literal' AND p.range ~ '#(integer|string)$'
    AND p.class_iri = ANY (coa_internal.class_and_superclasses(in_namespace, of_class))
    AND has_column_privilege(coa_internal.caller(), a.attrelid, a.attnum, 'SELECT')
    AND (p.role = 'name' OR p.name ~ '^(name|title|code)$' OR EXISTS (
      SELECT FROM coa_internal.keys AS k JOIN coa_internal.tables AS t ON t.id = k.table_id
      WHERE (t.namespace_id, t.table_schema, t.table_name) = (in_namespace, p.table_schema, p.table_name)
        AND k.present AND k.status <> 'rejected' AND k.columns = p.columns))
  UNION
  SELECT iri, false FROM coa_internal.mapped_properties
  WHERE namespace_id = in_namespace AND kind = 'literal' AND class = substring(of_class FROM '[^#/:]*$')
    AND name ~* '(label|name|title|number|code|id)$'
$$;
COMMENT ON FUNCTION coa_internal.naming_properties(bigint, text) IS
  'The properties by which people name a row of a class, and which the caller may read: one-column keys and names';

CREATE FUNCTION coa_internal.rows_named(space coa_internal.namespaces, revision coa_internal.action_revisions, spellings jsonb)
RETURNS text[] LANGUAGE plpgsql AS $$
DECLARE
  spelling text;
  lookups text;
  iris text[];
BEGIN
  FOR spelling IN SELECT jsonb_array_elements_text(spellings) LOOP
    SELECT string_agg(format('SELECT found ->> ''row'' FROM coa.sparql(%L, %L, NULL, %L) AS found',
             format('SELECT ?row { ?row a <%s> ; <%s> ?name } LIMIT 6', revision.checks ->> 'class', p.iri),
             jsonb_build_object('name', CASE WHEN p.is_number THEN to_jsonb(variant::bigint) ELSE to_jsonb(variant) END), space.name), ' UNION ')
    INTO lookups
    FROM coa_internal.naming_properties(space.id, coa_internal.renamed_term(space.id, revision.checks ->> 'class')) AS p,
      (SELECT DISTINCT unnest(ARRAY[spelling, upper(spelling), lower(spelling), initcap(spelling)])) AS v (variant)
    WHERE NOT p.is_number OR spelling ~ '^[0-9]{1,18}$';
    iris := coa_internal.read_as_caller(revision, 'SELECT array_agg(iri ORDER BY iri) FROM (' || lookups || ') AS f (iri)');
    IF iris IS NULL AND spelling COLLATE "C" ~ E'^[^\\x01-\\x20<>"{}|^`\\\\]+[/:][^\\x01-\\x20<>"{}|^`\\\\]+$' THEN
      iris := coa_internal.seen_targets(space, revision, ARRAY[spelling]);
    END IF;
    IF iris <> '{}' THEN
      RETURN iris[:6];
    END IF;
  END LOOP;
  RETURN '{}';
END
$$;
COMMENT ON FUNCTION coa_internal.rows_named IS
  'The first few rows of an action''s class that the caller sees under one of the spellings, tried in order';

CREATE FUNCTION coa_internal.seen_targets(space coa_internal.namespaces, revision coa_internal.action_revisions, given text[])
RETURNS text[] LANGUAGE sql STABLE AS $$
  SELECT ARRAY(SELECT target FROM unnest(targets) AS target WHERE NOT facts -> 'unseen' ? target)
  FROM coa_internal.checked_targets(space.base_iri, given) AS targets,
    coa_internal.observe(space.name, revision, coa_internal.caller(), jsonb_build_object('class', revision.checks -> 'class'),
                         targets, '{}') AS facts
$$;
COMMENT ON FUNCTION coa_internal.seen_targets IS
  'Those of some targets that the caller sees as rows of an action''s class';

-- The settings keep it the same in any session.
CREATE FUNCTION coa_internal.fingerprint_of(space coa_internal.namespaces, revision coa_internal.action_revisions,
                                            targets text[], arguments jsonb)
RETURNS text LANGUAGE plpgsql
SET timezone = 'UTC' SET datestyle = 'ISO' SET intervalstyle = 'postgres' SET extra_float_digits = 1 SET bytea_output = 'hex' AS $$
DECLARE
  target jsonb;
  readable text;
  contents jsonb := jsonb_build_array(targets, arguments);
BEGIN
  FOR target IN SELECT jsonb_array_elements(coa_internal.rows_of_targets(space.name, revision.checks ->> 'class', targets)) LOOP
    SELECT string_agg(format('t.%I', attname), ', ' ORDER BY attnum) INTO readable FROM pg_attribute
    WHERE attrelid = coa_internal.relation_named(target ->> 'schema', target ->> 'table') AND attnum > 0 AND NOT attisdropped
      AND has_column_privilege(coa_internal.caller(), attrelid, attnum, 'SELECT');
    BEGIN
      contents := contents || jsonb_build_array(coa_internal.read_as_caller(revision,
        format('SELECT sha256(convert_to(string_agg(r, '' '' ORDER BY r COLLATE "C"), ''UTF8'')) FROM (%s) AS found (r)', CASE
          WHEN readable IS NOT NULL THEN format('SELECT ROW(%s)::text %s', readable, coa_internal.row_clause(target))
          ELSE format('SELECT coa.sparql(%L, NULL, NULL, %L)::text', format('SELECT * { <%s> ?p ?o }', target ->> 'iri'), space.name) END)));
    EXCEPTION WHEN insufficient_privilege OR data_exception THEN
      NULL;  -- The caller sees no such target, which the decision will say.
    END;
  END LOOP;
  RETURN encode(sha256(convert_to(contents::text, 'UTF8')), 'hex');
END
$$;
COMMENT ON FUNCTION coa_internal.fingerprint_of IS
  'A hash of a request and of all that the caller can read of its targets';

CREATE FUNCTION coa_internal.changed_since(candidate jsonb, space coa_internal.namespaces,
                                           revision coa_internal.action_revisions, targets text[], arguments jsonb)
RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  IF jsonb_typeof(candidate) <> 'object' OR NOT candidate ?& '{catalog_version,hash,fingerprint}' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'option "candidate" is not one that coa.ask returned',
      HINT = 'Pass the member "candidate" of the answer''s row.';
  END IF;
  RETURN CASE
    WHEN candidate -> 'catalog_version' <> to_jsonb(space.version) THEN 'catalog'
    WHEN candidate -> 'hash' <> to_jsonb(revision.hash) THEN 'action'
    WHEN candidate -> 'fingerprint' <> to_jsonb(coa_internal.fingerprint_of(space, revision, targets, arguments))
      THEN 'entity or the request' END;
END
$$;
COMMENT ON FUNCTION coa_internal.changed_since IS
  'What has changed since coa.ask made a candidate: "catalog", "action", "entity or the request", or NULL';

CREATE FUNCTION coa_internal.typed_argument(parameter jsonb, typed text) RETURNS jsonb
LANGUAGE sql IMMUTABLE AS $$
  SELECT coalesce(
    (SELECT value FROM jsonb_array_elements(parameter -> 'values') WHERE lower(value #>> '{}') = lower(typed) LIMIT 1),
    CASE WHEN parameter ->> 'type' IN ('integer', 'decimal')
           AND typed ~ '^-?[$\u20AC\u00A3\u00A5\u20A9]?([0-9]{1,3}(,[0-9]{3})+|[0-9]+)(\.[0-9]+)?\uC6D0?$'
           THEN to_jsonb(regexp_replace(typed, '[^-0-9.]', '', 'g')::numeric)
         WHEN parameter ->> 'type' = 'boolean' AND lower(typed) IN ('true', 'false', 'yes', 'no') THEN to_jsonb(typed::boolean)
         ELSE to_jsonb(typed) END)
$$;
COMMENT ON FUNCTION coa_internal.typed_argument IS 'An argument as JSON, from the words that were typed for it';

-- From {action, names: [[spelling]], selection: [iri], arguments: {name: words}} to one of {unknown: name},
-- {ambiguous: [spelling], choices: [iri]}, {labels, problem}, {labels, row: the candidate as JSON text}, or {} when it has no target.
CREATE FUNCTION coa_internal.action_candidate(namespace text, request jsonb) RETURNS jsonb
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'reader');
  revision coa_internal.action_revisions;
  spellings jsonb;
  iris text[];
  targets text[] := ARRAY(SELECT jsonb_array_elements_text(request -> 'selection'));
  labels text[] := targets;
  arguments jsonb;
BEGIN
  SELECT v.* INTO STRICT revision FROM coa_internal.actions AS a JOIN coa_internal.action_revisions AS v ON v.id = a.revision_id
  WHERE (a.namespace_id, a.name) = (space.id, request ->> 'action');
  IF targets <> '{}' AND cardinality(coa_internal.seen_targets(space, revision, targets))
                         < cardinality(coa_internal.checked_targets(space.base_iri, targets)) THEN
    RETURN '{}';
  END IF;
  FOR spellings IN SELECT jsonb_array_elements(request -> 'names') LOOP
    iris := coa_internal.rows_named(space, revision, spellings);
    IF cardinality(iris) <> 1 THEN
      RETURN CASE iris WHEN '{}' THEN jsonb_build_object('unknown', spellings -> 0)
        ELSE jsonb_build_object('ambiguous', spellings, 'choices', iris) END;
    END IF;
    CONTINUE WHEN iris[1] = ANY (targets);
    targets := targets || iris;
    labels := labels || (spellings ->> 0);
  END LOOP;
  IF targets = '{}' THEN
    RETURN '{}';
  END IF;

  targets := coa_internal.checked_targets(space.base_iri, targets);
  BEGIN
    arguments := coa_internal.checked_arguments(space, revision.declaration -> 'parameters',
      (SELECT jsonb_object_agg(key, coa_internal.typed_argument(revision.declaration -> 'parameters' -> key, value))
       FROM jsonb_each_text(request -> 'arguments')));
  EXCEPTION WHEN invalid_parameter_value THEN
    RETURN jsonb_build_object('labels', labels, 'problem', SQLERRM);
  END;
  RETURN jsonb_build_object('labels', labels, 'row', jsonb_build_object(
    'action', revision.name, 'targets', targets, 'labels', labels, 'arguments', arguments, 'catalog_version', space.version,
    'candidate', jsonb_build_object('catalog_version', space.version, 'hash', revision.hash,
                                    'fingerprint', coa_internal.fingerprint_of(space, revision, targets, arguments)))::text);
END
$$;
COMMENT ON FUNCTION coa_internal.action_candidate IS
  'For coa.ask: finds a request''s targets as the caller, and makes a candidate to propose';

CREATE FUNCTION coa_runtime.action_phrases(namespace text) RETURNS jsonb
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa_runtime.action_phrases IS 'For coa.ask: the words that request each action';

CREATE FUNCTION coa_runtime.action_candidate(namespace text, request jsonb) RETURNS jsonb
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa_runtime.action_candidate IS 'For coa.ask: finds the targets of a request, as the caller';
