-- Proposals: what induction would change in the published version, until a steward accepts it.

CREATE FUNCTION coa_internal.propose(input text, OUT items jsonb, OUT notes text[])
LANGUAGE c IMMUTABLE STRICT AS 'MODULE_PATHNAME', 'coa_propose';
COMMENT ON FUNCTION coa_internal.propose IS
  'Induces an ontology and a mapping from the approved tables as JSON; returns their items, and notes';

CREATE FUNCTION coa_internal.basis_of(tables json) RETURNS bytea
LANGUAGE sql STABLE RETURN sha256(convert_to(tables::text, 'UTF8'));
COMMENT ON FUNCTION coa_internal.basis_of IS 'The digest of the approved tables, which tells when a proposal is stale';

CREATE FUNCTION coa_internal.published_names(in_namespace bigint) RETURNS json
LANGUAGE sql STABLE AS $$
  SELECT coalesce(json_agg(json_build_object('kind', kind, 'name', name, 'definition', definition::text)), '[]')
  FROM coa_internal.items WHERE namespace_id = in_namespace AND kind IN ('class', 'shape') AND until_version IS NULL
$$;
COMMENT ON FUNCTION coa_internal.published_names IS 'The published classes and shapes, whose names induction keeps';

CREATE FUNCTION coa_internal.draft_proposal(space coa_internal.namespaces, names json) RETURNS coa_internal.proposals
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
  tables json := coa_internal.approved_tables(space.id);
  induced record := coa_internal.propose(
    json_build_object('base_iri', space.base_iri, 'tables', tables, 'published', names)::text);
  -- An imported triples map stays, even where it has the name of an induced one.
  imported jsonb := (
    SELECT coalesce(jsonb_object_agg(name, true), '{}') FROM coa_internal.items
    WHERE namespace_id = space.id AND kind = 'triples_map' AND until_version IS NULL AND definition ? 'imported');
  draft coa_internal.proposals;
BEGIN
  draft.namespace_id := space.id;
  draft.basis := coa_internal.basis_of(tables);
  -- The first is the largest, and has nothing to be compared with.
  IF space.version = 0 THEN
    draft.upserts := induced.items;
    draft.removals := '[]';
  ELSE
    SELECT coalesce(coa_internal.jsonb_list(array_agg(to_jsonb(c))), '[]') INTO draft.upserts
    FROM coa_internal.effective_changes(space.id, induced.items, NULL) AS c
    WHERE NOT (c.kind = 'triples_map' AND imported ? c.name);
    SELECT coalesce(jsonb_agg(gone), '[]') INTO draft.removals FROM (
      SELECT kind, name FROM coa_internal.items
      WHERE namespace_id = space.id AND kind = ANY (coa_internal.induced_kinds()) AND until_version IS NULL
        AND NOT (kind = 'triples_map' AND imported ? name)
      EXCEPT
      SELECT * FROM jsonb_to_recordset(induced.items) AS i(kind text, name text)) AS gone;
  END IF;
  draft.notes := ARRAY(SELECT coa_internal.notes_on_metrics(space.id))
    || induced.notes
    || ARRAY(SELECT coa_internal.notes_on_outside_parents(space.id))
    || ARRAY(SELECT coa_internal.notes_on_unpopulated(space.id)) || ARRAY(
      SELECT format('Triples map <%s> is left as it was imported.', name)
      FROM jsonb_to_recordset(induced.items) AS i(kind text, name text)
      WHERE imported <> '{}' AND kind = 'triples_map' AND imported ? name ORDER BY name);
  RETURN draft;
END
$$;
COMMENT ON FUNCTION coa_internal.draft_proposal IS
  'Runs induction, and returns the basis, upserts, removals and notes of a proposal without storing it';

CREATE FUNCTION coa_internal.make_proposal(space coa_internal.namespaces, included jsonb DEFAULT NULL)
RETURNS coa_internal.proposals LANGUAGE plpgsql AS $$
DECLARE
  proposal coa_internal.proposals := coa_internal.draft_including(space, coa_internal.published_names(space.id), included);
BEGIN
  INSERT INTO coa_internal.proposals (namespace_id, strategy, base_version, basis, created_by, upserts, removals, notes,
                                      suggestions)
  VALUES (space.id, 'rules', space.version, proposal.basis, coa_internal.caller_name(), proposal.upserts,
          proposal.removals, proposal.notes, included)
  RETURNING * INTO proposal;
  RETURN proposal;
END
$$;
COMMENT ON FUNCTION coa_internal.make_proposal IS 'Induces a proposal by rules, and stores it';

CREATE FUNCTION coa_internal.find_proposal(space coa_internal.namespaces, wanted bigint) RETURNS coa_internal.proposals
LANGUAGE plpgsql AS $$
DECLARE
  proposal coa_internal.proposals;
BEGIN
  PERFORM coa_internal.require(wanted, 'proposal');
  SELECT * INTO proposal FROM coa_internal.proposals WHERE id = wanted AND namespace_id = space.id;
  IF NOT FOUND THEN
    RAISE undefined_object USING MESSAGE = format('namespace "%s" has no proposal %s', space.name, wanted),
      HINT = 'The view coa.proposals lists them.';
  END IF;
  RETURN proposal;
END
$$;
COMMENT ON FUNCTION coa_internal.find_proposal IS 'A namespace''s proposal by its id; an error if there is none';

CREATE FUNCTION coa_internal.drop_proposal(wanted bigint, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.find_proposal(space, wanted);
  DELETE FROM coa_internal.proposals WHERE id = wanted;
END
$$;
COMMENT ON FUNCTION coa_internal.drop_proposal IS 'The body of coa.drop_proposal, run as the extension''s owner';

CREATE FUNCTION coa.induce(strategy text DEFAULT NULL, ground_in text[] DEFAULT NULL, options jsonb DEFAULT NULL,
                           namespace text DEFAULT NULL) RETURNS bigint
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.induce IS 'Proposes an ontology and a mapping for what is approved; returns the proposal''s id';

CREATE FUNCTION coa.drop_proposal(proposal bigint, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_proposal IS 'Forgets a proposal; a version that came from it stays';
