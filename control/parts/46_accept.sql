-- Validating a proposal, and accepting it.

CREATE FUNCTION coa_internal.model_findings(namespace text, upserts jsonb, removals jsonb, checks text[], metrics text[])
RETURNS TABLE (severity text, kind text, subject text, message text) LANGUAGE c AS 'MODULE_PATHNAME', 'coa_findings';
COMMENT ON FUNCTION coa_internal.model_findings(text, jsonb, jsonb, text[], text[]) IS
  'Runs the named checks and tries the named metrics on the current version with a change applied';

CREATE FUNCTION coa_internal.proposed_items(proposal coa_internal.proposals, kinds text[])
RETURNS TABLE (kind text, name text, definition jsonb, mentions text[])
LANGUAGE sql STABLE SET enable_nestloop = off SET jit = off AS $$
  WITH changes AS MATERIALIZED (
    SELECT * FROM jsonb_to_recordset(proposal.upserts || proposal.removals)
      AS c(kind text, name text, definition jsonb, mentions text[])
    WHERE kinds IS NULL OR c.kind = ANY (kinds))
  SELECT * FROM changes WHERE definition IS NOT NULL
  UNION ALL
  SELECT i.kind, i.name COLLATE "default", i.definition, i.mentions FROM coa_internal.items AS i
  WHERE i.namespace_id = proposal.namespace_id AND i.until_version IS NULL AND (kinds IS NULL OR i.kind = ANY (kinds))
    AND NOT EXISTS (SELECT FROM changes AS c WHERE c.kind = i.kind AND c.name = i.name)
$$;
COMMENT ON FUNCTION coa_internal.proposed_items IS 'The items of the version that a proposal would publish';

CREATE FUNCTION coa_internal.proposal_or_current(space coa_internal.namespaces, wanted bigint)
RETURNS coa_internal.proposals LANGUAGE sql AS $$
  SELECT CASE WHEN wanted IS NOT NULL THEN coa_internal.find_proposal(space, wanted)
    ELSE jsonb_populate_record(NULL::coa_internal.proposals, jsonb_build_object(
      'namespace_id', space.id, 'upserts', '[]'::jsonb, 'removals', '[]'::jsonb, 'edits', '[]'::jsonb)) END
$$;
COMMENT ON FUNCTION coa_internal.proposal_or_current IS
  'A proposal by its id; with no id, one that changes nothing and so stands for the current version';

CREATE FUNCTION coa_internal.changes_something(proposal coa_internal.proposals) RETURNS boolean
LANGUAGE sql STABLE
RETURN EXISTS (SELECT FROM coa_internal.effective_changes(proposal.namespace_id, proposal.upserts, proposal.removals));
COMMENT ON FUNCTION coa_internal.changes_something IS 'Whether a proposal differs from the current version';

CREATE FUNCTION coa_internal.staleness(proposal coa_internal.proposals) RETURNS text
LANGUAGE plpgsql SET enable_nestloop = off SET jit = off AS $$
DECLARE
  last_change bigint := (
    SELECT max(greatest(since_version, until_version)) FROM coa_internal.items
    WHERE namespace_id = proposal.namespace_id AND greatest(since_version, until_version) > proposal.base_version
      AND (kind = ANY (coa_internal.induced_kinds()) OR (kind, name) IN (
        SELECT * FROM jsonb_to_recordset(proposal.upserts || proposal.removals) AS c(kind text, name text))));
BEGIN
  IF proposal.accepted_version IS NOT NULL THEN
    RETURN format('It was accepted as version %s, and later versions differ.', proposal.accepted_version);
  ELSIF last_change IS NOT NULL THEN
    RETURN format('It was made before version %s changed the ontology or the mapping.', last_change);
  ELSIF proposal.basis <> coa_internal.basis_of(coa_internal.approved_tables(proposal.namespace_id)) THEN
    RETURN 'The approved tables, columns, keys, joins or annotations have changed since it was made.';
  END IF;
  RETURN NULL;
END
$$;
COMMENT ON FUNCTION coa_internal.staleness IS
  'Why accepting a proposal would undo a later version or publish what has since been rejected; else NULL';

CREATE FUNCTION coa_internal.check_not_stale(proposal coa_internal.proposals) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  cause text := coa_internal.staleness(proposal);
BEGIN
  IF cause IS NOT NULL THEN
    RAISE object_not_in_prerequisite_state USING MESSAGE = format('proposal %s is stale', proposal.id), DETAIL = cause,
      HINT = 'Call coa.induce() for a new one, or coa.revert(version) to go back to a version.';
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.check_not_stale IS 'Refuses a proposal that a later version or review has overtaken';

-- A scan suggests up to three metrics for each table, all plain sums or averages. They run if their columns are
-- approved and of a plain type, which is far quicker to see than to compile each.
CREATE FUNCTION coa_internal.metrics_to_try(proposal coa_internal.proposals) RETURNS text[]
LANGUAGE sql STABLE SET enable_nestloop = off SET jit = off AS $$
  WITH plain AS (
    SELECT s.name, s.value ->> 'expression' AS expression, s.value ->> 'time_column' AS time_column,
      jsonb_build_array(jsonb_build_object('schema', t.table_schema, 'name', t.table_name)) AS tables
    FROM coa_internal.suggestions AS s
    JOIN coa_internal.tables AS t ON t.id = s.table_id AND t.namespace_id = proposal.namespace_id
    JOIN coa_internal.scanned_relations AS r ON r.table_id = t.id
    CROSS JOIN jsonb_array_elements_text(s.value -> 'columns') WITH ORDINALITY AS used(column_name, place)
    LEFT JOIN coa_internal.columns AS c ON (c.table_id, c.column_name) = (t.id, used.column_name)
    LEFT JOIN pg_attribute AS a ON (a.attrelid, a.attname) = (r.relid, used.column_name::name)
    WHERE s.kind = 'metric' AND s.by_scan AND s.accepted IS NOT NULL AND t.status = 'approved'
      AND proposal.id IS NOT NULL AND NOT proposal.edits @? '$.changes.remove'
    GROUP BY s.id, t.id
    HAVING every((c.present AND c.status = 'approved' AND a.atttypid = ANY (
      CASE WHEN s.value ? 'time_column' AND place = jsonb_array_length(s.value -> 'columns')
           THEN '{date,timestamp,timestamptz}' ELSE '{int2,int4,int8,numeric,float4,float8}' END::regtype[])) IS TRUE))
  SELECT ARRAY(
    SELECT m.name FROM coa_internal.proposed_items(proposal, '{metric}') AS m
    WHERE NOT EXISTS (
      SELECT FROM plain AS p
      WHERE (p.name, p.expression, p.tables) = (m.name, m.definition ->> 'expression', m.definition -> 'tables')
        AND p.time_column IS NOT DISTINCT FROM m.definition ->> 'time_column' AND m.definition ->> 'filter' IS NULL)
    ORDER BY m.name COLLATE "C")
$$;
COMMENT ON FUNCTION coa_internal.metrics_to_try IS 'The metrics of a proposal that validation has to compile';

-- Metrics and verified questions are always tried. src/pg/api/review.cpp names the other checks.
CREATE FUNCTION coa_internal.findings(space coa_internal.namespaces, proposal coa_internal.proposals, checks text[])
RETURNS TABLE (severity text, kind text, subject text, message text) LANGUAGE sql AS $$
  SELECT * FROM coa_internal.model_findings(space.name, proposal.upserts, proposal.removals, checks,
    coa_internal.metrics_to_try(proposal))
  UNION ALL
  SELECT 'error', 'broken_question', * FROM coa_internal.regressions(space.name, proposal.upserts, proposal.removals)
$$;
COMMENT ON FUNCTION coa_internal.findings IS 'The errors and warnings of a proposal, under the named checks';

CREATE FUNCTION coa_internal.errors_of(space coa_internal.namespaces, proposal coa_internal.proposals, checks text[])
RETURNS text[] LANGUAGE sql
RETURN ARRAY(SELECT message FROM coa_internal.findings(space, proposal, checks) WHERE severity = 'error');
COMMENT ON FUNCTION coa_internal.errors_of IS 'The messages of a proposal''s errors, under the named checks';

-- A first version breaks nothing, and the scan has just asked the other servers.
CREATE FUNCTION coa_internal.quickstart_errors(space coa_internal.namespaces, proposal coa_internal.proposals)
RETURNS text[] LANGUAGE sql
RETURN CASE WHEN space.version > 0 AND coa_internal.changes_something(proposal)
            THEN coa_internal.errors_of(space, proposal, '{logic,mappings}') ELSE '{}' END;
COMMENT ON FUNCTION coa_internal.quickstart_errors IS 'The errors that keep quickstart from publishing a proposal';

CREATE FUNCTION coa_internal.check_errors_are_forced(errors text[], options jsonb, subject text, remedy text)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  IF NOT coa_internal.boolean_option(options, 'force', false) AND errors <> '{}' THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('%s has %s', subject, coa_internal.counted(cardinality(errors), 'error')),
      DETAIL = array_to_string(errors[:10], E'\n'),
      HINT = remedy || ' The option {"force": true} publishes it all the same, which is recorded.';
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.check_errors_are_forced IS
  'Refuses to go on past errors, unless the option "force" is given';

CREATE FUNCTION coa_internal.publish_with_errors(proposal coa_internal.proposals, reason text, errors text[])
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
  earlier bigint := (SELECT version FROM coa_internal.namespaces WHERE id = proposal.namespace_id);
  published bigint := coa_internal.publish(proposal.namespace_id,
    reason || CASE WHEN errors <> '{}' THEN ', forced past ' || coa_internal.counted(cardinality(errors), 'error')
                   ELSE '' END, proposal.upserts, proposal.removals);
BEGIN
  UPDATE coa_internal.versions SET forced_errors = errors
  WHERE namespace_id = proposal.namespace_id AND version = published AND published > earlier AND errors <> '{}';
  RETURN published;
END
$$;
COMMENT ON FUNCTION coa_internal.publish_with_errors IS
  'Publishes a change, and records with the version any errors that it was forced past';

CREATE FUNCTION coa_internal.publish_proposal(proposal coa_internal.proposals, reason text, errors text[] DEFAULT '{}')
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
  published bigint := coa_internal.publish_with_errors(proposal, reason, errors);
BEGIN
  UPDATE coa_internal.proposals
  SET accepted_version = published, forced_errors = nullif(errors, '{}'),
      forced_by = CASE WHEN errors <> '{}' THEN coa_internal.caller_name() END
  WHERE id = proposal.id AND accepted_version IS NULL;
  PERFORM coa_internal.apply_edits(proposal), coa_internal.renew_baselines(proposal.namespace_id);
  RETURN published;
END
$$;
COMMENT ON FUNCTION coa_internal.publish_proposal IS
  'Publishes a stored proposal, marks it accepted, applies its edits and renews the baselines of drift';

CREATE FUNCTION coa_internal.validate(wanted bigint, options jsonb, namespace text)
RETURNS TABLE (severity text, kind text, subject text, message text) LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.open_namespace(namespace, 'steward');
  proposal coa_internal.proposals := coa_internal.proposal_or_current(space, wanted);
  stale text := CASE WHEN coa_internal.changes_something(proposal) THEN coa_internal.staleness(proposal) END;
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  IF stale IS NOT NULL THEN
    RETURN QUERY VALUES ('error', 'stale', 'proposal ' || wanted, stale || ' coa.induce() makes a new one.');
  ELSE
    RETURN QUERY SELECT f.severity, f.kind, f.subject, f.message
                 FROM coa_internal.findings(space, proposal, '{logic,mappings,foreign tables,advice}') WITH ORDINALITY AS f
                 ORDER BY f.severity, f.ordinality;
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.validate IS 'The body of coa.validate, run as the extension''s owner';

CREATE FUNCTION coa_internal.accept(wanted bigint, options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  proposal coa_internal.proposals := coa_internal.find_proposal(space, wanted);
  errors text[];
BEGIN
  PERFORM coa_internal.check_options(options, '{force}'), coa_internal.boolean_option(options, 'force', false);
  IF coa_internal.changes_something(proposal) THEN
    PERFORM coa_internal.check_not_stale(proposal);
  ELSIF proposal.accepted_version IS NOT NULL THEN
    RETURN space.version;
  END IF;
  errors := coa_internal.errors_of(space, proposal, '{logic,mappings,foreign tables}');
  PERFORM coa_internal.check_errors_are_forced(errors, options, 'proposal ' || wanted,
                                               format('coa.validate(%s) lists them.', wanted));
  RETURN coa_internal.publish_proposal(proposal, format('accept proposal %s', wanted), errors);
END
$$;
COMMENT ON FUNCTION coa_internal.accept IS 'The body of coa.accept, run as the extension''s owner';

CREATE FUNCTION coa.validate(proposal bigint DEFAULT NULL, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS TABLE (severity text, kind text, subject text, message text)
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.validate IS 'The errors and warnings of a proposal, or else of the current version';

CREATE FUNCTION coa.accept(proposal bigint, options jsonb DEFAULT NULL, namespace text DEFAULT NULL) RETURNS bigint
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.accept IS 'Publishes a proposal that has no errors, or is forced; returns the current version';
