#pragma once

#include "ask/inquiry.h"

// Each route fills in a fresh answer as it goes, and leaves a step in the trace that says why it gave up. A denial
// passes through all of them.
namespace coa::ask {

void answerByVerified(Inquiry& inquiry, Answer& answer);
// Only with a reading of that tier.
void answerByReader(Inquiry& inquiry, int tier, Answer& answer);
void answerByModel(Inquiry& inquiry, Strategy strategy, Answer& answer);

// The classes and stored values that the reader finds in the question, whether or not it can read it.
reader::Relevance relevanceOf(Inquiry& inquiry);

// What several strategies come to together.
Answer compareAnswers(Inquiry& inquiry, std::vector<Answer> answers);
// Makes the answer a choice between readings.
void offerChoices(const Inquiry& inquiry, std::vector<std::string> choices, Answer& answer);

}  // namespace coa::ask
