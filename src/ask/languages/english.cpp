#include "ask/languages/languages.h"

namespace coa::ask {
namespace {

constexpr Phrasebook kEnglishPhrases = {
    .script = "Latn",
    .language = "the language of the question",
    .followUpWords = "and what how about only just now then same in for with instead please ,",
    .calendarWords =
        "i january february march april may june july august september october november december jan feb mar apr jun "
        "jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday q h",
    .nameEndings = "an ans ese ish ch ic ful ed ing i s",
    .wordsBeforeNames = "in from for named called at by of to",
    .plainWords =
        "each every least most last this that these those their them which what total year month week quarter date",

    .emptyQuestion = "The question is empty.",
    .noRows = "No row matches.",
    .oneRow = "{0}.",
    .rows = "There are {0} rows.",
    .firstRows = "These are the first {0} rows; there are more.",
    .noValue = "no value",
    .notRun = "The query is ready, and was not run.",
    .choose = "The question can be read in more than one way. Which do you mean? {0}",
    .equallyLikely = "{0} readings fit the question.",
    .nearest = "The nearest known: {0}.",
    .tooDoubtful = "I have a query, but too little evidence that it answers the question. {0}",
    .queryFailed = "The question was understood, but its query failed: {0}.",

    .verified = "The verified question \"{0}\".",
    .verifiedWith = "The verified question \"{0}\", with {1}.",
    .verifiedExactly = "A steward verified the query for these very words.",
    .verifiedButValues = "A steward verified the query for these words, with other values in place.",

    .modelDown = "The language model could not be asked: {0}.",
    .modelFailed = "The language model wrote no usable query in {0} attempts. The last fault: {1}.",
    .unknownWords = "The catalog knows nothing of {0}.",
    .unanswerable = "The language model found nothing in the catalog that answers the question.",
    .modelReading = "A language model wrote the query, which reads {0}.",
    .withValues = "It looks for {0}.",

    .passedChecks = "The query passed every check.",
    .namedTables = "The question's words lead to what it reads.",
    .unnamedTables = "No word of the question leads to what it reads.",
    .readsNothing = "It reads no table.",
    .valuesKept = "It uses each value that the question gives.",
    .valuesDropped = "It leaves out {0}, which the question gives.",
    .valuesAssumed = "It uses {0}, which the question does not say.",
    .valueNotStored = "No row that you may read has \"{0}\" as {1}.",
    .metricRedefined = "It leaves out the filter of the governed metric {0}.",
    .wordsGuessed = "The catalog does not know {0}, so the model interpreted that.",
    .unknownJoin = "It joins {0}, which the ontology does not link.",
    .repaired = "Repairs: {0}.",
    .emptyResult = "It found nothing.",
    .strategiesAgree = "The strategies {0} gave the same rows.",
    .strategiesDiffer = "The strategies gave different rows: {0}.",

    .explanationWords =
        "why|how come|how do|how does|how should|how can|how to|how is|how are|explain|reason|cause|"
        "caused|procedure|policy|mean|means|what happened",
    .figureWords = "how many|how much|count|number of|total|sum|average|top|most|highest|lowest|per|list",
    .howMany = "how many",
    .numberWords =
        "no|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fifteen|twenty|thirty|forty|fifty|sixty|"
        "ninety|dozen|hundred|thousand|million",
    .linkWords =
        "linked|link|links|related|relate|relates|connected|connect|connects|connections|relationships|"
        "associated|tell me about|know about|describe",
    .aroundLinkWords =
        "what|what's|which|how|is|are|do|does|we|you|to|with|of|the|a|an|and|show|me|everything|all|"
        "this|this one|it|these|please|things",
    .searched = "A search of the documents and the graph for: {0}",
    .quoted = "{0}: \"{1}\" [{2}]",
    .linked = "The links of {0} are {1}.",
    .properties = "properties",
    .inverse = "{0} of",
    .noDocuments = "The namespace has no document that you may read.",
    .noPassage = "No passage of the documents answers it.",
    .searchFailed = "The documents could not be searched.",
    .notFiltered = "The option \"dimensions\" does not filter documents or links.",
    .fromLinks = "The question only names things and asks for their links, which were read from the data.",
    .quotedFromPassages = "The passages are quoted as they stand. The best matches the question to {0}%.",
    .writtenFromPassages =
        "A language model wrote this from passages, and each that it cites exists. The best matches "
        "the question to {0}%.",

    .agentWrote = "A language model planned the steps, {0} in all, and wrote this from their results.",
    .agentOwnFigures = "No step gave these figures: {0}.",
    .agentDeclined = "The steps that the language model planned found no answer.",
    .agentStopped = "The language model did not finish its steps.",
    .agentLastStep = "The last result, for \"{0}\": {1}",
};

constexpr ActionWords kEnglishActionWords = {
    .verbComesFirst = true,
    .courtesies =
        "please|kindly|can you|could you|would you|will you|i want to|i want you to|i need to|i need you to|"
        "i'd like to|i would like to|we need to|let's|go ahead and|now|right now|right away|immediately|"
        "for me|thanks|thank you",
    .carriers = "put|place|set|mark|issue|run|do|start",
    .fillers = "a|an|the|on|to|as|in|into|for|of|with|under|number|no|and",
    .joiners = "and|&",
    .pointers = "this|these|that|those|it|them|selected|one|ones",
    .stateMarks = "as|to",
    .nounMarks = "of",
    .numberMarks = "by|for|of|to|with",
    .equivalents = "reason=because|reason=because of|reason=due to",
    .candidate = "Nothing has been changed. This is a candidate for coa.propose_action: {0}.",
    .rationale = "Every word of the request is the action's, a target's or an argument's.",
    .notFound = "No {0} \"{1}\" was found to act on.",
    .needsTarget = "Say which {1} the action {0} is for.",
    .badArguments = "The action {0} cannot be proposed yet: {1}.",
};

ChangeWords englishChangeWords() {
  using reader::Grain;
  return {
      .code = "en",
      .script = "Latn",
      .filler = "please",
      .why =
          "why|how come|explain|explain why|reason for|reasons for|reason why|reason that|reason|reason behind|"
          "reasons behind|cause of|causes of|root cause of|driver of|drivers of|drivers behind|explanation for",
      .whyNot = "why didn't|why doesn't|why don't|why hasn't|why haven't|why isn't|why aren't|why wasn't|why weren't",
      .drivers =
          "drove|drives|drive|driving|driven|caused|causes|causing|explains|explain|explained|accounts for|"
          "account for|accounted for|contributed to|contributes to|contributed most to|contributed the most to|"
          "contribute to|contribute most to|contributing to|behind|responsible for|led to|made",
      .which = "what|which|what's",
      .anyDimension = "factor|factors|thing|things|else|exactly",
      .byDimension = "{0} by {1}",
      .auxiliaries =
          "did|does|do|has|have|had|is|are|was|were|there|there been|we have|we get|we see|we seeing|"
          "we getting|mainly|mostly|most|been|it that",

      .up =
          "rise|rises|rose|risen|rising|increase|increases|increased|increasing|grow|grows|grew|grown|growing|growth|"
          "go up|goes up|went up|gone up|going up|jump|jumped|jumping|spike|spikes|spiked|spiking|surge|surged|"
          "surging|soar|soared|climb|climbed|climbing|shoot up|shot up|double|doubled|triple|tripled|uptick|"
          "skyrocket|skyrocketed|pick up|picked up",
      .down =
          "fall|falls|fell|fallen|falling|drop|drops|dropped|dropping|decrease|decreases|decreased|decreasing|"
          "decline|declines|declined|declining|go down|goes down|went down|gone down|going down|come down|"
          "came down|shrink|shrank|shrunk|shrinking|dip|dipped|plunge|plunged|plummet|plummeted|slump|slumped|sink|"
          "sank|collapse|collapsed|halve|halved|reduction|downturn|slow down|slowed down|slowdown",
      .either =
          "change|changes|changed|changing|move|moved|shift|shifted|differ|different|difference|improve|improved|"
          "improvement|worsen|worsened|better|worse|swing",
      .weakUp = "up|higher|high|more|many|greater|larger|bigger",
      .weakDown = "down|lower|low|fewer|less|few|smaller",
      .ofChange = "in|of",
      .around =
          "to|been|get|got|gotten|getting|become|became|keep|kept|start|started|so|so much|that much|much|"
          "this much|a lot|such a|such an|too|far|very|sharply|sharp|suddenly|sudden|steeply|steep|"
          "significantly|significant|dramatically|slightly|slight|so fast|so sharply|so quickly|big|large|huge|"
          "recent|unusually|again|is|are|was|were|has|have|did",
      .negations = "not",
      .percent = "%|percent|per cent",
      .aroundAmount = "by|about|almost|nearly|over",
      .idle = "recently|lately|suddenly",
      .articles = "the|a|an|this|that|what|what's|is|was|are|were|please|can you|could you|tell me|main",
      .pronouns = "it|they|that|this|that number|the number|that figure",
      .followUps = "and|what about|how about|only|just|now|same for|for|in|at|by",

      .than =
          "than|compared to|compared with|as compared to|in comparison to|in comparison with|versus|vs|vs.|against|"
          "relative to",
      .since = "since",
      .from = "from|between",
      .to = "to|and",
      .during = "in|on|during|the|in the|during the",
      .lags = {{Grain::Year,
                "year over year|year on year|yoy|a year earlier|the year before|the same period last year|"
                "the same month last year|the same quarter last year|the same time last year|"
                "the same period a year ago|the same month a year ago|the same period of last year",
                "previous year|prior year|preceding year|a year ago"},
               {Grain::Quarter, "quarter over quarter|quarter on quarter|qoq|a quarter earlier|the quarter before",
                "previous quarter|prior quarter|preceding quarter"},
               {Grain::Month, "month over month|month on month|mom|a month earlier|the month before",
                "previous month|prior month|preceding month|a month ago"},
               {Grain::Week, "week over week|week on week|a week earlier|the week before",
                "previous week|prior week|preceding week|a week ago"},
               {Grain::Day, "day over day|the day before", "previous day|prior day"},
               {Grain::None, "the period before", "previous period|prior period|before|usual"}},

      .sentences =
          {
              {"period", "{0} to {1}"},
              {"rose", "{0} rose from {1} ({2}) to {3} ({4}), a change of {5}."},
              {"fell", "{0} fell from {1} ({2}) to {3} ({4}), a change of {5}."},
              {"same", "{0} did not change: it was {1} in both periods ({2}; {4})."},
              {"notUp", "It did not rise."},
              {"notDown", "It did not fall."},
              {"withinChance", "For a count of this size, such a change can come from chance alone."},
              {"dominant", "By {0}, most of the change comes from {1}."},
              {"part", "{0} (from {1} to {2}: {3}, or {4} of the change)"},
              {"ratioPart",
               "{0} (from {1} to {2}, with its weight going from {5} to {6}: it adds {3}, or {4} of the "
               "change)"},
              {"and", " and "},
              {"offset", "The rest together moved the other way, by {0}."},
              {"also", "The same change, seen another way: {0}."},
              {"alsoPart", "{0} {1} ({2})"},
              {"spread",
               "No value stands out in the dimensions compared ({0}): the change is spread over many, or "
               "in step with their size. The largest part by {1} is {2}."},
              {"noDimension", "It has no dimension with more than one value to split the change by."},
              {"indivisible",
               "It cannot be split into contributions, because its values for the parts do not add up "
               "to the whole, as with a median, a maximum or overlapping distinct counts."},
              {"noTime", "Time ran out before any dimension was compared."},
              {"someLeft", "{0} more dimensions were not compared."},
              {"notCause", "This is a contribution to the change, and not proof of its cause."},
              {"passage", "{0} mentions {1}: \"{2}\" [{3}]"},
              {"noPassage", "No document that you may read mentions {0}."},
              {"searchFailed", "The documents could not be searched."},
              {"none", "none"},
              {"attribute", "{0} {1}"},
              {"before", "before"},
              {"after", "after"},
              {"contribution", "contribution"},

              {"reading", "Why this changed: {0}. Compared by {1}: {2} against {3}."},
              {"byDefault", "The question names no period, so the last complete one is compared with the one before."},
              {"rowsEnd", "The rows end on {0}."},
              {"cut", "The later period is not over, so the first {0} days of each are compared."},
              {"notOver", "The later period began today and is not over, so the two are not alike."},
              {"lengths", "The periods have {0} and {1} days."},
              {"rationale", "{0} The words {1} ask for the analysis of a change."},
              {"compared", "{0} dimensions were compared."},

              {"noSubject", "The question does not say what changed."},
              {"notOneFigure",
               "To explain a change I need one count, total, average, ratio or metric, with no ranking "
               "or condition on groups. I read: {0}"},
              {"notNumber", "{0} is no finite number, so its change cannot be split."},
              {"undated", "{0} has no date to compare periods by."},
              {"whichPeriods",
               "I cannot tell which two periods to compare. Name them, as in \"in April compared to "
               "March\"."},
              {"future", "The period {0} has not begun."},
              {"overlap", "The periods {0} and {1} overlap, so one cannot be compared with the other."},
              {"noRows", "{0} has no value in either period ({1}; {2}). Name the periods to compare."},
              {"noValue", "{0} has no value in the period {1}, so there is no change to explain."},
              {"badDimension", "{0} cannot be split by {1}: a row would not count in exactly one group."},
              {"failed", "The change could not be computed: {0}."},
              {"tooSlow", "The change could not be computed within the time limit."},
          },
  };
}

}  // namespace

const LanguageWords& englishWords() {
  static const LanguageWords kWords{kEnglishPhrases, kEnglishActionWords, englishChangeWords()};
  return kWords;
}

}  // namespace coa::ask
