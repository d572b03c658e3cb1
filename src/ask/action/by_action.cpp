#include <nlohmann/json.hpp>

#include "ask/action/sentence.h"
#include "ask/routes.h"
#include "schema/quoting.h"

namespace coa::ask {
namespace {

// A request for one action, and what coa_runtime.action_candidate made of it.
struct ActionReading {
  nlohmann::json action;
  ActionSentence sentence;
  nlohmann::json found;
};

// The namespace is the first argument of each.
nlohmann::json callRuntime(const Inquiry& inquiry, const std::string& function,
                           const std::vector<nlohmann::json>& arguments) {
  std::string sql = "SELECT coa_runtime." + function + "(" + schema::quoteString(inquiry.namespaceName());
  for (const nlohmann::json& argument : arguments) {
    sql += ", " + schema::quoteString(argument.dump());
  }
  const std::optional<Rows> result = inquiry.session.database.run({sql + ")"}, 1, std::nullopt);
  return nlohmann::json::parse(result.value().rows.at(0).cells.at(0).value_or("null"));
}

nlohmann::json lookUpCandidate(const Inquiry& inquiry, const nlohmann::json& action, const ActionSentence& sentence) {
  nlohmann::json request = {
      {"action", action.at("name")}, {"names", sentence.targets}, {"arguments", sentence.arguments}};
  if (sentence.targets.empty()) {
    request["selection"] = inquiry.options.selection;
  }
  nlohmann::json found = callRuntime(inquiry, "action_candidate", {request});
  if (found.contains("unknown") && sentence.wholeTarget) {
    request["names"] = nlohmann::json::array({*sentence.wholeTarget});
    if (nlohmann::json whole = callRuntime(inquiry, "action_candidate", {request}); !whole.contains("unknown")) {
      return whole;
    }
  }
  return found;
}

// Of the actions whose words fit, those with the most of them.
std::vector<ActionReading> actionReadings(const Inquiry& inquiry, const ActionWords& language) {
  std::vector<ActionReading> readings;
  for (const nlohmann::json& action : callRuntime(inquiry, "action_phrases", {})) {
    std::optional<ActionSentence> sentence = readActionSentence(inquiry.question, action, language);
    if (sentence && (!sentence->targets.empty() || sentence->pointsAtSelection)) {
      nlohmann::json found = lookUpCandidate(inquiry, action, *sentence);
      readings.push_back({action, std::move(*sentence), std::move(found)});
    }
  }
  const auto rank = [](const ActionReading& reading) {
    return std::tuple(!reading.found.contains("unknown"), reading.sentence.namesClass, reading.sentence.verbWords);
  };
  if (!readings.empty()) {
    const auto best = rank(*std::ranges::max_element(readings, {}, rank));
    std::erase_if(readings, [&](const ActionReading& reading) { return rank(reading) != best; });
  }
  return readings;
}

// As hold_lot(L-2231; reason = smoke).
std::string inWords(const ActionReading& reading) {
  std::string targets;
  for (const nlohmann::json& label : reading.found.value("labels", nlohmann::json::array())) {
    targets += (targets.empty() ? "" : ", ") + label.get<std::string>();
  }
  for (const auto& [name, value] : reading.sentence.arguments) {
    targets.append("; ").append(name).append(" = ").append(value);
  }
  return reading.action.at("name").get<std::string>() + "(" + targets + ")";
}

// The request again for each row that has the ambiguous name, with its IRI in place of that.
std::vector<std::string> requestsForEach(const Inquiry& inquiry, const nlohmann::json& found) {
  std::vector<std::string> choices = found.value("choices", std::vector<std::string>());
  for (const std::string& spelling : found.value("ambiguous", Spellings())) {
    if (const std::size_t at = inquiry.question.rfind(spelling); at != std::string::npos) {
      for (std::string& choice : choices) {
        choice = std::string(inquiry.question).replace(at, spelling.size(), choice);
      }
      break;
    }
  }
  return choices;
}

void giveCandidate(const ActionReading& reading, const ActionWords& language, Answer& answer) {
  answer.status = Status::Answered;
  answer.confidence = reading.sentence.namesClass ? 0.95 : 0.85;
  answer.rationale = language.rationale;
  answer.columns = {{"action", "text"},     {"targets", "text[]"},         {"labels", "text[]"},
                    {"arguments", "jsonb"}, {"catalog_version", "bigint"}, {"candidate", "jsonb"}};
  base::ResultRow row{.json = reading.found.at("row")};
  for (const base::ResultColumn& column : answer.columns) {
    row.cells.emplace_back(column.name == "action" ? std::optional<std::string>(reading.action.at("name"))
                                                   : std::nullopt);
  }
  answer.result = Rows{{std::move(row)}};
  answer.sayResult = [sentence = fill(language.candidate, {answer.reading})](const Rows&) { return sentence; };
}

}  // namespace

void answerByAction(Inquiry& inquiry, Answer& answer) {
  answer.tier.reset();
  const ActionWords& language = actionWordsFor(inquiry.question);
  const std::vector<ActionReading> readings =
      inquiry.options.tier ? std::vector<ActionReading>() : actionReadings(inquiry, language);
  if (readings.empty()) {
    return;
  }
  const ActionReading& reading = readings[0];
  const std::string name = reading.action.at("name");
  const std::string kind = reading.action.at("class_words").at(0);
  if (reading.found.contains("unknown")) {
    // It may yet be a question that only starts like a request, such as "refund total by month".
    if (reading.sentence.namesClass) {
      answer.sentence = fill(language.notFound, {kind, reading.found.at("unknown").get<std::string>()});
      inquiry.finishStep("action", "declined", "no target for " + name);
    }
    return;
  }

  std::vector<std::string> choices = requestsForEach(inquiry, reading.found);
  if (readings.size() > 1) {
    choices.clear();
    std::ranges::transform(readings, std::back_inserter(choices), inWords);
  }
  answer.status = Status::Clarify;
  answer.reading = inWords(reading);
  if (!choices.empty()) {
    offerChoices(inquiry, std::move(choices), answer);
  } else if (reading.found.contains("problem")) {
    answer.sentence = fill(language.badArguments, {name, reading.found.at("problem").get<std::string>()});
  } else if (!reading.found.contains("row")) {
    answer.sentence = fill(language.needsTarget, {name, kind});
  } else {
    giveCandidate(reading, language, answer);
  }
  inquiry.finishStep("action", answer.status == Status::Answered ? "ok" : "ambiguous", answer.reading);
}

}  // namespace coa::ask
