#include "mapping/import_terms.h"

#include <algorithm>
#include <array>

#include "mapping/template.h"
#include "rdf/iri.h"
#include "text/ascii.h"

namespace coa::mapping {
namespace {

using rdf::TermKind;

using text::isAsciiLetter;
using text::isAsciiLetterOrDigit;

// BCP 47 has room for longer languages, but its registry has none: "english" is no tag.
bool isLanguageTag(std::string_view tag) {
  const std::string_view language = tag.substr(0, tag.find('-'));
  if (!std::ranges::all_of(language, isAsciiLetter) ||
      (language.size() != 2 && language.size() != 3 && language != "x" && language != "i")) {
    return false;
  }
  bool isPrivate = language == "x";
  std::string_view subtag = language;
  for (tag.remove_prefix(subtag.size()); !tag.empty(); tag.remove_prefix(subtag.size())) {
    isPrivate |= subtag == "x";
    tag.remove_prefix(1);
    subtag = tag.substr(0, tag.find('-'));
    if (subtag.empty() || subtag.size() > 8 || !std::ranges::all_of(subtag, isAsciiLetterOrDigit)) {
      return false;
    }
  }
  return subtag.size() > 1 || (isPrivate && subtag.data() != language.data());
}

std::string languageOf(const Statement& written) {
  std::string tag = written.text();
  for (char& c : tag) {
    c = isAsciiLetter(c) ? static_cast<char>(c | 0x20) : c;
  }
  if (!isLanguageTag(tag)) {
    throw written.invalid("\"" + written.text() + "\" is not a language tag", "Write one such as \"en\" or \"pt-BR\".");
  }
  return tag;
}

void checkKindFits(TermKind kind, Position position, const Statement& place) {
  if (kind != TermKind::Iri && position != Position::Object &&
      (position != Position::Subject || kind != TermKind::Blank)) {
    throw place.invalid(std::string(describe(position)) + " cannot give " +
                        (kind == TermKind::Literal ? "a literal" : "a blank node"));
  }
}

TermKind statedKind(const Statement& termType, Position position) {
  constexpr std::array<std::string_view, 3> kNames = {"BlankNode", "IRI", "Literal"};
  const std::string_view iri = termType.iri();
  const auto* found = std::ranges::find(kNames, iri.starts_with(rdf::kRr) ? iri.substr(rdf::kRr.size()) : "");
  if (found == kNames.end()) {
    throw termType.invalid("unknown term type <" + std::string(iri) + ">",
                           "The term types are rr:IRI, rr:BlankNode and rr:Literal.");
  }
  const auto kind = static_cast<TermKind>(found - kNames.begin());
  checkKindFits(kind, position, termType);
  return kind;
}

void readLiteralType(Resource& node, TermMap& term) {
  const Statement* language = node.atMostOne("rr:language");
  const Statement* datatype = node.atMostOne("rr:datatype");
  const Statement* either = language != nullptr ? language : datatype;
  if (either == nullptr) {
    return;
  }
  if (term.kind != TermKind::Literal) {
    throw either->invalid("only a literal can have " + std::string(either->property));
  }
  if (language != nullptr) {
    if (datatype != nullptr) {
      throw datatype->invalid("a term map cannot have both rr:language and rr:datatype");
    }
    term.language = languageOf(*language);
    term.datatype.clear();
  } else if (datatype->iri() == rdf::kLangString) {
    throw datatype->invalid("rr:datatype cannot be rdf:langString", "Give rr:language instead.");
  } else {
    term.datatype = datatype->iri();
    term.language.clear();
  }
}

// Values are percent-encoded, so the colon after a scheme can only come from the fixed text.
bool mayBeAbsolute(const Template& parsed) {
  std::string sample = parsed.fragments[0];
  for (std::size_t i = 1; i < parsed.fragments.size(); ++i) {
    sample += 'a' + parsed.fragments[i];
  }
  return rdf::isAbsoluteIri(sample);
}

Template parseWrittenTemplate(const Statement& written) {
  const std::string& text = written.text();
  for (std::size_t i = text.find('\\'); i != std::string::npos; i = text.find('\\', i + 2)) {
    if (text[i + 1] != '\\' && text[i + 1] != '{' && text[i + 1] != '}') {
      throw written.invalid("template \"" + text + "\" has a backslash that escapes nothing",
                            "Double a backslash that is part of the text, and again in a Turtle string.");
    }
  }
  try {
    return Template::parse(text);
  } catch (const base::Error& error) {
    throw LocatedError(written.line, error);
  }
}

}  // namespace

std::string_view describe(Position position) {
  constexpr std::array<std::string_view, 4> kNames = {"a subject map", "a predicate map", "an object map",
                                                      "a graph map"};
  return kNames.at(static_cast<std::size_t>(position));
}

TermMap TermReader::constant(const Statement& value, Position position) {
  const rdf::Term& term = value.object;
  if (term.kind == TermKind::Blank) {
    const std::string property(value.property);
    throw value.invalid(property + " cannot be a blank node",
                        property == "rr:constant" ? "" : "Did you mean " + property + "Map?");
  }
  checkKindFits(term.kind, position, value);
  return {.kind = term.kind,
          .value = term.kind == TermKind::Iri ? value.iri() : term.text,
          .datatype = term.language.empty() ? term.datatype : "",
          .language = term.language};
}

TermMap TermReader::read(Resource& node, Position position) {
  const Statement* fixed = node.atMostOne("rr:constant");
  const Statement* column = node.atMostOne("rr:column");
  const Statement* pattern = node.atMostOne("rr:template");
  if (std::ranges::count(std::array{fixed, column, pattern}, nullptr) != 2) {
    throw LocatedError(
        node.line, {sqlstate::kInvalidObjectDefinition,
                    std::string(describe(position)) + " needs exactly one of rr:constant, rr:column and rr:template"});
  }
  if (fixed != nullptr) {
    return adjustedConstant(*fixed, node, position);
  }
  // Only a hint for finding rows, which the compiler does its own way.
  if (const Statement* inverse = node.atMostOne("rr:inverseExpression")) {
    parseWrittenTemplate(*inverse);
  }
  TermMap term{.source = column != nullptr ? TermMap::Source::Column : TermMap::Source::Template};
  if (const Statement* termType = node.atMostOne("rr:termType")) {
    term.kind = statedKind(*termType, position);
  } else if (position == Position::Object && (column != nullptr || node.statements.contains("rr:language") ||
                                              node.statements.contains("rr:datatype"))) {
    term.kind = TermKind::Literal;
  }
  readLiteralType(node, term);
  if (column == nullptr) {
    term.value = resolvedTemplate(*pattern, term.kind);
    if (const Template parsed = Template::parse(term.value); parsed.columns.empty() && term.kind != TermKind::Blank) {
      term.source = TermMap::Source::Constant;
      term.value = parsed.fragments[0];
    }
    return term;
  }
  term.value = table.column(column->text(), *column);
  term.base = term.kind == TermKind::Iri ? base : "";
  term.keepsPadding = keepsPadding && term.kind == TermKind::Literal;
  return term;
}

TermMap TermReader::adjustedConstant(const Statement& value, Resource& node, Position position) {
  const TermMap written = constant(value, position);
  const Statement* termType = node.atMostOne("rr:termType");
  if (termType != nullptr && statedKind(*termType, position) != written.kind) {
    warnings.push_back(termType->invalid("rr:termType has no effect on rr:constant",
                                         "Write an IRI in angle brackets, and a literal in quotes."));
  }
  TermMap term = written;
  readLiteralType(node, term);
  if (term != written && written.datatype != rdf::kXsdString) {
    throw value.invalid("rr:constant has a language or datatype other than its term map's");
  }
  return term;
}

std::string TermReader::resolvedTemplate(const Statement& written, TermKind kind) {
  Template parsed = parseWrittenTemplate(written);
  for (std::string& column : parsed.columns) {
    column = table.column(column, written);
  }
  if (kind == TermKind::Iri && !std::ranges::all_of(parsed.fragments, rdf::isValidIri)) {
    warnings.push_back(written.invalid("template \"" + written.text() + "\" cannot give a valid IRI",
                                       "Percent-encode its fixed text, or add rr:termType rr:Literal."));
  }
  if (kind == TermKind::Iri && !mayBeAbsolute(parsed)) {
    parsed.fragments[0].insert(0, base);
  }
  return parsed.text();
}

}  // namespace coa::mapping
