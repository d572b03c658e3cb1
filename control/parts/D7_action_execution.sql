-- Carrying out a run, and rolling it back.

-- Runs one statement with a role's rights and no more, and returns its first value.
CREATE FUNCTION coa_internal.execute_as(role oid, path text, statement text, ends timestamptz) RETURNS text
LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'coa_execute_as';

CREATE FUNCTION coa_internal.settle_deferred_triggers() RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_settle_deferred_triggers';

CREATE FUNCTION coa_internal.lock_targets(targets text[], ends timestamptz) RETURNS void
LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'coa_lock_targets';

CREATE FUNCTION coa_internal.rows_of_targets(namespace text, class text, targets text[]) RETURNS jsonb
LANGUAGE c STABLE STRICT AS 'MODULE_PATHNAME', 'coa_rows_of_targets';

-- What a function gets as target_key: numbers and booleans as such, and {"iri": ...} where no columns make the IRI.
CREATE FUNCTION coa_internal.target_key(target_row jsonb) RETURNS jsonb
LANGUAGE sql STABLE AS $$
  SELECT coalesce(jsonb_object_agg(key, CASE
    WHEN t.typcategory IN ('N', 'B') AND value ~ '^(-?(0|[1-9][0-9]*)(\.[0-9]+)?|true|false)$' THEN value::jsonb
    ELSE to_jsonb(value) END), jsonb_build_object('iri', target_row -> 'iri'))
  FROM jsonb_each_text(target_row -> 'key')
  LEFT JOIN pg_attribute AS a
    ON (a.attrelid, a.attname) = (coa_internal.relation_named(target_row ->> 'schema', target_row ->> 'table'), key::name)
  LEFT JOIN pg_type AS t ON t.oid = a.atttypid
$$;

-- "FROM table WHERE key", for a target that is a row.
CREATE FUNCTION coa_internal.row_clause(target_row jsonb) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT format('FROM %I.%I AS t WHERE %s', target_row ->> 'schema', target_row ->> 'table',
    string_agg(format('t.%I = %L', key, CASE WHEN a.atttypid = 'bytea'::regtype THEN E'\\x' ELSE '' END || value), ' AND '))
  FROM jsonb_each_text(target_row -> 'key')
  LEFT JOIN pg_attribute AS a
    ON (a.attrelid, a.attname) = (coa_internal.relation_named(target_row ->> 'schema', target_row ->> 'table'), key::name)
$$;

CREATE FUNCTION coa_internal.time_box(revision coa_internal.action_revisions) RETURNS interval
LANGUAGE sql IMMUTABLE
RETURN make_interval(secs => ((revision).declaration -> 'time_box_seconds')::double precision);

-- The rows too where the executor may update them, which keeps out writers that are no actions. Rows come first, as a
-- trigger that emits an event holds its row already.
CREATE FUNCTION coa_internal.lock_run(run coa_internal.action_runs, revision coa_internal.action_revisions, ends timestamptz)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  statement text;
BEGIN
  IF coa_internal.lapse_of(revision) IS NULL THEN
    SELECT string_agg(format('SELECT %s FOR NO KEY UPDATE', coa_internal.row_clause(t)), '; ' ORDER BY t ->> 'iri' COLLATE "C")
    INTO statement
    FROM jsonb_array_elements(run.target_rows) AS t
    JOIN pg_class AS c ON c.oid = coa_internal.relation_named(t ->> 'schema', t ->> 'table')
    WHERE c.relkind IN ('r', 'p') AND has_schema_privilege(revision.executor_id, c.relnamespace, 'USAGE')
      AND has_any_column_privilege(revision.executor_id, c.oid, 'UPDATE')
      AND has_table_privilege(revision.executor_id, c.oid, 'SELECT');
    PERFORM coa_internal.execute_as(revision.executor_id,
      coa_internal.trusted_path(revision.schemas, revision.executor_id, run.proposer_id), statement, ends);
  END IF;
  PERFORM coa_internal.lock_targets(run.targets, ends);
END
$$;

-- The body of an HTTP call, or what is handed over.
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

CREATE FUNCTION coa_internal.executor_error(code text, message text) RETURNS jsonb
LANGUAGE sql IMMUTABLE
RETURN jsonb_build_object('code', code, 'message', left(message, 2000), 'private', code <> '57000');

CREATE FUNCTION coa_internal.merged_tables(earlier jsonb, more jsonb) RETURNS jsonb
LANGUAGE sql IMMUTABLE
RETURN (SELECT jsonb_agg(DISTINCT t) FROM jsonb_array_elements(coalesce(earlier, '[]') || coalesce(more, '[]')) AS t);

-- Checks the expected outcome as the proposer sees it. Unless `is_final`, one that is not met yet stays open.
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

-- The end of an execution or of a rollback, on any path. A NULL error is success.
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

-- After the part of a run that happens within the transaction: the end for a function, the start for the other paths.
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

CREATE FUNCTION coa_internal.status_after(verdict jsonb) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN CASE verdict ->> 'decision' WHEN 'deny' THEN 'denied' WHEN 'hold' THEN 'held' ELSE 'awaiting_approval' END;

-- For a run that is approved or automatic, and whose row the transaction holds. A failure undoes every target, and is
-- recorded. One that a retry of the transaction can mend is the caller's.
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

-- The run's row as it is once no one else is working on it. The status must be one of those given.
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

CREATE FUNCTION coa_internal.status_of(run bigint) RETURNS text
LANGUAGE sql STABLE
RETURN (SELECT status FROM coa_internal.action_runs WHERE id = run);

-- shares_target_with_unfinished, with all that has been committed by now.
CREATE FUNCTION coa_internal.is_busy_now(run bigint) RETURNS boolean
LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'coa_is_busy_now';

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

CREATE FUNCTION coa.rollback_action(run bigint, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS text
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_acting';
COMMENT ON FUNCTION coa.rollback_action IS 'Undoes a run by the rollback of its own version, and returns its status';

CREATE FUNCTION coa.complete_action(run bigint, succeeded boolean, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS text LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.complete_action IS 'Reports whether a change that was handed over has been made';

CREATE FUNCTION coa.observe_action(run bigint, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS text
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.observe_action IS 'Checks and records whether a run has its expected outcome now: met or unmet';
