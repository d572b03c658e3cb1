-- run_sql, and the functions that administrators add to the SQL guard's allowlist.

-- By name, because numbers do not survive a dump.
CREATE TABLE coa_internal.allowed_functions (
  signature text PRIMARY KEY,  -- As pg_identify_object prints it.
  function_schema text NOT NULL,
  function_name text NOT NULL,
  allowed_at timestamptz NOT NULL DEFAULT now(),
  allowed_by text NOT NULL
);
COMMENT ON TABLE coa_internal.allowed_functions IS
  'The functions that superusers have added to the SQL guard''s allowlist';
SELECT pg_extension_config_dump('coa_internal.allowed_functions', '');

CREATE FUNCTION coa_internal.check_may_change_allowlist(options jsonb) RETURNS void
LANGUAGE plpgsql STABLE AS $$
BEGIN
  IF NOT coa_internal.caller_is_superuser() THEN
    RAISE insufficient_privilege USING MESSAGE = 'permission denied to change the SQL guard''s allowlist',
      DETAIL = 'Only a superuser can.';
  END IF;
  PERFORM coa_internal.check_options(options, '{}');
END
$$;
COMMENT ON FUNCTION coa_internal.check_may_change_allowlist IS 'Refuses a caller who is no superuser, and any option';

CREATE FUNCTION coa_internal.allow_function(wanted regprocedure, options jsonb) RETURNS void
LANGUAGE plpgsql SET quote_all_identifiers = off AS $$
BEGIN
  PERFORM coa_internal.check_may_change_allowlist(options), coa_internal.require(wanted, 'function');
  IF NOT EXISTS (SELECT FROM pg_proc WHERE oid = wanted) THEN
    RAISE undefined_function USING MESSAGE = format('function %s does not exist', wanted);
  END IF;
  INSERT INTO coa_internal.allowed_functions (signature, function_schema, function_name, allowed_by)
  SELECT (pg_identify_object('pg_proc'::regclass, p.oid, 0)).identity, n.nspname, p.proname, coa_internal.caller_name()
  FROM pg_proc AS p JOIN pg_namespace AS n ON n.oid = p.pronamespace WHERE p.oid = wanted
  ON CONFLICT DO NOTHING;
END
$$;
COMMENT ON FUNCTION coa_internal.allow_function IS
  'For coa.allow_function: puts a function on the SQL guard''s allowlist, by its signature';

CREATE FUNCTION coa_internal.disallow_function(wanted text, options jsonb) RETURNS void
LANGUAGE plpgsql SET quote_all_identifiers = off AS $$
DECLARE
  parts text[] := coa_internal.name_parts(split_part(wanted, '(', 1));
  matches text[];
BEGIN
  PERFORM coa_internal.check_may_change_allowlist(options), coa_internal.require(wanted, 'function');
  -- The exact text comes first, since the function or its types may be gone.
  matches := ARRAY(SELECT signature FROM coa_internal.allowed_functions WHERE signature = wanted);
  IF matches = '{}' AND wanted LIKE '%(%' THEN
    matches := ARRAY(
      SELECT signature FROM coa_internal.allowed_functions
      WHERE function_name = parts[cardinality(parts)] AND signature = (pg_identify_object('pg_proc'::regclass,
        to_regprocedure(CASE cardinality(parts) WHEN 1 THEN quote_ident(function_schema) || '.' ELSE '' END || wanted),
        0)).identity);
  END IF;
  IF cardinality(matches) <> 1 THEN
    RAISE undefined_function USING MESSAGE = format('"%s" does not name one function that was allowed', wanted),
      HINT = 'Give a signature from the view coa.allowed_functions.';
  END IF;
  DELETE FROM coa_internal.allowed_functions WHERE signature = matches[1];
END
$$;
COMMENT ON FUNCTION coa_internal.disallow_function(text, jsonb) IS
  'For coa.disallow_function: takes a signature off the allowlist, even if its function is gone';

CREATE FUNCTION coa_internal.disallow_function(wanted regprocedure, options jsonb) RETURNS void
LANGUAGE sql RETURN coa_internal.disallow_function(wanted::text, options);
COMMENT ON FUNCTION coa_internal.disallow_function(regprocedure, jsonb) IS
  'For coa.disallow_function: takes an existing function off the allowlist';

CREATE FUNCTION coa.allow_function(function regprocedure, options jsonb DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.allow_function IS 'Lets guarded SQL call a function, in every namespace; for superusers';

CREATE FUNCTION coa.disallow_function(function regprocedure, options jsonb DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.disallow_function(regprocedure, jsonb) IS 'Takes back what allow_function gave';

CREATE FUNCTION coa.disallow_function(function text, options jsonb DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.disallow_function(text, jsonb) IS
  'Takes back what allow_function gave, even once the function has been dropped';

CREATE VIEW coa.allowed_functions WITH (security_barrier) AS
SELECT signature, function_schema, function_name, allowed_at, allowed_by FROM coa_internal.allowed_functions;
COMMENT ON VIEW coa.allowed_functions IS 'What superusers have added to the SQL guard''s allowlist';
GRANT SELECT ON coa.allowed_functions TO PUBLIC;

CREATE FUNCTION coa_internal.cap_option(options jsonb, option_name text, highest bigint) RETURNS bigint
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
  given jsonb := nullif(options -> option_name, 'null');
BEGIN
  IF given IS NOT NULL AND (CASE jsonb_typeof(given) WHEN 'number'
       THEN given::numeric NOT BETWEEN 1 AND highest OR given::numeric % 1 <> 0 ELSE true END) THEN
    RAISE invalid_parameter_value USING
      MESSAGE = format('option "%s" must be a whole number from 1 to %s', option_name, highest);
  END IF;
  RETURN given::bigint;
END
$$;
COMMENT ON FUNCTION coa_internal.cap_option IS
  'An option that is a whole number from 1 to a bound; NULL where it is not given';

CREATE FUNCTION coa_internal.run_sql_options(options jsonb, OUT max_rows bigint, OUT max_bytes bigint,
                                             OUT timeout_ms bigint)
LANGUAGE plpgsql STABLE AS $$
BEGIN
  PERFORM coa_internal.check_options(options, '{max_bytes,max_rows,timeout_ms}');
  max_rows := coa_internal.cap_option(options, 'max_rows', 9223372036854775807);
  max_bytes := coa_internal.cap_option(options, 'max_bytes', 9223372036854775807);
  timeout_ms := coa_internal.cap_option(options, 'timeout_ms', 2147483647);
END
$$;
COMMENT ON FUNCTION coa_internal.run_sql_options IS
  'For coa.run_sql: checks its options, and gives the caps on rows, bytes and time';

CREATE FUNCTION coa.run_sql(query text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS SETOF jsonb
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_run_sql';
COMMENT ON FUNCTION coa.run_sql IS
  'Runs one SELECT over the published tables through the SQL guard, and returns one JSON object per row';
