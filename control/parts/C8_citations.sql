-- Checking and storing the evidence that a new assertion cites.

-- A quote may break its lines elsewhere, and may end in the dots of one that coa.ask cut short.
CREATE FUNCTION coa_internal.find_quote(passage text, quote text, OUT start integer, OUT length integer)
LANGUAGE sql IMMUTABLE STRICT AS $$
  SELECT strpos(passage, found), length(found)
  FROM regexp_replace(quote, '\.\.\.(?=\s|$)', E'\u0001', 'g') AS marked,
    regexp_replace(btrim(marked, E' \t\r\n'), '([!-/:-@[-`{-~])', '\\\1', 'g') AS escaped,
    coalesce(CASE WHEN strpos(passage, quote) > 0 THEN quote END,
             substring(passage FROM regexp_replace(replace(escaped, E'\u0001', '.*?'), '\s+', '\\s+', 'g'))) AS found
$$;
COMMENT ON FUNCTION coa_internal.find_quote IS
  'The start and length of a quote within a passage; NULLs if it is not there';

CREATE FUNCTION coa_internal.cited_passage(space coa_internal.namespaces, given jsonb,
  INOUT citation coa_internal.citations)
LANGUAGE plpgsql STABLE AS $$
DECLARE
  wanted_chunk bigint := coa_internal.whole_option(given, 'chunk', 1, 1000000000);
  wanted_revision bigint := coa_internal.whole_option(given, 'revision', 1, 1000000000);
  quote text := coa_internal.text_option(given, 'quote', 1, 10000);
  passage coa_internal.visible_passages;
BEGIN
  IF wanted_chunk IS NULL THEN
    RAISE invalid_parameter_value USING MESSAGE = 'evidence from a document needs its "chunk"',
      HINT = 'coa.search returns it.';
  END IF;
  SELECT * INTO passage FROM coa_internal.visible_passages AS p
  WHERE (p.namespace_id, p.document, p.chunk) = (space.id, given ->> 'document', wanted_chunk)
    AND coalesce(p.revision = wanted_revision, p.current);
  IF NOT FOUND AND wanted_revision IS NULL THEN
    SELECT c.id, c.document, c.text, c.document INTO passage.id, passage.document, passage.text, citation.cited
    FROM coa_internal.current_chunks(space, given ->> 'document') AS c WHERE c.number = wanted_chunk;
  END IF;
  IF NOT FOUND THEN
    RAISE undefined_object USING
      MESSAGE = format('chunk %s of document "%s" does not exist, or you may not read it', wanted_chunk,
        given ->> 'document'),
      HINT = 'The view coa.passages lists them. A row of a text column has chunks after coa.refresh_documents().';
  ELSIF given ->> 'text' <> passage.text THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('chunk %s of document "%s" does not have that text', wanted_chunk, passage.document),
      HINT = 'The document may have been revised since. Search again, or name the "revision".';
  END IF;
  SELECT * INTO citation.quote_start, citation.quote_length FROM coa_internal.find_quote(passage.text, quote);
  IF quote IS NOT NULL AND citation.quote_start IS NULL THEN
    RAISE invalid_parameter_value USING
      MESSAGE = format('the quote is not in chunk %s of document "%s"', wanted_chunk, passage.document),
      HINT = 'Copy it letter for letter, or leave it out.';
  END IF;
  citation.cited_id := passage.id;
END
$$;
COMMENT ON FUNCTION coa_internal.cited_passage IS
  'Completes a citation with the chunk and quote that it names, or raises an error if they are not there';

CREATE FUNCTION coa_internal.cited_tables(space coa_internal.namespaces, kind text, cited text)
RETURNS TABLE (table_schema text, table_name text, columns text[]) LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_column
DECLARE
  classes text[];
  target coa_internal.target;
BEGIN
  IF kind = 'row' THEN
    classes := coa_internal.classes_of_row(space.name, cited);
    IF classes = '{}' THEN
      RAISE undefined_object USING MESSAGE = format('row <%s> does not exist, or you may not read it', cited);
    END IF;
    RETURN QUERY SELECT * FROM (
      SELECT DISTINCT s.table_schema, s.table_name,
        coa_internal.readable_columns(s.table_schema, s.table_name) AS columns
      FROM unnest(classes) AS class, coa_internal.term_sources(space.name, class) AS s) AS t WHERE t.columns <> '{}';
  ELSIF kind = 'column' THEN
    target := coa_internal.resolve_target(space.id, cited);
    RETURN QUERY SELECT target.table_schema, target.table_name, CASE WHEN target.column_name IS NULL
      THEN coa_internal.readable_columns(target.table_schema, target.table_name) ELSE ARRAY[target.column_name] END;
  ELSE
    RETURN QUERY SELECT s.table_schema, s.table_name, array_remove(array_agg(s.column_name), NULL)
      FROM coa_internal.metric_sources(space.name, ARRAY[cited]) AS s GROUP BY 1, 2;
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.cited_tables IS
  'The tables behind a row, a column or a metric, and the columns of each that evidence may have come from';

CREATE FUNCTION coa_internal.add_citation(space coa_internal.namespaces, of_assertion bigint, place integer,
  given jsonb)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  kinds text[] := ARRAY(SELECT kind FROM unnest('{document,row,column,metric,assertion,url}'::text[]) AS kind
                        WHERE jsonb_typeof(given) = 'object' AND given -> kind <> 'null');
  citation coa_internal.citations;
  readable text[];
  has_tables boolean := false;
BEGIN
  IF cardinality(kinds) <> 1 THEN
    RAISE invalid_parameter_value USING
      MESSAGE = format('evidence %s must be an object with one of: document, row, column, metric, assertion, url',
        place),
      DETAIL = format('It is %s.', left(given::text, 200));
  END IF;
  -- A row of coa.search_passages, or a citation of coa.ask, is evidence as it stands.
  IF kinds[1] = 'document' THEN
    given := jsonb_strip_nulls(given) - '{id,iri,heading,page,start_offset,end_offset,score,relevance,similarity}'::text[];
  END IF;
  PERFORM coa_internal.check_options(given, kinds || CASE kinds[1] WHEN 'document' THEN '{chunk,revision,quote,text}'::text[]
                                                                  WHEN 'url' THEN '{quote}' ELSE '{}' END);
  citation.assertion_id := of_assertion;
  citation.place := place;
  citation.kind := CASE kinds[1] WHEN 'document' THEN 'passage' ELSE kinds[1] END;
  IF citation.kind = 'passage' THEN
    citation := coa_internal.cited_passage(space, given, citation);
  ELSIF citation.kind = 'assertion' THEN
    citation.cited_id := (coa_internal.find_assertion(
      space, coa_internal.whole_option(given, 'assertion', 1, 999999999999999999))).id;
  ELSE
    citation.cited := coa_internal.text_option(given, citation.kind, 1, 2000);
  END IF;

  IF citation.kind = 'url' THEN
    citation.quote := coa_internal.text_option(given, 'quote', 1, 10000);
    IF citation.cited !~* '^https?://.' OR coa_runtime.resolve_iri(citation.cited, space.base_iri) IS NULL THEN
      RAISE invalid_parameter_value USING MESSAGE = format('"%s" is not an HTTP or HTTPS URL',
        left(citation.cited, 200));
    ELSIF starts_with(citation.cited, space.base_iri) THEN
      RAISE invalid_parameter_value USING MESSAGE = format('<%s> lies in the namespace', left(citation.cited, 200)),
        HINT = 'Cite it as {"row": ...}.';
    END IF;
  ELSIF citation.kind IN ('row', 'column', 'metric') THEN
    citation.cited := CASE citation.kind WHEN 'row' THEN coa_internal.required_iri(space, citation.cited, 'row')
      WHEN 'metric' THEN coa_internal.existing_metric(space, citation.cited) ELSE citation.cited END;
    FOR citation.table_schema, citation.table_name, citation.columns IN
      SELECT * FROM coa_internal.cited_tables(space, citation.kind, citation.cited)
    LOOP
      readable := coa_internal.readable_columns(citation.table_schema, citation.table_name);
      IF readable = '{}' OR NOT citation.columns <@ readable THEN
        RAISE insufficient_privilege USING MESSAGE = format('permission denied to cite %s "%s"', citation.kind,
          citation.cited),
          DETAIL = format('It needs columns of %I.%I that you may not read.', citation.table_schema,
            citation.table_name);
      END IF;
      INSERT INTO coa_internal.citations SELECT citation.*;
      has_tables := true;
    END LOOP;
  END IF;
  IF NOT has_tables THEN
    INSERT INTO coa_internal.citations SELECT citation.*;
  END IF;
END
$$;
COMMENT ON FUNCTION coa_internal.add_citation IS
  'Checks one piece of an assertion''s evidence against what the caller may read, and stores it';

-- What is said of a row is for the roles that can read that row, whatever the evidence is.
CREATE FUNCTION coa_internal.cite_named_rows(space coa_internal.namespaces, recorded coa_internal.assertions) RETURNS void
LANGUAGE sql AS $$
  WITH named AS MATERIALIZED (
    SELECT iri, unnest(coa_internal.classes_of_row(space.name, iri)) AS class FROM (
      SELECT unnest(recorded.about)
      UNION SELECT o FROM coa_internal.asserted_triples WHERE assertion_id = recorded.id AND object_type = 'iri') AS n(iri)
    WHERE iri NOT LIKE 'urn:coa:%'
  ), tables AS MATERIALIZED (
    SELECT DISTINCT class, s.table_schema, s.table_name
    FROM (SELECT DISTINCT class FROM named) AS c, coa_internal.term_sources(space.name, class) AS s
  )
  INSERT INTO coa_internal.citations (assertion_id, place, kind, cited, table_schema, table_name, columns)
  SELECT DISTINCT recorded.id, 0, 'row', iri, table_schema, table_name, '{}'::text[] FROM named JOIN tables USING (class)
  WHERE coa_internal.readable_columns(table_schema, table_name) <> '{}'
$$;
COMMENT ON FUNCTION coa_internal.cite_named_rows IS
  'Ties an assertion to the rows that it names, so that it shows only to their readers';

CREATE FUNCTION coa_internal.existing_metric(space coa_internal.namespaces, given text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
  known text[] := ARRAY(
    SELECT name FROM coa_internal.items WHERE namespace_id = space.id AND kind = 'metric' AND until_version IS NULL);
BEGIN
  IF coa_internal.match_name(given, known) IS NULL THEN
    RAISE undefined_object USING MESSAGE = format('metric "%s" does not exist', given),
      HINT = coa_internal.suggestion(given, known, 'The view coa.metrics lists them.');
  END IF;
  RETURN coa_internal.match_name(given, known);
END
$$;
COMMENT ON FUNCTION coa_internal.existing_metric IS
  'The name of the published metric that an argument means, or an error with the nearest names';
