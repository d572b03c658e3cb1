// The functions of coa_runtime on text.

#include <array>
#include <map>

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "rdf/iri.h"
#include "rdf/percent_encoding.h"
#include "text/language_range.h"
#include "text/regex.h"
#include "text/unicode.h"

extern "C" {
#include <common/cryptohash.h>
#include <common/sha1.h>
#include <utils/builtins.h>
}

namespace coa::pg {
namespace {

// Of a strict function.
std::string_view textArgument(FunctionCallInfo fcinfo, int index) { return textOf(PG_GETARG_DATUM(index)); }

// Null for an invalid pattern, which in SPARQL leaves the result unbound.
text::Regex* compiledRegex(std::string_view pattern, std::string_view flags) {
  constexpr std::size_t kMostKept = 16;
  static std::map<std::string, std::optional<text::Regex>> compiled;
  std::string key = std::string(flags) + '\0' + std::string(pattern);
  auto found = compiled.find(key);
  if (found == compiled.end()) {
    if (compiled.size() == kMostKept) {
      compiled.clear();
    }
    std::optional<text::Regex> regex;
    try {
      regex.emplace(pattern, flags);
    } catch (const base::Error& error) {
      if (error.sqlState() != sqlstate::kInvalidRegularExpression) {
        throw;
      }
    }
    found = compiled.emplace(std::move(key), std::move(regex)).first;
  }
  std::optional<text::Regex>& regex = found->second;
  return regex ? &*regex : nullptr;
}

}  // namespace

COA_FUNCTION(coa_iri_segment) { return textDatum(rdf::encodeIriSegment(textArgument(fcinfo, 0))); }
COA_FUNCTION(coa_encode_for_uri) { return textDatum(rdf::encodeForUri(textArgument(fcinfo, 0))); }
COA_FUNCTION(coa_upper) { return textDatum(text::toUpper(textArgument(fcinfo, 0))); }
COA_FUNCTION(coa_lower) { return textDatum(text::toLower(textArgument(fcinfo, 0))); }

COA_FUNCTION(coa_resolve_iri) {
  const std::string_view reference = textArgument(fcinfo, 0);
  return rdf::isValidIri(reference) ? textDatum(rdf::resolveIri(reference, textArgument(fcinfo, 1)))
                                    : nullResult(fcinfo);
}

// Unlike the others this raises, since R2RML calls it a data error.
COA_FUNCTION(coa_mapped_iri) {
  const std::string_view value = textArgument(fcinfo, 0);
  if (!rdf::isValidIri(value)) {
    throw base::Error(sqlstate::kInvalidParameterValue,
                      "mapped value \"" + std::string(value) + "\" is not a valid IRI")
        .withHint("rr:column takes an IRI as it stands, while rr:template percent-encodes.");
  }
  return rdf::isAbsoluteIri(value) ? PG_GETARG_DATUM(0)
                                   : textDatum(std::string(textArgument(fcinfo, 1)) + std::string(value));
}

COA_FUNCTION(coa_lang_matches) {
  return BoolGetDatum(text::languageMatches(textArgument(fcinfo, 0), textArgument(fcinfo, 1)));
}

COA_FUNCTION(coa_matches) {
  text::Regex* regex = compiledRegex(textArgument(fcinfo, 1), textArgument(fcinfo, 2));
  return regex != nullptr ? BoolGetDatum(regex->search(textArgument(fcinfo, 0))) : nullResult(fcinfo);
}

COA_FUNCTION(coa_replace) {
  text::Regex* regex = compiledRegex(textArgument(fcinfo, 1), textArgument(fcinfo, 3));
  const std::optional<std::string> replaced =
      regex != nullptr ? regex->replace(textArgument(fcinfo, 0), textArgument(fcinfo, 2)) : std::nullopt;
  return replaced ? textDatum(*replaced) : nullResult(fcinfo);
}

COA_FUNCTION(coa_sha1) {
  const std::string_view input = textArgument(fcinfo, 0);
  std::array<uint8, SHA1_DIGEST_LENGTH> digest{};
  std::string hex(digest.size() * 2, '0');
  guarded([&] {
    pg_cryptohash_ctx* hash = pg_cryptohash_create(PG_SHA1);
    if (pg_cryptohash_init(hash) < 0 ||
        pg_cryptohash_update(hash, reinterpret_cast<const uint8*>(input.data()), input.size()) < 0 ||
        pg_cryptohash_final(hash, digest.data(), digest.size()) < 0) {
      elog(ERROR, "could not compute SHA1: %s", pg_cryptohash_error(hash));
    }
    pg_cryptohash_free(hash);
    hex_encode(reinterpret_cast<const char*>(digest.data()), digest.size(), hex.data());
  });
  return textDatum(hex);
}

}  // namespace coa::pg
