-- Answers in the standard formats. Both run as the caller.

CREATE FUNCTION coa_internal.dataset_options(options jsonb) RETURNS TABLE (kind text, graph text)
LANGUAGE plpgsql STABLE AS $$
BEGIN
  PERFORM coa_internal.check_options(options, '{default_graphs,named_graphs}');
  RETURN QUERY SELECT key, unnest(coa_internal.list_option(options, key))
  FROM jsonb_object_keys(nullif(options, 'null')) AS key;
END
$$;
COMMENT ON FUNCTION coa_internal.dataset_options IS
  'The graphs that the options "default_graphs" and "named_graphs" list, one to a row';

CREATE FUNCTION coa.sparql_text(query text, format text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
  RETURNS text LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_sparql_text';
COMMENT ON FUNCTION coa.sparql_text IS
  'The answer to a SPARQL query as one document: json, xml, csv or tsv; or turtle, ntriples or rdfxml for a graph.';

CREATE FUNCTION coa.export_graph(options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
  RETURNS SETOF text LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_export_graph';
COMMENT ON FUNCTION coa.export_graph IS
  'All the mapped and stored triples that the caller may read, one N-Quads line per row.';
