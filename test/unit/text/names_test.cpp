#include "text/names.h"

#include <gtest/gtest.h>

#include <map>

namespace coa::text {
namespace {

using Spellings = std::map<std::string, std::string>;

void expectClassNames(const Spellings& expected) {
  for (const auto& [table, name] : expected) {
    EXPECT_EQ(upperCamel(withSingularEnd(splitName(table))), name) << table;
  }
}

void expectPropertyNames(const Spellings& expected) {
  for (const auto& [column, name] : expected) {
    EXPECT_EQ(lowerCamel(splitName(column)), name) << column;
  }
}

TEST(Names, EverySpellingOfATableGivesOneClass) {
  for (const char* table : {"invoice_lines", "InvoiceLine", "invoiceLines", "INVOICE_LINES", " Invoice  Lines ",
                            "invoice-line", "_invoice__lines_"}) {
    expectClassNames({{table, "InvoiceLine"}});
  }
}

TEST(Names, RegularPluralsLoseTheirEnding) {
  expectClassNames({{"categories", "Category"},
                    {"addresses", "Address"},
                    {"statuses", "Status"},
                    {"boxes", "Box"},
                    {"batches", "Batch"},
                    {"warehouses", "Warehouse"},
                    {"causes", "Cause"},
                    {"buses", "Bus"},
                    {"movies", "Movie"},
                    {"caches", "Cache"},
                    {"coaches", "Coach"},
                    {"sizes", "Size"},
                    {"shoes", "Shoe"},
                    {"heroes", "Hero"},
                    {"menus", "Menu"},
                    {"skus", "Sku"},
                    {"ties", "Tie"},
                    {"keys", "Key"},
                    {"purchases", "Purchase"},
                    {"aliases", "Alias"},
                    {"metrics", "Metric"}});
}

TEST(Names, IrregularPluralsAreKnown) {
  expectClassNames({{"people", "Person"},
                    {"salespeople", "Salesperson"},
                    {"order_children", "OrderChild"},
                    {"analyses", "Analysis"},
                    {"diagnoses", "Diagnosis"},
                    {"indices", "Index"},
                    {"shelves", "Shelf"},
                    {"quizzes", "Quiz"},
                    {"salesmen", "Salesman"}});
}

TEST(Names, WordsThatOnlyLookPluralStay) {
  expectClassNames({{"series", "Series"},
                    {"staff", "Staff"},
                    {"news", "News"},
                    {"status", "Status"},
                    {"address", "Address"},
                    {"analysis", "Analysis"},
                    {"specimen", "Specimen"},
                    {"sms", "Sms"},
                    {"logistics", "Logistics"},
                    {"cars_data", "CarsData"},
                    {"s", "S"}});
}

TEST(Names, AcronymsStayWhole) {
  expectClassNames({{"HTTPLogs", "HTTPLog"}, {"shortURLs", "ShortURL"}, {"customer_SMS", "CustomerSMS"}});
  expectPropertyNames(
      {{"CustomerID", "customerID"}, {"HTTPStatus", "httpStatus"}, {"ID", "id"}, {"CUST_NM", "custNm"}});
}

TEST(Names, LettersOfEveryScriptSurvive) {
  expectClassNames(
      {{"보증_클레임", "보증클레임"}, {"VIP고객", "VIP고객"}, {"заказы", "Заказы"}, {"équipes", "Équipe"}});
  expectPropertyNames({{"고객_id", "고객Id"}, {"고객ID", "고객ID"}, {"Größe", "größe"}, {"ग्राहक", "ग्राहक"}});
}

TEST(Names, DecomposedLettersAreComposed) {
  expectPropertyNames({{"cafe\u0301", "caf\u00e9"}, {"\u1100\u1161", "\uAC00"}});
}

TEST(Names, PunctuationIsDroppedAndDigitsKept) {
  expectPropertyNames({{"unit price ($)", "unitPrice"},
                       {"address_2", "address2"},
                       {"2020 total", "2020Total"},
                       {"a\"; DROP", "aDROP"},
                       {"?", "unnamed"},
                       {"", "unnamed"}});
}

TEST(Names, DelimitingDoublesQuotes) { EXPECT_EQ(delimited("a\"b"), R"("a""b")"); }

}  // namespace
}  // namespace coa::text
