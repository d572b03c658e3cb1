CREATE FUNCTION coa.explain(query text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
  RETURNS TABLE (kind text, subject text, detail text) LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_explain';
COMMENT ON FUNCTION coa.explain IS
  'The SQL that a SPARQL query would run for you now, the source of each variable, and why each join or DISTINCT stays.';
