-- An owner's consent that sampled values may go into prompts.

CREATE FUNCTION coa_internal.share_values(target text, shared boolean, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'owner');
  resolved coa_internal.target := coa_internal.resolve_target(space.id, target);
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.require(shared, 'shared');
  IF shared AND EXISTS (SELECT FROM coa_internal.columns WHERE id = resolved.column_id AND personal) THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('column %s holds personal data, which no model is sent', coa_internal.target_text(resolved)),
      HINT = 'If it does not, call coa.annotate() with the option {"personal": false}, and scan again.';
  ELSIF resolved.column_id IS NULL THEN
    UPDATE coa_internal.tables SET shares_values = shared WHERE id = resolved.table_id;
    UPDATE coa_internal.columns SET shares_values = NULL
    WHERE table_id = resolved.table_id AND shares_values AND NOT shared;
  ELSE
    UPDATE coa_internal.columns SET shares_values = shared WHERE id = resolved.column_id;
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.share_values IS 'The body of coa.share_values, run as the extension''s owner';

CREATE FUNCTION coa.share_values(target text, shared boolean DEFAULT true, options jsonb DEFAULT NULL,
                                 namespace text DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.share_values IS 'Lets sampled values of a table or column go to a model; never personal data';
