-- What agents have found, kept apart from source facts: its tables, who may see it, and its review.

CREATE TABLE coa_internal.assertions (
  id bigserial PRIMARY KEY,
  namespace_id bigint NOT NULL,
  revises bigint UNIQUE,
  first_id bigint NOT NULL,  -- Of its chain of revisions.
  statement text NOT NULL,
  about text[] NOT NULL,
  origin coa_internal.origin NOT NULL,
  confidence double precision,
  made jsonb NOT NULL,  -- A stamp, with the run.
  role_name text NOT NULL,
  role_id oid,
  status coa_internal.review_status NOT NULL DEFAULT 'pending',
  reviews jsonb NOT NULL DEFAULT '[]'  -- Stamps with a verdict and a comment, oldest first.
);
COMMENT ON TABLE coa_internal.assertions IS
  'The findings that agents have recorded, one row for each revision, with its reviews';
CREATE INDEX ON coa_internal.assertions (namespace_id);
CREATE INDEX ON coa_internal.assertions (first_id);
CREATE TRIGGER bind_grantee BEFORE INSERT ON coa_internal.assertions
  FOR EACH ROW EXECUTE FUNCTION coa_internal.bind_grantee();
ALTER TABLE coa_internal.assertions ENABLE ALWAYS TRIGGER bind_grantee;

CREATE TABLE coa_internal.asserted_triples (
  assertion_id bigint NOT NULL,
  s text NOT NULL,
  p text NOT NULL,
  o text NOT NULL,
  lang text NOT NULL,
  object_type text NOT NULL
);
COMMENT ON TABLE coa_internal.asserted_triples IS 'The triples that each assertion states';
CREATE INDEX ON coa_internal.asserted_triples (assertion_id);

-- No text of a passage or a row is copied.
CREATE TABLE coa_internal.citations (
  assertion_id bigint NOT NULL,
  place integer NOT NULL,  -- 0 for a row that the statement names, which is no evidence but must be readable too.
  kind text NOT NULL CHECK (kind IN ('passage', 'row', 'column', 'metric', 'assertion', 'url')),
  cited_id bigint,  -- Of a passage or an assertion.
  cited text,  -- The IRI of a row, a URL, or the name of a metric or of a document that is a row of a text column.
  quote text,  -- From a URL.
  quote_start integer,  -- These two place a quote in a passage.
  quote_length integer,
  table_schema text,
  table_name text,
  columns text[]  -- Those that a role must be able to read.
);
COMMENT ON TABLE coa_internal.citations IS
  'The evidence of assertions: one row for each table behind a piece, or just one';
CREATE INDEX ON coa_internal.citations (assertion_id);

SELECT pg_extension_config_dump('coa_internal.assertions', '');
SELECT pg_extension_config_dump('coa_internal.assertions_id_seq', '');
SELECT pg_extension_config_dump('coa_internal.asserted_triples', '');
SELECT pg_extension_config_dump('coa_internal.citations', '');

CREATE FUNCTION coa_internal.move_citations(in_namespace bigint, renaming jsonb) RETURNS void
LANGUAGE sql AS $$
  UPDATE coa_internal.citations AS c
  SET table_schema = coalesce(r.new_schema, c.table_schema),
    table_name = CASE WHEN r.column IS NULL THEN r.new_name ELSE c.table_name END,
    columns = array_replace(c.columns, r.column, r.new_name)
  FROM jsonb_to_record(renaming) AS r(schema text, "table" text, "column" text, new_schema text, new_name text)
  WHERE (c.table_schema, c.table_name) = (r.schema, r.table)
    AND c.assertion_id IN (SELECT id FROM coa_internal.assertions WHERE namespace_id = in_namespace)
$$;
COMMENT ON FUNCTION coa_internal.move_citations IS
  'Makes the evidence of a namespace''s assertions follow one row of coa_internal.renamings()';

CREATE FUNCTION coa_internal.classes_of_row(namespace text, iri text) RETURNS text[]
LANGUAGE c STABLE STRICT COST 5000 AS 'MODULE_PATHNAME', 'coa_classes_of_row';
COMMENT ON FUNCTION coa_internal.classes_of_row IS
  'The classes of the row that an IRI names, as the caller reads it; empty if the caller sees no such row';

CREATE FUNCTION coa_internal.readable_columns(in_schema text, of_table text) RETURNS text[]
LANGUAGE sql STABLE SET enable_nestloop = on SET enable_seqscan = off SET jit = off
RETURN ARRAY(
  SELECT a.attname::text COLLATE "default"
  FROM pg_namespace AS n JOIN pg_class AS c ON c.relnamespace = n.oid JOIN pg_attribute AS a ON a.attrelid = c.oid
  WHERE n.nspname = in_schema::name AND c.relname = of_table::name AND a.attnum > 0 AND NOT a.attisdropped
    AND has_schema_privilege(coa_internal.caller(), n.oid, 'USAGE')
    AND has_column_privilege(coa_internal.caller(), c.oid, a.attnum, 'SELECT'));
COMMENT ON FUNCTION coa_internal.readable_columns IS 'The names of a table''s columns on which the caller has SELECT';

CREATE FUNCTION coa_internal.may_read_passage(passage bigint) RETURNS boolean
LANGUAGE sql STABLE SET enable_nestloop = on
RETURN EXISTS (SELECT FROM coa_internal.visible_passages WHERE id = passage);
COMMENT ON FUNCTION coa_internal.may_read_passage IS 'Whether the caller may read the chunk of a file that has this id';

CREATE TYPE coa_internal.seen_assertion AS (id bigint, hidden integer[]);
COMMENT ON TYPE coa_internal.seen_assertion IS
  'An assertion that the caller sees, with the places of the evidence that it may not';

-- A statement can repeat what its evidence says, so only its author sees one whose evidence is hidden or gone.
CREATE FUNCTION coa_internal.weigh_assertions(in_namespace bigint) RETURNS SETOF coa_internal.seen_assertion
LANGUAGE plpgsql STABLE SET jit = off SET enable_nestloop = off AS $$
#variable_conflict use_column
DECLARE
  space coa_internal.namespaces := (SELECT n FROM coa_internal.namespaces AS n WHERE id = in_namespace);
BEGIN
  IF coa_internal.caller_is_superuser() THEN
    RETURN QUERY SELECT id, '{}'::integer[] FROM coa_internal.assertions WHERE namespace_id = in_namespace;
    RETURN;
  ELSIF coa_internal.caller_rank(in_namespace) IS NULL THEN
    RETURN;
  END IF;
  RETURN QUERY
  WITH RECURSIVE own AS (
    SELECT id, role_name, pg_has_role(coa_internal.caller(), role_id, 'USAGE') IS TRUE AS is_own
    FROM coa_internal.assertions WHERE namespace_id = in_namespace
  ), cited AS (
    SELECT c.*, own.role_name, own.is_own FROM coa_internal.citations AS c JOIN own ON own.id = c.assertion_id
  ), tables AS MATERIALIZED (
    SELECT t.*, readable <> '{}' AND columns <@ readable AS has_columns,
      coa_internal.may_see_rows(table_schema, table_name, columns, role_name, NULL) AS has_all_rows
    FROM (SELECT DISTINCT table_schema, table_name, columns, role_name FROM cited WHERE table_name IS NOT NULL) AS t,
      coa_internal.readable_columns(table_schema, table_name) AS readable
  ), closed_rows AS MATERIALIZED (
    SELECT iri FROM (
      SELECT DISTINCT c.cited AS iri FROM cited AS c
        LEFT JOIN tables AS t USING (table_schema, table_name, columns, role_name)
      WHERE c.kind = 'row' AND (t.has_columns AND NOT t.has_all_rows) IS NOT FALSE OFFSET 0) AS doubtful
    WHERE coa_internal.classes_of_row(space.name, iri) = '{}'
  ), hidden AS (
    SELECT c.assertion_id, c.place
    FROM cited AS c LEFT JOIN tables AS t USING (table_schema, table_name, columns, role_name)
    WHERE t.has_columns IS FALSE OR CASE c.kind
      WHEN 'url' THEN false
      WHEN 'assertion' THEN NOT EXISTS (SELECT FROM coa_internal.assertions AS a WHERE a.id = c.cited_id)
      WHEN 'passage' THEN NOT CASE WHEN c.cited IS NULL THEN coa_internal.may_read_passage(c.cited_id)
        ELSE EXISTS (SELECT FROM coa_internal.current_chunks(space, c.cited) AS p WHERE p.id = c.cited_id) END
      WHEN 'row' THEN c.cited IN (TABLE closed_rows)
      ELSE NOT (c.is_own OR t.has_all_rows IS TRUE) END
    UNION
    SELECT c.assertion_id, c.place
    FROM hidden AS h JOIN cited AS c ON c.cited_id = h.assertion_id
    WHERE c.kind = 'assertion'
  )
  SELECT own.id, coalesce(h.places, '{}') FROM own
  LEFT JOIN (SELECT assertion_id, array_agg(place) AS places FROM hidden GROUP BY 1) AS h ON h.assertion_id = own.id
  WHERE own.is_own OR h.places IS NULL;
END
$$;
COMMENT ON FUNCTION coa_internal.weigh_assertions IS
  'Works out which assertions the caller sees, and which of their evidence it may not';

CREATE FUNCTION coa_internal.seen_assertions(in_namespace bigint) RETURNS TABLE (id bigint, hidden integer[])
LANGUAGE plpgsql STABLE AS $$
DECLARE
  seen coa_internal.seen_assertion[] := coa_internal.recalled('seen ' || in_namespace,
    NULL::coa_internal.seen_assertion[]);
BEGIN
  IF seen IS NULL THEN
    seen := coa_internal.remembered('seen ' || in_namespace,
      ARRAY(SELECT s FROM coa_internal.weigh_assertions(in_namespace) AS s));
  END IF;
  RETURN QUERY SELECT * FROM unnest(seen);
END
$$;
COMMENT ON FUNCTION coa_internal.seen_assertions IS
  'As weigh_assertions, worked out once for a query on a derived graph';

-- An approved revision stands until a later one is approved. Any other gives way to the next that is not rejected.
CREATE VIEW coa_internal.assertion_states AS
SELECT a.*, CASE
  WHEN a.status <> 'rejected' AND bool_or(a.status = 'approved') OVER later THEN 'superseded'
  WHEN a.status = 'pending' AND bool_or(a.status = 'pending') OVER later THEN 'superseded'
  ELSE a.status::text END AS state,
  a.status <> 'rejected' AND (bool_or(a.status <> 'rejected') OVER later) IS NOT TRUE AS is_latest
FROM coa_internal.assertions AS a
WINDOW later AS (PARTITION BY a.namespace_id, a.first_id ORDER BY a.id DESC ROWS BETWEEN UNBOUNDED PRECEDING
  AND 1 PRECEDING);
COMMENT ON VIEW coa_internal.assertion_states IS
  'Each assertion with its state within its chain of revisions, and whether it is the latest';

CREATE FUNCTION coa_internal.find_assertion(space coa_internal.namespaces,
  wanted bigint) RETURNS coa_internal.assertions
LANGUAGE plpgsql STABLE AS $$
DECLARE
  assertion coa_internal.assertions;
BEGIN
  PERFORM coa_internal.require(wanted, 'id');
  SELECT * INTO assertion FROM coa_internal.assertions WHERE id = wanted AND namespace_id = space.id;
  IF pg_has_role(coa_internal.caller(), assertion.role_id, 'USAGE') THEN
    RETURN assertion;
  ELSIF NOT EXISTS (SELECT FROM coa_internal.seen_assertions(space.id) WHERE id = wanted) THEN
    RAISE undefined_object USING MESSAGE = format('assertion %s does not exist, or you may not read its evidence',
      wanted),
      HINT = 'The view coa.assertions lists them.';
  END IF;
  RETURN assertion;
END
$$;
COMMENT ON FUNCTION coa_internal.find_assertion IS
  'An assertion by its id; one error for a missing one and one that the caller may not see';

CREATE FUNCTION coa_internal.review_assertion(wanted bigint, approve boolean, comment text, options jsonb,
  namespace text)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  assertion coa_internal.assertions := coa_internal.find_assertion(space, wanted);
  verdict text := CASE WHEN approve THEN 'approved' ELSE 'rejected' END;
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.require(approve, 'approve');
  IF length(comment) > 10000 THEN
    RAISE program_limit_exceeded USING MESSAGE = 'comment is longer than 10000 characters';
  ELSIF approve AND assertion.origin = 'model' AND assertion.role_id = coa_internal.caller()
        AND NOT coa_internal.caller_is_superuser() THEN
    RAISE insufficient_privilege USING MESSAGE = 'an agent cannot approve its own assertion',
      HINT = 'Another steward can.';
  END IF;
  UPDATE coa_internal.assertions
  SET status = verdict, reviews = reviews || jsonb_strip_nulls(
    coa_internal.stamp() || jsonb_build_object('verdict', verdict, 'comment', nullif(comment, '')))
  WHERE id = wanted;
END
$$;
COMMENT ON FUNCTION coa_internal.review_assertion IS
  'For coa.review_assertion: sets an assertion''s status, and adds the review to its list';

CREATE FUNCTION coa_internal.forget_assertions(ids bigint[]) RETURNS void
LANGUAGE sql AS $$
  DELETE FROM coa_internal.asserted_triples WHERE assertion_id = ANY (ids);
  DELETE FROM coa_internal.citations WHERE assertion_id = ANY (ids);
  DELETE FROM coa_internal.assertions WHERE id = ANY (ids);
$$;
COMMENT ON FUNCTION coa_internal.forget_assertions IS 'Deletes assertions with their triples and evidence';

-- A steward may drop what it cannot see, or else nobody could clear what rests on a document that is gone.
CREATE FUNCTION coa_internal.drop_assertion(wanted bigint, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'limited reader');
  assertion coa_internal.assertions;
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  SELECT * INTO assertion FROM coa_internal.assertions WHERE id = wanted AND namespace_id = space.id;
  IF NOT FOUND OR coa_internal.caller_rank(space.id) = 1 THEN
    assertion := coa_internal.find_assertion(space, wanted);
    IF pg_has_role(coa_internal.caller(), assertion.role_id, 'USAGE') IS NOT TRUE OR assertion.reviews <> '[]' THEN
      RAISE insufficient_privilege USING MESSAGE = format('permission denied to drop assertion %s', wanted),
        DETAIL = 'A reader can drop only its own, and only before a review.';
    END IF;
  END IF;
  PERFORM coa_internal.forget_assertions(ARRAY[wanted]);
  UPDATE coa_internal.assertions SET revises = assertion.revises WHERE revises = wanted;
END
$$;
COMMENT ON FUNCTION coa_internal.drop_assertion IS
  'For coa.drop_assertion: deletes one revision, and joins its chain up again';

CREATE FUNCTION coa_internal.forget_namespace_assertions() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM coa_internal.forget_assertions(ARRAY(SELECT id FROM coa_internal.assertions WHERE namespace_id = OLD.id));
  RETURN NULL;
END
$$;
COMMENT ON FUNCTION coa_internal.forget_namespace_assertions IS
  'Trigger: deletes the assertions of a dropped namespace';
CREATE TRIGGER forget_assertions AFTER DELETE ON coa_internal.namespaces
  FOR EACH ROW EXECUTE FUNCTION coa_internal.forget_namespace_assertions();

CREATE FUNCTION coa.review_assertion(id bigint, approve boolean, comment text DEFAULT NULL, options jsonb DEFAULT NULL,
                                     namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.review_assertion IS
  'Approves or rejects an assertion; every review is kept, and the last counts';

CREATE FUNCTION coa.drop_assertion(id bigint, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_assertion IS 'Drops one revision of an assertion, with its evidence and reviews';

-- A view calls functions with its reader's rights, so this one goes through the stub.
CREATE FUNCTION coa_runtime.seen_assertions(in_namespace bigint) RETURNS TABLE (id bigint, hidden integer[])
LANGUAGE c STABLE ROWS 10 AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa_runtime.seen_assertions IS 'The ids of the assertions that the caller may see.';

CREATE VIEW coa.assertions WITH (security_barrier) AS
SELECT n.name AS namespace, a.id, 'urn:coa:assertion:' || a.id AS iri, a.statement, a.about, a.state AS status,
  a.revises,
  a.role_name AS agent, a.made ->> 'run' AS run, a.origin::text, a.made ->> 'model' AS model,
  a.made ->> 'prompt' AS prompt, a.made ->> 'prompt_version' AS prompt_version, a.confidence,
  (a.made ->> 'at')::timestamptz AS recorded_at, a.reviews
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.assertion_states AS a ON a.namespace_id = n.id
WHERE (a.id IN (SELECT seen.id FROM coa_internal.visible_namespaces AS m,
  coa_runtime.seen_assertions(m.id) AS seen)) IS TRUE;
COMMENT ON VIEW coa.assertions IS 'What agents have recorded, for the roles that may read its evidence';
GRANT SELECT ON coa.assertions TO PUBLIC;
