-- The baselines that drift is measured from.

CREATE TABLE coa_internal.baselines (
  namespace_id bigint NOT NULL,
  table_schema text NOT NULL,
  table_name text NOT NULL,
  -- Of each {name, type}. One with codes adds their digests, so that no value of a row is kept here, and whether they
  -- are `complete`.
  columns jsonb NOT NULL,
  matched_shares jsonb,  -- Of its unproven joins, by their columns.
  -- A trigger sets the rest, and again in a restore. The numbers show renames.
  relid oid,
  attribute_numbers jsonb,
  first_xid xid8,  -- No later row has an earlier one.
  PRIMARY KEY (namespace_id, table_schema, table_name)
);
COMMENT ON TABLE coa_internal.baselines IS
  'What each source table was like when a proposal was last accepted or its mapping imported, for drift';
SELECT pg_extension_config_dump('coa_internal.baselines', '');

CREATE FUNCTION coa_internal.relation_named(in_schema text, table_name text) RETURNS oid
LANGUAGE plpgsql STABLE SET enable_nestloop = on AS $$
BEGIN
  RETURN (SELECT c.oid FROM pg_class AS c
          WHERE c.relname = table_name::name AND c.relkind IN ('r', 'p', 'v', 'm', 'f')
            AND c.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = in_schema::name));
END
$$;
COMMENT ON FUNCTION coa_internal.relation_named IS
  'The OID of a table or view, or NULL; it takes no lock and needs no privilege';

CREATE FUNCTION coa_internal.bind_baseline() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  SELECT c.oid, (SELECT jsonb_object_agg(attname, attnum) FROM pg_attribute
                 WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped)
  INTO NEW.relid, NEW.attribute_numbers
  FROM pg_class AS c
  WHERE c.relname = NEW.table_name::name
    AND c.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = NEW.table_schema::name);
  NEW.first_xid := pg_snapshot_xmin(pg_current_snapshot());
  RETURN NEW;
END
$$;
COMMENT ON FUNCTION coa_internal.bind_baseline IS
  'Trigger that records the OID, column numbers and oldest running transaction for a new baseline';
CREATE TRIGGER bind_baseline BEFORE INSERT ON coa_internal.baselines
  FOR EACH ROW EXECUTE FUNCTION coa_internal.bind_baseline();
ALTER TABLE coa_internal.baselines ENABLE ALWAYS TRIGGER bind_baseline;

CREATE FUNCTION coa_internal.code_digest(code text) RETURNS text
LANGUAGE sql IMMUTABLE RETURN left(encode(sha256(textsend(left(code, 100))), 'hex'), 12);
COMMENT ON FUNCTION coa_internal.code_digest IS
  'A short digest of a column''s code, which a baseline keeps in place of the value';

-- A join that nothing has checked may never have held for every row, so it is weighed once.
CREATE FUNCTION coa_internal.renew_baselines(in_namespace bigint) RETURNS void
LANGUAGE sql SET enable_nestloop = off SET jit = off AS $$
  UPDATE coa_internal.joins SET matched_share = (
    SELECT w.found / nullif(w.values, 0)
    FROM jsonb_to_record(coa_internal.weigh_join(from_table_id, from_columns, to_table_id, to_columns))
      AS w("values" double precision, found double precision))
  WHERE status = 'approved' AND matched_share IS NULL
    AND coalesce(declaration LIKE '%, not validated', origin IN ('steward', 'imported'))
    AND from_table_id IN (SELECT id FROM coa_internal.tables WHERE namespace_id = in_namespace AND present);

  DELETE FROM coa_internal.baselines AS b USING coa_internal.tables AS t
  WHERE b.namespace_id = in_namespace AND t.namespace_id = in_namespace
    AND (b.table_schema, b.table_name) = (t.table_schema, t.table_name);

  INSERT INTO coa_internal.baselines (namespace_id, table_schema, table_name, columns, matched_shares)
  SELECT in_namespace, t.table_schema, t.table_name, coalesce(described.columns, '[]'), inferred.shares
  FROM coa_internal.tables AS t
  LEFT JOIN (
    SELECT c.table_id, jsonb_agg(jsonb_build_object('name', c.column_name, 'type', c.data_type) || CASE
      WHEN coalesce(c.labels, c.codes) IS NOT NULL OR p.domain IS NOT NULL AND c.type_category IN ('S', 'N')
        AND (c.role IN ('category', 'flag') OR c.meanings IS NOT NULL)
      THEN jsonb_build_object('complete', coalesce(c.labels, c.codes) IS NOT NULL OR p.whole_table, 'codes', ARRAY(
        SELECT coa_internal.code_digest(code) FROM unnest(coalesce(c.labels, c.codes || p.domain)) AS code))
      ELSE '{}' END) AS columns
    FROM coa_internal.columns AS c LEFT JOIN coa_internal.profiles AS p ON p.column_id = c.id
    WHERE c.present AND c.table_id IN (SELECT id FROM coa_internal.tables WHERE namespace_id = in_namespace)
    GROUP BY c.table_id) AS described ON described.table_id = t.id
  LEFT JOIN (
    SELECT from_table_id, jsonb_object_agg(from_columns::text, matched_share) AS shares FROM coa_internal.joins
    WHERE status = 'approved' AND matched_share IS NOT NULL GROUP BY from_table_id
  ) AS inferred ON inferred.from_table_id = t.id
  WHERE t.namespace_id = in_namespace AND t.present;
$$;
COMMENT ON FUNCTION coa_internal.renew_baselines IS
  'Replaces the baselines of the scanned tables with what the last scan found';

CREATE FUNCTION coa_internal.add_imported_baselines(in_namespace bigint, changes jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  mapped record;
BEGIN
  FOR mapped IN
    SELECT DISTINCT used.* FROM jsonb_path_query(changes, '$[*].definition ? (@.imported == true)') AS map,
      jsonb_to_recordset(coalesce(map #> '{query,tables}', '[]' || (map -> 'table'))) AS used(schema text, name text)
    WHERE NOT EXISTS (SELECT FROM coa_internal.tables AS t
                      WHERE (t.namespace_id, t.table_name, t.table_schema) = (in_namespace, used.name, used.schema))
  LOOP
    DELETE FROM coa_internal.baselines
    WHERE (namespace_id, table_schema, table_name) = (in_namespace, mapped.schema, mapped.name);
    INSERT INTO coa_internal.baselines (namespace_id, table_schema, table_name, columns)
    SELECT in_namespace, mapped.schema, mapped.name,
      coalesce(jsonb_agg(jsonb_build_object('name', attname, 'type', format_type(atttypid, atttypmod))), '[]')
    FROM pg_attribute
    WHERE attrelid = coa_internal.relation_named(mapped.schema, mapped.name) AND attnum > 0 AND NOT attisdropped;
  END LOOP;
END
$$;
COMMENT ON FUNCTION coa_internal.add_imported_baselines IS
  'Adds baselines for the tables of imported triples maps that no scan has seen';
