#include "document/postings.h"

#include <endian.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/cancellation.h"

namespace coa::document {

int weightOf(int inText, int inContext, std::size_t textBytes) {
  constexpr double kSaturation = 1.2;
  constexpr double kLengthEffect = 0.75;
  constexpr double kUsualBytes = 900;
  const double count = inText / (1 - kLengthEffect + kLengthEffect * static_cast<double>(textBytes) / kUsualBytes) +
                       2.0 * std::min(inContext, 2);
  return static_cast<int>(std::ceil(kFullWeight * count / (count + kSaturation)));
}

std::unordered_map<std::string, int> weightsOf(std::string_view context, std::string_view text) {
  constexpr int kInContext = 1 << 16;  // Both counts share an entry until it becomes the weight.
  std::unordered_map<std::string, int> weights;
  for (Term& term : termsOf(context)) {
    weights[std::move(term.token)] += kInContext;
  }
  for (Term& term : termsOf(text)) {
    ++weights[std::move(term.token)];
  }
  for (auto& [token, weight] : weights) {
    weight = weightOf(weight % kInContext, weight / kInContext, text.size());
  }
  return weights;
}

std::string packed(const Postings& postings) {
  std::string bytes(postings.size() * Posting::kBytes, '\0');
  char* next = bytes.data();
  for (const Posting posting : postings) {
    const std::uint64_t bits = htobe64(posting.bits());
    std::memcpy(next, &bits, Posting::kBytes);
    next += Posting::kBytes;
  }
  return bytes;
}

void mergeInto(Postings& postings, std::string_view stored) {
  const auto isBefore = [](Posting left, Posting right) { return left.bits() < right.bits(); };
  postings.reserve(postings.size() + stored.size() / Posting::kBytes);
  const char* next = stored.data();
  const char* end = next + stored.size() / Posting::kBytes * Posting::kBytes;
  while (next != end) {
    base::checkpoint();
    const auto merged = static_cast<std::ptrdiff_t>(postings.size());
    for (std::uint64_t last = 0, bits = 0; next != end; next += Posting::kBytes, last = bits) {
      std::memcpy(&bits, next, Posting::kBytes);
      bits = be64toh(bits);
      if (bits < last) {
        break;
      }
      postings.emplace_back(bits);
    }
    std::ranges::inplace_merge(postings, postings.begin() + merged, isBefore);
  }

  auto kept = postings.begin();
  for (const Posting posting : postings) {
    if (posting.isRemoval() && kept != postings.begin() && kept[-1].bits() + 1 == posting.bits()) {
      --kept;
    } else {
      *kept++ = posting;
    }
  }
  postings.erase(kept, postings.end());
}

}  // namespace coa::document
