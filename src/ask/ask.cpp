#include "ask/ask.h"

#include <chrono>

#include "ask/reader.h"
#include "ask/wording.h"
#include "base/limits.h"
#include "metric/compiler.h"
#include "relational/printer.h"
#include "text/unicode.h"

namespace coa::ask {
namespace {

class Tracer {
 public:
  Tracer(const Session& session, std::vector<Step>& trace) : session_(session), trace_(trace) {}

  // The step took all the time since the one before.
  void finish(std::string step, std::string status, std::string detail) {
    const std::chrono::duration<double, std::milli> elapsed = Clock::now() - start_;
    trace_.push_back({std::move(step), std::move(status), elapsed.count(), std::move(detail)});
    if (session_.onStep) {
      session_.onStep(trace_.back());
    }
    start_ = Clock::now();
  }

 private:
  using Clock = std::chrono::steady_clock;

  const Session& session_;
  std::vector<Step>& trace_;
  Clock::time_point start_ = Clock::now();
};

std::string counted(std::size_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string summaryOf(const Reading& reading) {
  std::string summary = "language " + std::string(reading.language->code);
  for (const Mention& mention : reading.mentions) {
    summary += "; \"" + mention.words + "\" is ";
    for (const MetricSense* choice : mention.choices) {
      summary += (choice == mention.choices[0] ? "" : " or ") + choice->metric->name;
    }
    summary += mention.misfit.empty() ? "" : ", which \"" + mention.misfit + "\" does not fit";
  }
  for (const std::string& words : reading.leftovers) {
    summary += "; \"" + words + "\" is left over";
  }
  return summary + (reading.unconnected ? "; no conjunction joins the metrics" : "");
}

}  // namespace

const Lexicon& Knowledge::lexicon() {
  if (!lexicon_) {
    lexicon_.emplace(library_.version());
  }
  return *lexicon_;
}

void ask(std::string_view question, const Options& options, Knowledge& knowledge, const Session& session,
         Answer& answer) {
  if (text::countCharacters(question) > limits::kQuestionCharacters) {
    throw base::Error(sqlstate::kProgramLimitExceeded,
                      "question is longer than " + std::to_string(limits::kQuestionCharacters) + " characters");
  }
  Tracer tracer(session, answer.trace);
  const Lexicon& lexicon = knowledge.lexicon();
  tracer.finish("catalog", "ok",
                "version " + std::to_string(knowledge.library().version().info().number) + ", " +
                    counted(lexicon.metricCount(), "metric"));

  const Reading reading = read(question, lexicon);
  judge(reading, lexicon, answer);
  if (answer.status != Status::Answered) {
    tracer.finish("read", answer.status == Status::Clarify ? "ambiguous" : "declined", summaryOf(reading));
    return;
  }
  tracer.finish("read", "ok", summaryOf(reading));

  metric::Query query{.now = options.now};
  for (const Mention* mention : distinctMentions(reading)) {
    query.metrics.push_back(mention->metric().name);
  }
  answer.sql = relational::printSql(metric::compile(query, knowledge.library(), session.catalog).relation);
  answer.columns = session.runner.describe(*answer.sql);
  tracer.finish("compile", "ok", counted(query.metrics.size(), "metric") + " in one statement");

  if (!options.execute) {
    answer.sentence = sayNotRun(reading);
    tracer.finish("execute", "skipped", "the option execute is false");
    return;
  }
  std::vector<base::ResultRow>& rows = answer.rows.emplace(session.runner.run(*answer.sql));
  answer.sentence = sayResult(reading, rows.at(0));
  answer.partial = rows.size() > options.maxRows;
  rows.resize(std::min(rows.size(), options.maxRows));
  tracer.finish("execute", "ok", counted(rows.size(), "row") + (answer.partial ? ", cut short by max_rows" : ""));
}

}  // namespace coa::ask
