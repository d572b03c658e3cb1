#include "mapping/template.h"

#include <algorithm>

#include "base/error.h"
#include "rdf/percent_encoding.h"

namespace coa::mapping {
namespace {

// A character that no encoded value contains, so that it marks where a value ends.
bool isSeparator(char c) { return static_cast<unsigned char>(c) < 0x80 && c != '%' && !rdf::isUnreserved(c); }

std::size_t firstSeparator(std::string_view text, std::size_t from = 0) {
  return static_cast<std::size_t>(std::find_if(text.begin() + from, text.end(), isSeparator) - text.begin());
}

// The text between two separators. With a value in it, only its fixed ends are known.
struct Segment {
  std::string head;
  std::string tail;
  bool hasValue = false;
  char separator = '\0';
};

std::vector<Segment> segmentsOf(const std::vector<std::string>& fragments) {
  std::vector<Segment> segments(1);
  for (std::size_t i = 0; i < fragments.size(); ++i) {
    if (i > 0) {
      segments.back().hasValue = true;
      segments.back().tail.clear();
    }
    for (const char c : fragments[i]) {
      if (isSeparator(c)) {
        segments.back().separator = c;
        segments.emplace_back();
      } else {
        (segments.back().hasValue ? segments.back().tail : segments.back().head) += c;
      }
    }
  }
  return segments;
}

bool segmentsMayOverlap(const Segment& left, const Segment& right) {
  if (left.separator != right.separator) {
    return false;
  }
  if (left.hasValue && right.hasValue) {
    return (left.head.starts_with(right.head) || right.head.starts_with(left.head)) &&
           (left.tail.ends_with(right.tail) || right.tail.ends_with(left.tail));
  }
  const Segment& fixed = left.hasValue ? right : left;
  const Segment& other = left.hasValue ? left : right;
  return other.hasValue ? fixed.head.starts_with(other.head) && fixed.head.ends_with(other.tail)
                        : fixed.head == other.head;
}

void appendEscaped(std::string& out, std::string_view text) {
  for (const char c : text) {
    if (c == '{' || c == '}' || c == '\\') {
      out += '\\';
    }
    out += c;
  }
}

}  // namespace

Template Template::parse(std::string_view text) {
  const auto unbalanced = [text] {
    return base::Error(sqlstate::kSyntaxError, "template \"" + std::string(text) + "\" has unbalanced braces")
        .withHint("Write a brace that is part of the text as \\{ or \\}.");
  };
  Template result{{""}, {}};
  bool inColumn = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '{' || text[i] == '}') {
      if (inColumn == (text[i] == '{')) {
        throw unbalanced();
      }
      inColumn = !inColumn;
      (inColumn ? result.columns : result.fragments).emplace_back();
      continue;
    }
    if (text[i] == '\\' && i + 1 < text.size()) {
      ++i;
    }
    (inColumn ? result.columns : result.fragments).back() += text[i];
  }
  if (inColumn) {
    throw unbalanced();
  }
  return result;
}

std::string Template::text() const {
  std::string out;
  for (std::size_t i = 0; i < fragments.size(); ++i) {
    appendEscaped(out, fragments[i]);
    if (i < columns.size()) {
      out += '{';
      appendEscaped(out, columns[i]);
      out += '}';
    }
  }
  return out;
}

bool isInvertible(const std::vector<std::string>& fragments) {
  for (std::size_t i = 1; i + 1 < fragments.size(); ++i) {
    if (std::ranges::none_of(fragments[i], isSeparator)) {
      return false;
    }
  }
  return true;
}

std::optional<std::vector<std::string>> invert(const std::vector<std::string>& fragments, std::string_view iri) {
  if (!iri.starts_with(fragments[0])) {
    return std::nullopt;
  }
  std::vector<std::string> values;
  std::size_t position = fragments[0].size();
  for (std::size_t i = 1; i < fragments.size(); ++i) {
    const std::size_t segmentEnd = firstSeparator(iri, position);
    const std::size_t fixedTail = firstSeparator(fragments[i]);
    if (segmentEnd < position + fixedTail || !iri.substr(segmentEnd - fixedTail).starts_with(fragments[i])) {
      return std::nullopt;
    }
    std::optional<std::string> value = rdf::decodeIriSegment(iri.substr(position, segmentEnd - fixedTail - position));
    if (!value) {
      return std::nullopt;
    }
    values.push_back(std::move(*value));
    position = segmentEnd - fixedTail + fragments[i].size();
  }
  return position == iri.size() ? std::optional(std::move(values)) : std::nullopt;
}

bool mayOverlap(const std::vector<std::string>& left, const std::vector<std::string>& right) {
  if (!left[0].starts_with(right[0]) && !right[0].starts_with(left[0])) {
    return false;
  }
  return left == right || std::ranges::equal(segmentsOf(left), segmentsOf(right), segmentsMayOverlap);
}

}  // namespace coa::mapping
