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
COMMENT ON FUNCTION coa.ask IS 'Answers a plain question, in English or Korean, or says why not';

CREATE FUNCTION coa_internal.values_for_model(namespace text, in_schema text, of_table text)
RETURNS TABLE (column_name text, value text) LANGUAGE sql STABLE AS $$
  SELECT p.key, v.value
  FROM coa_internal.namespaces AS n JOIN coa_internal.tables AS t ON t.namespace_id = n.id,
    jsonb_each(coa_internal.profiles_for_model(t.id)) AS p, jsonb_array_elements_text(p.value -> 'values') AS v(value)
  WHERE n.name = namespace AND t.table_schema = in_schema AND t.table_name = of_table AND v.value IS NOT NULL
$$;
COMMENT ON FUNCTION coa_internal.values_for_model IS
  'The sampled values of a table that the caller may see and an owner has shared with models';
