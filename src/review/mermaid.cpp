#include "review/mermaid.h"

#include <algorithm>

#include "base/cancellation.h"
#include "base/error.h"
#include "text/ascii.h"
#include "text/suggestion.h"

namespace coa::review {
namespace {

// Letters of every script stay. Punctuation could mean something to Mermaid or to the page around it.
std::string diagramText(const std::string& iri) {
  std::string name = localNameOf(iri);
  std::ranges::replace_if(
      name, [](char c) { return !text::isAsciiLetterOrDigit(c) && static_cast<unsigned char>(c) < 0x80; }, '_');
  return name;
}

std::set<std::string> neighboursOf(const OutlinedClass& term) {
  std::set<std::string> neighbours = term.superClasses;
  for (const OutlinedProperty& property : term.properties) {
    if (property.isLink) {
      neighbours.insert(property.range);
    }
  }
  return neighbours;
}

std::set<std::string> namedClasses(const Outline& outline, const std::vector<std::string>& names) {
  std::multimap<std::string, std::string> byName;
  for (const auto& entry : outline) {
    byName.insert({{entry.first, entry.first}, {localNameOf(entry.first), entry.first}});
  }
  std::set<std::string> classes;
  for (const std::string& name : names) {
    const auto [first, last] = byName.equal_range(name.starts_with(':') ? name.substr(1) : name);
    if (first == last) {
      std::vector<std::string> known;
      std::ranges::transform(outline, std::back_inserter(known),
                             [](const auto& entry) { return localNameOf(entry.first); });
      throw base::Error(sqlstate::kUndefinedObject, "class \"" + name + "\" does not exist")
          .withHint(text::suggestion(name, known));
    }
    std::for_each(first, last, [&](const auto& entry) { classes.insert(entry.second); });
  }
  return classes;
}

std::set<std::string> drawnClasses(const Outline& outline, const std::vector<std::string>& names) {
  const std::set<std::string> chosen = namedClasses(outline, names);
  const bool anyRows = std::ranges::any_of(outline, [](const auto& entry) { return entry.second.hasRows; });
  std::set<std::string> drawn;
  for (const auto& [iri, term] : outline) {
    base::checkpoint();
    std::set<std::string> neighbours = neighboursOf(term);
    if (names.empty() ? term.hasRows || !anyRows : chosen.contains(iri)) {
      drawn.insert(iri);
      drawn.merge(neighbours);
    } else if (std::ranges::any_of(neighbours, [&](const std::string& other) { return chosen.contains(other); })) {
      drawn.insert(iri);
    }
  }
  std::erase_if(drawn, [&](const std::string& iri) { return !outline.contains(iri); });
  return drawn;
}

// A name stands for itself if it is unique and capitalised, as no keyword is. Any other becomes a label.
std::map<std::string, std::string> diagramIds(const std::set<std::string>& classes) {
  std::map<std::string, std::string> ids;
  std::set<std::string> taken;
  for (const std::string& iri : classes) {
    const std::string name = diagramText(iri);
    const bool isPlain = name[0] >= 'A' && name[0] <= 'Z' && std::ranges::all_of(name, text::isAsciiLetterOrDigit);
    std::string id = isPlain && taken.insert(name).second ? name : "C_" + std::to_string(ids.size() + 1);
    ids[iri] = std::move(id);
  }
  return ids;
}

std::string classBox(const std::string& iri, const std::string& id, const OutlinedClass& term, bool attributes) {
  std::string members;
  for (const OutlinedProperty& property : term.properties) {
    if (attributes && !property.isLink) {
      members +=
          "    " + (property.range.empty() ? "" : diagramText(property.range) + " ") + diagramText(property.iri) + "\n";
    }
  }
  return "  class " + id + (id == diagramText(iri) ? "" : "[\"" + diagramText(iri) + "\"]") +
         (members.empty() ? "\n" : " {\n" + members + "  }\n");
}

}  // namespace

std::string classDiagram(const Outline& outline, const DiagramOptions& options) {
  const std::map<std::string, std::string> ids = diagramIds(drawnClasses(outline, options.classes));
  std::string boxes;
  std::string arrows;
  for (const auto& [iri, id] : ids) {
    base::checkpoint();
    const OutlinedClass& term = outline.at(iri);
    boxes += classBox(iri, id, term, options.attributes);
    for (const std::string& super : term.superClasses) {
      arrows += ids.contains(super) ? "  " + ids.at(super) + " <|-- " + id + "\n" : "";
    }
    for (const OutlinedProperty& link : term.properties) {
      if (link.isLink && ids.contains(link.range)) {
        const std::string count = link.singleValued ? (link.required ? "1" : "0..1") : "*";
        arrows += "  " + id + " --> \"" + count + "\" " + ids.at(link.range) + " : " + diagramText(link.iri) + "\n";
      }
    }
  }
  return "classDiagram\n" + boxes + arrows;
}

}  // namespace coa::review
