-- Loading documents into stored graphs.

CREATE TYPE coa_internal.triple_batch AS (
  graph text, s text[], p text[], o text[], lang text[], subject_type text[], object_type text[]
);
COMMENT ON TYPE coa_internal.triple_batch IS 'A set of one graph''s triples, as an array for each column';

CREATE FUNCTION coa_internal.check_document_size(bytes integer) RETURNS void
LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'coa_check_document_size';
COMMENT ON FUNCTION coa_internal.check_document_size IS 'Refuses an RDF document that is too long to read';

CREATE FUNCTION coa_internal.read_batches(document text, format text, base text, namespace_base text, load bigint,
                                          default_graph text, other_graphs text[])
RETURNS SETOF coa_internal.triple_batch LANGUAGE c AS 'MODULE_PATHNAME', 'coa_read_batches';
COMMENT ON FUNCTION coa_internal.read_batches IS
  'Parses a whole RDF document, and only then returns its triples in batches';

CREATE FUNCTION coa_internal.graph_iri(space coa_internal.namespaces, given text) RETURNS text
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
  reference text := regexp_replace(btrim(given, E' \t\r\n'), '^<(.*)>$', '\1');
  iri text := coa_runtime.resolve_iri(reference, space.base_iri);
BEGIN
  IF given IS NULL THEN
    RETURN '';
  ELSIF reference = '' OR iri IS NULL THEN
    RAISE invalid_parameter_value USING MESSAGE = format('invalid graph IRI "%s"', given),
      HINT = 'Give an IRI with no spaces, or NULL for the default graph.';
  END IF;
  RETURN iri;
END
$$;
COMMENT ON FUNCTION coa_internal.graph_iri IS
  'The IRI that an argument names, as a query would read it; empty for NULL, the default graph';

CREATE FUNCTION coa_internal.add_shapes(in_graph bigint, batch coa_internal.triple_batch) RETURNS void
LANGUAGE sql AS $$
  INSERT INTO coa_internal.graph_shapes AS shape (graph_id, id, subject_type, object_type, predicates)
  SELECT in_graph,
    coalesce(known.id, (SELECT count(*) FROM coa_internal.graph_shapes WHERE graph_id = in_graph)
                       + row_number() OVER (PARTITION BY known.id IS NULL ORDER BY subject_type, object_type)),
    subject_type, object_type, used.predicates
  FROM (
    SELECT subject_type, object_type, array_agg(p) AS predicates
    FROM (SELECT unnest(batch.subject_type) AS subject_type, unnest(batch.object_type) AS object_type,
                 unnest(batch.p) AS p
          GROUP BY 1, 2, 3) AS t
    GROUP BY 1, 2
  ) AS used
  LEFT JOIN (SELECT * FROM coa_internal.graph_shapes WHERE graph_id = in_graph) AS known
    USING (subject_type, object_type)
  ON CONFLICT (graph_id, id) DO UPDATE
  SET predicates = ARRAY(SELECT DISTINCT unnest(shape.predicates || excluded.predicates))
$$;
COMMENT ON FUNCTION coa_internal.add_shapes IS
  'Adds the term types and predicates of a batch to the shapes of its graph';

-- The function's SET confines the one below to this call.
CREATE FUNCTION coa_internal.add_triples(graph coa_internal.graphs, batch coa_internal.triple_batch) RETURNS bigint
LANGUAGE plpgsql SET jit = off SET enable_nestloop = on SET enable_mergejoin = off AS $$
DECLARE
  added bigint;
BEGIN
  PERFORM coa_internal.add_shapes(graph.id, batch);
  -- The statistics know nothing of this load. Only a small batch should look its triples up one by one.
  PERFORM set_config('enable_nestloop', (cardinality(batch.s) < least(1000, graph.triples))::text, true);
  EXECUTE format($insert$
    INSERT INTO %1$s
    SELECT t.s, t.p, t.o, t.lang, shape.id
    FROM (SELECT unnest($2) AS s, unnest($3) AS p, unnest($4) AS o, unnest($5) AS lang,
                 unnest($6) AS subject_type, unnest($7) AS object_type) AS t
    JOIN coa_internal.graph_shapes AS shape USING (subject_type, object_type)
    WHERE shape.graph_id = $1 AND NOT EXISTS (
      SELECT FROM %1$s AS old WHERE (old.s, old.p, old.o, old.lang, old.shape) = (t.s, t.p, t.o, t.lang, shape.id))
  $insert$, coa_internal.graph_table(graph))
  USING graph.id, batch.s, batch.p, batch.o, batch.lang, batch.subject_type, batch.object_type;
  GET DIAGNOSTICS added = ROW_COUNT;
  UPDATE coa_internal.graphs SET triples = triples + added WHERE id = graph.id;
  RETURN added;
END
$$;
COMMENT ON FUNCTION coa_internal.add_triples IS
  'Inserts the triples of a batch that a stored graph lacks, and counts them';

CREATE FUNCTION coa_internal.load_graph(document text, document_format text, graph_name text, base text, options jsonb,
                                        namespace text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  batches refcursor;
  batch coa_internal.triple_batch;
  graph coa_internal.graphs;
  loaded bigint[] := '{}';
  replacing boolean;
  added bigint := 0;
BEGIN
  PERFORM coa_internal.check_options(options, '{replace}'), coa_internal.require(document, 'document');
  replacing := coa_internal.boolean_option(options, 'replace', false);
  -- The reader checks too, but only after the cursor has made copies.
  PERFORM coa_internal.check_document_size(octet_length(document));
  PERFORM coa_internal.prepare_schema('coa_graphs', 'stored graphs');

  -- A FOR loop would hold many batches at once.
  OPEN batches NO SCROLL FOR
    SELECT * FROM coa_internal.read_batches(
      document, coalesce(document_format, 'turtle'), coalesce(nullif(base, ''), space.base_iri), space.base_iri,
      nextval('coa_internal.graph_loads'), coa_internal.graph_iri(space, graph_name),
      ARRAY(SELECT iri FROM coa_internal.graphs WHERE namespace_id = space.id));
  LOOP
    FETCH batches INTO batch;
    EXIT WHEN NOT FOUND;
    graph := coa_internal.writable_graph(space, batch.graph);
    IF graph.id <> ALL (loaded) THEN
      loaded := loaded || graph.id;
      IF replacing THEN
        graph := coa_internal.empty_graph(graph);
      END IF;
    END IF;
    added := added + coa_internal.add_triples(graph, batch);
  END LOOP;
  CLOSE batches;

  UPDATE coa_internal.graphs SET loaded_at = now(), loaded_by = coa_internal.caller_name() WHERE id = ANY (loaded);
  PERFORM coa_internal.index_graph(g) FROM coa_internal.graphs AS g WHERE id = ANY (loaded);
  PERFORM coa_internal.invalidate_namespace(space);
  RETURN added;
END
$$;
COMMENT ON FUNCTION coa_internal.load_graph IS
  'For coa.load_graph: stores a document batch by batch, then indexes the graphs that it wrote to';

CREATE FUNCTION coa.load_graph(document text, format text DEFAULT 'turtle', graph text DEFAULT NULL,
                               base text DEFAULT NULL, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.load_graph IS
  'Adds the triples of an RDF document to a stored graph, the default one if none is named, and counts the new ones';
