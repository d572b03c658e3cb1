-- Carrying a model over to tables and columns that were renamed. A renaming is {schema, table, new_name} with either a
-- `column` or a `new_schema`.

CREATE FUNCTION coa_internal.renamed_table(renaming jsonb) RETURNS jsonb
LANGUAGE sql IMMUTABLE RETURN jsonb_build_object('schema', renaming -> 'schema', 'name', renaming -> 'table');
COMMENT ON FUNCTION coa_internal.renamed_table IS 'The table of a renaming as {schema, name}, under its old name';

CREATE FUNCTION coa_internal.table_after(renaming jsonb) RETURNS jsonb
LANGUAGE sql IMMUTABLE RETURN jsonb_build_object('schema', renaming -> 'new_schema', 'name', renaming -> 'new_name');
COMMENT ON FUNCTION coa_internal.table_after IS 'A renamed table as {schema, name}, under its new name';

-- A column's bare name counts only if `bare`. Validation finds what this gets wrong.
CREATE FUNCTION coa_internal.text_after(renaming jsonb, sql text, bare boolean) RETURNS text
LANGUAGE sql IMMUTABLE AS $$
  WITH tokens AS (
    SELECT place, parts[1] AS token, parts[2] AS gap,
      CASE WHEN parts[1] LIKE '"%' THEN replace(substr(parts[1], 2, length(parts[1]) - 2), '""', '"')
           ELSE lower(parts[1] COLLATE "C") COLLATE "default" END AS name
    FROM regexp_matches(sql, $q$(?x) ( '(?:[^']|'')*' | [eE]'(?:[^'\\]|''|\\.)*' | "(?:[^"]|"")*"
                                     | --[^\n]* | /\*(?:[^*]|\*+[^*/])*\*+/ | (?:[A-Za-z0-9_$]|[^\x01-\x7F])+ | . ) (\s*)$q$, 'g')
      WITH ORDINALITY AS m(parts, place)),
  placed AS (
    SELECT *, CASE WHEN lag(token) OVER w = '.' THEN lag(name, 2) OVER w END AS qualifier,
      coalesce(lead(token) OVER w, '') AS next, lead(name, 2) OVER w AS next_name
    FROM tokens WINDOW w AS (ORDER BY place))
  SELECT string_agg(CASE
    WHEN next = '(' THEN token
    WHEN renaming ? 'column' THEN CASE
      WHEN name = renaming ->> 'column' AND next <> '.' AND coalesce(qualifier = renaming ->> 'table', bare)
      THEN quote_ident(renaming ->> 'new_name') ELSE token END
    WHEN name = renaming ->> 'table' AND coalesce(qualifier = renaming ->> 'schema', true)
      THEN quote_ident(renaming ->> 'new_name')
    WHEN (name, next, next_name) = (renaming ->> 'schema', '.', renaming ->> 'table')
      THEN quote_ident(renaming ->> 'new_schema')
    ELSE token END || gap, '' ORDER BY place)
  FROM placed
$$;
COMMENT ON FUNCTION coa_internal.text_after IS 'A steward''s SQL text with a table or column renamed';

CREATE FUNCTION coa_internal.object_after(renaming jsonb, object jsonb, bare boolean DEFAULT true) RETURNS jsonb
LANGUAGE sql IMMUTABLE AS $$
  SELECT object || coalesce(jsonb_object_agg(key, CASE
    WHEN key IN ('columns', 'key') THEN to_jsonb(array_replace(ARRAY(SELECT jsonb_array_elements_text(value)),
                                                               renaming ->> 'column', renaming ->> 'new_name'))
    WHEN key = 'column' THEN CASE WHEN value = renaming -> 'column' THEN renaming -> 'new_name' ELSE value END
    ELSE coalesce(to_jsonb(coa_internal.text_after(renaming, value #>> '{}', bare)), value) END), '{}')
  FROM jsonb_each(CASE jsonb_typeof(object) WHEN 'object' THEN object END)
  WHERE key IN ('columns', 'key', 'column', 'predicate', 'expression', 'filter', 'time_column')
$$;
COMMENT ON FUNCTION coa_internal.object_after IS
  'A JSON object with a renaming applied to the members that hold columns, or SQL text over them';

-- A rule across a join has the columns `via` of its own table, and the `column` of its `parent`.
CREATE FUNCTION coa_internal.suggestion_after(renaming jsonb, value jsonb, is_own boolean) RETURNS jsonb
LANGUAGE sql IMMUTABLE AS $$
  SELECT CASE WHEN NOT value ? 'via' THEN CASE WHEN is_own THEN coa_internal.object_after(renaming, value) ELSE value END
    ELSE value || CASE WHEN is_own THEN jsonb_build_object('via', array_replace(
        ARRAY(SELECT jsonb_array_elements_text(value -> 'via')), renaming ->> 'column', renaming ->> 'new_name')) ELSE '{}' END
      || CASE WHEN value -> 'parent' <> coa_internal.renamed_table(renaming) THEN '{}'
              WHEN renaming ? 'column' THEN coa_internal.object_after(renaming, jsonb_build_object('column', value -> 'column'))
              ELSE jsonb_build_object('parent', coa_internal.table_after(renaming)) END END
$$;
COMMENT ON FUNCTION coa_internal.suggestion_after IS 'A suggestion''s value with a table or column renamed';

-- Of a class or shape, this changes only what induction needs to recognise it.
CREATE FUNCTION coa_internal.definition_after(renaming jsonb, kind text, definition jsonb) RETURNS jsonb
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
  of_table jsonb := coa_internal.renamed_table(renaming);
BEGIN
  IF kind = 'shape' THEN
    SELECT jsonb_set(definition, '{properties}', coalesce(jsonb_agg(
      CASE WHEN coalesce(use #> '{link,junction}', definition -> 'table') = of_table
           THEN coa_internal.object_after(renaming, use) ELSE use END
      || CASE WHEN use #> '{link,table}' = of_table
              THEN jsonb_build_object('link', coa_internal.object_after(renaming, use -> 'link')) ELSE '{}' END), '[]'))
    INTO definition FROM jsonb_array_elements(definition -> 'properties') AS use;
  ELSE
    definition := coa_internal.object_after(renaming, definition,
      definition -> 'table' = of_table OR definition -> 'tables' = jsonb_build_array(of_table));
  END IF;
  RETURN CASE WHEN renaming ? 'column' THEN definition
              ELSE replace(definition::text, of_table::text, coa_internal.table_after(renaming)::text)::jsonb END;
END
$$;
COMMENT ON FUNCTION coa_internal.definition_after IS 'An item''s definition with a table or column renamed';

-- What a scan has meanwhile made of the new name gives way to what was known under the old one.
CREATE FUNCTION coa_internal.move_table_facts(of_table bigint, in_namespace bigint, new_schema text, new_name text)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  PERFORM coa_internal.forget_tables(ARRAY(
    SELECT id FROM coa_internal.tables WHERE (namespace_id, table_name, table_schema) = (in_namespace, new_name, new_schema)));
  UPDATE coa_internal.tables SET table_schema = new_schema, table_name = new_name WHERE id = of_table;
END
$$;
COMMENT ON FUNCTION coa_internal.move_table_facts IS
  'Carries all that is known of a scanned table over to its new name';

CREATE FUNCTION coa_internal.move_column_facts(of_table bigint, old_name text, new_name text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  IF NOT EXISTS (SELECT FROM coa_internal.columns WHERE table_id = of_table AND column_name = old_name) THEN
    RETURN;
  END IF;
  WITH twin AS (DELETE FROM coa_internal.columns WHERE table_id = of_table AND column_name = new_name RETURNING id)
  DELETE FROM coa_internal.profiles WHERE column_id IN (TABLE twin);
  DELETE FROM coa_internal.suggestions WHERE table_id = of_table AND column_name = new_name;
  DELETE FROM coa_internal.keys WHERE table_id = of_table AND new_name = ANY (columns);
  DELETE FROM coa_internal.joins WHERE from_table_id = of_table AND new_name = ANY (from_columns)
                                    OR to_table_id = of_table AND new_name = ANY (to_columns);

  UPDATE coa_internal.columns SET column_name = new_name WHERE table_id = of_table AND column_name = old_name;
  UPDATE coa_internal.suggestions SET column_name = new_name WHERE table_id = of_table AND column_name = old_name;
  UPDATE coa_internal.suggestions SET source_columns = array_replace(source_columns, old_name, new_name)
  WHERE source_table_id = of_table;
  UPDATE coa_internal.keys SET columns = array_replace(columns, old_name, new_name) WHERE table_id = of_table;
  UPDATE coa_internal.joins SET from_columns = array_replace(from_columns, old_name, new_name)
  WHERE from_table_id = of_table;
  UPDATE coa_internal.joins SET to_columns = array_replace(to_columns, old_name, new_name) WHERE to_table_id = of_table;
END
$$;
COMMENT ON FUNCTION coa_internal.move_column_facts IS
  'Carries a scanned column over to its new name, with its keys, joins and suggestions';

CREATE FUNCTION coa_internal.move_facts(in_namespace bigint, renaming jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  of_table bigint := (
    SELECT id FROM coa_internal.tables
    WHERE (namespace_id, table_name, table_schema) = (in_namespace, renaming ->> 'table', renaming ->> 'schema'));
BEGIN
  IF renaming ? 'column' THEN
    PERFORM coa_internal.move_column_facts(of_table, renaming ->> 'column', renaming ->> 'new_name');
  ELSIF of_table IS NOT NULL THEN
    PERFORM coa_internal.move_table_facts(of_table, in_namespace, renaming ->> 'new_schema', renaming ->> 'new_name');
  END IF;
  PERFORM coa_internal.move_document_columns(in_namespace, renaming), coa_internal.move_citations(in_namespace, renaming);
  UPDATE coa_internal.suggestions
  SET value = coa_internal.suggestion_after(renaming, value, table_id = of_table),
      accepted = coa_internal.suggestion_after(renaming, accepted, table_id = of_table)
  WHERE kind IN ('filter', 'class', 'rule', 'metric')
    AND table_id = ANY (of_table || ARRAY(SELECT from_table_id FROM coa_internal.joins WHERE to_table_id = of_table));
END
$$;
COMMENT ON FUNCTION coa_internal.move_facts IS
  'Applies one renaming to the scanned facts, suggestions, document columns and citations';

-- Columns come first, while their tables still have the old names.
CREATE FUNCTION coa_internal.renamings(space coa_internal.namespaces) RETURNS SETOF jsonb
LANGUAGE sql SET enable_nestloop = off SET jit = off AS $$
  WITH watched AS (SELECT ARRAY(SELECT w FROM coa_internal.watched_tables(space.id, '{}') AS w) AS tables)
  SELECT jsonb_build_object('schema', c.table_schema, 'table', c.table_name, 'column', c.column_name, 'new_name', attname)
  FROM coa_internal.column_changes(space.id, (TABLE watched)) AS c
  JOIN pg_attribute ON (attrelid, attnum) = (c.relid, c.numbers[1]) WHERE c.kind = 'column_renamed'
  UNION ALL
  SELECT jsonb_build_object('schema', w.table_schema, 'table', w.table_name, 'new_schema', nspname, 'new_name', relname)
  FROM unnest((TABLE watched)) AS w JOIN pg_class AS c ON c.oid = w.relid JOIN pg_namespace AS n ON n.oid = c.relnamespace
  WHERE w.new_name IS NOT NULL AND nspname::text IN (SELECT table_schema FROM coa_internal.sources WHERE namespace_id = space.id)
$$;
COMMENT ON FUNCTION coa_internal.renamings IS
  'The columns and tables that were renamed since their baselines, less any table that has left the sources';

CREATE FUNCTION coa_internal.follow_renames(options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql SET jit = off AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  change coa_internal.proposals := coa_internal.proposal_or_current(space, NULL);
  renaming jsonb;
  proposal bigint;
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  FOR renaming IN SELECT r FROM coa_internal.renamings(space) AS r ORDER BY NOT r ? 'column' LOOP
    PERFORM coa_internal.move_facts(space.id, renaming);
    change := coa_internal.amended(change, (
      SELECT jsonb_agg(jsonb_set(to_jsonb(i), '{definition}', coa_internal.definition_after(renaming, kind, definition)))
      FROM coa_internal.proposed_items(change, '{class,shape,metric}') AS i
      WHERE strpos(definition::text, coa_internal.renamed_table(renaming)::text) > 0), NULL);
  END LOOP;
  IF NOT FOUND THEN
    RAISE object_not_in_prerequisite_state USING MESSAGE = 'no scanned table or column has been renamed within the sources',
      HINT = 'coa.drift() lists what has changed. If a table has moved, call coa.add_source() with its new schema.';
  END IF;
  PERFORM coa_internal.scan(NULL, space.name);
  proposal := (coa_internal.make_proposal(space)).id;
  change := coa_internal.induced_again(space, change);
  UPDATE coa_internal.proposals SET (upserts, removals, notes) = (change.upserts, change.removals, change.notes)
  WHERE id = proposal;
  RETURN proposal;
END
$$;
COMMENT ON FUNCTION coa_internal.follow_renames IS 'The body of coa.follow_renames, run as the extension''s owner';

CREATE FUNCTION coa.follow_renames(options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS bigint
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.follow_renames IS
  'Proposes the published model, with its names, over the tables and columns that were renamed; returns the proposal''s id';
