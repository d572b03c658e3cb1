// The reader's interface, for questions that only name metrics.

#include "ask/stand_in/wording.h"
#include "metric/compiler.h"
#include "reader/reader.h"
#include "text/names.h"

namespace coa::reader {

class Vocabulary : public ask::Lexicon {
 public:
  using Lexicon::Lexicon;
};

Knowledge::Knowledge(metric::Library& library) : library_(library) {}
Knowledge::~Knowledge() = default;

const Vocabulary& Knowledge::vocabulary() {
  if (!vocabulary_) {
    vocabulary_ = std::make_unique<Vocabulary>(library_.version());
  }
  return *vocabulary_;
}

Reading read(const Request& request, Knowledge& knowledge, const Caller& caller) {
  const ask::Reading metrics = ask::read(request.question, knowledge.vocabulary());
  if (request.tier == 2 || !request.dimensions.empty()) {
    return {.summary = "it reads only metrics, and no filter"};
  }
  ask::Answer judged;
  ask::judge(metrics, knowledge.vocabulary(), judged);
  Reading reading{.outcome = static_cast<Outcome>(judged.status),
                  .language = std::string(metrics.language->code),
                  .words = judged.reading,
                  .sentence = judged.sentence,
                  .unknownWords = metrics.leftovers,
                  .confidence = judged.confidence,
                  .rationale = judged.rationale,
                  .summary = judged.reading};
  if (reading.outcome == Outcome::Understood) {
    metric::Query query{.now = request.nowIsGiven ? std::optional(request.now) : std::nullopt};
    for (const ask::Mention* mention : ask::distinctMentions(metrics)) {
      query.metrics.push_back(mention->metric().name);
    }
    for (std::string& label : ask::labelsOf(metrics)) {
      reading.columns.push_back({std::move(label), ColumnRole::Measure});
    }
    reading.tier = 1;
    reading.query = metric::compile(query, knowledge.library(), caller.catalog).relation;
  }
  return reading;
}

std::string sayResult(const Reading& reading, const std::vector<base::ResultRow>& rows, bool /*more*/) {
  const ask::Language& language = reading.language == "ko" ? ask::korean() : ask::english();
  std::vector<std::string> sentences;
  for (const ResultColumn& column : reading.columns) {
    sentences.push_back(ask::sayCell(language.sentences, column.label, rows.at(0).cells.at(sentences.size())));
  }
  return text::joinWords(sentences, " ");
}

std::string sayNotRun(const Reading& /*reading*/) { return ""; }

Relevance relevantTo(std::string_view /*question*/, Knowledge& /*knowledge*/, const Caller& /*caller*/) { return {}; }

}  // namespace coa::reader
