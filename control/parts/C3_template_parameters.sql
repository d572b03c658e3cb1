-- The typed parameters of a template or an action:
-- {name: {type, required, [description, default, values, minimum, maximum]}}.

CREATE FUNCTION coa_internal.is_lexical_form(form text, datatype text) RETURNS boolean
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'coa_is_lexical_form';
COMMENT ON FUNCTION coa_internal.is_lexical_form IS 'Whether a text is a valid value of an XSD datatype';

CREATE VIEW coa_internal.parameter_types (name, json_schema, example) AS VALUES
  ('string', '{"type": "string"}'::jsonb, '"text"'::jsonb),
  ('integer', '{"type": "integer"}', '42'),
  ('decimal', '{"type": "number"}', '1.5'),
  ('boolean', '{"type": "boolean"}', 'true'),
  ('date', '{"type": "string", "format": "date"}', '"2025-01-31"'),
  ('dateTime', '{"type": "string", "format": "date-time"}', '"2025-01-31T09:30:00Z"'),
  ('iri', '{"type": "string"}', '"https://example.com/things/1"');
COMMENT ON VIEW coa_internal.parameter_types IS
  'The types that a parameter can have, each with its JSON Schema and an example';

-- A number or boolean may come as a string.
CREATE FUNCTION coa_internal.parameter_term(space coa_internal.namespaces, type text, given jsonb) RETURNS jsonb
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
  form text := given #>> '{}';
  kind text := jsonb_typeof(given);
BEGIN
  IF type IN ('integer', 'decimal') THEN
    form := CASE kind WHEN 'number' THEN trim_scale(given::numeric)::text ELSE form END;
    RETURN CASE WHEN length(form) <= 100 AND coa_internal.is_lexical_form(form, coa_internal.expanded('xsd:' || type))
                THEN to_jsonb(form::numeric) END;
  ELSIF type = 'boolean' THEN
    RETURN CASE WHEN form IN ('true', 'false') THEN form::jsonb END;
  ELSIF kind <> 'string' THEN
    RETURN NULL;
  ELSIF type = 'iri' THEN
    form := coa_internal.given_iri(space, form);
    RETURN CASE WHEN form IS NOT NULL THEN jsonb_build_object('type', 'uri', 'value', form) END;
  END IF;
  RETURN CASE WHEN type = 'string' OR coa_internal.is_lexical_form(form, coa_internal.expanded('xsd:' || type))
              THEN jsonb_build_object('type', 'literal', 'value', form, 'datatype', 'xsd:' || type) END;
END
$$;
COMMENT ON FUNCTION coa_internal.parameter_term IS
  'A value as coa.sparql takes it in "params"; NULL if it is not of the type';

CREATE FUNCTION coa_internal.checked_argument(space coa_internal.namespaces, parameter text, declared jsonb,
  given jsonb)
RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
DECLARE
  term jsonb := coa_internal.parameter_term(space, declared ->> 'type', given);
BEGIN
  IF term IS NULL THEN
    RAISE invalid_parameter_value USING
      MESSAGE = format('parameter "%s" must be of type %s', parameter, declared ->> 'type'),
      DETAIL = format('The value is %s.', left(given::text, 200)),
      HINT = (SELECT format('For example: %s.', example) FROM coa_internal.parameter_types
        WHERE name = declared ->> 'type');
  ELSIF term < declared -> 'minimum' OR term > declared -> 'maximum' THEN
    RAISE invalid_parameter_value USING MESSAGE = format('parameter "%s" must be %s', parameter,
      concat_ws(' and ', 'at least ' || (declared ->> 'minimum'), 'at most ' || (declared ->> 'maximum')));
  ELSIF declared ? 'values' AND NOT declared -> 'values' @> jsonb_build_array(given) THEN
    IF NOT EXISTS (SELECT FROM jsonb_array_elements(declared -> 'values') AS allowed
                   WHERE coa_internal.parameter_term(space, declared ->> 'type', allowed) = term) THEN
      RAISE invalid_parameter_value USING
        MESSAGE = format('parameter "%s" must be one of %s', parameter, left(declared ->> 'values', 1000));
    END IF;
  END IF;
  RETURN term;
END
$$;
COMMENT ON FUNCTION coa_internal.checked_argument IS
  'One argument as an RDF term, or an error if it breaks its parameter''s type, range or list of values';

CREATE FUNCTION coa_internal.argument_object(given jsonb) RETURNS jsonb
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  given := coalesce(nullif(given, 'null'), '{}');
  IF jsonb_typeof(given) <> 'object' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'arguments must be a JSON object';
  ELSIF octet_length(given::text) > 65536 THEN
    RAISE program_limit_exceeded USING MESSAGE = 'arguments are longer than 65536 bytes';
  END IF;
  RETURN given;
END
$$;
COMMENT ON FUNCTION coa_internal.argument_object IS
  'Arguments as a JSON object, empty for NULL, or an error if they are no object or too long';

-- A null counts as not given. `callee` is "template" or "action".
CREATE FUNCTION coa_internal.bound_arguments(space coa_internal.namespaces, callee text, parameters jsonb, arguments jsonb)
RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
DECLARE
  parameter text;
  declared jsonb;
  given jsonb;
  bound jsonb := '{}';
  known text[];
BEGIN
  arguments := coa_internal.argument_object(arguments);
  SELECT key INTO parameter FROM jsonb_object_keys(arguments) AS key WHERE NOT parameters ? key LIMIT 1;
  IF FOUND THEN
    known := ARRAY(SELECT jsonb_object_keys(parameters));
    RAISE invalid_parameter_value USING MESSAGE = format('the %s has no parameter "%s"', callee, parameter),
      HINT = coa_internal.suggestion(parameter, known, CASE known WHEN '{}' THEN 'It has none.'
        ELSE format('Its parameters are: %s.', array_to_string(known, ', ')) END);
  END IF;
  FOR parameter, declared IN SELECT * FROM jsonb_each(parameters) LOOP
    given := coalesce(nullif(arguments -> parameter, 'null'), declared -> 'default');
    IF given IS NOT NULL THEN
      bound := bound || jsonb_build_object(parameter, coa_internal.checked_argument(space, parameter, declared, given));
    ELSIF declared -> 'required' = 'true' THEN
      RAISE invalid_parameter_value USING MESSAGE = format('parameter "%s" is required', parameter),
        HINT = concat_ws(' ', format('Its type is %s.', declared ->> 'type'), declared ->> 'description');
    END IF;
  END LOOP;
  RETURN bound;
END
$$;
COMMENT ON FUNCTION coa_internal.bound_arguments IS
  'The checked "params" of one call of a template or action, with the defaults filled in';

CREATE FUNCTION coa_internal.checked_parameter(space coa_internal.namespaces, parameter text, given jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
DECLARE
  declared jsonb := CASE jsonb_typeof(given) WHEN 'object' THEN jsonb_strip_nulls(given)
                    ELSE jsonb_build_object('type', given) END;
  type text := (SELECT name FROM coa_internal.parameter_types
                WHERE lower(declared ->> 'type' COLLATE "C") IN (lower(name COLLATE "C"),
                  lower('xsd:' || name COLLATE "C")));
  problem text := CASE
    WHEN parameter ~ '^[?$]' THEN 'must be named without its "?" or "$"'
    WHEN type IS NULL THEN 'needs a type: string, integer, decimal, boolean, date, dateTime or iri'
    WHEN declared ?| '{minimum,maximum}' AND type NOT IN ('integer', 'decimal') THEN 'is no number, so it has no range'
    WHEN 'number' <> ANY (ARRAY[jsonb_typeof(declared -> 'minimum'), jsonb_typeof(declared -> 'maximum')])
      OR declared -> 'minimum' > declared -> 'maximum' THEN 'needs numbers as its minimum and maximum, in that order'
    WHEN jsonb_typeof(declared -> 'values') <> 'array' OR declared -> 'values' = '[]'
      THEN 'needs a list as its "values"'
    WHEN declared ? 'default' AND declared -> 'required' = 'true' THEN 'has a default, so it cannot be required' END;
BEGIN
  IF problem IS NOT NULL THEN
    RAISE invalid_object_definition USING MESSAGE = format('parameter "%s" %s', parameter, problem);
  END IF;
  PERFORM coa_internal.check_options(declared, '{type,description,required,default,values,minimum,maximum}'),
    coa_internal.text_option(declared, 'description', 1, 2000);
  declared := declared || jsonb_build_object(
    'type', type, 'required', coa_internal.boolean_option(declared, 'required', NOT declared ? 'default'));
  PERFORM coa_internal.checked_argument(space, parameter, declared - 'values', allowed)
  FROM jsonb_array_elements(declared -> 'values') AS allowed;
  PERFORM coa_internal.checked_argument(space, parameter, declared, declared -> 'default') WHERE declared ? 'default';
  RETURN declared;
END
$$;
COMMENT ON FUNCTION coa_internal.checked_parameter IS
  'The declaration of one parameter in its full form, or an error that says what is wrong with it';

CREATE FUNCTION coa_internal.checked_parameters(space coa_internal.namespaces, given jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
BEGIN
  given := coalesce(nullif(given, 'null'), '{}');
  IF jsonb_typeof(given) <> 'object' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'parameters must be a JSON object',
      HINT = 'For example: {"lot": "string", "since": {"type": "date", "default": "2025-01-01"}}.';
  ELSIF octet_length(given::text) > 65536 THEN
    RAISE program_limit_exceeded USING MESSAGE = 'parameters are longer than 65536 bytes';
  END IF;
  RETURN (SELECT coalesce(jsonb_object_agg(key, coa_internal.checked_parameter(space, key, value)), '{}')
          FROM jsonb_each(given));
END
$$;
COMMENT ON FUNCTION coa_internal.checked_parameters IS
  'The declarations of all a template''s parameters in their full form';

CREATE FUNCTION coa_internal.sample_arguments(space coa_internal.namespaces, parameters jsonb) RETURNS jsonb
LANGUAGE sql STABLE
RETURN (SELECT coalesce(jsonb_object_agg(p.key, coa_internal.parameter_term(
          space, t.name, coalesce(p.value -> 'default', p.value #> '{values,0}', t.example))), '{}')
        FROM jsonb_each(parameters) AS p JOIN coa_internal.parameter_types AS t ON t.name = p.value ->> 'type');
COMMENT ON FUNCTION coa_internal.sample_arguments IS
  'A value for each parameter, with which to try a template''s query';

CREATE FUNCTION coa_internal.input_schema(parameters jsonb) RETURNS jsonb
LANGUAGE sql STABLE
RETURN (
  SELECT jsonb_build_object(
    'type', 'object', 'additionalProperties', false,
    'required', coalesce(jsonb_agg(p.key ORDER BY p.key COLLATE "C") FILTER (WHERE p.value -> 'required' = 'true'),
      '[]'),
    'properties', coalesce(jsonb_object_agg(p.key,
      t.json_schema || (p.value - '{type,required,values}'::text[])
        || jsonb_strip_nulls(jsonb_build_object('enum', p.value -> 'values'))), '{}'))
  FROM jsonb_each(parameters) AS p JOIN coa_internal.parameter_types AS t ON t.name = p.value ->> 'type');
COMMENT ON FUNCTION coa_internal.input_schema IS 'The JSON Schema of the arguments that some parameters take';
