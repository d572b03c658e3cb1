#include "ask/stand_in/language.h"

namespace coa::ask {

// A word that could be a stored value, such as "us", "me" or "a", is listed only within a phrase.
const Language& english() {
  using enum Role;
  using enum Place;
  static const Language kLanguage = {
      .code = "en",
      .script = "Latn",
      .words =
          {
              {Filler, Before,
               "what|what's|whats|what're|is|are|was|were|the|our|all|all of|how much|how big|how high|how large|"
               "show|show me|show us|tell me|tell us|give|give me|give us|give me a|get|get me|find|list|display|"
               "return|report|calculate|compute|can you|could you|would you|do you know|i want|i need|i'd like|"
               "i would like|to know|to see|can i see|can i have|can i get|value of|metric|hi|hello"},
              {Filler, After,
               "is|are|was|were|is there|are there|was there|were there|there is|there are|have there been|exist|do we "
               "have|"
               "we have|have we got|is what|value|figure|metric|for me|so far|of all time|thanks|thank you"},
              {Filler, Anywhere, "please|overall|all time"},
              {Filler, Inside, "the|is|are|was|were"},
              {Conjunction, After, "and|as well as|along with|and also"},
              {HowMany, Before, "how many|number of|no. of|# of"},
              {CountOf, Before, "count of|count|give me a count of"},
              {CountOf, After, "count"},
              {Total, Anywhere, "total|grand total"},
              {SumOf, Before, "sum of|total of|sum|combined"},
              {SumOf, After, "in total|in all|altogether|combined|sum"},
              {Average, Anywhere, "average|mean|avg|on average"},
              {Minimum, Before, "minimum|min|lowest|smallest"},
              {Maximum, Before, "maximum|max|highest|largest"},
          },
      .sentences =
          {
              .value = "The {0} is {1}.",
              .roundedValue = "The {0} is about {1}.",
              .noValue = "The {0} has no value: there is nothing to compute it from, or its divisor is zero.",
              .notRun = "The query for {0} is ready, and was not run.",
              .choose = "{0} names more than one metric. Do you mean {1}? Ask again with its name in quotes.",
              .empty = "The question is empty.",
              .noMetricNamed = "The question names no metric.",
              .unknownWords = "I know no metric for {0}.",
              .leftoverWords = "I could not account for {0}, and will not answer with {1} as if that were not asked.",
              .misfit = "{0} would change the meaning of the metric {1}, which is {2}.",
              .unconnected = "I cannot tell how {0} belong together. Join them with \"and\" to get each.",
              .nearest = "The nearest metrics: {0}.",
              .noMetricsYet = "No metric is defined yet.",

              .reading = "{0}, over all the rows that you may read.",
              .definition = "the metric {0} = {1}",
              .filtered = "the metric {0} = {1} where {2}",
              .partlyRead = "Understood only in part: {0}.",
              .ambiguouslyRead = "{0} is {1}.",
              .nothingRead = "No metric was recognised.",

              .byName = "{0} is the name of the metric {1}.",
              .bySynonym = "{0} is a synonym of the metric {1}.",
              .byCountedName = "{0} is what the metric {1} counts, by its name or a synonym.",
              .byClass = "{0} names a class, and the metric {1} counts all its rows.",
              .allWordsUsed = "Every word of the question is accounted for.",
              .equallyLikely = "{0} metrics fit the words equally well.",
              .declined = "No reading accounts for every word of the question.",

              .andSeparator = " and ",
              .orSeparator = " or ",
          },
  };
  return kLanguage;
}

}  // namespace coa::ask
