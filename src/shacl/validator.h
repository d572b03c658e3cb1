#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "mapping/rules.h"
#include "shacl/checks.h"
#include "shacl/result.h"

// SHACL to SPARQL algebra, which the one compiler turns into SQL.
namespace coa::shacl {

struct Options {
  bool reasoning = false;
  std::optional<std::int64_t> mostPerConstraint;
  std::optional<std::vector<std::string>> only;  // Shapes or target classes, by IRI or local name.
};

using Row = std::vector<std::optional<Term>>;
using RowSink = std::function<void(const Row&)>;
// Runs SQL in the form rewrite::ResultForm::Terms, as the caller.
using QueryRunner = std::function<void(const std::string& sql, std::size_t terms, const RowSink&)>;

class Validator {
 public:
  Validator(const ShapesDocument& shapes, const std::shared_ptr<const base::Version>& version, schema::Catalog& catalog,
            QueryRunner run, Options options);

  bool hasTargets() const { return !targeted_.empty(); }
  void validate(const std::function<void(const Result&)>& report);
  // Each constraint's SQL, which is not run. The result says what is alike in all its results.
  void explain(const std::function<void(const Result&, const std::string& sql)>& use);

 private:
  void keepOnly(const std::vector<std::string>& names);
  void compileChecks(rewrite::ResultForm form, const std::function<void(const Check&, const std::string& sql)>& use);
  std::string sqlOf(rewrite::Request request);
  const std::vector<Term>& subclassesOf(const Term& type);
  Result commonResult(const Check& check) const;

  std::string baseIri_;
  std::string vocabularyIri_;
  ShapesGraph graph_;
  mapping::RuleIndex rules_;
  schema::Catalog& catalog_;
  QueryRunner run_;
  Options options_;
  std::vector<std::pair<Term, std::vector<Term>>> targeted_;
  std::optional<std::multimap<Term, Term>> statedSubclasses_;
  std::map<Term, std::vector<Term>> subclasses_;
};

}  // namespace coa::shacl
