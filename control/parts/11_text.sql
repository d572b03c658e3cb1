-- Small functions on text that several parts share.

CREATE FUNCTION coa_internal.plural(noun text) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN CASE WHEN noun ~ '(ss|us|x|ch|sh)$' THEN noun || 'es' WHEN noun ~ 's$' THEN noun
            WHEN noun ~ '[^aeiou]y$' THEN left(noun, -1) || 'ies' ELSE noun || 's' END;
COMMENT ON FUNCTION coa_internal.plural IS 'The English plural of a noun, by the regular rules';

CREATE FUNCTION coa_internal.counted(amount bigint, noun text) RETURNS text
LANGUAGE sql STABLE
RETURN amount || ' ' || CASE WHEN amount = 1 THEN noun ELSE coa_internal.plural(noun) END;
COMMENT ON FUNCTION coa_internal.counted IS 'A number with its noun for a message, such as "2 tables"';

CREATE FUNCTION coa_internal.column_list(columns text[], alias text DEFAULT NULL) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN (SELECT string_agg(concat(alias || '.', quote_ident(name)), ', ') FROM unnest(columns) AS name);
COMMENT ON FUNCTION coa_internal.column_list IS
  'Column names as a quoted SQL list, each after the alias if there is one';

CREATE FUNCTION coa_internal.regex_quoted(plain text) RETURNS text
LANGUAGE sql IMMUTABLE RETURN regexp_replace(plain, '([ -/:-@[-^`{-~])', E'\\\\\\1', 'g');
COMMENT ON FUNCTION coa_internal.regex_quoted IS 'Text escaped to match only itself in a regular expression';

CREATE FUNCTION coa_internal.has_word(words text, word text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN strpos(lower(words), lower(word)) > 0
  AND words ~* format('(?<![[:word:]])%s(?![[:word:]])', coa_internal.regex_quoted(word));
COMMENT ON FUNCTION coa_internal.has_word IS 'Whether a text holds a whole word, in any letter case';

CREATE FUNCTION coa_internal.is_term_name(name text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN name COLLATE "C" ~ '^(?![0-9])[\w\u00C0-\u00D6\u00D8-\u00F6\u00F8-\u1FFF\u3041-\uD7FF]+$';
COMMENT ON FUNCTION coa_internal.is_term_name IS
  'Whether a name can follow the ":" of a class or property, in Turtle and in SPARQL';
