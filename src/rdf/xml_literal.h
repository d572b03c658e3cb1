#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rdf/xml_events.h"

namespace coa::rdf {

inline constexpr std::string_view kXmlNamespace = "http://www.w3.org/XML/1998/namespace";

// Both escape as canonical XML does, so that a parser gives back the same characters.
void appendXmlText(std::string& out, std::string_view text);
void appendXmlAttributeValue(std::string& out, std::string_view text);

// Writes the content of an element as exclusive canonical XML, the lexical form of an rdf:XMLLiteral.
class XmlLiteral final : public XmlHandler {
 public:
  void open(const XmlName& name, const std::vector<XmlAttribute>& attributes) override;
  void close(const XmlName& name) override;
  void characters(std::string_view text) override { appendXmlText(text_, text); }
  void aside(std::string_view markup) override { text_ += markup; }

  bool insideElement() const { return !declaredBefore_.empty(); }
  std::string take() && { return std::move(text_); }

 private:
  void declare(std::string_view prefix, std::string_view space);

  std::string text_;
  std::vector<std::pair<std::string, std::string>> declared_;  // Prefixes and their namespaces, innermost last.
  std::vector<std::size_t> declaredBefore_;                    // For each open element.
};

}  // namespace coa::rdf
