#include "ask/phrasebook.h"

#include <algorithm>
#include <span>

#include "text/unicode.h"
#include "text/words.h"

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
        "ninety|"
        "dozen|hundred|thousand|million",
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

constexpr Phrasebook kKoreanPhrases = {
    .script = "Hang",
    .language = "Korean",
    .followUpWords = "그럼 그러면 그리고 은 는 만 에서 의 요 어때 ,",
    .calendarWords = "q h",
    .nameEndings = "",
    .wordsBeforeNames = "",
    .plainWords = "",

    .emptyQuestion = "질문이 비어 있습니다.",
    .noRows = "조건에 맞는 행이 없습니다.",
    .oneRow = "결과는 {0}입니다.",
    .rows = "결과는 {0}행입니다.",
    .firstRows = "처음 {0}행만 표시했고, 결과가 더 있습니다.",
    .noValue = "값 없음",
    .notRun = "쿼리를 준비했고, 실행하지는 않았습니다.",
    .choose = "질문을 여러 가지로 해석할 수 있습니다. 어느 쪽인가요? {0}",
    .equallyLikely = "질문에 맞는 해석이 {0}가지입니다.",
    .nearest = "가장 가까운 것: {0}.",
    .tooDoubtful = "쿼리는 만들었지만 질문에 맞는다는 근거가 부족합니다. {0}",
    .queryFailed = "질문은 이해했지만 쿼리가 실패했습니다: {0}.",

    .verified = "검증된 질문 \"{0}\".",
    .verifiedWith = "검증된 질문 \"{0}\", 바꾼 값: {1}.",
    .verifiedExactly = "스튜어드가 바로 이 질문의 쿼리를 검증했습니다.",
    .verifiedButValues = "스튜어드가 값만 다른 같은 질문의 쿼리를 검증했습니다.",

    .modelDown = "언어 모델을 호출하지 못했습니다: {0}.",
    .modelFailed = "언어 모델이 {0}번 시도했지만 쓸 수 있는 쿼리를 만들지 못했습니다. 마지막 오류: {1}.",
    .unknownWords = "카탈로그에 없는 말입니다: {0}.",
    .unanswerable = "언어 모델이 카탈로그에서 질문에 답할 내용을 찾지 못했습니다.",
    .modelReading = "언어 모델이 작성한 쿼리입니다. 읽는 테이블: {0}.",
    .withValues = "찾는 값: {0}.",

    .passedChecks = "쿼리가 모든 검사를 통과했습니다.",
    .namedTables = "질문의 단어가 쿼리가 읽는 테이블과 이어집니다.",
    .unnamedTables = "질문의 어느 단어도 쿼리가 읽는 테이블과 이어지지 않습니다.",
    .readsNothing = "쿼리가 테이블을 읽지 않습니다.",
    .valuesKept = "질문에 나온 값을 모두 사용합니다.",
    .valuesDropped = "질문에 나온 값이 쿼리에 빠져 있습니다: {0}.",
    .valuesAssumed = "질문에 없는 값을 사용합니다: {0}.",
    .valueNotStored = "읽을 수 있는 행 중에 {1} 값이 \"{0}\"인 것이 없습니다.",
    .metricRedefined = "지표에 정의된 필터가 쿼리에 빠져 있습니다: {0}.",
    .wordsGuessed = "카탈로그에 없는 말을 모델이 해석했습니다: {0}.",
    .unknownJoin = "온톨로지에 없는 조인을 사용합니다: {0}.",
    .repaired = "쿼리를 {0}번 고쳤습니다.",
    .emptyResult = "결과가 비어 있습니다.",
    .strategiesAgree = "같은 결과를 낸 전략: {0}.",
    .strategiesDiffer = "서로 다른 결과를 낸 전략: {0}.",

    .explanationWords = "왜|어째서|어떻게|이유*|원인*|절차*|방법*|정책*|규정*|의미*|뜻*|설명*",
    .figureWords = "몇*|건수*|개수*|수는|총|합계*|평균*|상위|가장|목록*",
    .linkWords = "연결*|관련*|연관*|관계*|대해*",
    .aroundLinkWords =
        "과|와|에|의|은|는|이|가|이랑|랑|것*|항목*|뭐*|무엇*|어떻게|어떤|되*|있*|알려*|보여*|설명*|줘|주세요|"
        "이것*|이거*|모두|모든",
    .searched = "문서와 그래프에서 찾은 내용: {0}",
    .quoted = "{0}: \"{1}\" [{2}]",
    .linked = "{0}에 연결된 항목은 다음과 같습니다. {1}.",
    .properties = "속성",
    .inverse = "{0}(역방향)",
    .noDocuments = "읽을 수 있는 문서가 없습니다.",
    .noPassage = "문서에서 답이 되는 구절을 찾지 못했습니다.",
    .searchFailed = "문서는 검색하지 못했습니다.",
    .notFiltered = "\"dimensions\" 옵션은 문서와 연결에는 적용되지 않습니다.",
    .fromLinks = "질문이 대상과 그 연결만 묻고 있어 데이터에서 연결을 읽었습니다.",
    .quotedFromPassages = "구절을 그대로 인용했습니다. 가장 가까운 구절은 질문과 {0}% 일치합니다.",
    .writtenFromPassages =
        "언어 모델이 구절을 바탕으로 작성했으며, 인용한 구절은 모두 존재합니다. 가장 가까운 구절은 질문과 "
        "{0}% 일치합니다.",

    .agentWrote = "언어 모델이 {0}단계를 계획하고 그 결과로 답을 작성했습니다.",
    .agentOwnFigures = "어느 단계에서도 나오지 않은 수치: {0}.",
    .agentDeclined = "언어 모델이 계획한 단계에서 답을 찾지 못했습니다.",
    .agentStopped = "언어 모델이 단계를 끝내지 못했습니다.",
    .agentLastStep = "마지막 결과(\"{0}\"): {1}",
};

}  // namespace

// By which script has more words. One with a capital may be a name in either language, and does not count.
const Phrasebook& phrasebookFor(std::string_view question) {
  std::size_t korean = 0;
  std::size_t english = 0;
  while (!question.empty()) {
    const std::string_view word = question.substr(0, question.find(' '));
    question.remove_prefix(std::min(word.size() + 1, question.size()));
    if (text::usesScript(word, kKoreanPhrases.script)) {
      ++korean;
    } else if (text::toLower(word) == word && text::usesScript(word, kEnglishPhrases.script)) {
      ++english;
    }
  }
  return korean > 0 && korean >= english ? kKoreanPhrases : kEnglishPhrases;
}

std::string fill(std::string_view sentence, std::initializer_list<std::string_view> arguments) {
  std::string out;
  for (std::size_t open = sentence.find('{'); open != std::string_view::npos; open = sentence.find('{')) {
    out.append(sentence.substr(0, open)).append(std::span(arguments)[sentence[open + 1] - '0']);
    sentence.remove_prefix(open + 3);
  }
  return out.append(sentence);
}

std::string quotedList(const std::vector<std::string>& words) {
  std::string list;
  for (const std::string& word : words) {
    list += (list.empty() ? "\"" : ", \"") + word + '"';
  }
  return list;
}

std::string counted(std::size_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string clipped(std::string_view text, std::size_t characters) {
  std::string line;
  for (const char byte : text) {
    const bool isBlank = static_cast<unsigned char>(byte) <= ' ';
    if (isBlank && (line.empty() || line.back() == ' ')) {
      continue;
    }
    if (!text::isContinuationByte(byte) && characters-- == 0) {
      return line + "...";
    }
    line += isBlank ? ' ' : byte;
  }
  return line.substr(0, line.find_last_not_of(' ') + 1);
}

}  // namespace coa::ask
