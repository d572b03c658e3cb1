#pragma once

#include <optional>
#include <string>

#include "metric/interchange/element.h"
#include "metric/interchange/plan.h"

// The parts that OSI's models, datasets, fields, relationships and metrics have in common.
namespace coa::metric::interchange {

// coa's own extension is {"coa": {...}} under this vendor, which every version of the schema allows.
inline constexpr const char* kOwnVendor = "COMMON";
inline constexpr const char* kOwnKey = "coa";

struct OsiParts {
  explicit OsiParts(const Element& element);

  // The expression in the dialect nearest to PostgreSQL's. Having none that can be used throws Unsupported.
  const std::string& sql() const;
  // Whether coa's extension still stands for it. Whoever edits an exported expression means the edit to count.
  bool isAsExported() const;
  // Adds a row for what `kept` holds.
  void reportKept(const std::string& kind, const Element& element, Report& report) const;

  Words words;
  std::optional<std::string> expression;
  std::string dialect;
  bool foreignSql = false;
  Json own = Json::object();  // coa's extension.
  Json aws = Json::object();  // That of AWS's Context Ontology Accelerator.
  Json databricks = Json::object();
  Json kept = Json::object();

 private:
  void readContext(const Element& context);
  void readDialects(const Element& element);
  void readExtension(const Element& extension);
};

// Empty when the member is missing or is not text.
std::optional<std::string> textIn(const Json& object, const char* key);

}  // namespace coa::metric::interchange
