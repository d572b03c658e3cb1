#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ask/change/periods.h"

namespace coa::ask {

// "Why did X rise in April compared to March", taken apart.
struct ChangeQuestion {
  const ChangeWords* words = nullptr;
  std::string subject;  // For the reader: all that is not accounted for below, with any period that stands alone.
  int premise = 0;      // 1 says that it rose, and -1 that it fell.
  StatedPeriods periods;
  std::vector<std::string> ownWords;  // Those that are not in the subject.
  bool namesChange = true;            // Otherwise it is a bare "why?".
  bool hasSubject = true;
  bool needsEarlier = false;  // Its subject is at most a period.
};

// Nothing for any other question.
std::optional<ChangeQuestion> readChangeQuestion(std::string_view text, const reader::Model& model, Day today);
// Whether it may be "and in Peru?" or the number of a choice.
bool mayFollowUp(std::string_view text, const ChangeWords& words);
// The reader tells a language by the share of its words, and "claims at A딜러" has too few. This adds idle ones.
std::string inLanguageOf(const ChangeWords& words, std::string text);

}  // namespace coa::ask
