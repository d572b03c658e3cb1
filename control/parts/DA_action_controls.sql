-- What stewards set around actions: their mode, pauses and the context.

CREATE VIEW coa_internal.action_trials AS
SELECT a.*, t.samples, t.marked_right::numeric / nullif(t.samples, 0) AS accuracy, t.policy_escapes
FROM coa_internal.actions AS a,
  LATERAL (
    SELECT count(*) FILTER (WHERE r.mode = 'shadow') AS samples,
      count(*) FILTER (WHERE r.mode = 'shadow' AND r.approved) AS marked_right,
      count(*) FILTER (WHERE r.policy_escape) AS policy_escapes
    FROM coa_internal.action_runs AS r
    WHERE r.revision_id = a.revision_id AND r.reviewed_at IS NOT NULL AND r.proposed_at >= a.shadow_since
  ) AS t;
COMMENT ON VIEW coa_internal.action_trials IS
  'How each action''s present trial in shadow stands: its samples, accuracy and policy escapes';

CREATE FUNCTION coa_internal.promote_action(wanted text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_to_govern(namespace, 'steward');
  action coa_internal.actions := coa_internal.lock_action(space, wanted);
  gate jsonb := (SELECT declaration -> 'promotion_gate' FROM coa_internal.action_revisions WHERE id = action.revision_id);
  days numeric := extract(epoch FROM clock_timestamp() - action.shadow_since) / 86400;
  trial coa_internal.action_trials;
  lacking text;
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  IF action.mode = 'enforce' THEN
    RETURN;
  END IF;
  SELECT * INTO trial FROM coa_internal.action_trials WHERE (namespace_id, name) = (space.id, wanted);
  lacking := concat_ws(' ',
    CASE WHEN days < (gate -> 'min_shadow_days')::numeric THEN
      format('It has been in shadow for %s of %s days.', trim_scale(trunc(days, 2)), trim_scale((gate -> 'min_shadow_days')::numeric)) END,
    CASE WHEN trial.samples < (gate -> 'min_samples')::bigint THEN
      format('It has %s of %s reviewed samples.', trial.samples, gate -> 'min_samples') END,
    CASE WHEN trial.accuracy < (gate -> 'min_accuracy')::numeric THEN
      format('Its accuracy is %s, and must be %s.', trim_scale(trunc(trial.accuracy, 4)), gate -> 'min_accuracy') END,
    CASE WHEN trial.policy_escapes > (gate -> 'max_policy_escapes')::bigint THEN
      format('Its policy escapes are %s, and may be %s.', trial.policy_escapes, gate -> 'max_policy_escapes') END);
  IF lacking <> '' THEN
    RAISE object_not_in_prerequisite_state USING MESSAGE = format('action "%s" does not pass its promotion gate', wanted),
      DETAIL = lacking, HINT = 'coa.review_action marks shadow runs right or wrong. The declaration sets promotion_gate.';
  END IF;
  UPDATE coa_internal.actions SET mode = 'enforce' WHERE (namespace_id, name) = (space.id, wanted);
  PERFORM coa_internal.record_step(space.id, wanted, NULL, 'promoted', jsonb_build_object(
    'days', round(days, 3), 'samples', trial.samples, 'accuracy', round(trial.accuracy, 4), 'policy_escapes', trial.policy_escapes));
END
$$;
COMMENT ON FUNCTION coa_internal.promote_action IS
  'For coa.promote_action: enforces an action, or says what its trial still lacks';

CREATE FUNCTION coa_internal.start_trial(action coa_internal.actions, why jsonb) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE coa_internal.actions SET mode = 'shadow', shadow_since = clock_timestamp()
  WHERE (namespace_id, name) = (action.namespace_id, action.name);
  PERFORM coa_internal.record_step(action.namespace_id, action.name, NULL, 'demoted', jsonb_strip_nulls(why));
END
$$;
COMMENT ON FUNCTION coa_internal.start_trial IS 'Puts an action in shadow from now on, and audits why';

-- It writes the action's row even in shadow, so that a promotion under way, at any isolation level, cannot miss it.
CREATE FUNCTION coa_internal.demote_after_escape(run coa_internal.action_runs) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  action coa_internal.actions;
BEGIN
  UPDATE coa_internal.actions SET mode = mode WHERE (namespace_id, revision_id) = (run.namespace_id, run.revision_id)
  RETURNING * INTO action;
  IF action.mode = 'enforce' THEN
    PERFORM coa_internal.start_trial(action, jsonb_build_object('policy_escape', run.id));
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.demote_after_escape IS
  'Puts an enforced action back in shadow after one of its runs was marked as a policy escape';

CREATE FUNCTION coa_internal.demote_action(wanted text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  action coa_internal.actions := coa_internal.lock_action(coa_internal.open_to_govern(namespace, 'steward'), wanted);
BEGIN
  PERFORM coa_internal.check_options(options, '{comment}');
  PERFORM coa_internal.start_trial(action, jsonb_build_object('comment', coa_internal.text_option(options, 'comment')));
END
$$;
COMMENT ON FUNCTION coa_internal.demote_action IS
  'For coa.demote_action: locks an action for a steward, and starts a new trial';

CREATE FUNCTION coa_internal.store_pause(in_namespace bigint, of_action text, why text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO coa_internal.action_pauses (namespace_id, action, reason, paused_by)
  VALUES (in_namespace, of_action, why, coa_internal.caller_name());
  PERFORM coa_internal.record_step(id, of_action, NULL, 'paused', jsonb_build_object('reason', why))
  FROM coa_internal.namespaces WHERE coalesce(id = in_namespace, true);
END
$$;
COMMENT ON FUNCTION coa_internal.store_pause IS 'Adds a pause, and audits it in each namespace that it covers';

CREATE FUNCTION coa_internal.pause_scope(options jsonb, namespace text, OUT space_id bigint, OUT action_name text)
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces;
BEGIN
  PERFORM coa_internal.check_options(options, '{action,everywhere}');
  action_name := coa_internal.text_option(options, 'action');
  IF NOT coa_internal.boolean_option(options, 'everywhere', false) THEN
    space := coa_internal.open_to_govern(namespace, 'steward');
    space_id := space.id;
    PERFORM coa_internal.lock_action(space, action_name) WHERE action_name IS NOT NULL;
  ELSIF NOT coa_internal.caller_is_superuser() OR coa_internal.runs_for_another() THEN
    RAISE insufficient_privilege USING MESSAGE = 'only a superuser can pause or resume every namespace';
  ELSIF action_name IS NOT NULL THEN
    RAISE invalid_parameter_value USING MESSAGE = 'options "action" and "everywhere" exclude each other';
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.pause_scope IS
  'What a pause covers, by the options "action" and "everywhere", if the caller may set or lift it';

CREATE FUNCTION coa_internal.pause_actions(why text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  scope record := coa_internal.pause_scope(options, namespace);
BEGIN
  DELETE FROM coa_internal.action_pauses WHERE (namespace_id, action) IS NOT DISTINCT FROM (scope.space_id, scope.action_name);
  PERFORM coa_internal.store_pause(scope.space_id, scope.action_name,
                                   coalesce(left(why, 2000), format('by role "%s"', coa_internal.caller_name())));
END
$$;
COMMENT ON FUNCTION coa_internal.pause_actions IS
  'For coa.pause_actions: stores a pause in place of any with the same scope';

CREATE FUNCTION coa_internal.resume_actions(options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  scope record := coa_internal.pause_scope(options, namespace);
  others text;
BEGIN
  DELETE FROM coa_internal.action_pauses WHERE (namespace_id, action) IS NOT DISTINCT FROM (scope.space_id, scope.action_name);
  IF FOUND THEN
    UPDATE coa_internal.actions SET streak_since = clock_timestamp() WHERE (namespace_id, name) = (scope.space_id, scope.action_name);
    PERFORM coa_internal.record_step(id, scope.action_name, NULL, 'resumed', '{}')
    FROM coa_internal.namespaces WHERE coalesce(id = scope.space_id, true);
  END IF;
  PERFORM coa_internal.start_sender(namespace_id, true)
  FROM coa_internal.sendable_calls WHERE coalesce(namespace_id = scope.space_id, true) GROUP BY namespace_id;

  SELECT string_agg(coalesce(action, CASE WHEN namespace_id IS NULL THEN 'every namespace' ELSE 'the namespace' END), ', ')
  INTO others FROM coa_internal.action_pauses
  WHERE coalesce(namespace_id = scope.space_id, namespace_id IS NULL) AND coalesce(action = scope.action_name, true);
  IF others IS NOT NULL THEN
    RAISE NOTICE 'still paused: %', others USING HINT = 'Each pause is lifted with the options that it was set with.';
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.resume_actions IS
  'For coa.resume_actions: deletes the pause of one scope, starts the senders, and names the pauses left';

CREATE FUNCTION coa_internal.check_short_name(name text) RETURNS void
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  PERFORM coa_internal.require(name, 'name');
  IF btrim(name) = '' OR octet_length(name) > 63 THEN
    RAISE invalid_parameter_value USING MESSAGE = 'argument "name" must have from 1 to 63 bytes';
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.check_short_name IS 'Refuses a name that is NULL, blank or longer than 63 bytes';

CREATE FUNCTION coa_internal.set_action_context(key text, new_value text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_to_govern(namespace, 'steward');
  earlier text := (SELECT value FROM coa_internal.action_context WHERE (namespace_id, name) = (space.id, key));
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.check_short_name(key);
  IF length(new_value) > 2000 THEN
    RAISE program_limit_exceeded USING MESSAGE = 'a value of the context is longer than 2000 characters';
  ELSIF new_value IS NULL THEN
    DELETE FROM coa_internal.action_context WHERE (namespace_id, name) = (space.id, key);
  ELSE
    INSERT INTO coa_internal.action_context (namespace_id, name, value, set_by)
    VALUES (space.id, key, new_value, coa_internal.caller_name())
    ON CONFLICT (namespace_id, name) DO UPDATE SET (value, set_by, set_at) = (excluded.value, excluded.set_by, excluded.set_at);
  END IF;
  -- A heartbeat that only renews a value would flood the audit.
  PERFORM coa_internal.record_step(space.id, NULL, NULL, 'context_set', jsonb_build_object('name', key, 'value', new_value))
  WHERE earlier IS DISTINCT FROM new_value;
END
$$;
COMMENT ON FUNCTION coa_internal.set_action_context IS
  'For coa.set_action_context: stores, renews or deletes a fact, and audits a change of its value';

CREATE FUNCTION coa.promote_action(name text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.promote_action IS 'Takes an action out of shadow, if its promotion gate holds';

CREATE FUNCTION coa.demote_action(name text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.demote_action IS 'Puts an action in shadow, and starts the days and samples of its gate anew';

CREATE FUNCTION coa.pause_actions(reason text DEFAULT NULL, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.pause_actions IS 'Stops the runs of a namespace, of one action or of every namespace';

CREATE FUNCTION coa.resume_actions(options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.resume_actions IS 'Lifts a pause, and sends the HTTP calls that have waited';

CREATE FUNCTION coa.set_action_context(name text, value text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.set_action_context IS 'Sets or renews a fact that actions depend on, such as the environment; NULL drops it';
