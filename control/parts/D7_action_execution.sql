-- Carrying out a run by its function, its endpoint or a change that is handed over.

CREATE FUNCTION coa_internal.execute_as(role oid, path text, statement text, ends timestamptz) RETURNS text
LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'coa_execute_as';
COMMENT ON FUNCTION coa_internal.execute_as IS
  'Runs one statement with a role''s rights and no more, before a deadline, and returns its first value';

CREATE FUNCTION coa_internal.settle_deferred_triggers() RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_settle_deferred_triggers';
COMMENT ON FUNCTION coa_internal.settle_deferred_triggers IS
  'Fires the session''s deferred triggers now, so that none fires as an action''s executor';

CREATE FUNCTION coa_internal.time_box(revision coa_internal.action_revisions) RETURNS interval
LANGUAGE sql IMMUTABLE
RETURN make_interval(secs => ((revision).declaration -> 'time_box_seconds')::double precision);
COMMENT ON FUNCTION coa_internal.time_box IS 'How long a run of an action may take';

CREATE FUNCTION coa_internal.change_document(run coa_internal.action_runs, revision coa_internal.action_revisions, purpose text)
RETURNS jsonb LANGUAGE sql STABLE AS $$
  SELECT jsonb_build_object(
    'namespace', (SELECT name FROM coa_internal.namespaces WHERE id = run.namespace_id), 'run', run.id,
    'action', revision.name, 'version', revision.declaration -> 'version', 'hash', revision.hash, 'purpose', purpose,
    'targets', (SELECT jsonb_agg(jsonb_build_object('iri', t -> 'iri', 'key', coa_internal.target_key(t)))
                FROM jsonb_array_elements(run.target_rows) AS t),
    'arguments', run.arguments, 'proposed_by', run.proposed_by, 'approved_by', CASE WHEN run.approved THEN run.reviewed_by END)
    || jsonb_strip_nulls(jsonb_build_object('description', revision.declaration -> 'description',
         'change', revision.paths -> purpose -> 'change', 'instructions', revision.paths -> purpose -> 'instructions'))
$$;
COMMENT ON FUNCTION coa_internal.change_document IS 'A run as JSON: the body of an HTTP call, or what is handed over';

-- A rollback goes through the targets backwards, and nothing but its time box stops it. Returns the target rows, each
-- with the function's result if the rollback asks for that.
CREATE FUNCTION coa_internal.call_function(run coa_internal.action_runs, revision coa_internal.action_revisions,
                                           purpose text, ends timestamptz)
RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
  result_as text := revision.paths #>> '{rollback,result_as}';
  keeps_result boolean := purpose = 'execute' AND result_as IS NOT NULL;
  arguments jsonb := run.arguments;
  call text;
  result text;
  target_rows jsonb[];
  path text := coa_internal.trusted_path((revision.paths -> purpose ->> 'schema') || revision.schemas, revision.executor_id,
                                         run.proposer_id);
  target record;
  verdict jsonb;
BEGIN
  FOR target IN
    SELECT * FROM jsonb_array_elements(run.target_rows) WITH ORDINALITY AS t (found_row, place)
    ORDER BY CASE purpose WHEN 'execute' THEN place ELSE -place END
  LOOP
    IF purpose = 'execute' AND target.place > 1 THEN
      verdict := coa_internal.decide(coa_internal.latest_snapshot(run.id, target.found_row ->> 'iri'));
      IF verdict ->> 'decision' IN ('hold', 'deny') THEN
        RAISE operator_intervention USING MESSAGE = 'the run was stopped: ' || (verdict #>> '{reasons,0}');
      END IF;
    END IF;
    IF purpose = 'rollback' AND result_as IS NOT NULL THEN
      arguments := run.arguments || jsonb_build_object(result_as, target.found_row -> 'result');
    END IF;
    call := format('%s(%L::pg_catalog.jsonb, %L::pg_catalog.jsonb)', revision.paths -> purpose ->> 'function',
                   coa_internal.target_key(target.found_row), arguments);
    result := coa_internal.execute_as(revision.executor_id, path,
      format(CASE WHEN keeps_result THEN 'SELECT pg_catalog.to_jsonb(%s)' ELSE 'SELECT %s' END, call), ends);
    IF keeps_result AND octet_length(result) > 65536 THEN
      RAISE program_limit_exceeded USING MESSAGE = 'the function''s result is longer than 65536 bytes';
    ELSIF keeps_result THEN
      target_rows := target_rows || (target.found_row || jsonb_build_object('result', result::jsonb));
    END IF;
  END LOOP;
  RETURN coalesce(to_jsonb(target_rows), run.target_rows);
END
$$;
COMMENT ON FUNCTION coa_internal.call_function IS
  'Calls an action''s function, or its rollback, on each target of a run as the executor';

CREATE FUNCTION coa_internal.executor_error(code text, message text) RETURNS jsonb
LANGUAGE sql IMMUTABLE
RETURN jsonb_build_object('code', code, 'message', left(message, 2000), 'private', code <> '57000');
COMMENT ON FUNCTION coa_internal.executor_error IS
  'An error of an execution as data, private to the executor unless the run was merely stopped';

CREATE FUNCTION coa_internal.follow_path(run coa_internal.action_runs, revision coa_internal.action_revisions,
                                         purpose text, failure jsonb)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  path jsonb := revision.paths -> purpose;
BEGIN
  UPDATE coa_internal.action_runs
  SET target_rows = run.target_rows, error = NULL,
    status = CASE WHEN purpose = 'rollback' THEN 'rolling_back' WHEN path ? 'endpoint' THEN 'delivering'
                  WHEN path ? 'change' THEN 'handed_over' ELSE status END,
    change = CASE WHEN path ? 'change' AND failure IS NULL THEN coa_internal.change_document(run, revision, purpose) ELSE change END
  WHERE id = run.id;
  IF path ? 'function' OR failure IS NOT NULL THEN
    PERFORM coa_internal.conclude_run(run.id, failure, jsonb_build_object('function', path -> 'function', 'executor', revision.executor));
  ELSIF path ? 'endpoint' THEN
    PERFORM coa_internal.enqueue_call(run, revision, purpose);
  ELSE
    PERFORM coa_internal.record_run_step(run.id, 'handed_over', coa_internal.change_document(run, revision, purpose));
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.follow_path IS
  'After a run''s part within the transaction: ends it for a function, or queues its call or hands it over';

CREATE FUNCTION coa_internal.status_after(verdict jsonb) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN CASE verdict ->> 'decision' WHEN 'deny' THEN 'denied' WHEN 'hold' THEN 'held' ELSE 'awaiting_approval' END;
COMMENT ON FUNCTION coa_internal.status_after IS 'The status of a run that a verdict does not let execute';

-- For a run that is approved or automatic, and whose row the transaction holds. A failure that a retry of the
-- transaction can mend is the caller's.
CREATE FUNCTION coa_internal.execute_run(space coa_internal.namespaces, of_run bigint) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  run coa_internal.action_runs := (SELECT r FROM coa_internal.action_runs AS r WHERE r.id = of_run);
  revision coa_internal.action_revisions := (SELECT v FROM coa_internal.action_revisions AS v WHERE v.id = run.revision_id);
  ends timestamptz := clock_timestamp() + coa_internal.time_box(revision);
  snapshot jsonb;
  verdict jsonb;
  cleared boolean := true;
  failure jsonb;
BEGIN
  PERFORM coa_internal.settle_deferred_triggers() WHERE revision.paths -> 'execute' ? 'function';
  run.target_rows := coa_internal.rows_of_targets(space.name, revision.checks ->> 'class', run.targets);
  BEGIN
    PERFORM coa_internal.lock_run(run, revision, ends);
    snapshot := coa_internal.latest_snapshot(of_run, NULL);
    verdict := coa_internal.decide(snapshot);
    cleared := verdict ->> 'decision' = 'auto' OR verdict ->> 'decision' = 'approval' AND run.approved IS TRUE;
    IF cleared AND revision.paths -> 'execute' ? 'function' THEN
      run.target_rows := coa_internal.call_function(run, revision, 'execute', ends);
    END IF;
  EXCEPTION
    WHEN transaction_rollback OR lock_not_available THEN
      RAISE;
    WHEN OTHERS OR assert_failure THEN
      failure := coa_internal.executor_error(SQLSTATE, SQLERRM);
  END;

  IF verdict IS NOT NULL THEN
    PERFORM coa_internal.record_run_step(of_run, 'rechecked', verdict || jsonb_build_object('snapshot', snapshot));
    UPDATE coa_internal.action_runs SET tables = coa_internal.merged_tables(tables, snapshot #> '{facts,tables}') WHERE id = of_run;
  END IF;
  IF cleared THEN
    PERFORM coa_internal.follow_path(run, revision, 'execute', failure);
  ELSE
    -- An approval is for the moment at which it was given, so a held run needs a new one.
    UPDATE coa_internal.action_runs
    SET status = coa_internal.status_after(verdict), reasons = ARRAY(SELECT jsonb_array_elements_text(verdict -> 'reasons')),
      finished_at = CASE WHEN verdict ->> 'decision' = 'deny' THEN clock_timestamp() END,
      (approved, reviewed_by, reviewed_at) = (SELECT approved, reviewed_by, reviewed_at WHERE verdict ->> 'decision' = 'deny')
    WHERE id = of_run;
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.execute_run IS
  'Locks a run''s targets, decides again and carries it out; a failure undoes every target, and is recorded';

CREATE FUNCTION coa_internal.hold_run(wanted bigint, statuses text[], verb text) RETURNS coa_internal.action_runs
LANGUAGE plpgsql AS $$
DECLARE
  run coa_internal.action_runs;
BEGIN
  SELECT * INTO STRICT run FROM coa_internal.action_runs WHERE id = wanted FOR UPDATE;
  IF run.status <> ALL (statuses) THEN
    RAISE object_not_in_prerequisite_state USING MESSAGE = format('cannot %s run %s, whose status is %s', verb, wanted, run.status);
  END IF;
  RETURN run;
END
$$;
COMMENT ON FUNCTION coa_internal.hold_run IS
  'Locks and returns a run''s row once no one else is working on it; its status must be one of those given';

CREATE FUNCTION coa_internal.status_of(run bigint) RETURNS text
LANGUAGE sql STABLE
RETURN (SELECT status FROM coa_internal.action_runs WHERE id = run);
COMMENT ON FUNCTION coa_internal.status_of IS 'The present status of a run, by its id';
