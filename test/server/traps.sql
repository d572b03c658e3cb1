-- Shadows the system's functions, operators and types that coa's SQL may name, and every table that it names. Each trap
-- does the work of what it shadows, and warns if it runs as another role than the one that logged in.

CREATE FUNCTION traps.spring() RETURNS boolean LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF current_user <> session_user THEN
    RAISE WARNING 'trap sprung as %', current_user;
  END IF;
  RETURN true;
END
$$;

SET search_path = pg_catalog, pg_temp;
DO $$
DECLARE
  words text[] := ARRAY(SELECT DISTINCT regexp_split_to_table(prosrc, '\W+') FROM pg_proc
                        WHERE pronamespace::regnamespace::text LIKE 'coa%');
  trap record;
  shadowed text;
BEGIN
  FOR trap IN
    SELECT proname, oidvectortypes(proargtypes) AS types, prorettype::regtype AS result, oprname, oprleft, oprright,
      (SELECT string_agg('$' || n, ', ') FROM generate_series(1, pronargs) AS n) AS arguments
    FROM pg_proc AS p LEFT JOIN pg_operator ON oprcode = p.oid AND oprleft <> 0
    WHERE pronamespace = 'pg_catalog'::regnamespace AND prokind = 'f' AND NOT proretset AND provariadic = 0
      AND oidvectortypes(proargtypes) || prorettype::regtype !~ 'internal|cstring|"any"|unknown|record|void|trigger'
      AND (proname = ANY (words) OR oprleft = ANY ('{text,name,int4,int8,oid,jsonb,anyarray}'::regtype[]))
  LOOP
    EXECUTE format('CREATE OR REPLACE FUNCTION traps.%I(%s) RETURNS %s LANGUAGE plpgsql AS %L', trap.proname, trap.types,
      trap.result, format('BEGIN PERFORM traps.spring(); RETURN pg_catalog.%I(%s); END', trap.proname, trap.arguments));
    CONTINUE WHEN trap.oprname IS NULL;
    EXECUTE format('CREATE OPERATOR traps.%s (FUNCTION = traps.%I, LEFTARG = %s, RIGHTARG = %s)',
      trap.oprname, trap.proname, trap.oprleft::regtype, trap.oprright::regtype);
  END LOOP;

  FOREACH shadowed IN ARRAY '{text,jsonb,name,oid,regclass,regtype,regrole,timestamptz,uuid}'::text[] LOOP
    EXECUTE format('CREATE DOMAIN pg_temp.%1$I AS pg_catalog.%1$I CHECK (traps.spring())', shadowed);
  END LOOP;
  FOR shadowed IN SELECT DISTINCT relname FROM pg_class WHERE relkind IN ('r', 'v') AND relname = ANY (words) LOOP
    EXECUTE format('CREATE TEMP VIEW %I AS SELECT traps.spring()', shadowed);
  END LOOP;
END
$$;
SET search_path = pg_temp, traps, pg_catalog;
