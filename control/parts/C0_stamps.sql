-- Who made and who reviewed each fact of the catalog. A stamp is {by, at}; a model's adds model, prompt and
-- prompt_version. Triggers set them, so no writer can forget to.

ALTER TABLE coa_internal.keys ADD made jsonb, ADD reviewed jsonb;
ALTER TABLE coa_internal.joins ADD made jsonb, ADD reviewed jsonb;
ALTER TABLE coa_internal.document_terms ADD made jsonb, ADD reviewed jsonb;
-- `superseded` is {made, reviewed} of the accepted value, while a newer one is pending.
ALTER TABLE coa_internal.suggestions ADD made jsonb, ADD reviewed jsonb, ADD superseded jsonb;
-- A stamp for each of comment, description, synonyms and meanings.
ALTER TABLE coa_internal.tables ADD worded jsonb;
ALTER TABLE coa_internal.columns ADD worded jsonb;

CREATE FUNCTION coa_internal.stamp(role_name text DEFAULT coa_internal.caller_name(), moment timestamptz DEFAULT now())
RETURNS jsonb LANGUAGE sql STABLE RETURN jsonb_build_object('by', role_name, 'at', coa_internal.xsd_time(moment));
COMMENT ON FUNCTION coa_internal.stamp IS
  'Who did something and when, as {by, at}; by default the caller, in this transaction';

CREATE FUNCTION coa_internal.stamp_making() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF TG_TABLE_NAME = 'suggestions' AND OLD.status = 'approved' THEN
    NEW.superseded := jsonb_build_object('made', OLD.made, 'reviewed', OLD.reviewed);
  END IF;
  NEW.made := coa_internal.stamp();
  NEW.reviewed := CASE WHEN NEW.status <> 'pending' THEN coalesce(NEW.reviewed, NEW.made) END;
  RETURN NEW;
END
$$;
COMMENT ON FUNCTION coa_internal.stamp_making IS 'Trigger: records who made a key, join, suggestion or term, and when';

CREATE FUNCTION coa_internal.stamp_review() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  NEW.reviewed := CASE WHEN NEW.status <> 'pending' THEN coa_internal.stamp() END;
  RETURN NEW;
END
$$;
COMMENT ON FUNCTION coa_internal.stamp_review IS
  'Trigger: records who approved or rejected a key, join, suggestion or term, and when';

CREATE FUNCTION coa_internal.stamp_words() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  after jsonb := jsonb_strip_nulls(to_jsonb(NEW));
  before jsonb := to_jsonb(OLD);
BEGIN
  SELECT jsonb_object_agg(part, CASE WHEN after -> part = before -> part THEN OLD.worded -> part
                                     ELSE coa_internal.stamp() END)
  INTO NEW.worded FROM unnest('{comment,description,synonyms,meanings}'::text[]) AS part WHERE after ? part;
  RETURN NEW;
END
$$;
COMMENT ON FUNCTION coa_internal.stamp_words IS
  'Trigger: records who last changed each kind of words of a table or column, and when';

-- The rows of a restore come with their stamps, and keep them.
CREATE TRIGGER stamp_new BEFORE INSERT ON coa_internal.keys
  FOR EACH ROW WHEN (NEW.made IS NULL) EXECUTE FUNCTION coa_internal.stamp_making();
CREATE TRIGGER stamp_new BEFORE INSERT ON coa_internal.joins
  FOR EACH ROW WHEN (NEW.made IS NULL) EXECUTE FUNCTION coa_internal.stamp_making();
CREATE TRIGGER stamp_new BEFORE INSERT ON coa_internal.suggestions
  FOR EACH ROW WHEN (NEW.made IS NULL) EXECUTE FUNCTION coa_internal.stamp_making();
CREATE TRIGGER stamp_new BEFORE INSERT ON coa_internal.document_terms
  FOR EACH ROW WHEN (NEW.made IS NULL) EXECUTE FUNCTION coa_internal.stamp_making();
CREATE TRIGGER stamp_new BEFORE INSERT ON coa_internal.tables
  FOR EACH ROW WHEN (NEW.worded IS NULL AND NEW.comment IS NOT NULL) EXECUTE FUNCTION coa_internal.stamp_words();
CREATE TRIGGER stamp_new BEFORE INSERT ON coa_internal.columns
  FOR EACH ROW WHEN (NEW.worded IS NULL AND NEW.comment IS NOT NULL) EXECUTE FUNCTION coa_internal.stamp_words();

CREATE TRIGGER stamp_change BEFORE UPDATE ON coa_internal.keys
  FOR EACH ROW WHEN (NEW.origin <> OLD.origin) EXECUTE FUNCTION coa_internal.stamp_making();
CREATE TRIGGER stamp_change BEFORE UPDATE ON coa_internal.joins
  FOR EACH ROW WHEN (NEW.origin <> OLD.origin) EXECUTE FUNCTION coa_internal.stamp_making();
-- A renamed column changes the value and what was accepted alike, and is nobody's new word.
CREATE TRIGGER stamp_change BEFORE UPDATE ON coa_internal.suggestions
  FOR EACH ROW WHEN (NEW.value <> OLD.value AND NEW.accepted IS NOT DISTINCT FROM OLD.accepted)
  EXECUTE FUNCTION coa_internal.stamp_making();
CREATE TRIGGER stamp_change BEFORE UPDATE ON coa_internal.tables
  FOR EACH ROW WHEN ((NEW.comment, NEW.description, NEW.synonyms)
                     IS DISTINCT FROM (OLD.comment, OLD.description, OLD.synonyms))
  EXECUTE FUNCTION coa_internal.stamp_words();
CREATE TRIGGER stamp_change BEFORE UPDATE ON coa_internal.columns
  FOR EACH ROW WHEN ((NEW.comment, NEW.description, NEW.synonyms, NEW.meanings)
                     IS DISTINCT FROM (OLD.comment, OLD.description, OLD.synonyms, OLD.meanings))
  EXECUTE FUNCTION coa_internal.stamp_words();

CREATE TRIGGER stamp_review BEFORE UPDATE ON coa_internal.keys
  FOR EACH ROW WHEN (NEW.status <> OLD.status OR NEW.confirmed > OLD.confirmed)
  EXECUTE FUNCTION coa_internal.stamp_review();
CREATE TRIGGER stamp_review BEFORE UPDATE ON coa_internal.joins
  FOR EACH ROW WHEN (NEW.status <> OLD.status OR NEW.confirmed > OLD.confirmed)
  EXECUTE FUNCTION coa_internal.stamp_review();
CREATE TRIGGER stamp_review BEFORE UPDATE ON coa_internal.suggestions
  FOR EACH ROW WHEN (NEW.status <> OLD.status) EXECUTE FUNCTION coa_internal.stamp_review();
CREATE TRIGGER stamp_review BEFORE UPDATE ON coa_internal.document_terms
  FOR EACH ROW WHEN (NEW.status <> OLD.status) EXECUTE FUNCTION coa_internal.stamp_review();

-- What it merely said again stays with the model that said it first.
CREATE FUNCTION coa_internal.credit_model(facts bigint[], space coa_internal.namespaces, prompt_name text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  credit jsonb := (
    SELECT jsonb_build_object('model', m.name, 'model_id', m.model, 'prompt', prompt_name, 'prompt_version', p.version)
    FROM coa_internal.chosen_model(space.name, 'chat') AS m, coa_internal.current_prompt(space.name, prompt_name) AS p);
BEGIN
  UPDATE coa_internal.suggestions SET made = made || credit
  WHERE id = ANY (facts) AND origin = 'model' AND NOT made ? 'model' AND credit IS NOT NULL;
  UPDATE coa_internal.joins SET made = made || credit
  WHERE id = ANY (facts) AND origin = 'model' AND NOT made ? 'model' AND credit IS NOT NULL;
END
$$;
COMMENT ON FUNCTION coa_internal.credit_model IS
  'Adds the chat model, and the prompt as it stands now, to the stamps of what a model has just written';
