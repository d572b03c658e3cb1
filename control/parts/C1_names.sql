-- IRIs and short texts as arguments.

CREATE FUNCTION coa_internal.given_iri(space coa_internal.namespaces, given text) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN coa_runtime.resolve_iri(nullif(CASE
  WHEN given LIKE '<%>' THEN substr(given, 2, length(given) - 2)
  WHEN given LIKE ':%' THEN space.base_iri || 'schema#' || substr(given, 2)
  ELSE coa_internal.expanded(given) END, ''), space.base_iri);
COMMENT ON FUNCTION coa_internal.given_iri IS
  'An IRI as a query would read it: :name, prefix:name, <iri>, or absolute or relative; NULL if it is none';

CREATE FUNCTION coa_internal.required_iri(space coa_internal.namespaces, given text, what text) RETURNS text
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
  iri text := coa_internal.given_iri(space, given);
BEGIN
  IF iri IS NULL THEN
    RAISE invalid_parameter_value USING MESSAGE = format('%s "%s" is not an IRI', what, left(given, 200)),
      HINT = 'Write :name, prefix:name, or an IRI with no spaces.';
  END IF;
  RETURN iri;
END
$$;
COMMENT ON FUNCTION coa_internal.required_iri IS 'As given_iri, with an error for a text that is no IRI';

CREATE FUNCTION coa_internal.is_known_term(in_namespace bigint, iri text) RETURNS boolean
LANGUAGE sql STABLE
RETURN EXISTS (SELECT FROM coa_internal.items
               WHERE namespace_id = in_namespace AND kind IN ('class', 'property') AND name = iri COLLATE "C"
                 AND until_version IS NULL)
  OR EXISTS (SELECT FROM coa_internal.items
             WHERE mentions @> ARRAY[iri] AND namespace_id = in_namespace AND until_version IS NULL);
COMMENT ON FUNCTION coa_internal.is_known_term IS 'Whether the current version defines or mentions an IRI';

CREATE FUNCTION coa_internal.term_names(space coa_internal.namespaces) RETURNS text[]
LANGUAGE sql STABLE
RETURN ARRAY(SELECT replace(name, space.base_iri || 'schema#', ':') COLLATE "default" FROM coa_internal.items
             WHERE namespace_id = space.id AND kind IN ('class', 'property', 'metric') AND until_version IS NULL);
COMMENT ON FUNCTION coa_internal.term_names IS
  'The short names of the published classes, properties and metrics, for hints';

-- As in a query, any other IRI is taken on trust.
CREATE FUNCTION coa_internal.check_vocabulary(space coa_internal.namespaces, iri text, hint text) RETURNS void
LANGUAGE plpgsql STABLE AS $$
DECLARE
  short text := replace(iri, space.base_iri || 'schema#', ':');
BEGIN
  IF starts_with(iri, space.base_iri || 'schema#') AND NOT coa_internal.is_known_term(space.id, iri) THEN
    RAISE undefined_object USING
      MESSAGE = format('class or property %s does not exist in namespace "%s"', short, space.name),
      HINT = concat_ws(' ', coa_internal.suggestion(short, coa_internal.term_names(space), NULL), hint);
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.check_vocabulary IS
  'Refuses a name in the namespace''s own vocabulary that does not exist';

CREATE FUNCTION coa_internal.text_option(options jsonb, option_name text, shortest integer DEFAULT 0,
                                         longest integer DEFAULT 2000)
RETURNS text LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  IF jsonb_typeof(options -> option_name) NOT IN ('string', 'null')
     OR length(options ->> option_name) NOT BETWEEN shortest AND longest THEN
    RAISE invalid_parameter_value USING
      MESSAGE = format('"%s" must be a string of %s to %s characters', option_name, shortest, longest);
  END IF;
  RETURN options ->> option_name;
END
$$;
COMMENT ON FUNCTION coa_internal.text_option IS
  'An option that is a string of a bounded length; NULL where it is not given';
