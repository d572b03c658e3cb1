#include "ontology/triple_index.h"

#include "base/cancellation.h"
#include "text/clip.h"

namespace coa::ontology {
namespace {

constexpr std::size_t kLongestSpelling = 600;
constexpr int kDeepestSpelling = 4;

}  // namespace

std::string standardName(const rdf::Term& term) {
  for (const rdf::Prefix& prefix : rdf::kStandardPrefixes) {
    if (term.kind == rdf::TermKind::Iri && term.text.starts_with(prefix.iri)) {
      return std::string(prefix.name) + ":" + term.text.substr(prefix.iri.size());
    }
  }
  return {};
}

TripleIndex::TripleIndex(const std::vector<rdf::Quad>& triples) {
  for (const rdf::Quad& triple : triples) {
    base::checkpoint();
    bySubject_[triple.subject].push_back(&triple);
    firstObjects_.try_emplace({triple.subject, standardName(triple.predicate)}, &triple.object);
    if (triple.object.kind == rdf::TermKind::Blank) {
      ++uses_[triple.object.text];
    }
  }
}

const std::vector<const rdf::Quad*>& TripleIndex::about(const rdf::Term& subject) const {
  static const std::vector<const rdf::Quad*> kNone;
  const auto found = bySubject_.find(subject);
  return found != bySubject_.end() ? found->second : kNone;
}

const rdf::Term* TripleIndex::object(const rdf::Term& subject, std::string_view predicate) const {
  const auto found = firstObjects_.find({subject, std::string(predicate)});
  return found != firstObjects_.end() ? found->second : nullptr;
}

std::size_t TripleIndex::usesAsObject(const rdf::Term& blankNode) const {
  const auto found = uses_.find(blankNode.text);
  return found != uses_.end() ? found->second : 0;
}

std::optional<std::vector<const rdf::Term*>> TripleIndex::members(const rdf::Term& list) const {
  std::vector<const rdf::Term*> found;
  for (const rdf::Term* cell = &list; cell != nullptr && found.size() <= bySubject_.size();
       cell = object(*cell, "rdf:rest")) {
    base::checkpoint();
    if (cell->kind == rdf::TermKind::Iri && cell->text == rdf::kNil) {
      return found;
    }
    if (found.emplace_back(object(*cell, "rdf:first")) == nullptr) {
      break;
    }
  }
  return std::nullopt;
}

std::string TripleIndex::spell(const rdf::Quad& triple) const {
  std::string text;
  spellTerm(triple.subject, 0, text);
  if (triple.subject.kind != rdf::TermKind::Blank) {
    spellTerm(triple.predicate, 0, text);
    spellTerm(triple.object, 0, text);
  }
  text.pop_back();
  return text;
}

// Ends with a space.
void TripleIndex::spellTerm(const rdf::Term& term, int depth, std::string& text) const {
  if (term.kind == rdf::TermKind::Literal) {
    text += '"' + std::string(text::firstBytes(term.text, kLongestSpelling)) + "\" ";
    return;
  }
  if (term.kind == rdf::TermKind::Iri) {
    const std::string name = standardName(term);
    text += name.empty() ? "<" + term.text + "> " : (name == "rdf:type" ? "a " : name + " ");
    return;
  }
  const auto isFull = [&] { return depth == kDeepestSpelling || text.size() > kLongestSpelling; };
  if (object(term, "rdf:first") != nullptr) {
    text += "( ";
    const rdf::Term* cell = &term;
    for (; cell != nullptr && object(*cell, "rdf:first") != nullptr && !isFull(); cell = object(*cell, "rdf:rest")) {
      spellTerm(*object(*cell, "rdf:first"), depth + 1, text);
    }
    text += cell != nullptr && cell->text == rdf::kNil ? ") " : "... ) ";
    return;
  }
  text += "[ ";
  for (const rdf::Quad* triple : about(term)) {
    if (isFull()) {
      text += "... ";
      break;
    }
    spellTerm(triple->predicate, depth + 1, text);
    spellTerm(triple->object, depth + 1, text);
    text += triple == about(term).back() ? "" : "; ";
  }
  text += "] ";
}

}  // namespace coa::ontology
