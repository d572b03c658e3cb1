-- Proposals: what induction would change in the published version, until a steward accepts it.

CREATE FUNCTION coa_internal.propose(input text) RETURNS jsonb
LANGUAGE c IMMUTABLE STRICT AS 'MODULE_PATHNAME', 'coa_propose';

-- The kinds of item that induction owns. Metrics are not among them.
CREATE FUNCTION coa_internal.induced_kinds() RETURNS text[]
LANGUAGE sql IMMUTABLE RETURN '{class,property,shape,triples_map}'::text[];

-- All that is approved and can be read, in an order that depends on nothing else.
CREATE FUNCTION coa_internal.approved_tables(in_namespace bigint) RETURNS json
LANGUAGE sql STABLE SET enable_seqscan = off SET jit = off AS $$
  SELECT coalesce(json_agg(json_build_object(
    'schema', t.table_schema, 'name', t.table_name,
    'words', coa_internal.words(t.comment, t.description, t.synonyms, NULL),
    'columns', ARRAY(
      SELECT json_build_object('name', c.column_name, 'sql_type', c.data_type, 'base_type', c.base_type,
                               'labels', coalesce(c.labels, '{}'), 'not_null', c.not_null,
                               'words', coa_internal.words(c.comment, c.description, c.synonyms, c.meanings))
      FROM coa_internal.columns AS c WHERE c.table_id = t.id AND c.present AND c.status = 'approved'
      ORDER BY c.ordinal),
    'keys', ARRAY(
      SELECT json_build_object('columns', k.columns, 'primary', k.is_primary, 'origin', k.origin)
      FROM coa_internal.keys AS k WHERE k.table_id = t.id AND k.present AND k.status = 'approved'
      ORDER BY k.columns COLLATE "C"),
    'joins', ARRAY(
      SELECT json_build_object('columns', j.from_columns, 'parent_columns', j.to_columns, 'origin', j.origin,
                               'parent', json_build_object('schema', p.table_schema, 'name', p.table_name))
      FROM coa_internal.joins AS j,
        LATERAL (SELECT * FROM coa_internal.tables WHERE id = j.to_table_id LIMIT 1) AS p
      WHERE j.from_table_id = t.id AND j.present AND j.status = 'approved'
      ORDER BY j.from_columns COLLATE "C", p.table_schema COLLATE "C", p.table_name COLLATE "C",
        j.to_columns COLLATE "C")
  ) ORDER BY t.table_schema COLLATE "C", t.table_name COLLATE "C"), '[]')
  FROM coa_internal.tables AS t
  WHERE t.namespace_id = in_namespace AND t.present AND t.populated AND t.status = 'approved'
$$;

CREATE FUNCTION coa_internal.induction_input(space coa_internal.namespaces, tables json) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT json_build_object('base_iri', space.base_iri, 'tables', tables, 'published', ARRAY(
    SELECT json_build_object('kind', kind, 'name', name, 'definition', definition::text) FROM coa_internal.items
    WHERE namespace_id = space.id AND kind IN ('class', 'shape') AND until_version IS NULL))::text
$$;

CREATE FUNCTION coa_internal.basis_of(tables json) RETURNS bytea
LANGUAGE sql STABLE RETURN sha256(convert_to(tables::text, 'UTF8'));

CREATE FUNCTION coa_internal.make_proposal(space coa_internal.namespaces) RETURNS coa_internal.proposals
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
  tables json := coa_internal.approved_tables(space.id);
  induced jsonb := coa_internal.propose(coa_internal.induction_input(space, tables));
  -- An imported triples map stays, even where it has the name of an induced one.
  imported jsonb := (
    SELECT coalesce(jsonb_object_agg(name, true), '{}') FROM coa_internal.items
    WHERE namespace_id = space.id AND kind = 'triples_map' AND until_version IS NULL AND definition ? 'imported');
  proposal coa_internal.proposals;
BEGIN
  INSERT INTO coa_internal.proposals (namespace_id, strategy, base_version, basis, created_by, upserts, removals, notes)
  VALUES (space.id, 'rules', space.version, coa_internal.basis_of(tables), coa_internal.caller_name(),
    (SELECT coalesce(jsonb_agg(c), '[]') FROM coa_internal.effective_changes(space.id, induced -> 'items', NULL) AS c
     WHERE NOT (c.kind = 'triples_map' AND imported ? c.name)),
    (SELECT coalesce(jsonb_agg(gone), '[]') FROM (
       SELECT kind, name FROM coa_internal.items
       WHERE namespace_id = space.id AND kind = ANY (coa_internal.induced_kinds()) AND until_version IS NULL
         AND NOT (kind = 'triples_map' AND imported ? name)
       EXCEPT
       SELECT * FROM jsonb_to_recordset(induced -> 'items') AS i(kind text, name text)) AS gone),
    ARRAY(SELECT coa_internal.notes_on_metrics(space.id))
    || ARRAY(SELECT jsonb_array_elements_text(induced -> 'notes'))
    || ARRAY(SELECT coa_internal.notes_on_outside_parents(space.id))
    || ARRAY(SELECT coa_internal.notes_on_unpopulated(space.id)) || ARRAY(
      SELECT format('Triples map <%s> is left as it was imported.', name)
      FROM jsonb_to_recordset(induced -> 'items') AS i(kind text, name text)
      WHERE kind = 'triples_map' AND imported ? name ORDER BY name))
  RETURNING * INTO proposal;
  RETURN proposal;
END
$$;

CREATE FUNCTION coa_internal.induce(strategy text, ground_in text[], options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  IF strategy <> 'rules' THEN
    RAISE invalid_parameter_value USING MESSAGE = format('unknown induction strategy "%s"', strategy),
      HINT = 'The only strategy is "rules".';
  ELSIF cardinality(ground_in) > 0 THEN
    RAISE feature_not_supported USING MESSAGE = 'grounding in other ontologies is not supported';
  ELSIF space.version = 0 AND NOT EXISTS (
    SELECT FROM coa_internal.tables WHERE namespace_id = space.id AND present AND status = 'approved'
  ) THEN
    RAISE object_not_in_prerequisite_state USING MESSAGE = format('namespace "%s" has no approved table', space.name),
      HINT = 'Call coa.scan(), then coa.approve(target) or coa.approve_all().';
  END IF;
  RETURN (coa_internal.make_proposal(space)).id;
END
$$;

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

CREATE FUNCTION coa_internal.drop_proposal(wanted bigint, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.find_proposal(space, wanted);
  DELETE FROM coa_internal.proposals WHERE id = wanted;
END
$$;

CREATE FUNCTION coa.induce(strategy text DEFAULT NULL, ground_in text[] DEFAULT NULL, options jsonb DEFAULT NULL,
                           namespace text DEFAULT NULL) RETURNS bigint
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.induce IS 'Proposes an ontology and a mapping for what is approved; returns the proposal''s id';

CREATE FUNCTION coa.accept(proposal bigint, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS bigint
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.accept IS 'Publishes a proposal, and returns the current version';

CREATE FUNCTION coa.drop_proposal(proposal bigint, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_proposal IS 'Forgets a proposal; a version that came from it stays';
