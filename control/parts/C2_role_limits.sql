-- Guardrails on a reader: templates only, lists of predicates and graphs, and caps.

CREATE TABLE coa_internal.role_limits (
  namespace_id bigint NOT NULL,
  role_name text NOT NULL,
  role_id oid,
  templates_only boolean NOT NULL,
  templates text[],  -- NULL in these three: any.
  predicates text[],
  graphs text[],  -- The default graph is the empty string.
  max_cost bigint,
  max_rows bigint,
  timeout_ms bigint,
  PRIMARY KEY (namespace_id, role_name)
);
COMMENT ON TABLE coa_internal.role_limits IS
  'The guardrails that owners have set on readers: templates, predicates, graphs and caps';
SELECT pg_extension_config_dump('coa_internal.role_limits', '');
CREATE TRIGGER bind_grantee BEFORE INSERT ON coa_internal.role_limits
  FOR EACH ROW EXECUTE FUNCTION coa_internal.bind_grantee();
ALTER TABLE coa_internal.role_limits ENABLE ALWAYS TRIGGER bind_grantee;

-- Unlike a grant, a limit must not lapse, so it follows both the role and its name.
CREATE VIEW coa_internal.callers_limits AS
SELECT * FROM coa_internal.role_limits
WHERE role_id = 0 OR pg_has_role(coa_internal.caller(), role_id, 'USAGE')
  OR pg_has_role(coa_internal.caller(), to_regrole(quote_ident(role_name)), 'USAGE');
COMMENT ON VIEW coa_internal.callers_limits IS 'The limits on each role whose rights the caller has';

CREATE FUNCTION coa_internal.common_entries(lists jsonb) RETURNS text[]
LANGUAGE sql IMMUTABLE STRICT
RETURN ARRAY(SELECT entry FROM jsonb_array_elements(lists) AS list, jsonb_array_elements_text(list) AS entry
             GROUP BY entry HAVING count(*) = jsonb_array_length(lists));
COMMENT ON FUNCTION coa_internal.common_entries IS 'What some lists all have in common; NULL if there is no list';

CREATE FUNCTION coa_internal.caller_limits(in_namespace bigint) RETURNS SETOF coa_internal.role_limits
LANGUAGE plpgsql STABLE ROWS 1 AS $$
BEGIN
  IF EXISTS (SELECT FROM coa_internal.role_limits WHERE namespace_id = in_namespace) THEN
    RETURN QUERY
      SELECT in_namespace, coa_internal.caller_name(), coa_internal.caller(), bool_or(templates_only),
        coa_internal.common_entries(jsonb_agg(templates) FILTER (WHERE templates IS NOT NULL)),
        coa_internal.common_entries(jsonb_agg(predicates) FILTER (WHERE predicates IS NOT NULL)),
        coa_internal.common_entries(jsonb_agg(graphs) FILTER (WHERE graphs IS NOT NULL)),
        min(max_cost), min(max_rows), min(timeout_ms)
      FROM coa_internal.callers_limits WHERE namespace_id = in_namespace
      HAVING count(*) > 0 AND coa_internal.caller_rank(in_namespace) = 1;
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.caller_limits IS
  'The strictest of the limits on the caller''s roles; no row for a steward, or where there are none';

CREATE FUNCTION coa_internal.check_not_limited(space coa_internal.namespaces) RETURNS void
LANGUAGE plpgsql STABLE AS $$
DECLARE
  limits coa_internal.role_limits;
BEGIN
  SELECT * INTO limits FROM coa_internal.caller_limits(space.id);
  IF limits.templates_only THEN
    RAISE insufficient_privilege USING
      MESSAGE = format('permission denied: role "%s" is limited to templates in namespace "%s"', limits.role_name,
        space.name),
      HINT = 'The view coa.templates lists them, and coa.run_template runs one.';
  ELSIF limits.predicates IS NOT NULL OR limits.graphs IS NOT NULL THEN
    RAISE insufficient_privilege USING
      MESSAGE = format('permission denied: role "%s" is limited to listed predicates or graphs in namespace "%s"',
                       limits.role_name, space.name),
      HINT = 'It can use SPARQL and templates. The view coa.role_limits has the lists.';
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.check_not_limited IS
  'Refuses a caller who is limited to templates or lists, for a function that cannot keep to them';

CREATE FUNCTION coa_internal.caps_option(options jsonb, OUT max_cost bigint, OUT max_rows bigint, OUT timeout_ms bigint)
LANGUAGE sql IMMUTABLE AS $$
  SELECT coa_internal.cap_option(options, 'max_cost', 1000000000000000),
    coa_internal.cap_option(options, 'max_rows', 1000000000000000),
    coa_internal.cap_option(options, 'timeout_ms', 2147483647)
$$;
COMMENT ON FUNCTION coa_internal.caps_option IS 'The options "max_cost", "max_rows" and "timeout_ms", checked';

CREATE FUNCTION coa_internal.listed_iris(space coa_internal.namespaces, limits jsonb, list_name text) RETURNS text[]
LANGUAGE plpgsql STABLE AS $$
DECLARE
  given text[] := coa_internal.list_option(limits, list_name);
BEGIN
  IF cardinality(given) > 1000 THEN
    RAISE program_limit_exceeded USING MESSAGE = format('"%s" lists more than 1000 entries', list_name);
  END IF;
  RETURN CASE WHEN given IS NOT NULL THEN ARRAY(
    SELECT DISTINCT CASE (list_name, entry)
      WHEN ('graphs'::text, 'default'::text) THEN ''
      WHEN ('predicates'::text, 'a'::text) THEN coa_internal.expanded('rdf:type')
      ELSE coa_internal.required_iri(space, entry, 'entry') END
    FROM unnest(given) AS entry ORDER BY 1) END;
END
$$;
COMMENT ON FUNCTION coa_internal.listed_iris IS
  'A limit''s list of predicates or graphs as full IRIs; NULL where it is not given';

CREATE FUNCTION coa_internal.limit_role(given_role text, limits jsonb, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'owner');
  made coa_internal.role_limits;
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.require(given_role, 'role'),
    coa_internal.check_options(limits, '{templates,predicates,graphs,max_cost,max_rows,timeout_ms}');
  IF coalesce(limits, 'null') IN ('null', '{}') THEN
    RAISE invalid_parameter_value USING MESSAGE = 'no limit is given', HINT = 'coa.drop_limits(role) lifts them all.';
  END IF;
  limits := jsonb_strip_nulls(limits);
  made.namespace_id := space.id;
  made.role_name := coa_internal.existing_role(given_role);
  made.templates_only := coalesce(limits -> 'templates' <> 'false', false);
  IF jsonb_typeof(limits -> 'templates') <> 'boolean' THEN
    made.templates := ARRAY(SELECT DISTINCT (coa_internal.find_template(space, name)).name
                            FROM unnest(coa_internal.list_option(limits, 'templates')) AS name ORDER BY 1);
  END IF;
  made.predicates := coa_internal.listed_iris(space, limits, 'predicates');
  made.graphs := coa_internal.listed_iris(space, limits, 'graphs');
  PERFORM coa_internal.check_vocabulary(space, iri, 'The view coa.properties lists them.')
    FROM unnest(made.predicates) AS iri;
  SELECT * INTO made.max_cost, made.max_rows, made.timeout_ms FROM coa_internal.caps_option(limits);

  DELETE FROM coa_internal.role_limits WHERE namespace_id = space.id
    AND (role_name = made.role_name OR role_id = to_regrole(quote_ident(made.role_name)));
  INSERT INTO coa_internal.role_limits SELECT made.*;
  PERFORM coa_internal.invalidate_namespace(space);
  IF EXISTS (SELECT FROM pg_roles AS r, coa_internal.live_grants AS g
             WHERE r.rolname = made.role_name AND g.namespace_id = space.id AND g.rank > 1
               AND (g.role_id = 0 OR pg_has_role(r.oid, g.role_id, 'USAGE'))) THEN
    RAISE WARNING 'limits do not bind role "%" while it is a steward or an owner', made.role_name;
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.limit_role IS
  'For coa.limit_role: checks a role''s limits, and stores them in place of any earlier ones';

CREATE FUNCTION coa_internal.drop_limits(given_role text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'owner');
  limited text[] := ARRAY(SELECT role_name FROM coa_internal.role_limits WHERE namespace_id = space.id);
  matched text := coa_internal.match_name(given_role, limited || coa_internal.role_names());
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.require(given_role, 'role');
  DELETE FROM coa_internal.role_limits
  WHERE namespace_id = space.id AND (role_name = matched OR role_id = to_regrole(quote_ident(matched)));
  IF NOT FOUND THEN
    RAISE undefined_object USING MESSAGE = format('role "%s" has no limits of its own', given_role),
      HINT = coa_internal.suggestion(given_role, limited, 'The view coa.role_limits lists them.');
  END IF;
  PERFORM coa_internal.invalidate_namespace(space);
END
$$;
COMMENT ON FUNCTION coa_internal.drop_limits IS
  'For coa.drop_limits: deletes a role''s own limits, even once the role is gone';

CREATE FUNCTION coa.limit_role(role text, limits jsonb, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.limit_role IS
  'Sets or replaces the guardrails of a reader: templates, predicates, graphs, max_cost, max_rows and timeout_ms';

CREATE FUNCTION coa.drop_limits(role text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_limits IS 'Lifts what limit_role set for a role';

CREATE VIEW coa.role_limits WITH (security_barrier) AS
SELECT n.name AS namespace, l.role_name AS role, l.templates_only, l.templates, l.predicates,
  array_replace(l.graphs, '', 'default') AS graphs, l.max_cost, l.max_rows, l.timeout_ms,
  n.rank = 1 AND own.role_name IS NOT NULL AS applies
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.role_limits AS l ON l.namespace_id = n.id
LEFT JOIN coa_internal.callers_limits AS own USING (namespace_id, role_name)
WHERE n.rank = 3 OR own.role_name IS NOT NULL;
COMMENT ON VIEW coa.role_limits IS 'The guardrails on roles; all that apply to the current role hold together';
GRANT SELECT ON coa.role_limits TO PUBLIC;
