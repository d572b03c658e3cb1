// The mode "agentic": a model plans steps in rounds, sees what they found, and then answers.

#include <algorithm>
#include <cmath>

#include "ask/agent/tools.h"
#include "ask/limits.h"
#include "ask/model/slice.h"
#include "ask/retrieval/sources.h"
#include "ask/retrieval/written_answer.h"
#include "ask/routes.h"
#include "ask/tokens.h"
#include "llm/structured.h"

namespace coa::ask {
namespace {

constexpr std::size_t kInputCharacters = 400;
constexpr std::size_t kFinalCharacters = 2000;
constexpr double kMostOfAgent = 0.7;
constexpr double kWithOwnFigures = 0.4;

// Either calls, or the end.
struct Plan {
  std::string thought;
  std::vector<ToolCall> calls;
  CitedText answer;
  std::size_t rowsOf = 0;  // The step whose rows go with the answer, from 1.
};

std::vector<std::string> numbersIn(std::string_view text) {
  const Tokens tokens(text);
  std::vector<std::string> numbers;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const bool isCitation = i > 0 && tokens[i - 1].key == "[";
    if (const auto number = tokens[i].isNumeric && !isCitation ? plainNumber(tokens[i].key) : std::nullopt) {
      numbers.push_back(*number);
    }
  }
  return numbers;
}

// As it stands, rounded, or as a percentage.
bool isFormOf(const std::string& said, double found) {
  const std::size_t decimals = said.size() - std::min(said.find('.'), said.size() - 1) - 1;
  const double margin = 0.5001 / std::pow(10.0, decimals);
  const double number = leadingNumber(said);
  return std::abs(number - found) <= margin || std::abs(number - 100 * found) <= margin;
}

class Agent {
 public:
  Agent(Inquiry& inquiry, llm::Model& model, Answer& answer)
      : inquiry_(inquiry),
        options_(inquiry.options),
        model_(model),
        prompt_(inquiry.session.database.prompt("ask.agent")),
        limit_(options_.budgetMilliseconds.value_or(limits::kAgentMilliseconds), inquiry.session.deadline),
        tools_(inquiry, limit_),
        answer_(answer) {}

  void run() {
    const llm::Json catalog = catalogData();
    std::optional<Plan> plan = nextPlan(catalog);
    for (; plan && !plan->calls.empty(); plan = nextPlan(catalog)) {
      follow(plan->calls);
    }
    plan ? conclude(*plan) : fallBack();
  }

 private:
  std::size_t stepsLeft() const { return static_cast<std::size_t>(options_.maxSteps) - seen_.size(); }

  llm::Json catalogData() {
    const Slice slice = sliceFor(inquiry_);
    llm::Json data = {{"metrics", llm::Json::array()}, {"classes", llm::Json::array()}};
    for (const metric::Definition* metric : slice.metrics) {
      data["metrics"].push_back(
          {{"name", metric->name},
           {"description", clipped(metric->description.value_or(""), limits::kPromptNoteCharacters)}});
    }
    for (const Topic* topic : slice.topics) {
      llm::Json properties = llm::Json::array();
      for (const Member* member : shownMembers(*topic, slice, inquiry_.session.database.catalog())) {
        properties.push_back(member->shape.label);
      }
      data["classes"].push_back({{"name", topic->term.label}, {"iri", topic->term.iri}, {"properties", properties}});
    }
    data["has_documents"] = Sources(inquiry_).hasDocuments();
    return data;
  }

  llm::ChatRequest requestFor(const llm::Json& catalog) const {
    llm::Json data = {{"catalog", catalog}, {"retrieved_data", llm::Json::array()}};
    for (const Observation& step : seen_) {
      data["retrieved_data"].push_back({{"step", &step - seen_.data() + 1},
                                        {"tool", step.call.tool},
                                        {"input", step.call.input},
                                        {"result", step.data}});
    }
    for (const Turn& turn : inquiry_.recentTurns()) {
      data["earlier_questions"].push_back(turn.question);
    }
    for (const std::string& iri :
         std::span(options_.selection).first(std::min(options_.selection.size(), limits::kPromptClasses))) {
      data["selected_rows"].push_back(clipped(iri, kInputCharacters));
    }
    data["steps_left"] = stepsLeft();
    data["calls_at_once"] = options_.maxBranches;
    data["now"] = inquiry_.session.now;
    data["language"] = inquiry_.phrases.language;
    data["question"] = inquiry_.question;
    const llm::Json call =
        llm::objectSchema({{"tool", llm::choiceSchema(kAgentTools)}, {"input", llm::stringSchema(kInputCharacters)}});
    return llm::jsonRequest(prompt_, data,
                            llm::objectSchema({{"thought", llm::stringSchema(kInputCharacters)},
                                               {"calls", llm::arraySchema(call, options_.maxBranches)},
                                               {"answer", llm::stringSchema(kFinalCharacters)},
                                               {"rows_of_step", {{"type", "integer"}}}}));
  }

  static ToolCall readCall(const llm::Json& given) {
    ToolCall call{
        llm::memberOf(given, "tool", llm::Json::value_t::string).get<std::string>(),
        clipped(llm::memberOf(given, "input", llm::Json::value_t::string).get<std::string>(), kInputCharacters)};
    if (std::ranges::count(kAgentTools, call.tool) == 0 || call.input.empty()) {
      throw llm::unusableReply("calls \"" + clipped(call.tool, 40) + "\", which is no tool or has no input");
    }
    return call;
  }

  Plan readPlan(const llm::Json& reply) const {
    Plan plan{.thought =
                  reply.contains("thought") && reply["thought"].is_string() ? reply["thought"].get<std::string>() : ""};
    for (const llm::Json& call : llm::memberOf(reply, "calls", llm::Json::value_t::array)) {
      plan.calls.push_back(readCall(call));
    }
    if (!plan.calls.empty()) {
      if (stepsLeft() == 0) {
        throw llm::unusableReply("makes calls, and no step is left");
      }
      return plan;
    }
    const std::string text = llm::memberOf(reply, "answer", llm::Json::value_t::string);
    plan.answer = checkCitations(clipped(text, 2 * kFinalCharacters), tools_.passages());
    if (!plan.answer.text.empty()) {
      checkLanguage(inquiry_, plan.answer.text);
    }
    const auto step = reply.find("rows_of_step");
    plan.rowsOf = step != reply.end() && step->is_number_unsigned() ? step->get<std::size_t>() : 0;
    if (plan.rowsOf > seen_.size()) {
      throw llm::unusableReply("names the rows of step " + std::to_string(plan.rowsOf) + ", which was not taken");
    }
    return plan;
  }

  // Nothing, when the model fails or the time is up.
  std::optional<Plan> nextPlan(const llm::Json& catalog) {
    Plan plan;
    const std::optional<base::Error> error =
        limit_.millisecondsLeft() <= 0 ? base::Error(sqlstate::kProgramLimitExceeded, "the time ran out")
                                       : llm::askForObject(model_, requestFor(catalog), limit_.end(),
                                                           [&](const llm::Json& reply) { plan = readPlan(reply); });
    if (error) {
      inquiry_.finishStep("agent.plan", "failed", error->message());
      inquiry_.giveUpOnModel();
      return std::nullopt;
    }
    inquiry_.finishStep("agent.plan", "ok",
                        describeCall(model_, prompt_) + ", " +
                            (plan.calls.empty() ? "ends" : counted(plan.calls.size(), "call")) + ": " +
                            clipped(plan.thought, kInputCharacters));
    return plan;
  }

  // A call that was made before is not run again, and still uses up a step, so that no loop is endless.
  void follow(const std::vector<ToolCall>& calls) {
    const std::size_t allowed = std::min({calls.size(), stepsLeft(), static_cast<std::size_t>(options_.maxBranches)});
    for (const ToolCall& call : std::span(calls).first(allowed)) {
      const std::string name = "agent." + std::to_string(seen_.size() + 1);
      if (const auto same = std::ranges::find(seen_, call, &Observation::call); same != seen_.end()) {
        const std::string note = "it repeats step " + std::to_string(same - seen_.begin() + 1);
        inquiry_.finishStep(name, "skipped", note);
        seen_.push_back({call, {}, {{"status", "skipped"}, {"summary", note}}});
      } else if (limit_.millisecondsLeft() > 0) {
        seen_.push_back(tools_.use(call, name));
      }
    }
    if (allowed < calls.size()) {
      inquiry_.finishStep(
          "agent.budget", "skipped",
          counted(calls.size() - allowed, "call") + " past " + (stepsLeft() == 0 ? "max_steps" : "max_branches"));
      inquiry_.cutShort |= stepsLeft() == 0;
    }
  }

  static bool found(const Observation& step) { return step.answer.status == Status::Answered; }

  // The rows of the step that was named, or else of the last that has any.
  void takeResults(std::size_t rowsOf) {
    const bool isNamed = rowsOf > 0 && seen_[rowsOf - 1].answer.result;
    std::optional<Graph> graph;
    for (std::size_t i = 0; i < seen_.size(); ++i) {
      const Answer& step = seen_[i].answer;
      graph = step.graph ? step.graph : graph;
      if (step.result && (!isNamed || i + 1 == rowsOf)) {
        answer_ = step;
      }
    }
    answer_.route = "agent";
    answer_.graph = std::move(graph);
    answer_.tier = 1;
    answer_.confidence = kMostOfAgent;
    answer_.reading.clear();
    for (const Observation& step : seen_) {
      if (found(step)) {
        answer_.tier = std::max(*answer_.tier, step.answer.tier.value_or(3));
        answer_.confidence = std::min(answer_.confidence, step.answer.confidence);
        answer_.reading +=
            (answer_.reading.empty() ? "(" : " (") + std::to_string(&step - seen_.data() + 1) + ") " +
            (step.answer.reading.empty() ? step.call.tool + ": " + step.call.input : step.answer.reading);
      }
    }
    answer_.status = Status::Answered;
  }

  // Those that no step found and the question does not have.
  std::vector<std::string> ownFigures(const std::string& text) const {
    std::string sources = inquiry_.question;
    for (const Observation& step : seen_) {
      sources += " " + llm::dump(step.data);
    }
    std::ranges::replace(sources, '-', ' ');  // So that the parts of a date count.
    std::vector<double> known;
    std::ranges::transform(numbersIn(sources), std::back_inserter(known), leadingNumber);
    std::vector<std::string> figures = numbersIn(text);
    std::erase_if(figures, [&](const std::string& said) {
      return std::ranges::any_of(known, [&](double number) { return isFormOf(said, number); });
    });
    return figures;
  }

  void conclude(Plan& plan) {
    if (plan.answer.text.empty() || std::ranges::none_of(seen_, found)) {
      inquiry_.finishStep("agent", "declined",
                          plan.answer.text.empty() ? "the model has no answer" : "no step bears the answer out");
      inquiry_.modelIsSpent = "the model has declined the question";
      answer_.sentence = inquiry_.phrases.agentDeclined;
      return;
    }
    takeResults(plan.rowsOf);
    answer_.sentence = plan.answer.text;
    answer_.sayResult = [text = plan.answer.text](const Rows& /*result*/) { return text; };
    answer_.citations = std::move(plan.answer.citations);
    answer_.rationale = fill(inquiry_.phrases.agentWrote, {std::to_string(seen_.size())});
    if (const std::vector<std::string> figures = ownFigures(answer_.sentence); !figures.empty()) {
      answer_.rationale += " " + fill(inquiry_.phrases.agentOwnFigures, {quotedList(figures)});
      answer_.confidence = std::min(answer_.confidence, kWithOwnFigures);
    }
  }

  // What was found is not lost with the model, though it may be only part of what was asked.
  void fallBack() {
    const auto last = std::ranges::find_if(seen_.rbegin(), seen_.rend(),
                                           [](const Observation& step) { return step.answer.result.has_value(); });
    if (last == seen_.rend()) {
      answer_.sentence = inquiry_.phrases.agentStopped;
      return;
    }
    takeResults(0);
    answer_.sentence = std::string(inquiry_.phrases.agentStopped) + " " +
                       fill(inquiry_.phrases.agentLastStep, {last->call.input, last->answer.sentence});
    answer_.sayResult = [text = answer_.sentence](const Rows& /*result*/) { return text; };
    answer_.rationale = inquiry_.phrases.agentStopped;
    answer_.confidence = std::min(answer_.confidence, kWithOwnFigures);
  }

  Inquiry& inquiry_;
  const Options& options_;
  llm::Model& model_;
  llm::Prompt prompt_;
  TimeLimit limit_;
  Toolbox tools_;
  Answer& answer_;
  std::vector<Observation> seen_;
};

}  // namespace

void answerByAgent(Inquiry& inquiry, Answer& answer) {
  Agent(inquiry, *inquiry.session.database.model(llm::Purpose::Chat), answer).run();
}

}  // namespace coa::ask
