#include "ask/change/words.h"

namespace coa::ask {
namespace {

using reader::Grain;

ChangeWords englishChangeWords() {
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

ChangeWords koreanChangeWords() {
  return {
      .code = "ko",
      .script = "Hang",
      .filler = "좀",
      .marksFollow = true,
      .why = "왜|어째서|이유*|원인*|까닭*|요인*|무엇 때문*|뭐 때문*|무슨 이유*|어떤 이유*",
      .drivers = "기여한|이끈|주도한|영향을 준|영향을 미친",
      .anyDimension = "요인*|원인*|것*|건",
      .topicMarks = "은|는|이|가",
      .byDimension = "{1}별 {0}",
      .auxiliaries = "가장|제일|크게|많이|주된|주요|가장 큰|도대체|대체",

      .up =
          "늘었*|늘어*|늘고|늘지|늘은|느는|늘까*|증가*|급증*|폭증*|상승*|급등*|올랐*|오른|올라*|오르*|많아졌*|많아진*|"
          "많아지*|높아졌*|높아진*|높아지*|커졌*|커진*|성장*|뛰었*|치솟*",
      .down =
          "줄었*|줄어*|줄고|줄지|줄은|감소*|급감*|하락*|급락*|떨어*|내렸*|내려*|낮아졌*|낮아진*|낮아지*|적어졌*|"
          "적어진*|적어지*|작아졌*|작아진*",
      .either = "변했*|변한*|변하*|변화*|변동*|바뀌*|바뀐*|달라*|증감*|개선*|악화*|좋아졌*|좋아진*|나빠졌*|나빠진*",
      .weakUp = "많*|높*",
      .weakDown = "적은*|적어*|적었*|적나*|적지*|낮*",
      .around =
          "이렇게|그렇게|이리|이토록|많이|크게|갑자기|급격히|계속|너무|더|다시|확|부쩍|있*|거야|거지|거죠|거예요|"
          "건가*|건지|걸까*|겁니까|것인*|것일*|것은|했*|하는|한",
      .negations = "안|않*",
      .percent = "%|퍼센트*|프로*|배*",
      .aroundAmount = "나|이나|넘게|가까이|약",
      .idle = "요즘|요새|최근에|최근 들어|갑자기|설명해*|분석해*|무엇인가요|무엇입니까|뭔가요",
      .pronouns = "그게|그건|그것이|그것은|이게|이건",
      .followUps = "그럼|그러면|그리고",

      .than = "대비*|보다*|에 비해*|과 비교*|와 비교*|이랑 비교*|랑 비교*|vs",
      .from = "에서|과|와",
      .to = "으로|로|사이*",
      .lags = {{Grain::Year, "전년 동월|전년 동기|작년 동월|작년 동기|작년 같은 달|작년 같은 기간|지난해 같은 기간",
                "전년|전년도|그 전 해|1년 전"},
               {Grain::Quarter, "", "전분기|직전 분기|이전 분기|그 전 분기"},
               {Grain::Month, "", "전월|전달|직전 달|이전 달|그 전 달|한 달 전"},
               {Grain::Week, "", "전주|직전 주|그 전 주|일주일 전"},
               {Grain::Day, "", "전일|전날"},
               {Grain::None, "", "전기|이전 기간|이전|평소|예전"}},

      .sentences =
          {
              {"period", "{0}~{1}"},
              {"rose", "{0}{이/가} {1}({2})에서 {3}({4})까지 늘었습니다. 변화는 {5}입니다."},
              {"fell", "{0}{이/가} {1}({2})에서 {3}({4})까지 줄었습니다. 변화는 {5}입니다."},
              {"same", "{0}{은/는} 변하지 않았습니다. 두 기간({2}, {4}) 모두 {1}입니다."},
              {"notUp", "늘지 않았습니다."},
              {"notDown", "줄지 않았습니다."},
              {"withinChance", "이 정도 건수에서는 우연만으로도 생길 수 있는 변화입니다."},
              {"dominant", "{0}별로 보면 변화의 대부분은 {1}에서 나왔습니다."},
              {"part", "{0}({1} → {2}, {3}, 전체 변화의 {4})"},
              {"ratioPart", "{0}({1} → {2}, 비중 {5} → {6}, 기여분 {3}, 전체 변화의 {4})"},
              {"and", ", "},
              {"offset", "나머지는 합쳐서 반대 방향으로 {0}만큼 움직였습니다."},
              {"also", "같은 변화를 다른 기준으로 보면 {0}입니다."},
              {"alsoPart", "{0} {1}({2})"},
              {"spread",
               "비교한 기준({0}) 어디에도 두드러진 값이 없습니다. 변화가 여러 값에 흩어져 있거나 각 값의 규모에 "
               "비례합니다. {1}별로 가장 큰 부분은 {2}입니다."},
              {"noDimension", "값이 둘 이상인 기준이 없어 변화를 나눌 수 없습니다."},
              {"indivisible",
               "중앙값, 최댓값, 서로 겹치는 고유 개수처럼 부분의 값을 더해도 전체가 되지 않아 기여분으로 "
               "나눌 수 없습니다."},
              {"noTime", "기준을 비교하기 전에 제한 시간이 끝났습니다."},
              {"someLeft", "기준 {0}개는 비교하지 못했습니다."},
              {"notCause", "이는 변화에 대한 기여도이며, 원인의 증명은 아닙니다."},
              {"passage", "{1} 관련 문서 {0}: \"{2}\" [{3}]"},
              {"noPassage", "읽을 수 있는 문서 중에 {0} 관련 내용은 없습니다."},
              {"searchFailed", "문서는 검색하지 못했습니다."},
              {"none", "없음"},
              {"attribute", "{0} {1}"},
              {"before", "이전"},
              {"after", "이후"},
              {"contribution", "기여분"},

              {"reading", "변화의 이유: {0}. {1} 기준으로 {2} 기간을 {3} 기간과 비교합니다."},
              {"byDefault", "질문에 기간이 없어, 마지막으로 끝난 기간을 그 앞 기간과 비교했습니다."},
              {"rowsEnd", "데이터는 {0}까지 있습니다."},
              {"cut", "나중 기간이 아직 끝나지 않아 두 기간의 처음 {0}일씩을 비교했습니다."},
              {"notOver", "나중 기간은 오늘 시작해 아직 끝나지 않았으므로 두 기간의 조건이 다릅니다."},
              {"lengths", "두 기간의 길이는 {0}일과 {1}일입니다."},
              {"rationale", "{0} 변화 분석을 요청한 말: {1}."},
              {"compared", "기준 {0}개를 비교했습니다."},

              {"noSubject", "무엇이 변했는지 질문에 없습니다."},
              {"notOneFigure",
               "변화를 설명하려면 순위나 그룹 조건이 없는 건수, 합계, 평균, 비율 또는 지표 하나가 "
               "필요합니다. 읽은 내용: {0}"},
              {"notNumber", "{0}{은/는} 유한한 숫자가 아니어서 변화를 나눌 수 없습니다."},
              {"undated", "{0}에는 기간을 비교할 날짜가 없습니다."},
              {"whichPeriods", "어느 두 기간을 비교할지 알 수 없습니다. \"3월 대비 4월\"처럼 알려 주세요."},
              {"future", "{0} 기간은 아직 시작되지 않았습니다."},
              {"overlap", "두 기간({0}, {1})이 겹쳐서 비교할 수 없습니다."},
              {"noRows", "{0}{은/는} 두 기간({1}, {2}) 모두 값이 없습니다. 비교할 기간을 알려 주세요."},
              {"noValue", "{0}{은/는} {1} 기간에 값이 없어 설명할 변화가 없습니다."},
              {"badDimension", "{0}{은/는} {1}별로 나눌 수 없습니다. 각 행이 꼭 한 그룹에만 속하지 않습니다."},
              {"failed", "변화를 계산하지 못했습니다: {0}."},
              {"tooSlow", "제한 시간 안에 변화를 계산하지 못했습니다."},
          },
  };
}

}  // namespace

const ChangeWords& changeWordsFor(const reader::Language& language) {
  static const ChangeWords kEnglish = englishChangeWords();
  static const ChangeWords kKorean = koreanChangeWords();
  return language.code == kKorean.code ? kKorean : kEnglish;
}

}  // namespace coa::ask
