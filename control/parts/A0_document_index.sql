-- The index of words. Each write adds a small segment, and segments of like size are merged, so a posting is rewritten
-- a logarithmic number of times and a search reads a logarithmic number of lists. src/document/postings.h has their form.

CREATE TABLE coa_internal.segments (
  id bigserial PRIMARY KEY,
  audience_id bigint NOT NULL,
  added integer NOT NULL,  -- Chunks.
  removed integer NOT NULL
);
COMMENT ON TABLE coa_internal.segments IS
  'The segments of each audience''s index of words, with how many chunks each adds and removes';
CREATE INDEX ON coa_internal.segments (audience_id);

CREATE TABLE coa_internal.postings (
  segment_id bigint NOT NULL,
  token text COLLATE "C" NOT NULL,
  removals integer NOT NULL,
  list bytea NOT NULL,
  PRIMARY KEY (segment_id, token)
);
COMMENT ON TABLE coa_internal.postings IS 'For each word of a segment, the packed list of the chunks that have it';
-- Uncompressed, so that the head of a list can be read alone.
ALTER TABLE coa_internal.postings ALTER list SET STORAGE EXTERNAL;

SELECT pg_extension_config_dump('coa_internal.segments', '');
SELECT pg_extension_config_dump('coa_internal.segments_id_seq', '');
SELECT pg_extension_config_dump('coa_internal.postings', '');

CREATE VIEW coa_internal.indexed_chunks AS
SELECT c.*, d.name, d.audience_id,
  concat_ws(E'\n', regexp_replace(d.name, '\.[A-Za-z]{2,8}$', ''),
            CASE WHEN strpos(coalesce(c.heading, ''), r.title) = 0 THEN left(r.title, 300) END, c.heading) AS context
FROM coa_internal.documents AS d
JOIN coa_internal.document_revisions AS r ON (r.document_id, r.revision) = (d.id, d.revision)
JOIN coa_internal.chunks AS c ON (c.document_id, c.revision) = (d.id, d.revision);
COMMENT ON VIEW coa_internal.indexed_chunks IS
  'The current chunks of files, each with the context that words are also looked for in';

CREATE FUNCTION coa_internal.posting_lists(document bigint, as_removals boolean) RETURNS TABLE (token text, list bytea)
LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'coa_posting_lists';
COMMENT ON FUNCTION coa_internal.posting_lists IS
  'Cuts a document''s current chunks into words, and gives each word''s postings, to add or to remove';
CREATE FUNCTION coa_internal.merged_postings(lists bytea) RETURNS bytea
LANGUAGE c IMMUTABLE STRICT AS 'MODULE_PATHNAME', 'coa_merged_postings';
COMMENT ON FUNCTION coa_internal.merged_postings IS
  'Merges lists of postings into one, in which a removal cancels its posting';
CREATE FUNCTION coa_internal.count_removals(list bytea) RETURNS integer
LANGUAGE c IMMUTABLE STRICT AS 'MODULE_PATHNAME', 'coa_count_removals';
COMMENT ON FUNCTION coa_internal.count_removals IS 'How many postings of a list are removals';

CREATE FUNCTION coa_internal.merge_segments(audience bigint, ids bigint[]) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  merged bigint := nextval('coa_internal.segments_id_seq');
  whole boolean := cardinality(ids) = (SELECT count(*) FROM coa_internal.segments WHERE audience_id = audience);
BEGIN
  WITH old AS (DELETE FROM coa_internal.segments WHERE id = ANY (ids) RETURNING added, removed)
  INSERT INTO coa_internal.segments
  SELECT merged, audience, sum(added - CASE WHEN whole THEN removed ELSE 0 END), sum(removed) * (NOT whole)::integer FROM old;
  WITH old AS (DELETE FROM coa_internal.postings WHERE segment_id = ANY (ids) RETURNING token, removals, list)
  INSERT INTO coa_internal.postings
  SELECT merged, token, CASE WHEN had_removals THEN coa_internal.count_removals(list) ELSE 0 END, list
  FROM (SELECT token, max(removals) > 0 AS had_removals, coa_internal.merged_postings(string_agg(list, '')) AS list
        FROM old GROUP BY token ORDER BY token OFFSET 0) AS lists
  WHERE list <> '';
END
$$;
COMMENT ON FUNCTION coa_internal.merge_segments IS 'Replaces some segments of an audience''s index of words with one';

CREATE FUNCTION coa_internal.index_document(document coa_internal.documents, removing boolean) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
  segment bigint;
  alike bigint[];
BEGIN
  INSERT INTO coa_internal.segments (audience_id, added, removed)
  SELECT document.audience_id, chunks * (NOT removing)::integer, chunks * removing::integer
  FROM coa_internal.document_revisions WHERE (document_id, revision) = (document.id, document.revision)
  RETURNING id INTO segment;
  INSERT INTO coa_internal.postings
  SELECT segment, token, CASE WHEN removing THEN length(list) / 8 ELSE 0 END, list
  FROM coa_internal.posting_lists(document.id, removing);

  LOOP
    -- All of them once a quarter is dead, or else eight of one order of magnitude.
    WITH own AS (SELECT * FROM coa_internal.segments WHERE audience_id = document.audience_id)
    SELECT coalesce(
      (SELECT array_agg(id) FROM own HAVING sum(removed) * 4 > sum(added)),
      (SELECT array_agg(id) FROM own GROUP BY floor(ln(added + removed + 1) / ln(8)) HAVING count(*) >= 8 LIMIT 1))
    INTO alike;
    EXIT WHEN alike IS NULL;
    PERFORM coa_internal.merge_segments(document.audience_id, alike);
  END LOOP;
END
$$;
COMMENT ON FUNCTION coa_internal.index_document IS
  'Adds a document''s current chunks to its audience''s index of words, or takes them out';

CREATE FUNCTION coa_internal.clear_index(audience bigint) RETURNS void
LANGUAGE sql AS $$
  WITH old AS (DELETE FROM coa_internal.segments WHERE audience_id = audience RETURNING id)
  DELETE FROM coa_internal.postings WHERE segment_id = ANY (ARRAY(SELECT id FROM old))
$$;
COMMENT ON FUNCTION coa_internal.clear_index IS 'Deletes an audience''s whole index of words';

CREATE FUNCTION coa_internal.posting_heads(audiences bigint[], tokens jsonb, wanted integer)
RETURNS TABLE (token_number integer, holders integer, head bytea)
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  segments bigint[] := ARRAY(SELECT id FROM coa_internal.segments WHERE audience_id = ANY (audiences));
BEGIN
  RETURN QUERY
  SELECT t.place::integer - 1, l.holders, l.head
  FROM jsonb_array_elements_text(tokens) WITH ORDINALITY AS t(token, place), LATERAL (
    SELECT length(p.list) / 8 - 2 * p.removals AS holders,
      substr(p.list, 1, 8 * (wanted + 2 * sum(p.removals) OVER ())::integer) AS head
    FROM unnest(segments) AS s(id), LATERAL (
      SELECT * FROM coa_internal.postings WHERE segment_id = s.id AND token = t.token OFFSET 0) AS p) AS l;
END
$$;
COMMENT ON FUNCTION coa_internal.posting_heads IS
  'Enough of each word''s lists that the first postings wanted remain once removals have cancelled theirs';
