-- The targets and arguments of a proposal.

-- As absolute IRIs, each once.
CREATE FUNCTION coa_internal.checked_targets(base_iri text, given text[]) RETURNS text[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
  checked text[] := '{}';
  target text;
BEGIN
  IF cardinality(given) > 1000 THEN
    RAISE program_limit_exceeded USING MESSAGE = 'a proposal has more than 1000 targets';
  ELSIF coalesce(cardinality(given), 0) = 0 THEN
    PERFORM coa_internal.require(given, 'targets');
    RAISE invalid_parameter_value USING MESSAGE = 'a proposal needs at least one target';
  END IF;
  FOREACH target IN ARRAY given LOOP
    IF target IS NULL OR octet_length(target) NOT BETWEEN 1 AND 2000 OR target COLLATE "C" ~ E'[\\x01-\\x20<>"{}|^`\\\\]' THEN
      RAISE invalid_parameter_value USING MESSAGE = format('target "%s" is not an IRI', left(target, 200)),
        HINT = format('Give the IRI of a row, such as %slots/42, or its part after the base.', base_iri);
    ELSIF target COLLATE "C" !~ '^[A-Za-z][A-Za-z0-9+.-]*:' THEN
      target := base_iri || target;
    END IF;
    IF target <> ALL (checked) THEN
      checked := checked || target;
    END IF;
  END LOOP;
  RETURN checked;
END
$$;

CREATE FUNCTION coa_internal.is_valid_time(written text) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN written::timestamptz IS NOT NULL;
EXCEPTION WHEN data_exception THEN
  RETURN false;
END
$$;

CREATE FUNCTION coa_internal.action_argument(name text, parameter jsonb, given jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
DECLARE
  type text := parameter ->> 'type';
  written text COLLATE "C" := given #>> '{}';
  fits boolean := jsonb_typeof(given) = CASE WHEN type IN ('integer', 'decimal') THEN 'number'
                                             WHEN type = 'boolean' THEN type ELSE 'string' END;
  wanted text;
BEGIN
  IF parameter IS NULL THEN
    RAISE invalid_parameter_value USING MESSAGE = format('the action has no parameter "%s"', name);
  END IF;
  wanted := CASE
    WHEN type = 'integer' AND NOT (fits AND written ~ '^-?[0-9]+(\.0*)?$') THEN 'a whole number'
    WHEN type = 'date' AND NOT (fits AND written ~ '^[0-9]{4}-[0-9]{2}-[0-9]{2}$' AND coa_internal.is_valid_time(written))
      THEN 'a date, such as "2026-03-14"'
    WHEN type = 'dateTime'
      AND NOT (fits AND written ~ '^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[+-][0-9]{2}:[0-9]{2})$'
               AND coa_internal.is_valid_time(written))
      THEN 'a time with its offset, such as "2026-03-14T09:30:00Z"'
    WHEN type = 'iri' AND NOT (fits AND written ~ E'^[A-Za-z][A-Za-z0-9+.-]*:[^\\x01-\\x20<>"{}|^`\\\\]*$') THEN 'an IRI'
    WHEN NOT fits THEN 'a ' || type
    WHEN NOT parameter -> 'values' @> jsonb_build_array(given) THEN 'one of ' || (parameter ->> 'values')
    WHEN given < parameter -> 'minimum' THEN 'at least ' || (parameter ->> 'minimum')
    WHEN given > parameter -> 'maximum' THEN 'at most ' || (parameter ->> 'maximum') END;
  IF wanted IS NOT NULL THEN
    RAISE invalid_parameter_value USING MESSAGE = format('argument "%s" must be %s', name, wanted),
      DETAIL = format('It is %s.', left(given::text, 200));
  END IF;
  RETURN CASE type WHEN 'integer' THEN to_jsonb(trunc(given::numeric)) ELSE given END;
END
$$;

-- With the defaults filled in. An action that declares no parameters takes any object.
CREATE FUNCTION coa_internal.checked_arguments(parameters jsonb, given jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
DECLARE
  checked jsonb := '{}';
  name text;
  parameter jsonb;
  value jsonb;
BEGIN
  given := coalesce(nullif(given, 'null'), '{}');
  IF jsonb_typeof(given) <> 'object' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'arguments must be a JSON object';
  ELSIF octet_length(given::text) > 65536 THEN
    RAISE program_limit_exceeded USING MESSAGE = 'the arguments are longer than 65536 bytes';
  ELSIF parameters = 'null' THEN
    RETURN given;
  END IF;
  FOR name IN SELECT key FROM jsonb_object_keys(given) AS key WHERE NOT parameters ? key LOOP
    RAISE invalid_parameter_value USING MESSAGE = format('the action has no parameter "%s"', name),
      HINT = coa_internal.suggestion(name, ARRAY(SELECT jsonb_object_keys(parameters)), 'It takes no arguments.');
  END LOOP;
  FOR name, parameter IN SELECT * FROM jsonb_each(parameters) LOOP
    value := coalesce(nullif(given -> name, 'null'), parameter -> 'default');
    IF value IS NOT NULL THEN
      checked := checked || jsonb_build_object(name, coa_internal.action_argument(name, parameter, value));
    ELSIF parameter @> '{"required": true}' THEN
      RAISE invalid_parameter_value USING MESSAGE = format('argument "%s" is required', name),
        HINT = concat_ws(' ', format('Its type is %s.', parameter ->> 'type'), parameter ->> 'description');
    END IF;
  END LOOP;
  RETURN checked;
END
$$;

-- The declared arguments as values for a condition's variables, in the form that coa.sparql takes.
CREATE FUNCTION coa_internal.argument_terms(parameters jsonb, arguments jsonb) RETURNS jsonb
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  IF parameters = 'null' OR arguments = '{}' THEN
    RETURN '{}';
  END IF;
  RETURN (
    SELECT jsonb_object_agg(key, CASE type
      WHEN 'string' THEN value
      WHEN 'iri' THEN jsonb_build_object('type', 'uri', 'value', value)
      ELSE jsonb_build_object('type', 'literal', 'value', value #>> '{}', 'datatype',
        'xsd:' || type) END)
    FROM jsonb_each(arguments), LATERAL (SELECT parameters -> key ->> 'type' AS type) AS declared);
END
$$;
