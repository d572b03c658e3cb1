-- Reading actions, their runs and the audit.

CREATE VIEW coa.actions WITH (security_barrier) AS
SELECT n.name AS namespace, a.name, v.declaration ->> 'version' AS version, v.hash, a.mode,
  v.declaration ->> 'description' AS description, v.declaration ->> 'category' AS category,
  v.declaration #>> '{trigger,kind}' AS trigger, v.checks ->> 'class' AS target,
  nullif(v.declaration -> 'parameters', 'null') AS parameters,
  CASE WHEN v.paths -> 'execute' ? 'function' THEN 'function' WHEN v.paths -> 'execute' ? 'endpoint' THEN 'endpoint'
       ELSE 'change' END AS execution,
  v.executor, (v.policy -> 'irreversible')::boolean AS irreversible, (v.policy -> 'max_targets')::integer AS max_targets,
  (SELECT min(p.reason) FROM coa_internal.action_pauses AS p
   WHERE coalesce(p.namespace_id = n.id, true) AND coalesce(p.action = a.name, true)) AS paused,
  a.shadow_since, a.samples, a.accuracy::double precision, a.policy_escapes, v.defined_by, v.defined_at, v.declaration
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.action_trials AS a ON a.namespace_id = n.id
JOIN coa_internal.action_revisions AS v ON v.id = a.revision_id;
COMMENT ON VIEW coa.actions IS 'The current version of each action, with its mode and how its promotion gate stands';

CREATE VIEW coa.action_versions WITH (security_barrier) AS
SELECT n.name AS namespace, v.name, v.declaration ->> 'version' AS version, v.hash, a.name IS NOT NULL AS current,
  v.executor, v.defined_by, v.defined_at, v.declaration
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.action_revisions AS v ON v.namespace_id = n.id
LEFT JOIN coa_internal.actions AS a ON (a.namespace_id, a.name, a.revision_id) = (n.id, v.name, v.id);
COMMENT ON VIEW coa.action_versions IS 'Every version that an action has had';

CREATE VIEW coa.action_types WITH (security_barrier) AS
SELECT n.name AS namespace, t.kind, t.name, t.declaration ->> 'version' AS version, t.hash, t.resolved ->> 'iri' AS iri,
  (t.resolved -> 'inverse')::boolean AS inverse, t.resolved ->> 'from' AS from_class, t.resolved ->> 'to' AS to_class,
  t.declaration ->> 'cardinality' AS cardinality, t.declaration ->> 'description' AS description, t.defined_by,
  t.defined_at, t.declaration
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.action_types AS t ON t.namespace_id = n.id;
COMMENT ON VIEW coa.action_types IS 'Object and link types, with the class or property that each binds to or adds';

CREATE VIEW coa.action_context WITH (security_barrier) AS
SELECT n.name AS namespace, c.name, c.value, c.set_by, c.set_at
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.action_context AS c ON c.namespace_id = n.id;
COMMENT ON VIEW coa.action_context IS 'The facts that stewards have set for actions, such as the environment';

-- A barrier hides the reader's ORDER BY and LIMIT from the planner. So this view and the next give their rows latest
-- first, and a listing in that order stops early. The sorted subquery reads an index backwards, and OFFSET 0 leaves only
-- nested loops above it, which keep its order.
CREATE VIEW coa.action_runs WITH (security_barrier) AS
SELECT n.name AS namespace, r.id AS run, v.name AS action, v.declaration ->> 'version' AS version, v.hash, r.source, r.tier,
  r.mode, r.decision, r.status,
  CASE WHEN r.whole OR r.status NOT IN ('held', 'denied') AND r.decision IN ('auto', 'approval') AND r.reviewed_by IS NULL
       THEN r.reasons END AS reasons,
  r.targets, r.arguments, r.proposed_by, r.proposed_at, r.reviewed_by, r.reviewed_at, r.approved, v.executor, r.finished_at,
  CASE WHEN r.whole THEN r.outcome END AS outcome, r.error ->> 'code' AS error_code,
  CASE WHEN CASE WHEN r.error @> '{"private": true}' THEN r.executes ELSE r.whole END THEN r.error ->> 'message' END AS error,
  r.change,
  r.approves AND r.approved IS NULL AND r.status <> 'denied' AND NOT r.identities && coa_internal.session_roles() AS can_review,
  CASE WHEN r.whole THEN decided.detail -> 'snapshot' END AS snapshot, r.policy_escape,
  decided.detail ->> 'comment' AS comment, decided.detail ->> 'on_behalf_of' AS on_behalf_of
FROM (SELECT * FROM coa_internal.visible_runs ORDER BY id DESC) AS r,
  LATERAL (SELECT name FROM coa_internal.visible_namespaces WHERE id = r.namespace_id OFFSET 0) AS n,
  LATERAL (SELECT * FROM coa_internal.action_revisions WHERE id = r.revision_id OFFSET 0) AS v,
  -- A subquery, unlike a join, costs nothing where none of its columns is read.
  LATERAL (SELECT (SELECT e.detail FROM coa_internal.audit_entries AS e WHERE e.run_id = r.id AND e.step = 'decided' LIMIT 1)
           AS detail) AS decided
WHERE (SELECT coa_internal.resume_calls()) >= 0
ORDER BY r.id DESC;
COMMENT ON VIEW coa.action_runs IS
  'Your own proposals, and those that you oversee or approve; reading it resumes interrupted HTTP calls';

CREATE VIEW coa.audit WITH (security_barrier) AS
SELECT n.name AS namespace, e.id, e.position, e.at, e.action, e.run_id AS run, e.step, e.role_name AS role, e.session_role,
  CASE WHEN e.run_id IS NOT NULL AND NOT r.whole THEN NULL
       WHEN e.detail @> '{"error": {"private": true}}' AND NOT r.executes THEN e.detail #- '{error,message}'
       ELSE e.detail END AS detail,
  encode(e.hash, 'hex') AS hash, e.login_role
FROM (
  SELECT e.*, l.position, l.hash
  FROM coa_internal.audit_entries AS e
  -- An index serves this from either side. With a plain "=", PostgreSQL 18 sorts all the links for a merge join.
  LEFT JOIN coa_internal.audit_links AS l ON l.entry_id = ANY (ARRAY[e.id]) AND e.id = ANY (ARRAY[l.entry_id])
  ORDER BY e.id DESC) AS e
CROSS JOIN LATERAL (SELECT name, rank FROM coa_internal.visible_namespaces WHERE id = e.namespace_id OFFSET 0) AS n
LEFT JOIN LATERAL (SELECT * FROM coa_internal.visible_runs WHERE id = e.run_id LIMIT 1) AS r ON true
WHERE r.id IS NOT NULL OR e.run_id IS NULL AND n.rank >= 2
ORDER BY e.id DESC;
COMMENT ON VIEW coa.audit IS 'Each step of the runs that you may see and, for stewards, each change to the actions';

GRANT SELECT ON coa.actions, coa.action_versions, coa.action_types, coa.action_context, coa.action_runs, coa.audit TO PUBLIC;
