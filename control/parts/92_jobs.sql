-- Watching and steering background jobs.

-- By the lock that src/pg/jobs/worker.cpp takes, and the name under which progress.cpp reports.
CREATE VIEW coa_internal.job_workers AS
SELECT l.objid::bigint AS namespace_id, l.pid, p[1]::bigint AS job, p[2] AS stage, p[3]::bigint AS done,
  p[4]::bigint AS total
FROM pg_locks AS l LEFT JOIN pg_stat_get_activity(NULL) AS a ON a.pid = l.pid,
  regexp_match(a.application_name, '^coa job ([0-9]{1,18})(?: (.+): ([0-9]{1,18}) of ([0-9]{1,18}))?$') AS p
WHERE l.locktype = 'advisory' AND l.objsubid = 25455 AND l.granted
  AND l.database = (SELECT oid FROM pg_database WHERE datname = current_database());
COMMENT ON VIEW coa_internal.job_workers IS
  'The running job workers of this database, with the job and progress that each reports';

-- It writes nothing itself. A job that was only just submitted has a worker on its way.
CREATE FUNCTION coa_internal.resume_jobs(options jsonb) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  stranded bigint[];
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), pg_stat_clear_snapshot();
  stranded := ARRAY(
    SELECT DISTINCT namespace_id FROM coa_internal.jobs
    WHERE finished_at IS NULL AND NOT pg_is_in_recovery() AND coa_internal.caller_rank(namespace_id) >= 2
      AND (status = 'running' OR submitted_at < greatest(clock_timestamp() - interval '1 s', pg_postmaster_start_time()))
      AND namespace_id NOT IN (SELECT namespace_id FROM coa_internal.job_workers));
  RETURN (SELECT count(*) FROM unnest(stranded) AS id WHERE coa_internal.start_worker(id, false));
END
$$;
COMMENT ON FUNCTION coa_internal.resume_jobs IS
  'For coa.resume_jobs: starts a worker for each of a steward''s namespaces whose jobs have none';

CREATE FUNCTION coa_internal.find_job(wanted bigint, namespace text) RETURNS coa_internal.jobs
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'steward');
  job coa_internal.jobs;
BEGIN
  PERFORM coa_internal.require(wanted, 'job');
  SELECT * INTO job FROM coa_internal.jobs WHERE id = wanted AND namespace_id = space.id;
  IF NOT FOUND THEN
    RAISE undefined_object USING MESSAGE = format('namespace "%s" has no job %s', space.name, wanted),
      HINT = 'The view coa.jobs lists them.';
  END IF;
  RETURN job;
END
$$;
COMMENT ON FUNCTION coa_internal.find_job IS 'A job of the namespace by its id, for a steward, or an error';

CREATE FUNCTION coa_internal.is_own_job(job coa_internal.jobs) RETURNS boolean
LANGUAGE sql STABLE
RETURN coa_internal.caller_is_superuser() OR EXISTS (
  SELECT FROM pg_roles WHERE (oid, rolname) = (job.role_id, job.role_name::name)
    AND pg_has_role(coa_internal.caller(), oid, 'USAGE'));
COMMENT ON FUNCTION coa_internal.is_own_job IS 'Whether the caller has the rights of the role that submitted a job';

CREATE FUNCTION coa_internal.check_job_access(job coa_internal.jobs, owners_too boolean) RETURNS void
LANGUAGE plpgsql STABLE AS $$
BEGIN
  IF NOT coa_internal.is_own_job(job) AND NOT (owners_too AND coa_internal.caller_rank(job.namespace_id) = 3) THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied for job %s', job.id),
      DETAIL = format('Role "%s" submitted it.', job.role_name);
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.check_job_access IS
  'Refuses a job to all but its submitter and, where asked, the namespace''s owners';

CREATE FUNCTION coa_internal.cancel_job(wanted bigint, options jsonb, namespace text) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM coa_internal.check_job_access(coa_internal.find_job(wanted, namespace), true),
    coa_internal.check_options(options, '{}');
  UPDATE coa_internal.jobs SET status = 'cancelled', finished_at = clock_timestamp()
  WHERE id = wanted AND finished_at IS NULL;
  IF NOT FOUND THEN
    RETURN false;
  END IF;
  -- The worker cannot go on to another job while we hold this one's row.
  PERFORM pg_stat_clear_snapshot();
  PERFORM pg_cancel_backend(pid) FROM coa_internal.job_workers WHERE job = wanted;
  RETURN true;
END
$$;
COMMENT ON FUNCTION coa_internal.cancel_job IS
  'For coa.cancel_job: marks a job as cancelled, and interrupts its worker';

CREATE FUNCTION coa_internal.retry_job(wanted bigint, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  job coa_internal.jobs := coa_internal.find_job(wanted, namespace);
BEGIN
  PERFORM coa_internal.check_job_access(job, false), coa_internal.check_options(options, '{}');
  UPDATE coa_internal.jobs SET status = 'queued', finished_at = NULL, starts = 0, state = state - '{error,result}'::text[]
  WHERE id = wanted AND status IN ('failed', 'cancelled');
  IF NOT FOUND THEN
    RAISE object_not_in_prerequisite_state USING MESSAGE = format('job %s has not failed and was not cancelled', wanted);
  END IF;
  PERFORM coa_internal.start_worker_at_commit(job.namespace_id, wanted);
END
$$;
COMMENT ON FUNCTION coa_internal.retry_job IS
  'For coa.retry_job: queues a failed or cancelled job again, with the state that it had reached';

CREATE FUNCTION coa_internal.drop_job(wanted bigint, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM coa_internal.cancel_job(wanted, options, namespace);
  DELETE FROM coa_internal.jobs WHERE id = wanted;
END
$$;
COMMENT ON FUNCTION coa_internal.drop_job IS 'For coa.drop_job: cancels a job and deletes its row';

CREATE FUNCTION coa_internal.wait_for_job(wanted bigint, options jsonb, namespace text) RETURNS jsonb
LANGUAGE plpgsql AS $$
DECLARE
  job coa_internal.jobs := coa_internal.find_job(wanted, namespace);
  pause double precision := 0.01;
BEGIN
  PERFORM coa_internal.check_job_access(job, false), coa_internal.check_options(options, '{}');
  IF job.finished_at IS NULL AND (pg_current_xact_id_if_assigned() IS NOT NULL
                                  OR current_setting('transaction_isolation') !~ '^read') THEN
    RAISE active_sql_transaction USING MESSAGE = 'cannot wait for a job in this transaction',
      DETAIL = 'The job may be waiting for what the transaction wrote, or its end would not be visible to it.',
      HINT = 'Commit first, and wait at the isolation level READ COMMITTED.';
  END IF;
  WHILE job.finished_at IS NULL LOOP
    PERFORM coa_internal.resume_jobs(NULL), pg_sleep(pause);
    pause := least(pause * 1.5, 0.5);
    job := coa_internal.find_job(wanted, namespace);
  END LOOP;
  IF job.status = 'cancelled' THEN
    RAISE object_not_in_prerequisite_state USING MESSAGE = format('job %s was cancelled', wanted),
      HINT = 'coa.retry_job(job) continues it.';
  ELSIF job.status = 'failed' THEN
    PERFORM coa_internal.raise_error(job.state -> 'error');
  END IF;
  RETURN job.state -> 'result';
END
$$;
COMMENT ON FUNCTION coa_internal.wait_for_job IS
  'For coa.wait_for_job: polls a job until it ends, restarting its worker if need be';

CREATE FUNCTION coa.resume_jobs(options jsonb DEFAULT NULL) RETURNS bigint
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.resume_jobs IS 'Starts workers for the jobs that have none, as after a restart; counts them';

CREATE FUNCTION coa.cancel_job(job bigint, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS boolean
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.cancel_job IS 'Stops a job, whose finished steps stay; false if it was already over';

CREATE FUNCTION coa.retry_job(job bigint, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.retry_job IS 'Continues a failed or cancelled job after its last finished step';

CREATE FUNCTION coa.drop_job(job bigint, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_job IS 'Cancels a job if need be, and forgets it';

CREATE FUNCTION coa.wait_for_job(job bigint, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS jsonb
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.wait_for_job IS 'Waits for a job to end, and returns its result or raises its error';

-- An error can quote a row, so its text is for those who have the submitter's rights.
CREATE VIEW coa.jobs WITH (security_barrier) AS
SELECT n.name AS namespace, j.id, j.kind,
  CASE WHEN j.status = 'running' AND w.pid IS NULL AND NOT pg_is_in_recovery() THEN 'queued' ELSE j.status END AS status,
  live.stage, live.done, live.total, j.role_name AS submitted_by, j.submitted_at, j.started_at, j.finished_at,
  j.arguments, CASE WHEN own THEN j.state -> 'result' END AS result, j.state #>> '{error,code}' AS error_code,
  CASE WHEN own THEN nullif(concat_ws(E'\n', j.state #>> '{error,message}', nullif(j.state #>> '{error,detail}', ''),
                                      nullif(j.state #>> '{error,hint}', '')), '') END AS error,
  live.pid
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.jobs AS j ON j.namespace_id = n.id
LEFT JOIN coa_internal.job_workers AS w ON w.namespace_id = j.namespace_id AND j.status = 'running'
LEFT JOIN LATERAL (SELECT w.stage, w.done, w.total, w.pid WHERE w.job = j.id) AS live ON true,
LATERAL (SELECT EXISTS (
  SELECT FROM pg_roles
  WHERE rolname = current_user AND rolsuper
     OR (oid, rolname) = (j.role_id, j.role_name::name) AND pg_has_role(oid, 'USAGE')) AS own) AS access
WHERE n.rank >= 2 AND (SELECT coa.resume_jobs()) >= 0;
COMMENT ON VIEW coa.jobs IS 'Background jobs with their progress, for stewards; reading it resumes interrupted ones';
GRANT SELECT ON coa.jobs TO PUBLIC;
