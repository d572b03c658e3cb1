-- The audit of actions: one hash chain for each namespace. src/pg/act/audit_chain.cpp adds the links.

CREATE FUNCTION coa_internal.link_at_commit(namespace_id bigint, entry bigint) RETURNS bigint
LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'coa_link_at_commit';
COMMENT ON FUNCTION coa_internal.link_at_commit IS
  'Has an audit entry added to its namespace''s hash chain when the transaction commits';

CREATE FUNCTION coa_internal.awaits_link(namespace_id bigint, entry bigint) RETURNS boolean
LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'coa_awaits_link';
COMMENT ON FUNCTION coa_internal.awaits_link IS
  'Whether an audit entry is this transaction''s own, and so not in the chain yet';

CREATE FUNCTION coa_internal.login_role() RETURNS text
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_login_role';
COMMENT ON FUNCTION coa_internal.login_role IS
  'The role that logged in, which SET SESSION AUTHORIZATION does not change';

-- No setting changes this text, and no dump does.
CREATE FUNCTION coa_internal.audit_hash(previous bytea, entry coa_internal.audit_entries) RETURNS bytea
LANGUAGE sql STABLE
RETURN sha256(coalesce(previous, '') || convert_to(jsonb_build_array(
  (entry).id, (entry).namespace_id, extract(epoch FROM (entry).at), (entry).action, (entry).run_id, (entry).step,
  (entry).role_name, (entry).session_role, (entry).login_role, (entry).detail, (entry).salt)::text, 'UTF8'));
COMMENT ON FUNCTION coa_internal.audit_hash IS 'The SHA-256 of an audit entry together with the hash before it';

CREATE FUNCTION coa_internal.record_step(in_namespace bigint, of_action text, of_run bigint, taken text, facts jsonb)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  entry bigint;
BEGIN
  INSERT INTO coa_internal.audit_entries (namespace_id, action, run_id, step, role_name, session_role, login_role, detail)
  VALUES (in_namespace, of_action, of_run, taken, pg_get_userbyid(coa_internal.caller()), session_user,
          coa_internal.login_role(), facts)
  RETURNING coa_internal.link_at_commit(namespace_id, id) INTO entry;
END
$$;
COMMENT ON FUNCTION coa_internal.record_step IS 'Appends an entry to the audit of actions, with the caller''s roles';

CREATE FUNCTION coa_internal.record_run_step(of_run bigint, taken text, facts jsonb) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM coa_internal.record_step(v.namespace_id, v.name, r.id, taken, facts)
  FROM coa_internal.action_runs AS r JOIN coa_internal.action_revisions AS v ON v.id = r.revision_id
  WHERE r.id = of_run;
END
$$;
COMMENT ON FUNCTION coa_internal.record_run_step IS 'Appends a step of a run to the audit';

-- No role has a grant on these tables. This also stops a superuser's slip; verify_audit finds what gets past it.
CREATE FUNCTION coa_internal.keep_audit() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF TG_OP = 'DELETE' AND NOT EXISTS (SELECT FROM coa_internal.namespaces WHERE id = OLD.namespace_id) THEN
    RETURN OLD;
  END IF;
  RAISE insufficient_privilege USING MESSAGE = 'the audit of actions is append-only';
END
$$;
COMMENT ON FUNCTION coa_internal.keep_audit IS
  'Trigger: refuses any change to the audit, except its deletion with the namespace';
CREATE TRIGGER keep_rows BEFORE UPDATE OR DELETE ON coa_internal.audit_entries
  FOR EACH ROW EXECUTE FUNCTION coa_internal.keep_audit();
CREATE TRIGGER keep_rows BEFORE UPDATE OR DELETE ON coa_internal.audit_links
  FOR EACH ROW EXECUTE FUNCTION coa_internal.keep_audit();
CREATE TRIGGER keep_table BEFORE TRUNCATE ON coa_internal.audit_entries EXECUTE FUNCTION coa_internal.keep_audit();
CREATE TRIGGER keep_table BEFORE TRUNCATE ON coa_internal.audit_links EXECUTE FUNCTION coa_internal.keep_audit();
ALTER TABLE coa_internal.audit_entries ENABLE ALWAYS TRIGGER keep_rows, ENABLE ALWAYS TRIGGER keep_table;
ALTER TABLE coa_internal.audit_links ENABLE ALWAYS TRIGGER keep_rows, ENABLE ALWAYS TRIGGER keep_table;

CREATE TYPE coa.audit_check AS (valid boolean, entries bigint, head text, broken_at bigint, problem text);
COMMENT ON TYPE coa.audit_check IS 'What coa.verify_audit finds: the length and last hash of the chain, and its first fault';

-- It is STABLE so that all its statements see one state of the chain.
CREATE FUNCTION coa_internal.verify_audit(options jsonb, namespace text) RETURNS SETOF coa.audit_check
LANGUAGE plpgsql STABLE SET jit = off AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'steward');
  anchor text := coa_internal.text_option(options, 'head');
  result coa.audit_check;
BEGIN
  PERFORM coa_internal.check_options(options, '{head}');
  SELECT position, encode(hash, 'hex') INTO result.entries, result.head FROM coa_internal.audit_links
  WHERE namespace_id = space.id ORDER BY position DESC LIMIT 1;

  SELECT position, problem INTO result.broken_at, result.problem
  FROM (
    SELECT l.position, CASE
      WHEN l.position <> coalesce(lag(l.position) OVER chain, 0) + 1 THEN 'the link before it is missing'
      WHEN e.id IS NULL THEN 'its entry is missing'
      WHEN l.hash <> coa_internal.audit_hash(lag(l.hash) OVER chain, e) THEN 'its entry or hash was changed' END AS problem
    FROM coa_internal.audit_links AS l LEFT JOIN coa_internal.audit_entries AS e ON e.id = l.entry_id
    WHERE l.namespace_id = space.id WINDOW chain AS (ORDER BY l.position)
  ) AS checked
  WHERE problem IS NOT NULL ORDER BY position LIMIT 1;

  result.problem := coalesce(result.problem,
    (SELECT format('entry %s is not in the chain', e.id) FROM coa_internal.audit_entries AS e
     WHERE e.namespace_id = space.id AND NOT coa_internal.awaits_link(e.namespace_id, e.id)
       AND NOT EXISTS (SELECT FROM coa_internal.audit_links WHERE (entry_id, namespace_id) = (e.id, e.namespace_id))
     ORDER BY e.id LIMIT 1),
    (SELECT format('run %s is not as the audit has it', coalesce(r.id, e.run_id))
     FROM (SELECT * FROM coa_internal.action_runs WHERE namespace_id = space.id) AS r
     FULL JOIN (SELECT * FROM coa_internal.audit_entries WHERE namespace_id = space.id AND step = 'decided') AS e
       ON e.run_id = r.id
     WHERE (r.proposed_by, r.decision, r.mode, to_jsonb(r.targets), r.arguments) IS DISTINCT FROM
           (e.role_name, e.detail ->> 'decision', e.detail ->> 'mode', e.detail #> '{snapshot,targets}',
            e.detail #> '{snapshot,arguments}')
     ORDER BY coalesce(r.id, e.run_id) LIMIT 1),
    (SELECT 'the given head is not in the chain' WHERE anchor IS NOT NULL AND NOT EXISTS (
       SELECT FROM coa_internal.audit_links WHERE namespace_id = space.id AND encode(hash, 'hex') = lower(anchor))));
  result.entries := coalesce(result.entries, 0);
  result.valid := result.problem IS NULL;
  RETURN NEXT result;
END
$$;
COMMENT ON FUNCTION coa_internal.verify_audit IS
  'For coa.verify_audit: computes the chain again, and compares the runs with their entries';

CREATE FUNCTION coa.verify_audit(options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS SETOF coa.audit_check
LANGUAGE c STABLE ROWS 1 AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.verify_audit IS 'Computes the hash chain of the audit again, and reports the first fault';
