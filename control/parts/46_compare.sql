-- Comparing a proposal or a version with another, and drawing one.

-- An induced triples map and a property add nothing to their shapes.
CREATE FUNCTION coa_internal.facets_of(item jsonb, vocabulary text)
RETURNS TABLE (kind text, term text, summary text, aspects jsonb) LANGUAGE sql STABLE AS $$
  WITH parts AS (
    SELECT item ->> 'kind' AS kind, replace(item ->> 'name', vocabulary, ':') AS name, d,
      quote_ident(d #>> '{table,schema}') || '.' || quote_ident(d #>> '{table,name}') AS source
    FROM (SELECT replace(item ->> 'definition', vocabulary, ':')::jsonb AS d OFFSET 0) AS stored)
  SELECT kind, name, source || coalesce(' where ' || (d #>> '{condition,predicate}'), ''),
    (d - '{words,table,condition}'::text[]) || ((d -> 'words') - 'origin')
    || jsonb_build_object('table', source, 'condition', d #> '{condition,predicate}')
  FROM parts WHERE kind = 'class'
  UNION ALL
  SELECT 'property', (d ->> 'class') || '.' || ltrim(use ->> 'property', ':'),
    coalesce('link to ' || (use #>> '{link,class}'),
             format('%s.%I, %s', source, use #>> '{columns,0}', use ->> 'sql_type')),
    (use - '{property,words,link}'::text[]) || ((use -> 'words') - 'origin')
    || jsonb_build_object('range', use #> '{link,class}', 'parent_columns', use #> '{link,columns}')
  FROM parts, jsonb_array_elements(d -> 'properties') AS use WHERE kind = 'shape'
  UNION ALL
  SELECT 'key', source || ' ' || replace(translate(key::text, '[]', '()'), '"', ''), 'trusted by queries', '{}'
  FROM parts, jsonb_array_elements(d -> 'asserted_keys') AS key WHERE kind = 'triples_map' AND NOT d ? 'imported'
  UNION ALL
  SELECT 'mapping', name, coalesce(source, d #>> '{query,text}'), d
  FROM parts WHERE kind = 'triples_map' AND d ? 'imported'
  UNION ALL
  SELECT kind, source, d ->> 'predicate', jsonb_build_object('predicate', d -> 'predicate')
  FROM parts WHERE kind = 'filter'
  UNION ALL
  SELECT 'axiom', concat_ws(' ', triple ->> 0, regexp_replace(triple ->> 1, '^.*[#/]', ''),
                            coalesce(triple #>> '{2,1}', triple ->> 2)), split_part(name, ' ', 1), '{}'
  FROM parts, jsonb_array_elements(d) AS triple
  WHERE kind = 'axioms' AND jsonb_typeof(d) = 'array' AND jsonb_typeof(triple -> 0) = 'string'
  UNION ALL
  SELECT kind, name, coalesce(d ->> 'expression', d ->> 'term', d ->> 'question'), d
  FROM parts WHERE kind NOT IN ('class', 'property', 'shape', 'triples_map', 'filter', 'axioms')
$$;
COMMENT ON FUNCTION coa_internal.facets_of IS 'What an item says, in a steward''s terms, for comparing versions';

CREATE FUNCTION coa_internal.differences(space coa_internal.namespaces, earlier jsonb, later jsonb)
RETURNS TABLE (change text, kind text, term text, aspect text, before text, after text)
LANGUAGE plpgsql STABLE SET enable_nestloop = off SET jit = off AS $$
#variable_conflict use_column
DECLARE
  vocabulary text := space.base_iri || 'schema#';
  renaming record;
BEGIN
  FOR renaming IN
    SELECT old.kind, old.name, alias.definition ->> 'term' AS new_name
    FROM jsonb_to_recordset(later) AS alias(kind text, name text, definition jsonb)
    JOIN jsonb_to_recordset(earlier) AS old(kind text, name text) USING (name)
    WHERE alias.kind = 'alias' AND old.kind IN ('class', 'property') ORDER BY old.name
  LOOP
    RETURN QUERY VALUES ('renamed', renaming.kind, replace(renaming.new_name, vocabulary, ':'), 'name',
                         replace(renaming.name, vocabulary, ':'), replace(renaming.new_name, vocabulary, ':'));
    earlier := coa_internal.with_new_name(earlier::text, space.base_iri, renaming.name, renaming.new_name);
  END LOOP;

  RETURN QUERY
  WITH old AS (SELECT DISTINCT f.* FROM jsonb_array_elements(earlier) AS i, coa_internal.facets_of(i, vocabulary) AS f),
    new AS (SELECT DISTINCT f.* FROM jsonb_array_elements(later) AS i, coa_internal.facets_of(i, vocabulary) AS f)
  SELECT CASE WHEN old.aspects IS NULL THEN 'added' WHEN new.aspects IS NULL THEN 'removed' ELSE 'changed' END,
    kind, term, key, CASE WHEN key IS NULL THEN old.summary ELSE old.aspects ->> key END,
    CASE WHEN key IS NULL THEN new.summary ELSE new.aspects ->> key END
  FROM old FULL JOIN new USING (kind, term) LEFT JOIN jsonb_object_keys(old.aspects || new.aspects) AS key ON true
  WHERE key IS NULL AND old.aspects IS DISTINCT FROM new.aspects OR old.aspects -> key IS DISTINCT FROM new.aspects -> key
  ORDER BY term COLLATE "C", kind, key;
END
$$;
COMMENT ON FUNCTION coa_internal.differences IS
  'What differs between two lists of items; a renamed term is compared under its new name';

CREATE FUNCTION coa_internal.diff(wanted bigint, options jsonb, namespace text)
RETURNS TABLE (change text, kind text, term text, aspect text, published text, proposed text)
LANGUAGE plpgsql SET enable_nestloop = off SET jit = off AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'steward');
  proposal coa_internal.proposals := coa_internal.find_proposal(space, wanted);
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  RETURN QUERY SELECT * FROM coa_internal.differences(space, (
    SELECT jsonb_agg(i) FROM coa_internal.items AS i
    WHERE i.namespace_id = space.id AND i.until_version IS NULL AND (i.kind, i.name) IN (
      SELECT * FROM jsonb_to_recordset(proposal.upserts || proposal.removals) AS c(kind text, name text))),
    proposal.upserts);
END
$$;
COMMENT ON FUNCTION coa_internal.diff IS 'The body of coa.diff, run as the extension''s owner';

CREATE FUNCTION coa_internal.diff_versions(from_version bigint, to_version bigint, options jsonb, namespace text)
RETURNS TABLE (change text, kind text, term text, aspect text, before text, after text) LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'reader');
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.require(from_version, 'from_version'),
    coa_internal.check_version(space, from_version, 0), coa_internal.check_version(space, to_version, 0);
  RETURN QUERY
  SELECT d.* FROM (
    SELECT jsonb_agg(i) FILTER (WHERE life @> from_version) AS earlier,
      jsonb_agg(i) FILTER (WHERE NOT life @> from_version) AS later
    FROM coa_internal.items AS i, int8range(i.since_version, i.until_version) AS life
    WHERE i.namespace_id = space.id AND (life @> from_version) <> (life @> coalesce(to_version, space.version))
  ) AS changed, coa_internal.differences(space, earlier, later) AS d;
END
$$;
COMMENT ON FUNCTION coa_internal.diff_versions IS 'The body of coa.diff_versions, run as the extension''s owner';

CREATE FUNCTION coa_internal.class_diagram(namespace text, upserts jsonb, removals jsonb, classes text[],
                                           attributes boolean) RETURNS text
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_class_diagram';
COMMENT ON FUNCTION coa_internal.class_diagram IS
  'Draws the current version with a change applied, as a Mermaid class diagram';

CREATE FUNCTION coa_internal.mermaid(wanted bigint, options jsonb, namespace text) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces :=
    coa_internal.open_namespace(namespace, CASE WHEN wanted IS NULL THEN 'reader' ELSE 'steward' END);
  proposal coa_internal.proposals := coa_internal.proposal_or_current(space, wanted);
  classes jsonb := '[]' || coalesce(options -> 'classes', '[]');
BEGIN
  PERFORM coa_internal.check_options(options, '{attributes,classes}');
  IF NOT coa_internal.is_list_of_words(classes) THEN
    RAISE invalid_parameter_value USING MESSAGE = 'option "classes" must be a list of names';
  END IF;
  RETURN coa_internal.class_diagram(space.name, proposal.upserts, proposal.removals,
    ARRAY(SELECT jsonb_array_elements_text(classes)), coa_internal.boolean_option(options, 'attributes', true));
END
$$;
COMMENT ON FUNCTION coa_internal.mermaid IS 'The body of coa.mermaid, run as the extension''s owner';

CREATE FUNCTION coa.diff(proposal bigint, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS TABLE (change text, kind text, term text, aspect text, published text, proposed text)
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.diff IS 'What a proposal would add, remove, rename or change in the current version';

CREATE FUNCTION coa.diff_versions(from_version bigint, to_version bigint DEFAULT NULL, options jsonb DEFAULT NULL,
                                  namespace text DEFAULT NULL)
RETURNS TABLE (change text, kind text, term text, aspect text, before text, after text)
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.diff_versions IS 'What differs between a version and another, by default the current one';

CREATE FUNCTION coa.mermaid(proposal bigint DEFAULT NULL, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS text LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.mermaid IS 'A Mermaid class diagram of a proposal, or else of the current version';
