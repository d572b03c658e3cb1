-- Runs in the graph <urn:coa:provenance>: each is an activity that followed a version of its action as the plan.

CREATE FUNCTION coa_internal.action_triples(space coa_internal.namespaces, wanted text) RETURNS SETOF coa_internal.triple
LANGUAGE sql STABLE AS $$
  WITH runs AS (SELECT * FROM coa_internal.visible_runs WHERE namespace_id = space.id),
  plans AS (SELECT *, coa_internal.node('action', name, hash) AS node FROM coa_internal.action_revisions WHERE namespace_id = space.id)
  SELECT coa_internal.node('action-run', r.id::text), t.*
  FROM runs AS r JOIN plans AS v ON v.id = r.revision_id,
    LATERAL (
      VALUES ('rdf:type', coa_internal.expanded('prov:Activity')), ('rdf:type', coa_internal.expanded('coa:ActionRun')),
        ('prov:used', v.node), ('prov:wasAssociatedWith', coa_internal.node('agent', r.proposed_by)),
        ('prov:wasAssociatedWith', coa_internal.node('agent', r.reviewed_by)),
        ('prov:startedAtTime', coa_internal.xsd_time(r.proposed_at)), ('prov:endedAtTime', coa_internal.xsd_time(r.finished_at)),
        ('coa:action', v.name), ('coa:proposedBy', coa_internal.node('agent', r.proposed_by)),
        ('coa:reviewedBy', coa_internal.node('agent', r.reviewed_by)), ('coa:trustTier', r.tier), ('coa:mode', r.mode),
        ('coa:decision', r.decision), ('coa:status', r.status)
      UNION ALL SELECT p, target FROM unnest(r.targets) AS target, unnest('{prov:used,coa:target}'::text[]) AS p
    ) AS t (p, o)
  WHERE t.p = coalesce(wanted, t.p)
  UNION ALL
  SELECT target, 'prov:wasInfluencedBy', coa_internal.node('action-run', r.id::text)
  FROM runs AS r, unnest(r.targets) AS target WHERE r.status IN ('succeeded', 'rolling_back', 'rolled_back')
  UNION ALL
  SELECT v.node, t.* FROM plans AS v,
    LATERAL (VALUES ('rdf:type', coa_internal.expanded('prov:Plan')), ('rdf:type', coa_internal.expanded('prov:Entity')),
                    ('rdfs:label', v.name), ('prov:wasAttributedTo', coa_internal.node('agent', v.defined_by)),
                    ('prov:generatedAtTime', coa_internal.xsd_time(v.defined_at))) AS t
  UNION ALL
  SELECT t.*
  FROM (SELECT proposed_by FROM runs UNION SELECT reviewed_by FROM runs UNION SELECT defined_by FROM plans) AS agents (name),
    coa_internal.agent_triples(name) AS t
  WHERE name IS NOT NULL
$$;
COMMENT ON FUNCTION coa_internal.action_triples IS
  'The part of <urn:coa:provenance> with the runs that the caller may see, and their actions';

SELECT coa_internal.add_graph_part('urn:coa:provenance', 'action_triples', '{
  "rdf:type": "iri", "rdfs:label": "xsd:string", "prov:used": "iri", "prov:wasAssociatedWith": "iri",
  "prov:wasInfluencedBy": "iri", "prov:wasAttributedTo": "iri", "prov:startedAtTime": "xsd:dateTime",
  "prov:endedAtTime": "xsd:dateTime", "prov:generatedAtTime": "xsd:dateTime", "coa:action": "xsd:string",
  "coa:target": "iri", "coa:proposedBy": "iri", "coa:reviewedBy": "iri", "coa:trustTier": "xsd:string",
  "coa:mode": "xsd:string", "coa:decision": "xsd:string", "coa:status": "xsd:string"}');
