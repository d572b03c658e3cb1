#include "reader/language/english.h"

namespace coa::reader {

const Language& english() {
  static const Language kLanguage = {
      .code = "en",
      .script = "Latn",
      .stemmer = "english",
      .words = englishWords(),
      .verbs =
          "act|air|share|compete|achieve|obtain|appear|assign|associate|attach|attend|base|belong|broadcast|build|"
          "carry|categorize|classify|"
          "come|conduct|"
          "connect|correspond|cover|create|earn|employ|enroll|fall|feature|file|fly|"
          "get|give|go|handle|"
          "happen|headquarter|hold|involve|issue|keep|link|list|live|locate|maintain|make|manufacture|"
          "occur|offer|"
          "originate|own|participate|perform|place|play|possess|present|process|provide|"
          "publish|raise|receive|"
          "record|register|relate|release|represent|reside|run|serve|situate|speak|star|stay|store|study|submit|"
          "supply|support|"
          "take|tie|use|work|affiliate|generate|contribute|consist|join|tag|map",
      .datedVerbs = "buy|sell|purchase|order|ship|deliver|send|rent|pay|hire|visit|book|borrow|trade|bill|charge",
      .skilledVerbs =
          "author|compose|design|direct|drive|found|host|manage|produce|sing|teach|write|develop|lead|organize|operate|"
          "supervise|coach|edit",
      .participleEndings = "ed|ing",
      .rules = englishRules(),
      .lore = englishLore(),
      .sentences =
          {
              {"value", "The {0} is {1}."},
              {"roundedValue", "The {0} is about {1}."},
              {"noValue", "The {0} has no value."},
              {"noRows", "No rows match."},
              {"oneRow", "1 row matches, with {1}."},
              {"rows", "{0} rows match, with {1}."},
              {"firstRows", "These are the first {0} rows, with {1}. There are more."},
              {"notRun", "The query is ready, and was not run."},

              {"empty", "The question is empty."},
              {"unknown", "I do not know {0}, and will not answer as if that were not asked."},
              {"unknownSoFar",
               "I did not find {0} in the time for looking up values, and will not answer as if that were not asked."},
              {"nearest", "The nearest that I know: {0}."},
              {"unconnected", "I know all the words, but not how they belong together. Try a simpler wording."},
              {"tooComplex", "The question is too long or too involved to read. Try it in parts."},
              {"noSelection", "The question refers to a selection, and none was given that is rows of one table."},
              {"noEarlier", "The question seems to refer to an earlier one, and I could not read them together."},
              {"dimension", "I cannot tell which column the dimension \"{0}\" is for this question."},
              {"noMetric", "The question names no governed metric."},
              {"unsure", "I am not sure enough to answer. My best reading is: {0}."},
              {"inexpressible", "I understood the question, but cannot answer it exactly: {0}."},
              {"choose", "The question can be read in more than one way. Which do you mean? {0}."},

              {"reading", "{0}."},
              {"partlyRead", "Understood only in part. {0}"},
              {"nothingRead", "Nothing in the catalog was recognised."},
              {"declined", "No reading accounts for every word of the question."},
              {"equallyLikely", "{0} readings fit the words equally well."},
              {"allWordsUsed", "Every word of the question is accounted for."},
              {"rivalsAgree", "Another reading fits as well, and gives the same rows."},
              {"byName", "\"{0}\" is the name of {1}."},
              {"bySynonym", "\"{0}\" is a synonym of {1}."},
              {"byValue", "\"{0}\" is a value stored in {1}."},
              {"byCode", "\"{0}\" is the meaning of {1}."},
              {"byForm", "\"{0}\" is a form of the name of {1}."},
              {"byRelated", "\"{0}\" is taken to mean {1}."},
              {"byVerb", "\"{0}\" is taken to be what {1} records."},
              {"bySpelling", "\"{0}\" is taken as a slip for {1}."},
              {"asLink", "\"{0}\" is taken to say only that two things are linked."},

              {"metric", "the metric {0} = {1}"},
              {"column", "{0} of {1}"},
              {"through", "{0} (through {1})"},
              {"count", "number of {0} rows"},
              {"countDistinct", "number of different {0}"},
              {"sum", "total {0}"},
              {"avg", "average {0}"},
              {"min", "lowest {0}"},
              {"max", "highest {0}"},
              {"median", "median {0}"},
              {"hour", "hour of {0}"},
              {"day", "day of {0}"},
              {"week", "week of {0}"},
              {"month", "month of {0}"},
              {"quarter", "quarter of {0}"},
              {"year", "year of {0}"},
              {"/", "ratio of {0} to {1}"},
              {"%", "percentage of {0} in {1}"},
              {"-", "{0} minus {1}"},
              {"+", "{0} plus {1}"},
              {"*", "{0} times {1}"},
              {"=", "{0} is {1}"},
              {"<", "{0} < {1}"},
              {"<=", "{0} <= {1}"},
              {">", "{0} > {1}"},
              {">=", "{0} >= {1}"},
              {"between", "{0} is {1}"},
              {"period", "from {0} to {1}"},
              {"contains", "{0} contains {1}"},
              {"startsWith", "{0} starts with {1}"},
              {"endsWith", "{0} ends with {1}"},
              {"known", "{0} has a value"},
              {"present", "there is some {0}"},
              {"inClass", "{0} is {1} ({2})"},
              {"among", "{0} is among [{1}]"},
              {"not", "not ({0})"},
              {"never", "in no case ({0})"},
              {"inverse", "{0} backwards"},
              {"and", " and "},
              {"or", " or "},
              {"distinct", "different {0}"},
              {"where", "{0}, where {1}"},
              {"groups", "{0}, for each {1} that has any"},
              {"having", "{0}, keeping those where {1}"},
              {"ascending", "{0}, from the lowest {1}"},
              {"descending", "{0}, from the highest {1}"},
              {"first", "{0}, the first {1}"},
              {"firstWithTies", "{0}, the first and any that tie with it"},
              {"partition", "{0} within each {1}"},
          },
  };
  return kLanguage;
}

}  // namespace coa::reader
