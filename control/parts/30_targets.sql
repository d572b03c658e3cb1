-- Targets: "table" or "table.column", quoted as in SQL, with the schema in front where needed.

CREATE TYPE coa_internal.target AS (
  table_id bigint,
  table_schema text,
  table_name text,
  column_id bigint,  -- These two are NULL for a table.
  column_name text
);
COMMENT ON TYPE coa_internal.target IS 'A scanned table, or one of its columns, by id and by name';

CREATE FUNCTION coa_internal.target_text(target coa_internal.target) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN quote_ident(target.table_schema) || '.' || quote_ident(target.table_name)
  || coalesce('.' || quote_ident(target.column_name), '');
COMMENT ON FUNCTION coa_internal.target_text IS 'A target as schema.table[.column], quoted as in SQL';

CREATE FUNCTION coa_internal.target_readings(in_namespace bigint, parts text[]) RETURNS SETOF coa_internal.target
LANGUAGE sql STABLE AS $$
  SELECT t.id, t.table_schema, t.table_name,
    (SELECT c.id FROM coa_internal.columns AS c
     WHERE c.table_id = t.id AND c.column_name = parts[table_at + 1] AND c.present),
    parts[table_at + 1]
  FROM generate_series(greatest(cardinality(parts) - 1, 1), least(cardinality(parts), 2)) AS table_at
  JOIN coa_internal.tables AS t ON t.namespace_id = in_namespace AND t.table_name = parts[table_at]
  WHERE t.present AND (table_at = 1 OR t.table_schema = parts[1])
$$;
COMMENT ON FUNCTION coa_internal.target_readings IS
  'Every way to read the parts of a name as a scanned table and, if one part is left over, a column of it';

CREATE FUNCTION coa_internal.column_names(of_table bigint) RETURNS text[]
LANGUAGE sql STABLE
RETURN ARRAY(SELECT column_name FROM coa_internal.columns WHERE table_id = of_table AND present ORDER BY ordinal);
COMMENT ON FUNCTION coa_internal.column_names IS
  'The names of the columns that the last scan found in a table, in order';

CREATE FUNCTION coa_internal.raise_unknown_column(target coa_internal.target, given text) RETURNS void
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RAISE undefined_column USING
    MESSAGE = format('column "%s" of table %I.%I does not exist', given, target.table_schema, target.table_name),
    HINT = coa_internal.suggestion(given,
      ARRAY(SELECT quote_ident(known) FROM unnest(coa_internal.column_names(target.table_id)) AS known),
      'The view coa.columns lists the scanned columns. Call coa.scan() if it is new.');
END
$$;
COMMENT ON FUNCTION coa_internal.raise_unknown_column IS
  'Raises the error for a column that no scan has found, with the nearest names';

CREATE FUNCTION coa_internal.raise_unknown_table(in_namespace bigint, parts text[]) RETURNS void
LANGUAGE plpgsql STABLE AS $$
DECLARE
  qualified boolean := cardinality(parts) = 3 OR cardinality(parts) = 2 AND EXISTS (
    SELECT FROM pg_namespace WHERE nspname = parts[1]::name);
  given text := CASE WHEN qualified THEN parts[1] || '.' || parts[2] ELSE parts[1] END;
BEGIN
  RAISE undefined_table USING MESSAGE = format('table "%s" is not among the scanned tables', given),
    HINT = coa_internal.suggestion(given,
      ARRAY(SELECT DISTINCT CASE WHEN qualified THEN quote_ident(table_schema) || '.' ELSE '' END
                            || quote_ident(table_name)
            FROM coa_internal.tables WHERE namespace_id = in_namespace AND present),
      'The view coa.tables lists them. Call coa.scan() if it is new.');
END
$$;
COMMENT ON FUNCTION coa_internal.raise_unknown_table IS
  'Raises the error for a table that no scan has found, with the nearest names';

CREATE FUNCTION coa_internal.resolve_target(namespace_id bigint, target text) RETURNS coa_internal.target
LANGUAGE plpgsql STABLE AS $$
DECLARE
  parts text[] := coa_internal.name_parts(target);
  readings coa_internal.target[];
  complete coa_internal.target[];
BEGIN
  PERFORM coa_internal.require(target, 'target');
  IF parts IS NULL OR cardinality(parts) > 3 THEN
    RAISE invalid_name USING MESSAGE = format('invalid target "%s"', target),
      HINT = 'Write [schema.]table[.column], with double quotes where SQL needs them.';
  END IF;

  SELECT array_agg(r), array_agg(r) FILTER (WHERE r.column_id IS NOT NULL OR r.column_name IS NULL)
  INTO readings, complete
  FROM coa_internal.target_readings(namespace_id, parts) AS r;
  IF readings IS NULL THEN
    PERFORM coa_internal.raise_unknown_table(namespace_id, parts);
  ELSIF complete IS NULL THEN
    PERFORM coa_internal.raise_unknown_column(readings[1], readings[1].column_name);
  ELSIF cardinality(complete) > 1 THEN
    RAISE ambiguous_alias USING MESSAGE = format('target "%s" is ambiguous', target),
      DETAIL = format('It could be %s.', (SELECT string_agg(coa_internal.target_text(c), ' or ' ORDER BY c.table_schema)
                                          FROM unnest(complete) AS c)),
      HINT = 'Put the schema in front, or give the id from coa.tables or coa.columns to approve or reject.';
  END IF;
  RETURN complete[1];
END
$$;
COMMENT ON FUNCTION coa_internal.resolve_target IS
  'Finds a table or column of the last scan, whatever its review status; an error unless there is just one';

CREATE FUNCTION coa_internal.resolve_table(in_namespace bigint, given text) RETURNS coa_internal.target
LANGUAGE plpgsql STABLE AS $$
DECLARE
  tables coa_internal.target[] := ARRAY(
    SELECT r FROM coa_internal.target_readings(in_namespace, coa_internal.name_parts(given)) AS r
    WHERE r.column_name IS NULL);
BEGIN
  IF cardinality(tables) = 1 THEN
    RETURN tables[1];
  END IF;
  PERFORM coa_internal.resolve_target(in_namespace, given);
  RAISE wrong_object_type USING MESSAGE = format('"%s" is a column, not a table', given);
END
$$;
COMMENT ON FUNCTION coa_internal.resolve_table IS
  'As resolve_target for an argument that must be a table, so "a.b" can only be schema and table';

CREATE FUNCTION coa_internal.resolve_columns(target coa_internal.target, given text[], argument_name text)
RETURNS text[] LANGUAGE plpgsql STABLE AS $$
DECLARE
  known text[] := coa_internal.column_names(target.table_id);
  resolved text[] := '{}';
  entry text;
  matched text;
BEGIN
  PERFORM coa_internal.require(given, argument_name);
  IF cardinality(given) = 0 THEN
    RAISE invalid_parameter_value USING MESSAGE = format('argument "%s" must name at least one column', argument_name);
  ELSIF cardinality(given) > 32 THEN
    RAISE too_many_columns USING MESSAGE = format('argument "%s" cannot name more than 32 columns', argument_name);
  END IF;
  FOREACH entry IN ARRAY given LOOP
    matched := coa_internal.match_name(entry, known);
    IF matched IS NULL THEN
      PERFORM coa_internal.raise_unknown_column(target, coalesce(entry, 'NULL'));
    ELSIF matched = ANY (resolved) THEN
      RAISE duplicate_column USING MESSAGE = format('column "%s" appears twice in "%s"', matched, argument_name);
    END IF;
    resolved := resolved || matched;
  END LOOP;
  RETURN resolved;
END
$$;
COMMENT ON FUNCTION coa_internal.resolve_columns IS
  'The exact names of a list of columns, each spelled exactly or as in SQL';
