#include "sparql/term_reader.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "base/limits.h"
#include "rdf/iri.h"
#include "text/nearest.h"
#include "text/unicode.h"

namespace coa::sparql {
namespace {

constexpr std::size_t kUsualConstants = 9;
constexpr std::size_t kUsualVariables = 12;

// In the shape each follows a NUL, which no query contains. A string's datatype or language stays behind it as text.
constexpr char kIriMarker = '<';
constexpr char kStringMarker = '"';
constexpr char kIntegerMarker = 'i';
constexpr char kDecimalMarker = 'd';
constexpr char kDoubleMarker = 'e';

}  // namespace

std::string suggestNearest(std::string_view name, const std::vector<std::string>& known) {
  std::string hint;
  for (const std::string& nearest : text::nearestNames(name, known)) {
    hint += hint.empty() ? "Perhaps you meant " : " or ";
    hint += quoteExcerpt(nearest);
  }
  return hint.empty() ? hint : hint + ".";
}

TermReader::TermReader(const Source& source, Lexer& lexer, const ParseContext& context, Query& query)
    : source_(source), lexer_(lexer), vocabularyIri_(context.vocabularyIri), query_(query) {
  query_.base = context.baseIri;
  query_.variables.reserve(kUsualVariables);
  query_.constants.reserve(kUsualConstants);
  spellings_.reserve(kUsualConstants);
}

void TermReader::prologue() {
  while (true) {
    if (lexer_.takeKeyword("PREFIX")) {
      prefixDeclaration();
    } else if (lexer_.takeKeyword("BASE")) {
      query_.base = bracketedIri();
    } else {
      return;
    }
  }
}

std::string TermReader::declarations() const {
  std::map<std::string_view, std::string_view> inForce;
  for (const DeclaredPrefix& prefix : prefixes_) {
    inForce.emplace(prefix.name, prefix.iri);
  }
  if (!vocabularyIri_.empty()) {
    inForce.emplace("", vocabularyIri_);
    for (const rdf::Prefix& prefix : rdf::kStandardPrefixes) {
      inForce.emplace(prefix.name, prefix.iri);
    }
  }
  std::string text = query_.base.empty() ? "" : "BASE <" + query_.base + ">\n";
  for (const auto& [name, iri] : inForce) {
    text.append("PREFIX ").append(name).append(": <").append(iri).append(">\n");
  }
  return text;
}

void TermReader::prefixDeclaration() {
  std::string_view name = lexer_.token().text;
  if (!lexer_.at(TokenKind::PrefixedName) || name.find(':') != name.size() - 1) {
    throw lexer_.expected("a prefix and its colon");
  }
  lexer_.advance();
  name.remove_suffix(1);
  if (const std::size_t* index = prefixIndex_.find(name)) {
    prefixes_[*index].iri = bracketedIri();
    return;
  }
  prefixIndex_.add(name, prefixes_.size());
  prefixes_.push_back({name, bracketedIri()});
}

Variable TermReader::variable() {
  if (!lexer_.at(TokenKind::Var)) {
    throw lexer_.expected("a variable");
  }
  const std::string_view name = lexer_.take().text.substr(1);
  if (const Variable* known = variables_.find(name)) {
    return *known;
  }
  const Variable added{static_cast<int>(query_.variables.size())};
  query_.variables.emplace_back().name = name;
  variables_.add(name, added);
  return added;
}

Variable TermReader::hiddenVariable() {
  const Variable added{static_cast<int>(query_.variables.size())};
  query_.variables.push_back({std::string("#").append(std::to_string(added.id)), true});
  return added;
}

std::string TermReader::describe(Variable variable) const {
  const std::string quoted = quoteExcerpt(query_.variables[variable.id].name);
  return std::string("?").append(quoted, 1, quoted.size() - 2);
}

std::string TermReader::iri() {
  if (!lexer_.atIri()) {
    throw lexer_.expected("an IRI");
  }
  return lexer_.at(TokenKind::Iri) ? bracketedIri() : expandPrefixedName();
}

std::string TermReader::bracketedIri() {
  if (!lexer_.at(TokenKind::Iri)) {
    throw lexer_.expected("an IRI in angle brackets");
  }
  const std::string_view written = lexer_.token().text;
  const std::string_view reference = written.substr(1, written.size() - 2);
  charge(reference.size() + (rdf::isAbsoluteIri(reference) ? 0 : query_.base.size()));
  lexer_.advance();
  return rdf::resolveIri(reference, query_.base);
}

std::string TermReader::expandPrefixedName() {
  const std::string_view written = lexer_.token().text;
  const std::string_view prefix = written.substr(0, written.find(':'));
  const std::string_view local = written.substr(prefix.size() + 1);
  const std::optional<std::string_view> start = namespaceOf(prefix);
  if (!start) {
    throw undeclaredPrefix(prefix);
  }
  charge(start->size() + local.size());
  std::string iri(start->size() + local.size(), '\0');
  const auto end = std::ranges::remove_copy(local, std::ranges::copy(*start, iri.begin()).out, '\\').out;
  iri.erase(end, iri.end());
  lexer_.advance();
  return iri;
}

std::optional<std::string_view> TermReader::namespaceOf(std::string_view prefix) {
  if (const std::size_t* index = prefixIndex_.find(prefix)) {
    return prefixes_[*index].iri;
  }
  if (vocabularyIri_.empty()) {
    return std::nullopt;
  }
  if (prefix.empty()) {
    return vocabularyIri_;
  }
  const auto* standard = std::ranges::find(rdf::kStandardPrefixes, prefix, &rdf::Prefix::name);
  return standard == rdf::kStandardPrefixes.end() ? std::nullopt : std::optional(standard->iri);
}

base::Error TermReader::undeclaredPrefix(std::string_view prefix) const {
  const auto withColon = [](std::string_view name) { return std::string(name) + ":"; };
  std::vector<std::string> known;
  std::ranges::transform(prefixes_, std::back_inserter(known), withColon, &DeclaredPrefix::name);
  std::string advice = "Declare a prefix before the query, as in PREFIX ex: <http://example.org/>.";
  if (!vocabularyIri_.empty()) {
    std::ranges::transform(rdf::kStandardPrefixes, std::back_inserter(known), withColon, &rdf::Prefix::name);
    advice += " The namespace's own terms start with a bare colon.";
  }
  const std::string nearest = suggestNearest(withColon(prefix), known);
  return source_.syntaxError(lexer_.offset(), "prefix " + quoteExcerpt(withColon(prefix)) + " is not declared")
      .withHint(nearest.empty() ? advice : nearest + " " + advice);
}

std::optional<Constant> TermReader::dataConstant() {
  const std::size_t offset = lexer_.offset();
  if (lexer_.atIri()) {
    return dataIri(iri(), offset);
  }
  if (lexer_.at(TokenKind::String)) {
    return stringLiteral();
  }
  if (lexer_.atNumber()) {
    return numericLiteral();
  }
  const bool truth = lexer_.takeKeyword("TRUE");
  if (truth || lexer_.takeKeyword("FALSE")) {
    return fixedConstant(rdf::Term::literal(truth ? "true" : "false", rdf::kXsdBoolean), offset);
  }
  return std::nullopt;
}

Constant TermReader::stringLiteral() {
  std::string value = lexer_.unquote(lexer_.token());
  const Token string = lexer_.take();
  Spelling spelling{string.offset, lexer_.previousEnd(), kStringMarker};
  if (lexer_.at(TokenKind::LanguageTag)) {
    return addConstant(rdf::Term::tagged(std::move(value), text::toLower(lexer_.take().text.substr(1))), spelling);
  }
  std::string datatype = lexer_.takeSymbol("^^") ? iri() : std::string(rdf::kXsdString);
  if (datatype == rdf::kXsdBoolean) {
    spelling.marker = '\0';
  }
  return addConstant({rdf::TermKind::Literal, std::move(value), std::move(datatype)}, spelling);
}

Constant TermReader::numericLiteral() {
  const Token number = lexer_.take();
  const auto add = [&](std::string_view datatype, char marker) {
    return addConstant(rdf::Term::literal(std::string(number.text), datatype),
                       {number.offset, lexer_.previousEnd(), marker});
  };
  if (number.kind == TokenKind::Integer) {
    return add(rdf::kXsdInteger, kIntegerMarker);
  }
  return number.kind == TokenKind::Decimal ? add(rdf::kXsdDecimal, kDecimalMarker)
                                           : add(rdf::kXsdDouble, kDoubleMarker);
}

Constant TermReader::dataIri(std::string iri, std::size_t offset) {
  return addConstant({rdf::TermKind::Iri, std::move(iri)}, {offset, lexer_.previousEnd(), kIriMarker});
}

Constant TermReader::fixedConstant(rdf::Term term, std::size_t offset) {
  return addConstant(std::move(term), {offset});
}

Constant TermReader::addConstant(rdf::Term&& term, const Spelling& spelling) {
  query_.constants.push_back(std::move(term));
  spellings_.push_back(spelling);
  return {static_cast<int>(spellings_.size()) - 1};
}

void TermReader::keepInShapeSince(std::size_t offset) {
  for (auto spelling = spellings_.rbegin(); spelling != spellings_.rend() && spelling->offset >= offset; ++spelling) {
    spelling->marker = '\0';
  }
}

void TermReader::finish() {
  const std::string_view text = source_.text();
  query_.shape.reserve(text.size() + spellings_.size());
  query_.constantOffsets.reserve(spellings_.size());
  std::size_t copied = 0;
  for (const Spelling& spelling : spellings_) {
    query_.constantOffsets.push_back(source_.writtenOffset(spelling.offset));
    if (spelling.marker != '\0') {
      query_.shape += text.substr(copied, spelling.offset - copied);
      query_.shape += '\0';
      query_.shape += spelling.marker;
      copied = spelling.end;
    }
  }
  query_.shape += text.substr(copied);
}

void TermReader::charge(std::size_t bytes) {
  charged_ += bytes;
  if (charged_ > limits::kQueryTermBytes) {
    throw source_.error(
        sqlstate::kProgramLimitExceeded, lexer_.offset(),
        "SPARQL query passes " + std::to_string(limits::kQueryTermBytes) + " bytes, with its IRIs written out,");
  }
}

}  // namespace coa::sparql
