#pragma once

#include <libxml/tree.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>

// libxml2's trees, by local names.
namespace coa::extract {

using XmlTree = std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)>;

inline std::string_view viewOf(const xmlChar* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

// Empty unless the node is an element.
inline std::string_view tagOf(const xmlNode* node) { return node->type == XML_ELEMENT_NODE ? viewOf(node->name) : ""; }

// These two take null for a node that is missing.
inline const xmlNode* childOf(const xmlNode* node, std::string_view tag) {
  const xmlNode* child = node != nullptr ? node->children : nullptr;
  while (child != nullptr && tagOf(child) != tag) {
    child = child->next;
  }
  return child;
}

inline std::optional<std::string> attributeOf(const xmlNode* node, std::string_view name) {
  for (const xmlAttr* each = node != nullptr ? node->properties : nullptr; each != nullptr; each = each->next) {
    if (viewOf(each->name) == name) {
      return std::string(each->children != nullptr ? viewOf(each->children->content) : "");
    }
  }
  return std::nullopt;
}

}  // namespace coa::extract
