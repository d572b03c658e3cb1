#pragma once

#include <map>
#include <string>
#include <vector>

#include "reader/reader.h"
#include "reader/sql/expressions.h"

namespace coa::reader {

// What all the blocks of one statement share.
struct Statement {
  const Model& model;
  metric::Library& library;
  schema::Catalog& catalog;
  const Request& request;
  relational::ColumnIds ids;
  bool isOpaque = false;  // It has parts that the rewrites must not touch.
};

// One SELECT, and the rows that it has joined so far. It joins only what has one row for each of its own, unless it is
// told to reach further; any other condition becomes an EXISTS.
class Block {
 public:
  Block(Statement& statement, int root) : statement_(statement), root_(root) {}

  relational::Select& select() { return select_; }
  const relational::Scan& reach(const Path& path);
  // Of a column, or a formula of columns.
  relational::ExprPtr valueOf(const Term& term);
  // What tells apart the rows, or the values, that a term stands for.
  relational::Exprs identityOf(const Term& term);
  void require(const Conditions& conditions);
  // The same as an expression, which joins nothing.
  relational::ExprPtr holds(const Conditions& conditions);
  // What the test's subject is compared with is joined to this block.
  relational::ExprPtr passes(const Condition& test, const relational::ExprPtr& subject);

 private:
  relational::Scan scanOf(int table);
  static relational::ExprPtr cellOf(const relational::Scan& scan, const std::string& column);
  static relational::ExprPtr guardedSql(const relational::Scan& scan, const ontology::Condition& condition);
  relational::ExprPtr computedAt(const Term& term);
  const Path& nearestTo(const Path& path) const;
  Path placeOf(const Condition& condition) const;
  Block inner() const;
  relational::ExprPtr asExistence() &&;
  relational::Exprs testsOf(const Conditions& conditions, bool mayJoin);
  relational::ExprPtr testHere(const Condition& condition);
  relational::ExprPtr scopeHolds(const Condition& scope);
  relational::ExprPtr isAmong(const Condition& among);

  Statement& statement_;
  int root_;
  std::map<Path, relational::Scan> nodes_;
  std::map<std::pair<Path, int>, relational::ExprPtr> computed_;
  relational::Select select_;
  bool mayRepeat_ = false;  // Nothing counts its rows.
};

// A Select whose outputs are those of an inner query, with each row as its identity.
relational::Select innerSelect(Statement& statement, const Query& query);
// A query with the key of a computed dimension's table, and then its value.
schema::TablePtr valuesOfDimension(Statement& statement, const Column& dimension);
// The columns that tell the rows of a table apart. Empty when none do.
std::vector<int> identifyingColumns(const Table& table);
Inexpressible lacksIdentity(const Table& table);

}  // namespace coa::reader
