-- After every object is made. The schemas that are no members of the extension are already there during a restore.
SELECT coa_internal.undo_default_privileges('pg_namespace', n.oid, CASE WHEN n.nspname <> 'coa_internal' THEN 'USAGE' END)
FROM pg_namespace AS n JOIN pg_roles AS r ON r.oid = n.nspowner
WHERE n.nspname IN ('coa', 'coa_runtime', 'coa_internal', 'coa_graphs', 'coa_derived') AND r.rolsuper;

SELECT coa_internal.undo_default_privileges(d.classid, d.objid,
  CASE WHEN c.relnamespace = 'coa'::regnamespace THEN 'SELECT' END)
FROM pg_depend AS d JOIN pg_extension AS e ON (e.tableoid, e.oid) = (d.refclassid, d.refobjid)
LEFT JOIN pg_class AS c ON (c.tableoid, c.oid) = (d.classid, d.objid)
LEFT JOIN pg_proc AS p ON (p.tableoid, p.oid) = (d.classid, d.objid)
LEFT JOIN pg_type AS t ON (t.tableoid, t.oid) = (d.classid, d.objid)
WHERE e.extname = 'coa' AND d.deptype = 'e' AND coalesce(c.relacl, p.proacl, t.typacl) IS NOT NULL;
