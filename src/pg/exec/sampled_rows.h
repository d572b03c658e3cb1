#pragma once

#include "scan/row_source.h"

namespace coa::pg {

// Each query runs as the caller in a sandbox of its own, so one that fails or takes too long fails alone, and no lock
// outlives it.
class SampledRows final : public scan::RowSource {
 public:
  scan::Rows read(const std::string& sql, std::size_t keep, int milliseconds) override;
};

}  // namespace coa::pg
