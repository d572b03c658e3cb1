#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// All that is particular to a language is data, in one file of languages/ each.
namespace coa::ask {

// What a word that names nothing in the catalog does in a question.
enum class Role : std::uint8_t {
  Filler,       // Changes nothing: "what is", "please".
  Particle,     // Changes nothing, and clings to the word before it.
  Conjunction,  // Between two metrics.
  // The rest say what sort of number is wanted, and the metric has to be of that sort.
  HowMany,
  CountOf,
  Total,
  SumOf,  // As Total, but over several metrics it would mean adding them up.
  Average,
  Minimum,
  Maximum,
};

// Where a word may stand, seen from the name that it goes with. Inside is in the midst of that name.
enum class Place : std::uint8_t { Before, After, Anywhere, Inside };

struct WordGroup {
  Role role;
  Place place;
  std::string_view phrases;  // Separated by "|".
};

// {0}, {1} and {2} are arguments. {a/b} is "a" after a closed syllable, and otherwise "b".
struct Sentences {
  std::string_view value;         // The metric's words, its value.
  std::string_view roundedValue;  // The same.
  std::string_view noValue;       // The metric's words.
  std::string_view notRun;        // The metrics' words.
  std::string_view choose;        // The words, the choices.
  std::string_view empty;
  std::string_view noMetricNamed;
  std::string_view unknownWords;   // The words.
  std::string_view leftoverWords;  // The words, the metrics.
  std::string_view misfit;         // The word, the metric, its expression.
  std::string_view unconnected;    // The metrics.
  std::string_view nearest;        // The metrics.
  std::string_view noMetricsYet;

  std::string_view reading;          // The metrics, each as `definition` or `filtered`.
  std::string_view definition;       // The metric, its expression.
  std::string_view filtered;         // The metric, its expression, its filter.
  std::string_view partlyRead;       // The metrics.
  std::string_view ambiguouslyRead;  // The words, the choices.
  std::string_view nothingRead;

  std::string_view byName;  // These four take the words and the metric.
  std::string_view bySynonym;
  std::string_view byCountedName;
  std::string_view byClass;
  std::string_view allWordsUsed;
  std::string_view equallyLikely;  // The number of choices.
  std::string_view declined;

  std::string_view andSeparator;
  std::string_view orSeparator;
};

struct Language {
  std::string_view code;
  const char* script;  // Of ISO 15924.
  std::vector<WordGroup> words;
  Sentences sentences;
};

const Language& english();
const Language& korean();

// The first is the one used when nothing tells.
std::span<const Language* const> languages();

std::string say(std::string_view sentence, std::initializer_list<std::string_view> arguments = {});

}  // namespace coa::ask
