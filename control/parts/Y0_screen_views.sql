-- A barrier still lets a leakproof condition, such as text < 'm', run before the joins that hide rows. The row counts of
-- EXPLAIN ANALYZE or pg_stat_xact_all_tables would then spell out a hidden text, letter by letter.
--
-- So each public view is wrapped in a window, below which the planner moves only conditions on the PARTITION BY columns.
-- Those are what rows are looked up by, and tell nothing of their content. No one reads the window's value, so it is not
-- computed.
DO $$
DECLARE
  screened record;
BEGIN
  FOR screened IN
    SELECT c.oid::regclass AS view, rtrim(pg_get_viewdef(c.oid), ';') AS query, own.sorting,
      string_agg(quote_ident(a.attname), ', ' ORDER BY a.attnum) AS columns,
      string_agg(quote_ident(a.attname), ', ' ORDER BY a.attnum) FILTER (
        WHERE a.atttypid = 'timestamptz'::regtype
           OR a.attname = ANY ('{namespace,id,table_schema,table_name,column_name,kind,status}' || own.lookups)) AS lookups
    FROM pg_class AS c JOIN pg_attribute AS a ON a.attrelid = c.oid
    LEFT JOIN (VALUES
      -- The planner forgets an order that a level does not repeat.
      ('action_runs', '{run}'::name[], 'ORDER BY run DESC'),
      ('audit', '{run,position,step}', 'ORDER BY id DESC'),
      ('conversation_turns', '{conversation}', NULL),
      ('properties', '{class}', NULL),
      -- These three list the readable documents before they look at a name.
      ('documents', '{name}', NULL),
      ('document_revisions', '{document}', NULL),
      ('passages', '{document}', NULL)) AS own (view, lookups, sorting) ON own.view = c.relname
    WHERE c.relnamespace = 'coa'::regnamespace AND c.relkind = 'v'
    GROUP BY c.oid, own.sorting
  LOOP
    EXECUTE format('CREATE OR REPLACE VIEW %1$s WITH (security_barrier) AS '
                   'SELECT %2$s FROM (SELECT *, count(*) OVER (%3$s) AS screen FROM (%4$s) AS visible %5$s) AS screened %5$s',
                   screened.view, screened.columns, 'PARTITION BY ' || screened.lookups, screened.query, screened.sorting);
  END LOOP;
END
$$;
