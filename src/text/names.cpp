#include "text/names.h"

#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <new>
#include <optional>
#include <utility>

namespace coa::text {
namespace {

enum class NameCharacter : std::uint8_t { Separator, Upper, Lower, Caseless, Digit, Mark };

NameCharacter classifyNameCharacter(UChar32 c) {
  const std::uint32_t category = U_GET_GC_MASK(c);
  if ((category & (U_GC_LU_MASK | U_GC_LT_MASK)) != 0) {
    return NameCharacter::Upper;
  }
  if ((category & U_GC_LL_MASK) != 0) {
    return NameCharacter::Lower;
  }
  if ((category & (U_GC_L_MASK | U_GC_NL_MASK)) != 0) {
    return NameCharacter::Caseless;
  }
  if ((category & U_GC_ND_MASK) != 0) {
    return NameCharacter::Digit;
  }
  return (category & U_GC_M_MASK) != 0 ? NameCharacter::Mark : NameCharacter::Separator;
}

// A character with the combining marks that follow it.
struct NameLetter {
  icu::UnicodeString text;
  NameCharacter kind;
};

// Composed, because that is how people type the name into a query.
std::vector<NameLetter> lettersOfName(std::string_view identifier) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* composer = icu::Normalizer2::getNFCInstance(status);
  if (U_FAILURE(status) != 0) {
    throw std::bad_alloc();
  }
  const icu::UnicodeString name = composer->normalize(icu::UnicodeString::fromUTF8(identifier), status);
  std::vector<NameLetter> letters;
  for (int i = 0; i < name.length(); i = name.moveIndex32(i, 1)) {
    const UChar32 c = name.char32At(i);
    const NameCharacter kind = classifyNameCharacter(c);
    if (kind != NameCharacter::Mark) {
      letters.push_back({icu::UnicodeString(c), kind});
    } else if (!letters.empty()) {
      letters.back().text.append(c);
    }
  }
  return letters;
}

bool startsNameWord(const std::vector<NameLetter>& letters, std::size_t at) {
  using enum NameCharacter;
  const auto kindAt = [&](std::size_t i) { return i < letters.size() ? letters[i].kind : Separator; };
  const NameCharacter before = kindAt(at - 1);
  switch (kindAt(at)) {
    case Upper: {
      // "HTTPLog" breaks before its L, but "URLs" is one word.
      const bool plural = kindAt(at + 1) == Lower && letters[at + 1].text == u"s" && kindAt(at + 2) != Lower;
      return before != Upper || (kindAt(at + 1) == Lower && !plural);
    }
    case Lower:
      return before == Caseless;
    case Caseless:
      return before == Upper || before == Lower;
    default:
      return false;
  }
}

std::string nameAsUtf8(const icu::UnicodeString& text) {
  std::string out;
  return text.toUTF8String(out);
}

std::string lowerCaseName(icu::UnicodeString text) { return nameAsUtf8(text.toLower(icu::Locale::getRoot())); }

std::string capitalised(const std::string& word) {
  icu::UnicodeString text = icu::UnicodeString::fromUTF8(word);
  return text.isEmpty() != 0 ? word : nameAsUtf8(text.replace(0, text.moveIndex32(0, 1), u_totitle(text.char32At(0))));
}

bool isOneOfWords(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool endsWithOneOf(std::string_view word, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [word](std::string_view ending) { return word.ends_with(ending); });
}

std::optional<std::string> irregularSingular(const std::string& word) {
  // Endings, so that "salespeople" and "bookshelves" follow.
  static constexpr std::pair<std::string_view, std::string_view> kIrregularEndings[] = {{"people", "person"},
                                                                                        {"children", "child"},
                                                                                        {"women", "woman"},
                                                                                        {"smen", "sman"},
                                                                                        {"feet", "foot"},
                                                                                        {"teeth", "tooth"},
                                                                                        {"geese", "goose"},
                                                                                        {"indices", "index"},
                                                                                        {"matrices", "matrix"},
                                                                                        {"vertices", "vertex"},
                                                                                        {"appendices", "appendix"},
                                                                                        {"criteria", "criterion"},
                                                                                        {"phenomena", "phenomenon"},
                                                                                        {"alumni", "alumnus"},
                                                                                        {"curricula", "curriculum"},
                                                                                        {"analyses", "analysis"},
                                                                                        {"gnoses", "gnosis"},
                                                                                        {"theses", "thesis"},
                                                                                        {"crises", "crisis"},
                                                                                        {"synopses", "synopsis"},
                                                                                        {"quizzes", "quiz"},
                                                                                        {"shelves", "shelf"},
                                                                                        {"halves", "half"},
                                                                                        {"calves", "calf"},
                                                                                        {"wolves", "wolf"},
                                                                                        {"thieves", "thief"},
                                                                                        {"loaves", "loaf"},
                                                                                        {"scarves", "scarf"},
                                                                                        {"knives", "knife"},
                                                                                        {"wives", "wife"}};
  static constexpr std::pair<std::string_view, std::string_view> kIrregularWords[] = {
      {"men", "man"}, {"mice", "mouse"}, {"lives", "life"}, {"axes", "axis"}};
  for (const auto& [plural, one] : kIrregularWords) {
    if (word == plural) {
      return std::string(one);
    }
  }
  for (const auto& [plural, one] : kIrregularEndings) {
    if (word.ends_with(plural)) {
      return word.substr(0, word.size() - plural.size()).append(one);
    }
  }
  return std::nullopt;
}

// For a word that ends in "s".
bool onlyLooksPlural(const std::string& word) {
  if (isOneOfWords(word, {"menus", "skus", "cpus", "gpus", "gurus", "taxis", "apis", "kpis", "uris", "pois", "wikis",
                          "emojis", "skis"}) ||
      word.ends_with("eaus")) {
    return false;
  }
  const bool initials = word.size() == 3 && word.find_first_of("aeiouy") == std::string::npos && word[0] >= 'a';
  return word.size() <= 2 || initials || endsWithOneOf(word, {"ss", "us", "is", "series", "species"}) ||
         isOneOfWords(word, {"news",      "alias",     "atlas",       "bias",      "canvas",   "gas",
                             "lens",      "has",       "was",         "its",       "pos",      "aws",
                             "ios",       "kudos",     "chaos",       "diabetes",  "postgres", "headquarters",
                             "analytics", "logistics", "electronics", "economics", "physics",  "mathematics",
                             "ethics",    "politics",  "genetics",    "athletics", "overseas", "clothes"});
}

bool pluralAddsEs(const std::string& word) {
  if (word.ends_with("uses")) {  // Statuses and buses, but not houses, causes or fuses.
    return word != "uses" && !endsWithOneOf(word, {"auses", "euses", "ouses", "fuses", "excuses", "abuses", "misuses"});
  }
  if (word.ends_with("ches")) {
    return !endsWithOneOf(word, {"caches", "daches", "niches", "tranches", "quiches", "avalanches"});
  }
  return endsWithOneOf(word, {"sses", "shes", "xes", "zzes", "tzes", "aliases", "atlases", "biases", "canvases",
                              "heroes", "potatoes", "tomatoes", "echoes", "cargoes", "vetoes", "volcanoes"}) ||
         isOneOfWords(word, {"gases", "lenses"});
}

bool pluralTurnsYToIes(const std::string& word) {
  return word.ends_with("ies") && word.size() > 4 &&
         !endsWithOneOf(word, {"movies", "cookies", "rookies", "calories", "zombies", "selfies", "smoothies",
                               "brownies", "goalies", "hoodies", "freebies", "newbies", "sorties", "prairies"});
}

}  // namespace

NameWords splitName(std::string_view identifier) {
  using enum NameCharacter;
  const std::vector<NameLetter> letters = lettersOfName(identifier);
  const bool allCapitals = std::ranges::none_of(
      letters, [](const NameLetter& letter) { return letter.kind == Lower || letter.kind == Caseless; });
  NameWords words;
  for (std::size_t i = 0; i < letters.size();) {
    if (letters[i].kind == Separator) {
      ++i;
      continue;
    }
    icu::UnicodeString word;
    int capitals = 0;
    do {
      word += letters[i].text;
      capitals += letters[i].kind == Upper ? 1 : 0;
      ++i;
    } while (i < letters.size() && letters[i].kind != Separator && !startsNameWord(letters, i));
    words.push_back(capitals > 1 && !allCapitals ? nameAsUtf8(word) : lowerCaseName(word));
  }
  return words.empty() ? NameWords{"unnamed"} : words;
}

std::string singular(const std::string& word) {
  if (std::optional<std::string> irregular = irregularSingular(word)) {
    return *std::move(irregular);
  }
  if (!word.ends_with('s') || onlyLooksPlural(word)) {
    return word;
  }
  if (pluralTurnsYToIes(word)) {
    return word.substr(0, word.size() - 3) + 'y';
  }
  return word.substr(0, word.size() - (pluralAddsEs(word) ? 2 : 1));
}

NameWords withSingularEnd(NameWords words) {
  if (!words.empty()) {
    words.back() = singular(words.back());
  }
  return words;
}

std::string upperCamel(const NameWords& words) {
  std::string name;
  for (const std::string& word : words) {
    name += capitalised(word);
  }
  return name;
}

std::string lowerCamel(const NameWords& words) {
  std::string name;
  for (const std::string& word : words) {
    name += name.empty() ? lowerCaseName(icu::UnicodeString::fromUTF8(word)) : capitalised(word);
  }
  return name;
}

std::string joinWords(const NameWords& words, std::string_view separator) {
  std::string joined;
  for (std::size_t i = 0; i < words.size(); ++i) {
    joined.append(i == 0 ? "" : separator).append(words[i]);
  }
  return joined;
}

std::string delimited(std::string_view identifier) {
  std::string quoted = "\"";
  for (const char c : identifier) {
    quoted.append(c == '"' ? 2 : 1, c);
  }
  return quoted + '"';
}

}  // namespace coa::text
