#pragma once

#include <vector>

#include "sparql/algebra.h"

namespace coa::sparql {

// The in-scope variables of https://www.w3.org/TR/sparql11-query/#variableScope, as a stack: those of a group are
// the ones added since the mark taken at its start. Asking about one takes constant time.
class Scope {
 public:
  using Mark = int;

  Scope() { entries_.reserve(kUsualSize); }

  Mark mark() const { return static_cast<Mark>(entries_.size()); }

  void add(Variable variable) {
    const auto id = static_cast<std::size_t>(variable.id);
    if (id >= latest_.size()) {
      latest_.resize(id + kUsualSize, kNever);
    }
    entries_.push_back({variable, latest_[id]});
    latest_[id] = mark() - 1;
  }

  bool has(Variable variable, Mark since) const {
    return static_cast<std::size_t>(variable.id) < latest_.size() && latest_[variable.id] >= since;
  }

  // Each once, in order of first use.
  std::vector<Variable> variables(Mark since) const {
    std::vector<Variable> found;
    found.reserve(mark() - since);
    for (Mark i = since; i < mark(); ++i) {
      if (entries_[i].previous < since) {
        found.push_back(entries_[i].variable);
      }
    }
    return found;
  }

  void forget(Mark since) {
    while (mark() > since) {
      latest_[entries_.back().variable.id] = entries_.back().previous;
      entries_.pop_back();
    }
  }

 private:
  static constexpr std::size_t kUsualSize = 32;
  static constexpr Mark kNever = -1;

  struct Entry {
    Variable variable;
    Mark previous = kNever;  // The same variable's entry before this one.
  };

  std::vector<Entry> entries_;
  std::vector<Mark> latest_;  // By variable.
};

}  // namespace coa::sparql
