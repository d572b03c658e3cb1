#include "ask/ask.h"

#include <algorithm>

#include "ask/chart.h"
#include "ask/retrieval/sources.h"
#include "ask/routes.h"
#include "ask/tokens.h"
#include "base/limits.h"
#include "text/unicode.h"

namespace coa::ask {
namespace {

constexpr double kLeastConfidence = 0.3;
constexpr double kStrongConfidence = 0.6;
constexpr double kClearLead = 0.1;

struct Route {
  std::string name;
  std::function<void(Answer&)> follow;
};

struct Tier {
  int number = 0;
  std::vector<Route> routes;
  bool comparesRoutes = false;
};

Route routeOf(Inquiry& inquiry, Strategy strategy) {
  return {std::string(nameOf(strategy)), [&inquiry, strategy](Answer& answer) {
            strategy == Strategy::Reader ? answerByReader(inquiry, 2, answer)
                                         : answerByModel(inquiry, strategy, answer);
          }};
}

// In falling order of what they can promise.
std::vector<Tier> tiersOf(Inquiry& inquiry) {
  Tier governed{1,
                {{"verified", [&](Answer& answer) { answerByVerified(inquiry, answer); }},
                 {"metric", [&](Answer& answer) { answerByReader(inquiry, 1, answer); }}}};
  Tier structured{2, {}, inquiry.options.comparesStrategies};
  for (const Strategy strategy : inquiry.options.strategies) {
    structured.routes.push_back(routeOf(inquiry, strategy));
  }
  // A model would answer "why did it rise" with some query, so this comes before them.
  Tier change{3, {{"change", [&](Answer& answer) { answerByChange(inquiry, answer); }}}};
  Tier retrieved{3, {{"documents", [&](Answer& answer) { answerByRetrieval(inquiry, answer); }}}};
  std::vector<Tier> tiers = {std::move(governed), std::move(change), std::move(structured), std::move(retrieved)};
  if (inquiry.options.isStepOfAgent) {
    tiers.pop_back();
  } else if (inquiry.session.knowledge.version().info().number == 0 && inquiry.options.tier.value_or(3) == 3 &&
             Sources(inquiry).hasDocuments()) {
    tiers.erase(tiers.begin(), tiers.end() - 1);
  }
  std::erase_if(tiers, [&](const Tier& tier) { return inquiry.options.tier.value_or(tier.number) != tier.number; });
  if (inquiry.options.isAgentic) {
    const auto place = std::ranges::find_if(tiers, [](const Tier& tier) { return tier.number > 1; });
    tiers.insert(place, Tier{3, {{"agent", [&](Answer& answer) { answerByAgent(inquiry, answer); }}}});
  }
  return tiers;
}

class Router {
 public:
  Router(Inquiry& inquiry, Answer& draft) : inquiry_(inquiry), draft_(draft) {}

  Answer route() {
    if (std::optional<Answer> answer =
            follow({}, {"action", [&](Answer& draft) { answerByAction(inquiry_, draft); }})) {
      return std::move(*answer);
    }
    for (const Tier& tier : tiersOf(inquiry_)) {
      if (std::optional<Answer> answer = tier.comparesRoutes ? compareRoutes(tier) : followInOrder(tier)) {
        return tier.number == 2 ? betterOfDocumentsAnd(std::move(*answer)) : std::move(*answer);
      }
    }
    const auto best = std::ranges::max_element(leftBehind_, {}, [](const Answer& answer) {
      return answer.status == Status::Answered ? answer.confidence : -1;
    });
    const bool isPinned = inquiry_.options.tier && best != leftBehind_.end() && best->status == Status::Answered;
    return isPinned ? std::move(*best) : whyNot();
  }

 private:
  // Nothing, when the question has to move on.
  std::optional<Answer> follow(const Tier& tier, const Route& route) {
    draft_ = {.route = route.name, .tier = tier.number};
    route.follow(draft_);
    const bool isWeak = draft_.status == Status::Answered && draft_.confidence < kLeastConfidence;
    if (isWeak) {
      inquiry_.finishStep(route.name, "declined", "its confidence is under 0.3. " + draft_.rationale);
    }
    if (isWeak || draft_.status == Status::NoAnswer) {
      leftBehind_.push_back(std::move(draft_));
      return std::nullopt;
    }
    return std::move(draft_);
  }

  std::optional<Answer> followInOrder(const Tier& tier) {
    std::optional<Answer> answer;
    for (const Route& route : tier.routes) {
      answer = follow(tier, route);
      if (answer || leftBehind_.back().endsTier) {
        break;
      }
    }
    return answer;
  }

  std::optional<Answer> compareRoutes(const Tier& tier) {
    std::vector<Answer> answers;
    for (const Route& route : tier.routes) {
      if (std::optional<Answer> answer = follow(tier, route)) {
        answers.push_back(std::move(*answer));
      } else if (leftBehind_.back().endsTier) {
        break;
      }
    }
    return answers.empty() ? std::nullopt : std::optional(compareAnswers(inquiry_, std::move(answers)));
  }

  // An answer counts half where it found nothing, or where a model gave rows to a question that asks why or how.
  Answer betterOfDocumentsAnd(Answer structured) {
    const bool isBesideThePoint =
        (structured.result && structured.result->rows.empty()) ||
        (structured.route != nameOf(Strategy::Reader) && asksForExplanation(inquiry_.question, inquiry_.phrases));
    const double strength = structured.confidence / (isBesideThePoint ? 2 : 1);
    if (structured.status != Status::Answered || strength >= kStrongConfidence || inquiry_.options.tier ||
        inquiry_.options.isStepOfAgent || !Sources(inquiry_).hasDocuments()) {
      return structured;
    }
    Answer retrieved{.route = "documents", .tier = 3};
    answerByRetrieval(inquiry_, retrieved);
    const bool isBetter = retrieved.status == Status::Answered &&
                          retrieved.confidence >= std::max(kStrongConfidence, strength + kClearLead);
    inquiry_.finishStep(
        "weigh", "ok",
        (isBetter ? "the documents answer it better than " : "the documents have no better answer than ") +
            structured.route);
    return isBetter ? std::move(retrieved) : std::move(structured);
  }

  // What each route had to say, once.
  Answer whyNot() const {
    Answer declined;
    const auto add = [](std::string& text, const std::string& more) {
      if (text.find(more) == std::string::npos) {
        addSentence(text, more);
      }
    };
    for (const Answer& left : leftBehind_) {
      // That the reader does not know "why" is no news.
      const auto asksWhy = [&](const std::string& word) { return asksForExplanation(word, inquiry_.phrases); };
      const bool isForDocuments = inquiry_.hasDocuments.value_or(false) && !left.unknownWords.empty() &&
                                  std::ranges::all_of(left.unknownWords, asksWhy);
      if ((inquiry_.asksForChange || isForDocuments) && left.route == nameOf(Strategy::Reader)) {
        continue;
      }
      declined.graph = left.graph ? left.graph : declined.graph;
      const bool wasWeak = left.status == Status::Answered;
      add(declined.sentence,
          wasWeak && !left.endsTier ? fill(inquiry_.phrases.tooDoubtful, {left.rationale}) : left.sentence);
      add(declined.rationale, left.rationale);
      declined.reading = left.reading.empty() ? declined.reading : left.reading;
      for (const std::string& word : left.unknownWords) {
        if (std::ranges::count(declined.unknownWords, word) == 0) {
          declined.unknownWords.push_back(word);
        }
      }
    }
    return declined;
  }

  Inquiry& inquiry_;
  Answer& draft_;
  std::vector<Answer> leftBehind_;
};

void cutRows(Rows& result, std::size_t most) {
  result.more |= result.rows.size() > most;
  result.rows.resize(std::min(result.rows.size(), most));
}

void present(const Inquiry& inquiry, Answer& answer) {
  answer.partial = inquiry.cutShort;
  if (answer.result) {
    cutRows(*answer.result, std::max<std::size_t>(inquiry.options.maxRows, 1));
    answer.sentence = answer.sayResult(*answer.result);
    cutRows(*answer.result, inquiry.options.maxRows);
    answer.partial |= answer.result->more;
  } else if (answer.status == Status::Answered && answer.sentence.empty()) {
    answer.sentence = inquiry.phrases.notRun;
  }
  answer.chart = inquiry.options.isStepOfAgent ? answer.chart : chartOf(answer);
  answer.sayResult = nullptr;
}

Step lastStep(const Answer& answer) {
  if (answer.status == Status::NoAnswer) {
    return {"answer", "declined", 0, "no route is left"};
  }
  return {"answer", answer.status == Status::Clarify ? "ambiguous" : "ok", 0,
          (answer.tier ? "tier " + std::to_string(*answer.tier) + ", by " : "by ") + answer.route, answer.choices};
}

}  // namespace

void ask(std::string_view question, const Options& options, const Session& session, Outcome& outcome) {
  if (text::countCharacters(question) > limits::kQuestionCharacters) {
    throw base::Error(sqlstate::kProgramLimitExceeded,
                      "question is longer than " + std::to_string(limits::kQuestionCharacters) + " characters");
  }
  Inquiry inquiry(question, options, session, outcome.trace);
  inquiry.finishStep("catalog", "ok", "version " + std::to_string(session.knowledge.version().info().number));
  if (options.isAgentic) {
    chatModelFor(inquiry, "mode \"agentic\"");
  }
  Answer answer{.sentence = std::string(inquiry.phrases.emptyQuestion)};
  if (Tokens(question).withoutFinalMarks().size() > 0) {
    answer = Router(inquiry, outcome.answer).route();
  }
  present(inquiry, answer);
  outcome.answer = std::move(answer);
  inquiry.finishStep(lastStep(outcome.answer));
}

}  // namespace coa::ask
