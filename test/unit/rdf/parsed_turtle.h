#pragma once

#include <serd/serd.h>

#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "rdf/term.h"

namespace coa::rdf {

// A document as Serd's strict reader understands it. Throws if it is not valid Turtle.
class ParsedTurtle {
 public:
  explicit ParsedTurtle(const std::string& document) : env_(serd_env_new(nullptr)) {
    SerdReader* reader = serd_reader_new(SERD_TURTLE, this, nullptr, nullptr, onPrefix, onStatement, nullptr);
    serd_reader_set_strict(reader, true);
    const SerdStatus status = serd_reader_read_string(reader, reinterpret_cast<const std::uint8_t*>(document.c_str()));
    serd_reader_free(reader);
    serd_env_free(env_);
    if (status != SERD_SUCCESS) {
      throw std::runtime_error("not valid Turtle:\n" + document);
    }
  }

  // The objects at the end of a path of predicates, in the order written.
  std::vector<Term> follow(const Term& start, const std::vector<std::string>& path) const {
    std::vector<Term> terms = {start};
    for (const std::string& predicate : path) {
      std::vector<Term> next;
      for (const Term& term : terms) {
        if (const auto found = objects_.find({term, predicate}); found != objects_.end()) {
          next.insert(next.end(), found->second.begin(), found->second.end());
        }
      }
      terms = std::move(next);
    }
    return terms;
  }

  std::vector<std::string> texts(const std::string& iri, const std::vector<std::string>& path) const {
    std::vector<std::string> result;
    for (const Term& term : follow(Term::iri(iri), path)) {
      result.push_back(term.text);
    }
    return result;
  }

 private:
  static std::string textOf(const SerdNode* node) { return {reinterpret_cast<const char*>(node->buf), node->n_bytes}; }

  std::string iriOf(const SerdNode* node) const {
    if (node->type != SERD_CURIE) {
      return textOf(node);
    }
    SerdNode expanded = serd_env_expand_node(env_, node);
    std::string iri = textOf(&expanded);
    serd_node_free(&expanded);
    return iri;
  }

  Term termOf(const SerdNode* node, const SerdNode* datatype = nullptr, const SerdNode* language = nullptr) const {
    if (node->type != SERD_LITERAL) {
      return node->type == SERD_BLANK ? Term::blank(textOf(node)) : Term::iri(iriOf(node));
    }
    if (language != nullptr) {
      return Term::tagged(textOf(node), textOf(language));
    }
    return datatype != nullptr ? Term::literal(textOf(node), iriOf(datatype)) : Term::literal(textOf(node));
  }

  static SerdStatus onPrefix(void* self, const SerdNode* name, const SerdNode* iri) {
    return serd_env_set_prefix(static_cast<ParsedTurtle*>(self)->env_, name, iri);
  }

  static SerdStatus onStatement(void* handle, SerdStatementFlags /*flags*/, const SerdNode* /*graph*/,
                                const SerdNode* subject, const SerdNode* predicate, const SerdNode* object,
                                const SerdNode* datatype, const SerdNode* language) {
    auto& self = *static_cast<ParsedTurtle*>(handle);
    self.objects_[{self.termOf(subject), self.iriOf(predicate)}].push_back(self.termOf(object, datatype, language));
    return SERD_SUCCESS;
  }

  SerdEnv* env_;  // Only while reading.
  std::map<std::pair<Term, std::string>, std::vector<Term>> objects_;
};

}  // namespace coa::rdf
