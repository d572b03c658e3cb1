#pragma once

#include <string>
#include <vector>

namespace coa::extract {

struct PrintedLine {
  std::string text;
  long size = 0;  // Of its letters, in half points.
  bool bold = true;
  double top = 0;  // Of its first word, in points below the top of the page.
  double bottom = 0;

  double height() const { return bottom - top; }
};

struct PrintedPage {
  double height = 0;
  std::vector<PrintedLine> lines;  // In the order of reading.
};

// Drops page numbers, and the lines that page after page repeats at its head or foot. The first of those stays, since
// nothing else may give the title. A head in letters larger than `usualSize` is a heading, and stays.
void dropRunningHeads(std::vector<PrintedPage>& pages, long usualSize);

}  // namespace coa::extract
