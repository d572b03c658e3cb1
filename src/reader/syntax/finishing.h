#pragma once

#include <vector>

#include "reader/meaning/finish.h"
#include "reader/syntax/parser.h"

namespace coa::reader {

// What the words say of the question as a whole, beyond the frame that a parse made of them.
Finishing finishingOf(const Model& model, const Question& question, const std::vector<Leaf>& leaves,
                      const Parse& parse);

}  // namespace coa::reader
