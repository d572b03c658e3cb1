#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace coa::rdf {

enum class Format : std::uint8_t { Turtle, TriG, NTriples, NQuads, RdfXml, Xml, Json, Csv, Tsv };

// By its name, file extension or media type, in any case.
std::optional<Format> formatNamed(std::string_view name);
// As its specification spells it.
std::string_view titleOf(Format format);

}  // namespace coa::rdf
