#include "ask/stand_in/language.h"

namespace coa::ask {

// Particles never follow one another, or 가을 (autumn) would be two of them. So their combinations are listed.
const Language& korean() {
  using enum Role;
  using enum Place;
  static const Language kLanguage = {
      .code = "ko",
      .script = "Hang",
      .words =
          {
              {Filler, Before, "우리|우리의|모든|전체의|혹시|지금까지|지금까지의"},
              {Filler, After,
               "얼마|얼마나|뭐|무엇|어때|어떻게|값|수치|지표|좀|되나|돼|되니|되지|되죠|됩니까|되는지|있어|있나|있니|"
               "있지|있죠|있습니까|있는지|알려|보여|말해|구해|계산|계산해|조회|조회해|확인|확인해|출력|출력해|줘|"
               "주세요|줄래|주라|주십시오|주실래|주시겠어|주시겠습니까|줄 수 있어|줄 수 있나|궁금해|궁금합니다|알고 "
               "싶어|"
               "알고 싶습니다|보고 싶어|부탁해|부탁합니다|부탁드립니다|각각"},
              {Filler, Anywhere, "전체|모두|전부"},
              {Filler, Inside, "의|은|는|이|가|을|를"},
              {Particle, After,
               "은|는|이|가|을|를|의|도|요|은요|는요|야|이야|니|이니|냐|이냐|지|이지|죠|이죠|예요|에요|이에요|인가|"
               "인가요|인지|인지요|입니까|일까|일까요|였어|였나요|이었어|이었나요"},
              {Conjunction, After, "와|과|랑|이랑|하고|및|그리고"},
              {HowMany, After, "몇|몇 개|몇 대|몇 개나|몇 대나|얼마나 많아|얼마나 많나"},
              {CountOf, After, "몇 건|몇 명|몇 곳|몇 번|몇 건이나|몇 명이나|건수|개수|갯수|수"},
              {Total, Anywhere, "총"},
              {SumOf, After, "합계|총합|총계|합"},
              {Average, Anywhere, "평균"},
              {Minimum, Anywhere, "최소|최저|최솟값|최소값"},
              {Maximum, Anywhere, "최대|최고|최댓값|최대값"},
          },
      .sentences =
          {
              .value = "{0}{은/는} {1}입니다.",
              .roundedValue = "{0}{은/는} 약 {1}입니다.",
              .noValue = "{0}{은/는} 값이 없습니다. 계산할 행이 없거나 나누는 수가 0입니다.",
              .notRun = "{0}{을/를} 구하는 질의를 만들었고, 실행하지는 않았습니다.",
              .choose =
                  "{0}에 해당하는 지표가 여럿입니다. {1} 중 어느 것인가요? 이름을 따옴표로 묶어 다시 물어 주세요.",
              .empty = "질문이 비어 있습니다.",
              .noMetricNamed = "질문에 지표 이름이 없습니다.",
              .unknownWords = "{0}에 해당하는 지표를 찾지 못했습니다.",
              .leftoverWords = "{0}{을/를} 해석하지 못했습니다. 이 말을 빼고 {1}만으로 답하지는 않습니다.",
              .misfit = "{0}{은/는} 지표 {1}의 뜻을 바꿉니다. 이 지표의 정의는 {2}입니다.",
              .unconnected = "{0} 사이의 관계를 알 수 없습니다. 각각의 값을 원하면 \"와\"나 \"과\"로 이어 주세요.",
              .nearest = "가까운 지표: {0}.",
              .noMetricsYet = "아직 정의된 지표가 없습니다.",

              .reading = "{0}, 읽을 권한이 있는 모든 행 기준.",
              .definition = "지표 {0} = {1}",
              .filtered = "지표 {0} = {1} (조건: {2})",
              .partlyRead = "일부만 이해했습니다: {0}.",
              .ambiguouslyRead = "{0}{은/는} {1}입니다.",
              .nothingRead = "알아본 지표가 없습니다.",

              .byName = "{0}{은/는} 지표 {1}의 이름입니다.",
              .bySynonym = "{0}{은/는} 지표 {1}의 동의어입니다.",
              .byCountedName = "지표 {1}의 이름이나 동의어로 보아 {0}{은/는} 이 지표가 세는 대상입니다.",
              .byClass = "{0}{은/는} 클래스의 이름이고, 그 모든 행을 세는 지표는 {1}입니다.",
              .allWordsUsed = "질문의 모든 낱말을 해석했습니다.",
              .equallyLikely = "지표 {0}개가 똑같이 들어맞습니다.",
              .declined = "질문의 모든 낱말을 설명하는 해석이 없습니다.",

              .andSeparator = " 및 ",
              .orSeparator = " 또는 ",
          },
  };
  return kLanguage;
}

}  // namespace coa::ask
