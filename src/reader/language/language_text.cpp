// Reads the text of a language.

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/error.h"
#include "reader/language/language.h"

namespace coa::reader {
namespace {

base::Error faultInLanguage(std::string_view what) {
  return {sqlstate::kInternalError, "cannot read \"" + std::string(what) + "\" in the text of a language"};
}

// Each with the indented lines after it. Comments and blank lines are left out.
std::vector<std::string_view> statementsOf(std::string_view text) {
  std::vector<std::string_view> statements;
  for (const std::string_view line : partsOf(text, '\n')) {
    if (line.data() != text.data() && *(line.data() - 1) == ' ' && !statements.empty()) {
      statements.back() = {statements.back().begin(), line.end()};
    } else if (!line.starts_with('#')) {
      statements.push_back(line);
    }
  }
  return statements;
}

Entry entryOf(std::string_view statement) {
  constexpr std::string_view kEquals = " = ";
  const std::size_t equals = statement.find(kEquals);
  if (equals == std::string_view::npos) {
    throw faultInLanguage(statement);
  }
  Entry entry{.head = statement.substr(0, equals), .value = statement.substr(equals + kEquals.size())};
  if (const std::size_t open = entry.head.find(" ("); open != std::string_view::npos && entry.head.ends_with(')')) {
    entry.notion = entry.head.substr(open + 2, entry.head.size() - open - 3);
    entry.head = entry.head.substr(0, open);
  }
  return entry;
}

// The names are those of an enumeration, from its second member.
template <class Enum>
bool takeNamed(std::string_view name, std::string_view names, Enum& value) {
  const std::vector<std::string_view> all = partsOf(names, ' ');
  const auto found = std::ranges::find(all, name);
  value = found == all.end() ? value : static_cast<Enum>(found - all.begin() + 1);
  return found != all.end();
}

double numberIn(std::string_view digits) {
  double number = 0;
  if (std::from_chars(digits.begin(), digits.end(), number).ptr != digits.end()) {
    throw faultInLanguage(digits);
  }
  return number;
}

WordGroup wordGroupOf(const Entry& entry) {
  const std::vector<std::string_view> marks = partsOf(entry.head, ' ');
  WordGroup group{.symbol = marks.at(0), .phrases = entry.value, .sense = {.notion = entry.notion}};
  Sense& sense = group.sense;
  for (const std::string_view mark : std::span(marks).subspan(1)) {
    if (mark.starts_with('+')) {
      sense.traits |= traitNamed(mark.substr(1));
    } else if (mark.starts_with('@')) {
      group.cost = numberIn(mark.substr(1)) / 100;
    } else if (mark == "Up" || mark == "Down") {
      sense.direction = mark == "Up" ? 1 : -1;
    } else if (!takeNamed(mark, "Count Sum Average Minimum Maximum Median", sense.aggregate) &&
               !takeNamed(mark, "Hour Day Week Month Quarter Half Year Weekday HourOfDay", sense.grain) &&
               !takeNamed(mark, "Less AtMost Greater AtLeast Between Contains StartsWith EndsWith Known", sense.op)) {
      sense.number = numberIn(mark);
    }
  }
  return group;
}

void takeSetting(Language& language, const Entry& entry) {
  const std::map<std::string_view, std::string*> names = {
      {"code", &language.code}, {"script", &language.script}, {"stemmer", &language.stemmer}};
  const std::map<std::string_view, std::string_view*> lists = {
      {"verbs", &language.verbs}, {"datedVerbs", &language.datedVerbs}, {"skilledVerbs", &language.skilledVerbs}};
  if (names.contains(entry.head)) {
    *names.at(entry.head) = entry.value;
  } else if (lists.contains(entry.head)) {
    *lists.at(entry.head) = entry.value;
  } else {
    throw faultInLanguage(entry.head);
  }
}

}  // namespace

std::uint32_t traitNamed(std::string_view name) {
  static const std::map<std::string_view, Trait> kTraits = {{"Negated", Negated},
                                                            {"Copula", Copula},
                                                            {"Figure", Figure},
                                                            {"Owning", Owning},
                                                            {"Relating", Relating},
                                                            {"Verb", Verb},
                                                            {"Dated", Dated},
                                                            {"Participle", Participle},
                                                            {"Having", Having},
                                                            {"Agent", Agent},
                                                            {"Lists", Lists},
                                                            {"Quantity", Quantity},
                                                            {"Temporal", Temporal},
                                                            {"Anaphoric", Anaphoric},
                                                            {"Rolling", Rolling},
                                                            {"Identity", Identity},
                                                            {"Both", Both},
                                                            {"Vague", Vague},
                                                            {"Suffix", Suffix},
                                                            {"Initial", Initial},
                                                            {"Numeric", Numeric},
                                                            {"Textual", Textual},
                                                            {"Alternative", Alternative},
                                                            {"Preposition", Preposition},
                                                            {"Skilled", Skilled},
                                                            {"Auxiliary", Auxiliary},
                                                            {"Opens", Opens},
                                                            {"Tight", Tight},
                                                            {"Inverted", Inverted},
                                                            {"Breakdown", Breakdown}};
  if (!kTraits.contains(name)) {
    throw faultInLanguage(name);
  }
  return kTraits.at(name);
}

Language parseLanguage(std::string_view text) {
  Language language;
  std::string_view section;
  for (const std::string_view statement : statementsOf(text)) {
    if (statement.starts_with('[')) {
      section = statement;
    } else if (const Entry entry = entryOf(statement); section == "[language]") {
      takeSetting(language, entry);
    } else if (section == "[words]") {
      language.words.push_back(wordGroupOf(entry));
    } else if (section == "[rules]") {
      language.rules.push_back(statement);
    } else if (section == "[lore]") {
      language.lore.push_back(entry);
    } else if (section == "[sentences]") {
      language.sentences[entry.head] = entry.value;
    } else {
      throw faultInLanguage(section);
    }
  }
  return language;
}

}  // namespace coa::reader
