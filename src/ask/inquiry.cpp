#include "ask/inquiry.h"

#include <algorithm>

#include "ask/limits.h"

namespace coa::ask {
namespace {

std::string sayPlainly(const Phrasebook& phrases, const std::vector<base::ResultColumn>& columns, const Rows& result) {
  constexpr std::size_t kSpokenColumns = 6;
  constexpr std::size_t kSpokenCharacters = 200;
  if (result.rows.empty()) {
    return std::string(phrases.noRows);
  }
  if (result.rows.size() > 1 || result.more) {
    return fill(result.more ? phrases.firstRows : phrases.rows, {std::to_string(result.rows.size())});
  }
  std::string values;
  for (std::size_t i = 0; i < std::min(columns.size(), kSpokenColumns); ++i) {
    values += (i == 0 ? "" : ", ") + columns[i].name + ": " +
              clipped(result.rows[0].cells[i].value_or(std::string(phrases.noValue)), kSpokenCharacters);
  }
  return fill(phrases.oneRow, {values + (columns.size() > kSpokenColumns ? ", ..." : "")});
}

}  // namespace

void Inquiry::finishStep(Step step) {
  using Milliseconds = std::chrono::duration<double, std::milli>;
  const double elapsed = Milliseconds(Clock::now() - stepStart_).count();
  step.milliseconds = step.milliseconds > 0 ? std::min(step.milliseconds, elapsed) : elapsed;
  trace_.push_back(std::move(step));
  if (session.onStep) {
    session.onStep(trace_.back());
  }
  stepStart_ += std::chrono::duration_cast<Clock::duration>(Milliseconds(trace_.back().milliseconds));
}

void Inquiry::finishLookUps(const reader::LookUps& lookUps) {
  if (lookUps.statements > 0) {
    finishStep({"lookup", lookUps.cutShort ? "failed" : "ok", lookUps.milliseconds,
                counted(lookUps.statements, "statement") + " for stored values, " +
                    (lookUps.cutShort ? "cut short at" : "within") + " the cap of " +
                    std::to_string(lookUps.capMilliseconds) + " ms"});
    cutShort |= lookUps.cutShort;
  }
}

std::span<const Turn> Inquiry::recentTurns() const {
  return std::span(options.history).last(std::min(options.history.size(), limits::kPromptTurns));
}

void Inquiry::giveUpOnModel() {
  modelIsSpent = "the model has just failed";
  cutShort = modelIsDown = true;
}

void Inquiry::execute(const Statement& statement, Answer& answer, std::optional<int> milliseconds) {
  answer.sql = statement.sql;
  answer.columns = session.database.describe(statement);
  if (!options.execute) {
    finishStep("execute", "skipped", "the option execute is false");
    return;
  }
  // The sentence needs one row, even when the caller wants none.
  const std::size_t wanted = std::max(options.maxRows, options.comparesStrategies ? limits::kComparedRows : 1);
  answer.result = session.database.run(statement, wanted, milliseconds);
  if (!answer.result) {
    throw BadQuery({sqlstate::kProgramLimitExceeded,
                    "the query ran for more than " + std::to_string(milliseconds.value_or(0)) + " ms"});
  }
  if (!answer.sayResult) {
    answer.sayResult = [&book = phrases, columns = answer.columns](const Rows& result) {
      return sayPlainly(book, columns, result);
    };
  }
  finishStep("execute", "ok",
             counted(answer.result->rows.size(), "row") + (answer.result->more ? ", and more were cut off" : ""));
}

std::string describeCall(const llm::Model& model, const llm::Prompt& prompt) {
  return "model " + model.name() + ", prompt version " + std::to_string(prompt.version);
}

}  // namespace coa::ask
