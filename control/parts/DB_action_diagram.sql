-- The object, link and action types as a diagram.

CREATE FUNCTION coa_internal.mermaid_text(words text) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN (SELECT '"' || string_agg(CASE WHEN ascii(c) < 128 AND c COLLATE "C" !~ '[A-Za-z0-9 _.,()-]' THEN '#' || ascii(c) || ';' ELSE c END, '') || '"'
        FROM string_to_table(words, NULL) AS c);
COMMENT ON FUNCTION coa_internal.mermaid_text IS
  'A label in quotes, with an entity code for all that Mermaid could take for markup';

CREATE FUNCTION coa_internal.action_diagram(options jsonb, namespace text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'reader');
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  RETURN (
    WITH types AS (SELECT * FROM coa_internal.action_types WHERE namespace_id = space.id),
    verbs AS (
      SELECT 'a' || row_number() OVER (ORDER BY a.name COLLATE "C") AS node, v.checks ->> 'class' AS class,
        format('%s (%s)', a.name, concat_ws(', ', a.mode, CASE WHEN v.policy @> '{"irreversible": true}' THEN 'irreversible' END)) AS label
      FROM coa_internal.actions AS a JOIN coa_internal.action_revisions AS v ON v.id = a.revision_id
      WHERE a.namespace_id = space.id),
    edges (source, target, label) AS (
      SELECT resolved ->> 'from', resolved ->> 'to', format('%s (%s)', name, replace(declaration ->> 'cardinality', '_', ' '))
      FROM types WHERE kind = 'link_type'
      UNION ALL
      SELECT member, resolved ->> 'iri', 'is a' FROM types, jsonb_array_elements_text(resolved -> 'includes') AS member),
    classes AS (
      SELECT iri, 'c' || row_number() OVER (ORDER BY iri COLLATE "C") AS node,
        coalesce((SELECT min(name) FROM types WHERE kind = 'object_type' AND resolved ->> 'iri' = used.iri),
                 substring(iri FROM '[^#/]+$'), iri) AS label
      FROM (SELECT resolved ->> 'iri' FROM types WHERE kind = 'object_type' UNION SELECT class FROM verbs
            UNION SELECT source FROM edges UNION SELECT target FROM edges) AS used (iri))
    SELECT 'flowchart LR' || coalesce(string_agg(E'\n  ' || line, '' ORDER BY part, line COLLATE "C"), '') || E'\n'
    FROM (
      SELECT 1, format('%s[%s]', node, coa_internal.mermaid_text(label)) FROM classes
      UNION ALL
      SELECT 2, format('%s -->|%s| %s', s.node, coa_internal.mermaid_text(e.label), t.node)
      FROM edges AS e JOIN classes AS s ON s.iri = e.source JOIN classes AS t ON t.iri = e.target
      UNION ALL
      SELECT 3, format('%s{{%s}} -.-> %s', v.node, coa_internal.mermaid_text(v.label), c.node)
      FROM verbs AS v JOIN classes AS c ON c.iri = v.class
    ) AS lines (part, line));
END
$$;
COMMENT ON FUNCTION coa_internal.action_diagram IS
  'For coa.action_diagram: draws the classes, links and actions of a namespace in Mermaid';

CREATE FUNCTION coa.action_diagram(options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS text
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.action_diagram IS 'The object, link and action types as a Mermaid flowchart';
