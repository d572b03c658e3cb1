#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/version.h"
#include "metric/definition.h"
#include "metric/model.h"
#include "sqltext/expression.h"

namespace coa::metric {

struct Metric {
  explicit Metric(Definition source);

  Definition definition;
  bool isSelect = false;  // The expression is a whole SELECT, and is not parsed here.
  sqltext::Node expression;
  std::optional<sqltext::Node> filter;
  std::optional<sqltext::Node> timeColumn;
};

// What metrics need from one version, read and parsed on first use. It holds nothing that depends on the caller.
class Library {
 public:
  explicit Library(const base::Version& version) : version_(version) {}

  const base::Version& version() const { return version_; }
  // The metric of that name, or else the one whose name SQL would fold to it. Null when there is none.
  const Metric* find(const std::string& name);
  // The same, but an error with the nearest names in place of null.
  const Metric& named(const std::string& name);
  const Model& model() { return loadedModel(); }
  const sqltext::Node& expressionOf(const ComputedDimension& dimension);

  // Stands in for what is published under that name, if anything, so that it can be tried before it is published.
  void propose(Definition definition);
  void propose(const ComputedDimension& dimension);

 private:
  Model& loadedModel();
  std::optional<base::Item> read(const std::string& name) const;

  const base::Version& version_;
  std::map<std::string, Metric> metrics_;
  std::map<std::string, const Metric*> otherNames_;  // Null for one that names no metric.
  std::map<std::string, sqltext::Node> expressions_;
  std::unique_ptr<Model> model_;
};

}  // namespace coa::metric
