-- Graphs under urn:coa: that are derived from the catalog at each query, and stored nowhere.

CREATE TYPE coa_internal.triple AS (s text, p text, o text);
COMMENT ON TYPE coa_internal.triple IS 'A triple of a derived graph, whose predicate is a prefixed name';

CREATE TABLE coa_internal.graph_parts (
  graph text NOT NULL,
  function_name text NOT NULL,
  predicate text NOT NULL,  -- A prefixed name.
  object_type text NOT NULL,  -- 'iri', or a datatype.
  PRIMARY KEY (graph, function_name, predicate)
);
COMMENT ON TABLE coa_internal.graph_parts IS
  'The functions that make up each derived graph, with their predicates and the type of each one''s objects';

CREATE FUNCTION coa_internal.expanded(name text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce(CASE split_part(name, ':', 1)
  WHEN 'coa' THEN 'urn:coa:schema#'
  WHEN 'prov' THEN 'http://www.w3.org/ns/prov#'
  WHEN 'rdf' THEN 'http://www.w3.org/1999/02/22-rdf-syntax-ns#'
  WHEN 'rdfs' THEN 'http://www.w3.org/2000/01/rdf-schema#'
  WHEN 'owl' THEN 'http://www.w3.org/2002/07/owl#'
  WHEN 'xsd' THEN 'http://www.w3.org/2001/XMLSchema#'
  WHEN 'skos' THEN 'http://www.w3.org/2004/02/skos/core#'
  WHEN 'sh' THEN 'http://www.w3.org/ns/shacl#' END || substr(name, nullif(strpos(name, ':'), 0) + 1), name);
COMMENT ON FUNCTION coa_internal.expanded IS
  'A name with one of the prefixes that queries know, or with coa:, in full; any other text stays as it is';

-- That function takes a namespace, and the one predicate that is wanted or NULL. It runs as coa's owner, and returns
-- only triples that the caller may see. It may repeat them, and return others than the wanted ones.
CREATE FUNCTION coa_internal.add_graph_part(graph text, function_name text, object_types jsonb) RETURNS void
LANGUAGE sql AS $$
  INSERT INTO coa_internal.graph_parts
  SELECT graph, function_name, key, coa_internal.expanded(value) FROM jsonb_each_text(object_types)
$$;
COMMENT ON FUNCTION coa_internal.add_graph_part IS
  'Registers a function as a part of a derived graph while the extension is installed';

-- A part is called once for each triple pattern, and these two spare it the same work. Outside such a query nothing is
-- kept.
CREATE FUNCTION coa_internal.remembered(name text, value anyarray) RETURNS anyarray
LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'coa_remembered';
COMMENT ON FUNCTION coa_internal.remembered IS
  'Keeps an array under a name, for the same caller, until the query on a derived graph ends';
CREATE FUNCTION coa_internal.recalled(name text, typed anyarray) RETURNS anyarray
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_recalled';
COMMENT ON FUNCTION coa_internal.recalled IS
  'The array that remembered() keeps under a name, or NULL; the second argument gives its type';

CREATE FUNCTION coa_internal.node(kind text, first text, second text DEFAULT NULL, third text DEFAULT NULL) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN 'urn:coa:' || kind || ':' || coa_internal.encode_iri_segment(first)
  || coalesce(':' || coa_internal.encode_iri_segment(second), '')
  || coalesce(':' || coa_internal.encode_iri_segment(third), '');
COMMENT ON FUNCTION coa_internal.node IS
  'The urn:coa: IRI of something in the catalog; parts that are NULL at the end are left out';

CREATE FUNCTION coa_internal.xsd_time(moment timestamptz) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE RETURN (to_json(moment AT TIME ZONE 'UTC') #>> '{}') || 'Z';
COMMENT ON FUNCTION coa_internal.xsd_time IS 'A time as an xsd:dateTime in UTC';

CREATE FUNCTION coa_internal.agent_triples(role_name text) RETURNS SETOF coa_internal.triple
LANGUAGE sql IMMUTABLE AS $$
  SELECT coa_internal.node('agent', role_name), p, o
  FROM (VALUES ('rdf:type', coa_internal.expanded('prov:Agent')), ('rdfs:label', role_name)) AS t(p, o)
$$;
COMMENT ON FUNCTION coa_internal.agent_triples IS 'The triples that describe a role as a prov:Agent';
