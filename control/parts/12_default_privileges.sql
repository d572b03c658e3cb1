-- ALTER DEFAULT PRIVILEGES is meant for the tables of the role that installed coa, but it reaches coa's objects too.

CREATE FUNCTION coa_internal.undo_default_privileges(catalog regclass, object oid, for_public text DEFAULT NULL)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  made record;
  given record;
BEGIN
  SELECT * INTO STRICT made FROM (
    SELECT CASE relkind WHEN 'S' THEN 'S' ELSE 'r' END, CASE relkind WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END,
      relnamespace, relowner
    FROM pg_class WHERE (tableoid, oid) = (catalog, object)
    UNION ALL SELECT 'f', 'ROUTINE', pronamespace, proowner FROM pg_proc WHERE (tableoid, oid) = (catalog, object)
    UNION ALL SELECT 'T', 'TYPE', typnamespace, typowner FROM pg_type WHERE (tableoid, oid) = (catalog, object)
    UNION ALL SELECT 'n', 'SCHEMA', 0, nspowner FROM pg_namespace WHERE (tableoid, oid) = (catalog, object)
  ) AS o(code, kind, schema, owner), pg_identify_object(catalog, object, 0) AS i(type, schema_name, name, identity);

  FOR given IN
    SELECT a.privilege_type, CASE a.grantee WHEN 0 THEN 'PUBLIC' ELSE a.grantee::regrole::text END AS grantee
    FROM pg_default_acl AS d LEFT JOIN aclexplode(d.defaclacl) AS a ON true
    WHERE pg_get_userbyid(d.defaclrole) = current_user AND d.defaclobjtype::text = made.code
      AND d.defaclnamespace IN (0, made.schema)
  LOOP
    CONTINUE WHEN given.grantee IS NULL;
    EXECUTE format('REVOKE %s ON %s %s FROM %s CASCADE', given.privilege_type, made.kind, made.identity, given.grantee);
  END LOOP;
  -- Defaults can also take away.
  IF FOUND THEN
    EXECUTE format('GRANT ALL ON %s %s TO %s', made.kind, made.identity, made.owner::regrole);
    for_public := coalesce(for_public, CASE made.code WHEN 'f' THEN 'EXECUTE' WHEN 'T' THEN 'USAGE' END);
  END IF;
  IF for_public IS NOT NULL THEN
    EXECUTE format('GRANT %s ON %s %s TO PUBLIC', for_public, made.kind, made.identity);
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.undo_default_privileges IS
  'Gives a new object the privileges that it would have with no default ones, and then one to PUBLIC';

-- A restore makes the tables of graphs, rollups and metric views itself, before it loads rows and before it grants.
CREATE FUNCTION coa_internal.undo_restored_privileges() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  restored record;
BEGIN
  FOR restored IN
    SELECT c.oid::regclass AS relation, c.relkind, n.nspname
    FROM pg_class AS c JOIN pg_namespace AS n ON n.oid = c.relnamespace
    WHERE n.nspname IN ('coa_graphs', 'coa_derived') AND c.relkind IN ('r', 'f')
      AND EXISTS (SELECT FROM pg_default_acl WHERE pg_get_userbyid(defaclrole) = current_user AND defaclobjtype = 'r'
                    AND defaclnamespace IN (0, n.oid))
    ORDER BY c.oid
  LOOP
    -- REVOKE takes no lock, and fails if another job of a parallel restore alters the table meanwhile.
    IF restored.relkind = 'r' THEN
      EXECUTE format('LOCK TABLE %s IN SHARE UPDATE EXCLUSIVE MODE', restored.relation);
    END IF;
    PERFORM coa_internal.undo_default_privileges('pg_class', restored.relation,
                                                 CASE restored.nspname WHEN 'coa_derived' THEN 'SELECT' END);
  END LOOP;
  RETURN NULL;
END
$$;
COMMENT ON FUNCTION coa_internal.undo_restored_privileges IS
  'Trigger that takes the default privileges of the database restored into off the tables that a restore made';
-- Only a restored namespace is older than the transaction that inserts it.
CREATE TRIGGER undo_restored_privileges AFTER INSERT ON coa_internal.namespaces
  FOR EACH ROW WHEN (NEW.created_at <> now()) EXECUTE FUNCTION coa_internal.undo_restored_privileges();
