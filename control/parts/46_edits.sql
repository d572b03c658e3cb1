-- Editing a proposal. An edit is a change to the steward's facts, which is tried out and undone while the proposal is
-- open, and made for good when it is accepted. So it outlasts later inductions. Names need no fact, since induction
-- keeps those that are published.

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
COMMENT ON FUNCTION coa_internal.with_axioms IS
  'A proposal in which a class has these superclasses, or is disjoint with these classes';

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
COMMENT ON FUNCTION coa_internal.check_changes IS
  'Refuses an edit that is malformed, or that this sort of term does not take';

-- A source has a table and, as the term needs, a class by condition, columns or a link.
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
COMMENT ON FUNCTION coa_internal.resolve_edit IS
  'Checks an edit, and finds what its term comes from: {term, changes, sources}';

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
COMMENT ON FUNCTION coa_internal.edit_defined_class IS
  'Applies an edit to the suggestion behind a class that a condition defines';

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
  ELSIF verdict IS NULL THEN
    PERFORM coa_internal.set_words(of_table, of_column, changes ->> 'description', new_synonyms, NULL);
  ELSIF of_column IS NULL THEN
    UPDATE coa_internal.tables SET status = verdict WHERE id = of_table;
  ELSE
    UPDATE coa_internal.columns SET status = verdict WHERE table_id = of_table AND column_name = of_column;
  END IF;
  IF changes ? 'label' THEN
    PERFORM coa_internal.suggest(of_table, of_column, 'label', NULL, changes -> 'label', 'steward', 1,
                                 'set by ' || coa_internal.caller_name());
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.edit_source IS
  'Applies an edit to the table, column, join or defined class that a term comes from';

CREATE FUNCTION coa_internal.apply_edits(proposal coa_internal.proposals) RETURNS void
LANGUAGE sql AS $$
  SELECT coa_internal.edit_source(proposal.namespace_id, source, edit -> 'changes')
  FROM jsonb_array_elements(proposal.edits) AS edit, jsonb_array_elements(edit -> 'sources') AS source
$$;
COMMENT ON FUNCTION coa_internal.apply_edits IS 'Turns a proposal''s edits into a steward''s facts';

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
COMMENT ON FUNCTION coa_internal.edit_proposal IS 'The body of coa.edit_proposal, run as the extension''s owner';

CREATE FUNCTION coa.edit_proposal(proposal bigint, term text, changes jsonb, options jsonb DEFAULT NULL,
                                  namespace text DEFAULT NULL) RETURNS bigint
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.edit_proposal IS
  'Renames, describes, places or removes a class or property in a proposal; returns the proposal''s id';
