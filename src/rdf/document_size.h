#pragma once

#include <cstddef>
#include <string>

#include "base/error.h"
#include "base/limits.h"

namespace coa::rdf {

inline void checkDocumentSize(std::size_t bytes) {
  if (bytes > limits::kDocumentBytes) {
    throw base::Error(sqlstate::kProgramLimitExceeded, "document is too large")
        .withDetail("The limit is " + std::to_string(limits::kDocumentBytes >> 20) + " MB.")
        .withHint("Split it into several documents.");
  }
}

}  // namespace coa::rdf
