#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "llm/model.h"

// The models and prompts of a namespace. Check the caller's access to it first.
namespace coa::pg {

// For all the calls of one piece of work, beside each model's daily budget.
struct TokenBudget {
  std::optional<std::int64_t> limit;
  std::int64_t spent = 0;
};

// Null if coa.use_model has chosen none. Each request goes to the server log, and to the usage log where the
// transaction can write. A budget must outlive the model.
std::unique_ptr<llm::Model> openModel(const std::string& namespaceName, llm::Purpose purpose,
                                      TokenBudget* budget = nullptr);

// For superusers: a model outside any namespace.
std::unique_ptr<llm::Model> openModelNamed(const std::string& name);

// The owner's latest version, or else the built-in one.
llm::Prompt promptOf(const std::string& namespaceName, const std::string& name);

}  // namespace coa::pg
