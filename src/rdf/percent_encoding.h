#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace coa::rdf {

// RFC 3986's unreserved characters.
inline bool isUnreserved(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' || c == '.' ||
         c == '_' || c == '~';
}

// R2RML's IRI-safe form, which keeps the letters of every script.
std::string encodeIriSegment(std::string_view text);
// The text that encodes to exactly this segment, if there is one.
std::optional<std::string> decodeIriSegment(std::string_view segment);
// SPARQL's ENCODE_FOR_URI, which keeps only ASCII.
std::string encodeForUri(std::string_view text);

}  // namespace coa::rdf
