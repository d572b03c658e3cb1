// Turtle, TriG, N-Triples and N-Quads.
#include <serd/serd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <unordered_map>

#include "base/cancellation.h"
#include "base/limits.h"
#include "rdf/iri.h"
#include "rdf/reading.h"
#include "text/ascii.h"
#include "text/unicode.h"

namespace coa::rdf {
namespace {

// Feeds Serd a byte at a time, which is how a statement comes to know its line. It follows the tokens just enough to
// bound Serd's recursion, and to keep blank node labels apart.
class TurtleFeed {
 public:
  explicit TurtleFeed(std::string_view document) : document_(document) {}

  std::optional<char> next() {
    if (position_ == document_.size()) {
      ended_ = true;
      return std::nullopt;
    }
    // Serd renames _:b1 to _:B1, to make room for labels of its own. So the document's _:B1 must become _:BB1.
    if (position_ == doubled_) {
      doubled_ = std::string_view::npos;
      return 'B';
    }
    // Serd drops the datatype of an integer that the statement's full stop follows at once.
    if (position_ == stopAfterDigit_) {
      stopAfterDigit_ = std::string_view::npos;
      return ' ';
    }
    if (position_ == tokenEnd_) {
      base::checkpoint();
      tokenEnd_ = std::min(document_.size(), endOfToken());
    }
    // Serd looks one byte ahead, so a line break counts only once it is passed.
    if (position_ > 0) {
      const char passed = document_[position_ - 1];
      line_ += passed == '\n' || (passed == '\r' && document_[position_] != '\n') ? 1 : 0;
    }
    return document_[position_++];
  }

  unsigned line() const { return line_; }
  // The text that Serd has not passed yet.
  std::string_view rest() const { return document_.substr(ended_ ? position_ : position_ - 1); }

 private:
  static bool startsName(char c) { return c < 0 || c > '~' || text::isAsciiLetter(c) || c == '_' || c == ':'; }
  static bool continuesName(char c) {
    return startsName(c) || text::isAsciiDigit(c) || c == '-' || c == '.' || c == '%' || c == '\\';
  }

  std::size_t endOfToken() {
    const char first = document_[position_];
    if (first == '<' || first == '#') {
      return document_.find_first_of(first == '<' ? ">" : "\r\n", position_);
    }
    if (first == '"' || first == '\'') {
      return endOfString(first);
    }
    if (startsName(first)) {
      return endOfName();
    }
    if ((first == '[' || first == '(') && ++depth_ > limits::kDocumentNesting) {
      throw nestedTooDeeply(line_);
    }
    depth_ -= first == ']' || first == ')' ? 1 : 0;
    if (isDigitAt(position_) && endsStatement(position_ + 1)) {
      stopAfterDigit_ = position_ + 1;
    }
    return position_ + 1;
  }

  bool isOneOf(std::size_t at, std::string_view characters) const {
    return at < document_.size() && characters.find(document_[at]) != std::string_view::npos;
  }
  bool isDigitAt(std::size_t at) const { return isOneOf(at, "0123456789"); }

  // A full stop with no fraction or exponent after it.
  bool endsStatement(std::size_t at) const {
    const bool hasExponent = isOneOf(at + 1, "eE") && isDigitAt(at + (isOneOf(at + 2, "+-") ? 3 : 2));
    return isOneOf(at, ".") && !isDigitAt(at + 1) && !hasExponent;
  }

  std::size_t endOfString(char quote) const {
    const std::string three(3, quote);
    const std::string_view fence(three.data(), document_.substr(position_).starts_with(three) ? 3 : 1);
    std::size_t end = position_ + fence.size();
    while (end < document_.size() && !document_.substr(end).starts_with(fence)) {
      end += document_[end] == '\\' ? 2 : 1;
    }
    return end + fence.size();
  }

  std::size_t endOfName() {
    if (document_.substr(position_).starts_with("_:B")) {
      doubled_ = position_ + 2;
    }
    std::size_t end = position_;
    while (end < document_.size() && continuesName(document_[end])) {
      end += document_[end] == '\\' ? 2 : 1;
    }
    return end;
  }

  std::string_view document_;
  std::size_t position_ = 0;
  std::size_t tokenEnd_ = 0;
  std::size_t doubled_ = std::string_view::npos;
  std::size_t stopAfterDigit_ = std::string_view::npos;
  unsigned line_ = 1;
  int depth_ = 0;
  bool ended_ = false;
};

std::string_view textOf(const SerdNode& node) { return {reinterpret_cast<const char*>(node.buf), node.n_bytes}; }

bool onlyComments(std::string_view text) {
  std::size_t at = text.find_first_not_of(" \t\r\n");
  while (at != std::string_view::npos && text[at] == '#') {
    at = text.find_first_not_of(" \t\r\n", text.find_first_of("\r\n", at));
  }
  return at == std::string_view::npos;
}

class SerdDocument {
 public:
  SerdDocument(std::string_view document, Format format, std::string_view base, const QuadSink& consume)
      : feed_(document), afterLastStatement_(document), format_(format), base_(base), consume_(consume) {}

  void read() {
    const std::unique_ptr<SerdReader, decltype(&serd_reader_free)> reader(
        serd_reader_new(syntax(), this, nullptr, onBase, onPrefix, onStatement, nullptr), serd_reader_free);
    serd_reader_set_strict(reader.get(), true);
    serd_reader_set_error_sink(reader.get(), onError, this);
    const SerdStatus status = serd_reader_read_source(
        reader.get(), onRead, [](void*) { return 0; }, this, nullptr, 1);
    failure_.rethrow();
    // Serd gives up on some mistakes without a word.
    if (status > SERD_FAILURE || !onlyComments(format_ == Format::NQuads ? afterLastStatement_ : feed_.rest())) {
      throw invalid("unexpected text");
    }
  }

 private:
  SerdSyntax syntax() const {
    switch (format_) {
      case Format::TriG:
        return SERD_TRIG;
      case Format::NTriples:
        return SERD_NTRIPLES;
      case Format::NQuads:
        return SERD_NQUADS;
      default:
        return SERD_TURTLE;
    }
  }

  base::Error invalid(std::string_view problem) const { return documentError(format_, feed_.line(), problem); }

  // Serd lets escapes spell what is no text.
  std::string_view checked(const SerdNode& node) const {
    const std::string_view text = textOf(node);
    if (text.find('\0') != std::string_view::npos) {
      throw invalid("the character U+0000 cannot be stored");
    }
    for (std::size_t at = text.find('\xED'); at < text.size() - 1; at = text.find('\xED', at + 1)) {
      if (static_cast<unsigned char>(text[at + 1]) >= 0xA0) {
        throw invalid("an escape names a surrogate, which is not a character")
            .withHint("Write a character above U+FFFF as \\U and eight digits.");
      }
    }
    return text;
  }

  std::string iriOf(const SerdNode& node) const {
    const std::string_view text = checked(node);
    if (node.type != SERD_CURIE) {
      if (!isValidIri(text)) {
        throw invalid("an IRI has a character that IRIs cannot hold");
      }
      return resolveIri(text, base_);
    }
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos) {
      throw invalid("unexpected word \"" + std::string(text) + "\"");
    }
    const std::string prefix(text.substr(0, colon));
    const auto found = prefixes_.find(prefix);
    if (found == prefixes_.end()) {
      throw invalid("prefix \"" + prefix + ":\" is not declared");
    }
    return found->second + std::string(text.substr(colon + 1));
  }

  Term termOf(const SerdNode& node, const SerdNode* datatype = nullptr, const SerdNode* language = nullptr) const {
    if (node.type == SERD_BLANK) {
      return Term::blank(std::string(textOf(node)));
    }
    if (node.type != SERD_LITERAL) {
      return {TermKind::Iri, iriOf(node)};
    }
    std::string lexical(checked(node));
    if (language != nullptr) {
      return Term::tagged(std::move(lexical), text::toLower(textOf(*language)));
    }
    Term literal = Term::literal(std::move(lexical), datatype != nullptr ? iriOf(*datatype) : kXsdString);
    if (literal.datatype == kLangString) {
      throw invalid("a literal of type rdf:langString needs a language tag");
    }
    return literal;
  }

  template <class Body>
  static SerdStatus guarded(void* handle, Body body) {
    auto& self = *static_cast<SerdDocument*>(handle);
    return self.failure_.attempt([&] { body(self); }) ? SERD_SUCCESS : SERD_ERR_UNKNOWN;
  }

  // After a failure the document ends, which unwinds Serd.
  static std::size_t onRead(void* buffer, std::size_t /*size*/, std::size_t /*count*/, void* handle) {
    std::optional<char> byte;
    guarded(handle, [&](SerdDocument& self) { byte = self.feed_.next(); });
    *static_cast<char*>(buffer) = byte.value_or('\0');
    return byte ? 1 : 0;
  }

  static SerdStatus onBase(void* handle, const SerdNode* iri) {
    return guarded(handle, [&](SerdDocument& self) { self.base_ = self.iriOf(*iri); });
  }

  static SerdStatus onPrefix(void* handle, const SerdNode* name, const SerdNode* iri) {
    return guarded(handle, [&](SerdDocument& self) { self.prefixes_[std::string(textOf(*name))] = self.iriOf(*iri); });
  }

  static SerdStatus onStatement(void* handle, SerdStatementFlags /*flags*/, const SerdNode* graph,
                                const SerdNode* subject, const SerdNode* predicate, const SerdNode* object,
                                const SerdNode* datatype, const SerdNode* language) {
    return guarded(handle, [&](SerdDocument& self) {
      const Quad quad{self.termOf(*subject),
                      self.termOf(*predicate),
                      self.termOf(*object, datatype, language),
                      graph != nullptr ? std::optional(self.termOf(*graph)) : std::nullopt,
                      self.feed_.line(),
                      self.base_};
      if (quad.subject.kind == TermKind::Literal || quad.predicate.kind != TermKind::Iri) {
        throw self.invalid("a subject must be an IRI or blank node, and a predicate an IRI");
      }
      self.afterLastStatement_ = self.feed_.rest();
      self.consume_(quad);
    });
  }

  static SerdStatus onError(void* handle, const SerdError* error) {
    return guarded(handle, [&](const SerdDocument& self) {
      std::array<char, 200> buffer{};
      std::vsnprintf(buffer.data(), buffer.size(), error->fmt, *error->args);
      std::string problem = buffer.data();
      // Serd quotes single bytes, which need not be characters.
      std::erase(problem, '\n');
      std::ranges::replace_if(
          problem, [](char c) { return c < ' ' || c > '~'; }, '?');
      std::ranges::replace(problem, '`', '\'');
      throw self.invalid(problem);
    });
  }

  TurtleFeed feed_;
  std::string_view afterLastStatement_;
  Format format_;
  std::string base_;
  const QuadSink& consume_;
  std::unordered_map<std::string, std::string> prefixes_;
  DeferredFailure failure_;
};

}  // namespace

void readWithSerd(std::string_view document, Format format, std::string_view base, const QuadSink& consume) {
  SerdDocument(document, format, base, consume).read();
}

}  // namespace coa::rdf
