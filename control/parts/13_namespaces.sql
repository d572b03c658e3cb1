-- Creating, dropping and granting namespaces.

CREATE FUNCTION coa_internal.encode_iri_segment(segment text) RETURNS text
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'coa_iri_segment';
COMMENT ON FUNCTION coa_internal.encode_iri_segment IS 'Text percent-encoded for one segment of an IRI';

CREATE FUNCTION coa_internal.checked_base_iri(base_iri text) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
  IF octet_length(base_iri) > 500 THEN
    RAISE program_limit_exceeded USING MESSAGE = 'base IRI is longer than 500 bytes';
  END IF;
  IF base_iri COLLATE "C" !~ E'^[A-Za-z][A-Za-z0-9+.-]*:([^\\x01-\\x20\\x7F<>"{}|^`\\\\#?%]|%[0-9A-Fa-f]{2})+$' THEN
    RAISE invalid_parameter_value USING MESSAGE = format('invalid base IRI "%s"', base_iri),
      HINT = 'Give an absolute IRI with no spaces, "?" or "#", such as https://example.com/sales/.';
  END IF;
  RETURN base_iri || CASE WHEN right(base_iri, 1) IN ('/', ':') THEN '' ELSE '/' END;
END
$$;
COMMENT ON FUNCTION coa_internal.checked_base_iri IS
  'A base IRI that ends in "/" or ":"; an error if it is invalid or too long';

CREATE FUNCTION coa_internal.create_namespace(new_name text, new_base_iri text, options jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  new_id bigint;
BEGIN
  IF NOT has_database_privilege(coa_internal.caller(), current_database(), 'CREATE') THEN
    RAISE insufficient_privilege USING MESSAGE = 'permission denied to create a namespace',
      HINT = format('It takes the CREATE privilege on database "%s".', current_database());
  END IF;
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.check_name(new_name, 'namespace');

  INSERT INTO coa_internal.namespaces (name, base_iri)
  VALUES (new_name, coalesce(coa_internal.checked_base_iri(new_base_iri),
                             format('https://coa.example/%s/', coa_internal.encode_iri_segment(new_name))))
  ON CONFLICT (name) DO NOTHING RETURNING id INTO new_id;
  IF NOT FOUND THEN
    RAISE duplicate_object USING MESSAGE = format('namespace "%s" already exists', new_name);
  END IF;
  INSERT INTO coa_internal.grants (namespace_id, role_name, level) VALUES (new_id, coa_internal.caller_name(), 'owner');
END
$$;
COMMENT ON FUNCTION coa_internal.create_namespace IS 'The body of coa.create_namespace, run as the extension''s owner';

CREATE FUNCTION coa_internal.drop_namespace(old_name text, options jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces;
BEGIN
  PERFORM coa_internal.require(old_name, 'name');
  space := coa_internal.lock_namespace(old_name, 'owner');
  PERFORM coa_internal.check_options(options, '{}');
  PERFORM coa_internal.forget_source(space.id, table_schema) FROM coa_internal.sources WHERE namespace_id = space.id;
  PERFORM coa_internal.forget_graph(g) FROM coa_internal.graphs AS g WHERE namespace_id = space.id;
  PERFORM coa_internal.forget_rollup(id) FROM coa_internal.rollups WHERE namespace_id = space.id;
  DELETE FROM coa_internal.jobs WHERE namespace_id = space.id;
  DELETE FROM coa_internal.baselines WHERE namespace_id = space.id;
  DELETE FROM coa_internal.proposals WHERE namespace_id = space.id;
  DELETE FROM coa_internal.items WHERE namespace_id = space.id;
  DELETE FROM coa_internal.versions WHERE namespace_id = space.id;
  DELETE FROM coa_internal.grants WHERE namespace_id = space.id;
  DELETE FROM coa_internal.namespaces WHERE id = space.id;
END
$$;
COMMENT ON FUNCTION coa_internal.drop_namespace IS 'The body of coa.drop_namespace, run as the extension''s owner';

-- Only a superuser, who can always undo it, may leave a namespace without an owner.
CREATE FUNCTION coa_internal.check_still_owned(space coa_internal.namespaces) RETURNS void
LANGUAGE plpgsql STABLE AS $$
BEGIN
  IF NOT coa_internal.caller_is_superuser()
     AND NOT EXISTS (SELECT FROM coa_internal.live_grants WHERE namespace_id = space.id AND rank = 3) THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('cannot remove the last owner of namespace "%s"', space.name),
      HINT = 'Make another role an owner first.';
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.check_still_owned IS
  'Refuses a change of grants that leaves a namespace without an owner';

CREATE FUNCTION coa_internal.role_names() RETURNS text[]
LANGUAGE sql STABLE
RETURN ARRAY(SELECT rolname::text FROM pg_roles) || 'public'::text;
COMMENT ON FUNCTION coa_internal.role_names IS 'The names of all roles, and "public"';

CREATE FUNCTION coa_internal.existing_role(given text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
  matched text := coa_internal.match_name(given, coa_internal.role_names());
BEGIN
  PERFORM coa_internal.require(given, 'role');
  IF matched IS NULL THEN
    RAISE undefined_object USING MESSAGE = format('role "%s" does not exist', given),
      HINT = coa_internal.suggestion(given, coa_internal.role_names(), 'Create it with CREATE ROLE.');
  END IF;
  RETURN matched;
END
$$;
COMMENT ON FUNCTION coa_internal.existing_role IS
  'The exact name of the role that an argument spells; an error if there is none';

CREATE FUNCTION coa_internal.grant_access(grantee text, new_level text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'owner');
  matched text := coa_internal.existing_role(grantee);
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.require(new_level, 'level');
  IF coa_internal.level_rank(lower(new_level COLLATE "C")) IS NULL THEN
    RAISE invalid_parameter_value USING MESSAGE = format('unknown access level "%s"', new_level),
      HINT = 'The levels are reader, steward and owner.';
  END IF;

  INSERT INTO coa_internal.grants (namespace_id, role_name, level)
  VALUES (space.id, matched, lower(new_level COLLATE "C"))
  ON CONFLICT (namespace_id, role_name) DO UPDATE SET level = excluded.level, role_id = excluded.role_id;
  PERFORM coa_internal.check_still_owned(space);
END
$$;
COMMENT ON FUNCTION coa_internal.grant_access IS 'The body of coa.grant_access, run as the extension''s owner';

CREATE FUNCTION coa_internal.revoke_access(grantee text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'owner');
  grantees text[] := ARRAY(SELECT role_name FROM coa_internal.grants WHERE namespace_id = space.id);
  matched text := coa_internal.match_name(grantee, grantees || coa_internal.role_names());
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.require(grantee, 'role');
  IF matched IS NULL THEN
    RAISE undefined_object USING MESSAGE = format('role "%s" does not exist', grantee),
      HINT = coa_internal.suggestion(grantee, grantees, 'The view coa.grants lists who has access.');
  END IF;

  DELETE FROM coa_internal.grants WHERE namespace_id = space.id AND role_name = matched;
  IF NOT FOUND THEN
    RAISE WARNING 'role "%" has no grant of its own on namespace "%"', matched, space.name;
  END IF;
  PERFORM coa_internal.check_still_owned(space);
END
$$;
COMMENT ON FUNCTION coa_internal.revoke_access IS 'The body of coa.revoke_access, run as the extension''s owner';

CREATE FUNCTION coa.create_namespace(name text, base_iri text DEFAULT NULL, options jsonb DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.create_namespace IS 'Creates a catalog of its own, owned by the caller';

CREATE FUNCTION coa.drop_namespace(name text, options jsonb DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_namespace IS 'Drops a namespace with all its versions; the source tables are untouched';

CREATE FUNCTION coa_internal.current_namespace(options jsonb, namespace text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  RETURN (coa_internal.open_namespace(namespace, 'limited reader')).name;
END
$$;
COMMENT ON FUNCTION coa_internal.current_namespace IS
  'The body of coa.current_namespace, run as the extension''s owner';

CREATE FUNCTION coa.current_namespace(options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS text
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.current_namespace IS 'The namespace that a call would work in, or else the error that it would get';

CREATE FUNCTION coa.grant_access(role text, level text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.grant_access IS 'Makes a role a reader, steward or owner; gives no right on any table';

CREATE FUNCTION coa.revoke_access(role text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.revoke_access IS 'Takes back what grant_access gave to a role';
