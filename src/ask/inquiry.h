#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include <span>
#include "ask/answer.h"
#include "ask/knowledge.h"
#include "ask/languages/phrasebook.h"
#include "ask/options.h"
#include "ask/prose.h"
#include "ask/time_limit.h"

namespace coa::ask {

struct Slice;

// The server's side of one call.
struct Session {
  Knowledge& knowledge;
  Database& database;
  std::string now;  // In ISO 8601, with the local time and its offset.
  llm::Deadline deadline;
  std::function<void(const Step&)> onStep;
};

// One question on its way through the routes.
class Inquiry {
 public:
  Inquiry(std::string_view asked, const Options& given, const Session& host, std::vector<Step>& trace)
      : question(asked), options(given), session(host), phrases(phrasebookFor(asked)), trace_(trace) {}

  // A step took all the time since the one before, unless it says how much of that.
  void finishStep(Step step);
  void finishStep(std::string step, std::string status, std::string detail) {
    finishStep({std::move(step), std::move(status), 0, std::move(detail)});
  }
  void finishLookUps(const reader::LookUps& lookUps);

  bool asksReader() const { return std::ranges::count(options.strategies, Strategy::Reader) > 0; }
  // What stands in for the clock in a query, if anything.
  std::optional<std::string> clock() const { return options.now ? std::optional(session.now) : std::nullopt; }
  const std::string& namespaceName() const { return session.knowledge.version().info().namespaceName; }
  // Those that a model is shown, oldest first.
  std::span<const Turn> recentTurns() const;
  // No later route of this question asks it again.
  void giveUpOnModel();
  // Gives the answer its columns and, unless the option execute is false, its rows.
  void execute(const Statement& statement, Answer& answer, std::optional<int> milliseconds = std::nullopt);

  const std::string question;
  const Options& options;
  const Session& session;
  const Phrasebook& phrases;
  // These two are kept from the first route that needed them.
  std::optional<reader::Reading> reading;
  std::shared_ptr<const Slice> slice;
  std::string modelIsSpent;  // Why the model is not asked again, if so.
  bool modelIsDown = false;  // Then not even to write from passages.
  std::optional<bool> hasDocuments;
  bool asksForChange = false;
  bool cutShort = false;  // A step ran out of time.

 private:
  std::vector<Step>& trace_;
  Clock::time_point stepStart_ = Clock::now();
};

// For the trace.
std::string describeCall(const llm::Model& model, const llm::Prompt& prompt);

}  // namespace coa::ask
