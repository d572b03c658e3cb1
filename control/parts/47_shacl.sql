-- SHACL. All of it runs as the caller.

CREATE FUNCTION coa.validate_graph(shapes text DEFAULT NULL, base text DEFAULT NULL, options jsonb DEFAULT NULL,
                                   namespace text DEFAULT NULL)
RETURNS text LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_validate_graph';
COMMENT ON FUNCTION coa.validate_graph IS
  'Checks the rows and the default graph against SHACL shapes, by default the published ones; returns a Turtle report';

CREATE FUNCTION coa.violations(shapes text DEFAULT NULL, base text DEFAULT NULL, options jsonb DEFAULT NULL,
                               namespace text DEFAULT NULL)
RETURNS TABLE (focus_node text, path text, value text, message text, severity text, component text, shape text)
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_violations';
COMMENT ON FUNCTION coa.violations IS 'The results of validate_graph, one per row';

CREATE FUNCTION coa.shapes_to_sql(shapes text DEFAULT NULL, base text DEFAULT NULL, options jsonb DEFAULT NULL,
                                  namespace text DEFAULT NULL)
RETURNS TABLE (shape text, path text, component text, sql text)
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_shapes_to_sql';
COMMENT ON FUNCTION coa.shapes_to_sql IS 'For each SHACL constraint, the SQL that finds what breaks it';
