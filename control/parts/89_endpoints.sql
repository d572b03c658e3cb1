-- The SPARQL endpoints that SERVICE may call. They belong to the database, not to a namespace.

CREATE TABLE coa_internal.endpoints (
  url text COLLATE "C" PRIMARY KEY,
  timeout_ms integer NOT NULL CHECK (timeout_ms > 0),
  added_by text NOT NULL,
  added_at timestamptz NOT NULL DEFAULT now()
);
COMMENT ON TABLE coa_internal.endpoints IS 'The URLs that SERVICE may call, each with its timeout';
SELECT pg_extension_config_dump('coa_internal.endpoints', '');

CREATE VIEW coa.endpoints WITH (security_barrier) AS
SELECT url, timeout_ms, added_by, added_at FROM coa_internal.endpoints WHERE EXISTS (SELECT FROM coa.namespaces)
  OR (SELECT rolsuper FROM pg_roles WHERE rolname = current_user);
COMMENT ON VIEW coa.endpoints IS 'The URLs that SERVICE may call, for the roles that may use a namespace';
GRANT SELECT ON coa.endpoints TO PUBLIC;

CREATE FUNCTION coa_internal.check_endpoint_call(endpoint text, options jsonb, known text[]) RETURNS void
LANGUAGE plpgsql STABLE AS $$
BEGIN
  PERFORM coa_internal.check_administrator('change the list of endpoints', 'the server itself connects to them');
  PERFORM coa_internal.check_options(options, known), coa_internal.require(endpoint, 'url');
END
$$;
COMMENT ON FUNCTION coa_internal.check_endpoint_call IS
  'Refuses a change to the endpoints by a role that is no superuser, or with an unknown option';

CREATE FUNCTION coa_internal.check_endpoint_url(endpoint text) RETURNS void
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  IF octet_length(endpoint) > 2000 THEN
    RAISE program_limit_exceeded USING MESSAGE = 'endpoint URL is longer than 2000 bytes';
  ELSIF endpoint ~ '^[^/]*//[^/?#]*@' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'endpoint URL must not contain a user name or password',
      DETAIL = 'Every reader can see the URL, and queries spell it out.';
  ELSIF endpoint COLLATE "C" !~* '^https?://[^/?:]' OR endpoint COLLATE "C" ~ E'[\\x01-\\x20\\x7F<>"{}|^`\\\\#]' THEN
    RAISE invalid_parameter_value USING MESSAGE = format('invalid endpoint URL "%s"', endpoint),
      HINT = 'Give an http or https URL with no spaces or "#", such as https://example.com/sparql.';
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.check_endpoint_url IS
  'Refuses a URL that is too long, is not http or https, or holds a user name or password';

CREATE FUNCTION coa_internal.add_endpoint(endpoint text, options jsonb) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM coa_internal.check_endpoint_call(endpoint, options, '{timeout_ms}'), coa_internal.check_endpoint_url(endpoint);
  INSERT INTO coa_internal.endpoints (url, timeout_ms, added_by)
  VALUES (endpoint, coalesce(coa_internal.whole_option(options, 'timeout_ms', 1, 999999999), 60000), coa_internal.caller_name())
  ON CONFLICT (url) DO UPDATE
    SET (timeout_ms, added_by, added_at) = (excluded.timeout_ms, excluded.added_by, excluded.added_at);
END
$$;
COMMENT ON FUNCTION coa_internal.add_endpoint IS
  'For coa.add_endpoint: lists a URL for SERVICE, or replaces its timeout';

CREATE FUNCTION coa_internal.drop_endpoint(endpoint text, options jsonb) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM coa_internal.check_endpoint_call(endpoint, options, '{}');
  DELETE FROM coa_internal.endpoints WHERE url = endpoint;
  IF NOT FOUND THEN
    RAISE undefined_object USING MESSAGE = format('endpoint "%s" is not listed', endpoint),
      HINT = coa_internal.suggestion(endpoint, ARRAY(SELECT url FROM coa_internal.endpoints),
                                     'The view coa.endpoints lists them all.');
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.drop_endpoint IS 'For coa.drop_endpoint: takes a URL off the list for SERVICE';

CREATE FUNCTION coa.add_endpoint(url text, options jsonb DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.add_endpoint IS 'Lets SERVICE call a URL, or replaces its options; for superusers';

CREATE FUNCTION coa.drop_endpoint(url text, options jsonb DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_endpoint IS 'Stops SERVICE from calling a URL; for superusers';
