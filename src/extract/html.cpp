// HTML, and Markdown by way of it.

#include <libxml/HTMLparser.h>
#include <md4c-html.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <new>
#include <regex>
#include <set>
#include <utility>

#include "extract/readers.h"
#include "extract/xml_nodes.h"

namespace coa::extract {
namespace {

const std::set<std::string_view> kUnshownTags = {"script", "style",  "template", "noscript", "nav",
                                                 "svg",    "iframe", "select",   "button"};
const std::set<std::string_view> kBlockTags = {
    "address", "article", "aside",  "blockquote", "body",    "caption", "center", "dd", "details", "div",
    "dl",      "dt",      "figure", "figcaption", "footer",  "form",    "header", "hr", "li",      "main",
    "ol",      "p",       "pre",    "section",    "summary", "table",   "td",     "th", "tr",      "ul"};

int headingLevel(std::string_view tag) {
  return tag.size() == 2 && tag[0] == 'h' && tag[1] >= '1' && tag[1] <= '6' ? tag[1] - '0' : 0;
}

// A table that holds headings or other tables lays a page out, and has no rows of data.
bool holdsLayout(const xmlNode* node, int depth) {
  checkNesting(depth);
  for (const xmlNode* child = node->children; child != nullptr; child = child->next) {
    const std::string_view tag = tagOf(child);
    if (tag == "table" || headingLevel(tag) > 0 || (!tag.empty() && holdsLayout(child, depth + 1))) {
      return true;
    }
  }
  return false;
}

class PageReader {
 public:
  PageReader(Outline& outline, bool keepLineEnds) : outline_(outline), keepLineEnds_(keepLineEnds) {}

  void read(const xmlDoc* page) {
    readNodes(page->children, 0);
    endBlock();
  }

 private:
  void readNodes(const xmlNode* node, int depth) {
    checkNesting(depth);
    for (; node != nullptr; node = node->next) {
      if (node->type == XML_TEXT_NODE) {
        addText(viewOf(node->content));
      } else if (node->type == XML_ELEMENT_NODE && !kUnshownTags.contains(tagOf(node)) &&
                 !attributeOf(node, "hidden")) {
        readElement(node, depth + 1);
      }
    }
  }

  void readElement(const xmlNode* node, int depth) {
    const std::string_view tag = tagOf(node);
    const bool isBlock = kBlockTags.contains(tag) || headingLevel(tag) > 0;
    if (tag == "br") {
      text_ += '\n';
    } else if (tag == "img") {
      addText(" " + attributeOf(node, "alt").value_or("") + " ");
    } else if (tag == "title") {
      outline_.setTitle(lineOf(node, depth));
    } else if (!isBlock) {
      readNodes(node->children, depth);
    } else if (inLine_) {
      addText(" ");
      readNodes(node->children, depth);
      addText(" ");
    } else {
      endBlock();
      readBlock(node, depth);
      endBlock();
    }
  }

  void readBlock(const xmlNode* node, int depth) {
    const std::string_view tag = tagOf(node);
    if (const int level = headingLevel(tag); level > 0) {
      outline_.addParagraph(std::exchange(lead_, {}));
      outline_.addHeading(lineOf(node, depth), level);
    } else if (tag == "table" && !holdsLayout(node, depth)) {
      readRows(node, depth);
    } else if (tag == "dt") {
      outline_.addParagraph(std::exchange(lead_, {}));
      lead_ = lineOf(node, depth);
      lead_ += lead_.empty() ? "" : lead_.ends_with(':') ? " " : ": ";
    } else if (tag == "ol" || tag == "ul") {
      const long first = std::strtol(attributeOf(node, "start").value_or("1").c_str(), nullptr, 10);
      const long outer = std::exchange(itemNumber_, tag == "ol" ? std::clamp(first, 0L, 1000000L) : -1);
      readNodes(node->children, depth);
      itemNumber_ = outer;
    } else if (tag == "li") {
      const std::string marker = itemNumber_ < 0 ? "- " : std::to_string(itemNumber_++) + ". ";
      lead_ += marker;
      readNodes(node->children, depth);
      endBlock();
      lead_.resize(lead_.size() - (lead_.ends_with(marker) ? marker.size() : 0));
    } else {
      const bool outer = std::exchange(preformatted_, preformatted_ || tag == "pre");
      readNodes(node->children, depth);
      preformatted_ = outer;
      if (tag == "dl") {
        endBlock();
        outline_.addParagraph(std::exchange(lead_, {}));
      }
    }
  }

  void readRows(const xmlNode* parent, int depth) {
    checkNesting(depth);
    for (const xmlNode* node = parent->children; node != nullptr; node = node->next) {
      if (tagOf(node) == "tr") {
        std::string row;
        for (const xmlNode* cell = node->children; cell != nullptr; cell = cell->next) {
          row += tagOf(cell).empty() ? "" : std::string(kCellSeparator) + lineOf(cell, depth + 1);
        }
        if (row.find_first_not_of(kCellSeparator) != std::string::npos) {
          text_ += row.substr(kCellSeparator.size()) + '\n';
        }
      } else if (tagOf(node) == "caption" || (!tagOf(node).empty() && childOf(node, "tr") == nullptr)) {
        outline_.addParagraph(lineOf(node, depth));
      } else if (!tagOf(node).empty()) {
        readRows(node, depth + 1);
      }
    }
  }

  std::string lineOf(const xmlNode* node, int depth) {
    std::string outerText = std::exchange(text_, {});
    const bool outer = std::exchange(inLine_, true);
    readNodes(node->children, depth);
    inLine_ = outer;
    return oneLine(std::exchange(text_, std::move(outerText)));
  }

  void addText(std::string_view text) {
    for (const char c : text) {
      const bool atStart = text_.empty() || text_.back() == '\n';
      if (preformatted_ || (c != ' ' && c != '\t' && c != '\n') || (c == '\n' && keepLineEnds_ && !atStart)) {
        text_ += c;
      } else if (!atStart && text_.back() != ' ') {
        text_ += ' ';
      }
    }
  }

  void endBlock() {
    if (text_.find_first_not_of(" \t\n") != std::string::npos) {
      outline_.addParagraph(std::exchange(lead_, {}) + text_);
    }
    text_.clear();
  }

  Outline& outline_;
  bool keepLineEnds_;
  std::string text_;
  std::string lead_;  // A list's marker or a defined term, which waits for the paragraph that it starts.
  long itemNumber_ = -1;
  bool inLine_ = false;
  bool preformatted_ = false;
};

// Takes the title from YAML front matter, which would otherwise be read as a rule and a heading.
std::string_view withoutFrontMatter(std::string_view text, Outline& outline) {
  const std::string start(text.substr(0, 4096));
  std::smatch matter;
  if (!std::regex_search(start, matter, std::regex(R"(^\s*--- *\n([\w-]+:[\s\S]*?\n)--- *\n)"))) {
    return text;
  }
  const std::string fields = "\n" + matter.str(1);
  if (std::smatch title; std::regex_search(fields, title, std::regex(R"(\ntitle: *["']?(.*?)["']? *\n)"))) {
    outline.setTitle(title.str(1));
  }
  return text.substr(matter.length());
}

// md4c before 0.5 wants three dashes in each cell under a table's header, where GitHub is content with one.
std::string withWideTableRules(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    const bool isRule =
        line.find('|') != std::string_view::npos && line.find_first_not_of("|-: \n") == std::string_view::npos;
    for (const char c : line) {
      const bool widens = isRule && c == '-' && !result.ends_with('-');
      result.append(widens ? 3 : 1, c);
    }
  }
  return result;
}

// In lower case, and empty if the text starts with no name.
std::string tagNameAt(std::string_view text) {
  std::string name;
  for (const unsigned char c : text) {
    if (std::isalnum(c) == 0 && c != '-') {
      break;
    }
    name += static_cast<char>(std::tolower(c));
  }
  return name;
}

// The HTML that md4c writes. Prose has placeholders such as <name>, and speaks of tags such as <style>, which would
// hide all that follows. So such a tag is text unless the document closes it somewhere.
class MarkdownPage {
 public:
  explicit MarkdownPage(std::string_view source) {
    for (std::size_t at = source.find("</"); at != std::string_view::npos; at = source.find("</", at + 2)) {
      closed_.insert(tagNameAt(source.substr(at + 2)));
    }
  }

  void append(std::string_view part) {
    const std::string tag = part.starts_with('<') ? tagNameAt(part.substr(1)) : "";
    const bool isText = !tag.empty() && !closed_.contains(tag) &&
                        (kUnshownTags.contains(tag) || tag == "title" ||
                         htmlTagLookup(reinterpret_cast<const xmlChar*>(tag.c_str())) == nullptr);
    html_.append(isText ? "&lt;" : "").append(part.substr(isText ? 1 : 0));
  }

  const std::string& html() const { return html_; }

 private:
  std::set<std::string> closed_;
  std::string html_ = "<body>";
};

}  // namespace

void readHtml(std::string_view text, Outline& outline, bool keepLineEnds) {
  constexpr int kOptions = HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET |
                           HTML_PARSE_IGNORE_ENC | static_cast<int>(XML_PARSE_HUGE);
  const XmlTree page(htmlReadMemory(text.data(), static_cast<int>(text.size()), nullptr, "UTF-8", kOptions),
                     xmlFreeDoc);
  if (page) {
    PageReader(outline, keepLineEnds).read(page.get());
  }
}

void readMarkdown(std::string_view text, Outline& outline) {
  const std::string source = withWideTableRules(withoutFrontMatter(text, outline));
  MarkdownPage page(source);
  const auto append = [](const MD_CHAR* part, MD_SIZE size, void* into) {
    static_cast<MarkdownPage*>(into)->append({part, size});
  };
  if (md_html(source.data(), static_cast<MD_SIZE>(source.size()), append, &page, MD_FLAG_TABLES, 0) != 0) {
    throw std::bad_alloc();
  }
  // A writer who puts each entry of a glossary on its own line means them to stay apart.
  readHtml(page.html(), outline, /*keepLineEnds=*/true);
}

}  // namespace coa::extract
