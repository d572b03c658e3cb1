-- Changing a proposal that is not stored yet, for edits, new names and renamed sources.

CREATE FUNCTION coa_internal.amended(proposal coa_internal.proposals, upserts jsonb, removals jsonb)
RETURNS coa_internal.proposals LANGUAGE plpgsql SET jit = off AS $$
BEGIN
  WITH latest AS (
    SELECT DISTINCT ON (item ->> 'kind' COLLATE "C", item ->> 'name' COLLATE "C") item
    FROM unnest(ARRAY[proposal.removals, proposal.upserts, removals, upserts]) WITH ORDINALITY AS l(list, place),
      jsonb_array_elements(list) AS item
    ORDER BY item ->> 'kind' COLLATE "C", item ->> 'name' COLLATE "C", place DESC)
  SELECT coalesce(coa_internal.jsonb_list(array_agg(to_jsonb(c)) FILTER (WHERE c.definition IS NOT NULL)), '[]'),
    coalesce(jsonb_agg(jsonb_build_object('kind', c.kind, 'name', c.name)) FILTER (WHERE c.definition IS NULL), '[]')
  INTO proposal.upserts, proposal.removals
  FROM coa_internal.effective_changes(proposal.namespace_id,
    (SELECT coa_internal.jsonb_list(array_agg(item)) FROM latest WHERE item ? 'definition'),
    (SELECT jsonb_agg(item) FROM latest WHERE NOT item ? 'definition')) AS c;
  RETURN proposal;
END
$$;
COMMENT ON FUNCTION coa_internal.amended IS 'A proposal with a further change on top of its own';

CREATE FUNCTION coa_internal.induced_again(space coa_internal.namespaces, proposal coa_internal.proposals)
RETURNS coa_internal.proposals LANGUAGE plpgsql AS $$
DECLARE
  draft coa_internal.proposals;
BEGIN
  BEGIN
    PERFORM coa_internal.apply_edits(proposal);
    draft := coa_internal.draft_including(space, (
      SELECT coalesce(json_agg(json_build_object('kind', kind, 'name', name, 'definition', definition::text)), '[]')
      FROM coa_internal.proposed_items(proposal, '{class,shape}')), proposal.suggestions);
    RAISE SQLSTATE 'COA00';  -- Undoes the edits. The variable keeps its value.
  EXCEPTION WHEN SQLSTATE 'COA00' THEN
    proposal.notes := draft.notes;
  END;
  -- Only what induction does not own is kept. It owns a metric until that is published.
  SELECT coalesce(jsonb_agg(item) FILTER (WHERE item ? 'definition'), '[]'),
    coalesce(jsonb_agg(item) FILTER (WHERE NOT item ? 'definition'), '[]')
  INTO proposal.upserts, proposal.removals
  FROM jsonb_array_elements(proposal.upserts || proposal.removals) AS item
  WHERE CASE item ->> 'kind' WHEN 'metric' THEN EXISTS (
      SELECT FROM coa_internal.items
      WHERE namespace_id = space.id AND kind = 'metric' AND name = item ->> 'name' AND until_version IS NULL)
    WHEN 'axioms' THEN NOT starts_with(item ->> 'name', coa_internal.alignment_iri(space) || ' ')
    ELSE item ->> 'kind' <> ALL (coa_internal.induced_kinds()) OR item -> 'definition' ? 'imported' END;
  RETURN coa_internal.amended(proposal, draft.upserts, draft.removals);
END
$$;
COMMENT ON FUNCTION coa_internal.induced_again IS
  'A proposal induced again, with its own names and as if its edits had been made';
