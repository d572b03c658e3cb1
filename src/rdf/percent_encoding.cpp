#include "rdf/percent_encoding.h"

#include <unicode/utf8.h>

#include <charconv>
#include <cstdint>

namespace coa::rdf {
namespace {

// RFC 3987's ucschar.
bool isUcsChar(UChar32 c) {
  if (c < 0x10000) {
    return (c >= 0xA0 && c <= 0xD7FF) || (c >= 0xF900 && c <= 0xFDCF) || (c >= 0xFDF0 && c <= 0xFFEF);
  }
  return (c & 0xFFFF) <= 0xFFFD && (c < 0xE0000 || (c >= 0xE1000 && c < 0xF0000));
}

// Negative for bytes that are not UTF-8.
UChar32 nextCodePoint(std::string_view text, std::size_t& position) {
  UChar32 c = 0;
  U8_NEXT(text.data(), position, text.size(), c);  // NOLINT: ICU's macro
  return c;
}

void appendEncodedByte(std::string& out, char byte) {
  if (isUnreserved(byte)) {
    out += byte;
    return;
  }
  appendHexByte(out += '%', byte);
}

}  // namespace

void appendHexByte(std::string& out, char byte) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  out += {kDigits[static_cast<unsigned char>(byte) >> 4], kDigits[byte & 0xF]};
}

std::string encodeIriSegment(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  for (std::size_t position = 0; position < text.size();) {
    const std::size_t start = position;
    const bool kept = isUcsChar(nextCodePoint(text, position));
    for (const char byte : text.substr(start, position - start)) {
      if (kept) {
        out += byte;
      } else {
        appendEncodedByte(out, byte);
      }
    }
  }
  return out;
}

std::optional<std::string> decodeIriSegment(std::string_view segment) {
  std::string text;
  for (std::size_t i = 0; i < segment.size(); ++i) {
    auto byte = static_cast<std::uint8_t>(segment[i]);
    if (byte == '%' && i + 2 < segment.size()) {
      std::from_chars(&segment[i + 1], &segment[i + 1] + 2, byte, 16);
      i += 2;
    }
    text += static_cast<char>(byte);
  }
  for (std::size_t position = 0; position < text.size();) {
    if (nextCodePoint(text, position) <= 0) {
      return std::nullopt;
    }
  }
  return encodeIriSegment(text) == segment ? std::optional(std::move(text)) : std::nullopt;
}

std::string encodeForUri(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  for (const char byte : text) {
    appendEncodedByte(out, byte);
  }
  return out;
}

}  // namespace coa::rdf
