-- The way back from export_namespace. A document holds SQL that others will run, so it is trusted as a dump is.

CREATE FUNCTION coa_internal.read_exported(document text) RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
DECLARE
  parsed jsonb := ltrim(document, U&'\FEFF');
  sections text[] := ARRAY(SELECT section FROM coa_internal.exported_sections);
  wrong text;
BEGIN
  IF parsed -> 'format' IS DISTINCT FROM '1' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'the document is not a namespace that this release can import',
      DETAIL = format('Its "format" is %s, and 1 is known.', coalesce(left(parsed ->> 'format', 20), 'missing')),
      HINT = 'Give what coa.export_namespace() returned.';
  END IF;
  SELECT key INTO wrong FROM jsonb_each(parsed - '{format,name,base_iri}'::text[])
  WHERE key <> ALL (sections) OR jsonb_typeof(value) <> 'array' OR value @? 'strict $[*] ? (@.type() != "object")';
  IF FOUND THEN
    RAISE invalid_parameter_value USING MESSAGE = format('invalid section "%s"', wrong),
      HINT = format('Each of these is a list of objects: %s.', array_to_string(sections, ', '));
  END IF;
  RETURN parsed;
END
$$;
COMMENT ON FUNCTION coa_internal.read_exported IS
  'Parses an exported namespace, and refuses an unknown format or section';

CREATE FUNCTION coa_internal.imported_row(in_namespace bigint, part coa_internal.exported_sections, known text[],
                                          entry jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
DECLARE
  stored jsonb := CASE WHEN 'namespace_id' = ANY (known) THEN jsonb_build_object('namespace_id', in_namespace) ELSE '{}' END;
  key text;
  value jsonb;
  named bigint;
BEGIN
  FOR key, value IN SELECT * FROM jsonb_each(entry) LOOP
    IF key ~ 'table$' AND key || '_id' = ANY (known) THEN
      SELECT id INTO named FROM coa_internal.tables
      WHERE (namespace_id, table_name, table_schema) = (in_namespace, value ->> 1, value ->> 0);
      IF NOT FOUND THEN
        RAISE undefined_table USING MESSAGE = format('table %s is not in the section "tables"', value);
      END IF;
      stored := stored || jsonb_build_object(key || '_id', named);
    ELSIF key = ANY (known) AND key <> ALL (part.omitted) AND key !~ '(^|_)id$' THEN
      stored := stored || jsonb_build_object(key, value);
    ELSE
      RAISE invalid_parameter_value USING MESSAGE = format('unknown member "%s"', key),
        HINT = coa_internal.suggestion(key, known, 'Remove it.');
    END IF;
  END LOOP;
  RETURN stored;
END
$$;
COMMENT ON FUNCTION coa_internal.imported_row IS
  'An entry of an export as a row of its table, with ids in place of names';

CREATE FUNCTION coa_internal.import_section(space coa_internal.namespaces, part coa_internal.exported_sections,
                                            entries jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  known text[] := ARRAY(SELECT attname FROM pg_attribute
                        WHERE attrelid = ('coa_internal.' || part.relation)::regclass AND attnum > 0);
  stored jsonb;
  place bigint := 0;
  columns text;
  message text;
  hint text;
BEGIN
  FOR stored IN SELECT jsonb_array_elements(entries) LOOP
    place := place + 1;
    stored := coa_internal.imported_row(space.id, part, known, stored);
    IF part.section = 'rollups' THEN
      PERFORM coa_internal.create_rollup(r.name, r.metrics, r.dimensions,
        coalesce(r.options, '{}') || jsonb_strip_nulls(jsonb_build_object('max_staleness', r.max_staleness)), space.name)
      FROM jsonb_populate_record(NULL::coa_internal.rollups, stored) AS r;
    ELSIF part.section <> 'published' THEN
      -- Only the members that it has, so that the others get their defaults.
      SELECT string_agg(quote_ident(key), ', ') INTO columns FROM jsonb_object_keys(stored) AS key;
      EXECUTE format('INSERT INTO coa_internal.%1$I (%2$s) SELECT %2$s FROM jsonb_populate_record(NULL::coa_internal.%1$I, $1)',
                     part.relation, columns) USING stored;
    END IF;
  END LOOP;
  IF part.section = 'published' THEN
    PERFORM coa_internal.publish(space.id, 'import of a namespace', entries, '[]');
  END IF;
EXCEPTION WHEN data_exception OR integrity_constraint_violation OR syntax_error_or_access_rule_violation THEN
  GET STACKED DIAGNOSTICS message = MESSAGE_TEXT, hint = PG_EXCEPTION_HINT;
  -- The compiler takes a published table or column that is missing for one that was dropped.
  IF part.section = 'rollups' AND message LIKE '% no longer exists' THEN
    message := format('rollup "%s" cannot be filled: %s', stored ->> 'name',
                      regexp_replace(message, 'no longer exists$', 'does not exist in this database'));
    hint := 'Create it first, or remove the rollup from the document.';
  END IF;
  PERFORM coa_internal.raise_error(jsonb_build_object(
    'code', SQLSTATE, 'message', message, 'hint', hint, 'detail', format('In entry %s of "%s".', place, part.section)));
END
$$;
COMMENT ON FUNCTION coa_internal.import_section IS
  'Stores the entries of one section of an export; an error names the entry at fault';

CREATE FUNCTION coa_internal.import_namespace(document text, options jsonb) RETURNS text
LANGUAGE plpgsql SET jit = off AS $$
DECLARE
  parsed jsonb;
  new_name text;
  space coa_internal.namespaces;
  part coa_internal.exported_sections;
  absent text;
BEGIN
  PERFORM coa_internal.check_administrator('import a namespace', 'the document holds SQL that others will run');
  PERFORM coa_internal.check_options(options, '{name}'), coa_internal.require(document, 'document');
  parsed := coa_internal.read_exported(document);
  new_name := coalesce(options ->> 'name', parsed ->> 'name');
  PERFORM coa_internal.create_namespace(new_name, parsed ->> 'base_iri', NULL);
  space := coa_internal.lock_namespace(new_name, 'owner');
  DELETE FROM coa_internal.grants WHERE namespace_id = space.id;

  FOR part IN SELECT * FROM coa_internal.exported_sections WHERE parsed ? section ORDER BY place LOOP
    PERFORM coa_internal.import_section(space, part, parsed -> part.section);
  END LOOP;

  UPDATE coa_internal.templates SET pinned_version = (SELECT version FROM coa_internal.namespaces WHERE id = space.id)
  WHERE namespace_id = space.id AND runs_as_owner;
  INSERT INTO coa_internal.actions (namespace_id, name, revision_id)
  SELECT namespace_id, name, id FROM coa_internal.action_revisions WHERE namespace_id = space.id;
  PERFORM coa_internal.record_step(space.id, name, NULL, 'defined', jsonb_build_object('hash', hash, 'declaration', declaration))
  FROM coa_internal.action_revisions WHERE namespace_id = space.id;

  -- The baselines come first, so that drift shows how this database differs from the one that was exported.
  PERFORM coa_internal.renew_baselines(space.id), coa_internal.add_imported_baselines(space.id, parsed -> 'published');
  IF EXISTS (SELECT FROM coa_internal.sources WHERE namespace_id = space.id) THEN
    PERFORM coa_internal.scan(NULL, new_name);
  END IF;

  SELECT string_agg(quote_ident(role_name), ', ' ORDER BY role_name) INTO absent
  FROM coa_internal.grants WHERE namespace_id = space.id AND role_id IS NULL;
  IF absent IS NOT NULL THEN
    RAISE WARNING 'these roles do not exist, so their grants are not active: %', absent;
  END IF;
  RETURN new_name;
END
$$;
COMMENT ON FUNCTION coa_internal.import_namespace IS
  'For coa.import_namespace: creates a namespace, fills it section by section, and scans its sources';

CREATE FUNCTION coa.import_namespace(document text, options jsonb DEFAULT NULL) RETURNS text
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.import_namespace IS 'Creates a namespace from what export_namespace returned; for superusers';
