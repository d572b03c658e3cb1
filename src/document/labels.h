#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

// Finding the names of terms and rows in running text.
namespace coa::document {

struct LabelMatch {
  std::size_t label = 0;
  std::size_t start = 0;  // In characters.
  std::size_t end = 0;
};

// Case, width, accents, a Korean particle, and the spacing of codes and of Korean make no difference.
class LabelFinder {
 public:
  // A common noun is also found in the plural. A proper name of one word must keep its capital.
  LabelFinder(std::vector<std::string> labels, bool areProperNames);

  // The first match of each label. One never hides another, which the reader may not be allowed to see.
  std::vector<LabelMatch> findIn(std::string_view text) const;

 private:
  std::vector<std::string> labels_;
  bool areProperNames_;
  std::unordered_map<std::string, std::vector<std::size_t>> byKey_;  // The start of a key is there too, with no labels.
};

// The same for two names that LabelFinder takes for one common noun.
std::string labelKey(std::string_view name);

// The stretches of a text that could be a code or a proper name, to look up where there are too many labels to read.
void addLabelCandidates(std::string_view text, std::set<std::string>& candidates);

}  // namespace coa::document
