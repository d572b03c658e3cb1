#pragma once

#include <string>
#include <string_view>
#include <vector>

// An XML document as a stream of events, through libxml2.
namespace coa::rdf {

struct XmlName {
  std::string_view prefix;
  std::string_view space;
  std::string_view local;

  std::string qualified() const { return (prefix.empty() ? "" : std::string(prefix) + ":") + std::string(local); }
  std::string iri() const { return std::string(space).append(local); }
};

struct XmlAttribute {
  XmlName name;
  std::string_view value;
};

// The views last for the call.
class XmlHandler {
 public:
  virtual ~XmlHandler() = default;

  virtual void open(const XmlName& name, const std::vector<XmlAttribute>& attributes) = 0;
  virtual void close(const XmlName& name) = 0;
  virtual void characters(std::string_view text) = 0;
  // A comment or processing instruction, as it is written.
  virtual void aside(std::string_view markup) = 0;

  unsigned line = 1;  // Of the current event.
};

// Reads nothing but the document, as UTF-8. Internal entities are expanded, and an external one is an error.
void readXml(std::string_view document, XmlHandler& handler);

}  // namespace coa::rdf
