-- What a proposal's notes say beside those of induction, which sees only the approved tables.

CREATE FUNCTION coa_internal.notes_on_unpopulated(in_namespace bigint) RETURNS SETOF text
LANGUAGE sql STABLE AS $$
  SELECT format('%I.%I is left out, because it is not populated. Refresh it and scan again.', table_schema, table_name)
  FROM coa_internal.tables WHERE namespace_id = in_namespace AND present AND NOT populated AND status <> 'rejected'
  ORDER BY table_schema, table_name
$$;
COMMENT ON FUNCTION coa_internal.notes_on_unpopulated IS
  'A proposal''s notes on the materialized views that it leaves out as unpopulated';

CREATE FUNCTION coa_internal.notes_on_outside_parents(in_namespace bigint) RETURNS SETOF text
LANGUAGE sql STABLE AS $$
  SELECT DISTINCT format(
    '%I.%I has no link to %I.%I, because schema %3$I is not a source. coa.add_source() makes it one.',
    t.table_schema, t.table_name, parent_schema.nspname, parent.relname) COLLATE "C"
  FROM pg_constraint AS k
  JOIN pg_class AS parent ON parent.oid = k.confrelid AND parent.relnamespace <> k.connamespace
  JOIN pg_namespace AS parent_schema ON parent_schema.oid = parent.relnamespace
  JOIN coa_internal.scanned_relations AS child ON child.relid = coalesce(pg_partition_root(k.conrelid), k.conrelid)
  JOIN coa_internal.tables AS t ON t.id = child.table_id
  WHERE k.contype = 'f' AND k.conparentid = 0 AND child.namespace_id = in_namespace AND t.status = 'approved'
    AND parent_schema.nspname::text NOT IN (
      SELECT table_schema FROM coa_internal.sources WHERE namespace_id = in_namespace)
  ORDER BY 1
$$;
COMMENT ON FUNCTION coa_internal.notes_on_outside_parents IS
  'A proposal''s notes on the foreign keys that lead to a schema that is not a source';

-- A metric records its tables but not its columns, so those are looked for as words of its text.
CREATE FUNCTION coa_internal.notes_on_metrics(in_namespace bigint) RETURNS SETOF text
LANGUAGE sql STABLE AS $$
  SELECT format('Metric "%s" names %I.%I%s, which this proposal leaves out. coa.create_metric() defines it anew.',
                m.name, used.schema, used.name, '.' || quote_ident(c.column_name))
  FROM coa_internal.items AS m
  CROSS JOIN jsonb_to_recordset(m.definition -> 'tables') AS used(schema text, name text)
  LEFT JOIN coa_internal.tables AS t
    ON (t.namespace_id, t.table_name, t.table_schema) = (in_namespace, used.name, used.schema)
    AND t.present AND t.populated AND t.status = 'approved'
  LEFT JOIN coa_internal.columns AS c ON c.table_id = t.id AND NOT (c.present AND c.status = 'approved')
    AND coa_internal.has_word(
      concat_ws(' ', m.definition ->> 'expression', m.definition ->> 'filter', m.definition ->> 'time_column'), c.column_name)
  WHERE m.namespace_id = in_namespace AND m.kind = 'metric' AND m.until_version IS NULL
    AND (t.id IS NULL OR c.id IS NOT NULL)
    AND EXISTS (
      SELECT FROM coa_internal.items_mentioning(in_namespace, 'class',
                                                coa_internal.table_mention(used.schema, used.name)))
  ORDER BY m.name, used.schema, used.name, c.ordinal
$$;
COMMENT ON FUNCTION coa_internal.notes_on_metrics IS
  'A proposal''s notes on the metrics that name a table or column that it leaves out';
