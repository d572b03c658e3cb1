-- What enrichment, the rigor strategy and grounding share. Each is a job's series of steps, whose state has the
-- "tokens" spent so far.

CREATE FUNCTION coa_internal.run_pass(pass text, namespace text, input text, budget bigint) RETURNS jsonb
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_run_pass';
COMMENT ON FUNCTION coa_internal.run_pass IS
  'Runs one pass of model requests within a budget; returns {output} or {error}, and the tokens spent';

CREATE FUNCTION coa_internal.check_pass_options(options jsonb, others text[]) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM coa_internal.check_options(options, '{background,progress,token_budget,columns_per_request}' || others),
    coa_internal.whole_option(options, 'token_budget', 0, 1000000000000),
    coa_internal.whole_option(options, 'columns_per_request', 1, 200);
END
$$;
COMMENT ON FUNCTION coa_internal.check_pass_options IS
  'Checks the options that enrichment and induction share, and refuses unknown ones';

CREATE FUNCTION coa_internal.spend_on_pass(pass text, space coa_internal.namespaces, arguments jsonb, input jsonb,
                                           INOUT state jsonb, OUT output jsonb, OUT error jsonb)
LANGUAGE plpgsql AS $$
DECLARE
  spent bigint := coalesce(state -> 'tokens', '0');
  outcome jsonb := coa_internal.run_pass(pass, space.name,
    (input || jsonb_build_object('columns_per_request', coalesce(arguments -> 'columns_per_request', '20')))::text,
    (arguments -> 'token_budget')::bigint - spent + coalesce(state -> 'tokens_before_retry', '0')::bigint);
BEGIN
  state := state || jsonb_build_object('tokens', spent + (outcome -> 'tokens')::bigint);
  output := outcome -> 'output';
  error := outcome -> 'error';
  -- Stewards did not have to wait for the model.
  PERFORM coa_internal.lock_namespace(space.name, 'steward');
END
$$;
COMMENT ON FUNCTION coa_internal.spend_on_pass IS
  'Runs a pass within what is left of the budget, counts its tokens in the state, then locks the namespace';

CREATE FUNCTION coa_internal.stopped_by(state jsonb, error jsonb) RETURNS jsonb
LANGUAGE sql STABLE
RETURN state || jsonb_build_object('error', error, 'tokens_before_retry', coalesce(state -> 'tokens', '0'));
COMMENT ON FUNCTION coa_internal.stopped_by IS
  'A job''s state with the error that stopped it; coa.retry_job goes on from there with a whole budget';

CREATE FUNCTION coa_internal.tallied(state jsonb, counter text, more bigint) RETURNS jsonb
LANGUAGE sql STABLE RETURN state || jsonb_build_object(counter, coalesce(state -> counter, '0')::bigint + more);
COMMENT ON FUNCTION coa_internal.tallied IS 'A job''s state with one of its counters raised';

CREATE FUNCTION coa_internal.chat_model_name(space coa_internal.namespaces) RETURNS text
LANGUAGE sql STABLE RETURN (SELECT name FROM coa_internal.chosen_model(space.name, 'chat'));
COMMENT ON FUNCTION coa_internal.chat_model_name IS 'The name of a namespace''s chat model, or NULL';

CREATE FUNCTION coa_internal.table_text(of_table bigint) RETURNS text
LANGUAGE sql STABLE RETURN (SELECT format('%I.%I', table_schema, table_name) FROM coa_internal.tables WHERE id = of_table);
COMMENT ON FUNCTION coa_internal.table_text IS 'The qualified and quoted name of a scanned table, from its id';

-- A pass that writes words reads the approved ones, less its own: enrichment's have no name, and rigor's are named
-- after it. The other passes also read the pending ones.
CREATE FUNCTION coa_internal.suggested_words(of_table bigint, of_column text, pass text) RETURNS jsonb
LANGUAGE sql STABLE AS $$
  SELECT coalesce(jsonb_object_agg(kind, words), '{}') FROM (
    SELECT DISTINCT ON (kind) kind, coalesce(accepted, value) AS words FROM coa_internal.visible_suggestions
    WHERE table_id = of_table AND column_name = of_column AND kind IN ('label', 'description', 'synonyms')
      AND (accepted IS NOT NULL OR status = 'pending' AND (pass IN ('joins', 'ground') OR (pass, kind) = ('words', 'label')))
      AND NOT (origin = 'model' AND (pass, name) IN (('words', ''), ('rigor', 'rigor')))
    ORDER BY kind, accepted IS NULL, array_position('{steward,declared,imported,profiled,model}', origin::text), id) AS s
$$;
COMMENT ON FUNCTION coa_internal.suggested_words IS
  'The suggested label, description and synonyms of a table or column that a pass may read';

CREATE FUNCTION coa_internal.is_in_pass(status text, pass text) RETURNS boolean
LANGUAGE sql IMMUTABLE RETURN status = 'approved' OR status = 'pending' AND pass IN ('words', 'joins');
COMMENT ON FUNCTION coa_internal.is_in_pass IS
  'Whether a pass works on a fact: induction on what is approved, enrichment on all that is not rejected';

CREATE FUNCTION coa_internal.tables_in_pass(in_namespace bigint, pass text) RETURNS SETOF coa_internal.tables
LANGUAGE sql STABLE AS $$
  SELECT * FROM coa_internal.tables
  WHERE namespace_id = in_namespace AND present AND populated AND coa_internal.is_in_pass(status, pass)
$$;
COMMENT ON FUNCTION coa_internal.tables_in_pass IS 'The scanned tables of a namespace that a pass works on';

CREATE FUNCTION coa_internal.columns_in_pass(of_table bigint, pass text) RETURNS text[]
LANGUAGE sql STABLE
RETURN ARRAY(SELECT column_name FROM coa_internal.columns
             WHERE table_id = of_table AND present AND coa_internal.is_in_pass(status, pass));
COMMENT ON FUNCTION coa_internal.columns_in_pass IS 'The names of a table''s columns that a pass works on';

CREATE FUNCTION coa_internal.keys_for_model(of_table bigint, pass text) RETURNS jsonb
LANGUAGE sql STABLE AS $$
  SELECT coalesce(jsonb_agg(columns ORDER BY is_primary DESC, id), '[]') FROM coa_internal.keys
  WHERE table_id = of_table AND present AND coa_internal.is_in_pass(status, pass)
    AND columns <@ coa_internal.columns_in_pass(of_table, pass)
$$;
COMMENT ON FUNCTION coa_internal.keys_for_model IS
  'The keys of a table that a pass tells the model of, the primary one first';

-- Values of its rows come from profiles_for_model alone.
CREATE FUNCTION coa_internal.table_for_model(t coa_internal.tables, pass text) RETURNS jsonb
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET jit = off AS $$
DECLARE
  profiles jsonb := CASE WHEN pass IN ('words', 'rigor') THEN coa_internal.profiles_for_model(t.id) END;
BEGIN
  RETURN coa_internal.suggested_words(t.id, '', pass) || jsonb_strip_nulls(jsonb_build_object(
    'id', t.id, 'table', format('%I.%I', t.table_schema, t.table_name), 'name', t.table_name,
    'description', left(coalesce(t.description, t.comment), 1000), 'synonyms', t.synonyms[:20],
    'keys', coa_internal.keys_for_model(t.id, pass),
    'columns', ARRAY(
      SELECT coa_internal.suggested_words(t.id, c.column_name, pass) || jsonb_strip_nulls(jsonb_build_object(
        'name', c.column_name, 'type', c.data_type, 'role', nullif(c.role, 'other'),
        'description', left(coalesce(c.description, c.comment), 1000), 'values', profiles #> ARRAY[c.column_name, 'values']))
      FROM coa_internal.columns AS c WHERE c.table_id = t.id AND c.present AND coa_internal.is_in_pass(c.status, pass)
      ORDER BY c.ordinal),
    'joins', ARRAY(
      SELECT jsonb_build_object('columns', j.from_columns, 'to', format('%I.%I', p.table_schema, p.table_name))
      FROM coa_internal.joins AS j JOIN coa_internal.tables AS p ON p.id = j.to_table_id
      WHERE j.from_table_id = t.id AND j.present AND coa_internal.is_in_pass(j.status, pass) AND p.present
        AND coa_internal.is_in_pass(p.status, pass) AND j.from_columns <@ coa_internal.columns_in_pass(t.id, pass)
      ORDER BY j.id)));
END
$$;
COMMENT ON FUNCTION coa_internal.table_for_model IS 'All that a model is told of a table, as JSON';

-- `earlier` has what an earlier pass left. The model may have quoted a value, so only those who can read the columns
-- that it saw may see its words.
CREATE FUNCTION coa_internal.store_model_suggestions(sent jsonb, suggestions jsonb, earlier bigint[], reason text,
                                                     space coa_internal.namespaces, prompt_name text)
RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
  of_table bigint := sent -> 'id';
  seen text[] := ARRAY(SELECT jsonb_path_query(sent, '$.columns[*] ? (exists(@.values)).name') #>> '{}');
  stored bigint[];
BEGIN
  stored := ARRAY(
    SELECT coa_internal.suggest(of_table, s."column", s.kind, s.name, s.value, 'model', 0.5, reason)
    FROM jsonb_to_recordset(suggestions) AS s("column" text, kind text, name text, value jsonb));
  PERFORM coa_internal.credit_model(stored, space, prompt_name);
  UPDATE coa_internal.suggestions SET source_table_id = of_table, source_columns = seen
  WHERE id = ANY (stored) AND cardinality(seen) > 0;
  DELETE FROM coa_internal.suggestions
  WHERE id = ANY (earlier) AND id <> ALL (stored) AND status = 'pending' AND accepted IS NULL;
  RETURN NULL;
EXCEPTION WHEN data_exception OR syntax_error_or_access_rule_violation OR no_data_found THEN
  RETURN jsonb_build_object('code', SQLSTATE, 'message', SQLERRM);
END
$$;
COMMENT ON FUNCTION coa_internal.store_model_suggestions IS
  'Replaces a table''s pending suggestions with a model''s; returns NULL, or an error and changes nothing';
