#pragma once

#include <functional>
#include <vector>

#include "metric/functions.h"
#include "metric/source.h"
#include "metric/translator.h"

namespace coa::metric {

// Inside an aggregate, a filter or a dimension, where a name is a column that the rows of one table lead to.
class RowTranslator final : public Translator {
 public:
  using TimeFinder = std::function<relational::ExprPtr()>;

  RowTranslator(Context& context, Source& source, TimeFinder time)
      : Translator(context), source_(source), time_(std::move(time)), base_(&source.root()) {}

  // Child rows that it names are joined.
  relational::ExprPtr dimension(const Term& term);
  // One value for each row, so child rows are an error.
  relational::ExprPtr single(const Term& term);
  // All of them hold. Those on one child table hold for one child row, which may be the one that a dimension joined.
  relational::ExprPtr filter(const std::vector<Term>& terms, bool seesJoinedChildren);

 protected:
  relational::ExprPtr name(const sqltext::Node& node) override;
  relational::ExprPtr aggregate(const sqltext::Node& node) override;
  relational::ExprPtr special(const sqltext::Node& node) override;

 private:
  relational::ExprPtr columnOf(const Source::Join& join, const std::string& column);
  relational::ExprPtr columnOfSelect(const sqltext::Node& node) const;
  relational::ExprPtr per(const sqltext::Node& call);
  std::vector<Term> keysOf(const sqltext::Node& name);

  Source& source_;
  TimeFinder time_;
  const Source::Join* base_;
  const Scope* scope_ = nullptr;
  Source::Access access_;
};

}  // namespace coa::metric
