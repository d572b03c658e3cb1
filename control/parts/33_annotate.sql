-- A steward's words for a table or column.

-- The stored form of ontology::Words. A steward's description stands over the comment.
CREATE FUNCTION coa_internal.words(comment text, description text, synonyms text[], meanings jsonb) RETURNS jsonb
LANGUAGE sql STABLE AS $$
  SELECT jsonb_build_object(
    'description', coalesce(description, comment, ''),
    'synonyms', coalesce(synonyms, '{}'),
    'meanings', CASE WHEN meanings IS NULL THEN '{}' ELSE
      (SELECT jsonb_object_agg(key, '[]' || value) FROM jsonb_each(meanings)) END,
    'origin', CASE WHEN num_nonnulls(description, synonyms, meanings) > 0 THEN 'steward' ELSE 'declared' END)
$$;

CREATE FUNCTION coa_internal.table_mention(table_schema text, table_name text) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN '"' || replace(table_schema, '"', '""') || '"."' || replace(table_name, '"', '""') || '"';

CREATE FUNCTION coa_internal.items_mentioning(in_namespace bigint, of_kind text, mention text)
RETURNS SETOF coa_internal.items LANGUAGE sql STABLE AS $$
  SELECT * FROM coa_internal.items
  WHERE namespace_id = in_namespace AND kind = of_kind AND until_version IS NULL AND mentions @> ARRAY[mention]
$$;

-- The upserts that give a column new words: its table's shape, and the literal and links that come from it. As in
-- induction, a property has the words of its uses if they all agree, and else none.
CREATE FUNCTION coa_internal.reworded_column(in_namespace bigint, mention text, of_column text, new_words jsonb)
RETURNS jsonb LANGUAGE sql STABLE AS $$
  WITH uses AS (
    SELECT s.name AS shape, u.place, u.use,
      u.use -> 'columns' = jsonb_build_array(of_column) AND u.use #> '{link,junction}' IS NULL AS affected
    FROM coa_internal.items_mentioning(in_namespace, 'shape', mention) AS s,
      jsonb_array_elements(s.definition -> 'properties') WITH ORDINALITY AS u(use, place)
  ), upserts AS (
    SELECT s.kind, s.name, s.mentions, jsonb_set(s.definition, '{properties}', (
      SELECT jsonb_agg(CASE WHEN affected THEN jsonb_set(use, '{words}', new_words) ELSE use END ORDER BY place)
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

-- Publishes the words of one target and nothing else. Does nothing while the target is in no version.
CREATE FUNCTION coa_internal.publish_words(in_namespace bigint, target coa_internal.target) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  mention text := coa_internal.table_mention(target.table_schema, target.table_name);
  upserts jsonb;
BEGIN
  IF target.column_id IS NULL THEN
    SELECT jsonb_agg(jsonb_build_object('kind', i.kind, 'name', i.name, 'mentions', i.mentions, 'definition',
      jsonb_set(i.definition, '{words}', coa_internal.words(t.comment, t.description, t.synonyms, NULL))))
    INTO upserts
    FROM coa_internal.tables AS t, coa_internal.items_mentioning(in_namespace, 'class', mention) AS i
    WHERE t.id = target.table_id;
  ELSE
    SELECT coa_internal.reworded_column(in_namespace, mention, target.column_name,
                                        coa_internal.words(c.comment, c.description, c.synonyms, c.meanings))
    INTO upserts FROM coa_internal.columns AS c WHERE c.id = target.column_id;
  END IF;
  RETURN coa_internal.publish(in_namespace, 'annotate ' || coa_internal.target_text(target), upserts, NULL);
END
$$;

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

-- NULL keeps what is there, and an empty value clears it.
CREATE FUNCTION coa_internal.annotate(target text, new_description text, new_synonyms text[], new_meanings jsonb,
                                      options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  resolved coa_internal.target := coa_internal.resolve_target(space.id, target);
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  IF greatest(octet_length(new_description), octet_length(new_synonyms::text),
              octet_length(new_meanings::text)) > 1024 * 1024 THEN
    RAISE program_limit_exceeded USING MESSAGE = 'a description, synonym list or set of meanings is larger than 1 MB';
  END IF;
  PERFORM coa_internal.check_meanings(resolved, new_meanings);
  new_synonyms := coa_internal.clean_list(new_synonyms, 'synonyms');

  IF resolved.column_id IS NULL THEN
    UPDATE coa_internal.tables
    SET description = nullif(coalesce(new_description, description), ''),
        synonyms = nullif(coalesce(new_synonyms, synonyms), '{}')
    WHERE id = resolved.table_id;
  ELSE
    UPDATE coa_internal.columns
    SET description = nullif(coalesce(new_description, description), ''),
        synonyms = nullif(coalesce(new_synonyms, synonyms), '{}'),
        meanings = nullif(coalesce(new_meanings, meanings), '{}')
    WHERE id = resolved.column_id;
  END IF;
  RETURN coa_internal.publish_words(space.id, resolved);
END
$$;

CREATE FUNCTION coa_internal.drop_annotation(target text, options jsonb, namespace text) RETURNS bigint
LANGUAGE sql RETURN coa_internal.annotate(target, '', '{}', '{}', options, namespace);

CREATE FUNCTION coa.annotate(target text, description text DEFAULT NULL, synonyms text[] DEFAULT NULL,
                             meanings jsonb DEFAULT NULL, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.annotate IS
  'Describes a table or column, and returns the current version; NULL keeps a part and an empty value clears it';

CREATE FUNCTION coa.drop_annotation(target text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_annotation IS
  'Clears a steward''s description, synonyms and meanings of a table or column';
