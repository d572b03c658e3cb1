#pragma once

#include <string>
#include <vector>

#include "rewrite/context.h"

namespace coa::rewrite {

// Fresh scans of the live tables under one rule. If the caller may not read a column that is asked for, or it is gone,
// the scan carries the refusal, which is raised only if the rule turns out to matter.
class LogicalTables {
 public:
  LogicalTables(const mapping::Rule& rule, Context& context);

  // A column of one of the rule's tables or queries.
  ExprPtr column(std::size_t table, const std::string& name);
  ExprPtr rowNumber(std::size_t table) const {
    return sql::column(scans_[firstScans_[table]].rowNumberId(), TypeKind::BigInt);
  }
  bool readable() const { return readable_; }
  // The scans and what joins them.
  sql::Select block() &&;

 private:
  void open(const mapping::RuleTable& table);
  void openParts(const mapping::SqlQuery& query);
  Exprs conditionsOf(const mapping::SqlQuery& query, std::size_t first);
  sql::Scan scanOf(const schema::TableName& name);
  sql::Scan opaqueScan(const mapping::SqlQuery& query);
  ExprPtr columnOf(sql::Scan& scan, const std::string& name);
  ExprPtr valueOf(const mapping::SqlFragment& fragment, std::size_t firstScan);
  void refuse(sql::Scan& scan, std::string_view sqlState, std::string message);

  const mapping::Rule& rule_;
  Context& context_;
  std::vector<sql::Scan> scans_;
  std::vector<std::size_t> firstScans_;  // For each of the rule's tables.
  Exprs conditions_;
  bool readable_ = true;
};

}  // namespace coa::rewrite
