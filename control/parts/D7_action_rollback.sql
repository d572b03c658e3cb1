-- Undoing a run.

CREATE FUNCTION coa_internal.is_busy_now(run bigint) RETURNS boolean
LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'coa_is_busy_now';
COMMENT ON FUNCTION coa_internal.is_busy_now IS
  'As shares_target_with_unfinished, with all that has been committed by now';

CREATE FUNCTION coa_internal.rollback_action(wanted bigint, options jsonb, namespace text) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  run coa_internal.action_runs;
  revision coa_internal.action_revisions;
  ends timestamptz;
  busy boolean;
  failure jsonb;
BEGIN
  PERFORM coa_internal.check_approver(coa_internal.find_run(coa_internal.open_to_govern(namespace, 'reader'), wanted)),
    coa_internal.check_options(options, '{comment}');
  run := coa_internal.hold_run(wanted, '{succeeded}', 'roll back');
  SELECT * INTO revision FROM coa_internal.action_revisions WHERE id = run.revision_id;
  IF revision.paths -> 'rollback' = 'null' THEN
    RAISE object_not_in_prerequisite_state USING MESSAGE = format('action "%s" is irreversible', revision.name);
  ELSIF coa_internal.lapse_of(revision) IS NOT NULL THEN
    RAISE insufficient_privilege USING MESSAGE = coa_internal.lapse_of(revision);
  END IF;
  PERFORM coa_internal.record_run_step(wanted, 'rollback_requested',
    jsonb_strip_nulls(jsonb_build_object('comment', coa_internal.text_option(options, 'comment'))));
  PERFORM coa_internal.settle_deferred_triggers() WHERE revision.paths -> 'rollback' ? 'function';
  run.proposer_id := coa_internal.caller();  -- It is this role that the search_path must now be safe from.
  ends := clock_timestamp() + coa_internal.time_box(revision);
  BEGIN
    PERFORM coa_internal.lock_run(run, revision, ends);
    busy := coa_internal.is_busy_now(wanted);
    PERFORM coa_internal.call_function(run, revision, 'rollback', ends) WHERE revision.paths -> 'rollback' ? 'function' AND NOT busy;
  EXCEPTION
    WHEN transaction_rollback OR lock_not_available THEN
      RAISE;
    WHEN OTHERS OR assert_failure THEN
      failure := coa_internal.executor_error(SQLSTATE, SQLERRM);
  END;
  IF busy THEN
    RAISE object_not_in_prerequisite_state USING MESSAGE = format('cannot roll back run %s yet', wanted),
      DETAIL = 'Another run on one of its targets is not finished.';
  END IF;
  PERFORM coa_internal.follow_path(run, revision, 'rollback', failure);
  RETURN coa_internal.status_of(wanted);
END
$$;
COMMENT ON FUNCTION coa_internal.rollback_action IS
  'For coa.rollback_action: locks a run''s targets, and takes its revision''s way back';

CREATE FUNCTION coa.rollback_action(run bigint, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS text
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_acting';
COMMENT ON FUNCTION coa.rollback_action IS 'Undoes a run by the rollback of its own version, and returns its status';
