#include "ask/action/request_words.h"

#include <algorithm>
#include <array>
#include <optional>

#include "base/cancellation.h"
#include "text/split.h"
#include "text/trim.h"
#include "text/unicode.h"

namespace coa::ask {
namespace {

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
  text = text::withoutTrailing(text, " \t\r\n.!?");
  std::vector<SpokenWord> words;
  while (true) {
    text = text::withoutLeading(text);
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
    word = text::withoutTrailing(word, ",;:");
    if (!word.empty()) {
      words.push_back({std::string(word), text::foldCase(word), endsClause});
    }
  }
}

}  // namespace

WordList entriesOf(std::string_view list) {
  const std::vector<std::string_view> entries = text::split(list, "|");
  return list.empty() ? WordList() : WordList(entries.begin(), entries.end());
}

WordList phraseOf(std::string_view name) {
  std::string spaced = text::foldCase(name);
  std::ranges::replace(spaced, '_', ' ');
  std::vector<std::string_view> words = text::split(spaced, " ");
  std::erase(words, "");
  return {words.begin(), words.end()};
}

bool isAmong(const std::string& word, const WordList& list) { return std::ranges::find(list, word) != list.end(); }

bool hasStem(const std::string& key, const std::string& stem, const WordList& endings) {
  return !key.empty() && key.starts_with(stem) && (key == stem || isAmong(key.substr(stem.size()), endings));
}

RequestWords::RequestWords(std::string_view sentence, const ActionWords& language)
    : language_(language),
      words_(spokenWords(sentence)),
      isAsked_(sentence.find('?') != std::string_view::npos),
      particles_(entriesOf(language.particles)),
      fillers_(entriesOf(language.fillers)) {
  dropCourtesies();
}

void RequestWords::dropCourtesies() {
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

void RequestWords::use(std::size_t first, std::size_t count) {
  for (std::size_t i = first; i < first + count; ++i) {
    words_[i].used = true;
  }
}

bool RequestWords::isAt(std::size_t first, const WordList& phrase) const {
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

bool RequestWords::follows(std::size_t place, std::string_view marks) const {
  return place > 0 && !words_[place - 1].used && isAmong(words_[place - 1].key, entriesOf(marks));
}

std::string RequestWords::withoutParticle(const SpokenWord& word) const {
  std::size_t longest = 0;
  for (const std::string& particle : particles_) {
    const bool fits = word.key.size() > particle.size() && word.text.ends_with(particle);
    longest = std::max(longest, fits ? particle.size() : 0);
  }
  return word.text.substr(0, word.text.size() - longest);
}

std::string RequestWords::joined(std::size_t first, std::size_t end) const {
  std::string text;
  for (std::size_t i = first; i < end; ++i) {
    text += words_[i].text + (i + 1 == end ? "" : words_[i].endsClause ? ", " : " ");
  }
  return text;
}

std::vector<WordList> RequestWords::equivalentsOf(const WordList& name) const {
  std::vector<WordList> phrases;
  for (const std::string& entry : entriesOf(language_.equivalents)) {
    if (const std::vector<std::string_view> sides = text::split(entry, "=");
        name == WordList{std::string(sides.at(0))}) {
      phrases.push_back(phraseOf(sides.at(1)));
    }
  }
  return phrases;
}

}  // namespace coa::ask
