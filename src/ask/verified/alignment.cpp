#include "ask/verified/alignment.h"

#include <algorithm>

#include "base/cancellation.h"
#include "reader/years.h"

namespace coa::ask {
namespace {

constexpr std::size_t kLongestValue = 40;  // In tokens, of which a Hangul syllable is one.
constexpr std::size_t kMostAlignments = 16;

bool fitsSlot(const Slot& slot, const Tokens& question, std::size_t first, std::size_t last) {
  const std::string& key = question[first].key;
  const bool isOneNumeric = last == first + 1 && question[first].isNumeric;
  switch (slot.kind) {
    case Slot::Kind::Text:
      return last - first <= kLongestValue;
    case Slot::Kind::Number:
      return isOneNumeric && plainNumber(key);
    case Slot::Kind::Year:
      return isOneNumeric && key.size() == 4 && key >= "1001" && key <= "9998" &&
             key.find_first_not_of("0123456789") == std::string::npos;
    case Slot::Kind::Date:
      return isOneNumeric && key.size() == 10 && startsWithDate(key);
  }
  return false;
}

class Aligner {
 public:
  Aligner(const Tokens& question, const SavedQuestion& saved) : question_(question), saved_(saved) {}

  std::vector<Alignment> run() {
    extend(0, 0);
    return std::move(found_);
  }

 private:
  // `own` and `asked` are the next tokens of the saved question and of the other.
  void extend(std::size_t own, std::size_t asked) {
    base::checkpoint();
    const std::pair place(own, asked);
    if (deadEnds_.contains(place) || found_.size() == kMostAlignments) {
      return;
    }
    const Slot* slot = words_.size() < saved_.slots.size() ? &saved_.slots[words_.size()] : nullptr;
    const std::size_t literalEnd = slot != nullptr ? slot->first : saved_.tokens.size();
    for (; own < literalEnd; ++own, ++asked) {
      if (asked == question_.size() || question_[asked].key != saved_.tokens[own].key) {
        return;
      }
    }
    if (slot == nullptr && asked == question_.size()) {
      found_.push_back({&saved_, words_});
    }
    const std::size_t before = found_.size();
    for (std::size_t last = asked + 1;
         slot != nullptr && last <= question_.size() && fitsSlot(*slot, question_, asked, last); ++last) {
      words_.push_back(question_.span(asked, last));
      extend(slot->last, last);
      words_.pop_back();
    }
    if (slot != nullptr && found_.size() == before) {
      deadEnds_.insert(place);
    }
  }

  const Tokens& question_;
  const SavedQuestion& saved_;
  std::vector<std::string> words_;
  std::vector<Alignment> found_;
  std::set<std::pair<std::size_t, std::size_t>> deadEnds_;
};

}  // namespace

std::size_t Alignment::changes() const {
  std::size_t count = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    count += Tokens(words[i]).keys() != Tokens(saved->slots[i].words).keys() ? 1 : 0;
  }
  return count;
}

std::vector<Alignment> align(const Tokens& question, const SavedQuestion& saved) {
  if (question.size() == saved.tokens.size() && !question.find(saved.tokens).empty()) {
    Alignment same{&saved};
    std::ranges::transform(saved.slots, std::back_inserter(same.words), &Slot::words);
    return {same};
  }
  return Aligner(question, saved).run();
}

std::vector<Alignment> followUp(const Tokens& question, const Alignment& earlier, std::string_view followUpWords) {
  const Tokens fillers(followUpWords);
  const auto isFiller = [&](std::size_t index) { return fillers.contains(question[index].key); };
  std::vector<Alignment> found;
  for (std::size_t first = 0; first < std::min(question.size(), kLongestValue) && (first == 0 || isFiller(first - 1));
       ++first) {
    for (std::size_t last = question.size(); last > first && (last == question.size() || isFiller(last)); --last) {
      for (std::size_t slot = 0; slot < earlier.words.size() && found.size() < kMostAlignments; ++slot) {
        // "And in 2024?" does not ask for the top 2024.
        const Slot& own = earlier.saved->slots[slot];
        const bool isMistaken = own.kind == Slot::Kind::Number &&
                                reader::looksLikeYear(question[first].key) != reader::looksLikeYear(own.words);
        if (!isMistaken && fitsSlot(own, question, first, last)) {
          found.push_back(earlier);
          found.back().words[slot] = question.span(first, last);
        }
      }
    }
  }
  return found;
}

}  // namespace coa::ask
