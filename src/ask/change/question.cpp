#include "ask/change/question.h"

#include <algorithm>

#include "ask/marked_text.h"
#include "reader/limits.h"
#include "reader/syntax/parser.h"

namespace coa::ask {
namespace {

// A period, or a lag.
struct PeriodMention {
  Stretch stretch;
  std::optional<Period> period;
  std::optional<reader::Grain> lag;
  Mark mark = Mark::None;
};

// "Why did A딜러 fall?" is English, though a quarter of its words are not.
const reader::Language& languageOfChange(std::string_view text) {
  const reader::Language& first = *reader::languages().front();
  return MarkedText(text).startingAt(0, changeWordsFor(first).why) ? first : reader::languageOf(text);
}

class ChangeParser {
 public:
  ChangeParser(std::string_view text, const reader::Model& model, Day today)
      : language_(languageOfChange(text)),
        words_(changeWordsFor(language_)),
        text_(text),
        model_(model),
        today_(today) {}

  std::optional<ChangeQuestion> parse() && {
    if (text_.size() > static_cast<int>(reader::limits::kUnits) || (!takeDriver() && !takeWhy())) {
      return std::nullopt;
    }
    found_.words = &words_;
    takeAll(words_.idle);
    findPeriods();
    takeComparedPeriods();
    found_.namesChange = takeChange();
    if (const std::vector<Stretch> pronouns = text_.all(words_.pronouns);
        pronouns.size() == 1 && isAllThereIs(pronouns[0])) {
      text_.take(pronouns[0]);
    }
    found_.hasSubject = !text_.hasOnly(words_.articles, text_.size());
    found_.needsEarlier = isAllThereIs({});
    if (!found_.namesChange && found_.hasSubject) {
      return std::nullopt;
    }
    found_.subject = text_.rest();
    if (!dimension_.empty()) {
      found_.subject.erase(found_.subject.find_last_not_of("?.! ") + 1);
      found_.subject = reader::fill(words_.byDimension, {found_.subject, dimension_});
    }
    found_.subject = inLanguageOf(words_, found_.subject);
    found_.ownWords = text_.takenWords();
    return std::move(found_);
  }

 private:
  void takeAll(std::string_view phrases) {
    std::ranges::for_each(text_.all(phrases), [&](Stretch stretch) { text_.take(stretch); });
  }

  bool takeWhy() {
    const std::vector<Stretch> denied = text_.all(words_.whyNot);
    const std::vector<Stretch> cues = denied.empty() ? text_.all(words_.why) : denied;
    isDenied_ = !denied.empty();
    if (!cues.empty()) {
      text_.widen(words_.marksFollow ? cues.back() : cues.front(), words_.auxiliaries);
    }
    return !cues.empty();
  }

  // "Which dealer drove the rise", and "what caused it".
  bool takeDriver() {
    const std::vector<Stretch> drivers = text_.all(words_.drivers);
    const std::optional<Stretch> which = text_.startingAt(0, words_.which);
    if (drivers.empty() || (!words_.marksFollow && !which)) {
      return false;
    }
    const Stretch driver = text_.widen(drivers[0], words_.auxiliaries);
    Stretch named{driver.end, driver.end};
    if (which) {
      named = {std::min(which->end, driver.begin), driver.begin};
      text_.take(*which);
    }
    const std::vector<reader::Token>& tokens = text_.question().tokens;
    while (!which && named.end < text_.size() && (named.end == named.begin || tokens[named.end].continuesWord)) {
      ++named.end;
    }
    if (const std::optional<Stretch> any = text_.startingAt(named.begin, words_.anyDimension);
        named.end > named.begin && (!any || any->end != named.end)) {
      const std::vector<std::string_view> marks = reader::partsOf(words_.topicMarks);
      const bool hasMark = named.end - named.begin > 1 && std::ranges::count(marks, tokens[named.end - 1].folded) > 0;
      dimension_ = text_.question().textOf(named.begin, named.end - (hasMark ? 1 : 0));
    }
    text_.take(named);
    return true;
  }

  // Whether the rest of the question is only periods.
  bool isAllThereIs(Stretch stretch) const {
    MarkedText rest = text_;
    for (const PeriodMention& mention : mentions_) {
      if (mention.stretch.begin < stretch.end && stretch.begin < mention.stretch.end) {
        return false;
      }
      rest.widen(mention.stretch, words_.during);
    }
    rest.take(stretch);
    return rest.hasOnly(words_.articles, rest.size());
  }

  // Extends the mention over its mark, if it has one.
  void findMark(PeriodMention& mention) const {
    MarkedText rest = text_;
    rest.take(mention.stretch);
    const std::optional<Stretch> link = rest.endingAt(mention.stretch.begin, words_.during);
    for (const auto& [mark, phrases] : {std::pair(Mark::Than, words_.than), std::pair(Mark::Since, words_.since),
                                        std::pair(Mark::From, words_.from), std::pair(Mark::To, words_.to)}) {
      const std::optional<Stretch> found = words_.marksFollow
                                               ? rest.startingAt(mention.stretch.end, phrases)
                                               : rest.endingAt(link ? link->begin : mention.stretch.begin, phrases);
      if (found) {
        mention.mark = mark;
        mention.stretch = {std::min(found->begin, mention.stretch.begin), std::max(found->end, mention.stretch.end)};
        return;
      }
    }
  }

  // In Korean a mark clings to its lag, so the lag is looked for with the marks out of the way.
  std::vector<PeriodMention> lagMentions() const {
    std::vector<PeriodMention> found;
    for (int end = 1; end <= text_.size(); ++end) {
      MarkedText start = text_;
      start.take({end, text_.size()});
      for (const LagWords& lag : words_.lags) {
        for (const std::string_view phrases : {lag.standalone, lag.marked}) {
          const std::optional<Stretch> stretch = start.endingAt(end, phrases);
          if (!stretch) {
            continue;
          }
          PeriodMention mention{.stretch = *stretch, .lag = lag.grain};
          findMark(mention);
          if (phrases == lag.standalone || (mention.mark != Mark::None && mention.mark != Mark::To)) {
            mention.mark = Mark::Than;
            found.push_back(mention);
          }
        }
      }
    }
    return found;
  }

  // The 2024 of "L-2024" or of "more than 2024" is no year.
  bool isMereNumber(const PeriodMention& mention, Stretch own) const {
    const reader::Question& question = text_.question();
    const std::size_t start = question.phrase.units[own.begin].begin;
    const bool isCompared = mention.mark == Mark::Than && mention.stretch.begin == own.begin - 1 &&
                            (text_.endingAt(mention.stretch.begin, words_.weakUp) ||
                             text_.endingAt(mention.stretch.begin, words_.weakDown)) &&
                            text_.all(words_.up).size() + text_.all(words_.down).size() > 0;
    return own.end - own.begin == 1 && question.tokens[own.begin].isDigits &&
           (isCompared || (start > 0 && question.phrase.text[start - 1] != ' '));
  }

  void findPeriods() {
    const reader::Grammar& grammar = reader::grammarOf(language_);
    const reader::Routes routes(model_, {});
    std::vector<PeriodMention> all = lagMentions();
    for (const reader::Leaf& leaf : reader::phrasesOf(reader::symbol::Period, grammar, {model_, routes, today_},
                                                      text_.size(), reader::commonLeaves(text_.question(), grammar))) {
      const Stretch own{leaf.begin, leaf.end};
      PeriodMention mention{own, periodFrom(leaf.meaning.comparisons->parts[0].values[0])};
      findMark(mention);
      if (text_.isFree(own) && !isMereNumber(mention, own)) {
        all.push_back(mention);
      }
    }
    std::ranges::stable_sort(all, std::greater<>(),
                             [](const PeriodMention& one) { return one.stretch.end - one.stretch.begin; });
    MarkedText rest = text_;
    for (const PeriodMention& mention : all) {
      if (rest.isFree(mention.stretch)) {
        rest.take(mention.stretch);
        mentions_.push_back(mention);
      }
    }
    std::ranges::sort(mentions_, {}, [](const PeriodMention& one) { return one.stretch.begin; });
  }

  // A period with no mark stays in the subject, where the reader tells which column it is about.
  void takeComparedPeriods() {
    for (auto mention = mentions_.begin(); mention != mentions_.end(); ++mention) {
      const auto next = mention + 1;
      const bool isPair = mention->mark == Mark::From && next != mentions_.end() && next->mark == Mark::To;
      const bool followsChange = mention->mark == Mark::From && !words_.marksFollow &&
                                 (mentions_.size() > 1 || std::ranges::any_of(changeLists(), [&](const auto& list) {
                                    return text_.endingAt(mention->stretch.begin, list.first).has_value();
                                  }));
      if (!isPair && !followsChange && mention->mark != Mark::Than && mention->mark != Mark::Since) {
        continue;
      }
      found_.periods = {isPair ? next->period : std::nullopt, mention->period, mention->mark, mention->lag};
      text_.take(mention->stretch);
      if (isPair) {
        text_.take(next->stretch);
      }
      mentions_.erase(mention, isPair ? next + 1 : next);
      return;
    }
  }

  std::vector<std::pair<std::string_view, int>> changeLists() const {
    return {{words_.up, 1}, {words_.down, -1}, {words_.either, 0}, {words_.weakUp, 1}, {words_.weakDown, -1}};
  }

  // As in "the March rise in claims", with nothing before it that could be the subject.
  std::optional<Stretch> endOfNoun(Stretch change) const {
    MarkedText rest = text_;
    std::ranges::for_each(mentions_, [&](const PeriodMention& mention) { rest.take(mention.stretch); });
    const Stretch whole = rest.widen(change, words_.around);
    return rest.hasOnly(words_.articles, whole.begin) ? rest.startingAt(whole.end, words_.ofChange) : std::nullopt;
  }

  // A name may hold such a word too, as "price changes" does. The verb comes after it.
  bool takeChange() {
    constexpr std::size_t kStrongLists = 3;
    std::optional<Stretch> best;
    const std::vector<std::pair<std::string_view, int>> lists = changeLists();
    for (std::size_t i = 0; i < lists.size() && (i != kStrongLists || !best); ++i) {
      for (const Stretch stretch : text_.all(lists[i].first)) {
        if (!best || endOfNoun(stretch) || (stretch.end > best->end && !endOfNoun(*best))) {
          best = stretch;
          found_.premise = lists[i].second;
        }
      }
    }
    if (!best) {
      return false;
    }
    const std::optional<Stretch> of = endOfNoun(*best);
    const Stretch said = text_.widen(*best, words_.around);
    const Stretch denied = text_.widen(said, words_.negations);
    takeLaterPeriod(takeAmount(text_.widen(denied, words_.around)));
    found_.premise = isDenied_ || denied.begin < said.begin || denied.end > said.end ? 0 : found_.premise;
    if (of) {
      text_.take(*of);
    }
    return true;
  }

  // "by 20%" needs no check of its own, since the answer gives the true figure.
  Stretch takeAmount(Stretch change) {
    const std::vector<reader::Token>& tokens = text_.question().tokens;
    for (int begin = 0; begin < text_.size(); ++begin) {
      int end = begin;
      while (end < text_.size() && (tokens[end].isDigits || (end > begin && tokens[end].folded == "."))) {
        ++end;
      }
      MarkedText rest = text_;
      rest.take({begin, end});
      const std::optional<Stretch> unit = end > begin ? rest.startingAt(end, words_.percent) : std::nullopt;
      const Stretch amount = unit ? rest.widen({begin, unit->end}, words_.aroundAmount) : Stretch();
      if (unit && (amount.begin == change.end || amount.end == change.begin)) {
        text_.take(amount);
        return {std::min(amount.begin, change.begin), std::max(amount.end, change.end)};
      }
    }
    return change;
  }

  // In "why did it rise last month", the period can only be that of the rise.
  void takeLaterPeriod(Stretch change) {
    const std::optional<Stretch> link = text_.startingAt(change.end, words_.during);
    const auto next = std::ranges::find_if(mentions_, [&](const PeriodMention& mention) {
      return mention.period && mention.mark == Mark::None && text_.isFree(mention.stretch) &&
             (mention.stretch.begin == change.end || (link && mention.stretch.begin == link->end));
    });
    if (next != mentions_.end() && !found_.periods.later) {
      found_.periods.later = next->period;
      text_.take({change.end, next->stretch.end});
      mentions_.erase(next);
    }
  }

  const reader::Language& language_;
  const ChangeWords& words_;
  MarkedText text_;
  const reader::Model& model_;
  Day today_;
  std::vector<PeriodMention> mentions_;
  std::string dimension_;
  bool isDenied_ = false;
  ChangeQuestion found_;
};

}  // namespace

std::optional<ChangeQuestion> readChangeQuestion(std::string_view text, const reader::Model& model, Day today) {
  return ChangeParser(text, model, today).parse();
}

std::string inLanguageOf(const ChangeWords& words, std::string text) {
  for (std::size_t left = reader::limits::kUnits; left > 0; --left) {
    const ChangeWords& taken = changeWordsFor(reader::languageOf(text));
    if (&taken == &words || !text::usesScript(text, taken.script)) {
      break;
    }
    text.insert(0, std::string(words.filler) + " ");
  }
  return text;
}

bool mayFollowUp(std::string_view text, const ChangeWords& words) {
  return reader::partsOf(text, ' ').size() <= 2 || MarkedText(text).startingAt(0, words.followUps);
}

}  // namespace coa::ask
