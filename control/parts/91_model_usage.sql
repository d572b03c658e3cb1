-- The usage log: one row for each request to a model, with nothing of what was said.

CREATE TABLE coa_internal.model_usage (
  called_at timestamptz NOT NULL,
  namespace_id bigint,  -- NULL for coa.try_model, and once the namespace is dropped.
  role_name text NOT NULL,
  model text NOT NULL,
  purpose text NOT NULL,
  prompt text,
  prompt_version bigint,
  input_tokens bigint NOT NULL,
  output_tokens bigint NOT NULL,
  attempts integer NOT NULL,
  duration_ms bigint NOT NULL,
  error_code text
);
COMMENT ON TABLE coa_internal.model_usage IS
  'One row for each request to a model, with its tokens and time but nothing of what was said';
CREATE INDEX ON coa_internal.model_usage (model, called_at) INCLUDE (input_tokens, output_tokens);
SELECT pg_extension_config_dump('coa_internal.model_usage', '');

CREATE FUNCTION coa_internal.log_usage(entry jsonb) RETURNS void
LANGUAGE sql AS $$
  INSERT INTO coa_internal.model_usage
  SELECT * FROM jsonb_populate_record(NULL::coa_internal.model_usage, entry || jsonb_build_object(
    'called_at', clock_timestamp(),
    'namespace_id', (SELECT id FROM coa_internal.namespaces WHERE name = entry ->> 'namespace')))
$$;
COMMENT ON FUNCTION coa_internal.log_usage IS 'Adds one request to the usage log of models';

CREATE FUNCTION coa_internal.tokens_left_today(model_name text) RETURNS bigint
LANGUAGE sql STABLE AS $$
  SELECT (m.options -> 'daily_tokens')::bigint - (
    SELECT coalesce(sum(u.input_tokens + u.output_tokens), 0) FROM coa_internal.model_usage AS u
    WHERE u.model = m.name AND u.called_at >= date_trunc('day', statement_timestamp(), 'UTC'))
  FROM coa_internal.models AS m WHERE m.name = model_name AND m.options ? 'daily_tokens'
$$;
COMMENT ON FUNCTION coa_internal.tokens_left_today IS
  'What remains of a model''s "daily_tokens" since midnight UTC; NULL for a model with no budget';

CREATE FUNCTION coa_internal.forget_model_usage(before timestamptz, options jsonb) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  forgotten bigint;
BEGIN
  PERFORM coa_internal.check_administrator('shorten the usage log', 'budgets are counted from it');
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.require(before, 'before');
  DELETE FROM coa_internal.model_usage WHERE called_at < before;
  GET DIAGNOSTICS forgotten = ROW_COUNT;
  RETURN forgotten;
END
$$;
COMMENT ON FUNCTION coa_internal.forget_model_usage IS
  'For coa.forget_model_usage: deletes the usage log''s rows from before a time, and counts them';

CREATE FUNCTION coa.forget_model_usage(before timestamptz, options jsonb DEFAULT NULL) RETURNS bigint
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.forget_model_usage IS 'Deletes older rows of the usage log and counts them; for superusers';

CREATE VIEW coa.model_usage WITH (security_barrier) AS
SELECT n.name AS namespace, u.called_at, u.role_name, u.model, u.purpose, u.prompt, u.prompt_version, u.input_tokens,
  u.output_tokens, u.attempts, u.duration_ms, u.error_code
FROM coa_internal.model_usage AS u LEFT JOIN coa_internal.visible_namespaces AS n ON n.id = u.namespace_id
WHERE n.rank = 3 OR (n.rank IS NOT NULL AND u.role_name = current_user)
  OR (SELECT rolsuper FROM pg_roles WHERE rolname = current_user);
COMMENT ON VIEW coa.model_usage IS 'Requests to models: all of a namespace for its owners, and their own for the rest';
GRANT SELECT ON coa.model_usage TO PUBLIC;
