-- What generated SQL calls where the server has no function with SPARQL's meaning. Bad data gives null, not an error.

CREATE FUNCTION coa_runtime.xsd_text(value anyelement) RETURNS text
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'coa_xsd_text';
COMMENT ON FUNCTION coa_runtime.xsd_text IS
  'The canonical XSD lexical form of a float, date, time, interval or bytea, whatever the settings.';

CREATE FUNCTION coa_runtime.xsd_value(lexical text, datatype text, sample anyelement) RETURNS anyelement
  LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10 AS 'MODULE_PATHNAME', 'coa_xsd_value';
COMMENT ON FUNCTION coa_runtime.xsd_value IS
  'An XSD lexical form as the type of the sample; null when it is invalid or does not fit.';

CREATE FUNCTION coa_runtime.float_string(canonical text) RETURNS text
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'coa_float_string';
COMMENT ON FUNCTION coa_runtime.float_string IS
  'The cast of a float or double to xsd:string, which has no exponent from a millionth up to a million.';

CREATE FUNCTION coa_runtime.divide(dividend float8, divisor float8) RETURNS float8
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'coa_divide';
COMMENT ON FUNCTION coa_runtime.divide IS
  'IEEE division: infinite or NaN where the divisor is zero.';

CREATE FUNCTION coa_runtime.zone_duration(zone text) RETURNS text
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'coa_zone_duration';
COMMENT ON FUNCTION coa_runtime.zone_duration IS
  'A time zone offset as an xsd:dayTimeDuration.';

CREATE FUNCTION coa_runtime.earlier(one text, other text) RETURNS text
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'coa_earlier';
COMMENT ON FUNCTION coa_runtime.earlier IS 'The step of the aggregate earliest.';
CREATE AGGREGATE coa_runtime.earliest(text)
  (SFUNC = coa_runtime.earlier, COMBINEFUNC = coa_runtime.earlier, STYPE = text, PARALLEL = SAFE);
COMMENT ON AGGREGATE coa_runtime.earliest(text) IS
  'MIN of dates or times in their XSD lexical forms, which keeps the zone.';

CREATE FUNCTION coa_runtime.later(one text, other text) RETURNS text
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'coa_later';
COMMENT ON FUNCTION coa_runtime.later IS 'The step of the aggregate latest.';
CREATE AGGREGATE coa_runtime.latest(text)
  (SFUNC = coa_runtime.later, COMBINEFUNC = coa_runtime.later, STYPE = text, PARALLEL = SAFE);
COMMENT ON AGGREGATE coa_runtime.latest(text) IS
  'MAX of dates or times in their XSD lexical forms, which keeps the zone.';

CREATE FUNCTION coa_runtime.iri_segment(value text) RETURNS text
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'coa_iri_segment';
COMMENT ON FUNCTION coa_runtime.iri_segment IS
  'Text percent-encoded for a row IRI. Letters of every script are kept.';

CREATE FUNCTION coa_runtime.encode_for_uri(value text) RETURNS text
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'coa_encode_for_uri';
COMMENT ON FUNCTION coa_runtime.encode_for_uri IS
  'ENCODE_FOR_URI of SPARQL.';

CREATE FUNCTION coa_runtime.resolve_iri(reference text, base text) RETURNS text
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'coa_resolve_iri';
COMMENT ON FUNCTION coa_runtime.resolve_iri IS
  'An IRI resolved against a base; null when it is not valid.';

CREATE FUNCTION coa_runtime.upper(value text) RETURNS text
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'coa_upper';
COMMENT ON FUNCTION coa_runtime.upper IS
  'Upper case by the rules of Unicode, whatever the locale.';

CREATE FUNCTION coa_runtime.lower(value text) RETURNS text
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'coa_lower';
COMMENT ON FUNCTION coa_runtime.lower IS
  'Lower case by the rules of Unicode, whatever the locale.';

CREATE FUNCTION coa_runtime.lang_matches(tag text, range text) RETURNS boolean
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'coa_lang_matches';
COMMENT ON FUNCTION coa_runtime.lang_matches IS
  'LANGMATCHES of SPARQL.';

CREATE FUNCTION coa_runtime.matches(value text, pattern text, flags text) RETURNS boolean
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10 AS 'MODULE_PATHNAME', 'coa_matches';
COMMENT ON FUNCTION coa_runtime.matches IS
  'REGEX of SPARQL; null when the pattern is invalid.';

CREATE FUNCTION coa_runtime.replace(value text, pattern text, replacement text, flags text) RETURNS text
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10 AS 'MODULE_PATHNAME', 'coa_replace';
COMMENT ON FUNCTION coa_runtime.replace IS
  'REPLACE of SPARQL; null when the pattern or replacement is invalid.';

CREATE FUNCTION coa_runtime.sha1(value text) RETURNS text
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'coa_sha1';
COMMENT ON FUNCTION coa_runtime.sha1 IS
  'SHA1 of SPARQL.';

CREATE FUNCTION coa_runtime.mapped_iri(value text, base text) RETURNS text
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'coa_mapped_iri';
COMMENT ON FUNCTION coa_runtime.mapped_iri IS
  'An IRI read from a column, after the base where it is relative. An invalid one is an error, as R2RML says.';
