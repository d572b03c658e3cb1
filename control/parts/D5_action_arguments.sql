-- The targets and arguments of a proposal.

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
    IF octet_length(target) > 2000 THEN
      RAISE invalid_parameter_value USING MESSAGE = 'target is longer than 2000 bytes',
        DETAIL = format('It starts with "%s".', left(target, 200));
    ELSIF coalesce(target, '') = '' OR target COLLATE "C" ~ E'[\\x01-\\x20<>"{}|^`\\\\]' THEN
      RAISE invalid_parameter_value USING MESSAGE = format('target "%s" is not an IRI', left(target, 200)),
        HINT = format('Give a row''s IRI as coa.sparql returns it, or its part after %s. A space in a key is %%20.', base_iri);
    ELSIF starts_with(target, '_:') THEN
      RAISE invalid_parameter_value USING MESSAGE = format('target "%s" is a blank node', left(target, 200)),
        DETAIL = 'The rows of a table or view with no key have no IRI.', HINT = 'A steward can name a key with coa.set_key.';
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
COMMENT ON FUNCTION coa_internal.checked_targets IS 'A proposal''s targets as absolute IRIs, each once, or an error';

CREATE FUNCTION coa_internal.checked_arguments(space coa_internal.namespaces, parameters jsonb, given jsonb)
RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
  IF parameters = 'null' THEN
    RETURN coa_internal.argument_object(given);
  END IF;
  RETURN (SELECT coalesce(jsonb_object_agg(key, coalesce(value -> 'value', value)), '{}')
          FROM jsonb_each(coa_internal.bound_arguments(space, 'action', parameters, given)));
END
$$;
COMMENT ON FUNCTION coa_internal.checked_arguments IS
  'A proposal''s checked arguments as plain JSON values; an action that declares no parameters takes any object';

-- Numbers go as text, so that they keep their digits.
CREATE FUNCTION coa_internal.argument_terms(parameters jsonb, arguments jsonb) RETURNS jsonb
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  IF parameters = 'null' OR arguments = '{}' THEN
    RETURN '{}';
  END IF;
  RETURN (
    SELECT jsonb_object_agg(key, CASE type WHEN 'iri' THEN jsonb_build_object('type', 'uri', 'value', value)
      ELSE jsonb_build_object('type', 'literal', 'value', value, 'datatype', 'xsd:' || type) END)
    FROM jsonb_each_text(arguments), LATERAL (SELECT parameters -> key ->> 'type' AS type) AS declared);
END
$$;
COMMENT ON FUNCTION coa_internal.argument_terms IS
  'The declared arguments as values for a condition''s variables, in the form that coa.sparql takes';
