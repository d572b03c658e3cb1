#pragma once

#include <libxml/xmlreader.h>
#include <zip.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "extract/xml_nodes.h"

// The XML files in the zip archive that a DOCX file is.
namespace coa::extract {

base::Error encryptedDocx();

struct Part {
  std::string name;
  std::string xml;
};

class Package {
 public:
  explicit Package(std::string_view bytes);

  std::optional<Part> part(const std::string& name) const;

 private:
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive_{nullptr, zip_discard};
};

// Null for a part that is missing.
XmlTree treeOf(const std::optional<Part>& part);

// Goes through the tags of a part and forgets them, since the tree of Word's markup takes 16 times its size.
class Tags {
 public:
  explicit Tags(const Part& part);

  bool next();
  bool isStart(std::string_view tag) const;
  bool isEnd(std::string_view tag) const;
  // With its attributes, and not its content.
  const xmlNode* element() const;
  // With its content, which next() then passes over.
  const xmlNode* wholeElement();
  void skipContent() { skipsContent_ = true; }

 private:
  const Part& part_;
  std::unique_ptr<xmlTextReader, decltype(&xmlFreeTextReader)> reader_;
  bool skipsContent_ = false;
};

}  // namespace coa::extract
