// A PDF has words at places. Lines, paragraphs and headings follow from their gaps and sizes.

#include <poppler-document.h>
#include <poppler-page.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "extract/readers.h"
#include "extract/running_heads.h"

namespace coa::extract {
namespace {

struct PrintedParagraph {
  std::string text;
  int page = 0;
  long size = 0;  // Of its letters, in half points.
  int lines = 1;
  bool bold = true;
};

std::string utf8Of(const poppler::ustring& text) {
  const poppler::byte_array bytes = text.to_utf8();
  return {bytes.begin(), bytes.end()};
}

bool isLowerCase(char c) { return std::islower(static_cast<unsigned char>(c)) != 0; }

bool isBullet(std::string_view text) { return text == "•" || text == "◦" || text == "▪" || text == "●"; }

PrintedPage printedPage(const poppler::page& page) {
  std::vector<PrintedLine> lines;
  poppler::rectf last;
  bool spaced = false;
  for (const poppler::text_box& word : page.text_list(poppler::page::text_list_include_font)) {
    const poppler::rectf box = word.bbox();
    const double gap = box.left() - last.right();
    const bool sameLine =
        spaced || (std::abs(box.bottom() - last.bottom()) < last.height() / 2 && gap > -last.height());
    if (lines.empty() || !sameLine) {
      lines.push_back({.size = std::lround(word.get_font_size() * 2), .top = box.top(), .bottom = box.bottom()});
    } else if (spaced || gap > last.height() / 5) {
      std::string& text = lines.back().text;
      text += !spaced && gap > last.height() && !isBullet(text) ? kCellSeparator : " ";
    }
    lines.back().text += utf8Of(word.text());
    lines.back().bold &= word.get_font_name().find("Bold") != std::string::npos;
    last = box;
    spaced = word.has_space_after();
  }
  const bool isTurned = page.orientation() == poppler::page::landscape || page.orientation() == poppler::page::seascape;
  return {isTurned ? page.page_rect().width() : page.page_rect().height(), std::move(lines)};
}

// That of most of the text, or 0 if there is none.
long usualSizeOf(const std::vector<PrintedPage>& pages) {
  std::map<long, std::size_t> bytesBySize = {{0, 0}};
  for (const PrintedPage& page : pages) {
    for (const PrintedLine& line : page.lines) {
      bytesBySize[line.size] += line.text.size();
    }
  }
  return std::ranges::max_element(bytesBySize, {}, [](const auto& entry) { return entry.second; })->first;
}

void addPrintedPage(const PrintedPage& page, int number, std::vector<PrintedParagraph>& paragraphs) {
  double lastBottom = 0;
  for (const PrintedLine& line : page.lines) {
    PrintedParagraph* open = paragraphs.empty() ? nullptr : &paragraphs.back();
    const double gap = line.top - std::exchange(lastBottom, line.bottom);
    if (open == nullptr || open->page != number || open->size != line.size || open->bold != line.bold ||
        std::abs(gap) > line.height() * 0.7) {
      paragraphs.push_back({.text = line.text, .page = number, .size = line.size, .bold = line.bold});
      continue;
    }
    std::string& text = open->text;
    if (text.size() > 1 && text.back() == '-' && isLowerCase(text[text.size() - 2]) && isLowerCase(line.text[0])) {
      text.pop_back();
    } else {
      text += '\n';
    }
    text += line.text;
    ++open->lines;
  }
}

// So that a label such as "Lot 7" is the same wherever it stands, and a number is no heading.
std::string withoutNumbers(std::string text) {
  std::erase_if(text, [](unsigned char c) { return c < 0x80 && std::isalpha(c) == 0; });
  return text.find_first_not_of("ivx") == std::string::npos ? "" : text;
}

// A heading is short, and larger than most text or else a bold line. The larger it is, the higher it ranks.
void addPrintedParagraphs(const std::vector<PrintedParagraph>& paragraphs, long usual, Outline& outline) {
  std::set<long> sizes;
  std::map<std::string, int> boldLines;
  for (const PrintedParagraph& paragraph : paragraphs) {
    sizes.insert(paragraph.size);
    boldLines[paragraph.bold ? withoutNumbers(paragraph.text) : ""] += 1;
  }
  for (const PrintedParagraph& paragraph : paragraphs) {
    outline.setPage(paragraph.page);
    const std::string letters = withoutNumbers(paragraph.text);
    const bool isBoldLine = paragraph.bold && paragraph.lines == 1 && paragraph.size >= usual && boldLines[letters] < 3;
    if ((paragraph.size * 10 >= usual * 11 || isBoldLine) && !letters.empty() && paragraph.lines <= 3 &&
        paragraph.text.size() <= 200 && !paragraph.text.ends_with('.') &&
        paragraph.text.find(kCellSeparator) == std::string::npos) {
      outline.addHeading(paragraph.text, static_cast<int>(std::distance(sizes.find(paragraph.size), sizes.end())));
    } else {
      outline.addParagraph(paragraph.text);
    }
  }
}

base::Error corruptPdf(const std::string& fault) {
  return unreadable("the PDF is corrupt").withDetail(fault.empty() ? "" : "The parser says: " + oneLine(fault));
}

}  // namespace

void readPdf(std::string_view bytes, Outline& outline) {
  static std::string fault;
  poppler::set_debug_error_function([](const std::string& message, void*) { fault = fault.empty() ? message : fault; },
                                    nullptr);
  const std::unique_ptr<poppler::document> file(
      poppler::document::load_from_raw_data(bytes.data(), static_cast<int>(bytes.size())));
  if (file && file->is_locked()) {
    throw unreadable("the PDF is encrypted").withHint("Save a copy without the password, and add that.");
  }
  if (!file || file->pages() == 0) {
    throw corruptPdf(fault);
  }

  std::vector<PrintedPage> pages;
  for (int number = 1; number <= file->pages(); ++number) {
    const std::unique_ptr<poppler::page> page(file->create_page(number - 1));
    if (!page) {
      throw corruptPdf(fault);
    }
    const std::string earlierFault = std::exchange(fault, {});
    pages.push_back(printedPage(*page));
    // Files that every viewer shows draw complaints too, so one counts only where it cost a page's text.
    if (pages.back().lines.empty() && fault.find("stream") != std::string::npos) {
      throw corruptPdf(fault);
    }
    fault = fault.empty() ? earlierFault : fault;
  }
  const auto blankPages = std::ranges::count_if(pages, [](const PrintedPage& page) { return page.lines.empty(); });
  const long usualSize = usualSizeOf(pages);
  dropRunningHeads(pages, usualSize);
  std::vector<PrintedParagraph> paragraphs;
  for (std::size_t i = 0; i < pages.size(); ++i) {
    addPrintedPage(pages[i], static_cast<int>(i + 1), paragraphs);
  }
  if (paragraphs.empty()) {
    throw !fault.empty() ? corruptPdf(fault)
                         : unreadable("the PDF has no text, so it seems to be scanned")
                               .withHint("coa does not read images. Run OCR on the file, and add the result.");
  }
  addPrintedParagraphs(paragraphs, usualSize, outline);
  outline.setPage(file->pages());
  if (blankPages > 0) {
    outline.setWarning(std::to_string(blankPages) + " of its " + std::to_string(file->pages()) +
                       " pages have no text, and may be scanned");
  }
}

}  // namespace coa::extract
