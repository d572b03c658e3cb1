-- The URLs that the actions of a namespace may call.

CREATE FUNCTION coa_internal.add_action_endpoint(new_name text, new_url text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_to_govern(namespace, 'reader');
BEGIN
  PERFORM coa_internal.check_endpoint_call(new_url, options, '{timeout_ms,key_file,ca_file}'),
    coa_internal.check_endpoint_url(new_url), coa_internal.whole_option(options, 'timeout_ms', 1, 999999999),
    coa_internal.check_short_name(new_name), coa_internal.text_option(options, 'key_file'),
    coa_internal.text_option(options, 'ca_file');
  DELETE FROM coa_internal.action_endpoints WHERE (namespace_id, name) = (space.id, new_name);
  INSERT INTO coa_internal.action_endpoints (namespace_id, name, url, options, added_by)
  VALUES (space.id, new_name, new_url, coalesce(nullif(add_action_endpoint.options, 'null'), '{}'), coa_internal.caller_name());
  PERFORM coa_internal.record_step(space.id, NULL, NULL, 'endpoint_added', jsonb_build_object('name', new_name));
END
$$;
COMMENT ON FUNCTION coa_internal.add_action_endpoint IS
  'For coa.add_action_endpoint: stores a URL under a name, and audits that';

CREATE FUNCTION coa_internal.drop_action_endpoint(old_name text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_to_govern(namespace, 'reader');
BEGIN
  PERFORM coa_internal.require(old_name, 'name'), coa_internal.check_endpoint_call(old_name, options, '{}');
  DELETE FROM coa_internal.action_endpoints WHERE (namespace_id, name) = (space.id, old_name);
  IF NOT FOUND THEN
    RAISE undefined_object USING MESSAGE = format('endpoint "%s" is not listed', old_name),
      HINT = 'The view coa.action_endpoints lists them.';
  END IF;
  PERFORM coa_internal.record_step(space.id, NULL, NULL, 'endpoint_dropped', jsonb_build_object('name', old_name));
END
$$;
COMMENT ON FUNCTION coa_internal.drop_action_endpoint IS
  'For coa.drop_action_endpoint: deletes a named URL, and audits that';

CREATE FUNCTION coa.add_action_endpoint(name text, url text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.add_action_endpoint IS 'Lets the actions of a namespace call a URL, or replaces it; for superusers';

CREATE FUNCTION coa.drop_action_endpoint(name text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_action_endpoint IS 'Stops actions from calling an endpoint; for superusers';

-- A webhook's URL is often its secret.
CREATE VIEW coa.action_endpoints WITH (security_barrier) AS
SELECT n.name AS namespace, e.name, CASE WHEN rolsuper THEN e.url END AS url, CASE WHEN rolsuper THEN e.options END AS options,
  e.added_by, e.added_at
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.action_endpoints AS e ON e.namespace_id = n.id
JOIN pg_roles ON rolname = current_user;
COMMENT ON VIEW coa.action_endpoints IS 'The endpoints that actions may call; only a superuser sees the URL and options';
GRANT SELECT ON coa.action_endpoints TO PUBLIC;
