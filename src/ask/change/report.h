#pragma once

#include <string>
#include <vector>

#include "ask/change/findings.h"

// The sentences of an explanation.
namespace coa::ask {

class ChangeReport {
 public:
  explicit ChangeReport(const ChangeWords& words) : words_(words) {}

  void add(std::string_view key, std::initializer_list<std::string_view> arguments = {});
  void addWhole(const Subject& subject, const Comparison& periods, const Contribution& whole, int premise);
  // They are ranked, and there is one at least.
  void addFindings(const std::vector<Finding>& findings, const Contribution& whole);
  const std::string& text() const { return text_; }

  // A code comes with its meaning.
  std::string sayValue(const Splitter& splitter, const Contribution& part) const;

 private:
  std::string sayPart(const Finding& finding, const Contribution& part, const Contribution& whole) const;
  std::string sayFigure(const std::optional<double>& figure) const;

  const ChangeWords& words_;
  std::string text_;
};

// The largest contributions as bars, less their data.
std::string contributionChart(const std::string& dimension, const ChangeWords& words);

}  // namespace coa::ask
