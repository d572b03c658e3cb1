#pragma once

#include <string>

#include "ask/model/slice.h"

// The messages to a model. They are JSON, so that no name, comment or question can pose as an instruction of coa's.
namespace coa::ask {

std::string questionMessage(const Inquiry& inquiry, const Slice& slice, QueryLanguage language);
std::string repairMessage(const BadQuery& fault);

}  // namespace coa::ask
