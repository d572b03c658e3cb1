#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// All that is particular to a language is data: its function words, grammar, general knowledge and sentences.
namespace coa::reader {

enum class Aggregate : std::uint8_t { None, Count, Sum, Average, Minimum, Maximum, Median };
enum class Grain : std::uint8_t { None, Hour, Day, Week, Month, Quarter, Half, Year };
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
  Agent = 1U << 7,  // "by"
  Distinct = 1U << 8,
  Quantity = 1U << 9,    // "most" and "more", as against "highest" and "higher".
  Temporal = 1U << 10,   // Compares times only.
  Anaphoric = 1U << 30,  // "their", which needs a noun before it.
  Rolling = 1U << 11,    // A period that ends today.
  Identity = 1U << 12,   // Says which rows the same thing is: "named", "except".
  Both = 1U << 13,
  Percent = 1U << 14,
  Suffix = 1U << 15,       // Clings to the word before it.
  Initial = 1U << 16,      // Starts a word.
  Numeric = 1U << 17,      // Goes with numbers only,
  Textual = 1U << 18,      // or with text only.
  Alternative = 1U << 19,  // "or"
  Preposition = 1U << 20,
  Skilled = 1U << 23,    // A verb for what only some people do: "directed".
  Auxiliary = 1U << 26,  // "did", which a verb has to follow.
  Opens = 1U << 24,      // Starts a noun phrase, as an article does,
  Tight = 1U << 25,      // which cannot stand between the parts of a rule that has this.
  Inverted = 1U << 22,   // The noun comes before the verb: "whom Kim manages".
  Breakdown = 1U << 21,  // "by" and "per", as against "each".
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

// Words for a stored value. With a notion, only in columns that have it.
struct Alias {
  std::string_view phrases;
  std::string_view stored;
  std::string_view notion;
};

// What speakers know about the words that tables and columns are named with. Each list is separated by "|".
struct Lore {
  std::string_view nouns;          // For cutting up names such as "postalcode".
  std::string_view abbreviations;  // "qty=quantity"
  std::vector<std::string_view> synonyms;
  std::vector<std::string_view> forms;  // Of one word, where stemming does not find them.
  std::string_view events;              // "buy=purchase,order": a verb, and the tables that may record it.
  std::vector<Alias> aliases;
  std::string_view places;  // "france=french,프랑스": a stored name, then other words for it.

  std::string_view connectives;  // May be left out of a name, or put inside it.
  std::string_view tableEndings;
  std::string_view columnEndings;  // Say what sort of value it is, and may be left out.
  std::string_view generic;        // Mean nothing without their table.
  std::string_view identifiers;
  std::string_view names;
  std::string_view nameParts;  // In order: "first name|last name".
  std::string_view counts;
  std::string_view additive;  // Measures that are added up unless the question says otherwise.
  std::string_view years;
  std::string_view times;
  std::string_view ownTimes;   // Of the row itself: "created".
  std::string_view sideTimes;  // Never meant unless named: "updated".
  std::string_view people;     // What "who" may ask for.
  std::string_view flags;
  std::string_view states;  // Name a flag even when it is a number.
  std::string_view truths;  // "yes=no"
  std::string_view units;   // "minute=time:60"
};

struct Language {
  std::string_view code;
  const char* script;   // Of ISO 15924.
  const char* stemmer;  // Snowball's name for it, or null.
  std::vector<WordGroup> words;
  std::string_view verbs;       // Each in any form. They are the symbol Verb,
  std::string_view datedVerbs;  // and these are Dated as well.
  std::string_view skilledVerbs;
  std::string_view participleEndings;
  std::string_view rules;  // docs/reader.md has their syntax.
  Lore lore;
  std::map<std::string_view, std::string_view> sentences;
};

std::span<const Language* const> languages();
// Those whose script the question uses, likeliest first. Never empty.
std::vector<const Language*> languagesOf(std::string_view question);
inline const Language& languageOf(std::string_view question) { return *languagesOf(question).front(); }

// {0}, {1} and {2} are arguments. {a/b} is "a" after a closed syllable, and otherwise "b".
std::string fill(std::string_view sentence, std::initializer_list<std::string_view> arguments = {});
std::string say(const Language& language, std::string_view key, std::initializer_list<std::string_view> arguments = {});

// The parts that are not empty, without the spaces around them.
std::vector<std::string_view> partsOf(std::string_view list, char separator = '|');

}  // namespace coa::reader
