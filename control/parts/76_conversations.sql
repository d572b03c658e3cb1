-- Stored conversations. Each belongs to one role, and not to its members or to a later role of the same name.

CREATE TABLE coa_internal.conversations (
  id bigserial PRIMARY KEY,
  namespace_id bigint NOT NULL,
  role_name text NOT NULL,
  role_id oid,
  title text,
  created_at timestamptz NOT NULL DEFAULT now()
);
COMMENT ON TABLE coa_internal.conversations IS 'The stored conversations, each private to one role';
CREATE INDEX ON coa_internal.conversations (role_id);
CREATE TRIGGER bind_role BEFORE INSERT ON coa_internal.conversations
  FOR EACH ROW EXECUTE FUNCTION coa_internal.bind_grantee();
ALTER TABLE coa_internal.conversations ENABLE ALWAYS TRIGGER bind_role;

CREATE TABLE coa_internal.turns (
  id bigserial,
  conversation_id bigint NOT NULL,
  asked_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  question text NOT NULL,
  status text NOT NULL,
  answer text NOT NULL,
  reading text NOT NULL,
  sql text,
  version bigint NOT NULL,
  PRIMARY KEY (conversation_id, id)
);
COMMENT ON TABLE coa_internal.turns IS 'The questions and answers of stored conversations';

SELECT pg_extension_config_dump('coa_internal.conversations',
  'WHERE (role_id, role_name) IN (SELECT oid, rolname FROM pg_catalog.pg_roles)');
SELECT pg_extension_config_dump('coa_internal.conversations_id_seq', '');
SELECT pg_extension_config_dump('coa_internal.turns',
  'WHERE conversation_id IN (SELECT id FROM coa_internal.conversations
                             WHERE (role_id, role_name) IN (SELECT oid, rolname FROM pg_catalog.pg_roles))');
SELECT pg_extension_config_dump('coa_internal.turns_id_seq', '');

CREATE FUNCTION coa_internal.check_own_conversation(wanted bigint, namespace text) RETURNS void
LANGUAGE plpgsql STABLE AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'reader');
BEGIN
  PERFORM coa_internal.require(wanted, 'conversation');
  IF NOT EXISTS (
    SELECT FROM coa_internal.conversations
    WHERE id = wanted AND namespace_id = space.id AND role_id = coa_internal.caller()
      AND role_name = coa_internal.caller_name()
  ) THEN
    RAISE undefined_object USING
      MESSAGE = format('role "%s" has no conversation %s in namespace "%s"', coa_internal.caller_name(), wanted, space.name),
      HINT = 'The view coa.conversations lists them, and coa.create_conversation() starts one.';
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.check_own_conversation IS
  'Refuses a conversation that is not the caller''s own in this namespace';

CREATE FUNCTION coa_internal.latest_turns(conversation bigint, namespace text, most integer)
RETURNS TABLE (question text, sql text) LANGUAGE sql STABLE AS $$
  SELECT coa_internal.check_own_conversation(conversation, namespace);
  SELECT t.question, t.sql
  FROM (SELECT * FROM coa_internal.turns WHERE conversation_id = conversation ORDER BY id DESC LIMIT most) AS t
  ORDER BY t.id;
$$;
COMMENT ON FUNCTION coa_internal.latest_turns IS
  'The last questions of one of the caller''s conversations with their SQL, oldest first';

-- The lock keeps a concurrent drop from leaving the turn behind.
CREATE FUNCTION coa_internal.add_turn(conversation bigint, entry jsonb, answer text) RETURNS void
LANGUAGE sql AS $$
  INSERT INTO coa_internal.turns (conversation_id, question, status, answer, reading, sql, version)
  SELECT id, entry ->> 'question', entry ->> 'status', answer, entry ->> 'reading', entry ->> 'sql',
    (entry -> 'version')::bigint
  FROM coa_internal.conversations WHERE id = conversation FOR KEY SHARE
$$;
COMMENT ON FUNCTION coa_internal.add_turn IS 'Appends a question and its answer to a conversation';

CREATE FUNCTION coa_internal.checked_title(title text) RETURNS text
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  IF length(title) > 1000 THEN
    RAISE program_limit_exceeded USING MESSAGE = 'title is longer than 1000 characters';
  END IF;
  RETURN title;
END
$$;
COMMENT ON FUNCTION coa_internal.checked_title IS 'A conversation''s title; an error if it is too long';

CREATE FUNCTION coa_internal.create_conversation(new_title text, options jsonb, namespace text) RETURNS bigint
LANGUAGE sql AS $$
  SELECT coa_internal.check_options(options, '{}');
  INSERT INTO coa_internal.conversations (namespace_id, role_name, title)
  VALUES ((coa_internal.open_namespace(namespace, 'reader')).id, coa_internal.caller_name(),
          coa_internal.checked_title(new_title))
  RETURNING id;
$$;
COMMENT ON FUNCTION coa_internal.create_conversation IS
  'The body of coa.create_conversation, run as the extension''s owner';

CREATE FUNCTION coa_internal.rename_conversation(wanted bigint, new_title text, options jsonb, namespace text)
RETURNS void LANGUAGE sql AS $$
  SELECT coa_internal.check_own_conversation(wanted, namespace), coa_internal.check_options(options, '{}');
  UPDATE coa_internal.conversations SET title = coa_internal.checked_title(new_title) WHERE id = wanted;
$$;
COMMENT ON FUNCTION coa_internal.rename_conversation IS
  'The body of coa.rename_conversation, run as the extension''s owner';

CREATE FUNCTION coa_internal.drop_conversation(wanted bigint, options jsonb, namespace text) RETURNS void
LANGUAGE sql AS $$
  SELECT coa_internal.check_own_conversation(wanted, namespace), coa_internal.check_options(options, '{}');
  DELETE FROM coa_internal.conversations WHERE id = wanted;
  DELETE FROM coa_internal.turns WHERE conversation_id = wanted;
$$;
COMMENT ON FUNCTION coa_internal.drop_conversation IS
  'The body of coa.drop_conversation, run as the extension''s owner';

CREATE FUNCTION coa.create_conversation(title text DEFAULT NULL, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.create_conversation IS 'Starts a private conversation; its id is an option of coa.ask';

CREATE FUNCTION coa.rename_conversation(conversation bigint, title text, options jsonb DEFAULT NULL,
                                        namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.rename_conversation IS 'Gives one of the caller''s conversations another title';

CREATE FUNCTION coa.drop_conversation(conversation bigint, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_conversation IS 'Drops one of the caller''s conversations; the question log stays';

CREATE VIEW coa.conversations WITH (security_barrier) AS
SELECT n.name AS namespace, c.id, c.title, c.created_at, t.turns, t.last_asked_at
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.conversations AS c ON c.namespace_id = n.id,
  LATERAL (SELECT count(*) AS turns, max(asked_at) AS last_asked_at FROM coa_internal.turns
           WHERE conversation_id = c.id) AS t
WHERE c.role_name = current_user AND c.role_id = (SELECT oid FROM pg_roles WHERE rolname = current_user);
COMMENT ON VIEW coa.conversations IS 'The current role''s conversations';
GRANT SELECT ON coa.conversations TO PUBLIC;

CREATE VIEW coa.conversation_turns WITH (security_barrier) AS
SELECT c.namespace, c.id AS conversation, row_number() OVER (PARTITION BY c.id ORDER BY t.id) AS turn, t.asked_at,
  t.question, t.status, t.answer, t.reading, t.sql, t.version
FROM coa.conversations AS c JOIN coa_internal.turns AS t ON t.conversation_id = c.id;
COMMENT ON VIEW coa.conversation_turns IS 'The questions and answers of the current role''s conversations';
GRANT SELECT ON coa.conversation_turns TO PUBLIC;
