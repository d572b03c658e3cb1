-- The keys and joins that a steward adds to those the server declares.

-- The compiler trusts a steward's key.
CREATE FUNCTION coa_internal.check_key(target coa_internal.target, key_columns text[]) RETURNS void
LANGUAGE plpgsql STABLE AS $$
DECLARE
  list text := coa_internal.column_list(key_columns);
  fault text := coa_internal.value_as_caller(format(
    'SELECT CASE WHEN num_nulls(%1$s) > 0 THEN ''null'' ELSE ''repeat'' END FROM %2$s '
    'GROUP BY %1$s HAVING count(*) > 1 OR num_nulls(%1$s) > 0 LIMIT 1', list, coa_internal.target_text(target)));
BEGIN
  IF fault IS NOT NULL THEN
    RAISE USING ERRCODE = CASE fault WHEN 'null' THEN 'not_null_violation' ELSE 'unique_violation' END,
      MESSAGE = format('(%s) is not a key of table %s', list, coa_internal.target_text(target)),
      DETAIL = CASE fault WHEN 'null' THEN 'Some rows have a null there.' ELSE 'Some rows have the same values.' END,
      HINT = 'A key must be unique and never null. Add a column to it, or choose another.';
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.check_key IS
  'Refuses a key that is null or repeated in any row that the caller can read';

-- A key that the server also declares stays, as a declared one.
CREATE FUNCTION coa_internal.withdraw_steward_key(of_table bigint) RETURNS boolean
LANGUAGE sql AS $$
  WITH deleted AS (
    DELETE FROM coa_internal.keys WHERE table_id = of_table AND origin = 'steward' AND declaration IS NULL RETURNING 1
  ), demoted AS (
    UPDATE coa_internal.keys SET origin = 'declared', evidence = NULL
    WHERE table_id = of_table AND origin = 'steward' AND declaration IS NOT NULL RETURNING 1
  ), doubted AS (
    UPDATE coa_internal.keys SET confirmed = false WHERE table_id = of_table AND confirmed AND origin <> 'steward' RETURNING 1
  )
  SELECT EXISTS (TABLE deleted UNION ALL TABLE demoted UNION ALL TABLE doubted)
$$;
COMMENT ON FUNCTION coa_internal.withdraw_steward_key IS
  'Takes back the key that a steward set or confirmed for a table; false if there was none';

CREATE FUNCTION coa_internal.set_key(target text, given_columns text[], options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  resolved coa_internal.target := coa_internal.resolve_table(space.id, target);
  key_columns text[] := coa_internal.resolve_columns(resolved, given_columns, 'columns');
  checked boolean := coa_internal.boolean_option(options, 'check', true);
  key_id bigint;
BEGIN
  PERFORM coa_internal.check_options(options, '{check}');
  IF checked THEN
    PERFORM coa_internal.check_key(resolved, key_columns);
  END IF;
  PERFORM coa_internal.withdraw_steward_key(resolved.table_id);
  INSERT INTO coa_internal.keys (table_id, columns, origin, evidence, status)
  VALUES (resolved.table_id, key_columns, 'steward',
          format('set by %s, %s against the rows', coa_internal.caller_name(),
                 CASE WHEN checked THEN 'checked' ELSE 'not checked' END), 'approved')
  ON CONFLICT (table_id, columns) DO UPDATE
  SET origin = 'steward', confidence = 1, evidence = excluded.evidence, status = 'approved'
  RETURNING id INTO key_id;
  RETURN key_id;
END
$$;
COMMENT ON FUNCTION coa_internal.set_key IS 'The body of coa.set_key, run as the extension''s owner';

CREATE FUNCTION coa_internal.drop_key(target text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  resolved coa_internal.target := coa_internal.resolve_table(space.id, target);
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  IF NOT coa_internal.withdraw_steward_key(resolved.table_id) THEN
    RAISE undefined_object USING
      MESSAGE = format('table %s has no key set by a steward', coa_internal.target_text(resolved)),
      HINT = 'To leave out a declared key, give its id from coa.keys to coa.reject().';
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.drop_key IS 'The body of coa.drop_key, run as the extension''s owner';

CREATE FUNCTION coa_internal.resolve_join(in_namespace bigint, from_table text, from_columns text[], to_table text,
                                          to_columns text[]) RETURNS coa_internal.joins
LANGUAGE plpgsql STABLE AS $$
DECLARE
  child coa_internal.target;
  parent coa_internal.target;
  ends coa_internal.joins;
BEGIN
  PERFORM coa_internal.require(from_table, 'from_table'), coa_internal.require(to_table, 'to_table');
  child := coa_internal.resolve_table(in_namespace, from_table);
  parent := coa_internal.resolve_table(in_namespace, to_table);
  ends.from_table_id := child.table_id;
  ends.from_columns := coa_internal.resolve_columns(child, from_columns, 'from_columns');
  ends.to_table_id := parent.table_id;
  ends.to_columns := coa_internal.resolve_columns(parent, to_columns, 'to_columns');
  IF cardinality(ends.from_columns) <> cardinality(ends.to_columns) THEN
    RAISE invalid_foreign_key USING MESSAGE = 'both ends of a join must have the same number of columns';
  END IF;

  SELECT j.id INTO ends.id FROM coa_internal.joins AS j
  WHERE j.from_table_id = ends.from_table_id AND j.to_table_id = ends.to_table_id
    AND cardinality(j.from_columns) = cardinality(ends.from_columns)
    AND NOT EXISTS (SELECT * FROM unnest(ends.from_columns, ends.to_columns)
                    EXCEPT SELECT * FROM unnest(j.from_columns, j.to_columns))
  ORDER BY j.present DESC, j.id LIMIT 1;
  RETURN ends;
END
$$;
COMMENT ON FUNCTION coa_internal.resolve_join IS
  'The ends of a join as a row of joins, whose id is set if that join is known in any order of its pairs';

CREATE FUNCTION coa_internal.check_join_types(ends coa_internal.joins) RETURNS void
LANGUAGE plpgsql STABLE AS $$
DECLARE
  mismatch text;
BEGIN
  SELECT format('Column "%s" is %s, and column "%s" is %s.', a.column_name, a.data_type, b.column_name, b.data_type)
  INTO mismatch
  FROM unnest(ends.from_columns, ends.to_columns) AS pair(from_column, to_column)
  JOIN coa_internal.columns AS a ON (a.table_id, a.column_name) = (ends.from_table_id, pair.from_column)
  JOIN coa_internal.columns AS b ON (b.table_id, b.column_name) = (ends.to_table_id, pair.to_column)
  WHERE NOT (a.base_type = b.base_type AND a.base_type NOT IN ('json', 'xml')
             OR a.type_category = 'S' AND b.type_category = 'S'
             OR ARRAY[a.base_type, b.base_type] <@ '{int2,int4,int8,numeric,float4,float8}'
             OR ARRAY[a.base_type, b.base_type] <@ '{date,timestamp,timestamptz}');
  IF FOUND THEN
    RAISE datatype_mismatch USING MESSAGE = 'the columns of a join cannot be compared', DETAIL = mismatch,
      HINT = 'Join through a view that casts one of them.';
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.check_join_types IS 'Refuses a join whose columns have types that cannot be compared';

CREATE FUNCTION coa_internal.set_join(child text, child_columns text[], parent text, parent_columns text[],
                                      options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  ends coa_internal.joins := coa_internal.resolve_join(space.id, child, child_columns, parent, parent_columns);
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  IF (ends.from_table_id, ends.from_columns) = (ends.to_table_id, ends.to_columns) THEN
    RAISE invalid_foreign_key USING MESSAGE = 'cannot join columns to themselves';
  END IF;
  IF ends.id IS NULL THEN
    PERFORM coa_internal.check_join_types(ends);
    INSERT INTO coa_internal.joins (from_table_id, from_columns, to_table_id, to_columns, origin)
    VALUES (ends.from_table_id, ends.from_columns, ends.to_table_id, ends.to_columns, 'steward')
    RETURNING id INTO ends.id;
  END IF;
  UPDATE coa_internal.joins
  SET origin = 'steward', confidence = 1, evidence = 'set by ' || coa_internal.caller_name(), status = 'approved'
  WHERE id = ends.id;
  RETURN ends.id;
END
$$;
COMMENT ON FUNCTION coa_internal.set_join IS 'The body of coa.set_join, run as the extension''s owner';

CREATE FUNCTION coa_internal.drop_join(child text, child_columns text[], parent text, parent_columns text[],
                                       options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  ends coa_internal.joins := coa_internal.resolve_join(space.id, child, child_columns, parent, parent_columns);
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  DELETE FROM coa_internal.joins WHERE id = ends.id AND origin = 'steward' AND declaration IS NULL;
  IF NOT FOUND THEN
    -- The next scan would find it again, so it stays as a rejected one.
    UPDATE coa_internal.joins SET status = 'rejected' WHERE id = ends.id AND present;
  END IF;
  IF NOT FOUND THEN
    RAISE undefined_object USING MESSAGE = format('there is no such join from %s to %s', child, parent),
      HINT = 'The view coa.joins lists them.';
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.drop_join IS 'The body of coa.drop_join, run as the extension''s owner';

CREATE FUNCTION coa.set_key(target text, columns text[], options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.set_key IS 'Sets or replaces the steward''s key of a table, after checking it against the rows';

CREATE FUNCTION coa.drop_key(target text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_key IS 'Drops the steward''s key of a table';

CREATE FUNCTION coa.set_join(from_table text, from_columns text[], to_table text, to_columns text[],
                             options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS bigint
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.set_join IS 'Adds an approved join, as a foreign key would, and returns its id';

CREATE FUNCTION coa.drop_join(from_table text, from_columns text[], to_table text, to_columns text[],
                              options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_join IS 'Drops a steward''s join, or rejects a declared one';
