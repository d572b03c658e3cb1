-- Governed metrics. Each is an item of the published version.

CREATE FUNCTION coa_internal.checked_metric(name text, expression text, time_column text, filter text, synonyms text[],
                                            description text, options jsonb, namespace text) RETURNS jsonb
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_checked_metric';
COMMENT ON FUNCTION coa_internal.checked_metric IS
  'The upserts that publish a metric''s definition, once it has passed every check';

CREATE FUNCTION coa_internal.create_metric(metric text, expression text, time_column text, filter text, synonyms text[],
                                           description text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  upserts jsonb;
  unknown text;
BEGIN
  upserts := coa_internal.checked_metric(metric, expression, time_column, filter,
                                         coa_internal.clean_list(synonyms, 'synonyms'), description, options, space.name);
  SELECT role INTO unknown FROM jsonb_array_elements_text(upserts -> 0 -> 'definition' -> 'roles') AS role
  WHERE NOT EXISTS (SELECT FROM pg_roles WHERE rolname = role);
  IF FOUND THEN
    RAISE undefined_object USING MESSAGE = format('role "%s" does not exist', unknown);
  END IF;
  PERFORM coa_internal.publish(space.id, format('create metric %s', metric), upserts, '[]');
END
$$;
COMMENT ON FUNCTION coa_internal.create_metric IS 'The body of coa.create_metric, run as the extension''s owner';

CREATE FUNCTION coa_internal.check_unused(in_namespace bigint, of_kind text, item text, title text) RETURNS void
LANGUAGE plpgsql STABLE AS $$
DECLARE
  users text := (
    SELECT string_agg(coalesce(definition ->> 'name', name), ', ' ORDER BY name) FROM coa_internal.items
    WHERE namespace_id = in_namespace AND kind IN ('metric', 'dimension') AND until_version IS NULL
      AND mentions @> ARRAY[of_kind || ' ' || item]);
BEGIN
  IF users IS NOT NULL THEN
    RAISE dependent_objects_still_exist USING
      MESSAGE = format('cannot drop %s %s because other definitions depend on it', of_kind, title),
      DETAIL = format('It is used by: %s.', users), HINT = 'Drop or replace those first.';
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.check_unused IS 'Refuses to drop a metric or dimension that another definition uses';

CREATE FUNCTION coa_internal.drop_metric(metric text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  matched text;
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.require(metric, 'name');
  matched := coa_internal.existing_metric(space, metric);
  PERFORM coa_internal.check_unused(space.id, 'metric', matched, format('"%s"', matched));
  PERFORM coa_internal.publish(space.id, format('drop metric %s', matched), '[]',
                               jsonb_build_array(jsonb_build_object('kind', 'metric', 'name', matched)));
END
$$;
COMMENT ON FUNCTION coa_internal.drop_metric IS 'The body of coa.drop_metric, run as the extension''s owner';

CREATE FUNCTION coa.create_metric(name text, expression text, time_column text DEFAULT NULL, filter text DEFAULT NULL,
                                  synonyms text[] DEFAULT NULL, description text DEFAULT NULL,
                                  options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.create_metric IS 'Defines or replaces a metric, and publishes it at once';

CREATE FUNCTION coa.drop_metric(name text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_metric IS 'Drops a metric that no formula uses, and publishes that at once';

CREATE VIEW coa.metrics WITH (security_barrier) AS
SELECT n.name AS namespace, i.name, i.definition ->> 'expression' AS expression,
  i.definition ->> 'time_column' AS time_column, i.definition ->> 'filter' AS filter,
  ARRAY(SELECT jsonb_array_elements_text(i.definition -> 'synonyms')) AS synonyms,
  i.definition ->> 'description' AS description,
  only_table ->> 'schema' AS table_schema, only_table ->> 'name' AS table_name,
  ARRAY(SELECT jsonb_array_elements_text(i.definition -> 'metrics')) AS depends_on, i.since_version,
  i.definition ->> 'kind' AS kind, i.definition ->> 'label' AS label, i.definition ->> 'unit' AS unit,
  i.definition ->> 'owner' AS owner, ARRAY(SELECT jsonb_array_elements_text(i.definition -> 'classes')) AS classes,
  ARRAY(SELECT jsonb_array_elements_text(i.definition -> 'roles')) AS roles,
  i.definition -> 'parameters' AS parameters, i.definition ->> 'origin' AS origin
FROM coa_internal.visible_namespaces AS n
JOIN coa_internal.items AS i ON i.namespace_id = n.id AND i.kind = 'metric' AND i.until_version IS NULL
LEFT JOIN LATERAL (SELECT i.definition -> 'tables' -> 0 AS only_table) AS t
  ON jsonb_array_length(i.definition -> 'tables') = 1;
COMMENT ON VIEW coa.metrics IS 'The metrics of the current version; one over several tables has no table_name';
GRANT SELECT ON coa.metrics TO PUBLIC;

CREATE VIEW coa.metric_history WITH (security_barrier) AS
SELECT n.name AS namespace, i.name, i.since_version, i.until_version, v.published_at, v.published_by, v.reason,
  i.definition ->> 'expression' AS expression, i.definition ->> 'time_column' AS time_column,
  i.definition ->> 'filter' AS filter, ARRAY(SELECT jsonb_array_elements_text(i.definition -> 'synonyms')) AS synonyms,
  i.definition ->> 'description' AS description, i.definition ->> 'unit' AS unit, i.definition ->> 'owner' AS owner,
  ARRAY(SELECT jsonb_array_elements_text(i.definition -> 'roles')) AS roles
FROM coa_internal.visible_namespaces AS n
JOIN coa_internal.items AS i ON i.namespace_id = n.id AND i.kind = 'metric'
JOIN coa_internal.versions AS v ON (v.namespace_id, v.version) = (n.id, i.since_version);
COMMENT ON VIEW coa.metric_history IS 'Every definition that a metric has had; the current one has no until_version';
GRANT SELECT ON coa.metric_history TO PUBLIC;
