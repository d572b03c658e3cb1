#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/sql_runner.h"
#include "base/version.h"
#include "metric/definition.h"
#include "metric/library.h"
#include "schema/table.h"

namespace coa::metric {

// Checks new or replaced definitions, which may name each other. Propose them all, check each, and publish once.
class Checker {
 public:
  Checker(const base::Version& version, schema::Catalog& catalog, base::SqlRunner& runner);

  // These raise what is wrong with a definition's own text.
  void propose(const Definition& definition);
  void propose(const ComputedDimension& dimension);

  Definition check(const std::string& metric);
  void check(const schema::TableName& table, const std::string& dimension);
  // The published metrics that are computed from those checked so far.
  void checkDependents();

  // Of all that has been checked.
  const std::vector<base::Item>& items() const { return items_; }
  std::string upserts() const { return upsertsOf(items_); }
  const std::vector<base::Error>& warnings() const { return warnings_; }

 private:
  Definition complete(Definition definition);
  void add(base::Item item);
  void checkAgain(const base::Item& item);

  Library library_;
  schema::Catalog& catalog_;
  base::SqlRunner& runner_;
  std::vector<base::Item> items_;
  std::map<std::pair<std::string, std::string>, std::size_t> places_;  // In items_, by kind and name.
  std::vector<base::Error> warnings_;
};

}  // namespace coa::metric
