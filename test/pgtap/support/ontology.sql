-- Short ways to write axioms about the library.

CREATE FUNCTION prefixes() RETURNS text RETURN
  '@prefix : <https://coa.example/library/schema#> . @prefix owl: <http://www.w3.org/2002/07/owl#> . '
  '@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> . ';

CREATE FUNCTION axioms(turtle text, ontology text DEFAULT 'urn:test')
RETURNS TABLE (line integer, axiom text, effect text, reason text) LANGUAGE sql AS $$
  SELECT * FROM coa.import_ontology(prefixes() || format('<%s> a owl:Ontology . ', ontology) || turtle)
$$;

CREATE FUNCTION iri(table_name text, id bigint) RETURNS text
RETURN 'https://coa.example/library/' || table_name || '/' || id;
