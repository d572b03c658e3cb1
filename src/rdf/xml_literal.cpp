#include "rdf/xml_literal.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace coa::rdf {
namespace {

std::string_view xmlReference(char c) {
  switch (c) {
    case '&':
      return "&amp;";
    case '<':
      return "&lt;";
    case '>':
      return "&gt;";
    case '"':
      return "&quot;";
    case '\t':
      return "&#x9;";
    case '\n':
      return "&#xA;";
    default:
      return "&#xD;";
  }
}

void appendXmlEscaped(std::string& out, std::string_view text, std::string_view special) {
  for (const char c : text) {
    if (c <= '>' && special.find(c) != std::string_view::npos) {
      out += xmlReference(c);
    } else {
      out += c;
    }
  }
}

}  // namespace

void appendXmlText(std::string& out, std::string_view text) { appendXmlEscaped(out, text, "&<>\r"); }

void appendXmlAttributeValue(std::string& out, std::string_view text) {
  out += '"';
  appendXmlEscaped(out, text, "&<\"\t\n\r");
  out += '"';
}

void XmlLiteral::open(const XmlName& name, const std::vector<XmlAttribute>& attributes) {
  declaredBefore_.push_back(declared_.size());
  text_ += "<" + name.qualified();

  std::map<std::string_view, std::string_view> used = {{name.prefix, name.space}};
  for (const XmlAttribute& attribute : attributes) {
    if (!attribute.name.prefix.empty() && attribute.name.space != kXmlNamespace) {
      used.emplace(attribute.name.prefix, attribute.name.space);
    }
  }
  for (const auto& [prefix, space] : used) {
    declare(prefix, space);
  }

  std::vector<XmlAttribute> sorted = attributes;
  std::ranges::sort(sorted, {}, [](const XmlAttribute& a) { return std::tie(a.name.space, a.name.local); });
  for (const XmlAttribute& attribute : sorted) {
    text_ += " " + attribute.name.qualified() + "=";
    appendXmlAttributeValue(text_, attribute.value);
  }
  text_ += '>';
}

void XmlLiteral::declare(std::string_view prefix, std::string_view space) {
  const auto inScope =
      std::ranges::find(declared_.rbegin(), declared_.rend(), prefix, &std::pair<std::string, std::string>::first);
  if (inScope == declared_.rend() ? space.empty() : inScope->second == space) {
    return;
  }
  declared_.emplace_back(prefix, space);
  text_ += prefix.empty() ? " xmlns=" : " xmlns:" + std::string(prefix) + "=";
  appendXmlAttributeValue(text_, space);
}

void XmlLiteral::close(const XmlName& name) {
  text_ += "</" + name.qualified() + ">";
  declared_.resize(declaredBefore_.back());
  declaredBefore_.pop_back();
}

}  // namespace coa::rdf
