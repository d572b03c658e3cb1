-- Accepting a proposal.

-- A stale proposal would undo a later version, or publish what a steward has since rejected.
CREATE FUNCTION coa_internal.check_not_stale(proposal coa_internal.proposals) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  last_change bigint := (
    SELECT max(greatest(since_version, until_version)) FROM coa_internal.items
    WHERE namespace_id = proposal.namespace_id AND kind = ANY (coa_internal.induced_kinds()));
  cause text;
BEGIN
  IF proposal.accepted_version IS NOT NULL THEN
    cause := format('It was accepted as version %s, and later versions differ.', proposal.accepted_version);
  ELSIF last_change > proposal.base_version THEN
    cause := format('It was made before version %s changed the ontology or the mapping.', last_change);
  ELSIF proposal.basis <> coa_internal.basis_of(coa_internal.approved_tables(proposal.namespace_id)) THEN
    cause := 'The approved tables, columns, keys, joins or annotations have changed since it was made.';
  ELSE
    RETURN;
  END IF;
  RAISE object_not_in_prerequisite_state USING MESSAGE = format('proposal %s is stale', proposal.id), DETAIL = cause,
    HINT = 'Call coa.induce() for a new one, or coa.revert(version) to go back to a version.';
END
$$;

CREATE FUNCTION coa_internal.publish_proposal(proposal coa_internal.proposals, reason text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  published bigint := coa_internal.publish(proposal.namespace_id, reason, proposal.upserts, proposal.removals);
BEGIN
  UPDATE coa_internal.proposals SET accepted_version = published WHERE id = proposal.id AND accepted_version IS NULL;
  RETURN published;
END
$$;

CREATE FUNCTION coa_internal.accept(wanted bigint, options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  proposal coa_internal.proposals := coa_internal.find_proposal(space, wanted);
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  IF EXISTS (SELECT FROM coa_internal.effective_changes(space.id, proposal.upserts, proposal.removals)) THEN
    PERFORM coa_internal.check_not_stale(proposal);
  END IF;
  RETURN coa_internal.publish_proposal(proposal, format('accept proposal %s', wanted));
END
$$;

CREATE FUNCTION coa.accept(proposal bigint, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS bigint
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.accept IS 'Publishes a proposal, and returns the current version';
