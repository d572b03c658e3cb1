-- Plain questions.

CREATE TYPE coa.answer AS (
  status text,
  answer text,
  reading text,
  tier integer,
  confidence double precision,
  rationale text,
  columns jsonb,
  rows jsonb,
  sql text,
  sparql text,
  citations jsonb,
  graph jsonb,
  chart jsonb,
  partial boolean,
  version bigint,
  trace jsonb
);
COMMENT ON TYPE coa.answer IS 'What coa.ask returns: the answer, how the question was read, and what ran';

CREATE FUNCTION coa.ask(question text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS SETOF coa.answer LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME', 'coa_ask';
COMMENT ON FUNCTION coa.ask IS 'Answers a question that names metrics, in English or Korean, or says why not';
