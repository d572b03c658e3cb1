-- A serial column makes its sequence, so there is no statement to put these beside.
DO $$
DECLARE
  serial record;
BEGIN
  FOR serial IN
    SELECT s.oid::regclass AS sequence, d.refobjid::regclass AS owner
    FROM pg_class AS s JOIN pg_depend AS d ON (d.classid, d.objid, d.deptype) = ('pg_class'::regclass, s.oid, 'a')
    WHERE s.relnamespace = 'coa_internal'::regnamespace AND s.relkind = 'S' AND obj_description(s.oid, 'pg_class') IS NULL
  LOOP
    EXECUTE format('COMMENT ON SEQUENCE %s IS %L', serial.sequence, format('The ids of %s', serial.owner));
  END LOOP;
END
$$;
