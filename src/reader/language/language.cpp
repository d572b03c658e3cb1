#include "reader/language/language.h"

#include <algorithm>
#include <deque>
#include <unordered_set>

#include "text/split.h"
#include "text/trim.h"
#include "text/unicode.h"
#include "text/words.h"

namespace coa::reader {
namespace {

struct Registry {
  std::deque<Language> all;
  std::vector<const Language*> listed;

  void add(std::string_view text) { listed.push_back(&all.emplace_back(parseLanguage(text))); }
};

Registry& registry() {
  static Registry known = [] {
    Registry built;
    std::ranges::for_each(languageTexts(), [&](std::string_view text) { built.add(text); });
    return built;
  }();
  return known;
}

using OwnWords = std::unordered_set<std::string>;

const OwnWords& functionWordsOf(const Language& language) {
  static std::map<const Language*, OwnWords> known;
  if (!known.contains(&language)) {
    OwnWords words;
    for (const WordGroup& group : language.words) {
      for (const text::Unit& unit : text::splitPhrase(group.phrases).units) {
        if (!unit.isSymbol) {
          words.insert(unit.key);
        }
      }
    }
    known.emplace(&language, std::move(words));
  }
  return known.at(&language);
}

// Names and values in the first language's script turn up in questions of every language, so a few words in another
// script are enough. Fewer are taken for values.
const std::string& scriptOfQuestion(std::string_view question) {
  const std::string& first = languages().front()->script;
  const std::vector<std::string_view> words = partsOf(text::isAscii(question) ? "" : question, ' ');
  for (const Language* language : languages()) {
    const auto isOwn = [&](std::string_view word) { return text::usesScript(word, language->script.c_str()); };
    if (language->script != first && 4 * std::ranges::count_if(words, isOwn) > std::ssize(words)) {
      return language->script;
    }
  }
  return first;
}

}  // namespace

void addLanguage(std::string_view text) { registry().add(text); }

std::span<const Language* const> languages() { return registry().listed; }

// Of those that share its script, the first that has the most of its words as function words.
const Language& languageOf(std::string_view question) {
  const std::string& script = scriptOfQuestion(question);
  std::vector<const Language*> rivals;
  std::ranges::copy_if(languages(), std::back_inserter(rivals),
                       [&](const Language* language) { return language->script == script; });
  if (rivals.size() == 1) {
    return *rivals[0];
  }
  const text::Phrase phrase = text::splitPhrase(question);
  return **std::ranges::max_element(rivals, {}, [&](const Language* language) {
    const OwnWords& own = functionWordsOf(*language);
    return std::ranges::count_if(phrase.units, [&](const text::Unit& unit) { return own.contains(unit.key); });
  });
}

std::string fill(std::string_view sentence, std::initializer_list<std::string_view> arguments) {
  std::string out;
  for (std::size_t open = sentence.find('{'); open != std::string_view::npos; open = sentence.find('{')) {
    const std::size_t close = sentence.find('}', open);
    const std::string_view inside = sentence.substr(open + 1, close - open - 1);
    out += sentence.substr(0, open);
    if (const std::size_t slash = inside.find('/'); slash != std::string_view::npos) {
      const bool closed = text::endsInClosedSyllable(std::string_view(out).substr(0, out.find_last_not_of("\")") + 1));
      out += closed ? inside.substr(0, slash) : inside.substr(slash + 1);
    } else {
      out += std::data(arguments)[inside[0] - '0'];
    }
    sentence.remove_prefix(close + 1);
  }
  return out.append(sentence);
}

std::string say(const Language& language, std::string_view key, std::initializer_list<std::string_view> arguments) {
  return fill((language.sentences.contains(key) ? language : *languages().front()).sentences.at(key), arguments);
}

std::vector<std::string_view> partsOf(std::string_view list, char separator) {
  std::vector<std::string_view> parts = text::split(list, {&separator, 1});
  std::ranges::transform(parts, parts.begin(),
                         [](std::string_view part) { return text::withoutSurrounding(part, " \n"); });
  std::erase(parts, "");
  return parts;
}

}  // namespace coa::reader
