-- Filters, and classes that a condition defines. Both are a steward's suggestions, published at once.

CREATE FUNCTION coa_internal.defined_class_items(input text) RETURNS jsonb
LANGUAGE c IMMUTABLE STRICT AS 'MODULE_PATHNAME', 'coa_defined_class_items';
COMMENT ON FUNCTION coa_internal.defined_class_items IS
  'The class and triples map to publish for a class that a condition defines';

-- The next scan would make any but a steward's again, so those stay.
CREATE FUNCTION coa_internal.withdraw_suggestions(ids bigint[]) RETURNS void
LANGUAGE sql AS $$
  DELETE FROM coa_internal.suggestions WHERE id = ANY (ids) AND origin = 'steward';
  SELECT coa_internal.set_status(ids, 'rejected');
$$;
COMMENT ON FUNCTION coa_internal.withdraw_suggestions IS
  'Deletes those of the suggestions that are a steward''s own, and rejects the others';

-- The stored form of a filter is that of ontology::filterItem.
CREATE FUNCTION coa_internal.publish_filter(space coa_internal.namespaces, target coa_internal.target, filter jsonb)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
  of_table jsonb := jsonb_build_object('schema', target.table_schema, 'name', target.table_name);
  item jsonb := jsonb_build_array(jsonb_build_object(
    'kind', 'filter', 'name', coa_internal.table_mention(target.table_schema, target.table_name),
    'definition', filter || jsonb_build_object('table', of_table)));
BEGIN
  IF space.version = 0 THEN
    RETURN 0;
  ELSIF filter IS NULL THEN
    RETURN coa_internal.publish(space.id, 'drop filter of ' || coa_internal.target_text(target), NULL, item);
  END IF;
  IF EXISTS (SELECT FROM coa_internal.items
             WHERE namespace_id = space.id AND kind = 'triples_map' AND until_version IS NULL
               AND definition -> 'query' @> jsonb_build_object('opaque', true, 'tables', jsonb_build_array(of_table))) THEN
    RAISE WARNING 'the filter does not reach every imported triples map that reads %', coa_internal.target_text(target)
      USING DETAIL = 'An rr:sqlQuery that does more than join and filter runs as it is written.',
            HINT = 'Add the predicate to that query.';
  END IF;
  RETURN coa_internal.publish(space.id, 'set filter of ' || coa_internal.target_text(target), item, NULL);
END
$$;
COMMENT ON FUNCTION coa_internal.publish_filter IS
  'Publishes a table''s filter, or removes it if NULL, and returns the current version';

CREATE FUNCTION coa_internal.set_filter(target text, predicate text, options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  resolved coa_internal.target := coa_internal.resolve_table(space.id, target);
  filter_id bigint;
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.require(predicate, 'predicate');
  filter_id := coa_internal.suggest(resolved.table_id, NULL, 'filter', NULL, jsonb_build_object('predicate', predicate),
                                    'steward', 1, 'set by ' || coa_internal.caller_name());
  PERFORM coa_internal.withdraw_suggestions(ARRAY(
    SELECT id FROM coa_internal.suggestions WHERE table_id = resolved.table_id AND kind = 'filter' AND id <> filter_id));
  RETURN coa_internal.publish_filter(space, resolved, (SELECT value FROM coa_internal.suggestions WHERE id = filter_id));
END
$$;
COMMENT ON FUNCTION coa_internal.set_filter IS 'The body of coa.set_filter, run as the extension''s owner';

CREATE FUNCTION coa_internal.drop_filter(target text, options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  resolved coa_internal.target := coa_internal.resolve_table(space.id, target);
  filters bigint[] := ARRAY(
    SELECT id FROM coa_internal.suggestions
    WHERE table_id = resolved.table_id AND kind = 'filter' AND accepted IS NOT NULL);
  published bigint := coa_internal.publish_filter(space, resolved, NULL);
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  IF filters = '{}' AND published = space.version THEN
    RAISE undefined_object USING MESSAGE = format('table %s has no filter', coa_internal.target_text(resolved)),
      HINT = 'The view coa.filters lists them.';
  END IF;
  PERFORM coa_internal.withdraw_suggestions(filters);
  RETURN published;
END
$$;
COMMENT ON FUNCTION coa_internal.drop_filter IS 'The body of coa.drop_filter, run as the extension''s owner';

-- As induce::DefinedClass.
CREATE FUNCTION coa_internal.defined_class(suggestion coa_internal.suggestions) RETURNS jsonb
LANGUAGE sql STABLE
RETURN jsonb_build_object('name', suggestion.name, 'condition', suggestion.accepted, 'words', jsonb_build_object(
  'description', coalesce(suggestion.accepted ->> 'description', ''), 'meanings', '{}'::jsonb,
  'synonyms', coalesce(suggestion.accepted -> 'synonyms', '[]'), 'origin', suggestion.origin));
COMMENT ON FUNCTION coa_internal.defined_class IS 'An approved class suggestion as the JSON that induction reads';

CREATE FUNCTION coa_internal.class_suggestions(in_namespace bigint) RETURNS SETOF coa_internal.suggestions
LANGUAGE sql STABLE AS $$
  SELECT s.* FROM coa_internal.suggestions AS s JOIN coa_internal.tables AS t ON t.id = s.table_id
  WHERE t.namespace_id = in_namespace AND s.kind = 'class'
$$;
COMMENT ON FUNCTION coa_internal.class_suggestions IS
  'A namespace''s suggestions of classes that a condition defines, whatever their status';

CREATE FUNCTION coa_internal.create_class(class_name text, target text, predicate text, description text,
                                          synonyms text[], options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  resolved coa_internal.target := coa_internal.resolve_table(space.id, target);
  class_id bigint;
  upserts jsonb;
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.require(class_name, 'name'),
    coa_internal.require(predicate, 'predicate');
  IF EXISTS (SELECT FROM coa_internal.items
             WHERE namespace_id = space.id AND kind = 'class' AND name = space.base_iri || 'schema#' || class_name
               AND until_version IS NULL AND NOT definition ? 'condition') THEN
    RAISE duplicate_object USING MESSAGE = format('class :%s is that of a table', class_name),
      HINT = 'Choose another name. To leave rows out of a table''s class, call coa.set_filter().';
  END IF;
  class_id := coa_internal.suggest(resolved.table_id, NULL, 'class', class_name,
    jsonb_build_object('predicate', predicate, 'description', nullif(description, ''),
                       'synonyms', coa_internal.clean_list(synonyms, 'synonyms')),
    'steward', 1, 'set by ' || coa_internal.caller_name());
  PERFORM coa_internal.withdraw_suggestions(ARRAY(
    SELECT id FROM coa_internal.class_suggestions(space.id) WHERE name = class_name AND id <> class_id));

  SELECT coa_internal.defined_class_items(jsonb_build_object(
    'base_iri', space.base_iri, 'defined', coa_internal.defined_class(s), 'class', parent, 'map', map)::text)
  INTO upserts
  FROM coa_internal.suggestions AS s,
    coa_internal.items_mentioning(space.id, 'class',
                                  coa_internal.table_mention(resolved.table_schema, resolved.table_name)) AS parent,
    coa_internal.items_mentioning(space.id, 'triples_map', parent.name COLLATE "default") AS map
  WHERE s.id = class_id AND map.definition -> 'table' = parent.definition -> 'table';
  RETURN coa_internal.publish(space.id, 'create class ' || class_name, upserts, NULL);
END
$$;
COMMENT ON FUNCTION coa_internal.create_class IS 'The body of coa.create_class, run as the extension''s owner';

CREATE FUNCTION coa_internal.class_as_dimension(iri text, definition jsonb) RETURNS text
LANGUAGE sql STABLE
RETURN format('%s."%s"', coa_internal.table_mention(definition #>> '{table,schema}', definition #>> '{table,name}'),
              split_part(iri, '#', -1));
COMMENT ON FUNCTION coa_internal.class_as_dimension IS 'The name by which a metric records that it uses a class';

CREATE FUNCTION coa_internal.drop_class(class_name text, options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  published text[] := ARRAY(
    SELECT name FROM coa_internal.published_classes WHERE namespace_id = space.id AND condition IS NOT NULL);
  known text[] := published || ARRAY(SELECT name FROM coa_internal.class_suggestions(space.id) WHERE accepted IS NOT NULL);
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.require(class_name, 'name');
  IF class_name <> ALL (known) THEN
    RAISE undefined_object USING MESSAGE = format('no condition defines a class "%s"', class_name),
      HINT = coa_internal.suggestion(class_name, known, 'To leave out the class of a table, call coa.reject().');
  END IF;
  PERFORM coa_internal.check_unused(space.id, 'dimension', coa_internal.class_as_dimension(i.name, i.definition), class_name)
  FROM coa_internal.items AS i
  WHERE i.namespace_id = space.id AND i.kind = 'class' AND i.name = space.base_iri || 'schema#' || class_name
    AND i.until_version IS NULL;
  PERFORM coa_internal.withdraw_suggestions(ARRAY(
    SELECT id FROM coa_internal.class_suggestions(space.id) WHERE name = class_name));
  RETURN coa_internal.publish(space.id, 'drop class ' || class_name, NULL, CASE WHEN class_name = ANY (published) THEN
    jsonb_build_array(jsonb_build_object('kind', 'class', 'name', space.base_iri || 'schema#' || class_name),
                      jsonb_build_object('kind', 'triples_map', 'name', space.base_iri || 'mapping#' || class_name)) END);
END
$$;
COMMENT ON FUNCTION coa_internal.drop_class IS 'The body of coa.drop_class, run as the extension''s owner';

CREATE FUNCTION coa.set_filter(target text, predicate text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.set_filter IS
  'Keeps the rows of a table that fail a predicate out of every answer, and returns the current version';

CREATE FUNCTION coa.drop_filter(target text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_filter IS 'Drops the filter of a table, and returns the current version';

CREATE FUNCTION coa.create_class(name text, target text, predicate text, description text DEFAULT NULL,
                                 synonyms text[] DEFAULT NULL, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.create_class IS
  'Defines or replaces a class as the rows of a table that pass a predicate, and returns the current version';

CREATE FUNCTION coa.drop_class(name text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_class IS 'Drops a class that a condition defines, and returns the current version';
