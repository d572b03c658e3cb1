#include "rdf/turtle_writer.h"

#include <serd/serd.h>

#include <cstdint>
#include <new>

#include "base/cancellation.h"
#include "base/error.h"

namespace coa::rdf {
namespace {

// The node borrows the text, which Serd wants terminated.
SerdNode serdNode(SerdType type, const std::string& text) {
  return serd_node_from_string(type, reinterpret_cast<const std::uint8_t*>(text.c_str()));
}

SerdNode serdNode(const Term& term) {
  if (term.kind == TermKind::Literal) {
    SerdNode node = serdNode(SERD_LITERAL, term.text);
    node.flags = 0;  // With them, Serd writes "id" in its quotes as """"id\"""".
    return node;
  }
  return serdNode(term.kind == TermKind::Iri ? SERD_URI : SERD_BLANK, term.text);
}

}  // namespace

struct TurtleWriter::State {
  std::string document;
  bool outOfMemory = false;
  std::vector<Term> subjects;  // The described IRI, then the blank nodes that are open.
  std::size_t blankNodes = 0;
  std::unique_ptr<SerdEnv, decltype(&serd_env_free)> env{serd_env_new(nullptr), serd_env_free};
  std::unique_ptr<SerdWriter, decltype(&serd_writer_free)> writer{
      serd_writer_new(SERD_TURTLE, static_cast<SerdStyle>(SERD_STYLE_ABBREVIATED | SERD_STYLE_CURIED), env.get(),
                      nullptr, append, this),
      serd_writer_free};

  // Called from C, so it must not throw.
  static std::size_t append(const void* bytes, std::size_t count, void* self) noexcept {
    auto* state = static_cast<State*>(self);
    try {
      state->document.append(static_cast<const char*>(bytes), count);
    } catch (const std::bad_alloc&) {
      state->outOfMemory = true;
    }
    return count;
  }

  void check(SerdStatus status) const {
    if (outOfMemory) {
      throw std::bad_alloc();
    }
    if (status != SERD_SUCCESS) {
      throw base::Error(sqlstate::kInternalError, "could not write Turtle")
          .withDetail(reinterpret_cast<const char*>(serd_strerror(status)));
    }
  }

  Term newBlankNode() { return Term::blank("b" + std::to_string(++blankNodes)); }

  SerdStatementFlags nesting() const { return subjects.size() > 1 ? SerdStatementFlags{SERD_ANON_CONT} : 0; }

  void write(SerdStatementFlags flags, const Term& subject, std::string_view predicate, const Term& object) const {
    base::checkpoint();
    const std::string predicateIri(predicate);
    const SerdNode subjectNode = serdNode(subject);
    const SerdNode predicateNode = serdNode(SERD_URI, predicateIri);
    const SerdNode objectNode = serdNode(object);
    const SerdNode datatype = serdNode(SERD_URI, object.datatype);
    const SerdNode language = serdNode(SERD_LITERAL, object.language);
    const bool tagged = !object.language.empty();
    const bool typed = object.kind == TermKind::Literal && !tagged && object.datatype != kXsdString;
    check(serd_writer_write_statement(writer.get(), flags, nullptr, &subjectNode, &predicateNode, &objectNode,
                                      typed ? &datatype : nullptr, tagged ? &language : nullptr));
  }
};

TurtleWriter::TurtleWriter(const std::vector<Prefix>& prefixes) : state_(std::make_unique<State>()) {
  for (const Prefix& prefix : prefixes) {
    const std::string name(prefix.name);
    const std::string iri(prefix.iri);
    const SerdNode nameNode = serdNode(SERD_LITERAL, name);
    const SerdNode iriNode = serdNode(SERD_URI, iri);
    state_->check(serd_writer_set_prefix(state_->writer.get(), &nameNode, &iriNode));
  }
}

TurtleWriter::~TurtleWriter() = default;

void TurtleWriter::describe(Term subject) { state_->subjects = {std::move(subject)}; }

void TurtleWriter::add(std::string_view predicate, const Term& object) {
  state_->write(state_->nesting(), state_->subjects.back(), predicate, object);
}

void TurtleWriter::endWithList(std::string_view predicate, const std::vector<Term>& members) {
  if (members.empty()) {
    addIri(predicate, kNil);
    return;
  }
  Term cell = state_->newBlankNode();
  state_->write(state_->nesting() | SERD_LIST_O_BEGIN, state_->subjects.back(), predicate, cell);
  for (const Term& member : members) {
    Term rest = &member == &members.back() ? Term::iri(kNil) : state_->newBlankNode();
    state_->write(SERD_LIST_CONT, cell, kFirst, member);
    state_->write(SERD_LIST_CONT, cell, kRest, rest);
    cell = std::move(rest);
  }
}

void TurtleWriter::open(std::string_view predicate) {
  Term node = state_->newBlankNode();
  state_->write(state_->nesting() | SERD_ANON_O_BEGIN, state_->subjects.back(), predicate, node);
  state_->subjects.push_back(std::move(node));
}

void TurtleWriter::close() {
  const SerdNode node = serdNode(state_->subjects.back());
  state_->check(serd_writer_end_anon(state_->writer.get(), &node));
  state_->subjects.pop_back();
}

std::string TurtleWriter::finish() && {
  state_->check(serd_writer_finish(state_->writer.get()));
  return std::move(state_->document);
}

}  // namespace coa::rdf
