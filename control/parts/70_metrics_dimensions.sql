-- Computed dimensions: named expressions that metrics and queries use as columns of a table.

CREATE FUNCTION coa_internal.checked_dimension(table_schema text, table_name text, name text, expression text,
                                               synonyms text[], description text, namespace text) RETURNS jsonb
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_checked_dimension';
COMMENT ON FUNCTION coa_internal.checked_dimension IS
  'The upserts that publish a computed dimension, once it has passed every check';

CREATE FUNCTION coa_internal.dimension_target(in_namespace bigint, target text, OUT table_schema text,
                                              OUT table_name text, OUT name text)
LANGUAGE plpgsql STABLE AS $$
DECLARE
  parts text[] := coa_internal.name_parts(target);
BEGIN
  PERFORM coa_internal.require(target, 'target');
  IF coalesce(cardinality(parts), 0) NOT IN (2, 3) THEN
    RAISE invalid_name USING MESSAGE = format('invalid dimension name "%s"', target),
      HINT = 'Write [schema.]table.name, with double quotes where SQL needs them.';
  END IF;
  name := parts[cardinality(parts)];
  SELECT t.table_schema, t.table_name INTO table_schema, table_name
  FROM coa_internal.resolve_table(in_namespace, (
    SELECT string_agg(quote_ident(part), '.' ORDER BY place)
    FROM unnest(trim_array(parts, 1)) WITH ORDINALITY AS p(part, place))) AS t;
END
$$;
COMMENT ON FUNCTION coa_internal.dimension_target IS
  'Splits [schema.]table.name into a scanned table and the name of a dimension';

CREATE FUNCTION coa_internal.create_dimension(target text, expression text, synonyms text[], description text,
                                              options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  named record := coa_internal.dimension_target(space.id, target);
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  PERFORM coa_internal.publish(
    space.id, format('create dimension %I.%I', named.table_name, named.name),
    coa_internal.checked_dimension(named.table_schema, named.table_name, named.name, expression,
                                   coa_internal.clean_list(synonyms, 'synonyms'), description, space.name),
    '[]');
END
$$;
COMMENT ON FUNCTION coa_internal.create_dimension IS 'The body of coa.create_dimension, run as the extension''s owner';

CREATE FUNCTION coa_internal.drop_dimension(target text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  named record := coa_internal.dimension_target(space.id, target);
  title text := format('%I.%I', named.table_name, named.name);
  item text := (
    SELECT i.name FROM coa_internal.items AS i
    WHERE i.namespace_id = space.id AND i.kind = 'dimension' AND i.until_version IS NULL
      AND (i.definition #>> '{table,schema}', i.definition #>> '{table,name}', i.definition ->> 'name')
        = (named.table_schema, named.table_name, named.name));
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  IF item IS NULL THEN
    RAISE undefined_object USING MESSAGE = format('dimension %s does not exist', title),
      HINT = 'The view coa.computed_dimensions lists them.';
  END IF;
  PERFORM coa_internal.check_unused(space.id, 'dimension', item, title);
  PERFORM coa_internal.publish(space.id, format('drop dimension %s', title), '[]',
                               jsonb_build_array(jsonb_build_object('kind', 'dimension', 'name', item)));
END
$$;
COMMENT ON FUNCTION coa_internal.drop_dimension IS 'The body of coa.drop_dimension, run as the extension''s owner';

CREATE FUNCTION coa.create_dimension(target text, expression text, synonyms text[] DEFAULT NULL,
                                     description text DEFAULT NULL, options jsonb DEFAULT NULL,
                                     namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.create_dimension IS 'Defines or replaces table.name as an expression, and publishes it at once';

CREATE FUNCTION coa.drop_dimension(target text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_dimension IS 'Drops a computed dimension that nothing uses, and publishes that at once';

CREATE VIEW coa.computed_dimensions WITH (security_barrier) AS
SELECT n.name AS namespace, i.definition #>> '{table,schema}' AS table_schema,
  i.definition #>> '{table,name}' AS table_name, i.definition ->> 'name' AS name,
  i.definition ->> 'expression' AS expression,
  ARRAY(SELECT jsonb_array_elements_text(i.definition -> 'synonyms')) AS synonyms,
  i.definition ->> 'description' AS description, i.definition ->> 'origin' AS origin, i.since_version
FROM coa_internal.visible_namespaces AS n
JOIN coa_internal.items AS i ON i.namespace_id = n.id AND i.kind = 'dimension' AND i.until_version IS NULL;
COMMENT ON VIEW coa.computed_dimensions IS 'The computed dimensions of the current version';
GRANT SELECT ON coa.computed_dimensions TO PUBLIC;
