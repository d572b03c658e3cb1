#include "rdf/ntriples.h"

#include "base/error.h"
#include "rdf/iri.h"
#include "rdf/percent_encoding.h"
#include "rdf/xsd_number.h"
#include "text/ascii.h"

namespace coa::rdf {
namespace {

void appendIriReference(std::string& out, std::string_view iri) {
  if (!isAbsoluteIri(iri) || !isValidIri(iri)) {
    throw base::Error(sqlstate::kInvalidParameterValue, "cannot write \"" + std::string(iri) + "\" as an IRI")
        .withDetail("An IRI starts with a scheme, and has no space or any of <>\"{}|^`\\.");
  }
  out += '<';
  out += iri;
  out += '>';
}

}  // namespace

std::string portableLabel(std::string_view label) {
  std::string portable = "b";
  for (const char c : label) {
    if (text::isAsciiLetterOrDigit(c)) {
      portable += c;
    } else {
      portable += '_';
      appendHexByte(portable, c);
    }
  }
  return portable;
}

void appendQuoted(std::string& out, std::string_view text) {
  constexpr std::string_view kEscaped = "\"\\\n\r\t\b\f";
  constexpr std::string_view kEscapes = "\"\\nrtbf";
  out += '"';
  for (const char c : text) {
    if (static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\' && c != '\x7F') {
      out += c;
    } else if (const std::size_t place = kEscaped.find(c); place != std::string_view::npos) {
      out += '\\';
      out += kEscapes[place];
    } else {
      out += "\\u00";
      appendHexByte(out, c);
    }
  }
  out += '"';
}

void appendTerm(std::string& out, const Term& term) {
  if (term.kind == TermKind::Iri) {
    appendIriReference(out, term.text);
  } else if (term.kind == TermKind::Blank) {
    out += "_:" + portableLabel(term.text);
  } else {
    appendQuoted(out, term.text);
    if (!term.language.empty()) {
      out += "@" + term.language;
    } else if (term.datatype != kXsdString) {
      out += "^^";
      appendIriReference(out, term.datatype);
    }
  }
}

bool hasBareForm(const Term& term) {
  if (term.datatype == kXsdBoolean) {
    return term.text == "true" || term.text == "false";
  }
  if (term.datatype != kXsdInteger && term.datatype != kXsdDecimal && term.datatype != kXsdDouble) {
    return false;
  }
  const std::optional<Numeral> numeral = readNumeral(term.text);
  if (!numeral || term.text.ends_with('.') || term.text.find_first_not_of("0123456789+-.eE") != std::string::npos) {
    return false;
  }
  return term.datatype == (numeral->exponent ? kXsdDouble : numeral->hasPoint ? kXsdDecimal : kXsdInteger);
}

void appendStatement(std::string& out, const Term& subject, const Term& predicate, const Term& object,
                     const Term* graph) {
  for (const Term* term : {&subject, &predicate, &object, graph}) {
    if (term != nullptr) {
      appendTerm(out, *term);
      out += ' ';
    }
  }
  out += '.';
}

}  // namespace coa::rdf
