#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "document/terms.h"

// For each token, the chunks that hold it, the strongest first, so that a search can stop after a fixed number.
namespace coa::document {

inline constexpr int kFullWeight = 255;

// BM25's share for how often a token occurs, from 1 to kFullWeight. The usual length is a constant and not an average
// of the corpus, so a weight never changes and tells nothing of other documents. The context is a chunk's headings.
int weightOf(int inText, int inContext, std::size_t textBytes);
std::unordered_map<std::string, int> weightsOf(std::string_view context, std::string_view text);

// Lists are only ever added and merged. A removal is a posting too, which cancels its twin when the two meet.
class Posting {
 public:
  static constexpr std::size_t kBytes = 8;

  Posting(std::int64_t chunk, int weight, bool isRemoval)
      : bits_(static_cast<std::uint64_t>(kFullWeight - weight) << 56 | static_cast<std::uint64_t>(chunk) << 1 |
              (isRemoval ? 1U : 0U)) {}
  explicit Posting(std::uint64_t bits) : bits_(bits) {}

  std::uint64_t bits() const { return bits_; }
  std::int64_t chunk() const { return static_cast<std::int64_t>(bits_ << 8 >> 9); }
  int weight() const { return kFullWeight - static_cast<int>(bits_ >> 56); }
  bool isRemoval() const { return (bits_ & 1U) != 0; }

 private:
  std::uint64_t bits_;
};

using Postings = std::vector<Posting>;

// The stored form, which is the same on every machine.
std::string packed(const Postings& postings);
// Merges a stored list, or several back to back, into the postings.
void mergeInto(Postings& postings, std::string_view stored);

}  // namespace coa::document
