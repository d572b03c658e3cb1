-- What coa has done, in one view.

CREATE FUNCTION coa_runtime.backend_statistics() RETURNS jsonb
LANGUAGE c PARALLEL RESTRICTED AS 'MODULE_PATHNAME', 'coa_backend_statistics';
COMMENT ON FUNCTION coa_runtime.backend_statistics IS 'What the current role has done in this backend';

-- Functions are counted where they enter C++, so those written in PL/pgSQL are not.
-- The logs' own views decide whose questions and requests the reader may count.
CREATE VIEW coa.statistics WITH (security_barrier) AS
SELECT 'backend' AS scope, NULL::text AS namespace, CASE WHEN s.cache IS NULL THEN 'function' ELSE 'cache' END AS kind,
  coalesce(s.cache, p.proname) COLLATE "default" AS name, sum(s.calls)::bigint AS calls,
  sum(s.failures)::bigint AS failures, round(sum(s.total_ms) * 1000) / 1000 AS total_ms,
  sum(s.hits)::bigint AS hits, NULL::bigint AS input_tokens, NULL::bigint AS output_tokens
FROM jsonb_to_recordset(coa_runtime.backend_statistics())
  AS s(function oid, cache text, calls bigint, failures bigint, total_ms double precision, hits bigint)
LEFT JOIN pg_proc AS p ON p.oid = s.function
WHERE s.cache IS NOT NULL OR (p.oid IS NOT NULL AND s.calls > 0)
GROUP BY s.cache, p.proname
UNION ALL
SELECT 'database', namespace, 'questions',
  CASE WHEN status = 'answered' THEN coalesce('tier ' || tier, status) ELSE status END, count(*), NULL,
  sum(duration_ms), NULL, NULL, NULL
FROM coa.question_log GROUP BY 2, 4
UNION ALL
SELECT 'database', namespace, 'model', model, count(*), count(error_code), sum(duration_ms), NULL,
  sum(input_tokens)::bigint, sum(output_tokens)::bigint
FROM coa.model_usage GROUP BY namespace, model;
COMMENT ON VIEW coa.statistics IS
  'Calls, time and cache hits of this role in this backend; questions by tier and tokens by model for the database';
GRANT SELECT ON coa.statistics TO PUBLIC;
