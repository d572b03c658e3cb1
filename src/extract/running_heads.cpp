#include "extract/running_heads.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <regex>
#include <set>

namespace coa::extract {
namespace {

constexpr double kMarginShare = 0.15;
constexpr std::size_t kMarginLines = 6;
constexpr std::size_t kMarginLineBytes = 300;

struct MarginLine {
  PrintedLine* line;
  int page;
  bool isOutsideBody;
};

// The pages that bear a number, by how far it is from their position in the file.
using PagesByOffset = std::map<int, std::set<int>>;

// The head or the foot of a page.
struct Edge {
  std::vector<PrintedLine*> setOff;  // The outermost lines, if a gap follows. None follows the header of a table.
  double bodyDistance = 0;           // Of the first line after those.
};

double distanceOf(const PrintedLine& line, const PrintedPage& page, bool isHead) {
  return isHead ? line.top : page.height - line.bottom;
}

Edge edgeOf(PrintedPage& page, bool isHead) {
  const auto distance = [&](const PrintedLine* line) { return distanceOf(*line, page, isHead); };
  std::vector<PrintedLine*> lines(page.lines.size());
  std::ranges::transform(page.lines, lines.begin(), [](PrintedLine& line) { return &line; });
  std::ranges::sort(lines, {}, distance);
  for (std::size_t count = 1; count <= std::min(lines.size(), kMarginLines); ++count) {
    const PrintedLine* last = lines[count - 1];
    if (distance(last) > kMarginShare * page.height) {
      break;
    }
    if (lines.size() == 1) {
      return {lines, page.height};
    }
    if (const double next = count < lines.size() ? distance(lines[count]) : 0;
        next > distance(last) + 2 * last->height()) {
      lines.resize(count);
      return {lines, next};
    }
  }
  return {{}, lines.empty() ? page.height : distance(lines[0])};
}

// A last paragraph may be set off too, so the body is taken to reach as far as it does on a quarter of the pages.
void addMarginLines(std::vector<PrintedPage>& pages, bool isHead, long usualSize, std::vector<MarginLine>& margins) {
  std::vector<Edge> edges;
  std::vector<double> reaches;
  reaches.reserve(pages.size());
  for (PrintedPage& page : pages) {
    reaches.push_back(edges.emplace_back(edgeOf(page, isHead)).bodyDistance);
  }
  std::ranges::sort(reaches);
  for (std::size_t i = 0; i < pages.size(); ++i) {
    for (PrintedLine* line : edges[i].setOff) {
      if (line->text.size() <= kMarginLineBytes && (!isHead || line->size <= usualSize)) {
        const double distance = distanceOf(*line, pages[i], isHead) + line->height();
        margins.push_back({line, static_cast<int>(i + 1), distance < reaches[pages.size() / 4]});
      }
    }
  }
}

// "7", "- 7 -", "Page 7 of 9" and "Manual | 7", but not "Lot 7". The number is the first group.
std::vector<std::smatch> numbersSetApart(const std::string& text) {
  static const std::regex kNumber(R"((?:^-?|(?:[|-]|·|•|–|—) |\bpage |\bp\. ?|페이지 ?)(\d{1,5}))"
                                  R"((?: ?(?:/|of) ?\d+)?(?: ?(?:쪽|페이지))?(?=$| ?(?:[|-]|·|•|–|—)))",
                                  std::regex::icase);
  return {std::sregex_iterator(text.begin(), text.end(), kNumber), std::sregex_iterator()};
}

// A page number is the page's position, or keeps step with that of another page.
std::string withoutPageNumber(const MarginLine& margin, const PagesByOffset& numbered) {
  for (const std::smatch& number : numbersSetApart(margin.line->text)) {
    if (const int offset = std::stoi(number.str(1)) - margin.page; offset == 0 || numbered.at(offset).size() > 1) {
      return std::string(margin.line->text).erase(number.position(), number.length());
    }
  }
  return margin.line->text;
}

// A preface has its pages in Roman numerals.
bool saysNothing(const std::string& wording) {
  static const std::regex kNothing("(?:[ |-]|·|•|–|—)*|[ivx]{1,6}");
  return std::regex_match(wording, kNothing);
}

}  // namespace

void dropRunningHeads(std::vector<PrintedPage>& pages, long usualSize) {
  std::vector<MarginLine> margins;
  addMarginLines(pages, /*isHead=*/true, usualSize, margins);
  addMarginLines(pages, /*isHead=*/false, usualSize, margins);
  PagesByOffset numbered;
  for (const MarginLine& margin : margins) {
    for (const std::smatch& number : numbersSetApart(margin.line->text)) {
      numbered[std::stoi(number.str(1)) - margin.page].insert(margin.page);
    }
  }

  std::map<std::string, MarginLine> lastSeen;
  for (const MarginLine& margin : margins) {
    const std::string wording = withoutPageNumber(margin, numbered);
    const auto before = lastSeen.find(wording);
    // Left and right pages may each have their own.
    const bool isRepeat = before != lastSeen.end() && std::abs(margin.page - before->second.page) <= 2 &&
                          std::abs(margin.line->top - before->second.line->top) < margin.line->height() / 2;
    lastSeen.insert_or_assign(wording, margin);
    const bool hasPageNumber = wording != margin.line->text;
    if ((hasPageNumber || margin.isOutsideBody) && (isRepeat || saysNothing(wording))) {
      margin.line->text.clear();
    }
  }
  for (PrintedPage& printed : pages) {
    std::erase_if(printed.lines, [](const PrintedLine& line) { return line.text.empty(); });
  }
}

}  // namespace coa::extract
