#include "rewrite/constants.h"

#include <gmock/gmock.h>

#include "rdf/xsd.h"

namespace coa::rewrite {
namespace {

using testing::ElementsAre;
using testing::Optional;

ConstantTerms iris(std::initializer_list<const char*> texts) {
  ConstantTerms terms;
  for (const char* text : texts) {
    terms.push_back(rdf::Term::iri(text));
  }
  return terms;
}

std::optional<std::string> asSmallInt(std::string_view text) {
  return rdf::toSqlInput(text, schema::TypeKind::SmallInt);
}

TEST(Specialization, FitsConstantsThatConvertAlike) {
  const ConstantTerms first = iris({"5"});
  Constants constants(first);
  ASSERT_TRUE(constants.bind(0, "key", schema::TypeKind::SmallInt, asSmallInt));
  const Specialization plan = constants.takeSpecialization();
  EXPECT_THAT(plan.parametersFor(iris({"7"})), Optional(ElementsAre("7")));
  EXPECT_FALSE(plan.parametersFor(iris({"70000"})));
}

TEST(Specialization, RemembersAFailedConversion) {
  const ConstantTerms first = iris({"x"});
  Constants constants(first);
  ASSERT_FALSE(constants.bind(0, "key", schema::TypeKind::SmallInt, asSmallInt));
  const Specialization plan = constants.takeSpecialization();
  EXPECT_TRUE(plan.parametersFor(iris({"y"})));
  EXPECT_FALSE(plan.parametersFor(iris({"7"})));
}

TEST(Specialization, PinsOnlyWhatThePrefixTestsSaw) {
  const ConstantTerms first = iris({"lot/1"});
  Constants constants(first);
  EXPECT_TRUE(constants.startsWith(0, "lot/"));
  EXPECT_FALSE(constants.startsWith(0, "part/"));
  const Specialization plan = constants.takeSpecialization();
  EXPECT_TRUE(plan.parametersFor(iris({"lot/22"})));
  EXPECT_FALSE(plan.parametersFor(iris({"part/1"})));
}

TEST(Specialization, TextThatEndsInsideAPrefixIsPinnedWhole) {
  const ConstantTerms first = iris({"lo"});
  Constants constants(first);
  EXPECT_FALSE(constants.startsWith(0, "lot/"));
  EXPECT_FALSE(constants.takeSpecialization().parametersFor(iris({"lot/1"})));
}

TEST(Specialization, KeepsTwoConstantsEqual) {
  const ConstantTerms first = iris({"a", "a"});
  Constants constants(first);
  EXPECT_EQ(constants.firstEqual(0), constants.firstEqual(1));
  const Specialization plan = constants.takeSpecialization();
  EXPECT_TRUE(plan.parametersFor(iris({"b", "b"})));
  EXPECT_FALSE(plan.parametersFor(iris({"a", "b"})));
}

}  // namespace
}  // namespace coa::rewrite
