#include "ask/action/arguments.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "text/ascii.h"
#include "text/unicode.h"

namespace coa::ask {
namespace {

bool isNumeral(std::string_view word) {
  word.remove_prefix(word.starts_with('-') ? 1 : 0);
  return !word.empty() && text::isAsciiDigit(word[0]) &&
         word.find_first_not_of("0123456789,.") == std::string_view::npos;
}

bool isSumOfMoney(std::string_view word) {
  constexpr std::string_view kWon = "원";
  constexpr std::array<std::string_view, 5> kSigns = {"$", "€", "£", "¥", "₩"};
  return (word.ends_with(kWon) && isNumeral(word.substr(0, word.size() - kWon.size()))) ||
         std::ranges::any_of(kSigns, [&](std::string_view sign) {
           return word.starts_with(sign) && isNumeral(word.substr(sign.size()));
         });
}

class ArgumentReader {
 public:
  ArgumentReader(RequestWords& words, const nlohmann::json& parameters) : words_(words), parameters_(parameters) {}

  std::map<std::string, std::string> read() && {
    takeNamed();
    takeLoneNumber();
    return std::move(found_);
  }

 private:
  std::vector<WordList> labelsOf(const std::string& name, const nlohmann::json& parameter) const {
    std::vector<WordList> labels = words_.equivalentsOf(phraseOf(name));
    labels.push_back(phraseOf(name));
    labels.push_back({text::foldCase(name)});
    for (const nlohmann::json& synonym : parameter.value("synonyms", nlohmann::json::array())) {
      labels.push_back(phraseOf(synonym.get<std::string>()));
    }
    std::ranges::stable_sort(labels, std::greater(), &WordList::size);
    return labels;
  }

  // Free text runs to the next word that is something else's, so it is taken last.
  void takeNamed() {
    for (const bool takesText : {false, true}) {
      for (const auto& [name, parameter] : parameters_.items()) {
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
        if (!words_.isAt(at, label) || words_[first].used) {
          continue;
        }
        const bool hasNext = first + 1 < words_.size() && !words_[first + 1].used;
        first += !isText && hasNext && isAmong(words_[first].key, words_.fillers()) ? 1 : 0;
        const bool runsOn = isText && !words_[first].key.empty();
        std::size_t end = first + 1;
        while (runsOn && end < words_.size() && !words_[end].used) {
          ++end;
        }
        found_[name] = runsOn ? words_.joined(first, end) : words_.withoutParticle(words_[first]);
        words_.use(at, end - at);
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
        if (words_.isAt(at, phrase)) {
          found_[name] = value.get<std::string>();
          words_.use(at, phrase.size());
          return;
        }
      }
    }
  }

  // The only number that is still open needs no label, if just one word is marked as a number and not as a target.
  void takeLoneNumber() {
    WordList open;
    for (const auto& [name, parameter] : parameters_.items()) {
      if ((parameter.at("type") == "integer" || parameter.at("type") == "decimal") && !found_.contains(name)) {
        open.push_back(name);
      }
    }
    // In "refund 20 to 1234" nothing tells which is which.
    const bool hasOtherWords = std::ranges::any_of(words_.all(), [this](const SpokenWord& word) {
      return !word.used && !isNumeral(word.key) && !isAmong(word.key, words_.fillers());
    });
    std::vector<std::size_t> sums;
    std::vector<std::size_t> numbers;
    for (std::size_t at = 0; at < words_.size(); ++at) {
      if (words_[at].used || words_[at].key.empty()) {
        continue;
      }
      if (isSumOfMoney(words_.withoutParticle(words_[at]))) {
        sums.push_back(at);
      } else if (hasOtherWords && isNumeral(words_[at].key) && words_.follows(at, words_.language().numberMarks)) {
        numbers.push_back(at);
      }
    }
    if (const std::vector<std::size_t>& places = sums.empty() ? numbers : sums;
        open.size() == 1 && places.size() == 1) {
      found_[open[0]] = words_.withoutParticle(words_[places[0]]);
      const std::size_t marks = words_.follows(places[0], words_.language().numberMarks) ? 1 : 0;
      words_.use(places[0] - marks, marks + 1);
    }
  }

  RequestWords& words_;
  const nlohmann::json& parameters_;
  std::map<std::string, std::string> found_;
};

}  // namespace

std::map<std::string, std::string> takeArguments(RequestWords& words, const nlohmann::json& parameters) {
  return ArgumentReader(words, parameters).read();
}

}  // namespace coa::ask
