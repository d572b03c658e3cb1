#include "extract/docx_package.h"

#include <libxml/parser.h>

#include <array>
#include <utility>

#include "document/limits.h"
#include "extract/readers.h"

namespace coa::extract {
namespace {

constexpr int kPartOptions = XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_COMPACT;

base::Error corruptDocx(const std::string& fault) { return unreadable("the DOCX file is corrupt").withDetail(fault); }

base::Error malformed(const Part& part) {
  return corruptDocx("Its part " + part.name + " is not well-formed XML without a DTD.");
}

// Counts what comes out, since the size that an archive declares may be a lie.
std::string unpack(zip_t* archive, zip_int64_t index) {
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive, index, 0), zip_fclose);
  if (!file) {
    throw zip_error_code_zip(zip_get_error(archive)) == ZIP_ER_NOPASSWD
        ? encryptedDocx()
        : corruptDocx(std::string(zip_strerror(archive)) + ".");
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

}  // namespace

base::Error encryptedDocx() {
  return unreadable("the DOCX file is encrypted").withHint("Save a copy without the password, and add that.");
}

Package::Package(std::string_view bytes) {
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
  archive_.reset(source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr);
  if (!archive_) {
    throw corruptDocx(std::string(zip_error_strerror(&error)) + ".");
  }
}

std::optional<Part> Package::part(const std::string& name) const {
  const zip_int64_t index = zip_name_locate(archive_.get(), name.c_str(), ZIP_FL_NOCASE);
  if (index < 0) {
    return std::nullopt;
  }
  return Part{name, unpack(archive_.get(), index)};
}

XmlTree treeOf(const std::optional<Part>& part) {
  if (!part) {
    return {nullptr, xmlFreeDoc};
  }
  XmlTree tree(xmlReadMemory(part->xml.data(), static_cast<int>(part->xml.size()), nullptr, nullptr, kPartOptions),
               xmlFreeDoc);
  if (!tree || tree->intSubset != nullptr) {
    throw malformed(*part);
  }
  return tree;
}

Tags::Tags(const Part& part)
    : part_(part),
      reader_(xmlReaderForMemory(part.xml.data(), static_cast<int>(part.xml.size()), nullptr, nullptr, kPartOptions),
              xmlFreeTextReader) {}

bool Tags::next() {
  const int status =
      std::exchange(skipsContent_, false) ? xmlTextReaderNext(reader_.get()) : xmlTextReaderRead(reader_.get());
  if (status < 0 || (status > 0 && element()->type == XML_DTD_NODE)) {
    throw malformed(part_);
  }
  return status > 0;
}

bool Tags::isStart(std::string_view tag) const {
  return tagOf(element()) == tag && xmlTextReaderNodeType(reader_.get()) == XML_READER_TYPE_ELEMENT;
}

bool Tags::isEnd(std::string_view tag) const {
  return tagOf(element()) == tag && xmlTextReaderNodeType(reader_.get()) == XML_READER_TYPE_END_ELEMENT;
}

const xmlNode* Tags::element() const { return xmlTextReaderCurrentNode(reader_.get()); }

const xmlNode* Tags::wholeElement() {
  const xmlNode* whole = xmlTextReaderExpand(reader_.get());
  if (whole == nullptr) {
    throw malformed(part_);
  }
  skipContent();
  return whole;
}

}  // namespace coa::extract
