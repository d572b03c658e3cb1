#include "ask/action/sentence.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "ask/action/arguments.h"
#include "text/unicode.h"

namespace coa::ask {
namespace {

class RequestReader {
 public:
  RequestReader(std::string_view sentence, const nlohmann::json& action, const ActionWords& language)
      : action_(action), language_(language), words_(sentence, language) {
    for (const nlohmann::json& name : action.at("class_words")) {
      classPhrases_.push_back(phraseOf(name.get<std::string>()));
    }
    std::erase(classPhrases_, WordList());
    std::ranges::stable_sort(classPhrases_, std::greater(), &WordList::size);
  }

  std::optional<ActionSentence> read() {
    std::vector<WordList> verbs = verbPhrases();
    std::ranges::stable_sort(verbs, std::greater(), &WordList::size);
    const auto verb = std::ranges::find_if(verbs, [this](const WordList& phrase) { return takeVerb(phrase); });
    if (verb == verbs.end()) {
      return std::nullopt;
    }
    found_.verbWords = verb->size();
    found_.arguments = takeArguments(words_, action_.at("parameters"));
    return takeTargets() ? std::optional(std::move(found_)) : std::nullopt;
  }

 private:
  // The name as it is, its words less the class's, what those are in this language, and the declared synonyms.
  std::vector<WordList> verbPhrases() const {
    const std::string name = action_.at("name");
    std::string local = name.substr(name.rfind('.') + 1);
    std::ranges::replace(local, '-', ' ');
    WordList own = phraseOf(local);
    std::erase_if(own, [this](const std::string& word) {
      return isAmong(word, words_.fillers()) || std::ranges::any_of(classPhrases_, [&](const WordList& phrase) {
               return std::ranges::any_of(phrase, [&](const std::string& part) {
                 return hasStem(word, part, {"s", "es"});
               });
             });
    });
    std::vector<WordList> phrases = words_.equivalentsOf(own);
    phrases.push_back(own);
    phrases.push_back({text::foldCase(name)});
    for (const nlohmann::json& synonym : action_.at("synonyms")) {
      phrases.push_back(phraseOf(synonym.get<std::string>()));
    }
    std::erase(phrases, WordList());
    return phrases;
  }

  // What may follow the stem of a verb in one word: a carrier, an ending, or both.
  WordList requestEndings() const {
    WordList endings;
    for (const std::string& carrier : entriesOf(language_.carriers)) {
      endings.push_back(carrier);
      for (const std::string& ending : entriesOf(language_.verbEndings)) {
        endings.push_back(carrier + ending);
      }
    }
    return endings;
  }

  // Its words come in order, perhaps with the targets between them.
  bool takeVerb(const WordList& phrase) {
    const WordList endings = language_.verbComesFirst ? WordList() : requestEndings();
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < words_.size() && places.size() < phrase.size(); ++i) {
      const std::string& wanted = phrase[places.size()];
      if (hasStem(words_[i].key, wanted, endings) || hasStem(words_[i].key, wanted, words_.particles()) ||
          isStateOf(i, wanted)) {
        places.push_back(i);
      }
    }
    if (places.size() < phrase.size() ||
        !(language_.verbComesFirst ? opensRequest(places) : closesRequest(places, endings))) {
      return false;
    }
    for (const std::size_t place : places) {
      words_.use(place, 1);
    }
    return true;
  }

  bool isStateOf(std::size_t place, const std::string& verb) const {
    return words_.follows(place, language_.stateMarks) &&
           hasStem(words_[place].key, verb, {"d", "ed", verb.back() + std::string("ed")});
  }

  bool opensRequest(std::vector<std::size_t>& places) const {
    if (places[0] > 0 && isAmong(words_[0].key, entriesOf(language_.carriers))) {
      places.insert(places.begin(), 0);
    }
    const bool isNoun =
        places.size() == 1 && words_.size() > 1 && isAmong(words_[1].key, entriesOf(language_.nounMarks));
    return places[0] == 0 && !isNoun;
  }

  // A question mark makes it a question about a state, unless a courtesy came before that.
  bool closesRequest(std::vector<std::size_t>& places, const WordList& endings) const {
    const auto carries = [&](const std::string& key) {
      return (!key.empty() && isAmong(key, endings)) ||
             std::ranges::any_of(words_.fillers(),
                                 [&](const std::string& filler) { return hasStem(key, filler, words_.particles()); });
    };
    while (places.back() + 1 < words_.size() && !words_[places.back()].endsClause &&
           carries(words_[places.back() + 1].key)) {
      places.push_back(places.back() + 1);
    }
    const SpokenWord& last = words_[places.back()];
    const bool isPolite = std::ranges::any_of(
        entriesOf(language_.courtesies), [&](const std::string& courtesy) { return last.key.ends_with(courtesy); });
    return (places.back() + 1 == words_.size() || last.endsClause) && (isPolite || !words_.isAsked());
  }

  // How many words at this end of [first, end) are not part of a name.
  std::size_t paddingAt(std::size_t first, std::size_t end, bool atStart) {
    for (const WordList& phrase : classPhrases_) {
      if (phrase.size() <= end - first && words_.isAt(atStart ? first : end - phrase.size(), phrase)) {
        found_.namesClass = true;
        return phrase.size();
      }
    }
    const std::size_t place = atStart ? first : end - 1;
    const auto isHere = [&](const std::string& word) { return hasStem(words_[place].key, word, words_.particles()); };
    if (std::ranges::any_of(entriesOf(language_.pointers), isHere)) {
      found_.pointsAtSelection = true;
      return 1;
    }
    // A capital letter alone is a name, as in "dealer A".
    return std::ranges::any_of(words_.fillers(), isHere) && words_[place].text != "A" ? 1 : 0;
  }

  Spellings spellingsOf(std::size_t first, std::size_t end) {
    const std::size_t outerFirst = first;
    for (std::size_t count = 1; first < end && count > 0; first += count) {
      count = paddingAt(first, end, true);
    }
    for (std::size_t count = 1; first < end && count > 0; end -= count) {
      count = paddingAt(first, end, false);
    }
    Spellings spellings;
    // A name may start with what looked like padding, as "The Who" does.
    for (std::size_t start = first + 1; first < end && start-- > outerFirst && spellings.size() < 8;) {
      const std::string front = start + 1 < end ? words_.joined(start, end - 1) + " " : "";
      for (const std::string& last : {words_.withoutParticle(words_[end - 1]), words_[end - 1].text}) {
        const std::string spelling = (front + last).substr(front.empty() && last.starts_with('#') ? 1 : 0);
        if (!isAmong(spelling, spellings)) {
          spellings.push_back(spelling);
        }
      }
    }
    return spellings;
  }

  bool endsTarget(const SpokenWord& word, const WordList& joiners) const {
    return word.endsClause ||
           (!word.key.empty() && isAmong(word.text.substr(words_.withoutParticle(word).size()), joiners));
  }

  // What is left must be padding, and at most one stretch of names.
  bool takeTargets() {
    const WordList joiners = entriesOf(language_.joiners);
    for (std::size_t first = 0, end = 0; first < words_.size(); first = end + 1) {
      for (end = first; end < words_.size() && !words_[end].used;) {
        ++end;
      }
      Spellings whole = spellingsOf(first, end);
      if (whole.empty()) {
        continue;
      }
      if (!found_.targets.empty()) {
        return false;
      }
      for (std::size_t start = first, i = first; i < end; ++i) {
        const bool joins = isAmong(words_[i].key, joiners);
        if (joins || i + 1 == end || endsTarget(words_[i], joiners)) {
          found_.targets.push_back(spellingsOf(start, joins ? i : i + 1));
          start = i + 1;
        }
      }
      std::erase(found_.targets, Spellings());
      found_.wholeTarget = found_.targets.size() > 1 ? std::optional(std::move(whole)) : std::nullopt;
    }
    return true;
  }

  const nlohmann::json& action_;
  const ActionWords& language_;
  RequestWords words_;
  std::vector<WordList> classPhrases_;
  ActionSentence found_;
};

}  // namespace

std::optional<ActionSentence> readActionSentence(std::string_view sentence, const nlohmann::json& action,
                                                 const ActionWords& language) {
  return RequestReader(sentence, action, language).read();
}

}  // namespace coa::ask
