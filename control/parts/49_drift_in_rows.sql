-- The drift that only the rows or another server can show. Every query on them runs as the caller.

CREATE FUNCTION coa_internal.probe(query text, of_foreign_table boolean) RETURNS jsonb
LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'coa_probe';
COMMENT ON FUNCTION coa_internal.probe IS
  'The first row of a query as an object, or else {error, code, broken, unreachable}; its locks are released';

CREATE FUNCTION coa_internal.change_in(source coa_internal.watched_table, kind text, columns text[], detail text,
                                       link jsonb DEFAULT NULL) RETURNS coa_internal.change
LANGUAGE sql STABLE AS $$
  SELECT kind, source.table_schema, source.table_name, CASE WHEN cardinality(columns) = 1 THEN columns[1] END, detail,
    CASE WHEN kind IN ('not_checked', 'foreign_key_dropped') THEN '{}' ELSE coalesce(columns, ARRAY['']) END, false,
    source.relid, ARRAY(SELECT attnum FROM pg_attribute WHERE attrelid = source.relid AND attname = ANY (columns::name[])),
    link
$$;
COMMENT ON FUNCTION coa_internal.change_in IS
  'Builds a change that drift found in the rows of a watched table, or on its server';

-- A wrapper may send on any function or comparison, so a foreign table is only asked for its rows.
CREATE FUNCTION coa_internal.rows_of(source coa_internal.watched_table, columns text[]) RETURNS text
LANGUAGE sql STABLE
RETURN CASE source.relkind
  WHEN 'f' THEN format('(SELECT %s FROM %s OFFSET 0)', coa_internal.column_list(columns), source.relid::regclass)
  ELSE source.relid::regclass::text END;
COMMENT ON FUNCTION coa_internal.rows_of IS 'The FROM item through which drift reads a watched table';

CREATE FUNCTION coa_internal.intact_columns(source coa_internal.watched_table) RETURNS text[]
LANGUAGE sql STABLE
RETURN ARRAY(SELECT attname::text FROM pg_attribute
             WHERE attrelid = source.relid AND attnum > 0 AND source.columns -> attname::text @> '{"mapped": true}'
             ORDER BY attnum);
COMMENT ON FUNCTION coa_internal.intact_columns IS
  'Those of a watched table''s mapped columns that still have their names';

-- The row is read, and skipped so that none of its columns can pass for an error.
CREATE FUNCTION coa_internal.probe_remote(source coa_internal.watched_table, columns text[]) RETURNS jsonb
LANGUAGE sql
RETURN coa_internal.probe(format('WITH first AS MATERIALIZED (SELECT %s FROM %s LIMIT 1) TABLE first OFFSET 1',
                                 coa_internal.column_list(columns), source.relid::regclass), true);
COMMENT ON FUNCTION coa_internal.probe_remote IS
  'Tries to read one row of some columns of a foreign table, and returns the failure if any';

-- A foreign table's definition stays as it is when the table behind it changes. `failure` is that of all its columns.
CREATE FUNCTION coa_internal.remote_changes(source coa_internal.watched_table, failure jsonb)
RETURNS SETOF coa_internal.change LANGUAGE plpgsql AS $$
BEGIN
  IF failure @> '{"unreachable": true}' THEN
    RETURN NEXT coa_internal.change_in(source, 'source_unreachable', NULL, failure ->> 'error');
  ELSIF NOT failure @> '{"broken": true}' THEN
    RETURN NEXT coa_internal.change_in(source, 'not_checked', NULL, failure ->> 'error');
  ELSIF coa_internal.probe_remote(source, '{}') ? 'error' THEN
    RETURN NEXT coa_internal.change_in(source, 'table_dropped', NULL, 'on its server: ' || (failure ->> 'error'));
  ELSE
    RETURN QUERY
    SELECT c.* FROM unnest(coa_internal.intact_columns(source)) AS name,
      coa_internal.probe_remote(source, ARRAY[name]) AS own,
      coa_internal.change_in(source, CASE WHEN own ->> 'code' LIKE '22%' THEN 'column_retyped' ELSE 'column_dropped' END,
                             ARRAY[name], 'on its server: ' || (own ->> 'error')) AS c
    WHERE own ? 'error';
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.remote_changes IS
  'Tells why a foreign table cannot be read: its server, the table behind it, or single columns';

-- Where the baseline has only the codes of a sample, or those that have meanings, a rare old code would pass for new.
-- So only the rows written since then are read.
CREATE FUNCTION coa_internal.new_codes(source coa_internal.watched_table, of_column text, meanings jsonb)
RETURNS SETOF coa_internal.change LANGUAGE plpgsql AS $$
DECLARE
  earlier jsonb := source.columns -> of_column;
  found_codes jsonb := (
    SELECT jsonb_build_object('codes', array_agg(e.enumlabel))
    FROM pg_attribute AS a JOIN pg_type AS t ON t.oid = a.atttypid JOIN pg_enum AS e ON e.enumtypid IN (t.oid, t.typbasetype)
    WHERE a.attrelid = source.relid AND a.attname = of_column::name HAVING count(*) > 0);
  recent boolean := NOT earlier @> '{"complete": true}' AND source.relkind IN ('r', 'p')
                    AND has_table_privilege(coa_internal.caller(), source.relid, 'SELECT');
  codes text[];
BEGIN
  found_codes := coalesce(found_codes, coa_internal.probe(format(
    'SELECT ARRAY(SELECT DISTINCT left(%1$I::text, 100) FROM %2$s AS t WHERE %1$I IS NOT NULL%3$s LIMIT 1000) AS codes',
    of_column, coa_internal.rows_of(source, ARRAY[of_column]),
    CASE WHEN recent THEN format(' AND age(xmin) <= age(%L::xid8::xid)', source.first_xid) END),
    source.relkind = 'f'));
  codes := ARRAY(
    SELECT quote_literal(code) FROM jsonb_array_elements_text(found_codes -> 'codes') AS code
    WHERE (earlier -> 'codes' ? coa_internal.code_digest(code) OR meanings ? code) IS NOT TRUE ORDER BY code COLLATE "C");
  IF found_codes ? 'error' THEN
    RETURN NEXT coa_internal.change_in(source, 'not_checked', ARRAY[of_column], 'codes: ' || (found_codes ->> 'error'));
  ELSIF codes <> '{}' THEN
    RETURN NEXT coa_internal.change_in(source, 'new_codes', ARRAY[of_column],
      array_to_string(codes[:20], ', ') || CASE WHEN cardinality(codes) > 20 THEN ' and more' ELSE '' END);
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.new_codes IS
  'The change, if any, that lists a column''s codes that neither its baseline nor its meanings have';

CREATE FUNCTION coa_internal.foreign_key_holds(child oid, columns text[], parent oid) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (
    SELECT bool_or(k.convalidated AND k.conrelid = child
      AND coalesce(current_setting('coa.trust_foreign_keys', true), 'on')::boolean
      AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgconstraint = k.oid AND tgenabled IN ('D', 'R')))
    FROM pg_constraint AS k
    WHERE k.conrelid = ANY (child || CASE WHEN EXISTS (SELECT FROM pg_inherits WHERE inhparent = child)
                                          THEN ARRAY(SELECT relid::oid FROM pg_partition_tree(child)) END)
      AND k.confrelid = parent AND (SELECT names @> columns AND names <@ columns
                                    FROM coa_internal.attribute_names(k.conrelid, k.conkey) AS names));
END
$$;
COMMENT ON FUNCTION coa_internal.foreign_key_holds IS
  'Whether a foreign key vouches for a join in every row; NULL where none declares it';

-- A join that already had strays counts as broken once it has clearly more.
CREATE FUNCTION coa_internal.join_changes(child coa_internal.watched_table, parent coa_internal.watched_table,
                                          class_iri text, use jsonb) RETURNS SETOF coa_internal.change
LANGUAGE plpgsql SET enable_nestloop = on AS $$
DECLARE
  columns text[] := ARRAY(SELECT jsonb_array_elements_text(use -> 'columns'));
  parent_columns text[] := ARRAY(SELECT jsonb_array_elements_text(use #> '{link,columns}'));
  proven boolean := coa_internal.foreign_key_holds(child.relid, columns, parent.relid);
  earlier_share numeric := child.matched_shares -> columns::text;
  tolerated numeric := CASE WHEN earlier_share < 1 THEN 1.05 - earlier_share ELSE 0 END;
  title text;
  link jsonb;
  counts jsonb;
BEGIN
  IF proven OR NOT (columns <@ coa_internal.intact_columns(child) AND parent_columns <@ coa_internal.intact_columns(parent)) THEN
    RETURN;
  END IF;
  title := format('(%s) -> %s (%s): ', coa_internal.column_list(columns), parent.relid::regclass,
                  coa_internal.column_list(parent_columns));
  link := jsonb_build_object('class', split_part(class_iri, '#', -1), 'table', use #> '{link,table}',
                             'property', split_part(use ->> 'property', '#', -1));
  counts := coa_internal.probe(format(
    'WITH child AS MATERIALIZED (SELECT DISTINCT %1$s FROM %2$s AS t WHERE num_nulls(%1$s) = 0) '
    'SELECT row_security_active(%3$L::oid) AS hidden, (SELECT count(*) FROM child) AS all_values, count(*) AS strays, '
    'min(concat_ws('', '', %1$s)) AS example FROM child WHERE NOT EXISTS (SELECT FROM %4$s AS parent WHERE (%5$s) = (%6$s))',
    coa_internal.column_list(columns), coa_internal.rows_of(child, columns), parent.relid,
    coa_internal.rows_of(parent, parent_columns), coa_internal.column_list(parent_columns, 'parent'), coa_internal.column_list(columns, 'child')),
    'f' IN (child.relkind, parent.relkind));

  IF counts ? 'error' THEN
    RETURN NEXT coa_internal.change_in(child, CASE WHEN counts @> '{"broken": true}' THEN 'join_broken' ELSE 'not_checked' END,
                                       columns, title || (counts ->> 'error'), CASE WHEN counts @> '{"broken": true}' THEN link END);
  ELSIF counts @> '{"hidden": true}' AND NOT counts @> '{"strays": 0}' THEN
    RETURN NEXT coa_internal.change_in(child, 'not_checked', columns, title || 'a row policy may hide parents');
  ELSIF (counts -> 'strays')::bigint
      > (counts -> 'all_values')::bigint * tolerated THEN
    RETURN NEXT coa_internal.change_in(child, 'join_broken', columns, title || format(
      'no parent for %s of %s, such as %s', counts -> 'strays',
      coa_internal.counted((counts -> 'all_values')::bigint, 'value'), left(counts ->> 'example', 100)), link);
  ELSIF proven IS NULL AND use ->> 'origin' = 'declared' THEN
    RETURN NEXT coa_internal.change_in(child, 'foreign_key_dropped', columns, title || 'every row still has its parent');
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.join_changes IS
  'Checks a published link against the rows, unless a foreign key vouches for it';

CREATE FUNCTION coa_internal.key_changes(source coa_internal.watched_table, key jsonb) RETURNS SETOF coa_internal.change
LANGUAGE plpgsql SET enable_nestloop = on AS $$
DECLARE
  columns text[] := ARRAY(SELECT jsonb_array_elements_text(key));
  repeated jsonb;
BEGIN
  IF EXISTS (SELECT FROM pg_index WHERE indrelid = source.relid AND indisunique AND indisvalid AND indpred IS NULL
               AND coa_internal.attribute_names(indrelid, (indkey::smallint[])[:indnkeyatts - 1]) <@ columns)
     OR NOT columns <@ coa_internal.intact_columns(source) THEN
    RETURN;
  END IF;
  repeated := coa_internal.probe(format(
    'SELECT left(concat_ws('', '', %1$s), 100) AS example FROM %2$s AS t WHERE num_nulls(%1$s) = 0 GROUP BY %1$s '
    'HAVING count(*) > 1 LIMIT 1', coa_internal.column_list(columns), coa_internal.rows_of(source, columns)),
    source.relkind = 'f');
  IF repeated <> '{}' THEN
    RETURN NEXT coa_internal.change_in(source, CASE WHEN repeated ? 'error' THEN 'not_checked' ELSE 'key_broken' END,
      columns, format('key (%s): %s', coa_internal.column_list(columns),
                      coalesce(repeated ->> 'error', 'several rows have ' || (repeated ->> 'example'))));
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.key_changes IS
  'Looks for rows that repeat a published key, unless a unique index rules them out';

CREATE FUNCTION coa_internal.constraint_changes(in_namespace bigint, readable coa_internal.watched_table[])
RETURNS SETOF coa_internal.change LANGUAGE sql SET enable_nestloop = off AS $$
  WITH sources AS MATERIALIZED (
    SELECT jsonb_build_object('schema', (w).table_schema, 'name', (w).table_name) AS name, w
    FROM (SELECT unnest(readable) AS w) AS listed),
  items AS NOT MATERIALIZED (SELECT * FROM coa_internal.items WHERE namespace_id = in_namespace AND until_version IS NULL),
  links AS MATERIALIZED (
    SELECT definition -> 'table' AS child, definition ->> 'class' AS class_iri, use
    FROM items, jsonb_path_query(definition, '$.properties[*] ? (exists (@.link) && !exists (@.link.junction))') AS use
    WHERE kind = 'shape'),
  keys(name, key) AS (
    SELECT definition -> 'table', definition -> 'key' FROM items WHERE kind = 'class' AND definition -> 'key' <> '[]'
    UNION
    SELECT definition -> 'table', jsonb_array_elements(definition -> 'asserted_keys') FROM items WHERE kind = 'triples_map'
    UNION
    SELECT use #> '{link,table}', use #> '{link,columns}' FROM links WHERE use @> '{"single_valued": true}')
  SELECT coa_internal.join_changes(child.w, parent.w, class_iri, use)
  FROM links JOIN sources AS child ON child.name = links.child JOIN sources AS parent ON parent.name = use #> '{link,table}'
  UNION ALL
  SELECT coa_internal.key_changes(w, key) FROM keys JOIN sources USING (name)
$$;
COMMENT ON FUNCTION coa_internal.constraint_changes IS
  'Checks the published links, and the keys that name rows, that queries trust or that links lead to';

CREATE FUNCTION coa_internal.row_changes(in_namespace bigint, watched coa_internal.watched_table[])
RETURNS coa_internal.change[] LANGUAGE plpgsql SET enable_nestloop = on AS $$
DECLARE
  source coa_internal.watched_table;
  readable coa_internal.watched_table[];
  changes coa_internal.change[] := '{}';
  server text;
  failure jsonb;
  unreachable jsonb := '{}';  -- By server, so that each is waited for once.
  coded record;
BEGIN
  FOREACH source IN ARRAY watched LOOP
    CONTINUE WHEN source.relid IS NULL OR NOT source.mapped;
    IF source.relkind = 'f' THEN
      server := (SELECT ftserver FROM pg_foreign_table WHERE ftrelid = source.relid);
      failure := coalesce(unreachable -> server, coa_internal.probe_remote(source, coa_internal.intact_columns(source)));
      IF failure @> '{"unreachable": true}' THEN
        unreachable := unreachable || jsonb_build_object(server, failure);
      END IF;
      IF failure ? 'error' THEN
        changes := changes || ARRAY(SELECT c FROM coa_internal.remote_changes(source, failure) AS c);
        CONTINUE;
      END IF;
    END IF;
    readable := array_append(readable, source);
    FOR coded IN
      SELECT c.column_name, c.meanings FROM coa_internal.columns AS c
      WHERE c.table_id = (SELECT id FROM coa_internal.tables WHERE namespace_id = in_namespace
                            AND table_name = source.table_name AND table_schema = source.table_schema)
        AND NOT c.personal AND (source.columns -> c.column_name ? 'codes' OR c.meanings IS NOT NULL AND c.type_category <> 'B')
    LOOP
      CONTINUE WHEN coded.column_name <> ALL (coa_internal.intact_columns(source));
      changes := changes || ARRAY(SELECT c FROM coa_internal.new_codes(source, coded.column_name, coded.meanings) AS c);
    END LOOP;
  END LOOP;
  RETURN changes || ARRAY(SELECT c FROM coa_internal.constraint_changes(in_namespace, readable) AS c);
END
$$;
COMMENT ON FUNCTION coa_internal.row_changes IS 'All the drift that only the rows or another server can show';
