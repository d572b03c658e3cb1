-- Listing, granting and dropping stored graphs.

CREATE VIEW coa.graphs WITH (security_barrier) AS
SELECT n.name AS namespace, nullif(g.iri, '') COLLATE "default" AS graph, 'coa_graphs'::text AS table_schema,
  g.table_name, CASE WHEN access.readable AND NOT row_security_active(c.oid) THEN g.triples END AS triples,
  access.readable, g.loaded_at, g.loaded_by
FROM coa_internal.visible_namespaces AS n
JOIN coa_internal.graphs AS g ON g.namespace_id = n.id
LEFT JOIN pg_class AS c ON c.relname = g.table_name::name AND c.relnamespace = to_regnamespace('coa_graphs'),
  LATERAL (SELECT coalesce(has_table_privilege(c.oid, 'SELECT'), false) AS readable) AS access;
COMMENT ON VIEW coa.graphs IS 'The stored graphs and their tables; the default graph has no name';
GRANT SELECT ON coa.graphs TO PUBLIC;

CREATE FUNCTION coa_internal.existing_graph(space coa_internal.namespaces, given text) RETURNS coa_internal.graphs
LANGUAGE plpgsql STABLE AS $$
DECLARE
  wanted text := coa_internal.graph_iri(space, given);
  graph coa_internal.graphs;
BEGIN
  SELECT * INTO graph FROM coa_internal.graphs WHERE namespace_id = space.id AND iri = wanted;
  IF NOT FOUND THEN
    RAISE undefined_object USING
      MESSAGE = format('namespace "%s" has no stored %s', space.name,
                       CASE wanted WHEN '' THEN 'default graph' ELSE format('graph <%s>', wanted) END),
      HINT = coa_internal.suggestion(
        wanted, ARRAY(SELECT iri FROM coa_internal.graphs WHERE namespace_id = space.id AND iri <> ''),
        'The view coa.graphs lists them.');
  END IF;
  RETURN graph;
END
$$;
COMMENT ON FUNCTION coa_internal.existing_graph IS
  'The stored graph that an argument names, or an error with the nearest names';

CREATE FUNCTION coa_internal.grant_graph(grantee text, graph_name text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  EXECUTE format('GRANT SELECT ON %s TO %I', coa_internal.graph_table(coa_internal.existing_graph(space, graph_name)),
                 coa_internal.existing_role(grantee));
END
$$;
COMMENT ON FUNCTION coa_internal.grant_graph IS 'For coa.grant_graph: grants SELECT on a stored graph''s table';

CREATE FUNCTION coa_internal.revoke_graph(grantee text, graph_name text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  target text := coa_internal.graph_table(coa_internal.existing_graph(space, graph_name));
  matched text := coa_internal.existing_role(grantee);
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  EXECUTE format('REVOKE SELECT ON %s FROM %I CASCADE', target, matched);
  IF has_table_privilege(matched, target, 'SELECT') THEN
    RAISE WARNING 'role "%" can still read the graph', matched USING
      DETAIL = format('It is a superuser, or has SELECT on %s through another role or from another grantor.', target);
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.revoke_graph IS
  'For coa.revoke_graph: revokes SELECT on a stored graph''s table, and warns if the role can still read it';

CREATE FUNCTION coa_internal.drop_graph(graph_name text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  PERFORM coa_internal.forget_graph(coa_internal.existing_graph(space, graph_name));
  PERFORM coa_internal.invalidate_namespace(space);
END
$$;
COMMENT ON FUNCTION coa_internal.drop_graph IS
  'For coa.drop_graph: drops a stored graph''s table, and has backends forget it';

CREATE FUNCTION coa.grant_graph(role text, graph text DEFAULT NULL, options jsonb DEFAULT NULL,
                                namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.grant_graph IS 'Lets a role read a stored graph, the default one if none is named';

CREATE FUNCTION coa.revoke_graph(role text, graph text DEFAULT NULL, options jsonb DEFAULT NULL,
                                 namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.revoke_graph IS 'Takes back what grant_graph or load_graph gave to a role';

CREATE FUNCTION coa.drop_graph(graph text DEFAULT NULL, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_graph IS 'Drops a stored graph with its grants, the default one if none is named';

CREATE FUNCTION coa_runtime.ontology_triples(namespace text) RETURNS SETOF coa_runtime.triple
  LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_ontology_triples';
COMMENT ON FUNCTION coa_runtime.ontology_triples IS
  'The graph <urn:coa:ontology> of a namespace that the caller may read.';
