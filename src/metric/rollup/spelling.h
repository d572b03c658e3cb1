#pragma once

#include <set>
#include <string>
#include <vector>

#include "relational/traversal.h"

namespace coa::metric::rollup {

using Spellings = std::set<std::string>;

// Spells the parts of a block with no column ids, so that the same part of another block has the same text.
class Speller {
 public:
  explicit Speller(const relational::Select& block);

  const std::vector<std::string>& inputs() const { return inputs_; }
  const std::vector<std::string>& leftJoins() const { return leftJoins_; }
  std::string spell(const relational::ExprPtr& expr) const;
  Spellings spellAll(const relational::Exprs& exprs) const;

 private:
  std::string spellInput(const relational::RelationPtr& input) const;
  std::string claim(const std::string& spelling, const relational::Relation& input);
  void nameColumns(const relational::Relation& input, const std::string& qualifier);

  relational::Substitution names_;
  std::multiset<std::string> claimed_;
  std::vector<std::string> inputs_;
  std::vector<std::string> leftJoins_;
};

}  // namespace coa::metric::rollup
