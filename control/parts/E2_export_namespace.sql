-- A namespace's definitions as one JSON document. It holds names and no ids, in a fixed order, so that its diffs are small.

-- In a condition, r is the row and $1 the namespace's id. `omitted` lists what belongs to one database only, beside the
-- numbers that end in _id.
CREATE VIEW coa_internal.exported_sections (place, section, relation, condition, sort_key, omitted) AS
WITH owned (by_namespace, by_table, reviewed) AS (
  VALUES ('r.namespace_id = $1', 'IN (SELECT id FROM coa_internal.tables WHERE namespace_id = $1)',
          $$ AND r.status <> 'pending'$$)
)
SELECT s.place, s.section, s.relation, s.condition, s.sort_key::text[], s.omitted::text[] FROM owned, LATERAL (VALUES
  (1, 'sources', 'sources', by_namespace, '{table_schema}', '{scanned_at}'),
  (2, 'tables', 'tables', by_namespace, '{table_schema,table_name}', '{profiled_by,profiled_owner,profile_error}'),
  (3, 'columns', 'columns', 'r.table_id ' || by_table, '{table,column_name}', '{}'),
  (4, 'keys', 'keys', 'r.table_id ' || by_table || reviewed, '{table,columns}', '{present,unconfirmed}'),
  (5, 'joins', 'joins', 'r.from_table_id ' || by_table || reviewed, '{from_table,from_columns,to_table,to_columns}',
   '{present,unconfirmed}'),
  (6, 'suggestions', 'suggestions', 'r.table_id ' || by_table || $$ AND (r.status <> 'pending' OR r.accepted IS NOT NULL)
     AND r.id IN (SELECT id FROM coa_internal.visible_suggestions)$$, '{table,column_name,kind,name,origin}', '{}'),
  (7, 'published', 'items', by_namespace || ' AND r.until_version IS NULL', '{kind,name}', '{since_version}'),
  (8, 'grants', 'grants', by_namespace || ' AND (r.role_id = 0 OR pg_get_userbyid(r.role_id) = r.role_name)',
   '{role_name}', '{}'),
  (9, 'role_limits', 'role_limits', by_namespace, '{role_name}', '{}'),
  (10, 'prompts', 'prompt_versions', by_namespace, '{name,version}', '{created_at}'),
  (11, 'templates', 'templates', by_namespace || ' AND r.is_current', '{name}', '{created_at,pinned_version}'),
  (12, 'template_roles', 'template_roles',
   by_namespace || ' AND (r.role_id = 0 OR pg_get_userbyid(r.role_id) = r.role_name)', '{template,is_owner,role_name}', '{}'),
  (13, 'action_types', 'action_types', by_namespace, '{name}', '{defined_at}'),
  (14, 'actions', 'action_revisions', by_namespace || ' AND r.id IN (SELECT revision_id FROM coa_internal.actions)',
   '{name}', '{defined_at}'),
  (15, 'rollups', 'rollups', by_namespace, '{name}', '{sources_digest,refreshed_at,refreshed_by}')
) AS s(place, section, relation, condition, sort_key, omitted);
COMMENT ON VIEW coa_internal.exported_sections IS
  'The sections of an exported namespace in the order of import, with the table and rows of each';

CREATE FUNCTION coa_internal.exported_entry(stored jsonb) RETURNS jsonb
LANGUAGE sql STABLE AS $$
  SELECT jsonb_object_agg(
    CASE WHEN key ~ 'table_id$' THEN left(key, -3) ELSE key END,
    CASE WHEN key ~ 'table_id$' THEN (SELECT jsonb_build_array(table_schema, table_name) FROM coa_internal.tables
                                      WHERE id = value::bigint) ELSE value END)
  FROM jsonb_each(stored) WHERE value <> 'null' AND (key ~ 'table_id$' OR key !~ '(^|_)id$')
$$;
COMMENT ON FUNCTION coa_internal.exported_entry IS
  'A row as an entry of an export: a table''s id becomes its name, and any other id goes';

CREATE FUNCTION coa_internal.withheld_members(stored jsonb) RETURNS text[]
LANGUAGE sql STABLE AS $$
  SELECT CASE WHEN bool_and(coa_internal.may_see_rows(t.table_schema, t.table_name,
                              ARRAY(SELECT jsonb_array_elements_text(stored -> (side || 'columns'))),
                              t.profiled_by, t.profiled_owner)) IS NOT FALSE THEN '{}'::text[]
              WHEN stored ->> 'origin' IN ('profiled', 'model') THEN '{evidence,matched_share}'
              ELSE '{matched_share}' END
  FROM unnest(ARRAY['', 'from_', 'to_']) AS side
  JOIN coa_internal.tables AS t ON t.id = (stored ->> (side || 'table_id'))::bigint
  WHERE stored ? (side || 'columns')
$$;
COMMENT ON FUNCTION coa_internal.withheld_members IS
  'The members of a key or join that an export leaves out, since they come from rows that the caller may not read';

CREATE FUNCTION coa_internal.export_namespace(options jsonb, namespace text) RETURNS text
LANGUAGE plpgsql STABLE SET jit = off SET extra_float_digits = 1 SET IntervalStyle = postgres AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'owner');
  document jsonb := jsonb_build_object('format', 1, 'name', space.name, 'base_iri', space.base_iri);
  part coa_internal.exported_sections;
  entries jsonb;
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  FOR part IN TABLE coa_internal.exported_sections LOOP
    EXECUTE format($query$
      SELECT jsonb_agg(entry ORDER BY ARRAY(SELECT entry ->> key FROM unnest($3) AS key) COLLATE "C")
      FROM coa_internal.%I AS r, to_jsonb(r) AS stored,
        coa_internal.exported_entry(stored - $2 - coa_internal.withheld_members(stored)) AS entry
      WHERE %s
    $query$, part.relation, part.condition) INTO entries USING space.id, part.omitted, part.sort_key;
    document := document || jsonb_build_object(part.section, coalesce(entries, '[]'));
  END LOOP;
  RETURN jsonb_pretty(document);
END
$$;
COMMENT ON FUNCTION coa_internal.export_namespace IS
  'For coa.export_namespace: writes each section in a fixed order, as indented JSON';

CREATE FUNCTION coa.export_namespace(options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS text
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.export_namespace IS 'The definitions of a namespace as JSON that suits version control; for owners';
