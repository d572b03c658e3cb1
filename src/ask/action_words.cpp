#include "ask/action_words.h"

#include "ask/phrasebook.h"

namespace coa::ask {
namespace {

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

constexpr ActionWords kKoreanActionWords = {
    .verbComesFirst = false,
    .courtesies =
        "좀|지금|바로|즉시|당장|제발|줘|줘요|줄래|줄래요|주세요|주십시오|주시겠어요|부탁해|부탁해요|부탁합니다|"
        "부탁드립니다|바랍니다",
    .carriers = "|처리|조치|실행|진행|요청|설정|변경|전환|바꿔|걸어",
    .fillers = "좀|지금|바로|즉시|번호|상태|대해|대한",
    .joiners = "및|그리고|와|과|하고",
    .pointers = "이|그|저|이것|이거|그것|그거|이것들|해당|선택한",
    .verbEndings =
        "해|해요|해라|해줘|해줘요|해줄래|해줄래요|해주세요|해주십시오|해주시겠어요|하라|하자|하세요|하십시오|"
        "합시다|하기|시켜|시켜라|시켜줘|시켜주세요|줘|주세요",
    .particles = "에게|으로|이랑|하고|을|를|은|는|이|가|에|의|로|와|과|랑|도|번|번을|번에",
    .equivalents =
        "hold=보류|release=해제|recall=리콜|cancel=취소|approve=승인|reject=반려|deny=반려|refund=환불|pay=지급|"
        "close=종료|delete=삭제|remove=삭제|block=차단|suspend=정지|stop=중지|restart=재시작|ship=출하|"
        "assign=배정|archive=보관|lock=잠금|quarantine=격리|activate=활성화|deactivate=비활성화|"
        "reason=사유|reason=이유|amount=금액|quantity=수량|comment=메모|note=메모|priority=우선순위",
    .candidate = "아무것도 변경하지 않았습니다. coa.propose_action으로 제안할 수 있는 후보입니다: {0}.",
    .rationale = "요청의 모든 단어가 액션, 대상, 인자 중 하나에 해당합니다.",
    .notFound = "작업 대상을 찾지 못했습니다: {0} \"{1}\".",
    .needsTarget = "{0} 액션의 대상({1})을 알려 주세요.",
    .badArguments = "{0} 액션을 아직 제안할 수 없습니다: {1}.",
};

}  // namespace

const ActionWords& actionWordsFor(std::string_view question) {
  return std::string_view(phrasebookFor(question).script) == "Hang" ? kKoreanActionWords : kEnglishActionWords;
}

}  // namespace coa::ask
