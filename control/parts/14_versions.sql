-- Publishing. A change is a JSON array of upserts {kind, name, definition, mentions} and one of removals {kind, name}.

CREATE FUNCTION coa_internal.jsonb_list(objects jsonb[]) RETURNS jsonb
LANGUAGE c IMMUTABLE STRICT AS 'MODULE_PATHNAME', 'coa_jsonb_list';
COMMENT ON FUNCTION coa_internal.jsonb_list IS 'What jsonb_agg gives for these objects, in a fraction of its memory';

CREATE FUNCTION coa_internal.effective_changes(in_namespace bigint, upserts jsonb, removals jsonb)
RETURNS TABLE (kind text, name text, definition jsonb, mentions text[])
LANGUAGE sql STABLE AS $$
  SELECT c.*
  FROM (
    SELECT u.kind, u.name, u.definition, coalesce(u.mentions, '{}') AS mentions
    FROM jsonb_to_recordset(upserts) AS u(kind text, name text, definition jsonb, mentions text[])
    UNION ALL
    SELECT r.kind, r.name, NULL, NULL FROM jsonb_to_recordset(removals) AS r(kind text, name text)
  ) AS c
  LEFT JOIN LATERAL (
    SELECT i.definition, i.mentions FROM coa_internal.items AS i
    WHERE i.namespace_id = in_namespace AND i.kind = c.kind AND i.name = c.name COLLATE "C" AND i.until_version IS NULL
    LIMIT 1  -- Keeps this an index lookup, whatever the statistics say.
  ) AS published ON true
  WHERE (c.definition, c.mentions) IS DISTINCT FROM (published.definition, published.mentions)
$$;
COMMENT ON FUNCTION coa_internal.effective_changes IS
  'The rows of a change that differ from the current version; a removal has no definition';

CREATE FUNCTION coa_internal.publish(namespace_id bigint, reason text, upserts jsonb, removals jsonb) RETURNS bigint
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
  space coa_internal.namespaces;
  changes jsonb;
BEGIN
  SELECT * INTO STRICT space FROM coa_internal.namespaces AS n WHERE n.id = publish.namespace_id FOR NO KEY UPDATE;
  SELECT coa_internal.jsonb_list(array_agg(to_jsonb(c))) INTO changes
  FROM coa_internal.effective_changes(space.id, upserts, removals) AS c;
  IF changes IS NULL THEN
    RETURN space.version;
  END IF;

  UPDATE coa_internal.namespaces SET version = version + 1 WHERE id = space.id RETURNING * INTO space;
  INSERT INTO coa_internal.versions (namespace_id, version, reason, published_by)
  VALUES (space.id, space.version, reason, coa_internal.caller_name());

  UPDATE coa_internal.items SET until_version = space.version
  WHERE ctid = ANY (ARRAY(
    SELECT (SELECT i.ctid FROM coa_internal.items AS i
            WHERE i.namespace_id = space.id AND i.kind = c.kind AND i.name = c.name COLLATE "C"
              AND i.until_version IS NULL)
    FROM jsonb_to_recordset(changes) AS c(kind text, name text)));
  INSERT INTO coa_internal.items (namespace_id, kind, name, since_version, definition, mentions)
  SELECT space.id, c.kind, c.name, space.version, c.definition, c.mentions
  FROM jsonb_to_recordset(changes) AS c(kind text, name text, definition jsonb, mentions text[])
  WHERE c.definition IS NOT NULL;
  PERFORM coa_internal.add_imported_baselines(space.id, changes);

  -- Any role may listen, so the payload has the namespace's id and not its name.
  PERFORM pg_notify('coa', jsonb_build_object('namespace_id', space.id, 'version', space.version)::text);
  RETURN space.version;
END
$$;
COMMENT ON FUNCTION coa_internal.publish IS
  'Makes a new version if a change differs from the current one, and returns the version that is current then';

CREATE FUNCTION coa_internal.check_version(space coa_internal.namespaces, wanted bigint, lowest bigint) RETURNS void
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  IF wanted NOT BETWEEN lowest AND space.version THEN
    RAISE undefined_object USING MESSAGE = format('namespace "%s" has no version %s', space.name, wanted),
      HINT = 'The view coa.versions lists them.';
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.check_version IS 'Refuses a version number that the namespace does not have';

CREATE FUNCTION coa_internal.revert(wanted bigint, options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  upserts jsonb;
  removals jsonb;
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.require(wanted, 'version'),
    coa_internal.check_version(space, wanted, 1);

  SELECT coa_internal.jsonb_list(array_agg(
    jsonb_build_object('kind', kind, 'name', name, 'definition', definition, 'mentions', mentions)))
  INTO upserts
  FROM coa_internal.items WHERE namespace_id = space.id AND since_version <= wanted AND until_version > wanted;

  SELECT jsonb_agg(later) INTO removals
  FROM (
    SELECT kind, name FROM coa_internal.items
    WHERE namespace_id = space.id AND since_version > wanted AND until_version IS NULL
    EXCEPT
    SELECT kind, name FROM coa_internal.items
    WHERE namespace_id = space.id AND since_version <= wanted AND until_version > wanted
  ) AS later;

  RETURN coa_internal.publish(space.id, format('revert to version %s', wanted), upserts, removals);
END
$$;
COMMENT ON FUNCTION coa_internal.revert IS 'The body of coa.revert, run as the extension''s owner';

CREATE FUNCTION coa.revert(version bigint, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS bigint
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.revert IS 'Publishes a new version equal to an earlier one, and returns its number';
