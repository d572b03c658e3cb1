#include "ask/prose.h"

#include "text/trim.h"
#include "text/unicode.h"

namespace coa::ask {

void addSentence(std::string& text, std::string_view sentence) {
  text.append(text.empty() || sentence.empty() ? "" : " ").append(sentence);
}

std::string quotedList(const std::vector<std::string>& words) {
  std::string list;
  for (const std::string& word : words) {
    list += (list.empty() ? "\"" : ", \"") + word + '"';
  }
  return list;
}

std::string counted(std::size_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string clipped(std::string_view text, std::size_t characters) {
  std::string line;
  for (const char byte : text) {
    const bool isBlank = static_cast<unsigned char>(byte) <= ' ';
    if (isBlank && (line.empty() || line.back() == ' ')) {
      continue;
    }
    if (!text::isContinuationByte(byte) && characters-- == 0) {
      return line + "...";
    }
    line += isBlank ? ' ' : byte;
  }
  return text::trimmed(line);
}

std::string messageWithDetail(const base::Error& error) {
  return error.message() + (error.detail().empty() ? "" : ". " + error.detail());
}

}  // namespace coa::ask
