-- The table of questions. Only coa.ask writes it, from C, so no role can forge or alter a row.

CREATE TABLE coa_internal.question_log (
  namespace_id bigint NOT NULL,
  asked_at timestamptz NOT NULL,
  role_name text NOT NULL,
  role_id oid,
  version bigint NOT NULL,
  question text NOT NULL,
  status text NOT NULL,
  tier integer,
  route text,
  confidence double precision NOT NULL,
  reading text NOT NULL,
  sql text,
  sparql text,
  unknown_words text[] NOT NULL,
  duration_ms double precision NOT NULL
);
COMMENT ON TABLE coa_internal.question_log IS
  'Each question put to coa.ask, with who asked, how it was read and what ran';
CREATE INDEX ON coa_internal.question_log (namespace_id, asked_at);
CREATE TRIGGER bind_role BEFORE INSERT ON coa_internal.question_log
  FOR EACH ROW EXECUTE FUNCTION coa_internal.bind_grantee();
ALTER TABLE coa_internal.question_log ENABLE ALWAYS TRIGGER bind_role;
SELECT pg_extension_config_dump('coa_internal.question_log', '');

CREATE FUNCTION coa_internal.log_question(entry jsonb) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO coa_internal.question_log
  SELECT e.* FROM coa_internal.namespaces AS n,
    jsonb_populate_record(NULL::coa_internal.question_log, entry || jsonb_build_object(
      'namespace_id', n.id, 'asked_at', clock_timestamp(), 'role_name', entry -> 'role')) AS e
  WHERE n.name = entry ->> 'namespace';
END
$$;
COMMENT ON FUNCTION coa_internal.log_question IS
  'Adds a question to question_log, from the entry that is its line in the server log';

CREATE FUNCTION coa_internal.forget_questions(before timestamptz, options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'owner');
  forgotten bigint;
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.require(before, 'before');
  DELETE FROM coa_internal.question_log WHERE namespace_id = space.id AND asked_at < before;
  GET DIAGNOSTICS forgotten = ROW_COUNT;
  RETURN forgotten;
END
$$;
COMMENT ON FUNCTION coa_internal.forget_questions IS 'The body of coa.forget_questions, run as the extension''s owner';

CREATE FUNCTION coa.forget_questions(before timestamptz, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.forget_questions IS 'Deletes older rows of the question log and counts them; for owners';

-- A reading or a query may quote stored values, so it is shown only to a role that has the rights of the one that asked.
CREATE VIEW coa.question_log WITH (security_barrier) AS
SELECT n.name AS namespace, q.asked_at, q.role_name, q.version, q.question, q.status, q.tier, q.route, q.confidence,
  CASE WHEN a.has_rights THEN q.reading END AS reading, CASE WHEN a.has_rights THEN q.sql END AS sql,
  CASE WHEN a.has_rights THEN q.sparql END AS sparql, q.unknown_words, q.duration_ms
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.question_log AS q ON q.namespace_id = n.id,
  LATERAL (SELECT pg_get_userbyid(q.role_id) = q.role_name AND pg_has_role(q.role_id, 'USAGE')
                  OR (SELECT rolsuper FROM pg_roles WHERE rolname = current_user) AS has_rights) AS a
WHERE n.rank >= 2 OR (q.role_name = current_user AND a.has_rights);
COMMENT ON VIEW coa.question_log IS 'The questions asked: all of a namespace for its stewards, and their own for readers';
GRANT SELECT ON coa.question_log TO PUBLIC;

CREATE VIEW coa.unanswered_words WITH (security_barrier) AS
SELECT n.name AS namespace, w.word, count(*) AS questions, count(DISTINCT q.role_name) AS roles,
  max(q.asked_at) AS last_asked_at, (array_agg(q.question ORDER BY q.asked_at DESC))[1] AS last_question
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.question_log AS q ON q.namespace_id = n.id,
  LATERAL (SELECT DISTINCT lower(typed) AS word FROM unnest(q.unknown_words) AS typed) AS w
WHERE n.rank >= 2 AND q.status = 'no_answer'
GROUP BY n.name, w.word
ORDER BY n.name, count(*) DESC, w.word;
COMMENT ON VIEW coa.unanswered_words IS 'For stewards: the words that most often left a question without an answer';
GRANT SELECT ON coa.unanswered_words TO PUBLIC;

CREATE FUNCTION coa_internal.forget_what_was_asked() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  DELETE FROM coa_internal.question_log WHERE namespace_id = OLD.id;
  WITH dropped AS (DELETE FROM coa_internal.conversations WHERE namespace_id = OLD.id RETURNING id)
  DELETE FROM coa_internal.turns WHERE conversation_id IN (SELECT id FROM dropped);
  RETURN NULL;
END
$$;
COMMENT ON FUNCTION coa_internal.forget_what_was_asked IS
  'Trigger that deletes a dropped namespace''s question log and conversations';
CREATE TRIGGER forget_what_was_asked AFTER DELETE ON coa_internal.namespaces
  FOR EACH ROW EXECUTE FUNCTION coa_internal.forget_what_was_asked();
