-- The public views of the catalog. A reader sees what is published, a steward also the work behind it, and an owner
-- also other roles' grants. Columns may only ever be added at the end.

CREATE VIEW coa.namespaces WITH (security_barrier) AS
SELECT n.name AS namespace, n.name, n.base_iri, n.version,
  (ARRAY['reader', 'steward', 'owner'])[n.rank] AS level, n.created_at, n.id
FROM coa_internal.visible_namespaces AS n;
COMMENT ON VIEW coa.namespaces IS 'The namespaces that the current role may use, and its level in each';

CREATE VIEW coa.grants WITH (security_barrier) AS
SELECT n.name AS namespace, g.role_name AS role, g.level, live.role_id IS NOT NULL AS active
FROM coa_internal.visible_namespaces AS n
JOIN coa_internal.grants AS g ON g.namespace_id = n.id
LEFT JOIN coa_internal.live_grants AS live USING (namespace_id, role_name)
WHERE n.rank = 3 OR live.role_id = 0 OR pg_has_role(live.role_id, 'USAGE');
COMMENT ON VIEW coa.grants IS 'Who has which level; a grant is not active once its role is dropped or renamed';

CREATE VIEW coa.sources WITH (security_barrier) AS
SELECT n.name AS namespace, s.table_schema, s.include, s.exclude, s.scanned_at
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.sources AS s ON s.namespace_id = n.id;
COMMENT ON VIEW coa.sources IS 'The schemas that each namespace scans';

CREATE VIEW coa_internal.visible_tables AS
SELECT n.name AS namespace, n.rank > 1 AS sees_all, t.*
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.tables AS t ON t.namespace_id = n.id
WHERE t.present AND (n.rank > 1 OR t.status = 'approved');
COMMENT ON VIEW coa_internal.visible_tables IS
  'The scanned tables that the current role may see listed; a reader sees the approved ones only';

CREATE VIEW coa.tables WITH (security_barrier) AS
SELECT t.namespace, t.id, t.table_schema, t.table_name, t.kind,
  coalesce(t.description, t.comment, w.description) AS description,
  coalesce(t.synonyms, nullif(ARRAY(SELECT jsonb_array_elements_text(w.synonyms)), '{}')) AS synonyms,
  CASE WHEN num_nonnulls(t.description, t.synonyms) > 0 THEN 'steward'
       WHEN t.comment IS NULL THEN coalesce(w.origin, 'declared') ELSE 'declared' END AS origin,
  1::double precision AS confidence, t.kind || CASE WHEN t.populated THEN '' ELSE ', not populated' END AS evidence,
  t.status::text, t.comment, w.label, t.profile_error
FROM coa_internal.visible_tables AS t
LEFT JOIN coa_internal.accepted_words AS w ON (w.table_id, w.column_name) = (t.id, '');
COMMENT ON VIEW coa.tables IS 'The tables and views of the last scan, with their review status';

CREATE VIEW coa.columns WITH (security_barrier) AS
SELECT t.namespace, c.id, t.table_schema, t.table_name, c.column_name, c.ordinal AS ordinal_position, c.data_type,
  c.not_null, c.labels AS enum_labels, coalesce(c.description, c.comment, w.description) AS description,
  coalesce(c.synonyms, nullif(ARRAY(SELECT jsonb_array_elements_text(w.synonyms)), '{}')) AS synonyms,
  coalesce(w.meanings || c.meanings, c.meanings, w.meanings) AS meanings,
  CASE WHEN num_nonnulls(c.description, c.synonyms, c.meanings) > 0 THEN 'steward'
       WHEN c.comment IS NULL THEN coalesce(w.origin, 'declared') ELSE 'declared' END AS origin,
  1::double precision AS confidence, c.data_type AS evidence, c.status::text, c.comment, w.label, c.role,
  c.personal, coalesce(c.labels, c.codes) AS codes
FROM coa_internal.visible_tables AS t JOIN coa_internal.columns AS c ON c.table_id = t.id
LEFT JOIN coa_internal.accepted_words AS w ON (w.table_id, w.column_name) = (t.id, c.column_name)
WHERE c.present AND (t.sees_all OR c.status = 'approved');
COMMENT ON VIEW coa.columns IS 'The columns of the last scan, with their review status';

CREATE VIEW coa.keys WITH (security_barrier) AS
SELECT t.namespace, k.id, t.table_schema, t.table_name, k.columns, k.is_primary, k.origin::text, k.confidence,
  k.shown_evidence AS evidence, k.status::text, NOT k.unconfirmed AS confirmed
FROM coa_internal.visible_tables AS t JOIN coa_internal.shown_keys AS k ON k.table_id = t.id
WHERE k.present AND (t.sees_all OR k.status = 'approved' AND NOT EXISTS (
  SELECT FROM coa_internal.columns AS c
  WHERE c.table_id = k.table_id AND c.column_name = ANY (k.columns) AND c.status <> 'approved'));
COMMENT ON VIEW coa.keys IS 'The keys that are declared, inferred or set by a steward';

CREATE VIEW coa.joins WITH (security_barrier) AS
SELECT child.namespace, j.id, child.table_schema AS from_schema, child.table_name AS from_table, j.from_columns,
  parent.table_schema AS to_schema, parent.table_name AS to_table, j.to_columns, j.origin::text, j.confidence,
  j.shown_evidence AS evidence, j.status::text, NOT j.unconfirmed AS confirmed
FROM coa_internal.visible_tables AS child
JOIN coa_internal.shown_joins AS j ON j.from_table_id = child.id
JOIN coa_internal.tables AS parent ON parent.id = j.to_table_id
WHERE j.present AND parent.present AND (child.sees_all OR j.status = 'approved' AND parent.status = 'approved'
  AND NOT EXISTS (
    SELECT FROM coa_internal.columns AS c
    WHERE c.table_id = j.from_table_id AND c.column_name = ANY (j.from_columns) AND c.status <> 'approved')
  AND NOT EXISTS (
    SELECT FROM coa_internal.columns AS c
    WHERE c.table_id = j.to_table_id AND c.column_name = ANY (j.to_columns) AND c.status <> 'approved'));
COMMENT ON VIEW coa.joins IS 'Foreign keys, and the joins that are inferred or set by a steward';

CREATE VIEW coa.profiles WITH (security_barrier) AS
SELECT t.namespace, t.table_schema, t.table_name, p.column_name, p.role, p.personal, p.sampled_rows, p.whole_table,
  p.null_share, p.distinct_count, p.min_value, p.max_value, p.domain, p.examples, p.shares_values
FROM coa_internal.visible_tables AS t
JOIN coa_internal.visible_profiles AS p ON p.table_id = t.id
JOIN coa_internal.columns AS c ON c.id = p.column_id
WHERE t.sees_all OR c.status = 'approved';
COMMENT ON VIEW coa.profiles IS 'What a sample of each column showed, for the roles that may read it in every row';

CREATE VIEW coa.suggestions WITH (security_barrier) AS
SELECT t.namespace, s.id, t.table_schema, t.table_name, nullif(s.column_name, '') AS column_name, s.kind,
  nullif(s.name, '') AS name,
  CASE WHEN s.kind IN ('filter', 'class', 'metric') THEN s.value - '{pieces,columns,nature}'::text[] ELSE s.value END
    AS value,
  s.origin::text, s.confidence, s.evidence, s.status::text
FROM coa_internal.visible_tables AS t JOIN coa_internal.visible_suggestions AS s ON s.table_id = t.id
WHERE t.sees_all;
COMMENT ON VIEW coa.suggestions IS 'Labels, meanings, filters, classes, rules and metrics, with their review status';

CREATE VIEW coa.filters WITH (security_barrier) AS
SELECT n.name AS namespace, i.definition #>> '{table,schema}' AS table_schema,
  i.definition #>> '{table,name}' AS table_name, i.definition ->> 'predicate' AS predicate, i.since_version
FROM coa_internal.visible_namespaces AS n
JOIN coa_internal.items AS i ON i.namespace_id = n.id AND i.kind = 'filter' AND i.until_version IS NULL;
COMMENT ON VIEW coa.filters IS 'The filters of the current version';

CREATE VIEW coa.pending WITH (security_barrier) AS
SELECT f.id, f.kind, f.target, f.evidence, n.name AS namespace, f.origin, f.confidence
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.facts AS f ON f.namespace_id = n.id
WHERE n.rank > 1 AND f.awaits_review;
COMMENT ON VIEW coa.pending IS 'What awaits coa.approve(id) or coa.reject(id)';

CREATE VIEW coa.proposals WITH (security_barrier) AS
SELECT n.name AS namespace, p.id, p.strategy,
  CASE WHEN p.accepted_version IS NULL THEN 'open' ELSE 'accepted' END AS status, p.base_version, p.accepted_version,
  ARRAY(SELECT format('%s %s', kind, name) FROM jsonb_to_recordset(p.upserts) AS c(kind text, name text)
        ORDER BY kind COLLATE "C", name COLLATE "C") AS changed,
  ARRAY(SELECT format('%s %s', kind, name) FROM jsonb_to_recordset(p.removals) AS c(kind text, name text)
        ORDER BY kind COLLATE "C", name COLLATE "C") AS removed,
  p.notes, p.created_at, p.created_by, p.edits, p.forced_by, p.forced_errors
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.proposals AS p ON p.namespace_id = n.id
WHERE n.rank > 1;
COMMENT ON VIEW coa.proposals IS 'What each induction would add, change or remove, with its notes';

CREATE VIEW coa.versions WITH (security_barrier) AS
SELECT n.name AS namespace, v.version, v.version = n.version AS is_current, v.reason, v.published_at, v.published_by,
  v.forced_errors IS NOT NULL AS forced, CASE WHEN n.rank > 1 THEN v.forced_errors END AS forced_errors
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.versions AS v ON v.namespace_id = n.id;
COMMENT ON VIEW coa.versions IS 'The published versions, which never change';

CREATE VIEW coa.classes WITH (security_barrier) AS
SELECT n.name AS namespace, c.name, c.iri, c.label, c.table_schema, c.table_name, c.key_columns,
  c.superclasses || ARRAY(
    SELECT jsonb_array_elements_text(i.definition -> 'superclasses') FROM coa_internal.items AS i
    WHERE i.namespace_id = n.id AND i.kind = 'axioms' AND i.until_version IS NULL AND i.mentions @> ARRAY[c.iri, '<term>']
    EXCEPT SELECT unnest(c.superclasses) ORDER BY 1) AS superclasses,
  nullif(c.words ->> 'description', '') AS description,
  ARRAY(SELECT jsonb_array_elements_text(c.words -> 'synonyms')) AS synonyms, c.words ->> 'origin' AS origin,
  c.condition
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.published_classes AS c ON c.namespace_id = n.id
UNION ALL
SELECT n.name, coalesce(c.name, t.name), iri, t.label, c.only_table ->> 'schema', c.only_table ->> 'name', '{}',
  coalesce(t.superclasses, '{}'), t.description, '{}', 'imported', NULL
FROM coa_internal.mapped_classes AS c
FULL JOIN (SELECT * FROM coa_internal.imported_terms WHERE is_class) AS t USING (namespace_id, iri)
JOIN coa_internal.visible_namespaces AS n ON n.id = namespace_id;
COMMENT ON VIEW coa.classes IS 'The classes of the current version';

CREATE VIEW coa.properties WITH (security_barrier) AS
SELECT n.name AS namespace, p.name, p.iri, p.label, split_part(p.class_iri, '#', -1) AS class, p.kind,
  p.range, p.table_schema, p.table_name, CASE WHEN cardinality(p.columns) = 1 THEN p.columns[1] END AS column_name,
  p.columns, nullif(p.words ->> 'description', '') AS description,
  ARRAY(SELECT jsonb_array_elements_text(p.words -> 'synonyms')) AS synonyms,
  nullif(p.words -> 'meanings', '{}') AS meanings,
  CASE p.words ->> 'origin' WHEN 'steward' THEN 'steward' ELSE p.origin END AS origin, p.role, p.personal
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.published_properties AS p ON p.namespace_id = n.id
UNION ALL
SELECT n.name, coalesce(p.name, t.name), iri, t.label, coalesce(p.class, t.domain_name), coalesce(p.kind, t.kind),
  coalesce(p.range, t.range), p.only_table ->> 'schema', p.only_table ->> 'name', p.column_name,
  array_remove(ARRAY[p.column_name], NULL), t.description, '{}', NULL, 'imported', NULL, NULL
FROM coa_internal.mapped_properties AS p
FULL JOIN (SELECT * FROM coa_internal.imported_terms WHERE is_property) AS t USING (namespace_id, iri)
JOIN coa_internal.visible_namespaces AS n ON n.id = namespace_id;
COMMENT ON VIEW coa.properties IS 'The properties of the current version, once for each class that has them';

GRANT SELECT ON coa.namespaces, coa.grants, coa.sources, coa.tables, coa.columns, coa.keys, coa.joins, coa.pending,
  coa.proposals, coa.versions, coa.classes, coa.properties, coa.profiles, coa.suggestions, coa.filters TO PUBLIC;
