#include "ask/action_sentence.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/cancellation.h"
#include "text/unicode.h"

namespace coa::ask {
namespace {

using WordList = std::vector<std::string>;

WordList splitAt(std::string_view text, std::string_view marks, bool keepsEmpty = false) {
  WordList parts;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(marks), text.size());
    if (end > 0 || keepsEmpty) {
      parts.emplace_back(text.substr(0, end));
    }
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

WordList entriesOf(std::string_view list) { return splitAt(list, "|", true); }
WordList phraseOf(std::string_view text) { return splitAt(text::foldCase(text), " _"); }
bool isAmong(const std::string& word, const WordList& list) { return std::ranges::find(list, word) != list.end(); }

struct SpokenWord {
  std::string text;
  std::string key;  // Empty in quotes, where a word is only ever a value.
  bool endsClause = false;
  bool used = false;
};

// A phrase in quotes is one word, less any particle after it.
std::optional<SpokenWord> takeQuoted(std::string_view& text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kQuotes = {
      {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}}};
  for (const auto& [open, close] : kQuotes) {
    const std::size_t end = text.starts_with(open) ? text.find(close, open.size()) : std::string_view::npos;
    if (end != std::string_view::npos) {
      const std::size_t next = std::min(text.find(' ', end), text.size());
      const std::string_view after = text.substr(end + close.size(), next - end - close.size());
      SpokenWord word{.text = std::string(text.substr(open.size(), end - open.size())),
                      .endsClause = after.ends_with(',')};
      text.remove_prefix(std::ranges::any_of(after, [](char c) { return c >= '0' && c <= 'z'; }) ? end + close.size()
                                                                                                 : next);
      return word;
    }
  }
  return std::nullopt;
}

std::vector<SpokenWord> spokenWords(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text = text.substr(0, text.find_last_not_of(" \t\r\n.!?") + 1);
  std::vector<SpokenWord> words;
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
    if (text.empty()) {
      return words;
    }
    if (std::optional<SpokenWord> quoted = takeQuoted(text)) {
      words.push_back(std::move(*quoted));
      continue;
    }
    std::string_view word = text.substr(0, text.find_first_of(" \t\r\n="));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    const bool endsClause = word.ends_with(',') || word.ends_with(';');
    word = word.substr(0, word.find_last_not_of(",;:") + 1);
    if (!word.empty()) {
      words.push_back({std::string(word), text::foldCase(word), endsClause});
    }
  }
}

bool isAsciiNumeral(char c) { return c >= '0' && c <= '9'; }

bool isNumeral(std::string_view word) {
  word.remove_prefix(word.starts_with('-') ? 1 : 0);
  return !word.empty() && isAsciiNumeral(word[0]) && word.find_first_not_of("0123456789,.") == std::string_view::npos;
}

bool isSumOfMoney(std::string_view word) {
  constexpr std::string_view kWon = "원";
  constexpr std::array<std::string_view, 5> kSigns = {"$", "€", "£", "¥", "₩"};
  return (word.ends_with(kWon) && isNumeral(word.substr(0, word.size() - kWon.size()))) ||
         std::ranges::any_of(kSigns, [&](std::string_view sign) {
           return word.starts_with(sign) && isNumeral(word.substr(sign.size()));
         });
}

class RequestReader {
 public:
  RequestReader(std::string_view sentence, const nlohmann::json& action, const ActionWords& language)
      : action_(action),
        language_(language),
        words_(spokenWords(sentence)),
        isAsked_(sentence.find('?') != std::string_view::npos),
        particles_(entriesOf(language.particles)),
        fillers_(entriesOf(language.fillers)) {
    for (const nlohmann::json& name : action.at("class_words")) {
      classPhrases_.push_back(phraseOf(name.get<std::string>()));
    }
    std::erase(classPhrases_, WordList());
    std::ranges::stable_sort(classPhrases_, std::greater(), &WordList::size);
  }

  std::optional<ActionSentence> read() {
    dropCourtesies();
    std::vector<WordList> verbs = verbPhrases();
    std::ranges::stable_sort(verbs, std::greater(), &WordList::size);
    const auto verb = std::ranges::find_if(verbs, [this](const WordList& phrase) { return takeVerb(phrase); });
    if (verb == verbs.end()) {
      return std::nullopt;
    }
    found_.verbWords = verb->size();
    takeArguments();
    takeLoneNumber();
    return takeTargets() ? std::optional(std::move(found_)) : std::nullopt;
  }

 private:
  static bool hasStem(const std::string& key, const std::string& stem, const WordList& endings) {
    return !key.empty() && key.starts_with(stem) && (key == stem || isAmong(key.substr(stem.size()), endings));
  }

  // Whether the unused words from `first` on are the phrase. Its last word may have a plural or a particle.
  bool isAt(std::size_t first, const WordList& phrase) const {
    base::checkpoint();
    for (std::size_t i = 0; i < phrase.size(); ++i) {
      if (first + i >= words_.size() || words_[first + i].used) {
        return false;
      }
      const std::string& key = words_[first + i].key;
      const bool isLast = i + 1 == phrase.size();
      if (key != phrase[i] &&
          !(isLast && (hasStem(key, phrase[i], particles_) || hasStem(key, phrase[i], {"s", "es"})))) {
        return false;
      }
    }
    return !phrase.empty();
  }

  void use(std::size_t first, std::size_t count) {
    for (std::size_t i = first; i < first + count; ++i) {
      words_[i].used = true;
    }
  }

  void dropCourtesies() {
    WordList courtesies = entriesOf(language_.courtesies);
    std::ranges::stable_sort(courtesies, std::greater(), &std::string::size);
    for (std::size_t before = 0; before != words_.size();) {
      before = words_.size();
      for (const std::string& courtesy : courtesies) {
        const WordList phrase = phraseOf(courtesy);
        const auto length = static_cast<std::ptrdiff_t>(phrase.size());
        if (isAt(0, phrase)) {
          words_.erase(words_.begin(), words_.begin() + length);
        } else if (words_.size() > phrase.size() && isAt(words_.size() - phrase.size(), phrase)) {
          words_.erase(words_.end() - length, words_.end());
          isAsked_ = false;
        }
      }
    }
  }

  std::vector<WordList> equivalentsOf(const WordList& name) const {
    std::vector<WordList> phrases;
    for (const std::string& entry : entriesOf(language_.equivalents)) {
      if (const WordList sides = splitAt(entry, "="); name == WordList{sides.at(0)}) {
        phrases.push_back(phraseOf(sides.at(1)));
      }
    }
    return phrases;
  }

  // The name as it is, its words less the class's, what those are in this language, and the declared synonyms.
  std::vector<WordList> verbPhrases() const {
    const std::string name = action_.at("name");
    WordList own = splitAt(text::foldCase(name.substr(name.rfind('.') + 1)), "_-");
    std::erase_if(own, [this](const std::string& word) {
      return isAmong(word, fillers_) || std::ranges::any_of(classPhrases_, [&](const WordList& phrase) {
               return std::ranges::any_of(phrase, [&](const std::string& part) {
                 return hasStem(word, part, {"s", "es"});
               });
             });
    });
    std::vector<WordList> phrases = equivalentsOf(own);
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
      if (hasStem(words_[i].key, wanted, endings) || hasStem(words_[i].key, wanted, particles_) ||
          isStateOf(i, wanted)) {
        places.push_back(i);
      }
    }
    if (places.size() < phrase.size() ||
        !(language_.verbComesFirst ? opensRequest(places) : closesRequest(places, endings))) {
      return false;
    }
    for (const std::size_t place : places) {
      use(place, 1);
    }
    return true;
  }

  bool follows(std::size_t place, std::string_view marks) const {
    return place > 0 && !words_[place - 1].used && isAmong(words_[place - 1].key, entriesOf(marks));
  }

  bool isStateOf(std::size_t place, const std::string& verb) const {
    return follows(place, language_.stateMarks) &&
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
             std::ranges::any_of(fillers_, [&](const std::string& filler) { return hasStem(key, filler, particles_); });
    };
    while (places.back() + 1 < words_.size() && !words_[places.back()].endsClause &&
           carries(words_[places.back() + 1].key)) {
      places.push_back(places.back() + 1);
    }
    const SpokenWord& last = words_[places.back()];
    const bool isPolite = std::ranges::any_of(
        entriesOf(language_.courtesies), [&](const std::string& courtesy) { return last.key.ends_with(courtesy); });
    return (places.back() + 1 == words_.size() || last.endsClause) && (isPolite || !isAsked_);
  }

  std::string withoutParticle(const SpokenWord& word) const {
    std::size_t longest = 0;
    for (const std::string& particle : particles_) {
      const bool fits = word.key.size() > particle.size() && word.text.ends_with(particle);
      longest = std::max(longest, fits ? particle.size() : 0);
    }
    return word.text.substr(0, word.text.size() - longest);
  }

  std::string joined(std::size_t first, std::size_t end) const {
    std::string text;
    for (std::size_t i = first; i < end; ++i) {
      text += words_[i].text + (i + 1 == end ? "" : words_[i].endsClause ? ", " : " ");
    }
    return text;
  }

  std::vector<WordList> labelsOf(const std::string& name, const nlohmann::json& parameter) const {
    std::vector<WordList> labels = equivalentsOf(phraseOf(name));
    labels.push_back(phraseOf(name));
    labels.push_back({text::foldCase(name)});
    for (const nlohmann::json& synonym : parameter.value("synonyms", nlohmann::json::array())) {
      labels.push_back(phraseOf(synonym.get<std::string>()));
    }
    std::ranges::stable_sort(labels, std::greater(), &WordList::size);
    return labels;
  }

  // Free text runs to the next word that is something else's, so it is taken last.
  void takeArguments() {
    const nlohmann::json& parameters = action_.at("parameters");
    for (const bool takesText : {false, true}) {
      for (const auto& [name, parameter] : parameters.items()) {
        const bool isText = parameter.at("type") == "string" && !parameter.contains("values");
        if (isText == takesText && !takeLabelled(name, parameter, isText)) {
          takeListed(name, parameter);
        }
      }
    }
  }

  bool takeLabelled(const std::string& name, const nlohmann::json& parameter, bool isText) {
    for (const WordList& label : labelsOf(name, parameter)) {
      for (std::size_t at = 0; at + label.size() < words_.size(); ++at) {
        std::size_t first = at + label.size();
        if (!isAt(at, label) || words_[first].used) {
          continue;
        }
        const bool hasNext = first + 1 < words_.size() && !words_[first + 1].used;
        first += !isText && hasNext && isAmong(words_[first].key, fillers_) ? 1 : 0;
        const bool runsOn = isText && !words_[first].key.empty();
        std::size_t end = first + 1;
        while (runsOn && end < words_.size() && !words_[end].used) {
          ++end;
        }
        found_.arguments[name] = runsOn ? joined(first, end) : withoutParticle(words_[first]);
        use(at, end - at);
        return true;
      }
    }
    return false;
  }

  // One of a parameter's listed words needs no label.
  void takeListed(const std::string& name, const nlohmann::json& parameter) {
    for (const nlohmann::json& value : parameter.value("values", nlohmann::json::array())) {
      const WordList phrase = value.is_string() ? phraseOf(value.get<std::string>()) : WordList();
      for (std::size_t at = 0; at < words_.size(); ++at) {
        if (isAt(at, phrase)) {
          found_.arguments[name] = value.get<std::string>();
          use(at, phrase.size());
          return;
        }
      }
    }
  }

  // The only number that is still open needs no label, if just one word is marked as a number and not as a target.
  void takeLoneNumber() {
    WordList open;
    for (const auto& [name, parameter] : action_.at("parameters").items()) {
      if ((parameter.at("type") == "integer" || parameter.at("type") == "decimal") &&
          !found_.arguments.contains(name)) {
        open.push_back(name);
      }
    }
    // In "refund 20 to 1234" nothing tells which is which.
    const bool hasOtherWords = std::ranges::any_of(words_, [this](const SpokenWord& word) {
      return !word.used && !isNumeral(word.key) && !isAmong(word.key, fillers_);
    });
    std::vector<std::size_t> sums;
    std::vector<std::size_t> numbers;
    for (std::size_t at = 0; at < words_.size(); ++at) {
      if (words_[at].used || words_[at].key.empty()) {
        continue;
      }
      if (isSumOfMoney(withoutParticle(words_[at]))) {
        sums.push_back(at);
      } else if (hasOtherWords && isNumeral(words_[at].key) && follows(at, language_.numberMarks)) {
        numbers.push_back(at);
      }
    }
    if (const std::vector<std::size_t>& places = sums.empty() ? numbers : sums;
        open.size() == 1 && places.size() == 1) {
      found_.arguments[open[0]] = withoutParticle(words_[places[0]]);
      const std::size_t marks = follows(places[0], language_.numberMarks) ? 1 : 0;
      use(places[0] - marks, marks + 1);
    }
  }

  // How many words at this end of [first, end) are not part of a name.
  std::size_t paddingAt(std::size_t first, std::size_t end, bool atStart) {
    for (const WordList& phrase : classPhrases_) {
      if (phrase.size() <= end - first && isAt(atStart ? first : end - phrase.size(), phrase)) {
        found_.namesClass = true;
        return phrase.size();
      }
    }
    const std::size_t place = atStart ? first : end - 1;
    const auto isHere = [&](const std::string& word) { return hasStem(words_[place].key, word, particles_); };
    if (std::ranges::any_of(entriesOf(language_.pointers), isHere)) {
      found_.pointsAtSelection = true;
      return 1;
    }
    // A capital letter alone is a name, as in "dealer A".
    return std::ranges::any_of(fillers_, isHere) && words_[place].text != "A" ? 1 : 0;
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
      const std::string front = start + 1 < end ? joined(start, end - 1) + " " : "";
      for (const std::string& last : {withoutParticle(words_[end - 1]), words_[end - 1].text}) {
        const std::string spelling = (front + last).substr(front.empty() && last.starts_with('#') ? 1 : 0);
        if (!isAmong(spelling, spellings)) {
          spellings.push_back(spelling);
        }
      }
    }
    return spellings;
  }

  bool endsTarget(const SpokenWord& word, const WordList& joiners) const {
    return word.endsClause || (!word.key.empty() && isAmong(word.text.substr(withoutParticle(word).size()), joiners));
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
  std::vector<SpokenWord> words_;
  bool isAsked_;
  WordList particles_;
  WordList fillers_;
  std::vector<WordList> classPhrases_;
  ActionSentence found_;
};

}  // namespace

std::optional<ActionSentence> readActionSentence(std::string_view sentence, const nlohmann::json& action,
                                                 const ActionWords& language) {
  return RequestReader(sentence, action, language).read();
}

}  // namespace coa::ask
