#include "ask/reader.h"

#include <gmock/gmock.h>

#include <random>

#include "ask/wording.h"
#include "metric/shop.h"

namespace coa::ask {
namespace {

using testing::HasSubstr;

const Lexicon& shopLexicon() {
  static const Lexicon kLexicon = [] {
    metric::Shop shop;
    shop.define({.name = "order_count", .expression = "count(orders)", .synonyms = {"주문 건수"}});
    shop.define({.name = "revenue", .expression = "sum(amount)", .synonyms = {"매출", "sales", "turnover"}});
    shop.define({.name = "net_revenue", .expression = "sum(amount) * 0.9", .synonyms = {"순매출", "turnover"}});
    shop.define({.name = "unitsSold", .expression = "sum(quantity)", .synonyms = {"판매량", "profit and loss"}});
    shop.define({.name = "order value", .expression = "avg(amount)", .synonyms = {"객단가"}});
    shop.define({.name = "margin %", .expression = "net_revenue / revenue", .synonyms = {"profit", "loss"}});
    shop.define({.name = "traffic", .expression = "count(visits)", .synonyms = {"방문량", "revenue"}});
    shop.define(
        {.name = "bounces", .expression = "count(*)", .filter = "seconds < 5", .synonyms = {"number of short visits"}});
    return Lexicon(shop);
  }();
  return kLexicon;
}

// The metrics of an answered question, or else its status and leftovers.
std::string outcomeOf(const std::string& question) {
  const Reading reading = read(question, shopLexicon());
  Answer answer;
  judge(reading, shopLexicon(), answer);
  std::string outcome = answer.status == Status::Answered ? "" : std::string(nameOf(answer.status));
  if (outcome.empty()) {
    for (const Mention* mention : distinctMentions(reading)) {
      outcome += (outcome.empty() ? "" : ", ") + mention->metric().name;
    }
  }
  for (const std::string& words : reading.leftovers) {
    outcome += " [" + words + "]";
  }
  return outcome;
}

std::string sentenceOf(const std::string& question) {
  Answer answer;
  judge(read(question, shopLexicon()), shopLexicon(), answer);
  return answer.sentence;
}

void expectOutcomes(std::initializer_list<std::pair<const char*, const char*>> cases) {
  for (const auto& [question, outcome] : cases) {
    EXPECT_EQ(outcomeOf(question), outcome) << question;
  }
}

TEST(Reader, FindsAMetricHoweverItIsTyped) {
  for (const char* question :
       {"order_count", "What is the total order count?", "WHAT’S OUR ORDER COUNTS", "ｏｒｄｅｒ　ｃｏｕｎｔ？",
        "Could you please tell me the order count, thanks!", "How many orders are there?",
        "how many purchases do we have", "total number of orders", "총 주문 건수는?", "주문건수 알려줘",
        "전체주문건수를보여주세요", "주문의 건수가 얼마야?", "주문은 총 몇 건인가요?", "주문 수",
        "주문 건수 는 어떻게 되나요?", "order count는 얼마입니까", "주문이 몇 개 있어?"}) {
    EXPECT_EQ(outcomeOf(question), "order_count") << question;
  }
}

TEST(Reader, TheLongestNameWins) {
  expectOutcomes({{"net revenue", "net_revenue"},
                  {"총 순매출은?", "net_revenue"},
                  {"profit and loss", "unitsSold"},
                  {"How many short visits?", "bounces"},
                  {"How many visits?", "traffic"},
                  {"How many units were sold?", "unitsSold"},
                  {"margin %", "margin %"}});
}

TEST(Reader, ConjunctionsJoinMetrics) {
  expectOutcomes({{"sales and the order count", "revenue, order_count"},
                  {"sales, net revenue, and traffic", "revenue, net_revenue, traffic"},
                  {"매출과 주문 건수와 판매량은?", "revenue, order_count, unitsSold"},
                  {"how many orders and visits", "order_count, traffic"},
                  {"sales and sales", "revenue"},
                  {"sales traffic", "no_answer"},
                  {"sales and", "no_answer [and]"},
                  {"sales or traffic", "no_answer [or]"}});
}

TEST(Reader, NoWordIsDropped) {
  expectOutcomes({{"order count last month", "no_answer [last month]"},
                  {"order count by dealer", "no_answer [by dealer]"},
                  {"sales by visit", "no_answer [by visit]"},
                  {"not sales", "no_answer [not]"},
                  {"my sales", "no_answer [my]"},
                  {"US sales", "no_answer [US]"},
                  {"sales in 2024", "no_answer [in 2024]"},
                  {"sales > 100", "no_answer [> 100]"},
                  {"sales %", "no_answer [%]"},
                  {"-sales", "no_answer [-]"},
                  {"sales / traffic", "no_answer [/]"},
                  {"show the orders", "no_answer [orders]"},
                  {"지난달 딜러별 주문 건수는?", "no_answer [지난달 딜러별]"},
                  {"지난달주문건수", "no_answer [지난달]"},
                  {"가을 매출", "no_answer [가을]"},
                  {"매출 가을", "no_answer [가을]"},
                  {"매출 이상", "no_answer [이상]"},
                  {"비매출", "no_answer [비]"}});
}

TEST(Reader, AModifierMustSuitItsMetric) {
  expectOutcomes({{"average order value", "order value"},
                  {"평균 객단가는?", "order value"},
                  {"how many units sold", "unitsSold"},
                  {"sum of sales", "revenue"},
                  {"total order value", "no_answer"},
                  {"average sales", "no_answer"},
                  {"highest sales", "no_answer"},
                  {"how many sales", "no_answer"},
                  {"매출 건수", "no_answer"},
                  {"매출 평균", "no_answer"},
                  {"sum of sales and net revenue", "no_answer"}});
  EXPECT_THAT(sentenceOf("average sales"), HasSubstr("\"average\" would change the meaning of the metric revenue"));
}

TEST(Reader, AClashIsPutToTheUser) {
  expectOutcomes({{"turnover", "clarify"}, {"revenue", "clarify"}, {"what is \"revenue\"?", "revenue"}});
  EXPECT_THAT(sentenceOf("turnover"), testing::AllOf(HasSubstr("\"net_revenue\""), HasSubstr("\"revenue\"")));
}

TEST(Reader, AnUnknownNameGetsTheNearest) {
  EXPECT_EQ(sentenceOf("What is the oder count?"), "I know no metric for \"oder\". The nearest metrics: order_count.");
  EXPECT_EQ(sentenceOf("판매랑은 얼마야?"), "\"판매랑은\"에 해당하는 지표를 찾지 못했습니다. 가까운 지표: unitsSold.");
  EXPECT_EQ(sentenceOf(" ?"), "The question is empty.");
}

TEST(Reader, AnswersInTheLanguageOfTheQuestion) {
  const auto said = [](const char* question, std::optional<std::string> value) {
    return sayResult(read(question, shopLexicon()), {.cells = {std::move(value)}});
  };
  EXPECT_EQ(said("What is the 매출?", "12.50"), "The 매출 is 12.50.");
  EXPECT_EQ(said("매출", "12"), "매출은 12입니다.");
  EXPECT_EQ(said("방문은 몇 건?", "3"), "방문량은 3입니다.");
  EXPECT_EQ(said("객단가", "0.00666666666"), "객단가는 약 0.006667입니다.");
  EXPECT_EQ(said("order value", "20.0000000000"), "The order value is 20.");
  EXPECT_THAT(said("order value", std::nullopt), HasSubstr("has no value"));
}

TEST(Reader, AnUnknownWordAnywhereIsNamed) {
  const std::vector<std::string> words = {"what", "is",   "the",  "total", "order", "count", "and", "sales", "how many",
                                          "총",   "주문", "건수", "는",    "와",    "매출",  "?",   ",",     "평균"};
  std::mt19937 random(7);  // NOLINT: seeded, to be repeatable
  for (int round = 0; round < 2000; ++round) {
    const std::size_t length = 1 + random() % 7;
    const std::size_t stranger = random() % length;
    std::string question;
    for (std::size_t i = 0; i < length; ++i) {
      question += " " + (i == stranger ? "zebra" : words[random() % words.size()]);
    }
    EXPECT_THAT(outcomeOf(question), testing::AllOf(testing::StartsWith("no_answer"), HasSubstr("zebra"))) << question;
  }
}

}  // namespace
}  // namespace coa::ask
