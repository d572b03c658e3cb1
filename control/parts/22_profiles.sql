-- Who may see what was learnt from rows.

-- As in pg_stats, the caller must be able to read the columns in every row. A view or foreign table can show each role
-- other rows, so the caller must also have the rights of the role that read it. It reads only system catalogs, because
-- views run it with their reader's rights.
CREATE FUNCTION coa_internal.may_see_rows(in_schema text, of_table text, of_columns text[], profiled_by text,
                                          profiled_owner text) RETURNS boolean
LANGUAGE sql STABLE SET enable_nestloop = on SET enable_seqscan = off SET jit = off
RETURN EXISTS (
  SELECT FROM pg_roles AS r, pg_namespace AS n JOIN pg_class AS c ON c.relnamespace = n.oid
  WHERE r.oid = coa_internal.caller() AND n.nspname = in_schema::name AND c.relname = of_table::name
    AND (r.rolsuper OR has_schema_privilege(r.oid, n.oid, 'USAGE')
      AND pg_get_userbyid(c.relowner) = coalesce(profiled_owner, pg_get_userbyid(c.relowner))
      AND cardinality(of_columns) = (
        SELECT count(*) FROM pg_attribute AS a
        WHERE a.attrelid = c.oid AND a.attname = ANY (of_columns::name[])
          AND has_column_privilege(r.oid, c.oid, a.attnum, 'SELECT'))
      AND (NOT c.relrowsecurity OR r.rolbypassrls
           OR NOT c.relforcerowsecurity AND pg_has_role(r.oid, c.relowner, 'USAGE'))
      AND (c.relkind NOT IN ('v', 'f') OR pg_has_role(r.oid, to_regrole(quote_ident(profiled_by)), 'USAGE'))));
COMMENT ON FUNCTION coa_internal.may_see_rows IS
  'Whether the caller may see what was learnt from the rows of these columns';

CREATE VIEW coa_internal.visible_profiles AS
SELECT p.*, c.column_name, c.role, c.personal,
  NOT c.personal AND coalesce(c.shares_values, t.shares_values) AS shares_values
FROM coa_internal.profiles AS p
JOIN coa_internal.columns AS c ON c.id = p.column_id
JOIN coa_internal.tables AS t ON t.id = p.table_id
WHERE c.present
  AND coa_internal.may_see_rows(t.table_schema, t.table_name, ARRAY[c.column_name], t.profiled_by, t.profiled_owner);
COMMENT ON VIEW coa_internal.visible_profiles IS 'The profiles of the columns that the caller may read in every row';

CREATE FUNCTION coa_internal.profiles_for_model(of_table bigint) RETURNS jsonb
LANGUAGE sql STABLE AS $$
  SELECT coalesce(jsonb_object_agg(column_name,
    jsonb_build_object('role', role, 'null_share', round(null_share::numeric, 2), 'distinct', distinct_count)
    || CASE WHEN shares_values
            THEN jsonb_strip_nulls(jsonb_build_object('min', min_value, 'max', max_value,
                                                      'values', coalesce(domain, examples)))
            ELSE '{}' END), '{}')
  FROM coa_internal.visible_profiles WHERE table_id = of_table
$$;
COMMENT ON FUNCTION coa_internal.profiles_for_model IS 'All that a prompt may say about a table''s rows';
