#pragma once

#include <string>

#include "ask/answer.h"
#include "ask/reader.h"

// From a reading to sentences in the question's language.
namespace coa::ask {

// Decides the status and confidence, and words all but the sentence of an answered question.
void judge(const Reading& reading, const Lexicon& lexicon, Answer& answer);

// The first mention of each metric: one for each column of the result.
std::vector<const Mention*> distinctMentions(const Reading& reading);

std::string sayResult(const Reading& reading, const base::ResultRow& row);
std::string sayNotRun(const Reading& reading);

}  // namespace coa::ask
