-- Who may propose, review and see a run, and under which search_path it acts.

CREATE FUNCTION coa_internal.session_roles() RETURNS text[]
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_session_roles';
COMMENT ON FUNCTION coa_internal.session_roles IS
  'The current role, the one after SET ROLE and, unless coa.shared_login is on, the session user';

CREATE FUNCTION coa_internal.may_hide_rows(relation oid, role oid) RETURNS boolean
LANGUAGE c STABLE STRICT AS 'MODULE_PATHNAME', 'coa_may_hide_rows';
COMMENT ON FUNCTION coa_internal.may_hide_rows IS 'Whether row security may keep some rows of a table from a role';

-- Two callers are one person if they share any of these. So naming someone can only make it stricter.
CREATE FUNCTION coa_internal.identities(options jsonb) RETURNS text[]
LANGUAGE sql STABLE
RETURN array_remove(coa_internal.session_roles() || coa_internal.text_option(options, 'on_behalf_of'), NULL);
COMMENT ON FUNCTION coa_internal.identities IS
  'All that the caller goes by: its session''s roles, and the option "on_behalf_of"';

CREATE FUNCTION coa_internal.is_same_role(id oid, name text) RETURNS boolean
LANGUAGE sql STABLE
RETURN coalesce(pg_get_userbyid(id) = name, false);
COMMENT ON FUNCTION coa_internal.is_same_role IS
  'Whether a role''s OID still belongs to the name that it was stored with';

CREATE FUNCTION coa_internal.may_become(member oid, role oid) RETURNS boolean
LANGUAGE sql STABLE
RETURN pg_has_role(member, role,
                   CASE WHEN current_setting('server_version_num')::integer >= 160000 THEN 'SET' ELSE 'MEMBER' END);
COMMENT ON FUNCTION coa_internal.may_become IS 'Whether one role may SET ROLE to another';

CREATE FUNCTION coa_internal.role_holds(role oid, in_namespace bigint, needed text) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
  IF coa_internal.level_rank(needed) IS NULL THEN
    RETURN coalesce(pg_has_role(role, to_regrole(quote_ident(needed)), 'USAGE'), false);
  END IF;
  RETURN EXISTS (SELECT FROM pg_roles WHERE oid = role AND rolsuper)
      OR EXISTS (SELECT FROM coa_internal.live_grants AS g
                 WHERE g.namespace_id = in_namespace AND g.rank >= coa_internal.level_rank(needed)
                   AND (g.role_id = 0 OR pg_has_role(role, g.role_id, 'USAGE')));
END
$$;
COMMENT ON FUNCTION coa_internal.role_holds IS
  'Whether a role has a level of the namespace, or else the rights of the server''s role of that name';

CREATE FUNCTION coa_internal.lapse_of(revision coa_internal.action_revisions) RETURNS text
LANGUAGE sql STABLE
RETURN CASE
  WHEN NOT coa_internal.is_same_role((revision).definer_id, (revision).defined_by)
    THEN format('role "%s", which defined the action, no longer exists', (revision).defined_by)
  WHEN NOT coa_internal.is_same_role((revision).executor_id, (revision).executor)
    THEN format('the executor role "%s" no longer exists', (revision).executor)
  WHEN NOT coa_internal.may_become((revision).definer_id, (revision).executor_id)
    THEN format('role "%s", which defined the action, is no longer a member of the executor role "%s"',
                (revision).defined_by, (revision).executor) END;
COMMENT ON FUNCTION coa_internal.lapse_of IS 'Why an action may no longer use its executor''s rights; NULL if it may';

CREATE FUNCTION coa_internal.trusted_path(schemas text[], executor oid, proposer oid) RETURNS text
LANGUAGE c STABLE STRICT AS 'MODULE_PATHNAME', 'coa_trusted_path';
COMMENT ON FUNCTION coa_internal.trusted_path IS
  'A search_path less the schemas in which the proposer or a third role could plant a function, operator or table';

-- The words are:
--   approver   may review them
--   overseer   is a steward or approver, and may read every row of the tables
--   executor   has the executor's rights
CREATE FUNCTION coa_internal.standing(of_revision bigint, tables jsonb) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
  viewer oid := coa_internal.caller();
  revision coa_internal.action_revisions;
  approves boolean;
BEGIN
  IF coa_internal.caller_is_superuser() THEN
    RETURN 'approver overseer executor';
  END IF;
  SELECT * INTO revision FROM coa_internal.action_revisions WHERE id = of_revision;
  approves := coa_internal.role_holds(viewer, revision.namespace_id, revision.declaration ->> 'approver');
  RETURN concat_ws(' ',
    CASE WHEN approves THEN 'approver' END,
    CASE WHEN (approves OR coa_internal.role_holds(viewer, revision.namespace_id, 'steward')) AND tables <> 'null'
      AND NOT EXISTS (
        SELECT FROM jsonb_array_elements(NULLIF(tables, 'null')) AS t
        LEFT JOIN pg_class AS c ON c.oid = coa_internal.relation_named(t ->> 0, t ->> 1)
        -- A view or a foreign table may give each role other rows.
        WHERE (c.relkind IN ('r', 'p', 'm') AND has_schema_privilege(viewer, c.relnamespace, 'USAGE')
               AND has_table_privilege(viewer, c.oid, 'SELECT') AND NOT coa_internal.may_hide_rows(c.oid, viewer))
              IS NOT TRUE) THEN 'overseer' END,
    CASE WHEN coa_internal.is_same_role(revision.executor_id, revision.executor)
              AND pg_has_role(viewer, revision.executor_id, 'USAGE') THEN 'executor' END);
END
$$;
COMMENT ON FUNCTION coa_internal.standing IS
  'What the caller is to the runs of a revision that read these tables, as words';

CREATE FUNCTION coa_internal.known_standing(revision bigint, tables jsonb) RETURNS text
LANGUAGE c STABLE STRICT COST 5 AS 'MODULE_PATHNAME', 'coa_known_standing';
COMMENT ON FUNCTION coa_internal.known_standing IS
  'As standing(), worked out once in a statement for all the runs that share its arguments';

-- A view calls it with its reader's rights, which do not reach these tables.
CREATE FUNCTION coa_internal.sees_targets(of_run bigint, viewer oid) RETURNS boolean
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (
    SELECT coalesce(coa_internal.observe(n.name, v, viewer, jsonb_build_object('class', v.checks -> 'class'), r.targets,
                                         '{}') -> 'unseen' = '[]', false)
    FROM coa_internal.action_runs AS r JOIN coa_internal.action_revisions AS v ON v.id = r.revision_id
    JOIN coa_internal.namespaces AS n ON n.id = r.namespace_id
    WHERE r.id = of_run);
END
$$;
COMMENT ON FUNCTION coa_internal.sees_targets IS 'Whether a role sees the rows of all a run''s targets';

CREATE VIEW coa_internal.visible_runs AS
SELECT r.*, access.own OR strpos(access.standing, 'overseer') > 0 AS whole,
  strpos(access.standing, 'approver') > 0 AS approves, strpos(access.standing, 'executor') > 0 AS executes
FROM coa_internal.action_runs AS r,
  LATERAL (
    SELECT coa_internal.is_same_role(r.proposer_id, r.proposed_by)
             AND pg_has_role(coa_internal.caller(), r.proposer_id, 'USAGE') AS own,
           coa_internal.known_standing(r.revision_id, coalesce(r.tables, 'null')) AS standing
  ) AS access
WHERE CASE WHEN access.own OR strpos(access.standing, 'overseer') > 0 THEN true
           WHEN strpos(access.standing, 'approver') > 0 THEN coa_internal.sees_targets(r.id, coa_internal.caller()) END;
COMMENT ON VIEW coa_internal.visible_runs IS
  'The runs that the caller may know of; without "whole" it sees what was asked, but not what the conditions found';

CREATE FUNCTION coa_internal.find_run(space coa_internal.namespaces, wanted bigint) RETURNS coa_internal.visible_runs
LANGUAGE plpgsql STABLE AS $$
DECLARE
  run coa_internal.visible_runs;
BEGIN
  PERFORM coa_internal.require(wanted, 'run');
  SELECT * INTO run FROM coa_internal.visible_runs WHERE id = wanted AND namespace_id = space.id;
  IF FOUND THEN
    RETURN run;
  ELSIF coa_internal.caller_is_superuser() THEN
    RAISE undefined_object USING MESSAGE = format('namespace "%s" has no run %s', space.name, wanted),
      HINT = 'The view coa.action_runs lists them.';
  END IF;
  RAISE insufficient_privilege USING MESSAGE = format('permission denied for run %s', wanted),
    DETAIL = format('It does not exist, or role "%s" may not see it.', coa_internal.caller_name()),
    HINT = 'A run shows to its proposer, and to approvers who can read its targets.';
END
$$;
COMMENT ON FUNCTION coa_internal.find_run IS
  'A run by its id; one error for a missing run and one that the caller may not see';

CREATE FUNCTION coa_internal.check_approver(run coa_internal.visible_runs) RETURNS void
LANGUAGE plpgsql STABLE AS $$
BEGIN
  IF NOT run.approves THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied for run %s', run.id),
      DETAIL = format('Its approver is %s, which role "%s" is not.',
        (SELECT declaration ->> 'approver' FROM coa_internal.action_revisions WHERE id = run.revision_id),
        coa_internal.caller_name());
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.check_approver IS 'Refuses a caller who is not an approver of a run''s action';

CREATE FUNCTION coa_internal.runs_for_another() RETURNS boolean
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_runs_for_another';
COMMENT ON FUNCTION coa_internal.runs_for_another IS
  'Whether this code runs in an action, a background job or otherwise on behalf of another role';

-- An action's function, or a policy that a condition sets off, runs in someone else's session, and must not approve,
-- promote or resume in it.
CREATE FUNCTION coa_internal.open_to_govern(namespace text, level text) RETURNS coa_internal.namespaces
LANGUAGE plpgsql AS $$
BEGIN
  IF coa_internal.runs_for_another() THEN
    RAISE insufficient_privilege USING MESSAGE = 'actions cannot be governed from here',
      DETAIL = 'The call comes from an action, a background job, or code that runs on behalf of another role.';
  END IF;
  RETURN coa_internal.open_namespace(namespace, level);
END
$$;
COMMENT ON FUNCTION coa_internal.open_to_govern IS 'As open_namespace, for the functions that govern actions';

CREATE FUNCTION coa_internal.refuse_unknown_action(space coa_internal.namespaces, wanted text) RETURNS void
LANGUAGE plpgsql STABLE AS $$
BEGIN
  PERFORM coa_internal.require(wanted, 'name');
  RAISE undefined_object USING MESSAGE = format('action "%s" does not exist', wanted),
    HINT = coa_internal.suggestion(wanted, ARRAY(SELECT name FROM coa_internal.actions WHERE namespace_id = space.id),
                                   'The view coa.actions lists them.');
END
$$;
COMMENT ON FUNCTION coa_internal.refuse_unknown_action IS
  'Raises the error for an action that does not exist, with the nearest names';

CREATE FUNCTION coa_internal.lock_action(space coa_internal.namespaces, wanted text) RETURNS coa_internal.actions
LANGUAGE plpgsql AS $$
DECLARE
  action coa_internal.actions;
BEGIN
  SELECT * INTO action FROM coa_internal.actions WHERE namespace_id = space.id AND name = wanted FOR UPDATE;
  IF NOT FOUND THEN
    PERFORM coa_internal.refuse_unknown_action(space, wanted);
  END IF;
  RETURN action;
END
$$;
COMMENT ON FUNCTION coa_internal.lock_action IS 'An action''s row by name, locked for update, or an error';
