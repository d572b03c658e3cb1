-- The published version as Turtle.

CREATE FUNCTION coa.export_ontology(options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS text
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_export_ontology';
COMMENT ON FUNCTION coa.export_ontology IS 'The current version''s OWL ontology and SHACL shapes, in Turtle';

CREATE FUNCTION coa.export_mapping(options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS text
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_export_mapping';
COMMENT ON FUNCTION coa.export_mapping IS 'The current version''s mapping, as R2RML in Turtle';
