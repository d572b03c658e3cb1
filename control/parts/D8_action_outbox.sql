-- HTTP calls of actions. They wait in the outbox until their transaction commits, and src/pg/jobs/outbox.cpp sends them.

CREATE FUNCTION coa_internal.start_sender(namespace_id bigint, after_commit boolean) RETURNS boolean
LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'coa_start_sender';
COMMENT ON FUNCTION coa_internal.start_sender IS
  'Starts the worker that sends a namespace''s HTTP calls, now or at commit; false if no slot is free';

CREATE FUNCTION coa_internal.enqueue_call(run coa_internal.action_runs, revision coa_internal.action_revisions, purpose text)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  call coa_internal.action_outbox;
BEGIN
  INSERT INTO coa_internal.action_outbox (run_id, namespace_id, action, endpoint, body, time_box)
  VALUES (run.id, run.namespace_id, revision.name, revision.paths -> purpose ->> 'endpoint',
          coa_internal.change_document(run, revision, purpose), coa_internal.time_box(revision))
  RETURNING * INTO call;
  PERFORM coa_internal.record_run_step(run.id, 'queued',
    jsonb_build_object('endpoint', call.endpoint, 'idempotency_key', call.idempotency_key, 'purpose', purpose));
  IF NOT coa_internal.start_sender(run.namespace_id, true) THEN
    RAISE WARNING 'run % waits, because the server has no free slot for a background worker', run.id
      USING HINT = 'Reading the view coa.action_runs tries again. The setting max_worker_processes gives more slots.';
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.enqueue_call IS
  'Puts a run''s HTTP call in the outbox, to be sent once the transaction commits';

CREATE VIEW coa_internal.sendable_calls AS
SELECT * FROM coa_internal.action_outbox AS o
WHERE o.body ->> 'purpose' = 'rollback' OR NOT EXISTS (SELECT FROM coa_internal.pause_of(o.namespace_id, o.action));
COMMENT ON VIEW coa_internal.sendable_calls IS
  'The calls in the outbox that no pause keeps back; none keeps back a rollback';

-- It writes nothing, and a view calls it.
CREATE FUNCTION coa_internal.resume_calls() RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  stranded bigint[] := ARRAY(
    SELECT DISTINCT namespace_id FROM coa_internal.sendable_calls
    -- A call that was only just queued has a sender on its way.
    WHERE (attempts > 0 OR due_at < greatest(clock_timestamp() - interval '1 s', pg_postmaster_start_time()))
      AND NOT pg_is_in_recovery()
      AND namespace_id NOT IN (
        SELECT objid::bigint FROM pg_locks
        WHERE locktype = 'advisory' AND objsubid = 25457
          AND database = (SELECT oid FROM pg_database WHERE datname = current_database())));
BEGIN
  RETURN (SELECT count(*) FROM unnest(stranded) AS id WHERE coa_internal.start_sender(id, false));
END
$$;
COMMENT ON FUNCTION coa_internal.resume_calls IS 'Starts a sender for each outbox that has none, as after a crash';

CREATE FUNCTION coa_internal.end_call(of_run bigint, failure jsonb) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM coa_internal.action_outbox WHERE run_id = of_run;
  IF FOUND THEN
    PERFORM coa_internal.conclude_run(of_run, failure, '{}');
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.end_call IS
  'Takes a call out of the outbox, and ends its run in success or with an error';

CREATE FUNCTION coa_internal.claim_call(in_namespace bigint, OUT run bigint, OUT url text, OUT key uuid, OUT body jsonb,
                                        OUT timeout_ms integer, OUT token text, OUT ca_file text, OUT wait_ms integer)
LANGUAGE plpgsql AS $$
DECLARE
  call coa_internal.action_outbox;
  endpoint coa_internal.action_endpoints;
BEGIN
  SELECT * INTO call FROM coa_internal.sendable_calls WHERE namespace_id = in_namespace ORDER BY due_at LIMIT 1;
  IF NOT FOUND THEN
    RETURN;
  ELSIF call.due_at > clock_timestamp() THEN
    -- Short, since a new call may come meanwhile.
    wait_ms := greatest(1, least(200, extract(epoch FROM call.due_at - clock_timestamp()) * 1000));
    RETURN;
  END IF;

  wait_ms := 0;
  SELECT * INTO endpoint FROM coa_internal.action_endpoints WHERE (namespace_id, name) = (in_namespace, call.endpoint);
  IF NOT FOUND THEN
    PERFORM coa_internal.end_call(call.run_id,
      jsonb_build_object('code', '42704', 'message', format('endpoint "%s" is no longer listed', call.endpoint)));
    RETURN;
  END IF;
  -- Nothing may leave the server that a crash could still make it forget.
  PERFORM set_config('synchronous_commit', 'local', true) WHERE current_setting('synchronous_commit') = 'off';
  UPDATE coa_internal.action_outbox SET attempts = attempts + 1, first_attempt_at = coalesce(first_attempt_at, clock_timestamp())
  WHERE run_id = call.run_id;
  IF NOT FOUND THEN
    RETURN;
  END IF;
  BEGIN
    token := regexp_replace(pg_read_file(endpoint.options ->> 'key_file', 0, 65536), E'[\\s\\uFEFF]', '', 'g');
  EXCEPTION WHEN OTHERS THEN
    PERFORM coa_internal.record_attempt(call.run_id, NULL, NULL, 'the file of option "key_file" cannot be read');
    RETURN;
  END;
  SELECT call.run_id, endpoint.url, call.idempotency_key, call.body, endpoint.options ->> 'ca_file',
    greatest(1, least(coalesce((endpoint.options -> 'timeout_ms')::integer, 30000), extract(epoch FROM call.time_box) * 1000))
  INTO run, url, key, body, ca_file, timeout_ms;
END
$$;
COMMENT ON FUNCTION coa_internal.claim_call IS
  'For the sender: gives a call to make, or the time to wait for one, or NULLs when it is done';

CREATE FUNCTION coa_internal.record_attempt(of_run bigint, status integer, retry_after_ms bigint, problem text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  call coa_internal.action_outbox;
  next_due timestamptz;
BEGIN
  SELECT * INTO call FROM coa_internal.action_outbox WHERE run_id = of_run FOR UPDATE;
  PERFORM coa_internal.record_run_step(of_run, 'called', jsonb_strip_nulls(jsonb_build_object(
    'attempt', call.attempts, 'idempotency_key', call.idempotency_key, 'status', status, 'problem', problem)));
  next_due := clock_timestamp()
    + interval '1 ms' * greatest(least(coalesce(retry_after_ms, 0), 86400000), least(250 * 2 ^ least(call.attempts - 1, 20), 30000));
  problem := coalesce(problem, format('the endpoint answered with status %s', status));
  IF status BETWEEN 200 AND 299 THEN
    PERFORM coa_internal.end_call(of_run, NULL);
  -- 409 is how an endpoint says that it is still working on this key.
  ELSIF status NOT IN (408, 409, 425, 429) AND status NOT BETWEEN 500 AND 599 THEN
    PERFORM coa_internal.end_call(of_run, jsonb_build_object('code', '38000', 'message', problem));
  ELSIF next_due > call.first_attempt_at + call.time_box THEN
    PERFORM coa_internal.end_call(of_run, jsonb_build_object('code', '57000', 'message',
      'the run outlasted its time box, and the endpoint may or may not have acted: ' || problem));
  ELSE
    UPDATE coa_internal.action_outbox SET due_at = next_due WHERE run_id = of_run;
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.record_attempt IS
  'For the sender: audits one HTTP attempt, then ends the call or sets the time of its retry';
