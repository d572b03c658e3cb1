#include "ask/stand_in/language.h"

#include <array>

#include "text/words.h"

namespace coa::ask {

std::span<const Language* const> languages() {
  static const std::array kAll = {&english(), &korean()};
  return kAll;
}

std::string say(std::string_view sentence, std::initializer_list<std::string_view> arguments) {
  std::string out;
  for (std::size_t open = sentence.find('{'); open != std::string_view::npos; open = sentence.find('{')) {
    const std::size_t close = sentence.find('}', open);
    const std::string_view slot = sentence.substr(open + 1, close - open - 1);
    out += sentence.substr(0, open);
    if (const std::size_t slash = slot.find('/'); slash != std::string_view::npos) {
      const std::string_view spoken = std::string_view(out).substr(0, out.find_last_not_of('"') + 1);
      out += text::endsInClosedSyllable(spoken) ? slot.substr(0, slash) : slot.substr(slash + 1);
    } else {
      out += std::span(arguments)[slot[0] - '0'];
    }
    sentence.remove_prefix(close + 1);
  }
  return out.append(sentence);
}

}  // namespace coa::ask
