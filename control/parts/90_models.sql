-- Language models. A superuser registers them for the database, and each namespace's owner chooses among them.

CREATE TABLE coa_internal.models (
  name text PRIMARY KEY,
  provider text NOT NULL,
  url text NOT NULL,
  model text NOT NULL,
  options jsonb NOT NULL,  -- They say where the key is, and never hold it.
  added_by text NOT NULL,
  added_at timestamptz NOT NULL DEFAULT now()
);
COMMENT ON TABLE coa_internal.models IS 'The language models that superusers have registered; no key is stored';

CREATE TABLE coa_internal.model_choices (
  namespace_id bigint NOT NULL,
  purpose text NOT NULL,
  model text NOT NULL,
  PRIMARY KEY (namespace_id, purpose)
);
COMMENT ON TABLE coa_internal.model_choices IS 'The model that each namespace uses for chat, and for embedding';

SELECT pg_extension_config_dump('coa_internal.models', '');
SELECT pg_extension_config_dump('coa_internal.model_choices', '');

CREATE FUNCTION coa_internal.check_administrator(action text,
  reason text DEFAULT 'the server itself reads the key and connects')
RETURNS void LANGUAGE plpgsql STABLE AS $$
BEGIN
  IF NOT coa_internal.caller_is_superuser() THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied to %s', action),
      HINT = format('Only a superuser can, because %s.', reason);
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.check_administrator IS
  'Refuses a caller who is no superuser, naming what it tried to do and why that needs one';

-- No message quotes a value, which may be a key given by mistake.
CREATE FUNCTION coa_internal.check_model_options(provider text, options jsonb) RETURNS void
LANGUAGE plpgsql STABLE AS $$
DECLARE
  wrong record;
BEGIN
  IF jsonb_typeof(options) = 'object' AND options ?| '{key,api_key,token,password}' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'a key cannot be given in SQL, where logs and dumps would keep it',
      HINT = 'Name a file on the server in the option "key_file", or an environment variable in "key_env".';
  END IF;
  PERFORM coa_internal.check_options(options,
    '{key_file,key_env,timeout_ms,retries,concurrency,max_tokens,daily_tokens,batch_size,parameters}'::text[]
    || '{namespaces,proxy,ca_file}'::text[]
    || CASE provider WHEN 'openai' THEN '{json_schema}'::text[]
                     WHEN 'bedrock' THEN '{aws_credentials_file,aws_profile,aws_env,aws_region}' END);
  PERFORM coa_internal.whole_option(options, 'timeout_ms', 1, 86400000),
    coa_internal.whole_option(options, 'retries', 0, 20), coa_internal.whole_option(options, 'concurrency', 1, 64),
    coa_internal.whole_option(options, 'max_tokens', 1, 1000000),
    coa_internal.whole_option(options, 'daily_tokens', 0, 1000000000000),
    coa_internal.whole_option(options, 'batch_size', 1, 2048), coa_internal.list_option(options, 'namespaces'),
    coa_internal.boolean_option(options, 'json_schema', true), coa_internal.boolean_option(options, 'aws_env', false);

  SELECT * INTO wrong FROM (VALUES
    ('key_file', '^/', 'an absolute path'), ('aws_credentials_file', '^/', 'an absolute path'),
    ('ca_file', '^/', 'an absolute path'), ('key_env', '^[A-Za-z_][A-Za-z0-9_]*$', 'the name of an environment variable'),
    ('aws_profile', '.', 'the name of a profile'), ('aws_region', '^[a-z0-9-]+$', 'a region, such as "eu-west-1"'),
    ('proxy', '^https?://[^@[:space:]]+$', 'an http or https URL with no user name')) AS rule(name, pattern, wanted)
  WHERE jsonb_typeof(options -> name) <> 'string' OR options ->> name !~ pattern;
  IF FOUND THEN
    RAISE invalid_parameter_value USING MESSAGE = format('option "%s" must be %s', wrong.name, wrong.wanted);
  ELSIF jsonb_typeof(options -> 'parameters') <> 'object' OR (options -> 'parameters') @? 'strict $.**{16}' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'option "parameters" must be a JSON object of less than 16 levels';
  ELSIF num_nonnulls(options -> 'key_file', options -> 'key_env', options -> 'aws_credentials_file',
                     nullif(options -> 'aws_env', 'false')) > 1 THEN
    RAISE invalid_parameter_value USING MESSAGE = 'the options name more than one source for the key';
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.check_model_options IS
  'Refuses options that a model''s provider does not take, and a key that is given in SQL';

CREATE FUNCTION coa_internal.add_model(new_name text, new_provider text, new_url text, new_model text, new_options jsonb)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  PERFORM coa_internal.check_administrator('add a model');
  PERFORM coa_internal.check_name(new_name, 'model'), coa_internal.require(new_provider, 'provider'),
    coa_internal.require(new_url, 'url'), coa_internal.require(new_model, 'model');
  new_provider := lower(new_provider COLLATE "C");
  IF btrim(new_model) = '' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'argument "model" must not be blank';
  ELSIF octet_length(new_url) > 2000 OR octet_length(new_model) > 2048 THEN
    RAISE program_limit_exceeded USING MESSAGE = 'a model''s URL may have 2000 bytes, and its id 2048';
  ELSIF new_provider NOT IN ('openai', 'anthropic', 'bedrock') THEN
    RAISE invalid_parameter_value USING MESSAGE = format('unknown provider "%s"', new_provider),
      HINT = 'The providers are openai, which also serves for compatible servers, anthropic and bedrock.';
  ELSIF new_url ~ '^[^/]*//[^/]*@|[?]' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'model URL must not contain a user name, a password or a query',
      HINT = 'Readers can see the URL. Name the key in the option "key_file" or "key_env".';
  ELSIF new_url COLLATE "C" !~* '^https?://[^/:]' OR new_url COLLATE "C" ~ E'[^!-~]|[<>"{}|^`\\\\#]' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'invalid model URL',
      HINT = 'Give an http or https URL, such as http://localhost:8080/v1.';
  END IF;
  PERFORM coa_internal.check_model_options(new_provider, new_options);
  IF new_provider = 'anthropic'
     AND EXISTS (SELECT FROM coa_internal.model_choices AS c WHERE c.model = new_name AND c.purpose = 'embedding') THEN
    RAISE feature_not_supported USING
      MESSAGE = format('model "%s" is used for embeddings, which Anthropic''s API does not have', new_name);
  END IF;

  INSERT INTO coa_internal.models (name, provider, url, model, options, added_by)
  VALUES (new_name, new_provider, rtrim(new_url, '/'), new_model, coalesce(nullif(new_options, 'null'), '{}'),
          coa_internal.caller_name())
  ON CONFLICT (name) DO UPDATE SET (provider, url, model, options, added_by, added_at)
    = (excluded.provider, excluded.url, excluded.model, excluded.options, excluded.added_by, excluded.added_at);
  -- Backends keep the embeddings of class names under the model's name. This statement's trigger drops their caches.
  -- Unlike invalidate_namespace it locks no row, and so waits for no steward.
  UPDATE coa_internal.namespaces SET version = version WHERE false;
  PERFORM coa_internal.embed_later(n) FROM coa_internal.namespaces AS n
  JOIN coa_internal.model_choices AS c ON (c.namespace_id, c.purpose, c.model) = (n.id, 'embedding', new_name);
END
$$;
COMMENT ON FUNCTION coa_internal.add_model IS
  'For coa.add_model: checks and stores a model, and has the documents that use it embedded again';

CREATE FUNCTION coa_internal.is_offered(model coa_internal.models, namespace text) RETURNS boolean
LANGUAGE sql IMMUTABLE RETURN namespace IS NULL OR coalesce(model.options -> 'namespaces' ? namespace, true);
COMMENT ON FUNCTION coa_internal.is_offered IS 'Whether a model''s option "namespaces" lets a namespace use it';

CREATE FUNCTION coa_internal.find_model(wanted text, namespace text DEFAULT NULL) RETURNS coa_internal.models
LANGUAGE plpgsql STABLE AS $$
DECLARE
  found_model coa_internal.models;
BEGIN
  PERFORM coa_internal.require(wanted, 'name');
  SELECT * INTO found_model FROM coa_internal.models AS m WHERE m.name = wanted AND coa_internal.is_offered(m, namespace);
  IF NOT FOUND THEN
    RAISE undefined_object USING
      MESSAGE = format('model "%s" does not exist', wanted) || coalesce(' for namespace "' || namespace || '"', ''),
      HINT = coa_internal.suggestion(
        wanted, ARRAY(SELECT m.name FROM coa_internal.models AS m WHERE coa_internal.is_offered(m, namespace)),
        'The view coa.models lists them, and a superuser adds one with coa.add_model().');
  END IF;
  RETURN found_model;
END
$$;
COMMENT ON FUNCTION coa_internal.find_model IS
  'A model by name, among those offered to a namespace, or an error with the nearest names';

CREATE FUNCTION coa_internal.drop_model(old_name text, options jsonb) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM coa_internal.check_administrator('drop a model');
  PERFORM coa_internal.check_options(options, '{}'), coa_internal.find_model(old_name);
  DELETE FROM coa_internal.models WHERE name = old_name;
  DELETE FROM coa_internal.model_choices WHERE model = old_name;
END
$$;
COMMENT ON FUNCTION coa_internal.drop_model IS 'For coa.drop_model: deletes a model and every choice of it';

CREATE FUNCTION coa_internal.checked_purpose(purpose text, provider text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
  PERFORM coa_internal.require(purpose, 'purpose');
  purpose := lower(purpose COLLATE "C");
  IF purpose NOT IN ('chat', 'embedding') THEN
    RAISE invalid_parameter_value USING MESSAGE = format('unknown purpose "%s"', purpose),
      HINT = 'The purposes are chat and embedding.';
  ELSIF purpose = 'embedding' AND provider = 'anthropic' THEN
    RAISE feature_not_supported USING MESSAGE = 'Anthropic''s API has no embeddings',
      HINT = 'Use a model of provider openai or bedrock for them.';
  END IF;
  RETURN purpose;
END
$$;
COMMENT ON FUNCTION coa_internal.checked_purpose IS
  'The purpose "chat" or "embedding" in lower case, or an error if the provider cannot serve it';

CREATE FUNCTION coa_internal.use_model(wanted text, wanted_purpose text, options jsonb, namespace text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  space coa_internal.namespaces := coa_internal.lock_namespace(namespace, 'owner');
BEGIN
  PERFORM coa_internal.check_options(options, '{}');
  wanted_purpose := coa_internal.checked_purpose(
    wanted_purpose, CASE WHEN wanted IS NOT NULL THEN (coa_internal.find_model(wanted, space.name)).provider END);
  DELETE FROM coa_internal.model_choices WHERE namespace_id = space.id AND purpose = wanted_purpose;
  INSERT INTO coa_internal.model_choices SELECT space.id, wanted_purpose, wanted WHERE wanted IS NOT NULL;
  PERFORM coa_internal.embed_later(space) WHERE wanted_purpose = 'embedding';
END
$$;
COMMENT ON FUNCTION coa_internal.use_model IS
  'For coa.use_model: stores a namespace''s choice, and has its documents embedded by a new embedding model';

CREATE FUNCTION coa_internal.chosen_model(namespace text, wanted_purpose text) RETURNS SETOF coa_internal.models
LANGUAGE sql STABLE AS $$
  SELECT m.* FROM coa_internal.namespaces AS n
  JOIN coa_internal.model_choices AS c ON c.namespace_id = n.id AND c.purpose = wanted_purpose
  JOIN coa_internal.models AS m ON m.name = c.model
  WHERE n.name = namespace AND coa_internal.is_offered(m, n.name)
$$;
COMMENT ON FUNCTION coa_internal.chosen_model IS 'The model that a namespace uses for a purpose: one row, or none';

CREATE FUNCTION coa_internal.require_model(space coa_internal.namespaces, purpose text, needed_by text) RETURNS void
LANGUAGE plpgsql STABLE AS $$
BEGIN
  IF NOT EXISTS (SELECT FROM coa_internal.chosen_model(space.name, purpose)) THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('%s needs a model, and namespace "%s" has none for %s', needed_by, space.name, purpose),
      HINT = format('Call coa.add_model(name, provider, url, model), then coa.use_model(name, %L).', purpose);
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.require_model IS
  'Raises an error that says what needs a model, if the namespace has none for that purpose';

-- src/llm/endpoint.cpp reads it.
CREATE FUNCTION coa_internal.model_settings(m coa_internal.models) RETURNS jsonb
LANGUAGE sql STABLE
RETURN jsonb_strip_nulls(jsonb_build_object(
  'name', m.name, 'provider', m.provider, 'url', m.url, 'model', m.model,
  'aws_region', substring(m.url FROM '//[^/]*bedrock-runtime(?:-fips)?\.([a-z0-9-]+)\.'))) || m.options;
COMMENT ON FUNCTION coa_internal.model_settings IS 'A model''s name, provider, URL and options as one JSON object';

CREATE FUNCTION coa_internal.call_model(name text, purpose text, input text) RETURNS text
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_model';
COMMENT ON FUNCTION coa_internal.call_model IS
  'Sends one text to a model over HTTP, and returns its reply or embedding';

CREATE FUNCTION coa_internal.try_model(name text, purpose text, input text, options jsonb) RETURNS text
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM coa_internal.check_administrator('try a model');
  PERFORM coa_internal.check_options(options, '{}');
  RETURN coa_internal.call_model(
    name, coa_internal.checked_purpose(coalesce(purpose, 'chat'), (coa_internal.find_model(name)).provider),
    coalesce(input, 'Reply with the word OK.'));
END
$$;
COMMENT ON FUNCTION coa_internal.try_model IS
  'For coa.try_model: checks the caller and the purpose, then calls the model once';

CREATE FUNCTION coa.add_model(name text, provider text, url text, model text, options jsonb DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.add_model IS 'Registers a language model, or replaces the one of that name; for superusers';

CREATE FUNCTION coa.drop_model(name text, options jsonb DEFAULT NULL) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.drop_model IS 'Forgets a model, also in the namespaces that use it; for superusers';

CREATE FUNCTION coa.try_model(name text, purpose text DEFAULT NULL, input text DEFAULT NULL, options jsonb DEFAULT NULL)
RETURNS text LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.try_model IS 'Sends one text to a model and returns its reply or embedding; for superusers';

CREATE FUNCTION coa.use_model(name text, purpose text, options jsonb DEFAULT NULL, namespace text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'coa_call_internal';
COMMENT ON FUNCTION coa.use_model IS 'Chooses the namespace''s model for chat or embedding; a NULL name chooses none';

CREATE VIEW coa.models WITH (security_barrier) AS
SELECT used.namespace, m.name, m.provider, m.url, m.model, coalesce(used.purposes, '{}') AS purposes,
  CASE WHEN reader.rolsuper THEN m.options ELSE m.options - '{key_file,key_env,aws_credentials_file,aws_profile}'::text[]
    - '{aws_env,ca_file,proxy,namespaces,parameters}'::text[] END AS options,
  m.added_by, m.added_at
FROM coa_internal.models AS m
JOIN pg_roles AS reader ON reader.rolname = current_user
LEFT JOIN LATERAL (
  SELECT n.name AS namespace, array_agg(c.purpose ORDER BY c.purpose) AS purposes
  FROM coa_internal.model_choices AS c JOIN coa_internal.visible_namespaces AS n ON n.id = c.namespace_id
  WHERE c.model = m.name AND coalesce(m.options -> 'namespaces' ? n.name, true) GROUP BY n.name) AS used ON true
WHERE reader.rolsuper OR used.namespace IS NOT NULL OR EXISTS (
  SELECT FROM coa_internal.visible_namespaces AS n WHERE n.rank = 3 AND coalesce(m.options -> 'namespaces' ? n.name, true));
COMMENT ON VIEW coa.models IS 'The registered models, with a row for each namespace that uses one';
GRANT SELECT ON coa.models TO PUBLIC;
