#include "rdf/format.h"

#include <algorithm>
#include <array>
#include <string>

#include "text/unicode.h"

namespace coa::rdf {
namespace {

struct FormatNames {
  Format format;
  std::string_view title;
  std::array<std::string_view, 4> spellings;  // Without punctuation.
};

constexpr std::array<FormatNames, 9> kFormats = {{
    {Format::Turtle, "Turtle", {"turtle", "ttl", "textturtle", "applicationxturtle"}},
    {Format::TriG, "TriG", {"trig", "applicationtrig"}},
    {Format::NTriples, "N-Triples", {"ntriples", "nt", "ntriple", "applicationntriples"}},
    {Format::NQuads, "N-Quads", {"nquads", "nq", "nquad", "applicationnquads"}},
    {Format::RdfXml, "RDF/XML", {"rdfxml", "rdf", "owl", "applicationrdfxml"}},
    {Format::Xml, "XML", {"xml", "srx", "applicationxml", "applicationsparqlresultsxml"}},
    {Format::Json, "JSON", {"json", "srj", "applicationjson", "applicationsparqlresultsjson"}},
    {Format::Csv, "CSV", {"csv", "textcsv"}},
    {Format::Tsv, "TSV", {"tsv", "texttabseparatedvalues"}},
}};

}  // namespace

std::optional<Format> formatNamed(std::string_view name) {
  std::string spelling = text::toLower(name.substr(0, name.find(';')));
  std::erase_if(spelling, [](char c) { return std::string_view(" \t\r\n-_/+.").find(c) != std::string_view::npos; });
  for (const FormatNames& names : kFormats) {
    if (!spelling.empty() && std::ranges::count(names.spellings, spelling) > 0) {
      return names.format;
    }
  }
  return std::nullopt;
}

std::string_view titleOf(Format format) { return std::ranges::find(kFormats, format, &FormatNames::format)->title; }

}  // namespace coa::rdf
