-- Loading declarations. src/act/declaration.h reads the YAML; what it names is looked up here.

CREATE FUNCTION coa_internal.read_declarations(document text) RETURNS jsonb
LANGUAGE c IMMUTABLE AS 'MODULE_PATHNAME', 'coa_read_declarations';
COMMENT ON FUNCTION coa_internal.read_declarations IS
  'Parses YAML declarations of actions and types into items and faults, with their lines';

-- Word by word, since normalize takes quadratic time and cannot be cancelled.
CREATE FUNCTION coa_internal.composed_document(document text) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN CASE WHEN octet_length(document) BETWEEN length(document) + 1 AND 1048576 THEN (
  SELECT string_agg(CASE WHEN octet_length(word) <= 4000 THEN normalize(word) ELSE word END, ' ' ORDER BY place)
  FROM string_to_table(document, ' ') WITH ORDINALITY AS w (word, place)) ELSE document END;
COMMENT ON FUNCTION coa_internal.composed_document IS 'A document in Unicode NFC, as names are typed';

CREATE FUNCTION coa_internal.check_condition(namespace text, query text, path text, parameters text[], class text)
RETURNS boolean LANGUAGE c STABLE STRICT AS 'MODULE_PATHNAME', 'coa_check_condition';
COMMENT ON FUNCTION coa_internal.check_condition IS
  'Compiles a condition''s ASK query for the caller without running it, and says whether it mentions ?target';

-- A name with no schema will do if only one function has it.
CREATE FUNCTION coa_internal.resolve_function(given text, executor text) RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
DECLARE
  parts text[] := coa_internal.name_parts(given);
  found_one record;
BEGIN
  WITH fitting AS (
    SELECT p.oid, n.oid AS schema_id, n.nspname, p.proname, format('%I.%I', n.nspname, p.proname) AS name
    FROM pg_proc AS p JOIN pg_namespace AS n ON n.oid = p.pronamespace
    WHERE p.prokind = 'f' AND oidvectortypes(p.proargtypes) = 'jsonb, jsonb' AND n.nspname !~ '^(pg_|coa(_|$))')
  SELECT f.*, count(f.oid) OVER () AS matches, ARRAY(SELECT name FROM fitting) AS known INTO found_one
  FROM (SELECT) AS one LEFT JOIN fitting AS f ON parts IN (ARRAY[f.proname::text], ARRAY[f.nspname::text, f.proname::text]);
  IF found_one.matches = 0 THEN
    RAISE undefined_function USING MESSAGE = format('function %s(jsonb, jsonb) does not exist', given),
      HINT = concat_ws(' ', 'It must be a function, not a procedure, that takes (target_key jsonb, arguments jsonb).',
                       coa_internal.suggestion(given, found_one.known, NULL));
  ELSIF found_one.matches > 1 THEN
    RAISE ambiguous_function USING MESSAGE = format('several schemas have a function %s', given),
      HINT = 'Put the schema in front.';
  ELSIF NOT (has_schema_privilege(executor, found_one.schema_id, 'USAGE')
             AND has_function_privilege(executor, found_one.oid, 'EXECUTE')) THEN
    RAISE insufficient_privilege USING
      MESSAGE = format('the executor role "%s" may not call function %s', executor, found_one.name),
      HINT = 'Grant it USAGE on the schema and EXECUTE on the function.';
  END IF;
  RETURN jsonb_build_object('function', found_one.name, 'schema', found_one.nspname);
END
$$;
COMMENT ON FUNCTION coa_internal.resolve_function IS
  '{function: its name in full, schema} of an action''s function, which the executor must be able to call';

CREATE FUNCTION coa_internal.resolve_link_path(space coa_internal.namespaces, class text, given text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
  classes text[] := ARRAY[class];
  steps text[];
  step text;
  link jsonb;
BEGIN
  FOR step IN SELECT btrim(found_step[1]) FROM regexp_matches(given, '((?:<[^>]*>|[^/])+)', 'g') AS found_step LOOP
    link := coa_internal.resolve_term(space, 'property', step);
    classes := ARRAY(SELECT DISTINCT e.class FROM coa_internal.link_ends(space.id, classes, link) AS e);
    steps := steps || format('%s<%s>', CASE WHEN link @> '{"inverse": true}' THEN '^' END, link ->> 'iri');
  END LOOP;
  IF coalesce(cardinality(steps), 0) NOT BETWEEN 1 AND 10 THEN
    RAISE invalid_parameter_value USING MESSAGE = 'a link must have from 1 to 10 steps';
  END IF;
  RETURN array_to_string(steps, '/');
END
$$;
COMMENT ON FUNCTION coa_internal.resolve_link_path IS
  'A chain of links, such as ^lot/^shipment, as a SPARQL property path';

CREATE FUNCTION coa_internal.resolve_action_part(space coa_internal.namespaces, declaration jsonb, part text, resolved jsonb)
RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
DECLARE
  keys text[] := string_to_array(part, '.');
  given text := declaration #>> keys;
  executor text := coalesce(resolved ->> 'executor', coa_internal.caller_name());
  known text[];
  per_target boolean;
BEGIN
  CASE
    WHEN part = 'target' THEN
      RETURN jsonb_build_object('class', coa_internal.resolve_term(space, 'class', given) -> 'iri');
    WHEN part = 'execute.role' THEN
      executor := coa_internal.existing_role(given);
      -- NULL for "public", which no one can become.
      IF coa_internal.may_become(coa_internal.caller(), to_regrole(quote_ident(executor))) IS NOT TRUE THEN
        RAISE insufficient_privilege USING
          MESSAGE = format('role "%s" is not a member of the executor role "%s"', coa_internal.caller_name(), executor);
      END IF;
      RETURN jsonb_build_object('executor', executor);
    WHEN part IN ('execute.function', 'rollback.function') THEN
      RETURN jsonb_build_object(keys[1], coa_internal.resolve_function(given, executor));
    WHEN part = 'rollback.result_as' AND resolved ? 'execute' THEN
      IF EXISTS (SELECT FROM pg_proc AS p JOIN pg_namespace AS n ON n.oid = p.pronamespace
                 WHERE format('%I.%I', n.nspname, p.proname) = resolved #>> '{execute,function}'
                   AND oidvectortypes(p.proargtypes) = 'jsonb, jsonb' AND (p.prorettype = 'void'::regtype OR p.proretset)) THEN
        RAISE datatype_mismatch USING MESSAGE = format('function %s does not return one value', resolved #>> '{execute,function}'),
          HINT = 'Let it return what the rollback needs, such as the old value.';
      END IF;
    WHEN part IN ('execute.endpoint', 'rollback.endpoint') THEN
      known := ARRAY(SELECT name FROM coa_internal.action_endpoints WHERE namespace_id = space.id);
      IF given <> ALL (known) THEN
        RAISE undefined_object USING MESSAGE = format('endpoint "%s" is not listed', given),
          HINT = coa_internal.suggestion(given, known, 'A superuser can call coa.add_action_endpoint(name, url).');
      END IF;
    WHEN part IN ('approver', 't0', 't1', 't2') THEN
      given := coalesce(given, declaration #>> ARRAY['ceiling_by_tier', part, 'min_role']);
      known := '{reader,steward,owner}' || array_remove(coa_internal.role_names(), 'public');
      IF given <> ALL (known) THEN
        RAISE undefined_object USING MESSAGE = format('role "%s" does not exist', given),
          HINT = coa_internal.suggestion(given, known, '');
      END IF;
    WHEN keys[1] = 'links' THEN
      RETURN jsonb_build_object('reach', concat_ws(' | ', resolved ->> 'reach',
        coa_internal.resolve_link_path(space, resolved ->> 'class', declaration -> 'blast_radius' #>> keys)));
    WHEN keys[1] = 'parameters' THEN
      PERFORM coa_internal.checked_parameter(space, keys[2], (declaration #> keys) - '{synonyms,description}'::text[]);
    WHEN part = 'trigger.arguments' AND declaration -> 'parameters' <> 'null' THEN
      PERFORM coa_internal.checked_arguments(space,
        (SELECT coalesce(jsonb_object_agg(key, value - 'required'), '{}') FROM jsonb_each(declaration -> 'parameters')),
        declaration #> keys);
    WHEN part ~ '[.][0-9]+$' THEN  -- In a list of conditions.
      -- A statement of its own: beside a false operand of AND, the planner would drop the check.
      per_target := coa_internal.check_condition(space.name, declaration #> keys ->> 'ask',
        coa_internal.trusted_path('{public}', coa_internal.caller(), coa_internal.caller()),
        ARRAY(SELECT jsonb_object_keys(nullif(declaration -> 'parameters', 'null'))), coalesce(resolved ->> 'class', ''));
      -- A stop condition may well be about no one target, unless it only misspells ?target.
      IF NOT per_target
         AND (keys[1] <> 'stop_conditions' OR declaration #> keys ->> 'ask' ~* '[?$]t[arget]{4,6}s?\M') THEN
        RAISE WARNING 'a condition of action "%" does not mention ?target, so it says the same for every target',
          declaration ->> 'name' USING DETAIL = format('It is: %s', left(declaration #> keys ->> 'ask', 200));
      END IF;
    ELSE
      NULL;
  END CASE;
  RETURN '{}';
END
$$;
COMMENT ON FUNCTION coa_internal.resolve_action_part IS
  'Checks one part of an action''s declaration, and gives what it adds to the resolved names';

CREATE FUNCTION coa_internal.store_action(space coa_internal.namespaces, declared jsonb, content_hash text, resolved jsonb)
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  earlier coa_internal.action_revisions;
  revision bigint;
  new_checks jsonb := jsonb_strip_nulls(jsonb_build_object(
    'class', resolved -> 'class', 'required', declared -> 'preconditions', 'stops', declared -> 'stop_conditions',
    'reach', resolved -> 'reach', 'max_rows', declared #> '{blast_radius,max_rows}'));
  new_paths jsonb := jsonb_build_object(
    'execute', (declared -> 'execute') || coalesce(resolved -> 'execute', '{}'),
    'rollback', nullif(declared -> 'rollback', 'null') || coalesce(resolved -> 'rollback', '{}'));
BEGIN
  SELECT v.* INTO earlier FROM coa_internal.actions AS a JOIN coa_internal.action_revisions AS v ON v.id = a.revision_id
  WHERE (a.namespace_id, a.name) = (space.id, declared ->> 'name');
  IF (earlier.hash, earlier.checks, earlier.paths) = (content_hash, new_checks, new_paths)
     AND coa_internal.lapse_of(earlier) IS NULL THEN
    RETURN 'unchanged';
  END IF;

  INSERT INTO coa_internal.action_revisions
    (namespace_id, name, hash, declaration, policy, checks, paths, schemas, executor, defined_by)
  VALUES (space.id, declared ->> 'name', content_hash, declared,
    (SELECT jsonb_object_agg(key, value) FROM jsonb_each(declared)
     WHERE key IN ('target', 'irreversible', 'ceiling_by_tier', 'context', 'approval_window_seconds'))
      || (declared -> 'blast_radius') - 'links' || jsonb_build_object('trigger', declared #> '{trigger,kind}'),
    new_checks, new_paths,
    coa_internal.clean_list(array_remove(ARRAY[
      (SELECT table_schema FROM coa_internal.published_classes WHERE namespace_id = space.id AND iri = resolved ->> 'class'),
      'public'], NULL), 'schemas'),
    coalesce(resolved ->> 'executor', coa_internal.caller_name()), coa_internal.caller_name())
  RETURNING id INTO revision;
  INSERT INTO coa_internal.actions (namespace_id, name, revision_id) VALUES (space.id, declared ->> 'name', revision)
  ON CONFLICT (namespace_id, name) DO UPDATE
    SET (revision_id, mode, shadow_since) = (excluded.revision_id, excluded.mode, excluded.shadow_since);
  PERFORM coa_internal.record_step(space.id, declared ->> 'name', NULL, 'defined',
                                   jsonb_build_object('hash', content_hash, 'declaration', declared));
  RETURN CASE WHEN earlier.id IS NULL THEN 'created' ELSE 'replaced' END;
END
$$;
COMMENT ON FUNCTION coa_internal.store_action IS
  'Adds a revision of an action, in shadow; returns "created", "replaced" or "unchanged"';

CREATE FUNCTION coa_internal.parts_in_order(places jsonb) RETURNS SETOF text
LANGUAGE sql IMMUTABLE AS $$
  SELECT part FROM jsonb_object_keys(places) AS part
  ORDER BY part NOT IN ('name', 'target', 'execute.role'), part = 'cardinality', part COLLATE "C"
$$;
COMMENT ON FUNCTION coa_internal.parts_in_order IS 'The parts of a declaration, each after those that it needs';

CREATE FUNCTION coa_internal.refuse_declarations(faults jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  sorted jsonb;
  error jsonb;
BEGIN
  SELECT jsonb_agg(fault || jsonb_build_object('text', format('%s (line %s): %s',
           coalesce(nullif(fault ->> 'path', ''), 'the document'), fault ->> 'line', fault ->> 'message'))
         ORDER BY (fault -> 'line')::integer, place)
  INTO sorted FROM jsonb_array_elements(faults) WITH ORDINALITY AS f (fault, place);
  error := sorted -> 0
    || jsonb_build_object('message', 'invalid declaration at ' || (sorted #>> '{0,text}'))
    || CASE WHEN jsonb_array_length(sorted) = 1 THEN '{}' ELSE jsonb_build_object('hint', '', 'detail', (
         SELECT format(E'There are %s errors:\n%s', count(*),
                       string_agg(btrim(concat_ws(' ', (fault ->> 'text') || '.', fault ->> 'hint')), E'\n'))
         FROM jsonb_array_elements(sorted) AS fault)) END;
  PERFORM coa_internal.raise_error(error);
END
$$;
COMMENT ON FUNCTION coa_internal.refuse_declarations IS
  'Raises one error that lists all the faults of a document, with the SQLSTATE of the first';

CREATE FUNCTION coa_internal.define_action(document text, options jsonb, namespace text)
RETURNS TABLE (kind text, name text, version text, hash text, status text) LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace((coa_internal.open_to_govern(namespace, 'steward')).name, 'steward');
  parsed jsonb := coa_internal.read_declarations(coa_internal.composed_document(document));
  faults jsonb := parsed -> 'faults';
  unpublished boolean := false;
  item record;
  part text;
  resolved jsonb;
  is_sound boolean;
  faulty_types text[] := ARRAY(SELECT jsonb_array_elements_text(parsed -> 'faulty_types'));
  detail text;
  hint text;
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  FOR item IN
    SELECT i.* FROM ROWS FROM (jsonb_to_recordset(parsed -> 'items') AS (kind text, declaration jsonb, places jsonb))
      WITH ORDINALITY AS i
    ORDER BY array_position('{object_type,link_type,action}', i.kind), i.ordinality
  LOOP
    EXIT WHEN jsonb_array_length(faults) >= 100;
    kind := item.kind;
    IF kind = 'action' AND unpublished THEN
      PERFORM coa_internal.publish_types(space);
      unpublished := false;
    END IF;
    resolved := '{}';
    is_sound := true;
    FOR part IN SELECT coa_internal.parts_in_order(item.places) LOOP
      BEGIN
        resolved := resolved || CASE kind
          WHEN 'action' THEN coa_internal.resolve_action_part(space, item.declaration, part, resolved)
          ELSE coa_internal.resolve_type_part(space, kind, item.declaration, part, resolved) END;
      EXCEPTION WHEN OTHERS THEN
        GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, hint = PG_EXCEPTION_HINT;
        is_sound := false;
        -- A type that is missing for a fault of its own is no fault of what uses it.
        IF SQLSTATE <> '42704' OR (substring(SQLERRM FROM '[":#]([^":#<> ]+)[">]? ') = ANY (faulty_types)) IS NOT TRUE THEN
          faults := faults || (item.places -> part
                               || jsonb_build_object('code', SQLSTATE, 'message', SQLERRM, 'detail', detail, 'hint', hint));
        END IF;
      END;
    END LOOP;
    IF NOT is_sound AND kind <> 'action' THEN
      faulty_types := faulty_types || (item.declaration ->> 'name');
    END IF;
    CONTINUE WHEN NOT is_sound;

    name := item.declaration ->> 'name';
    version := item.declaration ->> 'version';
    hash := encode(sha256(convert_to(item.declaration::text, 'UTF8')), 'hex');
    status := CASE kind WHEN 'action' THEN coa_internal.store_action(space, item.declaration, hash, resolved)
                        ELSE coa_internal.store_type(space, kind, item.declaration, hash, resolved) END;
    unpublished := kind <> 'action';
    RETURN NEXT;
  END LOOP;
  IF faults <> '[]' THEN
    PERFORM coa_internal.refuse_declarations(faults);
  ELSIF unpublished THEN
    PERFORM coa_internal.publish_types(space);
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.define_action IS
  'For coa.define_action: resolves and stores the types, then the actions, and gathers their faults';

CREATE FUNCTION coa_internal.drop_action(wanted text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_to_govern(namespace, 'steward');
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.lock_action(space, wanted);
  DELETE FROM coa_internal.actions WHERE (namespace_id, name) = (space.id, wanted);
  DELETE FROM coa_internal.action_pauses WHERE (namespace_id, action) = (space.id, wanted);
  PERFORM coa_internal.record_step(space.id, wanted, NULL, 'dropped', '{}');
  -- What it has not sent yet stays unsent.
  PERFORM coa_internal.end_call(run_id, '{"code": "57000", "message": "the action was dropped"}')
  FROM coa_internal.action_outbox WHERE (namespace_id, action) = (space.id, wanted) AND body ->> 'purpose' = 'execute';
END
$$;
COMMENT ON FUNCTION coa_internal.drop_action IS
  'For coa.drop_action: deletes an action with its pauses, and gives up the calls that it has not sent';

CREATE FUNCTION coa.define_action(document text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS TABLE (kind text, name text, version text, hash text, status text)
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.define_action IS
  'Loads YAML declarations of actions, object types and link types, all or nothing; a new version starts in shadow';

CREATE FUNCTION coa.drop_action(name text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_action IS 'Drops an action; its runs and their audit stay, and can still be rolled back';
