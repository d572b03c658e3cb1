// The strategies nl_to_sql and vkg: write, check, run, and repair what fails.

#include <algorithm>

#include "ask/limits.h"
#include "ask/model/evidence.h"
#include "ask/model/prompt.h"
#include "ask/model/question_values.h"
#include "ask/model/reply.h"
#include "ask/query/dimension_check.h"
#include "ask/query/stored_values.h"
#include "ask/routes.h"
#include "ask/tokens.h"
#include "base/limits.h"
#include "text/names.h"

namespace coa::ask {
namespace {

constexpr std::size_t kRepeatedReplyCharacters = 8000;

class Attempts {
 public:
  Attempts(Inquiry& inquiry, Strategy strategy, llm::Model& model, Answer& answer)
      : inquiry_(inquiry),
        name_(nameOf(strategy)),
        language_(strategy == Strategy::Vkg ? QueryLanguage::Sparql : QueryLanguage::Sql),
        model_(model),
        answer_(answer) {}

  void run() {
    if (!inquiry_.slice) {
      inquiry_.slice = std::make_shared<const Slice>(sliceFor(inquiry_));
    }
    llm::ChatRequest request{inquiry_.session.database.prompt(isSql() ? "ask.sql" : "ask.sparql"),
                             {{llm::Message::Role::User, questionMessage(inquiry_, *inquiry_.slice, language_)}}};
    for (;; ++findings_.repairs) {
      const std::optional<std::string> text = write(request);
      if (!text) {
        return;
      }
      const Reply reply = parseReply(*text);
      try {
        follow(reply);
        return;
      } catch (const BadQuery& fault) {
        inquiry_.finishStep(name_ + ".check", "failed",
                            fault.message() + (reply.query.empty() ? "" : " in: " + shortened(reply.query)));
        if (findings_.repairs == limits::kRepairs) {
          giveUp(
              fill(inquiry_.phrases.modelFailed, {std::to_string(findings_.repairs + 1), shortened(fault.message())}));
          return;
        }
        std::ranges::move(valuesFromQuestion(reply.query, inquiry_), std::back_inserter(findings_.usersValues));
        const std::string said = clipped(reply.query.empty() ? *text : reply.query, kRepeatedReplyCharacters);
        request.messages.push_back({llm::Message::Role::Assistant, said.empty() ? "(nothing)" : said});
        request.messages.push_back({llm::Message::Role::User, repairMessage(fault)});
      }
    }
  }

 private:
  static std::string shortened(std::string_view text) { return clipped(text, 2 * limits::kPromptNoteCharacters); }
  bool isSql() const { return language_ == QueryLanguage::Sql; }

  void giveUp(std::string sentence) { answer_ = {.route = name_, .sentence = std::move(sentence)}; }

  std::optional<std::string> write(const llm::ChatRequest& request) {
    const std::string step = name_ + (findings_.repairs == 0 ? ".write" : ".repair");
    try {
      llm::ChatReply reply = model_.chat(request, inquiry_.session.deadline);
      inquiry_.finishStep(step, "ok", describeCall(model_, request.prompt) + ", " + counted(reply.tokens, "token"));
      return std::move(reply.text);
    } catch (const base::Error& error) {
      inquiry_.finishStep(step, "failed", messageWithDetail(error));
      inquiry_.giveUpOnModel();
      giveUp(fill(inquiry_.phrases.modelDown, {error.message()}));
      return std::nullopt;
    }
  }

  void follow(const Reply& reply) {
    if (!reply.query.empty()) {
      answerWith(reply);
    } else if (!reply.choices.empty()) {
      inquiry_.finishStep(name_, "ambiguous", "the model finds " + counted(reply.choices.size(), "reading"));
      offerChoices(inquiry_, reply.choices, answer_);
    } else if (reply.unknown) {
      decline(*reply.unknown);
    } else {
      throw BadQuery({sqlstate::kSyntaxError, "the reply holds no query"});
    }
  }

  // Asking again in the other language would only invite a guess.
  void decline(const std::string& words) {
    inquiry_.finishStep(name_, "declined", "the model finds nothing in the catalog for: " + words);
    inquiry_.modelIsSpent = "the model has declined the question";
    const bool areAsked = Tokens(inquiry_.question).contains(words);
    giveUp(areAsked ? fill(inquiry_.phrases.unknownWords, {quotedList({words})})
                    : std::string(inquiry_.phrases.unanswerable));
    if (areAsked) {
      answer_.unknownWords = {words};
    }
  }

  void answerWith(const Reply& reply) {
    answer_.reading = reply.reading;
    (isSql() ? answer_.sql : answer_.sparql) = reply.query;
    CheckedQuery query = checkQuery({language_, reply.query}, inquiry_.session, inquiry_.clock());
    checkDimensions(query, inquiry_);
    inquiry_.finishStep(name_ + ".check", "ok",
                        isSql() ? "passed the guard, and is confined to what is published"
                                : "fits the ontology, and was compiled to SQL");
    if (std::vector<Edit> edits = lookUpValues(query); !edits.empty()) {
      query = checkQuery({language_, withEdits(reply.query, std::move(edits))}, inquiry_.session, inquiry_.clock());
    }
    if (!isSql()) {
      answer_.sparql = query.written.text;
    }
    answer_.reading = (reply.reading.empty() ? "" : reply.reading + " ") + describe(query);
    // An empty result is final. Sent back, it would tempt the model to try other values.
    inquiry_.execute(query.statement, answer_,
                     inquiry_.session.deadline ? std::nullopt : std::optional<int>(limits::kRunSqlMilliseconds));
    answer_.status = Status::Answered;
    weigh(query, findings_, *inquiry_.slice, inquiry_, answer_);
    nameUnknownValues();
  }

  // The model sees no rows, so it may spell a value in another case than the stored one, or by its meaning.
  std::vector<Edit> lookUpValues(const CheckedQuery& query) {
    StoredValues values(inquiry_.session);
    findings_.missingValues.clear();
    std::vector<Edit> edits;
    for (const QueryConstant& constant : query.constants) {
      if (!constant.mustEqual || constant.isNumber || constant.text.empty() || !values.areText(constant.columns)) {
        continue;
      }
      const std::optional<std::vector<std::string>> stored = values.find(constant.text, constant.columns);
      if (!stored || *stored == std::vector{constant.text}) {
        continue;
      }
      if (stored->size() == 1 && constant.span) {
        edits.push_back({*constant.span, stringLiteral(stored->front(), language_)});
      } else {
        findings_.missingValues.push_back(
            {constant.text, constant.columns[0].column,
             stored->empty() ? values.nearest(constant.text, constant.columns) : *stored});
      }
    }
    values.report(inquiry_);
    return edits;
  }

  // A value of the user's that is not stored ends the search: any other query would have to swap it for one that is.
  void nameUnknownValues() {
    const Tokens question(inquiry_.question);
    for (const MissingValue& missing : findings_.missingValues) {
      if (question.contains(missing.text)) {
        answer_.endsTier = true;
        answer_.unknownWords.push_back(missing.text);
        addSentence(answer_.sentence, fill(inquiry_.phrases.valueNotStored, {missing.text, missing.column}));
        if (!missing.nearest.empty()) {
          addSentence(answer_.sentence, fill(inquiry_.phrases.nearest, {quotedList(missing.nearest)}));
        }
      }
    }
  }

  std::string describe(const CheckedQuery& query) const {
    std::vector<std::string> tables;
    tables.reserve(query.tables.size());
    for (const schema::TableName& table : query.tables) {
      tables.push_back(table.name);
    }
    std::vector<std::string> values;
    for (const QueryConstant& constant : query.constants) {
      if (!constant.columns.empty()) {
        values.push_back(constant.columns[0].column + " \"" + constant.text + '"');
      }
    }
    return fill(inquiry_.phrases.modelReading, {tables.empty() ? "-" : text::joinWords(tables, ", ")}) +
           (values.empty() ? "" : " " + fill(inquiry_.phrases.withValues, {shortened(text::joinWords(values, ", "))}));
  }

  Inquiry& inquiry_;
  std::string name_;
  QueryLanguage language_;
  llm::Model& model_;
  Answer& answer_;
  Findings findings_;
};

}  // namespace

llm::Model& chatModelFor(const Inquiry& inquiry, const std::string& user) {
  llm::Model* model = inquiry.session.database.model(llm::Purpose::Chat);
  if (model == nullptr) {
    throw base::Error(sqlstate::kObjectNotInPrerequisiteState,
                      user + " needs a chat model, and namespace \"" + inquiry.namespaceName() + "\" has none")
        .withHint("An administrator can call coa.add_model and then coa.use_model.");
  }
  return *model;
}

void answerByModel(Inquiry& inquiry, Strategy strategy, Answer& answer) {
  llm::Model* model = inquiry.asksReader()
                          ? inquiry.session.database.model(llm::Purpose::Chat)
                          : &chatModelFor(inquiry, "strategy \"" + std::string(nameOf(strategy)) + '"');
  if (model == nullptr || !inquiry.modelIsSpent.empty()) {
    inquiry.finishStep(std::string(nameOf(strategy)), "skipped",
                       model == nullptr ? "the namespace has no chat model" : inquiry.modelIsSpent);
    return;
  }
  Attempts(inquiry, strategy, *model, answer).run();
}

}  // namespace coa::ask
