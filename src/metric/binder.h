#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "metric/measure.h"
#include "metric/translator.h"

namespace coa::metric {

// Outside aggregates, where a name is a metric. Writes formulas out in terms of measures.
class Binder final : public Translator {
 public:
  Binder(Context& context, const Request& request);

  relational::ExprPtr bind(const Term& formula);
  relational::ExprPtr bind(const Metric& metric);
  // The numerator and denominator of a bound formula that is a ratio or an average, before any rounding. Else none.
  relational::Exprs partsOfRatio(const relational::ExprPtr& formula);
  // Those that the formulas use.
  Measures measuresOf(const relational::Exprs& formulas) const;
  bool asksToFill() const { return asksToFill_; }

  // Tried first on what the query itself wrote, which may name its own columns. Null passes.
  std::function<relational::ExprPtr(const sqltext::Node&)> resultColumn;

 protected:
  relational::ExprPtr name(const sqltext::Node& node) override;
  relational::ExprPtr aggregate(const sqltext::Node& node) override;
  relational::ExprPtr special(const sqltext::Node& node) override;

 private:
  struct SnapshotTerms {
    bool isLast = true;
    std::vector<Term> terms;  // The time, and then the columns.
  };

  // What the definitions and calls around an aggregate say about it.
  struct Surroundings {
    const Scope* scope = nullptr;
    std::string name = "value";
    std::vector<const sqltext::Node*> texts;  // Of the innermost definition.
    const sqltext::Node* time = nullptr;      // The innermost time among those.
    std::vector<Term> filters;
    std::vector<Term> times;  // Outermost first.
    Windows windows;
    std::optional<std::vector<Term>> totalWithin;
    std::optional<SnapshotTerms> snapshot;
    bool needsTime = false;
  };

  relational::ExprPtr within(Surroundings inner, const sqltext::Node& formula);
  std::vector<Term> termsFrom(const sqltext::Node& call, std::size_t first) const;
  void surround(Surroundings& inner, const sqltext::Node& call) const;
  relational::ExprPtr windowed(const sqltext::Node& call);
  relational::ExprPtr total(const sqltext::Node& call);
  relational::ExprPtr conversion(const sqltext::Node& call);
  const Measure& onlyMeasure(const relational::ExprPtr& formula, const std::string& function) const;
  relational::Exprs sumAndCountOf(Measure average);
  relational::ExprPtr select(const Metric& metric);
  relational::ExprPtr add(Measure measure);
  relational::ExprPtr remember(Measure measure);
  relational::ExprPtr timeOf(Source& source, const std::string& metric);
  relational::ExprPtr assumedTimeOf(Source& source, const std::string& metric);

  const Request& request_;
  Surroundings around_;
  std::map<const void*, std::shared_ptr<Source>> sources_;  // By table, or by the metric that is a SELECT.
  std::map<std::pair<const Source*, const sqltext::Node*>, relational::ExprPtr> filters_;
  std::deque<Measure> measures_;
  int calls_ = 0;  // Of metric functions, around the node at hand.
  bool asksToFill_ = false;
};

bool namesMetricTime(const Request& request);

}  // namespace coa::metric
