-- A steward's correction of a suggestion. The original stays, as rejected, so that no rescan brings it back.

CREATE FUNCTION coa_internal.edit_suggestion(wanted bigint, new_value jsonb, options jsonb, namespace text)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'steward');
  original record;
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.require(wanted, 'id'),
    coa_internal.require(new_value, 'value');
  SELECT s.* INTO original
  FROM coa_internal.visible_suggestions AS s JOIN coa_internal.tables AS t ON t.id = s.table_id
  WHERE s.id = wanted AND t.namespace_id = space.id;
  IF NOT FOUND THEN
    RAISE undefined_object USING MESSAGE = format('namespace "%s" has no suggestion with id %s', space.name, wanted),
      HINT = 'The view coa.suggestions lists them. Keys and joins are corrected with coa.set_key and coa.set_join.';
  END IF;
  PERFORM coa_internal.set_status(ARRAY[wanted], 'rejected');
  -- Of these kinds a steward has one for each target, whatever the suggestion's source was called.
  RETURN coa_internal.suggest(original.table_id, nullif(original.column_name, ''), original.kind,
    CASE WHEN original.kind NOT IN ('description', 'label', 'synonyms', 'meanings', 'filter') THEN original.name END,
    new_value, 'steward', 1, 'edited by ' || coa_internal.caller_name());
END
$$;
COMMENT ON FUNCTION coa_internal.edit_suggestion IS 'The body of coa.edit_suggestion, run as the extension''s owner';

CREATE FUNCTION coa.edit_suggestion(id bigint, value jsonb, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.edit_suggestion IS
  'Approves another value in place of a suggestion''s, as the steward''s own; returns the new id';
