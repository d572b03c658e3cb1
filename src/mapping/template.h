#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coa::mapping {

// A string template: fragments[0] columns[0] fragments[1] ... fragments[n].
struct Template {
  std::vector<std::string> fragments;
  std::vector<std::string> columns;

  // Reads and writes R2RML's syntax, where a backslash escapes a brace or another backslash.
  static Template parse(std::string_view text);
  std::string text() const;
};

// The functions below take the fragments of an IRI template, whose values are percent-encoded.

// Whether different values always give different IRIs.
bool isInvertible(const std::vector<std::string>& fragments);
// The decoded values that give this IRI, for an invertible template.
std::optional<std::vector<std::string>> invert(const std::vector<std::string>& fragments, std::string_view iri);
// False only when no IRI can come from both.
bool mayOverlap(const std::vector<std::string>& left, const std::vector<std::string>& right);

}  // namespace coa::mapping
