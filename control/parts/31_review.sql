-- Review: approving and rejecting what a scan found.

CREATE VIEW coa_internal.shown_keys AS
SELECT k.*, CASE
  WHEN k.origin IN ('profiled', 'model') AND NOT (
    SELECT coa_internal.may_see_rows(t.table_schema, t.table_name, k.columns, t.profiled_by, t.profiled_owner)
    FROM coa_internal.tables AS t WHERE t.id = k.table_id)
  THEN 'inferred from rows that you may not read' ELSE coalesce(k.evidence, k.declaration) END AS shown_evidence
FROM coa_internal.keys AS k;
COMMENT ON VIEW coa_internal.shown_keys IS 'The keys, with evidence from rows only where the caller may read those';

CREATE VIEW coa_internal.shown_joins AS
SELECT j.*, CASE
  WHEN j.origin IN ('profiled', 'model') AND NOT ((
    SELECT coa_internal.may_see_rows(t.table_schema, t.table_name, j.from_columns, t.profiled_by, t.profiled_owner)
    FROM coa_internal.tables AS t WHERE t.id = j.from_table_id) AND (
    SELECT coa_internal.may_see_rows(t.table_schema, t.table_name, j.to_columns, t.profiled_by, t.profiled_owner)
    FROM coa_internal.tables AS t WHERE t.id = j.to_table_id))
  THEN 'inferred from rows that you may not read' ELSE coalesce(j.evidence, j.declaration) END AS shown_evidence
FROM coa_internal.joins AS j;
COMMENT ON VIEW coa_internal.shown_joins IS 'The joins, with evidence from rows only where the caller may read those';

CREATE VIEW coa_internal.visible_suggestions AS
SELECT s.*, s.column_name <> '' AND (
    SELECT c.present AND c.status <> 'rejected' FROM coa_internal.columns AS c
    WHERE c.table_id = s.table_id AND c.column_name = s.column_name) IS NOT TRUE AS moot
FROM coa_internal.suggestions AS s
WHERE (s.passage_id IS NULL OR EXISTS (SELECT FROM coa_internal.visible_passages WHERE id = s.passage_id OFFSET 0))
  AND (s.source_table_id IS NULL OR (
  SELECT coa_internal.may_see_rows(t.table_schema, t.table_name, s.source_columns, t.profiled_by, t.profiled_owner)
  FROM coa_internal.tables AS t WHERE t.id = s.source_table_id)
  AND (s.kind <> 'rule' OR NOT s.value ? 'via' OR (
    SELECT coa_internal.may_see_rows(p.table_schema, p.table_name, ARRAY[s.value ->> 'column'], p.profiled_by,
                                     p.profiled_owner)
    FROM coa_internal.tables AS t JOIN coa_internal.tables AS p USING (namespace_id)
    WHERE t.id = s.table_id
      AND (p.table_name, p.table_schema) = (s.value #>> '{parent,name}', s.value #>> '{parent,schema}'))));
COMMENT ON VIEW coa_internal.visible_suggestions IS
  'The suggestions whose rows or passage the caller may read; one about a column that is gone or rejected is moot';

-- Views run functions with their reader's rights, so this spells out column lists with built-in functions alone.
CREATE VIEW coa_internal.facts AS
WITH present_tables AS NOT MATERIALIZED (
  SELECT *, quote_ident(table_schema) || '.' || quote_ident(table_name) AS target FROM coa_internal.tables WHERE present
)
SELECT t.namespace_id, t.id, 'table' AS kind, t.id AS table_id, NULL::bigint AS to_table_id, t.target,
  'declared' AS origin, 1::double precision AS confidence,
  t.kind || CASE WHEN t.populated THEN '' ELSE ', not populated' END AS evidence,
  t.status::text, t.status = 'pending' AS awaits_review
FROM present_tables AS t
UNION ALL
SELECT t.namespace_id, c.id, 'column', t.id, NULL, t.target || '.' || quote_ident(c.column_name), 'declared', 1,
  c.data_type, c.status, c.status = 'pending' AND t.status <> 'rejected'
FROM coa_internal.columns AS c JOIN present_tables AS t ON t.id = c.table_id
WHERE c.present
UNION ALL
SELECT t.namespace_id, k.id, 'key', t.id, NULL,
  format('%s (%s)', t.target, array_to_string(ARRAY(SELECT quote_ident(unnest(k.columns))), ', ')),
  k.origin, k.confidence, k.shown_evidence, k.status, k.status = 'pending' AND t.status <> 'rejected'
FROM coa_internal.shown_keys AS k JOIN present_tables AS t ON t.id = k.table_id
WHERE k.present
UNION ALL
SELECT child.namespace_id, j.id, 'join', child.id, parent.id,
  format('%s (%s) -> %s (%s)', child.target, array_to_string(ARRAY(SELECT quote_ident(unnest(j.from_columns))), ', '),
         parent.target, array_to_string(ARRAY(SELECT quote_ident(unnest(j.to_columns))), ', ')),
  j.origin, j.confidence, j.shown_evidence, j.status,
  j.status = 'pending' AND 'rejected' NOT IN (child.status, parent.status)
FROM coa_internal.shown_joins AS j
JOIN present_tables AS child ON child.id = j.from_table_id
JOIN present_tables AS parent ON parent.id = j.to_table_id
WHERE j.present
UNION ALL
SELECT t.namespace_id, s.id, s.kind, t.id, NULL, t.target || coalesce('.' || quote_ident(nullif(s.column_name, '')), ''),
  s.origin, s.confidence, s.evidence, s.status, s.status = 'pending' AND t.status <> 'rejected' AND NOT s.moot
FROM coa_internal.visible_suggestions AS s JOIN present_tables AS t ON t.id = s.table_id
UNION ALL
SELECT t.namespace_id, t.id, 'document ' || t.kind, NULL, NULL, ':' || t.name, 'model', 0.5,
  format('%s: "%s" in %s', concat_ws(' ', t.description, '(' || t.domain || ' -> ' || t.range || ')'), t.quote, d.name),
  t.status, t.status = 'pending'
FROM coa_internal.document_terms AS t JOIN coa_internal.visible_documents AS d ON d.id = t.document_id;
COMMENT ON VIEW coa_internal.facts IS 'All that can be reviewed in one list, with its target, evidence and status';

CREATE FUNCTION coa_internal.set_status(ids bigint[], verdict text) RETURNS bigint
LANGUAGE sql AS $$
  WITH t AS (UPDATE coa_internal.tables SET status = verdict WHERE id = ANY (ids) AND status <> verdict RETURNING 1),
    c AS (UPDATE coa_internal.columns SET status = verdict WHERE id = ANY (ids) AND status <> verdict RETURNING 1),
    k AS (UPDATE coa_internal.keys SET status = verdict WHERE id = ANY (ids) AND status <> verdict RETURNING 1),
    j AS (UPDATE coa_internal.joins SET status = verdict WHERE id = ANY (ids) AND status <> verdict RETURNING 1),
    s AS (UPDATE coa_internal.suggestions SET status = verdict, accepted = CASE verdict WHEN 'approved' THEN value END
          WHERE id = ANY (ids) AND status <> verdict RETURNING 1),
    d AS (UPDATE coa_internal.document_terms SET status = verdict WHERE id = ANY (ids) AND status <> verdict RETURNING 1)
  SELECT count(*)
  FROM (TABLE t UNION ALL TABLE c UNION ALL TABLE k UNION ALL TABLE j UNION ALL TABLE s UNION ALL TABLE d) AS changed
$$;
COMMENT ON FUNCTION coa_internal.set_status IS 'Gives facts of any kind a review status, and returns how many changed';

-- Approving a table approves what it declares and nobody has judged yet. Rejecting one leaves those parts as they are.
CREATE FUNCTION coa_internal.review(fact bigint, verdict text) RETURNS bigint
LANGUAGE sql AS $$
  SELECT coa_internal.set_status(fact || ARRAY(
    SELECT id FROM (
      SELECT id, status FROM coa_internal.columns WHERE table_id = fact AND present
      UNION ALL
      SELECT id, status FROM coa_internal.keys WHERE table_id = fact AND declaration IS NOT NULL
      UNION ALL
      SELECT id, status FROM coa_internal.joins
      WHERE (from_table_id = fact OR to_table_id = fact) AND declaration IS NOT NULL
    ) AS parts
    WHERE verdict = 'approved' AND status = 'pending'), verdict)
$$;
COMMENT ON FUNCTION coa_internal.review IS 'Approves or rejects a fact, and returns how many facts changed';

CREATE FUNCTION coa_internal.review_target(target text, verdict text, options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  resolved coa_internal.target := coa_internal.resolve_target(space.id, target);
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  RETURN coa_internal.review(coalesce(resolved.column_id, resolved.table_id), verdict);
END
$$;
COMMENT ON FUNCTION coa_internal.review_target IS 'Approves or rejects a table or column by its name, for a steward';

-- Queries trust an inferred key from then on, so it is first held against every row.
CREATE FUNCTION coa_internal.set_confirmed(fact bigint, verdict boolean) RETURNS bigint
LANGUAGE sql AS $$
  SELECT coa_internal.check_key((t.id, t.table_schema, t.table_name, NULL, NULL), k.columns)
  FROM coa_internal.keys AS k JOIN coa_internal.tables AS t ON t.id = k.table_id
  WHERE k.id = fact AND k.unconfirmed AND verdict;
  WITH k AS (UPDATE coa_internal.keys SET confirmed = verdict
             WHERE id = fact AND origin IN ('profiled', 'model') AND confirmed <> verdict RETURNING 1),
    j AS (UPDATE coa_internal.joins SET confirmed = verdict
          WHERE id = fact AND origin IN ('profiled', 'model') AND confirmed <> verdict RETURNING 1)
  SELECT count(*) FROM (TABLE k UNION ALL TABLE j) AS changed;
$$;
COMMENT ON FUNCTION coa_internal.set_confirmed IS
  'Marks an inferred key or join as confirmed by a steward, or not; returns how many facts changed';

CREATE FUNCTION coa_internal.review_id(fact bigint, verdict text, options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.require(fact, 'id');
  IF NOT EXISTS (SELECT FROM coa_internal.facts WHERE id = fact AND namespace_id = space.id) THEN
    RAISE undefined_object USING
      MESSAGE = format('namespace "%s" has no table, column, key, join or suggestion with id %s', space.name, fact),
      HINT = 'The view coa.pending lists the ids that await review.';
  END IF;
  RETURN greatest(coa_internal.set_confirmed(fact, verdict = 'approved'), coa_internal.review(fact, verdict));
END
$$;
COMMENT ON FUNCTION coa_internal.review_id IS 'Approves or rejects a fact by its id, for a steward';

CREATE FUNCTION coa_internal.approve(target text, options jsonb, namespace text) RETURNS bigint
LANGUAGE sql RETURN coa_internal.review_target(target, 'approved', options, namespace);
COMMENT ON FUNCTION coa_internal.approve(text, jsonb, text) IS
  'The body of coa.approve for a target, run as the extension''s owner';

CREATE FUNCTION coa_internal.approve(id bigint, options jsonb, namespace text) RETURNS bigint
LANGUAGE sql RETURN coa_internal.review_id(id, 'approved', options, namespace);
COMMENT ON FUNCTION coa_internal.approve(bigint, jsonb, text) IS
  'The body of coa.approve for an id, run as the extension''s owner';

CREATE FUNCTION coa_internal.reject(target text, options jsonb, namespace text) RETURNS bigint
LANGUAGE sql RETURN coa_internal.review_target(target, 'rejected', options, namespace);
COMMENT ON FUNCTION coa_internal.reject(text, jsonb, text) IS
  'The body of coa.reject for a target, run as the extension''s owner';

CREATE FUNCTION coa_internal.reject(id bigint, options jsonb, namespace text) RETURNS bigint
LANGUAGE sql RETURN coa_internal.review_id(id, 'rejected', options, namespace);
COMMENT ON FUNCTION coa_internal.reject(bigint, jsonb, text) IS
  'The body of coa.reject for an id, run as the extension''s owner';

CREATE FUNCTION coa_internal.approve_all(options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql SET enable_nestloop = off SET jit = off AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  RETURN coa_internal.set_status(
    ARRAY(SELECT id FROM coa_internal.facts WHERE namespace_id = space.id AND awaits_review), 'approved');
END
$$;
COMMENT ON FUNCTION coa_internal.approve_all IS 'The body of coa.approve_all, run as the extension''s owner';

CREATE FUNCTION coa.approve(target text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS bigint
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.approve(text, jsonb, text) IS
  'Approves a column, or a table with its pending columns, keys and joins; returns how many changed';

CREATE FUNCTION coa.approve(id bigint, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS bigint
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.approve(bigint, jsonb, text) IS 'Approves a table, column, key, join or suggestion by its id';

CREATE FUNCTION coa.reject(target text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS bigint
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.reject(text, jsonb, text) IS 'Keeps a table or column out of later proposals';

CREATE FUNCTION coa.reject(id bigint, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS bigint
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.reject(bigint, jsonb, text) IS 'Rejects a table, column, key, join or suggestion by its id';

CREATE FUNCTION coa.approve_all(options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS bigint
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.approve_all IS 'Approves all that is pending, and returns how many';
