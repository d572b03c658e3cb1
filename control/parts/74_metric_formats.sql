-- Metrics in and out as OSI and dbt documents. src/metric/interchange reads and writes them.

CREATE FUNCTION coa_internal.begin_metric_import(options jsonb, namespace text) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
BEGIN
  PERFORM coa_internal.check_options(options, '{check_keys,force,replace,schema,tables}'),
    coa_internal.boolean_option(options, 'check_keys', NULL), coa_internal.boolean_option(options, 'force', NULL);
  IF space.version = 0 THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('nothing is published in namespace "%s" yet', space.name),
      HINT = 'Call coa.quickstart(schema), or coa.accept(coa.induce()) after a scan.';
  END IF;
  RETURN space.name;
END
$$;
COMMENT ON FUNCTION coa_internal.begin_metric_import IS
  'Locks the namespace for coa.import_metrics and checks the options; returns the namespace''s name';

CREATE FUNCTION coa_internal.scanned_table(in_namespace bigint, in_schema text, named text) RETURNS coa_internal.target
LANGUAGE sql STABLE AS $$
  SELECT id, table_schema, table_name, NULL::bigint, NULL::text FROM coa_internal.tables
  WHERE namespace_id = in_namespace AND table_name = named AND table_schema = in_schema AND present
$$;
COMMENT ON FUNCTION coa_internal.scanned_table IS
  'A table of the last scan by its exact name, as a target; NULL if there is none';

-- The compiler trusts a key, and those of other tools are only promises, so it is held against the rows.
CREATE FUNCTION coa_internal.import_key(target coa_internal.target, key_columns text[], checked boolean) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  known coa_internal.keys;
BEGIN
  SELECT * INTO known FROM coa_internal.keys
  WHERE table_id = target.table_id AND present AND columns @> key_columns AND columns <@ key_columns ORDER BY id LIMIT 1;
  IF known.status = 'rejected' THEN
    RETURN 'a steward has rejected it';
  ELSIF known.declaration IS NOT NULL OR known.origin IN ('steward', 'imported') THEN
    PERFORM coa_internal.set_status(ARRAY[known.id], 'approved');
    RETURN NULL;
  END IF;
  IF checked THEN
    PERFORM coa_internal.check_key(target, key_columns);
  END IF;
  INSERT INTO coa_internal.keys (table_id, columns, origin, evidence, status)
  VALUES (target.table_id, coalesce(known.columns, key_columns), 'imported',
          format('imported by %s, %s against the rows', coa_internal.caller_name(),
                 CASE WHEN checked THEN 'checked' ELSE 'not checked' END), 'approved')
  ON CONFLICT (table_id, columns) DO UPDATE
  SET origin = 'imported', confidence = 1, evidence = excluded.evidence, status = 'approved';
  RETURN NULL;
EXCEPTION
  WHEN unique_violation THEN RETURN 'some rows have the same values there';
  WHEN not_null_violation THEN RETURN 'some rows have a null there';
  WHEN insufficient_privilege THEN RETURN 'it cannot be checked without the right to read the table';
END
$$;
COMMENT ON FUNCTION coa_internal.import_key IS
  'Approves a key from a metrics document; returns why it is left out, or else NULL';

CREATE FUNCTION coa_internal.import_join(in_namespace bigint, child coa_internal.target, child_columns text[],
                                         parent coa_internal.target, parent_columns text[]) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  ends coa_internal.joins := coa_internal.resolve_join(in_namespace, coa_internal.target_text(child), child_columns,
                                                       coa_internal.target_text(parent), parent_columns);
BEGIN
  IF ends.id IS NULL THEN
    PERFORM coa_internal.check_join_types(ends);
    INSERT INTO coa_internal.joins (from_table_id, from_columns, to_table_id, to_columns, origin)
    VALUES (ends.from_table_id, ends.from_columns, ends.to_table_id, ends.to_columns, 'declared')
    RETURNING id INTO ends.id;
  ELSIF EXISTS (SELECT FROM coa_internal.joins WHERE id = ends.id AND status = 'rejected') THEN
    RETURN 'a steward has rejected it';
  END IF;
  UPDATE coa_internal.joins SET origin = 'imported', confidence = 1, evidence = 'imported by ' || coa_internal.caller_name()
  WHERE id = ends.id AND declaration IS NULL AND origin NOT IN ('steward', 'imported');
  PERFORM coa_internal.set_status(ARRAY[ends.id], 'approved');
  RETURN NULL;
END
$$;
COMMENT ON FUNCTION coa_internal.import_join IS
  'Approves a join from a metrics document; returns why it is left out, or else NULL';

-- `said` has a value for each kind of suggestion.
CREATE FUNCTION coa_internal.import_words(target coa_internal.target, of_column text, said jsonb) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  ids bigint[] := ARRAY(
    SELECT coa_internal.suggest(target.table_id, of_column, key, NULL, value, 'imported', 1,
                                'imported by ' || coa_internal.caller_name())
    FROM jsonb_each(said));
  own record;
BEGIN
  PERFORM coa_internal.set_status(
    ARRAY(SELECT id FROM coa_internal.suggestions WHERE id = ANY (ids) AND status = 'pending'), 'approved');
  SELECT coalesce(description, comment) AS description, synonyms INTO own FROM (
    SELECT description, comment, synonyms FROM coa_internal.tables WHERE id = target.table_id AND of_column IS NULL
    UNION ALL
    SELECT description, comment, synonyms FROM coa_internal.columns
    WHERE table_id = target.table_id AND column_name = of_column) AS words;
  RETURN (
    SELECT 'a comment or a steward''s choice stands over its ' || string_agg(s.kind, ' and ' ORDER BY s.kind)
    FROM coa_internal.suggestions AS s
    WHERE s.id = ANY (ids) AND (s.status = 'rejected' OR CASE s.kind
      WHEN 'description' THEN to_jsonb(own.description) <> s.value
      WHEN 'synonyms' THEN NOT to_jsonb(own.synonyms) @> s.value
      ELSE EXISTS (SELECT FROM coa_internal.suggestions
                   WHERE (table_id, column_name, kind) = (s.table_id, s.column_name, s.kind)
                     AND origin = 'steward' AND value <> s.value) END));
END
$$;
COMMENT ON FUNCTION coa_internal.import_words IS
  'Approves a metrics document''s words for a table or column; returns why any are left out, or else NULL';

-- A new join can give a published metric two paths to a table. What was broken before is not the document's doing.
CREATE FUNCTION coa_internal.publish_imported_facts(space coa_internal.namespaces, draft coa_internal.proposals,
                                                    options jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  errors text[];
BEGIN
  draft.namespace_id := space.id;
  IF NOT coa_internal.changes_something(draft) THEN
    RETURN;
  END IF;
  errors := coa_internal.errors_of(space, draft, '{}');
  IF errors <> '{}' THEN
    errors := ARRAY(SELECT unnest(errors) EXCEPT
                    SELECT unnest(coa_internal.errors_of(space, coa_internal.proposal_or_current(space, NULL), '{}')));
  END IF;
  PERFORM coa_internal.check_errors_are_forced(errors, options, 'with the document''s keys and joins, the namespace',
                                               'Change what is named here first.');
  PERFORM coa_internal.publish_with_errors(draft, 'import keys, joins and descriptions', errors);
END
$$;
COMMENT ON FUNCTION coa_internal.publish_imported_facts IS
  'Publishes what a metrics document''s facts induce, unless that brings new errors and is not forced';

-- A row with a state is an error, and one with only a message says why its fact is left out.
CREATE FUNCTION coa_internal.import_facts(namespace text, facts jsonb, options jsonb)
RETURNS TABLE (state text, message text, detail text, hint text, published_more boolean)
LANGUAGE plpgsql SET jit = off AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  earlier coa_internal.proposals;
  draft coa_internal.proposals;
  was_behind boolean;
  fact record;
  target coa_internal.target;
  parent coa_internal.target;
  verdicts jsonb[];
BEGIN
  IF facts = '[]' THEN
    RETURN;
  END IF;
  earlier := coa_internal.draft_proposal(space, coa_internal.published_names(space.id));
  was_behind := earlier.upserts <> '[]' OR earlier.removals <> '[]';
  FOR fact IN
    SELECT * FROM jsonb_to_recordset(facts) AS f(kind text, table_schema text, table_name text, columns text[],
      to_schema text, to_table text, to_columns text[], column_name text, said jsonb)
  LOOP
    target := coa_internal.scanned_table(space.id, fact.table_schema, fact.table_name);
    parent := coa_internal.scanned_table(space.id, fact.to_schema, fact.to_table);
    BEGIN
      verdicts := verdicts || jsonb_build_array(NULL, CASE
        WHEN target.table_id IS NULL OR fact.kind = 'join' AND parent.table_id IS NULL THEN 'its table is not scanned'
        WHEN fact.kind = 'key' THEN coa_internal.import_key(target, fact.columns,
                                                            coa_internal.boolean_option(options, 'check_keys', true))
        WHEN fact.kind = 'join' THEN coa_internal.import_join(space.id, target, fact.columns, parent, fact.to_columns)
        ELSE coa_internal.import_words(target, fact.column_name, fact.said) END);
    EXCEPTION WHEN syntax_error_or_access_rule_violation OR data_exception OR feature_not_supported THEN
      GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, hint = PG_EXCEPTION_HINT;
      verdicts := verdicts || jsonb_build_array(SQLSTATE, SQLERRM, detail, hint);
    END;
  END LOOP;

  -- A join that was approved before may not be published yet.
  draft := coa_internal.draft_proposal(space, coa_internal.published_names(space.id));
  IF draft.basis <> earlier.basis OR facts @> '[{"kind": "join"}]' THEN
    PERFORM coa_internal.publish_imported_facts(space, draft, options);
  ELSE
    was_behind := false;
  END IF;
  RETURN QUERY SELECT v ->> 0, v ->> 1, v ->> 2, v ->> 3, was_behind FROM unnest(verdicts) AS v;
END
$$;
COMMENT ON FUNCTION coa_internal.import_facts IS
  'Adds and publishes a metrics document''s keys, joins and words, with a row for each in order';

CREATE FUNCTION coa.import_metrics(document text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS TABLE (kind text, name text, status text, detail text, path text, line integer)
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_import_metrics';
COMMENT ON FUNCTION coa.import_metrics IS
  'Publishes the metrics, joins and descriptions of an OSI or dbt document, and lists what became of each part';

CREATE FUNCTION coa.export_metrics(options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS text
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_export_metrics';
COMMENT ON FUNCTION coa.export_metrics IS 'The published tables, joins and metrics as an OSI (Apache Ossie) model';
