#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shacl/path.h"

namespace coa::shacl {

// https://www.w3.org/TR/shacl/#results-validation-result
struct Result {
  Term focus;
  std::optional<Path> path;
  std::optional<Term> value;
  Term severity;
  Term component;
  Term shape;
  std::optional<Term> constraint;
  std::vector<Term> messages;
};

// A term as a column holds it: an IRI or a lexical form as it is, and a blank node after "_:".
std::string plainText(const Term& term);
// The same, less the namespace of SHACL's own terms.
std::string shortText(const Term& term);

// Raises if this much of a report is past the limit.
void checkReportSize(std::string_view part);

// A validation report in Turtle.
class Report {
 public:
  void add(const Result& result);
  std::string finish() const;

 private:
  std::string results_;
};

}  // namespace coa::shacl
