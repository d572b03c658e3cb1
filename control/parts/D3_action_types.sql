-- Object and link types: names for the ontology's classes and properties, or new ones.

CREATE VIEW coa_internal.sourced_terms AS
SELECT namespace_id, 'class' AS kind, name, iri FROM coa_internal.published_classes
UNION ALL SELECT namespace_id, 'class', name, iri FROM coa_internal.mapped_classes
UNION ALL SELECT namespace_id, 'property', name, iri FROM coa_internal.published_properties
UNION ALL SELECT namespace_id, 'property', name, iri FROM coa_internal.mapped_properties;
COMMENT ON VIEW coa_internal.sourced_terms IS 'The classes and properties that tables give, whatever any ontology adds';

CREATE FUNCTION coa_internal.renamed_term(in_namespace bigint, iri text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN coalesce((
    SELECT CASE kind WHEN 'alias' THEN definition ->> 'term' END FROM coa_internal.items
    WHERE namespace_id = in_namespace AND kind IN ('alias', 'class', 'property') AND name = iri COLLATE "C"
      AND until_version IS NULL
    ORDER BY kind = 'alias' LIMIT 1), iri);
END
$$;
COMMENT ON FUNCTION coa_internal.renamed_term IS 'The IRI that a class or property has now, after any rename_term';

CREATE FUNCTION coa_internal.resolve_term(space coa_internal.namespaces, of_kind text, given text) RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
DECLARE
  inverse boolean := of_kind = 'property' AND starts_with(given, '^');
  wanted text := regexp_replace(btrim(substr(given, 1 + inverse::integer)), '^[:<]|>$', '', 'g');
  type_kind text := CASE of_kind WHEN 'class' THEN 'object_type' ELSE 'link_type' END;
  declared jsonb := (SELECT resolved FROM coa_internal.action_types
                     WHERE (namespace_id, kind, name) = (space.id, type_kind, wanted));
  own text := coa_internal.renamed_term(space.id, space.base_iri || 'schema#' || wanted);
  iris text[];
  known text[];
BEGIN
  IF declared IS NOT NULL THEN
    RETURN jsonb_build_object('iri', declared -> 'iri', 'inverse', inverse <> (declared @> '{"inverse": true}'));
  ELSIF EXISTS (SELECT FROM coa_internal.items
                WHERE namespace_id = space.id AND kind = of_kind AND until_version IS NULL AND name = own COLLATE "C") THEN
    RETURN jsonb_build_object('iri', own, 'inverse', inverse);
  END IF;
  SELECT array_agg(DISTINCT iri) FILTER (WHERE wanted IN (name, iri)), array_agg(DISTINCT name) INTO iris, known
  FROM (SELECT name, iri FROM coa_internal.sourced_terms WHERE namespace_id = space.id AND kind = of_kind
        UNION ALL
        SELECT name, iri FROM coa_internal.imported_terms
        WHERE namespace_id = space.id AND CASE of_kind WHEN 'class' THEN is_class ELSE is_property END) AS terms;
  IF iris IS NULL THEN
    RAISE undefined_object USING MESSAGE = format('%s "%s" does not exist', of_kind, wanted),
      HINT = coa_internal.suggestion(wanted, known, 'Publish the namespace first, as with coa.quickstart.');
  ELSIF cardinality(iris) > 1 THEN
    RAISE ambiguous_alias USING MESSAGE = format('%s "%s" is ambiguous', of_kind, wanted),
      HINT = format('Write <%s>.', array_to_string(iris, '> or <'));
  END IF;
  RETURN jsonb_build_object('iri', iris[1], 'inverse', inverse);
END
$$;
COMMENT ON FUNCTION coa_internal.resolve_term IS
  '{iri, inverse} of a class or property, given as Name, :Name or <iri>, and for a property perhaps after ^';

CREATE FUNCTION coa_internal.class_and_superclasses(in_namespace bigint, class text) RETURNS text[]
LANGUAGE sql STABLE AS $$
  WITH RECURSIVE above (iri) AS (
    SELECT class
    UNION
    SELECT jsonb_array_elements_text(i.definition -> 'superclasses') FROM above JOIN coa_internal.items AS i
      ON (i.namespace_id, i.kind, i.name) = (in_namespace, 'class', above.iri COLLATE "C") AND i.until_version IS NULL)
  SELECT array_agg(iri) FROM above
$$;
COMMENT ON FUNCTION coa_internal.class_and_superclasses IS
  'The IRIs of a published class and of all the classes above it';

-- No rows when the shapes do not describe the link or the classes, as for an imported mapping.
CREATE FUNCTION coa_internal.link_ends(in_namespace bigint, starts text[], link jsonb)
RETURNS TABLE (class text, to_one boolean, from_one boolean) LANGUAGE plpgsql STABLE AS $$
DECLARE
  inverse boolean := link @> '{"inverse": true}';
  family text[] := ARRAY(SELECT unnest(coa_internal.class_and_superclasses(in_namespace, s)) FROM unnest(starts) AS s);
BEGIN
  RETURN QUERY
  SELECT CASE WHEN inverse THEN p.class_iri ELSE p.range END, CASE WHEN inverse THEN keyed ELSE direct END,
    CASE WHEN inverse THEN direct ELSE keyed END
  FROM coa_internal.published_properties AS p
  JOIN coa_internal.published_classes AS c ON (c.namespace_id, c.iri) = (p.namespace_id, p.class_iri),
    LATERAL (SELECT (p.table_schema, p.table_name) = (c.table_schema, c.table_name) AS direct) AS d,
    LATERAL (SELECT direct AND EXISTS (
      SELECT FROM coa_internal.keys AS k JOIN coa_internal.tables AS t ON t.id = k.table_id
      WHERE (t.namespace_id, t.table_schema, t.table_name) = (in_namespace, p.table_schema, p.table_name)
        AND k.present AND k.status = 'approved' AND k.columns <@ p.columns) AS keyed) AS k
  WHERE p.namespace_id = in_namespace AND p.iri = link ->> 'iri' AND p.kind = 'link'
    AND CASE WHEN inverse THEN p.range ELSE p.class_iri END = ANY (family);
  IF NOT FOUND
     AND EXISTS (SELECT FROM coa_internal.published_classes WHERE namespace_id = in_namespace AND iri = ANY (starts))
     AND EXISTS (SELECT FROM coa_internal.published_properties WHERE namespace_id = in_namespace AND iri = link ->> 'iri')
  THEN
    RAISE invalid_object_definition USING
      MESSAGE = format('%s%s is no link from %s', CASE WHEN inverse THEN '^' END, split_part(link ->> 'iri', '#', -1),
                       split_part(starts[1], '#', -1)),
      HINT = 'A link leads from the table that has the foreign key; ^ before it leads back.';
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.link_ends IS
  'Where a link leads from some classes, and whether to one row at most, each way; an error if it leads nowhere';

-- The parts come in the order of parts_in_order.
CREATE FUNCTION coa_internal.resolve_type_part(space coa_internal.namespaces, of_kind text, declaration jsonb, part text,
                                               resolved jsonb)
RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
DECLARE
  term_kind text := CASE of_kind WHEN 'object_type' THEN 'class' ELSE 'property' END;
  given text := declaration ->> part;
  namesake text;
  ends record;
BEGIN
  CASE
    WHEN part = 'name' THEN
      SELECT min(iri) INTO namesake FROM coa_internal.sourced_terms
      WHERE namespace_id = space.id AND kind = term_kind AND name = given;
      RETURN jsonb_build_object('iri', coalesce(namesake, space.base_iri || 'schema#' || given), 'added', namesake IS NULL,
                                'inverse', false);
    WHEN given IS NULL THEN
      RETURN '{}';
    WHEN part IN ('class', 'property') THEN
      IF NOT resolved @> '{"added": true}' AND NOT resolved @> coa_internal.resolve_term(space, term_kind, given) THEN
        RAISE duplicate_object USING MESSAGE = format('%s is already another %s', declaration ->> 'name', term_kind);
      END IF;
      RETURN coa_internal.resolve_term(space, term_kind, given);
    WHEN part = 'includes' THEN
      RETURN (SELECT jsonb_build_object(part, coalesce(jsonb_agg(coa_internal.resolve_term(space, 'class', name) -> 'iri'), '[]'))
              FROM jsonb_array_elements_text(declaration -> part) AS name);
    WHEN part IN ('from', 'to') THEN
      RETURN jsonb_build_object(part, coa_internal.resolve_term(space, 'class', given) -> 'iri');
    WHEN part = 'cardinality' AND resolved ?& '{from,to}' THEN
      SELECT count(*) AS all_ends, bool_or(to_one) FILTER (WHERE fits) AS to_one, bool_or(from_one) FILTER (WHERE fits) AS from_one
      INTO ends FROM coa_internal.link_ends(space.id, ARRAY[resolved ->> 'from'], resolved),
        LATERAL (SELECT class = ANY (coa_internal.class_and_superclasses(space.id, resolved ->> 'to')) AS fits) AS f;
      IF ends.all_ends > 0 AND ends.to_one IS NULL THEN
        RAISE invalid_object_definition USING
          MESSAGE = format('the link does not lead from %s to %s', declaration ->> 'from', declaration ->> 'to');
      ELSIF given LIKE '%to_one' AND NOT ends.to_one OR given LIKE 'one_to%' AND NOT ends.from_one THEN
        RAISE invalid_object_definition USING MESSAGE = format('the keys do not make the link %s', given),
          HINT = format('They make it %s_to_%s.', CASE WHEN ends.from_one THEN 'one' ELSE 'many' END,
                        CASE WHEN ends.to_one THEN 'one' ELSE 'many' END);
      END IF;
      RETURN '{}';
    ELSE
      RETURN '{}';
  END CASE;
END
$$;
COMMENT ON FUNCTION coa_internal.resolve_type_part IS
  'Checks one part of an object or link type, and gives what it adds to the resolved terms';

CREATE FUNCTION coa_internal.rests_on_type(space coa_internal.namespaces, revision coa_internal.action_revisions, type text)
RETURNS boolean LANGUAGE sql STABLE AS $$
  WITH RECURSIVE affected (name) AS (
    SELECT type
    UNION
    SELECT t.name FROM affected AS a JOIN coa_internal.action_types AS t
      ON t.namespace_id = space.id AND t.resolved -> 'includes' ? (space.base_iri || 'schema#' || a.name))
  SELECT EXISTS (
    SELECT FROM affected
    WHERE concat(revision.checks, revision.declaration -> 'trigger', revision.declaration -> 'expected_outcome')
          ~ ('[:#]' || name || '(?![[:alnum:]_-])'))
$$;
COMMENT ON FUNCTION coa_internal.rests_on_type IS
  'Whether an action''s target, links or conditions use the term of a type, or of one that includes it';

CREATE FUNCTION coa_internal.store_type(space coa_internal.namespaces, of_kind text, declared jsonb, content_hash text,
                                        found_terms jsonb)
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  earlier coa_internal.action_types;
BEGIN
  SELECT * INTO earlier FROM coa_internal.action_types WHERE (namespace_id, name) = (space.id, declared ->> 'name');
  IF (earlier.hash, earlier.resolved) = (content_hash, found_terms) THEN
    RETURN 'unchanged';
  END IF;
  DELETE FROM coa_internal.action_types WHERE (namespace_id, name) = (space.id, earlier.name);
  INSERT INTO coa_internal.action_types (namespace_id, name, kind, hash, declaration, resolved, defined_by)
  VALUES (space.id, declared ->> 'name', of_kind, content_hash, declared, found_terms, coa_internal.caller_name());
  PERFORM coa_internal.record_step(space.id, NULL, NULL, 'type_defined',
                                   jsonb_build_object('hash', content_hash, 'declaration', declared));
  -- An action was tried on the members that the type had.
  PERFORM coa_internal.start_trial(a, jsonb_build_object('type', earlier.name))
  FROM coa_internal.actions AS a JOIN coa_internal.action_revisions AS v ON v.id = a.revision_id
  WHERE a.namespace_id = space.id AND earlier.resolved <> found_terms AND coa_internal.rests_on_type(space, v, earlier.name);
  RETURN CASE WHEN earlier.name IS NULL THEN 'created' ELSE 'replaced' END;
END
$$;
COMMENT ON FUNCTION coa_internal.store_type IS
  'Stores a type and puts the actions that it changes in shadow; returns "created", "replaced" or "unchanged"';

-- Tables share a property, so a link type that binds to one gives it no domain or range.
CREATE FUNCTION coa_internal.type_axioms(type coa_internal.action_types, own text) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT concat(
    CASE WHEN added THEN format('<%s> a owl:%s . ', own, CASE type.kind WHEN 'object_type' THEN 'Class' ELSE 'ObjectProperty' END) END,
    CASE WHEN added AND description <> 'null' THEN format('<%s> rdfs:comment %s . ', own, description) END,
    CASE WHEN NOT added THEN NULL
         WHEN iri = own AND type.kind = 'link_type'
           THEN format('<%s> rdfs:domain <%s> ; rdfs:range <%s> . ', own, type.resolved ->> 'from', type.resolved ->> 'to')
         WHEN iri = own THEN NULL
         WHEN type.kind = 'object_type' THEN format('<%s> rdfs:subClassOf <%s> . ', iri, own)
         WHEN type.resolved @> '{"inverse": true}' THEN format('[ owl:inverseOf <%s> ] rdfs:subPropertyOf <%s> . ', iri, own)
         ELSE format('<%s> rdfs:subPropertyOf <%s> . ', iri, own) END,
    (SELECT string_agg(format('<%s> rdfs:subClassOf <%s> . ', member, iri), '')
     FROM jsonb_array_elements_text(type.resolved -> 'includes') AS member))
  FROM (SELECT type.resolved ->> 'iri', type.resolved @> '{"added": true}', type.declaration -> 'description')
    AS t (iri, added, description)
$$;
COMMENT ON FUNCTION coa_internal.type_axioms IS 'What an object or link type adds to the ontology, as Turtle';

CREATE FUNCTION coa_internal.publish_types(space coa_internal.namespaces) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  ontology constant text := 'urn:coa:action-types';
  axioms text := (SELECT string_agg(coa_internal.type_axioms(t, space.base_iri || 'schema#' || t.name), '' ORDER BY t.name)
                  FROM coa_internal.action_types AS t WHERE t.namespace_id = space.id);
BEGIN
  IF axioms <> '' THEN
    PERFORM coa_internal.import_ontology(
      '@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . ' || axioms,
      'turtle', jsonb_build_object('iri', ontology), space.name);
  ELSIF EXISTS (SELECT FROM coa_internal.imported_ontologies WHERE namespace_id = space.id AND iri = ontology) THEN
    PERFORM coa_internal.drop_ontology(ontology, NULL, space.name);
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.publish_types IS
  'Publishes the terms that the types add as one imported ontology, which queries reason with like any other';

CREATE FUNCTION coa_internal.drop_action_type(wanted text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace((coa_internal.open_to_govern(namespace, 'steward')).name, 'steward');
  dropped coa_internal.action_types;
  users text;
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.require(wanted, 'name');
  DELETE FROM coa_internal.action_types WHERE (namespace_id, name) = (space.id, wanted) RETURNING * INTO dropped;
  IF NOT FOUND THEN
    RAISE undefined_object USING MESSAGE = format('type "%s" does not exist', wanted),
      HINT = coa_internal.suggestion(wanted, ARRAY(SELECT name FROM coa_internal.action_types WHERE namespace_id = space.id),
                                     'The view coa.action_types lists them.');
  END IF;
  SELECT string_agg(name, ', ' ORDER BY name) INTO users
  FROM (SELECT name, declaration FROM coa_internal.action_types WHERE namespace_id = space.id
        UNION ALL
        SELECT v.name, v.declaration FROM coa_internal.actions AS a JOIN coa_internal.action_revisions AS v ON v.id = a.revision_id
        WHERE a.namespace_id = space.id) AS d
  WHERE dropped.resolved @> '{"added": true}' AND wanted = ANY (regexp_split_to_array(
    concat_ws(' ', declaration -> 'target', declaration -> 'from', declaration -> 'to', declaration -> 'class',
              declaration -> 'property', declaration -> 'includes', declaration #> '{blast_radius,links}'), '[]["\s,:/^]+'));
  IF users IS NOT NULL THEN
    RAISE dependent_objects_still_exist USING MESSAGE = format('cannot drop type "%s", which others use', wanted),
      DETAIL = format('They are: %s.', users);
  END IF;
  PERFORM coa_internal.publish_types(space),
    coa_internal.record_step(space.id, NULL, NULL, 'type_dropped', jsonb_build_object('name', wanted));
END
$$;
COMMENT ON FUNCTION coa_internal.drop_action_type IS
  'For coa.drop_action_type: deletes a type that nothing uses, and publishes the rest again';

CREATE FUNCTION coa.drop_action_type(name text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_action_type IS 'Drops an object or link type, with any term that it added to the ontology';
