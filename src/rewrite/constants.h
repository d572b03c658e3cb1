#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rdf/term.h"
#include "relational/expr.h"

namespace coa::rewrite {

using ConstantTerms = std::vector<rdf::Term>;

// All that a compiled query assumed about its constants, and how they become SQL parameters.
class Specialization {
 public:
  // The parameters for other constants of the same shape, unless they would have compiled differently.
  std::optional<std::vector<std::string>> parametersFor(const ConstantTerms& constants) const;
  const std::vector<schema::Type>& parameterTypes() const { return types_; }
  // Roughly the memory it holds.
  std::size_t bytes() const;

 private:
  friend class Constants;

  enum class Outcome : std::uint8_t { Failed, Held, Parameter };
  struct Step {
    std::function<std::optional<std::string>(const ConstantTerms&)> derive;
    Outcome outcome;
  };
  struct Pin {
    std::string prefix;
    bool whole = false;
  };

  std::map<int, Pin> pins_;
  std::vector<Step> steps_;
  std::vector<schema::Type> types_;
};

// The compiler's only access to the text of a constant. It records each question, so that a later query can reuse the
// plan if it gives the same answers. Slots past the query's own hold fixed terms, such as the mapping's.
class Constants {
 public:
  using Convert = std::function<std::optional<std::string>(std::string_view)>;

  explicit Constants(const ConstantTerms& terms) : terms_(terms) {}

  int fixed(const rdf::Term& term);
  // The first slot asked for that has the same term.
  int firstEqual(int slot);

  // These are part of the query's shape, and so free to look at.
  rdf::TermKind kind(int slot) const { return term(slot).kind; }
  const std::string& datatype(int slot) const { return term(slot).datatype; }
  const std::string& language(int slot) const { return term(slot).language; }
  int queryCount() const { return static_cast<int>(terms_.size()); }

  // Ties the plan to this very text.
  const std::string& pin(int slot);
  // For a guess that is then put to startsWith().
  const std::string& peek(int slot) const { return term(slot).text; }
  bool startsWith(int slot, std::string_view prefix);
  bool sameText(int left, int right);
  bool allDifferent(const std::vector<int>& slots);

  // The converted text as a SQL value, or null if there is none. `purpose` names the conversion.
  relational::ExprPtr bind(int slot, const std::string& purpose, const schema::Type& type, Convert convert);

  Specialization takeSpecialization() { return std::move(specialization_); }

 private:
  bool isFixed(int slot) const { return slot >= queryCount(); }
  const rdf::Term& term(int slot) const { return isFixed(slot) ? fixed_[slot - queryCount()] : terms_[slot]; }
  bool holds(std::function<bool(const ConstantTerms&)> test);

  const ConstantTerms& terms_;
  std::deque<rdf::Term> fixed_;
  std::map<rdf::Term, int> fixedSlots_;
  std::map<rdf::Term, int> firstSlots_;
  std::map<std::pair<int, int>, bool> compared_;
  std::map<std::pair<int, std::string>, relational::ExprPtr> bound_;
  Specialization specialization_;
};

}  // namespace coa::rewrite
