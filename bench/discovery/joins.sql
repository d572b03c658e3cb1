-- Hides the foreign keys of every schema that declares some, scans it, and keeps what was found in the table `outcome`.
-- The variable `variant` is named, scrambled (column names too) or keyless (primary keys too).
-- It changes the database, so run it in a transaction.

SET LOCAL client_min_messages = warning;
CREATE TEMPORARY TABLE settings AS SELECT :'variant' AS variant;

CREATE FUNCTION pg_temp.pairs(child text[], parent text[]) RETURNS text LANGUAGE sql
RETURN (SELECT string_agg(c || '=' || p, ', ' ORDER BY c) FROM unnest(child, parent) AS pair(c, p));

CREATE TEMPORARY VIEW user_tables AS
SELECT c.oid, c.oid::regclass AS name, c.relkind, c.relispartition, n.nspname
FROM pg_class AS c JOIN pg_namespace AS n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p', 'v', 'm') AND n.nspname !~ '^(pg_|coa|information_schema)';

DO $$
DECLARE
  statement text;
BEGIN
  FOR statement IN
    SELECT format('COMMENT ON COLUMN %s.%I IS NULL', t.name, a.attname)
    FROM user_tables AS t JOIN pg_attribute AS a ON a.attrelid = t.oid WHERE col_description(t.oid, a.attnum) IS NOT NULL
    UNION ALL
    SELECT format('DROP INDEX IF EXISTS %s', i.indexrelid::regclass)
    FROM user_tables AS t JOIN pg_index AS i ON i.indrelid = t.oid
    WHERE NOT i.indisunique
      AND NOT EXISTS (SELECT FROM pg_inherits WHERE inhrelid = i.indexrelid)
    UNION ALL
    SELECT format('ALTER TABLE %s RENAME %I TO %I', t.name, a.attname, 'c' || left(md5(t.name || a.attname), 7))
    FROM user_tables AS t JOIN pg_attribute AS a ON a.attrelid = t.oid, settings
    WHERE variant = 'scrambled' AND a.attnum > 0 AND NOT a.attisdropped AND NOT t.relispartition
  LOOP
    EXECUTE statement;
  END LOOP;
END
$$;

CREATE TEMPORARY TABLE declared AS
SELECT DISTINCT n.nspname::text AS schema, child.relname::text AS child, parent.relname::text AS parent,
  pg_temp.pairs(coa_internal.attribute_names(k.conrelid, k.conkey),
                coa_internal.attribute_names(k.confrelid, k.confkey)) AS pairs
FROM pg_constraint AS k
JOIN pg_class AS child ON child.oid = coalesce(pg_partition_root(k.conrelid), k.conrelid)
JOIN pg_class AS parent ON parent.oid = k.confrelid
JOIN pg_namespace AS n ON n.oid = child.relnamespace
WHERE k.contype = 'f';

DO $$
DECLARE
  statement text;
  source text;
BEGIN
  FOR statement IN
    SELECT format('ALTER TABLE %s DROP CONSTRAINT IF EXISTS %I CASCADE', t.name, k.conname)
    FROM user_tables AS t JOIN pg_constraint AS k ON k.conrelid = t.oid, settings
    WHERE k.conparentid = 0 AND (k.contype = 'f' OR variant = 'keyless' AND k.contype IN ('p', 'u'))
    ORDER BY k.contype
  LOOP
    EXECUTE statement;
  END LOOP;
  FOR source IN SELECT DISTINCT schema FROM declared LOOP
    PERFORM coa.create_namespace(source);
    PERFORM coa.add_source(source, namespace => source);
    PERFORM coa.scan(namespace => source);
  END LOOP;
END
$$;

CREATE TEMPORARY TABLE outcome AS
SELECT schema, child, parent, pairs, d.schema IS NOT NULL AS is_declared, f.confidence >= 0.8 IS TRUE AS is_found,
  f.confidence, f.evidence
FROM declared AS d
FULL JOIN (SELECT from_schema AS schema, from_table AS child, to_table AS parent,
             pg_temp.pairs(from_columns, to_columns) AS pairs, confidence, evidence
           FROM coa.joins) AS f USING (schema, child, parent, pairs);

-- Many of acme's joins were never declared, so finding them counts as wrong.
CREATE TEMPORARY VIEW score AS
SELECT (SELECT variant FROM settings), schemas, count(*) FILTER (WHERE is_declared) AS declared,
  count(*) FILTER (WHERE is_found) AS found, count(*) FILTER (WHERE is_declared AND is_found) AS right_ones,
  round(100 * avg(is_declared::integer) FILTER (WHERE is_found), 1) AS precision,
  round(100 * avg(is_found::integer) FILTER (WHERE is_declared), 1) AS recall
FROM outcome JOIN (VALUES ('all'), ('all but acme')) AS part(schemas) ON schemas = 'all' OR schema <> 'acme'
GROUP BY schemas ORDER BY schemas;
