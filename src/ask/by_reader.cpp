#include <algorithm>
#include <array>

#include "ask/routes.h"
#include "metric/rollup/store.h"
#include "relational/printer.h"
#include "relational/traversal.h"
#include "schema/quoting.h"

namespace coa::ask {
namespace {

reader::Caller callerOf(Database& database) {
  constexpr std::size_t kAllRows = -1;
  const auto lookUp = [&database](const std::string& sql,
                                  int milliseconds) -> std::optional<std::vector<base::ResultRow>> {
    try {
      std::optional<Rows> found = database.run({sql}, kAllRows, milliseconds);
      return found ? std::optional(std::move(found->rows)) : std::nullopt;
    } catch (const BadQuery&) {
      return std::nullopt;  // A view that fails on some row holds no value that can be found.
    }
  };
  return {database.catalog(), lookUp};
}

// One reading serves both tiers.
const reader::Reading& readOnce(Inquiry& inquiry) {
  return inquiry.reading ? *inquiry.reading : inquiry.reading.emplace(readRequest(inquiry, requestOf(inquiry), "read"));
}

}  // namespace

reader::Request requestOf(const Inquiry& inquiry) {
  const Options& options = inquiry.options;
  reader::Request request{.question = inquiry.question,
                          .now = inquiry.session.now,
                          .nowIsGiven = options.now.has_value(),
                          .selection = options.selection,
                          .dimensions = options.dimensions,
                          .mayRun = options.execute,
                          .tier = options.tier};
  std::ranges::replace(request.now, 'T', ' ');
  for (const Turn& turn : options.history) {
    request.history.push_back(turn.question);
  }
  if (!request.tier && !inquiry.asksReader()) {
    request.tier = 1;
  }
  return request;
}

reader::Reading readRequest(Inquiry& inquiry, const reader::Request& request, const std::string& step) {
  constexpr std::array kStatuses = {"ok", "ambiguous", "declined"};
  reader::Reading reading =
      reader::read(request, inquiry.session.knowledge.forReader(), callerOf(inquiry.session.database));
  inquiry.finishLookUps(reading.lookUps);
  inquiry.finishStep(step, kStatuses.at(static_cast<std::size_t>(reading.outcome)), reading.summary);
  return reading;
}

void tellReading(const reader::Reading& reading, Answer& answer) {
  answer.sentence = reading.sentence;
  answer.reading = reading.words;
  answer.confidence = reading.confidence;
  answer.rationale = reading.rationale;
  answer.choices = reading.choices;
  answer.unknownWords = reading.unknownWords;
  answer.status = reading.outcome == reader::Outcome::Ambiguous ? Status::Clarify : Status::NoAnswer;
}

void answerByReader(Inquiry& inquiry, int tier, Answer& answer) {
  const reader::Reading& reading = readOnce(inquiry);
  if (reading.outcome == reader::Outcome::Understood && reading.tier != tier) {
    return;
  }
  tellReading(reading, answer);
  if (reading.outcome != reader::Outcome::Understood) {
    answer.route = nameOf(Strategy::Reader);
    answer.tier = reading.tier != 0 ? std::optional(reading.tier) : inquiry.options.tier;
    return;
  }
  answer.status = Status::Answered;
  answer.meanings = reading.columns;
  answer.sentence = inquiry.options.execute ? "" : reader::sayNotRun(reading);
  answer.sayResult = [&reading](const Rows& result) { return reader::sayResult(reading, result.rows, result.more); };
  const Statement statement{relational::printSql(reading.query)};
  inquiry.finishStep("compile", "ok", tier == 1 ? "from the definitions of governed metrics" : "from the ontology");
  relational::forEachRelation(reading.query, [&](const relational::RelationPtr& part) {
    if (const auto* scan = part->as<relational::Scan>();
        scan != nullptr && metric::rollup::isStored(scan->table->name)) {
      inquiry.finishStep("rollup", "ok", "reads " + schema::quoteTable(scan->table->name));
    }
  });
  try {
    inquiry.execute(statement, answer);
  } catch (const BadQuery& fault) {
    if (tier == 1) {
      throw;  // Any other route would put a guess in the place of a governed figure.
    }
    inquiry.finishStep("execute", "failed", fault.message());
    answer = {.sentence = fill(inquiry.phrases.queryFailed, {fault.message()}), .reading = reading.words};
  }
}

reader::Relevance relevanceOf(Inquiry& inquiry) {
  reader::Relevance relevance =
      reader::relevantTo(inquiry.question, inquiry.session.knowledge.forReader(), callerOf(inquiry.session.database));
  inquiry.finishLookUps(relevance.lookUps);
  return relevance;
}

}  // namespace coa::ask
