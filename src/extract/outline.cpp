#include "extract/outline.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <cstdint>
#include <new>

#include "document/limits.h"

namespace coa::extract {
namespace {

// Without control characters, soft hyphens, spaces that end a line, or blank lines at either end.
std::string cleaned(std::string_view text) {
  const auto source = icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())});
  icu::UnicodeString kept;
  icu::UnicodeString spaces;
  icu::UnicodeString lineEnds;
  for (std::int32_t i = 0; i < source.length(); ++i) {
    const char16_t c = source[i];
    if (c == '\n') {
      spaces.remove();
      lineEnds.append(c);
    } else if (u_isUWhiteSpace(c)) {
      spaces.append(c == '\t' ? c : u' ');
    } else if (u_charType(c) != U_CONTROL_CHAR && c != u'\u00AD' && c != u'\uFEFF' && c != u'\u200B') {
      kept.append(kept.isEmpty() ? icu::UnicodeString() : lineEnds).append(spaces).append(c);
      spaces.remove();
      lineEnds.remove();
    }
  }
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* composer = icu::Normalizer2::getNFCInstance(status);
  if (U_FAILURE(status)) {
    throw std::bad_alloc();
  }
  std::string result;
  composer->normalize(kept, status).toUTF8String(result);
  return result;
}

}  // namespace

void Outline::addHeading(std::string_view text, int level) { add(oneLine(cleaned(text)), level); }

void Outline::addParagraph(std::string_view text) { add(cleaned(text), 0); }

void Outline::setTitle(std::string_view title) { content_.title = oneLine(cleaned(title)); }

void Outline::add(std::string text, int level) {
  if (text.empty()) {
    return;
  }
  bytes_ += text.size() + 2;
  headings_ += level > 0 ? 1 : 0;
  if (bytes_ > limits::kExtractedBytes || content_.blocks.size() == limits::kExtractedBlocks ||
      headings_ > limits::kExtractedHeadings || content_.pages > static_cast<int>(limits::kExtractedHeadings)) {
    throw base::Error(sqlstate::kProgramLimitExceeded, "it has too much text")
        .withDetail("The limits are " + std::to_string(limits::kExtractedBytes >> 20) + " MB, " +
                    std::to_string(limits::kExtractedBlocks) + " paragraphs and " +
                    std::to_string(limits::kExtractedHeadings) + " headings or pages.")
        .withHint("Split it into several documents.");
  }
  content_.blocks.push_back({std::move(text), level, content_.pages});
}

document::Content Outline::finish(std::string format) && {
  content_.format = std::move(format);
  if (content_.title.empty() && !empty() && content_.blocks[0].level > 0) {
    content_.title = content_.blocks[0].text;
  }
  return std::move(content_);
}

std::string oneLine(std::string_view text) {
  std::string line;
  bool space = false;
  for (const char c : text) {
    if (c == ' ' || c == '\t' || c == '\n' || c == '\r') {
      space = !line.empty();
      continue;
    }
    line += space ? " " : "";
    line += c;
    space = false;
  }
  return line;
}

base::Error unreadable(const std::string& cause) { return {sqlstate::kInvalidParameterValue, cause}; }

void checkNesting(int depth) {
  if (depth > limits::kMarkupNesting) {
    throw base::Error(sqlstate::kProgramLimitExceeded, "its elements are nested too deeply")
        .withDetail("The limit is " + std::to_string(limits::kMarkupNesting) + " levels.");
  }
}

}  // namespace coa::extract
