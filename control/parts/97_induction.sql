-- coa.induce as a series of steps: rigor's tables, then the ontologies to ground in, then the proposal. What the first
-- two suggest is part of that proposal though it is pending, and accepting the proposal approves it.

CREATE FUNCTION coa_internal.begin_induction(space coa_internal.namespaces, arguments jsonb) RETURNS jsonb
LANGUAGE plpgsql AS $$
DECLARE
  tables jsonb := CASE arguments ->> 'strategy' WHEN 'rigor' THEN coa_internal.rigor_order(space.id) ELSE '[]' END;
BEGIN
  -- An imported ontology makes a version too.
  IF NOT EXISTS (SELECT FROM coa_internal.tables WHERE namespace_id = space.id AND present AND status = 'approved')
     AND (space.version = 0 OR arguments <> arguments || '{"strategy": "rules", "ground_in": []}') THEN
    RAISE object_not_in_prerequisite_state USING MESSAGE = format('namespace "%s" has no approved table', space.name),
      HINT = 'Call coa.scan(), then coa.approve(target) or coa.approve_all().';
  END IF;
  RETURN jsonb_build_object('tables', tables, 'total', jsonb_array_length(tables), 'ontologies', arguments -> 'ground_in')
    || '{"notes": [], "superclasses": []}';
END
$$;
COMMENT ON FUNCTION coa_internal.begin_induction IS
  'Induction''s first state: the tables to draft and the ontologies to ground in';

-- The rules read what is approved, so the pending suggestions count as such while they run.
CREATE FUNCTION coa_internal.draft_including(space coa_internal.namespaces, names json, included jsonb)
RETURNS coa_internal.proposals LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
  approved_basis bytea;
  before jsonb;
  draft coa_internal.proposals;
BEGIN
  IF included IS NOT NULL THEN
    approved_basis := coa_internal.basis_of(coa_internal.approved_tables(space.id));
    SELECT jsonb_agg(jsonb_build_object('id', id, 'accepted', s.accepted)) INTO before
    FROM jsonb_to_recordset(included) AS i(id bigint) JOIN coa_internal.suggestions AS s USING (id);
    UPDATE coa_internal.suggestions AS s SET accepted = i.value
    FROM jsonb_to_recordset(included) AS i(id bigint, value jsonb) WHERE s.id = i.id;
  END IF;
  draft := coa_internal.with_alignment(space, coa_internal.draft_proposal(space, names));
  UPDATE coa_internal.suggestions AS s SET accepted = b.accepted
  FROM jsonb_to_recordset(before) AS b(id bigint, accepted jsonb) WHERE s.id = b.id;
  draft.basis := coalesce(approved_basis, draft.basis);
  RETURN draft;
END
$$;
COMMENT ON FUNCTION coa_internal.draft_including IS
  'A draft proposal with the alignment, and with some pending suggestions';

CREATE FUNCTION coa_internal.finish_induction(space coa_internal.namespaces, job bigint, arguments jsonb, state jsonb)
RETURNS bigint LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
  included jsonb;
  proposal bigint;
BEGIN
  SELECT jsonb_agg(jsonb_build_object('id', s.id, 'value', s.value)) INTO included
  FROM coa_internal.visible_suggestions AS s
  WHERE s.table_id IN (SELECT id FROM coa_internal.tables_in_pass(space.id, 'ground')) IS TRUE AND s.status = 'pending' AND (
    arguments ->> 'strategy' = 'rigor' AND coa_internal.is_by_rigor(s.origin, s.kind, s.name)
    OR s.kind = 'match' AND arguments -> 'ground_in' ? (s.value ->> 'ontology'));
  proposal := (coa_internal.make_proposal(space, included)).id;
  UPDATE coa_internal.proposals
  SET id = coalesce(job, id), strategy = arguments ->> 'strategy',
    notes = notes || ARRAY(SELECT jsonb_array_elements_text(state -> 'notes'))
  WHERE id = proposal;
  RETURN coalesce(job, proposal);
END
$$;
COMMENT ON FUNCTION coa_internal.finish_induction IS
  'Stores the proposal with what rigor and grounding suggested, and returns its id';

CREATE FUNCTION coa_internal.induction_step(space coa_internal.namespaces, job bigint, arguments jsonb, state jsonb)
RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
  proposal bigint;
BEGIN
  IF NOT state ? 'tables' THEN
    RETURN coa_internal.begin_induction(space, arguments);
  ELSIF state -> 'tables' <> '[]' THEN
    RETURN coa_internal.rigor_step(space, arguments, state);
  ELSIF state ? 'last_failure' AND NOT state ? 'answered' THEN
    RETURN coa_internal.stopped_by('{}', state -> 'last_failure');
  ELSIF state -> 'ontologies' <> '[]' THEN
    RETURN coa_internal.grounding_step(space, arguments, state);
  END IF;
  PERFORM coa_internal.report_progress('propose', 0, 1);
  proposal := coa_internal.finish_induction(coa_internal.lock_namespace(space.name, 'steward'), job, arguments, state);
  PERFORM coa_internal.report_progress('propose', 1, 1);
  IF state ? 'last_failure' THEN
    RAISE WARNING 'the model could not draft some tables' USING HINT = 'The proposal''s notes name them.';
  END IF;
  RETURN jsonb_build_object('result', jsonb_build_object('proposal', proposal, 'tokens', coalesce(state -> 'tokens', '0')));
END
$$;
COMMENT ON FUNCTION coa_internal.induction_step IS
  'One step of coa.induce: a table for rigor, an ontology to ground in, or at last the proposal';

CREATE FUNCTION coa_internal.induce(strategy text, ground_in text[], options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'steward');
  ontologies text[] := coa_internal.clean_list(ARRAY(
    SELECT coa_internal.find_ontology(space, unnest(coa_internal.clean_list(ground_in, 'ground_in')))), 'ground_in');
  arguments jsonb;
  state jsonb;
BEGIN
  PERFORM coa_internal.check_pass_options(options, '{steps,min_score,subclass_score}');
  strategy := lower(coalesce(strategy, 'rules') COLLATE "C");
  IF strategy NOT IN ('rules', 'rigor') THEN
    RAISE invalid_parameter_value USING MESSAGE = format('unknown induction strategy "%s"', strategy),
      HINT = 'The strategies are rules and rigor.';
  ELSIF strategy = 'rigor' THEN
    PERFORM coa_internal.require_model(space, 'chat', 'the strategy "rigor"');
  END IF;
  arguments := coalesce(nullif(options, 'null'), '{}') || jsonb_build_object('strategy', strategy, 'ground_in', ontologies);
  IF cardinality(ontologies) > 0 THEN
    arguments := arguments || coa_internal.grounding_options(space, options);
  ELSIF options ?| '{steps,min_score,subclass_score}' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'the options of grounding need the argument "ground_in"';
  END IF;

  IF coa_internal.wants_background(options) THEN
    RETURN coa_internal.submit_job(space, 'induce', arguments);
  END IF;
  state := coa_internal.take_all_steps('induce', space.name, arguments);
  IF state ? 'error' THEN
    PERFORM coa_internal.raise_error(state -> 'error');
  END IF;
  RETURN state #> '{result,proposal}';
END
$$;
COMMENT ON FUNCTION coa_internal.induce IS
  'For coa.induce: checks the strategy and ontologies, then runs the steps or queues them as a job';

-- A proposal is as stale when a steward has turned down a part of it, or a later one has replaced that part.
CREATE FUNCTION coa_internal.approve_included() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
BEGIN
  IF EXISTS (
    SELECT FROM jsonb_to_recordset(NEW.suggestions) AS i(id bigint, value jsonb)
    LEFT JOIN coa_internal.suggestions AS s ON s.id = i.id AND s.value = i.value AND s.status <> 'rejected'
    WHERE s.id IS NULL
  ) THEN
    RAISE object_not_in_prerequisite_state USING MESSAGE = format('proposal %s is stale', NEW.id),
      DETAIL = 'A suggestion or match in it was rejected or replaced since it was made.',
      HINT = 'Approve the rest in coa.pending, and call coa.induce() for a new one.';
  ELSIF EXISTS (
    SELECT FROM coa_internal.namespaces AS n JOIN coa_internal.items AS i ON i.namespace_id = n.id
    WHERE n.id = NEW.namespace_id AND i.kind = 'axioms' AND i.name = coa_internal.alignment_iri(n) || ' <triples>'
      AND i.since_version > NEW.base_version AND i.until_version = NEW.accepted_version
  ) THEN
    RAISE object_not_in_prerequisite_state USING MESSAGE = format('proposal %s is stale', NEW.id),
      DETAIL = 'Other matches were published since it was made.', HINT = 'Call coa.induce() for a new one.';
  END IF;
  PERFORM coa_internal.set_status(ARRAY(SELECT id FROM jsonb_to_recordset(NEW.suggestions) AS i(id bigint)), 'approved');
  RETURN NULL;
END
$$;
COMMENT ON FUNCTION coa_internal.approve_included IS
  'Trigger: approves the suggestions within a proposal as it is accepted, or refuses it as stale';
CREATE TRIGGER approve_included AFTER UPDATE OF accepted_version ON coa_internal.proposals
  FOR EACH ROW WHEN (OLD.accepted_version IS NULL) EXECUTE FUNCTION coa_internal.approve_included();
