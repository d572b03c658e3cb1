#pragma once

#include <string>

#include "ask/answer.h"
#include "ask/stand_in/reader.h"

// From a reading to sentences in the question's language.
namespace coa::ask {

// Decides the status and confidence, and words all but the sentence of an answered question.
void judge(const Reading& reading, const Lexicon& lexicon, Answer& answer);

// The first mention of each metric: one for each column of the result.
std::vector<const Mention*> distinctMentions(const Reading& reading);

std::vector<std::string> labelsOf(const Reading& reading);
std::string sayCell(const Sentences& sentences, const std::string& label, const std::optional<std::string>& value);

}  // namespace coa::ask
