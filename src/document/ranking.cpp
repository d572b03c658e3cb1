#include "document/ranking.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "base/cancellation.h"

namespace coa::document {
namespace {

// The mean of the two measures, each as a share of the best among the hits. Unlike a fusion of ranks, this lets a
// passage that alone has a rare code stay far ahead.
void fuse(std::vector<Hit>& hits) {
  double bestScore = 0;
  double nearest = -1;
  double farthest = 1;
  for (const Hit& hit : hits) {
    bestScore = std::max(bestScore, hit.score);
    nearest = std::max(nearest, hit.similarity.value_or(-1));
    farthest = std::min(farthest, hit.similarity.value_or(1));
  }
  if (nearest < farthest) {
    return;
  }
  for (Hit& hit : hits) {
    const double byWords = bestScore > 0 ? hit.score / bestScore : 0;
    const double byVectors = !hit.similarity      ? byWords
                             : nearest > farthest ? (*hit.similarity - farthest) / (nearest - farthest)
                                                  : 1;
    hit.score = (byWords + byVectors) / 2;
  }
}

}  // namespace

std::vector<std::int64_t> bestChunks(const Query& query, const std::vector<Postings>& lists, std::size_t count,
                                     const std::optional<std::unordered_set<std::int64_t>>& among) {
  std::unordered_map<std::int64_t, double> sums(kPostingsRead * 2);
  for (std::size_t token = 0; token < lists.size(); ++token) {
    base::checkpoint();
    const double importance = query.importance(token);
    const Postings& list = lists[token];
    const std::size_t length = among ? list.size() : std::min(list.size(), kPostingsRead);
    for (std::size_t i = 0; i < length; ++i) {
      if (const Posting posting = list[i]; !posting.isRemoval() && (!among || among->contains(posting.chunk()))) {
        sums[posting.chunk()] += importance * posting.weight();
      }
    }
  }
  using Sum = std::pair<std::int64_t, double>;
  std::vector<Sum> best(std::min(count, sums.size()));
  std::ranges::partial_sort_copy(sums, best, [](const auto& left, const auto& right) {
    return left.second != right.second ? left.second > right.second : left.first < right.first;
  });
  std::vector<std::int64_t> chunks(best.size());
  std::ranges::transform(best, chunks.begin(), &Sum::first);
  return chunks;
}

void rank(std::vector<Hit>& hits, const Query& query, SearchMode mode, std::size_t count) {
  for (Hit& hit : hits) {
    base::checkpoint();
    hit.score = mode == SearchMode::Vectors ? (1 + hit.similarity.value_or(-1)) / 2 : query.score(hit.found);
  }
  if (mode == SearchMode::Hybrid) {
    fuse(hits);
  }
  std::ranges::sort(hits, [](const Hit& left, const Hit& right) {
    return std::tie(right.score, left.document, left.number) < std::tie(left.score, right.document, right.number);
  });
  hits.resize(std::min(hits.size(), count));
}

}  // namespace coa::document
