-- Editing a proposal. An edit is a change to the steward's facts, which is tried out and undone while the proposal is
-- open, and made for good when it is accepted. So it outlasts later inductions. Names need no fact, since induction
-- keeps those that are published.

-- The proposal with a further change on top of its own.
CREATE FUNCTION coa_internal.amended(proposal coa_internal.proposals, upserts jsonb, removals jsonb)
RETURNS coa_internal.proposals LANGUAGE plpgsql SET jit = off AS $$
BEGIN
  WITH latest AS (
    SELECT DISTINCT ON (item ->> 'kind' COLLATE "C", item ->> 'name' COLLATE "C") item
    FROM unnest(ARRAY[proposal.removals, proposal.upserts, removals, upserts]) WITH ORDINALITY AS l(list, place),
      jsonb_array_elements(list) AS item
    ORDER BY item ->> 'kind' COLLATE "C", item ->> 'name' COLLATE "C", place DESC)
  SELECT coalesce(jsonb_agg(c) FILTER (WHERE c.definition IS NOT NULL), '[]'),
    coalesce(jsonb_agg(jsonb_build_object('kind', c.kind, 'name', c.name)) FILTER (WHERE c.definition IS NULL), '[]')
  INTO proposal.upserts, proposal.removals
  FROM coa_internal.effective_changes(proposal.namespace_id,
    (SELECT jsonb_agg(item) FROM latest WHERE item ? 'definition'),
    (SELECT jsonb_agg(item) FROM latest WHERE NOT item ? 'definition')) AS c;
  RETURN proposal;
END
$$;

CREATE FUNCTION coa_internal.regex_quoted(plain text) RETURNS text
LANGUAGE sql IMMUTABLE RETURN regexp_replace(plain, '([ -/:-@[-^`{-~])', E'\\\\\\1', 'g');

-- In the JSON of an item, a term's IRI and those of its shape, triples map and axioms.
CREATE FUNCTION coa_internal.with_new_name(item text, base_iri text, old_iri text, new_iri text) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN regexp_replace(item, format('(%s(?:schema|shapes|mapping|superclasses|disjoint_with)#)%s(?=[" ])',
                                   coa_internal.regex_quoted(base_iri), split_part(old_iri, '#', -1)),
                      E'\\1' || split_part(new_iri, '#', -1), 'g');

-- The IRI of a class or property that is written as Name, :Name, <iri> or the IRI alone.
CREATE FUNCTION coa_internal.term_iri(space coa_internal.namespaces, written text) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN CASE WHEN written ~ '^<.*>$' THEN substr(written, 2, length(written) - 2)
            WHEN written ~ '^[^:]+:' THEN written ELSE space.base_iri || 'schema#' || ltrim(written, ':') END;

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

-- Every item that holds the name gets the new one. A name that was published stays as an alias.
CREATE FUNCTION coa_internal.renamed(space coa_internal.namespaces, proposal coa_internal.proposals, old_iri text,
                                     new_name text) RETURNS coa_internal.proposals
LANGUAGE plpgsql AS $$
DECLARE
  new_iri text := coa_internal.term_iri(space, new_name);
  upserts jsonb;
  removals jsonb;
BEGIN
  IF new_iri = old_iri THEN
    RETURN proposal;
  ELSIF NOT starts_with(new_iri, space.base_iri || 'schema#') OR substr(new_iri, length(space.base_iri) + 8) COLLATE "C"
      !~ '^(?![0-9])[\w\u00C0-\u00D6\u00D8-\u00F6\u00F8-\u1FFF\u3041-\uD7FF]{1,200}$' THEN
    RAISE invalid_name USING MESSAGE = format('invalid name "%s"', new_name),
      HINT = 'Use up to 200 letters, digits and underscores, as in PurchaseOrder or placedBy.';
  ELSIF EXISTS (SELECT FROM coa_internal.proposed_items(proposal, '{class,property}') WHERE name = new_iri) THEN
    RAISE duplicate_object USING MESSAGE = format('the name :%s is taken', split_part(new_iri, '#', -1));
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

-- What induction cannot say of a class is a small ontology of its own, which the next edit replaces.
CREATE FUNCTION coa_internal.with_axioms(space coa_internal.namespaces, proposal coa_internal.proposals, class_iri text,
                                         relation text, others jsonb) RETURNS coa_internal.proposals
LANGUAGE plpgsql AS $$
DECLARE
  ontology text := space.base_iri || relation || '#' || split_part(class_iri, '#', -1);
  predicate text := CASE relation WHEN 'superclasses' THEN 'http://www.w3.org/2000/01/rdf-schema#subClassOf'
                                  ELSE 'http://www.w3.org/2002/07/owl#disjointWith' END;
  other text;
  iri text;
  document text;
BEGIN
  FOR other IN SELECT jsonb_array_elements_text('[]' || others) LOOP
    iri := coa_internal.term_iri(space, other);
    IF starts_with(iri, space.base_iri || 'schema#') THEN
      PERFORM coa_internal.find_term(space, proposal, other, '{class}');
    ELSIF iri !~ '^(urn:|[a-z]+://)[^[:space:]<>"{}|^`\\]+$' THEN
      RAISE invalid_name USING MESSAGE = format('invalid class "%s"', other),
        HINT = 'Give the name of a class in the proposal, or a whole IRI such as https://schema.org/Person.';
    END IF;
    document := concat(document, format(E'<%s> <%s> <%s> .\n', class_iri, predicate, iri));
  END LOOP;
  RETURN coa_internal.amended(proposal,
    CASE WHEN document IS NOT NULL THEN coa_internal.read_ontology(document, NULL, ontology, ontology) -> 'items' END,
    (SELECT jsonb_agg(jsonb_build_object('kind', kind, 'name', name))
     FROM coa_internal.proposed_items(proposal, '{axioms}') WHERE starts_with(name, ontology || ' ')));
END
$$;

CREATE FUNCTION coa_internal.check_changes(changes jsonb, allowed text[], what text) RETURNS void
LANGUAGE plpgsql STABLE AS $$
DECLARE
  known text[] := '{name,label,description,synonyms,superclasses,disjoint_with,remove}';
  key text;
  value jsonb;
BEGIN
  IF jsonb_typeof(changes) <> 'object' OR changes = '{}' OR changes ? 'remove' AND changes - 'remove' <> '{}' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'changes must be a JSON object, in which "remove" stands alone',
      HINT = 'For example: {"name": "Client", "synonyms": ["buyer"]} or {"remove": true}.';
  ELSIF octet_length(changes::text) > 1024 * 1024 THEN
    RAISE program_limit_exceeded USING MESSAGE = 'the changes are larger than 1 MB';
  END IF;
  FOR key, value IN SELECT * FROM jsonb_each(changes) LOOP
    IF key <> ALL (allowed) THEN
      RAISE invalid_parameter_value USING MESSAGE = format('%s takes no change "%s"', what, key),
        HINT = coa_internal.suggestion(key, allowed, format('It takes: %s.', array_to_string(allowed, ', ')));
    ELSIF NOT (CASE WHEN key = 'remove' THEN value = 'true'
                    WHEN key = ANY (known[4:6]) THEN coa_internal.is_list_of_words('[]' || value)
                    ELSE jsonb_typeof(value) = 'string' AND (key = 'description' OR btrim(value #>> '{}') <> '') END) THEN
      RAISE invalid_parameter_value USING MESSAGE = format('change "%s" must be %s', key,
        CASE WHEN key = 'remove' THEN 'true' WHEN key = ANY (known[4:6]) THEN 'a list of strings' ELSE 'a string' END);
    END IF;
  END LOOP;
END
$$;

-- {term, changes, sources}. A source has a table and, as the term needs, a class by condition, columns or a link.
CREATE FUNCTION coa_internal.resolve_edit(space coa_internal.namespaces, proposal coa_internal.proposals, written text,
                                          changes jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
DECLARE
  within text[] := regexp_match(written, '^(:?[^:.<]+)[.](:?[^:.]+)$');
  owner text := CASE WHEN within IS NOT NULL THEN (coa_internal.find_term(space, proposal, within[1], '{class}')).iri END;
  term record := coa_internal.find_term(space, proposal, coalesce(within[2], written),
                                        CASE WHEN within IS NULL THEN '{class,property}' ELSE '{property}' END::text[]);
  sources jsonb;
  sort record;
BEGIN
  IF term.kind = 'class' THEN
    sources := jsonb_build_array(jsonb_build_object('table', term.definition -> 'table', 'class',
      CASE WHEN term.definition ? 'condition' THEN split_part(term.iri, '#', -1) END));
  ELSE
    SELECT jsonb_agg(jsonb_build_object('table', s.definition -> 'table', 'columns', use -> 'columns', 'link', use -> 'link'))
    INTO sources
    FROM coa_internal.proposed_items(proposal, '{shape}') AS s, jsonb_array_elements(s.definition -> 'properties') AS use
    WHERE s.mentions @> ARRAY[term.iri, coalesce(owner, term.iri)] AND use ->> 'property' = term.iri;
  END IF;
  IF sources IS NULL THEN
    RAISE undefined_object USING MESSAGE = format('class %s has no property %s', within[1], within[2]);
  END IF;
  sources := jsonb_strip_nulls(sources);

  SELECT what, CASE WHEN owner IS NULL THEN '{name}' END::text[] || allowed::text[] AS allowed INTO sort
  FROM (VALUES
    (sources @? '$.class', 'a class with a condition', '{description,synonyms,superclasses,disjoint_with,remove}'),
    (term.kind = 'class', 'a class', '{label,description,synonyms,superclasses,disjoint_with,remove}'),
    (sources @? '$.link.junction', 'a link through a junction table', '{}'),
    (sources @? '$.link', 'a link', '{remove}'),
    (owner IS NOT NULL, 'one class''s use of a property', '{label,description,synonyms,remove}'),
    (true, 'a property', '{label,description,synonyms,remove}')) AS kinds(fits, what, allowed)
  WHERE fits LIMIT 1;
  PERFORM coa_internal.check_changes(changes, sort.allowed, sort.what);
  RETURN jsonb_build_object('term', term.iri, 'changes', changes, 'sources', sources);
END
$$;

CREATE FUNCTION coa_internal.edit_defined_class(of_table bigint, class_name text, changes jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  earlier bigint[] := ARRAY(
    SELECT id FROM coa_internal.suggestions
    WHERE table_id = of_table AND kind = 'class' AND name = class_name AND accepted IS NOT NULL);
  own bigint;
BEGIN
  SELECT coa_internal.suggest(of_table, NULL, 'class',
    coalesce(substring(changes ->> 'name' FROM '([^#:>]*)>?$'), class_name),
    accepted || jsonb_build_object(
      'description', nullif(coalesce(changes ->> 'description', accepted ->> 'description'), ''),
      'synonyms', coalesce('[]' || (changes -> 'synonyms'), accepted -> 'synonyms')),
    'steward', 1, 'set by ' || coa_internal.caller_name())
  INTO own FROM coa_internal.suggestions WHERE id = earlier[1] AND NOT changes ? 'remove';
  PERFORM coa_internal.withdraw_suggestions(array_remove(earlier, own));
END
$$;

CREATE FUNCTION coa_internal.edit_source(in_namespace bigint, source jsonb, changes jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  of_table bigint := (
    SELECT id FROM coa_internal.tables WHERE namespace_id = in_namespace
      AND table_name = source #>> '{table,name}' AND table_schema = source #>> '{table,schema}');
  of_column text := source #>> '{columns,0}';
  new_synonyms text[] := CASE WHEN changes ? 'synonyms' THEN coa_internal.clean_list(
    ARRAY(SELECT jsonb_array_elements_text('[]' || (changes -> 'synonyms'))), 'synonyms') END;
  verdict text := CASE WHEN changes ? 'remove' THEN 'rejected' END;
BEGIN
  IF source ? 'class' THEN
    PERFORM coa_internal.edit_defined_class(of_table, source ->> 'class', changes);
  ELSIF source ? 'link' THEN
    UPDATE coa_internal.joins AS j SET status = verdict FROM coa_internal.tables AS p
    WHERE verdict IS NOT NULL AND j.from_table_id = of_table AND p.id = j.to_table_id
      AND to_jsonb(j.from_columns) = source -> 'columns' AND to_jsonb(j.to_columns) = source #> '{link,columns}'
      AND jsonb_build_object('schema', p.table_schema, 'name', p.table_name) = source #> '{link,table}';
  ELSIF of_column IS NULL THEN
    UPDATE coa_internal.tables
    SET description = nullif(coalesce(changes ->> 'description', description), ''),
        synonyms = nullif(coalesce(new_synonyms, synonyms), '{}'), status = coalesce(verdict, status)
    WHERE id = of_table;
  ELSE
    UPDATE coa_internal.columns
    SET description = nullif(coalesce(changes ->> 'description', description), ''),
        synonyms = nullif(coalesce(new_synonyms, synonyms), '{}'), status = coalesce(verdict, status)
    WHERE table_id = of_table AND column_name = of_column;
  END IF;
  IF changes ? 'label' THEN
    PERFORM coa_internal.suggest(of_table, of_column, 'label', NULL, changes -> 'label', 'steward', 1,
                                 'set by ' || coa_internal.caller_name());
  END IF;
END
$$;

CREATE FUNCTION coa_internal.apply_edits(proposal coa_internal.proposals) RETURNS void
LANGUAGE sql AS $$
  SELECT coa_internal.edit_source(proposal.namespace_id, source, edit -> 'changes')
  FROM jsonb_array_elements(proposal.edits) AS edit, jsonb_array_elements(edit -> 'sources') AS source
$$;

-- Induces again, with the proposal's names and as if its edits had been made.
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
    RAISE SQLSTATE 'COA00';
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

CREATE FUNCTION coa_internal.edit_proposal(wanted bigint, term text, changes jsonb, options jsonb, namespace text)
RETURNS bigint LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  proposal coa_internal.proposals := coa_internal.find_proposal(space, wanted);
  edit jsonb;
  relation text;
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.require(term, 'term'),
    coa_internal.require(changes, 'changes');
  IF proposal.accepted_version IS NOT NULL THEN
    RAISE object_not_in_prerequisite_state USING MESSAGE = format('proposal %s is already accepted', wanted),
      HINT = 'Edit a new one from coa.induce(), or call coa.rename_term() or coa.annotate().';
  END IF;
  PERFORM coa_internal.check_not_stale(proposal);

  edit := coa_internal.resolve_edit(space, proposal, term, changes);
  proposal.edits := proposal.edits || edit;
  FOREACH relation IN ARRAY '{superclasses,disjoint_with}'::text[] LOOP
    CONTINUE WHEN NOT changes ?| ARRAY[relation, 'remove'];
    proposal := coa_internal.with_axioms(space, proposal, edit ->> 'term', relation, changes -> relation);
  END LOOP;
  IF changes ? 'name' THEN
    proposal := coa_internal.renamed(space, proposal, edit ->> 'term', changes ->> 'name');
  END IF;
  proposal := coa_internal.induced_again(space, proposal);
  UPDATE coa_internal.proposals
  SET (upserts, removals, notes, edits, base_version)
    = (proposal.upserts, proposal.removals, proposal.notes, proposal.edits, space.version)
  WHERE id = wanted;
  RETURN wanted;
END
$$;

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

CREATE FUNCTION coa.edit_proposal(proposal bigint, term text, changes jsonb, options jsonb DEFAULT NULL,
                                  namespace text DEFAULT NULL) RETURNS bigint
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.edit_proposal IS
  'Renames, describes, places or removes a class or property in a proposal; returns the proposal''s id';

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
