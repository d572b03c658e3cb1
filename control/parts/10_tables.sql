-- The catalog. Users' tables, columns and roles are held by name, because their numbers do not survive a dump.
--
-- There are no foreign keys: they would exist while a dump loads, and a parallel restore loads an extension's tables in
-- any order. So drop_namespace and forget_tables delete from each table themselves.

CREATE TABLE coa_internal.namespaces (
  id bigserial PRIMARY KEY,
  name text NOT NULL UNIQUE,
  base_iri text NOT NULL,
  version bigint NOT NULL DEFAULT 0,  -- 0 until something is published.
  created_at timestamptz NOT NULL DEFAULT now()
);
COMMENT ON TABLE coa_internal.namespaces IS 'Each namespace, with its base IRI and the number of its current version';

CREATE TABLE coa_internal.grants (
  namespace_id bigint NOT NULL,
  role_name text NOT NULL,
  level text NOT NULL CHECK (level IN ('reader', 'steward', 'owner')),
  role_id oid,  -- Tells the grantee from a later role of the same name. Set by a trigger; 0 for PUBLIC.
  PRIMARY KEY (namespace_id, role_name)
);
COMMENT ON TABLE coa_internal.grants IS 'The level of each role in each namespace';

CREATE TABLE coa_internal.sources (
  namespace_id bigint NOT NULL,
  table_schema text NOT NULL,
  include text[],  -- NULL: every table.
  exclude text[],
  scanned_at timestamptz,
  PRIMARY KEY (namespace_id, table_schema)
);
COMMENT ON TABLE coa_internal.sources IS
  'The schemas that each namespace scans, with the tables to include and exclude';

CREATE SEQUENCE coa_internal.fact_ids;
COMMENT ON SEQUENCE coa_internal.fact_ids IS
  'Numbers all facts under review (tables, columns, keys, joins, suggestions), so an id alone names one';

CREATE DOMAIN coa_internal.origin AS text CHECK (VALUE IN ('steward', 'declared', 'imported', 'profiled', 'model'));
COMMENT ON DOMAIN coa_internal.origin IS
  'Where a fact came from; a later one in the list of its CHECK never overwrites an earlier one';

CREATE DOMAIN coa_internal.review_status AS text CHECK (VALUE IN ('pending', 'approved', 'rejected'));
COMMENT ON DOMAIN coa_internal.review_status IS 'A steward''s verdict on a fact, or that there is none yet';

CREATE TABLE coa_internal.tables (
  id bigint PRIMARY KEY DEFAULT nextval('coa_internal.fact_ids'),
  namespace_id bigint NOT NULL,
  table_schema text NOT NULL,
  table_name text NOT NULL,
  kind text NOT NULL,
  populated boolean NOT NULL,
  comment text,
  present boolean NOT NULL DEFAULT true,  -- A table that is gone keeps its row, and so the steward's edits.
  status coa_internal.review_status NOT NULL DEFAULT 'pending',
  description text,
  synonyms text[],
  profiled_by text,
  profiled_owner text,  -- Tells the table that was profiled from another role's later table of the same name.
  profile_error text,   -- Why the last scan could not read its rows.
  shares_values boolean NOT NULL DEFAULT false,
  UNIQUE (namespace_id, table_name, table_schema)
);
COMMENT ON TABLE coa_internal.tables IS
  'The tables and views that scans found, with their review status and a steward''s words';

CREATE TABLE coa_internal.columns (
  id bigint PRIMARY KEY DEFAULT nextval('coa_internal.fact_ids'),
  table_id bigint NOT NULL,
  column_name text NOT NULL,
  ordinal integer NOT NULL,
  data_type text NOT NULL,
  base_type text NOT NULL,  -- Under any domains: pg_type.typname, qualified unless it is built in.
  type_category text NOT NULL,
  labels text[],  -- Of an enum.
  codes text[],  -- All that a CHECK constraint allows, where it lists them.
  check_comment text,
  not_null boolean NOT NULL,
  comment text,
  present boolean NOT NULL DEFAULT true,
  status coa_internal.review_status NOT NULL DEFAULT 'pending',
  description text,
  synonyms text[],
  meanings jsonb,
  role text NOT NULL DEFAULT 'other'
    CHECK (role IN ('other', 'identifier', 'name', 'category', 'amount', 'time', 'flag')),
  personal boolean NOT NULL DEFAULT false,
  role_by_steward boolean NOT NULL DEFAULT false,
  personal_by_steward boolean NOT NULL DEFAULT false,
  shares_values boolean,  -- NULL: as its table does.
  UNIQUE (table_id, column_name)
);
COMMENT ON TABLE coa_internal.columns IS
  'The columns that scans found, with their types, review status and a steward''s words';

CREATE TABLE coa_internal.keys (
  id bigint PRIMARY KEY DEFAULT nextval('coa_internal.fact_ids'),
  table_id bigint NOT NULL,
  columns text[] NOT NULL,
  is_primary boolean NOT NULL DEFAULT false,
  declaration text,  -- The constraint behind it at the last scan, in words.
  origin coa_internal.origin NOT NULL,
  confidence double precision NOT NULL DEFAULT 1,
  evidence text,  -- For an origin other than 'declared'.
  status coa_internal.review_status NOT NULL DEFAULT 'pending',
  present boolean NOT NULL GENERATED ALWAYS AS (declaration IS NOT NULL OR origin <> 'declared') STORED,
  confirmed boolean NOT NULL DEFAULT false,  -- A steward approved this very one, though it was inferred.
  unconfirmed boolean NOT NULL GENERATED ALWAYS AS (origin IN ('profiled', 'model') AND NOT confirmed) STORED,
  UNIQUE (table_id, columns)
);
COMMENT ON TABLE coa_internal.keys IS 'The keys of scanned tables: declared, inferred, imported or set by a steward';

CREATE TABLE coa_internal.joins (
  id bigint PRIMARY KEY DEFAULT nextval('coa_internal.fact_ids'),
  from_table_id bigint NOT NULL,
  from_columns text[] NOT NULL,
  to_table_id bigint NOT NULL,
  to_columns text[] NOT NULL,
  matched_share double precision,  -- Of the child's values that were looked for when it was inferred.
  declaration text,
  origin coa_internal.origin NOT NULL,
  confidence double precision NOT NULL DEFAULT 1,
  evidence text,
  status coa_internal.review_status NOT NULL DEFAULT 'pending',
  present boolean NOT NULL GENERATED ALWAYS AS (declaration IS NOT NULL OR origin <> 'declared') STORED,
  confirmed boolean NOT NULL DEFAULT false,  -- A steward approved this very one, though it was inferred.
  unconfirmed boolean NOT NULL GENERATED ALWAYS AS (origin IN ('profiled', 'model') AND NOT confirmed) STORED,
  UNIQUE (from_table_id, from_columns, to_table_id, to_columns)
);
COMMENT ON TABLE coa_internal.joins IS
  'The joins between scanned tables: declared, inferred, imported or set by a steward';
CREATE INDEX ON coa_internal.joins (to_table_id);

CREATE TABLE coa_internal.profiles (
  column_id bigint PRIMARY KEY,
  table_id bigint NOT NULL,
  sampled_rows integer NOT NULL,
  whole_table boolean NOT NULL,
  null_share double precision NOT NULL,
  distinct_count integer,  -- In the sample. NULL for a type whose values are not read.
  min_value text,  -- These four are NULL for personal data.
  max_value text,
  domain text[],  -- Every value, commonest first, where there are few.
  examples text[]
);
COMMENT ON TABLE coa_internal.profiles IS 'What a sample of a column''s rows showed; read it through visible_profiles';
CREATE INDEX ON coa_internal.profiles (table_id);

-- 34_suggestions.sql lists the kinds.
CREATE TABLE coa_internal.suggestions (
  id bigint PRIMARY KEY DEFAULT nextval('coa_internal.fact_ids'),
  table_id bigint NOT NULL,
  column_name text NOT NULL DEFAULT '',  -- Empty for the table itself.
  kind text NOT NULL,
  name text NOT NULL DEFAULT '',  -- Tells several of one kind apart.
  value jsonb NOT NULL,
  accepted jsonb,  -- The value as it was last approved, which holds while a newer one is pending.
  origin coa_internal.origin NOT NULL,
  confidence double precision NOT NULL DEFAULT 1,
  evidence text,
  status coa_internal.review_status NOT NULL DEFAULT 'pending',
  by_scan boolean NOT NULL DEFAULT false,
  source_table_id bigint,  -- These two are set if it comes from rows, and decide who may see it.
  source_columns text[],
  passage_id bigint,  -- The chunk that says so, if it comes from a document. That too decides who may see it.
  UNIQUE (table_id, column_name, kind, name, origin)
);
COMMENT ON TABLE coa_internal.suggestions IS
  'All else that is said about a table or column, such as labels, meanings, filters, rules and metrics';

CREATE TABLE coa_internal.proposals (
  id bigserial PRIMARY KEY,
  namespace_id bigint NOT NULL,
  strategy text NOT NULL,
  base_version bigint NOT NULL,
  basis bytea NOT NULL,  -- A digest of all that induction read. The proposal is stale once that differs.
  upserts jsonb NOT NULL,
  removals jsonb NOT NULL,
  notes text[] NOT NULL,
  suggestions jsonb,  -- The pending ones that it holds, as {id, value}. Accepting it approves them.
  created_at timestamptz NOT NULL DEFAULT now(),
  created_by text NOT NULL,
  accepted_version bigint,
  edits jsonb NOT NULL DEFAULT '[]',  -- A steward's, in order. They become facts when it is accepted.
  forced_by text,
  forced_errors text[]
);
COMMENT ON TABLE coa_internal.proposals IS
  'The changes that each induction would make to the published version, open or accepted';
CREATE INDEX ON coa_internal.proposals (namespace_id);

CREATE TABLE coa_internal.versions (
  namespace_id bigint NOT NULL,
  version bigint NOT NULL,
  reason text NOT NULL,
  published_at timestamptz NOT NULL DEFAULT now(),
  published_by text NOT NULL,
  forced_errors text[],  -- What validation had found, if it was accepted by force.
  PRIMARY KEY (namespace_id, version)
);
COMMENT ON TABLE coa_internal.versions IS 'Who published each version, when and why; its content is in items';

-- An item belongs to the versions in [since_version, until_version), so publishing writes only what changed.
CREATE TABLE coa_internal.items (
  namespace_id bigint NOT NULL,
  kind text NOT NULL,
  name text COLLATE "C" NOT NULL,
  since_version bigint NOT NULL,
  until_version bigint CHECK (until_version > since_version),
  definition jsonb NOT NULL,
  mentions text[] NOT NULL,
  PRIMARY KEY (namespace_id, kind, name, since_version)
);
COMMENT ON TABLE coa_internal.items IS
  'The published classes, shapes, triples maps, metrics and other definitions, for all versions';
CREATE UNIQUE INDEX items_current ON coa_internal.items (namespace_id, kind, name) WHERE until_version IS NULL;
CREATE INDEX items_mentions ON coa_internal.items USING gin (mentions) WITH (fastupdate = off);
-- Every shape mentions its properties too, and a query should not have to step over those.
CREATE INDEX items_map_mentions ON coa_internal.items USING gin (mentions) WITH (fastupdate = off)
  WHERE kind = 'triples_map';

-- Every backend's caches hang on these two tables.
CREATE TRIGGER invalidate AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON coa_internal.namespaces
  FOR EACH STATEMENT EXECUTE FUNCTION coa_internal.invalidate();
CREATE TRIGGER invalidate AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON coa_internal.grants
  FOR EACH STATEMENT EXECUTE FUNCTION coa_internal.invalidate();
ALTER TABLE coa_internal.namespaces ENABLE ALWAYS TRIGGER invalidate;
ALTER TABLE coa_internal.grants ENABLE ALWAYS TRIGGER invalidate;

-- This also fires during a restore, where it binds each grant to the new cluster's role, or to none.
CREATE FUNCTION coa_internal.bind_grantee() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  NEW.role_id := CASE NEW.role_name WHEN 'public' THEN 0 ELSE to_regrole(quote_ident(NEW.role_name))::oid END;
  RETURN NEW;
END
$$;
COMMENT ON FUNCTION coa_internal.bind_grantee IS 'Trigger that records the OID of the role that a new row names';
CREATE TRIGGER bind_grantee BEFORE INSERT ON coa_internal.grants
  FOR EACH ROW EXECUTE FUNCTION coa_internal.bind_grantee();
ALTER TABLE coa_internal.grants ENABLE ALWAYS TRIGGER bind_grantee;

SELECT pg_extension_config_dump('coa_internal.namespaces', '');
SELECT pg_extension_config_dump('coa_internal.namespaces_id_seq', '');
-- A grant whose role is gone stays out of dumps, or restoring would hand it to the role's namesake.
SELECT pg_extension_config_dump('coa_internal.grants',
  'WHERE role_id = 0 OR (role_id, role_name) IN (SELECT oid, rolname FROM pg_catalog.pg_roles)');
SELECT pg_extension_config_dump('coa_internal.sources', '');
SELECT pg_extension_config_dump('coa_internal.fact_ids', '');
SELECT pg_extension_config_dump('coa_internal.tables', '');
SELECT pg_extension_config_dump('coa_internal.columns', '');
SELECT pg_extension_config_dump('coa_internal.keys', '');
SELECT pg_extension_config_dump('coa_internal.joins', '');
SELECT pg_extension_config_dump('coa_internal.profiles', '');
SELECT pg_extension_config_dump('coa_internal.suggestions', '');
SELECT pg_extension_config_dump('coa_internal.proposals', '');
SELECT pg_extension_config_dump('coa_internal.proposals_id_seq', '');
SELECT pg_extension_config_dump('coa_internal.versions', '');
SELECT pg_extension_config_dump('coa_internal.items', '');
