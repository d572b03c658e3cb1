#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "text/ascii.h"

namespace coa::rdf {

// RFC 3986's unreserved characters.
inline bool isUnreserved(char c) {
  return text::isAsciiLetterOrDigit(c) || c == '-' || c == '.' || c == '_' || c == '~';
}

// Two digits, in upper case.
void appendHexByte(std::string& out, char byte);

// R2RML's IRI-safe form, which keeps the letters of every script.
std::string encodeIriSegment(std::string_view text);
// The text that encodes to exactly this segment, if there is one.
std::optional<std::string> decodeIriSegment(std::string_view segment);
// SPARQL's ENCODE_FOR_URI, which keeps only ASCII.
std::string encodeForUri(std::string_view text);

}  // namespace coa::rdf
