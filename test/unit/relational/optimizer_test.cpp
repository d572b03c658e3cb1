#include "relational/optimizer.h"

#include <gmock/gmock.h>

#include "base/limits.h"
#include "relational/printer.h"

namespace coa::relational {
namespace {

using testing::HasSubstr;
using testing::Not;

class OptimizerTest : public testing::Test {
 protected:
  // lots(id PRIMARY KEY, code UNIQUE), and claims(id PRIMARY KEY, lot NOT NULL, amount).
  schema::Table lots{{"s", "lots"}, {{"id", TypeKind::Integer, true}, {"code", TypeKind::Text}}, {{0}, {1}}};
  schema::Table claims{
      {"s", "claims"},
      {{"id", TypeKind::Integer, true}, {"lot", TypeKind::Integer, true}, {"amount", TypeKind::Numeric}},
      {{0}}};
  ColumnIds ids;
  Select select;

  static schema::TablePtr shared(const schema::Table& table) { return std::make_shared<const schema::Table>(table); }

  Scan add(const schema::TablePtr& table) {
    Scan scan = ids.scan(table);
    select.from.push_back(makeRelation(scan));
    return scan;
  }

  std::string sql() { return printSql(optimize(makeRelation(select), ids)); }

  std::string selfJoinOn(int column) {
    const schema::TablePtr table = shared(claims);
    const Scan first = add(table);
    const Scan second = add(table);
    select.where = {equal(first.columnAt(column), second.columnAt(column))};
    ids.expose(select, "amount", second.columnAt(2));
    return sql();
  }

  // The claims joined to their lots.
  std::pair<Scan, Scan> joinLots() {
    Scan claim = add(shared(claims));
    Scan lot = add(shared(lots));
    select.where = {equal(claim.columnAt(1), lot.columnAt(0))};
    return {claim, lot};
  }

  std::string totalPerLot() {
    const auto [claim, lot] = joinLots();
    select.groupBy = Exprs{lot.columnAt(1)};
    ids.expose(select, "total", aggregate("sum", {claim.columnAt(2)}, TypeKind::Numeric));
    return sql();
  }
};

TEST_F(OptimizerTest, GroupsOfOneRowNeedNoGrouping) {
  const Scan claim = add(shared(claims));
  select.groupBy = Exprs{claim.columnAt(0)};
  const ExprPtr total = aggregate("sum", {claim.columnAt(2)}, TypeKind::Numeric);
  select.having = {compare(total, ">", integerLiteral(1))};
  ids.expose(select, "total", total);
  EXPECT_EQ(sql(), "SELECT c.amount AS total\nFROM s.claims AS c\nWHERE c.amount > 1");
}

TEST_F(OptimizerTest, NullsOfAUniqueColumnStillFormOneGroup) {
  select.groupBy = Exprs{add(shared(lots)).columnAt(1)};
  ids.expose(select, "lots", aggregate("count", {}, TypeKind::BigInt));
  EXPECT_THAT(sql(), HasSubstr("GROUP BY"));
}

TEST_F(OptimizerTest, ASelfJoinOnAKeyIsOneScan) { EXPECT_EQ(selfJoinOn(0), "SELECT c.amount\nFROM s.claims AS c"); }

TEST_F(OptimizerTest, ASelfJoinOnAnotherColumnStays) { EXPECT_THAT(selfJoinOn(1), HasSubstr("JOIN s.claims")); }

TEST_F(OptimizerTest, AUniqueColumnRemovesDistinctOnlyWhereItIsNotNull) {
  const Scan lot = add(shared(lots));
  ids.expose(select, "code", lot.columnAt(1));
  select.distinct = true;
  EXPECT_THAT(sql(), HasSubstr("DISTINCT"));
  select.where = {isNotNull(lot.columnAt(1))};
  EXPECT_THAT(sql(), Not(HasSubstr("DISTINCT")));
}

TEST_F(OptimizerTest, AParentStaysWithoutAForeignKey) {
  ids.expose(select, "lot", joinLots().second.columnAt(0));
  EXPECT_THAT(sql(), HasSubstr("JOIN s.lots"));
}

TEST_F(OptimizerTest, AForeignKeyRemovesAParentUsedOnlyForItsKey) {
  claims.foreignKeys = {{{1}, lots.name, {"id"}}};
  ids.expose(select, "lot", joinLots().second.columnAt(0));
  EXPECT_EQ(sql(), "SELECT c.lot\nFROM s.claims AS c");
}

TEST_F(OptimizerTest, ALeftJoinToTheSameRowIsAGuardedColumn) {
  const schema::TablePtr table = shared(claims);
  const Scan outer = add(table);
  const Scan inner = ids.scan(table);
  Select optional{.from = {makeRelation(inner)}, .where = {compare(inner.columnAt(1), ">", integerLiteral(5))}};
  const ExprPtr key = ids.expose(optional, "id", inner.columnAt(0));
  ids.expose(select, "amount", ids.expose(optional, "amount", inner.columnAt(2)));
  select.leftJoins = {{makeRelation(optional), {equal(outer.columnAt(0), key)}}};
  EXPECT_EQ(sql(), "SELECT CASE WHEN c.lot > 5 THEN c.amount END AS amount\nFROM s.claims AS c");
}

TEST_F(OptimizerTest, ALargeTableIsGroupedBeforeItMeetsASmallOne) {
  claims.estimatedRows = 1e6;
  lots.estimatedRows = 100;
  EXPECT_THAT(totalPerLot(), HasSubstr("GROUP BY c.lot) AS q"));
}

TEST_F(OptimizerTest, AnAverageOfRealsKeepsItsPrecisionWhenGroupedEarly) {
  claims.estimatedRows = 1e6;
  lots.estimatedRows = 100;
  claims.columns[2].type = TypeKind::Real;
  const auto [claim, lot] = joinLots();
  select.groupBy = Exprs{lot.columnAt(1)};
  ids.expose(select, "mean", aggregate("avg", {claim.columnAt(2)}, TypeKind::Double));
  EXPECT_THAT(sql(), HasSubstr("sum(c.amount::float8)"));
}

TEST_F(OptimizerTest, AnExpressionTooDeepToFreeIsRefused) {
  const auto deepen = [] {
    ExprPtr text = textLiteral("a");
    for (int i = 0; i < limits::kSqlNesting; ++i) {
      text = binary(text, "||", textLiteral("a"), TypeKind::Text);
    }
  };
  EXPECT_THROW(deepen(), base::Error);
}

TEST_F(OptimizerTest, ATableIsNotGroupedEarlyWhenThatSparesLittle) {
  claims.estimatedRows = 1e6;
  lots.estimatedRows = 5e5;
  EXPECT_THAT(totalPerLot(), Not(HasSubstr("GROUP BY c.lot")));
}

TEST_F(OptimizerTest, ARefusalIsRaised) {
  Scan scan = ids.scan(shared(lots));
  scan.refusal = std::make_shared<const base::Error>(sqlstate::kInsufficientPrivilege, "no");
  select.where = {exists(makeRelation(Select{.from = {makeRelation(scan)}}))};
  EXPECT_THROW(raiseRefusals(makeRelation(select)), base::Error);
}

TEST_F(OptimizerTest, InlineValuesStayText) {
  const Scan lot = add(shared(lots));
  select.where = {equal(lot.columnAt(1), parameter(0, TypeKind::Text))};
  EXPECT_THAT(printSql(makeRelation(select), {"a'\\"}), HasSubstr(R"(l.code = E'a''\\')"));
}

}  // namespace
}  // namespace coa::relational
