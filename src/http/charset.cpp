#include "http/charset.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cctype>
#include <cstdint>

namespace coa::http {
namespace {

std::string charsetOf(std::string_view contentType) {
  constexpr std::string_view kParameter = "charset=";
  std::string lower(contentType);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  const std::size_t found = lower.find(kParameter);
  if (found == std::string::npos) {
    return "UTF-8";
  }
  std::string name = lower.substr(found + kParameter.size(), lower.find(';', found) - found - kParameter.size());
  // ICU would read anything else as a path or an option.
  std::erase_if(name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-' && c != '_'; });
  return name;
}

std::optional<std::string> converted(const std::string& bytes, const std::string& charset) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(charset.c_str(), &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  const icu::UnicodeString text(bytes.data(), static_cast<std::int32_t>(bytes.size()), converter.getAlias(), status);
  if (U_FAILURE(status) != 0 || text.indexOf(u'\0') >= 0) {
    return std::nullopt;
  }
  std::string out;
  return std::move(text.toUTF8String(out));
}

}  // namespace

// UTF-8 goes first, since servers often label it with their default charset, and other text is rarely valid UTF-8.
std::optional<std::string> decodeBody(const std::string& body, std::string_view contentType) {
  std::optional<std::string> text = converted(body, "UTF-8");
  return text ? text : converted(body, charsetOf(contentType));
}

}  // namespace coa::http
