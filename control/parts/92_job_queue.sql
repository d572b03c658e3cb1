-- Long work is a series of steps, each from one state to the next. The last state has a "result" or an "error". A call
-- takes all its steps in the caller's transaction, and a worker commits after each, which is where a job resumes.

CREATE TABLE coa_internal.jobs (
  id bigint PRIMARY KEY DEFAULT nextval('coa_internal.proposals_id_seq'),  -- An induction's job has its proposal's id.
  namespace_id bigint NOT NULL,
  kind text NOT NULL,
  arguments jsonb NOT NULL,
  state jsonb NOT NULL DEFAULT '{}',
  status text NOT NULL DEFAULT 'queued' CHECK (status IN ('queued', 'running', 'succeeded', 'failed', 'cancelled')),
  role_name text NOT NULL,
  role_id oid NOT NULL,  -- Tells the submitter from a later role of the same name.
  starts integer NOT NULL DEFAULT 0,  -- Of the current step.
  submitted_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  started_at timestamptz,
  finished_at timestamptz
);
COMMENT ON TABLE coa_internal.jobs IS
  'The queue and history of background jobs, each with the state that its next step starts from';
CREATE INDEX ON coa_internal.jobs (namespace_id, id) WHERE finished_at IS NULL;
-- A restored job would run a second time.
SELECT pg_extension_config_dump('coa_internal.jobs', 'WHERE finished_at IS NOT NULL');

CREATE FUNCTION coa_internal.start_worker(namespace_id bigint, after_commit boolean) RETURNS boolean
LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'coa_start_worker';
COMMENT ON FUNCTION coa_internal.start_worker IS
  'Starts a namespace''s job worker, now or at commit; false if the server has no free slot';

CREATE FUNCTION coa_internal.report_progress(stage text, done bigint, total bigint) RETURNS void
LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'coa_report_progress';
COMMENT ON FUNCTION coa_internal.report_progress IS
  'Tells how far a stage of long work is, in a worker''s application_name or as a NOTICE';

-- The setting lasts until the API call returns.
CREATE FUNCTION coa_internal.wants_background(options jsonb) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
  IF options ? 'progress' THEN
    PERFORM set_config('coa.progress', coa_internal.boolean_option(options, 'progress', false)::text, false);
  END IF;
  RETURN coa_internal.boolean_option(options, 'background', false);
END
$$;
COMMENT ON FUNCTION coa_internal.wants_background IS
  'Reads the option "background", and puts the option "progress" into effect';

CREATE FUNCTION coa_internal.start_worker_at_commit(in_namespace bigint, job bigint) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  IF NOT coa_internal.start_worker(in_namespace, true) THEN
    RAISE WARNING 'job % waits, because the server has no free slot for a background worker', job
      USING HINT = 'Reading the view coa.jobs tries again. The setting max_worker_processes gives more slots.';
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.start_worker_at_commit IS
  'Has a job''s worker start when the transaction commits, or warns that no slot is free';

-- It does not lock the namespace, which an earlier job may hold for long.
CREATE FUNCTION coa_internal.submit_job(space coa_internal.namespaces, of_kind text, given jsonb) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  job bigint;
BEGIN
  IF (SELECT count(*) FROM coa_internal.jobs WHERE namespace_id = space.id AND finished_at IS NULL) >= 100 THEN
    RAISE program_limit_exceeded USING MESSAGE = format('namespace "%s" already has 100 unfinished jobs', space.name);
  END IF;
  INSERT INTO coa_internal.jobs (namespace_id, kind, arguments, role_name, role_id)
  VALUES (space.id, of_kind, given - '{background,progress}'::text[], coa_internal.caller_name(), coa_internal.caller())
  RETURNING id INTO job;
  PERFORM coa_internal.start_worker_at_commit(space.id, job);
  RETURN job;
END
$$;
COMMENT ON FUNCTION coa_internal.submit_job IS 'Queues a background job to run as the caller, and returns its id';

CREATE FUNCTION coa_internal.take_step(kind text, namespace text, id bigint, arguments jsonb, state jsonb) RETURNS jsonb
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'steward');
BEGIN
  CASE kind
    WHEN 'scan' THEN RETURN jsonb_build_object('result', coa_internal.scan(arguments, namespace));
    WHEN 'enrich' THEN RETURN coa_internal.enrichment_step(space, arguments, state);
    WHEN 'induce' THEN RETURN coa_internal.induction_step(space, id, arguments, state);
    WHEN 'documents' THEN RETURN coa_internal.refresh_step(space, arguments, state);
    WHEN 'terms' THEN RETURN coa_internal.terms_step(space, arguments, state);
    WHEN 'embed' THEN RETURN coa_internal.embedding_step(space, state);
  END CASE;
END
$$;
COMMENT ON FUNCTION coa_internal.take_step IS
  'Takes one step of a scan, enrichment, induction or work on documents, and returns the next state';

-- A step returns such an error to keep what it has done so far.
CREATE FUNCTION coa_internal.raise_error(error jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  detail text := nullif(error ->> 'detail', '');
  hint text := nullif(error ->> 'hint', '');
BEGIN
  IF detail IS NOT NULL AND hint IS NOT NULL THEN
    RAISE USING ERRCODE = error ->> 'code', MESSAGE = error ->> 'message', DETAIL = detail, HINT = hint;
  ELSIF detail IS NOT NULL THEN
    RAISE USING ERRCODE = error ->> 'code', MESSAGE = error ->> 'message', DETAIL = detail;
  ELSIF hint IS NOT NULL THEN
    RAISE USING ERRCODE = error ->> 'code', MESSAGE = error ->> 'message', HINT = hint;
  END IF;
  RAISE USING ERRCODE = error ->> 'code', MESSAGE = error ->> 'message';
END
$$;
COMMENT ON FUNCTION coa_internal.raise_error IS 'Raises an error that was kept as data: {code, message, detail, hint}';

CREATE FUNCTION coa_internal.take_all_steps(kind text, namespace text, arguments jsonb) RETURNS jsonb
LANGUAGE plpgsql AS $$
DECLARE
  state jsonb := '{}';
BEGIN
  WHILE NOT state ?| '{result,error}' LOOP
    state := coa_internal.take_step(kind, namespace, NULL, arguments, state);
  END LOOP;
  RETURN state;
END
$$;
COMMENT ON FUNCTION coa_internal.take_all_steps IS
  'Runs long work to its end within the caller''s transaction, and returns the last state';

CREATE FUNCTION coa_internal.claim_job(in_namespace bigint, OUT job bigint, OUT submitter oid)
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE coa_internal.jobs
  SET status = 'failed', finished_at = clock_timestamp(), state = state || jsonb_build_object('error', CASE
    WHEN starts < 5 THEN jsonb_build_object('code', '42704', 'message', format('role "%s" no longer exists', role_name))
    ELSE jsonb_build_object('code', '57000', 'message', 'the job was interrupted five times in the same step') END)
  WHERE namespace_id = in_namespace AND finished_at IS NULL AND (starts >= 5 OR pg_get_userbyid(role_id) <> role_name);

  UPDATE coa_internal.jobs
  SET status = 'running', starts = starts + 1, started_at = coalesce(started_at, clock_timestamp())
  WHERE id = (SELECT id FROM coa_internal.jobs WHERE namespace_id = in_namespace AND finished_at IS NULL
              ORDER BY id LIMIT 1 FOR UPDATE)
  RETURNING id, role_id INTO job, submitter;
END
$$;
COMMENT ON FUNCTION coa_internal.claim_job IS
  'For the worker: fails jobs that cannot go on, and marks the oldest as running; NULLs once the queue is empty';

-- The job's row is locked only at the end of a step, so that cancel_job never waits for one.
CREATE FUNCTION coa_internal.advance_job(wanted bigint) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  job coa_internal.jobs;
  reached jsonb;
  outcome text;
  detail text;
  hint text;
BEGIN
  BEGIN
    SELECT * INTO STRICT job FROM coa_internal.jobs WHERE id = wanted AND status = 'running';
    reached := coa_internal.take_step(job.kind, name, job.id, job.arguments, job.state)
               FROM coa_internal.namespaces WHERE id = job.namespace_id;
    outcome := CASE WHEN reached ? 'error' THEN 'failed' WHEN reached ? 'result' THEN 'succeeded' END;
    -- If the job was cancelled meanwhile, this finds no row and so undoes the step.
    UPDATE coa_internal.jobs SET state = reached, starts = 1 WHERE id = wanted AND status = 'running'
    RETURNING * INTO STRICT job;
  EXCEPTION
    WHEN query_canceled THEN
      outcome := 'cancelled';
    WHEN OTHERS THEN
      GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, hint = PG_EXCEPTION_HINT;
      outcome := 'failed';
      UPDATE coa_internal.jobs SET state = state || jsonb_build_object('error',
        jsonb_build_object('code', SQLSTATE, 'message', SQLERRM, 'detail', detail, 'hint', hint))
      WHERE id = wanted AND status = 'running';
  END;
  UPDATE coa_internal.jobs SET status = outcome, finished_at = clock_timestamp()
  WHERE id = wanted AND status = 'running' AND outcome IS NOT NULL;
  RETURN outcome IS NULL;
END
$$;
COMMENT ON FUNCTION coa_internal.advance_job IS
  'For the worker: takes one step of a job and records how it went; false once the job is over';
