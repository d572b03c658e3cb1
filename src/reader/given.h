#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reader/syntax/values.h"

// What a request gives beside its words: a selection, and values of dimensions.
namespace coa::reader {

// Nothing unless the IRIs are one class, or rows of one table.
std::optional<Frame> selectedRows(const Model& model, const std::vector<std::string>& selection);

// False unless the dimension is one column, which the frame reaches in one way.
bool applyDimension(const Context& context, ValueFinder& values, const Dimension& dimension, Frame& frame);

}  // namespace coa::reader
