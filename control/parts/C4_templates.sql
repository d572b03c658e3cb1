-- Query templates: named, versioned SPARQL with typed parameters.

CREATE TABLE coa_internal.templates (
  namespace_id bigint NOT NULL,
  name text NOT NULL,
  version bigint NOT NULL,
  is_current boolean NOT NULL DEFAULT true,
  query text NOT NULL,
  parameters jsonb NOT NULL,
  input_schema jsonb NOT NULL,
  columns text[] NOT NULL,
  description text,
  runs_as_owner boolean NOT NULL DEFAULT false,
  pinned_version bigint,  -- Of the namespace. Or else a steward could change what the owner's rights are used to read.
  roles text[],  -- As they were given. NULL: every reader.
  max_cost bigint,
  max_rows bigint,
  timeout_ms bigint,
  created_by text,
  created_at timestamptz DEFAULT now(),
  PRIMARY KEY (namespace_id, name, version)
);
COMMENT ON TABLE coa_internal.templates IS 'Every version of the saved SPARQL templates, with its parameters and caps';

CREATE TABLE coa_internal.template_roles (
  namespace_id bigint NOT NULL,
  template text NOT NULL,
  is_owner boolean NOT NULL,
  role_name text NOT NULL,
  role_id oid,
  PRIMARY KEY (namespace_id, template, is_owner, role_name)
);
COMMENT ON TABLE coa_internal.template_roles IS
  'The owner and the roles of each template''s current version, which lapse as grants do';
CREATE TRIGGER bind_grantee BEFORE INSERT ON coa_internal.template_roles
  FOR EACH ROW EXECUTE FUNCTION coa_internal.bind_grantee();
ALTER TABLE coa_internal.template_roles ENABLE ALWAYS TRIGGER bind_grantee;

SELECT pg_extension_config_dump('coa_internal.templates', '');
SELECT pg_extension_config_dump('coa_internal.template_roles',
  'WHERE role_id = 0 OR (role_id, role_name) IN (SELECT oid, rolname FROM pg_catalog.pg_roles)');

CREATE TABLE coa_internal.builtin_templates (LIKE coa_internal.templates INCLUDING DEFAULTS);
COMMENT ON TABLE coa_internal.builtin_templates IS
  'The templates that every namespace has; their namespace_id means nothing';

CREATE VIEW coa_internal.live_template_roles AS
SELECT * FROM coa_internal.template_roles WHERE role_id = 0 OR pg_get_userbyid(role_id) = role_name;
COMMENT ON VIEW coa_internal.live_template_roles IS
  'The owners and roles of templates that have been neither dropped nor renamed';

CREATE VIEW coa_internal.all_templates AS
SELECT namespace_id AS in_namespace, t.* FROM coa_internal.templates AS t
UNION ALL
SELECT n.id, b.* FROM coa_internal.namespaces AS n, coa_internal.builtin_templates AS b;
COMMENT ON VIEW coa_internal.all_templates IS
  'The saved and the built-in templates of each namespace, in every version';

CREATE VIEW coa_internal.offered_templates AS
SELECT t.*, t.roles IS NULL OR (SELECT coa_internal.caller_is_superuser()) OR EXISTS (
    SELECT FROM coa_internal.live_template_roles AS r
    WHERE (r.namespace_id, r.template) = (t.in_namespace, t.name)
      AND (r.role_id = 0 OR pg_has_role(coa_internal.caller(), r.role_id, 'USAGE'))) AS is_granted,
  NOT EXISTS (SELECT FROM coa_internal.callers_limits AS l
              WHERE l.namespace_id = t.in_namespace AND t.name <> ALL (l.templates)) AS is_listed
FROM coa_internal.all_templates AS t WHERE t.is_current;
COMMENT ON VIEW coa_internal.offered_templates IS
  'The current templates, and whether their roles and the caller''s limits let the caller run them';

CREATE FUNCTION coa_internal.find_template(space coa_internal.namespaces, wanted text)
RETURNS coa_internal.offered_templates LANGUAGE plpgsql STABLE AS $$
DECLARE
  template coa_internal.offered_templates;
BEGIN
  PERFORM coa_internal.require(wanted, 'name');
  SELECT * INTO template FROM coa_internal.offered_templates WHERE in_namespace = space.id AND name = wanted;
  IF FOUND THEN
    IF template.is_granted AND template.is_listed THEN
      RETURN template;
    ELSIF coa_internal.caller_rank(space.id) > 1 THEN
      RETURN template;
    END IF;
  END IF;
  RAISE undefined_object USING MESSAGE = format('template "%s" does not exist, or you may not run it', wanted),
    HINT = coa_internal.suggestion(wanted, ARRAY(
      SELECT name FROM coa_internal.offered_templates WHERE in_namespace = space.id AND is_granted AND is_listed),
      'The view coa.templates lists them.');
END
$$;
COMMENT ON FUNCTION coa_internal.find_template IS
  'A template''s current version by name, or an error; to a reader, one that it may not run does not exist';

-- The namespace is open already. `owner_id` is NULL for a template that runs as its caller.
CREATE FUNCTION coa_internal.template_call(wanted text, arguments jsonb, options jsonb, namespace text,
  OUT query text, OUT params jsonb, OUT owner_id oid, OUT pinned_version bigint,
  OUT max_cost bigint, OUT max_rows bigint, OUT timeout_ms bigint)
LANGUAGE plpgsql STABLE AS $$
DECLARE
  space coa_internal.namespaces := (SELECT n FROM coa_internal.namespaces AS n WHERE n.name = namespace);
  latest coa_internal.offered_templates := coa_internal.find_template(space, wanted);
  chosen record := latest;
  limits coa_internal.role_limits;
BEGIN
  PERFORM coa_internal.check_options(options, '{version}');
  IF NOT latest.is_granted THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied for template "%s"', wanted),
      DETAIL = format('It is for the roles %s.', array_to_string(latest.roles, ', '));
  END IF;
  IF coa_internal.whole_option(options, 'version', 0, 1000000000) <> latest.version THEN
    SELECT * INTO chosen FROM coa_internal.templates AS t
    WHERE (t.namespace_id, t.name, t.version) = (space.id, wanted, (options -> 'version')::bigint);
    IF NOT FOUND THEN
      RAISE undefined_object USING MESSAGE = format('template "%s" has no version %s', wanted, options -> 'version'),
        HINT = 'The view coa.template_versions lists them.';
    ELSIF chosen.runs_as_owner OR latest.runs_as_owner THEN
      -- Replacing it must take back what it showed.
      RAISE insufficient_privilege USING MESSAGE = format('only the current version of template "%s" can run', wanted),
        DETAIL = 'One of the two versions runs with its owner''s rights.';
    END IF;
  END IF;
  IF chosen.runs_as_owner THEN
    SELECT role_id INTO owner_id FROM coa_internal.live_template_roles
    WHERE (namespace_id, template) = (space.id, wanted) AND is_owner;
    IF NOT FOUND THEN
      RAISE object_not_in_prerequisite_state USING
        MESSAGE = format('the owner of template "%s" has been dropped or renamed', wanted),
        HINT = 'An owner of the namespace can save it again.';
    END IF;
  END IF;
  SELECT * INTO limits FROM coa_internal.caller_limits(space.id);
  query := chosen.query;
  pinned_version := chosen.pinned_version;
  params := coa_internal.bound_arguments(space, 'template', chosen.parameters, arguments);
  max_cost := least(latest.max_cost, limits.max_cost);
  max_rows := least(latest.max_rows, limits.max_rows);
  timeout_ms := least(latest.timeout_ms, limits.timeout_ms);
END
$$;
COMMENT ON FUNCTION coa_internal.template_call IS
  'For coa.run_template: checks the caller''s right and arguments, and gives the query, its role and its caps';

CREATE FUNCTION coa_internal.checked_template(query text, samples jsonb, free_parameters text[], runs_as_owner boolean,
                                              namespace text) RETURNS text[]
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_checked_template';
COMMENT ON FUNCTION coa_internal.checked_template IS
  'Lints a template''s query, compiles it as the caller, and returns the names of its columns';

CREATE FUNCTION coa_internal.check_may_change(space coa_internal.namespaces, template_name text) RETURNS void
LANGUAGE plpgsql STABLE AS $$
BEGIN
  IF EXISTS (SELECT FROM coa_internal.builtin_templates WHERE name = template_name) THEN
    RAISE reserved_name USING MESSAGE = format('template "%s" is part of coa', template_name),
      HINT = 'Save a copy of its query under another name.';
  END IF;
  PERFORM coa_internal.open_namespace(space.name, 'owner') FROM coa_internal.templates
  WHERE (namespace_id, name) = (space.id, template_name) AND is_current AND runs_as_owner;
END
$$;
COMMENT ON FUNCTION coa_internal.check_may_change IS
  'Refuses a change to a built-in template, and to one that runs as its owner unless an owner makes it';

CREATE FUNCTION coa_internal.create_template(new_name text, new_query text, new_parameters jsonb, new_description text,
                                             options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  made coa_internal.templates;
  latest coa_internal.templates;
BEGIN
  PERFORM coa_internal.check_options(options, '{run_as,roles,max_cost,max_rows,timeout_ms}'),
    coa_internal.require(new_name, 'name'), coa_internal.require(new_query, 'query');
  IF new_name COLLATE "C" !~ '^[a-z][a-z0-9_]{0,47}$' THEN
    RAISE invalid_name USING MESSAGE = format('invalid template name "%s"', left(new_name, 100)),
      HINT = 'Use up to 48 of a-z, 0-9 and "_", starting with a letter, so that it can name a tool.';
  ELSIF options -> 'run_as' NOT IN ('"caller"', '"owner"') THEN
    RAISE invalid_parameter_value USING MESSAGE = 'option "run_as" must be "caller" or "owner"';
  ELSIF length(new_description) > 10000 THEN
    RAISE program_limit_exceeded USING MESSAGE = 'description is longer than 10000 characters';
  END IF;
  PERFORM coa_internal.check_may_change(space, new_name);

  made.runs_as_owner := coalesce(options ->> 'run_as' = 'owner', false);
  IF options ? 'roles' THEN
    made.roles := ARRAY(SELECT DISTINCT coa_internal.existing_role(given)
                        FROM unnest(coa_internal.list_option(options, 'roles')) AS given ORDER BY 1);
  END IF;
  IF made.runs_as_owner THEN
    PERFORM coa_internal.open_namespace(space.name, 'owner');
    made.pinned_version := space.version;
    IF made.roles IS NULL THEN
      RAISE invalid_parameter_value USING MESSAGE = 'a template that runs as its owner needs the option "roles"',
        HINT = 'List the roles that may see what it returns. "public" is every reader.';
    END IF;
  END IF;
  SELECT * INTO made.max_cost, made.max_rows, made.timeout_ms FROM coa_internal.caps_option(options);
  made.parameters := coa_internal.checked_parameters(space, new_parameters);
  made.columns := coa_internal.checked_template(
    new_query, coa_internal.sample_arguments(space, made.parameters),
    ARRAY(SELECT key FROM jsonb_each(made.parameters)
          WHERE NOT (value ? 'values' AND (value ? 'default' OR value -> 'required' = 'true'))),
    made.runs_as_owner, space.name);
  SELECT space.id, new_name, true, new_query, nullif(new_description, ''), coa_internal.input_schema(made.parameters),
    coa_internal.caller_name(), now()
  INTO made.namespace_id, made.name, made.is_current, made.query, made.description, made.input_schema, made.created_by,
    made.created_at;

  DELETE FROM coa_internal.template_roles WHERE (namespace_id, template) = (space.id, new_name);
  INSERT INTO coa_internal.template_roles (namespace_id, template, is_owner, role_name)
  SELECT space.id, new_name, false, unnest(made.roles) UNION ALL SELECT space.id, new_name, true, made.created_by;

  SELECT * INTO latest FROM coa_internal.templates WHERE (namespace_id, name) = (space.id, new_name) AND is_current;
  IF to_jsonb(latest) - '{version,created_at}'::text[] = to_jsonb(made) - '{version,created_at}'::text[] THEN
    RETURN latest.version;
  END IF;
  UPDATE coa_internal.templates SET is_current = false WHERE (namespace_id, name) = (space.id, new_name) AND is_current;
  made.version := coalesce(latest.version, 0) + 1;
  INSERT INTO coa_internal.templates SELECT made.*;
  RETURN made.version;
END
$$;
COMMENT ON FUNCTION coa_internal.create_template IS
  'For coa.create_template: checks a template, and adds a version unless it equals the current one';

CREATE FUNCTION coa_internal.drop_template(old_name text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.find_template(space, old_name),
    coa_internal.check_may_change(space, old_name);
  DELETE FROM coa_internal.templates WHERE (namespace_id, name) = (space.id, old_name);
  DELETE FROM coa_internal.template_roles WHERE (namespace_id, template) = (space.id, old_name);
END
$$;
COMMENT ON FUNCTION coa_internal.drop_template IS 'For coa.drop_template: deletes a template''s versions and roles';

CREATE FUNCTION coa_internal.forget_templates() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  DELETE FROM coa_internal.templates WHERE namespace_id = OLD.id;
  DELETE FROM coa_internal.template_roles WHERE namespace_id = OLD.id;
  DELETE FROM coa_internal.role_limits WHERE namespace_id = OLD.id;
  RETURN NULL;
END
$$;
COMMENT ON FUNCTION coa_internal.forget_templates IS
  'Trigger: deletes the templates and role limits of a dropped namespace';
CREATE TRIGGER forget_templates AFTER DELETE ON coa_internal.namespaces
  FOR EACH ROW EXECUTE FUNCTION coa_internal.forget_templates();

CREATE FUNCTION coa.create_template(name text, query text, parameters jsonb DEFAULT NULL, description text DEFAULT NULL,
                                    options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.create_template IS
  'Lints and saves a SPARQL query with typed parameters, or a new version of one; returns its version';

CREATE FUNCTION coa.drop_template(name text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_template IS 'Drops a template with all its versions';

CREATE FUNCTION coa.run_template(name text, arguments jsonb DEFAULT NULL, options jsonb DEFAULT NULL,
                                 namespace text DEFAULT NULL)
RETURNS SETOF jsonb LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_run_template';
COMMENT ON FUNCTION coa.run_template IS 'Runs a template, and returns one JSON object per solution';

CREATE VIEW coa.templates WITH (security_barrier) AS
SELECT n.name AS namespace, t.name, t.version, t.description, t.parameters, t.input_schema, t.columns,
  CASE WHEN n.rank > 1 OR NOT t.runs_as_owner THEN t.query END AS query,
  CASE WHEN t.runs_as_owner THEN 'owner' ELSE 'caller' END AS run_as, t.created_by AS owner, t.roles,
  t.max_cost, t.max_rows, t.timeout_ms, t.version = 0 AS built_in, t.is_granted AS runnable, t.created_at,
  t.pinned_version
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.offered_templates AS t ON t.in_namespace = n.id
WHERE n.rank > 1 OR t.is_granted AND t.is_listed;
COMMENT ON VIEW coa.templates IS 'The current version of each template; a reader sees those that it may run';

CREATE VIEW coa.template_versions WITH (security_barrier) AS
SELECT n.name AS namespace, v.name, v.version, v.is_current, v.description, v.parameters, v.columns, v.query,
  CASE WHEN v.runs_as_owner THEN 'owner' ELSE 'caller' END AS run_as, v.created_by AS owner, v.roles, v.created_at
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.offered_templates AS t ON t.in_namespace = n.id
JOIN coa_internal.templates AS v ON (v.namespace_id, v.name) = (n.id, t.name)
WHERE n.rank > 1 OR t.is_granted AND t.is_listed AND NOT (t.runs_as_owner OR v.runs_as_owner);
COMMENT ON VIEW coa.template_versions IS 'Every version of the saved templates';
GRANT SELECT ON coa.templates, coa.template_versions TO PUBLIC;
