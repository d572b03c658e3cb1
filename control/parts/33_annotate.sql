-- A steward's words for a table or column.

CREATE VIEW coa_internal.accepted_words AS
SELECT table_id, column_name,
  (array_agg(accepted ORDER BY rank, id) FILTER (WHERE kind = 'description'))[1] #>> '{}' AS description,
  (array_agg(accepted ORDER BY rank, id) FILTER (WHERE kind = 'label'))[1] #>> '{}' AS label,
  (array_agg(accepted ORDER BY rank, id) FILTER (WHERE kind = 'synonyms'))[1] AS synonyms,
  (array_agg(accepted ORDER BY rank, id) FILTER (WHERE kind = 'meanings'))[1] AS meanings,
  (array_agg(origin::text ORDER BY rank DESC) FILTER (WHERE kind <> 'label'))[1] AS origin
FROM (SELECT *, array_position('{steward,declared,imported,profiled,model}', origin::text) AS rank
      FROM coa_internal.suggestions) AS s
WHERE accepted IS NOT NULL AND kind IN ('description', 'label', 'synonyms', 'meanings')
GROUP BY table_id, column_name;
COMMENT ON VIEW coa_internal.accepted_words IS
  'The approved suggestions of words for a table or column: of each kind, the one of the highest origin';

-- The stored form of ontology::Words.
CREATE FUNCTION coa_internal.words(comment text, description text, synonyms text[], meanings jsonb,
                                   suggested coa_internal.accepted_words DEFAULT NULL) RETURNS jsonb
LANGUAGE sql STABLE AS $$
  SELECT jsonb_build_object(
    'description', coalesce(description, comment, suggested.description, ''),
    'synonyms', coalesce(to_jsonb(synonyms), suggested.synonyms, '[]'),
    'meanings', coalesce(suggested.meanings, '{}')
                || CASE WHEN meanings IS NULL THEN '{}' ELSE coa_internal.listed_meanings(meanings) END,
    'origin', CASE WHEN num_nonnulls(description, synonyms, meanings) > 0 THEN 'steward'
                   WHEN comment IS NULL THEN coalesce(suggested.origin, 'declared') ELSE 'declared' END)
$$;
COMMENT ON FUNCTION coa_internal.words IS
  'The words to publish for a table or column: a steward''s over the comment, and that over a suggestion';

CREATE FUNCTION coa_internal.listed_meanings(meanings jsonb) RETURNS jsonb
LANGUAGE sql IMMUTABLE
RETURN (SELECT coalesce(jsonb_object_agg(key, '[]' || value), '{}') FROM jsonb_each(meanings));
COMMENT ON FUNCTION coa_internal.listed_meanings IS
  'Meanings with a list of words for each code, where it may have had a single one';

CREATE FUNCTION coa_internal.table_mention(table_schema text, table_name text) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN '"' || replace(table_schema, '"', '""') || '"."' || replace(table_name, '"', '""') || '"';
COMMENT ON FUNCTION coa_internal.table_mention IS
  'A table''s name as it stands in the mentions of items, with both parts always quoted';

CREATE FUNCTION coa_internal.items_mentioning(in_namespace bigint, of_kind text, mention text)
RETURNS SETOF coa_internal.items LANGUAGE sql STABLE AS $$
  SELECT * FROM coa_internal.items
  WHERE namespace_id = in_namespace AND kind = of_kind AND until_version IS NULL AND mentions @> ARRAY[mention]
$$;
COMMENT ON FUNCTION coa_internal.items_mentioning IS
  'The current version''s items of one kind that mention a table or term';

-- As in induction, a property has the words of its uses if they all agree, and else none.
CREATE FUNCTION coa_internal.reworded_column(in_namespace bigint, mention text, of_column text, new_words jsonb,
                                             of_literal jsonb) RETURNS jsonb
LANGUAGE sql STABLE AS $$
  WITH uses AS (
    SELECT s.name AS shape, u.place, u.use,
      u.use -> 'columns' = jsonb_build_array(of_column) AND u.use #> '{link,junction}' IS NULL AS affected
    FROM coa_internal.items_mentioning(in_namespace, 'shape', mention) AS s,
      jsonb_array_elements(s.definition -> 'properties') WITH ORDINALITY AS u(use, place)
  ), upserts AS (
    SELECT s.kind, s.name, s.mentions, jsonb_set(s.definition, '{properties}', (
      SELECT jsonb_agg(CASE WHEN affected THEN jsonb_set(use, '{words}', new_words) ELSE use END
                       || CASE WHEN affected AND NOT use ? 'link' THEN of_literal ELSE '{}' END ORDER BY place)
      FROM uses WHERE shape = s.name)) AS definition
    FROM coa_internal.items_mentioning(in_namespace, 'shape', mention) AS s
    WHERE s.name IN (SELECT shape FROM uses WHERE affected)
    UNION ALL
    SELECT p.kind, p.name, p.mentions, jsonb_set(p.definition, '{words}', CASE
      WHEN EXISTS (
        SELECT FROM coa_internal.items_mentioning(in_namespace, 'shape', p.name COLLATE "default") AS other,
          jsonb_array_elements(other.definition -> 'properties') AS other_use
        WHERE other.name <> uses.shape AND other_use ->> 'property' = p.name AND other_use -> 'words' <> new_words)
      THEN coa_internal.words(NULL, NULL, NULL, NULL) ELSE new_words END)
    FROM uses JOIN coa_internal.items AS p ON p.name = uses.use ->> 'property'
    WHERE affected AND p.namespace_id = in_namespace AND p.kind = 'property' AND p.until_version IS NULL
  )
  SELECT jsonb_agg(upserts) FROM upserts
$$;
COMMENT ON FUNCTION coa_internal.reworded_column IS
  'The upserts that give a column new words: its table''s shape, and the literal and links that come from it';

CREATE FUNCTION coa_internal.publish_words(in_namespace bigint, target coa_internal.target) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  mention text := coa_internal.table_mention(target.table_schema, target.table_name);
  upserts jsonb;
BEGIN
  IF target.column_id IS NULL THEN
    SELECT jsonb_agg(jsonb_build_object('kind', i.kind, 'name', i.name, 'mentions', i.mentions, 'definition',
      jsonb_set(i.definition, '{words}', coa_internal.words(t.comment, t.description, t.synonyms, NULL, w))
      || jsonb_strip_nulls(jsonb_build_object('label', w.label))))
    INTO upserts
    FROM coa_internal.tables AS t
    LEFT JOIN coa_internal.accepted_words AS w ON (w.table_id, w.column_name) = (target.table_id, ''),
      coa_internal.items_mentioning(in_namespace, 'class', mention) AS i
    WHERE t.id = target.table_id;
  ELSE
    SELECT coa_internal.reworded_column(in_namespace, mention, target.column_name,
      coa_internal.words(c.comment, c.description, c.synonyms, c.meanings, w),
      jsonb_strip_nulls(jsonb_build_object('label', w.label, 'role', c.role, 'personal', c.personal)))
    INTO upserts FROM coa_internal.columns AS c
    LEFT JOIN coa_internal.accepted_words AS w ON (w.table_id, w.column_name) = (target.table_id, target.column_name)
    WHERE c.id = target.column_id;
  END IF;
  RETURN coa_internal.publish(in_namespace, 'annotate ' || coa_internal.target_text(target), upserts, NULL);
END
$$;
COMMENT ON FUNCTION coa_internal.publish_words IS
  'Publishes the words of one table or column and nothing else; does nothing while that is in no version';

CREATE FUNCTION coa_internal.check_meanings(target coa_internal.target, meanings jsonb) RETURNS void
LANGUAGE plpgsql STABLE AS $$
DECLARE
  enum_labels text[] := (SELECT labels FROM coa_internal.columns WHERE id = target.column_id);
  unknown text;
BEGIN
  IF meanings <> '{}' AND target.column_id IS NULL THEN
    RAISE wrong_object_type USING MESSAGE = format('table %s cannot have meanings', coa_internal.target_text(target)),
      HINT = 'Annotate the column that holds the codes.';
  END IF;
  IF jsonb_typeof(meanings) <> 'object' OR EXISTS (
    SELECT FROM jsonb_each(CASE jsonb_typeof(meanings) WHEN 'object' THEN meanings END) AS m
    LEFT JOIN jsonb_array_elements('[]' || m.value) AS word ON true
    WHERE jsonb_typeof(word) IS DISTINCT FROM 'string' OR btrim(word #>> '{}') = ''
  ) THEN
    RAISE invalid_parameter_value USING MESSAGE = 'meanings must map each code to a word or a list of words',
      HINT = 'For example: {"R": "recalled", "H": ["held", "on hold"]}.';
  END IF;
  SELECT code INTO unknown FROM jsonb_object_keys(meanings) AS code WHERE code <> ALL (enum_labels) LIMIT 1;
  IF FOUND THEN
    RAISE invalid_parameter_value USING
      MESSAGE = format('"%s" is not a value of the enum column %s', unknown, coa_internal.target_text(target)),
      HINT = coa_internal.suggestion(unknown, enum_labels,
                                     'The view coa.columns lists its values. Call coa.scan() if it is new.');
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.check_meanings IS
  'Refuses meanings that are malformed, are given for a table, or name a code that an enum lacks';

CREATE FUNCTION coa_internal.annotate_options(target coa_internal.target, options jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  roles text[] := '{identifier,name,category,amount,time,flag,other}';
  new_role text := options ->> 'role';
  is_personal boolean := coa_internal.boolean_option(options, 'personal', NULL);
BEGIN
  PERFORM coa_internal.check_options(options, '{label,role,personal}');
  IF target.column_id IS NULL AND num_nonnulls(new_role, is_personal) > 0 THEN
    RAISE wrong_object_type USING MESSAGE = 'the options "role" and "personal" describe a column, not a table';
  ELSIF new_role <> ALL (roles) THEN
    RAISE invalid_parameter_value USING MESSAGE = format('unknown role "%s"', new_role),
      HINT = format('The roles are: %s.', array_to_string(roles, ', '));
  END IF;
  UPDATE coa_internal.columns
  SET role = coalesce(new_role, role), role_by_steward = role_by_steward OR new_role IS NOT NULL,
      personal = coalesce(is_personal, personal), personal_by_steward = personal_by_steward OR is_personal IS NOT NULL
  WHERE id = target.column_id AND num_nonnulls(new_role, is_personal) > 0;
  UPDATE coa_internal.profiles SET (min_value, max_value, domain, examples) = (NULL, NULL, NULL, NULL)
  WHERE column_id = target.column_id AND is_personal;
  IF options ? 'label' THEN
    PERFORM coa_internal.suggest(target.table_id, target.column_name, 'label', NULL, options -> 'label', 'steward', 1,
                                 'set by ' || coa_internal.caller_name());
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.annotate_options IS
  'Checks and applies the options of coa.annotate: a label, and what a column is';

CREATE FUNCTION coa_internal.set_words(of_table bigint, of_column text, new_description text, new_synonyms text[],
                                       new_meanings jsonb) RETURNS void
LANGUAGE sql AS $$
  UPDATE coa_internal.tables
  SET description = nullif(coalesce(new_description, description), ''),
      synonyms = nullif(coalesce(new_synonyms, synonyms), '{}')
  WHERE id = of_table AND of_column IS NULL;
  UPDATE coa_internal.columns
  SET description = nullif(coalesce(new_description, description), ''),
      synonyms = nullif(coalesce(new_synonyms, synonyms), '{}'), meanings = nullif(coalesce(new_meanings, meanings), '{}')
  WHERE table_id = of_table AND column_name = of_column;
$$;
COMMENT ON FUNCTION coa_internal.set_words IS
  'Stores a steward''s words for a column, or with none for its table; NULL keeps a part, an empty value clears it';

CREATE FUNCTION coa_internal.annotate(target text, new_description text, new_synonyms text[], new_meanings jsonb,
                                      options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  resolved coa_internal.target := coa_internal.resolve_target(space.id, target);
BEGIN
  PERFORM coa_internal.annotate_options(resolved, options);
  IF greatest(octet_length(new_description), octet_length(new_synonyms::text),
              octet_length(new_meanings::text)) > 1024 * 1024 THEN
    RAISE program_limit_exceeded USING MESSAGE = 'a description, synonym list or set of meanings is larger than 1 MB';
  END IF;
  PERFORM coa_internal.check_meanings(resolved, new_meanings);
  PERFORM coa_internal.set_words(resolved.table_id, resolved.column_name, new_description,
                                 coa_internal.clean_list(new_synonyms, 'synonyms'), new_meanings);
  RETURN coa_internal.publish_words(space.id, resolved);
END
$$;
COMMENT ON FUNCTION coa_internal.annotate IS 'The body of coa.annotate, run as the extension''s owner';

CREATE FUNCTION coa_internal.drop_annotation(target text, options jsonb, namespace text) RETURNS bigint
LANGUAGE sql AS $$
  SELECT coa_internal.check_options(options, '{}');
  SELECT coa_internal.annotate(target, '', '{}', '{}', NULL, namespace);
$$;
COMMENT ON FUNCTION coa_internal.drop_annotation IS 'The body of coa.drop_annotation, run as the extension''s owner';

CREATE FUNCTION coa.annotate(target text, description text DEFAULT NULL, synonyms text[] DEFAULT NULL,
                             meanings jsonb DEFAULT NULL, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.annotate IS
  'Describes a table or column, and returns the current version; NULL keeps a part and an empty value clears it';

CREATE FUNCTION coa.drop_annotation(target text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_annotation IS
  'Clears a steward''s description, synonyms and meanings of a table or column';
