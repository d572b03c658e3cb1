#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "base/version.h"
#include "metric/definition.h"
#include "sqltext/expression.h"

namespace coa::metric {

struct Metric {
  explicit Metric(Definition source);

  Definition definition;
  sqltext::Node expression;
  std::optional<sqltext::Node> filter;
  std::optional<sqltext::Node> timeColumn;
};

// The tables that a version maps, each with the columns that it maps.
using PublishedTables = std::map<schema::TableName, std::set<std::string>>;

// What metrics need from one version, read and parsed on first use. It holds nothing that depends on the caller.
class Library {
 public:
  explicit Library(const base::Version& version) : version_(version) {}

  const base::Version& version() const { return version_; }
  // Null when there is none.
  const Metric* find(const std::string& name);
  // Stands in for the published metric of that name, if any, so that a definition can be tried before it is published.
  void propose(Definition definition);
  const PublishedTables& tables();

 private:
  const base::Version& version_;
  std::map<std::string, Metric> metrics_;
  std::optional<PublishedTables> tables_;
};

}  // namespace coa::metric
