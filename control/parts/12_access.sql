-- Who may use which namespace. A level is compared by its rank: reader 1, steward 2, owner 3.

CREATE FUNCTION coa_internal.level_rank(level text) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN array_position(ARRAY['reader', 'steward', 'owner'], level);
COMMENT ON FUNCTION coa_internal.level_rank IS 'An access level as a number: reader 1, steward 2, owner 3';

CREATE VIEW coa_internal.live_grants AS
SELECT g.namespace_id, g.role_name, g.role_id, array_position(ARRAY['reader', 'steward', 'owner'], g.level) AS rank
FROM coa_internal.grants AS g
WHERE g.role_id = 0 OR pg_get_userbyid(g.role_id) = g.role_name;
COMMENT ON VIEW coa_internal.live_grants IS
  'The grants that hold: those whose role still has both the name and the identity that it had when granted';

-- A view calls functions with its reader's rights, so this cannot share role_rank.
CREATE VIEW coa_internal.visible_namespaces AS
SELECT n.id, n.name, n.base_iri, n.version, n.created_at, access.rank
FROM coa_internal.namespaces AS n,
  LATERAL (
    SELECT CASE WHEN (SELECT rolsuper FROM pg_roles WHERE rolname = current_user) THEN 3 ELSE max(g.rank) END AS rank
    FROM coa_internal.live_grants AS g
    WHERE g.namespace_id = n.id AND (g.role_id = 0 OR pg_has_role(g.role_id, 'USAGE'))
  ) AS access
WHERE access.rank IS NOT NULL;
COMMENT ON VIEW coa_internal.visible_namespaces IS
  'The namespaces that the current role may use, with its rank in each, for the public views';

CREATE FUNCTION coa_internal.caller_is_superuser() RETURNS boolean
LANGUAGE sql STABLE
RETURN EXISTS (SELECT FROM pg_roles WHERE oid = coa_internal.caller() AND rolsuper);
COMMENT ON FUNCTION coa_internal.caller_is_superuser IS 'Whether the role that called coa is a superuser';

CREATE FUNCTION coa_internal.caller_name() RETURNS text
LANGUAGE sql STABLE
RETURN pg_get_userbyid(coa_internal.caller());
COMMENT ON FUNCTION coa_internal.caller_name IS 'The name of the role that called coa';

CREATE FUNCTION coa_internal.role_rank(role oid, in_namespace bigint) RETURNS integer
LANGUAGE sql STABLE AS $$
  SELECT CASE WHEN EXISTS (SELECT FROM pg_roles WHERE oid = role AND rolsuper) THEN 3 ELSE max(g.rank) END
  FROM coa_internal.live_grants AS g
  WHERE g.namespace_id = in_namespace AND (g.role_id = 0 OR pg_has_role(role, g.role_id, 'USAGE'))
$$;
COMMENT ON FUNCTION coa_internal.role_rank IS 'A role''s highest level in a namespace, as a rank; NULL without access';

CREATE FUNCTION coa_internal.caller_rank(in_namespace bigint) RETURNS integer
LANGUAGE sql STABLE
RETURN coa_internal.role_rank(coa_internal.caller(), in_namespace);
COMMENT ON FUNCTION coa_internal.caller_rank IS
  'The caller''s highest level in a namespace, as a rank; NULL without access';

CREATE FUNCTION coa_internal.usable_namespaces() RETURNS text[]
LANGUAGE sql STABLE AS $$
  SELECT ARRAY(SELECT name FROM coa_internal.namespaces WHERE coa_internal.caller_rank(id) IS NOT NULL ORDER BY name)
$$;
COMMENT ON FUNCTION coa_internal.usable_namespaces IS 'The names of the namespaces in which the caller has any level';

CREATE FUNCTION coa_internal.only_namespace() RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
  usable text[] := coa_internal.usable_namespaces();
BEGIN
  IF cardinality(usable) = 1 THEN
    RETURN usable[1];
  ELSIF cardinality(usable) > 1 THEN
    RAISE invalid_parameter_value USING MESSAGE = 'no namespace is selected',
      DETAIL = format('There are several to choose from: %s%s.', array_to_string(usable[:20], ', '),
                      CASE WHEN cardinality(usable) > 20 THEN ' and more' END),
      HINT = 'Pass the argument "namespace", or set coa.namespace.';
  ELSIF coa_internal.caller_is_superuser() THEN
    RAISE undefined_object USING MESSAGE = 'there is no namespace yet',
      HINT = 'Call coa.quickstart(schema) or coa.create_namespace(name).';
  END IF;
  RAISE insufficient_privilege USING
    MESSAGE = format('permission denied: role "%s" has access to no namespace', coa_internal.caller_name()),
    HINT = 'An owner of the namespace can call coa.grant_access(role, level).';
END
$$;
COMMENT ON FUNCTION coa_internal.only_namespace IS
  'The one namespace that the caller may use; an error if there are none or several';

-- The level 'limited reader' also lets in a role that is limited to templates or lists, and is for functions that keep
-- to those limits.
CREATE FUNCTION coa_internal.open_namespace(requested text, level text) RETURNS coa_internal.namespaces
LANGUAGE plpgsql STABLE AS $$
DECLARE
  wanted text := coalesce(requested, nullif(current_setting('coa.namespace', true), ''), coa_internal.only_namespace());
  opened coa_internal.namespaces;
  held integer;
BEGIN
  SELECT * INTO opened FROM coa_internal.namespaces AS n WHERE n.name = wanted;
  IF FOUND THEN
    held := coa_internal.caller_rank(opened.id);
  END IF;
  IF held >= coalesce(coa_internal.level_rank(level), CASE level WHEN 'limited reader' THEN 1 END) THEN
    IF held = 1 AND level = 'reader' THEN
      PERFORM coa_internal.check_not_limited(opened);
    END IF;
    RETURN opened;
  ELSIF held IS NOT NULL THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied for namespace "%s"', wanted),
      DETAIL = format('This needs the level %s, which role "%s" does not have.', level, coa_internal.caller_name()),
      HINT = 'An owner of the namespace can call coa.grant_access(role, level).';
  ELSIF coa_internal.caller_is_superuser() THEN
    RAISE undefined_object USING MESSAGE = format('namespace "%s" does not exist', wanted),
      HINT = coa_internal.suggestion(wanted, coa_internal.usable_namespaces(), 'The view coa.namespaces lists them.');
  END IF;
  -- One answer for a hidden namespace and a missing one.
  RAISE insufficient_privilege USING MESSAGE = format('permission denied for namespace "%s"', wanted),
    DETAIL = format('It does not exist, or role "%s" has no access to it.', coa_internal.caller_name()),
    HINT = coa_internal.suggestion(wanted, coa_internal.usable_namespaces(),
                                   'An owner of the namespace can call coa.grant_access(role, level).');
END
$$;
COMMENT ON FUNCTION coa_internal.open_namespace IS
  'The gate of every API function within a namespace: finds it, and checks the caller''s level';

CREATE FUNCTION coa_internal.lock_namespace(requested text, level text) RETURNS coa_internal.namespaces
LANGUAGE plpgsql AS $$
DECLARE
  opened coa_internal.namespaces := coa_internal.open_namespace(requested, level);
BEGIN
  PERFORM FROM coa_internal.namespaces WHERE id = opened.id FOR NO KEY UPDATE;
  -- The writer before us may have published, revoked our access or dropped the namespace.
  RETURN coa_internal.open_namespace(opened.name, level);
END
$$;
COMMENT ON FUNCTION coa_internal.lock_namespace IS
  'As open_namespace, for a function that writes: writers of one namespace take turns, and readers never wait';
