#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// All that is particular to a language is text under languages/: its function words, grammar, general knowledge and
// sentences. docs/reader-languages.md has the format.
namespace coa::reader {

enum class Aggregate : std::uint8_t { None, Count, Sum, Average, Minimum, Maximum, Median };
// Those after Year are no lengths of time, but other things that a time tells.
enum class Grain : std::uint8_t { None, Hour, Day, Week, Month, Quarter, Half, Year, Weekday, HourOfDay, Age };
enum class Op : std::uint8_t { Equal, Less, AtMost, Greater, AtLeast, Between, Contains, StartsWith, EndsWith, Known };

// What function words add to the phrase that they are in.
enum Trait : std::uint32_t {
  Negated = 1U << 0,
  Copula = 1U << 1,    // "is"
  Relating = 1U << 2,  // Joins two different things: a verb, "of", "by".
  Verb = 1U << 3,      // Says no more than that two things are linked.
  Dated = 1U << 4,     // A verb for an event that has a date of its own: "delivered".
  Participle = 1U << 5,
  Having = 1U << 6,
  Agent = 1U << 7,       // "by"
  Lists = 1U << 8,       // Asks for rows, and not for a figure.
  Quantity = 1U << 9,    // "most" and "more", as against "highest" and "higher".
  Temporal = 1U << 10,   // Compares times only.
  Anaphoric = 1U << 11,  // "their", which needs a noun before it.
  Rolling = 1U << 12,    // A period that ends today.
  Identity = 1U << 13,   // Says which rows the same thing is: "named", "except".
  Both = 1U << 14,
  Vague = 1U << 15,        // "that" and "it", which seldom point at a selection.
  Suffix = 1U << 16,       // Clings to the word before it.
  Initial = 1U << 17,      // Starts a word.
  Numeric = 1U << 18,      // Goes with numbers only,
  Textual = 1U << 19,      // or with text only.
  Alternative = 1U << 20,  // "or"
  Preposition = 1U << 21,
  Skilled = 1U << 22,    // A verb for what only some people do: "directed".
  Auxiliary = 1U << 23,  // "did", which a verb has to follow.
  Opens = 1U << 24,      // Starts a noun phrase, as an article does,
  Tight = 1U << 25,      // which cannot stand between the parts of a rule that has this.
  Inverted = 1U << 26,   // The noun comes before the verb: "whom Kim manages".
  Figure = 1U << 27,     // "how many", which only a number answers.
  Owning = 1U << 28,     // "their" and "whose", after which a superlative is each owner's own.
  Breakdown = 1U << 29,  // "by" and "per", as against "each".
};

// A notion lists words that the name of a column may have, best first: "age -birth". A minus reverses the scale, and
// "@time" is the table's own time column.
struct Sense {
  std::uint32_t traits = 0;
  Aggregate aggregate = Aggregate::None;
  Op op = Op::Equal;
  Grain grain = Grain::None;
  int direction = 0;  // 1 is towards more.
  double number = 0;
  std::string_view notion;

  bool has(std::uint32_t any) const { return (traits & any) != 0; }
};

struct WordGroup {
  std::string_view symbol;   // Of the grammar. "Skip" may stand anywhere.
  std::string_view phrases;  // Separated by "|".
  Sense sense;
  double cost = 0;
};

// A line of a language's text: "head (notion) = value".
struct Entry {
  std::string_view head;
  std::string_view notion;
  std::string_view value;
};

struct Language {
  std::string code;
  std::string script;   // Of ISO 15924.
  std::string stemmer;  // Snowball's name for it. Empty borrows that of the first language.
  std::vector<WordGroup> words;
  std::string_view verbs;       // Each in any form. They are the symbol Verb,
  std::string_view datedVerbs;  // and these are Dated as well.
  std::string_view skilledVerbs;
  std::vector<std::string_view> rules;
  std::vector<Entry> lore;  // What speakers know about the words that tables and columns are named with.
  std::map<std::string_view, std::string_view> sentences;
};

// The result refers to the text.
Language parseLanguage(std::string_view text);
std::uint32_t traitNamed(std::string_view name);
// One for each directory of languages/, English first. The build writes this function.
std::vector<std::string_view> languageTexts();
// Only before the first question. The text has to outlive the last.
void addLanguage(std::string_view text);

std::span<const Language* const> languages();
const Language& languageOf(std::string_view question);

// {0}, {1} and {2} are arguments. {a/b} is "a" after a closed syllable, and otherwise "b".
std::string fill(std::string_view sentence, std::initializer_list<std::string_view> arguments = {});
// In the first language, where this one lacks the sentence.
std::string say(const Language& language, std::string_view key, std::initializer_list<std::string_view> arguments = {});

// The parts that are not empty, without the spaces around them.
std::vector<std::string_view> partsOf(std::string_view list, char separator = '|');

}  // namespace coa::reader
