-- Governed actions. docs/actions.md describes them. Roles are held by name, with the OID only to tell a role from a
-- later one of the same name; triggers bind it again on restore.

CREATE TABLE coa_internal.action_types (
  namespace_id bigint NOT NULL,
  name text NOT NULL,
  kind text NOT NULL,
  hash text NOT NULL,
  declaration jsonb NOT NULL,
  resolved jsonb NOT NULL,  -- {iri, inverse, added, includes, from, to}, all as IRIs.
  defined_by text NOT NULL,
  defined_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (namespace_id, name)
);
COMMENT ON TABLE coa_internal.action_types IS 'The declared object and link types, with the IRIs that they resolve to';

-- Never changed, since runs point at them.
CREATE TABLE coa_internal.action_revisions (
  id bigserial PRIMARY KEY,
  namespace_id bigint NOT NULL,
  name text NOT NULL,
  hash text NOT NULL,
  declaration jsonb NOT NULL,
  policy jsonb NOT NULL,  -- The part of the declaration that a decision reads.
  checks jsonb NOT NULL,  -- For observe_as.
  paths jsonb NOT NULL,   -- Under "execute" and "rollback": as declared, with the function's name in full.
  schemas text[] NOT NULL,
  executor text NOT NULL,
  executor_id oid,
  defined_by text NOT NULL,
  definer_id oid,
  defined_at timestamptz NOT NULL DEFAULT now()
);
COMMENT ON TABLE coa_internal.action_revisions IS
  'Every version of each action''s declaration, with its checks, functions and executor';

CREATE TABLE coa_internal.actions (
  namespace_id bigint NOT NULL,
  name text NOT NULL,
  revision_id bigint NOT NULL,
  mode text NOT NULL DEFAULT 'shadow' CHECK (mode IN ('shadow', 'enforce')),
  shadow_since timestamptz NOT NULL DEFAULT clock_timestamp(),  -- Earlier runs are neither samples nor precedents.
  streak_since timestamptz NOT NULL DEFAULT clock_timestamp(),
  PRIMARY KEY (namespace_id, name)
);
COMMENT ON TABLE coa_internal.actions IS 'The current revision of each action, and whether it is in shadow or enforced';

CREATE TABLE coa_internal.action_runs (
  id bigserial PRIMARY KEY,
  namespace_id bigint NOT NULL,
  revision_id bigint NOT NULL,
  source text NOT NULL,
  targets text[] NOT NULL,
  arguments jsonb NOT NULL,
  proposed_by text NOT NULL,
  proposer_id oid,
  identities text[] NOT NULL,  -- All that the proposer went by.
  proposed_at timestamptz NOT NULL,
  tier text NOT NULL,
  mode text NOT NULL,
  decision text NOT NULL,
  status text NOT NULL,
  reasons text[] NOT NULL,
  tables jsonb,  -- [schema, name] of those that its conditions read. NULL if they could not run.
  reviewed_by text,
  reviewed_at timestamptz,
  approved boolean,
  policy_escape boolean NOT NULL DEFAULT false,
  target_rows jsonb,  -- As executed, with any result that a rollback needs. The row or its mapping may be gone by then.
  change jsonb,
  executed_at timestamptz,
  finished_at timestamptz,
  outcome text,
  error jsonb  -- {code, message, private}. The executor's own errors are private, as they can quote its rows.
);
COMMENT ON TABLE coa_internal.action_runs IS
  'The present state of each run of an action; how it got there is in the audit';
-- Not "approved IS NOT NULL", under which the planner would take it for precedents too, and read every reviewed run.
CREATE INDEX action_runs_reviewed ON coa_internal.action_runs (revision_id, proposed_at) WHERE reviewed_at IS NOT NULL;
CREATE INDEX action_runs_precedents ON coa_internal.action_runs (revision_id, proposed_by, jsonb_hash(arguments), proposed_at)
  WHERE approved AND status = 'succeeded';
CREATE INDEX action_runs_executed ON coa_internal.action_runs (revision_id, executed_at) WHERE executed_at IS NOT NULL;
CREATE INDEX action_runs_open ON coa_internal.action_runs (status)
  WHERE status IN ('awaiting_approval', 'held', 'delivering', 'handed_over', 'rolling_back');

-- With no key, so that two runs that end a streak together need not wait for each other.
CREATE TABLE coa_internal.action_pauses (
  namespace_id bigint,  -- NULL: every namespace.
  action text,          -- NULL: every action.
  reason text NOT NULL,
  paused_by text NOT NULL,
  paused_at timestamptz NOT NULL DEFAULT now()
);
COMMENT ON TABLE coa_internal.action_pauses IS
  'The pauses in force, each of one action, one namespace or every namespace';

CREATE TABLE coa_internal.action_context (
  namespace_id bigint NOT NULL,
  name text NOT NULL,
  value text NOT NULL,
  set_by text NOT NULL,
  set_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  PRIMARY KEY (namespace_id, name)
);
COMMENT ON TABLE coa_internal.action_context IS
  'The facts that stewards have set for actions to depend on, and when each was last renewed';

CREATE TABLE coa_internal.action_endpoints (
  namespace_id bigint NOT NULL,
  name text NOT NULL,
  url text NOT NULL,
  options jsonb NOT NULL,
  added_by text NOT NULL,
  added_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (namespace_id, name)
);
COMMENT ON TABLE coa_internal.action_endpoints IS 'The URLs that the actions of each namespace may call';

CREATE TABLE coa_internal.action_outbox (
  run_id bigint PRIMARY KEY,
  namespace_id bigint NOT NULL,
  action text NOT NULL,
  endpoint text NOT NULL,
  idempotency_key uuid NOT NULL DEFAULT gen_random_uuid(),
  body jsonb NOT NULL,
  time_box interval NOT NULL,
  attempts integer NOT NULL DEFAULT 0,
  first_attempt_at timestamptz,
  due_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
COMMENT ON TABLE coa_internal.action_outbox IS 'The HTTP calls of runs that have neither succeeded nor been given up';
CREATE INDEX ON coa_internal.action_outbox (namespace_id, due_at);

CREATE TABLE coa_internal.audit_entries (
  id bigserial PRIMARY KEY,
  namespace_id bigint NOT NULL,
  at timestamptz NOT NULL DEFAULT clock_timestamp(),
  action text,
  run_id bigint,
  step text NOT NULL,
  role_name text NOT NULL,
  session_role text NOT NULL,
  login_role text NOT NULL,
  detail jsonb NOT NULL,
  salt uuid NOT NULL DEFAULT gen_random_uuid()  -- Keeps a hash from confirming a guess at a hidden detail.
);
COMMENT ON TABLE coa_internal.audit_entries IS 'Each step of a run and each change to the actions; append-only';
CREATE INDEX ON coa_internal.audit_entries (run_id);

-- The key leaves no room for a fork.
CREATE TABLE coa_internal.audit_links (
  namespace_id bigint NOT NULL,
  position bigint NOT NULL,
  entry_id bigint NOT NULL UNIQUE,
  hash bytea NOT NULL,
  PRIMARY KEY (namespace_id, position)
);
COMMENT ON TABLE coa_internal.audit_links IS 'The hash chain over each namespace''s audit entries; append-only';
CREATE INDEX ON coa_internal.audit_links (position);  -- The view coa.audit filters before it knows the namespace.

SELECT pg_extension_config_dump('coa_internal.action_types', '');
SELECT pg_extension_config_dump('coa_internal.action_revisions', '');
SELECT pg_extension_config_dump('coa_internal.action_revisions_id_seq', '');
SELECT pg_extension_config_dump('coa_internal.actions', '');
SELECT pg_extension_config_dump('coa_internal.action_runs', '');
SELECT pg_extension_config_dump('coa_internal.action_runs_id_seq', '');
SELECT pg_extension_config_dump('coa_internal.action_pauses', '');
SELECT pg_extension_config_dump('coa_internal.action_context', '');
SELECT pg_extension_config_dump('coa_internal.action_endpoints', '');
SELECT pg_extension_config_dump('coa_internal.action_outbox', '');
SELECT pg_extension_config_dump('coa_internal.audit_entries', '');
SELECT pg_extension_config_dump('coa_internal.audit_entries_id_seq', '');
SELECT pg_extension_config_dump('coa_internal.audit_links', '');

CREATE FUNCTION coa_internal.bind_action_roles() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF TG_TABLE_NAME = 'action_runs' THEN
    NEW.proposer_id := to_regrole(quote_ident(NEW.proposed_by));
  ELSE
    NEW.executor_id := to_regrole(quote_ident(NEW.executor));
    NEW.definer_id := to_regrole(quote_ident(NEW.defined_by));
  END IF;
  RETURN NEW;
END
$$;
COMMENT ON FUNCTION coa_internal.bind_action_roles IS
  'Trigger: looks up the OIDs of a revision''s or a run''s roles by their names, as after a restore';
CREATE TRIGGER bind_roles BEFORE INSERT ON coa_internal.action_revisions
  FOR EACH ROW EXECUTE FUNCTION coa_internal.bind_action_roles();
CREATE TRIGGER bind_roles BEFORE INSERT ON coa_internal.action_runs
  FOR EACH ROW WHEN (pg_get_userbyid(NEW.proposer_id) <> NEW.proposed_by) EXECUTE FUNCTION coa_internal.bind_action_roles();
ALTER TABLE coa_internal.action_revisions ENABLE ALWAYS TRIGGER bind_roles;
ALTER TABLE coa_internal.action_runs ENABLE ALWAYS TRIGGER bind_roles;

CREATE FUNCTION coa_internal.forget_actions() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  name text;
BEGIN
  IF NOT coa_internal.caller_is_superuser()
     AND EXISTS (SELECT FROM coa_internal.action_runs WHERE namespace_id = OLD.id AND mode = 'enforce') THEN
    RAISE insufficient_privilege USING MESSAGE = format('only a superuser can drop namespace "%s"', OLD.name),
      DETAIL = 'Its actions have been enforced, and their audit would go with it.';
  END IF;
  FOREACH name IN ARRAY ARRAY['action_types', 'action_revisions', 'actions', 'action_outbox', 'action_runs',
                              'action_pauses', 'action_context', 'action_endpoints', 'audit_entries', 'audit_links'] LOOP
    EXECUTE format('DELETE FROM coa_internal.%I WHERE namespace_id = $1', name) USING OLD.id;
  END LOOP;
  RETURN NULL;
END
$$;
COMMENT ON FUNCTION coa_internal.forget_actions IS
  'Trigger: deletes a dropped namespace''s actions and audit; after an enforced run, only for a superuser';
CREATE TRIGGER forget_actions AFTER DELETE ON coa_internal.namespaces
  FOR EACH ROW EXECUTE FUNCTION coa_internal.forget_actions();
