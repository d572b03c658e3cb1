#include "ask/agent/tools.h"

#include <algorithm>
#include <ranges>

#include "ask/ask.h"
#include "ask/graph/walk.h"
#include "ask/retrieval/passages.h"
#include "ask/retrieval/sources.h"
#include "ask/routes.h"
#include "rdf/iri.h"

namespace coa::ask {
namespace {

constexpr std::size_t kShownRows = 20;
constexpr std::size_t kShownCellCharacters = 200;
constexpr std::size_t kShownPassages = 4;

// Ends every statement when the agent's time is up.
class TimedDatabase final : public Database {
 public:
  TimedDatabase(Database& inner, const TimeLimit& limit) : inner_(inner), limit_(limit) {}

  std::optional<Rows> run(const Statement& statement, std::size_t mostRows, std::optional<int> milliseconds) override {
    const int left = limit_.millisecondsLeft();
    std::optional<Rows> rows =
        left > 0 ? inner_.run(statement, mostRows, std::min(left, milliseconds.value_or(left))) : std::nullopt;
    if (!rows && !milliseconds) {
      throw OutOfTime{};
    }
    return rows;
  }

  schema::Catalog& catalog() override { return inner_.catalog(); }
  SqlParts takeApart(const std::string& sql, const TableColumns& exposed) override {
    return inner_.takeApart(sql, exposed);
  }
  std::string compileSparql(const std::string& sparql) override { return inner_.compileSparql(sparql); }
  std::vector<base::ResultColumn> describe(const Statement& statement) override { return inner_.describe(statement); }
  llm::Model* model(llm::Purpose purpose) override { return inner_.model(purpose); }
  llm::Prompt prompt(const std::string& name) override { return inner_.prompt(name); }
  std::map<std::string, std::vector<std::string>> sharedValues(const schema::TableName& table) override {
    return inner_.sharedValues(table);
  }

 private:
  Database& inner_;
  const TimeLimit& limit_;
};

// From an IRI, or from a name.
std::optional<Graph> graphAround(Inquiry& step) {
  const std::string& input = step.question;
  if (rdf::isValidIri(input) && input.find(':') != std::string::npos) {
    return Sources(step).walkFrom({expandIri(input, step.session.knowledge.version().info())}, {}, {});
  }
  const reader::Relevance named = relevanceOf(step);
  return Sources(step).walkFrom(named.values.empty() ? named.classes : std::vector<std::string>(), named.values, {});
}

}  // namespace

Answer Toolbox::answerTo(const ToolCall& call, const Session& session) const {
  Options options = inquiry_.options;
  options.isAgentic = false;
  options.isStepOfAgent = true;
  options.history.clear();
  options.maxRows = std::max(options.maxRows, kShownRows);
  options.tier = call.tool == "metric" ? std::optional(1) : call.tool == "change" ? std::optional(3) : std::nullopt;
  Outcome outcome;
  if (call.tool != "search" && call.tool != "traverse") {
    ask(call.input, options, session, outcome);
    return std::move(outcome.answer);
  }
  Inquiry step(call.input, options, session, outcome.trace);
  Answer answer{.tier = 3};
  if (call.tool == "traverse") {
    answer.graph = graphAround(step);
  } else {
    answer.citations = Sources(step).search(call.input).value_or(std::vector<Citation>());
    std::erase_if(answer.citations, [](const Citation& passage) { return evidenceOf(passage) < kLeastEvidence; });
    answer.citations.resize(std::min(answer.citations.size(), kShownPassages));
  }
  answer.status = answer.graph || !answer.citations.empty() ? Status::Answered : Status::NoAnswer;
  answer.confidence = answer.citations.empty() ? 1 : evidenceOf(answer.citations[0]);
  answer.partial = step.cutShort;
  return answer;
}

llm::Json Toolbox::dataOf(const Answer& answer) {
  llm::Json data = {{"status", nameOf(answer.status)}};
  std::string sentence = answer.sentence;
  for (std::size_t i = 0; i < answer.citations.size(); ++i) {
    const Citation& passage = answer.citations[i];
    auto known = std::ranges::find_if(
        passages_, [&](const Citation& one) { return one.document == passage.document && one.chunk == passage.chunk; });
    known = known == passages_.end() ? passages_.insert(known, passage) : known;
    data["passages"].push_back(passageData(passage, known - passages_.begin() + 1));
    // The step's own number for it is not the one to cite it by.
    const std::string own = " [" + std::to_string(i + 1) + "]";
    if (const std::size_t at = sentence.rfind(own); at != std::string::npos) {
      sentence.erase(at, own.size());
    }
  }
  if (!sentence.empty()) {
    data["summary"] = sentence;
    data["reading"] = answer.reading;
  }
  if (answer.result) {
    data["governed"] = answer.tier == 1;
    data["rows"] = llm::Json::array();
    for (const base::ResultRow& row : answer.result->rows | std::views::take(kShownRows)) {
      llm::Json& shown = data["rows"].emplace_back();
      for (std::size_t i = 0; i < answer.columns.size(); ++i) {
        shown[answer.columns[i].name] =
            row.cells[i] ? llm::Json(clipped(*row.cells[i], kShownCellCharacters)) : llm::Json();
      }
    }
    data["has_more_rows"] = answer.result->more || answer.result->rows.size() > kShownRows;
  } else if (answer.graph) {
    data["graph"] = llm::Json::parse(graphJson(*answer.graph));
  }
  return data;
}

Observation Toolbox::use(const ToolCall& call, const std::string& name) {
  const Session& outer = inquiry_.session;
  TimedDatabase database(outer.database, limit_);
  const Session session{outer.knowledge, database, outer.now, limit_.end(), [&](const Step& step) {
                          if (step.step != "catalog" && step.step != "answer") {
                            inquiry_.finishStep(name + "." + step.step, step.status, step.detail);
                          }
                        }};
  Observation seen{call};
  std::string fault;
  try {
    seen.answer = answerTo(call, session);
  } catch (const OutOfTime&) {
    fault = "the time ran out";
  } catch (const BadQuery& error) {
    fault = "the query failed (SQLSTATE " + error.sqlState() + ")";
  }
  inquiry_.cutShort |= !fault.empty() || (seen.answer.partial && !(seen.answer.result && seen.answer.result->more));
  seen.data = fault.empty() ? dataOf(seen.answer) : llm::Json{{"status", "failed"}, {"summary", fault}};
  constexpr std::array kStatuses = {"ok", "ambiguous", "declined"};
  inquiry_.finishStep(name, fault.empty() ? kStatuses.at(static_cast<std::size_t>(seen.answer.status)) : "failed",
                      call.tool + ": " + call.input + (fault.empty() ? "" : "; " + fault) +
                          (seen.answer.sql ? "\n" + *seen.answer.sql : ""));
  return seen;
}

}  // namespace coa::ask
