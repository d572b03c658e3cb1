#pragma once

#include <optional>
#include <vector>

#include "ask/inquiry.h"
#include "ask/retrieval/passages.h"

namespace coa::ask {

// A model's answer from the passages, with its citations checked. Its text is empty when the model finds that they do
// not answer the question. Nothing, when the model fails.
std::optional<CitedText> writeAnswer(Inquiry& inquiry, llm::Model& model, const std::vector<Citation>& passages,
                                     const std::optional<Graph>& graph);

// Throws base::Error unless the text is in the question's language.
void checkLanguage(const Inquiry& inquiry, std::string_view text);

}  // namespace coa::ask
