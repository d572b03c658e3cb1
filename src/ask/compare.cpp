// The strategy "best".

#include <algorithm>

#include "ask/results.h"
#include "ask/routes.h"
#include "text/names.h"

namespace coa::ask {
namespace {

constexpr double kAgreementBonus = 0.15;
constexpr double kDissentPenalty = 0.2;
constexpr double kMostByAgreement = 0.95;

bool agree(const Answer& one, const Answer& other) {
  return one.sql == other.sql || sameRows(*one.result, *other.result, Columns::MayBeMore);
}

std::string routesOf(const std::vector<const Answer*>& answers) {
  std::vector<std::string> names(answers.size());
  std::ranges::transform(answers, names.begin(), &Answer::route);
  return text::joinWords(names, ", ");
}

// The first of each group is its most confident, and the first group has the most confident of all.
std::vector<std::vector<const Answer*>> groupByRows(const std::vector<Answer>& answers) {
  std::vector<std::vector<const Answer*>> groups;
  for (const Answer& answer : answers) {
    const auto group = std::ranges::find_if(groups, [&](const auto& each) { return agree(*each[0], answer); });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(&answer);
  }
  return groups;
}

}  // namespace

void offerChoices(const Inquiry& inquiry, std::vector<std::string> choices, Answer& answer) {
  std::string list;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    list += (i == 0 ? "(" : " (") + std::to_string(i + 1) + ") " + choices[i];
  }
  answer = {.route = answer.route,
            .status = Status::Clarify,
            .sentence = fill(inquiry.phrases.choose, {list}),
            .reading = list,
            .tier = answer.tier,
            .confidence = 1.0 / static_cast<double>(choices.size()),
            .rationale = fill(inquiry.phrases.equallyLikely, {std::to_string(choices.size())}),
            .choices = std::move(choices)};
}

Answer compareAnswers(Inquiry& inquiry, std::vector<Answer> answers) {
  // Strategies that agree on one reading do not make another one wrong.
  if (const auto asks = std::ranges::find(answers, Status::Clarify, &Answer::status); asks != answers.end()) {
    inquiry.finishStep("compare", "ambiguous", asks->route + " found more than one reading");
    return std::move(*asks);
  }
  std::ranges::stable_sort(answers, std::greater<>(), &Answer::confidence);
  const bool areWhole =
      std::ranges::all_of(answers, [](const Answer& each) { return each.result && !each.result->more; });
  if (answers.size() == 1 || !areWhole) {
    inquiry.finishStep("compare", "skipped",
                       answers.size() == 1 ? "only " + answers[0].route + " has an answer"
                                           : "not all the rows are at hand, so the most confident strategy counts");
    return std::move(answers[0]);
  }

  const std::vector<std::vector<const Answer*>> groups = groupByRows(answers);
  std::vector<std::string> camps;
  std::vector<std::string> choices;
  for (const std::vector<const Answer*>& group : groups) {
    camps.push_back(routesOf(group));
    choices.push_back(group[0]->reading + " [" + camps.back() + "]");
  }
  const std::string dissent = fill(inquiry.phrases.strategiesDiffer, {text::joinWords(camps, " / ")});
  const std::size_t agreeing = groups[0].size();
  const bool hasMajority = 2 * agreeing > answers.size();
  inquiry.finishStep("compare", hasMajority ? "ok" : "ambiguous",
                     "the same rows from: " + text::joinWords(camps, " / "));
  Answer& best = answers[0];
  if (!hasMajority) {
    best.route = "best";
    offerChoices(inquiry, std::move(choices), best);
    best.rationale = dissent;
    return std::move(best);
  }
  const double raised = best.confidence + kAgreementBonus * static_cast<double>(agreeing - 1);
  best.confidence = std::max(best.confidence, std::min(raised, kMostByAgreement));
  best.rationale += " " + fill(inquiry.phrases.strategiesAgree, {camps[0]});
  if (groups.size() > 1) {
    best.confidence = std::max(best.confidence - kDissentPenalty, answers.back().confidence);
    best.rationale += " " + dissent;
  }
  return std::move(best);
}

}  // namespace coa::ask
