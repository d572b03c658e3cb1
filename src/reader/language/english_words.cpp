#include "reader/language/english.h"

namespace coa::reader {
namespace {

std::vector<WordGroup> englishFunctionWords() {
  return {
      {"Skip",
       "please|also|overall|altogether|in total|in all|ever|so far|corresponding|respective|"
       "respectively|either|(|)|:|in the database|in the system|in the table|in the data|in the dataset|on record|on "
       "file|"
       "in our database|of all time|all time|as well|too|thanks|thank you|for me|individual|actually|at all|exact"},
      {"Skip", "the|a|an|some|any|our|my", {.traits = Opens}},
      {"Skip", "s", {.traits = Suffix}},
      {"Skip", "both", {.traits = Both}},
      {"Skip", "their|its|his|her|his/her|his or her", {.traits = Opens | Anaphoric}, 0.06},
      {"Skip", "those|these", {.traits = Opens}, 0.06},
      {"Skip", ",|;|.|?|!", {.traits = Opens}, 0.08},
      {"Skip", "there", {}, 0.2},
      {"Stop", ".|?|!|;"},
      {"All", "all|all of|entire|whole"},
      {"Polite",
       "can you|could you|would you|will you|do you know|i want|i need|i'd like|i would like|can i|could i|may i|"
       "let me|hi|hello|hey|to|just|only|now|i am looking for|i'm looking for|help me|we need|we want"},
      {"Ask",
       "show|list|give|find|return|get|display|tell|report|calculate|compute|provide|identify|retrieve|fetch|select|"
       "print|output|know|see|have|determine|enumerate|list out|find out|pull|pull up|look up|include|work out|"
       "show me|give me|tell me|get me|find me|show us|give us|tell us|list of|present|indicate|search for"},
      {"Ask", "name", {}, 0.5},
      {"Wh", "what|which"},
      {"Who", "who|whom"},
      {"Who", "people|person|persons|individuals", {.traits = Quantity}},
      {"When", "when|on what date|on which date", {.notion = "@time"}},
      {"HowAdjective", "how old", {.notion = "age"}},
      {"HowAdjective", "how tall|how high", {.notion = "height elevation altitude"}},
      {"HowAdjective", "how long", {.notion = "length duration runtime"}},
      {"HowAdjective", "how heavy", {.notion = "weight"}},
      {"HowAdjective", "how big|how large", {.notion = "size area capacity"}},
      {"HowAdjective", "how expensive|how much", {.notion = "price cost"}, 0.2},
      {"HowAdjective", "where", {.notion = "location address city country"}, 0.2},
      {"Spent",
       "spent|spend|spending|spends|money spent|amount spent",
       {.traits = Quantity, .notion = "total amount"},
       0.25},
      {"HowMuch", "how much"},
      {"Is", "is|are|was|were|be|been|being|'re", {.traits = Copula}},
      {"Aux", "do|does|did", {.traits = Auxiliary}},
      {"Aux", "has|have|had|can|having|get|got|gets|don|doesn|didn|hasn|haven|hadn"},
      {"Is", "isn|aren|wasn|weren", {.traits = Copula}},
      {"Not", "not|never|'t", {.traits = Negated}},
      {"Non", "non|not"},
      {"No", "no|not a single|not one|zero|not even one|none of", {.traits = Negated}},
      {"That", "that|which|who|whom|whose|where|in which|for which|when|such that|for whom|that they|if"},
      {"Them", "them|those|these|they|of them|of those|of these|their|its|his|her|he|she"},
      {"ThisOne",
       "this one|that one|these ones|this|that|these|those|it|selected|the selected ones|them|its|their",
       {},
       0.02},
      {"It", "it|he/she|them|each|each one|we|one|each of them|you|i"},
      {"It", "they|he|she", {.traits = Anaphoric}},
      {"Anyone", "someone|somebody|anyone|anybody|someone else|somebody else|anyone else|others|something|anything"},
      {"Ones", "one|ones|of them|of those|of these"},
      {"There", "there"},
      {"Exist",
       "exist|exists|existed|listed|recorded|stored|registered|occur|occurred|occurs|happened|happen|took place|"
       "take place|placed|filed|submitted|held|involved|in existence|came in|known|shown|logged|raised"},
      {"Made", "made|produced|created|done|taken"},
      {"Have",
       "have|has|had|having|with|own|owns|owned|contain|contains|containing|include|includes|including|got|have got",
       {.traits = Having | Relating}},
      {"Have", "without|lack|lacks|lacking|missing", {.traits = Having | Relating | Negated}},
      {"Prep",
       "of|in|at|on|for|from|to|within|inside|into|under|during|among|amongst|across|as|about|via|through|with|"
       "regarding|against|"
       "for which|out of",
       {.traits = Relating | Preposition}},
      {"Prep", "by", {.traits = Relating | Agent}},
      {"In", "in|on|during|within|for|of|at|over|throughout|from"},
      {"Among", "among|amongst|of|out of|from|for"},
      {"Except",
       "except|except for|excluding|other than|apart from|besides|but not|aside from|but|outside|outside of|not "
       "including|ignoring",
       {.traits = Negated | Identity}},
      {"Named", "named|called|titled|entitled|known as|with the name|with name|by the name of|by the name"},
      {"Equals", "=|equals|equal to|equal|as|set to|exactly|=="},
      {"Equals", "of", {.traits = Preposition}},
      {"And", "and|,|, and|as well as|along with|together with|&|plus|and then|with their|with its|and also"},
      {"And", "but|, but|yet|while", {.traits = Both}},
      {"Or", "or|, or|/|and/or|nor|or else", {.traits = Alternative}},
      {"Each", "each|every|each of"},
      {"Per",
       "per|grouped by|group by|broken down by|split by|for each|in each|by each|across each|for every|broken out "
       "by|segmented by",
       {.traits = Breakdown}},
      {"By", "by", {.traits = Breakdown | Agent}},
      {"Per",
       "by different|for different|in different|across different|for all the different|of different|from "
       "different|across",
       {.traits = Breakdown},
       0.2},
      {"Basis", "by|based on|according to|in terms of|ranked by|measured by|on"},
      {"Distinct", "distinct|different|unique|distinctive|various|distinct list of|unique list of|possible"},
      {"Listing", "list of|set of|listing of|combinations of|combination of|pairs of"},
      {"Details", "details|detail|information|info|data|everything|columns|fields|attributes|full details"},
      {"Records", "records|record|rows|row|entries|entry|instances"},
      {"Label", "name|names"},
      {"Amount", "value|values|amount|amounts|level|figure|figures"},
      {"Lead",
       "and|what about|how about|and what about|now|only|just|but|same|the same|same but|same "
       "for|then|ok|okay|so|instead|"
       "filter to|restrict to|limit to|limit it to|narrow it to|show|show me|what if|break it down|break that "
       "down|split it"},
      {"Also", "also|and also|additionally|add|further|then", {.traits = Both}},
  };
}

std::vector<WordGroup> englishQuantityWords() {
  using enum Aggregate;
  return {
      {"Count",
       "number of|numbers of|count of|counts of|no. of|# of|num of|how many|how many of|count|count up|count the "
       "number of|count the total number of|count how many|count number of"},
      {"Count", "amount of|quantity of|volume of|frequency of", {}, 0.65},
      {"HowMany", "how many"},
      {"CountAfter", "count|counts"},
      {"SomeCount", "count|counts|number|numbers|how many|frequency"},
      {"Aggregate", "total|total of|combined|grand total", {.aggregate = Sum}},
      {"Aggregate", "sum|sum of|aggregate|summed|sum total of", {.traits = Numeric, .aggregate = Sum}},
      {"Aggregate", "average|mean|avg|average of|mean of|averages", {.aggregate = Average}},
      {"Aggregate", "median|median of", {.aggregate = Median}},
      {"Aggregate", "maximum|max|maximal|maximum of", {.aggregate = Maximum}},
      {"Aggregate", "minimum|min|minimal|minimum of", {.aggregate = Minimum}},
      {"Extreme", "highest|largest|greatest|biggest", {.aggregate = Maximum}},
      {"Extreme", "lowest|smallest|least", {.aggregate = Minimum}},
      {"AggregateAfter", "on average", {.aggregate = Average}},
      {"AggregateAfter", "in total|combined|altogether|summed up", {.aggregate = Sum}},
      {"Average", "average|mean|avg", {.aggregate = Average}},
      {"Ratio", "ratio", {.notion = "/"}},
      {"Share", "proportion|fraction|share|ratio", {.notion = "/"}},
      {"Share", "percentage|percent|%|pct", {.notion = "%"}},
      {"Versus", "to|and|versus|vs|vs.|over|compared to|relative to|against"},
      {"Versus", "out of|among", {.traits = Identity}},
      {"Difference", "difference between|difference of|gap between", {.notion = "-"}},
      {"Operator", "times|multiplied by|*", {.notion = "*"}},
      {"Operator", "divided by|/", {.notion = "/"}},
      {"Operator", "minus|-", {.notion = "-"}},
      {"Operator", "+", {.notion = "+"}},

      {"Num", "zero", {.number = 0}},
      {"Num", "one|single|a single", {.number = 1}},
      {"Num", "two", {.number = 2}},
      {"Num", "three", {.number = 3}},
      {"Num", "four", {.number = 4}},
      {"Num", "five", {.number = 5}},
      {"Num", "six", {.number = 6}},
      {"Num", "seven", {.number = 7}},
      {"Num", "eight", {.number = 8}},
      {"Num", "nine", {.number = 9}},
      {"Num", "ten", {.number = 10}},
      {"Num", "eleven", {.number = 11}},
      {"Num", "twelve|a dozen", {.number = 12}},
      {"Num", "fifteen", {.number = 15}},
      {"Num", "twenty", {.number = 20}},
      {"Num", "thirty", {.number = 30}},
      {"Num", "forty", {.number = 40}},
      {"Num", "fifty", {.number = 50}},
      {"Num", "sixty", {.number = 60}},
      {"Num", "ninety", {.number = 90}},
      {"Num", "a hundred", {.number = 100}},
      {"Num", "a thousand", {.number = 1000}},
      {"Num", "a million", {.number = 1e6}},
      {"Several", "multiple|several|more than once", {.op = Op::Greater, .number = 1}},
      {"Scale", "hundred", {.number = 100}},
      {"Scale", "thousand|k", {.number = 1e3}},
      {"Scale", "million", {.number = 1e6}},
      {"Scale", "billion", {.number = 1e9}},
      {"Money", "$|€|£|usd|dollars|dollar|euros|euro", {.notion = "money"}},
      {"Unit", "years|year", {.notion = "year"}},
      {"Unit", "days|day", {.notion = "day"}},
      {"Unit", "hours|hour", {.notion = "hour"}},
      {"Unit", "minutes|minute|min|mins", {.notion = "minute"}},
      {"Unit", "seconds|second", {.notion = "second"}},
      {"Unit", "milliseconds|ms", {.notion = "millisecond"}},
      {"Unit", "kg|kilograms", {.notion = "kg"}},
      {"Unit", "pounds|lbs", {.notion = "pound"}},
      {"Unit", "km|kilometers|kilometres", {.notion = "km"}},
      {"Unit", "miles", {.notion = "mile"}},
      {"Unit", "meters|metres", {.notion = "meter"}},
      {"Unit", "cm", {.notion = "cm"}},
      {"Unit", "bytes", {.notion = "byte"}},
      {"Unit", "mb|megabytes", {.notion = "megabyte"}},
      {"Aged", "old|of age", {.notion = "age -birth"}},
      {"AgedBefore", "aged", {.notion = "age -birth"}},
  };
}

std::vector<WordGroup> englishComparisonWords() {
  std::vector<WordGroup> words = {
      {"Op",
       "over|above|>|exceeding|exceeds|exceed|exceeded|in excess of|beyond",
       {.traits = Numeric, .op = Op::Greater}},
      {"Op", "under|below|<", {.traits = Numeric, .op = Op::Less}},
      {"Op",
       "at least|>=|≥|greater than or equal to|more than or equal to|equal to or greater than|equal to or more than|at "
       "or above|"
       "a minimum of|higher than or equal to|above or equal to",
       {.traits = Numeric, .op = Op::AtLeast}},
      {"Op",
       "at most|<=|≤|less than or equal to|equal to or less than|up to|at or below|a maximum of|lower than or equal "
       "to|below or equal to",
       {.traits = Numeric, .op = Op::AtMost}},
      {"Op", "exactly|precisely|only|just", {.traits = Numeric}},
      {"Op", "!=|<>|different from|other than", {.traits = Negated}},
      {"Op", "after|later than", {.traits = Temporal, .op = Op::Greater}},
      {"Op", "before|prior to|earlier than", {.traits = Temporal, .op = Op::Less}},
      {"Op",
       "since|on or after|in or after|starting from|starting|starting in|as of",
       {.traits = Temporal, .op = Op::AtLeast}},
      {"Op",
       "until|till|on or before|in or before|up to|up until|by the end of",
       {.traits = Temporal, .op = Op::AtMost}},
      {"OpAfter",
       "or more|or above|or over|or higher|or greater|and above|and over|and up|+",
       {.traits = Numeric, .op = Op::AtLeast}},
      {"OpAfter",
       "or less|or fewer|or below|or under|or lower|and below|and under",
       {.traits = Numeric, .op = Op::AtMost}},
      {"OpAfter", "or older|and older", {.traits = Numeric, .op = Op::AtLeast, .notion = "age -birth"}},
      {"OpAfter", "or younger|and younger", {.traits = Numeric, .op = Op::AtMost, .notion = "age -birth"}},
      {"OpAfter", "or after|or later|and after|and later|onwards|onward", {.traits = Temporal, .op = Op::AtLeast}},
      {"OpAfter", "or before|or earlier|and before|and earlier", {.traits = Temporal, .op = Op::AtMost}},
      {"Between", "between|from|in the range|in the range of|ranging from|in between"},
      {"Till", "to|through|until|till|-|~|thru"},
      {"Inclusive", "inclusive|inclusively|included|inclusive of start and end dates"},
      {"Search",
       "contain|contains|containing|contained|include|includes|including|has|have|having|with|like|mention|mentions|"
       "mentioning",
       {.op = Op::Contains}},
      {"Search",
       "start with|starts with|starting with|begin with|begins with|beginning with|started with|began with",
       {.op = Op::StartsWith, .notion = "name title @any"}},
      {"Search",
       "end with|ends with|ending with|end in|ends in|ending in",
       {.op = Op::EndsWith, .notion = "name title @any"}},
      {"Inside", "in|as part of|somewhere in", {.op = Op::Contains}},
      {"Piece",
       "word|letter|letters|substring|string|text|phrase|character|characters|term|prefix|suffix",
       {.notion = "name title @any"}},
      {"Missing", "null|missing|unknown|empty|blank|unspecified", {.traits = Negated, .op = Op::Known}},
      {"Missing", "known|specified|set|provided", {.op = Op::Known}},

      {"More", "more|greater|higher", {.direction = 1}},
      {"More", "less|fewer|lower", {.direction = -1}},
      {"Most", "most", {.direction = 1}},
      {"Most", "least|fewest", {.direction = -1}},
      {"Best", "highest|greatest|maximum|max|top|maximal|peak", {.direction = 1}},
      {"Best", "lowest|least|minimum|min|bottom|minimal", {.direction = -1}},
      {"Best", "last", {.traits = Temporal | Rolling, .direction = 1, .notion = "@time"}},
      {"Best", "latest|most recent|most recently|newest", {.traits = Temporal, .direction = 1, .notion = "@time"}},
      {"Best", "earliest|first", {.traits = Temporal, .direction = -1, .notion = "@time"}, 0.05},
      {"More", "newer|later|more recent|more recently", {.traits = Temporal, .direction = 1, .notion = "@time"}},
      {"More", "earlier", {.traits = Temporal, .direction = -1, .notion = "@time"}},
      {"Adjective", "expensive|costly", {.notion = "price cost amount fee rate"}},
      {"Adjective", "populous|populated", {.notion = "population"}},
      {"Adjective", "paid", {.notion = "salary pay wage"}},
      {"Common", "common|frequent|popular|commonly used|frequently used|often|frequently|prevalent|used"},
      {"Top", "top|best|leading", {.direction = 1}},
      {"Top", "bottom|worst", {.direction = -1}},
      {"First", "first"},
      {"Sorted",
       "ordered|sorted|order|sort|arranged|listed|order the results|sort the results|order the result|sort the result|"
       "order them|sort them|ordering|sorting|in order|in the order"},
      {"Sorted", "ranked|rank them|rank the results|rank", {.direction = 1}},
      {"Way", "descending|desc|decreasing|descendingly|reverse|high to low|from high to low", {.direction = 1}},
      {"Way", "ascending|asc|increasing|ascendingly|low to high|from low to high", {.direction = -1}},
      {"Way",
       "alphabetical|alphabetically|alphabetic|lexicographical|lexicographic|lexicographically|from a to z|a to z|"
       "ascending alphabetical|ascending lexicographical|ascending alphabetic",
       {.traits = Textual, .direction = -1}},
      {"Way",
       "reverse alphabetical|descending alphabetical|reversed alphabetical|reverse lexicographical|reversed "
       "lexicographical|"
       "descending lexicographical|from z to a|reverse alphabetically",
       {.traits = Textual, .direction = 1}},
  };
  struct Scale {
    std::string_view more, most, less, least, notion;
  };
  for (const Scale& scale : std::initializer_list<Scale>{
           {"older", "oldest|eldest", "younger", "youngest", "age -birth -@time"},
           {"larger|bigger", "largest|biggest", "smaller", "smallest",
            "size area capacity population total amount byte @any"},
           {"heavier", "heaviest", "lighter", "lightest", "weight mass"},
           {"taller", "tallest", "shorter", "shortest", "height"},
           {"longer", "longest", "shorter", "shortest",
            "length duration runtime minute second millisecond hour distance @any"},
           {"pricier|costlier", "priciest|costliest", "cheaper", "cheapest", "price cost amount fee rate"},
           {"faster|quicker", "fastest|quickest", "slower", "slowest", "speed -duration"},
           {"better", "best", "worse", "worst", "rating score star -rank -ranking"},
           {"richer|wealthier", "richest|wealthiest", "poorer", "poorest", "worth wealth income"},
       }) {
    words.push_back({"More", scale.more, {.direction = 1, .notion = scale.notion}});
    words.push_back({"More", scale.less, {.direction = -1, .notion = scale.notion}});
    words.push_back({"Best", scale.most, {.direction = 1, .notion = scale.notion}});
    words.push_back({"Best", scale.least, {.direction = -1, .notion = scale.notion}});
  }
  return words;
}

std::vector<WordGroup> englishTimeWords() {
  using enum Grain;
  std::vector<WordGroup> words = {
      {"Grain", "hour|hours", {.grain = Hour}},
      {"Grain", "day|days", {.grain = Day}},
      {"Grain", "week|weeks", {.grain = Week}},
      {"Grain", "month|months", {.grain = Month}},
      {"Grain", "quarter|quarters", {.grain = Quarter}},
      {"Grain", "half|half year", {.grain = Half}},
      {"Grain", "year|years|calendar year", {.grain = Year}},
      {"Periodic", "daily", {.grain = Day}},
      {"Periodic", "weekly", {.grain = Week}},
      {"Periodic", "monthly|month by month|over the months", {.grain = Month}},
      {"Periodic", "quarterly", {.grain = Quarter}},
      {"Periodic", "yearly|annual|annually|year by year|over the years", {.grain = Year}},
      {"Year", "year|years|year of|years of|calendar year"},
      {"Shift", "last|previous|prior|preceding", {.direction = -1}},
      {"Shift", "this|current"},
      {"Shift", "next|coming", {.direction = 1}},
      {"Past", "past|trailing|recent", {.direction = -1}},
      {"Ago", "ago", {.direction = -1}},
      {"Edge", "last|final", {.direction = 1}},
      {"Edge", "first", {.direction = -1}},
      {"Decade", "s", {.traits = Suffix}},
      {"Preceding", "previous|prior|preceding", {.direction = -1}},
      {"Preceding", "following", {.direction = 1}},
      {"Beside", "before|before that|earlier", {.direction = -1}},
      {"Beside", "after|after that|later", {.direction = 1}},
      {"Relative", "today", {.grain = Day}},
      {"Relative", "yesterday", {.grain = Day, .direction = -1}},
      {"Relative", "tomorrow", {.grain = Day, .direction = 1}},
      {"Relative", "year before last", {.grain = Year, .direction = -1, .number = 2}},
      {"Relative", "month before last", {.grain = Month, .direction = -1, .number = 2}},
      {"ToDate", "year to date|ytd", {.grain = Year}},
      {"ToDate", "month to date|mtd", {.grain = Month}},
      {"ToDate", "quarter to date|qtd", {.grain = Quarter}},
      {"Nth", "st|nd|rd|th", {.traits = Suffix}},
      {"Ordinal", "first", {.number = 1}},
      {"Ordinal", "second", {.number = 2}},
      {"Ordinal", "third", {.number = 3}},
      {"Ordinal", "fourth", {.number = 4}},
      {"Final", "last quarter|final quarter", {.grain = Quarter, .number = 4}},
      {"Final", "last month|final month", {.grain = Month, .number = 12}},
      {"Final", "last half", {.grain = Half, .number = 2}},
      {"Part", "q1", {.grain = Quarter, .number = 1}},
      {"Part", "q2", {.grain = Quarter, .number = 2}},
      {"Part", "q3", {.grain = Quarter, .number = 3}},
      {"Part", "q4", {.grain = Quarter, .number = 4}},
      {"Part", "h1", {.grain = Half, .number = 1}},
      {"Part", "h2", {.grain = Half, .number = 2}},
  };
  double number = 0;
  for (const std::string_view month :
       {"january|jan", "february|feb", "march|mar", "april|apr", "may", "june|jun", "july|jul", "august|aug",
        "september|sep|sept", "october|oct", "november|nov", "december|dec"}) {
    words.push_back({"Part", month, {.grain = Month, .number = ++number}});
  }
  return words;
}

}  // namespace

std::vector<WordGroup> englishWords() {
  std::vector<WordGroup> words;
  for (const auto& group :
       {englishFunctionWords(), englishQuantityWords(), englishComparisonWords(), englishTimeWords()}) {
    words.insert(words.end(), group.begin(), group.end());
  }
  return words;
}

}  // namespace coa::reader
