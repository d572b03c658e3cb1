#include "shacl/result.h"

#include "rdf/ntriples.h"
#include "shacl/limits.h"

namespace coa::shacl {

std::string plainText(const Term& term) { return term.kind == rdf::TermKind::Blank ? "_:" + term.text : term.text; }

std::string shortText(const Term& term) {
  return term.text.starts_with(rdf::kSh) ? term.text.substr(rdf::kSh.size()) : plainText(term);
}

void checkReportSize(std::string_view part) {
  if (part.size() > limits::kReportBytes) {
    throw base::Error(sqlstate::kProgramLimitExceeded, "validation report is too large")
        .withDetail("The limit is " + std::to_string(limits::kReportBytes >> 20) + " MB.")
        .withHint("Use coa.violations(), or the option \"max_per_constraint\".");
  }
}

void Report::add(const Result& result) {
  const auto addTerm = [this](std::string_view property, const std::optional<Term>& term) {
    if (term) {
      results_ += " ;\n    sh:" + std::string(property) + " ";
      rdf::appendTerm(results_, *term);
    }
  };
  results_ += " ;\n  sh:result [\n    a sh:ValidationResult";
  addTerm("focusNode", result.focus);
  if (result.path) {
    results_ += " ;\n    sh:resultPath " + pathTurtle(*result.path);
  }
  addTerm("value", result.value);
  for (const Term& message : result.messages) {
    addTerm("resultMessage", message);
  }
  addTerm("resultSeverity", result.severity);
  addTerm("sourceConstraintComponent", result.component);
  addTerm("sourceConstraint", result.constraint);
  addTerm("sourceShape", result.shape);
  results_ += "\n  ]";
  checkReportSize(results_);
}

std::string Report::finish() const {
  return "@prefix sh: <" + std::string(rdf::kSh) + "> .\n\n[] a sh:ValidationReport ;\n  sh:conforms " +
         (results_.empty() ? "true" : "false") + results_ + " .\n";
}

}  // namespace coa::shacl
