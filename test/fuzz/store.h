#pragma once

#include <map>
#include <memory>

#include "base/sql_runner.h"
#include "base/version.h"
#include "schema/table.h"

namespace coa::fuzz {

// A published namespace in memory: customers, products, orders and their lines, with a few metrics.
class Store final : public schema::Catalog, public base::SqlRunner {
 public:
  Store();

  std::shared_ptr<const base::Version> version() const { return version_; }
  // What one of the reader's look-ups would find in the columns that it names.
  static std::vector<base::ResultRow> storedValues(const std::string& sql);

  schema::TablePtr table(const schema::TableName& name) override;
  bool sortsByCodePoint() const override { return false; }

  std::vector<base::ResultColumn> describe(const std::string& /*sql*/) override { return {}; }
  std::vector<base::ResultRow> run(const std::string& /*sql*/) override { return {}; }

 private:
  std::map<schema::TableName, schema::TablePtr> tables_;
  std::shared_ptr<const base::Version> version_;
};

Store& store();

}  // namespace coa::fuzz
