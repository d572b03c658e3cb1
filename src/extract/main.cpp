// Usage: coa_extract FORMAT ENCODING SECONDS <FILE
//
// Writes document::Content as JSON, or {"error": {code, message, detail, hint}}. An empty FORMAT or ENCODING leaves it
// to the file.

#include <libxml/xmlmemory.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <new>
#include <regex>

#include "document/limits.h"
#include "extract/readers.h"

namespace coa::extract {
namespace {

// The backend enforces the time limit. The alarm is for when the backend was killed first.
void confine(unsigned seconds) {
  closefrom(3);
  for (const auto& [resource, most] :
       {std::pair(RLIMIT_AS, limits::kExtractorMemoryBytes), {RLIMIT_CORE, 0}, {RLIMIT_FSIZE, 0}, {RLIMIT_NPROC, 0}}) {
    const rlimit limit{most, most};
    setrlimit(resource, &limit);
  }
  alarm(seconds + 5);
}

std::string standardInput() {
  std::string bytes;
  std::array<char, 65536> buffer{};
  for (ssize_t count = 0; (count = read(STDIN_FILENO, buffer.data(), buffer.size())) > 0;) {
    bytes.append(buffer.data(), count);
  }
  return bytes;
}

std::string binaryFormatOf(std::string_view bytes) {
  if (bytes.starts_with("%PDF-")) {
    return "pdf";
  }
  return bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0") ? "docx" : "";
}

// Markdown would take the asterisks and angle brackets out of plain text, so it needs a heading, fence or table.
std::string textFormatOf(const std::string& text) {
  if (std::regex_search(text.substr(0, 256), std::regex(R"(^\s*<(!doctype html|\?xml|!--|html|head|body|h[1-6]|p|div|)"
                                                        R"(table|article|section|main|[dou]l)\b)",
                                                        std::regex::icase))) {
    return "html";
  }
  const std::string lines = "\n" + text;
  const auto has = [&](const char* mark) { return lines.find(mark) != std::string::npos; };
  return std::ranges::any_of(std::array{"\n# ", "\n## ", "\n### ", "\n```", "|--", "| --", "|:-", "| :-"}, has)
             ? "markdown"
             : "text";
}

document::Content contentOf(const std::string& bytes, std::string format, const std::string& encoding) {
  Outline outline;
  if (const std::string binary = binaryFormatOf(bytes); !binary.empty()) {
    format = binary;
  }
  if (bytes.empty()) {
    throw unreadable("it is empty");
  }
  if (format == "pdf") {
    readPdf(bytes, outline);
  } else if (format == "docx") {
    readDocx(bytes, outline);
  } else {
    const bool mayDeclare = encoding.empty() && (format.empty() || format == "html");
    const std::string text = decode(bytes, mayDeclare ? declaredCharset(bytes) : encoding);
    format = format.empty() ? textFormatOf(text) : format;
    if (format == "html") {
      readHtml(text, outline);
    } else if (format == "markdown") {
      readMarkdown(text, outline);
    } else {
      readPlainText(text, outline);
    }
  }
  if (outline.empty()) {
    throw unreadable("it has no text");
  }
  return std::move(outline).finish(format);
}

nlohmann::json errorReport(const base::Error& error) {
  return {
      {"error",
       {{"code", error.sqlState()}, {"message", error.message()}, {"detail", error.detail()}, {"hint", error.hint()}}}};
}

// Written out beforehand, since there is no memory for that when it is needed.
const std::string& outOfMemoryReport() {
  static const std::string kReport =
      errorReport(base::Error(sqlstate::kProgramLimitExceeded, "reading it takes too much memory")
                      .withDetail("The limit is " + std::to_string(limits::kExtractorMemoryBytes >> 20) + " MB."))
          .dump();
  return kReport;
}

[[noreturn]] void exitOutOfMemory() {
  std::cout << outOfMemoryReport() << std::flush;
  _exit(0);
}

// libxml2 goes on after a failed allocation, and then calls the file malformed or gives a part of it.
void* reallocateOrExit(void* block, std::size_t size) {
  void* moved = std::realloc(block, std::max<std::size_t>(size, 1));
  if (moved == nullptr) {
    exitOutOfMemory();
  }
  return moved;
}

void watchXmlMemory() {
  outOfMemoryReport();

  xmlMemSetup(
      std::free, [](std::size_t size) { return reallocateOrExit(nullptr, size); }, reallocateOrExit, strdup);
}

}  // namespace
}  // namespace coa::extract

int main(int count, char** arguments) {
  using namespace coa;
  if (count != 4) {
    std::cerr << "usage: coa_extract FORMAT ENCODING SECONDS <FILE\n";
    return 2;
  }
  extract::confine(std::strtoul(arguments[3], nullptr, 10));
  extract::watchXmlMemory();
  nlohmann::json report;
  try {
    report = extract::contentOf(extract::standardInput(), arguments[1], arguments[2]);
  } catch (const base::Error& error) {
    report = extract::errorReport(error);
  } catch (const std::bad_alloc&) {
    extract::exitOutOfMemory();
  }
  std::cout << report.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}
