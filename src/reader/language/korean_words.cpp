#include "reader/language/korean.h"

namespace coa::reader {
namespace {

std::vector<WordGroup> koreanFunctionWords() {
  return {
      {"Skip",
       "은|는|이|가|을|를|의|도|들|에|에서|에게|으로|로|인|께서|한테|이고|이며|이면서|였던|이었던",
       {.traits = Suffix},
       0.02},
      {"Skip",
       "요|야|이야|니|이니|냐|이냐|지|이지|죠|이죠|예요|에요|이에요|인가|인지|입니까|일까|였어|였나|이었어|이었나|"
       "였는지|입니다",
       {.traits = Suffix},
       0.02},
      {"Skip", "만", {.traits = Suffix}, 0.3},
      {"Skip",
       "우리|모든|전체|전부|모두|다|혹시|좀|지금까지|현재까지|각각|목록|리스트|명단|현황|동안|기간|기준으로|얼마|"
       "얼마나|뭐|뭔가|뭔지|무엇|"
       "어디|누구|어느|어떤|무슨|어때|어떻게|되나|돼|되니|되지|되죠|됩니까|되는지|있어|있나|있니|있지|있죠|있습니까|"
       "있는지|있었어|있었나|"
       "알려|보여|말해|찾아|뽑아|구해|구하|나열해|나열|계산|계산해|조회|조회해|확인|확인해|출력|출력해|집계|집계해|"
       "궁금해|궁금합니다|"
       "알고 싶어|알고 싶습니다|보고 싶어|부탁해|부탁합니다|부탁드립니다",
       {.traits = Initial},
       0.02},
      {"Skip", "줘|주세요|줄래|주라|주십시오|주실래|주시겠어|주시겠습니까|줄 수 있어|줄 수 있나|봐|시오", {}, 0.02},
      {"Skip", "한 번도|한번도|전혀", {.traits = Initial}, 0.05},
      {"Skip", "둘 다|모두", {.traits = Both | Initial}, 0.03},
      {"Skip", ",|.|?|!|(|)|:", {}, 0.05},
      {"And", "와|과|랑|이랑|하고", {.traits = Suffix}},
      {"And", "및|그리고|,|·"},
      {"Or", "나|이나|거나|이거나", {.traits = Alternative | Suffix}},
      {"Or", "또는|혹은|아니면", {.traits = Alternative}},
      {"Also", "고|이고|이면서|면서|이며|지만|이지만|그리고|,"},
      {"Does",
       "한|된|하는|되는|했던|됐던|하였던|되었던|받은|받는|받았던|한 적 있는|한 적이 있는|된 적 있는|된 적이 있는|받은 "
       "적 있는|받은 적이 있는|"
       "중인|했어|됐어|했나|됐나|되었어|되었나|했습니까|되었습니까|됐는지|했는지|받았어|받았나|하고|되고|되었고|했고"},
      {"Does",
       "하지 않은|되지 않은|받지 않은|받지 못한|안 된|안 한|한 적 없는|한 적이 없는|된 적 없는|된 적이 없는|받은 적 "
       "없는|받은 적이 없는|"
       "하지 않는|되지 않는",
       {.traits = Negated}},
      {"Have", "있는|가진|보유한|있었던|포함한|포함된|들어간|들어가는|있고", {.traits = Having | Relating}},
      {"Have", "없는|없었던|하나도 없는|한 건도 없는|전혀 없는|없고", {.traits = Having | Relating | Negated}},
      {"Link",
       "속한|속하는|대한|관한|관련|관련된|해당하는|위치한|소속|사는|거주하는|받은|받는|받았어|만든|나온|쓰인|쓴|사용된|"
       "사용한|사용하는|낸|담당하는|가르치는|맡은|다니는|근무하는|일하는",
       {.traits = Relating | Preposition},
       0.15},
      {"Event", "접수|발생|등록|제기|기록", {}, 0.1},
      {"Idle", "들어온|생긴|일어난|있었던|들어왔어|들어왔나", {}, 0.1},
      {"Except", "아닌|제외한|제외하고|제외|빼고|뺀|이외|외|말고", {.traits = Negated | Identity}},
      {"Among", "중|중에|중에서|가운데"},
      {"Ones", "것|건|곳|거|사람|게"},
      {"Per", "별|마다|당|각각", {.traits = Breakdown}},
      {"Each", "각|매", {.traits = Initial}},
      {"Distinct", "서로 다른|고유한|고유|중복 없는|중복 없이|중복을 제외한"},
      {"Kinds", "종류"},
      {"Details", "정보|상세|상세 정보|내역|세부 정보"},
      {"Who", "누가"},
      {"Them", "그중|그 중|그것|그들|이 중|이중|거기서"},
      {"ThisOne", "이|이것|이거|이건|그|해당|선택한|선택된|여기", {.traits = Initial}},
      {"Lead", "그럼|그러면|그리고|이번엔|이번에는|이제|그중|그 중|그런데|대신", {.traits = Initial}},
      {"Tail", "나눠|나눠서|나누면|하면|보면|해|해서|경우|만"},
  };
}

std::vector<WordGroup> koreanQuantityWords() {
  using enum Aggregate;
  return {
      {"Count",
       "수|건수|개수|갯수|횟수|숫자|인원|인원수|몇|몇 개|몇 건|몇 명|몇 곳|몇 번|몇 대|몇 가지|몇 군데|몇 종류|몇 "
       "회|몇 곡|몇 편|얼마나 많아|얼마나 많나"},
      {"Counter", "개|건|명|곳|대|회|번|군데|가지|곡|편|위|점|권|장|개나|건이나"},
      {"Total", "총", {.traits = Initial}},
      {"Aggregate", "총|합계|전체|누적", {.traits = Initial, .aggregate = Sum}},
      {"Aggregate", "평균", {.aggregate = Average}},
      {"Aggregate", "최대|최고", {.aggregate = Maximum}},
      {"Aggregate", "최소|최저", {.aggregate = Minimum}},
      {"AggregateAfter", "합계|총합|총계|합|총액", {.aggregate = Sum}},
      {"AggregateAfter", "평균|평균값", {.aggregate = Average}},
      {"AggregateAfter", "중앙값|중간값", {.aggregate = Median}},
      {"AggregateAfter", "최댓값|최대값|최고값|최대", {.aggregate = Maximum}},
      {"AggregateAfter", "최솟값|최소값|최저값|최소", {.aggregate = Minimum}},
      {"Average", "평균", {.aggregate = Average}},
      {"Share", "비율|비중", {.notion = "/"}},
      {"Share", "퍼센트|백분율|몇 퍼센트|몇 %", {.notion = "%"}},
      {"Against", "대비"},
      {"Difference", "차이|차", {.notion = "-"}},
      {"Num", "한|하나", {.traits = Initial, .number = 1}},
      {"Num", "두|둘", {.traits = Initial, .number = 2}},
      {"Num", "세|셋", {.traits = Initial, .number = 3}},
      {"Num", "네|넷", {.traits = Initial, .number = 4}},
      {"Num", "다섯", {.traits = Initial, .number = 5}},
      {"Num", "열", {.traits = Initial, .number = 10}},
      {"Scale", "백", {.traits = Suffix, .number = 100}},
      {"Scale", "천", {.traits = Suffix, .number = 1e3}},
      {"Scale", "만", {.traits = Suffix, .number = 1e4}},
      {"Scale", "억", {.traits = Suffix, .number = 1e8}},
      {"Money", "원|달러|불|$|유로", {.notion = "money"}},
      {"Unit", "분", {.notion = "minute"}},
      {"Unit", "시간", {.notion = "hour"}},
      {"Unit", "초", {.notion = "second"}},
      {"Unit", "세|살", {.traits = Suffix, .notion = "year"}},
      {"Aged", "세|살", {.traits = Suffix, .notion = "age 나이 연령 -birth"}},

      {"Op", "이상", {.op = Op::AtLeast}},
      {"Op", "이하", {.op = Op::AtMost}},
      {"Op", "초과|초과한|초과하는|넘는|넘은|넘게", {.op = Op::Greater}},
      {"Op", "미만|안 되는", {.op = Op::Less}},
      {"Op", "이후|부터|이래", {.traits = Temporal, .op = Op::AtLeast}},
      {"Op", "후|뒤", {.traits = Temporal, .op = Op::Greater}},
      {"Op", "이전|전", {.traits = Temporal, .op = Op::Less}},
      {"Op", "까지", {.traits = Temporal, .op = Op::AtMost}},
      {"From", "부터|에서|~|-|와|과"},
      {"Till", "까지|사이"},
      {"Than", "보다|보다 더"},
      {"Most", "가장|제일"},
      {"Much", "많은|많이|많아|많았던|많나|많은지|많았어|많고", {.traits = Quantity, .direction = 1}},
      {"Much", "적은|적게|적어|적었던|적나|적고", {.traits = Quantity, .direction = -1}},
      {"Much", "높은|높아|높나|높았던|높고", {.direction = 1}},
      {"Much", "낮은|낮아|낮나|낮았던|낮고", {.direction = -1}},
      {"Much", "큰|커|크고|컸던", {.direction = 1, .notion = "size area capacity total amount @any"}},
      {"Much", "작은|작아|작고", {.direction = -1, .notion = "size area capacity total amount @any"}},
      {"Much", "비싼|비싸|비싸고", {.direction = 1, .notion = "price cost amount 가격 단가 요금 금액"}},
      {"Much", "싼|저렴한|싸|저렴해", {.direction = -1, .notion = "price cost amount 가격 단가 요금 금액"}},
      {"Much", "긴|길어", {.direction = 1, .notion = "length duration millisecond second minute @any"}},
      {"Much", "짧은|짧아", {.direction = -1, .notion = "length duration millisecond second minute @any"}},
      {"Much", "무거운", {.direction = 1, .notion = "weight"}},
      {"Much", "가벼운", {.direction = -1, .notion = "weight"}},
      {"Much", "어린|젊은", {.direction = -1, .notion = "age 나이 연령 -birth"}},
      {"Much", "최근|늦은|나중|늦게", {.traits = Temporal, .direction = 1, .notion = "@time"}},
      {"Much", "오래된|이른|먼저|빠른", {.traits = Temporal, .direction = -1, .notion = "@time"}},
      {"Common", "흔한|많은", {.direction = 1}},
      {"Top", "상위|top|탑", {.direction = 1}},
      {"Top", "하위", {.direction = -1}},
      {"Basis", "기준|기준으로"},
      {"Order", "순|순서|순으로|순서로|순서대로"},
      {"Way", "내림차순", {.direction = 1}},
      {"Way", "오름차순|가나다순", {.direction = -1}},
      {"Sorted", "정렬|정렬해|정렬한|정렬해서|정렬된"},
      {"Search", "포함된|포함하는|포함한|들어간|들어가는|들어 있는", {.op = Op::Contains}},
      {"Search", "시작하는|시작되는", {.op = Op::StartsWith}},
      {"Search", "끝나는", {.op = Op::EndsWith}},
  };
}

std::vector<WordGroup> koreanTimeWords() {
  using enum Grain;
  return {
      {"Grain", "일|날짜|일자|날", {.grain = Day}},
      {"Grain", "주|주일|주간", {.grain = Week}},
      {"Grain", "월|달|개월", {.grain = Month}},
      {"Grain", "분기", {.grain = Quarter}},
      {"Grain", "반기", {.grain = Half}},
      {"Grain", "년|연|연도|년도|해", {.grain = Year}},
      {"Year", "년|년도"},
      {"Numbered", "월", {.grain = Month}},
      {"Numbered", "분기|사분기|/4분기", {.grain = Quarter}},
      {"Part", "상반기", {.grain = Half, .number = 1}},
      {"Part", "하반기", {.grain = Half, .number = 2}},
      {"Shift", "지난|저번|전|직전|이전", {.traits = Initial, .direction = -1}},
      {"Shift", "이번|금|당|이", {.traits = Initial}},
      {"Shift", "다음", {.traits = Initial, .direction = 1}},
      {"Past", "최근|지난", {.direction = -1}},
      {"Ago", "전", {.direction = -1}},
      {"Edge", "마지막", {.direction = 1}},
      {"Edge", "첫|첫째", {.direction = -1}},
      {"Decade", "년대"},
      {"Preceding", "그 전|그전|그 이전", {.traits = Initial, .direction = -1}},
      {"Preceding", "그 다음|그다음", {.traits = Initial, .direction = 1}},
      {"Span", "간|동안|이내|내"},
      {"Relative", "오늘", {.grain = Day}},
      {"Relative", "어제", {.grain = Day, .direction = -1}},
      {"Relative", "그제|그저께", {.grain = Day, .direction = -1, .number = 2}},
      {"Relative", "올해|올해 들어|올", {.grain = Year}},
      {"Relative", "작년|작년도", {.grain = Year, .direction = -1}},
      {"Relative", "재작년", {.grain = Year, .direction = -1, .number = 2}},
      {"Relative", "내년", {.grain = Year, .direction = 1}},
      {"Relative", "지지난달", {.grain = Month, .direction = -1, .number = 2}},
      {"Periodic", "월간|매월|매달", {.grain = Month}},
      {"Periodic", "연간|매년", {.grain = Year}},
      {"Periodic", "주간|매주", {.grain = Week}},
      {"Periodic", "일간|매일|일일", {.grain = Day}},
      {"Trend", "추이|추세|변화"},
  };
}

}  // namespace

std::vector<WordGroup> koreanWords() {
  std::vector<WordGroup> words;
  for (const auto& group : {koreanFunctionWords(), koreanQuantityWords(), koreanTimeWords()}) {
    words.insert(words.end(), group.begin(), group.end());
  }
  return words;
}

}  // namespace coa::reader
