-- Suggestions: what a scan, a model or a steward says about a table or column. Induction publishes the approved ones.
--
--   description, label, glossary   a string
--   synonyms, tags                 a list of strings
--   meanings                       {code: [words]}
--   superclass                     the name of a class
--   match                          {ontology, relation, subclass}
--   filter, class                  {predicate, pieces, columns}, as ontology::Condition; a class may add description and
--                                  synonyms
--   metric                         {expression, [time_column, filter, description, synonyms]}; a scan adds columns and nature
--   rule                           {constraint, column} or {constraint, value}, where the constraint is one of SHACL Core;
--                                  with {via, parent}, `column` is the parent's and comes first

CREATE FUNCTION coa_internal.checked_condition(table_schema text, table_name text, predicate text) RETURNS jsonb
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_checked_condition';
COMMENT ON FUNCTION coa_internal.checked_condition IS
  'Checks a predicate over one table, and returns it in the stored form of a filter or class';

CREATE FUNCTION coa_internal.has_members(value jsonb, required text, optional text[], others text[]) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN CASE WHEN jsonb_typeof(value -> required) = 'string' THEN value - required - optional - others = '{}'
  AND coa_internal.is_list_of_words(to_jsonb(ARRAY(SELECT value -> key FROM unnest(optional) AS key WHERE value ? key))) END;
COMMENT ON FUNCTION coa_internal.has_members IS
  'Whether JSON is an object with the required string, perhaps the optional ones, and else only the other members';

CREATE FUNCTION coa_internal.compared_table(of_table bigint, rule jsonb) RETURNS bigint
LANGUAGE sql STABLE
RETURN CASE WHEN NOT rule ?| '{via,parent}' THEN of_table ELSE (
  SELECT min(p.id) FROM coa_internal.joins AS j JOIN coa_internal.tables AS p ON p.id = j.to_table_id
  WHERE j.from_table_id = of_table AND j.present AND to_jsonb(j.from_columns) = rule -> 'via'
    AND jsonb_build_object('schema', p.table_schema, 'name', p.table_name) = rule -> 'parent') END;
COMMENT ON FUNCTION coa_internal.compared_table IS
  'The table whose column a rule compares with: its own, or the parent of one of its joins';

-- Induction and the views take the form of an approved value on trust.
CREATE FUNCTION coa_internal.is_well_formed(target coa_internal.target, kind text, name text, value jsonb)
RETURNS boolean LANGUAGE sql STABLE
RETURN CASE
  WHEN kind IN ('description', 'label', 'glossary') THEN coa_internal.is_list_of_words(jsonb_build_array(value))
  WHEN kind IN ('synonyms', 'tags') THEN coa_internal.is_list_of_words(value)
  WHEN kind = 'meanings' THEN true
  WHEN kind = 'superclass' THEN jsonb_typeof(value) = 'string' AND coa_internal.is_term_name(value #>> '{}')
  WHEN kind = 'match' THEN coa_internal.has_members(value, 'ontology', '{relation}', '{subclass}')
    AND value ->> 'relation' IN ('exactMatch', 'closeMatch', 'broadMatch', 'narrowMatch', 'relatedMatch')
    AND jsonb_typeof(value -> 'subclass') = 'boolean'
  WHEN kind = 'filter' THEN coa_internal.has_members(value, 'predicate', '{}', '{pieces,columns}')
  WHEN kind IN ('class', 'metric') THEN name <> '' AND coa_internal.is_list_of_words(coalesce(value -> 'synonyms', '[]'))
    AND CASE kind WHEN 'class' THEN coa_internal.has_members(value, 'predicate', '{description}', '{synonyms,pieces,columns}')
                  ELSE coa_internal.has_members(value, 'expression', '{time_column,filter,description}', '{synonyms}') END
  WHEN kind = 'rule' THEN target.column_id IS NOT NULL AND CASE
    WHEN value ->> 'constraint' IN ('lessThan', 'lessThanOrEquals', 'equals')
      THEN coa_internal.has_members(value, 'column', '{}', '{constraint,via,parent}')
        AND value ->> 'column' = ANY (coa_internal.column_names(coa_internal.compared_table(target.table_id, value)))
    WHEN value ->> 'constraint' IN ('minInclusive', 'minExclusive', 'maxInclusive', 'maxExclusive')
      THEN coa_internal.has_members(value, 'value', '{}', '{constraint}') AND value ->> 'value' ~ '^-?[0-9]+([.][0-9]+)?$' END
  END;
COMMENT ON FUNCTION coa_internal.is_well_formed IS 'Whether a suggestion''s value has the form of its kind';

CREATE FUNCTION coa_internal.checked_suggestion(target coa_internal.target, kind text, name text, value jsonb)
RETURNS jsonb LANGUAGE plpgsql AS $$
BEGIN
  IF coa_internal.is_well_formed(target, kind, name, value) IS NOT TRUE THEN
    RAISE invalid_parameter_value USING MESSAGE = format('invalid %s for %s', kind, coa_internal.target_text(target)),
      DETAIL = format('The value is %s.', left(value::text, 200)),
      HINT = 'The view coa.suggestions shows the form of each kind in its column "value".';
  ELSIF kind IN ('class', 'metric') AND octet_length(name) > 63 THEN
    RAISE name_too_long USING MESSAGE = format('the name of a %s cannot be longer than 63 bytes', kind);
  ELSIF kind = 'class' AND NOT coa_internal.is_term_name(name) THEN
    RAISE invalid_name USING MESSAGE = format('invalid class name "%s"', name),
      HINT = 'Use letters, digits and underscores, as in RecalledLot.';
  ELSIF kind = 'meanings' THEN
    PERFORM coa_internal.check_meanings(target, value);
    RETURN coa_internal.listed_meanings(value);
  ELSIF kind IN ('filter', 'class') THEN
    RETURN value || coa_internal.checked_condition(target.table_schema, target.table_name, value ->> 'predicate');
  END IF;
  RETURN value;
END
$$;
COMMENT ON FUNCTION coa_internal.checked_suggestion IS
  'A suggestion''s value in its stored form; an error if it or its name is invalid';

CREATE FUNCTION coa_internal.summary_of(kind text, name text, value jsonb) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN CASE kind
  WHEN 'filter' THEN value ->> 'predicate'
  WHEN 'class' THEN format('%s where %s', name, value ->> 'predicate')
  WHEN 'metric' THEN format('%s = %s', name, value ->> 'expression')
  WHEN 'rule' THEN format(CASE WHEN value ? 'via' THEN 'not before %3$I.%2$I' ELSE 'sh:%s %s' END, value ->> 'constraint',
                          coalesce(value ->> 'column', value ->> 'value'), value #>> '{parent,name}')
  ELSE concat_ws(' ', nullif(name, ''), CASE WHEN length(value::text) > 300 THEN left(value::text, 300) || '...'
                                             ELSE value::text END) END;
COMMENT ON FUNCTION coa_internal.summary_of IS
  'A suggestion in short, as a steward reads it in coa.pending before the reason';

-- A steward's own is approved; any other waits if it says something new.
CREATE FUNCTION coa_internal.suggest(of_table bigint, of_column text, of_kind text, given_name text, given_value jsonb,
                                     given_origin text, given_confidence double precision, reason text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  target coa_internal.target;
  checked jsonb;
  suggestion bigint;
BEGIN
  SELECT t.id, t.table_schema, t.table_name, c.id, of_column INTO STRICT target
  FROM coa_internal.tables AS t
  LEFT JOIN coa_internal.columns AS c ON (c.table_id, c.column_name) = (t.id, of_column) AND c.present
  WHERE t.id = of_table;
  IF of_column IS NOT NULL AND target.column_id IS NULL THEN
    PERFORM coa_internal.raise_unknown_column(target, of_column);
  END IF;
  checked := coa_internal.checked_suggestion(target, of_kind, coalesce(given_name, ''), jsonb_strip_nulls(given_value));

  INSERT INTO coa_internal.suggestions AS s (table_id, column_name, kind, name, value, origin, confidence, evidence)
  VALUES (of_table, coalesce(of_column, ''), of_kind, coalesce(given_name, ''), checked, given_origin, given_confidence,
          concat_ws(': ', coa_internal.summary_of(of_kind, given_name, checked), reason))
  ON CONFLICT (table_id, column_name, kind, name, origin) DO UPDATE
  SET value = excluded.value, confidence = excluded.confidence, evidence = excluded.evidence,
      status = CASE s.value WHEN excluded.value THEN s.status ELSE 'pending' END
  RETURNING id INTO suggestion;
  IF given_origin = 'steward' THEN
    PERFORM coa_internal.set_status(ARRAY[suggestion], 'approved');
  END IF;
  RETURN suggestion;
END
$$;
COMMENT ON FUNCTION coa_internal.suggest IS 'Adds or replaces a suggestion, and returns its id';
