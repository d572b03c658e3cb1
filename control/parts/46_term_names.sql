-- The names of classes and properties: finding a term by one, changing it, and keeping the old one as an alias.

CREATE FUNCTION coa_internal.with_new_name(item text, base_iri text, old_iri text, new_iri text) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN regexp_replace(item, format('(%s(?:schema|shapes|mapping|superclasses|disjoint_with)#)%s(?=[" ])',
                                   coa_internal.regex_quoted(base_iri), split_part(old_iri, '#', -1)),
                      E'\\1' || split_part(new_iri, '#', -1), 'g');
COMMENT ON FUNCTION coa_internal.with_new_name IS
  'The JSON of an item with a term renamed, in its IRI and in those of its shape, triples map and axioms';

CREATE FUNCTION coa_internal.term_iri(space coa_internal.namespaces, written text) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN CASE WHEN written ~ '^<.*>$' THEN substr(written, 2, length(written) - 2)
            WHEN written ~ '^[^:]+:' THEN written ELSE space.base_iri || 'schema#' || ltrim(written, ':') END;
COMMENT ON FUNCTION coa_internal.term_iri IS
  'The IRI of a class or property that is written as Name, :Name, <iri> or the IRI alone';

CREATE FUNCTION coa_internal.find_term(space coa_internal.namespaces, proposal coa_internal.proposals, written text,
                                       kinds text[], OUT kind text, OUT iri text, OUT definition jsonb)
LANGUAGE plpgsql STABLE AS $$
BEGIN
  SELECT i.kind, i.name, i.definition INTO kind, iri, definition FROM coa_internal.proposed_items(proposal, kinds) AS i
  WHERE i.name = coa_internal.term_iri(space, written) ORDER BY i.kind LIMIT 1;
  IF NOT FOUND THEN
    RAISE undefined_object USING
      MESSAGE = format('%s has no induced %s "%s"', coalesce('proposal ' || proposal.id, 'the current version'),
                       array_to_string(kinds, ' or '), written),
      HINT = coa_internal.suggestion(ltrim(written, ':'),
        ARRAY(SELECT split_part(name, '#', -1) FROM coa_internal.proposed_items(proposal, kinds)),
        'coa.diff(proposal) and the views coa.classes and coa.properties list the names.');
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.find_term IS
  'An induced class or property of a proposal, by name or IRI; an error if there is none';

CREATE FUNCTION coa_internal.renamed(space coa_internal.namespaces, proposal coa_internal.proposals, old_iri text,
                                     new_name text) RETURNS coa_internal.proposals
LANGUAGE plpgsql AS $$
DECLARE
  new_iri text := coa_internal.term_iri(space, new_name);
  local_name text := substr(new_iri, length(space.base_iri || 'schema#') + 1);
  upserts jsonb;
  removals jsonb;
BEGIN
  IF new_iri = old_iri THEN
    RETURN proposal;
  ELSIF NOT starts_with(new_iri, space.base_iri || 'schema#') OR NOT coa_internal.is_term_name(local_name)
        OR length(local_name) > 200 THEN
    RAISE invalid_name USING MESSAGE = format('invalid name "%s"', new_name),
      HINT = 'Use up to 200 letters, digits and underscores, as in PurchaseOrder or placedBy.';
  ELSIF EXISTS (SELECT FROM coa_internal.proposed_items(proposal, '{class,property}') WHERE name = new_iri) THEN
    RAISE duplicate_object USING MESSAGE = format('the name :%s is taken', local_name);
  END IF;

  SELECT jsonb_agg(coa_internal.with_new_name(to_jsonb(i)::text, space.base_iri, old_iri, new_iri)::jsonb),
    jsonb_agg(jsonb_build_object('kind', i.kind, 'name', i.name))
  INTO upserts, removals
  FROM coa_internal.proposed_items(proposal, NULL) AS i
  WHERE strpos(to_jsonb(i)::text, '#' || split_part(old_iri, '#', -1)) > 0;
  proposal := coa_internal.amended(proposal, upserts, removals);
  RETURN coa_internal.amended(proposal, (
    SELECT jsonb_agg(jsonb_build_object('kind', 'alias', 'name', old_iri,
                                        'definition', jsonb_build_object('term', new_iri)))
    FROM (SELECT FROM coa_internal.items
          WHERE namespace_id = space.id AND kind IN ('class', 'property') AND name = old_iri AND until_version IS NULL
          LIMIT 1) AS published),
    jsonb_build_array(jsonb_build_object('kind', 'alias', 'name', new_iri)));
END
$$;
COMMENT ON FUNCTION coa_internal.renamed IS
  'A proposal with a term renamed in every item that holds it; a name that was published stays as an alias';

CREATE FUNCTION coa_internal.rename_term(term text, new_name text, options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  change coa_internal.proposals := coa_internal.proposal_or_current(space, NULL);
  waiting coa_internal.proposals;
  errors text[];
BEGIN
  PERFORM coa_internal.check_options(options, '{force}'), coa_internal.require(term, 'term'),
    coa_internal.require(new_name, 'new_name');
  change.edits := change.edits || coa_internal.resolve_edit(space, change, term, jsonb_build_object('name', new_name));
  change := coa_internal.renamed(space, change, change.edits #>> '{0,term}', new_name);
  -- Induction gives the label that goes with the name, but must not publish what else is approved.
  waiting := coa_internal.draft_including(space, coa_internal.published_names(space.id), NULL);
  IF waiting.upserts || waiting.removals = '[]' THEN
    change := coa_internal.induced_again(space, change);
  END IF;
  errors := ARRAY(SELECT unnest(coa_internal.errors_of(space, change, '{}'))
                  EXCEPT SELECT unnest(coa_internal.errors_of(space, coa_internal.proposal_or_current(space, NULL), '{}'))
                  ORDER BY 1);
  PERFORM coa_internal.check_errors_are_forced(errors, options, 'the renamed model', 'Mend those first.');
  PERFORM coa_internal.apply_edits(change);
  RETURN coa_internal.publish_with_errors(change, format('rename %s to %s', term, new_name), errors);
END
$$;
COMMENT ON FUNCTION coa_internal.rename_term IS 'The body of coa.rename_term, run as the extension''s owner';

CREATE FUNCTION coa_internal.drop_alias(alias text, options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  published bigint;
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.require(alias, 'alias');
  published := coa_internal.publish(space.id, 'drop alias ' || alias, NULL,
    jsonb_build_array(jsonb_build_object('kind', 'alias', 'name', coa_internal.term_iri(space, alias))));
  IF published = space.version THEN
    RAISE undefined_object USING MESSAGE = format('alias "%s" does not exist', alias),
      HINT = 'The view coa.aliases lists them.';
  END IF;
  RETURN published;
END
$$;
COMMENT ON FUNCTION coa_internal.drop_alias IS 'The body of coa.drop_alias, run as the extension''s owner';

CREATE FUNCTION coa.rename_term(term text, new_name text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.rename_term IS
  'Renames a published class or property and keeps the old name as an alias; returns the current version';

CREATE FUNCTION coa.drop_alias(alias text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_alias IS 'Stops a former name from working, and returns the current version';

CREATE VIEW coa.aliases WITH (security_barrier) AS
SELECT n.name AS namespace, split_part(i.name, '#', -1) COLLATE "default" AS alias,
  split_part(i.definition ->> 'term', '#', -1) AS name, i.since_version
FROM coa_internal.visible_namespaces AS n
JOIN coa_internal.items AS i ON i.namespace_id = n.id AND i.kind = 'alias' AND i.until_version IS NULL;
COMMENT ON VIEW coa.aliases IS 'The former names of classes and properties, which queries may still use';
GRANT SELECT ON coa.aliases TO PUBLIC;
