-- Checks that the API functions share.

CREATE FUNCTION coa_internal.suggestion(unknown text, known text[], fallback text) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT coalesce('Did you mean ' || string_agg(nearest, ' or ' ORDER BY place) || '?', fallback)
  FROM unnest(coa_internal.nearest_names(unknown, coalesce(known, '{}'))) WITH ORDINALITY AS n(nearest, place)
$$;
COMMENT ON FUNCTION coa_internal.suggestion IS
  'A hint with the known names nearest to an unknown one, or else the fallback';

CREATE FUNCTION coa_internal.check_options(options jsonb, known text[]) RETURNS void
LANGUAGE plpgsql STABLE AS $$
DECLARE
  unknown text;
BEGIN
  IF options IS NULL OR options = 'null' THEN
    RETURN;
  END IF;
  IF jsonb_typeof(options) <> 'object' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'options must be a JSON object',
      DETAIL = format('The value is a JSON %s.', jsonb_typeof(options));
  END IF;
  SELECT key INTO unknown FROM jsonb_object_keys(options) AS key WHERE key <> ALL (coalesce(known, '{}')) LIMIT 1;
  IF FOUND THEN
    RAISE invalid_parameter_value USING MESSAGE = format('unknown option "%s"', unknown),
      HINT = CASE WHEN cardinality(known) > 0 THEN format('The options are: %s.', array_to_string(known, ', '))
                  ELSE 'This function has no options.' END;
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.check_options IS
  'Refuses options that are not a JSON object, or that have an unknown key';

CREATE FUNCTION coa_internal.boolean_option(options jsonb, option_name text, fallback boolean) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  IF jsonb_typeof(options -> option_name) <> 'boolean' THEN
    RAISE invalid_parameter_value USING MESSAGE = format('option "%s" must be true or false', option_name);
  END IF;
  RETURN coalesce((options -> option_name)::boolean, fallback);
END
$$;
COMMENT ON FUNCTION coa_internal.boolean_option IS 'An option that must be true or false, or else its fallback';

CREATE FUNCTION coa_internal.score_option(options jsonb, option_name text, fallback numeric) RETURNS numeric
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  IF jsonb_typeof(options -> option_name) <> 'number' OR options -> option_name NOT BETWEEN '0' AND '1' THEN
    RAISE invalid_parameter_value USING MESSAGE = format('option "%s" must be a number from 0 to 1', option_name);
  END IF;
  RETURN coalesce((options -> option_name)::numeric, fallback);
END
$$;
COMMENT ON FUNCTION coa_internal.score_option IS 'An option that must be a number from 0 to 1, or else its fallback';

CREATE FUNCTION coa_internal.choices_option(options jsonb, option_name text, known text[]) RETURNS text[]
LANGUAGE plpgsql STABLE AS $$
DECLARE
  chosen text[] := lower(coa_internal.list_option(options, option_name)::text COLLATE "C");
BEGIN
  IF cardinality(chosen) = 0 OR NOT chosen <@ known THEN
    RAISE invalid_parameter_value USING
      MESSAGE = format('option "%s" must list one or more of: %s', option_name, array_to_string(known, ', '));
  END IF;
  RETURN chosen;
END
$$;
COMMENT ON FUNCTION coa_internal.choices_option IS
  'An option that must list known words, in any letter case; NULL if it is not given';

CREATE FUNCTION coa_internal.whole_option(options jsonb, option_name text, lowest bigint, highest bigint) RETURNS bigint
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
  given text := (options -> option_name)::text;
BEGIN
  IF given !~ '^[0-9]{1,18}$' OR given::bigint NOT BETWEEN lowest AND highest THEN
    RAISE invalid_parameter_value USING
      MESSAGE = format('option "%s" must be a whole number from %s to %s', option_name, lowest, highest);
  END IF;
  RETURN given::bigint;
END
$$;
COMMENT ON FUNCTION coa_internal.whole_option IS
  'An option that must be a whole number within bounds; NULL if it is not given';

CREATE FUNCTION coa_internal.list_option(options jsonb, option_name text) RETURNS text[]
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  IF options -> option_name IS NULL THEN
    RETURN NULL;
  ELSIF jsonb_typeof(options -> option_name) = 'string' THEN
    RETURN ARRAY[options ->> option_name];
  ELSIF jsonb_typeof(options -> option_name) <> 'array'
        OR (options -> option_name) @? 'strict $[*] ? (@.type() != "string")' THEN
    RAISE invalid_parameter_value USING MESSAGE = format('option "%s" must be a list of strings', option_name);
  END IF;
  RETURN ARRAY(SELECT jsonb_array_elements_text(options -> option_name));
END
$$;
COMMENT ON FUNCTION coa_internal.list_option IS
  'An option that must be a string or a list of strings, as an array; NULL if it is not given';

CREATE FUNCTION coa_internal.require(argument anyelement, argument_name text) RETURNS void
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  IF argument IS NULL THEN
    RAISE null_value_not_allowed USING MESSAGE = format('argument "%s" must not be null', argument_name);
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.require IS 'Refuses a null argument, by its name';

-- `kind` is a word such as "namespace".
CREATE FUNCTION coa_internal.check_name(name text, kind text, most_bytes integer DEFAULT 63) RETURNS void
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  PERFORM coa_internal.require(name, 'name');
  IF name !~ '[^[:space:]]' THEN
    RAISE invalid_parameter_value USING MESSAGE = format('%s name must not be blank', kind);
  ELSIF octet_length(name) > most_bytes THEN
    RAISE name_too_long USING MESSAGE = format('%s name is longer than %s bytes', kind, most_bytes);
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.check_name IS
  'Refuses a null, blank or overlong argument "name" of a function that creates something';

CREATE FUNCTION coa_internal.is_list_of_words(list jsonb) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN jsonb_typeof(list) = 'array' AND NOT list @? 'strict $[*] ? (@.type() != "string" || @ like_regex "^\\s*$")';
COMMENT ON FUNCTION coa_internal.is_list_of_words IS 'Whether a JSON value is an array of strings, none of them blank';

CREATE FUNCTION coa_internal.without_repeats(list text[]) RETURNS text[]
LANGUAGE sql IMMUTABLE STRICT
RETURN ARRAY(SELECT entry FROM unnest(list) WITH ORDINALITY AS l(entry, place) GROUP BY entry ORDER BY min(place));
COMMENT ON FUNCTION coa_internal.without_repeats IS 'A list with only the first of equal entries, in its own order';

CREATE FUNCTION coa_internal.clean_list(list text[], argument_name text) RETURNS text[]
LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
  IF EXISTS (SELECT FROM unnest(list) AS entry WHERE entry IS NULL OR btrim(entry) = '') THEN
    RAISE invalid_parameter_value USING
      MESSAGE = format('argument "%s" must not contain a null or blank entry', argument_name);
  END IF;
  RETURN coa_internal.without_repeats(list);
END
$$;
COMMENT ON FUNCTION coa_internal.clean_list IS
  'A list argument as a plain array without repeats, in its own order; NULL stays NULL, a blank entry is an error';

CREATE FUNCTION coa_internal.name_parts(dotted text) RETURNS text[]
LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
  RETURN parse_ident(dotted)::name[];
EXCEPTION WHEN invalid_parameter_value THEN
  RETURN NULL;
END
$$;
COMMENT ON FUNCTION coa_internal.name_parts IS
  'The parts of a dotted name, read as SQL reads it; NULL when it is not one';

CREATE FUNCTION coa_internal.match_name(given text, known text[]) RETURNS text
LANGUAGE sql IMMUTABLE AS $$
  SELECT CASE WHEN given = ANY (known) THEN given ELSE (
    SELECT parts[1] FROM coa_internal.name_parts(given) AS parts WHERE cardinality(parts) = 1 AND parts[1] = ANY (known)
  ) END
$$;
COMMENT ON FUNCTION coa_internal.match_name IS
  'The known name that an argument spells exactly or as in SQL; NULL when it is none of them';
