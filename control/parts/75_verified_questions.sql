-- Verified questions. Each is an item of the published version.

CREATE FUNCTION coa_internal.question_key(question text) RETURNS text
LANGUAGE c IMMUTABLE AS 'MODULE_PATHNAME', 'coa_question_key';
COMMENT ON FUNCTION coa_internal.question_key IS
  'A question''s key, the same for those that differ only in case, spacing and final marks';

CREATE FUNCTION coa_internal.save_verified_question(upserts jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM coa_internal.publish((coa_internal.lock_namespace(namespace, 'steward')).id,
                               format('verify question "%s"', upserts -> 0 -> 'definition' ->> 'question'), upserts, '[]');
END
$$;
COMMENT ON FUNCTION coa_internal.save_verified_question IS
  'Publishes a question that coa.verify_question has checked, for a steward';

CREATE FUNCTION coa_internal.drop_verified_question(question text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  wanted text := coa_internal.question_key(question);
  known jsonb := (
    SELECT coalesce(jsonb_object_agg(name, definition -> 'question'), '{}') FROM coa_internal.items
    WHERE namespace_id = space.id AND kind = 'verified_question' AND until_version IS NULL);
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  IF NOT known ? wanted THEN
    RAISE undefined_object USING MESSAGE = format('verified question "%s" does not exist', question),
      HINT = coa_internal.suggestion(question, ARRAY(SELECT value FROM jsonb_each_text(known)),
                                     'The namespace has no verified questions.');
  END IF;
  PERFORM coa_internal.publish(space.id, format('drop verified question "%s"', known ->> wanted), '[]',
                               jsonb_build_array(jsonb_build_object('kind', 'verified_question', 'name', wanted)));
END
$$;
COMMENT ON FUNCTION coa_internal.drop_verified_question IS
  'The body of coa.drop_verified_question, run as the extension''s owner';

CREATE FUNCTION coa_internal.regressions(namespace text, upserts jsonb, removals jsonb)
RETURNS TABLE (subject text, message text) LANGUAGE c AS 'MODULE_PATHNAME', 'coa_regressions';
COMMENT ON FUNCTION coa_internal.regressions IS
  'The verified questions that a change would break or alter, which coa.validate lists and coa.accept refuses';

CREATE FUNCTION coa.verify_question(question text, query text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_verify_question';
COMMENT ON FUNCTION coa.verify_question IS 'Saves or replaces a question with its SQL or SPARQL, and publishes it at once';

CREATE FUNCTION coa.drop_verified_question(question text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_verified_question IS 'Drops a verified question, and publishes that at once';

CREATE FUNCTION coa.evaluate(proposal bigint DEFAULT NULL, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS TABLE (question text, status text, detail text, unaided text) LANGUAGE c AS 'MODULE_PATHNAME', 'coa_evaluate';
COMMENT ON FUNCTION coa.evaluate IS 'Runs the verified questions, under the current version or under a proposal';

CREATE VIEW coa.verified_questions WITH (security_barrier) AS
SELECT n.name AS namespace, i.definition ->> 'question' AS question, i.definition ->> 'language' AS language,
  i.definition ->> 'query' AS query,
  ARRAY(SELECT slot ->> 'words' FROM jsonb_array_elements(i.definition -> 'slots') AS slot) AS replaceable,
  i.since_version, v.published_by AS verified_by
FROM coa_internal.visible_namespaces AS n
JOIN coa_internal.items AS i ON i.namespace_id = n.id AND i.kind = 'verified_question' AND i.until_version IS NULL
JOIN coa_internal.versions AS v ON v.namespace_id = n.id AND v.version = i.since_version;
COMMENT ON VIEW coa.verified_questions IS 'The verified questions, each with the words that other values may replace';
GRANT SELECT ON coa.verified_questions TO PUBLIC;
