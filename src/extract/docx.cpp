// WordprocessingML (ECMA-376): XML files in a zip archive.

#include <libxml/parser.h>
#include <zip.h>

#include <array>
#include <cstdlib>
#include <map>
#include <new>
#include <utility>

#include "document/limits.h"
#include "extract/readers.h"
#include "extract/xml_nodes.h"

namespace coa::extract {
namespace {

base::Error corruptDocx(const std::string& fault) { return unreadable("the DOCX file is corrupt").withDetail(fault); }

base::Error encryptedDocx() {
  return unreadable("the DOCX file is encrypted").withHint("Save a copy without the password, and add that.");
}

class Package {
 public:
  explicit Package(std::string_view bytes) {
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
    archive_.reset(source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr);
    if (!archive_) {
      throw corruptDocx(std::string(zip_error_strerror(&error)) + ".");
    }
  }

  // Null if there is no such part.
  XmlTree part(const std::string& name) const {
    const zip_int64_t index = zip_name_locate(archive_.get(), name.c_str(), ZIP_FL_NOCASE);
    if (index < 0) {
      return {nullptr, xmlFreeDoc};
    }
    const std::string xml = unpack(index);
    XmlTree tree(xmlReadMemory(xml.data(), static_cast<int>(xml.size()), nullptr, nullptr,
                               XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_COMPACT),
                 xmlFreeDoc);
    if (const xmlError* error = xmlGetLastError(); error != nullptr && error->code == XML_ERR_NO_MEMORY) {
      throw std::bad_alloc();
    }
    if (!tree || tree->intSubset != nullptr) {
      throw corruptDocx("Its part " + name + " is not well-formed XML without a DTD.");
    }
    return tree;
  }

 private:
  // Counts what comes out, since the size that an archive declares may be a lie.
  std::string unpack(zip_int64_t index) const {
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive_.get(), index, 0),
                                                                  zip_fclose);
    if (!file) {
      throw zip_error_code_zip(zip_get_error(archive_.get())) == ZIP_ER_NOPASSWD
          ? encryptedDocx()
          : corruptDocx(std::string(zip_strerror(archive_.get())) + ".");
    }
    std::string bytes;
    std::array<char, 65536> buffer{};
    while (const zip_int64_t count = zip_fread(file.get(), buffer.data(), buffer.size())) {
      if (count < 0) {
        throw corruptDocx(std::string(zip_file_strerror(file.get())) + ".");
      }
      if (bytes.size() + count > limits::kUnpackedPartBytes) {
        throw base::Error(sqlstate::kProgramLimitExceeded, "it is too large once unpacked, as a zip bomb is")
            .withDetail("The limit is " + std::to_string(limits::kUnpackedPartBytes >> 20) + " MB for each part.");
      }
      bytes.append(buffer.data(), count);
    }
    return bytes;
  }

  std::unique_ptr<zip_t, decltype(&zip_discard)> archive_{nullptr, zip_discard};
};

const xmlNode* rootOf(const XmlTree& tree) { return tree ? xmlDocGetRootElement(tree.get()) : nullptr; }
const xmlNode* firstNodeOf(const XmlTree& tree) { return tree ? rootOf(tree)->children : nullptr; }

std::string settingOf(const xmlNode* parent, std::string_view tag) {
  return attributeOf(childOf(parent, tag), "val").value_or("");
}

std::string mainPartOf(const Package& package) {
  const XmlTree relationships = package.part("_rels/.rels");
  for (const xmlNode* node = firstNodeOf(relationships); node != nullptr; node = node->next) {
    if (!tagOf(node).empty() && attributeOf(node, "Type").value_or("").ends_with("/officeDocument")) {
      const std::string target = attributeOf(node, "Target").value_or("");
      return target.substr(target.starts_with('/') ? 1 : 0);
    }
  }
  return "word/document.xml";
}

bool holdsElement(const xmlNode* node, std::string_view tag, std::string_view type = "") {
  for (; node != nullptr; node = node->next) {
    if (!tagOf(node).empty() && ((tagOf(node) == tag && attributeOf(node, "type").value_or("") == type) ||
                                 holdsElement(node->children, tag, type))) {
      return true;
    }
  }
  return false;
}

class BodyReader {
 public:
  // Word marks where it last began each page. Other writers leave only the breaks that were asked for.
  BodyReader(const xmlNode* body, const XmlTree& styles, Outline& outline)
      : outline_(outline), pagesAreMarked_(holdsElement(body->children, "lastRenderedPageBreak")) {
    for (const xmlNode* style = firstNodeOf(styles); style != nullptr; style = style->next) {
      if (tagOf(style) == "style") {
        styles_[attributeOf(style, "styleId").value_or("")] = style;
      }
    }
    outline.setPage(pagesAreMarked_ || holdsElement(body->children, "br", "page") ? 1 : 0);
  }

  void readBlocks(const xmlNode* node) {
    for (; node != nullptr; node = node->next) {
      if (tagOf(node) == "p") {
        readParagraph(node);
      } else if (tagOf(node) == "tbl") {
        inTable_ = true;
        readRuns(node->children);
        inTable_ = false;
        endParagraph();
      } else if (!tagOf(node).empty()) {
        readBlocks(node->children);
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
        readRuns(node->children);
        text_ += tag == "p" ? "\n" : "";
      }
    }
  }

  void readRow(const xmlNode* row) {
    std::string rows = std::exchange(text_, {});
    std::string_view separator;
    for (const xmlNode* cell = row->children; cell != nullptr; cell = cell->next) {
      if (tagOf(cell) == "tc" || tagOf(cell) == "sdt") {
        readRuns(cell->children);
        rows.append(std::exchange(separator, kCellSeparator)) += oneLine(std::exchange(text_, {}));
      }
    }
    text_ = std::move(rows) + '\n';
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
  const XmlTree content = package.part(mainPart);
  const xmlNode* body = childOf(rootOf(content), "body");
  if (body == nullptr) {
    throw unreadable("it is a zip archive, but not a DOCX file")
        .withHint("The formats are text, markdown, html, pdf and docx.");
  }
  const XmlTree styles = package.part(folder + "styles.xml");
  BodyReader reader(body, styles, outline);
  reader.readBlocks(body->children);
  for (const char* notes : {"footnotes.xml", "endnotes.xml"}) {
    reader.readBlocks(firstNodeOf(package.part(folder + notes)));
  }
  if (outline.empty() && holdsElement(body->children, "drawing")) {
    throw unreadable("it has pictures and no text, so it seems to be scanned")
        .withHint("coa does not read images. Run OCR on the file, and add the result.");
  }
}

}  // namespace coa::extract
