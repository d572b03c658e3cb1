#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "document/chunks.h"
#include "document/postings.h"
#include "document/query.h"

namespace coa::document {

// How much of a token's list a search reads. This bounds its work, however many chunks there are.
inline constexpr std::size_t kPostingsRead = 8192;

// The chunks that the lists, one for each token, speak best for. With `among`, only those.
std::vector<std::int64_t> bestChunks(const Query& query, const std::vector<Postings>& lists, std::size_t count,
                                     const std::optional<std::unordered_set<std::int64_t>>& among);

struct Hit {
  std::string document;
  int number = 0;
  int revision = 0;  // 0 for the row of a column.
  Chunk chunk;
  Occurrences found;
  std::optional<double> similarity;
  double score = 0;
};

enum class SearchMode : std::uint8_t { Hybrid, Words, Vectors };

// Scores the hits and keeps the best, in order.
void rank(std::vector<Hit>& hits, const Query& query, SearchMode mode, std::size_t count);

}  // namespace coa::document
