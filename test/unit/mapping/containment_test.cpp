#include "mapping/containment.h"

#include <gmock/gmock.h>

namespace coa::mapping {
namespace {

using schema::TypeKind;
using testing::ElementsAre;

// Each order may name a customer.
class OrderCatalog final : public schema::Catalog {
 public:
  schema::Table customers{{"s", "customers"}, {{"id", TypeKind::Integer, true}, {"city", TypeKind::Text}}};
  schema::Table orders{{"s", "orders"}, {{"customer", TypeKind::Integer}}, {}, {{{0}, {"s", "customers"}, {"id"}}}};

  schema::TablePtr table(const schema::TableName& name) override {
    return {schema::TablePtr(), name.name == "orders" ? &orders : &customers};
  }
  bool sortsByCodePoint() const override { return true; }
};

Rule customersIn(const std::string& table, const std::string& column) {
  Rule rule{table,
            {{{"s", table}}},
            ruleTerm({TermMap::Source::Template, rdf::TermKind::Iri, "x:c/{" + column + "}"}),
            constantIri(rdf::kType),
            constantIri("x:Customer")};
  rule.entailed = true;
  return rule;
}

Rule customersWhere(const std::string& condition) {
  Rule rule = customersIn("customers", "alias");
  rule.tables[0].query = std::make_shared<const SqlQuery>(SqlQuery{.tables = {{"s", "customers"}},
                                                                   .columns = {{"alias", {{}, {{0, "id"}}}}},
                                                                   .conditions = {{{"", condition}, {{0, "city"}}}}});
  return rule;
}

TEST(Containment, DropsARuleWithMoreConditions) {
  const Rule all = customersIn("customers", "id");
  const Rule oslo = customersWhere(" = 'Oslo'");
  const Rule bergen = customersWhere(" = 'Bergen'");
  Rule withCity = all;
  withCity.unusedTerms.push_back(ruleTerm({TermMap::Source::Column, rdf::TermKind::Literal, "city"}));
  RuleShapes shapes;
  EXPECT_THAT(Containment(shapes).withoutContained({&oslo, &withCity, &all, &bergen}), ElementsAre(&all));
  EXPECT_THAT(Containment(shapes).withoutContained({&oslo, &bergen}), ElementsAre(&oslo, &bergen));
  EXPECT_EQ(shapes.of(oslo).frame, shapes.of(bergen).frame);
}

TEST(Containment, KeepsRulesOfOtherColumnsOrGraphs) {
  const Rule byId = customersIn("customers", "id");
  const Rule byCity = customersIn("customers", "city");
  Rule elsewhere = byId;
  elsewhere.graph = constantIri("x:g");
  RuleShapes shapes;
  EXPECT_EQ(Containment(shapes).withoutContained({&byId, &byCity, &elsewhere}).size(), 3);
}

TEST(Containment, UsesAForeignKeyOnlyWhereTheCallerCanRelyOnIt) {
  const Rule parent = customersIn("customers", "id");
  const Rule child = customersIn("orders", "customer");
  RuleShapes shapes;
  const auto keptWith = [&](const auto& change) {
    OrderCatalog catalog;
    change(catalog);
    return Containment(shapes, &catalog).withoutContained({&child, &parent}).size();
  };
  EXPECT_EQ(Containment(shapes).withoutContained({&child, &parent}).size(), 2);
  EXPECT_EQ(keptWith([](OrderCatalog&) {}), 1);
  EXPECT_EQ(keptWith([](OrderCatalog& catalog) { catalog.orders.readable = false; }), 1);
  EXPECT_EQ(keptWith([](OrderCatalog& catalog) { catalog.orders.foreignKeys.clear(); }), 2);
  EXPECT_EQ(keptWith([](OrderCatalog& catalog) { catalog.customers.columns[0].readable = false; }), 2);
  EXPECT_EQ(keptWith([](OrderCatalog& catalog) { catalog.customers.columns[0].type = TypeKind::Double; }), 2);
}

}  // namespace
}  // namespace coa::mapping
