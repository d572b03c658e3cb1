-- Sources: the schemas that a namespace scans.

CREATE FUNCTION coa_internal.resolve_schema(given text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
  schemas text[] := ARRAY(SELECT nspname FROM pg_namespace WHERE nspname !~ '^pg_(temp|toast)');
  matched text := coa_internal.match_name(given, schemas);
BEGIN
  PERFORM coa_internal.require(given, 'schema');
  IF matched IS NULL THEN
    RAISE invalid_schema_name USING MESSAGE = format('schema "%s" does not exist', given),
      HINT = coa_internal.suggestion(given, schemas, 'The catalog pg_namespace lists the schemas.');
  ELSIF NOT has_schema_privilege(coa_internal.caller(), matched, 'USAGE') THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied for schema %s', matched),
      HINT = 'A source needs the USAGE privilege on its schema.';
  END IF;
  RETURN matched;
END
$$;
COMMENT ON FUNCTION coa_internal.resolve_schema IS
  'The exact name of the schema that an argument spells; an error unless the caller may use it';

-- A partition is read through its root, whose row policies it would otherwise escape.
CREATE FUNCTION coa_internal.relations_in(in_schema text) RETURNS TABLE (relid oid, table_name text)
LANGUAGE sql STABLE AS $$
  SELECT c.oid, c.relname::text
  FROM pg_class AS c JOIN pg_namespace AS n ON n.oid = c.relnamespace
  WHERE n.nspname = in_schema::name AND c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
    AND NOT EXISTS (SELECT FROM pg_depend AS d
                    WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e')
$$;
COMMENT ON FUNCTION coa_internal.relations_in IS
  'The tables and views of a schema that a scan can see: neither partitions nor members of extensions';

CREATE FUNCTION coa_internal.matches_any(table_name text, patterns text[]) RETURNS boolean
LANGUAGE sql IMMUTABLE STRICT AS $$
  SELECT EXISTS (
    SELECT FROM unnest(patterns) AS pattern
    WHERE table_name COLLATE "C" LIKE replace(replace(replace(pattern, E'\\', E'\\\\'), '_', E'\\_'), '*', '%'))
$$;
COMMENT ON FUNCTION coa_internal.matches_any IS
  'Whether a table''s name fits one of the patterns, where * and % stand for any text and _ only for itself';

-- A plain name must exist, or a typing error in "exclude" would let its table in.
CREATE FUNCTION coa_internal.checked_patterns(in_schema text, patterns text[]) RETURNS text[]
LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
  known text[] := ARRAY(SELECT table_name FROM coa_internal.relations_in(in_schema));
  checked text[] := '{}';
  pattern text;
  matched text;
BEGIN
  FOREACH pattern IN ARRAY patterns LOOP
    matched := coalesce(coa_internal.match_name(pattern, known), CASE WHEN pattern ~ '[*%]' THEN pattern END);
    IF matched IS NULL THEN
      RAISE undefined_table USING MESSAGE = format('schema "%s" has no table "%s"', in_schema, pattern),
        HINT = coa_internal.suggestion(pattern, known, 'Give a table''s name, or a pattern such as "tmp_*".');
    END IF;
    checked := checked || matched;
  END LOOP;
  RETURN checked;
END
$$;
COMMENT ON FUNCTION coa_internal.checked_patterns IS
  'A source''s list of tables to include or exclude, with each plain name checked and spelled exactly';

CREATE FUNCTION coa_internal.add_source(given_schema text, included text[], excluded_tables text[], options jsonb,
                                        namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  source_schema text := coa_internal.resolve_schema(given_schema);
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  INSERT INTO coa_internal.sources (namespace_id, table_schema, include, exclude)
  VALUES (space.id, source_schema,
          coa_internal.checked_patterns(source_schema, nullif(coa_internal.clean_list(included, 'include'), '{}')),
          coa_internal.checked_patterns(source_schema, coa_internal.clean_list(excluded_tables, 'exclude')))
  ON CONFLICT (namespace_id, table_schema) DO UPDATE SET include = excluded.include, exclude = excluded.exclude;
END
$$;
COMMENT ON FUNCTION coa_internal.add_source IS 'The body of coa.add_source, run as the extension''s owner';

CREATE FUNCTION coa_internal.forget_tables(table_ids bigint[]) RETURNS void
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan AS $$
BEGIN
  DELETE FROM coa_internal.joins WHERE from_table_id = ANY (table_ids) OR to_table_id = ANY (table_ids);
  DELETE FROM coa_internal.suggestions WHERE table_id = ANY (table_ids) OR source_table_id = ANY (table_ids);
  DELETE FROM coa_internal.profiles WHERE table_id = ANY (table_ids);
  DELETE FROM coa_internal.keys WHERE table_id = ANY (table_ids);
  DELETE FROM coa_internal.columns WHERE table_id = ANY (table_ids);
  DELETE FROM coa_internal.tables WHERE id = ANY (table_ids);
END
$$;
COMMENT ON FUNCTION coa_internal.forget_tables IS
  'Deletes scanned tables from the catalog, with their columns, keys, joins, profiles and suggestions';

CREATE FUNCTION coa_internal.forget_source(in_namespace bigint, source_schema text) RETURNS void
LANGUAGE sql AS $$
  SELECT coa_internal.forget_tables(ARRAY(
    SELECT id FROM coa_internal.tables WHERE namespace_id = in_namespace AND table_schema = source_schema));
  DELETE FROM coa_internal.sources WHERE namespace_id = in_namespace AND table_schema = source_schema;
$$;
COMMENT ON FUNCTION coa_internal.forget_source IS 'Deletes a source from the catalog, with all that was scanned in it';

CREATE FUNCTION coa_internal.drop_source(given_schema text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  known text[] := ARRAY(SELECT table_schema FROM coa_internal.sources WHERE namespace_id = space.id);
  matched text := coa_internal.match_name(given_schema, known);
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.require(given_schema, 'schema');
  IF matched IS NULL THEN
    RAISE undefined_object USING
      MESSAGE = format('schema "%s" is not a source of namespace "%s"', given_schema, space.name),
      HINT = coa_internal.suggestion(given_schema, known, 'The view coa.sources lists them.');
  END IF;
  PERFORM coa_internal.forget_source(space.id, matched);
END
$$;
COMMENT ON FUNCTION coa_internal.drop_source IS 'The body of coa.drop_source, run as the extension''s owner';

CREATE FUNCTION coa.add_source(schema text, include text[] DEFAULT NULL, exclude text[] DEFAULT NULL,
                               options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.add_source IS 'Adds a schema to those that scan reads, or replaces its lists';

CREATE FUNCTION coa.drop_source(schema text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_source IS 'Forgets a schema, with all that was scanned and reviewed in it';
