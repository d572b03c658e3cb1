-- The one way in for every proposal, and its review.

CREATE TYPE coa.action_decision AS (run bigint, decision text, mode text, reasons text[]);
COMMENT ON TYPE coa.action_decision IS 'What became of a proposal: auto, approval, hold or deny, in shadow or enforced';

CREATE FUNCTION coa_internal.readable_namespace(namespace text) RETURNS text
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_readable_namespace';
COMMENT ON FUNCTION coa_internal.readable_namespace IS
  'The name that open_namespace would give a reader, from the backend''s cache';

CREATE FUNCTION coa_internal.is_first_proposal() RETURNS boolean
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_is_first_proposal';
COMMENT ON FUNCTION coa_internal.is_first_proposal IS
  'True the first time that a backend asks, which is when it looks for stranded calls';

-- The targets and arguments are checked already.
CREATE FUNCTION coa_internal.start_run(space coa_internal.namespaces, action coa_internal.actions,
                                     revision coa_internal.action_revisions, source text, targets text[],
                                     arguments jsonb, options jsonb, circumstances jsonb)
RETURNS coa.action_decision LANGUAGE plpgsql AS $$
DECLARE
  run coa_internal.action_runs;
  snapshot jsonb;
  verdict jsonb;
BEGIN
  -- After a crash every connection is new.
  IF coa_internal.is_first_proposal() THEN
    PERFORM coa_internal.resume_calls();
  END IF;
  run.source := source;
  run.targets := targets;
  run.arguments := arguments;
  run.proposer_id := coa_internal.caller();
  run.proposed_by := pg_get_userbyid(run.proposer_id);
  run.identities := coa_internal.identities(options);
  snapshot := coa_internal.take_snapshot(space, action, revision, run) || circumstances;
  verdict := coa_internal.decide(snapshot);
  run.decision := verdict ->> 'decision';
  run.mode := verdict ->> 'mode';

  INSERT INTO coa_internal.action_runs AS r (namespace_id, revision_id, source, targets, arguments, proposed_by, proposer_id,
    identities, proposed_at, tier, mode, decision, status, reasons, tables, finished_at)
  VALUES (space.id, revision.id, run.source, run.targets, run.arguments, run.proposed_by, run.proposer_id, run.identities,
    clock_timestamp(), verdict ->> 'tier', run.mode, run.decision,
    CASE run.mode WHEN 'shadow' THEN 'shadowed' ELSE coa_internal.status_after(verdict) END,
    ARRAY(SELECT jsonb_array_elements_text(verdict -> 'reasons')), snapshot #> '{facts,tables}',
    CASE WHEN run.mode = 'shadow' OR run.decision = 'deny' THEN clock_timestamp() END)
  RETURNING r.id, r.reasons INTO run.id, run.reasons;
  verdict := verdict || jsonb_build_object('snapshot', snapshot) || coalesce(nullif(options, 'null') - 'candidate', '{}');
  PERFORM coa_internal.record_step(space.id, revision.name, run.id, 'decided', verdict);
  IF run.decision <> 'auto' OR run.mode = 'shadow' THEN
    RETURN (run.id, run.decision, run.mode, run.reasons);
  END IF;

  PERFORM coa_internal.execute_run(space, run.id);
  -- The caller must hear if the checks under the locks came out otherwise, or the run failed.
  RETURN (
    SELECT (r.id, CASE r.status WHEN 'denied' THEN 'deny' WHEN 'held' THEN 'hold' WHEN 'awaiting_approval' THEN 'approval'
                  ELSE r.decision END, r.mode,
            array_remove(r.reasons || ('the run failed with SQLSTATE ' || (r.error ->> 'code')), NULL))::coa.action_decision
    FROM coa_internal.action_runs AS r WHERE r.id = run.id);
END
$$;
COMMENT ON FUNCTION coa_internal.start_run IS
  'Decides on a proposal, stores and audits its run, and executes it if it is automatic and enforced';

CREATE FUNCTION coa_internal.propose_action(wanted text, targets text[], arguments jsonb, options jsonb, namespace text)
RETURNS SETOF coa.action_decision LANGUAGE plpgsql AS $$
DECLARE
  space_name text := coa_internal.readable_namespace(namespace);
  known record;
  circumstances jsonb := '{}';
BEGIN
  SELECT n AS space, a AS action, v AS revision INTO STRICT known
  FROM coa_internal.namespaces AS n
  LEFT JOIN coa_internal.actions AS a ON (a.namespace_id, a.name) = (n.id, wanted)
  LEFT JOIN coa_internal.action_revisions AS v ON v.id = a.revision_id
  WHERE n.name = space_name;
  IF (known.action).name IS NULL THEN
    PERFORM coa_internal.refuse_unknown_action(known.space, wanted);
  END IF;
  targets := coa_internal.checked_targets((known.space).base_iri, targets);
  arguments := coa_internal.checked_arguments(known.space, (known.revision).declaration -> 'parameters', arguments);
  IF options IS NOT NULL THEN
    PERFORM coa_internal.check_options(options, '{candidate,comment,on_behalf_of}'), coa_internal.text_option(options, 'comment');
    IF options ? 'candidate' THEN
      circumstances := jsonb_build_object('changed',
        coa_internal.changed_since(options -> 'candidate', known.space, known.revision, targets, arguments));
    END IF;
  END IF;
  RETURN NEXT coa_internal.start_run(known.space, known.action, known.revision,
    CASE WHEN options ? 'candidate' THEN 'question' ELSE 'sql' END, targets, arguments, options, circumstances);
END
$$;
COMMENT ON FUNCTION coa_internal.propose_action IS
  'For coa.propose_action: checks the targets, the arguments and any candidate, and starts a run';

CREATE FUNCTION coa_internal.targets_of_rule(space coa_internal.namespaces, revision coa_internal.action_revisions,
                                             targets text[], arguments jsonb, OUT seen text[], OUT matched text[])
LANGUAGE plpgsql STABLE AS $$
DECLARE
  facts jsonb := coa_internal.observe(space.name, revision, coa_internal.caller(),
    jsonb_build_object('class', revision.checks -> 'class', 'required', revision.declaration #> '{trigger,when}'),
    targets, arguments);
  failed jsonb := jsonb_path_query_array(facts, '$.failed[*].targets[*]');
BEGIN
  IF facts ? 'error' THEN
    PERFORM coa_internal.raise_error(facts -> 'error' || jsonb_build_object('detail',
      format('The rule of action "%s" cannot be checked.', revision.name)));
  END IF;
  seen := ARRAY(SELECT target FROM unnest(targets) AS target WHERE NOT facts -> 'unseen' ? target);
  matched := ARRAY(SELECT target FROM unnest(seen) AS target WHERE NOT failed ? target);
END
$$;
COMMENT ON FUNCTION coa_internal.targets_of_rule IS
  'The targets of a rule''s class that the caller sees, and those of them that meet its conditions';

CREATE FUNCTION coa_internal.emit_event(event text, targets text[], payload jsonb, options jsonb, namespace text)
RETURNS SETOF coa.action_decision LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'reader');
  rule record;
  arguments jsonb;
  fitting record;
  seen text[] := '{}';
BEGIN
  PERFORM coa_internal.check_options(options, '{comment,on_behalf_of}'), coa_internal.text_option(options, 'comment'),
    coa_internal.require(event, 'event');
  targets := coa_internal.checked_targets(space.base_iri, targets);
  payload := coa_internal.argument_object(payload);
  FOR rule IN
    SELECT a AS action, v AS revision, v.declaration -> 'parameters' AS parameters
    FROM coa_internal.actions AS a JOIN coa_internal.action_revisions AS v ON v.id = a.revision_id
    WHERE a.namespace_id = space.id AND v.declaration #>> '{trigger,event}' = event ORDER BY a.name
  LOOP
    -- An event may say more than one rule needs, and cannot override what the rule itself sets.
    arguments := coa_internal.checked_arguments(space, rule.parameters,
      (SELECT coalesce(jsonb_object_agg(key, value), '{}') FROM jsonb_each(payload)
       WHERE rule.parameters = 'null' OR rule.parameters ? key) || ((rule.revision).declaration #> '{trigger,arguments}'));
    fitting := coa_internal.targets_of_rule(space, rule.revision, targets, arguments);
    seen := seen || fitting.seen;
    CONTINUE WHEN fitting.matched = '{}';
    RETURN NEXT coa_internal.start_run(space, rule.action, rule.revision, 'event', fitting.matched, arguments, options,
                                     jsonb_build_object('event', event));
  END LOOP;
  -- A trigger that emits must not fail its statement because a rule was dropped.
  IF NOT FOUND THEN
    RAISE WARNING 'no rule listens for the event "%"', event USING HINT = coa_internal.suggestion(event, ARRAY(
      SELECT v.declaration #>> '{trigger,event}'
      FROM coa_internal.actions AS a JOIN coa_internal.action_revisions AS v ON v.id = a.revision_id
      WHERE a.namespace_id = space.id), 'An action names its event under "trigger".');
  ELSIF NOT targets <@ seen THEN
    RAISE WARNING 'no rule for the event "%" is about <%>', event, (SELECT min(t) FROM unnest(targets) AS t WHERE t <> ALL (seen))
      USING DETAIL = 'It is of another class, or the caller sees no such row.';
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.emit_event IS
  'For coa.emit_event: starts a run of each rule that listens for the event, on the targets that it matches';

CREATE FUNCTION coa_internal.review_action(wanted bigint, approve boolean, options jsonb, namespace text) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_to_govern(namespace, 'reader');
  seen coa_internal.visible_runs := coa_internal.find_run(space, wanted);
  own boolean := seen.identities && coa_internal.identities(options);
  run coa_internal.action_runs;
  pending boolean;
  escaped boolean;
  note jsonb;
BEGIN
  PERFORM coa_internal.check_options(options, '{comment,on_behalf_of,policy_escape}'), coa_internal.require(approve, 'approve');
  IF approve AND own THEN
    RAISE insufficient_privilege USING MESSAGE = format('cannot approve run %s, which is your own proposal', wanted),
      DETAIL = 'The reviewer has the session user or a role of the proposer.', HINT = 'Someone else must review it.';
  -- A proposer may withdraw. Anyone can give the option on_behalf_of, so it does not count here.
  ELSIF NOT (seen.identities && coa_internal.session_roles() AND seen.status IN ('awaiting_approval', 'held')) THEN
    PERFORM coa_internal.check_approver(seen);
  END IF;

  SELECT * INTO STRICT run FROM coa_internal.action_runs WHERE id = wanted FOR UPDATE;
  pending := run.status IN ('awaiting_approval', 'held');
  escaped := coa_internal.boolean_option(options, 'policy_escape', false)
    OR NOT approve AND NOT pending AND run.decision = 'auto' AND run.approved IS NULL;
  IF escaped AND (approve OR pending) THEN
    RAISE invalid_parameter_value USING MESSAGE = 'only a run that is over and is marked wrong can be a policy escape';
  ELSIF run.approved IS NOT NULL AND (run.policy_escape OR NOT escaped) THEN
    RAISE object_not_in_prerequisite_state USING MESSAGE = format('run %s has been reviewed already', wanted),
      DETAIL = format('Role "%s" reviewed it, and its status is %s.', run.reviewed_by, run.status);
  ELSIF NOT pending THEN
    PERFORM coa_internal.check_approver(seen),
      coa_internal.hold_run(wanted, '{shadowed,succeeded,failed,delivering,handed_over,rolling_back,rolled_back}', 'review');
  END IF;

  UPDATE coa_internal.action_runs
  SET reviewed_by = coa_internal.caller_name(), reviewed_at = clock_timestamp(), approved = approve, policy_escape = escaped,
    status = CASE WHEN pending AND NOT approve THEN 'rejected' ELSE status END,
    finished_at = CASE WHEN pending AND NOT approve THEN clock_timestamp() ELSE finished_at END
  WHERE id = wanted;
  note := jsonb_strip_nulls(jsonb_build_object('comment', coa_internal.text_option(options, 'comment'),
                                               'on_behalf_of', options -> 'on_behalf_of', 'policy_escape', nullif(escaped, false)));
  PERFORM coa_internal.record_run_step(wanted, CASE WHEN pending AND approve THEN 'approved' WHEN pending THEN 'rejected'
                                                    WHEN approve THEN 'marked_right' ELSE 'marked_wrong' END, note);
  IF pending AND approve THEN
    PERFORM coa_internal.execute_run(space, wanted);
  ELSIF escaped THEN
    PERFORM coa_internal.demote_after_escape(run);
  END IF;
  RETURN coa_internal.status_of(wanted);
END
$$;
COMMENT ON FUNCTION coa_internal.review_action IS
  'For coa.review_action: records a review, then executes an approved run or demotes after a policy escape';

CREATE FUNCTION coa.propose_action(name text, targets text[], arguments jsonb DEFAULT NULL, options jsonb DEFAULT NULL,
                                   namespace text DEFAULT NULL)
RETURNS SETOF coa.action_decision LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME', 'coa_call_acting';
COMMENT ON FUNCTION coa.propose_action IS 'Proposes an action on some IRIs, and runs it if the decision is auto and enforced';

CREATE FUNCTION coa.emit_event(event text, targets text[], payload jsonb DEFAULT NULL, options jsonb DEFAULT NULL,
                               namespace text DEFAULT NULL)
RETURNS SETOF coa.action_decision LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME', 'coa_call_acting';
COMMENT ON FUNCTION coa.emit_event IS 'Proposes each action whose rule matches an event about some IRIs';

CREATE FUNCTION coa.review_action(run bigint, approve boolean, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS text LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_acting';
COMMENT ON FUNCTION coa.review_action IS
  'Approves or rejects a waiting run, or marks the decision on another right or wrong; returns its status';
