-- The instructions that models are given. Version 0 of a prompt is built in, and an owner's versions override it.

CREATE TABLE coa_internal.builtin_prompts (
  name text PRIMARY KEY,
  purpose text NOT NULL,
  prompt text NOT NULL
);
COMMENT ON TABLE coa_internal.builtin_prompts IS
  'The instructions for models that coa ships, which are version 0 of each prompt';

CREATE TABLE coa_internal.prompt_versions (
  namespace_id bigint NOT NULL,
  name text NOT NULL,
  version bigint NOT NULL,
  prompt text,  -- NULL goes back to the built-in one.
  created_by text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (namespace_id, name, version)
);
COMMENT ON TABLE coa_internal.prompt_versions IS
  'The prompts that owners have set in place of the built-in ones, in every version';
SELECT pg_extension_config_dump('coa_internal.prompt_versions', '');

CREATE FUNCTION coa_internal.add_builtin_prompt(name text, purpose text, prompt text) RETURNS void
LANGUAGE sql AS $$ INSERT INTO coa_internal.builtin_prompts VALUES (name, purpose, btrim(prompt, E' \n')) $$;
COMMENT ON FUNCTION coa_internal.add_builtin_prompt IS 'Stores a shipped prompt while the extension is installed';

CREATE VIEW coa_internal.prompts AS
SELECT n.id AS namespace_id, b.name, v.version, v.version = max(v.version) OVER (PARTITION BY n.id, b.name) AS current,
  v.prompt IS NULL AS built_in, b.purpose, coalesce(v.prompt, b.prompt) AS prompt, v.created_by, v.created_at
FROM coa_internal.namespaces AS n, coa_internal.builtin_prompts AS b, LATERAL (
  SELECT version, prompt, created_by, created_at FROM coa_internal.prompt_versions
  WHERE namespace_id = n.id AND name = b.name
  UNION ALL VALUES (0, NULL, NULL, NULL::timestamptz)) AS v;
COMMENT ON VIEW coa_internal.prompts IS 'Every version of each prompt in each namespace, the built-in one included';

CREATE FUNCTION coa_internal.current_prompt(namespace text, wanted text) RETURNS TABLE (version bigint, prompt text)
LANGUAGE sql STABLE AS $$
  SELECT p.version, p.prompt FROM coa_internal.prompts AS p
  WHERE p.namespace_id = (SELECT id FROM coa_internal.namespaces WHERE name = namespace) AND p.name = wanted AND p.current
$$;
COMMENT ON FUNCTION coa_internal.current_prompt IS 'The version and text of the prompt that a namespace uses now';

CREATE FUNCTION coa_internal.set_prompt(wanted text, new_prompt text, options jsonb, namespace text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'owner');
  latest coa_internal.prompts;
BEGIN
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.require(wanted, 'name');
  SELECT * INTO latest FROM coa_internal.prompts WHERE namespace_id = space.id AND name = wanted AND current;
  IF NOT FOUND THEN
    RAISE undefined_object USING MESSAGE = format('prompt "%s" does not exist', wanted),
      HINT = coa_internal.suggestion(wanted, ARRAY(SELECT name FROM coa_internal.builtin_prompts),
                                     'The view coa.prompts lists them.');
  ELSIF new_prompt !~ '\S' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'a prompt must not be blank',
      HINT = 'NULL goes back to the built-in prompt.';
  ELSIF octet_length(new_prompt) > 65536 THEN
    RAISE program_limit_exceeded USING MESSAGE = 'prompt is longer than 65536 bytes';
  ELSIF new_prompt IS NOT DISTINCT FROM (CASE WHEN NOT latest.built_in THEN latest.prompt END) THEN
    RETURN latest.version;
  END IF;
  INSERT INTO coa_internal.prompt_versions (namespace_id, name, version, prompt, created_by)
  VALUES (space.id, wanted, latest.version + 1, new_prompt, coa_internal.caller_name());
  RETURN latest.version + 1;
END
$$;
COMMENT ON FUNCTION coa_internal.set_prompt IS
  'For coa.set_prompt: adds a version of a prompt, unless the text is the current one';

CREATE FUNCTION coa.set_prompt(name text, prompt text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.set_prompt IS 'Overrides a prompt, or with NULL restores the built-in one; returns its version';

CREATE VIEW coa.prompts WITH (security_barrier) AS
SELECT n.name AS namespace, p.name, p.version, p.current, p.built_in, p.purpose, p.prompt, p.created_by, p.created_at
FROM coa_internal.visible_namespaces AS n JOIN coa_internal.prompts AS p ON p.namespace_id = n.id WHERE n.rank >= 2;
COMMENT ON VIEW coa.prompts IS 'Every version of the instructions that models are given, for stewards';
GRANT SELECT ON coa.prompts TO PUBLIC;

-- Tokens that were spent still count towards the day's budget.
CREATE FUNCTION coa_internal.forget_model_settings() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  DELETE FROM coa_internal.model_choices WHERE namespace_id = OLD.id;
  DELETE FROM coa_internal.prompt_versions WHERE namespace_id = OLD.id;
  UPDATE coa_internal.model_usage SET namespace_id = NULL WHERE namespace_id = OLD.id;
  RETURN NULL;
END
$$;
COMMENT ON FUNCTION coa_internal.forget_model_settings IS
  'Trigger: deletes a dropped namespace''s model choices and prompts, and detaches its usage log';
CREATE TRIGGER forget_model_settings AFTER DELETE ON coa_internal.namespaces
  FOR EACH ROW EXECUTE FUNCTION coa_internal.forget_model_settings();
