-- Documents, and who may read them. The parts from A0 on fill these tables; review needs them earlier.

-- Each audience has an index of its own, so that nothing in a search depends on a document that the caller may not
-- read.
CREATE TABLE coa_internal.audiences (
  id bigserial PRIMARY KEY,
  namespace_id bigint NOT NULL,
  roles text[]  -- Sorted, and for show: audience_roles decides. NULL for every reader.
);
COMMENT ON TABLE coa_internal.audiences IS 'The sets of roles that may read documents';
CREATE INDEX ON coa_internal.audiences (namespace_id);

CREATE TABLE coa_internal.audience_roles (
  audience_id bigint NOT NULL,
  role_name text NOT NULL,
  role_id oid,  -- As in coa_internal.grants.
  PRIMARY KEY (audience_id, role_name)
);
COMMENT ON TABLE coa_internal.audience_roles IS 'The roles in each audience of documents';
CREATE TRIGGER bind_grantee BEFORE INSERT ON coa_internal.audience_roles
  FOR EACH ROW EXECUTE FUNCTION coa_internal.bind_grantee();
ALTER TABLE coa_internal.audience_roles ENABLE ALWAYS TRIGGER bind_grantee;

CREATE TABLE coa_internal.documents (
  id bigserial PRIMARY KEY,
  namespace_id bigint NOT NULL,
  name text NOT NULL,
  revision integer NOT NULL,  -- The current one. 0 for a text column, which alone has the next four.
  table_schema text,
  table_name text,
  column_name text,
  key_columns text[],
  audience_id bigint NOT NULL,
  is_glossary boolean,  -- NULL: as its name and title suggest.
  linked_version bigint,  -- The version whose terms and rows its mentions were looked for in.
  added_at timestamptz NOT NULL DEFAULT now(),
  added_by text NOT NULL,
  UNIQUE (namespace_id, name)
);
COMMENT ON TABLE coa_internal.documents IS
  'Each document or indexed text column, with its audience and current revision';
CREATE INDEX ON coa_internal.documents (audience_id);
CREATE INDEX ON coa_internal.documents (namespace_id) WHERE revision = 0;

CREATE TABLE coa_internal.document_revisions (
  document_id bigint NOT NULL,
  revision integer NOT NULL,
  format text NOT NULL,
  title text,
  pages integer,
  chunks integer NOT NULL,
  bytes bigint NOT NULL,  -- These two are of the file, which is not kept.
  sha256 text NOT NULL,
  text text NOT NULL,
  added_at timestamptz NOT NULL DEFAULT now(),
  added_by text NOT NULL,
  PRIMARY KEY (document_id, revision)
);
COMMENT ON TABLE coa_internal.document_revisions IS 'The extracted text of every revision of each document';

-- A text column's chunks are a copy for mentions and vectors, and count only while the caller's row has the digest.
CREATE TABLE coa_internal.chunks (
  id bigserial PRIMARY KEY,
  document_id bigint NOT NULL,
  revision integer NOT NULL,
  row_key text COLLATE "C" NOT NULL DEFAULT '',
  row_digest bytea,
  number integer NOT NULL,
  heading text,
  page integer,
  start_offset integer NOT NULL,
  end_offset integer NOT NULL,
  text text NOT NULL,
  UNIQUE (document_id, revision, row_key, number)
);
COMMENT ON TABLE coa_internal.chunks IS 'The passages that documents and text columns are cut into';

SELECT pg_extension_config_dump('coa_internal.audiences', '');
SELECT pg_extension_config_dump('coa_internal.audiences_id_seq', '');
SELECT pg_extension_config_dump('coa_internal.documents', '');
SELECT pg_extension_config_dump('coa_internal.documents_id_seq', '');
SELECT pg_extension_config_dump('coa_internal.document_revisions', '');
SELECT pg_extension_config_dump('coa_internal.chunks', '');
SELECT pg_extension_config_dump('coa_internal.chunks_id_seq', '');
SELECT pg_extension_config_dump('coa_internal.audience_roles',
  'WHERE role_id = 0 OR (role_id, role_name) IN (SELECT oid, rolname FROM pg_catalog.pg_roles)');

CREATE VIEW coa_internal.visible_audiences AS
SELECT a.* FROM coa_internal.audiences AS a
WHERE a.roles IS NULL OR coa_internal.caller_is_superuser() OR EXISTS (
  SELECT FROM coa_internal.audience_roles AS r
  WHERE r.audience_id = a.id AND pg_get_userbyid(r.role_id) = r.role_name
    AND pg_has_role(coa_internal.caller(), r.role_id, 'USAGE'));
COMMENT ON VIEW coa_internal.visible_audiences IS 'The audiences of documents that the caller belongs to';

-- Unlike may_see_rows, this leaves row policies to the query that follows.
CREATE FUNCTION coa_internal.may_read_columns(in_schema text, of_table text, of_columns text[]) RETURNS boolean
LANGUAGE sql STABLE STRICT
RETURN of_columns <@ ARRAY(
  SELECT a.attname::text COLLATE "default"
  FROM pg_namespace AS n JOIN pg_class AS c ON c.relnamespace = n.oid JOIN pg_attribute AS a ON a.attrelid = c.oid
  WHERE n.nspname = in_schema::name AND c.relname = of_table::name AND NOT a.attisdropped
    AND has_schema_privilege(coa_internal.caller(), n.oid, 'USAGE')
    AND has_column_privilege(coa_internal.caller(), c.oid, a.attnum, 'SELECT'));
COMMENT ON FUNCTION coa_internal.may_read_columns IS
  'Whether the caller has the privileges to select these columns of a table';

-- The caller's level in the namespace is checked apart from this. A superuser sees a column that is gone, to drop it.
CREATE VIEW coa_internal.visible_documents AS
SELECT d.*, a.roles, 'urn:coa:document:' || coa_internal.encode_iri_segment(d.name) AS iri
FROM coa_internal.documents AS d JOIN coa_internal.visible_audiences AS a ON a.id = d.audience_id
WHERE d.revision > 0 OR coa_internal.caller_is_superuser()
  OR coa_internal.may_read_columns(d.table_schema, d.table_name, d.key_columns || d.column_name);
COMMENT ON VIEW coa_internal.visible_documents IS
  'The documents and text columns that the caller may read, with their IRIs';

CREATE VIEW coa_internal.visible_passages AS
SELECT c.id, d.namespace_id, c.document_id, d.name AS document, c.revision, c.revision = d.revision AS current,
  c.number AS chunk, c.heading, c.page, c.start_offset, c.end_offset, c.text,
  d.iri || ':' || c.revision::text || ':' || c.number::text AS iri, d.iri || ':' || c.revision::text AS revision_iri,
  d.iri AS document_iri, r.added_at, r.added_by
FROM coa_internal.chunks AS c
JOIN coa_internal.visible_documents AS d ON d.id = c.document_id
JOIN coa_internal.document_revisions AS r ON (r.document_id, r.revision) = (c.document_id, c.revision);
COMMENT ON VIEW coa_internal.visible_passages IS
  'The chunks of every revision of the documents that the caller may read, with their IRIs';

CREATE TABLE coa_internal.document_terms (
  id bigint PRIMARY KEY DEFAULT nextval('coa_internal.fact_ids'),
  namespace_id bigint NOT NULL,
  document_id bigint NOT NULL,
  kind text NOT NULL CHECK (kind IN ('class', 'relation')),
  name text NOT NULL,
  iri text NOT NULL,
  label text NOT NULL,
  description text NOT NULL,
  domain text,  -- A relation's two classes, by name.
  range text,
  passage_id bigint NOT NULL,
  quote text NOT NULL,
  model text NOT NULL,
  prompt text NOT NULL,
  prompt_version bigint NOT NULL,
  status coa_internal.review_status NOT NULL DEFAULT 'pending',
  created_at timestamptz NOT NULL DEFAULT now(),
  UNIQUE (document_id, kind, name)
);
COMMENT ON TABLE coa_internal.document_terms IS
  'The classes and relations that a model found in documents, which are reviewed as suggestions are';
CREATE INDEX ON coa_internal.document_terms (namespace_id);
SELECT pg_extension_config_dump('coa_internal.document_terms', '');
