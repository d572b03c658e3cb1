-- What the SPARQL tests share. Each includes it inside its own transaction.

CREATE FUNCTION error_of(statement text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  detail text;
  hint text;
BEGIN
  EXECUTE statement;
  RETURN 'no error';
EXCEPTION WHEN OTHERS THEN
  GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, hint = PG_EXCEPTION_HINT;
  RETURN concat_ws(' | ', SQLSTATE, SQLERRM, detail, hint);
END
$$;

CREATE FUNCTION sparql_error(query text, params jsonb DEFAULT NULL) RETURNS text
RETURN error_of(format('SELECT count(*) FROM coa.sparql(%L, %L)', query, params));

CREATE FUNCTION columns_of(query text, OUT names text[], OUT types text[]) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('CREATE TEMP VIEW described AS %s', query);
  SELECT array_agg(quote_ident(attname) ORDER BY attnum), array_agg(format_type(atttypid, NULL) ORDER BY attnum)
  INTO names, types FROM pg_attribute WHERE attrelid = 'pg_temp.described'::regclass;
  DROP VIEW pg_temp.described;
END
$$;

-- As JSON, in which 1.0 equals 1.00. An error comes back as its text, so that it fails one test and not the file.
CREATE FUNCTION rows_of(query text, ordered boolean) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
  result jsonb;
BEGIN
  EXECUTE format('SELECT jsonb_agg(r %s) FROM (SELECT jsonb_path_query_array(to_jsonb(ROW(t.*)), ''$.*'') AS r
                  FROM (%s) AS t) AS s', CASE WHEN NOT ordered THEN 'ORDER BY r' END, query) INTO result;
  RETURN coalesce(result, '[]');
EXCEPTION WHEN OTHERS THEN
  RETURN to_jsonb(SQLSTATE || ' ' || SQLERRM);
END
$$;

-- The query gives the rows of the SQL through sparql_rows, sparql and sparql_to_sql. If the SQL ends with an ORDER BY,
-- the order counts too.
CREATE FUNCTION same_rows(description text, query text, plain text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  ordered boolean := plain ~ 'ORDER BY [^()]*$';
  expected jsonb := rows_of(plain, ordered);
  compiled text;
  names text[];
  definitions text;
  casts text;
BEGIN
  compiled := coa.sparql_to_sql(query);
  names := (columns_of(compiled)).names;
  SELECT string_agg(name || ' ' || type, ', '), string_agg(name || '::' || type, ', ') INTO definitions, casts
  FROM unnest(names, (columns_of(format('SELECT * FROM (%s) AS t(%s)', plain, array_to_string(names, ', ')))).types)
    AS c(name, type);
  RETURN is(
    (SELECT jsonb_object_agg(route, got) FROM (VALUES
       ('sparql_rows', format('SELECT * FROM coa.sparql_rows(%L) AS t(%s)', query, definitions)),
       ('sparql', format('SELECT t.* FROM coa.sparql(%L) AS s, jsonb_to_record(s) AS t(%s)', query, definitions)),
       ('sparql_to_sql', format('SELECT %s FROM (%s) AS t', casts, compiled))
     ) AS r(route, statement), rows_of(statement, ordered) AS got),
    jsonb_build_object('sparql_rows', expected, 'sparql', expected, 'sparql_to_sql', expected), description);
EXCEPTION WHEN OTHERS THEN
  RETURN fail(description) || E'\n' || diag(SQLSTATE || ' ' || SQLERRM);
END
$$;

-- The solutions, sorted.
CREATE FUNCTION solutions(query text, params jsonb DEFAULT NULL) RETURNS jsonb LANGUAGE plpgsql AS $$
BEGIN
  RETURN (SELECT coalesce(jsonb_agg(s ORDER BY s), '[]') FROM coa.sparql(query, params) AS s);
EXCEPTION WHEN OTHERS THEN
  RETURN to_jsonb(SQLSTATE || ' ' || SQLERRM);
END
$$;

-- The values of a query's only variable, sorted.
CREATE FUNCTION answers(query text, params jsonb DEFAULT NULL) RETURNS jsonb LANGUAGE sql AS $$
  SELECT CASE jsonb_typeof(s) WHEN 'array' THEN jsonb_path_query_array(s, '$[*].*') ELSE s END
  FROM solutions(query, params) AS s
$$;

CREATE FUNCTION plan_of(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  line text;
  plan text := '';
BEGIN
  FOR line IN EXECUTE 'EXPLAIN (COSTS OFF) ' || coa.sparql_to_sql(query) LOOP
    plan := plan || line || E'\n';
  END LOOP;
  RETURN plan;
END
$$;
