#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <regex>
#include <utility>

#include "extract/readers.h"

namespace coa::extract {
namespace {

// The level of the heading that a line of "===" or "---" underlines, or 0.
int underlinedLevel(std::string_view line) {
  const std::string marks = oneLine(line);
  if (marks.size() < 3 || marks.find_first_not_of(marks[0]) != std::string::npos) {
    return 0;
  }
  return marks[0] == '=' ? 1 : marks[0] == '-' ? 2 : 0;
}

void readPageOfText(std::string_view text, Outline& outline) {
  std::string paragraph;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    const int level = underlinedLevel(line);
    if (level > 0 && !paragraph.empty() && paragraph.find('\n') + 1 == paragraph.size()) {
      outline.addHeading(std::exchange(paragraph, {}), level);
    } else if (line.find_first_not_of(" \t") == std::string_view::npos) {
      outline.addParagraph(std::exchange(paragraph, {}));
    } else {
      paragraph.append(line) += '\n';
    }
  }
  outline.addParagraph(paragraph);
}

}  // namespace

std::string decode(std::string_view bytes, const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t markBytes = 0;
  const char* start = bytes.data();
  const auto size = static_cast<std::int32_t>(bytes.size());
  const char* marked = ucnv_detectUnicodeSignature(start, size, &markBytes, &status);
  const std::string name = marked != nullptr ? marked : encoding.empty() ? "UTF-8" : encoding;
  const icu::LocalUConverterPointer converter(ucnv_open(name.c_str(), &status));
  if (U_FAILURE(status)) {
    throw unreadable("the encoding \"" + name + "\" is unknown");
  }
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  const icu::UnicodeString source(start + markBytes, size - markBytes, converter.getAlias(), status);
  if (U_FAILURE(status) || source.indexOf(u'\0') >= 0) {
    throw unreadable("it is not text in the encoding " + name)
        .withHint(R"(If it is text, name its encoding in the option "encoding", such as "cp949" or "windows-1252". )"
                  "The formats are text, markdown, html, pdf and docx.");
  }
  icu::UnicodeString lines;
  for (std::int32_t i = 0; i < source.length(); ++i) {
    if (source[i] == u'\x1B' && source[i + 1] == '[') {
      for (i += 2; source[i] == ';' || (source[i] >= '0' && source[i] <= '9');) {
        ++i;
      }
    } else if (source[i] != '\r' || source[i + 1] != '\n') {
      lines.append(source[i] == '\r' ? u'\n' : source[i]);
    }
  }
  std::string text;
  lines.toUTF8String(text);
  return text;
}

std::string declaredCharset(std::string_view page) {
  const std::string start(page.substr(0, 2048));
  std::smatch found;
  std::regex_search(start, found, std::regex(R"(<meta[^>]*charset\s*=\s*["']?([\w-]+))", std::regex::icase));
  // Browsers take these names for the supersets that Windows writes, so pages rely on it.
  for (const auto& [declared, meant] : {std::pair("ISO-8859-1", "windows-1252"),
                                        {"US-ASCII", "windows-1252"},
                                        {"EUC-KR", "windows-949"},
                                        {"GB2312", "GBK"}}) {
    if (ucnv_compareNames(found.str(1).c_str(), declared) == 0) {
      return meant;
    }
  }
  return found.str(1);
}

// A form feed ends a page.
void readPlainText(std::string_view text, Outline& outline) {
  const bool paged = text.find('\f') != std::string_view::npos;
  while (!text.empty()) {
    const std::string_view page = text.substr(0, text.find('\f'));
    text.remove_prefix(std::min(page.size() + 1, text.size()));
    outline.setPage(paged ? outline.page() + 1 : 0);
    readPageOfText(page, outline);
  }
}

}  // namespace coa::extract
