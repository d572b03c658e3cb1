#include <gmock/gmock.h>

#include "base/error.h"
#include "base/listed_version.h"
#include "ontology/terms.h"
#include "reader/language/language.h"
#include "reader/reader.h"
#include "relational/printer.h"

namespace coa::reader {
namespace {

using testing::HasSubstr;

constexpr std::string_view kSpanish = R"(
[language]
code = es
script = Latn
stemmer = spanish

[words]
Skip = ¿|?|el|la|los|las|hay|cuál es
Count = cuántos|cuántas|número de
AggregateAfter Average = medio|media
Prep +Relating +Preposition = de|del|con
Per +Breakdown = por
Op +Numeric Greater = mayor que|
  superior a

[rules]
N = Thing|Field.1
N = Count N.1 > count
N = N.1 AggregateAfter > aggregate
Cmp = Op Num.1 > compare
Cond = N.1 Cmp.2 > test
Group = Per N.1 > group
M = Prep N|Cond.1 > restrict
M = Group.1 > restrict
Question = N.1
Question = N.1 M.2 > attach

[lore]
synonyms = paquete>parcel
synonyms = peso>weight
synonyms = almacén>depot

[sentences]
count = número de {0}
)";

class Parcels final : public schema::Catalog {
 public:
  schema::TablePtr table(const schema::TableName& /*name*/) override { return table_; }
  bool sortsByCodePoint() const override { return true; }

  std::vector<base::Item> items() const {
    ontology::Shape shape{.iri = "http://x/ParcelShape", .targetClass = "http://x/Parcel", .table = table_->name};
    for (const schema::Column& column : table_->columns) {
      const std::string type = column.type.isInteger() ? "integer" : "string";
      shape.properties.push_back({.property = "http://x/" + column.name,
                                  .label = column.name,
                                  .columns = {column.name},
                                  .datatype = "http://www.w3.org/2001/XMLSchema#" + type});
    }
    const ontology::Class rows{.iri = shape.targetClass, .label = "parcel", .table = table_->name, .key = {"id"}};
    return {ontology::toItem(shape), ontology::toItem(rows)};
  }

 private:
  schema::TablePtr table_ = std::make_shared<const schema::Table>(schema::Table{
      {"post", "parcels"},
      {{"id", schema::TypeKind::Integer}, {"weight", schema::TypeKind::Integer}, {"depot", schema::TypeKind::Text}}});
};

class ThirdLanguage : public testing::Test {
 protected:
  static void SetUpTestSuite() { addLanguage(kSpanish); }

  static Reading readingOf(const std::string& question) {
    Parcels catalog;
    const base::ListedVersion version(catalog.items());
    metric::Library library(version);
    Knowledge knowledge(library);
    const auto findNothing = [](const std::string& /*sql*/, int /*time*/) { return std::vector<base::ResultRow>(); };
    return read({.question = question, .now = "2025-05-14"}, knowledge, {catalog, findNothing});
  }

  static std::string sqlOf(const std::string& question) {
    const Reading reading = readingOf(question);
    EXPECT_EQ(reading.outcome, Outcome::Understood) << question << ": " << reading.sentence;
    return reading.query ? relational::printSql(reading.query) : question;
  }
};

TEST_F(ThirdLanguage, IsToldFromOthersOfItsScriptByItsWords) {
  EXPECT_EQ(languageOf("¿Cuántos paquetes hay?").code, "es");
  EXPECT_EQ(languageOf("How many parcels are in Puerto de la Cruz?").code, "en");
  EXPECT_EQ(languageOf("parcels").code, "en");
  EXPECT_EQ(languageOf("parcel 수는?").code, "ko");
}

TEST_F(ThirdLanguage, GivesTheQueriesThatEnglishDoes) {
  EXPECT_EQ(sqlOf("¿Cuántos paquetes hay?"), sqlOf("How many parcels are there?"));
  EXPECT_EQ(sqlOf("peso medio por almacén"), sqlOf("average weight per depot"));
  EXPECT_EQ(sqlOf("número de paquetes con peso mayor que 10"), sqlOf("number of parcels weighing over 10"));
}

TEST_F(ThirdLanguage, FindsFormsWithItsOwnStemmer) {
  EXPECT_EQ(sqlOf("número de paquetes por almacenes"), sqlOf("number of parcels per depot"));
}

TEST_F(ThirdLanguage, BorrowsTheSentencesThatItLacks) {
  EXPECT_EQ(readingOf("¿Cuántos paquetes hay?").words, "Número de parcel.");
  EXPECT_THAT(readingOf("¿Cuántos paquetes rotos hay?").sentence, HasSubstr("I do not know \"rotos\""));
}

TEST(LanguageText, NamesWhatItCannotRead) {
  EXPECT_THAT([] { parseLanguage("[words]\nOp +Numerical = over"); },
              testing::Throws<base::Error>(testing::Property(&base::Error::message, HasSubstr("Numerical"))));
}

}  // namespace
}  // namespace coa::reader
