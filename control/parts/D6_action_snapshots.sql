-- All that a decision rests on, gathered into one value. src/act/decision.cpp reads it.

CREATE FUNCTION coa_internal.observe_as(namespace text, role oid, path text, checks jsonb, targets text[], terms jsonb)
RETURNS jsonb LANGUAGE c STABLE STRICT AS 'MODULE_PATHNAME', 'coa_observe_as';
COMMENT ON FUNCTION coa_internal.observe_as IS
  'Runs an action''s checks on some targets with a role''s rights, and returns what they found';

CREATE FUNCTION coa_internal.decide_on(snapshot jsonb) RETURNS jsonb
LANGUAGE c IMMUTABLE STRICT AS 'MODULE_PATHNAME', 'coa_decide';
COMMENT ON FUNCTION coa_internal.decide_on IS 'The decision rules themselves, which read a snapshot and nothing else';

-- The arguments count only through the facts, and may hold numbers that no double can.
CREATE FUNCTION coa_internal.decide(snapshot jsonb) RETURNS jsonb
LANGUAGE sql IMMUTABLE
RETURN coa_internal.decide_on(snapshot - 'arguments');
COMMENT ON FUNCTION coa_internal.decide IS 'The verdict on a snapshot: {tier, decision, mode, reasons}';

-- Or {error}, with `unseen` if that much could be found. An error that a retry can mend is the caller's.
CREATE FUNCTION coa_internal.observe(namespace text, revision coa_internal.action_revisions, role oid, checks jsonb,
                                     targets text[], arguments jsonb)
RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN coa_internal.observe_as(namespace, role,
    coa_internal.trusted_path(revision.schemas, coalesce(revision.executor_id, role), role), checks, targets,
    coa_internal.argument_terms(revision.declaration -> 'parameters', arguments));
EXCEPTION
  WHEN transaction_rollback OR lock_not_available THEN
    RAISE;
  WHEN OTHERS THEN
    RETURN CASE WHEN checks ? 'class' AND checks - 'class' <> '{}'
             THEN coa_internal.observe(namespace, revision, role, jsonb_build_object('class', checks -> 'class'), targets, '{}')
                  - 'tables' ELSE '{}' END
      || jsonb_build_object('error', jsonb_build_object('code', SQLSTATE, 'message', SQLERRM));
END
$$;
COMMENT ON FUNCTION coa_internal.observe IS
  'What an action''s checks find for a role: {unseen, failed, stopped, doubtful, rows, rows_hidden, tables}';

CREATE FUNCTION coa_internal.pause_of(in_namespace bigint, of_action text) RETURNS SETOF text
LANGUAGE sql STABLE AS $$
  SELECT reason FROM coa_internal.action_pauses
  WHERE coalesce(namespace_id = in_namespace, true) AND coalesce(action = of_action, true) LIMIT 1
$$;
COMMENT ON FUNCTION coa_internal.pause_of IS 'The reason of a pause that covers an action: one row, or none';

-- One plan serves every call, though with a long history the planner would make a new one each time.
CREATE FUNCTION coa_internal.precedent_of(run coa_internal.action_runs, of_revision bigint, since timestamptz) RETURNS bigint
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  RETURN (
    SELECT r.id FROM coa_internal.action_runs AS r
    WHERE r.approved AND r.status = 'succeeded' AND r.revision_id = of_revision AND r.proposed_by = run.proposed_by
      AND jsonb_hash(r.arguments) = jsonb_hash(run.arguments) AND r.arguments = run.arguments
      AND r.proposer_id = run.proposer_id AND r.proposed_at >= since AND r.outcome IS DISTINCT FROM 'unmet'
    ORDER BY r.proposed_at DESC LIMIT 1);
END
$$;
COMMENT ON FUNCTION coa_internal.precedent_of IS 'The id of the latest approved success of the same request';

-- `action` is all NULL, or of another revision, once the run's own is replaced or dropped.
CREATE FUNCTION coa_internal.take_snapshot(space coa_internal.namespaces, action coa_internal.actions,
                                           revision coa_internal.action_revisions, run coa_internal.action_runs)
RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
DECLARE
  lapse text := coa_internal.lapse_of(revision);
  paused text := (SELECT * FROM coa_internal.pause_of(space.id, revision.name));
  precedent bigint := coa_internal.precedent_of(run, revision.id, action.shadow_since);
  holds jsonb := '{}';
  tier text;
  needed text;
  context jsonb;
  facts jsonb;
BEGIN
  IF NOT coa_internal.is_same_role(run.proposer_id, run.proposed_by) THEN
    lapse := format('role "%s", which proposed the run, no longer exists', run.proposed_by);
  ELSE
    -- Too many targets are refused whatever the conditions say. Their tables still tell who may see the run.
    facts := coa_internal.observe(space.name, revision, run.proposer_id,
      CASE WHEN cardinality(run.targets) <= (revision.policy -> 'max_targets')::integer THEN revision.checks
           ELSE jsonb_build_object('class', revision.checks -> 'class') END, run.targets, run.arguments);
  END IF;

  FOREACH tier IN ARRAY CASE WHEN run.source = 'event' THEN '{t0}' WHEN precedent IS NULL THEN '{t2}'
                             ELSE '{t1,t2}'::text[] END LOOP
    needed := revision.policy -> 'ceiling_by_tier' -> tier ->> 'min_role';
    -- Observing is refused to a role that is not a reader.
    holds := holds || jsonb_build_object(tier, needed = 'reader' OR coa_internal.role_holds(run.proposer_id, space.id, needed));
  END LOOP;

  IF revision.policy -> 'context' <> '{}' THEN
    SELECT jsonb_object_agg(name, jsonb_build_object('value', value, 'age', extract(epoch FROM clock_timestamp() - set_at)))
    INTO context FROM coa_internal.action_context WHERE namespace_id = space.id AND revision.policy -> 'context' ? name;
  END IF;

  RETURN jsonb_build_object(
    'hash', revision.hash, 'catalog_version', space.version, 'policy', revision.policy,
    'mode', CASE WHEN action.revision_id = revision.id THEN action.mode END, 'source', run.source,
    'targets', run.targets, 'arguments', run.arguments, 'holds', holds, 'precedent', precedent, 'paused', paused,
    'lapse', lapse, 'context', context, 'facts', facts);
END
$$;
COMMENT ON FUNCTION coa_internal.take_snapshot IS
  'Gathers all that the decision on a run rests on: policy, rights, precedent, pause, context and facts';

CREATE FUNCTION coa_internal.shares_target_with_unfinished(run coa_internal.action_runs) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN EXISTS (
    SELECT FROM coa_internal.action_runs AS other
    WHERE other.status IN ('delivering', 'handed_over', 'rolling_back') AND other.namespace_id = run.namespace_id
      AND other.targets && run.targets);
END
$$;
COMMENT ON FUNCTION coa_internal.shares_target_with_unfinished IS
  'Whether a run that is being delivered, handed over or rolled back has one of this run''s targets';

CREATE FUNCTION coa_internal.execution_snapshot(of_run bigint, next_target text) RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
DECLARE
  run coa_internal.action_runs := (SELECT r FROM coa_internal.action_runs AS r WHERE r.id = of_run);
  revision coa_internal.action_revisions := (SELECT v FROM coa_internal.action_revisions AS v WHERE v.id = run.revision_id);
BEGIN
  IF next_target IS NOT NULL THEN
    run.targets := ARRAY[next_target];
    revision.checks := jsonb_build_object('stops', revision.checks -> 'stops');
  END IF;
  RETURN coa_internal.take_snapshot(
      (SELECT n FROM coa_internal.namespaces AS n WHERE n.id = run.namespace_id),
      (SELECT a FROM coa_internal.actions AS a WHERE (a.namespace_id, a.name) = (run.namespace_id, revision.name)),
      revision, run)
    || jsonb_build_object('execution', jsonb_build_object(
      'reviewed', run.approved IS TRUE, 'age', extract(epoch FROM clock_timestamp() - run.proposed_at),
      -- Only the proposer's own session can show what the proposer sees, since a policy may read its settings.
      'unproven', run.decision = 'hold' AND NOT EXISTS (
        SELECT FROM coa_internal.audit_entries
        WHERE run_id = of_run AND step = 'decided' AND detail #> '{snapshot,facts}' ? 'unseen'),
      'busy', next_target IS NULL AND coa_internal.shares_target_with_unfinished(run)));
END
$$;
COMMENT ON FUNCTION coa_internal.execution_snapshot IS
  'A run''s snapshot under its locks; between two targets, only what would stop it for the next one';

CREATE FUNCTION coa_internal.latest_snapshot(run bigint, next_target text) RETURNS jsonb
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_latest_snapshot';
COMMENT ON FUNCTION coa_internal.latest_snapshot IS 'As execution_snapshot, with all that has been committed by now';

CREATE TYPE coa.action_replay AS (run bigint, decision text, mode text, reasons text[], matches boolean);
COMMENT ON TYPE coa.action_replay IS 'A decision made again from its snapshot, and whether it is the recorded one';

CREATE FUNCTION coa_internal.replay_action(wanted bigint, options jsonb, namespace text) RETURNS SETOF coa.action_replay
LANGUAGE plpgsql STABLE AS $$
DECLARE
  run coa_internal.visible_runs := coa_internal.find_run(coa_internal.open_namespace(namespace, 'reader'), wanted);
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  IF NOT run.whole THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied for the snapshot of run %s', wanted),
      DETAIL = format('Role "%s" may not read all the rows that its conditions read.', coa_internal.caller_name());
  END IF;
  -- The checks at execution are replayed too.
  RETURN QUERY
  SELECT wanted, again ->> 'decision', again ->> 'mode', ARRAY(SELECT jsonb_array_elements_text(again -> 'reasons')),
    bool_and((again - 'reasons') <@ e.detail) OVER ()
  FROM coa_internal.audit_entries AS e, coa_internal.decide(e.detail -> 'snapshot') AS again
  WHERE e.run_id = wanted AND e.step IN ('decided', 'rechecked') ORDER BY e.id LIMIT 1;
END
$$;
COMMENT ON FUNCTION coa_internal.replay_action IS
  'For coa.replay_action: decides again on each recorded snapshot of a run, and compares the verdicts';

CREATE FUNCTION coa.replay_action(run bigint, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS SETOF coa.action_replay LANGUAGE c STABLE ROWS 1 AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.replay_action IS 'Decides a run again from its snapshot alone, whatever has changed since';
