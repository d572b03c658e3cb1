#include "text/nearest.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <compare>
#include <numeric>

#include "base/cancellation.h"
#include "text/unicode.h"

namespace coa::text {
namespace {

constexpr std::size_t kComparedLetters = 96;
constexpr std::size_t kShortestContained = 3;
constexpr std::size_t kFarNames = 2;
// A remoteness is the share of the longer name that must be edited, in thousandths.
constexpr std::size_t kWhollyRemote = 1000;
constexpr std::size_t kNearEnough = 400;

// A slip of one key changes one jamo, not a whole syllable.
void appendJamo(std::u32string& letters, char32_t syllable) {
  const char32_t index = syllable - 0xAC00;
  letters += static_cast<char32_t>(0x1100 + index / 588);
  letters += static_cast<char32_t>(0x1161 + index % 588 / 28);
  if (index % 28 != 0) {
    letters += static_cast<char32_t>(0x11A7 + index % 28);
  }
}

void spellOut(std::string_view name, std::u32string& letters) {
  letters.clear();
  const std::string folded = foldCase(name.substr(0, kComparedLetters * U8_MAX_LENGTH));
  for (std::size_t position = 0; position < folded.size() && letters.size() < kComparedLetters;) {
    UChar32 c = 0;
    U8_NEXT_OR_FFFD(folded.data(), position, folded.size(), c);  // NOLINT: ICU's macro
    if (c >= 0xAC00 && c <= 0xD7A3) {
      appendJamo(letters, c);
    } else if (c != '_') {
      letters += static_cast<char32_t>(c);
    }
  }
  letters.resize(std::min(letters.size(), kComparedLetters));
}

// Counts insertions, deletions, replacements and swaps of neighbours. Gives up, with a larger number, past `most`.
std::size_t editDistance(std::u32string_view a, std::u32string_view b, std::size_t most) {
  std::array<std::array<std::uint8_t, kComparedLetters + 1>, 3> rows{};
  std::iota(rows[0].begin(), rows[0].end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i + 2) % 3];
    const auto& twoAbove = rows[(i + 1) % 3];
    row[0] = static_cast<std::uint8_t>(i);
    std::size_t least = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      int cost = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost = std::min(cost, twoAbove[j - 2] + 1);
      }
      row[j] = static_cast<std::uint8_t>(cost);
      least = std::min<std::size_t>(least, row[j]);
    }
    if (least > most) {
      return least;
    }
  }
  return rows[a.size() % 3][b.size()];
}

// Exact up to `cutoff`, and otherwise some larger number.
std::size_t remotenessOf(std::u32string_view shorter, std::u32string_view longer, std::size_t cutoff) {
  if (shorter.size() > longer.size()) {
    std::swap(shorter, longer);
  }
  if (longer.empty()) {
    return 0;
  }
  const std::size_t extra = (longer.size() - shorter.size()) * kWhollyRemote / longer.size();
  if (shorter.size() >= kShortestContained && longer.find(shorter) != std::u32string_view::npos) {
    return std::min(extra, (kNearEnough + extra * kNearEnough / kWhollyRemote) / 2);
  }
  if (extra > cutoff) {
    return extra;
  }
  return editDistance(shorter, longer, (cutoff + 1) * longer.size() / kWhollyRemote) * kWhollyRemote / longer.size();
}

struct RankedName {
  std::size_t remoteness = 0;
  std::string_view name;
  auto operator<=>(const RankedName&) const = default;
};

}  // namespace

std::vector<std::string> nearestNames(std::string_view name, const std::vector<std::string>& known, std::size_t most) {
  if (most == 0) {
    return {};
  }
  std::u32string wanted;
  std::u32string letters;
  spellOut(name, wanted);
  std::vector<RankedName> best;
  for (const std::string& candidate : known) {
    base::checkpoint();
    spellOut(candidate, letters);
    const std::size_t cutoff = best.size() < most ? kWhollyRemote : best.back().remoteness;
    const RankedName ranked{remotenessOf(wanted, letters, cutoff), candidate};
    const auto place = std::ranges::lower_bound(best, ranked);
    if (place == best.end() || *place != ranked) {
      best.insert(place, ranked);
      best.resize(std::min(best.size(), most));
    }
  }
  const bool anyNear = !best.empty() && best.front().remoteness <= kNearEnough;
  std::vector<std::string> names;
  for (const RankedName& ranked : best) {
    if (anyNear ? ranked.remoteness <= kNearEnough : names.size() < kFarNames) {
      names.emplace_back(ranked.name);
    }
  }
  return names;
}

}  // namespace coa::text
