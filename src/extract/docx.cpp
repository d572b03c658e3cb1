// The text of WordprocessingML (ECMA-376).

#include <map>
#include <utility>

#include "extract/docx_package.h"
#include "extract/readers.h"
#include "extract/xml_nodes.h"

namespace coa::extract {
namespace {

const xmlNode* firstNodeOf(const XmlTree& tree) { return tree ? xmlDocGetRootElement(tree.get())->children : nullptr; }

std::string settingOf(const xmlNode* parent, std::string_view tag) {
  return attributeOf(childOf(parent, tag), "val").value_or("");
}

std::string mainPartOf(const Package& package) {
  const XmlTree relationships = treeOf(package.part("_rels/.rels"));
  for (const xmlNode* node = firstNodeOf(relationships); node != nullptr; node = node->next) {
    if (!tagOf(node).empty() && attributeOf(node, "Type").value_or("").ends_with("/officeDocument")) {
      const std::string target = attributeOf(node, "Target").value_or("");
      return target.substr(target.starts_with('/') ? 1 : 0);
    }
  }
  return "word/document.xml";
}

struct Features {
  bool body = false;
  bool pageMarks = false;
  bool pageBreaks = false;
  bool drawings = false;
};

Features featuresOf(const Part& part) {
  Features has;
  for (Tags tags(part); tags.next();) {
    has.body |= tags.isStart("body");
    has.pageMarks |= tags.isStart("lastRenderedPageBreak");
    has.pageBreaks |= tags.isStart("br") && attributeOf(tags.element(), "type") == "page";
    has.drawings |= tags.isStart("drawing");
  }
  return has;
}

class BodyReader {
 public:
  // Word marks where it last began each page. Other writers leave only the breaks that were asked for.
  BodyReader(const Features& has, const XmlTree& styles, Outline& outline)
      : outline_(outline), pagesAreMarked_(has.pageMarks) {
    for (const xmlNode* style = firstNodeOf(styles); style != nullptr; style = style->next) {
      if (tagOf(style) == "style") {
        styles_[attributeOf(style, "styleId").value_or("")] = style;
      }
    }
    outline.setPage(has.pageMarks || has.pageBreaks ? 1 : 0);
  }

  void readBlocks(const Part& part) {
    for (Tags tags(part); tags.next();) {
      if (tags.isStart("p")) {
        readParagraph(tags.wholeElement());
      } else if (tags.isStart("tr")) {
        inTable_ = true;
        readRow(tags.wholeElement());
        inTable_ = false;
      } else if (tags.isStart("Fallback") || tags.isStart("moveFrom")) {
        tags.skipContent();
      } else if (tags.isEnd("tbl")) {
        endParagraph();
      }
    }
  }

 private:
  void readParagraph(const xmlNode* paragraph) {
    level_ = levelOf(childOf(paragraph, "pPr"));
    readRuns(paragraph->children);
    endParagraph();
    level_ = 0;
  }

  // A style's name is English whatever the language of Word. The title ranks above all headings.
  int levelOf(const xmlNode* properties) const {
    std::string id = settingOf(properties, "pStyle");
    for (int step = 0; step < 20; ++step) {
      if (const std::string level = settingOf(properties, "outlineLvl"); level.size() == 1) {
        return level[0] >= '0' && level[0] < '9' ? level[0] - '0' + 2 : 0;
      }
      const auto style = styles_.find(id);
      const std::string name = style != styles_.end() ? settingOf(style->second, "name") : id;
      if (name == "Title") {
        return 1;
      }
      if (name.size() <= 9 && name.find("eading") == 1 && name.back() >= '1' && name.back() <= '9') {
        return name.back() - '0' + 1;
      }
      if (style == styles_.end()) {
        break;
      }
      properties = childOf(style->second, "pPr");
      id = settingOf(style->second, "basedOn");
    }
    return 0;
  }

  void readRuns(const xmlNode* node) {
    for (; node != nullptr; node = node->next) {
      const std::string_view tag = tagOf(node);
      if (tag == "t") {
        text_ += node->children != nullptr ? viewOf(node->children->content) : "";
      } else if (tag == "lastRenderedPageBreak" || (tag == "br" && attributeOf(node, "type") == "page")) {
        breakPage(tag != "br");
      } else if (tag == "tab" || tag == "br" || tag == "cr" || tag == "noBreakHyphen") {
        text_ += tag == "tab" ? '\t' : tag == "noBreakHyphen" ? '-' : '\n';
      } else if (tag == "tr") {
        readRow(node);
      } else if (!tag.empty() && tag != "pPr" && tag != "moveFrom" && tag != "Fallback") {
        text_ += tag == "txbxContent" ? "\n" : "";
        readRuns(node->children);
        text_ += tag == "p" ? "\n" : "";
      }
    }
  }

  void readRow(const xmlNode* row) {
    std::string rows = std::exchange(text_, {});
    std::string_view separator;
    readCells(row, rows, separator);
    text_ = std::move(rows) + '\n';
  }

  // Content controls and custom markup may stand around cells.
  void readCells(const xmlNode* parent, std::string& rows, std::string_view& separator) {
    for (const xmlNode* node = parent->children; node != nullptr; node = node->next) {
      if (const std::string_view tag = tagOf(node); tag == "tc") {
        readRuns(node->children);
        rows.append(std::exchange(separator, kCellSeparator)) += oneLine(std::exchange(text_, {}));
      } else if (!tag.empty() && tag != "Fallback") {
        readCells(node, rows, separator);
      }
    }
  }

  void breakPage(bool isMark) {
    if (isMark == pagesAreMarked_ && outline_.page() > 0) {
      ++pagesEnded_;
      if (!inTable_) {
        endParagraph();
      }
    }
  }

  void endParagraph() {
    if (level_ > 0) {
      outline_.addHeading(text_, level_);
    } else {
      outline_.addParagraph(text_);
    }
    text_.clear();
    outline_.setPage(outline_.page() + std::exchange(pagesEnded_, 0));
  }

  Outline& outline_;
  bool pagesAreMarked_;
  std::map<std::string, const xmlNode*> styles_;
  std::string text_;
  int level_ = 0;
  int pagesEnded_ = 0;
  bool inTable_ = false;
};

}  // namespace

void readDocx(std::string_view bytes, Outline& outline) {
  using std::string_view_literals::operator""sv;
  // Office wraps an encrypted package in the container of its old formats.
  if (bytes.starts_with("\xD0\xCF\x11\xE0")) {
    throw bytes.find("E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0"sv) != std::string_view::npos
        ? encryptedDocx()
        : unreadable("it is in an old binary format, such as DOC or HWP").withHint("Save it as DOCX or PDF.");
  }
  const Package package(bytes);
  const std::string mainPart = mainPartOf(package);
  const std::string folder = mainPart.substr(0, mainPart.rfind('/') + 1);
  const std::optional<Part> content = package.part(mainPart);
  const Features has = content ? featuresOf(*content) : Features{};
  if (!content || !has.body) {
    throw unreadable("it is a zip archive, but not a DOCX file")
        .withHint("The formats are text, markdown, html, pdf and docx.");
  }
  const XmlTree styles = treeOf(package.part(folder + "styles.xml"));
  BodyReader reader(has, styles, outline);
  reader.readBlocks(*content);
  for (const char* name : {"footnotes.xml", "endnotes.xml"}) {
    if (const std::optional<Part> notes = package.part(folder + name)) {
      reader.readBlocks(*notes);
    }
  }
  if (outline.empty() && has.drawings) {
    throw unreadable("it has pictures and no text, so it seems to be scanned")
        .withHint("coa does not read images. Run OCR on the file, and add the result.");
  }
}

}  // namespace coa::extract
