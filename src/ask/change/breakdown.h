#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "ask/change/subject.h"

namespace coa::ask {

// One value of a splitter, or the whole. Each pair is before and after.
struct Contribution {
  std::optional<std::string> value;
  std::array<std::optional<double>, 2> figures;
  double amount = 0;                // Its part of the whole change. The parts add up to that.
  std::array<double, 2> weights{};  // Its share of the whole, or for a ratio of the denominator.
  std::string iri;                  // Of a row.
};

struct Split {
  std::vector<Contribution> largest;  // In the direction of the change.
  double values = 0;
  // Of the numerator and then the denominator, over all the values. They match the whole's only if the split is sound.
  std::array<double, 4> sums{};
};

// The change of a subject between two periods, by one splitter. With no keys, it is the whole.
class Breakdown {
 public:
  // Throws base::Error where the metric compiler does.
  Breakdown(const Subject& subject, Splitter splitter, const Comparison& periods);

  const Splitter& splitter() const { return splitter_; }
  bool isRatio() const { return isRatio_; }
  bool isNumber() const { return isNumber_; }
  bool onlyAdds() const { return onlyAdds_; }
  bool repeatsRows() const { return repeatsRows_; }

  // The rows of an answer.
  Statement statement() const;
  Split run(Database& database, const TimeLimit& limit, bool rose) const;

 private:
  std::string valueSql() const;
  std::string contributionsSql() const;

  Splitter splitter_;
  std::array<std::string, 2> sources_;
  bool isRatio_ = false;
  bool isNumber_ = false;
  bool onlyAdds_ = false;
  bool repeatsRows_ = false;
};

}  // namespace coa::ask
