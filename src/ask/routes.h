#pragma once

#include "ask/inquiry.h"

// Each route fills in a fresh answer as it goes, and leaves a step in the trace that says why it gave up. A denial
// passes through all of them.
namespace coa::ask {

// Turns a request such as "put lot L-2231 on hold" into a candidate for coa.propose_action. It never acts. Any other
// question leaves no step.
void answerByAction(Inquiry& inquiry, Answer& answer);
void answerByVerified(Inquiry& inquiry, Answer& answer);
// Only with a reading of that tier.
void answerByReader(Inquiry& inquiry, int tier, Answer& answer);
void answerByModel(Inquiry& inquiry, Strategy strategy, Answer& answer);
// Only for a question about a change. Any other leaves no step.
void answerByChange(Inquiry& inquiry, Answer& answer);
void answerByRetrieval(Inquiry& inquiry, Answer& answer);
void answerByAgent(Inquiry& inquiry, Answer& answer);

// Whether it asks why or how, which rows seldom tell.
bool asksForExplanation(std::string_view text, const Phrasebook& phrases);
// Raises 55000, with the name of what needs it, where the namespace has none.
llm::Model& chatModelFor(const Inquiry& inquiry, const std::string& user);

// The question and its options, as the reader takes them.
reader::Request requestOf(const Inquiry& inquiry);
// Leaves the step in the trace.
reader::Reading readRequest(Inquiry& inquiry, const reader::Request& request, const std::string& step);
// Puts what the reader says of a question into the answer. One that it understood still has to be run.
void tellReading(const reader::Reading& reading, Answer& answer);
// The classes and stored values that the reader finds in the question, whether or not it can read it.
reader::Relevance relevanceOf(Inquiry& inquiry);

// What several strategies come to together.
Answer compareAnswers(Inquiry& inquiry, std::vector<Answer> answers);
// Makes the answer a choice between readings.
void offerChoices(const Inquiry& inquiry, std::vector<std::string> choices, Answer& answer);

}  // namespace coa::ask
