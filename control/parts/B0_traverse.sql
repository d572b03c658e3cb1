-- The walk of the ontology and of linked rows.

CREATE TYPE coa.edge AS (
  depth integer,
  subject text,
  subject_label text,
  subject_type text,
  predicate text,
  predicate_label text,
  object text,
  object_label text,
  object_type text,
  truncated boolean
);
COMMENT ON TYPE coa.edge IS 'What coa.traverse returns: one link, and whether others like it were left out';

CREATE FUNCTION coa.traverse(
  iri text, depth integer DEFAULT 1, direction text DEFAULT 'both', options jsonb DEFAULT NULL,
  namespace text DEFAULT NULL)
RETURNS SETOF coa.edge LANGUAGE c ROWS 100 AS 'MODULE_PATHNAME', 'coa_traverse';
COMMENT ON FUNCTION coa.traverse IS 'Walks the links around a row or a term of the ontology, as the caller';
