#include "reader/language/language.h"

#include <algorithm>
#include <array>

#include "reader/language/english.h"
#include "reader/language/korean.h"
#include "text/words.h"

namespace coa::reader {

std::span<const Language* const> languages() {
  static const std::array kLanguages = {&english(), &korean()};
  return kLanguages;
}

// Names and values in the first language's script turn up in questions of every language, so a few words in another
// script are enough. Fewer are taken for values.
std::vector<const Language*> languagesOf(std::string_view question) {
  const std::vector<std::string_view> words = partsOf(question, ' ');
  std::vector<const Language*> found = {languages().front()};
  for (const Language* language : languages().subspan(1)) {
    const auto own =
        std::ranges::count_if(words, [&](std::string_view word) { return text::usesScript(word, language->script); });
    if (own > 0) {
      found.insert(4 * own > std::ssize(words) ? found.begin() : found.end(), language);
    }
  }
  return found;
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
  return fill(language.sentences.at(key), arguments);
}

std::vector<std::string_view> partsOf(std::string_view list, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start < list.size();) {
    const std::size_t end = std::min(list.find(separator, start), list.size());
    const std::string_view part = list.substr(start, end - start);
    if (const std::size_t first = part.find_first_not_of(" \n"); first != std::string_view::npos) {
      parts.push_back(part.substr(first, part.find_last_not_of(" \n") - first + 1));
    }
    start = end + 1;
  }
  return parts;
}

}  // namespace coa::reader
