#pragma once

#include <string>
#include <string_view>

#include "base/error.h"
#include "document/block.h"

// The program coa_extract, which turns a file into headings and paragraphs. It runs apart from the backend, so a
// parser that crashes, hangs or eats memory harms nothing.
namespace coa::extract {

// Collects what a reader finds, as clean text in NFC.
class Outline {
 public:
  // Both ignore blank text.
  void addHeading(std::string_view text, int level);
  void addParagraph(std::string_view text);
  void setTitle(std::string_view title);
  void setPage(int page) { content_.pages = page; }
  void setWarning(std::string warning) { content_.warning = std::move(warning); }

  bool empty() const { return content_.blocks.empty(); }
  int page() const { return content_.pages; }
  document::Content finish(std::string format) &&;

 private:
  void add(std::string text, int level);

  document::Content content_;
  std::size_t bytes_ = 0;
  std::size_t headings_ = 0;
};

// With single spaces, and none at either end.
std::string oneLine(std::string_view text);

using document::kCellSeparator;

base::Error unreadable(const std::string& cause);
void checkNesting(int depth);

}  // namespace coa::extract
