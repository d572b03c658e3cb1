-- How a run ends: its result, its expected outcome, and the pause after a streak of failures.

CREATE FUNCTION coa_internal.merged_tables(earlier jsonb, more jsonb) RETURNS jsonb
LANGUAGE sql IMMUTABLE
RETURN (SELECT jsonb_agg(DISTINCT t) FROM jsonb_array_elements(coalesce(earlier, '[]') || coalesce(more, '[]')) AS t);
COMMENT ON FUNCTION coa_internal.merged_tables IS
  'The union of two JSON lists of the tables that a run''s conditions read';

CREATE FUNCTION coa_internal.observe_outcome(of_run bigint, is_final boolean) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  facts jsonb;
  seen text;
BEGIN
  SELECT coa_internal.observe(n.name, v, r.proposer_id, jsonb_build_object('required', v.declaration -> 'expected_outcome'),
                              r.targets, r.arguments) INTO facts
  FROM coa_internal.action_runs AS r JOIN coa_internal.action_revisions AS v ON v.id = r.revision_id
  JOIN coa_internal.namespaces AS n ON n.id = r.namespace_id
  WHERE r.id = of_run AND v.declaration -> 'expected_outcome' <> '[]' AND coa_internal.is_same_role(r.proposer_id, r.proposed_by);
  IF FOUND THEN
    seen := CASE WHEN facts -> 'failed' = '[]' THEN 'met' WHEN is_final AND facts ? 'failed' THEN 'unmet' END;
    UPDATE coa_internal.action_runs
    SET outcome = seen, tables = CASE WHEN tables IS NOT NULL THEN coa_internal.merged_tables(tables, facts -> 'tables') END
    WHERE id = of_run;
    PERFORM coa_internal.record_run_step(of_run, 'observed', jsonb_build_object('outcome', seen, 'facts', facts));
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.observe_outcome IS
  'Checks a run''s expected outcome as the proposer sees it; unless final, one that is not met yet stays open';

CREATE FUNCTION coa_internal.pause_after_streak(revision coa_internal.action_revisions) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  longest integer := revision.declaration -> 'max_error_streak';
  since timestamptz := (SELECT streak_since FROM coa_internal.actions
                        WHERE (namespace_id, name, revision_id) = (revision.namespace_id, revision.name, revision.id));
BEGIN
  IF longest = (SELECT count(*) FILTER (WHERE status = 'failed' OR outcome = 'unmet')
                FROM (SELECT * FROM coa_internal.action_runs WHERE revision_id = revision.id AND executed_at >= since
                      ORDER BY executed_at DESC LIMIT longest) AS latest)
     AND NOT EXISTS (SELECT FROM coa_internal.action_pauses WHERE (namespace_id, action) = (revision.namespace_id, revision.name))
  THEN
    PERFORM coa_internal.store_pause(revision.namespace_id, revision.name, format('%s runs in a row went wrong', longest));
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.pause_after_streak IS
  'Pauses an action whose last "max_error_streak" runs all failed or missed their outcome';

CREATE FUNCTION coa_internal.conclude_run(of_run bigint, failure jsonb, facts jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  run coa_internal.action_runs := (SELECT r FROM coa_internal.action_runs AS r WHERE r.id = of_run);
  revision coa_internal.action_revisions := (SELECT v FROM coa_internal.action_revisions AS v WHERE v.id = run.revision_id);
  undoing boolean := run.status = 'rolling_back';
  step text := CASE WHEN undoing AND failure IS NULL THEN 'rolled_back' WHEN undoing THEN 'rollback_failed'
                    WHEN failure IS NULL THEN 'succeeded' ELSE 'failed' END;
BEGIN
  UPDATE coa_internal.action_runs
  SET status = CASE step WHEN 'rollback_failed' THEN 'succeeded' ELSE step END, error = failure,
    finished_at = clock_timestamp(), executed_at = coalesce(executed_at, clock_timestamp())
  WHERE id = of_run;
  PERFORM coa_internal.record_run_step(of_run, step, jsonb_strip_nulls(facts || jsonb_build_object('error', failure)));
  IF step = 'succeeded' THEN
    PERFORM coa_internal.observe_outcome(of_run, revision.paths -> 'execute' ? 'function');
  END IF;
  IF NOT undoing THEN
    PERFORM coa_internal.pause_after_streak(revision);
  END IF;
  IF failure IS NOT NULL THEN
    RAISE WARNING '%run % failed with SQLSTATE %', CASE WHEN undoing THEN 'the rollback of ' ELSE '' END, of_run,
      failure ->> 'code' USING HINT = 'The view coa.action_runs has the error.';
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.conclude_run IS
  'Records the end of an execution or of a rollback, on any path; a NULL error is success';

CREATE FUNCTION coa_internal.complete_action(wanted bigint, succeeded boolean, options jsonb, namespace text) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  comment text := coa_internal.text_option(options, 'comment');
BEGIN
  PERFORM coa_internal.check_approver(coa_internal.find_run(coa_internal.open_to_govern(namespace, 'reader'), wanted)),
    coa_internal.check_options(options, '{comment}'), coa_internal.require(succeeded, 'succeeded');
  PERFORM coa_internal.hold_run(wanted, '{handed_over,rolling_back}', 'complete');
  IF EXISTS (SELECT FROM coa_internal.action_outbox WHERE run_id = wanted) THEN
    RAISE object_not_in_prerequisite_state USING MESSAGE = format('run %s is waiting for an HTTP call', wanted);
  END IF;
  PERFORM coa_internal.conclude_run(wanted,
    CASE WHEN NOT succeeded THEN jsonb_build_object('code', '38000', 'message', coalesce(comment, 'the change was not made')) END,
    jsonb_build_object('comment', comment));
  RETURN coa_internal.status_of(wanted);
END
$$;
COMMENT ON FUNCTION coa_internal.complete_action IS
  'For coa.complete_action: ends a run that was handed over, as its approver reports';

CREATE FUNCTION coa_internal.observe_action(wanted bigint, options jsonb, namespace text) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_to_govern(namespace, 'reader');
  run coa_internal.action_runs;
BEGIN
  PERFORM coa_internal.check_approver(coa_internal.find_run(space, wanted)), coa_internal.check_options(options, '{}');
  run := coa_internal.hold_run(wanted, '{succeeded}', 'observe');
  PERFORM coa_internal.observe_outcome(wanted, true);
  PERFORM coa_internal.pause_after_streak(v) FROM coa_internal.action_revisions AS v WHERE v.id = run.revision_id;
  RETURN (SELECT outcome FROM coa_internal.visible_runs WHERE id = wanted AND whole);
END
$$;
COMMENT ON FUNCTION coa_internal.observe_action IS
  'For coa.observe_action: settles the outcome of a run that succeeded, which may pause its action';

CREATE FUNCTION coa.complete_action(run bigint, succeeded boolean, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS text LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.complete_action IS 'Reports whether a change that was handed over has been made';

CREATE FUNCTION coa.observe_action(run bigint, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS text
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.observe_action IS 'Checks and records whether a run has its expected outcome now: met or unmet';
