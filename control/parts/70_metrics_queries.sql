-- Metric queries. They compile and run as the caller.

CREATE FUNCTION coa.query_metrics(metrics text[], dimensions text[] DEFAULT NULL, filter text DEFAULT NULL,
                                  options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS SETOF jsonb LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_query_metrics';
COMMENT ON FUNCTION coa.query_metrics IS 'Metrics by dimensions, as one JSON object for each group';

CREATE FUNCTION coa.metric_rows(metrics text[], dimensions text[] DEFAULT NULL, filter text DEFAULT NULL,
                                options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS SETOF record LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_metric_rows';
COMMENT ON FUNCTION coa.metric_rows IS 'Metrics by dimensions, as typed rows: the dimensions, then the metrics';

CREATE FUNCTION coa.metrics_to_sql(metrics text[], dimensions text[] DEFAULT NULL, filter text DEFAULT NULL,
                                   options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS text LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_metrics_to_sql';
COMMENT ON FUNCTION coa.metrics_to_sql IS 'The SQL of a metric query, which runs on its own';

CREATE FUNCTION coa.dimensions(metric text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS TABLE (dimension text, table_schema text, table_name text, column_name text, data_type text, is_time boolean,
               repeats_rows boolean, description text)
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_dimensions';
COMMENT ON FUNCTION coa.dimensions IS 'All that the caller can group or filter a metric by, nearest first';

-- Strict, so that the first row becomes the state without a call.
CREATE FUNCTION coa_runtime.refuse_second_value(anyelement, anyelement) RETURNS anyelement
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
BEGIN
  RAISE cardinality_violation USING MESSAGE = 'a metric that is a whole SELECT has more than one row for a group',
    HINT = 'Ask for it alone, or by all of its other columns. coa.dimensions(metric) lists them.';
END
$$;
COMMENT ON FUNCTION coa_runtime.refuse_second_value IS 'The step of the aggregate only_value.';

CREATE AGGREGATE coa_runtime.only_value(anyelement) (SFUNC = coa_runtime.refuse_second_value, STYPE = anyelement);
COMMENT ON AGGREGATE coa_runtime.only_value(anyelement) IS 'The one value of a group; a second is an error.';
