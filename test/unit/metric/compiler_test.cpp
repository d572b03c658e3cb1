#include "metric/compiler.h"

#include <gmock/gmock.h>

#include "metric/shop.h"
#include "relational/printer.h"

namespace coa::metric {
namespace {

using testing::HasSubstr;

class MetricCompiler : public testing::Test {
 public:
  std::string sqlOf(std::vector<std::string> metrics) {
    Library library(shop);
    return relational::printSql(compile({std::move(metrics)}, library, shop).relation);
  }

  std::string stateOf(const Definition& definition) {
    try {
      shop.define(definition);
    } catch (const base::Error& error) {
      return error.sqlState();
    }
    return "00000";
  }

  Nature natureOf(const std::string& expression) { return shop.define({"m", expression})[0].nature; }

  Shop shop;
};

TEST_F(MetricCompiler, AFilterOfEveryMeasureGoesToWhere) {
  shop.define({.name = "paid", .expression = "sum(amount)", .filter = "status = 'P'"});
  EXPECT_EQ(sqlOf({"paid"}), "SELECT pg_catalog.sum(o.amount) AS paid\nFROM shop.orders AS o\nWHERE o.status = 'P'");
}

TEST_F(MetricCompiler, MetricsOfOneTableShareItsScan) {
  shop.define({.name = "paid", .expression = "sum(amount)", .filter = "status = 'P'"});
  shop.define({"n", "count(orders)"});
  EXPECT_EQ(sqlOf({"paid", "n"}),
            "SELECT pg_catalog.sum(o.amount) FILTER (WHERE o.status = 'P') AS paid, pg_catalog.count(*) AS n\n"
            "FROM shop.orders AS o");
}

TEST_F(MetricCompiler, ARatioIsExactAndNeverFails) {
  shop.define({"ratio", "sum(quantity) / count(*)"});
  EXPECT_EQ(sqlOf({"ratio"}),
            "SELECT pg_catalog.sum(o.quantity)::numeric / NULLIF(pg_catalog.count(*), 0) AS ratio\n"
            "FROM shop.orders AS o");
}

TEST_F(MetricCompiler, EachTableIsAggregatedOnItsOwn) {
  shop.define({"conversion", "count(orders.*) / count(visits.*)"});
  EXPECT_THAT(sqlOf({"conversion"}), testing::AllOf(HasSubstr("FROM shop.orders AS o) AS q\nCROSS JOIN ("),
                                                    HasSubstr("FROM shop.visits AS v) AS q2")));
}

TEST_F(MetricCompiler, NatureFollowsTheFormula) {
  EXPECT_EQ(natureOf("count(orders.id)"), Nature::RowCount);
  EXPECT_EQ(natureOf("count(orders.status)"), Nature::Count);
  EXPECT_EQ(natureOf("count(*) FILTER (WHERE amount > 1)"), Nature::Count);
  EXPECT_EQ(natureOf("count(orders) + count(visits)"), Nature::Count);
  EXPECT_EQ(natureOf("coalesce(sum(quantity), 0)"), Nature::WholeSum);
  EXPECT_EQ(natureOf("sum(quantity) / 12"), Nature::Sum);
  EXPECT_EQ(natureOf("round(avg(amount), 2)"), Nature::Average);
  EXPECT_EQ(natureOf("sum(amount) / count(*)"), Nature::Other);
}

TEST_F(MetricCompiler, ReplacingAMetricRenewsItsFormulas) {
  shop.define({"a", "sum(amount)"});
  shop.define({"b", "a"});
  shop.define({"c", "b"});
  const std::vector<Definition> change = shop.define({"a", "avg(seconds)"});
  ASSERT_EQ(change.size(), 3U);
  EXPECT_EQ(change[2].nature, Nature::Average);
  EXPECT_EQ(change[2].tables.at(0).name, "visits");
  EXPECT_EQ(stateOf({"a", "c + 1"}), "42P17");
}

TEST_F(MetricCompiler, FormulasCannotGrowWithoutBound) {
  shop.define({"m0", "count(orders)"});
  std::string state = "00000";
  for (int i = 1; i < 40 && state == "00000"; ++i) {
    const std::string before = "m" + std::to_string(i - 1);
    state = stateOf({"m" + std::to_string(i), before + " + " + before});
  }
  EXPECT_EQ(state, "54001");
}

}  // namespace
}  // namespace coa::metric
