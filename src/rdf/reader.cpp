#include "rdf/reader.h"

#include <algorithm>

#include "base/limits.h"
#include "rdf/document_size.h"
#include "rdf/iri.h"
#include "rdf/reading.h"
#include "text/trim.h"

namespace coa::rdf {
namespace {

Format readableFormat(std::string_view name) {
  const std::optional<Format> format = formatNamed(name);
  if (!format || format == Format::Json || format == Format::Csv || format == Format::Tsv) {
    throw base::Error(sqlstate::kInvalidParameterValue, "unknown RDF format \"" + std::string(name) + "\"")
        .withHint("The formats are turtle, trig, ntriples, nquads and rdfxml.");
  }
  return format == Format::Xml ? Format::RdfXml : *format;
}

bool looksLikeXml(std::string_view document) {
  document = text::withoutLeading(document, text::kBlanks);
  return document.starts_with("<?xml") || document.starts_with("<rdf:RDF") || document.starts_with("<!DOCTYPE");
}

// Files that sit beside RDF in an Ontop project or come out of Protégé, and would fail with a puzzling message.
void refuseOtherLanguages(std::string_view document, Format syntax) {
  document = text::withoutLeading(document, text::kBlanks);
  if (document.starts_with("[PrefixDeclaration]") || document.starts_with("[MappingDeclaration]")) {
    throw documentError(syntax, 1, "the document is a mapping in Ontop's own language")
        .withHint("Convert it to R2RML with \"ontop mapping to-r2rml\".");
  }
  const std::size_t root = document.starts_with("<?xml") ? document.find('<', 1) : 0;
  const bool isOwlXml =
      root != std::string_view::npos && document.substr(root).starts_with("<Ontology xmlns") &&
      document.substr(root, document.find('>', root) - root).find("ontologyIRI=") != std::string_view::npos;
  if (isOwlXml || document.starts_with("Prefix(")) {
    throw documentError(syntax, 1, "the document is OWL in a syntax that is not RDF")
        .withHint("Save the ontology as Turtle or RDF/XML.");
  }
}

}  // namespace

bool isLanguageTag(std::string_view tag) {
  const std::string_view primary = tag.substr(0, tag.find('-'));
  const auto isLetter = [](char c) { return c >= 'a' && c <= 'z'; };
  return !primary.empty() && std::ranges::all_of(primary, isLetter) && !tag.ends_with('-') &&
         tag.find("--") == std::string_view::npos &&
         std::ranges::all_of(tag, [&](char c) { return isLetter(c) || (c >= '0' && c <= '9') || c == '-'; });
}

base::Error documentError(Format format, unsigned line, std::string_view problem) {
  return {sqlstate::kSyntaxError,
          "invalid " + std::string(titleOf(format)) + " at line " + std::to_string(line) + ": " + std::string(problem)};
}

base::Error nestedTooDeeply(unsigned line) {
  return base::Error(sqlstate::kProgramLimitExceeded, "document is nested too deeply at line " + std::to_string(line))
      .withDetail("The limit is " + std::to_string(limits::kDocumentNesting) + " levels.");
}

void readDocument(std::string_view document, std::string_view format, std::string_view base, const QuadSink& consume) {
  const Format syntax = readableFormat(format);
  checkDocumentSize(document.size());
  if (!base.empty() && !(isAbsoluteIri(base) && isValidIri(base))) {
    throw base::Error(sqlstate::kInvalidParameterValue, "base \"" + std::string(base) + "\" is not an absolute IRI");
  }
  document = text::withoutByteOrderMark(document);
  refuseOtherLanguages(document, syntax);
  if (syntax == Format::RdfXml) {
    readRdfXml(document, base, consume);
  } else if (looksLikeXml(document)) {
    throw documentError(syntax, 1, "the document is XML").withHint("Give the format rdfxml.");
  } else {
    readWithSerd(document, syntax, base, consume);
  }
}

}  // namespace coa::rdf
