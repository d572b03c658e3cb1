#include "document/function_words.h"

#include <set>
#include "text/split.h"

namespace coa::document {
namespace {

using WordSet = std::set<std::string_view>;

constexpr std::size_t kSyllableBytes = 3;

WordSet setOf(std::string_view list) {
  const std::vector<std::string_view> words = text::split(list, " ");
  return {words.begin(), words.end()};
}

const WordSet& particles() {
  static const WordSet kParticles = setOf(
      "은 는 이 가 을 를 에 의 도 만 과 와 로 으로 에서 에는 에도 에서는 에서도 에서의 에게 에게는 에게서 한테 께서 "
      "부터 까지 까지는 보다 처럼 마다 이나 이란 란 이라는 라는 과의 와의 과는 와는 로는 으로는 로서 으로서 로써 "
      "으로써 로부터 으로부터 만의 만은 만을 이며 이고 이다 입니다 이었다 였다 인가 인가요 인지 인데 이야 이에요 예요 "
      "입니까 들 들은 들이 들을 들의 들에 들에게 들과 들도 별 별로");
  return kParticles;
}

const WordSet& verbEndings() {
  static const WordSet kEndings = setOf(
      "하나 하나요 하는 하는가 하는지 하면 하려면 하여 해야 해서 해요 했나 했나요 했어 했어요 했는가 했는지 했다 한다 "
      "합니까 합니다 했습니까 할까 할까요 하지 하기 한가 한가요 되나 되나요 되는 되는가 되는지 되면 되었나 되었나요 "
      "됐나 됐나요 됐어 된다 됩니까 됩니다 나요 었나 었나요 았나 았나요 었어 았어 었어요 았어요 었는가 았는가 었는지 "
      "았는지 었다 았다 는가 는지 습니까 습니다 었습니까 았습니까 으면 려면 으려면 어야 아야 을까 을까요 한 된 할 될");
  return kEndings;
}

}  // namespace

bool isParticle(std::string_view key) { return particles().contains(key); }

bool isFunctionWord(std::string_view key) {
  static const WordSet kWords = setOf(
      "a about am an and any are as at be been being but by can can't cannot could did didn't do does doesn't don't "
      "for from had has have he her his how i i'm if in into is isn't it it's its many may me might much must my no "
      "not of on or our please say says shall she should so some tell than that the their them then there these they "
      "this those to us was we were what what's when where which while who whom whose why will with would you your "
      "왜 뭐 뭐야 뭔가요 뭐예요 무엇 무슨 어떤 어느 어떻게 어디 언제 누가 누구 얼마 얼마나 몇 대해 대해서 대한 관해 "
      "관한 알려줘 알려 알려주세요 설명해줘 보여줘 줘 주세요 좀 그 저 것 수 때 및 또는 그리고 있나 있나요 있는 있어 "
      "있습니까");
  const std::string_view stem = withoutEnding(key);
  return kWords.contains(key) || isParticle(key) || verbEndings().contains(key) ||
         (stem.size() < key.size() && stem.size() > kSyllableBytes && kWords.contains(stem));
}

bool isLightWord(std::string_view key) {
  static const WordSet kWords = setOf(
      "get gets got make makes made take takes took give gives go goes went come comes put keep bring need needs "
      "needed want know find see show happen happens happened mean means meant meaning definition allow allows allowed "
      "permitted possible able apply applies explain describe summarize summarise summary mention mentions mentioned "
      "said according policy policies rule rules procedure way ways reason reasons information details thing things "
      "anything something someone document documents long often soon wrong exactly really just also still currently "
      "규정 정책 규칙 방침 방법 절차 기준 이유 원인 내용 정보 문서 관련 경우 가능 필요 요약 설명 의미 뜻 정의");
  return kWords.contains(withoutEnding(key));
}

std::string_view withoutEnding(std::string_view key) {
  // Many nouns of two syllables end as a particle does, like 단가, 결과 and 온도.
  static const WordSet kSafeAfterOneSyllable = setOf("은 는 이 을 를 에");
  for (std::size_t at = kSyllableBytes; at < key.size(); at += kSyllableBytes) {
    const std::string_view ending = key.substr(at);
    const bool isEnding = isParticle(ending) || verbEndings().contains(ending);
    if (key.size() == 2 * kSyllableBytes ? kSafeAfterOneSyllable.contains(ending) : isEnding) {
      return key.substr(0, at);
    }
  }
  return key;
}

}  // namespace coa::document
