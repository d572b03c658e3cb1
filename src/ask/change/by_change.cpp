// "Why did it change": compares two periods, finds the values that account for the difference, and looks those up in
// the documents.

#include <algorithm>
#include <cmath>

#include "ask/change/question.h"
#include "ask/change/report.h"
#include "ask/limits.h"
#include "ask/retrieval/sources.h"
#include "ask/routes.h"
#include "reader/catalog/vocabulary.h"
#include "reader/sql/block.h"
#include "schema/quoting.h"
#include "text/names.h"

namespace coa::ask {
namespace {

constexpr std::size_t kLookedUpValues = 4;
constexpr std::size_t kQuotedPassages = 2;
constexpr int kCountedRows = 100000;

struct AskedChange {
  ChangeQuestion question;
  bool isFollowUp = false;
  reader::Reading reading;  // Of its subject.
};

// Of the readings of "number of lots", the count can change and the lot number cannot.
reader::Reading readFigure(Inquiry& inquiry, reader::Request request) {
  reader::Reading reading = readRequest(inquiry, request, "change.read");
  request.history.push_back(request.question);
  std::vector<reader::Reading> figures;
  for (std::size_t choice = 1; choice <= reading.choices.size(); ++choice) {
    request.question = std::to_string(choice);
    reader::Reading chosen = readRequest(inquiry, request, "change.read");
    const auto isMeasure = [](const reader::ResultColumn& column) {
      return column.role == reader::ColumnRole::Measure;
    };
    if (chosen.meaning && (chosen.meaning->outputs[0].isRow() || std::ranges::any_of(chosen.columns, isMeasure))) {
      figures.push_back(std::move(chosen));
    }
  }
  return figures.size() == 1 ? std::move(figures[0]) : std::move(reading);
}

// A question about a change, or what follows one: a choice, or "and in Peru?".
std::optional<AskedChange> readChange(Inquiry& inquiry, Day today) {
  const reader::Model& model = inquiry.session.knowledge.forReader().vocabulary().model();
  reader::Request request = requestOf(inquiry);
  request.tier.reset();
  std::optional<ChangeQuestion> earlier;
  for (std::string& turn : request.history) {
    std::optional<ChangeQuestion> change = readChangeQuestion(turn, model, today);
    if (!change && earlier && mayFollowUp(turn, *earlier->words)) {
      turn = inLanguageOf(*earlier->words, turn);
    } else {
      turn = change ? change->subject : turn;
      earlier = std::move(change);
    }
  }
  std::erase_if(request.history, [](const std::string& turn) { return Tokens(turn).withoutFinalMarks().size() == 0; });
  std::optional<ChangeQuestion> question = readChangeQuestion(inquiry.question, model, today);
  bool isFollowUp = false;
  if (question && question->needsEarlier && request.history.empty()) {
    question->hasSubject = false;
  } else if (question && question->hasSubject) {
    request.question = question->subject;
  } else if (question) {
    request.question = std::move(request.history.back());
    request.history.pop_back();
    question->hasSubject = true;
  } else if (!question && earlier && mayFollowUp(inquiry.question, *earlier->words)) {
    request.question = inLanguageOf(*earlier->words, inquiry.question);
    question = std::move(earlier);
    isFollowUp = true;
  }
  if (!question || (!question->hasSubject && !question->namesChange)) {
    return std::nullopt;
  }
  AskedChange asked{std::move(*question), isFollowUp};
  if (asked.question.hasSubject) {
    asked.reading = readFigure(inquiry, std::move(request));
  }
  return asked;
}

class Explanation {
 public:
  Explanation(Inquiry& inquiry, const AskedChange& asked, Day today, Answer& answer)
      : inquiry_(inquiry),
        asked_(asked),
        words_(*asked.question.words),
        language_(**std::ranges::find(reader::languages(), words_.code, &reader::Language::code)),
        database_(inquiry.session.database),
        limit_(inquiry.options.budgetMilliseconds.value_or(limits::kChangeMilliseconds), inquiry.session.deadline),
        subject_(inquiry, asked.reading, language_, today),
        report_(words_),
        answer_(answer) {}

  void give() {
    choosePeriods();
    const Breakdown total(subject_, {}, periods_);
    if (!total.isNumber()) {
      throw Unexplained{words_.say("notNumber", {subject_.label()})};
    }
    answer_.confidence = asked_.reading.confidence;
    answer_.rationale = words_.say("rationale", {asked_.reading.rationale, quotedList(asked_.question.ownWords)});
    if (inquiry_.options.execute) {
      explain(total);
    }
    const Breakdown& shown = findings_.empty() ? total : findings_[0].breakdown;
    answer_.sayResult = [text = report_.text()](const Rows& /*result*/) { return text; };
    answer_.chart = contributionChart(shown.splitter().label, words_);
    inquiry_.execute(shown.statement(), answer_);
    answer_.status = Status::Answered;
  }

 private:
  void choosePeriods() {
    StatedPeriods stated = asked_.question.periods;
    // Of a question and one before it, the later has the last word.
    if (subject_.period() && asked_.isFollowUp) {
      stated = {.lag = stated.lag};
    } else if (subject_.period() && stated.later && !asked_.question.needsEarlier) {
      throw Unexplained{words_.say("whichPeriods")};
    }
    stated.later = stated.later ? stated.later : subject_.period();
    timeline_ = subject_.timeline(limit_);
    periods_ = periodsToCompare(stated, timeline_, words_);
    answer_.reading = words_.say("reading", {subject_.inWords(), subject_.timeLabel(),
                                             sayPeriod(periods_.later, words_), sayPeriod(periods_.earlier, words_)});
    inquiry_.finishStep("change.periods", "ok",
                        "from " + textOfDay(periods_.later.first) + " for " + counted(periods_.later.days(), "day") +
                            ", against from " + textOfDay(periods_.earlier.first) + " for " +
                            counted(periods_.earlier.days(), "day"));
  }

  void measureWhole(const Breakdown& total) {
    whole_ = total.run(database_, limit_, true);
    whole_.largest.resize(1);
    Contribution& whole = whole_.largest[0];
    const std::string earlier = sayPeriod(periods_.earlier, words_);
    const std::string later = sayPeriod(periods_.later, words_);
    if (whole.figures[0].value_or(0) == 0 && whole.figures[1].value_or(0) == 0 && whole_.sums[2] == 0) {
      throw Unexplained{words_.say("noRows", {subject_.label(), earlier, later})};
    }
    if (!whole.figures[0] || !whole.figures[1]) {
      throw Unexplained{words_.say("noValue", {subject_.label(), whole.figures[0] ? later : earlier})};
    }
    if (!std::isfinite(*whole.figures[0]) || !std::isfinite(*whole.figures[1])) {
      throw Unexplained{words_.say("notNumber", {subject_.label()})};
    }
    whole.amount = *whole.figures[0] == *whole.figures[1] ? 0 : whole.amount;
  }

  void explain(const Breakdown& total) {
    constexpr double kSpread = 0.7;
    constexpr double kDominant = 0.9;
    measureWhole(total);
    const Contribution& whole = whole_.largest[0];
    report_.addWhole(subject_, periods_, whole, asked_.question.premise);
    notePeriods(total);
    if (whole.amount != 0 && total.onlyAdds()) {
      compareSplitters();
    }
    if (!findings_.empty()) {
      report_.addFindings(findings_, whole);
    } else if (whole.amount != 0) {
      report_.add(!total.onlyAdds() || unsound_ > 0 ? "indivisible" : left_ > 0 ? "noTime" : "noDimension");
    }
    const bool isDominated = !findings_.empty() && findings_[0].named > 0;
    if (!findings_.empty()) {
      if (left_ > 0) {
        report_.add("someLeft", {std::to_string(left_)});
      }
      report_.add("notCause");
      answer_.rationale += " " + words_.say("compared", {std::to_string(findings_.size())});
    }
    if (isDominated) {
      lookUpValues();
    }
    answer_.confidence =
        std::max(0.3, std::round(100 * answer_.confidence * (isDominated ? kDominant : kSpread)) / 100);
  }

  void notePeriods(const Breakdown& total) {
    constexpr int kQuietDays = 7;
    if (periods_.isDefault) {
      report_.add("byDefault");
    }
    const Day expected = periods_.isDefault ? timeline_.today : periods_.later.end;
    if (const std::optional<Day>& last = timeline_.lastRow;
        last && !timeline_.hasOnlyYears && *last + std::chrono::days(kQuietDays) < expected) {
      report_.add("rowsEnd", {textOfDay(*last)});
    }
    if (periods_.isCut) {
      report_.add("cut", {std::to_string(periods_.later.days())});
    } else if (periods_.isUnfair) {
      report_.add("notOver");
    } else if (!total.isRatio() && total.onlyAdds() && periods_.earlier.days() != periods_.later.days()) {
      report_.add("lengths", {std::to_string(periods_.earlier.days()), std::to_string(periods_.later.days())});
    }
  }

  // One that the caller may not read, or that the figure cannot be split by, is left out unless the question names it.
  void compare(const Splitter& splitter) {
    const std::size_t unsoundBefore = unsound_;
    try {
      Breakdown breakdown(subject_, splitter, periods_);
      Split split = breakdown.repeatsRows() ? Split() : breakdown.run(database_, limit_, whole_.largest[0].amount > 0);
      if (!addsUp(split, whole_)) {
        ++unsound_;
      } else if (split.values > 1) {
        findings_.push_back(weighSplit(std::move(breakdown), std::move(split), whole_));
      }
    } catch (const FailedRun& fault) {
      inquiry_.finishStep("change.split", "failed", "by " + splitter.label + ": " + fault.message());
      inquiry_.cutShort = true;
      ++left_;
    } catch (const base::Error&) {
      if (subject_.namesSplitters()) {
        throw;
      }
    }
    if (subject_.namesSplitters() && unsound_ > unsoundBefore) {
      throw Unexplained{words_.say("badDimension", {subject_.label(), splitter.label})};
    }
  }

  void compareSplitters() {
    const std::vector<Splitter> splitters = subject_.splitters();
    std::size_t tried = 0;
    try {
      for (; tried < std::min(splitters.size(), limits::kChangeDimensions); ++tried) {
        compare(splitters[tried]);
      }
    } catch (const OutOfTime&) {
      inquiry_.finishStep("change.split", "failed", "the time ran out");
    }
    left_ += splitters.size() - tried;
    inquiry_.cutShort |= left_ > 0;
    rankFindings(findings_, [this](const reader::Table& table) { return rowsOf(table); });
    std::vector<std::string> labels;
    std::ranges::transform(findings_, std::back_inserter(labels),
                           [](const Finding& one) { return one.breakdown.splitter().label; });
    inquiry_.finishStep("change.split", "ok",
                        "compared " + counted(labels.size(), "dimension") + " (" + text::joinWords(labels, ", ") +
                            "); " + std::to_string(unsound_) + " do not add up, and " + std::to_string(left_) +
                            " were left");
  }

  double rowsOf(const reader::Table& table) {
    try {
      const std::string sql = "SELECT count(*) FROM (SELECT FROM " + schema::quoteTable(table.name) + " LIMIT " +
                              std::to_string(kCountedRows) + ") AS some_rows";
      return std::stod(*limit_.run(database_, {sql}, 1)[0].cells[0]);
    } catch (const OutOfTime&) {
      return 0;
    }
  }

  // A name is enough to look for. A category such as "open" must come with its column or the figure.
  std::optional<Sought> soughtFor(const Splitter& splitter, const Contribution& part) const {
    const std::string said = report_.sayValue(splitter, part);
    const std::size_t equals = splitter.column != nullptr ? said.find(" = ") : std::string::npos;
    const std::string name = equals == std::string::npos ? said : said.substr(equals + 3);
    if (!part.value || name == "true" || name == "false") {
      return std::nullopt;
    }
    if (splitter.names.empty() && plainNumber(name)) {
      return Sought{splitter.label + " " + name};
    }
    return Sought{name, splitter.names.empty() ? splitter.label + " " + subject_.label() : ""};
  }

  void lookUpValues() {
    std::vector<Sought> sought;
    std::vector<std::string> rows;
    for (const Finding& finding : findings_) {
      for (const Contribution& part : std::span(finding.split.largest).first(finding.named)) {
        const std::optional<Sought> value = soughtFor(finding.breakdown.splitter(), part);
        if (value && sought.size() < kLookedUpValues && (&finding == findings_.data() || finding.named == 1) &&
            std::ranges::count(sought, value->name, &Sought::name) == 0) {
          sought.push_back(*value);
        }
        if (!part.iri.empty() && &finding == findings_.data()) {
          rows.push_back(part.iri);
        }
      }
    }
    Sources sources(inquiry_);
    const std::optional<std::vector<Mention>> mentions = sources.passagesNaming(sought, kQuotedPassages);
    for (const Mention& mention : mentions.value_or(std::vector<Mention>())) {
      answer_.citations.push_back(mention.passage);
      report_.add("passage", {mention.passage.document, mention.name, mention.passage.quote,
                              std::to_string(answer_.citations.size())});
    }
    if (!mentions) {
      report_.add("searchFailed");
    } else if (mentions->empty() && !sought.empty() && sources.hasDocuments()) {
      report_.add("noPassage", {sought[0].name});
    }
    answer_.graph = sources.walkFrom(rows, {}, answer_.citations);
  }

  Inquiry& inquiry_;
  const AskedChange& asked_;
  const ChangeWords& words_;
  const reader::Language& language_;
  Database& database_;
  TimeLimit limit_;
  Subject subject_;
  ChangeReport report_;
  Answer& answer_;
  Timeline timeline_;
  Comparison periods_;
  Split whole_;
  std::vector<Finding> findings_;
  std::size_t unsound_ = 0;
  std::size_t left_ = 0;
};

}  // namespace

void answerByChange(Inquiry& inquiry, Answer& answer) {
  const Day today = *dayFrom(inquiry.session.now);
  const bool isRead = inquiry.reading && inquiry.reading->outcome == reader::Outcome::Understood;
  const std::optional<AskedChange> asked = isRead ? std::nullopt : readChange(inquiry, today);
  if (!asked) {
    return;
  }
  const ChangeWords& words = *asked->question.words;
  const auto decline = [&](std::string sentence) {
    inquiry.finishStep("change", "declined", sentence);
    answer = {.route = answer.route, .sentence = std::move(sentence), .reading = answer.reading};
  };
  const reader::Reading& reading = asked->reading;
  inquiry.asksForChange = true;
  if (!asked->question.hasSubject) {
    decline(words.say("noSubject"));
    return;
  }
  if (reading.outcome != reader::Outcome::Understood) {
    tellReading(reading, answer);
    return;
  }
  try {
    Explanation(inquiry, *asked, today, answer).give();
  } catch (const Unexplained& reason) {
    decline(reason.sentence);
  } catch (const reader::Inexpressible& reason) {
    decline(words.say("failed", {reason.why}));
  } catch (const OutOfTime&) {
    inquiry.cutShort = true;
    decline(words.say("tooSlow"));
  } catch (const base::Error& error) {
    if (error.sqlState() == sqlstate::kInsufficientPrivilege) {
      throw;
    }
    decline(words.say("failed", {error.message()}));
  }
}

}  // namespace coa::ask
