-- A table with no replica identity refuses UPDATE and DELETE once a publication FOR ALL TABLES exists.
DO $$
DECLARE
  keyless regclass;
BEGIN
  FOR keyless IN
    SELECT c.oid FROM pg_class AS c
    WHERE c.relnamespace = 'coa_internal'::regnamespace AND c.relkind = 'r'
      AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary AND indimmediate)
  LOOP
    EXECUTE format('ALTER TABLE %s REPLICA IDENTITY FULL', keyless);
  END LOOP;
END
$$;
