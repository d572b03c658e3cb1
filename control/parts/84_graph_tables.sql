-- Where stored graphs live. Each is a table of its own, so that the server's grants decide who reads it. The tables are
-- not members of the extension, so a dump carries them with their rows and grants.

-- Every graph's table is OF this type, which fixes its columns and ties it to the extension.
CREATE TYPE coa_runtime.triple AS (s text, p text, o text, lang text, shape integer);
COMMENT ON TYPE coa_runtime.triple IS 'A row of a stored graph.';

-- A B-tree refuses long text, and a hash index takes quadratic time over a value that repeats, as a class does.
-- An inverted index of hashes has neither fault.
CREATE FUNCTION coa_runtime.term_keys(text, internal, internal) RETURNS internal
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'coa_term_keys';
COMMENT ON FUNCTION coa_runtime.term_keys(text, internal, internal) IS 'The index keys of a stored term.';
CREATE FUNCTION coa_runtime.term_keys(text, internal, int2, internal, internal, internal, internal) RETURNS internal
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'coa_term_keys';
COMMENT ON FUNCTION coa_runtime.term_keys(text, internal, int2, internal, internal, internal, internal) IS
  'The index keys of a term that is looked for.';
CREATE FUNCTION coa_runtime.term_may_match(internal, int2, text, int4, internal, internal, internal, internal)
  RETURNS boolean LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'coa_term_may_match';
COMMENT ON FUNCTION coa_runtime.term_may_match IS 'Whether an index entry may be the term that is looked for.';
CREATE OPERATOR CLASS coa_runtime.term_ops FOR TYPE text USING gin AS
  OPERATOR 1 =,
  FUNCTION 1 btint4cmp(int4, int4),
  FUNCTION 2 coa_runtime.term_keys(text, internal, internal),
  FUNCTION 3 coa_runtime.term_keys(text, internal, int2, internal, internal, internal, internal),
  FUNCTION 4 coa_runtime.term_may_match(internal, int2, text, int4, internal, internal, internal, internal),
  STORAGE int4;
COMMENT ON OPERATOR CLASS coa_runtime.term_ops USING gin IS 'Equality of texts of any length, by their hashes.';
COMMENT ON OPERATOR FAMILY coa_runtime.term_ops USING gin IS 'Holds the operator class of the same name.';

CREATE TABLE coa_internal.graphs (
  id bigserial PRIMARY KEY,
  namespace_id bigint NOT NULL,
  iri text COLLATE "C" NOT NULL,  -- Empty for the default graph.
  table_name text NOT NULL,  -- In the schema coa_graphs.
  triples bigint NOT NULL DEFAULT 0,
  loaded_at timestamptz NOT NULL DEFAULT now(),
  loaded_by text NOT NULL,
  UNIQUE (namespace_id, iri)
);
COMMENT ON TABLE coa_internal.graphs IS
  'The stored graphs, each with its table in the schema coa_graphs and its number of triples';

-- An id never changes its meaning, since older snapshots and saved SQL still use it.
CREATE TABLE coa_internal.graph_shapes (
  graph_id bigint NOT NULL,
  subject_type text NOT NULL,  -- 'iri' or 'blank'.
  object_type text COLLATE "C" NOT NULL,  -- One of those, or a datatype.
  id integer NOT NULL,
  predicates text[] NOT NULL,  -- Empty when no triple has the shape now.
  PRIMARY KEY (graph_id, id)
);
COMMENT ON TABLE coa_internal.graph_shapes IS
  'The pairs of subject and object type that a stored graph has had, with the predicates of each';

CREATE SEQUENCE coa_internal.graph_loads;
COMMENT ON SEQUENCE coa_internal.graph_loads IS 'Numbers the loads of stored graphs, whose blank nodes must differ';

SELECT pg_extension_config_dump('coa_internal.graphs', '');
SELECT pg_extension_config_dump('coa_internal.graphs_id_seq', '');
SELECT pg_extension_config_dump('coa_internal.graph_shapes', '');
SELECT pg_extension_config_dump('coa_internal.graph_loads', '');

CREATE FUNCTION coa_internal.graph_table(graph coa_internal.graphs) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN 'coa_graphs.' || quote_ident(graph.table_name);
COMMENT ON FUNCTION coa_internal.graph_table IS 'The qualified and quoted name of a stored graph''s table';

-- The schema is no member of the extension, so that a dump carries what is in it. Whoever owns it could have code run
-- with the rights of coa's owner.
CREATE FUNCTION coa_internal.prepare_schema(schema_name text, contents text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  IF to_regnamespace(schema_name) IS NULL THEN
    BEGIN
      EXECUTE format('CREATE SCHEMA %1$I; COMMENT ON SCHEMA %1$I IS %2$L',
                     schema_name, format('Where coa keeps %s.', contents));
      PERFORM coa_internal.undo_default_privileges('pg_namespace', to_regnamespace(schema_name), 'USAGE');
    EXCEPTION WHEN duplicate_schema OR unique_violation THEN
      NULL;  -- Another session was first.
    END;
  END IF;
  IF EXISTS (SELECT FROM pg_namespace AS n JOIN pg_roles AS r ON r.oid = n.nspowner
             WHERE n.nspname = schema_name AND NOT r.rolsuper AND r.rolname <> current_user) THEN
    RAISE object_not_in_prerequisite_state USING MESSAGE = format('schema "%s" is not owned by a superuser', schema_name),
      HINT = format('coa keeps %s there. Rename the schema if it has another use.', contents);
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.prepare_schema IS
  'Makes a schema for coa''s data on first use, and refuses one that another ordinary role owns';

CREATE FUNCTION coa_internal.writable_graph(space coa_internal.namespaces, graph_iri text) RETURNS coa_internal.graphs
LANGUAGE plpgsql AS $$
DECLARE
  graph coa_internal.graphs;
  table_owner oid;
BEGIN
  SELECT * INTO graph FROM coa_internal.graphs WHERE namespace_id = space.id AND iri = graph_iri;
  IF NOT FOUND THEN
    -- A restore of the schema alone leaves tables that no graph has, with another graph's grants.
    LOOP
      graph.id := nextval('coa_internal.graphs_id_seq');
      EXIT WHEN to_regclass('coa_graphs.graph_' || graph.id) IS NULL;
    END LOOP;
    INSERT INTO coa_internal.graphs (id, namespace_id, iri, table_name, loaded_by)
    VALUES (graph.id, space.id, graph_iri, 'graph_' || graph.id, coa_internal.caller_name()) RETURNING * INTO graph;
  ELSE
    SELECT relowner INTO table_owner FROM pg_class WHERE oid = to_regclass(coa_internal.graph_table(graph));
  END IF;

  IF table_owner IS NULL THEN
    EXECUTE format('CREATE TABLE %s OF coa_runtime.triple '
                   '(s NOT NULL, p NOT NULL, o NOT NULL, lang NOT NULL, shape NOT NULL)',
                   coa_internal.graph_table(graph));
    EXECUTE format('ALTER TABLE %s REPLICA IDENTITY FULL', coa_internal.graph_table(graph));
    PERFORM coa_internal.undo_default_privileges('pg_class', coa_internal.graph_table(graph)::regclass);
    graph := coa_internal.empty_graph(graph);
  ELSIF EXISTS (SELECT FROM pg_roles WHERE oid = table_owner AND NOT rolsuper AND rolname <> current_user) THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('table %s is not owned by a superuser', coa_internal.graph_table(graph)),
      HINT = 'Give it back with ALTER TABLE ... OWNER TO, or drop the graph.';
  END IF;
  IF NOT has_table_privilege(coa_internal.caller(), coa_internal.graph_table(graph), 'SELECT WITH GRANT OPTION') THEN
    EXECUTE format('GRANT SELECT ON %s TO %I WITH GRANT OPTION', coa_internal.graph_table(graph),
                   coa_internal.caller_name());
  END IF;
  RETURN graph;
END
$$;
COMMENT ON FUNCTION coa_internal.writable_graph IS
  'A stored graph to write to, made if it is new or its table is gone; the caller gets SELECT on it';

-- TRUNCATE would make readers wait, and show older snapshots nothing.
CREATE FUNCTION coa_internal.empty_graph(graph coa_internal.graphs) RETURNS coa_internal.graphs
LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('DELETE FROM %s', coa_internal.graph_table(graph));
  UPDATE coa_internal.graph_shapes SET predicates = '{}' WHERE graph_id = graph.id;
  UPDATE coa_internal.graphs SET triples = 0 WHERE id = graph.id RETURNING * INTO graph;
  RETURN graph;
END
$$;
COMMENT ON FUNCTION coa_internal.empty_graph IS
  'Deletes all the triples of a stored graph, and keeps its table and grants';

-- After the rows are in, which is quicker for a new table.
CREATE FUNCTION coa_internal.index_graph(graph coa_internal.graphs) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  column_name text;
  index_name text;
BEGIN
  FOREACH column_name IN ARRAY '{s,p,o}'::text[] LOOP
    index_name := graph.table_name || '_' || column_name;
    IF to_regclass(format('coa_graphs.%I', index_name)) IS NULL THEN
      EXECUTE format('CREATE INDEX %I ON %s USING gin (%I coa_runtime.term_ops)',
                     index_name, coa_internal.graph_table(graph), column_name);
    ELSE
      PERFORM gin_clean_pending_list(format('coa_graphs.%I', index_name)::regclass);
    END IF;
  END LOOP;
  -- A predicate all but decides the shape, which the planner would not guess.
  IF NOT EXISTS (SELECT FROM pg_statistic_ext WHERE stxrelid = coa_internal.graph_table(graph)::regclass) THEN
    EXECUTE format('CREATE STATISTICS coa_graphs.%I (mcv) ON p, shape FROM %s',
                   graph.table_name || '_shapes', coa_internal.graph_table(graph));
  END IF;
  EXECUTE format('ANALYZE %s', coa_internal.graph_table(graph));
END
$$;
COMMENT ON FUNCTION coa_internal.index_graph IS
  'Builds or tidies the indexes of a stored graph after a load, and analyses its table';

CREATE FUNCTION coa_internal.forget_graph(graph coa_internal.graphs) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  IF to_regclass(coa_internal.graph_table(graph)) IS NOT NULL THEN
    EXECUTE format('DROP TABLE %s', coa_internal.graph_table(graph));
  END IF;
  DELETE FROM coa_internal.graph_shapes WHERE graph_id = graph.id;
  DELETE FROM coa_internal.graphs WHERE id = graph.id;
END
$$;
COMMENT ON FUNCTION coa_internal.forget_graph IS 'Drops a stored graph''s table, with its entry and shapes';

-- They cache those with its version, and drop them all when its row is written.
CREATE FUNCTION coa_internal.invalidate_namespace(space coa_internal.namespaces) RETURNS void
LANGUAGE sql AS $$
  UPDATE coa_internal.namespaces SET version = version WHERE id = space.id
$$;
COMMENT ON FUNCTION coa_internal.invalidate_namespace IS
  'Makes backends drop what they have cached of a namespace, such as its graphs and role limits';
